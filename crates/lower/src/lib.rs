//! Lowers typed gk to SSA.
