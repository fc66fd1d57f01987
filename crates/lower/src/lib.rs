//! Lowers a typed kernel to structured SSA, inlining calls on the way. The result depends on no target.
//!
//! - `expressions`, `calls` and `memory` lower straight-line code; `control` lowers branches and loops.
//! - `join` is the SSA construction: each edge notes the values of the variables that its control structure assigns,
//!   and those that differ become block parameters.
//! - `origins` maps each [`Origin`] back to a node of a kernel or of an inlined function.
//!
//! Code with errors is lowered too, for the editor's sake: what makes no sense becomes an undefined value.

mod calls;
mod control;
mod expressions;
mod join;
mod memory;
mod origins;

use gk_hir::semantics::Emit;
use gk_hir::{Body, NodeId, Ty, Typed};
use gk_ssa::{Block, Form, Function, MemoryId, Op, Origin, Scalar, Terminator, Type, Value};
use gk_syntax::{Code, Diagnostic, MAX_DIAGNOSTICS_PER_ITEM};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::join::{Join, JoinId};
pub use crate::origins::{Origins, Site};

/// How large a kernel may be once its calls are inlined, in syntax nodes and in the values that its branches pass on.
pub const MAX_KERNEL_SIZE: u64 = 1 << 21;
/// How deep expressions may nest once calls are inlined.
pub const MAX_INLINED_NESTING: u32 = 512;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lowered {
    pub function: Function,
    pub origins: Origins,
    /// Each place that gives a value without computing it: the name of a variable, or a call.
    pub reads: Vec<Read>,
    /// Whether it has a barrier or a demand for uniformity, which take an analysis to check.
    pub has_demands: bool,
    /// As [`MAX_KERNEL_SIZE`] counts it.
    pub size: u64,
    pub errors: Vec<Diagnostic<Origin>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    pub origin: Origin,
    pub value: Value,
    pub block: Block,
}

/// `functions` finds a `fn` by its name.
pub fn lower<'a>(kernel: &'a Typed, functions: &'a dyn Fn(&str) -> Option<&'a Typed>) -> Lowered {
    let mut lowerer = Lowerer::new(kernel, functions);
    let exit = lowerer.new_join(Default::default(), None);
    lowerer.frame.exit = exit;
    lowerer.block(kernel.body.root);
    if lowerer.fall_into(exit, None).is_some() {
        lowerer.terminate(Body::HEADER, Terminator::Return);
    }
    let Some(refusal) = lowerer.refusal else { return lowerer.out };
    Lowered {
        errors: vec![refusal],
        origins: lowerer.out.origins,
        size: lowerer.out.size,
        ..Lowerer::new(kernel, functions).out
    }
}

/// What a binding holds at the point being lowered.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Slot {
    Unset,
    Value(Value),
    Memory(MemoryId),
}

/// The kernel, or one inlined call.
#[derive(Clone, Copy)]
struct Frame<'a> {
    typed: &'a Typed,
    body: &'a Body,
    first_origin: u32,
    first_slot: usize,
    /// Where `return` goes.
    exit: JoinId,
}

/// A loop or a labelled block.
#[derive(Clone, Copy)]
struct Target {
    node: NodeId,
    exit: JoinId,
    latch: JoinId,
}

struct Lowerer<'a> {
    functions: &'a dyn Fn(&str) -> Option<&'a Typed>,
    out: Lowered,
    /// The last block of the layout, or `None` where the code is unreachable.
    block: Option<Block>,
    /// That of the instructions being appended.
    origin: Origin,
    frame: Frame<'a>,
    /// The functions that are being inlined.
    callees: Vec<&'a Typed>,
    /// One for each node of the frame and of its callers.
    slots: Vec<Slot>,
    joins: Vec<Join>,
    targets: SmallVec<Target, 4>,
    /// The constant arrays that have been put in memory, by the address of their bits.
    tables: FxHashMap<*const u64, MemoryId>,
    depth: u32,
    /// Set once a limit is passed. From then on all code counts as unreachable.
    refusal: Option<Diagnostic<Origin>>,
}

impl<'a> Lowerer<'a> {
    /// Starts a function with the kernel's parameters and an empty entry block.
    fn new(typed: &'a Typed, functions: &'a dyn Fn(&str) -> Option<&'a Typed>) -> Self {
        let body = &*typed.body;
        let mut function = Function::new(body[body.name].to_owned(), Form::Structured, Some(typed.group_size));
        let entry = function.new_block();
        let (origins, reads) = (Origins::new(&typed.body), Vec::with_capacity(body.nodes.len() / 4));
        let mut lowerer = Lowerer {
            functions,
            out: Lowered { function, origins, reads, has_demands: false, size: 0, errors: Vec::new() },
            block: None,
            origin: Origin::UNKNOWN,
            frame: Frame { typed, body, first_origin: 0, first_slot: 0, exit: JoinId::default() },
            callees: Vec::new(),
            slots: vec![Slot::Unset; body.nodes.len()],
            joins: Vec::with_capacity(8),
            targets: SmallVec::new(),
            tables: FxHashMap::default(),
            depth: 0,
            refusal: None,
        };
        lowerer.start(entry);
        lowerer.spend(Body::HEADER, body.nodes.len());
        body[body.params].iter().for_each(|&param| lowerer.kernel_param(param));
        lowerer
    }

    fn kernel_param(&mut self, param: NodeId) {
        let (name, origin) = (self.name_of(param), self.origin_of(param));
        *self.slot(param) = match self.frame.typed.types[param] {
            Ty::Buffer { element, mutable } => {
                Slot::Memory(self.out.function.add_buffer_param(name, element, mutable, origin))
            }
            _ => {
                let scalar = self.scalar_of(param);
                Slot::Value(self.out.function.add_scalar_param(name, scalar))
            }
        };
    }

    fn name_of(&self, id: NodeId) -> String {
        self.frame.body.name_of(id).unwrap_or("array").to_owned()
    }

    #[inline]
    fn origin_of(&self, id: NodeId) -> Origin {
        Origin(self.frame.first_origin + id.into_raw().into_u32())
    }

    /// Gives what is appended next the origin of this node.
    #[inline]
    fn at(&mut self, id: NodeId) -> &mut Self {
        self.origin = self.origin_of(id);
        self
    }

    #[inline]
    fn slot(&mut self, binding: NodeId) -> &mut Slot {
        &mut self.slots[self.frame.first_slot + binding.into_raw().into_u32() as usize]
    }

    /// Any type will do for a node that has none.
    #[inline]
    fn scalar_of(&self, id: NodeId) -> Scalar {
        self.frame.typed.types[id].scalar().unwrap_or(Scalar::U32)
    }

    #[inline]
    fn type_of(&self, id: NodeId) -> Option<Type> {
        self.frame.typed.types[id].scalar().map(Scalar::value_type)
    }

    fn start(&mut self, block: Block) {
        self.out.function.layout.push(block);
        self.block = Some(block);
    }

    fn terminate(&mut self, id: NodeId, terminator: Terminator) {
        let origin = self.origin_of(id);
        if let Some(block) = self.block.take() {
            let block = &mut self.out.function[block];
            (block.terminator, block.origin) = (terminator, origin);
        }
    }

    #[cold]
    fn error(&mut self, error: Diagnostic<Origin>) {
        if self.out.errors.len() < MAX_DIAGNOSTICS_PER_ITEM {
            self.out.errors.push(error);
        }
    }

    #[cold]
    fn refuse(&mut self, error: Diagnostic<Origin>) {
        self.refusal.get_or_insert(error);
        self.block = None;
    }

    /// Counts toward the limit on size.
    #[inline]
    fn spend(&mut self, id: NodeId, amount: usize) {
        self.out.size += amount as u64;
        if self.out.size > MAX_KERNEL_SIZE && self.refusal.is_none() {
            let message = format!("this kernel is too large: the limit is {MAX_KERNEL_SIZE} nodes, with calls inlined");
            let error = Diagnostic::new(Code::TooMuchCode, Origin(0), message);
            self.refuse(error.with_label(self.origin_of(id), "it passes the limit here"));
        }
    }

    /// Runs `lower` one level deeper, unless the code is unreachable.
    #[inline]
    fn nested<T>(&mut self, id: NodeId, lower: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_INLINED_NESTING {
            self.refuse_depth(id);
        }
        self.block?;
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn refuse_depth(&mut self, id: NodeId) {
        let message =
            format!("this is nested too deeply: the limit is {MAX_INLINED_NESTING} levels, with calls inlined");
        self.refuse(Diagnostic::new(Code::TooDeep, self.origin_of(id), message));
    }
}

impl Emit for Lowerer<'_> {
    type Value = Value;

    #[inline]
    fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.out.function.constant(ty, bits)
    }

    #[inline]
    fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.out.function.new_value(op, ty, args, self.origin);
        if let Some(block) = self.block {
            self.out.function[block].insts.push(value);
        }
        self.out.has_demands |= matches!(op, Op::Barrier | Op::RequireUniform);
        value
    }
}
