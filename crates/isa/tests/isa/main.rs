mod encoding;
mod samples;
