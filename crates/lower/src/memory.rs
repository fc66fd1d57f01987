//! Lowers buffers and arrays.

use gk_hir::semantics::Emit;
use gk_hir::{BindingKind, Constant, Meaning, Node, NodeId, Scalars, Ty};
use gk_ssa::{BinaryOp, Comparison, Edge, Memory, MemoryId, Op, Scalar, Space, Terminator, Type, Value};

use crate::{Lowerer, Slot};

/// Up to this length an array is filled by a store for each element, which lets it stay in registers.
const LONGEST_UNROLLED_FILL: u32 = 256;

impl<'a> Lowerer<'a> {
    /// The memory that an expression of a buffer or array type stands for.
    pub(crate) fn memory(&mut self, id: NodeId) -> Option<MemoryId> {
        if let Some(table) = self.table(id) {
            return self.table_memory(id, table);
        }
        match self.frame.body[id] {
            Node::Local(binding) => match *self.slot(binding) {
                Slot::Memory(memory) => Some(memory),
                _ => None,
            },
            Node::Ref { operand, .. } => self.nested(id, |this| this.memory(operand)),
            Node::Block { statements, tail } => self.nested(id, |this| {
                this.statements(statements);
                this.memory(tail?)
            }),
            Node::Array(_) | Node::Repeat { .. } => self.nested(id, |this| {
                let memory = this.new_array(id)?;
                this.fill(memory, id).and(Some(memory))
            }),
            _ => self.expr(id).and(None),
        }
    }

    /// The same, if it can serve as a buffer of this type.
    pub(crate) fn buffer(&mut self, id: NodeId, ty: Ty) -> Slot {
        let memory = self.memory(id).filter(|&memory| {
            let Memory { element, space, .. } = self.out.function[memory];
            let is_writable = space != Space::Global { mutable: false };
            matches!(ty, Ty::Buffer { element: needed, mutable } if element == needed && (is_writable || !mutable))
        });
        memory.map_or(Slot::Unset, Slot::Memory)
    }

    /// The memory and the index of an element of this type.
    pub(crate) fn element(
        &mut self,
        base: NodeId,
        index: NodeId,
        scalar: Scalar,
        writes: bool,
    ) -> Option<(MemoryId, Value)> {
        let Slot::Memory(memory) = self.buffer(base, Ty::Buffer { element: scalar, mutable: writes }) else {
            return None;
        };
        let (scalar, value) = self.typed_operand(index);
        // A buffer may be so long that a negative index, taken as unsigned, would lie in it.
        if scalar == Scalar::I32 && matches!(self.out.function[memory].space, Space::Global { .. }) {
            return Some((memory, self.at(index).cast(scalar, Scalar::I64, value)?));
        }
        Some((memory, if Scalars::ANY_INTEGER.contains(scalar) { value } else { self.conform(None, Type::I32) }))
    }

    pub(crate) fn load(&mut self, id: NodeId, base: NodeId, index: NodeId) -> Option<Value> {
        let scalar = self.frame.typed.types[id].scalar()?;
        if let Meaning::Bits(index) = self.frame.typed.meanings[index]
            && let Some(bits) = self.table(base).and_then(|table| table.element(index))
        {
            return Some(self.constant(scalar.value_type(), bits));
        }
        let (memory, index) = self.element(base, index, scalar, false)?;
        Some(self.at(id).emit(Op::Load(memory), scalar.value_type(), &[index]))
    }

    fn table(&self, id: NodeId) -> Option<&'a Constant> {
        let Meaning::Table(table) = self.frame.typed.meanings[id] else { return None };
        Some(&self.frame.typed.tables[table as usize])
    }

    /// A constant array is a private one, filled in the entry block.
    fn table_memory(&mut self, id: NodeId, table: &'a Constant) -> Option<MemoryId> {
        let key = table.bits.as_ptr();
        if let Some(&memory) = self.tables.get(&key) {
            return Some(memory);
        }
        let (memory, block) = (self.new_array(id)?, self.block?);
        self.tables.insert(key, memory);
        self.block = Some(self.out.function.entry());
        let values = self.constants(table, memory);
        self.store_each(id, memory, &values);
        self.block = self.block.and(Some(block));
        Some(memory)
    }

    /// `None` for what is not an array, and for a private one past the limit, which would take too long to fill.
    fn new_array(&mut self, id: NodeId) -> Option<MemoryId> {
        let Ty::Array { element, length: len } = self.frame.typed.types[id] else { return None };
        let space = match self.frame.body.binding(id) {
            Some(binding) if binding.kind == BindingKind::Shared => Space::Shared { len },
            _ if u64::from(len) <= gk_hir::MAX_PRIVATE_ARRAY_SIZE => Space::Private { len },
            _ => return None,
        };
        let memory = Memory { name: self.name_of(id), element, space, origin: self.origin_of(id) };
        Some(self.out.function.memories.alloc(memory))
    }

    pub(crate) fn declare_array(&mut self, binding: NodeId, value: Option<NodeId>) -> Option<()> {
        let memory = self.new_array(binding)?;
        *self.slot(binding) = Slot::Memory(memory);
        self.fill(memory, value?)
    }

    /// Stores the elements of an array expression. All are computed before any is stored.
    pub(crate) fn fill(&mut self, memory: MemoryId, source: NodeId) -> Option<()> {
        let Memory { element, space: Space::Private { len }, .. } = self.out.function[memory] else { return None };
        if self.frame.typed.types[source] != (Ty::Array { element, length: len }) {
            return None;
        }
        let ty = element.value_type();
        match (self.frame.body[source], self.table(source)) {
            (_, Some(table)) => {
                let values = self.constants(table, memory);
                self.store_each(source, memory, &values);
            }
            (Node::Array(elements), _) => {
                let values: Vec<_> = self.frame.body[elements].iter().map(|&it| self.operand(it, ty)).collect();
                self.store_each(source, memory, &values);
            }
            (Node::Repeat { value, .. }, _) => {
                let value = self.operand(value, ty);
                self.store_all(source, memory, len, |_, _| value);
            }
            _ => {
                let from = self.memory(source)?;
                self.store_all(source, memory, len, |this, index| this.emit(Op::Load(from), ty, &[index]));
            }
        }
        Some(())
    }

    fn constants(&mut self, table: &Constant, memory: MemoryId) -> Vec<Value> {
        let ty = self.out.function[memory].element.value_type();
        table.elements().map(|bits| self.constant(ty, bits)).collect()
    }

    fn store_each(&mut self, at: NodeId, memory: MemoryId, values: &[Value]) {
        self.store_unrolled(at, memory, values.len() as u32, |_, position, _| values[position as usize]);
    }

    fn store_unrolled(
        &mut self,
        at: NodeId,
        memory: MemoryId,
        length: u32,
        element: impl Fn(&mut Self, u32, Value) -> Value,
    ) {
        self.at(at).spend(at, length as usize);
        for position in 0..length {
            let index = self.constant(Type::I32, position.into());
            let value = element(self, position, index);
            self.emit(Op::Store(memory), Type::Void, &[index, value]);
        }
    }

    /// Stores `element(index)` at every index.
    fn store_all(&mut self, at: NodeId, memory: MemoryId, length: u32, element: impl Fn(&mut Self, Value) -> Value) {
        if length <= LONGEST_UNROLLED_FILL {
            return self.store_unrolled(at, memory, length, |this, _, index| element(this, index));
        }
        if self.block.is_none() {
            return;
        }
        let [zero, one, end] = [0, 1, length].map(|number| self.constant(Type::I32, number.into()));
        let (header, exit) = (self.out.function.new_block(), self.out.function.new_block());
        let origin = self.at(at).origin;
        let index = self.out.function.add_block_param(header, Type::I32, origin);
        self.terminate(at, Terminator::Jump(Edge::new(header, &[zero])));
        self.start(header);
        let value = element(self, index);
        self.emit(Op::Store(memory), Type::Void, &[index, value]);
        let next = self.emit(Op::Binary(BinaryOp::Add), Type::I32, &[index, one]);
        let goes_on = self.emit(Op::Compare(Comparison::ULt), Type::Bool, &[next, end]);
        self.terminate(at, Terminator::Branch(goes_on, [Edge::new(header, &[next]), Edge::new(exit, &[])]));
        self.start(exit);
    }
}
