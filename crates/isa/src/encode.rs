//! From instructions to words.

use crate::layout::{self, Field, Layout, Words, dpp, sdwa};
use crate::resolve::Resolved;
use crate::{Action, AtomicOp, Bank, Class, Dpp, Format, Illegal, Inst, Opcode, Reg, Sdwa, Target, Type};

/// Makes an encoded branch go `distance` words past the instruction that follows it.
pub fn set_branch_distance(branch: &mut u32, distance: i16) {
    *branch = *branch & 0xffff_0000 | u32::from(distance as u16);
}

/// The word of a control instruction whose one operand is a 16-bit number, such as a wait.
///
/// # Panics
/// If the target lacks it.
#[inline]
pub fn encode_immediate(target: Target, opcode: Opcode, value: u16) -> u32 {
    let code = opcode.code(target.generation()).expect("the target has the instruction");
    let layout = if code.format == Format::Sopk { &layout::SOPK } else { &layout::SOPP };
    let words = &mut [layout.prefix, 0, 0];
    layout.opcode.put(words, code.number.into());
    layout.offset.put(words, value.into());
    layout.dst.put(words, target.reg_code(Reg::NULL));
    words[0]
}

/// Appends the instruction. A branch is left to [`set_branch_distance`].
///
/// Constants, offsets and the constant bus are always checked. The rest of [`Inst::verify`], which no kernel's text
/// bears on, runs where debug assertions do.
pub fn encode(target: Target, inst: &Inst, out: &mut Vec<u32>) -> Result<(), Illegal> {
    if cfg!(debug_assertions) {
        inst.verify(target)?;
    }
    let operands = inst.resolve(target)?;
    let (format, number) = (operands.code.format, operands.code.number);
    // A layout that is the same on every generation is a constant here, so that its shifts and masks are too.
    let start = |layout| Encoder::new(target, inst, &operands, layout, number);
    let (words, count) = match format {
        Format::Sop1 => start(&layout::SOP1).scalar(),
        Format::Sop2 => start(&layout::SOP2).scalar(),
        Format::Sopc => start(&layout::SOPC).scalar(),
        Format::Sopk => start(&layout::SOPK).immediate(),
        Format::Sopp => start(&layout::SOPP).immediate(),
        Format::Vop1 => start(&layout::VOP1).short_vector(),
        Format::Vop2 => start(&layout::VOP2).short_vector(),
        Format::Vopc => start(&layout::VOPC).short_vector(),
        Format::Vop3 | Format::Vop3p => start(format.layout(target)).long_vector(),
        Format::Smem => start(format.layout(target)).scalar_memory(),
        Format::Ds => start(format.layout(target)).shared_memory(),
        Format::Flat | Format::Global | Format::Scratch => start(format.layout(target)).flat_memory(format),
        Format::Buffer => start(format.layout(target)).buffer_memory(),
    };
    // Copying a fixed number is quicker.
    let end = out.len() + count;
    out.extend_from_slice(&words);
    out.truncate(end);
    Ok(())
}

impl Opcode {
    /// The source that no field holds: a forced literal, or one that is tied to the result.
    #[inline]
    fn unencoded_source(self) -> Option<usize> {
        self.literal_source().or(self.info().tied_source())
    }

    /// The sources that a format's fields hold, in order.
    #[inline]
    pub(crate) fn encoded_sources(self) -> impl Iterator<Item = usize> {
        (0..self.info().srcs().len()).filter(move |&index| Some(index) != self.unencoded_source())
    }

    /// Before gfx11, a shared compare-and-swap takes the expected value first.
    #[inline]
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
    operands: &'a Resolved,
    layout: &'static Layout,
    words: Words,
}

/// The words, and how many of them there are.
type Encoded = (Words, usize);

impl<'a> Encoder<'a> {
    #[inline(always)]
    fn new(target: Target, inst: &'a Inst, operands: &'a Resolved, layout: &'static Layout, number: u16) -> Self {
        let mut encoder = Encoder { target, inst, operands, layout, words: [layout.prefix, 0, 0] };
        encoder.put(layout.opcode, number.into());
        encoder.put(layout.dst, operands.defs[0]);
        encoder
    }

    #[inline(always)]
    fn put(&mut self, field: Field, value: u32) {
        field.put(&mut self.words, value);
    }

    /// `extra` is a literal, or a DPP or SDWA word.
    #[inline(always)]
    fn finish(mut self, extra: Option<u32>) -> Encoded {
        let count = usize::from(self.layout.words);
        if let Some(extra) = extra {
            self.words[count] = extra;
        }
        (self.words, count + usize::from(extra.is_some()))
    }

    /// For each field, the code of its source.
    #[inline(always)]
    fn field_codes(&self) -> [u32; 4] {
        let opcode = self.inst.opcode;
        if opcode.unencoded_source().is_none() {
            return self.operands.srcs;
        }
        let mut codes = [0; 4];
        codes.iter_mut().zip(opcode.encoded_sources()).for_each(|(code, index)| *code = self.operands.srcs[index]);
        codes
    }

    #[inline(always)]
    fn sources(&mut self, codes: &[u32]) {
        for (&field, &code) in self.layout.srcs.iter().zip(codes) {
            self.put(field, code);
        }
    }

    #[inline(always)]
    fn scalar(mut self) -> Encoded {
        self.sources(&self.field_codes()[..2]);
        let literal = self.operands.literal;
        self.finish(literal)
    }

    /// The one register, if there is one, stands in the result's field.
    #[inline(always)]
    fn immediate(mut self) -> Encoded {
        let (inst, operands) = (self.inst, self.operands);
        for (slot, code) in inst.opcode.info().srcs[..2].iter().zip(operands.srcs) {
            match slot.bank {
                Bank::Immediate => self.put(self.layout.offset, code),
                Bank::Scalar if operands.literal.is_none() => self.put(self.layout.dst, code),
                _ => {}
            }
        }
        if inst.opcode == Opcode::SWaitcntVscnt {
            self.put(self.layout.dst, self.target.reg_code(Reg::NULL));
        }
        self.finish(operands.literal)
    }

    #[inline(always)]
    fn short_vector(mut self) -> Encoded {
        let (mods, mut extra) = (&self.inst.mods, self.operands.literal);
        let [first, second, ..] = self.field_codes();
        let mut codes = [first, second];
        if mods.op_sel != 0 {
            let half = |at: usize| if mods.op_sel >> at & 1 != 0 { layout::HIGH_HALF } else { 0 };
            codes.iter_mut().zip(self.inst.opcode.encoded_sources()).for_each(|(code, index)| *code |= half(index));
            self.put(self.layout.dst, half(3));
        }
        if let Some(dpp) = mods.dpp {
            extra = Some(dpp_word(dpp, codes[0], mods.neg, mods.abs));
            codes[0] = layout::DPP_FOLLOWS;
        } else if let Some(sdwa) = mods.sdwa {
            extra = Some(sdwa_word(self.target, self.inst, sdwa, codes));
            codes[0] = layout::SDWA_FOLLOWS;
        }
        self.sources(&codes);
        self.finish(extra)
    }

    #[inline(always)]
    fn long_vector(mut self) -> Encoded {
        let (mods, layout) = (&self.inst.mods, self.layout);
        let (mut codes, mut extra) = (self.field_codes(), self.operands.literal);
        if let Some(dpp) = mods.dpp {
            extra = Some(dpp_word(dpp, std::mem::replace(&mut codes[0], layout::DPP_FOLLOWS), 0, 0));
        }
        self.sources(&codes[..3]);
        if self.inst.defs[0].is_none() {
            // A `v_cmpx` with no result names EXEC.
            self.put(layout.dst, Reg::EXEC.number.into());
        }
        self.put(layout.carry, self.operands.defs[1]);
        if mods.neg | mods.abs | mods.op_sel | mods.omod != 0 || mods.clamp {
            self.put(layout.neg, mods.neg.into());
            self.put(layout.abs, mods.abs.into());
            self.put(layout.op_sel, mods.op_sel.into());
            self.put(layout.clamp, mods.clamp.into());
            self.put(layout.omod, mods.omod.into());
        }
        if layout.op_sel_hi[0].exists() {
            self.put(layout.op_sel_hi[0], mods.op_sel_hi.into());
            self.put(layout.op_sel_hi[1], (mods.op_sel_hi >> 2).into());
        }
        self.finish(extra)
    }

    /// What all memory formats have in common.
    #[inline(always)]
    fn access(&mut self, offset: u32) {
        self.put(self.layout.offset, offset);
        let cache = self.inst.cache_bits();
        if cache != 0 {
            for (index, &field) in self.layout.cache.iter().enumerate() {
                self.put(field, (cache >> index).into());
            }
        }
    }

    #[inline(always)]
    fn scalar_memory(mut self) -> Encoded {
        let (inst, layout) = (self.inst, self.layout);
        if inst.opcode.class() == Class::Cache {
            return self.finish(None);
        }
        self.put(layout.srcs[0], self.operands.srcs[0]);
        let scalar = (!inst.srcs[1].is_none()).then_some(self.operands.srcs[1]);
        let offset = inst.mods.offset as u32 >> if self.target.major() == 7 { 2 } else { 0 };
        match scalar {
            _ if !layout.has_offset.exists() => {
                self.put(layout.srcs[1], scalar.unwrap_or(self.target.reg_code(Reg::NULL)));
                self.access(offset);
            }
            Some(code) if offset == 0 => self.access(code),
            None if self.target.major() == 7 && offset > layout.offset.mask() => {
                self.access(layout::LITERAL_FOLLOWS);
                return self.finish(Some(offset));
            }
            _ => {
                self.put(layout.has_offset, 1);
                self.put(layout.has_scalar_offset, scalar.is_some().into());
                self.put(layout.srcs[1], scalar.unwrap_or(0));
                self.access(offset);
            }
        }
        self.finish(None)
    }

    #[inline(always)]
    fn shared_memory(mut self) -> Encoded {
        self.access(self.inst.mods.offset as u32);
        let ([_, first, second], codes) = (self.inst.opcode.shared_source_order(self.target), self.operands.srcs);
        self.sources(&[codes[0], codes[first], codes[second]]);
        self.finish(None)
    }

    #[inline(always)]
    fn flat_memory(mut self, format: Format) -> Encoded {
        let (inst, [address, data, scalar, _]) = (self.inst, self.operands.srcs);
        let scalar = match self.target.major() {
            _ if !inst.srcs[2].is_none() => scalar,
            9 if format == Format::Flat => 0,
            9 => layout::NO_SCALAR_ADDRESS,
            10 if inst.srcs[0].is_none() => layout::NO_SCALAR_ADDRESS,
            _ => self.target.reg_code(Reg::NULL),
        };
        self.access(inst.mods.offset as u32);
        self.sources(&[address, data, scalar]);
        self.put(self.layout.has_vector_address, (!inst.srcs[0].is_none()).into());
        self.finish(None)
    }

    fn buffer_memory(mut self) -> Encoded {
        let (inst, layout) = (self.inst, self.layout);
        self.access(inst.mods.offset as u32);
        self.sources(&self.operands.srcs);
        self.put(layout.has_vector_address, (!inst.srcs[0].is_none() && !inst.mods.addr64).into());
        self.put(layout.addr64, inst.mods.addr64.into());
        self.put(layout.always_set, 1);
        self.finish(None)
    }
}

fn sdwa_word(target: Target, inst: &Inst, selects: Sdwa, codes: [u32; 2]) -> u32 {
    let (info, mods, words) = (inst.opcode.info(), &inst.mods, &mut [0; 3]);
    sdwa::SOURCE.put(words, codes[0]);
    if info.defs[0].ty != Type::Mask {
        sdwa::DST_SELECT.put(words, selects.dst as u32);
        sdwa::UNUSED.put(words, selects.unused as u32);
        sdwa::CLAMP.put(words, mods.clamp.into());
        sdwa::OMOD.put(words, mods.omod.into());
    } else if let Some(mask) = inst.defs[0].reg().filter(|&mask| mask != target.vcc()) {
        sdwa::MASK.put(words, target.reg_code(mask));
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
