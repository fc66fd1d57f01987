//! The AMD back end of gk.
