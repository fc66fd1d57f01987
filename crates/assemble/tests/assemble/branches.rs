use expect_test::expect;

use crate::*;

/// Runs the scalar code from the start with SCC as given, up to the first vector instruction or the end. Gives the
/// origin there, and SCC.
fn follow(target: Target, assembled: &Assembled, from: u32, mut scc: bool) -> (u32, bool) {
    const BASE: u64 = (5 << 32) - 0x1_0000;
    let mut at = assembled.origins.iter().find(|&&(_, origin)| origin == from).unwrap().0;
    let mut pair = [0u32; 2];
    loop {
        let Decoded { inst, words, .. } = gk_isa::decode(target, &assembled.kernel.code, at as usize / 4).unwrap();
        let (here, half) = (at, inst.defs[0].reg().map_or(0, |reg| reg.index() as usize % 2));
        at += 4 * words as u32;
        match inst.opcode {
            SGetpcB64 => pair = [0, 32].map(|shift| ((BASE + u64::from(at)) >> shift) as u32),
            SAddU32 | SAddcU32 => {
                let addend = inst.srcs[1].constant().unwrap() as u32;
                (pair[half], scc) = pair[half].carrying_add(addend, scc && inst.opcode == SAddcU32);
            }
            SBitcmp1B32 => scc = pair[0] & 1 != 0,
            SBitset0B32 => pair[0] &= !1,
            SSetpcB64 => at = ((u64::from(pair[1]) << 32 | u64::from(pair[0])) - BASE).try_into().unwrap(),
            SBranch => at = inst.label().unwrap().0,
            SCbranchScc0 | SCbranchScc1 if scc == (inst.opcode == SCbranchScc1) => at = inst.label().unwrap().0,
            VNotB32 | SEndpgm => return (assembled.origin_at(here).unwrap(), scc),
            _ => {}
        }
    }
}

#[test]
fn branches_reach_any_distance_and_keep_scc() {
    // The second is too long only by the size of its instructions.
    for (target, filler, last) in [(target("gfx900"), not(1, 0), 33_000), (target("gfx1200"), store(1), 11_500)] {
        let mut insts = vec![filler; last as usize + 1];
        for landing in [1, 2, last - 1] {
            insts[landing as usize] = not(1, 0);
        }
        insts[0] = branch(SCbranchScc1, last - 1);
        insts[last as usize] = branch(SCbranchScc0, 2);
        let assembled = assemble(target, &insts);
        assert!(assembled.kernel.code.len() > 1 << 15);
        for scc in [false, true] {
            assert_eq!(follow(target, &assembled, 0, scc), (if scc { last - 1 } else { 1 }, scc));
            assert_eq!(follow(target, &assembled, last, scc), (if scc { last + 1 } else { 2 }, scc));
        }
    }
}

#[test]
fn no_gfx1010_branch_goes_63_words() {
    for (name, expected) in [("gfx1010", 64), ("gfx1030", 63)] {
        let mut insts = vec![not(1, 0); 64];
        insts[0] = branch(SCbranchExecz, 64);
        assert_eq!(assemble(target(name), &insts).kernel.code[0] & 0xffff, expected);
    }
}

#[test]
fn gfx7_writes_vcc_again_before_branching_on_it() {
    check(
        "gfx700",
        &[op(SLoadB32, s(4), &[s2(0)]), branch(SCbranchVccz, 2)],
        expect![[r#"
        s_load_dword s4, s[0:1], 0x0
        s_waitcnt lgkmcnt(0)
        s_mov_b64 vcc, vcc
        s_cbranch_vccz .L16
        s_endpgm
    "#]],
    );
}
