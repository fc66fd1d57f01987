//! Choosing the shortest way to write an instruction.

use crate::opcode::Code;
use crate::{Action, Bank, Class, Form, Format, Inst, Opcode, Operand, Target, Traits, Type};

impl Opcode {
    /// The source that is always a literal, even if its value could be inline.
    #[inline]
    pub(crate) fn literal_source(self) -> Option<usize> {
        use Opcode::*;
        match self {
            VFmamkF32 | VFmamkF16 | VMadmkF32 | SFmamkF32 | SSetregImm32B32 => Some(1),
            VFmaakF32 | VFmaakF16 | VMadakF32 | SFmaakF32 => Some(2),
            _ => None,
        }
    }

    /// Whether its 16-bit immediate is extended with its sign.
    pub(crate) fn has_signed_immediate(self) -> bool {
        let info = self.info();
        info.class == Class::Salu && info.defs().iter().chain(info.srcs()).any(|slot| slot.ty == Type::I32)
    }

    /// Whether an instruction with a short vector format also has the long one.
    #[inline]
    pub(crate) fn has_long_form(self, target: Target) -> bool {
        use Opcode::*;
        let lane = matches!(self, VReadfirstlaneB32 | VReadlaneB32 | VWritelaneB32 | VPermlane64B32);
        let dot = matches!(self, VDot2cF32F16 | VDot4cI32I8) && target.major() >= 10;
        !lane && !dot && !matches!(self, VSwapB32 | VSwapB16 | VNop) && self.literal_source().is_none()
    }

    /// The vector instruction that gives the same result with its first two sources exchanged.
    pub fn commuted(self) -> Option<Opcode> {
        use Opcode::*;
        let info = self.info();
        Some(match (self, info.action) {
            _ if info.has(Traits::COMMUTES) => self,
            (VSubF32, _) => VSubrevF32,
            (VSubrevF32, _) => VSubF32,
            (VSubU32, _) => VSubrevU32,
            (VSubrevU32, _) => VSubU32,
            (VSubCoU32, _) => VSubrevCoU32,
            (VSubrevCoU32, _) => VSubCoU32,
            (VSubbCoU32, _) => VSubbrevCoU32,
            (VSubbrevCoU32, _) => VSubbCoU32,
            (VLshlrevB32, _) => VLshlB32,
            (VLshrrevB32, _) => VLshrB32,
            (VAshrrevI32, _) => VAshrI32,
            (_, Action::Compare(condition)) if info.class.is_valu() => {
                let find = if info.has(Traits::WRITES_EXEC) { Opcode::exec_compare } else { Opcode::vector_compare };
                find(condition.swapped(), info.srcs[0].ty)?
            }
            _ => return None,
        })
    }
}

impl Inst {
    /// Rewrites a general instruction into the shortest one that does the same, and settles its [`Form`].
    #[inline]
    pub fn shorten(&mut self, target: Target) {
        let class = self.opcode.class();
        if class == Class::Salu {
            self.shorten_scalar(target);
        } else if class.is_valu() && self.mods.form == Form::Any {
            self.shorten_vector(target);
        }
    }

    fn shorten_scalar(&mut self, target: Target) {
        let is_literal = |operand: Operand| operand.constant().is_some_and(|bits| !target.is_inline(bits, Type::U32));
        let Some(at) = self.srcs[..2].iter().position(|&src| is_literal(src)) else { return };
        let (value, other) = (self.srcs[at].constant().unwrap_or(0) as u32, self.srcs[1 - at]);
        let in_place = other.reg() == self.defs[0].reg();
        let compact = match (self.opcode, self.opcode.action()) {
            (Opcode::SMovB32, _) => Some(Opcode::SMovkI32),
            (Opcode::SAddI32, _) if in_place => Some(Opcode::SAddkI32),
            (Opcode::SMulI32, _) if in_place => Some(Opcode::SMulkI32),
            (_, Action::Compare(condition)) if other.reg().is_some() => {
                let condition = if at == 0 { condition.swapped() } else { condition };
                Opcode::constant_compare(condition, self.opcode.info().srcs[0].ty)
            }
            _ => None,
        };
        if let Some(opcode) = compact.filter(|&opcode| target.has(opcode) && immediate_fits(opcode, value)) {
            self.opcode = opcode;
            if at == 0 && !other.is_none() {
                self.srcs.swap(0, 1);
            }
        }
    }

    #[inline]
    fn shorten_vector(&mut self, target: Target) {
        let has_short_form = self.opcode.format(target).is_some_and(Format::is_short_vector);
        let mut short = has_short_form && self.fits_short(target);
        if !short {
            // Commuting helps only by making a VGPR the second source.
            let may_commute = has_short_form && self.srcs[0].is_vgpr() && !self.srcs[1].is_vgpr();
            let other = if may_commute {
                self.commuted(target).filter(|inst| inst.fits_short(target))
            } else {
                self.compact_multiply_add(target)
            };
            if let Some(inst) = other {
                (*self, short) = (inst, true);
            }
        }
        self.mods.form = if short { Form::Short } else { Form::Long };
    }

    /// The same computation with its first two sources exchanged.
    pub fn commuted(&self, target: Target) -> Option<Inst> {
        let opcode = self.opcode.commuted().filter(|&opcode| target.has(opcode))?;
        let mods = &self.mods;
        if mods.dpp.is_some() || mods.sdwa.is_some() || (mods.neg | mods.abs | mods.op_sel) & 3 != 0 {
            return None;
        }
        let [a, b, c, d] = self.srcs;
        Some(Inst { opcode, srcs: [b, a, c, d], ..*self })
    }

    #[inline]
    fn compact_multiply_add(&self, target: Target) -> Option<Inst> {
        use Opcode::*;
        let compact: &[Opcode] = match self.opcode {
            VFmaF32 => &[VFmacF32, VFmaakF32, VFmamkF32],
            VMadF32 => &[VMacF32, VMadakF32, VMadmkF32],
            VFmaF64 => &[VFmacF64],
            _ => return None,
        };
        let is_literal = |operand: Operand| operand.constant().is_some_and(|bits| !target.is_inline(bits, Type::F32));
        let in_place = self.srcs[2].reg() == self.defs[0].reg();
        [Some(*self), self.commuted(target)].into_iter().flatten().find_map(|inst| {
            let suits = |opcode: Opcode| opcode.literal_source().map_or(in_place, |at| is_literal(inst.srcs[at]));
            let mut candidates = compact.iter().filter(|&&opcode| suits(opcode)).map(|&opcode| Inst { opcode, ..inst });
            candidates.find(|inst| inst.fits_short(target))
        })
    }

    /// Whether the operands, as they stand, suit a one-word vector format.
    pub(crate) fn fits_short(&self, target: Target) -> bool {
        if !self.opcode.format(target).is_some_and(Format::is_short_vector) {
            return false;
        }
        let (info, mods) = (self.opcode.info(), &self.mods);
        let is_vcc = |operand: Operand| operand.reg().is_none_or(|reg| reg == target.vcc());
        let masks_fit = (info.defs[1].ty != Type::Mask || is_vcc(self.defs[1]))
            && (info.srcs[2].ty != Type::Mask || is_vcc(self.srcs[2]));
        let result_fits = info.defs[0].ty != Type::Mask || is_vcc(self.defs[0]);
        let second = if self.opcode.literal_source() == Some(1) { 2 } else { 1 };
        let second_fits = info.srcs[second].bank != Bank::Any || self.srcs[second].is_vgpr();
        if mods.sdwa.is_some() {
            return masks_fit && (target.major() >= 9 || (result_fits && second_fits));
        }
        let source_modifiers = (mods.neg | mods.abs) >> if mods.dpp.is_some() { 2 } else { 0 };
        let plain = source_modifiers == 0 && !mods.clamp && mods.omod == 0;
        plain && masks_fit && result_fits && second_fits && self.halves_fit_short(target)
    }

    /// Short forms with half registers give up a bit of the register's number to say which half.
    #[inline]
    fn halves_fit_short(&self, target: Target) -> bool {
        let info = self.opcode.info();
        if !target.has_half_registers() || !(info.defs[0].ty.is_16_bit() || info.srcs[0].ty.is_16_bit()) {
            return self.mods.op_sel == 0;
        }
        let types = [info.srcs[0].ty, info.srcs[1].ty, info.srcs[2].ty, info.defs[0].ty];
        let operands = [self.srcs[0], self.srcs[1], self.srcs[2], self.defs[0]];
        (0..4).all(|at| match operands[at].reg() {
            Some(reg) if reg.is_vgpr() && types[at].is_16_bit() => reg.index() < 128,
            _ => self.mods.op_sel >> at & 1 == 0,
        })
    }

    /// The format and number that it is encoded with.
    #[inline]
    pub(crate) fn code(&self, target: Target) -> Option<Code> {
        let code = self.opcode.code(target.generation())?;
        let long = match self.mods.form {
            Form::Any => code.format.is_short_vector() && !self.fits_short(target),
            form => form == Form::Long,
        };
        Some(if long { code.lengthened(target.generation()) } else { code })
    }
}

pub(crate) fn immediate_fits(opcode: Opcode, value: u32) -> bool {
    if opcode.has_signed_immediate() { i16::try_from(value as i32).is_ok() } else { u16::try_from(value).is_ok() }
}
