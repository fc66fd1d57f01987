//! What an instruction holds besides its operands.

use std::ops::BitOr;

use crate::{DppFlavour, Target};

/// In the fields that hold a bit for each operand, bit `n` belongs to source `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// Of a memory access, in bytes. Also the pattern of `ds_swizzle_b32`.
    pub offset: i32,
    pub cache: Cache,
    /// Whether a buffer instruction's vector operand is a 64-bit address.
    pub addr64: bool,
    /// Negates a float source, after `abs`. Of a packed source, the low half.
    pub neg: u8,
    /// Of a packed source, negates the high half instead.
    pub abs: u8,
    /// Takes the high half of a 16-bit source, and with bit 3 writes that of the result. For packed arithmetic, picks
    /// the half that the low result is made from. For `v_permlane16`, bit 0 is "fetch inactive" and bit 1 "bound control".
    pub op_sel: u8,
    /// Picks the half that a packed instruction's high result is made from, so 7 is the plain choice. For `v_fma_mix`,
    /// says which sources are `f16`.
    pub op_sel_hi: u8,
    /// Saturates an integer result, or keeps a float one between 0 and 1.
    pub clamp: bool,
    /// Scales a float result by 1, 2, 4 or 0.5.
    pub omod: u8,
    pub dpp: Option<Dpp>,
    pub sdwa: Option<Sdwa>,
    pub form: Form,
}

impl Modifiers {
    pub const NONE: Modifiers = Modifiers {
        offset: 0,
        cache: Cache::NONE,
        addr64: false,
        neg: 0,
        abs: 0,
        op_sel: 0,
        op_sel_hi: 7,
        clamp: false,
        omod: 0,
        dpp: None,
        sdwa: None,
        form: Form::Any,
    };
}

/// Which encoding a vector instruction has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Not chosen yet: the shortest legal one will be.
    Any,
    Short,
    Long,
    /// The first half of a dual-issue pair. The second follows it, and both read their sources before either writes.
    DualX,
    DualY,
}

/// The cache policy of a memory instruction. An atomic's "return the old value" bit is not part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cache(pub(crate) u8);

impl Cache {
    pub const NONE: Cache = Cache(0);
    pub const GLC: Cache = Cache(1);
    pub const SLC: Cache = Cache(2);
    /// On gfx10 and gfx11.
    pub const DLC: Cache = Cache(4);
    /// On gfx942, which calls the first two `sc0` and `nt`.
    pub const SC1: Cache = Cache(8);
    /// The scopes are gfx12's, where the three bits below them are the temporal hint.
    pub const SCOPE_SE: Cache = Cache(1 << 3);
    pub const SCOPE_DEV: Cache = Cache(2 << 3);
    pub const SCOPE_SYS: Cache = Cache(3 << 3);

    pub fn contains(self, other: Cache) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Cache {
    type Output = Cache;

    fn bitor(self, other: Cache) -> Cache {
        Cache(self.0 | other.0)
    }
}

/// Data-parallel primitives: the first source is read from another lane. A lane that is masked off, or that has no
/// valid lane to read without `bound_ctrl`, keeps its old result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dpp {
    pub control: DppControl,
    /// A bit for each row of 16 lanes.
    pub row_mask: u8,
    /// A bit for each bank of 4 lanes, in every row.
    pub bank_mask: u8,
    /// Reads zero where there is no valid lane.
    pub bound_ctrl: bool,
    /// From gfx10 on: inactive lanes are valid to read.
    pub fetch_inactive: bool,
}

impl Dpp {
    pub const fn new(control: DppControl) -> Dpp {
        Dpp { control, row_mask: 0xf, bank_mask: 0xf, bound_ctrl: false, fetch_inactive: false }
    }

    pub(crate) fn is_legal(self, target: Target) -> bool {
        use DppControl::*;
        let Some(flavour) = target.dpp() else { return false };
        let permlane = flavour == DppFlavour::Permlane;
        let control_exists = match self.control {
            QuadPerm(_) | RowMirror | RowHalfMirror => true,
            RowShl(lanes) | RowShr(lanes) | RowRor(lanes) => (1..16).contains(&lanes),
            WaveShl | WaveRol | WaveShr | WaveRor | RowBcast15 | RowBcast31 => !permlane,
            RowShare(lane) => lane < 16 && (permlane || target.has_unified_vgprs()),
            RowXmask(mask) => mask < 16 && permlane,
        };
        control_exists && (permlane || !self.fetch_inactive) && self.row_mask | self.bank_mask < 16
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DppControl {
    /// Two bits for each lane of a quad, the first lane's lowest.
    QuadPerm(u8),
    /// Reads from this many lanes up, 1 to 15.
    RowShl(u8),
    /// Reads from this many lanes down.
    RowShr(u8),
    RowRor(u8),
    /// The four that move the whole wave by one lane, and the two broadcasts, end with gfx9.
    WaveShl,
    WaveRol,
    WaveShr,
    WaveRor,
    RowMirror,
    RowHalfMirror,
    RowBcast15,
    RowBcast31,
    /// From gfx10 on, as is the next. gfx90a and gfx942 have it as `row_newbcast`.
    RowShare(u8),
    RowXmask(u8),
}

impl DppControl {
    pub(crate) fn code(self) -> u32 {
        use DppControl::*;
        match self {
            QuadPerm(lanes) => lanes.into(),
            RowShl(lanes) => 0x100 + u32::from(lanes),
            RowShr(lanes) => 0x110 + u32::from(lanes),
            RowRor(lanes) => 0x120 + u32::from(lanes),
            WaveShl => 0x130,
            WaveRol => 0x134,
            WaveShr => 0x138,
            WaveRor => 0x13c,
            RowMirror => 0x140,
            RowHalfMirror => 0x141,
            RowBcast15 => 0x142,
            RowBcast31 => 0x143,
            RowShare(lane) => 0x150 + u32::from(lane),
            RowXmask(mask) => 0x160 + u32::from(mask),
        }
    }

    pub(crate) fn from_code(code: u32) -> Option<DppControl> {
        use DppControl::*;
        let counted = [RowShl, RowShr, RowRor, RowShare, RowXmask].map(|control| control(code as u8 & 15));
        let plain = [WaveShl, WaveRol, WaveShr, WaveRor, RowMirror, RowHalfMirror, RowBcast15, RowBcast31];
        [QuadPerm(code as u8)].into_iter().chain(counted).chain(plain).find(|control| control.code() == code)
    }
}

/// Sub-dword addressing: sources and result are parts of their registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sdwa {
    pub dst: Select,
    pub unused: Unused,
    pub srcs: [Select; 2],
    /// A bit for each source that is extended with its sign.
    pub sext: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Select {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    Dword,
}

impl Select {
    pub(crate) const ALL: [Select; 7] = {
        use Select::*;
        [Byte0, Byte1, Byte2, Byte3, Word0, Word1, Dword]
    };

    /// The part of this size at this offset, both in bytes.
    pub fn of(offset: u8, size: u8) -> Select {
        Select::ALL[usize::from(if size == 1 { offset } else { 4 + offset / 2 })]
    }
}

/// What becomes of the rest of the result's register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unused {
    Zero,
    SignExtend,
    Preserve,
}

impl Unused {
    pub(crate) const ALL: [Unused; 3] = [Unused::Zero, Unused::SignExtend, Unused::Preserve];
}
