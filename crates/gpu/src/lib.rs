//! Runs kernels through the CUDA driver or the HIP runtime.
