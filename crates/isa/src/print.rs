//! Instructions as text, in the syntax of LLVM's assembler.

use std::any::Any;
use std::fmt::{self, Display, Formatter};

use crate::{
    Action, Bank, Class, Counter, Dpp, DppControl, Form, Format, Generation, Inst, Opcode, Operand, Pending, Reg, Sdwa,
    Select, Slot, Target, Type, Unused, Waits,
};

impl<R: Display + Any> Inst<R> {
    /// Labels are written `.L` and their number.
    pub fn display(&self, target: Target) -> impl Display {
        self.display_with_labels(target, ".L")
    }

    /// A dual-issue pair is its halves with ` :: ` between them.
    pub fn display_with_labels<'a>(&'a self, target: Target, label_prefix: &'a str) -> impl Display {
        Printer { inst: self, target, label_prefix }
    }
}

struct Printer<'a, R> {
    inst: &'a Inst<R>,
    target: Target,
    label_prefix: &'a str,
}

/// Where an operand stands in an instruction.
#[derive(Clone, Copy)]
enum Place {
    Def(usize),
    Src(usize),
}

impl<R: Display + Any> Display for Printer<'_, R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.mnemonic(f)?;
        let class = self.inst.opcode.class();
        if matches!(class, Class::Wait | Class::Hint) {
            return self.control_operand(f);
        }
        for (position, place) in self.places().into_iter().enumerate() {
            f.write_str(if position == 0 { " " } else { ", " })?;
            self.operand(f, place)?;
        }
        if class.is_valu() { self.vector_modifiers(f) } else { self.memory_modifiers(f) }
    }
}

impl<R: Display + Any> Printer<'_, R> {
    fn mnemonic(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (opcode, mods) = (self.inst.opcode, &self.inst.mods);
        let name = opcode.name(self.target);
        let has_both =
            opcode.format(self.target).is_some_and(Format::is_short_vector) && opcode.has_long_form(self.target);
        let suffix = match mods.form {
            Form::DualX | Form::DualY => return write!(f, "v_dual_{}", name.trim_start_matches("v_")),
            Form::Long if mods.dpp.is_some() => "_e64_dpp",
            _ if mods.dpp.is_some() => "_dpp",
            _ if mods.sdwa.is_some() => "_sdwa",
            Form::Short if has_both => "_e32",
            Form::Long if has_both => "_e64",
            _ => "",
        };
        write!(f, "{name}{suffix}")
    }

    /// The operands that are written, in order.
    fn places(&self) -> Vec<Place> {
        use Place::{Def, Src};
        let (inst, info) = (self.inst, self.inst.opcode.info());
        let (defs, srcs): (usize, &[usize]) = match (info.class, inst.opcode) {
            (Class::Shared, opcode) => (1, &opcode.shared_source_order(self.target)),
            (Class::Buffer, _) if inst.srcs[1].is_none() => (1, &[0, 2, 3]),
            (Class::Buffer, _) => (0, &[1, 0, 2, 3]),
            (_, Opcode::VSwapB32 | Opcode::VSwapB16) => (1, &[0]),
            _ if matches!(inst.mods.form, Form::DualX | Form::DualY) && info.srcs[2].ty == Type::Mask => (1, &[0, 1]),
            _ => (2, &[0, 1, 2]),
        };
        // Before allocation, a tied source is a register of its own.
        let is_hidden = |index| info.tied_source() == Some(index) && physical(&inst.srcs[index]).is_some();
        let defs = (0..defs).filter(|&index| !inst.defs[index].is_none()).map(Def);
        defs.chain(
            srcs.iter().copied().filter(|&index| info.srcs[index].bank != Bank::None && !is_hidden(index)).map(Src),
        )
        .collect()
    }

    fn operand(&self, f: &mut Formatter<'_>, place: Place) -> fmt::Result {
        let (inst, info) = (self.inst, self.inst.opcode.info());
        let index = match place {
            Place::Def(index) => return self.bare_operand(f, &inst.defs[index], info.defs[index], 3),
            Place::Src(index) => index,
        };
        let operand = &inst.srcs[index];
        let is_set = |bits: u8| bits >> index & 1 != 0 && !self.is_packed();
        let around = [
            (inst.mods.sdwa.is_some_and(|sdwa| is_set(sdwa.sext)), "sext(", ")"),
            (is_set(inst.mods.neg) && operand.constant().is_some(), "neg(", ")"),
            (is_set(inst.mods.neg) && operand.constant().is_none(), "-", ""),
            (is_set(inst.mods.abs), "|", "|"),
        ];
        around.iter().filter(|it| it.0).try_for_each(|it| f.write_str(it.1))?;
        self.bare_operand(f, operand, info.srcs[index], index)?;
        around.iter().rev().filter(|it| it.0).try_for_each(|it| f.write_str(it.2))
    }

    fn bare_operand(&self, f: &mut Formatter<'_>, operand: &Operand<R>, slot: Slot, index: usize) -> fmt::Result {
        let inst = self.inst;
        match operand {
            Operand::None if inst.opcode.class() == Class::Smem => self.scalar_offset(f),
            Operand::None => f.write_str("off"),
            Operand::Reg(reg) => reg.fmt(f),
            Operand::Fixed(reg) => reg.fmt(f),
            Operand::Label(label) => write!(f, "{}{}", self.label_prefix, label.0),
            Operand::Const(bits) if slot.bank == Bank::Immediate => write!(f, "{:#x}", *bits as u16),
            &Operand::Const(bits) => match self.target.inline_code(bits, slot.ty) {
                Some(code) if inst.opcode.literal_source() != Some(index) => {
                    crate::constant::write_inline(f, code, slot.ty)
                }
                // Under a modifier, LLVM takes a 64-bit literal only as a float.
                _ if slot.ty == Type::F64 && (inst.mods.neg | inst.mods.abs) >> index & 1 != 0 => {
                    write!(f, "{:?}", f64::from_bits(bits))
                }
                _ => write!(f, "{:#x}", self.target.literal(bits, slot.ty).map_or(bits, u64::from)),
            },
        }?;
        let is_half = slot.ty.is_16_bit() && inst.opcode.format(self.target) != Some(Format::Vop3p);
        if is_half && self.target.major() == 11 && physical(operand).is_some_and(Reg::is_vgpr) {
            f.write_str(if inst.mods.op_sel >> index & 1 != 0 { ".h" } else { ".l" })?;
        }
        Ok(())
    }

    fn scalar_offset(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let offset = self.inst.mods.offset / if self.target.major() == 7 { 4 } else { 1 };
        write!(f, "{}{:#x}", if offset < 0 { "-" } else { "" }, offset.unsigned_abs())
    }

    /// The mixed-precision instructions share the packed format, but write their modifiers as others do.
    fn is_packed(&self) -> bool {
        self.inst.opcode.format(self.target) == Some(Format::Vop3p) && self.inst.opcode.info().srcs[0].ty != Type::F16
    }

    fn vector_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (opcode, mods) = (self.inst.opcode, &self.inst.mods);
        let count = opcode.info().srcs().len();
        if opcode.format(self.target) == Some(Format::Vop3p) {
            bit_list(f, "op_sel", mods.op_sel, 0, count)?;
            bit_list(f, "op_sel_hi", mods.op_sel_hi, if self.is_packed() { 7 } else { 0 }, count)?;
            if self.is_packed() {
                bit_list(f, "neg_lo", mods.neg, 0, count)?;
                bit_list(f, "neg_hi", mods.abs, 0, count)?;
            }
        } else if matches!(opcode, Opcode::VPermlane16B32 | Opcode::VPermlanex16B32) {
            bit_list(f, "op_sel", mods.op_sel, 0, 2)?;
        } else if mods.form != Form::Short {
            // The result's bit follows those of the sources that there are.
            bit_list(f, "op_sel", mods.op_sel & 7 | (mods.op_sel >> 3) << count, 0, count + 1)?;
        }
        f.write_str(if mods.clamp { " clamp" } else { "" })?;
        f.write_str(["", " mul:2", " mul:4", " div:2"][usize::from(mods.omod & 3)])?;
        mods.dpp.map_or(Ok(()), |dpp| self.dpp(f, dpp))?;
        mods.sdwa.map_or(Ok(()), |sdwa| self.sdwa(f, sdwa))
    }

    fn dpp(&self, f: &mut Formatter<'_>, dpp: Dpp) -> fmt::Result {
        match dpp.control {
            DppControl::QuadPerm(lanes) => {
                write!(f, " quad_perm:[{},{},{},{}]", lanes & 3, lanes >> 2 & 3, lanes >> 4 & 3, lanes >> 6)
            }
            DppControl::RowShl(lanes) => write!(f, " row_shl:{lanes}"),
            DppControl::RowShr(lanes) => write!(f, " row_shr:{lanes}"),
            DppControl::RowRor(lanes) => write!(f, " row_ror:{lanes}"),
            DppControl::WaveShl => f.write_str(" wave_shl:1"),
            DppControl::WaveRol => f.write_str(" wave_rol:1"),
            DppControl::WaveShr => f.write_str(" wave_shr:1"),
            DppControl::WaveRor => f.write_str(" wave_ror:1"),
            DppControl::RowMirror => f.write_str(" row_mirror"),
            DppControl::RowHalfMirror => f.write_str(" row_half_mirror"),
            DppControl::RowBcast15 => f.write_str(" row_bcast:15"),
            DppControl::RowBcast31 => f.write_str(" row_bcast:31"),
            DppControl::RowShare(lane) if self.target.major() == 9 => write!(f, " row_newbcast:{lane}"),
            DppControl::RowShare(lane) => write!(f, " row_share:{lane}"),
            DppControl::RowXmask(mask) => write!(f, " row_xmask:{mask}"),
        }?;
        write!(f, " row_mask:{:#x} bank_mask:{:#x}", dpp.row_mask, dpp.bank_mask)?;
        f.write_str(if dpp.bound_ctrl { " bound_ctrl:1" } else { "" })?;
        f.write_str(if dpp.fetch_inactive { " fi:1" } else { "" })
    }

    fn sdwa(&self, f: &mut Formatter<'_>, sdwa: Sdwa) -> fmt::Result {
        let name =
            |select: Select| ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"][select as usize];
        let info = self.inst.opcode.info();
        if info.defs[0].ty != Type::Mask {
            let unused = match sdwa.unused {
                Unused::Zero => "PAD",
                Unused::SignExtend => "SEXT",
                Unused::Preserve => "PRESERVE",
            };
            write!(f, " dst_sel:{} dst_unused:UNUSED_{unused}", name(sdwa.dst))?;
        }
        (0..info.srcs().len().min(2)).try_for_each(|at| write!(f, " src{at}_sel:{}", name(sdwa.srcs[at])))
    }

    fn memory_modifiers(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (inst, info) = (self.inst, self.inst.opcode.info());
        if info.class == Class::Buffer && !inst.srcs[0].is_none() {
            f.write_str(if inst.mods.addr64 { " addr64" } else { " offen" })?;
        }
        if matches!(info.action, Action::LoadPair(..) | Action::StorePair(..)) {
            for (index, offset) in (inst.mods.offset as u16).to_le_bytes().into_iter().enumerate() {
                if offset != 0 {
                    write!(f, " offset{index}:{offset}")?;
                }
            }
        } else if inst.mods.offset != 0 && !(info.class == Class::Smem && inst.srcs[1].is_none()) {
            write!(f, " offset:{}", inst.mods.offset)?;
        }
        let cache = inst.cache_bits();
        let names: &[&str] = match self.target.generation() {
            Generation::Gfx12 => return temporal_hint_and_scope(f, info.action, cache),
            Generation::Gfx942 if info.class != Class::Smem => &["sc0", "nt", "", "sc1"],
            _ => &["glc", "slc", "dlc"],
        };
        names.iter().enumerate().filter(|(at, _)| cache >> at & 1 != 0).try_for_each(|(_, name)| write!(f, " {name}"))
    }

    fn control_operand(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let operand = self.inst.srcs[0].constant().unwrap_or(0) as u32;
        let waits = Waits::of(self.target, self.inst);
        match self.inst.opcode {
            Opcode::SWaitcnt if waits != Waits::NONE && waits.operand(self.target) == operand => {
                [(Counter::Load, "vmcnt"), (Counter::Shared, "lgkmcnt")].into_iter().try_for_each(|(counter, name)| {
                    waits.get(counter).map_or(Ok(()), |count| write!(f, " {name}({count})"))
                })
            }
            Opcode::WaitFor => (Pending::KINDS.into_iter().zip(["loads", "stores", "shared", "scalar_loads"]))
                .filter(|(kind, _)| Pending(operand as u8).contains(*kind))
                .try_for_each(|(_, name)| write!(f, " {name}")),
            Opcode::SWaitcntVscnt => write!(f, " null, {operand:#x}"),
            Opcode::SDelayAlu => alu_delay(f, operand),
            Opcode::SSendmsg if operand == Opcode::DEALLOCATE_VGPRS && self.target.major() >= 11 => {
                f.write_str(" sendmsg(MSG_DEALLOC_VGPRS)")
            }
            Opcode::SNop => write!(f, " {operand}"),
            _ => write!(f, " {operand:#x}"),
        }
    }
}

fn physical<R: Any>(operand: &Operand<R>) -> Option<Reg> {
    match operand {
        Operand::Reg(reg) => (reg as &dyn Any).downcast_ref().copied(),
        Operand::Fixed(reg) => Some(*reg),
        _ => None,
    }
}

/// Writes the lowest `count` bits, unless they are the usual ones.
fn bit_list(f: &mut Formatter<'_>, name: &str, bits: u8, usual: u8, count: usize) -> fmt::Result {
    if (bits ^ usual) & ((1 << count) - 1) == 0 {
        return Ok(());
    }
    let digits: Vec<_> = (0..count).map(|at| (bits >> at & 1).to_string()).collect();
    write!(f, " {name}:[{}]", digits.join(","))
}

fn temporal_hint_and_scope(f: &mut Formatter<'_>, action: Action, cache: u8) -> fmt::Result {
    let (hint, scope) = (usize::from(cache & 7), usize::from(cache >> 3 & 3));
    let (kind, hints) = match action {
        Action::Atomic(..) => {
            ("ATOMIC", ["", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "RETURN", "CASCADE_NT", "NT_RETURN"])
        }
        Action::Store(_) | Action::StoreHigh(_) => {
            ("STORE", ["", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"])
        }
        _ => ("LOAD", ["", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT", "RESERVED"]),
    };
    if hint != 0 {
        write!(f, " th:TH_{kind}_{}", hints[hint])?;
    }
    f.write_str(["", " scope:SCOPE_SE", " scope:SCOPE_DEV", " scope:SCOPE_SYS"][scope])
}

fn alu_delay(f: &mut Formatter<'_>, operand: u32) -> fmt::Result {
    let dependency = |id: u32| match id {
        1..=4 => Some(format!("VALU_DEP_{id}")),
        5..=7 => Some(format!("TRANS32_DEP_{}", id - 4)),
        9..=11 => Some(format!("SALU_CYCLE_{}", id - 8)),
        _ => None,
    };
    let skip = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"].get((operand >> 4 & 7) as usize);
    match (dependency(operand & 15), skip, dependency(operand >> 7)) {
        (Some(first), Some(skip), Some(second)) => {
            write!(f, " instid0({first}) | instskip({skip}) | instid1({second})")
        }
        (Some(first), ..) if operand < 16 => write!(f, " instid0({first})"),
        _ => write!(f, " {operand:#x}"),
    }
}
