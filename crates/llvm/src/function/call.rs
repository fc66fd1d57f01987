//! Calls of functions, intrinsics and inline assembly.

use smallvec::SmallVec;

use super::Body;
use super::instruction::Instruction;
use crate::facts::{self, Fact};
use crate::index::MetadataId;
use crate::lexer::{Result, Token, unquote};
use crate::syntax::{LlvmType, Operand};

impl<'t> Body<'_, '_, 't> {
    pub(super) fn call(&mut self, instruction: &mut Instruction) -> Result {
        self.cursor.skip_to_type()?;
        let ty = self.cursor.ty()?;
        (instruction.ty, instruction.is_void) = (Some(ty), ty == LlvmType::Void);
        let fact = if self.cursor.eat("asm") { self.assembly(instruction)? } else { self.callee(instruction)? };
        let mut arguments = SmallVec::<Operand<'t>, 4>::new();
        // The operand of a debug intrinsic is wrapped as metadata, and is no use.
        self.cursor.arguments(|argument, text| {
            arguments.extend(Some(argument).filter(|argument| !(text.starts_with("metadata") && argument.is_local())));
            Ok(())
        })?;
        let first = arguments.first().map_or(LlvmType::Other, |first| first.ty);
        instruction.fact = match fact {
            Fact::Load => facts::load(first),
            Fact::AddressCast => facts::address_cast(&self.attributes, first, ty),
            Fact::Register => facts::register(arguments.first().and_then(|name| self.register_name(name.text)), ty),
            Fact::ConditionAndMask => {
                instruction.uniform_fields = 0b10;
                Fact::Divergent("this gives each lane its own condition")
            }
            Fact::Mask(index) if arguments.get(index).is_some_and(|mask| !mask.is_local()) => Fact::Uniform,
            Fact::Mask(index) => {
                arguments = arguments.into_iter().skip(index).take(1).collect();
                Fact::Operands
            }
            Fact::Barrier => {
                arguments.clear();
                fact
            }
            _ => fact,
        };
        arguments.iter().try_for_each(|argument| self.add_operand(argument, instruction))
    }

    fn callee(&mut self, instruction: &mut Instruction) -> Result<Fact> {
        let callee = self.cursor.value(LlvmType::Other)?;
        self.add_operand(&callee, instruction)?;
        let Some(name) = callee.text.strip_prefix('@').map(unquote) else { return Ok(facts::CALL) };
        if let Some(&fact) = self.reader.callees.get(name) {
            return Ok(fact);
        }
        let fact = match self.reader.index.target.intrinsic(name) {
            Some(fact) => fact,
            None if self.reader.index.attributes_of(name)?.no_divergence_source => Fact::Operands,
            None => facts::CALL,
        };
        self.reader.callees.insert(name, fact);
        Ok(fact)
    }

    fn assembly(&mut self, instruction: &mut Instruction) -> Result<Fact> {
        while self.cursor.token == Token::Word {
            self.cursor.bump();
        }
        self.cursor.take(Token::String, "the assembly's text")?;
        self.cursor.expect(",")?;
        let constraints = unquote(self.cursor.take(Token::String, "the assembly's constraints")?);
        let outputs = || self.reader.index.target.scalar_outputs(constraints);
        instruction.uniform_fields =
            (0..64).zip(outputs()).map(|(field, is_scalar)| u64::from(is_scalar) << field).sum();
        Ok(if outputs().all(|is_scalar| is_scalar) && !instruction.is_void {
            Fact::Uniform
        } else {
            facts::VECTOR_REGISTER
        })
    }

    /// `node` is `!0` or `!{!"exec"}`.
    fn register_name(&self, node: &'t str) -> Option<&'t str> {
        match MetadataId::parse(node) {
            Some(id) => self.reader.index.node(id).find(|token| token.starts_with("!\"")).map(unquote),
            None => node.split('"').nth(1),
        }
    }
}
