//! Indices, redundant loads and stores, and store forwarding.
//!
//! A data race is the program's error, so between synchronizations only a thread's own stores change what it reads.
//! Every path from a block to one that it dominates stays between the two in the layout, or else passes a loop's
//! header: so it is enough to forget elements in layout order, and all of them at each header.

use gk_ssa::{BinaryOp, Block, MemoryId, Op, Ordering, Space, Type, UnaryOp, Value, eval};

use super::{Expr, Simplifier};

const REMEMBERED_ELEMENTS: usize = 32;
/// How many operations deep an index is searched for constants.
const INDEX_DEPTH: u32 = 4;

/// An element of mutable memory whose value is known.
pub(super) struct Element {
    memory: MemoryId,
    index: Value,
    /// `None` after a store that dropped bits.
    value: Option<Value>,
    block: Block,
    /// Where in its block's output the store stands, while nothing can have read it.
    unread_store: Option<usize>,
}

/// Whether other threads' writes may become visible at the instruction, or this thread's to them.
pub(crate) fn synchronizes(op: Op) -> bool {
    match op {
        Op::Atomic(_, _, ordering) => ordering != Ordering::Relaxed,
        Op::Barrier | Op::Fence(_) | Op::Opaque(_) => true,
        _ => false,
    }
}

impl Simplifier<'_> {
    pub(super) fn load(&mut self, inst: Value, memory: MemoryId) -> Value {
        let index = self.simplify_index(inst, memory);
        if self.function[memory].space == (Space::Global { mutable: false }) {
            return self.number(Expr::Load(memory, index), Some(inst));
        }
        if let Some(value) = self.known_element(memory, index).and_then(|element| element.value) {
            return value;
        }
        self.elements.iter_mut().filter(|known| known.memory == memory).for_each(|known| known.unread_store = None);
        self.remember(Element { memory, index, value: Some(inst), block: self.block, unread_store: None });
        self.keep(inst);
        inst
    }

    pub(super) fn store(&mut self, inst: Value, memory: MemoryId) {
        let index = self.simplify_index(inst, memory);
        let value = self.without_dropped_bits(self.function[inst].args[1], memory);
        self.function[inst].args[1] = value;
        match self.known_element(memory, index) {
            Some(known) if known.value == Some(value) => return,
            Some(&Element { block, unread_store: Some(position), .. }) if block == self.block => {
                self.output[position] = None;
            }
            _ => {}
        }
        let mut elements = std::mem::take(&mut self.elements);
        elements.retain(|known| known.memory != memory || self.always_differ(known.index, index));
        self.elements = elements;
        let element = self.function[memory].element;
        let value = (element.size() * 8 >= element.value_type().bits()).then_some(value);
        self.remember(Element { memory, index, value, block: self.block, unread_store: Some(self.output.len()) });
        self.keep(inst);
    }

    /// For any instruction that is neither pure, a load nor a store.
    pub(super) fn note_synchronization(&mut self, inst: Value) {
        let op = self.function[inst].op;
        if let Some(memory) = op.memory() {
            self.simplify_index(inst, memory);
            self.elements.retain(|known| known.memory != memory);
        }
        if synchronizes(op) {
            self.elements.retain(|known| matches!(self.function[known.memory].space, Space::Private { .. }));
        }
    }

    fn known_element(&self, memory: MemoryId, index: Value) -> Option<&Element> {
        let mut latest_first = self.elements.iter().rev();
        latest_first.find(|known| known.index == index && known.memory == memory && self.is_available(known.block))
    }

    fn remember(&mut self, element: Element) {
        if self.elements.len() == REMEMBERED_ELEMENTS {
            self.elements.remove(0);
        }
        self.elements.push(element);
    }

    fn always_differ(&self, a: Value, b: Value) -> bool {
        let split = |index| match self.with_constant(index) {
            Some((BinaryOp::Add, base, offset)) => match self.with_constant(base) {
                Some((BinaryOp::Add, base, more)) => (base, offset.wrapping_add(more) & self.ty(base).mask()),
                _ => (base, offset),
            },
            _ => (index, 0),
        };
        let narrow = |index| match self.definition(index) {
            Some(Expr::Unary(UnaryOp::SignExtend, _, narrow)) => narrow,
            _ => index,
        };
        let (a, b) = (narrow(a), narrow(b));
        let (range_a, range_b) = (self.ranges.of(a), self.ranges.of(b));
        let ((base_a, offset_a), (base_b, offset_b)) = (split(a), split(b));
        range_a.max < range_b.min || range_b.max < range_a.min || (base_a == base_b && offset_a != offset_b)
    }

    /// Skips a mask or an extension that changes only the bits which a narrow store drops.
    fn without_dropped_bits(&self, value: Value, memory: MemoryId) -> Value {
        let bits = u64::from(self.function[memory].element.size() * 8);
        if self.ty(value) != Type::I32 || bits == 32 {
            return value;
        }
        match self.with_constant(value) {
            Some((BinaryOp::And, whole, mask)) if u64::from(mask.trailing_ones()) >= bits => whole,
            Some((BinaryOp::AShr, raised, count)) if count + bits <= 32 => match self.with_constant(raised) {
                Some((BinaryOp::Shl, whole, same)) if same == count => whole,
                _ => value,
            },
            _ => value,
        }
    }

    /// Gives the access an index of the form `x + constant` where it can, so that the constant may become an offset
    /// and neighbouring accesses share `x`.
    fn simplify_index(&mut self, inst: Value, memory: MemoryId) -> Value {
        let mut index = self.function[inst].args[0];
        if !matches!(self.function[index].op, Op::Unary(_) | Op::Binary(_)) {
            return index;
        }
        let is_global = matches!(self.function[memory].space, Space::Global { .. });
        // A negative index is out of bounds either way. That a buffer's is signed shows a back end that it cannot wrap.
        let mut stays_signed = false;
        if let Some(Expr::Unary(op @ (UnaryOp::ZeroExtend | UnaryOp::SignExtend), _, narrow)) = self.definition(index)
            && self.ty(narrow) == Type::I32
        {
            let is_plain = !matches!(self.function[inst].op, Op::Atomic(..));
            stays_signed = op == UnaryOp::SignExtend && is_global && is_plain && self.keeps_signed_indices;
            index = narrow;
        }
        // Where a buffer's index may wrap, the constant stays an addition, which must not move into a loop.
        let is_offset_free = !is_global
            || stays_signed
            || self.ty(index) == Type::I64
            || self.ranges.of(index).is_non_negative(Type::I32);
        if let Some((rest, offset)) = self.split_off_constant(index, INDEX_DEPTH, is_offset_free) {
            index = if is_offset_free && self.with_constant(index) == Some((BinaryOp::Add, rest, offset)) {
                index
            } else if is_offset_free {
                self.binary_constant(BinaryOp::Add, rest, offset)
            } else {
                self.add_in_two(rest, offset)
            };
        }
        if stays_signed && !self.ranges.of(index).is_non_negative(Type::I32) {
            index = self.unary(UnaryOp::SignExtend, Type::I64, index);
        }
        self.function[inst].args[0] = index;
        index
    }

    /// Adds last the part of the offset that fits the base's low zeros. That cannot wrap, though the rest may.
    fn add_in_two(&mut self, base: Value, offset: u64) -> Value {
        let low = offset & ((1 << self.ranges.trailing_zeros(base).min(8)) - 1);
        if low == 0 || self.ranges.of(base).max.saturating_add(offset) <= Type::I32.mask() {
            return self.binary_constant(BinaryOp::Add, base, offset);
        }
        let (base, low) = (self.binary_constant(BinaryOp::Add, base, offset - low), self.constant(Type::I32, low));
        self.number(Expr::Binary(BinaryOp::Add, base, low), None)
    }

    fn split_off_constant(&mut self, value: Value, depth: u32, crosses_loops: bool) -> Option<(Value, u64)> {
        use BinaryOp::*;
        let data = &self.function[value];
        let (Op::Binary(op @ (Add | Sub | Mul | Shl)), &[a, b]) = (data.op, &*data.args) else { return None };
        let depth = depth.checked_sub(1).filter(|_| self.is_transparent(value))?;
        let loop_of = |block| self.cfg.innermost_loop(block);
        if !crosses_loops && loop_of(self.places[value].defined_in) != loop_of(self.block) {
            return None;
        }
        let ty = self.ty(value);
        match (op, self.as_constant(b)) {
            (Add, Some(constant)) => {
                let (rest, offset) = self.split_off_constant(a, depth, crosses_loops).unwrap_or((a, 0));
                Some((rest, eval::binary(Add, ty, offset, constant)?))
            }
            (Mul | Shl, factor) => {
                let factor = factor?;
                let (rest, offset) = self.split_off_constant(a, depth, crosses_loops)?;
                Some((self.binary(op, rest, b), eval::binary(op, ty, offset, factor)?))
            }
            _ => {
                let [left, right] = [a, b].map(|operand| self.split_off_constant(operand, depth, crosses_loops));
                left.or(right)?;
                let ((a, left_offset), (b, right_offset)) = (left.unwrap_or((a, 0)), right.unwrap_or((b, 0)));
                Some((self.binary(op, a, b), eval::binary(op, ty, left_offset, right_offset)?))
            }
        }
    }
}
