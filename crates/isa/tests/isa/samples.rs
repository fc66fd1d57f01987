//! Random instructions that suit a row of the table.

use fastrand::Rng;
use gk_isa::*;

/// Up to `count` different legal instructions with this opcode, the first of them with no modifiers.
pub fn samples(rng: &mut Rng, target: Target, opcode: Opcode, count: usize) -> Vec<Inst> {
    let mut found = Vec::new();
    for _ in 0..2000 {
        let mut inst = operands(rng, target, opcode);
        if !found.is_empty() {
            add_modifiers(rng, target, &mut inst);
        }
        if inst.verify(target).is_ok() {
            found.push(inst);
            if found.len() == count {
                break;
            }
        }
    }
    found.dedup();
    found
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn operands(rng: &mut Rng, target: Target, opcode: Opcode) -> Inst {
    let (info, mut inst) = (opcode.info(), Inst::new(opcode, &[], &[]));
    for (def, &slot) in inst.defs.iter_mut().zip(info.defs()) {
        *def = if rng.u8(..4) == 0 { Operand::None } else { register(rng, target, slot).into() };
    }
    for (src, &slot) in inst.srcs.iter_mut().zip(info.srcs()) {
        *src = match slot.bank {
            Bank::None => Operand::None,
            Bank::Label => Operand::Label(Label(0)),
            Bank::Immediate => Operand::Const(rng.u64(1..4)),
            _ if info.class.is_memory() && rng.u8(..3) == 0 => Operand::None,
            _ if slot.ty == Type::Mask || opcode == Opcode::SSetpcB64 => register(rng, target, slot).into(),
            _ if opcode == Opcode::SBarrierSignal => Operand::Const(u32::MAX.into()),
            Bank::Any | Bank::Scalar if rng.u8(..4) == 0 && !is_register_only(opcode) => constant(rng, target, slot.ty),
            Bank::Any if rng.u8(..4) == 0 => register(rng, target, Slot { bank: Bank::Scalar, ..slot }).into(),
            _ => register(rng, target, slot).into(),
        };
    }
    if let Some(tied) = info.tied_source() {
        inst.srcs[tied] = inst.defs[0];
    }
    match (info.class, inst.srcs[0].reg(), inst.srcs[1].reg(), inst.defs[0].reg()) {
        (Class::Global, Some(address), ..) if !inst.srcs[2].is_none() => inst.srcs[0] = address.part(0, 1).into(),
        (Class::Buffer, _, Some(data), Some(result)) => inst.defs[0] = data.part(0, result.width).into(),
        _ if matches!(opcode, Opcode::VSwapB32 | Opcode::VSwapB16) => inst.defs = [inst.srcs[1], inst.srcs[0]],
        // LLVM's assembler counts a named VCC apart from the one that these always read.
        _ if inst.srcs[3].reg() == Some(target.vcc()) && inst.srcs[..3].contains(&Reg::VCC_LO.into()) => {
            return operands(rng, target, opcode);
        }
        _ => {}
    }
    inst
}

/// Those for which a constant makes no sense, or for which LLVM takes only some.
fn is_register_only(opcode: Opcode) -> bool {
    use Opcode::*;
    let compares_immediate = opcode.info().srcs().get(1).is_some_and(|slot| slot.bank == Bank::Immediate);
    compares_immediate
        || matches!(
            opcode,
            VAlignbitB32 | VAlignbyteB32 | SSetregB32 | SMovrelsB32 | SMovrelsB64 | VReadlaneB32 | VWritelaneB32
        )
}

fn register(rng: &mut Rng, target: Target, slot: Slot) -> Reg {
    let width = slot.ty.width(target);
    let align = u32::from(width).next_power_of_two().min(4);
    match slot.bank {
        Bank::Scalar if slot.ty == Type::Mask && rng.bool() => target.vcc(),
        Bank::Scalar if width <= 2 && rng.u8(..8) == 0 => Reg::VCC.part(0, width),
        Bank::Scalar => Reg::sgpr(rng.u32(..80 / align) * align, width),
        _ => Reg::vgpr(rng.u32(..250), width),
    }
}

fn constant(rng: &mut Rng, target: Target, ty: Type) -> Operand {
    let choices: &[u64] = match (ty, ty.bytes(target)) {
        (Type::F64, _) => &[7, u64::MAX, 0x4000 << 48, 0x4024 << 48],
        (Type::PkF32, _) => &[7, 0xffff_fff0, 0x4000 << 16],
        (Type::F16, _) => &[7, 0xffff, 0x4000, 0x1234],
        (_, 2) => &[7, 0xffff, 0x1234],
        (_, 4) => &[7, 0xffff_fff0, 0x3f00 << 16, 0x3e22_f983, 0x1234, 0x1234_5678],
        _ => &[7, u64::MAX, 0x4000 << 48, 0x1234_5678],
    };
    Operand::Const(pick(rng, choices))
}

fn add_modifiers(rng: &mut Rng, target: Target, inst: &mut Inst) {
    let (info, mods) = (inst.opcode.info(), &mut inst.mods);
    if info.class.is_memory() && info.action != Action::Other {
        mods.offset = rng.i32(target.offsets(info.class)) >> rng.u32(..12);
        mods.cache = pick(rng, &[Cache::NONE, Cache::GLC, Cache::SLC, Cache::DLC, Cache::SC1, Cache::SCOPE_DEV]);
        if matches!(info.action, Action::Atomic(..)) && matches!(mods.cache, Cache::GLC | Cache::DLC) {
            mods.cache = Cache::NONE;
        }
        if let (Class::Buffer, Some(address), true) = (info.class, inst.srcs[0].reg(), rng.bool()) {
            (mods.addr64, inst.srcs[0]) = (true, address.part(0, 2).into());
        }
    }
    let floats = !info.srcs().is_empty() && info.srcs().iter().all(|slot| slot.ty.is_float());
    if info.class.is_valu() && floats && info.tied_source().is_none() && inst.opcode != Opcode::VPkMovB32 && rng.bool()
    {
        let all = (1 << info.srcs().len()) - 1;
        (mods.neg, mods.abs) = (rng.u8(..) & all, rng.u8(..) & all);
        mods.clamp = matches!(info.defs()[0].ty, Type::F32 | Type::F64) && rng.bool();
    }
    let sums_parts = inst.opcode.name(target).starts_with("v_dot");
    if inst.opcode.format(target) == Some(Format::Vop3p) && !sums_parts {
        let all = (1 << info.srcs().len()) - 1;
        (mods.op_sel, mods.op_sel_hi) = (rng.u8(..) & all, rng.u8(..8) | 7 & !all);
    }
    use Opcode::*;
    if matches!(inst.opcode, VMovB32 | VAddF32 | VMinU32 | VAddCoU32 | VAddcCoU32 | VXorB32 | VCmpLtU32) && rng.bool() {
        if rng.bool() && inst.opcode != VCmpLtU32 {
            mods.dpp = Some(dpp(rng));
        } else if inst.srcs.iter().all(|src| src.is_none() || src.is_vgpr()) {
            let mut select = || pick(rng, &[Select::Byte1, Select::Word1, Select::Dword]);
            let (dst, srcs) = (select(), [select(), if inst.opcode == VMovB32 { Select::Byte0 } else { select() }]);
            let (dst, unused) =
                if inst.opcode == VCmpLtU32 { (Select::Dword, Unused::Zero) } else { (dst, Unused::Preserve) };
            mods.sdwa = Some(Sdwa { dst, unused, srcs, sext: u8::from(!floats && rng.bool()) });
        }
    }
}

fn dpp(rng: &mut Rng) -> Dpp {
    use DppControl::*;
    let lanes = rng.u8(1..16);
    let controls = [
        QuadPerm(rng.u8(..)),
        RowShl(lanes),
        RowShr(lanes),
        RowRor(lanes),
        WaveShl,
        WaveRol,
        WaveShr,
        WaveRor,
        RowMirror,
        RowHalfMirror,
        RowBcast15,
        RowBcast31,
        RowShare(lanes),
        RowXmask(lanes),
    ];
    let control = pick(rng, &controls);
    Dpp { control, row_mask: rng.u8(..16), bank_mask: rng.u8(..16), bound_ctrl: rng.bool(), fetch_inactive: rng.bool() }
}
