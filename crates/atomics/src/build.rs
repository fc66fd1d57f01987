//! Shapes of code that several steps build.

use gk_ssa::{
    AtomicOp, BinaryOp, Builder, Comparison, Edge, Function, MemoryId, Op, Ordering, Origin, Rewrite, Table, Type,
    UnaryOp, Value,
};

use crate::facts::Place;

/// Rewrites the listed instructions, in the order of the layout, and keeps the others.
pub(crate) fn edit_each<Edit: Copy>(
    function: &mut Function,
    edits: impl IntoIterator<Item = (Value, Edit)>,
    mut apply: impl FnMut(&mut Builder<'_>, Value, Edit) -> Rewrite,
) {
    let mut table = Table::new(&function.values, None);
    edits.into_iter().for_each(|(inst, edit)| table[inst] = Some(edit));
    function.rewrite(|b, inst| table[inst].map_or(Rewrite::Keep, |edit| apply(b, inst, edit)));
}

/// Inserts an instruction that only marks a place for [`edit_each`], which must remove it. It moves the later places of
/// its block.
pub(crate) fn mark(function: &mut Function, place: Place, origin: Origin) -> Value {
    let marker = function.new_value(Op::Undef, Type::Void, &[], origin);
    let block = function.layout[place.position];
    function[block].insts.insert(place.index, marker);
    marker
}

pub(crate) trait Build {
    fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self));
    /// What `body` gives, in the lanes that run it, and `otherwise` in the others.
    fn when_or(&mut self, condition: Value, otherwise: Value, body: impl FnMut(&mut Self) -> Value) -> Value;
    /// What `arm` gives in each lane. It is called to build the code for either outcome of the condition.
    fn either(&mut self, condition: Value, arm: impl FnMut(&mut Self, bool) -> Value) -> Value;
    fn word(&mut self, value: u32) -> Value;
    fn load(&mut self, memory: MemoryId, index: Value) -> Value;
    fn store(&mut self, memory: MemoryId, index: Value, value: Value);
    fn atomic(&mut self, op: AtomicOp, memory: MemoryId, ordering: Ordering, args: &[Value]) -> Value;
    fn identity(&mut self, op: BinaryOp, ty: Type) -> Value;
    /// Whether combining an element with `total` could change it.
    fn is_not_identity(&mut self, op: BinaryOp, total: Value) -> Value;
    fn bits_of(&mut self, value: Value) -> Value;
    fn negated(&mut self, value: Value) -> Value;
}

impl Build for Builder<'_> {
    fn when(&mut self, condition: Value, body: impl FnOnce(&mut Self)) {
        let (inside, after) = (self.function.new_block(), self.function.new_block());
        self.branch(condition, Edge::new(inside, &[]), Edge::new(after, &[]));
        self.start(inside);
        body(self);
        self.jump(after, &[]);
        self.start(after);
    }

    fn when_or(&mut self, condition: Value, otherwise: Value, mut body: impl FnMut(&mut Self) -> Value) -> Value {
        self.either(condition, |b, holds| if holds { body(b) } else { otherwise })
    }

    fn either(&mut self, condition: Value, mut arm: impl FnMut(&mut Self, bool) -> Value) -> Value {
        let [first, second, after] = [(); 3].map(|()| self.function.new_block());
        self.branch(condition, Edge::new(first, &[]), Edge::new(second, &[]));
        self.start(first);
        let result = arm(self, true);
        self.jump(after, &[result]);
        self.start(second);
        let result = arm(self, false);
        self.jump(after, &[result]);
        self.start(after);
        self.function.add_block_param(after, self.function[result].ty, self.origin)
    }

    fn word(&mut self, value: u32) -> Value {
        self.constant(Type::I32, value.into())
    }

    fn load(&mut self, memory: MemoryId, index: Value) -> Value {
        self.append(Op::Load(memory), self.function[memory].element.value_type(), &[index])
    }

    fn store(&mut self, memory: MemoryId, index: Value, value: Value) {
        self.append(Op::Store(memory), Type::Void, &[index, value]);
    }

    fn atomic(&mut self, op: AtomicOp, memory: MemoryId, ordering: Ordering, args: &[Value]) -> Value {
        let ty = if op == AtomicOp::Store { Type::Void } else { self.function[memory].element.value_type() };
        self.append(Op::Atomic(op, memory, ordering), ty, args)
    }

    fn identity(&mut self, op: BinaryOp, ty: Type) -> Value {
        self.constant(ty, op.identity(ty).expect("the operators that are combined have an identity"))
    }

    fn is_not_identity(&mut self, op: BinaryOp, total: Value) -> Value {
        if matches!(op, BinaryOp::FMin | BinaryOp::FMax) {
            return self.compare(Comparison::FEq, total, total);
        }
        let identity = self.identity(op, self.function[total].ty);
        let (total, identity) = (self.bits_of(total), self.bits_of(identity));
        self.compare(Comparison::Ne, total, identity)
    }

    fn bits_of(&mut self, value: Value) -> Value {
        match self.function[value].ty {
            Type::F32 => self.unary(UnaryOp::Bitcast, Type::I32, value),
            Type::F64 => self.unary(UnaryOp::Bitcast, Type::I64, value),
            _ => value,
        }
    }

    fn negated(&mut self, value: Value) -> Value {
        let ty = self.function[value].ty;
        if ty.is_float() {
            // A constant stays one, which may save the guard against denormals.
            return match self.function.as_constant(value) {
                Some(bits) => self.constant(ty, gk_ssa::eval::unary(UnaryOp::FNeg, ty, ty, bits)),
                None => self.unary(UnaryOp::FNeg, ty, value),
            };
        }
        let zero = self.constant(ty, 0);
        self.binary(BinaryOp::Sub, zero, value)
    }
}
