//! Kernels that outgrow the registers, or the reach of a branch, give in machine code what the interpreter gives.

use crate::sandbox::Sandbox;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

/// Runs on each target, whose assembly must hold one of the `signs` that the kernel is as hard as it is meant to be.
fn agrees(text: &str, targets: impl Iterator<Item = gk_isa::Target>, signs: &[&str]) {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", text);
    let expected = sandbox.gk("run k.gk --on interp").ok();
    for target in targets {
        let flags = format!("--target {} --wave {}", target.name(), target.lanes());
        let assembly = sandbox.gk(&format!("build k.gk {flags} --emit asm")).ok();
        assert!(signs.iter().any(|sign| assembly.contains(sign)), "{target}: no sign of {signs:?}");
        assert_eq!(sandbox.gk(&format!("run k.gk {flags} --unchecked")).ok(), expected, "{target}");
    }
}

fn some_targets(names: &[&str]) -> impl Iterator<Item = gk_isa::Target> {
    gk_isa::Target::principal().filter(move |target| names.contains(&target.to_string().as_str()))
}

const SCRATCH_STORES: &[&str] = &["scratch_store", "buffer_store"];

/// `count` values are loaded before a loop that lanes leave at different times, and changed on one side of a branch in it.
fn many_live_values(threads: usize, count: usize, ty: &str, index: &str, padding: usize) -> String {
    format!(
        "// run: out=zeros:4 data=iota:{size} pick=3
        #[group_size({threads})]
        kernel k(out: &mut [u32], data: &[u32], pick: u32) {{
            let mut padding: [u32; {padding}] = [7; {padding}];
            padding[local_id.x % {padding}] = 1;
            let mut total = padding[pick % {padding}];
            {loads}
            for round in 0..3 {{
                if (local_id.x + round) % 3 == 0 {{ total += round; }} else {{ total ^= 5; }}
                if pick > round {{ {changes} }}
                if local_id.x % 4 == round {{ {uses} break; }}
            }}
            atomic_add(&out[local_id.x % 4], total);
        }}",
        size = count + threads,
        loads = lines(count, |n| format!("let mut v{n} = data[{index} + {n}] as {ty} * 0x9e37_79b9;")),
        changes = lines(count, |n| format!("v{n} += v{} >> 3;", (n + 1) % count)),
        uses = lines(count, |n| format!("total = total * 3 + (v{n} >> 9) as u32;")),
    )
}

#[test]
fn vectors_spill_under_a_partial_mask() {
    // A group of 1024 leaves each thread as few as 64 registers.
    let targets = some_targets(&["gfx700/64", "gfx900/64", "gfx942/64", "gfx1030/64"]);
    agrees(&many_live_values(1024, 70, "u64", "local_id.x", 1), targets, SCRATCH_STORES);
}

#[test]
fn spill_slots_lie_beyond_an_instructions_offset() {
    let targets = some_targets(&["gfx803/64", "gfx1010/32", "gfx1100/32", "gfx1200/64"]);
    agrees(&many_live_values(64, 280, "u32", "local_id.x", 1100), targets, SCRATCH_STORES);
}

#[test]
fn scalars_spill_to_lanes() {
    agrees(&many_live_values(64, 60, "u64", "0", 1), gk_isa::Target::principal(), &["v_writelane"]);
}

#[test]
fn scalars_spill_to_memory() {
    let targets = some_targets(&["gfx900/64", "gfx1030/32", "gfx1100/32"]);
    agrees(&many_live_values(64, 650, "u32", "0", 1), targets, &["exec, 1\n", "exec_lo, 1\n"]);
}

#[test]
fn branches_reach_past_16_bits() {
    let text = format!(
        "// run: out=zeros:8 rounds=2
        #[group_size(8)]
        kernel k(out: &mut [u32], rounds: u32) {{
            let mut x = local_id.x;
            for round in 0..rounds {{
                if local_id.x > 8 * round + 2 {{ {} }}
                x += 1;
            }}
            out[local_id.x] = x;
        }}",
        lines(7000, |n| format!("x = (x ^ {}) * {};", 1000 + n, 1003 + 4 * n))
    );
    agrees(&text, some_targets(&["gfx900/64", "gfx1100/32", "gfx1200/32"]), &["s_setpc_b64"]);
}
