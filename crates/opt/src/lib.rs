//! The SSA optimizer of gk.
