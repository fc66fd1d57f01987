//! Runs gk's SSA: the meaning of the language.
