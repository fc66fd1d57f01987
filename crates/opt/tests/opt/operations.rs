//! Each expansion, on edge values.

use fastrand::Rng;
use gk_opt::Expansion;
use gk_ssa::BinaryOp::{self, *};
use gk_ssa::Type::{self, *};
use gk_ssa::UnaryOp::*;
use gk_ssa::{Builder, Comparison, Edge, Function, Op, Origin, Rewrite};

use crate::optimized;
use crate::values::{Elementwise, edge_value};

const DIVISIONS: [BinaryOp; 4] = [UDiv, URem, SDiv, SRem];

fn check(kernel: &Elementwise) {
    kernel.assert_same_results(&optimized(&kernel.function, Expansion::Amd));
}

/// Moves each reciprocal by so many units in the last place, as hardware may.
fn with_reciprocal_error(mut function: Function, error: i64) -> Function {
    function.rewrite(|builder, inst| {
        if builder.function[inst].op != Op::Unary(Reciprocal) {
            return Rewrite::Keep;
        }
        let exact = builder.unary(Reciprocal, F32, builder.function[inst].args[0]);
        let bits = builder.unary(Bitcast, I32, exact);
        let moved = builder.binary_constant(Add, bits, error as u64);
        Rewrite::Replace(builder.unary(Bitcast, F32, moved))
    });
    function
}

/// Puts what follows the last load in a loop, which runs once though the optimizer cannot tell.
fn in_loop(mut function: Function) -> Function {
    let (entry, body, done) = (function.entry(), function.new_block(), function.new_block());
    let loads = function[entry].insts.iter().rposition(|&inst| matches!(function[inst].op, Op::Load(_))).unwrap();
    let divisor = function[entry].insts[loads];
    function[body].insts = function[entry].insts.split_off(loads + 1);
    let mut builder = Builder::new(&mut function, entry, Origin::UNKNOWN);
    builder.jump(body, &[]);
    builder.start(body);
    let never = builder.compare_constant(Comparison::Eq, divisor, 0);
    builder.branch(never, Edge::new(body, &[]), Edge::new(done, &[]));
    builder.start(done);
    function
}

/// An edge value, or one within 1 of a multiple of the divisor, most often the largest.
fn dividend(rng: &mut Rng, ty: Type, divisor: u64, largest: u64) -> u64 {
    let near = match rng.u32(..4) {
        0 => return edge_value(rng, ty) & largest,
        1 => rng.u64(..=largest),
        _ => largest >> rng.u32(..2),
    };
    let beside_multiple = (near - near % divisor).wrapping_add(rng.i64(-1..=1) as u64);
    (if rng.u32(..4) == 0 { beside_multiple.wrapping_neg() } else { beside_multiple }) & largest
}

#[test]
fn division_is_exact_with_an_inexact_reciprocal() {
    let mut rng = Rng::with_seed(1);
    for (ty, largest) in [(I32, I32.mask()), (I32, (1 << 20) - 1), (I64, I64.mask())] {
        let mut kernel = Elementwise::new(64);
        let divisors: Vec<_> = (0..64 * 64).map(|_| edge_value(&mut rng, ty).max(1)).collect();
        let x = kernel.input(ty, |thread| dividend(&mut rng, ty, divisors[thread], largest));
        let (x, y) = (kernel.builder().binary_constant(And, x, largest), kernel.input(ty, |thread| divisors[thread]));
        for op in DIVISIONS {
            let result = kernel.builder().binary(op, x, y);
            kernel.output(result);
        }
        let expanded = optimized(&kernel.function, Expansion::Amd);
        let expanded_in_loop = optimized(&in_loop(kernel.function.clone()), Expansion::Amd);
        for (function, error) in
            [&expanded, &expanded_in_loop].into_iter().flat_map(|it| [-1, 0, 1].map(|error| (it, error)))
        {
            kernel.assert_same_results(&with_reciprocal_error(function.clone(), error));
        }
    }
}

#[test]
fn division_by_constants_is_exact() {
    let mut rng = Rng::with_seed(2);
    for ty in [I32, I64] {
        let random: Vec<_> = (0..100).map(|_| edge_value(&mut rng, ty).max(1)).collect();
        for divisor in (1..=30).chain([641, 1000, 1_000_000_007, 7u64.wrapping_neg() & ty.mask()]).chain(random) {
            let mut kernel = Elementwise::new(1);
            for largest in [ty.mask(), ty.mask() >> rng.u32(1..ty.bits())] {
                let x = kernel.input(ty, |_| dividend(&mut rng, ty, divisor, largest));
                let x = kernel.builder().binary_constant(And, x, largest);
                for op in DIVISIONS {
                    let result = kernel.builder().binary_constant(op, x, divisor);
                    kernel.output(result);
                }
            }
            check(&kernel);
        }
    }
}

#[test]
fn binary_expansions_are_exact() {
    let mut rng = Rng::with_seed(3);
    for (op, ty) in [(FRem, F32), (FRem, F64), (UMulHi, I64), (SMulHi, I64), (UAddSat, I64)] {
        let mut kernel = Elementwise::new(48);
        let [a, b] = [(); 2].map(|()| kernel.input(ty, |_| edge_value(&mut rng, ty)));
        let result = kernel.builder().binary(op, a, b);
        kernel.output(result);
        check(&kernel);
    }
}

#[test]
fn rounding_and_conversions_are_exact() {
    let mut rng = Rng::with_seed(4);
    for float in [F32, F64] {
        let mut kernel = Elementwise::new(64);
        let [x, integer] = [float, I64].map(|ty| kernel.input(ty, |_| edge_value(&mut rng, ty)));
        let half = kernel.builder().unary(FloatToHalf, I32, x);
        for (op, ty, operand) in [
            (Round, float, x),
            (FloatToUnsigned, I64, x),
            (FloatToSigned, I64, x),
            (UnsignedToFloat, float, integer),
            (SignedToFloat, float, integer),
            (HalfToFloat, F32, half),
        ] {
            let result = kernel.builder().unary(op, ty, operand);
            kernel.output(result);
        }
        check(&kernel);
    }
}
