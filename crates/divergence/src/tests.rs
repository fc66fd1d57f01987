//! Each case states its verdicts in its names: `%g..` is group-uniform, `%w..` wave-uniform and `%d..` divergent.
//! A block's name gives its arrival in the same way, unless it begins with another letter.

use expect_test::{Expect, expect};
use gk_testgen::graphs::{Flavor, Kind, generate};

use crate::nest::Nest;
use crate::paths::Effort;
use crate::{Divergence, Level, Uniformity, UseDivergence, analyze};

#[track_caller]
fn check(header: &str, wave_size: u32, body: &str) {
    let text = format!("{header} {{\n{}\n}}", body.replace('|', "\n"));
    let parsed =
        gk_ssa::parse(&text).unwrap_or_else(|error| panic!("{error}: {}", &text[error.range.clone()])).remove(0);
    let (function, uniformity) = (&parsed.function, analyze(&parsed.function, wave_size));
    let values = function.values.iter().map(|(value, data)| (data.origin, uniformity.of_value(value)));
    let blocks = function.layout.iter().map(|&block| (function[block].origin, uniformity.of_arrival(block)));
    for (name, level) in values.chain(blocks).filter_map(|(origin, level)| Some((&parsed.label(origin)?.name, level))) {
        let expected = [('g', Level::Group), ('w', Level::Wave), ('d', Level::Divergent)];
        if let Some(&(_, expected)) = expected.iter().find(|&&(letter, _)| name.starts_with(letter)) {
            assert_eq!(level, expected, "{name}");
        }
    }
}

const KERNEL: &str = "kernel k(%n: u32, @buffer: &mut [u32]) group_size(256)";

#[test]
fn arithmetic_that_drops_the_lane_is_wave_uniform() {
    let body = "a: %d = local_id.x | %w1 = udiv %d, 64 | %w2 = lshr %d, 6 | %w3 = and %d, -64 | %w4 = ult %d, 128
        %w5 = ugt %d, 127 | %w6 = uge 63, %d | %w7 = udiv %d, 192 | %size = wave_size | %w8 = udiv %d, %size
        %d1 = udiv %d, 32 | %d2 = ult %d, 100 | %d3 = ule %d, 128 | %d4 = add %d, 1 | %d5 = lshr %d4, 6
        %g1 = ult %d, 256 | %group = group_id.x | %g2 = mul %group, 256 | %d6 = add %g2, %d | %w9 = lshr %d6, 6
        %g3 = lshr %d6, 8 | %g4 = shl %n, 6 | %w10 = ult %d6, %g4 | %d7 = ult %d6, %n | %g5 = local_id.y | return";
    check(KERNEL, 64, body);
}

#[test]
fn the_shape_of_the_group_decides() {
    let case = |size, body| check(&format!("kernel k() group_size({size})"), 32, &format!("a: {body} | return"));
    case("64, 4", "%w = local_id.y | %x = local_id.x | %w1 = lshr %x, 5");
    case("65, 2", "%d = local_id.y | %x = local_id.x | %d1 = udiv %x, 64");
    case("8, 8, 2", "%d = local_id.y | %w = lshr %d, 2 | %w1 = local_id.z");
    case("8, 3, 4", "%d = local_id.y | %d1 = lshr %d, 1 | %d2 = local_id.z");
    case("32", "%g = wave_id | %d = lane_id | %g1 = reduce.add %d | %g2 = lshr %d, 5");
    case(
        "100",
        "%x = local_id.x | %w = lshr %x, 5 | %g = group_id.x | %g1 = mul %g, 100 | %d = add %g1, %x | %d1 = lshr %d, 5",
    );
}

#[test]
fn a_loop_that_steps_by_whole_groups_is_uniform() {
    let body = "a: %x = local_id.x | jump g1(%x)
        g1(%d: i32): %g = ult %d, 1024 | branch %g, g2, g3
        g2: %next = uaddsat %d, 256 | jump g1(%next)
        g3: return";
    check(KERNEL, 32, body);
    check(KERNEL, 32, &body.replace("256", "64").replace("%g", "%w").replace("g1", "w1").replace("g2", "w2"));
}

#[test]
fn operations_have_their_own_rules() {
    let body = "private @own: [u32; 4]
        a: %d = lane_id | %w1 = reduce.umax %d | %g1 = reduce.umax %n | %w2 = reduce.add %n | %w3 = ballot true
        %w4 = read_first %d | %g2 = read_lane %n, %w4 | %w5 = shuffle %d, 3 | %g3 = shuffle %n, %d | %d1 = shuffle %d, %d
        %d2 = scan.add 1 | %d3 = elect | %g4 = assume_uniform %d | %g5 = load @buffer[%n] | %w6 = load @buffer[%w4]
        %d4 = load @own[0] | %d5 = atomic.load @buffer[0] | %d6 = atomic.add @buffer[0], 1 | return";
    check(KERNEL, 32, body);
}

#[test]
fn a_join_is_as_uniform_as_the_branches_whose_paths_meet_there() {
    let body = "g0: %x = local_id.x | %w = ult %x, 64 | %d = ult %x, 5 | %g = eq %n, 0 | branch %w, w1, g2(1, %n)
        w1: jump g2(2, %n)
        g2(%w1: i32, %g1: i32): branch %g, g3, d4(1)
        g3: branch %d, g6, d4(2)
        d4(%g2: i32): branch %g, d5, g6
        d5: jump g6
        g6: return";
    check(KERNEL, 32, body);
}

#[test]
fn values_leave_a_loop_as_uniformly_as_its_lanes() {
    let body = "g0: %x = local_id.x | %bound = lshr %x, SHIFT | jump Lhead(0)
        Lhead(%g: i32): %g1 = eq %g, %n | branch %g1, g_after(2), Ltest
        Ltest: %L_out = eq %g, %bound | branch %L_out, g_after(1), Llatch
        Llatch: %g2 = add %g, 1 | jump Lhead(%g2)
        g_after(%L_how: i32): %L_last = copy %g | return";
    for (letter, shift) in [("d", "0"), ("w", "5"), ("g", "8")] {
        check(KERNEL, 32, &body.replace("SHIFT", shift).replace('L', letter));
    }
}

#[test]
fn a_uniform_exit_under_a_divergent_branch_is_divergent() {
    let body = "g0: %x = elect | jump d1(0)
        d1(%g: i32): branch %x, d2, d3
        d2: %g1 = eq %g, %n | branch %g1, g4, d3
        d3: %g2 = add %g, 1 | jump d1(%g2)
        g4: %d = copy %g | return";
    check(KERNEL, 32, body);
}

#[test]
fn lanes_that_leave_both_loops_do_not_spoil_the_outer_one() {
    let body = "g0: %x = elect | jump d1
        d1: jump d2(0)
        d2(%g: i32): branch %x, g5, d3
        d3: %g1 = add %g, 1 | %g2 = ult %g1, %n | branch %g2, d2(%g1), d4
        d4: %g3 = eq %g1, 7 | branch %g3, d1, g5
        g5: %d = copy %g | return";
    check(KERNEL, 32, body);
}

#[test]
fn an_irreducible_cycle_is_tangled_only_if_lanes_part_around_its_entries() {
    let body = "a: %g = eq %n, 0 | %d = elect | branch ENTER, b(0), c(1)
        b(%L1: i32): jump c(%L1)
        c(%L2: i32): %L3 = add %L2, 1 | branch %d, b(%L3), g
        g: %d_out = copy %L3 | return";
    for (letter, condition) in [("g", "%g"), ("d", "%d")] {
        check("free kernel k(%n: u32)", 32, &body.replace("ENTER", condition).replace('L', letter));
    }
}

#[test]
fn an_undefined_input_agrees_with_any_one_value() {
    let body = "a: %x = elect | branch %x, b, c(undef, undef) | b: branch %x, c(%n, 1), c(%n, 2)
        c(%g: i32, %d: i32): jump e(undef)
        e(%d_old: i32): %new = reduce.add 1 | branch %x, e(%new), e(%d_old)";
    check("free kernel k(%n: u32)", 32, body);
}

/// Small graphs never meet the traces of earlier walks, or the end of the budget, unless they are made to.
#[test]
fn traces_change_no_verdict_and_an_empty_budget_improves_none() {
    let mut coarsened = 0;
    for (seed, kind) in (0..2000).zip(Kind::ALL.into_iter().cycle()) {
        let function = generate(seed, kind, Flavor::Plain);
        let verdicts = |effort| {
            let uniformity =
                Uniformity::from(Divergence::with_nest(&function, &Nest { effort, ..Nest::new(&function) }, 4));
            let values = function.values.iter().map(|(value, _)| uniformity.of_value(value));
            let blocks =
                function.layout.iter().flat_map(|&block| [uniformity.of_arrival(block), uniformity.of_join(block)]);
            Vec::from_iter(values.chain(blocks))
        };
        let exact = verdicts(Effort::USUAL);
        assert_eq!(verdicts(Effort { free_hops: 0, per_edge: 0, ..Effort::USUAL }), exact, "seed {seed}");
        let coarse = verdicts(Effort { free_hops: 0, per_edge: 0, budget: seed as usize % 16 });
        assert!(coarse.iter().zip(&exact).all(|(coarse, exact)| coarse >= exact), "seed {seed}\n{function}");
        coarsened += usize::from(coarse != exact);
    }
    assert!(coarsened > 0);
}

const ESCAPE: &str = "kernel k(%n: u32) {
    entry:
        %id = local_id.x
        %far = add %id, 1
        %farther = mul %far, 3
        jump head(0)
    head(%i: i32):
        barrier
        %done = uge %i, %id
        branch %done, after, latch
    latch:
        %next = add %i, 1
        jump head(%next)
    after:
        %k = require_uniform %i
        %sum = add %farther, %id
        %short = require_uniform %sum
        %fine = require_uniform %n
        barrier
        return
    }";

fn check_violations(text: &str, expect: Expect) {
    let parsed = gk_ssa::parse(text).unwrap().remove(0);
    let quote = |origin| &text[parsed.label(origin).unwrap().range.clone()];
    let mut report = String::new();
    for violation in analyze(&parsed.function, 32).violations(&parsed.function) {
        report += &format!("{:?}: {}\n", violation.kind, quote(violation.origin));
        report.extend(
            violation
                .chain
                .iter()
                .map(|step| format!("  {}: {}\n", quote(step.origin), step.message(&parsed.function))),
        );
    }
    expect.assert_eq(&report);
}

#[test]
fn violations_have_the_shortest_chain() {
    check_violations(
        ESCAPE,
        expect![[r#"
        DivergentBarrier: barrier
          branch %done, after, latch: this makes threads leave the loop at different iterations
          %done = uge %i, %id: this is computed from a value that differs between threads
          %id = local_id.x: `local_id.x` differs between threads
        NotUniform: %k = require_uniform %i
          %i: i32: each thread keeps the value that this had when it left the loop
          branch %done, after, latch: this makes threads leave the loop at different iterations
          %done = uge %i, %id: this is computed from a value that differs between threads
          %id = local_id.x: `local_id.x` differs between threads
        NotUniform: %short = require_uniform %sum
          %sum = add %farther, %id: this is computed from a value that differs between threads
          %id = local_id.x: `local_id.x` differs between threads
    "#]],
    );
}

#[test]
fn each_operand_has_the_level_of_its_use() {
    let function: gk_ssa::Function = ESCAPE.parse().unwrap();
    let uniformity = analyze(&function, 32);
    let uses = UseDivergence::new(&function, &uniformity.divergence, &uniformity.temporal);
    let [_, head, latch, after] = function.layout[..] else { unreachable!() };
    assert_eq!(uses.of_operands(function[head].insts[1]), [Level::Group, Level::Divergent]);
    assert_eq!(uses.of_terminator(latch), [Level::Group]);
    assert_eq!(uses.of_operands(function[after].insts[0]), [Level::Divergent]);
    let temporal: Vec<_> = uniformity.temporal_uses(&function).iter().map(|it| (it.value, it.user_block)).collect();
    assert_eq!(temporal, [(function[head].params[0], after)]);
}
