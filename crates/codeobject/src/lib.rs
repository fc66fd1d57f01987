//! Writes and reads HSA code objects.
