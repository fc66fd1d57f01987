//! Each `.gkir` file under `test_data/amd`, after each stage of the back end.

use std::fmt::Write;
use std::path::Path;

use expect_test::expect_file;
use gk_amd::Options;
use gk_isa::Target;
use gk_ssa::Strategy;

#[test]
fn stages_match_their_goldens() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../test_data/amd");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let sources: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "gkir")).collect();
    assert!(!sources.is_empty());
    for source in sources {
        for target in ["gfx900", "gfx1100"].map(|name| Target::new(name, None).unwrap()) {
            let mut text = String::new();
            for parsed in gk_ssa::parse(&std::fs::read_to_string(&source).unwrap()).unwrap() {
                let options = Options { reduce: Strategy::Auto, verify: true };
                let mut observe = |pass, mir: &gk_amd::Mir| writeln!(text, "; after {pass}\n{mir}").unwrap();
                let program = gk_amd::compile(&parsed.function, target, options, &mut observe).unwrap();
                let kernel = gk_assemble::assemble(target, program).unwrap().kernel;
                let listing = gk_codeobject::listing(target, &[&kernel]);
                let code =
                    listing.lines().skip_while(|line| !line.ends_with(':')).take_while(|line| !line.contains(".size"));
                writeln!(text, "; assembled\n{}\n", code.collect::<Vec<_>>().join("\n")).unwrap();
            }
            expect_file![source.with_extension(format!("{}.txt", target.name()))].assert_eq(&text);
        }
    }
}
