//! The examples and the traps give what their `// expect:` and `// error:` lines say.

use crate::sandbox::{Sandbox, project_files};

fn check(folder: &str, modes: &[String]) {
    let sandbox = Sandbox::new();
    for (name, text) in project_files(folder, "gk") {
        let lines = |prefix| text.lines().filter_map(move |line: &str| line.strip_prefix(prefix));
        sandbox.write(&name, &text);
        if let Some(word) = lines("// error: ").next() {
            sandbox.gk(&format!("check {name}")).ends(1, word);
            continue;
        }
        assert!(lines("// expect: ").next().is_some(), "{name} expects nothing");
        for mode in modes {
            let printed = sandbox.gk(&format!("run {name} {mode}")).ok();
            for expected in lines("// expect: ") {
                let expected = expected.replace('=', " = [").replace(',', ", ") + "]";
                assert!(printed.lines().any(|line| line == expected), "{name} {mode}: no {expected} in\n{printed}");
            }
        }
    }
}

fn on_every_target(flags: &str) -> Vec<String> {
    gk_isa::Target::principal().map(|it| format!("--target {} --wave {} {flags}", it.name(), it.lanes())).collect()
}

#[test]
fn examples() {
    check("examples", &on_every_target(""));
}

#[test]
fn traps() {
    check("test_data/traps", &on_every_target(""));
}

#[test]
fn traps_with_iterative_reductions() {
    check("test_data/traps", &on_every_target("--reduce iterative --atomics wave --unchecked"));
}

#[test]
fn traps_with_dpp_reductions() {
    check("test_data/traps", &on_every_target("--reduce dpp --unchecked"));
}

#[test]
fn both_in_the_interpreter() {
    for folder in ["examples", "test_data/traps"] {
        check(folder, &["--on interp", "--on interp --wave 64"].map(String::from));
    }
}
