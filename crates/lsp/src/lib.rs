//! The language server of gk.
