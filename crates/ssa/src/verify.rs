//! Checks all that a pass may assume about a function.
//!
//! - The group's shape is legal, every buffer belongs to one parameter, and arrays are neither empty nor absurd.
//! - The layout lists each block once, and every edge leads to one of them, but not to the entry.
//! - Each value is defined once, by a definition that dominates its uses.
//! - Operands, edge arguments and results have the number and the types that [`Op`] documents.
//! - In [`Form::Structured`], the layout obeys that form's rules, and nothing is opaque.

mod structure;
mod types;

use std::fmt;

pub(crate) use types::implied_type;

use crate::graph::{Dominators, Graph};
use crate::{Block, Form, Function, Op, Origin, ParamKind, Space, Table, Terminator, Type, Value, ValueData};

const MAX_GROUP_SIZE: u64 = 1024;

/// With this, sizes and offsets in arrays fit an `i32`.
const MAX_ARRAY_BYTES: u64 = i32::MAX as u64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VerifyError {
    pub message: String,
    /// Of the instruction, terminator or memory at fault.
    pub origin: Origin,
    /// The position of the block at fault, which is its number in the text form.
    pub block: Option<u32>,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.block.map_or(Ok(()), |position| write!(f, ", in b{position}"))
    }
}

impl std::error::Error for VerifyError {}

type Result<T = ()> = std::result::Result<T, VerifyError>;

fn fail<T>(origin: Origin, block: Option<u32>, message: impl Into<String>) -> Result<T> {
    Err(VerifyError { message: message.into(), origin, block })
}

pub fn verify(function: &Function) -> Result {
    check_signature(function)?;
    let graph = graph_of_positions(function)?;
    if function.form == Form::Structured {
        structure::check(function, &graph)?;
    }
    let verifier = Verifier { function, definitions: definitions(function)?, dominators: Dominators::new(&graph) };
    (0..).zip(&function.layout).try_for_each(|(position, &block)| verifier.check_block(position, block))
}

fn check_signature(function: &Function) -> Result {
    let threads = function.group_size.map(|sizes| sizes.into_iter().map(u64::from).fold(1, u64::saturating_mul));
    if !threads.map_or(function.form == Form::Free, |threads| (1..=MAX_GROUP_SIZE).contains(&threads)) {
        return fail(Origin::UNKNOWN, None, format!("a group has from 1 to {MAX_GROUP_SIZE} threads"));
    }
    let mut owners = Table::new(&function.memories, 0);
    for param in &function.params {
        if let ParamKind::Buffer(memory) = param.kind {
            owners[memory] += 1;
        }
    }
    let mut bytes = 0;
    for (id, memory) in function.memories.iter() {
        if owners[id] != u32::from(matches!(memory.space, Space::Global { .. })) {
            return fail(memory.origin, None, "a buffer belongs to one parameter, and an array to none");
        }
        if let Space::Shared { len } | Space::Private { len } = memory.space {
            bytes += u64::from(len) * u64::from(memory.element.size());
            if len == 0 || bytes > MAX_ARRAY_BYTES {
                return fail(memory.origin, None, "an array is not empty, and all together take less than 2 GiB");
            }
        }
    }
    Ok(())
}

/// The control-flow graph, with each block numbered by its place in the layout.
fn graph_of_positions(function: &Function) -> Result<Graph> {
    let Some(&entry) = function.layout.first() else { return fail(Origin::UNKNOWN, None, "there are no blocks") };
    if let Some(&param) = function[entry].params.first() {
        return fail(function[param].origin, Some(0), "the entry block has a parameter");
    }
    let mut positions = Table::new(&function.blocks, None);
    for (position, &block) in (0..).zip(&function.layout) {
        if positions[block].replace(position).is_some() {
            return fail(function[block].origin, Some(position), "a block is in the layout twice");
        }
    }
    let mut edges = Vec::with_capacity(2 * function.layout.len());
    for (from, &block) in (0..).zip(&function.layout) {
        for edge in function[block].terminator.edges() {
            match positions[edge.target] {
                None => return fail(function[block].origin, Some(from), "an edge leaves the layout"),
                Some(0) => return fail(function[block].origin, Some(from), "an edge leads to the entry block"),
                Some(to) => edges.push((from, to)),
            }
        }
    }
    Ok(Graph::new(function.layout.len(), &edges))
}

/// A place in a function: a block's position, and an index into its parameters followed by its instructions.
#[derive(Clone, Copy)]
struct Point {
    block: u32,
    index: u32,
}

fn definitions(function: &Function) -> Result<Table<Value, Option<Point>>> {
    let mut definitions = Table::new(&function.values, None);
    for (position, &block) in (0..).zip(&function.layout) {
        let params = &function[block].params;
        for (index, &value) in (0..).zip(params.iter().chain(&function[block].insts)) {
            let ValueData { op, origin, .. } = function[value];
            if definitions[value].replace(Point { block: position, index }).is_some() {
                return fail(origin, Some(position), format!("`{op}` is in the layout twice"));
            }
            if op.is_floating() || (op == Op::BlockParam) != (index < params.len() as u32) {
                let role = if index < params.len() as u32 { "a block's parameter" } else { "an instruction" };
                return fail(origin, Some(position), format!("`{op}` cannot be {role}"));
            }
        }
    }
    Ok(definitions)
}

/// Foreign IR does not call its instructions opaque.
fn subject(op: Op) -> String {
    if let Op::Opaque(_) = op { "this instruction".to_owned() } else { format!("`{op}`") }
}

struct Verifier<'f> {
    function: &'f Function,
    definitions: Table<Value, Option<Point>>,
    dominators: Dominators,
}

impl Verifier<'_> {
    fn check_block(&self, position: u32, block: Block) -> Result {
        let (function, data) = (self.function, &self.function[block]);
        for (index, &value) in (0..).zip(data.params.iter().chain(&data.insts)) {
            let ValueData { op, ref args, origin, .. } = function[value];
            (args.iter().try_for_each(|&arg| self.check_use(arg, Point { block: position, index })))
                .and_then(|()| types::check(function, value))
                .or_else(|problem| fail(origin, Some(position), format!("{} {problem}", subject(op))))?;
        }
        let end = Point { block: position, index: u32::MAX };
        (data.terminator.operands().try_for_each(|operand| self.check_use(operand, end)))
            .and_then(|()| self.check_terminator(&data.terminator))
            .or_else(|problem| fail(data.origin, Some(position), format!("the terminator {problem}")))
    }

    fn check_use(&self, value: Value, at: Point) -> types::Result {
        let ValueData { op, ty, .. } = self.function[value];
        if op.is_floating() {
            return types::check(self.function, value).map_err(|problem| format!("uses `{op}`, which {problem}"));
        }
        let problem = match self.definitions[value] {
            None => "is in no block",
            Some(_) if ty == Type::Void => "gives none",
            Some(definition) if definition.block == at.block && definition.index >= at.index => {
                // In unreachable code, an instruction may even use itself.
                if self.dominators.is_reachable(at.block) { "does not come before it" } else { return Ok(()) }
            }
            Some(definition) if !self.dominators.dominates(definition.block, at.block) => "does not dominate it",
            Some(_) => return Ok(()),
        };
        Err(format!("uses a value whose definition {problem}"))
    }

    fn check_terminator(&self, terminator: &Terminator) -> types::Result {
        let function = self.function;
        match terminator {
            Terminator::Branch(condition, _) if function[*condition].ty != Type::Bool => {
                return Err(format!("branches on {}, not on bool", function[*condition].ty));
            }
            Terminator::Switch(_, edges) if edges.is_empty() => return Err("has no edges to switch between".to_owned()),
            _ => {}
        }
        for edge in terminator.edges() {
            let params = &function[edge.target].params;
            if !edge.args.iter().map(|&arg| function[arg].ty).eq(params.iter().map(|&param| function[param].ty)) {
                let (given, taken) = (types::list(function, &edge.args), types::list(function, params));
                return Err(format!("passes ({given}) to a block that takes ({taken})"));
            }
        }
        Ok(())
    }
}
