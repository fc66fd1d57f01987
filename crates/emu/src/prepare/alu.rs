//! Prepares arithmetic: works out what the modifiers do to each operand.

use gk_isa::{Action, Bank, Class, Format, Inst, Opcode, Operand, Reg, Select, Traits, Type, Unused};
use half::f16;

use super::exchange::lane_shuffle;
use super::{ODD_OPERAND, Preparer, Result, result, scalar};
use crate::execute::alu::{Calculation, Part, ScalarOp, VectorOp};
use crate::execute::operand::{Adjustment, Field, Finish, Place, Source};
use crate::execute::{Compute, Effect};
use crate::fault::FaultKind;
use crate::registers::Scalar;
use crate::semantics::lanewise::Kind;
use crate::semantics::{self, Setting};
use crate::undefined::Footprint;

/// Which result of a packed instruction is meant. Other instructions have only the low one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Low,
    High,
}

impl Preparer {
    pub(super) fn alu(&self, inst: &Inst, dual: Option<&Inst>) -> Result<Effect> {
        let info = inst.opcode.info();
        let has_scalar_result =
            info.defs().first().is_some_and(|slot| slot.bank == Bank::Scalar && slot.ty != Type::Mask);
        let mut footprint = Footprint::default();
        let compute = if info.class == Class::Salu || has_scalar_result {
            let op = self.scalar_op(inst)?;
            let scc = op.writes_scc.then_some(Reg::SCC);
            footprint.add(&op.calculation, [op.result, op.saves_to, scc].into_iter().flatten());
            footprint.verdicts.extend(scc.filter(|_| matches!(info.action, Action::Compare(_))));
            Compute::Scalar(op)
        } else {
            let op = self.vector_op(inst, dual)?;
            for part in &op.parts {
                footprint.add(&part.calculation, part.result.into_iter().chain(op.masks.iter().copied()));
                let keeps_some =
                    inst.mods.dpp.is_some() || part.field.is_some_and(|(_, rest)| rest == Unused::Preserve);
                footprint.inputs.extend(part.result.filter(|_| keeps_some).into_iter().flat_map(numbers));
            }
            footprint.reads_inactive_lanes = inst.mods.dpp.is_some_and(|dpp| dpp.fetch_inactive);
            footprint.verdicts.extend(op.masks.iter().copied().filter(|_| matches!(info.action, Action::Compare(_))));
            Compute::Vector(op)
        };
        Ok(Effect::Compute(compute, footprint))
    }

    fn scalar_op(&self, inst: &Inst) -> Result<ScalarOp> {
        let (info, written) = (inst.opcode.info(), result(inst.defs[0]));
        let exec = info.has(Traits::WRITES_EXEC).then(|| Reg::EXEC.part(0, info.defs()[0].ty.width(self.target)));
        let implicit = Place::Scalar(Scalar::of(exec.unwrap_or(Reg::SCC)));
        let calculation = self.calculation(inst, Side::Low, implicit)?;
        Ok(ScalarOp::new(calculation, exec.or(written), info.has(Traits::WRITES_SCC), exec.and(written)))
    }

    fn vector_op(&self, inst: &Inst, dual: Option<&Inst>) -> Result<VectorOp> {
        let info = inst.opcode.info();
        let mut parts = vec![self.part(inst, Side::Low)?];
        if let Some(dual) = dual {
            parts.push(self.part(dual, Side::Low)?);
        } else if is_packed(inst.opcode) {
            parts.push(self.part(inst, Side::High)?);
        } else if let Opcode::VSwapB32 | Opcode::VSwapB16 = inst.opcode {
            let mut back = Inst::new(inst.opcode, &inst.srcs[..1], &inst.defs[..1]);
            back.mods.op_sel = inst.mods.op_sel >> 3 & 1 | (inst.mods.op_sel & 1) << 3;
            parts.push(self.part(&back, Side::Low)?);
        }
        let named = info.defs().iter().zip(inst.defs).filter(|(slot, _)| slot.ty == Type::Mask);
        let masks =
            named.filter_map(|(_, def)| result(def)).chain(info.has(Traits::WRITES_EXEC).then(|| self.target.exec()));
        Ok(VectorOp { parts, masks: masks.collect() })
    }

    fn part(&self, inst: &Inst, side: Side) -> Result<Part> {
        let below = Place::LanesBelow((inst.opcode == Opcode::VMbcntHiU32B32).into());
        let calculation = self.calculation(inst, side, below)?;
        let shuffle = inst.mods.dpp.map(lane_shuffle);
        let Some(reg) = inst.defs[0].reg().filter(|reg| reg.is_vgpr()) else {
            return Ok(Part::new(calculation, shuffle, None, None));
        };
        let half = |high| if high { Field::HIGH_HALF } else { Field::LOW_HALF };
        let (reg, field) = match (inst.opcode.info().defs()[0].ty, inst.mods.sdwa) {
            (Type::PkF32, _) => (reg.part(side as u8, 1), None),
            (Type::PkI16 | Type::PkF16, _) if side == Side::Low => (reg, None),
            (Type::PkI16 | Type::PkF16, _) => (reg, Some((Field::HIGH_HALF, Unused::Preserve))),
            (_, Some(sdwa)) => (reg, selected(sdwa.dst).map(|field| (field, sdwa.unused))),
            (ty, None) if ty.is_16_bit() && self.keeps_other_half(inst.opcode) => {
                let high = match inst.opcode {
                    Opcode::VFmaMixhiF16 | Opcode::VMadMixhiF16 => true,
                    _ => inst.mods.op_sel & 8 != 0,
                };
                (reg, Some((half(high), Unused::Preserve)))
            }
            _ => (reg, None),
        };
        Ok(Part::new(calculation, shuffle, Some(reg), field))
    }

    /// Whether a 16-bit result leaves the rest of its register alone. On gfx9, only the instructions that it added do.
    fn keeps_other_half(&self, opcode: Opcode) -> bool {
        use Opcode::*;
        let legacy =
            matches!(opcode, VMadLegacyF16 | VMadLegacyU16 | VMadLegacyI16 | VFmaLegacyF16 | VDivFixupLegacyF16);
        self.target.major() >= 10
            || (!legacy && matches!(opcode.format(self.target), Some(Format::Vop3 | Format::Vop3p)))
    }

    /// `implicit` is the operation's last source, if it has one more than the instruction names.
    fn calculation(&self, inst: &Inst, side: Side, implicit: Place) -> Result<Calculation> {
        let setting = Setting {
            target: self.target,
            ieee_mode: self.mode.is_ieee(),
            clamp: inst.mods.clamp,
            signed: inst.mods.neg,
        };
        let operation = semantics::operation(inst.opcode, setting).ok_or(FaultKind::Unsupported("this instruction"))?;
        let source = |(index, &kind)| match index < inst.opcode.info().srcs().len() {
            true => self.source(inst, index, kind, side),
            false => Ok(Source { place: implicit, kind, adjustment: None }),
        };
        let sources = operation.sources().iter().enumerate().map(source).collect::<Result<_>>()?;
        let finish = operation.result().filter(|kind| kind.float).and_then(|kind| {
            let (clamps, flushes) = (inst.mods.clamp, self.mode.flushes_results(kind.bits));
            // The output modifier does nothing in IEEE mode, or where denormal results are kept.
            let scale =
                [1.0, 2.0, 4.0, 0.5][usize::from(if flushes && !self.mode.is_ieee() { inst.mods.omod & 3 } else { 0 })];
            (clamps || flushes).then_some(Finish { kind, scale, clamps, flushes })
        });
        Ok(Calculation { operation, sources, finish })
    }

    fn source(&self, inst: &Inst, index: usize, kind: Kind, side: Side) -> Result<Source> {
        let (mods, mut operand) = (&inst.mods, inst.srcs[index]);
        if kind.bits == 1 {
            return Ok(Source { place: Place::Mask(scalar(operand)?), kind, adjustment: None });
        }
        let bit = |flags: u8| flags >> index & 1 != 0;
        let (mut high, mut negated, mut absolute) = (bit(mods.op_sel), bit(mods.neg), bit(mods.abs));
        let flushes = kind.float && self.mode.flushes_sources(kind.bits);
        let mut adjustment = Adjustment { flushes, ..Adjustment::default() };
        if is_packed(inst.opcode) {
            (high, negated) = match (inst.opcode, side) {
                (_, Side::Low) => (high, negated),
                (Opcode::VPkMovB32, Side::High) => (mods.op_sel & 2 != 0, false),
                (_, Side::High) => (bit(mods.op_sel_hi), absolute),
            };
            absolute = false;
            if kind.bits == 32 {
                let whole = inst.srcs[if inst.opcode == Opcode::VPkMovB32 { side as usize } else { index }];
                operand = word_of(whole, std::mem::take(&mut high));
            }
        } else if is_dot_product(inst.opcode) {
            if mods.op_sel != 0 || mods.op_sel_hi != 7 {
                return Err(FaultKind::Unsupported("a dot product of exchanged halves"));
            }
            let ty = inst.opcode.info().srcs()[index].ty;
            adjustment.flipped = u64::from(negated && ty == Type::PkF16) << 15;
            (negated, absolute) = (if ty == Type::PkF16 { absolute } else { negated && ty == Type::F32 }, false);
        } else if inst.opcode.format(self.target) == Some(Format::Vop3p) {
            adjustment.widens_half = bit(mods.op_sel_hi);
            if !adjustment.widens_half {
                (high, operand) = (false, self.as_single(operand));
            }
        }
        match mods.sdwa.filter(|_| index < 2) {
            Some(sdwa) => (adjustment.field, adjustment.signed) = (selected(sdwa.srcs[index]), bit(sdwa.sext)),
            None => adjustment.field = high.then_some(Field::HIGH_HALF),
        }
        let sign = |set: bool| u64::from(set) << (kind.bits - 1);
        (adjustment.cleared, adjustment.flipped) = (sign(absolute), adjustment.flipped | sign(negated));
        let place = match operand.reg().filter(|reg| reg.is_vgpr()) {
            Some(reg) if kind.bits > 32 * u32::from(reg.width) => return Err(ODD_OPERAND),
            Some(reg) => Place::Vector(reg.number.into()),
            None => Place::Scalar(scalar(operand)?),
        };
        Ok(Source { place, kind, adjustment: Some(adjustment).filter(|&it| it != Adjustment::default()) })
    }

    /// An inline float, decoded as an `f16`, where a mixed-precision instruction takes it as an `f32`.
    fn as_single(&self, operand: Operand) -> Operand {
        match operand {
            Operand::Const(bits)
                if self.target.is_inline(bits, Type::F16) && !self.target.is_inline(bits, Type::I16) =>
            {
                Operand::Const(f16::from_bits(bits as u16).to_f32().to_bits().into())
            }
            _ => operand,
        }
    }
}

impl Footprint {
    fn add(&mut self, calculation: &Calculation, results: impl Iterator<Item = Reg>) {
        for source in &calculation.sources {
            let reg = match source.place {
                Place::Vector(number) => Reg { number: number as u16, width: source.kind.bits.div_ceil(32) as u8 },
                Place::Scalar(scalar) | Place::Mask(scalar) if let Some(reg) = scalar.reg() => reg,
                _ => continue,
            };
            self.inputs.extend(numbers(reg));
        }
        for number in results.flat_map(numbers) {
            if !self.outputs.contains(&number) {
                self.outputs.push(number);
            }
        }
    }
}

fn numbers(reg: Reg) -> impl Iterator<Item = u16> {
    reg.numbers().map(|number| number as u16)
}

fn is_packed(opcode: Opcode) -> bool {
    matches!(opcode.info().defs().first().map(|slot| slot.ty), Some(Type::PkI16 | Type::PkF16 | Type::PkF32))
}

fn is_dot_product(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        VDot2F32F16
            | VDot2I32I16
            | VDot2U32U16
            | VDot4I32I8
            | VDot4U32U8
            | VDot4I32Iu8
            | VDot8I32I4
            | VDot8U32U4
            | VDot8I32Iu4
    )
}

fn word_of(pair: Operand, high: bool) -> Operand {
    match pair {
        Operand::Const(bits) if high => Operand::Const(bits >> 32),
        _ => pair.map(|reg| if reg.width > 1 { reg.part(high.into(), 1) } else { reg }),
    }
}

fn selected(select: Select) -> Option<Field> {
    let byte = |index: u32| Some(Field { shift: 8 * index, bits: 8 });
    match select {
        Select::Byte0 => byte(0),
        Select::Byte1 => byte(1),
        Select::Byte2 => byte(2),
        Select::Byte3 => byte(3),
        Select::Word0 => Some(Field::LOW_HALF),
        Select::Word1 => Some(Field::HIGH_HALF),
        Select::Dword => None,
    }
}
