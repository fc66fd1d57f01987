mod branches;
mod hazards;
mod hints;
mod waits;

use expect_test::Expect;
use gk_assemble::{Assembled, Line, Program};
use gk_isa::{Decoded, Inst, Label, Opcode, Opcode::*, Operand, Reg, Target};

fn target(name: &str) -> Target {
    let (name, lanes) = name.split_once('/').map_or((name, None), |(name, lanes)| (name, lanes.parse().ok()));
    Target::new(name, lanes).unwrap()
}

fn v(index: u32) -> Operand {
    Reg::vgpr(index, 1).into()
}

fn v2(index: u32) -> Operand {
    Reg::vgpr(index, 2).into()
}

fn s(index: u32) -> Operand {
    Reg::sgpr(index, 1).into()
}

fn s2(index: u32) -> Operand {
    Reg::sgpr(index, 2).into()
}

fn op(opcode: Opcode, result: Operand, sources: &[Operand]) -> Inst {
    Inst::new(opcode, &[result], sources)
}

fn load(result: u32) -> Inst {
    op(GlobalLoadB32, v(result), &[v(0), Operand::None, s2(0)])
}

fn store(data: u32) -> Inst {
    Inst::new(GlobalStoreB32, &[], &[v(0), v(data), s2(0)])
}

/// A vector instruction that never pairs.
fn not(result: u32, source: u32) -> Inst {
    op(VNotB32, v(result), &[v(source)])
}

/// A label's number is the index of the line that it stands before.
fn branch(opcode: Opcode, line: u32) -> Inst {
    Inst::branch(opcode, Label(line))
}

/// Ends the code with `s_endpgm`. A line's origin is its index.
fn assemble(target: Target, insts: &[Inst]) -> Assembled {
    let insts = insts.iter().copied().chain([Inst::new(SEndpgm, &[], &[])]);
    let lines: Vec<_> = insts.zip(0..).map(|(inst, origin)| Line { inst, origin }).collect();
    let labels = (0..lines.len() as u32).collect();
    let far_branch_pair = Some(Reg::sgpr(80, 2));
    gk_assemble::assemble(
        target,
        Program { lines, labels, group_size: [64, 1, 1], far_branch_pair, ..Program::default() },
    )
    .unwrap()
}

/// Each instruction, with its byte offset.
fn decoded(target: Target, code: &[u32]) -> Vec<(u32, Decoded)> {
    let (mut all, mut at) = (Vec::new(), 0);
    while at < code.len() {
        let decoded = gk_isa::decode(target, code, at).unwrap();
        all.push((4 * at as u32, decoded));
        at += decoded.words;
    }
    all
}

fn text(target: Target, insts: &[Inst]) -> Vec<String> {
    let line = |(_, Decoded { inst, dual, .. })| match dual {
        Some(dual) => format!("{} :: {}\n", inst.display(target), dual.display(target)),
        None => format!("{}\n", inst.display(target)),
    };
    decoded(target, &assemble(target, insts).kernel.code).into_iter().map(line).collect()
}

#[track_caller]
fn check(name: &str, insts: &[Inst], expect: Expect) {
    expect.assert_eq(&text(target(name), insts).concat());
}

#[test]
fn takes_the_shortest_form() {
    let (literal, vcc) = (Operand::Const(0x1234), Reg::VCC_LO.into());
    let insts = [
        op(VSubU32, v(1), &[v(2), s(3)]),
        op(VCmpLtU32, vcc, &[v(2), literal]),
        op(VCmpLtU32, s(4), &[v(2), literal]),
        op(VFmaF32, v(1), &[v(2), s(3), v(1)]),
        op(VFmaF32, v(1), &[literal, v(2), v(3)]),
        op(VFmaF32, v(1), &[v(2), v(3), literal]),
        op(VFmaF32, v(1), &[v(2), v(3), v(4)]),
        op(SMovB32, s(1), &[Operand::Const(-1000i32 as u64)]),
        op(SMovB32, s(1), &[Operand::Const(0x8000)]),
        op(SAddI32, s(1), &[literal, s(1)]),
        op(SAddI32, s(1), &[literal, s(2)]),
        Inst::new(SCmpLtU32, &[], &[literal, s(1)]),
    ];
    check(
        "gfx1030",
        &insts,
        expect_test::expect![[r#"
        v_subrev_nc_u32_e32 v1, s3, v2
        v_cmp_gt_u32_e32 vcc_lo, 0x1234, v2
        v_cmp_lt_u32_e64 s4, v2, 0x1234
        v_fmac_f32_e32 v1, s3, v2
        v_fmamk_f32 v1, v2, 0x1234, v3
        v_fmaak_f32 v1, v2, v3, 0x1234
        v_fma_f32 v1, v2, v3, v4
        s_movk_i32 s1, 0xfc18
        s_mov_b32 s1, 0x8000
        s_addk_i32 s1, 0x1234
        s_add_i32 s1, 0x1234, s2
        s_cmpk_gt_u32 s1, 0x1234
        s_endpgm
    "#]],
    );
}

#[test]
fn an_illegal_instruction_is_named() {
    let lines = vec![Line { inst: op(VAddU32, v(0), &[s(0), s(1)]), origin: 0 }];
    let error = gk_assemble::assemble(target("gfx900"), Program { lines, ..Program::default() }).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot encode `v_add_u32_e64 v0, s0, s1`: it reads too many scalar registers and literals"
    );
}

#[test]
fn counts_registers_and_maps_offsets_to_origins() {
    let assembled = assemble(target("gfx900"), &[load(9), op(VMovB32, v(9), &[s(20)])]);
    assert_eq!((assembled.kernel.vgprs, assembled.kernel.sgprs), (10, 21 + 4));
    assert_eq!([0, 4, 8, 12, 16].map(|offset| assembled.origin_at(offset).unwrap()), [0, 0, 1, 1, 2]);
}
