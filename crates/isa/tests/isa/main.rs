mod encoding;
mod samples;
mod targets;
