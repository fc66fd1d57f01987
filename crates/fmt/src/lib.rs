//! The formatter of gk.
