use expect_test::expect;

use crate::*;

fn add(result: u32, a: u32, b: u32) -> Inst {
    op(VAddF32, v(result), &[v(a), v(b)])
}

#[test]
fn a_clause_ends_at_a_wait_or_another_kind() {
    let dependent = op(GlobalLoadB32, v(4), &[v(1), Operand::None, s2(0)]);
    check(
        "gfx1100",
        &[load(1), load(2), load(3), dependent, store(5), store(6)],
        expect![[r#"
        s_clause 0x2
        global_load_b32 v1, v0, s[0:1]
        global_load_b32 v2, v0, s[0:1]
        global_load_b32 v3, v0, s[0:1]
        s_waitcnt vmcnt(2)
        global_load_b32 v4, v1, s[0:1]
        s_clause 0x1
        global_store_b32 v0, v5, s[0:1]
        global_store_b32 v0, v6, s[0:1]
        s_endpgm
    "#]],
    );
}

#[test]
fn delays_name_unfinished_results() {
    let insts = [
        not(1, 0),
        not(2, 0),
        not(3, 1),
        op(SNotB32, s(1), &[s(0)]),
        op(VNotB32, v(4), &[s(1)]),
        op(VRcpF32, v(5), &[v(0)]),
        not(6, 0),
        op(VMulLoU32, v(7), &[v(5), v(6)]),
        store(7),
        not(8, 7),
    ];
    check(
        "gfx1151",
        &insts,
        expect![[r#"
        v_not_b32_e32 v1, v0
        v_not_b32_e32 v2, v0
        s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(SALU_CYCLE_1)
        v_not_b32_e32 v3, v1
        s_not_b32 s1, s0
        v_not_b32_e32 v4, s1
        v_rcp_f32_e32 v5, v0
        v_not_b32_e32 v6, v0
        s_delay_alu instid0(TRANS32_DEP_1) | instskip(SAME) | instid1(VALU_DEP_1)
        v_mul_lo_u32 v7, v5, v6
        global_store_b32 v0, v7, s[0:1]
        v_not_b32_e32 v8, v7
        s_endpgm
    "#]],
    );
}

#[test]
fn independent_neighbours_pair() {
    check(
        "gfx1100",
        &[add(10, 0, 1), not(20, 0), add(11, 2, 3)],
        expect![[r#"
        v_dual_add_f32 v10, v0, v1 :: v_dual_add_f32 v11, v2, v3
        v_not_b32_e32 v20, v0
        s_endpgm
    "#]],
    );
    // The second cannot rise past what it reads, so the first sinks.
    check(
        "gfx1100",
        &[add(10, 0, 1), not(2, 0), add(11, 2, 3)],
        expect![[r#"
        v_not_b32_e32 v2, v0
        s_delay_alu instid0(VALU_DEP_1)
        v_dual_add_f32 v10, v0, v1 :: v_dual_add_f32 v11, v2, v3
        s_endpgm
    "#]],
    );
    // Commuting avoids the clash of banks.
    check(
        "gfx1100",
        &[add(10, 0, 1), add(11, 4, 5)],
        expect![[r#"
        v_dual_add_f32 v10, v1, v0 :: v_dual_add_f32 v11, v4, v5
        s_endpgm
    "#]],
    );
    // Integer addition can only be the second half.
    check(
        "gfx1100",
        &[op(VAddU32, v(10), &[v(0), v(1)]), add(11, 2, 3)],
        expect![[r#"
        v_dual_add_f32 v11, v2, v3 :: v_dual_add_nc_u32 v10, v0, v1
        s_endpgm
    "#]],
    );
}

#[test]
fn dependent_or_clashing_neighbours_stay_apart() {
    let exec = op(SMovB32, Reg::EXEC_LO.into(), &[s(0)]);
    let cases: [&[Inst]; 6] = [
        &[add(10, 0, 1), add(11, 10, 3)],
        &[add(10, 0, 1), add(12, 2, 3)],
        &[add(10, 0, 4), add(11, 8, 12)],
        &[add(10, 0, 1), exec, add(11, 2, 3)],
        &[add(10, 0, 1), not(2, 10), add(11, 2, 3)],
        &[op(VAddU32, v(10), &[v(0), v(1)]), add(1, 2, 3)],
    ];
    for insts in cases {
        let text = text(target("gfx1200"), insts).concat();
        assert!(!text.contains("::"), "{text}");
    }
}
