//! `gk run`: arguments, results, and the bugs that it finds.

use crate::sandbox::{FILL, Sandbox};

#[test]
fn every_type_goes_in_and_comes_out() {
    let sandbox = Sandbox::new();
    let cases = [
        ("bool", "true"),
        ("i32", "-2147483648"),
        ("u32", "4294967295"),
        ("i64", "-9223372036854775807"),
        ("u64", "18446744073709551615"),
        ("f32", "1e-45"),
        ("f64", "0.1"),
    ];
    for (ty, value) in cases {
        let kernel = format!(
            "#[group_size(1)] kernel k(out: &mut [{ty}], data: &[{ty}], v: {ty}) {{ out[0] = data[0]; out[1] = v; }}"
        );
        sandbox.write("k.gk", kernel).gk("build k.gk").ok();
        let expected = format!("[{value}, {value}]\n");
        assert_eq!(
            sandbox.gk(&format!("run k.gk out=zeros:2 data={value} v={value} --save .")).ok(),
            format!("out = {expected}")
        );
        assert_eq!(
            sandbox.gk(&format!("run k.gk 0=zeros:2 1=out.npy 2={value} --on interp")).ok(),
            format!("0 = {expected}")
        );
        assert_eq!(
            sandbox.gk(&format!("run k.hsaco 0=out.npy 1=out.npy 2={value}")).ok(),
            format!("0 = {expected}1 = {expected}")
        );
    }
}

#[test]
fn the_command_line_wins_over_the_run_line() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.gk("run fill.gk 0=zeros:8 --groups 2 --save a/b").ok(), "0 = [7, 8, 9, 10, 7, 8, 9, 10]\n");
    assert!(sandbox.path("a/b/0.npy").exists());

    sandbox.write(
        "a/k.gk",
        FILL.replace("zeros:4", "b/0.npy --wave 64").replace("local_id.x", "wave_size") + "kernel other() {}",
    );
    assert_eq!(sandbox.gk("run a/k.gk value=0").ok(), "out = [64, 64, 64, 64, 7, 8, 9, 10]\n");
    assert_eq!(sandbox.gk("run a/k.gk value=0 --wave 32").ok(), "out = [32, 32, 32, 32, 7, 8, 9, 10]\n");
    assert_eq!(sandbox.gk("run a/k.gk --kernel other").ok(), "");
}

#[test]
fn bad_arguments_name_their_cause() {
    let sandbox = Sandbox::new();
    let with_line = |line| sandbox.write("k.gk", FILL.replace("out=zeros:4 value=7", line)).gk("run k.gk");
    with_line("").ends(2, "needs more arguments, such as `out=zeros:256 value=1`");
    with_line("out=zeros:4 value=x").ends(1, "in `value=` of the `// run:` line: `x` is not an integer");
    with_line("--save /").ends(1, "in the `// run:` line of `fill`: unexpected argument '--save'");
    sandbox.write("k.gk", "kernel a() {} kernel b() {}").gk("run k.gk").ends(2, "`--kernel a`");

    sandbox.gk("run fill.gk --save .").ok();
    sandbox.gk("run fill.gk out=out.npy --save .").ends(2, "is an input");
    sandbox
        .write("k.gk", "kernel k(x: &[f32]) {}")
        .gk("run k.gk x=out.npy")
        .ends(1, "its dtype is uint32, but `f32` needs float32");
    sandbox.gk("run k.gk x=absent.npy").ends(1, "cannot read `absent.npy`");
    sandbox.write("k.hsaco", "text").gk("run k.hsaco").ends(1, "cannot load `k.hsaco`");
}

#[test]
fn long_buffers_are_cut_short_and_stats_come_last() {
    let sandbox = Sandbox::new();
    let printed = sandbox.gk("run fill.gk out=zeros:1030 --stats").ok();
    let [buffer, stats] = printed.lines().collect::<Vec<_>>()[..] else { panic!("{printed}") };
    assert!(buffer.ends_with("0, .. 6 more]"));
    let stats: serde_json::Value = stats.parse().unwrap();
    assert!(["instructions", "cycles", "vgprs", "sgprs"].iter().all(|field| stats[field].as_u64().unwrap() > 0));
    assert_eq!((&stats["global_atomics"], &stats["shared_atomics"]), (&0.into(), &0.into()));
    assert_eq!(sandbox.gk("run fill.gk out=zeros:1030 --full").ok().split(',').count(), 1030);
}

/// Puts the statement on line 5 of a kernel.
fn with_bug(statement: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let head = "// run: out=zeros:64 zero=0\n#[group_size(64)] kernel k(out: &mut [u32], zero: u32) {\n";
    sandbox.write("k.gk", format!("{head}shared tile: [u32; 64];\nlet i = local_id.x;\n{statement}\n}}"));
    sandbox
}

#[test]
fn the_authors_bugs_are_found_on_their_line() {
    let bugs = [
        ("out[i + 1] = 1;", "E0501"),
        ("let unused = out[i + 1];", "E0501"),
        ("tile[i + 1] = 1;", "E0501"),
        ("out[i] = tile[i];", "E0502"),
        ("tile[i] = i; out[i] = tile[i ^ 1];", "E0503"),
        ("out[i] = assume_uniform(i);", "E0504"),
        ("while zero == 0 { out[i] += 1; }", "E0506"),
    ];
    for (statement, code) in bugs {
        for mode in ["", "--on interp"] {
            let output = with_bug(statement).gk(&format!("run k.gk --step-limit 100000 --save out {mode}"));
            assert_eq!(output.ends(1, code).ends(1, "k.gk:5:").stdout, "");
        }
    }
}

#[test]
fn the_emulator_alone_finds_lines_too() {
    with_bug("out[i + 1] = 1;").gk("run k.gk --unchecked").ends(1, "E0501").ends(1, "k.gk:5:");
    with_bug("loop { out[i] += 1; }")
        .gk("run k.gk --unchecked --step-limit 100000")
        .ends(1, "E0506")
        .ends(1, "k.gk:5:");
}

#[test]
fn division_by_zero_warns_and_gives_results() {
    let output = with_bug("out[1] = i / zero; out[0] = 5;").gk("run k.gk");
    assert!(output.ends(0, "warning[E0505]: division by zero").ends(0, "k.gk:5:").stdout.starts_with("out = [5, "));
}
