//! Gives each node of a [`Body`] its type and meaning. This file has the order of the work; see its modules for the rules.

mod calls;
mod control;
mod evaluate;
mod expressions;
mod names;
mod patterns;
mod unify;

use std::sync::Arc;

use gk_ssa::{Ordering, Scalar, Strategy, Table};
use gk_syntax::{Code, Diagnostic, ItemKind, MAX_DIAGNOSTICS_PER_ITEM};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::unify::{Term, Variables};
use crate::builtins::Builtin;
use crate::{Body, Node, NodeId, Signature, Ty};

/// In bytes, for each thread. It holds for constant arrays too.
pub const MAX_PRIVATE_ARRAY_SIZE: u64 = 64 << 10;
/// In bytes. Every target has less, and says so when a kernel is compiled for it.
pub const MAX_SHARED_ARRAY_SIZE: u64 = 16 << 20;
const DEFAULT_GROUP_SIZE: [u32; 3] = [256, 1, 1];
const MAX_GROUP_SIZE: u128 = 1024;

/// The other items of the file.
pub trait Environment {
    fn lookup(&self, name: &str) -> Option<Global<'_>>;

    /// The name of every item. Only an error asks for these.
    fn items(&self) -> Box<dyn Iterator<Item = (ItemKind, &str)> + '_>;
}

#[derive(Clone, Copy)]
pub enum Global<'a> {
    /// `None` if it has an error.
    Const(Option<&'a Constant>),
    Function(&'a Signature),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub ty: Ty,
    /// One for a scalar, or for an array whose elements are all alike.
    pub bits: Arc<[u64]>,
}

impl Constant {
    /// The bits of a scalar, or of an array's elements.
    pub fn elements(&self) -> impl Iterator<Item = u64> {
        (0..).map_while(|index| self.element(index))
    }

    pub fn element(&self, index: u64) -> Option<u64> {
        let length = if let Ty::Array { length, .. } = self.ty { length } else { 1 };
        (index < length.into()).then(|| self.bits[index as usize % self.bits.len()])
    }
}

/// What a node stands for, where the node alone does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    None,
    /// A literal, or a scalar constant.
    Bits(u64),
    /// The name of a constant array: an index into [`Typed::tables`].
    Table(u32),
    /// The name of a `fn`.
    Function,
    Builtin(&'static Builtin),
    Strategy(Strategy),
    Ordering(Ordering),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed {
    pub body: Arc<Body>,
    pub types: Table<NodeId, Ty>,
    pub meanings: Table<NodeId, Meaning>,
    pub tables: Vec<Constant>,
    /// A kernel's.
    pub group_size: [u32; 3],
    /// A constant's, unless it has an error.
    pub value: Option<Constant>,
    pub errors: Vec<Diagnostic<NodeId>>,
}

impl Typed {
    /// The names that are called, and are those of `fn`s.
    pub fn callees(&self) -> impl Iterator<Item = (NodeId, &str)> {
        self.body.global_names().filter(|&(id, _)| self.meanings[id] == Meaning::Function)
    }
}

pub fn check(body: &Arc<Body>, environment: &dyn Environment) -> Typed {
    let mut checker = Checker {
        body,
        environment,
        variables: Variables::default(),
        types: Table::new(&body.nodes, Ty::Error),
        meanings: Table::new(&body.nodes, Meaning::None),
        tables: Vec::new(),
        group_size: None,
        result: Ty::Unit,
        breaks: SmallVec::new(),
        known_locals: FxHashMap::default(),
        errors: Vec::new(),
    };
    let group_size = checker.group_size();
    checker.group_size = (body.kind == ItemKind::Kernel).then_some(group_size);
    let value = checker.item();
    let types = checker.finish();
    let Checker { meanings, tables, errors, .. } = checker;
    Typed { body: Arc::clone(body), types, meanings, tables, group_size, value, errors }
}

type Inferred = Ty<Term>;

struct Checker<'a> {
    body: &'a Body,
    environment: &'a dyn Environment,
    variables: Variables,
    types: Table<NodeId, Inferred>,
    meanings: Table<NodeId, Meaning>,
    tables: Vec<Constant>,
    /// In a kernel's body, where it is a constant.
    group_size: Option<[u32; 3]>,
    /// What `return` takes.
    result: Inferred,
    /// The loops and labelled blocks around this point, each with the type of its `break`s so far.
    breaks: SmallVec<(NodeId, Inferred), 4>,
    /// The values of the bindings inside constant expressions.
    known_locals: FxHashMap<NodeId, u64>,
    errors: Vec<Diagnostic<NodeId>>,
}

impl Checker<'_> {
    /// Gives the type that stands for what was wrong.
    #[cold]
    fn error(&mut self, error: Diagnostic<NodeId>) -> Inferred {
        if !self.has_enough_errors() {
            self.errors.push(error);
        }
        Ty::Error
    }

    fn has_enough_errors(&self) -> bool {
        self.errors.len() >= MAX_DIAGNOSTICS_PER_ITEM
    }

    fn group_size(&mut self) -> [u32; 3] {
        let sizes = &self.body[self.body.group_size];
        let Some(&first) = sizes.first() else { return DEFAULT_GROUP_SIZE };
        let mut shape = [1; 3];
        for (size, &id) in shape.iter_mut().zip(sizes) {
            let Some(value) = self.constant_integer(id) else { return DEFAULT_GROUP_SIZE };
            if !(1..=MAX_GROUP_SIZE as i128).contains(&value) {
                let message = format!("a group size must be from 1 to {MAX_GROUP_SIZE}, and this is {value}");
                self.error(Diagnostic::new(Code::BadAttribute, id, message));
                return DEFAULT_GROUP_SIZE;
            }
            *size = value as u32;
        }
        let threads: u128 = shape.iter().map(|&size| u128::from(size)).product();
        if threads > MAX_GROUP_SIZE {
            let message = format!("this group has {threads} threads, and the limit is {MAX_GROUP_SIZE}");
            self.error(Diagnostic::new(Code::BadAttribute, first, message));
            return DEFAULT_GROUP_SIZE;
        }
        shape
    }

    fn item(&mut self) -> Option<Constant> {
        let body = self.body;
        for &param in &body[body.params] {
            self.types[param] = self.written_type(body.binding(param).and_then(|param| param.ty)).unwrap_or(Ty::Error);
        }
        let result = self.written_type(body.result).unwrap_or(Ty::Unit);
        if body.kind == ItemKind::Const {
            self.result = Ty::Error;
            return self.constant(body.root, result);
        }
        self.result = result;
        self.demand(body.root, result);
        None
    }

    fn written_type(&mut self, id: Option<NodeId>) -> Option<Inferred> {
        let id = id?;
        self.types[id] = match self.body[id] {
            Node::ArrayType { element, length } => self.array_type(Term::Known(element), length),
            _ => Ty::written(self.body, id).map(Term::Known),
        };
        Some(self.types[id])
    }

    fn array_type(&mut self, element: Term, length: NodeId) -> Inferred {
        match self.constant_integer(length) {
            Some(value @ 1..=0xffff_ffff) => Ty::Array { element, length: value as u32 },
            Some(value) => {
                let message = format!("an array cannot have {value} elements");
                self.error(Diagnostic::new(Code::BadArrayLength, length, message))
            }
            None => Ty::Error,
        }
    }

    /// Gives the types that are still open their defaults, and makes the checks that had to wait for that.
    fn finish(&mut self) -> Table<NodeId, Ty> {
        self.variables.settle_bit_casts(0);
        let mut types = Table::new(&self.body.nodes, Ty::Error);
        for (id, node) in self.body.nodes.iter() {
            types[id] = self.settled(id);
            match (*node, types[id]) {
                (Node::Literal(literal), Ty::Scalar(scalar)) => self.finish_literal(id, literal, scalar),
                (Node::For(for_loop), _) => self.check_step(for_loop.step),
                (Node::Match { scrutinee, arms, .. }, _) => self.check_coverage(scrutinee, arms),
                (Node::Binding(_) | Node::Array(_) | Node::Repeat { .. }, Ty::Array { element, length }) => {
                    self.check_array_size(id, element, length);
                }
                _ => {}
            }
        }
        types
    }

    #[inline]
    fn settled(&mut self, id: NodeId) -> Ty {
        self.types[id].map(|term| self.variables.settled(term))
    }

    fn check_array_size(&mut self, id: NodeId, element: Scalar, length: u32) {
        let (space, limit) =
            if self.is_shared(id) { ("shared", MAX_SHARED_ARRAY_SIZE) } else { ("private", MAX_PRIVATE_ARRAY_SIZE) };
        let size = u64::from(length) * u64::from(element.size());
        // A variable and its initial value are one array.
        let follows_report = |last: &Diagnostic<NodeId>| last.at.into_raw().into_u32() + 1 == id.into_raw().into_u32();
        if size > limit && !self.errors.last().is_some_and(follows_report) {
            let message = format!("this array takes {size} bytes, and the limit for a {space} array is {limit}");
            self.error(Diagnostic::new(Code::BadArrayLength, id, message));
        }
    }
}
