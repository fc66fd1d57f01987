//! Each file in `test_data/opt` names passes on its first line. What they make of its kernels must match the `.out`
//! file beside it, and must compute the same.

use std::fs;
use std::path::Path;

use expect_test::expect_file;
use fastrand::Rng;
use gk_launch::Argument;
use gk_opt::Expansion;
use gk_ssa::{Function, ParamKind};

use crate::{interpret, optimized, options};

/// Small numbers, so that any of them may be an index or a count.
fn arguments(function: &Function, seed: u64) -> Vec<Argument> {
    let mut rng = Rng::with_seed(seed);
    let argument = |param: &gk_ssa::Param| match param.kind {
        ParamKind::Scalar(_) => Argument::Scalar(rng.u64(..14)),
        ParamKind::Buffer(_) => Argument::Buffer((0..4096).flat_map(|_| rng.u32(..14).to_le_bytes()).collect()),
    };
    function.params.iter().map(argument).collect()
}

fn transform(text: &str) -> String {
    let passes = text.lines().next().and_then(|line| line.strip_prefix("// passes: ")).expect("a list of passes");
    let transform = |parsed: gk_ssa::Parsed| {
        let (original, mut changed) = (&parsed.function, parsed.function.clone());
        for pass in passes.split(' ') {
            assert!(gk_opt::run_pass(pass, &mut changed, &options(Expansion::Amd)), "no pass is called `{pass}`");
        }
        let versions = [&changed, &optimized(original, Expansion::Amd), &optimized(original, Expansion::Ptx)];
        for seed in 0..4 {
            let run = |function| interpret(function, [1, 1, 1], arguments(original, seed));
            let expected = run(original);
            versions.iter().for_each(|version| assert!(run(version) == expected, "other results from\n{version}"));
        }
        changed.to_string()
    };
    gk_ssa::parse(text).unwrap().into_iter().map(transform).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_pass_matches_its_golden() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data/opt");
    let is_ours = |name: &&str| gk_atomics::PASSES.iter().all(|pass| pass.name != *name);
    for name in gk_opt::pass_names().into_iter().filter(is_ours) {
        let text = fs::read_to_string(folder.join(name).with_extension("gkir")).expect(name);
        expect_file![folder.join(name).with_extension("out")].assert_eq(&transform(&text));
    }
}
