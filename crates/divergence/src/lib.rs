//! Finds what diverges between the lanes of a wave, and why.
