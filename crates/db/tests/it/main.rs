//! The front end, from text to SSA.

mod goldens;
mod incremental;
mod limits;
mod meaning;
mod reference;

use std::path::{Path, PathBuf};

/// The `.gk` files of a folder of the project, with their text.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("gk".as_ref()));
    let mut sources: Vec<_> = paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    sources.sort();
    sources
}
