//! The PTX back end of gk.
