//! Appends instructions to a block.

use crate::{Axis, BinaryOp, Block, Builtin, Comparison, Edge, Function, Op, Origin, Terminator, Type, UnaryOp, Value};

/// Appends to `block`. To insert into a block, take its instructions out and append them again with the new ones.
pub struct Builder<'f> {
    pub function: &'f mut Function,
    pub block: Block,
    pub origin: Origin,
}

impl<'f> Builder<'f> {
    pub fn new(function: &'f mut Function, block: Block, origin: Origin) -> Self {
        Builder { function, block, origin }
    }

    pub fn append(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.function.new_value(op, ty, args, self.origin);
        self.function[self.block].insts.push(value);
        value
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.function.constant(ty, bits)
    }

    pub fn unary(&mut self, op: UnaryOp, ty: Type, operand: Value) -> Value {
        self.append(Op::Unary(op), ty, &[operand])
    }

    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        self.append(Op::Binary(op), self.function[left].ty, &[left, right])
    }

    pub fn binary_constant(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.constant(if op.is_shift() { Type::I32 } else { self.function[left].ty }, right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, comparison: Comparison, left: Value, right: Value) -> Value {
        self.append(Op::Compare(comparison), Type::Bool, &[left, right])
    }

    pub fn compare_constant(&mut self, comparison: Comparison, left: Value, right: u64) -> Value {
        let right = self.constant(self.function[left].ty, right);
        self.compare(comparison, left, right)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.append(Op::Select, self.function[if_true].ty, &[condition, if_true, if_false])
    }

    /// The thread's number in its group, in the order in which threads fill waves.
    pub fn thread_number(&mut self) -> Value {
        let size = self.function.group_size.expect("a kernel that is compiled has a shape");
        let mut number = self.append(Op::Builtin(Builtin::LocalId(Axis::X)), Type::I32, &[]);
        for (axis, stride) in [(Axis::Y, size[0]), (Axis::Z, size[0] * size[1])] {
            if size[axis as usize] > 1 {
                let id = self.append(Op::Builtin(Builtin::LocalId(axis)), Type::I32, &[]);
                let offset = self.binary_constant(BinaryOp::Mul, id, stride.into());
                number = self.binary(BinaryOp::Add, number, offset);
            }
        }
        number
    }

    pub fn jump(&mut self, target: Block, args: &[Value]) {
        self.terminate(Terminator::Jump(Edge::new(target, args)));
    }

    pub fn branch(&mut self, condition: Value, if_true: Edge, if_false: Edge) {
        self.terminate(Terminator::Branch(condition, [if_true, if_false]));
    }

    pub fn terminate(&mut self, terminator: Terminator) {
        let block = &mut self.function[self.block];
        (block.terminator, block.origin) = (terminator, self.origin);
    }

    /// Puts `block` at the end of the layout, and appends to it from here on.
    pub fn start(&mut self, block: Block) {
        self.function.layout.push(block);
        self.block = block;
    }
}
