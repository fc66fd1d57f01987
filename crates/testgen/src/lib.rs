//! Generates random gk kernels for tests.

pub mod tools;
