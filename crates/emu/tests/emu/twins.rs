//! Runs clang's code for the benchmarks' HIP twins, and compares its counts with those of AMD's own simulator.

use std::collections::BTreeMap;
use std::process::Command;

use gk_isa::Target;

use crate::benchmarks::{NAMES, case};
use crate::{clang, project_path, run};

/// Other versions make other code.
const COUNTED_VERSION: &str = "22.1.8";

/// `listed_as` is the strategy's name in the table of counts.
fn check(strategy: &str, listed_as: &str) {
    if !clang::is_installed() {
        return;
    }
    let mut counts = BTreeMap::new();
    for target in Target::principal() {
        // LLVM crashes on wave reductions for gfx7.
        let names = NAMES.into_iter().filter(|&name| name != "wave_spread" || target.major() > 7);
        let files = names.clone().map(|name| format!("bench/kernels/{name}.hip"));
        let include = |file: String| format!("#include {:?}\n", project_path(&file));
        let source = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(
            &source,
            ["bench/prelude.h".to_owned()].into_iter().chain(files).map(include).collect::<String>(),
        )
        .unwrap();
        let object = clang::compile(source.path(), target, strategy, &[]);
        for name in names {
            let mut case = case(name, target.lanes());
            let stats = run(&object, name, case.groups, case.group_size, &mut case.arguments);
            let stats = stats.unwrap_or_else(|fault| panic!("{name} on {target}: {fault}"));
            assert!((case.is_right)(&case.arguments), "{name} on {target} gives a wrong answer");
            if target.wave_size() == target.processor().wave_sizes()[0] {
                counts.insert(
                    (name, target.name()),
                    [stats.instructions, stats.global_atomics].map(|count| count.to_string()),
                );
            }
        }
    }

    let version = clang::succeed(Command::new(clang::CLANG).arg("-dumpversion"));
    if version.trim_ascii() == COUNTED_VERSION.as_bytes() {
        let table = std::fs::read_to_string(project_path("bench/llvm-counts.tsv")).unwrap();
        let rows: Vec<Vec<_>> = table.lines().map(|line| line.split('\t').collect()).collect();
        let rows: Vec<_> = rows.iter().filter(|row| row[2] == listed_as).collect();
        assert!(!rows.is_empty());
        rows.iter().for_each(|row| assert_eq!(counts[&(row[0], row[1])], row[3..], "the counts of {row:?}"));
    }
}

#[test]
fn with_iterative_atomics() {
    check("Iterative", "default");
}

#[test]
fn with_dpp_atomics() {
    check("DPP", "DPP");
}
