//! What each arithmetic instruction computes in one lane, apart from where its operands lie.

mod atomic;
mod compare;
pub(crate) mod float;
pub(crate) mod lanewise;
mod parts;
mod scalar;
mod vector_float;
mod vector_integer;

use gk_isa::{Action, Opcode, Target};

pub(crate) use atomic::atomic;
use lanewise::Lanewise;

/// What an instruction's meaning depends on, besides its opcode.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub(crate) target: Target,
    pub(crate) ieee_mode: bool,
    pub(crate) clamp: bool,
    /// A bit for each source that a dot product of either sign takes as signed.
    pub(crate) signed: u8,
}

/// The sources are the instruction's, followed by SCC if it reads that. For a packed instruction, this is what it
/// does to each half.
pub(crate) fn operation(opcode: Opcode, setting: Setting) -> Option<Lanewise> {
    if let Action::Compare(condition) = opcode.action() {
        return compare::comparison(condition, opcode.info().srcs()[0].ty);
    }
    let opcode = plain_twin(opcode.base());
    vector_float::operation(opcode, setting)
        .or_else(|| if setting.clamp { vector_integer::saturating(opcode) } else { vector_integer::operation(opcode) })
        .or_else(|| parts::operation(opcode, setting))
        .or_else(|| scalar::operation(opcode))
}

/// The instruction that computes the same, for those that differ only in where their operands lie.
fn plain_twin(opcode: Opcode) -> Opcode {
    use Opcode::*;
    match opcode {
        SMovB32 | VPkMovB32 | VSwapB32 => VMovB32,
        SMovB64 => VMovB64,
        VSwapB16 => VMovB16,
        SBrevB32 => VBfrevB32,
        SBfmB32 => VBfmB32,
        SFf1I32B32 => VFfblB32,
        SFlbitI32B32 => VFfbhU32,
        SFlbitI32 => VFfbhI32,
        SSextI32I16 => VCvtI32I16,
        SMulI32 => VMulLoU32,
        SMulHiU32 => VMulHiU32,
        SMulHiI32 => VMulHiI32,
        SAddU32 => VAddCoU32,
        SSubU32 => VSubCoU32,
        SAddcU32 => VAddcCoU32,
        SSubbU32 => VSubbCoU32,
        SAndSaveexecB32 => SAndB32,
        SAndSaveexecB64 => SAndB64,
        SOrSaveexecB32 => SOrB32,
        SOrSaveexecB64 => SOrB64,
        SXorSaveexecB32 => SXorB32,
        SXorSaveexecB64 => SXorB64,
        SAndn2SaveexecB32 => SAndn2B32,
        SAndn2SaveexecB64 => SAndn2B64,
        SOrn2SaveexecB32 => SOrn2B32,
        SOrn2SaveexecB64 => SOrn2B64,

        SAddF32 | VPkAddF32 => VAddF32,
        SSubF32 => VSubF32,
        SMulF32 | VPkMulF32 => VMulF32,
        SMinF32 => VMinF32,
        SMaxF32 => VMaxF32,
        SMinimumF32 => VMinimumF32,
        SMaximumF32 => VMaximumF32,
        SFmacF32 | VPkFmaF32 | VFmaMixF32 => VFmaF32,
        VMadMixF32 => VMadF32,
        SCeilF32 => VCeilF32,
        SFloorF32 => VFloorF32,
        STruncF32 => VTruncF32,
        SRndneF32 => VRndneF32,
        SCvtF32I32 => VCvtF32I32,
        SCvtF32U32 => VCvtF32U32,
        SCvtI32F32 => VCvtI32F32,
        SCvtU32F32 => VCvtU32F32,
        SCvtF16F32 => VCvtF16F32,
        SCvtF32F16 => VCvtF32F16,
        SCvtPkrtzF16F32 => VCvtPkrtzF16F32,
        VSExpF32 => VExpF32,
        VSLogF32 => VLogF32,
        VSRcpF32 | VRcpIflagF32 => VRcpF32,
        VSRsqF32 => VRsqF32,
        VSSqrtF32 => VSqrtF32,
        VCmpxClassF32 => VCmpClassF32,
        VCmpxClassF64 => VCmpClassF64,

        SAddF16 | VPkAddF16 => VAddF16,
        SSubF16 => VSubF16,
        SMulF16 | VPkMulF16 => VMulF16,
        SMinF16 | VPkMinF16 => VMinF16,
        SMaxF16 | VPkMaxF16 => VMaxF16,
        SMinimumF16 | VPkMinimumF16 => VMinimumF16,
        SMaximumF16 | VPkMaximumF16 => VMaximumF16,
        SFmacF16 | VPkFmaF16 | VFmaLegacyF16 => VFmaF16,
        VMadLegacyF16 => VMadF16,
        VDivFixupLegacyF16 => VDivFixupF16,
        SCeilF16 => VCeilF16,
        SFloorF16 => VFloorF16,
        STruncF16 => VTruncF16,
        SRndneF16 => VRndneF16,
        VSExpF16 => VExpF16,
        VSLogF16 => VLogF16,
        VSRcpF16 => VRcpF16,
        VSRsqF16 => VRsqF16,
        VSSqrtF16 => VSqrtF16,
        VCmpxClassF16 => VCmpClassF16,

        VPkAddU16 => VAddU16,
        VPkSubU16 => VSubU16,
        VPkAddI16 => VAddI16,
        VPkSubI16 => VSubI16,
        VPkMulLoU16 => VMulLoU16,
        VPkMadU16 | VMadLegacyU16 => VMadU16,
        VPkMadI16 | VMadLegacyI16 => VMadI16,
        VPkLshlrevB16 => VLshlrevB16,
        VPkLshrrevB16 => VLshrrevB16,
        VPkAshrrevI16 => VAshrrevI16,
        VPkMinU16 => VMinU16,
        VPkMaxU16 => VMaxU16,
        VPkMinI16 => VMinI16,
        VPkMaxI16 => VMaxI16,
        _ => opcode,
    }
}
