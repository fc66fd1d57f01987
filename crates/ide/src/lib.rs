//! Editor features of gk.
