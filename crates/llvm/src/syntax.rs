//! Types, values and attributes.

use std::ops::Range;

use gk_ssa::Type;

use crate::lexer::{Cursor, Result, Token, unquote};

/// All that matters about a type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LlvmType {
    Void,
    Label,
    Integer(u32),
    /// With its address space, unless that has a name.
    Pointer(Option<u32>),
    Other,
}

impl LlvmType {
    pub fn modelled(self) -> Type {
        match self {
            LlvmType::Integer(1) => Type::Bool,
            LlvmType::Integer(32) => Type::I32,
            LlvmType::Integer(64) => Type::I64,
            _ => Type::Opaque,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Operand<'t> {
    pub ty: LlvmType,
    pub text: &'t str,
    pub range: Range<usize>,
}

impl Operand<'_> {
    pub fn is_local(&self) -> bool {
        self.text.starts_with('%')
    }
}

/// The attributes that matter, of a function or a call.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes<'t> {
    pub no_divergence_source: bool,
    pub cpu: &'t str,
    pub features: &'t str,
    /// The least and the most threads in a group, as `1,256`.
    pub flat_group_size: &'t str,
    /// NVPTX's fixed shape, as `16,16`.
    pub required_threads: &'t str,
}

impl<'t> Attributes<'t> {
    pub fn add(&mut self, other: Attributes<'t>) {
        self.no_divergence_source |= other.no_divergence_source;
        for (own, other) in [
            (&mut self.cpu, other.cpu),
            (&mut self.features, other.features),
            (&mut self.flat_group_size, other.flat_group_size),
            (&mut self.required_threads, other.required_threads),
        ] {
            *own = if other.is_empty() { own } else { other };
        }
    }
}

fn named_type(word: &str) -> Option<LlvmType> {
    Some(match word {
        "i32" => LlvmType::Integer(32),
        "i64" => LlvmType::Integer(64),
        "i1" => LlvmType::Integer(1),
        "ptr" => LlvmType::Pointer(Some(0)),
        "label" => LlvmType::Label,
        "void" => LlvmType::Void,
        "float" | "double" | "half" | "bfloat" | "fp128" | "x86_fp80" | "ppc_fp128" | "x86_amx" | "x86_mmx" => {
            LlvmType::Other
        }
        "token" | "metadata" | "target" => LlvmType::Other,
        _ => LlvmType::Integer(word.strip_prefix('i')?.parse().ok()?),
    })
}

/// Whether the word begins a constant that goes on to a bracket or a global.
fn begins_expression(word: &str) -> bool {
    matches!(word, "getelementptr" | "addrspacecast" | "bitcast" | "inttoptr" | "ptrtoint" | "ptrtoaddr" | "trunc")
        || matches!(word, "add" | "sub" | "mul" | "shl" | "xor" | "extractelement" | "insertelement" | "shufflevector")
        || matches!(word, "splat" | "blockaddress" | "ptrauth" | "dso_local_equivalent" | "no_cfi")
}

fn is_literal(word: &str) -> bool {
    let is_number = matches!(word.as_bytes(), [b'0'..=b'9' | b'-' | b'+', ..] | [b'u' | b's' | b'f', b'0', ..]);
    is_number || matches!(word, "true" | "false" | "null" | "none" | "undef" | "poison" | "zeroinitializer")
}

impl<'t> Cursor<'t> {
    pub fn at_type(&self) -> bool {
        match self.token {
            Token::Word => named_type(self.text()).is_some(),
            Token::Local => true,
            Token::Open => matches!(self.text(), "[" | "{" | "<"),
            _ => false,
        }
    }

    /// Skips the flags, conventions and attributes that come before a type.
    pub fn skip_to_type(&mut self) -> Result {
        while !self.at_type() {
            match self.token {
                Token::Word | Token::String | Token::Open => self.skip()?,
                Token::Punctuation if self.at("=") => self.skip()?,
                _ => return Err(self.expected("a type")),
            }
        }
        Ok(())
    }

    /// A function's type counts as that of its result.
    pub fn ty(&mut self) -> Result<LlvmType> {
        let mut ty = match named_type(self.text()) {
            Some(ty) => ty,
            None if self.at_type() => LlvmType::Other,
            None => return Err(self.expected("a type")),
        };
        self.skip()?;
        loop {
            match self.text() {
                "addrspace" => {
                    self.bump();
                    self.expect("(")?;
                    ty = LlvmType::Pointer(self.bump().parse().ok());
                    self.expect(")")?;
                    // Before LLVM 15, a pointer's type ended in a star.
                    self.eat("*");
                }
                "*" => ty = self.skip().map(|()| LlvmType::Pointer(Some(0)))?,
                "(" => self.skip()?,
                _ => return Ok(ty),
            }
        }
    }

    pub fn value(&mut self, ty: LlvmType) -> Result<Operand<'t>> {
        let start = self.start();
        match self.token {
            Token::Local | Token::Global | Token::String | Token::Open => {}
            Token::Word if is_literal(self.text()) => {}
            Token::Word if begins_expression(self.text()) => {
                while self.token == Token::Word {
                    if self.bump() == "inrange" {
                        self.skip()?;
                    }
                }
            }
            _ => return Err(self.expected("a value")),
        }
        self.skip()?;
        Ok(Operand { ty, text: self.text_since(start), range: self.since(start) })
    }

    pub fn typed_value(&mut self) -> Result<Operand<'t>> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// Reads a list of arguments or parameters. `each` gets an item's last token as its value, and the whole
    /// item's text.
    pub fn arguments(&mut self, mut each: impl FnMut(Operand<'t>, &'t str) -> Result) -> Result {
        self.expect("(")?;
        while !self.eat(")") {
            if !self.eat("...") {
                let first = self.start();
                let ty = self.ty()?;
                let mut last = self.since(first).end;
                while !self.at(",") && !self.at(")") {
                    last = self.start();
                    self.skip()?;
                }
                let operand = Operand { ty, text: self.text_since(last), range: self.since(first) };
                each(operand, self.text_since(first))?;
            }
            self.eat(",");
        }
        Ok(())
    }

    /// Reads one attribute that is not a group, or skips what stands in its place.
    pub fn attribute(&mut self, attributes: &mut Attributes<'t>) -> Result {
        let key = self.text();
        attributes.no_divergence_source |= key == "nodivergencesource";
        self.skip()?;
        if key.starts_with('"') && self.eat("=") {
            let value = unquote(self.take(Token::String, "the attribute's value")?);
            match unquote(key) {
                "target-cpu" => attributes.cpu = value,
                "target-features" => attributes.features = value,
                "amdgpu-flat-work-group-size" => attributes.flat_group_size = value,
                "nvvm.reqntid" => attributes.required_threads = value,
                _ => {}
            }
        }
        Ok(())
    }
}
