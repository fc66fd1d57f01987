//! Reads one definition: its header, its blocks and their terminators.

mod call;
mod instruction;
mod names;
mod scope;

use std::ops::Range;

use gk_ssa::{Args, Block, Builtin, Edge, Form, Function, Op, OpaqueRule, Origin, Terminator, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use self::instruction::{Instruction, Opcode};
use self::scope::Scope;
use crate::Definition;
use crate::facts::{Convention, Fact, THREAD_ID};
use crate::index::{Index, MetadataId};
use crate::lexer::{Cursor, Result, Token, error, unescape, unquote};
use crate::syntax::{Attributes, Operand};

pub(crate) struct Reader<'i, 't> {
    index: &'i Index<'t>,
    callees: FxHashMap<&'t str, Fact>,
    defined: FxHashSet<&'t str>,
}

/// What follows an instruction's operands.
#[derive(Default)]
struct Trailer {
    successors: SmallVec<Block, 2>,
    location: Option<MetadataId>,
    no_divergence_source: bool,
}

struct Body<'r, 'i, 't> {
    reader: &'r mut Reader<'i, 't>,
    cursor: &'r mut Cursor<'t>,
    scope: Scope<'t>,
    attributes: Attributes<'t>,
    /// Then nothing can diverge.
    has_one_thread: bool,
    /// For a divergent aggregate, the set of its fields that are uniform.
    uniform_fields: FxHashMap<Value, u64>,
    reasons: Vec<(Origin, &'static str)>,
    locations: Vec<(Origin, MetadataId)>,
    variables: Vec<(MetadataId, Value)>,
}

impl<'i, 't> Reader<'i, 't> {
    pub fn new(index: &'i Index<'t>) -> Self {
        Reader { index, callees: FxHashMap::default(), defined: FxHashSet::default() }
    }

    pub fn function(&mut self, cursor: &mut Cursor<'t>) -> Result<Definition<'t>> {
        let (start, target) = (cursor.start(), self.index.target);
        cursor.skip_to_type()?;
        let mut convention = target.convention(cursor.text_since(start));
        cursor.ty()?;
        let name = unquote(&cursor.take(Token::Global, "the function's name")?[1..]);
        if self.index.annotated_kernels.contains(name) {
            convention = Convention::Kernel;
        }
        let header = cursor.since(start);
        if !self.defined.insert(name) {
            return Err(error(header, "a function of this name is already defined"));
        }
        let mut parameters = Vec::new();
        cursor.arguments(|parameter, text| {
            parameters.push((parameter, target.argument(convention, text)));
            Ok(())
        })?;
        let (attributes, group_size) = self.function_attributes(cursor)?;

        let (uniform_fields, reasons, locations, variables) = Default::default();
        let has_one_thread = group_size == Some([1; 3]) || attributes.flat_group_size.ends_with(",1");
        let scope = Scope::new(Function::new(unescape(name).into(), Form::Free, group_size), self.index.lines_of(name));
        let mut body = Body {
            reader: self,
            cursor,
            scope,
            attributes,
            has_one_thread,
            uniform_fields,
            reasons,
            locations,
            variables,
        };
        body.blocks(parameters)?;
        let Body { scope, reasons, locations, mut variables, .. } = body;
        let parsed = scope.finish()?;
        parsed.verify(header)?;
        variables.sort_unstable();
        variables.dedup();
        Ok(Definition {
            parsed,
            range: cursor.since(start),
            wave_size: target.wave_size(&attributes),
            reasons,
            locations,
            variables,
        })
    }

    /// Reads up to the body, and gives the group's shape too if it is fixed.
    fn function_attributes(&self, cursor: &mut Cursor<'t>) -> Result<(Attributes<'t>, Option<[u32; 3]>)> {
        let (mut attributes, mut sizes) = (Attributes::default(), Vec::new());
        while !cursor.eat("{") {
            if cursor.eat("!reqd_work_group_size") {
                let node = MetadataId::parse(cursor.text()).into_iter().flat_map(|id| self.index.node(id));
                sizes = node.filter_map(|token| token.parse::<u32>().ok()).collect();
            } else if cursor.eat("prefix") || cursor.eat("prologue") {
                cursor.typed_value()?;
            } else if matches!(cursor.token, Token::End | Token::Label | Token::Local) {
                return Err(cursor.expected("`{`"));
            } else {
                self.index.attribute(cursor, &mut attributes)?;
            }
        }
        sizes.extend(attributes.required_threads.split(',').filter_map(|size| size.parse::<u32>().ok()));
        let threads = sizes.iter().copied().fold(1, u32::saturating_mul);
        let is_legal = (1..=3).contains(&sizes.len()) && (1..=1024).contains(&threads);
        Ok((attributes, is_legal.then(|| [0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)))))
    }
}

impl<'t> Body<'_, '_, 't> {
    fn blocks(&mut self, parameters: Vec<(Operand<'t>, Fact)>) -> Result {
        let mut insts = Vec::new();
        for (parameter, fact) in parameters {
            let instruction = Instruction { fact, ty: Some(parameter.ty), ..Instruction::default() };
            insts.push(self.define(parameter.text.strip_prefix('%'), parameter.range, instruction)?);
        }
        loop {
            self.block(&mut insts)?;
            while self.cursor.at("uselistorder") {
                self.cursor.skip_line()?;
            }
            if self.cursor.eat("}") {
                return Ok(());
            }
        }
    }

    /// `insts` has those that begin the block, and is left empty.
    fn block(&mut self, insts: &mut Vec<Value>) -> Result {
        let start = self.cursor.start();
        let label =
            (self.cursor.token == Token::Label).then(|| self.cursor.bump()).map(|label| &label[..label.len() - 1]);
        let (block, block_name) = self.scope.define_block(label, start..start + label.map_or(0, str::len))?;
        loop {
            if self.cursor.token == Token::DebugRecord {
                self.debug_record()?;
                continue;
            }
            let start = self.cursor.start();
            let name = (self.cursor.token == Token::Local).then(|| &self.cursor.bump()[1..]);
            if name.is_some() {
                self.cursor.expect("=")?;
            }
            let opcode = Opcode::parse(self.cursor.text());
            let opcode = opcode.ok_or_else(|| self.cursor.expected("an instruction"))?;
            let mut instruction = self.instruction(opcode)?;
            let trailer = self.trailer(opcode)?;
            let range = self.cursor.since(start);
            if trailer.no_divergence_source && matches!(instruction.fact, Fact::Divergent(_)) {
                instruction.fact = Fact::Operands;
            }
            let condition = instruction.args.first().copied().filter(|_| opcode == Opcode::Branch);
            // Whether a call unwinds may differ between threads, even if it has no result.
            instruction.decides_branch = opcode == Opcode::Invoke;
            let mut result = None;
            if condition.is_none() && instruction.is_needed() {
                let inputs = std::mem::take(&mut instruction.phi_inputs);
                let value = self.define(name, range.clone(), instruction)?;
                self.locations.extend(trailer.location.map(|id| (self.scope.out.function[value].origin, id)));
                if opcode == Opcode::Phi {
                    self.scope.add_phi(block, value, inputs);
                } else {
                    insts.push(value);
                }
                result = Some(value);
            }
            if opcode.ends_block() {
                let origin = self.scope.out.add_label(block_name, range);
                self.locations.extend(trailer.location.map(|id| (origin, id)));
                let terminator = self.terminator(condition.or(result), trailer.successors);
                let data = &mut self.scope.out.function[block];
                (data.insts, data.terminator, data.origin) = (std::mem::take(insts), terminator, origin);
                return Ok(());
            }
        }
    }

    fn terminator(&mut self, selector: Option<Value>, mut successors: SmallVec<Block, 2>) -> Terminator {
        if successors.len() > 2 {
            // Keeping each block's last edge keeps the order in which a search meets them.
            let mut seen = FxHashSet::default();
            successors.reverse();
            successors.retain(|block| seen.insert(*block));
            successors.reverse();
        }
        successors.dedup();
        let edge = |&target: &Block| Edge { target, args: Args::new() };
        match (&successors[..], selector) {
            ([], _) => Terminator::Return,
            ([only], _) => Terminator::Jump(edge(only)),
            ([a, b], Some(condition)) if self.scope.out.function[condition].ty == Type::Bool => {
                Terminator::Branch(condition, [edge(a), edge(b)])
            }
            (many, _) => {
                let selector = selector.unwrap_or_else(|| self.scope.out.function.undef(Type::Opaque));
                Terminator::Switch(selector, many.iter().map(edge).collect())
            }
        }
    }

    /// Reads to the end of an instruction, which is that of its line but for a few keywords that go on with it.
    fn trailer(&mut self, opcode: Opcode) -> Result<Trailer> {
        let mut trailer = Trailer::default();
        loop {
            let cursor = &mut *self.cursor;
            let goes_on = || matches!(cursor.text(), "to" | "unwind" | "cleanup" | "catch" | "filter" | "[" | ",");
            let token = cursor.token;
            match token {
                _ if cursor.starts_line && !goes_on() => return Ok(trailer),
                Token::End | Token::Close | Token::Label | Token::DebugRecord => return Ok(trailer),
                Token::Local if opcode.names_pads() => cursor.skip()?,
                Token::Local => return Ok(trailer),
                Token::Word if cursor.eat("label") => {
                    let start = cursor.start();
                    let name = cursor.take(Token::Local, "a block's name")?;
                    trailer.successors.push(self.scope.block(name, cursor.since(start))?);
                }
                Token::Word if Opcode::parse(cursor.text()).is_some() => return Ok(trailer),
                Token::Metadata if cursor.eat("!dbg") => trailer.location = MetadataId::parse(cursor.text()),
                Token::Open if opcode.ends_block() => {
                    let (mut names, mut follows_label) = (Vec::new(), false);
                    cursor.skip_visiting(|cursor| {
                        if std::mem::replace(&mut follows_label, cursor.at("label")) && cursor.token == Token::Local {
                            names.push((cursor.text(), cursor.start()));
                        }
                    })?;
                    for (name, start) in names {
                        trailer.successors.push(self.scope.block(name, start..start + name.len())?);
                    }
                }
                Token::Punctuation => cursor.skip()?,
                _ => {
                    let mut attributes = Attributes::default();
                    self.reader.index.attribute(cursor, &mut attributes)?;
                    trailer.no_divergence_source |= attributes.no_divergence_source;
                }
            }
        }
    }

    /// Notes the variable of a `#dbg_value(i32 %x, !12, ..)`.
    fn debug_record(&mut self) -> Result {
        let is_value = self.cursor.bump() == "#dbg_value";
        let mut ahead = self.cursor.clone();
        self.cursor.skip()?;
        if is_value
            && ahead.eat("(")
            && ahead.at_type()
            && let Some(operand) = Some(ahead.typed_value()?).filter(Operand::is_local)
            && ahead.eat(",")
            && let Some(variable) = MetadataId::parse(ahead.text())
        {
            self.variables.push((variable, self.scope.value(&operand)?));
        }
        Ok(())
    }

    fn define(&mut self, name: Option<&'t str>, range: Range<usize>, instruction: Instruction) -> Result<Value> {
        let Instruction { fact, op, ty, args, uniform_fields, is_void, decides_branch, .. } = instruction;
        let is_shaped = self.scope.out.function.group_size.is_some();
        let (op, reason) = match (op, fact) {
            (Some(op), _) => (op, None),
            (None, Fact::Barrier) if is_void && args.is_empty() => (Op::Barrier, None),
            _ if self.has_one_thread => (Op::Opaque(OpaqueRule::Operands), None),
            (None, Fact::ThreadId(axis)) if is_shaped => (Op::Builtin(Builtin::LocalId(axis)), Some(THREAD_ID)),
            (None, Fact::ThreadId(_)) => (Op::Opaque(OpaqueRule::Divergent), Some(THREAD_ID)),
            (None, Fact::Divergent(reason)) => (Op::Opaque(OpaqueRule::Divergent), Some(reason)),
            (None, Fact::Uniform) => (Op::Opaque(OpaqueRule::Uniform), None),
            (None, _) => (Op::Opaque(OpaqueRule::Operands), None),
        };
        let value = if !is_void {
            let ty = ty.map_or(Type::Opaque, |ty| self.scope.type_of(ty));
            self.scope.define_value(name, range, op, ty, args)?
        } else if name.is_none() {
            let origin = self.scope.out.add_label("".into(), range);
            self.scope.out.function.new_value(op, if decides_branch { Type::Opaque } else { Type::Void }, &args, origin)
        } else {
            return Err(error(range, "this instruction has no result to name"));
        };
        self.reasons.extend(reason.map(|reason| (self.scope.out.function[value].origin, reason)));
        if uniform_fields != 0 {
            self.uniform_fields.insert(value, uniform_fields);
        }
        Ok(value)
    }
}
