//! Parses the text form.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Result};
use super::spelling;
use crate::verify::implied_type;
use crate::{
    Args, Block, Edge, Form, Function, Memory, MemoryId, Op, Origin, Scalar, Space, Terminator, Type, Value, ValueData,
    verify,
};

/// A function that was read from text, and what its origins stand for.
#[derive(Clone, Debug)]
pub struct Parsed<'t> {
    pub function: Function,
    /// Indexed by [`Origin`].
    pub labels: Vec<Label<'t>>,
}

/// Where a value, a memory or a terminator is written. A terminator has the name of its block.
#[derive(Clone, Debug)]
pub struct Label<'t> {
    /// Without `%` or `@`. Empty for an instruction whose result is not named.
    pub name: Cow<'t, str>,
    pub range: Range<usize>,
}

impl<'t> Parsed<'t> {
    pub fn label(&self, origin: Origin) -> Option<&Label<'t>> {
        self.labels.get(origin.0 as usize)
    }

    pub fn add_label(&mut self, name: Cow<'t, str>, range: Range<usize>) -> Origin {
        self.labels.push(Label { name, range });
        Origin(self.labels.len() as u32 - 1)
    }

    /// Runs the verifier, and places its complaint in the text, or else at `header`.
    pub fn verify(&self, header: Range<usize>) -> Result<()> {
        verify(&self.function).map_err(|error| {
            let range = self.label(error.origin).map_or(header, |label| label.range.clone());
            ParseError { message: error.message, range }
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub message: String,
    /// In bytes.
    pub range: Range<usize>,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, at byte {}", self.message, self.range.start)
    }
}

impl std::error::Error for ParseError {}

/// Reads every function of a `.gkir` file. Each has passed the verifier.
pub fn parse(text: &str) -> Result<Vec<Parsed<'_>>> {
    let mut cursor = Cursor::new(text);
    let mut functions = Vec::new();
    while !cursor.at_end() {
        functions.push(Parser::function(&mut cursor)?);
    }
    Ok(functions)
}

impl FromStr for Function {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self> {
        let mut cursor = Cursor::new(text);
        let parsed = Parser::function(&mut cursor)?;
        if cursor.at_end() { Ok(parsed.function) } else { Err(cursor.expected("the end of the file")) }
    }
}

/// A value or a block, which may be used before it is defined.
struct Mention<T> {
    id: T,
    /// The first use, until the definition is met.
    undefined_at: Option<Range<usize>>,
}

struct Parser<'c, 't> {
    cursor: &'c mut Cursor<'t>,
    out: Parsed<'t>,
    values: FxHashMap<Cow<'t, str>, Mention<Value>>,
    blocks: FxHashMap<Cow<'t, str>, Mention<Block>>,
    memories: FxHashMap<Cow<'t, str>, MemoryId>,
}

impl<'c, 't> Parser<'c, 't> {
    fn function(cursor: &'c mut Cursor<'t>) -> Result<Parsed<'t>> {
        let start = cursor.offset;
        let form = if cursor.eat_word("free") { Form::Free } else { Form::Structured };
        cursor.word("`kernel`", |word| (word == "kernel").then_some(()))?;
        let function = Function::new(cursor.name()?.into(), form, (form == Form::Structured).then_some([256, 1, 1]));
        let out = Parsed { function, labels: Vec::new() };
        let mut parser =
            Parser { cursor, out, values: <_>::default(), blocks: <_>::default(), memories: <_>::default() };
        parser.signature()?;
        let header = parser.cursor.since(start);
        parser.body()?;
        parser.out.verify(header)?;
        Ok(parser.out)
    }

    fn signature(&mut self) -> Result<()> {
        self.parenthesized(Self::param)?;
        let start = self.cursor.offset;
        if self.cursor.eat_word("group_size") {
            let sizes = self.parenthesized(Self::number)?;
            if !(1..=3).contains(&sizes.len()) {
                return Err(self.error(start, "a group has one to three sizes".to_owned()));
            }
            self.out.function.group_size = Some([0, 1, 2].map(|axis| sizes.get(axis).copied().unwrap_or(1)));
        }
        Ok(())
    }

    fn param(&mut self) -> Result<()> {
        let start = self.cursor.offset;
        if self.cursor.at('@') {
            let name = self.declared_name('@')?;
            self.cursor.expect('&')?;
            let mutable = self.cursor.eat_word("mut");
            self.cursor.expect('[')?;
            let element = self.scalar()?;
            self.cursor.expect(']')?;
            let origin = self.out.add_label(name.clone(), self.cursor.since(start));
            let memory = self.out.function.add_buffer_param(name.to_string(), element, mutable, origin);
            return self.define_memory(start, name, memory);
        }
        let (name, scalar) = (self.declared_name('%')?, self.scalar()?);
        let id = self.out.function.add_scalar_param(name.to_string(), scalar);
        self.out.function[id].origin = self.out.add_label(name.clone(), self.cursor.since(start));
        match self.values.insert(name.clone(), Mention { id, undefined_at: None }) {
            Some(_) => Err(self.defined_twice(start, "%", &name)),
            None => Ok(()),
        }
    }

    fn body(&mut self) -> Result<()> {
        self.cursor.expect('{')?;
        self.cursor.skip_lines();
        while self.array()? {}
        while !self.cursor.eat('}') {
            self.block()?;
        }
        self.cursor.skip_lines();
        let values = self.values.iter().map(|(name, mention)| (&mention.undefined_at, "%", name));
        let blocks = self.blocks.iter().map(|(name, mention)| (&mention.undefined_at, "", name));
        let undefined = values.chain(blocks).filter_map(|(range, sigil, name)| Some((range.clone()?, sigil, name)));
        match undefined.min_by_key(|(range, ..)| range.start) {
            Some((range, sigil, name)) => Err(ParseError { message: format!("`{sigil}{name}` is not defined"), range }),
            None => Ok(()),
        }
    }

    /// Reads the declaration of an array, if one comes next.
    fn array(&mut self) -> Result<bool> {
        let (start, mut ahead) = (self.cursor.offset, self.cursor.clone());
        let shared = ahead.eat_word("shared");
        if !((shared || ahead.eat_word("private")) && ahead.at('@')) {
            return Ok(false);
        }
        *self.cursor = ahead;
        let name = self.declared_name('@')?;
        self.cursor.expect('[')?;
        let element = self.scalar()?;
        self.cursor.expect(';')?;
        let len = self.number()?;
        self.cursor.expect(']')?;
        let space = if shared { Space::Shared { len } } else { Space::Private { len } };
        let origin = self.out.add_label(name.clone(), self.cursor.since(start));
        let memory = self.out.function.memories.alloc(Memory { name: name.to_string(), element, space, origin });
        self.define_memory(start, name, memory)?;
        self.cursor.end_line().map(|()| true)
    }

    fn block(&mut self) -> Result<()> {
        let start = self.cursor.offset;
        if self.cursor.at_end() || self.cursor.at('%') {
            return Err(self.cursor.expected("a block's label or `}`"));
        }
        let name = self.cursor.name()?;
        let is_new = !self.blocks.contains_key(&name);
        let mention = self.mention_block(name.clone(), None);
        let block = mention.id;
        if mention.undefined_at.take().is_none() && !is_new {
            return Err(self.defined_twice(start, "", &name));
        }
        self.out.function.layout.push(block);
        if self.cursor.at('(') {
            self.out.function[block].params = self.parenthesized(Self::block_param)?.into();
        }
        self.cursor.expect(':')?;
        self.cursor.skip_lines();
        loop {
            let start = self.cursor.offset;
            if let Some(terminator) = self.terminator()? {
                self.out.function[block].terminator = terminator;
                self.out.function[block].origin = self.out.add_label(name, self.cursor.since(start));
                return self.cursor.end_line();
            }
            let inst = self.instruction()?;
            self.out.function[block].insts.push(inst);
            self.cursor.end_line()?;
        }
    }

    fn block_param(&mut self) -> Result<Value> {
        let start = self.cursor.offset;
        let (name, ty) = (self.declared_name('%')?, self.ty()?);
        self.define(start, Some(name), Op::BlockParam, ty, Args::new())
    }

    fn terminator(&mut self) -> Result<Option<Terminator>> {
        Ok(Some(if self.cursor.eat_word("return") {
            Terminator::Return
        } else if self.cursor.eat_word("jump") {
            Terminator::Jump(self.edge()?)
        } else if self.cursor.eat_word("branch") {
            Terminator::Branch(self.operand()?, [self.further_edge()?, self.further_edge()?])
        } else if self.cursor.eat_word("switch") {
            let selector = self.operand()?;
            self.cursor.expect(',')?;
            Terminator::Switch(selector, self.separated(Self::edge)?)
        } else {
            return Ok(None);
        }))
    }

    fn further_edge(&mut self) -> Result<Edge> {
        self.cursor.expect(',')?;
        self.edge()
    }

    fn edge(&mut self) -> Result<Edge> {
        let start = self.cursor.offset;
        let name = self.cursor.name()?;
        let target = self.mention_block(name, Some(self.cursor.since(start))).id;
        let args = if self.cursor.at('(') { self.parenthesized(Self::operand)? } else { Vec::new() };
        Ok(Edge::new(target, &args))
    }

    fn instruction(&mut self) -> Result<Value> {
        let start = self.cursor.offset;
        let (mut name, mut ty) = (None, None);
        if self.cursor.eat('%') {
            name = Some(self.cursor.name()?);
            ty = self.stated_type()?;
            self.cursor.expect('=')?;
        }
        let (op, args) = self.operation()?;
        let implied = match op {
            Op::Opaque(_) => Some(if name.is_some() { Type::Opaque } else { Type::Void }),
            _ => implied_type(&self.out.function, op, &args).filter(|&ty| ty != Type::Void || name.is_none()),
        };
        let Some(ty) = ty.or(implied) else {
            let looks_ahead = args.iter().any(|&arg| self.out.function[arg].ty == Type::Void);
            let why = if looks_ahead { ", whose operand is not defined above" } else { "" };
            return Err(
                self.error(start, format!("cannot tell the type of this `{op}`{why}: write `%name: type = ..`"))
            );
        };
        self.define(start, name, op, ty, args)
    }

    fn operation(&mut self) -> Result<(Op, Args)> {
        let start = self.cursor.offset;
        let mnemonic = self.cursor.word("an instruction or a terminator", Some)?;
        let memory = if self.cursor.eat('@') { Some(self.memory()?) } else { None };
        let Some(op) = spelling::operation(mnemonic, memory) else {
            let problem = match memory {
                _ if self.cursor.at(':') || self.cursor.at('(') => "begins a block before the last one's terminator",
                Some(_) => "is not an operation on memory",
                None => "is not an operation, or lacks its `@memory[index]`",
            };
            return Err(ParseError {
                message: format!("`{mnemonic}` {problem}"),
                range: start..start + mnemonic.len(),
            });
        };
        let mut args = Args::new();
        if memory.is_some() {
            self.cursor.expect('[')?;
            args.push(self.operand()?);
            self.cursor.expect(']')?;
        }
        if if memory.is_some() { self.cursor.eat(',') } else { !self.cursor.at_line_end() } {
            args.extend(self.separated(Self::operand)?);
        }
        Ok((op, args))
    }

    fn memory(&mut self) -> Result<MemoryId> {
        let start = self.cursor.offset;
        let name = self.cursor.name()?;
        self.memories.get(&name).copied().ok_or_else(|| self.error(start, format!("`@{name}` is not defined")))
    }

    fn operand(&mut self) -> Result<Value> {
        let start = self.cursor.offset;
        if self.cursor.eat('%') {
            let name = self.cursor.name()?;
            return Ok(self.mention_value(name, self.cursor.since(start)).id);
        }
        let literal = self.cursor.word("an operand", Some)?;
        let ty = self.stated_type()?;
        let implied = ty.unwrap_or(spelling::default_type(literal));
        match (spelling::literal_bits(literal, implied), ty) {
            (Some(bits), _) => Ok(self.out.function.constant(implied, bits)),
            _ if literal == "undef" => Ok(self.out.function.undef(implied)),
            (None, None) if implied == Type::F32 => Err(self.error(start, format!("`{literal}` is not an operand"))),
            (None, _) => Err(self.error(start, format!("`{literal}` is not a value of type {implied}"))),
        }
    }

    fn mention_value(&mut self, name: Cow<'t, str>, range: Range<usize>) -> &mut Mention<Value> {
        self.values.entry(name).or_insert_with(|| {
            let id = self.out.function.new_value(Op::BlockParam, Type::Void, &[], Origin::UNKNOWN);
            Mention { id, undefined_at: Some(range) }
        })
    }

    fn mention_block(&mut self, name: Cow<'t, str>, undefined_at: Option<Range<usize>>) -> &mut Mention<Block> {
        self.blocks.entry(name).or_insert_with(|| Mention { id: self.out.function.new_block(), undefined_at })
    }

    fn define(&mut self, start: usize, name: Option<Cow<'t, str>>, op: Op, ty: Type, args: Args) -> Result<Value> {
        let origin = self.out.add_label(name.clone().unwrap_or_default(), self.cursor.since(start));
        let Some(name) = name else { return Ok(self.out.function.new_value(op, ty, &args, origin)) };
        let mention = self.mention_value(name.clone(), start..start);
        let value = mention.id;
        if mention.undefined_at.take().is_none() {
            return Err(self.defined_twice(start, "%", &name));
        }
        self.out.function[value] = ValueData { op, ty, args, origin };
        Ok(value)
    }

    fn define_memory(&mut self, start: usize, name: Cow<'t, str>, memory: MemoryId) -> Result<()> {
        match self.memories.insert(name.clone(), memory) {
            Some(_) => Err(self.defined_twice(start, "@", &name)),
            None => Ok(()),
        }
    }

    /// Reads a name with its sigil, and the colon after it.
    fn declared_name(&mut self, sigil: char) -> Result<Cow<'t, str>> {
        self.cursor.expect(sigil)?;
        let name = self.cursor.name()?;
        self.cursor.expect(':').map(|()| name)
    }

    fn stated_type(&mut self) -> Result<Option<Type>> {
        self.cursor.eat(':').then(|| self.ty()).transpose()
    }

    fn ty(&mut self) -> Result<Type> {
        self.cursor.word("bool, i32, i64, f32 or f64", |word| Type::from_name(word).filter(|&ty| ty != Type::Void))
    }

    fn scalar(&mut self) -> Result<Scalar> {
        self.cursor.word("a type such as u32", Scalar::from_name)
    }

    fn number(&mut self) -> Result<u32> {
        self.cursor.word("a 32-bit number", |word| word.parse().ok())
    }

    fn separated<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.cursor.eat(',') {
            self.cursor.skip_lines();
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn parenthesized<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.cursor.expect('(')?;
        let items = if self.cursor.at(')') { Vec::new() } else { self.separated(item)? };
        self.cursor.expect(')').map(|()| items)
    }

    fn defined_twice(&self, start: usize, sigil: &str, name: &str) -> ParseError {
        self.error(start, format!("`{sigil}{name}` is defined twice"))
    }

    fn error(&self, start: usize, message: String) -> ParseError {
        ParseError { message, range: self.cursor.since(start) }
    }
}
