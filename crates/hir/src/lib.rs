//! Names and types of gk.
