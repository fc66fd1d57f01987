//! What the targets for `.gk` and `.gkir` share.

use gk::{Options, Program, Target};

/// Compiles for a target that the text's length picks, and checks that any errors lie in the text.
pub fn compile(mut program: Program) {
    const TARGETS: [&str; 5] = ["gfx700", "gfx942", "gfx1100", "gfx1200", "sm_90"];
    let target = Target::new(TARGETS[program.text().len() % TARGETS.len()], None).unwrap();
    if let Err(errors) = program.compile(&Options { target, ..Options::default() }) {
        for error in &errors.diagnostics {
            for range in error.labels.iter().map(|label| label.at).chain([error.at]) {
                assert!(program.text().get(std::ops::Range::<usize>::from(range)).is_some(), "{error:?}");
            }
        }
    }
}
