//! What the instruction table says about an opcode.

use crate::table::{CODES, INFO, NAMES};
use crate::{Generation, Opcode, Target};

/// How an operand's bits are read. Untyped bits count as unsigned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    I8,
    U8,
    I16,
    U16,
    F16,
    I32,
    U32,
    F32,
    I64,
    U64,
    F64,
    B96,
    B128,
    B256,
    B512,
    PkI16,
    PkF16,
    PkF32,
    /// A bit for each lane.
    Mask,
}

impl Type {
    #[inline]
    pub fn bytes(self, target: Target) -> u32 {
        match self {
            Type::I8 | Type::U8 => 1,
            Type::I16 | Type::U16 | Type::F16 => 2,
            _ => 4 * u32::from(self.width(target)),
        }
    }

    /// In registers.
    #[inline]
    pub fn width(self, target: Target) -> u8 {
        match self {
            Type::Mask => target.mask_width(),
            Type::I64 | Type::U64 | Type::F64 | Type::PkF32 => 2,
            Type::B96 => 3,
            Type::B128 => 4,
            Type::B256 => 8,
            Type::B512 => 16,
            _ => 1,
        }
    }

    #[inline]
    pub fn is_16_bit(self) -> bool {
        matches!(self, Type::I16 | Type::U16 | Type::F16)
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Type::F16 | Type::F32 | Type::F64 | Type::PkF16 | Type::PkF32)
    }
}

/// What may stand in an operand's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    /// Nothing: the place only keeps later operands where their family has them.
    None,
    /// A scalar register, or a constant as a source of arithmetic.
    Scalar,
    Vector,
    /// Any register or constant, within the limits of the constant bus.
    Any,
    /// A 16-bit number inside the instruction.
    Immediate,
    Label,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub bank: Bank,
    pub ty: Type,
}

/// The unit that runs an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Salu,
    Valu,
    /// Vector multiplication of whole 32-bit integers.
    Multiply,
    /// Vector arithmetic on `f64`.
    Double,
    Transcendental,
    Smem,
    Shared,
    Flat,
    Global,
    Scratch,
    Buffer,
    /// Invalidates or writes back a cache.
    Cache,
    Branch,
    Barrier,
    End,
    Wait,
    /// Changes no value: delays, clauses, prefetching and messages.
    Hint,
}

impl Class {
    #[inline]
    pub const fn is_valu(self) -> bool {
        matches!(self, Class::Valu | Class::Multiply | Class::Double | Class::Transcendental)
    }

    /// Whether it reaches memory through the vector caches.
    #[inline]
    pub const fn is_vmem(self) -> bool {
        matches!(self, Class::Flat | Class::Global | Class::Scratch | Class::Buffer)
    }

    #[inline]
    pub const fn is_memory(self) -> bool {
        self.is_vmem() || matches!(self, Class::Smem | Class::Shared)
    }
}

/// A family of encodings. `Vop1`, `Vop2` and `Vopc` instructions also have a `Vop3` form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Sop2,
    Sopk,
    Sop1,
    Sopc,
    Sopp,
    Smem,
    Vop2,
    Vop1,
    Vopc,
    Vop3,
    Vop3p,
    Ds,
    Flat,
    Global,
    Scratch,
    Buffer,
}

/// The value has a bit for each outcome under which the comparison holds: 1 less, 2 equal, 4 greater, 8 unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Lt = 1,
    Eq,
    Le,
    Gt,
    /// Less or greater, which for integers is "not equal".
    Lg,
    Ge,
    O,
    U,
    Nge,
    Nlg,
    Ngt,
    Nle,
    Neq,
    Nlt,
}

impl Condition {
    /// The condition that gives the same answer with its operands exchanged.
    pub fn swapped(self) -> Condition {
        use Condition::*;
        match self {
            Lt => Gt,
            Gt => Lt,
            Le => Ge,
            Ge => Le,
            Nge => Nle,
            Nle => Nge,
            Ngt => Nlt,
            Nlt => Ngt,
            Eq | Lg | O | U | Nlg | Neq => self,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    Swap,
    CompareSwap,
    Add,
    Sub,
    Min,
    Max,
    And,
    Or,
    Xor,
    Inc,
    Dec,
}

/// What an instruction does, for the families that differ only in their parameters. Types are those in memory, and
/// are unsigned wherever the sign makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Only the opcode says.
    Other,
    /// Compares two values of the first source's type.
    Compare(Condition),
    Load(Type),
    /// Loads into the low half of a register. The other half stays, unless the target has SRAM ECC.
    LoadLow(Type),
    LoadHigh(Type),
    /// Loads two elements. Each offset counts this many elements, 1 or 64.
    LoadPair(Type, u8),
    Store(Type),
    StoreHigh(Type),
    StorePair(Type, u8),
    Atomic(AtomicOp, Type),
}

/// Registers that an instruction uses without naming them, and other yes-or-no facts. That vector instructions
/// read EXEC goes without saying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits(pub(crate) u16);

impl Traits {
    pub const READS_SCC: Traits = Traits(1);
    pub const WRITES_SCC: Traits = Traits(1 << 1);
    pub const READS_EXEC: Traits = Traits(1 << 2);
    pub const WRITES_EXEC: Traits = Traits(1 << 3);
    pub const READS_M0: Traits = Traits(1 << 4);
    pub const WRITES_M0: Traits = Traits(1 << 5);
    pub const READS_VCC: Traits = Traits(1 << 6);
    /// Any of the above.
    pub(crate) const IMPLICIT: Traits = Traits((1 << 7) - 1);
    /// The first two sources may be exchanged.
    pub const COMMUTES: Traits = Traits(1 << 7);
    /// One source, [`Info::tied_source`], must be the register of the result.
    pub const TIED: Traits = Traits(1 << 8);
}

/// A row of the table, without what varies by generation.
#[derive(Clone, Copy, Debug)]
pub struct Info {
    pub class: Class,
    pub action: Action,
    pub(crate) traits: Traits,
    pub(crate) def_count: u8,
    pub(crate) src_count: u8,
    pub(crate) defs: [Slot; 2],
    pub(crate) srcs: [Slot; 4],
}

impl Info {
    #[inline]
    pub fn defs(&self) -> &[Slot] {
        &self.defs[..self.def_count as usize]
    }

    #[inline]
    pub fn srcs(&self) -> &[Slot] {
        &self.srcs[..self.src_count as usize]
    }

    #[inline]
    pub const fn has(&self, wanted: Traits) -> bool {
        self.traits.0 & wanted.0 != 0
    }

    /// The index of the source that must be the register of the result.
    #[inline]
    pub fn tied_source(&self) -> Option<usize> {
        let before_immediate = self.srcs[1].bank == Bank::Immediate;
        self.has(Traits::TIED).then(|| if before_immediate { 0 } else { self.src_count as usize - 1 })
    }
}

/// An instruction's place in one generation's encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Code {
    pub format: Format,
    pub number: u16,
}

impl Opcode {
    /// From gfx11 on, the operand of the `s_sendmsg` that frees a wave's VGPRs.
    pub const DEALLOCATE_VGPRS: u32 = 3;

    #[inline]
    pub fn info(self) -> &'static Info {
        &INFO[self as usize]
    }

    #[inline]
    pub fn class(self) -> Class {
        self.info().class
    }

    #[inline]
    pub fn action(self) -> Action {
        self.info().action
    }

    #[inline]
    pub(crate) fn code(self, generation: Generation) -> Option<Code> {
        CODES[generation as usize][self as usize]
    }

    /// The shortest format that it has on the target.
    #[inline]
    pub fn format(self, target: Target) -> Option<Format> {
        self.code(target.generation()).map(|code| code.format)
    }

    /// As the target's assembly language spells it.
    pub fn name(self, target: Target) -> &'static str {
        let (first, later) = NAMES[self as usize];
        later.iter().rev().find(|(since, _)| *since <= target.generation()).map_or(first, |(_, name)| name)
    }

    /// The general instruction that this one is a compact form of, with the same operands; otherwise itself.
    #[inline]
    pub fn base(self) -> Opcode {
        use Opcode::*;
        match self {
            VFmacF32 | VFmaakF32 | VFmamkF32 => VFmaF32,
            VFmacF16 | VFmaakF16 | VFmamkF16 => VFmaF16,
            VFmacF64 => VFmaF64,
            VMacF32 | VMadakF32 | VMadmkF32 => VMadF32,
            SFmaakF32 | SFmamkF32 => SFmacF32,
            SMovkI32 => SMovB32,
            SAddkI32 => SAddI32,
            SMulkI32 => SMulI32,
            _ => self,
        }
    }

    /// The conditional branch that is taken exactly when this one is not.
    pub fn opposite_branch(self) -> Option<Opcode> {
        use Opcode::*;
        let pairs = [[SCbranchScc0, SCbranchScc1], [SCbranchVccz, SCbranchVccnz], [SCbranchExecz, SCbranchExecnz]];
        pairs.into_iter().find(|pair| pair.contains(&self)).map(|[a, b]| if self == a { b } else { a })
    }

    /// The `v_cmp` for this type. A generation may lack it, as it may what the next three give.
    #[inline]
    pub fn vector_compare(condition: Condition, ty: Type) -> Option<Opcode> {
        BY_ACTION[compare_key(Compares::Vector, condition, ty)]
    }

    /// The `v_cmpx`, which writes EXEC.
    #[inline]
    pub fn exec_compare(condition: Condition, ty: Type) -> Option<Opcode> {
        BY_ACTION[compare_key(Compares::Exec, condition, ty)]
    }

    #[inline]
    pub fn scalar_compare(condition: Condition, ty: Type) -> Option<Opcode> {
        BY_ACTION[compare_key(Compares::Scalar, condition, ty)]
    }

    /// The memory instruction of this class that does `action`. `returns` matters only to shared-memory atomics.
    #[inline]
    pub fn memory(class: Class, action: Action, returns: bool) -> Option<Opcode> {
        BY_ACTION[memory_key(class, action, returns)?]
    }

    /// The `s_cmpk`, whose second operand is a 16-bit constant.
    pub(crate) fn constant_compare(condition: Condition, ty: Type) -> Option<Opcode> {
        BY_ACTION[compare_key(Compares::Constant, condition, ty)]
    }
}

enum Compares {
    Vector,
    Exec,
    Scalar,
    Constant,
}

const TYPES: usize = Type::B512 as usize + 1;
const CONDITIONS: usize = 16;
const COMPARE_VERBS: usize = (Compares::Constant as usize + 1) * CONDITIONS;
const MEMORY_VERBS: usize = 9 + 2 * (AtomicOp::Dec as usize + 1);
const KEYS: usize = (COMPARE_VERBS + (Class::Buffer as usize + 1 - Class::Smem as usize) * MEMORY_VERBS) * TYPES;

const fn compare_key(family: Compares, condition: Condition, ty: Type) -> usize {
    (family as usize * CONDITIONS + condition as usize) * TYPES + ty as usize
}

#[inline]
const fn memory_key(class: Class, action: Action, returns: bool) -> Option<usize> {
    let (verb, ty) = match action {
        Action::Other | Action::Compare(_) => return None,
        Action::Load(ty) => (0, ty),
        Action::LoadLow(ty) => (1, ty),
        Action::LoadHigh(ty) => (2, ty),
        Action::LoadPair(ty, stride) => (3 + (stride > 1) as usize, ty),
        Action::Store(ty) => (5, ty),
        Action::StoreHigh(ty) => (6, ty),
        Action::StorePair(ty, stride) => (7 + (stride > 1) as usize, ty),
        Action::Atomic(op, ty) => (9 + 2 * op as usize + (returns && matches!(class, Class::Shared)) as usize, ty),
    };
    if !class.is_memory() {
        return None;
    }
    Some((COMPARE_VERBS + (class as usize - Class::Smem as usize) * MEMORY_VERBS + verb) * TYPES + ty as usize)
}

static BY_ACTION: [Option<Opcode>; KEYS] = {
    let mut table = [None; KEYS];
    let mut index = 0;
    while index < Opcode::COUNT {
        let info = &INFO[index];
        if let Action::Compare(condition) = info.action {
            let family = match info.class {
                Class::Salu if matches!(info.srcs[1].bank, Bank::Immediate) => Compares::Constant,
                Class::Salu => Compares::Scalar,
                _ if info.has(Traits::WRITES_EXEC) => Compares::Exec,
                _ => Compares::Vector,
            };
            table[compare_key(family, condition, info.srcs[0].ty)] = Some(Opcode::ALL[index]);
        } else if let Some(key) = memory_key(info.class, info.action, info.def_count > 0) {
            table[key] = Some(Opcode::ALL[index]);
        }
        index += 1;
    }
    table
};
