//! Merges atomics across loops, waves and groups.
