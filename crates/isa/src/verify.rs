//! Whether the hardware can run an instruction as it stands.

use std::fmt;

use crate::form::immediate_fits;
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

impl Inst {
    pub fn verify(&self, target: Target) -> Result<(), Illegal> {
        let format = self.code(target).ok_or(Illegal::Opcode)?.format;
        let info = self.opcode.info();
        for index in 0..self.defs.len() {
            ensure(self.definition_is_legal(target, index), Illegal::Definition(index as u8))?;
        }
        for index in 0..self.srcs.len() {
            ensure(self.source_is_legal(target, index), Illegal::Source(index as u8))?;
        }
        if let Some(tied) = info.tied_source() {
            ensure(self.srcs[tied].reg() == self.defs[0].reg(), Illegal::Tied)?;
        }
        if info.class.is_valu() {
            self.verify_vector(target, format)
        } else if info.class == Class::Salu {
            self.literal(target).map(drop)
        } else {
            self.verify_memory(target, format)
        }
    }

    #[inline]
    fn definition_is_legal(&self, target: Target, index: usize) -> bool {
        let info = self.opcode.info();
        let slot = info.defs[index];
        let absent = slot.bank == Bank::None
            || (info.has(Traits::WRITES_EXEC) && info.class.is_valu() && target.generation() >= Generation::Gfx10);
        match self.defs[index] {
            Operand::None => absent || (info.class.is_vmem() && matches!(info.action, Action::Atomic(..))),
            Operand::Reg(reg) | Operand::Fixed(reg) => {
                let read_only = (Reg::SHARED_BASE.number..Reg::FIRST_VGPR).contains(&reg.number);
                !absent && !read_only && target.accepts(reg, slot)
            }
            Operand::Const(_) | Operand::Label(_) => false,
        }
    }

    #[inline]
    fn source_is_legal(&self, target: Target, index: usize) -> bool {
        let (slot, class) = (self.source_slot(index), self.opcode.class());
        match self.srcs[index] {
            Operand::None => {
                let optional = matches!(
                    (class, index),
                    (Class::Smem, 1) | (Class::Global, 2) | (Class::Scratch, 0 | 2) | (Class::Buffer, 0)
                );
                slot.bank == Bank::None || optional
            }
            Operand::Reg(reg) | Operand::Fixed(reg) => target.accepts(reg, slot),
            Operand::Const(bits) => match slot.bank {
                Bank::Immediate => immediate_fits(self.opcode, bits as u32),
                Bank::Scalar if class.is_memory() => {
                    index == 3 && target.major() < 12 && target.is_inline(bits, slot.ty)
                }
                Bank::Scalar | Bank::Any => target.is_encodable(bits, slot.ty),
                _ => false,
            },
            Operand::Label(_) => slot.bank == Bank::Label,
        }
    }

    /// The literal word, if there is one. Several sources may share it.
    #[inline]
    pub fn literal(&self, target: Target) -> Result<Option<u32>, Illegal> {
        let mut found = None;
        for (index, slot) in self.opcode.info().srcs().iter().enumerate() {
            let forced = self.opcode.literal_source() == Some(index);
            match self.srcs[index] {
                Operand::Const(bits)
                    if forced || (slot.bank != Bank::Immediate && !target.is_inline(bits, slot.ty)) =>
                {
                    let word = target.literal(bits, slot.ty).ok_or(Illegal::Literal)?;
                    ensure(found.replace(word).is_none_or(|other| other == word), Illegal::Literal)?;
                }
                _ => ensure(!forced, Illegal::Source(index as u8))?,
            }
        }
        Ok(found)
    }

    /// The different scalar registers that a vector instruction reads over the constant bus.
    #[inline]
    pub fn scalar_sources(&self) -> impl Iterator<Item = Reg> {
        self.srcs.iter().enumerate().filter_map(|(index, src)| {
            let reg = src.reg().filter(|&reg| !reg.is_vgpr() && reg != Reg::NULL)?;
            self.srcs[..index].iter().all(|earlier| earlier.reg() != Some(reg)).then_some(reg)
        })
    }

    fn verify_vector(&self, target: Target, format: Format) -> Result<(), Illegal> {
        let (mods, layout) = (&self.mods, format.layout(target));
        let literal = self.literal(target)?.is_some();
        let lane_in_m0 = self.opcode == Opcode::VWritelaneB32 && self.srcs[1].reg() == Some(Reg::M0);
        let indexed = self.opcode.info().has(Traits::READS_M0);
        let reads =
            self.scalar_sources().count() as u32 + u32::from(literal) + u32::from(indexed) - u32::from(lane_in_m0);
        ensure(reads <= target.constant_bus_limit(self.opcode), Illegal::ConstantBus)?;

        let short = format.is_short_vector();
        let extended = mods.dpp.is_some() || mods.sdwa.is_some();
        ensure(!literal || (!extended && (short || target.has_vop3_literals())), Illegal::Literal)?;
        if short {
            ensure(self.fits_short(target), Illegal::Form)?;
        } else {
            ensure(self.opcode.has_long_form() || self.opcode.format(target) == Some(format), Illegal::Form)?;
            let carries = !self.defs[1].is_none();
            ensure(
                !carries || (mods.abs | mods.op_sel == 0 && !(mods.clamp && target.major() == 7)),
                Illegal::Modifier,
            )?;
            ensure(u32::from(mods.op_sel) <= layout.op_sel.mask(), Illegal::Modifier)?;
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
        let has_room =
            |(index, field): (usize, &crate::layout::Field)| field.exists() || mods.cache.0 >> index & 1 == 0;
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
    /// Whether the register exists, and suits the place.
    #[inline]
    fn accepts(self, reg: Reg, slot: Slot) -> bool {
        let (width, number) = (slot.ty.width(self), u32::from(reg.number));
        let end = number + u32::from(width);
        if reg.is_vgpr() {
            let aligned = width == 1 || number & (self.vgpr_tuple_alignment() - 1) == 0;
            return matches!(slot.bank, Bank::Vector | Bank::Any)
                && reg.width == width
                && aligned
                && end as usize <= Reg::COUNT;
        }
        if !matches!(slot.bank, Bank::Scalar | Bank::Any) {
            return false;
        }
        let aligned = number & (u32::from(width).next_power_of_two().min(4) - 1) == 0;
        let within = |file: Reg| aligned && file.number <= reg.number && end as usize <= file.numbers().end;
        let exists = match reg.part(0, 1) {
            _ if reg.is_sgpr() => aligned && end <= self.addressable_sgprs(),
            Reg::NULL => return self.major() >= 10,
            Reg::SHARED_BASE | Reg::PRIVATE_BASE => self.major() >= 9 && width <= 2,
            Reg::M0 | Reg::SCC => width == 1,
            _ if within(Reg::FLAT_SCRATCH) => self.major() <= 9,
            _ if within(Reg { number: Reg::FIRST_TTMP, width: 16 }) => self.major() >= 9,
            _ => within(Reg::VCC) || within(Reg::EXEC),
        };
        exists && reg.width == width
    }
}
