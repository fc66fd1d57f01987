//! `test_data/ptx/NAME.gk` compiles to `NAME.ptx`.

use std::fs;

use expect_test::expect_file;

use crate::{compile, target};

#[test]
fn sources_compile_to_their_goldens() {
    let target = target("sm_90");
    let paths = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../test_data/ptx")).unwrap();
    for path in paths.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "gk"))
    {
        let functions = gk_db::lower_source(&fs::read_to_string(&path).unwrap());
        let kernels: Vec<_> = functions.iter().map(|function| compile(function, target).unwrap()).collect();
        expect_file![path.with_extension("ptx")].assert_eq(&gk_ptx::module(target, &kernels));
    }
}
