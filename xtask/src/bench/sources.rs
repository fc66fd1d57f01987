//! The benchmark kernels' files, and large files made of them.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use regex::Regex;

use super::cases::{self, Set};
use crate::project_root;

pub fn kernel_path(name: &str, extension: &str) -> PathBuf {
    project_root().join("bench/kernels").join(name).with_extension(extension)
}

/// The kernels that have twins in both HIP and GLSL, on which compile time is measured.
pub fn timed_kernels() -> Vec<&'static str> {
    cases::ALL.iter().filter(|entry| matches!(entry.set, Set::Atomic | Set::Plain)).map(|entry| entry.name).collect()
}

/// The timed kernels in gk or HIP, over and over with their items renamed, up to `count`. Also gives how many fit.
pub fn many_kernels(extension: &str, count: usize) -> Result<(String, usize)> {
    let copies = renamed_copies(extension, count)?;
    Ok((copies.concat(), copies.len()))
}

/// The same kernels, in an order that is random but the same for gk and HIP.
pub fn shuffled_kernels(extension: &str, count: usize) -> Result<String> {
    let mut copies = renamed_copies(extension, count)?;
    fastrand::Rng::with_seed(1).shuffle(&mut copies);
    Ok(copies.concat())
}

fn renamed_copies(extension: &str, count: usize) -> Result<Vec<String>> {
    let definition = Regex::new(r"(?m)^(?:kernel|fn|const|KERNEL\(\d+\)|DEVICE \w+) (\w+)")?;
    let kernels = timed_kernels();
    let copies = count / kernels.len();
    let mut all = Vec::new();
    for name in &kernels {
        let text = fs::read_to_string(kernel_path(name, extension))?;
        let items: Vec<_> = definition.captures_iter(&text).map(|found| found[1].to_owned()).collect();
        let item = Regex::new(&format!(r"\b({})\b", items.join("|")))?;
        all.extend((0..copies).map(|copy| item.replace_all(&text, format!("${{1}}_{copy}")).into_owned()));
    }
    Ok(all)
}
