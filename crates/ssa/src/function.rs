//! Functions, blocks and values.

use la_arena::{Arena, Idx};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Op, Scalar, Type};

pub type Value = Idx<ValueData>;
pub type Block = Idx<BlockData>;
pub type MemoryId = Idx<Memory>;
pub type Args = SmallVec<Value, 4>;

/// Where something came from: an index into a side table that the function's producer keeps, so that the IR holds no
/// text offsets. A pass gives what it creates the origin of what that replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin(pub u32);

impl Origin {
    pub const UNKNOWN: Origin = Origin(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The layout says which lanes run together: a wave always runs the earliest block that has lanes waiting, with
    /// all of those lanes. It follows these rules:
    ///
    /// - Every block is reachable, and the entry has no parameters and no predecessors.
    /// - Every edge goes forward, but for one edge in each loop, from its *latch* to its *header*.
    /// - A loop is the run of blocks from its header to its latch. That includes blocks on the way to a `break`, which
    ///   never reach the latch. Loops nest, share neither headers nor latches, and are entered at the header alone.
    /// - The two edges of a branch have different targets. Only the last block returns.
    Structured,
    /// Any graph, in any order after the entry. It can be analysed, but neither optimized nor compiled.
    Free,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub form: Form,
    /// `None` where the shape is not known, as in foreign IR.
    pub group_size: Option<[u32; 3]>,
    pub params: Vec<Param>,
    pub memories: Arena<Memory>,
    /// Holds removed values too: the live ones are those that the layout's blocks list or use.
    pub values: Arena<ValueData>,
    pub blocks: Arena<BlockData>,
    /// The live blocks, entry first.
    pub layout: Vec<Block>,
    /// Each constant exists once, so equal constants are equal values.
    floating: FxHashMap<(Type, Op), Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: String,
    pub kind: ParamKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    Scalar(Scalar),
    Buffer(MemoryId),
}

/// An array. A write to one memory never changes another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    pub name: String,
    pub element: Scalar,
    pub space: Space,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    Global { mutable: bool },
    Shared { len: u32 },
    Private { len: u32 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueData {
    pub op: Op,
    pub ty: Type,
    pub args: Args,
    pub origin: Origin,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockData {
    pub params: Args,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
    /// The origin of the terminator.
    pub origin: Origin,
}

/// An edge's arguments count as uses in its target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: Block,
    pub args: Args,
}

impl Edge {
    pub fn new(target: Block, args: &[Value]) -> Self {
        Edge { target, args: Args::from(args) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge if the condition holds.
    Branch(Value, [Edge; 2]),
    /// Takes an edge that the value decides. Only in [`Form::Free`].
    Switch(Value, Vec<Edge>),
    Return,
}

impl Terminator {
    pub fn condition(&self) -> Option<Value> {
        match self {
            Terminator::Branch(condition, _) | Terminator::Switch(condition, _) => Some(*condition),
            Terminator::Jump(_) | Terminator::Return => None,
        }
    }

    pub fn edges(&self) -> &[Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_ref(edge),
            Terminator::Branch(_, edges) => edges,
            Terminator::Switch(_, edges) => edges,
            Terminator::Return => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_mut(edge),
            Terminator::Branch(_, edges) => edges,
            Terminator::Switch(_, edges) => edges,
            Terminator::Return => &mut [],
        }
    }

    /// The condition, then the arguments of each edge.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        self.condition().into_iter().chain(self.edges().iter().flat_map(|edge| edge.args.iter().copied()))
    }

    pub fn map_operands(&mut self, mut map: impl FnMut(Value) -> Value) {
        if let Terminator::Branch(condition, _) | Terminator::Switch(condition, _) = self {
            *condition = map(*condition);
        }
        for arg in self.edges_mut().iter_mut().flat_map(|edge| &mut edge.args) {
            *arg = map(*arg);
        }
    }
}

impl Function {
    /// A function with no blocks yet.
    pub fn new(name: String, form: Form, group_size: Option<[u32; 3]>) -> Self {
        Function {
            name,
            form,
            group_size,
            params: Vec::new(),
            memories: Arena::new(),
            values: Arena::with_capacity(64),
            blocks: Arena::with_capacity(8),
            layout: Vec::new(),
            floating: FxHashMap::default(),
        }
    }

    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    /// A block that returns, and is not yet in the layout.
    pub fn new_block(&mut self) -> Block {
        let (params, insts) = (Args::new(), Vec::new());
        self.blocks.alloc(BlockData { params, insts, terminator: Terminator::Return, origin: Origin::UNKNOWN })
    }

    /// An instruction that is not yet in a block.
    pub fn new_value(&mut self, op: Op, ty: Type, args: &[Value], origin: Origin) -> Value {
        self.values.alloc(ValueData { op, ty, args: Args::from(args), origin })
    }

    pub fn add_block_param(&mut self, block: Block, ty: Type, origin: Origin) -> Value {
        let param = self.new_value(Op::BlockParam, ty, &[], origin);
        self.blocks[block].params.push(param);
        param
    }

    /// Drops the bits that the type does not have.
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.intern(ty, Op::Const(bits & ty.mask()))
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.intern(ty, Op::Undef)
    }

    pub fn add_scalar_param(&mut self, name: String, scalar: Scalar) -> Value {
        let op = Op::Param(self.params.len() as u32);
        self.params.push(Param { name, kind: ParamKind::Scalar(scalar) });
        self.intern(scalar.value_type(), op)
    }

    pub fn add_buffer_param(&mut self, name: String, element: Scalar, mutable: bool, origin: Origin) -> MemoryId {
        let memory =
            self.memories.alloc(Memory { name: name.clone(), element, space: Space::Global { mutable }, origin });
        self.params.push(Param { name, kind: ParamKind::Buffer(memory) });
        memory
    }

    fn intern(&mut self, ty: Type, op: Op) -> Value {
        let data = || ValueData { op, ty, args: Args::new(), origin: Origin::UNKNOWN };
        *self.floating.entry((ty, op)).or_insert_with(|| self.values.alloc(data()))
    }

    pub fn as_constant(&self, value: Value) -> Option<u64> {
        match self[value].op {
            Op::Const(bits) => Some(bits),
            _ => None,
        }
    }

    /// Every instruction with its block, in layout order.
    pub fn instructions(&self) -> impl Iterator<Item = (Block, Value)> {
        self.layout.iter().flat_map(|&block| self[block].insts.iter().map(move |&inst| (block, inst)))
    }

    /// Where each argument lies in the kernel's argument block, and where the last one ends: C's layout, with 8-byte
    /// pointers.
    pub fn argument_offsets(&self) -> (Vec<u32>, u32) {
        let mut end = 0u32;
        let place = |param: &Param| {
            let size = param.kind.size();
            end = end.next_multiple_of(size) + size;
            end - size
        };
        (self.params.iter().map(place).collect(), end)
    }
}

impl ParamKind {
    pub fn size(self) -> u32 {
        match self {
            ParamKind::Scalar(scalar) => scalar.size(),
            ParamKind::Buffer(_) => 8,
        }
    }
}

macro_rules! index_by {
    ($($data:ty => $field:ident),*) => {$(
        impl std::ops::Index<Idx<$data>> for Function {
            type Output = $data;

            #[inline]
            fn index(&self, id: Idx<$data>) -> &$data {
                &self.$field[id]
            }
        }

        impl std::ops::IndexMut<Idx<$data>> for Function {
            #[inline]
            fn index_mut(&mut self, id: Idx<$data>) -> &mut $data {
                &mut self.$field[id]
            }
        }
    )*};
}

index_by!(ValueData => values, BlockData => blocks, Memory => memories);
