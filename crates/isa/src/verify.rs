//! Whether the hardware can run an instruction as it stands.

use std::fmt;

use crate::layout::Field;
use crate::{Action, Bank, Class, Format, Generation, Inst, Opcode, Operand, Reg, Slot, Target, Traits, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    Opcode,
    Definition(u8),
    Source(u8),
    Tied,
    ConstantBus,
    Literal,
    Offset,
    Modifier,
    Form,
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Illegal::Opcode => f.write_str("the target has no such instruction"),
            Illegal::Definition(index) => write!(f, "definition {index} has the wrong kind, width or alignment"),
            Illegal::Source(index) => write!(f, "source {index} has the wrong kind, width, alignment or value"),
            Illegal::Tied => f.write_str("a source must be the register of the result"),
            Illegal::ConstantBus => f.write_str("it reads too many scalar registers and literals"),
            Illegal::Literal => f.write_str("its encoding has no room for the literal"),
            Illegal::Offset => f.write_str("its offset is out of range"),
            Illegal::Modifier => f.write_str("its encoding has no room for a modifier"),
            Illegal::Form => f.write_str("its operands do not suit its encoding"),
        }
    }
}

impl std::error::Error for Illegal {}

#[inline]
pub(crate) fn ensure(holds: bool, otherwise: Illegal) -> Result<(), Illegal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl<R> Inst<R> {
    /// What a source must be. Only a vector address differs from what the table says.
    #[inline]
    pub(crate) fn source_slot(&self, index: usize) -> Slot {
        let info = self.opcode.info();
        match (index, info.class) {
            (0, Class::Global) if !self.srcs[2].is_none() => Slot { bank: Bank::Vector, ty: Type::U32 },
            (0, Class::Buffer) if self.mods.addr64 => Slot { bank: Bank::Vector, ty: Type::U64 },
            _ => info.srcs[index],
        }
    }
}

impl Inst {
    pub fn verify(&self, target: Target) -> Result<(), Illegal> {
        let format = self.code(target).ok_or(Illegal::Opcode)?.format;
        let info = self.opcode.info();
        for index in 0..self.defs.len() {
            ensure(self.definition_suits(target, index), Illegal::Definition(index as u8))?;
        }
        for index in 0..self.srcs.len() {
            ensure(self.source_suits(target, index), Illegal::Source(index as u8))?;
        }
        if let Some(tied) = info.tied_source() {
            ensure(self.srcs[tied].reg() == self.defs[0].reg(), Illegal::Tied)?;
        }
        self.resolve(target)?;
        if info.class.is_valu() { self.verify_vector(target, format) } else { self.verify_memory(target, format) }
    }

    fn definition_suits(&self, target: Target, index: usize) -> bool {
        let (info, slot) = (self.opcode.info(), self.opcode.info().defs[index]);
        let only_exec =
            info.has(Traits::WRITES_EXEC) && info.class.is_valu() && target.generation() >= Generation::Gfx10;
        match self.defs[index] {
            Operand::Reg(reg) | Operand::Fixed(reg) => {
                let read_only = (Reg::SHARED_BASE.number..Reg::FIRST_VGPR).contains(&reg.number);
                target.accepts(reg, slot) && !read_only && !only_exec
            }
            Operand::None => {
                slot.bank == Bank::None
                    || only_exec
                    || (info.class.is_vmem() && matches!(info.action, Action::Atomic(..)))
            }
            Operand::Const(_) | Operand::Label(_) => false,
        }
    }

    fn source_suits(&self, target: Target, index: usize) -> bool {
        let slot = self.source_slot(index);
        match self.srcs[index] {
            Operand::Const(_) => true,
            _ if self.opcode.literal_source() == Some(index) => false,
            Operand::Reg(reg) | Operand::Fixed(reg) => target.accepts(reg, slot),
            Operand::None => {
                let optional = matches!(
                    (self.opcode.class(), index),
                    (Class::Smem, 1) | (Class::Global, 2) | (Class::Scratch, 0 | 2) | (Class::Buffer, 0)
                );
                slot.bank == Bank::None || optional
            }
            Operand::Label(_) => slot.bank == Bank::Label,
        }
    }

    fn verify_vector(&self, target: Target, format: Format) -> Result<(), Illegal> {
        let (mods, short) = (&self.mods, format.is_short_vector());
        if short {
            ensure(self.fits_short(target), Illegal::Form)?;
        } else {
            ensure(self.opcode.has_long_form(target) || self.opcode.format(target) == Some(format), Illegal::Form)?;
            let carries = !self.defs[1].is_none();
            ensure(
                !carries || (mods.abs | mods.op_sel == 0 && !(mods.clamp && target.major() == 7)),
                Illegal::Modifier,
            )?;
            ensure(u32::from(mods.op_sel) <= format.layout(target).op_sel.mask(), Illegal::Modifier)?;
        }
        if let Some(dpp) = mods.dpp {
            ensure(dpp.is_legal(target) && (short || target.has_vop3_dpp()), Illegal::Modifier)?;
            let narrow =
                self.opcode.info().srcs().iter().all(|slot| slot.ty == Type::Mask || slot.ty.width(target) == 1);
            ensure(narrow && self.srcs[0].is_vgpr(), Illegal::Source(0))?;
            let second_is_vector = self.srcs[1].is_none() || self.srcs[1].is_vgpr();
            ensure(second_is_vector || target.generation() >= Generation::Gfx115, Illegal::Source(1))?;
        }
        ensure(mods.sdwa.is_none() || (short && target.has_sdwa() && mods.dpp.is_none()), Illegal::Modifier)?;
        match self.opcode {
            Opcode::VDivFmasF32 | Opcode::VDivFmasF64 => {
                ensure(self.srcs[3].reg() == Some(target.vcc()), Illegal::Source(3))
            }
            Opcode::VSwapB32 | Opcode::VSwapB16 => {
                ensure((0..2).all(|index| self.srcs[index].reg() == self.defs[1 - index].reg()), Illegal::Tied)
            }
            _ => Ok(()),
        }
    }

    fn verify_memory(&self, target: Target, format: Format) -> Result<(), Illegal> {
        let (mods, layout, class) = (&self.mods, format.layout(target), self.opcode.class());
        let has_room = |(index, field): (usize, &Field)| field.exists() || mods.cache.0 >> index & 1 == 0;
        ensure(mods.cache.0 == 0 || layout.cache.iter().enumerate().all(has_room), Illegal::Modifier)?;
        ensure(!mods.addr64 || layout.addr64.exists(), Illegal::Modifier)?;
        let [vector, second, scalar, _] = self.srcs.map(|src| !src.is_none());
        match class {
            Class::Scratch if vector && scalar => ensure(layout.has_vector_address.exists(), Illegal::Source(2)),
            Class::Scratch => ensure(vector || scalar || target.has_constant_scratch_address(), Illegal::Source(0)),
            Class::Buffer if second => {
                let number = |operand: Operand| operand.reg().map(|reg| reg.number);
                ensure(self.defs[0].is_none() || number(self.defs[0]) == number(self.srcs[1]), Illegal::Tied)
            }
            _ => Ok(()),
        }
    }
}

impl Target {
    /// Whether the register exists and suits the place.
    fn accepts(self, reg: Reg, slot: Slot) -> bool {
        let (width, number) = (slot.ty.width(self), u32::from(reg.number));
        let (bank, alignment, limit) = match reg.number {
            Reg::FIRST_VGPR.. => (Bank::Vector, self.vgpr_tuple_alignment(), Reg::COUNT as u32),
            _ if reg.is_sgpr() => (Bank::Scalar, if width > 2 { 4 } else { 2 }, self.addressable_sgprs()),
            _ => return self.accepts_named(reg, slot),
        };
        let placed = (width == 1 || number.is_multiple_of(alignment)) && number + u32::from(width) <= limit;
        (slot.bank == bank || slot.bank == Bank::Any) && reg.width == width && placed
    }

    /// For the scalar registers that have names, and not numbers.
    fn accepts_named(self, reg: Reg, slot: Slot) -> bool {
        let width = slot.ty.width(self);
        let aligned = width == 1 || reg.number.is_multiple_of(if width > 2 { 4 } else { 2 });
        let within = |file: Reg| aligned && file.number <= reg.number && reg.numbers().end <= file.numbers().end;
        let exists = match reg.part(0, 1) {
            _ if within(Reg::VCC) || within(Reg::EXEC) => true,
            Reg::NULL => self.major() >= 10,
            Reg::SHARED_BASE | Reg::PRIVATE_BASE => self.major() >= 9 && width <= 2,
            Reg::M0 | Reg::SCC => width == 1,
            _ if within(Reg::FLAT_SCRATCH) => self.major() <= 9,
            _ => within(Reg { number: Reg::FIRST_TTMP, width: 16 }) && self.major() >= 9,
        };
        exists && matches!(slot.bank, Bank::Scalar | Bank::Any) && (reg.width == width || reg == Reg::NULL)
    }
}
