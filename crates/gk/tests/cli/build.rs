//! `gk build`: what it writes, and where.

use crate::sandbox::{FILL, GK, Sandbox};

#[test]
fn every_kind_of_output() {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", "kernel k(out: &mut [u32]) { out[0] = wave_max(out[lane_id + 1], iterative); }");
    assert_eq!(sandbox.gk("build k.gk").ok(), "");
    assert!(sandbox.read("k.hsaco").starts_with(b"\x7fELF"));
    let kinds = [
        ("--emit asm", "amdgcn-amd-amdhsa--gfx1100"),
        ("--emit asm --target tonga", "gfx802"),
        ("--emit ast", "CallExpr"),
        ("--emit ssa", "reduce.umax"),
        ("--emit mir", "WAVE_REDUCE_UMAX"),
        ("--emit mir-expanded", "v_readlane_b32"),
        ("--emit header", "struct k_k_args"),
        ("--target sm_90", ".entry k("),
        ("--print-after lower", "// after lower\nkernel k("),
        ("--print-after all", "// after expand-pseudos"),
    ];
    for (flags, expected) in kinds {
        let printed = sandbox.gk(&format!("build k.gk {flags}")).ok();
        assert!(printed.contains(expected), "{flags}:\n{printed}");
    }
}

#[test]
fn ssa_text_is_an_input_too() {
    let sandbox = Sandbox::new();
    sandbox.gk("build fill.gk --emit ssa -o fill.gkir").ok();
    assert_eq!(sandbox.gk("run fill.gkir out=zeros:4 value=1").ok(), "out = [1, 2, 3, 4]\n");
    sandbox.gk("run fill.gkir out=zeros:3 value=1").ends(1, "fill.gkir:");
    sandbox.write("twice.gkir", sandbox.read("fill.gkir").repeat(2)).gk("build twice.gkir").ends(1, "two kernels");
    sandbox.write("bad.gkir", "kernel k() {\nentry:\n    fly\n}").gk("build bad.gkir").ends(1, "bad.gkir:3:");
    sandbox
        .write("free.gkir", "free kernel k() {\nentry:\n    return\n}")
        .gk("build free.gkir --remarks")
        .ends(1, "structured");
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    let kernel = |n| {
        format!("kernel k{n}(sum: &mut [u32], data: &[u32]) {{ atomic_add(&sum[0], f(data[global_id.x]) / {n}); }}\n")
    };
    sandbox.write("many.gk", (1..80).map(kernel).collect::<String>() + "fn f(x: u32) -> u32 { x * x }");
    for flags in ["", "--target sm_80"] {
        let build = |jobs| {
            sandbox.gk(&format!("build many.gk {flags} -j {jobs} -o out")).ok();
            sandbox.read("out")
        };
        assert!(build(1) == build(2) && build(1) == build(7));
    }
}

/// A build goes through batches, and a `Program` through the queries.
#[test]
fn a_build_gives_what_a_program_gives() {
    let sandbox = Sandbox::new();
    let kernel = |n| format!("kernel k{n}(out: &mut [u32]) {{ out[global_id.x] = f(lane_id) / {n}; }}\n");
    let good = (1..100).map(kernel).collect::<String>() + "fn f(x: u32) -> u32 { x * x }\n";
    sandbox.write("many.gk", &good).gk("build many.gk").ok();
    assert!(sandbox.read("many.hsaco") == gk::Program::new(&good).compile(&gk::Options::default()).unwrap().code);

    let last_items = [
        "kernel last() { let }",
        "kernel last() { missing; }",
        "kernel last() { let x: u32 = 1.0; }",
        "kernel last() { if lane_id == 0 { barrier(); } }",
        "kernel last() { let x: uniform u32 = lane_id; }",
        "kernel k1() {}",
        "fn uncalled() -> u32 { true }",
        "const UNUSED: u32 = 1 / 0;",
    ];
    for last in last_items {
        let errors = sandbox.write("many.gk", good.clone() + last).gk("check many.gk").ends(1, "many.gk:101:").stderr;
        assert_eq!(sandbox.gk("build many.gk -j 3").ends(1, "error").stderr, errors);
    }
}

#[test]
fn a_failed_build_leaves_the_output_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.write("out", "old").write("bad.gk", "kernel k() { x }");
    sandbox.write("large.gk", "kernel k(o: &mut [u32]) { shared s: [u32; 20000]; s[o[0]] = 1; o[1] = s[o[2]]; }");
    sandbox.gk("build bad.gk -o out").ends(1, "bad.gk:1:14");
    sandbox.gk("build large.gk -o out").ends(1, "80000 bytes of shared memory, but gfx1100 has 65536");
    assert_eq!(sandbox.read("out"), b"old");
    sandbox.gk("build fill.gk -o missing/out").ends(1, "cannot write `missing/out`");
}

#[test]
fn several_inputs_go_to_a_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("a.b.gk", FILL).write("bad.gk", "kernel").write("other/fill.gk", FILL);
    sandbox
        .gk("build fill.gk bad.gk absent.gk a.b.gk -o new/out")
        .ends(1, "bad.gk:1")
        .ends(1, "cannot read `absent.gk`");
    assert_eq!(sandbox.read("new/out/fill.hsaco"), sandbox.read("new/out/a.b.hsaco"));
    sandbox.gk("build fill.gk --emit asm -o new").ok();
    assert!(sandbox.path("new/fill.s").exists());
    sandbox.gk("build fill.gk other/fill.gk -o clash").ends(2, "two inputs would both be written");
    assert!(!sandbox.path("clash").exists());
}

#[test]
fn an_input_is_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.gk("build fill.gk -o ./fill.gk").ends(2, "is an input");
    sandbox.write("k.gkir", "").gk("build k.gkir --emit ssa -o .").ends(2, "is an input");
    assert_eq!(sandbox.read("fill.gk"), FILL.as_bytes());
}

#[cfg(unix)]
#[test]
fn links_devices_and_modes_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox = Sandbox::new();
    sandbox.write("real", "old").write("copy.gk", FILL);
    symlink("real", sandbox.path("link")).unwrap();
    symlink("fill.gk", sandbox.path("source")).unwrap();
    sandbox.gk("build fill.gk -o link").ok();
    assert!(sandbox.path("link").is_symlink() && sandbox.read("real").starts_with(b"\x7fELF"));
    sandbox.gk("build fill.gk -o source").ends(2, "is an input");

    std::fs::set_permissions(sandbox.path("real"), PermissionsExt::from_mode(0o754)).unwrap();
    sandbox.gk("build fill.gk -o real").ok();
    assert_eq!(sandbox.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o754);
    sandbox.gk("build fill.gk copy.gk -o /dev/null").ok();
}

#[test]
fn standard_streams() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.gk_with_input("build - --emit asm", FILL).ok(), sandbox.gk("build fill.gk --emit asm").ok());
    assert!(sandbox.gk("build fill.gk -o -").ok().starts_with("\x7fELF"));
    assert_eq!(sandbox.gk_with_input("run -", FILL).ok(), "out = [7, 8, 9, 10]\n");
    sandbox.gk_with_input("check -", "kernel").ends(1, "<stdin>:1:");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    for arguments in ["build fill.gk --emit asm", "run fill.gk --save out", "targets", "completions bash", "--help"] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = sandbox.command(GK, arguments).stdout(writer).output().unwrap();
        crate::sandbox::Output::from(output).ok();
    }
    assert!(sandbox.path("out/out.npy").exists());
}

#[test]
fn uniformity_is_judged_for_the_wave_size() {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", "kernel k(out: &mut [u32]) { let row: uniform u32 = local_id.x / 32; out[row] = 1; }");
    for command in ["check k.gk", "build k.gk", "run k.gk out=zeros:8"] {
        sandbox.gk(command).ok();
        sandbox.gk(&format!("{command} --wave 64")).ends(1, "E0301");
    }
}

#[test]
fn any_name_stays_text() {
    let sandbox = Sandbox::new();
    for name in ["exec", "v0", "größe", "s_endpgm", "null"] {
        sandbox.write("k.gk", FILL.replace("fill", name).replace("out", name));
        let expected = format!("{name} = [7, 8, 9, 10]\n");
        assert_eq!(sandbox.gk(&format!("run k.gk --kernel {name} --save .")).ok(), expected);
        sandbox.gk("build k.gk").ok();
        assert_eq!(sandbox.gk(&format!("run k.hsaco --kernel {name} {name}={name}.npy 1=7")).ok(), expected);
        if gk_testgen::tools::require("llvm-mc-22") {
            sandbox.gk("build k.gk --emit asm -o k.s").ok();
            sandbox.run("llvm-mc-22", "-triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=obj k.s -o k.o").ok();
        }
    }
}
