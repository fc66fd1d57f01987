//! Past a limit comes a refusal, and within one no stack overflows, on the main thread or on a worker.

use crate::sandbox::Sandbox;

/// The kernel after the text makes the file worth several threads.
fn build(text: &str) -> crate::sandbox::Output {
    let text = format!("{text}\n// {}\nkernel other() {{}}", "-".repeat(5000));
    Sandbox::new().write("k.gk", text).gk("build k.gk -j 2")
}

fn kernel(body: &str) -> String {
    format!("kernel k(out: &mut [u32], n: u32) {{ {body} }}")
}

fn nests(depth: usize) -> [String; 6] {
    let nest = |open: &str, middle: &str, close: &str| [&open.repeat(depth), middle, &close.repeat(depth)].concat();
    [
        format!("out[0] = {};", nest("(", "n", ")")),
        format!("out[0] = {};", nest("!", "n", "")),
        format!("out[0] = {};", nest("out[", "n", "]")),
        format!("out[0] = {};", nest("", "n", " as u32")),
        nest("if out[lane_id] > 0 { out[lane_id] -= 1; ", "", "}"),
        nest("{", "out[0] = 1;", "}"),
    ]
}

#[test]
fn nesting() {
    for body in nests(240) {
        build(&kernel(&body)).ok();
        // A test's thread has the default stack, as a library's callers may.
        gk::compile(&kernel(&body), &gk::Options::default()).unwrap();
    }
    for body in nests(20_000) {
        let output = build(&kernel(&body)).ends(1, "E0402");
        assert!(output.stderr.len() < 1000, "a long line is quoted");
    }
}

#[test]
fn long_flat_chains_compile() {
    build(&kernel(&format!("out[0] = n{};", " + n * 3".repeat(5000)))).ok();
    let branches: String = (0..1000).map(|case| format!("if n == {case} {{ out[{case}] = 1; }} else ")).collect();
    build(&kernel(&format!("{branches} {{}}"))).ok();
}

#[test]
fn inlined_size_and_depth() {
    let calls = |count: u32, body: &str| {
        let function = |n: u32| format!("fn f{}(x: u32) -> u32 {{ {} }}\n", n + 1, body.replace('#', &n.to_string()));
        let functions: String = (0..count).map(function).collect();
        format!("fn f0(x: u32) -> u32 {{ x }}\n{functions}{}", kernel(&format!("out[0] = f{count}(n);")))
    };
    build(&calls(40, "f#(x) + f#(x + 1)")).ends(1, "E0403");
    build(&calls(100, "f#(x)")).ok();
    build(&calls(3000, "f#(x)")).ends(1, "E0402");
}

#[test]
fn sizes() {
    build(&kernel("let a = [0; 4000000000];")).ends(1, "E0404");
    build(&" ".repeat(16 << 20)).ends(1, "E0401");
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge.gk")).unwrap().set_len(1 << 30).unwrap();
    sandbox.gk("check huge.gk").ends(1, "larger than the limit");
    sandbox.gk("run fill.gk out=zeros:100000000000").ends(2, "past the limit of 8 GiB");
    sandbox.gk("run fill.gk --groups 4000000000").ends(2, "past the limit");
    sandbox.gk("run fill.gk --groups 1000000,1000000").ends(2, "the limit is 2^32");
}
