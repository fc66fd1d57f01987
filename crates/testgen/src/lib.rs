//! Generates random gk kernels for tests.

pub mod graphs;
pub mod tools;
