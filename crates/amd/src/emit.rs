//! Builds machine IR from operands in any bank, moving them to wherever the encoding needs them. Selection and the
//! expansion of pseudos both write through it.

mod bytes;
mod condition;
mod float;
mod integer;
mod narrow;
mod share;

use gk_isa::{Format, Label, Opcode, Reg, Target, Traits, Type};
use gk_ssa::Origin;
use smallvec::SmallVec;

pub(crate) use bytes::Field;
pub(crate) use condition::{Compare, Test};
pub(crate) use float::Float;
pub(crate) use share::{Purpose, Sharing};

use crate::effects::Effects;
use crate::mir::{Bank, Block, Footprint, Inst, Instruction, Kind, Mir, Operand, OperandExt, Virtual, Words};

pub(crate) const ZERO: Operand = Operand::Const(0);
/// As one word.
pub(crate) const ONES: Operand = Operand::Const(0xffff_ffff);
pub(crate) const ALL_LANES: Operand = Operand::Const(u64::MAX);

/// A scalar instruction in its 32-bit and 64-bit forms, of which the wave size picks one for lane masks.
#[derive(Clone, Copy)]
pub(crate) struct MaskOp(Opcode, Opcode);

impl MaskOp {
    pub const MOVE: MaskOp = MaskOp(Opcode::SMovB32, Opcode::SMovB64);
    pub const NOT: MaskOp = MaskOp(Opcode::SNotB32, Opcode::SNotB64);
    pub const AND: MaskOp = MaskOp(Opcode::SAndB32, Opcode::SAndB64);
    pub const AND_NOT: MaskOp = MaskOp(Opcode::SAndn2B32, Opcode::SAndn2B64);
    pub const OR: MaskOp = MaskOp(Opcode::SOrB32, Opcode::SOrB64);
    pub const OR_NOT: MaskOp = MaskOp(Opcode::SOrn2B32, Opcode::SOrn2B64);
    pub const NOR: MaskOp = MaskOp(Opcode::SNorB32, Opcode::SNorB64);
    pub const NAND: MaskOp = MaskOp(Opcode::SNandB32, Opcode::SNandB64);
    pub const XOR: MaskOp = MaskOp(Opcode::SXorB32, Opcode::SXorB64);
    pub const XNOR: MaskOp = MaskOp(Opcode::SXnorB32, Opcode::SXnorB64);
    pub const SELECT: MaskOp = MaskOp(Opcode::SCselectB32, Opcode::SCselectB64);
    pub const SHIFT_LEFT: MaskOp = MaskOp(Opcode::SLshlB32, Opcode::SLshlB64);
    pub const COUNT: MaskOp = MaskOp(Opcode::SBcnt1I32B32, Opcode::SBcnt1I32B64);
    pub const FIND_FIRST: MaskOp = MaskOp(Opcode::SFf1I32B32, Opcode::SFf1I32B64);
    pub const CLEAR_BIT: MaskOp = MaskOp(Opcode::SBitset0B32, Opcode::SBitset0B64);
    pub const COMPARE_UNEQUAL: MaskOp = MaskOp(Opcode::SCmpLgU32, Opcode::SCmpLgU64);
    pub const AND_SAVE_EXEC: MaskOp = MaskOp(Opcode::SAndSaveexecB32, Opcode::SAndSaveexecB64);
    pub const OR_SAVE_EXEC: MaskOp = MaskOp(Opcode::SOrSaveexecB32, Opcode::SOrSaveexecB64);

    pub fn on(self, target: Target) -> Opcode {
        if target.mask_width() == 1 { self.0 } else { self.1 }
    }
}

/// Appends to the last block.
pub(crate) struct Emitter<'a> {
    pub mir: Mir,
    pub target: Target,
    pub origin: Origin,
    pub exec: Operand,
    /// Holds a mask only from one instruction to the next, with at most copies between. So does SCC.
    pub vcc: Operand,
    pub sharing: Option<Sharing<'a>>,
}

impl<'a> Emitter<'a> {
    pub fn new(mir: Mir, sharing: Option<Sharing<'a>>) -> Self {
        let target = mir.target;
        let (exec, vcc) = (Operand::Fixed(target.exec()), Operand::Fixed(target.vcc()));
        Emitter { mir, target, origin: Origin::UNKNOWN, exec, vcc, sharing }
    }

    pub fn start_block(&mut self, label: Label, expected_insts: usize) {
        self.mir.blocks.push(Block {
            label,
            insts: Vec::with_capacity(expected_insts),
            lane_successors: SmallVec::new(),
        });
    }

    /// Starts a block that the last one's lanes go on to.
    pub fn continue_in(&mut self, label: Label) {
        self.block().lane_successors.push(label);
        self.start_block(label, 0);
    }

    pub fn block(&mut self) -> &mut Block {
        self.mir.blocks.last_mut().expect("a block was started")
    }

    #[inline]
    pub fn push_kind(&mut self, kind: Kind) {
        let (origin, effects) = (self.origin, Effects::of(&kind));
        self.block().insts.push(Instruction { kind, effects, origin, footprint: None });
    }

    /// For an instruction that is legal as it stands.
    #[inline]
    pub fn push(&mut self, inst: Inst) {
        self.push_kind(Kind::Machine(inst));
    }

    pub fn push_access(&mut self, inst: Inst, footprint: Footprint) {
        self.push(inst);
        let footprint = self.mir.footprints.alloc(footprint);
        self.block().insts.last_mut().expect("just pushed").footprint = Some(footprint);
    }

    pub fn legalize_and_push(&mut self, mut inst: Inst) {
        self.legalize(&mut inst);
        self.push(inst);
    }

    pub fn new_register(&mut self, bank: Bank, width: u8) -> Virtual {
        self.mir.new_register(bank, width, self.sharing.as_ref().map_or(0, Sharing::depth))
    }

    pub fn new_mask(&mut self) -> Virtual {
        self.new_register(Bank::Scalar, self.target.mask_width())
    }

    /// An instruction that writes a new register. A carry that it also writes is dropped.
    pub fn build(&mut self, opcode: Opcode, sources: &[Operand]) -> Inst {
        let slots = opcode.info().defs();
        let bank = if slots[0].bank == gk_isa::Bank::Vector { Bank::Vector } else { Bank::Scalar };
        let source = |index: usize| sources.get(index).copied().unwrap_or_default();
        let mut inst = Inst::new(opcode, &[], &[source(0), source(1), source(2)]);
        inst.defs[0] = self.new_register(bank, slots[0].ty.width(self.target)).into();
        if slots.len() == 2 {
            inst.defs[1] = if self.target.major() >= 10 { Operand::Fixed(Reg::NULL) } else { self.vcc };
        }
        inst
    }

    /// Gives the result, which may be in another register than the instruction names.
    pub fn finish(&mut self, mut inst: Inst) -> Operand {
        match self.result_bytes(&inst).filter(|_| self.sharing.is_some()) {
            Some(bytes) if let Some(result) = self.shorten_chain(&mut inst, bytes) => return result,
            Some(_) => {}
            None => self.read_narrow_sources(&mut inst),
        }
        self.legalize(&mut inst);
        if self.has_facts() {
            self.select_fields(&mut inst);
        }
        self.push(inst);
        inst.defs[0]
    }

    pub fn op(&mut self, opcode: Opcode, sources: &[Operand]) -> Operand {
        let inst = self.build(opcode, sources);
        self.finish(inst)
    }

    /// As [`Self::op`], for sources and a result of one or two words.
    pub fn op_on_words(&mut self, opcode: Opcode, sources: &[Words]) -> Words {
        let mut operands = [Operand::None; 3];
        operands.iter_mut().zip(sources).for_each(|(operand, &source)| *operand = self.join(source));
        let result = self.op(opcode, &operands);
        words_of(result)
    }

    pub fn mask_op(&mut self, op: MaskOp, sources: &[Operand]) -> Operand {
        self.op(op.on(self.target), sources)
    }

    pub fn mask_inst(&self, op: MaskOp, result: Operand, sources: &[Operand]) -> Inst {
        Inst::new(op.on(self.target), &[result], sources)
    }

    pub fn copy(&mut self, to: Virtual, from: Operand) {
        self.push_kind(Kind::Copy { to, from });
    }

    pub fn copy_words(&mut self, to: Words, from: Words) {
        for (to, &from) in to.iter().zip(from.iter()) {
            self.copy(to.register().expect("a copy writes a register"), from);
        }
    }

    /// A new register that holds these words.
    pub fn gather(&mut self, bank: Bank, words: &[Operand]) -> Virtual {
        let register = self.new_register(bank, words.len() as u8);
        (0..).zip(words).for_each(|(offset, &word)| self.copy(register.part(offset, 1), word));
        register
    }

    /// The words as one operand.
    pub fn join(&mut self, words: Words) -> Operand {
        let bank = if words.is_vector() { Bank::Vector } else { Bank::Scalar };
        self.mir.joined(words).unwrap_or_else(|| self.placed(bank, words))
    }

    pub fn in_vector(&mut self, words: Words) -> Operand {
        self.mir.joined(words).filter(|joined| joined.is_vector()).unwrap_or_else(|| self.placed(Bank::Vector, words))
    }

    /// For a value that is the same in every active lane.
    pub fn in_scalar(&mut self, words: Words) -> Words {
        words.map(|word| if word.is_vector() { self.gather(Bank::Scalar, &[word]).into() } else { word })
    }

    fn placed(&mut self, bank: Bank, words: Words) -> Operand {
        self.shared(Purpose::In(bank), words, |emitter| match (words.low(), words.high()) {
            // An extended value's constant word can be set once, outside any loop.
            (low @ Operand::Reg(_), high @ Operand::Const(_)) => {
                let pair = emitter.new_register(bank, 2);
                emitter.before_innermost_loop(|emitter| emitter.copy(pair.part(1, 1), high));
                emitter.copy(pair.part(0, 1), low);
                pair.into()
            }
            _ => emitter.gather(bank, &words).into(),
        })
    }

    /// Moves the sources that the encoding has no room for into registers. Only copies are emitted.
    pub fn legalize(&mut self, inst: &mut Inst) {
        let (target, info) = (self.target, inst.opcode.info());
        let (slots, is_vector) = (info.srcs(), info.class.is_valu());
        if is_vector && info.has(Traits::COMMUTES) && inst.srcs[0].is_vector() && !inst.srcs[1].is_vector() {
            swap_sources(inst);
        }
        let mut room = if is_vector { target.constant_bus_limit(inst.opcode) } else { u32::MAX };
        let (mut served, mut has_literal) = ([Operand::None; 4], false);
        // A selecting mask or a carry has no other place to go, so it is served first.
        let others = slots.len() - usize::from(slots.last().is_some_and(|slot| slot.ty == Type::Mask));
        for index in (others..slots.len()).chain(0..others) {
            let (source, slot) = (inst.srcs[index], slots[index]);
            let must_be_vector = slot.bank == gk_isa::Bank::Vector;
            let is_free = match source {
                Operand::None => continue,
                Operand::Reg(register) if register.is_vector() => continue,
                Operand::Const(bits) if slot.ty != Type::Mask && target.is_inline(bits, slot.ty) => true,
                // The scalar unit reads any number of registers.
                Operand::Reg(_) | Operand::Fixed(_) if !is_vector => true,
                _ => served.contains(&source),
            };
            if is_free && !must_be_vector {
                continue;
            }
            let bank = if must_be_vector || room == 0 {
                Some(Bank::Vector)
            } else {
                room -= 1;
                let may_be_literal = slot.ty != Type::Mask
                    && (!is_vector || target.has_vop3_literals() || (index == 0 && self.has_short_form(inst)));
                let fits = may_be_literal
                    && !has_literal
                    && source.constant().is_some_and(|bits| target.is_encodable(bits, slot.ty));
                has_literal |= fits;
                (source.constant().is_some() && !fits).then_some(Bank::Scalar)
            };
            if let Some(bank) = bank {
                let placed = self.placed(bank, Words::split(source, slot.ty.width(target)));
                for other in (0..slots.len()).filter(|&other| slots[other] == slot) {
                    inst.srcs[other] = if inst.srcs[other] == source { placed } else { inst.srcs[other] };
                }
            }
            served[index] = inst.srcs[index];
        }
    }

    fn has_short_form(&self, inst: &Inst) -> bool {
        let is_plain = inst.mods.neg | inst.mods.abs == 0 && !inst.mods.clamp;
        let implied = |mask: Operand| mask.is_none() || mask == self.vcc;
        is_plain
            && match inst.opcode.format(self.target) {
                Some(Format::Vop1) => true,
                Some(Format::Vop2) => inst.srcs[1].is_vector() && implied(inst.defs[1]) && implied(inst.srcs[2]),
                Some(Format::Vopc) => inst.srcs[1].is_vector() && implied(inst.defs[0]),
                _ => false,
            }
    }
}

fn swap_sources(inst: &mut Inst) {
    let swap_bits = |bits: u8| bits & !3 | (bits & 1) << 1 | (bits & 2) >> 1;
    inst.srcs.swap(0, 1);
    (inst.mods.neg, inst.mods.abs) = (swap_bits(inst.mods.neg), swap_bits(inst.mods.abs));
}

/// The words of an instruction's result.
pub(crate) fn words_of(result: Operand) -> Words {
    result.register().expect("results are virtual registers").into()
}

pub(crate) fn word(bits: u32) -> Operand {
    Operand::Const(bits.into())
}
