//! AMD GPU targets and instructions.
