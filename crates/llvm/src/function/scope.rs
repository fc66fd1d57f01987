//! A function under construction, with its local names. A name may be used before it is defined.

use std::borrow::Cow;
use std::ops::Range;

use gk_ssa::graph::Lists;
use gk_ssa::{Args, Block, Function, Op, OpaqueRule, Origin, Parsed, Table, Type, Value};
use rustc_hash::FxHashMap;

use crate::lexer::{Result, error, unquote};
use crate::syntax::{LlvmType, Operand};

/// A value's or a block's name, without its `%`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'t> {
    Named(&'t str),
    Numbered(u32),
}

impl<'t> Key<'t> {
    fn new(name: &'t str) -> Self {
        name.parse().map_or_else(|_| Key::Named(unquote(name)), Key::Numbered)
    }
}

#[derive(Clone, Copy)]
enum Local {
    Value(Value),
    Block(Block),
}

struct PhiInput {
    phi: Value,
    block: Block,
    from: Block,
    value: Value,
}

pub(super) struct Scope<'t> {
    pub out: Parsed<'t>,
    /// In the order of the text.
    phi_inputs: Vec<PhiInput>,
    locals: FxHashMap<Key<'t>, Local>,
    /// Each name that was used before its definition, if it has one.
    early_uses: Vec<(Local, Range<usize>)>,
    /// By their text. They are put at the start of the entry block.
    constants: FxHashMap<(Type, &'t str), Value>,
    entry_constants: Vec<Value>,
    next_number: u32,
}

impl<'t> Scope<'t> {
    pub fn new(function: Function) -> Self {
        let (phi_inputs, locals, early_uses, constants, entry_constants) = Default::default();
        let out = Parsed { function, labels: Vec::new() };
        Scope { out, phi_inputs, locals, early_uses, constants, entry_constants, next_number: 0 }
    }

    /// Types matter only where the group's shape is known.
    pub fn type_of(&self, ty: LlvmType) -> Type {
        if self.out.function.group_size.is_some() { ty.modelled() } else { Type::Opaque }
    }

    /// A value that is not defined yet has no origin.
    fn mention_value(&mut self, key: Key<'t>, range: &Range<usize>, is_use: bool) -> Result<Value> {
        let local = self.locals.entry(key).or_insert_with(|| {
            let op = Op::Opaque(OpaqueRule::Operands);
            let local = Local::Value(self.out.function.new_value(op, Type::Opaque, &[], Origin::UNKNOWN));
            self.early_uses.extend(is_use.then(|| (local, range.clone())));
            local
        });
        match *local {
            Local::Value(value) => Ok(value),
            Local::Block(_) => Err(error(range.clone(), "this name belongs to a block")),
        }
    }

    fn mention_block(&mut self, key: Key<'t>, range: &Range<usize>, is_use: bool) -> Result<Block> {
        let local = self.locals.entry(key).or_insert_with(|| {
            let local = Local::Block(self.out.function.new_block());
            self.early_uses.extend(is_use.then(|| (local, range.clone())));
            local
        });
        match *local {
            Local::Block(block) => Ok(block),
            Local::Value(_) => Err(error(range.clone(), "this name belongs to a value")),
        }
    }

    pub fn value(&mut self, operand: &Operand<'t>) -> Result<Value> {
        let ty = self.type_of(operand.ty);
        let Some(name) = operand.text.strip_prefix('%') else { return Ok(self.constant(ty, operand.text)) };
        let value = self.mention_value(Key::new(name), &operand.range, true)?;
        // A definition does not always state its type, but each use does.
        if ty != Type::Opaque && self.out.function[value].ty == Type::Opaque {
            self.out.function[value].ty = ty;
        }
        Ok(value)
    }

    fn constant(&mut self, ty: Type, text: &'t str) -> Value {
        let function = &mut self.out.function;
        match text {
            "undef" | "poison" => function.undef(ty),
            _ if ty.is_int()
                && let Ok(number) = text.parse::<i128>() =>
            {
                function.constant(ty, number as u64)
            }
            _ => *self.constants.entry((ty, text)).or_insert_with(|| {
                let value = function.new_value(Op::Opaque(OpaqueRule::Operands), ty, &[], Origin::UNKNOWN);
                self.entry_constants.push(value);
                value
            }),
        }
    }

    /// `name` has its `%`.
    pub fn block(&mut self, name: &'t str, range: Range<usize>) -> Result<Block> {
        self.mention_block(Key::new(&name[1..]), &range, true)
    }

    /// What has no name takes the next number.
    fn declare(&mut self, name: Option<&'t str>) -> (Key<'t>, Cow<'t, str>) {
        let key = name.map_or(Key::Numbered(self.next_number), Key::new);
        let text = name.map_or_else(|| self.next_number.to_string().into(), Cow::from);
        if let Key::Numbered(number) = key {
            self.next_number = number.saturating_add(1);
        }
        (key, text)
    }

    pub fn define_value(
        &mut self,
        name: Option<&'t str>,
        range: Range<usize>,
        op: Op,
        ty: Type,
        args: Args,
    ) -> Result<Value> {
        let (key, name) = self.declare(name);
        let value = self.mention_value(key, &range, false)?;
        if self.out.function[value].origin != Origin::UNKNOWN {
            return Err(error(range, format!("`%{name}` is defined twice")));
        }
        let origin = self.out.add_label(name, range);
        let data = &mut self.out.function[value];
        (data.op, data.args, data.origin) = (op, args, origin);
        if ty != Type::Opaque {
            data.ty = ty;
        }
        Ok(value)
    }

    /// Appends the block to the layout. The caller gives it an origin, with this name, before it starts another.
    pub fn define_block(&mut self, name: Option<&'t str>, range: Range<usize>) -> Result<(Block, Cow<'t, str>)> {
        let (key, name) = self.declare(name);
        let block = self.mention_block(key, &range, false)?;
        if self.out.function[block].origin != Origin::UNKNOWN {
            return Err(error(range, format!("`%{name}` is defined twice")));
        }
        self.out.function.layout.push(block);
        Ok((block, name))
    }

    pub fn add_phi(&mut self, block: Block, phi: Value, inputs: impl IntoIterator<Item = (Value, Block)>) {
        self.out.function[block].params.push(phi);
        self.phi_inputs.extend(inputs.into_iter().map(|(value, from)| PhiInput { phi, block, from, value }));
    }

    pub fn finish(mut self) -> Result<Parsed<'t>> {
        let function = &mut self.out.function;
        for (local, range) in self.early_uses.drain(..) {
            match local {
                Local::Value(value) if function[value].origin != Origin::UNKNOWN => {}
                Local::Block(block) if function[block].origin != Origin::UNKNOWN => {}
                _ => return Err(error(range, "this name is not defined")),
            }
        }
        let entry = function.entry();
        function[entry].insts.splice(0..0, self.entry_constants.drain(..));
        self.pass_phi_inputs()?;
        Ok(self.out)
    }

    /// Turns the inputs of each phi into arguments of the edges that they belong to.
    fn pass_phi_inputs(&mut self) -> Result {
        let Parsed { function, labels } = &mut self.out;
        let number = |block: Block| block.into_raw().into_u32();
        let mut edges = Vec::with_capacity(2 * function.layout.len());
        for &from in &function.layout {
            let all = (0..).zip(function[from].terminator.edges());
            edges.extend(all.map(|(index, edge)| (number(edge.target), (from, index))));
        }
        let incoming = Lists::<(Block, u32)>::new(function.blocks.len(), &edges);
        // Each predecessor's edge to the current block.
        let mut edge_from = Table::new(&function.blocks, None);
        for inputs in self.phi_inputs.chunk_by(|a, b| a.block == b.block) {
            let (block, incoming) = (inputs[0].block, incoming.of(number(inputs[0].block)));
            incoming.iter().for_each(|&(from, index)| edge_from[from] = Some((block, index as usize)));
            for (position, inputs) in inputs.chunk_by(|a, b| a.phi == b.phi).enumerate() {
                let (range, mut passed) = (&labels[function[inputs[0].phi].origin.0 as usize].range, 0);
                for input in inputs {
                    let Some((_, index)) = edge_from[input.from].filter(|&(target, _)| target == block) else {
                        return Err(error(range.clone(), "this phi has an input from a block that does not lead here"));
                    };
                    // A switch with several cases for one block has an input for each, all alike.
                    let args = &mut function[input.from].terminator.edges_mut()[index].args;
                    if args.len() == position {
                        args.push(input.value);
                        passed += 1;
                    }
                }
                if passed != incoming.len() {
                    return Err(error(range.clone(), "this phi lacks an input for a block that leads here"));
                }
            }
        }
        Ok(())
    }
}
