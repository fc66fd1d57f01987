//! A small GPU kernel language and its compiler.
