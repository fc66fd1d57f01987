//! A running total that stands in for the atomics on one element until it is issued.

use gk_ssa::{AtomicOp, BinaryOp, Builder, Function, MemoryId, Op, Ordering, Scalar, Space, Type, Value};
use smallvec::SmallVec;

use crate::build::Build;
use crate::context::{Context, add_memory, shared_bytes};
use crate::facts::Site;
use crate::recipe::Recipe;

/// How an operand of the atomics gets to where the total is issued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Carried {
    Recomputed(Recipe),
    /// Each atomic writes it to a cell.
    Stored(Value),
}

/// The atomics that share a total.
#[derive(Clone, Debug)]
pub(crate) struct Bundle {
    pub(crate) memory: MemoryId,
    pub(crate) op: AtomicOp,
    pub(crate) index: Carried,
    /// What a swap stores. Its total only says whether it ran.
    pub(crate) swapped: Option<Carried>,
    pub(crate) sites: SmallVec<Site, 1>,
}

impl Bundle {
    pub(crate) fn accepts(&self, other: &Bundle) -> bool {
        (self.memory, self.op, &self.index, &self.swapped) == (other.memory, other.op, &other.index, &other.swapped)
    }

    /// The operator that totals are combined with.
    pub(crate) fn operator(&self) -> BinaryOp {
        if let AtomicOp::Update(operator) = self.op { operator } else { BinaryOp::Or }
    }

    pub(crate) fn total_element(&self, function: &Function) -> Scalar {
        if self.op == AtomicOp::Swap { Scalar::U32 } else { function[self.memory].element }
    }

    pub(crate) fn registers(&self, function: &Function) -> u32 {
        function[self.memory].element.size() / 4 + u32::from(self.op == AtomicOp::Swap)
    }

    /// The shared memory that its cells take, if that is where they are.
    pub(crate) fn cell_bytes(&self) -> u32 {
        let carried = [Some(&self.index), self.swapped.as_ref()];
        let cells = carried.iter().filter(|carried| matches!(carried, Some(Carried::Stored(_))));
        cells.count() as u32 * shared_bytes(Scalar::U64, 1)
    }
}

pub(crate) struct Accumulator<'a> {
    pub(crate) bundle: &'a Bundle,
    total: MemoryId,
    index_cell: Option<MemoryId>,
    swapped_cell: Option<MemoryId>,
}

impl<'a> Accumulator<'a> {
    /// `cells` is the space for what is [`Carried::Stored`].
    pub(crate) fn new(function: &mut Function, bundle: &'a Bundle, cells: Space) -> Self {
        let element = bundle.total_element(function);
        let total = add_memory(function, bundle.memory, "total", element, Space::Private { len: 1 });
        let mut cell = |carried: &Carried, role| {
            let &Carried::Stored(value) = carried else { return None };
            let element = match function[value].ty {
                Type::F32 => Scalar::F32,
                Type::F64 => Scalar::F64,
                Type::I64 => Scalar::U64,
                _ => Scalar::U32,
            };
            Some(add_memory(function, bundle.memory, role, element, cells))
        };
        let index_cell = cell(&bundle.index, "index");
        let swapped_cell = bundle.swapped.as_ref().and_then(|swapped| cell(swapped, "value"));
        Accumulator { bundle, total, index_cell, swapped_cell }
    }

    pub(crate) fn clear(&self, b: &mut Builder<'_>) {
        let identity = b.identity(self.bundle.operator(), b.function[self.total].element.value_type());
        write_cell(b, self.total, identity);
        // So that the cell is defined on every path.
        if let Some(cell) = self.swapped_cell.filter(|&cell| is_private(b, cell)) {
            let zero = b.constant(b.function[cell].element.value_type(), 0);
            write_cell(b, cell, zero);
        }
    }

    /// Does what the atomic would have done, to the total.
    pub(crate) fn absorb(&self, b: &mut Builder<'_>, atomic: Value) {
        let (op, index, operand) = (b.function[atomic].op, b.function[atomic].args[0], b.function[atomic].args[1]);
        let total = if let Op::Atomic(AtomicOp::Update(operator), ..) = op {
            let before = self.total(b);
            b.binary(operator, before, operand)
        } else {
            b.word(1)
        };
        write_cell(b, self.total, total);
        for (cell, value) in [(self.index_cell, index), (self.swapped_cell, operand)] {
            cell.into_iter().for_each(|cell| write_cell(b, cell, value));
        }
    }

    pub(crate) fn total(&self, b: &mut Builder<'_>) -> Value {
        read_cell(b, self.total)
    }

    /// Issues the one atomic, which only a thread that knows some site to have run may do.
    pub(crate) fn issue(&self, b: &mut Builder<'_>, context: &mut Context<'_>, total: Value) -> Value {
        let Bundle { memory, op, index, swapped, sites } = self.bundle;
        b.origin = b.function[sites[0].atomic].origin;
        let mut fetch = |carried: &Carried, cell: Option<MemoryId>| match carried {
            Carried::Recomputed(recipe) => recipe.build(b, &[]),
            Carried::Stored(_) => read_cell(b, cell.expect("a stored operand has a cell")),
        };
        let index = fetch(index, self.index_cell);
        let operand = swapped.as_ref().map_or(total, |swapped| fetch(swapped, self.swapped_cell));
        let atomic = b.atomic(*op, *memory, Ordering::Relaxed, &[index, operand]);
        sites.iter().for_each(|site| context.replace(site.atomic, atomic));
        atomic
    }
}

fn is_private(b: &Builder<'_>, cell: MemoryId) -> bool {
    matches!(b.function[cell].space, Space::Private { .. })
}

fn read_cell(b: &mut Builder<'_>, cell: MemoryId) -> Value {
    let zero = b.word(0);
    b.load(cell, zero)
}

fn write_cell(b: &mut Builder<'_>, cell: MemoryId, value: Value) {
    let zero = b.word(0);
    if is_private(b, cell) {
        b.store(cell, zero, value);
    } else {
        b.atomic(AtomicOp::Store, cell, Ordering::Relaxed, &[zero, value]);
    }
}
