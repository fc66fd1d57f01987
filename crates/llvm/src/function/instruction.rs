//! The operands of each instruction.

use gk_ssa::{Args, BinaryOp, Block, Comparison, Op, Type, UnaryOp, Value};
use smallvec::SmallVec;

use super::Body;
use crate::facts::{self, Fact};
use crate::lexer::{Result, Token};
use crate::syntax::{LlvmType, Operand};

/// Opcodes, grouped by their syntax.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opcode {
    /// `add i32 %a, %b`, and the comparisons.
    Binary,
    /// `zext i32 %a to i64`
    Cast,
    /// `select i1 %c, i32 %a, i32 %b`
    Typed,
    /// `getelementptr i32, ptr %p, i32 %i`
    AfterType,
    Load,
    Store,
    Atomic,
    ExtractValue,
    Fence,
    Phi,
    Call,
    /// A call that ends its block.
    Invoke,
    /// `br`, `switch` and `indirectbr`: perhaps an operand, then labels.
    Branch,
    /// `ret` and `resume`.
    Return,
    Unreachable,
    /// These two belong to exceptions and variadic functions. Their results are divergent, whatever their operands.
    Pad,
    PadExit,
}

impl Opcode {
    pub fn parse(word: &str) -> Option<Opcode> {
        Some(match word {
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and" | "or"
            | "xor" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "icmp" | "fcmp" => Opcode::Binary,
            "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp"
            | "ptrtoint" | "ptrtoaddr" | "inttoptr" | "bitcast" | "addrspacecast" => Opcode::Cast,
            "select" | "fneg" | "freeze" | "extractelement" | "insertelement" | "shufflevector" | "insertvalue" => {
                Opcode::Typed
            }
            "getelementptr" | "alloca" => Opcode::AfterType,
            "load" => Opcode::Load,
            "store" => Opcode::Store,
            "atomicrmw" | "cmpxchg" => Opcode::Atomic,
            "extractvalue" => Opcode::ExtractValue,
            "fence" => Opcode::Fence,
            "phi" => Opcode::Phi,
            "call" | "tail" | "musttail" | "notail" => Opcode::Call,
            "invoke" | "callbr" => Opcode::Invoke,
            "br" | "switch" | "indirectbr" => Opcode::Branch,
            "ret" | "resume" => Opcode::Return,
            "unreachable" => Opcode::Unreachable,
            "landingpad" | "catchpad" | "cleanuppad" | "va_arg" => Opcode::Pad,
            "catchswitch" | "catchret" | "cleanupret" => Opcode::PadExit,
            _ => return None,
        })
    }

    pub fn ends_block(self) -> bool {
        matches!(self, Opcode::Invoke | Opcode::Branch | Opcode::Return | Opcode::Unreachable | Opcode::PadExit)
    }

    /// Whether local names may stand in what is skipped of it.
    pub fn names_pads(self) -> bool {
        matches!(self, Opcode::Pad | Opcode::PadExit)
    }
}

pub(super) struct Instruction {
    pub fact: Fact,
    /// Where gk has the very operation.
    pub op: Option<Op>,
    /// Of the result, where the text states it.
    pub ty: Option<LlvmType>,
    pub is_void: bool,
    pub decides_branch: bool,
    pub args: Args,
    pub phi_inputs: SmallVec<(Value, Block), 4>,
    /// The set of the result's fields that are uniform although the whole is not.
    pub uniform_fields: u64,
}

impl Default for Instruction {
    fn default() -> Self {
        let (op, ty, is_void, decides_branch, args, phi_inputs, uniform_fields) = Default::default();
        Instruction { fact: Fact::Operands, op, ty, is_void, decides_branch, args, phi_inputs, uniform_fields }
    }
}

impl Instruction {
    /// Whether there is anything to say about it.
    pub fn is_needed(&self) -> bool {
        !self.is_void || !self.args.is_empty() || self.decides_branch || self.fact == Fact::Barrier
    }
}

impl<'t> Body<'_, '_, 't> {
    /// Reads from the opcode to the last operand.
    pub(super) fn instruction(&mut self, opcode: Opcode) -> Result<Instruction> {
        let mnemonic = self.cursor.bump();
        let is_void =
            matches!(opcode, Opcode::Store | Opcode::Fence | Opcode::Branch | Opcode::Return | Opcode::Unreachable)
                || matches!(mnemonic, "catchret" | "cleanupret");
        let mut instruction = Instruction { is_void, ..Instruction::default() };
        match opcode {
            Opcode::Binary => self.binary(mnemonic, &mut instruction)?,
            Opcode::Cast => self.cast(mnemonic, &mut instruction)?,
            Opcode::Typed | Opcode::Store | Opcode::Atomic | Opcode::ExtractValue => {
                self.cursor.skip_to_type()?;
                let first = self.cursor.typed_value()?;
                self.add_operand(&first, &mut instruction)?;
                self.further_operands(&mut instruction)?;
                instruction.fact = match opcode {
                    Opcode::Atomic => facts::ATOMIC,
                    Opcode::ExtractValue if self.is_uniform_field(&instruction.args) => Fact::Uniform,
                    _ => Fact::Operands,
                };
            }
            Opcode::AfterType | Opcode::Load => {
                self.cursor.skip_to_type()?;
                let ty = self.cursor.ty()?;
                let pointer = self.further_operands(&mut instruction)?;
                if opcode == Opcode::Load {
                    let pointer = pointer.ok_or_else(|| self.cursor.expected("an address"))?;
                    (instruction.fact, instruction.ty) = (facts::load(pointer), Some(ty));
                }
            }
            Opcode::Phi => self.phi(&mut instruction)?,
            Opcode::Call | Opcode::Invoke => self.call(&mut instruction)?,
            Opcode::Branch if self.cursor.at("label") => {}
            Opcode::Branch => {
                let condition = self.cursor.typed_value()?;
                instruction.args.push(self.scope.value(&condition)?);
                self.cursor.expect(",")?;
                if !self.cursor.at("label") && !self.cursor.at("[") {
                    return Err(self.cursor.expected("`label`"));
                }
            }
            Opcode::Return => {
                let ty = self.cursor.ty()?;
                if ty != LlvmType::Void {
                    let result = self.cursor.value(ty)?;
                    self.add_operand(&result, &mut instruction)?;
                }
            }
            Opcode::Pad | Opcode::PadExit => instruction.fact = Fact::Divergent("each thread may get its own result"),
            Opcode::Fence | Opcode::Unreachable => {}
        }
        Ok(instruction)
    }

    /// Constants are left out: they are uniform.
    pub(super) fn add_operand(&mut self, operand: &Operand<'t>, instruction: &mut Instruction) -> Result {
        if operand.is_local() {
            instruction.args.push(self.scope.value(operand)?);
        }
        Ok(())
    }

    /// Reads typed operands as long as they follow commas, and gives the type of the first.
    fn further_operands(&mut self, instruction: &mut Instruction) -> Result<Option<LlvmType>> {
        let mut first = None;
        while self.cursor.eat(",") && (self.cursor.eat("inrange") || self.cursor.at_type()) {
            let operand = self.cursor.typed_value()?;
            first = first.or(Some(operand.ty));
            self.add_operand(&operand, instruction)?;
        }
        Ok(first)
    }

    /// The cursor is at the field's index.
    fn is_uniform_field(&self, args: &[Value]) -> bool {
        let fields = args.first().and_then(|aggregate| self.uniform_fields.get(aggregate));
        let field = self.cursor.text().parse().ok().and_then(|index| 1u64.checked_shl(index));
        fields.zip(field).is_some_and(|(fields, field)| fields & field != 0)
    }

    fn binary(&mut self, mnemonic: &str, instruction: &mut Instruction) -> Result {
        let mut last_flag = "";
        while self.cursor.token == Token::Word && !self.cursor.at_type() {
            last_flag = self.cursor.bump();
        }
        let left = self.cursor.typed_value()?;
        self.cursor.expect(",")?;
        let mut right = self.cursor.value(left.ty)?;
        instruction.op = match mnemonic {
            _ if !self.scope.type_of(left.ty).is_int() => None,
            "icmp" => Comparison::from_name(last_flag).map(Op::Compare),
            // In gk a shift's count is an `i32`.
            "shl" | "lshr" | "ashr" if right.is_local() => None,
            _ => BinaryOp::from_name(mnemonic).map(Op::Binary),
        };
        instruction.ty = match instruction.op {
            None => return [left, right].iter().try_for_each(|operand| self.add_operand(operand, instruction)),
            Some(Op::Compare(_)) => Some(LlvmType::Integer(1)),
            Some(_) => Some(left.ty),
        };
        if matches!(instruction.op, Some(Op::Binary(op)) if op.is_shift()) {
            right.ty = LlvmType::Integer(32);
        }
        instruction.args = Args::from([self.scope.value(&left)?, self.scope.value(&right)?]);
        Ok(())
    }

    fn cast(&mut self, mnemonic: &str, instruction: &mut Instruction) -> Result {
        self.cursor.skip_to_type()?;
        let operand = self.cursor.typed_value()?;
        self.cursor.expect("to")?;
        let ty = self.cursor.ty()?;
        instruction.ty = Some(ty);
        instruction.args.push(self.scope.value(&operand)?);
        match (mnemonic, self.scope.type_of(operand.ty), self.scope.type_of(ty)) {
            ("zext", Type::I32, Type::I64) => instruction.op = Some(Op::Unary(UnaryOp::ZeroExtend)),
            ("sext", Type::I32, Type::I64) => instruction.op = Some(Op::Unary(UnaryOp::SignExtend)),
            ("trunc", Type::I64, Type::I32) => instruction.op = Some(Op::Unary(UnaryOp::Narrow)),
            _ => instruction.fact = facts::address_cast(&self.attributes, operand.ty, ty),
        }
        Ok(())
    }

    fn phi(&mut self, instruction: &mut Instruction) -> Result {
        self.cursor.skip_to_type()?;
        let ty = self.cursor.ty()?;
        (instruction.op, instruction.ty) = (Some(Op::BlockParam), Some(ty));
        let mut first_constant = None;
        while self.cursor.eat("[") {
            let input = self.cursor.value(ty)?;
            self.cursor.expect(",")?;
            let start = self.cursor.start();
            let from = self.cursor.take(Token::Local, "a block's name")?;
            instruction.phi_inputs.push((
                self.scope.phi_input(&input, &mut first_constant)?,
                self.scope.block(from, self.cursor.since(start))?,
            ));
            self.cursor.expect("]")?;
            if !self.cursor.eat(",") {
                break;
            }
        }
        Ok(())
    }
}
