//! Reads textual LLVM IR into gk's SSA.
