//! Joins two `f32` operations into one packed instruction, on the targets that have those.
//!
//! A packed instruction reads aligned pairs of registers. Packing prefers values that a wide load has put side by
//! side, and spreads through the results. It takes only operands that need no copy to get into their pair.

use gk_isa::{Opcode, Opcode::*, Type};
use smallvec::SmallVec;

use crate::effects::Freedom;
use crate::emit::Emitter;
use crate::mir::{Bank, Inst, Instruction, Mir, Operand, OperandExt, UnitMap, Virtual};

/// How many instructions apart the two may be.
const WINDOW: usize = 48;
/// How many constants are kept in scalar registers for another use.
const MAX_LITERALS: usize = 12;

/// One operation, with any subtraction written as an addition.
#[derive(Clone, Copy)]
struct Half {
    packed: Opcode,
    result: Virtual,
    sources: [Operand; 3],
    neg: u8,
}

/// A word of an aligned pair.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Seat {
    pair: Virtual,
    index: u8,
}

#[derive(Clone, Copy)]
enum Seating {
    /// A register of one word, which the allocator can still put anywhere.
    Free,
    Natural(Seat),
    /// A copy in this block holds it, and is expected to vanish.
    Copied(Seat, usize),
}

struct Packer {
    emit: Emitter<'static>,
    seats: UnitMap<Seating>,
    /// Those of this block.
    literals: Vec<(u64, Virtual)>,
}

pub(crate) fn pack_floats(mut mir: Mir) -> Mir {
    if !mir.target.has(VPkFmaF32) {
        return mir;
    }
    let (blocks, seats) = (std::mem::take(&mut mir.blocks), mir.unit_map(Seating::Free));
    let mut packer = Packer { emit: Emitter::new(mir, None), seats, literals: Vec::new() };
    for block in blocks {
        if block.insts.iter().filter_map(Half::of).nth(1).is_none() {
            packer.emit.mir.blocks.push(block);
            continue;
        }
        packer.emit.start_block(block.label, block.insts.len() + 8);
        packer.emit.block().lane_successors = block.lane_successors;
        packer.pack_block(block.insts.into_iter().map(Some).collect());
    }
    packer.emit.mir
}

impl Half {
    fn of(inst: &Instruction) -> Option<Half> {
        let inst = inst.machine().filter(|inst| inst.mods.abs == 0)?;
        let (packed, flipped) = match inst.opcode {
            VAddF32 => (VPkAddF32, 0),
            VSubF32 => (VPkAddF32, 0b10),
            VSubrevF32 => (VPkAddF32, 0b01),
            VMulF32 => (VPkMulF32, 0),
            VFmaF32 => (VPkFmaF32, 0),
            _ => return None,
        };
        let sources = [inst.srcs[0], inst.srcs[1], inst.srcs[2]];
        Some(Half { packed, result: inst.defs[0].register()?, sources, neg: inst.mods.neg ^ flipped })
    }

    fn commuted(self) -> Half {
        let ([a, b, c], neg) = (self.sources, self.neg);
        Half { sources: [b, a, c], neg: neg & 0b100 | (neg & 1) << 1 | (neg & 2) >> 1, ..self }
    }
}

impl Packer {
    fn pack_block(&mut self, mut insts: Vec<Option<Instruction>>) {
        self.literals.clear();
        for index in 0..insts.len() {
            let Some(inst) = insts[index].take() else { continue };
            let Some((offset, low, high)) = Half::of(&inst).and_then(|first| {
                let partner = |must_lie_in_order| self.find_partner(first, &insts[index + 1..], must_lie_in_order);
                partner(true).or_else(|| partner(false))
            }) else {
                self.emit.block().insts.push(inst);
                continue;
            };
            insts[index + 1 + offset] = None;
            self.emit.origin = inst.origin;
            self.emit_packed(low, high);
        }
    }

    /// A later operation that can move up to the first: its offset, and the two in the order of their halves.
    fn find_partner(
        &self,
        first: Half,
        later: &[Option<Instruction>],
        must_lie_in_order: bool,
    ) -> Option<(usize, Half, Half)> {
        // What the instructions in between write is not there yet.
        let mut unwritten = SmallVec::<Virtual, 16>::from([first.result]);
        let later = later.iter().enumerate().take(WINDOW).filter_map(|(offset, inst)| Some((offset, inst.as_ref()?)));
        let mut candidates = later.take_while(|(_, inst)| inst.effects.freedom != Freedom::Fixed);
        candidates.find_map(|(offset, inst)| {
            inst.visit_writes(|register| unwritten.push(self.emit.mir[register.first].register));
            let is_ready = |source: &Operand| {
                source.register().is_none_or(|it| !unwritten.contains(&self.emit.mir[it.first].register))
            };
            let second = Half::of(inst).filter(|it| it.packed == first.packed && it.sources.iter().all(is_ready))?;
            let orders = [(first, second), (first, second.commuted()), (second, first), (second.commuted(), first)];
            orders
                .into_iter()
                .find(|&(low, high)| self.fit(low, high, must_lie_in_order))
                .map(|(low, high)| (offset, low, high))
        })
    }

    fn seat(&self, register: Virtual) -> Option<Seat> {
        let whole = self.emit.mir[register.first].register;
        let offset = whole.offset_of(register.first);
        match self.seats[register.first] {
            _ if offset | 1 < whole.width => Some(Seat { pair: whole.part(offset & !1, 2), index: offset & 1 }),
            Seating::Natural(seat) => Some(seat),
            Seating::Copied(seat, block) if block == self.emit.mir.blocks.len() => Some(seat),
            _ => None,
        }
    }

    fn is_free(&self, register: Virtual) -> bool {
        matches!(self.seats[register.first], Seating::Free) && self.emit.mir[register.first].register.width == 1
    }

    /// Whether every operand has its pair, and if that is asked for, at least one already lies in order.
    fn fit(&self, low: Half, high: Half, must_lie_in_order: bool) -> bool {
        let (mut in_order, mut scalars) = (false, 0);
        let all_fit = low.sources.into_iter().zip(high.sources).all(|operands| match operands {
            (Operand::None, Operand::None) => true,
            (Operand::Const(a), Operand::Const(b)) => {
                scalars += u32::from(!self.emit.target.is_inline(a, Type::F32));
                a == b
            }
            (Operand::Reg(a), Operand::Reg(b)) if a.bank == b.bank => {
                scalars += u32::from(a.bank == Bank::Scalar);
                let (Some(a), Some(b)) = (self.seat(a), self.seat(b)) else {
                    return self.is_free(a) && self.is_free(b);
                };
                in_order |= a.index < b.index;
                a.pair == b.pair
            }
            _ => false,
        });
        all_fit && (in_order || !must_lie_in_order) && scalars <= self.emit.target.constant_bus_limit(low.packed)
    }

    fn emit_packed(&mut self, low: Half, high: Half) {
        let result = self.emit.new_register(Bank::Vector, 2);
        let mut inst = Inst::new(low.packed, &[result.into()], &low.sources);
        (inst.mods.neg, inst.mods.abs) = (low.neg, high.neg);
        for (position, operands) in low.sources.into_iter().zip(high.sources).enumerate() {
            let (low_index, high_index) = match operands {
                (Operand::Reg(a), Operand::Reg(b)) => {
                    let [a, b] = self.seats_for(a, b);
                    inst.srcs[position] = a.pair.into();
                    (a.index, b.index)
                }
                (Operand::Const(bits), _) if !self.emit.target.is_inline(bits, Type::F32) => {
                    inst.srcs[position] = self.literal(bits).into();
                    (0, 0)
                }
                (Operand::None, _) => (0, 1),
                _ => (0, 0),
            };
            inst.mods.op_sel |= low_index << position;
            inst.mods.op_sel_hi &= !((1 - high_index) << position);
        }
        self.emit.push(inst);
        for (index, half) in (0..).zip([low, high]) {
            self.emit.copy(half.result, result.part(index, 1).into());
            self.seats[half.result.first] = Seating::Natural(Seat { pair: result, index });
        }
    }

    /// A pair whose low word holds the constant, for which a packed instruction has no room.
    fn literal(&mut self, bits: u64) -> Virtual {
        self.literals.iter().rev().take(MAX_LITERALS).find(|known| known.0 == bits).map(|known| known.1).unwrap_or_else(
            || {
                let pair = self.emit.new_register(Bank::Scalar, 2);
                self.emit.copy(pair.part(0, 1), Operand::Const(bits));
                self.literals.push((bits, pair));
                pair
            },
        )
    }

    fn seats_for(&mut self, a: Virtual, b: Virtual) -> [Seat; 2] {
        match (self.seat(a), self.seat(b)) {
            (Some(a), Some(b)) if a.pair == b.pair => [a, b],
            _ => {
                let pair = self.emit.new_register(a.bank, 2);
                let seats = [0, u8::from(a != b)].map(|index| Seat { pair, index });
                for (register, seat) in [a, b].into_iter().zip(seats).take(1 + usize::from(a != b)) {
                    self.emit.copy(pair.part(seat.index, 1), register.into());
                    self.seats[register.first] = Seating::Copied(seat, self.emit.mir.blocks.len());
                }
                seats
            }
        }
    }
}
