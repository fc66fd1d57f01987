//! Turns allocated AMD instructions into finished machine code.
