//! A function under construction, with its local names. A name may be used before it is defined.

use std::borrow::Cow;
use std::ops::Range;

use gk_ssa::graph::Lists;
use gk_ssa::{Args, Block, Function, Op, OpaqueRule, Origin, Parsed, Table, Type, Value};
use rustc_hash::FxHashMap;

use super::names::{Key, Names};
use crate::lexer::{Result, error};
use crate::syntax::{LlvmType, Operand};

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
    locals: Names<'t, Local>,
    /// Where each name that was used before its definition was first used.
    early_uses: Vec<(Local, u32, u32)>,
    /// Two for each type. They are put at the start of the entry block.
    stand_ins: FxHashMap<(Type, bool), Value>,
    next_number: u32,
}

impl<'t> Scope<'t> {
    /// `lines` tells how many names to expect.
    pub fn new(function: Function, lines: usize) -> Self {
        let (phi_inputs, early_uses, stand_ins) = Default::default();
        let out = Parsed { function, labels: Vec::with_capacity(lines) };
        Scope { out, phi_inputs, locals: Names::with_capacity(lines), early_uses, stand_ins, next_number: 0 }
    }

    /// Integers are told apart only where the group's shape is known.
    pub fn type_of(&self, ty: LlvmType) -> Type {
        if self.out.function.group_size.is_some() || ty == LlvmType::Integer(1) { ty.modelled() } else { Type::Opaque }
    }

    /// A value that is not defined yet has no origin.
    fn mention_value(&mut self, key: Key<'t>, range: &Range<usize>, is_use: bool) -> Result<Value> {
        let local = self.locals.get_or_insert_with(key, || {
            let op = Op::Opaque(OpaqueRule::Operands);
            let local = Local::Value(self.out.function.new_value(op, Type::Opaque, &[], Origin::UNKNOWN));
            self.early_uses.extend(is_use.then_some((local, range.start as u32, range.end as u32)));
            local
        });
        match local {
            Local::Value(value) => Ok(value),
            Local::Block(_) => Err(error(range.clone(), "this name belongs to a block")),
        }
    }

    fn mention_block(&mut self, key: Key<'t>, range: &Range<usize>, is_use: bool) -> Result<Block> {
        let local = self.locals.get_or_insert_with(key, || {
            let local = Local::Block(self.out.function.new_block());
            self.early_uses.extend(is_use.then_some((local, range.start as u32, range.end as u32)));
            local
        });
        match local {
            Local::Block(block) => Ok(block),
            Local::Value(_) => Err(error(range.clone(), "this name belongs to a value")),
        }
    }

    pub fn value(&mut self, operand: &Operand<'t>) -> Result<Value> {
        let ty = self.type_of(operand.ty);
        let Some(name) = operand.text.strip_prefix('%') else { return Ok(self.constant(ty, operand.text, true)) };
        let value = self.mention_value(Key::new(name), &operand.range, true)?;
        // A definition does not always state its type, but each use does.
        if ty != Type::Opaque && self.out.function[value].ty == Type::Opaque {
            self.out.function[value].ty = ty;
        }
        Ok(value)
    }

    /// A phi's input. Of a constant that is not computed with, it matters only whether it is the phi's first.
    pub fn phi_input(&mut self, operand: &Operand<'t>, first_constant: &mut Option<&'t str>) -> Result<Value> {
        if operand.is_local() || is_undefined(operand.text) {
            return self.value(operand);
        }
        Ok(self.constant(
            self.type_of(operand.ty),
            operand.text,
            *first_constant.get_or_insert(operand.text) == operand.text,
        ))
    }

    fn constant(&mut self, ty: Type, text: &str, is_first: bool) -> Value {
        let function = &mut self.out.function;
        let stand_in =
            |function: &mut Function| function.new_value(Op::Opaque(OpaqueRule::Operands), ty, &[], Origin::UNKNOWN);
        match text {
            _ if is_undefined(text) => function.undef(ty),
            _ if ty.is_int()
                && let Ok(number) = text.parse::<i128>() =>
            {
                function.constant(ty, number as u64)
            }
            _ => *self.stand_ins.entry((ty, is_first)).or_insert_with(|| stand_in(function)),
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
        for (local, start, end) in std::mem::take(&mut self.early_uses) {
            match local {
                Local::Value(value) if function[value].origin != Origin::UNKNOWN => {}
                Local::Block(block) if function[block].origin != Origin::UNKNOWN => {}
                _ => return Err(error(start as usize..end as usize, "this name is not defined")),
            }
        }
        let entry = function.entry();
        function[entry].insts.splice(0..0, self.stand_ins.into_values());
        drop(self.locals);
        pass_phi_inputs(&mut self.out, &self.phi_inputs)?;
        Ok(self.out)
    }
}

fn is_undefined(constant: &str) -> bool {
    matches!(constant, "undef" | "poison")
}

/// Turns the inputs of each phi into arguments of the edges that they belong to.
fn pass_phi_inputs(Parsed { function, labels }: &mut Parsed<'_>, phi_inputs: &[PhiInput]) -> Result {
    let number = |block: Block| block.into_raw().into_u32();
    let mut edges = Vec::with_capacity(2 * function.layout.len());
    for &from in &function.layout {
        let all = (0..).zip(function[from].terminator.edges());
        edges.extend(all.map(|(index, edge)| (number(edge.target), (from, index))));
    }
    let incoming = Lists::<(Block, u32)>::new(function.blocks.len(), &edges);
    // Each predecessor's edge to the current block.
    let mut edge_from = Table::new(&function.blocks, None);
    for inputs in phi_inputs.chunk_by(|a, b| a.block == b.block) {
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
