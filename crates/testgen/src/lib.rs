//! Generates random gk kernels for tests.
