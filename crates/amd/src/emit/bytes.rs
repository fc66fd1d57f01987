//! Follows whole bytes through shifts, masks and joins, so that any chain of those becomes one instruction.

use gk_isa::Opcode::*;

use super::narrow::Fact;
use super::{Emitter, word};
use crate::mir::{Inst, Operand, OperandExt, Virtual};

/// What `v_perm_b32` takes for a byte of zeros. Below it, 0 to 3 name the bytes of its second source, and 4 to 7 those
/// of its first.
const SELECTS_ZERO: u8 = 0x0c;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Byte {
    Zero,
    Of(Virtual, u8),
    /// Eight copies of the top bit of that byte.
    Sign(Virtual, u8),
}

/// What a word is made of.
#[derive(Clone, Copy)]
pub(super) struct Bytes {
    /// The lowest first.
    each: [Byte; 4],
    /// How many instructions made it.
    steps: u8,
}

/// Neighbouring bytes of a register, extended to a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Field {
    pub source: Virtual,
    /// This and the next count bytes.
    pub offset: u8,
    pub size: u8,
    pub is_signed: bool,
}

impl Bytes {
    fn of_field(Field { source, offset, size, is_signed }: Field) -> Self {
        let fill = if is_signed { Byte::Sign(source, offset + size - 1) } else { Byte::Zero };
        Bytes { each: [0, 1, 2, 3].map(|at| if at < size { Byte::Of(source, offset + at) } else { fill }), steps: 0 }
    }

    fn whole(source: Virtual) -> Self {
        Bytes::of_field(Field { source, offset: 0, size: 4, is_signed: false })
    }

    pub fn as_field(self) -> Option<Field> {
        let Byte::Of(source, offset) = self.each[0] else { return None };
        let size = (0..4).take_while(|&at| self.each[usize::from(at)] == Byte::Of(source, offset + at)).count() as u8;
        let field = Field { source, offset, size, is_signed: matches!(self.each[3], Byte::Sign(..)) };
        (Bytes::of_field(field).each == self.each).then_some(field)
    }

    /// Counts are in bits, here and below.
    fn extracted(self, offset: u64, bits: u64, is_signed: bool) -> Option<Bytes> {
        let (offset, size) = (whole_bytes(offset)?, whole_bytes(bits)?);
        let kept = self.each.get(offset..offset + size)?;
        let fill = match *kept.last()? {
            Byte::Of(source, at) | Byte::Sign(source, at) if is_signed => Byte::Sign(source, at),
            _ => Byte::Zero,
        };
        Some(Bytes { each: [0, 1, 2, 3].map(|at| kept.get(at).copied().unwrap_or(fill)), ..self })
    }

    fn lowered(self, count: u64, is_signed: bool) -> Option<Bytes> {
        self.extracted(count, 32u64.checked_sub(count)?, is_signed)
    }

    fn raised(self, count: u64) -> Option<Bytes> {
        let count = whole_bytes(count)?;
        Some(Bytes { each: [0, 1, 2, 3].map(|at| if at < count { Byte::Zero } else { self.each[at - count] }), ..self })
    }

    fn masked(mut self, mask: u64) -> Option<Bytes> {
        for (byte, mask) in self.each.iter_mut().zip(mask.to_le_bytes()) {
            match mask {
                0 => *byte = Byte::Zero,
                0xff => {}
                _ => return None,
            }
        }
        Some(self)
    }

    /// The sum, which is also the union, of words that have no byte in common.
    fn joined(mut self, other: Bytes) -> Option<Bytes> {
        for (byte, other) in self.each.iter_mut().zip(other.each) {
            match (*byte, other) {
                (_, Byte::Zero) => {}
                (Byte::Zero, _) => *byte = other,
                _ => return None,
            }
        }
        Some(Bytes { steps: self.steps.saturating_add(other.steps), ..self })
    }

    fn permuted(high: Bytes, low: Bytes, selector: u64) -> Bytes {
        let choose = |selector: u8| [low.each, high.each].as_flattened().get(usize::from(selector)).copied();
        let each = (selector as u32).to_le_bytes().map(|selector| choose(selector).unwrap_or(Byte::Zero));
        Bytes { each, steps: high.steps.saturating_add(low.steps) }
    }

    /// The sources of the `v_perm_b32` that makes it, if there is one.
    fn as_permutation(self) -> Option<[Operand; 3]> {
        let (mut sources, mut selector) = ([None; 2], [SELECTS_ZERO; 4]);
        for (byte, selector) in self.each.into_iter().zip(&mut selector) {
            match byte {
                Byte::Zero => {}
                Byte::Sign(..) => return None,
                Byte::Of(source, at) => {
                    let side = sources.iter_mut().position(|known| *known.get_or_insert(source) == source)?;
                    *selector = 4 * side as u8 + at;
                }
            }
        }
        Some([sources[1].or(sources[0])?.into(), sources[0]?.into(), word(u32::from_le_bytes(selector))])
    }
}

fn whole_bytes(bits: u64) -> Option<usize> {
    (bits < 32 && bits.is_multiple_of(8)).then_some(bits as usize / 8)
}

impl Emitter<'_> {
    /// Notes that a register's upper bytes are the extension of its lower ones.
    pub fn note_narrow(&mut self, register: Virtual, size: u8, is_signed: bool) {
        self.note(register, Fact::Bytes(Bytes::of_field(Field { source: register, offset: 0, size, is_signed })));
    }

    pub fn extract_field(&mut self, field: Field) -> Operand {
        let inst = self.field_inst(field);
        self.finish(inst)
    }

    fn field_inst(&mut self, Field { source, offset, size, is_signed }: Field) -> Inst {
        if !source.is_vector() {
            let place = word(8 * (u32::from(offset) | u32::from(size) << 16));
            return self.build(if is_signed { SBfeI32 } else { SBfeU32 }, &[source.into(), place]);
        }
        let [source, shift, bits] = [source.into(), word(8 * u32::from(offset)), word(8 * u32::from(size))];
        match (offset, is_signed) {
            _ if offset + size == 4 => self.build(if is_signed { VAshrrevI32 } else { VLshrrevB32 }, &[shift, source]),
            (0, false) => self.build(VAndB32, &[word((1 << (8 * size)) - 1), source]),
            _ => self.build(if is_signed { VBfeI32 } else { VBfeU32 }, &[source, shift, bits]),
        }
    }

    /// The low `size` bytes of each, side by side. `is_clean` says that neither has anything above them.
    pub fn join_fields(&mut self, low: Operand, high: Operand, size: u32, is_clean: bool) -> Operand {
        let (bits, mask) = (8 * size, (1 << (8 * size)) - 1);
        // A permutation can take the bytes from where they were before any shift.
        let is_shifted = |operand| self.bytes(operand).is_some_and(|bytes| bytes.steps > 0);
        let shifts = is_clean && self.target.has(VLshlOrB32) && !(is_shifted(low) && is_shifted(high));
        match (low, high) {
            (Operand::Const(low), Operand::Const(high)) => Operand::Const(low & mask | (high & mask) << bits),
            _ if shifts => self.op(VLshlOrB32, &[high, word(bits), low]),
            _ => {
                let selector = if size == 1 { [0, 4, SELECTS_ZERO, SELECTS_ZERO] } else { [0, 1, 4, 5] };
                self.op(VPermB32, &[high, low, word(u32::from_le_bytes(selector))])
            }
        }
    }

    pub(super) fn bytes(&self, operand: Operand) -> Option<Bytes> {
        match self.fact(operand) {
            Some(Fact::Bytes(bytes)) => Some(bytes),
            _ => operand.register().map(Bytes::whole),
        }
    }

    /// What the result is made of, but for the instruction's own step.
    #[inline]
    pub(super) fn result_bytes(&self, inst: &Inst) -> Option<Bytes> {
        let [a, b, c, _] = inst.srcs;
        let counted = |count: Operand| count.constant().filter(|count| count.is_multiple_of(8) && *count > 0);
        let raised = |source, count| counted(count).and_then(|count| self.bytes(source)?.raised(count));
        let lowered =
            |source, count, is_signed| counted(count).and_then(|it| self.bytes(source)?.lowered(it, is_signed));
        let masked = |source: Operand, mask: Operand| match source.constant() {
            Some(bits) => self.bytes(mask)?.masked(bits),
            None => mask.constant().and_then(|bits| self.bytes(source)?.masked(bits)),
        };
        match inst.opcode {
            VAndB32 | SAndB32 => masked(a, b),
            VLshlrevB32 => raised(b, a),
            SLshlB32 => raised(a, b),
            VLshrrevB32 | VAshrrevI32 => lowered(b, a, inst.opcode == VAshrrevI32),
            SLshrB32 | SAshrI32 => lowered(a, b, inst.opcode == SAshrI32),
            VBfeU32 | VBfeI32 => self.bytes(a)?.extracted(b.constant()?, c.constant()?, inst.opcode == VBfeI32),
            SBfeU32 | SBfeI32 => {
                self.bytes(a)?.extracted(b.constant()? & 0xffff, b.constant()? >> 16, inst.opcode == SBfeI32)
            }
            VPermB32 => Some(Bytes::permuted(self.bytes(a)?, self.bytes(b)?, c.constant()?)),
            _ if !self.has_facts() => None,
            VOrB32 | VAddU32 => self.bytes(a)?.joined(self.bytes(b)?),
            VOr3B32 | VAdd3U32 => self.bytes(a)?.joined(self.bytes(b)?)?.joined(self.bytes(c)?),
            VLshlOrB32 | VLshlAddU32 => raised(a, b)?.joined(self.bytes(c)?),
            VAndOrB32 => masked(a, b)?.joined(self.bytes(c)?),
            _ => None,
        }
    }

    /// Replaces an instruction by one that takes its bytes from where they first were, which may leave those between
    /// dead. Gives a vector register that holds the result already, if there is one.
    pub(super) fn shorten_chain(&mut self, inst: &mut Inst, mut bytes: Bytes) -> Option<Operand> {
        if inst.defs[0].is_vector() {
            let holds_result =
                |source: &&Operand| source.is_vector() && self.bytes(**source).is_some_and(|it| it.each == bytes.each);
            if let Some(&source) = inst.srcs.iter().find(holds_result) {
                return Some(source);
            }
            let selector_steps = u8::from(!self.target.has_vop3_literals());
            let saves_steps = bytes.steps > if inst.opcode == VPermB32 { 0 } else { selector_steps };
            match (bytes.as_field(), bytes.as_permutation()) {
                (Some(Field { source, size: 4, .. }), _) if source.is_vector() => return Some(source.into()),
                (Some(field), _) if bytes.steps > 0 && field.source.is_vector() => {
                    (*inst, bytes.steps) = (self.field_inst(field), 0);
                }
                (_, Some(sources)) if saves_steps && self.target.has(VPermB32) => {
                    (*inst, bytes.steps) = (self.build(VPermB32, &sources), selector_steps);
                }
                _ => {}
            }
        }
        bytes.steps = bytes.steps.saturating_add(1);
        self.note(inst.defs[0].register().expect("results are virtual registers"), Fact::Bytes(bytes));
        None
    }
}
