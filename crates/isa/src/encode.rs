//! From instructions to words.

use crate::layout::{self, Field, Layout, Words, dpp, sdwa};
use crate::{Action, AtomicOp, Bank, Class, Dpp, Format, Illegal, Inst, Opcode, Operand, Reg, Sdwa, Target, Type};

/// Appends the instruction, once it is [verified](Inst::verify). A branch is left to [`set_branch_distance`].
#[inline]
pub fn encode(target: Target, inst: &Inst, out: &mut Vec<u32>) -> Result<(), Illegal> {
    let (words, count) = encode_words(target, inst)?;
    out.extend_from_slice(&words[..count]);
    Ok(())
}

/// Makes an encoded branch go `distance` words past the instruction that follows it.
pub fn set_branch_distance(branch: &mut u32, distance: i16) {
    *branch = *branch & 0xffff_0000 | u32::from(distance as u16);
}

pub(crate) fn encode_words(target: Target, inst: &Inst) -> Result<(Words, usize), Illegal> {
    inst.verify(target)?;
    let code = inst.code(target).ok_or(Illegal::Opcode)?;
    let layout = code.format.layout(target);
    let mut encoder = Encoder { target, inst, layout, words: [layout.prefix, 0, 0], extra: None };
    encoder.put(layout.opcode, code.number.into());
    match code.format {
        Format::Sop1 | Format::Sop2 | Format::Sopc => encoder.scalar(),
        Format::Sopk | Format::Sopp => encoder.immediate(),
        Format::Vop1 | Format::Vop2 | Format::Vopc => encoder.short_vector(),
        Format::Vop3 | Format::Vop3p => encoder.long_vector(),
        Format::Smem => encoder.scalar_memory(),
        Format::Ds => encoder.shared_memory(),
        Format::Flat | Format::Global | Format::Scratch => encoder.flat_memory(code.format),
        Format::Buffer => encoder.buffer_memory(),
    }
    let Encoder { mut words, extra, .. } = encoder;
    let count = usize::from(layout.words);
    if let Some(extra) = extra {
        words[count] = extra;
    }
    Ok((words, count + usize::from(extra.is_some())))
}

impl Opcode {
    /// The sources that a format's fields hold, in order: neither a forced literal nor one that is tied to the result.
    #[inline]
    pub(crate) fn encoded_sources(self) -> impl Iterator<Item = usize> {
        let info = self.info();
        let skipped = self.literal_source().or(info.tied_source());
        (0..info.srcs().len()).filter(move |&index| Some(index) != skipped)
    }

    /// Before gfx11, a shared compare-and-swap takes the expected value first.
    pub(crate) fn shared_source_order(self, target: Target) -> [usize; 3] {
        let reversed = target.major() < 11 && matches!(self.action(), Action::Atomic(AtomicOp::CompareSwap, _));
        if reversed { [0, 2, 1] } else { [0, 1, 2] }
    }
}

impl<R> Inst<R> {
    /// The cache policy, with the bit by which an atomic returns the old value.
    #[inline]
    pub(crate) fn cache_bits(&self) -> u8 {
        let info = self.opcode.info();
        if info.class.is_vmem() && matches!(info.action, Action::Atomic(..)) {
            self.mods.cache.0 & !1 | u8::from(!self.defs[0].is_none())
        } else {
            self.mods.cache.0
        }
    }
}

struct Encoder<'a> {
    target: Target,
    inst: &'a Inst,
    layout: &'static Layout,
    words: Words,
    /// A literal, or a DPP or SDWA word.
    extra: Option<u32>,
}

impl Encoder<'_> {
    #[inline]
    fn put(&mut self, field: Field, value: u32) {
        field.put(&mut self.words, value);
    }

    #[inline]
    fn put_reg(&mut self, field: Field, operand: Operand) {
        if let Some(reg) = operand.reg() {
            self.put(field, self.target.reg_code(reg));
        }
    }

    #[inline]
    fn source_code(&mut self, index: usize) -> u32 {
        let slot = self.inst.opcode.info().srcs[index];
        match self.inst.srcs[index] {
            Operand::Reg(reg) | Operand::Fixed(reg) => self.target.reg_code(reg),
            Operand::Const(bits) if slot.bank == Bank::Immediate => bits as u32,
            Operand::Const(bits) => self.target.inline_code(bits, slot.ty).unwrap_or_else(|| {
                self.extra = self.target.literal(bits, slot.ty);
                layout::LITERAL_FOLLOWS
            }),
            Operand::None | Operand::Label(_) => 0,
        }
    }

    #[inline]
    fn forced_literal(&mut self) {
        if let Some(index) = self.inst.opcode.literal_source() {
            let ty = self.inst.opcode.info().srcs[index].ty;
            self.extra = self.inst.srcs[index].constant().and_then(|bits| self.target.literal(bits, ty));
        }
    }

    #[inline]
    fn sources(&mut self) {
        for (&field, index) in self.layout.srcs.iter().zip(self.inst.opcode.encoded_sources()) {
            let code = self.source_code(index);
            self.put(field, code);
        }
    }

    fn scalar(&mut self) {
        self.put_reg(self.layout.dst, self.inst.defs[0]);
        self.sources();
        self.forced_literal();
    }

    fn immediate(&mut self) {
        let inst = self.inst;
        let null = (inst.opcode == Opcode::SWaitcntVscnt).then_some(Reg::NULL);
        let reg = [inst.defs[0], inst.srcs[0], inst.srcs[1]].into_iter().find_map(Operand::reg).or(null);
        self.put_reg(self.layout.dst, reg.map_or(Operand::None, Operand::Reg));
        self.put(self.layout.offset, inst.srcs.iter().find_map(Operand::constant).unwrap_or(0) as u32);
        self.forced_literal();
    }

    fn short_vector(&mut self) {
        let (inst, layout) = (self.inst, self.layout);
        let half = |at: usize| if inst.mods.op_sel >> at & 1 != 0 { layout::HIGH_HALF } else { 0 };
        let mut codes = [0; 2];
        for (code, index) in codes.iter_mut().zip(inst.opcode.encoded_sources()) {
            *code = self.source_code(index) | half(index);
        }
        if let Some(dpp) = inst.mods.dpp {
            self.extra = Some(dpp_word(dpp, codes[0], inst.mods.neg, inst.mods.abs));
            codes[0] = layout::DPP_FOLLOWS;
        } else if let Some(sdwa) = inst.mods.sdwa {
            self.extra = Some(self.sdwa_word(sdwa, codes));
            codes[0] = layout::SDWA_FOLLOWS;
        }
        self.put_reg(layout.dst, inst.defs[0]);
        self.put(layout.dst, half(3));
        self.put(layout.srcs[0], codes[0]);
        self.put(layout.srcs[1], codes[1]);
        self.forced_literal();
    }

    fn sdwa_word(&self, selects: Sdwa, codes: [u32; 2]) -> u32 {
        let (info, mods, words) = (self.inst.opcode.info(), &self.inst.mods, &mut [0; 3]);
        sdwa::SOURCE.put(words, codes[0]);
        if info.defs[0].ty != Type::Mask {
            sdwa::DST_SELECT.put(words, selects.dst as u32);
            sdwa::UNUSED.put(words, selects.unused as u32);
            sdwa::CLAMP.put(words, mods.clamp.into());
            sdwa::OMOD.put(words, mods.omod.into());
        } else if let Some(mask) = self.inst.defs[0].reg().filter(|&mask| mask != self.target.vcc()) {
            sdwa::MASK.put(words, self.target.reg_code(mask));
            sdwa::HAS_MASK.put(words, 1);
        }
        for (at, &code) in codes.iter().enumerate().take(info.srcs().len()) {
            sdwa::SELECT[at].put(words, selects.srcs[at] as u32);
            sdwa::SEXT[at].put(words, (selects.sext >> at).into());
            sdwa::NEG[at].put(words, (mods.neg >> at).into());
            sdwa::ABS[at].put(words, (mods.abs >> at).into());
            sdwa::IS_SCALAR[at].put(words, (code < Reg::FIRST_VGPR.into()).into());
        }
        words[0]
    }

    fn long_vector(&mut self) {
        let (inst, layout) = (self.inst, self.layout);
        // A `v_cmpx` with no definition names EXEC.
        self.put_reg(layout.dst, if inst.defs[0].is_none() { Reg::EXEC.into() } else { inst.defs[0] });
        self.put_reg(layout.carry, inst.defs[1]);
        self.sources();
        let mods = &inst.mods;
        if let Some(dpp) = mods.dpp {
            let source = layout.srcs[0].take(&mut self.words);
            self.extra = Some(dpp_word(dpp, source, 0, 0));
            self.put(layout.srcs[0], layout::DPP_FOLLOWS);
        }
        self.put(layout.neg, mods.neg.into());
        self.put(layout.abs, mods.abs.into());
        self.put(layout.op_sel, mods.op_sel.into());
        self.put(layout.op_sel_hi[0], mods.op_sel_hi.into());
        self.put(layout.op_sel_hi[1], (mods.op_sel_hi >> 2).into());
        self.put(layout.clamp, mods.clamp.into());
        self.put(layout.omod, mods.omod.into());
    }

    /// What all memory formats have in common.
    #[inline]
    fn access(&mut self, offset: u32) {
        self.put_reg(self.layout.dst, self.inst.defs[0]);
        self.put(self.layout.offset, offset);
        let cache = self.inst.cache_bits();
        if cache != 0 {
            for (index, &field) in self.layout.cache.iter().enumerate() {
                self.put(field, (cache >> index).into());
            }
        }
    }

    fn scalar_memory(&mut self) {
        let (inst, layout) = (self.inst, self.layout);
        if inst.opcode.class() == Class::Cache {
            return;
        }
        self.put_reg(layout.srcs[0], inst.srcs[0]);
        let scalar = inst.srcs[1].reg().map(|reg| self.target.reg_code(reg));
        let offset = inst.mods.offset as u32 >> if self.target.major() == 7 { 2 } else { 0 };
        match scalar {
            _ if !layout.has_offset.exists() => {
                self.put(layout.srcs[1], scalar.unwrap_or(self.target.reg_code(Reg::NULL)));
                self.access(offset);
            }
            Some(code) if offset == 0 => self.access(code),
            None if self.target.major() == 7 && offset > layout.offset.mask() => {
                self.extra = Some(offset);
                self.access(layout::LITERAL_FOLLOWS);
            }
            _ => {
                self.put(layout.has_offset, 1);
                self.put(layout.has_scalar_offset, scalar.is_some().into());
                self.put(layout.srcs[1], scalar.unwrap_or(0));
                self.access(offset);
            }
        }
    }

    fn shared_memory(&mut self) {
        self.access(self.inst.mods.offset as u32);
        for (&field, index) in self.layout.srcs.iter().zip(self.inst.opcode.shared_source_order(self.target)) {
            self.put_reg(field, self.inst.srcs[index]);
        }
    }

    fn flat_memory(&mut self, format: Format) {
        let (inst, layout) = (self.inst, self.layout);
        self.access(inst.mods.offset as u32);
        self.put_reg(layout.srcs[0], inst.srcs[0]);
        self.put_reg(layout.srcs[1], inst.srcs[1]);
        self.put(layout.has_vector_address, (!inst.srcs[0].is_none()).into());
        let scalar = match (inst.srcs[2].reg(), self.target.major()) {
            (Some(reg), _) => self.target.reg_code(reg),
            (None, 9) if format == Format::Flat => 0,
            (None, 9) => layout::NO_SCALAR_ADDRESS,
            (None, 10) if inst.srcs[0].is_none() => layout::NO_SCALAR_ADDRESS,
            (None, _) => self.target.reg_code(Reg::NULL),
        };
        self.put(layout.srcs[2], scalar);
    }

    fn buffer_memory(&mut self) {
        let (inst, layout) = (self.inst, self.layout);
        self.access(inst.mods.offset as u32);
        self.sources();
        self.put(layout.has_vector_address, (!inst.srcs[0].is_none() && !inst.mods.addr64).into());
        self.put(layout.addr64, inst.mods.addr64.into());
        self.put(layout.always_set, 1);
    }
}

fn dpp_word(controls: Dpp, source: u32, neg: u8, abs: u8) -> u32 {
    let words = &mut [0; 3];
    dpp::SOURCE.put(words, source);
    dpp::CONTROL.put(words, controls.control.code());
    dpp::FETCH_INACTIVE.put(words, controls.fetch_inactive.into());
    dpp::BOUND_CTRL.put(words, controls.bound_ctrl.into());
    dpp::BANK_MASK.put(words, controls.bank_mask.into());
    dpp::ROW_MASK.put(words, controls.row_mask.into());
    for at in 0..2 {
        dpp::NEG[at].put(words, (neg >> at).into());
        dpp::ABS[at].put(words, (abs >> at).into());
    }
    words[0]
}
