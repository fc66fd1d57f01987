//! Usage errors, and the forms that diagnostics take.

use expect_test::expect;

use crate::sandbox::Sandbox;

#[test]
fn wrong_usage_is_explained() {
    let sandbox = Sandbox::new();
    let cases = [
        ("", "Examples:"),
        ("biuld", "'build'"),
        ("build", "<FILE>"),
        ("build fill.gk --target gfx110", "did you mean `gfx1100`?"),
        ("build fill.gk --target sm90", "did you mean `sm_90`?"),
        ("build fill.gk --target gfx900 --wave 32", "gfx900 does not run waves of 32 lanes"),
        ("build fill.gk --target sm_90 --wave 64", "sm_90 does not run waves of 64 lanes"),
        ("build fill.gk --print-after simplfy", "did you mean `simplify`?"),
        ("build fill.gk -j 0", "--jobs"),
        ("run fill.gk --kernel fil", "did you mean `fill`?"),
        ("run fill.gk valeu=1", "did you mean `value`?"),
        ("run fill.gk 2=1", "only `out`, `value`"),
        ("run fill.gk value=1 1=2", "given twice"),
        ("run fill.gk value", "NAME=VALUE"),
        ("run fill.gk value=-1", "outside the range of `u32`"),
        ("run fill.gk value=1,2", "one number"),
        ("run fill.gk --groups 0", "one to three numbers"),
        ("run fill.gk --groups 1,1,1,1", "one to three numbers"),
        ("run fill.gk --group-size 8", "fixes it at 4,1,1"),
        ("run fill.gk --target sm_90", "--on interp"),
    ];
    for (arguments, message) in cases {
        assert_eq!(sandbox.gk(arguments).ends(2, message).stdout, "");
    }
}

#[test]
fn help_has_examples() {
    let sandbox = Sandbox::new();
    let overview = sandbox.gk("--help").ok();
    for command in ["build", "run", "check", "analyze", "fmt", "completions"] {
        let help = sandbox.gk(&format!("{command} --help")).ok();
        assert!(
            overview.contains(help.lines().next().unwrap()) && help.contains(&format!("\n  gk {command} ")),
            "{help}"
        );
    }
}

#[test]
fn json_has_a_line_for_each_message() {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", "kernel größe(ä: u32, ä: u32) { lane_di; }");
    let output = sandbox.gk("check k.gk absent.gk --message-format json").ends(1, "");
    let mut messages: Vec<serde_json::Value> = output.stderr.lines().map(|line| line.parse().unwrap()).collect();
    assert!(messages.pop().unwrap()["message"].as_str().unwrap().starts_with("cannot read `absent.gk`"));
    expect![[r#"
        {"code":"E0102","file":"k.gk","help":null,"labels":[{"message":"the first is here","span":{"column":14,"end_column":15,"end_line":1,"line":1}}],"message":"two parameters are called `ä`","severity":"error","span":{"column":22,"end_column":23,"end_line":1,"line":1}}
        {"code":"E0101","file":"k.gk","help":"did you mean `lane_id`?","labels":[],"message":"cannot find `lane_di`","severity":"error","span":{"column":32,"end_column":39,"end_line":1,"line":1}}
    "#]].assert_eq(&format!("{}\n{}\n", messages[0], messages[1]));
}

#[test]
fn colour_is_only_for_terminals_unless_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", "\x1b[31mkernel");
    assert!(!sandbox.gk("check k.gk").stderr.contains('\x1b'));
    sandbox.gk("check k.gk --color always").ends(1, "\x1b[");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_unless_it_is_refused() {
    if !gk_testgen::tools::require("script") {
        return;
    }
    let sandbox = Sandbox::new();
    let is_coloured = |no_color| {
        let mut script = sandbox.write("k.gk", "kernel").command("script", "/dev/null -qc");
        script.arg("\"$GK\" check k.gk").envs([("GK", crate::sandbox::GK), ("TERM", "xterm"), ("NO_COLOR", no_color)]);
        let shown = String::from_utf8(script.output().unwrap().stdout).unwrap();
        assert!(shown.contains("E0001"), "{shown}");
        shown.contains('\x1b')
    };
    assert!(is_coloured("") && !is_coloured("1"));
}

#[test]
fn targets_and_completions_are_listed() {
    let sandbox = Sandbox::new();
    for line in sandbox.gk("targets").ok().lines().skip(1) {
        let mut words = line.split_whitespace();
        let (name, wave) = (words.next().unwrap(), words.next().unwrap().parse::<u32>().unwrap());
        assert_eq!(gk::Target::new(name, None).unwrap().wave_size(), wave);
    }
    for shell in ["bash", "zsh", "fish"] {
        assert!(sandbox.gk(&format!("completions {shell}")).ok().contains("mir-expanded"));
    }
}
