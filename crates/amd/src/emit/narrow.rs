//! Lets instructions read bytes and halves where they lie in their registers, which leaves the extractions dead.

use gk_isa::{Opcode, Opcode::*, Sdwa, Select, Type, Unused};

use super::bytes::{Bytes, Field};
use super::{Emitter, ZERO, word};
use crate::mir::{Inst, Operand, OperandExt, Virtual};

/// The instruction table spells it as an `f16`, but it is inline, and so as wide as the source is taken to be.
const ONE: Operand = Operand::Const(0x3c00);

/// How a register's value was made.
#[derive(Clone, Copy)]
pub(super) enum Fact {
    Bytes(Bytes),
    /// An `f32`, widened from an `f16`.
    Widened(Field),
    Products(Products),
    /// The addend, plus each unsigned byte of the source times its weight.
    Weighted {
        source: Virtual,
        weights: [u8; 4],
        addend: Operand,
    },
}

/// The addend, plus products of like-placed bytes of two registers.
#[derive(Clone, Copy)]
pub(super) struct Products {
    /// Each with whether its bytes are signed.
    factors: [(Virtual, bool); 2],
    /// A bit for each byte that has been multiplied.
    done: u8,
    addend: Operand,
}

impl Emitter<'_> {
    pub(super) fn note(&mut self, register: Virtual, fact: Fact) {
        if let Some(sharing) = &mut self.sharing {
            sharing.facts.insert(register.first, fact);
        }
    }

    #[inline]
    pub(super) fn has_facts(&self) -> bool {
        self.sharing.as_ref().is_some_and(|sharing| !sharing.facts.is_empty())
    }

    pub(super) fn fact(&self, operand: Operand) -> Option<Fact> {
        self.sharing.as_ref()?.facts.get(&operand.register()?.first).copied()
    }

    /// The one aligned byte or half that the operand holds.
    fn field(&self, operand: Operand) -> Option<Field> {
        let Fact::Bytes(bytes) = self.fact(operand)? else { return None };
        bytes.as_field().filter(|field| field.size <= 2 && field.offset.is_multiple_of(field.size))
    }

    /// For an instruction that is not yet legal.
    #[inline]
    pub(super) fn read_narrow_sources(&mut self, inst: &mut Inst) {
        match inst.opcode {
            VCvtF32F16 => self.widen_half(inst),
            _ if !self.has_facts() => {}
            VCvtF32U32 | VCvtF32I32 => self.convert_byte(inst),
            VFmaF32 | VMulF32 | VAddF32 | VSubF32 | VSubrevF32 => self.mix_precisions(inst),
            VMulU32U24 | VMulI32I24 | VMadU32U24 | VMadI32I24 => match inst.srcs[..2] {
                [Operand::Const(weight), byte] | [byte, Operand::Const(weight)] => self.weigh_byte(inst, byte, weight),
                _ => self.multiply_bytes(inst),
            },
            _ => {}
        }
    }

    fn convert_byte(&mut self, inst: &mut Inst) {
        if let Some(Field { source, offset, size: 1, is_signed: false }) = self.field(inst.srcs[0]) {
            inst.opcode = [VCvtF32Ubyte0, VCvtF32Ubyte1, VCvtF32Ubyte2, VCvtF32Ubyte3][usize::from(offset)];
            inst.srcs[0] = source.into();
        }
    }

    fn widen_half(&mut self, inst: &mut Inst) {
        let (Some(source), Some(result)) = (inst.srcs[0].register(), inst.defs[0].register()) else { return };
        let half = self.field(inst.srcs[0]).filter(|field| field.size == 2 && field.source.is_vector());
        let half = half.unwrap_or(Field { source, offset: 0, size: 2, is_signed: false });
        if half.offset == 0 || self.target.has_half_registers() {
            (inst.srcs[0], inst.mods.op_sel) = (half.source.into(), half.offset / 2);
        }
        if self.target.has(VFmaMixF32) {
            self.note(result, Fact::Widened(half));
        }
    }

    /// `a * b` is exactly `a * b + -0.0`, and `a + b` is `a * 1.0 + b`.
    fn mix_precisions(&mut self, inst: &mut Inst) {
        let is_widened = |&source: &Operand| matches!(self.fact(source), Some(Fact::Widened(_)));
        let is_constant = |&source: &Operand| source.constant().is_some_and(|bits| bits != 0);
        if !inst.srcs.iter().any(is_widened) || inst.srcs.iter().any(is_constant) {
            return;
        }
        let ([a, b, c, _], mods) = (inst.srcs, &mut inst.mods);
        let second_to_third = |bits: u8| bits & 1 | (bits & 2) << 1;
        let sources;
        (sources, mods.neg, mods.abs) = match inst.opcode {
            VFmaF32 => ([a, b, c], mods.neg, mods.abs),
            VMulF32 => ([a, b, ZERO], mods.neg | 0b100, mods.abs),
            sum => {
                let subtracted = u8::from(sum == VSubrevF32) | u8::from(sum == VSubF32) << 1;
                ([a, ONE, b], second_to_third(mods.neg ^ subtracted), second_to_third(mods.abs))
            }
        };
        (inst.opcode, mods.op_sel_hi) = (VFmaMixF32, 0);
        for (index, source) in sources.into_iter().enumerate() {
            inst.srcs[index] = source;
            if let Some(Fact::Widened(half)) = self.fact(source) {
                inst.srcs[index] = half.source.into();
                mods.op_sel |= (half.offset / 2) << index;
                mods.op_sel_hi |= 1 << index;
            }
        }
    }

    /// Products of one register's bytes and constants become a dot product. So does one alone, which saves its
    /// extraction, if the weights need no register.
    fn weigh_byte(&mut self, inst: &mut Inst, byte: Operand, weight: u64) {
        let Some(Field { source, offset, size: 1, is_signed: false }) = self.field(byte) else { return };
        let Some(weight) = u8::try_from(weight).ok().filter(|_| self.target.has(VDot4U32U8)) else { return };
        let (mut weights, addend) = match self.fact(inst.srcs[2]) {
            Some(Fact::Weighted { source: same, weights, addend })
                if same == source && weights[usize::from(offset)] == 0 =>
            {
                (weights, addend)
            }
            _ => ([0; 4], addend_of(inst)),
        };
        let is_extracted = Operand::from(source) != byte;
        let is_shorter = weights != [0; 4] || (is_extracted && self.target.has_vop3_literals());
        weights[usize::from(offset)] = weight;
        if is_shorter && source.is_vector() {
            *inst = Inst::new(VDot4U32U8, &inst.defs, &[source.into(), word(u32::from_le_bytes(weights)), addend]);
        }
        let result = inst.defs[0].register().expect("results are virtual registers");
        self.note(result, Fact::Weighted { source, weights, addend });
    }

    /// The fourth of a chain of products becomes a dot product.
    fn multiply_bytes(&mut self, inst: &mut Inst) {
        let byte = |index: usize| self.field(inst.srcs[index]).filter(|field| field.size == 1);
        let Some((a, b)) = byte(0).zip(byte(1)).filter(|(a, b)| a.offset == b.offset) else { return };
        let (mut factors, bit) = ([a, b].map(|field| (field.source, field.is_signed)), 1 << a.offset);
        factors.sort_by_key(|&(source, is_signed)| (source.first, is_signed));
        let products = match self.fact(inst.srcs[2]) {
            Some(Fact::Products(earlier)) if earlier.factors == factors && earlier.done & bit == 0 => {
                Products { done: earlier.done | bit, ..earlier }
            }
            _ => Products { factors, done: bit, addend: addend_of(inst) },
        };
        let [(a, a_is_signed), (b, b_is_signed)] = factors;
        let (opcode, signs) = match (a_is_signed, b_is_signed) {
            (false, false) => (VDot4U32U8, 0),
            (true, true) if self.target.has(VDot4I32I8) => (VDot4I32I8, 0),
            _ => (VDot4I32Iu8, u8::from(a_is_signed) | u8::from(b_is_signed) << 1),
        };
        if products.done == 0b1111 && self.target.has(opcode) {
            *inst = Inst::new(opcode, &inst.defs, &[a.into(), b.into(), products.addend]);
            inst.mods.neg = signs;
        } else {
            self.note(inst.defs[0].register().expect("results are virtual registers"), Fact::Products(products));
        }
    }

    /// Uses SDWA in an instruction that is legal. That has no room for a literal, and on gfx8 none for any scalar.
    pub(super) fn select_fields(&self, inst: &mut Inst) {
        let is_literal = |source: &Operand| source.constant().is_some_and(|it| !self.target.is_inline(it, Type::U32));
        let fits = takes_fields(inst.opcode) && !inst.mods.clamp && !inst.srcs.iter().any(is_literal);
        if !(fits && self.target.has_sdwa() && self.target.major() >= 9) {
            return;
        }
        let mut sdwa = Sdwa { dst: Select::Dword, unused: Unused::Zero, srcs: [Select::Dword; 2], sext: 0 };
        for (index, operand) in inst.srcs[..2].iter_mut().enumerate() {
            let is_usable = |field: &Field| field.source.is_vector() && Operand::from(field.source) != *operand;
            let is_read_whole = |field: &Field| inst.opcode != VCvtF32F16 || field.size == 2;
            if let Some(field) = self.field(*operand).filter(is_usable).filter(is_read_whole) {
                *operand = field.source.into();
                sdwa.srcs[index] = Select::of(field.offset, field.size);
                sdwa.sext |= u8::from(field.is_signed && inst.opcode != VCvtF32F16) << index;
                inst.mods.sdwa = Some(sdwa);
            }
        }
    }
}

fn addend_of(product: &Inst) -> Operand {
    if product.srcs[2].is_none() { ZERO } else { product.srcs[2] }
}

fn takes_fields(opcode: Opcode) -> bool {
    matches!(
        opcode,
        VAddU32
            | VSubU32
            | VAndB32
            | VOrB32
            | VXorB32
            | VLshlrevB32
            | VLshrrevB32
            | VAshrrevI32
            | VMinU32
            | VMaxU32
            | VMinI32
            | VMaxI32
            | VMulU32U24
            | VMulI32I24
            | VCvtF32U32
            | VCvtF32I32
            | VCvtF32F16
    )
}
