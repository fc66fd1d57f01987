//! From words to instructions.

use std::fmt;

use crate::layout::{self, FORMATS, Field, Layout, Words, dpp, sdwa};
use crate::opcode::Code;
use crate::table::CODES;
use crate::{
    Action, Bank, Cache, Class, Dpp, DppControl, Form, Format, Generation, Illegal, Inst, Label, Opcode, Operand, Reg,
    Sdwa, Select, Slot, Target, Traits, Type, Unused, dual,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub inst: Inst,
    /// The second half of a dual-issue pair.
    pub dual: Option<Inst>,
    pub words: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    Truncated,
    /// Holds the first word.
    Unknown(u32),
    /// A known instruction with a mode that gk does not model.
    Unsupported(Opcode),
    Illegal(Opcode, Illegal),
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            DecodeError::Truncated => f.write_str("the code ends inside an instruction"),
            DecodeError::Unknown(word) => write!(f, "{word:#010x} starts no instruction that gk knows"),
            DecodeError::Unsupported(opcode) => write!(f, "{opcode:?} uses a mode that gk does not know"),
            DecodeError::Illegal(opcode, why) => write!(f, "{opcode:?} is illegal: {why}"),
        }
    }
}

impl std::error::Error for DecodeError {}

/// Decodes the instruction that starts at `code[at]`. What it gives is [verified](Inst::verify), and a branch's
/// label is its destination's byte offset in `code`.
pub fn decode(target: Target, code: &[u32], at: usize) -> Result<Decoded, DecodeError> {
    let rest = code.get(at..).unwrap_or_default();
    let &first = rest.first().ok_or(DecodeError::Truncated)?;
    if dual::starts_pair(target, first) {
        return dual::decode(target, rest);
    }
    let mut formats = FORMATS.into_iter().map(|format| (format, format.layout(target)));
    let matching = formats.find(|(_, layout)| first & layout.prefix_mask == layout.prefix);
    let (format, layout) = matching.ok_or(DecodeError::Unknown(first))?;

    let count = usize::from(layout.words);
    let mut words = [0; 3];
    words[..count].copy_from_slice(rest.get(..count).ok_or(DecodeError::Truncated)?);
    words[0] ^= layout.prefix;
    let number = layout.opcode.take(&mut words) as u16;
    let opcode =
        OPCODES[target.generation() as usize][key(Code { format, number })].ok_or(DecodeError::Unknown(first))?;

    let inst = Inst::new(opcode, &[], &[]);
    let mut decoder = Decoder { target, layout, words, inst, next: rest.get(count).copied(), used_next: false };
    match format {
        Format::Sop1 | Format::Sop2 | Format::Sopc => decoder.scalar(),
        Format::Sopk | Format::Sopp => decoder.immediate(at),
        Format::Vop1 | Format::Vop2 | Format::Vopc => decoder.short_vector(),
        Format::Vop3 | Format::Vop3p => decoder.long_vector(),
        Format::Smem => decoder.scalar_memory(),
        Format::Ds => decoder.shared_memory(),
        Format::Flat | Format::Global | Format::Scratch => decoder.flat_memory(format),
        Format::Buffer => decoder.buffer_memory(),
    }?;
    decoder.implied_sources()?;
    if decoder.words != [0; 3] {
        return Err(DecodeError::Unsupported(opcode));
    }
    decoder.inst.verify(target).map_err(|why| DecodeError::Illegal(opcode, why))?;
    Ok(Decoded { inst: decoder.inst, dual: None, words: count + usize::from(decoder.used_next) })
}

/// The long vector format has four times the numbers of any other, so its keys come last.
const fn key(code: Code) -> usize {
    let row = if matches!(code.format, Format::Vop3) { FORMATS.len() } else { code.format as usize };
    row * 256 + code.number as usize
}

static OPCODES: [[Option<Opcode>; (FORMATS.len() + 4) * 256]; Generation::ALL.len()] = {
    let mut table = [[None; _]; _];
    let mut index = 0;
    while index < Generation::ALL.len() * Opcode::COUNT {
        let (column, row) = (index / Opcode::COUNT, index % Opcode::COUNT);
        if let Some(code) = CODES[column][row] {
            table[column][key(code)] = Some(Opcode::ALL[row]);
            table[column][key(code.lengthened(Generation::ALL[column]))] = Some(Opcode::ALL[row]);
        }
        index += 1;
    }
    table
};

const VGPR: u32 = Reg::FIRST_VGPR as u32;

struct Decoder {
    target: Target,
    layout: &'static Layout,
    /// The bits that have not been understood yet.
    words: Words,
    inst: Inst,
    next: Option<u32>,
    used_next: bool,
}

type Outcome<T = ()> = Result<T, DecodeError>;

impl Decoder {
    fn take(&mut self, field: Field) -> u32 {
        field.take(&mut self.words)
    }

    fn flag(&mut self, field: Field) -> bool {
        self.take(field) != 0
    }

    fn next_word(&mut self) -> Outcome<u32> {
        self.used_next = true;
        self.next.ok_or(DecodeError::Truncated)
    }

    fn unsupported(&self) -> DecodeError {
        DecodeError::Unsupported(self.inst.opcode)
    }

    fn reg(&self, code: u32, slot: Slot) -> Operand {
        Operand::Reg(self.target.reg_of_code(code, slot.ty.width(self.target)))
    }

    /// The code in a field that is too narrow to say which register file it means.
    fn narrow_code(&mut self, field: Field, slot: Slot) -> u32 {
        let vector = field.width == 8 && matches!(slot.bank, Bank::Vector | Bank::Any);
        self.take(field) | if vector { VGPR } else { 0 }
    }

    fn operand(&mut self, code: u32, slot: Slot) -> Outcome<Operand> {
        Ok(match slot.bank {
            Bank::None => Operand::None,
            Bank::Immediate => Operand::Const(code.into()),
            _ if code == layout::LITERAL_FOLLOWS => {
                Operand::Const(self.target.literal_value(self.next_word()?, slot.ty))
            }
            _ => self.target.inline_value(code, slot.ty).map_or_else(|| self.reg(code, slot), Operand::Const),
        })
    }

    fn definition(&mut self, index: usize, field: Field) -> Outcome {
        let slot = self.inst.opcode.info().defs[index];
        let code = self.narrow_code(field, slot);
        self.inst.defs[index] = self.operand(code, slot)?;
        Ok(())
    }

    fn source(&mut self, index: usize, field: Field) -> Outcome {
        let slot = self.inst.source_slot(index);
        let code = self.narrow_code(field, slot);
        self.inst.srcs[index] = self.operand(code, slot)?;
        Ok(())
    }

    fn sources(&mut self) -> Outcome {
        for (&field, index) in self.layout.srcs.iter().zip(self.inst.opcode.encoded_sources()) {
            if field.exists() {
                self.source(index, field)?;
            }
        }
        for field in self.layout.srcs {
            self.take(field);
        }
        Ok(())
    }

    /// Fills in the sources that no field holds.
    fn implied_sources(&mut self) -> Outcome {
        let (opcode, info) = (self.inst.opcode, self.inst.opcode.info());
        if let Some(index) = opcode.literal_source() {
            self.inst.srcs[index] = self.operand(layout::LITERAL_FOLLOWS, info.srcs[index])?;
        }
        let inst = &mut self.inst;
        if let Some(index) = info.tied_source() {
            inst.srcs[index] = inst.defs[0];
            inst.mods.op_sel |= (inst.mods.op_sel >> 3) << index;
        }
        if matches!(opcode, Opcode::VSwapB32 | Opcode::VSwapB16) {
            (inst.defs[1], inst.srcs[1]) = (inst.srcs[0], inst.defs[0]);
            inst.mods.op_sel |= (inst.mods.op_sel >> 3) << 1;
        }
        let slots = info.defs.iter().chain(&info.srcs);
        for (operand, slot) in inst.defs.iter_mut().chain(&mut inst.srcs).zip(slots) {
            if slot.ty == Type::Mask && operand.is_none() {
                *operand = self.target.vcc().into();
            }
        }
        if info.has(Traits::WRITES_EXEC) && info.class.is_valu() && self.target.major() >= 10 {
            inst.defs[0] = Operand::None;
        }
        Ok(())
    }

    fn scalar(&mut self) -> Outcome {
        self.definition(0, self.layout.dst)?;
        self.sources()
    }

    fn immediate(&mut self, at: usize) -> Outcome {
        let (opcode, layout) = (self.inst.opcode, self.layout);
        let (code, immediate) = (self.take(layout.dst), self.take(layout.offset));
        let signed = i32::from(immediate as i16);
        self.inst.defs[0] = self.operand(code, opcode.info().defs[0])?;
        for (index, &slot) in opcode.info().srcs().iter().enumerate() {
            self.inst.srcs[index] = match slot.bank {
                Bank::Label => Operand::Label(Label((at as u32).wrapping_add_signed(signed + 1).wrapping_mul(4))),
                Bank::Immediate if opcode.has_signed_immediate() => Operand::Const((signed as u32).into()),
                Bank::Immediate => Operand::Const(immediate.into()),
                _ => self.reg(code, slot),
            };
        }
        Ok(())
    }

    fn short_vector(&mut self) -> Outcome {
        let (info, layout) = (self.inst.opcode.info(), self.layout);
        self.inst.mods.form = Form::Short;
        let mut codes = [self.take(layout.srcs[0]), self.narrow_code(layout.srcs[1], info.srcs[1])];
        match codes[0] {
            layout::DPP_FOLLOWS => codes[0] = self.dpp()?,
            layout::SDWA_FOLLOWS => self.sdwa(&mut codes)?,
            _ => {}
        }
        if layout.dst.exists() {
            let code = self.narrow_code(layout.dst, info.defs[0]);
            self.inst.defs[0] = self.half(code, info.defs[0], 3)?;
        }
        let fields = if layout.srcs[1].exists() { 2 } else { 1 };
        for (code, index) in codes.into_iter().zip(self.inst.opcode.encoded_sources()).take(fields) {
            self.inst.srcs[index] = self.half(code, info.srcs[index], index)?;
        }
        Ok(())
    }

    /// An operand of a short form, which may be half a register.
    fn half(&mut self, mut code: u32, slot: Slot, op_sel_bit: usize) -> Outcome<Operand> {
        if self.target.has_half_registers() && slot.ty.is_16_bit() && code >= VGPR + layout::HIGH_HALF {
            code -= layout::HIGH_HALF;
            self.inst.mods.op_sel |= 1 << op_sel_bit;
        }
        self.operand(code, slot)
    }

    /// Gives the code of the first source.
    fn dpp(&mut self) -> Outcome<u32> {
        let words = &mut [self.next_word()?, 0, 0];
        self.inst.mods.dpp = Some(Dpp {
            control: DppControl::from_code(dpp::CONTROL.take(words)).ok_or(self.unsupported())?,
            row_mask: dpp::ROW_MASK.take(words) as u8,
            bank_mask: dpp::BANK_MASK.take(words) as u8,
            bound_ctrl: dpp::BOUND_CTRL.take(words) != 0,
            fetch_inactive: dpp::FETCH_INACTIVE.take(words) != 0,
        });
        self.inst.mods.neg |= bit_pair(dpp::NEG, words);
        self.inst.mods.abs |= bit_pair(dpp::ABS, words);
        Ok(VGPR | dpp::SOURCE.take(words))
    }

    fn sdwa(&mut self, codes: &mut [u32; 2]) -> Outcome {
        let words = &mut [self.next_word()?, 0, 0];
        let (info, unsupported) = (self.inst.opcode.info(), self.unsupported());
        let select = |code: u32| Select::ALL.get(code as usize).copied().ok_or(unsupported);
        let mut selects = Sdwa {
            dst: Select::Dword,
            unused: Unused::Zero,
            srcs: [select(sdwa::SELECT[0].take(words))?, select(sdwa::SELECT[1].take(words))?],
            sext: bit_pair(sdwa::SEXT, words),
        };
        if info.defs[0].ty != Type::Mask {
            selects.dst = select(sdwa::DST_SELECT.take(words))?;
            selects.unused = *Unused::ALL.get(sdwa::UNUSED.take(words) as usize).ok_or(unsupported)?;
            self.inst.mods.clamp = sdwa::CLAMP.take(words) != 0;
            self.inst.mods.omod = sdwa::OMOD.take(words) as u8;
        } else if sdwa::HAS_MASK.take(words) != 0 {
            self.inst.defs[0] = self.reg(sdwa::MASK.take(words), info.defs[0]);
        }
        self.inst.mods.sdwa = Some(selects);
        self.inst.mods.neg = bit_pair(sdwa::NEG, words);
        self.inst.mods.abs = bit_pair(sdwa::ABS, words);
        codes[0] = VGPR | sdwa::SOURCE.take(words);
        for (code, field) in codes.iter_mut().zip(sdwa::IS_SCALAR) {
            *code &= !(field.take(words) * VGPR);
        }
        Ok(())
    }

    fn long_vector(&mut self) -> Outcome {
        let (info, layout) = (self.inst.opcode.info(), self.layout);
        self.inst.mods.form = Form::Long;
        self.definition(0, layout.dst)?;
        if info.defs[1].ty == Type::Mask {
            self.definition(1, layout.carry)?;
        }
        let mut first = self.take(layout.srcs[0]);
        if first == layout::DPP_FOLLOWS {
            first = self.dpp()?;
        }
        layout.srcs[0].put(&mut self.words, first);
        self.sources()?;
        self.inst.mods.neg = self.take(layout.neg) as u8;
        self.inst.mods.abs = self.take(layout.abs) as u8;
        self.inst.mods.op_sel = self.take(layout.op_sel) as u8;
        if layout.op_sel_hi[0].exists() {
            self.inst.mods.op_sel_hi = (self.take(layout.op_sel_hi[0]) | self.take(layout.op_sel_hi[1]) << 2) as u8;
        }
        self.inst.mods.clamp = self.flag(layout.clamp);
        self.inst.mods.omod = self.take(layout.omod) as u8;
        Ok(())
    }

    /// What all memory formats have in common.
    fn access(&mut self) -> Outcome {
        let (info, layout) = (self.inst.opcode.info(), self.layout);
        let spare = if self.target.has_signed_offsets(info.class) { 32 - layout.offset.width } else { 0 };
        self.inst.mods.offset = (self.take(layout.offset) << spare) as i32 >> spare;
        let mut cache = layout.cache.iter().rev().fold(0, |bits, &field| bits << 1 | self.take(field) as u8);
        self.definition(0, layout.dst)?;
        if info.class.is_vmem() && matches!(info.action, Action::Atomic(..)) {
            if cache & 1 == 0 {
                self.inst.defs[0] = Operand::None;
            }
            cache &= !1;
        }
        self.inst.mods.cache = Cache(cache);
        Ok(())
    }

    fn scalar_memory(&mut self) -> Outcome {
        let layout = self.layout;
        if self.inst.opcode.class() == Class::Cache {
            return Ok(());
        }
        self.access()?;
        self.source(0, layout.srcs[0])?;
        let mut scalar = Some(self.take(layout.srcs[1]));
        if layout.has_offset.exists() {
            scalar = scalar.filter(|_| self.flag(layout.has_scalar_offset));
            if !self.flag(layout.has_offset) {
                match std::mem::take(&mut self.inst.mods.offset) as u32 {
                    layout::LITERAL_FOLLOWS if self.target.major() == 7 => {
                        self.inst.mods.offset = self.next_word()? as i32
                    }
                    code @ ..128 => scalar = scalar.or(Some(code)),
                    _ => return Err(self.unsupported()),
                }
            }
        }
        if self.target.major() == 7 {
            self.inst.mods.offset = self.inst.mods.offset.checked_mul(4).ok_or(self.unsupported())?;
        }
        let scalar = scalar.map(|code| self.target.reg_of_code(code, 1)).filter(|&reg| reg != Reg::NULL);
        self.inst.srcs[1] = scalar.map_or(Operand::None, Operand::Reg);
        Ok(())
    }

    fn shared_memory(&mut self) -> Outcome {
        self.access()?;
        let order = self.inst.opcode.shared_source_order(self.target);
        order.into_iter().zip(self.layout.srcs).try_for_each(|(index, field)| self.source(index, field))
    }

    fn flat_memory(&mut self, format: Format) -> Outcome {
        let layout = self.layout;
        self.access()?;
        let scalar = self.take(layout.srcs[2]);
        let null = self.target.major() >= 10 && scalar == self.target.reg_code(Reg::NULL);
        if !null && scalar != layout::NO_SCALAR_ADDRESS {
            self.inst.srcs[2] = self.operand(scalar, self.inst.source_slot(2))?;
        }
        self.source(0, layout.srcs[0])?;
        self.source(1, layout.srcs[1])?;
        let has_vector_address = match self.target.major() {
            _ if format != Format::Scratch => true,
            _ if layout.has_vector_address.exists() => self.flag(layout.has_vector_address),
            9 => scalar == layout::NO_SCALAR_ADDRESS,
            _ => null,
        };
        if !has_vector_address {
            self.inst.srcs[0] = Operand::None;
        }
        Ok(())
    }

    fn buffer_memory(&mut self) -> Outcome {
        let layout = self.layout;
        // The data and the result share a field.
        let data = self.take(layout.dst);
        layout.dst.put(&mut self.words, data);
        self.access()?;
        layout.dst.put(&mut self.words, data);
        self.inst.mods.addr64 = self.flag(layout.addr64);
        self.sources()?;
        if !self.flag(layout.has_vector_address) && !self.inst.mods.addr64 {
            self.inst.srcs[0] = Operand::None;
        }
        self.take(layout.always_set);
        Ok(())
    }
}

fn bit_pair(fields: [Field; 2], words: &mut Words) -> u8 {
    (fields[0].take(words) | fields[1].take(words) << 1) as u8
}
