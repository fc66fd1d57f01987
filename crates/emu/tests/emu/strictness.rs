//! Small programs with one fault each, beside their right versions.

use std::process::Command;

use expect_test::{Expect, expect};
use gk_codeobject::{ArgumentKind, Arguments, Descriptor, FloatMode, Inputs, Kernel, LoadedKernel};
use gk_isa::Target;
use gk_launch::{Launch, Stats};

use crate::{buffer, clang, words};

const ASSEMBLER: &str = "llvm-mc-22";

/// Statements are parted by `;`. They run in a group of 128 threads, with `s[0:1]` pointing to 256 words that count up
/// from 0, and four times the thread's id in `v1`.
fn run(processor: &str, statements: &str) -> Result<(Vec<u32>, Stats), String> {
    let target = Target::new(processor, None).unwrap();
    let start = "s_load_dwordx2 s[0:1], s[0:1], 0; s_waitcnt lgkmcnt(0); v_lshlrev_b32 v1, 2, v0";
    let source = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&source, format!("{start}; {statements}; s_endpgm").replace(';', "\n")).unwrap();
    let flags = ["-triple=amdgcn-amd-amdhsa", "-show-encoding", "-mcpu", processor];
    let listing = String::from_utf8(clang::succeed(Command::new(ASSEMBLER).args(flags).arg(source.path()))).unwrap();
    let encodings = listing.lines().filter_map(|line| line.split_once("encoding: [")?.1.strip_suffix(']'));
    let bytes = encodings.flat_map(|list| list.split(',')).map(|byte| u8::from_str_radix(&byte[2..], 16).unwrap());

    let mut arguments = Arguments::default();
    arguments.push("data", ArgumentKind::Buffer { writable: true }, 8);
    let kernel = Kernel {
        name: "test".to_owned(),
        code: words(&gk_launch::Argument::Buffer(bytes.collect())),
        table_words: 0,
        descriptor: Descriptor {
            shared_bytes: 512,
            scratch_bytes: 8,
            inputs: Inputs { argument_pointer: true, scratch: true, ..Inputs::default() },
            user_sgprs: 2,
            float_mode: FloatMode::EXACT,
            vgpr_limit: 8,
            sgpr_limit: 16,
        },
        arguments,
        group_size: None,
        max_group_threads: 128,
        vgprs: 8,
        sgprs: 16,
    };
    let mut arguments = [buffer(0..256)];
    let mut launch = Launch { step_limit: 100_000, ..Launch::new([1; 3], &mut arguments) };
    let stats = gk_emu::run(&LoadedKernel { target, address: 0, kernel }, &[], [128, 1, 1], &mut launch);
    stats.map(|stats| (words(&arguments[0]), stats)).map_err(|fault| fault.to_string())
}

/// The program must run with `right` in place of `?`, and fail with `wrong` there.
fn check(processor: &str, program: &str, [right, wrong]: [&str; 2], fault: Expect) {
    if gk_testgen::tools::require(ASSEMBLER) {
        run(processor, &program.replace('?', right)).unwrap();
        fault.assert_eq(&run(processor, &program.replace('?', wrong)).unwrap_err());
    }
}

#[test]
fn vector_loads_finish_in_order() {
    let program = "global_load_dword v2, v1, s[0:1]; global_load_dword v3, v1, s[0:1]; s_waitcnt vmcnt(1); ?";
    check(
        "gfx900",
        program,
        ["v_mov_b32 v4, v2", "v_mov_b32 v4, v3"],
        expect![
            "v3 is used before its load at 0x18 was waited for (in thread 0 of group 0, at 0x24: `v_mov_b32_e32 v4, v3`)"
        ],
    );
    check(
        "gfx900",
        program,
        ["v_mov_b32 v2, 0", "v_mov_b32 v3, 0"],
        expect![
            "v3 is used before its load at 0x18 was waited for (in thread 0 of group 0, at 0x24: `v_mov_b32_e32 v3, 0`)"
        ],
    );
}

#[test]
fn scalar_loads_finish_in_any_order() {
    let program = "s_load_dword s4, s[0:1], 0; s_load_dword s5, s[0:1], 4; s_waitcnt lgkmcnt(?); s_mov_b32 s6, s4";
    check(
        "gfx900",
        program,
        ["0", "1"],
        expect![
            "s4 is used before its load at 0x10 was waited for (in thread 0 of group 0, at 0x24: `s_mov_b32 s6, s4`)"
        ],
    );
}

#[test]
fn waits_hold_across_back_edges() {
    let program = "s_mov_b32 s4, 2; v_mov_b32 v2, 0; ?; v_mov_b32 v3, v2; global_load_dword v2, v1, s[0:1];
        s_sub_u32 s4, s4, 1; s_cbranch_scc0 -6";
    check(
        "gfx900",
        program,
        ["s_waitcnt vmcnt(0)", "s_nop 0"],
        expect![
            "v2 is used before its load at 0x20 was waited for (in thread 0 of group 0, at 0x1c: `v_mov_b32_e32 v3, v2`)"
        ],
    );
}

#[test]
fn hazards_need_their_wait_states() {
    check(
        "gfx900",
        "v_mov_b32 v2, v0; s_nop ?; v_mov_b32_dpp v3, v2 row_shr:1",
        ["1", "0"],
        expect![
            "hazard: DPP reads a VGPR too soon after it was written (in thread 0 of group 0, at 0x18: `v_mov_b32_dpp v3, v2 row_shr:1 row_mask:0xf bank_mask:0xf`)"
        ],
    );
}

#[test]
fn a_barrier_needs_shared_memory_to_be_finished() {
    check(
        "gfx1030",
        "ds_write_b32 v1, v0; ?; s_barrier",
        ["s_waitcnt lgkmcnt(0)", ""],
        expect![
            "the shared-memory access at 0x10 was not waited for before this barrier (in thread 0 of group 0, at 0x18: `s_barrier`)"
        ],
    );
}

#[test]
fn stores_reach_other_waves_only_with_a_wait_and_an_invalidation() {
    let program = "global_store_dword v1, v0, s[0:1]; ?; v_xor_b32 v1, 256, v1; global_load_dword v2, v1, s[0:1]";
    let right = "s_waitcnt_vscnt null, 0; s_barrier; buffer_gl0_inv";
    check(
        "gfx1030",
        program,
        [right, "s_barrier; buffer_gl0_inv"],
        expect![
            "this access may miss the store at 0x10, for lack of a wait for it before the barrier (in thread 0 of group 0, at 0x2c: `global_load_dword v2, v1, s[0:1]`)"
        ],
    );
    check(
        "gfx1030",
        program,
        [right, "s_waitcnt_vscnt null, 0; s_barrier"],
        expect![
            "this access may miss the store at 0x10, for lack of a cache invalidation after the barrier (in thread 0 of group 0, at 0x28: `global_load_dword v2, v1, s[0:1]`)"
        ],
    );
}

#[test]
fn scalar_loads_do_not_see_stores() {
    let program = "global_store_dword v1, v0, s[0:1]; s_waitcnt vmcnt(0); s_load_dword s4, s[0:1], ?";
    check(
        "gfx900",
        program,
        ["512", "4"],
        expect![
            "this access may miss the store at 0x10, for lack of a vector load in place of this scalar one (in thread 0 of group 0, at 0x1c: `s_load_dword s4, s[0:1], 0x4`)"
        ],
    );
}

#[test]
fn registers_end_at_the_declared_count() {
    check(
        "gfx900",
        "v_mov_b32 v?, 0",
        ["7", "8"],
        expect![
            "v8 is beyond the 8 registers of its kind that the kernel declares (in thread 0 of group 0, at 0x10: `v_mov_b32_e32 v8, 0`)"
        ],
    );
    check(
        "gfx900",
        "s_mov_b32 s?, 0; s_mov_b64 vcc, 0",
        ["13", "14"],
        expect![
            "s14 is beyond the 14 registers of its kind that the kernel declares (in thread 0 of group 0, at 0x14: `s_mov_b64 vcc, 0`)"
        ],
    );
}

#[test]
fn undefined_bits_matter_only_where_they_arrive() {
    let store = "?; global_store_dword v1, v3, s[0:1]";
    check(
        "gfx900",
        store,
        ["v_lshlrev_b32 v2, 8, v7; v_and_b32 v3, 0xff, v2", "v_add_u32 v3, 1, v7"],
        expect![
            "an undefined value reaches a buffer through v3: it comes from a register, or from shared or private memory, that was read before it was written (in thread 0 of group 0, at 0x14: `global_store_dword v1, v3, s[0:1]`)"
        ],
    );
    let select = "v_cmp_gt_u32 vcc, ?, v0; v_cndmask_b32 v3, v7, v0, vcc; global_store_dword v1, v3, s[0:1]";
    check(
        "gfx900",
        select,
        ["128", "100"],
        expect![
            "an undefined value reaches a buffer through v3: it comes from a register, or from shared or private memory, that was read before it was written (in thread 100 of group 0, at 0x1c: `global_store_dword v1, v3, s[0:1]`)"
        ],
    );
    check(
        "gfx900",
        "global_load_dword v2, ?, s[0:1]",
        ["v1", "v7"],
        expect![
            "an undefined value reaches an address through v7: it comes from a register, or from shared or private memory, that was read before it was written (in thread 0 of group 0, at 0x10: `global_load_dword v2, v7, s[0:1]`)"
        ],
    );
    check(
        "gfx900",
        "s_cmp_eq_u32 ?, 5; s_cbranch_scc0 0",
        ["s0", "s9"],
        expect![
            "an undefined value reaches a branch through src_scc: it comes from a register, or from shared or private memory, that was read before it was written (in thread 0 of group 0, at 0x14: `s_cbranch_scc0 .L24`)"
        ],
    );
    check(
        "gfx900",
        "v_cmpx_eq_u32 vcc, 5, ?",
        ["v0", "v7"],
        expect![
            "an undefined value reaches the mask of active lanes through exec: it comes from a register, or from shared or private memory, that was read before it was written (in thread 0 of group 0, at 0x10: `v_cmpx_eq_u32_e32 vcc, 5, v7`)"
        ],
    );
    check(
        "gfx900",
        "? exec, s[8:9], -1",
        ["s_or_b64", "s_and_b64"],
        expect![
            "an undefined value reaches the mask of active lanes through exec: it comes from a register, or from shared or private memory, that was read before it was written (in thread 0 of group 0, at 0x10: `s_and_b64 exec, s[8:9], -1`)"
        ],
    );
}

#[test]
fn shared_memory_starts_undefined() {
    let program = "?; ds_read_b32 v2, v1; s_waitcnt lgkmcnt(0); global_store_dword v1, v2, s[0:1]";
    check(
        "gfx900",
        program,
        ["ds_write_b32 v1, v0", ""],
        expect![
            "an undefined value reaches a buffer through v2: it comes from a register, or from shared or private memory, that was read before it was written (in thread 0 of group 0, at 0x1c: `global_store_dword v1, v2, s[0:1]`)"
        ],
    );
}

#[test]
fn older_targets_need_m0_and_a_scratch_base() {
    check(
        "gfx803",
        "?; ds_write_b32 v1, v0",
        ["s_mov_b32 m0, -1", ""],
        expect![
            "an undefined value reaches an address through m0: it comes from a register, or from shared or private memory, that was read before it was written (in thread 0 of group 0, at 0x10: `ds_write_b32 v1, v0`)"
        ],
    );
    check(
        "gfx803",
        "s_mov_b32 m0, ?; ds_write_b32 v1, v0",
        ["512", "256"],
        expect![
            "bytes 256..260 are out of bounds of the shared memory that m0 allows, which has 256 (in thread 64 of group 0, at 0x18: `ds_write_b32 v1, v0`)"
        ],
    );
    let set_up = "s_add_u32 flat_scratch_lo, 0xffff0000, s2; s_addc_u32 flat_scratch_hi, 0x7000, 0";
    check(
        "gfx900",
        "?; v_mov_b32 v2, 0; scratch_store_dword v2, v0, off",
        [set_up, ""],
        expect![
            "scratch memory is used before its base is set up for this wave (in thread 0 of group 0, at 0x14: `scratch_store_dword v2, v0, off`)"
        ],
    );
}

#[test]
fn every_memory_has_bounds() {
    check(
        "gfx1100",
        "global_store_b32 v1, v0, s[0:1] offset:?",
        ["512", "516"],
        expect![
            "bytes 1024..1028 are out of bounds of `data`, which has 1024 (in thread 127 of group 0, at 0x10: `global_store_b32 v1, v0, s[0:1] offset:516`)"
        ],
    );
    check(
        "gfx1100",
        "global_store_b32 v1, v0, s[0:1] offset:?",
        ["0", "-4"],
        expect![
            "bytes -4..0 are out of bounds of `data`, which has 1024 (in thread 0 of group 0, at 0x10: `global_store_b32 v1, v0, s[0:1] offset:-4`)"
        ],
    );
    check(
        "gfx1100",
        "ds_store_b32 v1, v0 offset:?",
        ["0", "4"],
        expect![
            "bytes 512..516 are out of bounds of shared memory, which has 512 (in thread 127 of group 0, at 0x10: `ds_store_b32 v1, v0 offset:4`)"
        ],
    );
    check(
        "gfx1100",
        "scratch_store_b32 off, v0, off offset:?",
        ["4", "8"],
        expect![
            "bytes 8..12 are out of bounds of private memory, which has 8 (in thread 0 of group 0, at 0x10: `scratch_store_b32 off, v0, off offset:8`)"
        ],
    );
}

#[test]
fn an_address_needs_its_carry() {
    let program = "s_add_u32 s0, s0, 512; ? s1, s1, 0; global_store_dword v1, v0, s[0:1]";
    check(
        "gfx900",
        program,
        ["s_addc_u32", "s_add_u32"],
        expect![
            "bytes -4294966784..-4294966780 are out of bounds of `data`, which has 1024 (in thread 0 of group 0, at 0x1c: `global_store_dword v1, v0, s[0:1]`)"
        ],
    );
}

#[test]
fn a_runaway_loop_is_stopped() {
    check(
        "gfx900",
        "s_nop 0; s_branch ?",
        ["0", "-2"],
        expect![
            "runaway loop: no wave ended within the limit of 100000 steps (in thread 0 of group 0, at 0x14: `s_branch .L16`)"
        ],
    );
}

#[test]
fn only_some_atomic_additions_flush_denormals() {
    if gk_testgen::tools::require(ASSEMBLER) {
        let sum = |processor| run(processor, "global_atomic_add_f32 v1, v0, s[0:1]").unwrap().0[5];
        assert_eq!([sum("gfx90a"), sum("gfx1100")], [0, 10]);
    }
}

#[test]
fn cycles_follow_the_documented_model() {
    if gk_testgen::tools::require(ASSEMBLER) {
        let cycles = |statements: &str| run("gfx1100", &format!("s_nop 7; {statements}")).unwrap().1.cycles / 4;
        let extra = |statements| cycles(statements) - cycles("");
        assert_eq!(extra("v_mov_b32 v2, v0; v_mov_b32 v3, v0"), 2);
        assert_eq!(extra("v_dual_mov_b32 v2, v0 :: v_dual_mov_b32 v3, v1"), 1);
        assert_eq!(extra("v_mov_b32 v2, v0; v_mov_b32 v3, v2"), 6);
        assert_eq!(extra("v_mul_lo_u32 v2, v0, v0"), 4);
        assert_eq!(extra("global_load_b32 v2, v1, s[0:1]; global_load_b32 v3, v1, s[0:1]; s_waitcnt vmcnt(0)"), 321);
    }
}
