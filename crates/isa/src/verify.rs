//! Whether the hardware can run an instruction as it stands.

use std::fmt;

use crate::form::immediate_fits;
use crate::layout::{Field, LITERAL_FOLLOWS};
use crate::opcode::Code;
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
fn ensure(holds: bool, otherwise: Illegal) -> Result<(), Illegal> {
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

/// A legal instruction's operands, as the numbers that its fields hold.
pub(crate) struct Resolved {
    pub code: Code,
    /// Zero where there is no operand.
    pub defs: [u32; 2],
    pub srcs: [u32; 4],
    /// Several sources may share it.
    pub literal: Option<u32>,
    /// How many sources are scalar registers, the same or not.
    scalars: u32,
}

impl Inst {
    pub fn verify(&self, target: Target) -> Result<(), Illegal> {
        self.resolve(target).map(drop)
    }

    #[inline]
    pub(crate) fn resolve(&self, target: Target) -> Result<Resolved, Illegal> {
        let code = self.code(target).ok_or(Illegal::Opcode)?;
        let info = self.opcode.info();
        let mut resolved = Resolved { code, defs: [0; 2], srcs: [0; 4], literal: None, scalars: 0 };
        for index in 0..self.defs.len() {
            if !self.defs[index].is_none() || info.defs[index].bank != Bank::None {
                resolved.defs[index] = self.definition_code(target, index).ok_or(Illegal::Definition(index as u8))?;
            }
        }
        for index in 0..self.srcs.len() {
            if !self.srcs[index].is_none() || info.srcs[index].bank != Bank::None {
                resolved.srcs[index] = self.source_code(target, index, &mut resolved)?;
            }
        }
        if let Some(tied) = info.tied_source() {
            ensure(self.srcs[tied].reg() == self.defs[0].reg(), Illegal::Tied)?;
        }
        if let Some(index) = self.opcode.literal_source() {
            ensure(self.srcs[index].constant().is_some(), Illegal::Source(index as u8))?;
        }
        if info.class.is_valu() {
            self.verify_vector(target, &resolved)?;
        } else if info.class != Class::Salu {
            self.verify_memory(target, code.format)?;
        }
        Ok(resolved)
    }

    #[inline(always)]
    fn definition_code(&self, target: Target, index: usize) -> Option<u32> {
        let info = self.opcode.info();
        let only_exec =
            || info.has(Traits::WRITES_EXEC) && info.class.is_valu() && target.generation() >= Generation::Gfx10;
        match self.defs[index] {
            Operand::Reg(reg) | Operand::Fixed(reg) => {
                let read_only = (Reg::SHARED_BASE.number..Reg::FIRST_VGPR).contains(&reg.number);
                target.code_in(reg, info.defs[index]).filter(|_| !read_only && !only_exec())
            }
            // Where a `v_cmpx` has a field for its result, that names EXEC.
            Operand::None if only_exec() => Some(Reg::EXEC.number.into()),
            Operand::None => (info.class.is_vmem() && matches!(info.action, Action::Atomic(..))).then_some(0),
            Operand::Const(_) | Operand::Label(_) => None,
        }
    }

    #[inline(always)]
    fn source_code(&self, target: Target, index: usize, resolved: &mut Resolved) -> Result<u32, Illegal> {
        let (slot, illegal) = (self.source_slot(index), Illegal::Source(index as u8));
        match self.srcs[index] {
            Operand::Reg(reg) | Operand::Fixed(reg) => {
                resolved.scalars += u32::from(!reg.is_vgpr());
                target.code_in(reg, slot).ok_or(illegal)
            }
            Operand::Const(bits) => self.constant_code(target, index, bits, &mut resolved.literal),
            Operand::None => match (self.opcode.class(), index) {
                (Class::Smem, 1) | (Class::Global, 2) | (Class::Scratch, 0 | 2) | (Class::Buffer, 0) => Ok(0),
                _ => Err(illegal),
            },
            Operand::Label(_) => ensure(slot.bank == Bank::Label, illegal).map(|()| 0),
        }
    }

    fn constant_code(
        &self,
        target: Target,
        index: usize,
        bits: u64,
        literal: &mut Option<u32>,
    ) -> Result<u32, Illegal> {
        let (info, illegal) = (self.opcode.info(), Illegal::Source(index as u8));
        let Slot { bank, ty } = info.srcs[index];
        match (bank, target.inline_code(bits, ty)) {
            (Bank::Immediate, _) => ensure(immediate_fits(self.opcode, bits as u32), illegal).map(|()| bits as u32),
            (Bank::Scalar, inline) if info.class.is_memory() => {
                inline.filter(|_| index == 3 && target.major() < 12).ok_or(illegal)
            }
            (Bank::Scalar | Bank::Any, Some(code)) if self.opcode.literal_source() != Some(index) => Ok(code),
            (Bank::Scalar | Bank::Any, _) => {
                let word = target.literal(bits, ty).ok_or(illegal)?;
                ensure(literal.replace(word).is_none_or(|other| other == word), Illegal::Literal)?;
                Ok(LITERAL_FOLLOWS)
            }
            _ => Err(illegal),
        }
    }

    /// The literal word, if there is one.
    pub fn literal(&self, target: Target) -> Result<Option<u32>, Illegal> {
        let mut literal = None;
        for (index, src) in self.srcs.iter().enumerate() {
            src.constant().map(|bits| self.constant_code(target, index, bits, &mut literal)).transpose()?;
        }
        Ok(literal)
    }

    /// The different scalar registers that a vector instruction reads over the constant bus.
    #[inline]
    pub fn scalar_sources(&self) -> impl Iterator<Item = Reg> {
        self.srcs.iter().enumerate().filter_map(|(index, src)| {
            let reg = src.reg().filter(|&reg| !reg.is_vgpr() && reg != Reg::NULL)?;
            self.srcs[..index].iter().all(|earlier| earlier.reg() != Some(reg)).then_some(reg)
        })
    }

    #[inline]
    fn verify_vector(&self, target: Target, resolved: &Resolved) -> Result<(), Illegal> {
        let (mods, format, literal) = (&self.mods, resolved.code.format, resolved.literal.is_some());
        let other_reads = u32::from(literal) + u32::from(self.opcode.info().has(Traits::READS_M0));
        if resolved.scalars + other_reads > 1 {
            let lane_in_m0 = self.opcode == Opcode::VWritelaneB32 && self.srcs[1].reg() == Some(Reg::M0);
            let reads = self.scalar_sources().count() as u32 + other_reads - u32::from(lane_in_m0);
            ensure(reads <= target.constant_bus_limit(self.opcode), Illegal::ConstantBus)?;
        }

        let short = format.is_short_vector();
        let extended = mods.dpp.is_some() || mods.sdwa.is_some();
        ensure(!literal || (!extended && (short || target.has_vop3_literals())), Illegal::Literal)?;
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

    #[inline]
    fn verify_memory(&self, target: Target, format: Format) -> Result<(), Illegal> {
        let (mods, layout, class) = (&self.mods, format.layout(target), self.opcode.class());
        let has_room = |(index, field): (usize, &Field)| field.exists() || mods.cache.0 >> index & 1 == 0;
        ensure(mods.cache.0 == 0 || layout.cache.iter().enumerate().all(has_room), Illegal::Modifier)?;
        ensure(!mods.addr64 || layout.addr64.exists(), Illegal::Modifier)?;
        let offset_fits = match layout.offset.width {
            _ if class == Class::Smem && target.major() == 7 => mods.offset >= 0 && mods.offset % 4 == 0,
            width if target.has_signed_offsets(class) => matches!(mods.offset >> (width - 1), 0 | -1),
            width => mods.offset >> width == 0,
        };
        ensure(offset_fits, Illegal::Offset)?;
        let [vector, second, scalar, _] = self.srcs.map(|src| !src.is_none());
        match class {
            Class::Smem => {
                ensure(!second || mods.offset == 0 || target.has_scalar_load_double_offset(), Illegal::Offset)
            }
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
    /// The register's code, if it exists and suits the place.
    #[inline(always)]
    fn code_in(self, reg: Reg, slot: Slot) -> Option<u32> {
        let (width, number) = (slot.ty.width(self), u32::from(reg.number));
        let end = number + u32::from(width);
        let (bank, alignment, limit) = match reg.number {
            Reg::FIRST_VGPR.. => (Bank::Vector, self.vgpr_tuple_alignment(), Reg::COUNT as u32),
            _ if reg.is_sgpr() => (Bank::Scalar, if width > 2 { 4 } else { 2 }, self.addressable_sgprs()),
            _ => return self.accepts_named(reg, slot).then(|| self.reg_code(reg)),
        };
        let aligned = width == 1 || number & (alignment - 1) == 0;
        ((slot.bank == bank || slot.bank == Bank::Any) && reg.width == width && aligned && end <= limit)
            .then_some(number)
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
