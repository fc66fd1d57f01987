//! The language server on a file of 1,000 kernels: the time from an edit to its diagnostics, and memory over many edits.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gk_testgen::editor::Client;
use serde_json::json;

use super::{Bench, Goal, sources};

const ROUNDS: usize = 7;
const TIMED_EDITS: usize = 50;
const EDITS_FOR_MEMORY: usize = 10_000;

pub fn run(bench: &Bench) -> Result<()> {
    let (text, kernels) = sources::many_kernels("gk", 1024)?;
    let lines = text.lines().enumerate().filter(|(_, line)| line.starts_with("kernel "));
    let bodies: Vec<_> = lines.map(|(number, _)| number + 1).collect();
    // Edits go in pairs, all over the file. The first adds a statement with an error, and the second takes it out.
    let edit = |client: &mut Client, index: usize| {
        const STATEMENT: &str = "let probe: uniform u32 = lane_id;";
        let (line, adds) = (bodies[index / 2 * 37 % bodies.len()], index.is_multiple_of(2));
        let errors = if adds { client.edit(line, 0..0, STATEMENT) } else { client.edit(line, 0..STATEMENT.len(), "") };
        ensure!(errors.as_array().map(Vec::len) == Some(adds.into()), "unexpected diagnostics: {errors}");
        Ok(())
    };
    let start = || Client::start(&bench.gk, json!({ "capabilities": {} })).0;

    let (mut opens, mut edits) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let (mut client, began) = (start(), Instant::now());
        ensure!(client.open(&text) == json!([]), "the file has errors");
        opens.push(began.elapsed());
        for index in 0..TIMED_EDITS {
            let began = Instant::now();
            edit(&mut client, index)?;
            edits.push(began.elapsed());
        }
        client.shut_down();
    }
    let [open, one_edit] = [opens, edits].map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    });
    println!(
        "{kernels} kernels: {open:.1} ms from opening to diagnostics, and {one_edit:.2} ms from an edit (medians)"
    );
    bench.report("opening over an edit", open / one_edit, Goal::AtLeast(20.0));

    let mut client = start();
    client.open(&text);
    let mut resident_after = |count| {
        (0..count).try_for_each(|index| edit(&mut client, index))?;
        client.resident_kib().context("memory is only measured on Linux")
    };
    // The first round analyses each kernel once, which the server keeps.
    let (before, after) = (resident_after(2 * kernels)?, resident_after(EDITS_FOR_MEMORY)?);
    println!("resident: {before} KiB, and {after} KiB after {EDITS_FOR_MEMORY} more edits");
    bench.report("memory after over before", after as f64 / before as f64, Goal::AtMost(1.05));
    client.shut_down();
    Ok(())
}
