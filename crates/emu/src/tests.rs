use gk_codeobject::FloatMode;
use gk_isa::{Bank, Inst, Label, Opcode, Operand, Reg, Slot, Target};

use crate::mode::Mode;
use crate::prepare::Preparer;
use crate::semantics::float::{Float, approximate, div_fixup, div_fmas, div_scale};

#[test]
fn every_row_of_the_table_has_a_meaning() {
    for target in Target::all() {
        let operand = |slot: &Slot| match slot.bank {
            Bank::None => Operand::None,
            Bank::Scalar => Reg::sgpr(0, slot.ty.width(target)).into(),
            Bank::Vector | Bank::Any => Reg::vgpr(0, slot.ty.width(target)).into(),
            // As a hardware register, this is MODE.
            Bank::Immediate => Operand::Const(1),
            Bank::Label => Operand::Label(Label(0)),
        };
        let is_refused = |opcode: &&Opcode| {
            let [defs, srcs] =
                [opcode.info().defs(), opcode.info().srcs()].map(|slots| Vec::from_iter(slots.iter().map(operand)));
            let mut preparer = Preparer { target, mode: Mode::new(FloatMode::EXACT), indexed_operands: None };
            target.has(**opcode) && preparer.prepare(&Inst::new(**opcode, &defs, &srcs), None, 0).is_err()
        };
        assert_eq!(Vec::from_iter(Opcode::ALL.iter().filter(is_refused)), [] as [&Opcode; 0], "on {target}");
    }
}

/// Any bits, or with a fraction that is nearly all zeros or ones.
fn random_float<F: Float>(random: &mut fastrand::Rng) -> F {
    let (bits, middle) = (random.u64(..), (1 << F::FRACTION_BITS) - 4);
    F::of([bits, bits & !middle, bits | middle][random.usize(..3)])
}

/// The manuals' sequence, with `steps` refinements of the reciprocal and the rest of three on the quotient.
fn check_division<F: Float + std::ops::Div<Output = F>>(steps: u32) {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200_000 {
        let (numerator, denominator): (F, F) = (random_float(&mut random), random_float(&mut random));
        let ((d, _), (n, scaled)) =
            (div_scale(denominator, denominator, numerator), div_scale(numerator, denominator, numerator));
        let reciprocal = (0..steps).fold(approximate(d, f64::recip), |r, _| (-d).fma(r, F::round_from(1.0)).fma(r, r));
        let quotient = (steps..2).fold(n * reciprocal, |q, _| (-d).fma(q, n).fma(reciprocal, q));
        let found = div_fixup(div_fmas((-d).fma(quotient, n), reciprocal, quotient, scaled), denominator, numerator);
        let exact = numerator / denominator;
        let operands = (numerator.widen(), denominator.widen());
        assert!(
            found.bits() == exact.bits() || (found.is_nan() && exact.is_nan()),
            "{operands:?} gives {:?}",
            found.widen()
        );
    }
}

#[test]
fn the_division_sequences_round_correctly() {
    check_division::<f32>(1);
    check_division::<f64>(2);
}

#[test]
fn reciprocals_are_inexact_but_within_one_unit() {
    let errors: Vec<_> = (1000..2000).map(|n| (n as f32, approximate(n as f32, f64::recip))).collect();
    let straddles =
        |&(n, found): &(f32, f32)| (found.next_down().widen()..found.next_up().widen()).contains(&n.widen().recip());
    assert!(errors.iter().all(straddles));
    assert!(errors.iter().filter(|&&(n, found)| found != 1.0 / n).count() > 100);
}

/// Compilers divide integers by way of an estimate of `2^32 / divisor` that must never be too large.
#[test]
fn the_estimate_for_integer_division_stays_below() {
    let near_a_quotient =
        (2..2000u64).flat_map(|quotient| (0..130).map(move |above| ((1 << 32) / quotient + above) as u32));
    for divisor in near_a_quotient.chain(1..100_000) {
        let estimate = (approximate(divisor as f32, f64::recip) * f32::from_bits(0x4f7f_fffe)) as u32;
        assert!(u64::from(estimate) * u64::from(divisor) <= 1 << 32, "{divisor}");
    }
}
