use expect_test::expect;
use gk_isa::Pending;

use crate::*;

fn scalar_load(result: u32) -> Inst {
    op(SLoadB32, s(result), &[s2(0)])
}

fn shared_load(result: u32) -> Inst {
    op(DsLoadB32, v(result), &[v(0)])
}

#[test]
fn later_accesses_may_stay_outstanding() {
    let insts = [load(1), load(2), store(3), not(4, 1), not(4, 1), not(4, 2)];
    check(
        "gfx900",
        &insts,
        expect![[r#"
        global_load_dword v1, v0, s[0:1]
        global_load_dword v2, v0, s[0:1]
        s_nop 0
        global_store_dword v0, v3, s[0:1]
        s_waitcnt vmcnt(2)
        v_not_b32_e32 v4, v1
        v_not_b32_e32 v4, v1
        s_waitcnt vmcnt(1)
        v_not_b32_e32 v4, v2
        s_endpgm
    "#]],
    );
    check(
        "gfx1030",
        &insts,
        expect![[r#"
        s_clause 0x1
        global_load_dword v1, v0, s[0:1]
        global_load_dword v2, v0, s[0:1]
        global_store_dword v0, v3, s[0:1]
        s_waitcnt vmcnt(1)
        v_not_b32_e32 v4, v1
        v_not_b32_e32 v4, v1
        s_waitcnt vmcnt(0)
        v_not_b32_e32 v4, v2
        s_endpgm
    "#]],
    );
}

#[test]
fn scalar_loads_finish_in_any_order() {
    let insts = [shared_load(1), scalar_load(4), shared_load(2), scalar_load(5), not(3, 1), op(SNotB32, s(6), &[s(4)])];
    check(
        "gfx1030",
        &insts,
        expect![[r#"
        ds_read_b32 v1, v0
        s_load_dword s4, s[0:1], 0x0
        ds_read_b32 v2, v0
        s_load_dword s5, s[0:1], 0x0
        s_waitcnt lgkmcnt(1)
        v_not_b32_e32 v3, v1
        s_waitcnt lgkmcnt(0)
        s_not_b32 s6, s4
        s_endpgm
    "#]],
    );
    check(
        "gfx1200",
        &insts,
        expect![[r#"
        ds_load_b32 v1, v0
        s_load_b32 s4, s[0:1], 0x0
        ds_load_b32 v2, v0
        s_load_b32 s5, s[0:1], 0x0
        s_wait_dscnt 0x1
        v_not_b32_e32 v3, v1
        s_wait_kmcnt 0x0
        s_not_b32 s6, s4
        s_endpgm
    "#]],
    );
}

#[test]
fn a_load_is_awaited_around_a_back_edge() {
    check(
        "gfx1030",
        &[not(2, 1), load(1), load(3), branch(SCbranchScc1, 0)],
        expect![[r#"
        s_waitcnt vmcnt(1)
        v_not_b32_e32 v2, v1
        s_clause 0x1
        global_load_dword v1, v0, s[0:1]
        global_load_dword v3, v0, s[0:1]
        s_cbranch_scc1 .L0
        s_endpgm
    "#]],
    );
}

#[test]
fn a_join_waits_for_its_worse_path() {
    check(
        "gfx1030",
        &[load(1), branch(SCbranchScc1, 3), load(2), load(3), not(4, 1)],
        expect![[r#"
        global_load_dword v1, v0, s[0:1]
        s_cbranch_scc1 .L20
        global_load_dword v2, v0, s[0:1]
        global_load_dword v3, v0, s[0:1]
        s_waitcnt vmcnt(1)
        v_not_b32_e32 v4, v1
        s_endpgm
    "#]],
    );
}

#[test]
fn a_result_is_not_overwritten_before_it_lands() {
    let insts = [load(1), load(1), shared_load(1), not(1, 0)];
    check(
        "gfx1030",
        &insts,
        expect![[r#"
        s_clause 0x1
        global_load_dword v1, v0, s[0:1]
        global_load_dword v1, v0, s[0:1]
        s_waitcnt vmcnt(0)
        ds_read_b32 v1, v0
        s_waitcnt lgkmcnt(0)
        v_not_b32_e32 v1, v0
        s_endpgm
    "#]],
    );
    check(
        "gfx1200",
        &insts,
        expect![[r#"
        global_load_b32 v1, v0, s[0:1]
        s_wait_loadcnt 0x0
        global_load_b32 v1, v0, s[0:1]
        s_wait_loadcnt 0x0
        ds_load_b32 v1, v0
        s_wait_dscnt 0x0
        v_not_b32_e32 v1, v0
        s_endpgm
    "#]],
    );
}

#[test]
fn the_back_end_is_given_only_the_waits_that_are_needed() {
    let all = Inst::wait_for(Pending::LOADS | Pending::STORES | Pending::SHARED);
    let insts = [all, store(1), shared_load(2), Inst::wait_for(Pending::STORES), not(3, 2), all, load(4), all];
    check(
        "gfx900",
        &insts,
        expect![[r#"
        global_store_dword v0, v1, s[0:1]
        ds_read_b32 v2, v0
        s_waitcnt vmcnt(0) lgkmcnt(0)
        v_not_b32_e32 v3, v2
        global_load_dword v4, v0, s[0:1]
        s_waitcnt vmcnt(0)
        s_endpgm
    "#]],
    );
    check(
        "gfx1030",
        &insts,
        expect![[r#"
        global_store_dword v0, v1, s[0:1]
        ds_read_b32 v2, v0
        s_waitcnt lgkmcnt(0)
        s_waitcnt_vscnt null, 0x0
        v_not_b32_e32 v3, v2
        global_load_dword v4, v0, s[0:1]
        s_waitcnt vmcnt(0)
        s_endpgm
    "#]],
    );
    check(
        "gfx1200",
        &insts,
        expect![[r#"
        global_store_b32 v0, v1, s[0:1]
        ds_load_b32 v2, v0
        s_wait_storecnt_dscnt 0x0
        v_not_b32_e32 v3, v2
        global_load_b32 v4, v0, s[0:1]
        s_wait_loadcnt 0x0
        s_endpgm
    "#]],
    );
}

#[test]
fn a_count_stays_within_its_field() {
    let loads = (1..20).map(|result| op(FlatLoadB32, v(10 + result), &[v2(0)]));
    let lines = text(target("gfx803"), &Vec::from_iter(loads.chain([not(1, 11)])));
    assert_eq!(lines[19], "s_waitcnt vmcnt(14)\n");
}

#[test]
fn old_barriers_wait_for_everything() {
    let insts = [load(1), Inst::new(SBarrier, &[], &[])];
    check(
        "gfx900",
        &insts,
        expect![[r#"
        global_load_dword v1, v0, s[0:1]
        s_waitcnt vmcnt(0)
        s_barrier
        s_endpgm
    "#]],
    );
    check(
        "gfx90a",
        &insts,
        expect![[r#"
        global_load_dword v1, v0, s[0:1]
        s_barrier
        s_endpgm
    "#]],
    );
}

#[test]
fn many_vgprs_are_freed_before_the_last_stores_finish() {
    check(
        "gfx1100",
        &[store(200)],
        expect![[r#"
        global_store_b32 v0, v200, s[0:1]
        s_nop 0
        s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
        s_endpgm
    "#]],
    );
    check(
        "gfx1100",
        &[store(20)],
        expect![[r#"
        global_store_b32 v0, v20, s[0:1]
        s_endpgm
    "#]],
    );
}

#[test]
fn scalar_loads_are_awaited_before_a_loop() {
    let insts = [scalar_load(4), not(1, 0), shared_load(2), op(VNotB32, v(3), &[s(4)]), branch(SCbranchScc1, 2)];
    check(
        "gfx1030",
        &insts,
        expect![[r#"
        s_load_dword s4, s[0:1], 0x0
        s_waitcnt lgkmcnt(0)
        v_not_b32_e32 v1, v0
        ds_read_b32 v2, v0
        v_not_b32_e32 v3, s4
        s_cbranch_scc1 .L16
        s_endpgm
    "#]],
    );
}
