use expect_test::expect;
use gk_isa::{Class, Dpp, DppControl, Hazards, Reading, Uses};

use crate::*;

const NONE: Operand = Operand::None;

fn dpp(result: u32, source: u32) -> Inst {
    op(VMovB32, v(result), &[v(source)]).with_dpp(Dpp::new(DppControl::RowShr(1)))
}

fn first_lane(result: u32, source: u32) -> Inst {
    op(VReadfirstlaneB32, s(result), &[v(source)])
}

fn compare_to_exec(target: Target) -> Inst {
    op(VCmpxEqU32, if target.major() < 10 { target.vcc().into() } else { NONE }, &[v(0), v(1)])
}

fn dot(result: u32, addend: u32) -> Inst {
    op(VDot4U32U8, v(result), &[v(4), v(5), v(addend)])
}

fn permute() -> Inst {
    op(VPermlanex16B32, v(2), &[v(3), Operand::Const(0), Operand::Const(0)])
}

/// What was inserted, leaving out hints.
fn inserted(target: Target, insts: &[Inst]) -> String {
    let given: Vec<_> = insts.iter().map(|inst| inst.opcode).chain([SEndpgm, SDelayAlu, SClause]).collect();
    let all = decoded(target, &assemble(target, insts).kernel.code).into_iter().map(|(_, decoded)| decoded.inst);
    let added: Vec<_> =
        all.filter(|inst| !given.contains(&inst.opcode)).map(|inst| inst.display(target).to_string()).collect();
    if added.is_empty() { "-".to_owned() } else { added.join("; ") }
}

#[test]
fn each_rule_has_its_remedy_on_its_targets() {
    type Case = fn(Target) -> Vec<Inst>;
    let cases: [(&str, &str, Case); 21] = [
        ("replay", "gfx803 gfx900 gfx1010", |_| vec![op(SLoadB32, s(4), &[s2(0)]), op(SLoadB32, s(0), &[s2(2)])]),
        ("address", "gfx900 gfx1030", |_| vec![first_lane(0, 1), load(2)]),
        ("dpp source", "gfx803 gfx1030", |_| vec![not(1, 0), not(3, 0), dpp(2, 1)]),
        ("dpp exec", "gfx900 gfx1030", |target| vec![compare_to_exec(target), dpp(2, 1)]),
        ("division", "gfx700 gfx1030", |target| {
            let vcc = target.vcc().into();
            vec![op(VCmpEqU32, vcc, &[v(0), v(1)]), op(VDivFmasF32, v(0), &[v(1), v(2), v(3), vcc])]
        }),
        ("lane select", "gfx900 gfx1030", |_| vec![first_lane(0, 1), op(VReadlaneB32, s(1), &[v(1), s(0)])]),
        ("wide store", "gfx900 gfx942 gfx1030", |_| {
            vec![Inst::new(GlobalStoreB128, &[], &[v2(0), Reg::vgpr(4, 4).into()]), not(5, 0)]
        }),
        ("transcendental", "gfx90a gfx942 gfx1100 gfx1151", |_| vec![op(VRcpF32, v(1), &[v(0)]), not(2, 1)]),
        ("distant transcendental", "gfx1100", |_| {
            [vec![op(VRcpF32, v(1), &[v(0)])], vec![not(3, 0); 6], vec![not(2, 1)]].concat()
        }),
        ("dot product", "gfx906 gfx90a gfx942 gfx1030", |_| vec![dot(1, 1), not(2, 1)]),
        ("chained dot products", "gfx942", |_| vec![dot(1, 1), dot(2, 1)]),
        ("scalar source", "gfx90a gfx942", |_| vec![first_lane(0, 1), op(VNotB32, v(2), &[s(0)])]),
        ("fresh lane", "gfx90a gfx942", |_| vec![not(1, 0), first_lane(0, 1)]),
        ("permute", "gfx1010 gfx1030 gfx1100 gfx1200", |target| vec![compare_to_exec(target), permute()]),
        ("overwritten base", "gfx1010 gfx1030", |_| vec![store(1), op(SNotB32, s(0), &[s(4)])]),
        ("overwritten scalar base", "gfx1010 gfx1030", |_| vec![op(SLoadB32, s(4), &[s2(0)]), first_lane(0, 1)]),
        ("overwritten exec", "gfx1010 gfx1030", |target| {
            vec![op(SNotB32, s(0), &[Reg::EXEC_LO.into()]), compare_to_exec(target)]
        }),
        ("memories", "gfx1010 gfx1030", |_| vec![store(1), branch(SBranch, 2), op(DsLoadB32, v(2), &[v(0)])]),
        ("partial forwarding", "gfx1100/64 gfx1100/32 gfx1200/64", |_| {
            vec![not(1, 0), op(SNotB32, Reg::EXEC_LO.into(), &[s(0)]), not(2, 0), op(VXorB32, v(3), &[v(1), v(2)])]
        }),
        ("mask", "gfx1030/64 gfx1100/64 gfx1200/64", |_| {
            vec![
                op(VCndmaskB32, v(1), &[v(2), v(3), s2(4)]),
                op(SNotB64, s2(4), &[s2(6)]),
                op(SNotB64, s2(8), &[s2(4)]),
            ]
        }),
        ("neighbour", "gfx1100/64 gfx1200", |_| {
            vec![op(VNotB32, v(1), &[s(4)]), first_lane(5, 0), op(VNotB32, v(1), &[s(5)])]
        }),
    ];
    let mut table = String::new();
    for (name, targets, case) in cases {
        for target in targets.split(' ').map(target) {
            table += &format!("{name:24}{:12}{}\n", target.to_string(), inserted(target, &case(target)));
        }
    }
    expect![[r#"
        replay                  gfx803/64   -
        replay                  gfx900/64   s_nop 0
        replay                  gfx1010/32  s_nop 0
        address                 gfx900/64   s_nop 4
        address                 gfx1030/32  -
        dpp source              gfx803/64   s_nop 0
        dpp source              gfx1030/32  -
        dpp exec                gfx900/64   s_nop 4
        dpp exec                gfx1030/32  -
        division                gfx700/64   s_nop 3
        division                gfx1030/32  -
        lane select             gfx900/64   s_nop 3
        lane select             gfx1030/32  -
        wide store              gfx900/64   s_nop 0
        wide store              gfx942/64   s_nop 1
        wide store              gfx1030/32  -
        transcendental          gfx90a/64   -
        transcendental          gfx942/64   s_nop 0
        transcendental          gfx1100/32  s_waitcnt_depctr 0xfff
        transcendental          gfx1151/32  -
        distant transcendental  gfx1100/32  -
        dot product             gfx906/64   -
        dot product             gfx90a/64   s_nop 2
        dot product             gfx942/64   s_nop 2
        dot product             gfx1030/32  -
        chained dot products    gfx942/64   s_nop 0
        scalar source           gfx90a/64   -
        scalar source           gfx942/64   s_nop 1
        fresh lane              gfx90a/64   -
        fresh lane              gfx942/64   s_nop 0
        permute                 gfx1010/32  v_mov_b32_e32 v3, v3
        permute                 gfx1030/32  -
        permute                 gfx1100/32  v_mov_b32_e32 v3, v3
        permute                 gfx1200/32  v_mov_b32_e32 v3, v3
        overwritten base        gfx1010/32  s_waitcnt_depctr 0xffe3
        overwritten base        gfx1030/32  -
        overwritten scalar base gfx1010/32  s_mov_b32 null, 0
        overwritten scalar base gfx1030/32  -
        overwritten exec        gfx1010/32  s_waitcnt_depctr 0xfffe
        overwritten exec        gfx1030/32  -
        memories                gfx1010/32  s_waitcnt_vscnt null, 0x0
        memories                gfx1030/32  -
        partial forwarding      gfx1100/64  s_waitcnt_depctr 0xfff
        partial forwarding      gfx1100/32  -
        partial forwarding      gfx1200/64  -
        mask                    gfx1030/64  -
        mask                    gfx1100/64  s_waitcnt_depctr 0xfffe
        mask                    gfx1200/64  s_wait_alu 0xfffe
        neighbour               gfx1100/64  -
        neighbour               gfx1200/32  s_wait_alu 0xf1ff
    "#]]
    .assert_eq(&table);
}

#[test]
fn wait_states_are_counted_around_a_back_edge() {
    check(
        "gfx900",
        &[dpp(2, 1), not(1, 0), branch(SCbranchScc1, 0)],
        expect![[r#"
        s_nop 0
        v_mov_b32_dpp v2, v1 row_shr:1 row_mask:0xf bank_mask:0xf
        v_not_b32_e32 v1, v0
        s_cbranch_scc1 .L0
        s_endpgm
    "#]],
    );
}

#[test]
fn gfx90a_never_shifts_by_its_last_vgpr() {
    check(
        "gfx90a",
        &[op(VLshlrevB64, v2(0), &[v(7), v2(6)])],
        expect![[r#"
        v_swap_b32 v2, v6
        v_swap_b32 v3, v7
        v_lshlrev_b64 v[0:1], v3, v[2:3]
        v_swap_b32 v2, v6
        v_swap_b32 v3, v7
        s_endpgm
    "#]],
    );
    check(
        "gfx90a",
        &[op(VLshlrevB64, v2(0), &[v(7), v2(8)])],
        expect![[r#"
        v_lshlrev_b64 v[0:1], v7, v[8:9]
        s_endpgm
    "#]],
    );
}

fn random_inst(rng: &mut fastrand::Rng, target: Target, lines: u32) -> Inst {
    let [a, b, c] = [(); 3].map(|()| rng.u32(..4));
    let mask = Reg::sgpr(2 * b, target.mask_width()).into();
    match rng.u8(..14) {
        0 => branch(SCbranchExecz, rng.u32(..=lines)),
        1 => op(FlatLoadB32, v(a), &[v2(2)]),
        2 => op(SLoadB32, s(a), &[s2(2 * b)]),
        3 => op(DsLoadB32, v(a), &[v(b)]),
        4 => first_lane(a, b),
        5 => op(VReadlaneB32, s(a), &[v(b), s(c)]),
        6 => op(VRcpF32, v(a), &[v(b)]),
        7 => op(VCmpEqU32, mask, &[v(a), v(c)]),
        8 => op(VCndmaskB32, v(a), &[v(b), v(c), mask]),
        9 => op(SNotB32, if c == 0 { Reg::EXEC_LO.into() } else { s(a) }, &[s(b)]),
        10 => compare_to_exec(target),
        11 if target.dpp().is_some() => dpp(a, b),
        12 if target.has(VPermlanex16B32) => permute(),
        _ => op(VAddF32, v(a), &[v(b), v(c)]),
    }
}

#[test]
fn no_path_through_random_code_meets_a_hazard() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for target in Target::principal().flat_map(|target| [target; 30]) {
        let insts: Vec<_> = (0..40).map(|_| random_inst(rng, target, 40)).collect();
        let code = decoded(target, &assemble(target, &insts).kernel.code);
        for reading in [Reading::Narrow, Reading::Wide] {
            let (mut hazards, mut at) = (Hazards::new(target, reading), 0);
            for _ in 0..200 {
                let (offset, Decoded { inst, dual, .. }) = code[at];
                let halves = || [inst].into_iter().chain(dual).map(|half| (half, Uses::of(target, &half)));
                for (half, uses) in halves() {
                    assert_eq!(
                        hazards.check(&half, &uses).rule,
                        None,
                        "{target} at {offset}:\n{}",
                        text(target, &insts).concat()
                    );
                }
                halves().for_each(|(half, uses)| hazards.step(&half, &uses));
                match inst.label().filter(|_| rng.bool()) {
                    Some(label) => at = code.iter().position(|&(offset, _)| offset == label.0).unwrap(),
                    None if inst.opcode.class() == Class::End => (hazards, at) = (Hazards::new(target, reading), 0),
                    None => at += 1,
                }
            }
        }
    }
}
