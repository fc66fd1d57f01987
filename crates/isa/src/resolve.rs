//! Turns operands into the numbers that fields hold, and checks the limits that depend on a kernel's own constants.

use crate::form::immediate_fits;
use crate::layout::LITERAL_FOLLOWS;
use crate::opcode::Code;
use crate::verify::ensure;
use crate::{Bank, Class, Format, Illegal, Inst, Opcode, Operand, Reg, Slot, Target, Traits};

pub(crate) struct Resolved {
    pub code: Code,
    /// Zero where there is no operand.
    pub defs: [u32; 2],
    pub srcs: [u32; 4],
    /// Several sources may share it.
    pub literal: Option<u32>,
}

impl Inst {
    #[inline(always)]
    pub(crate) fn resolve(&self, target: Target) -> Result<Resolved, Illegal> {
        let code = self.code(target).ok_or(Illegal::Opcode)?;
        let (mut literal, mut scalars) = (None, 0);
        let mut source = |index: usize| match self.srcs[index] {
            Operand::Reg(reg) | Operand::Fixed(reg) => {
                scalars += u32::from(!reg.is_vgpr());
                Ok(target.reg_code(reg))
            }
            Operand::Const(bits) => self.constant_code(target, index, bits, &mut literal),
            Operand::None | Operand::Label(_) => Ok(0),
        };
        let srcs = [source(0)?, source(1)?, source(2)?, source(3)?];
        let class = self.opcode.class();
        if class.is_valu() {
            self.check_scalar_reads(target, code.format, scalars, literal.is_some())?;
        } else if self.mods.offset != 0 {
            ensure(self.offset_fits(target, code.format), Illegal::Offset)?;
        }
        let defs = [0, 1].map(|index| self.defs[index].reg().map_or(0, |reg| target.reg_code(reg)));
        Ok(Resolved { code, defs, srcs, literal })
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

    /// `scalars` counts the sources that are scalar registers, the same or not.
    #[inline(always)]
    fn check_scalar_reads(&self, target: Target, format: Format, scalars: u32, literal: bool) -> Result<(), Illegal> {
        let other_reads = u32::from(literal) + u32::from(self.opcode.info().has(Traits::READS_M0));
        if scalars + other_reads > target.constant_bus_limit(self.opcode) {
            let lane_in_m0 = self.opcode == Opcode::VWritelaneB32 && self.srcs[1].reg() == Some(Reg::M0);
            let reads = self.scalar_sources().count() as u32 + other_reads - u32::from(lane_in_m0);
            ensure(reads <= target.constant_bus_limit(self.opcode), Illegal::ConstantBus)?;
        }
        let has_room = || {
            self.mods.dpp.is_none()
                && self.mods.sdwa.is_none()
                && (format.is_short_vector() || target.has_vop3_literals())
        };
        ensure(!literal || has_room(), Illegal::Literal)
    }

    fn offset_fits(&self, target: Target, format: Format) -> bool {
        let (offset, class) = (self.mods.offset, self.opcode.class());
        match format.layout(target).offset.width {
            _ if class == Class::Smem && !self.srcs[1].is_none() && !target.has_scalar_load_double_offset() => false,
            _ if class == Class::Smem && target.major() == 7 => offset >= 0 && offset % 4 == 0,
            width if target.has_signed_offsets(class) => matches!(offset >> (width - 1), 0 | -1),
            width => offset >> width == 0,
        }
    }
}
