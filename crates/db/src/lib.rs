//! The salsa queries of gk.
