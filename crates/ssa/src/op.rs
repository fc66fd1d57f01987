//! Types and operations.

use crate::MemoryId;

/// Defines a fieldless enum together with its spelling in the text form.
macro_rules! named {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$variant_doc])* $variant,)* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($text => Some(Self::$variant),)* _ => None }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }
    };
}

named! {
    /// The type of a value. Integers have no sign: their operations do.
    Type {
        Void = "void",
        Bool = "bool",
        I32 = "i32",
        I64 = "i64",
        F32 = "f32",
        F64 = "f64",
        /// Any type of foreign IR that gk does not model.
        Opaque = "opaque",
    }
}

impl Type {
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Type::Void | Type::Opaque => 0,
            Type::Bool => 1,
            Type::I32 | Type::F32 => 32,
            Type::I64 | Type::F64 => 64,
        }
    }

    /// All of the type's bits, set.
    #[inline]
    pub fn mask(self) -> u64 {
        match self {
            Type::Void | Type::Opaque => 0,
            Type::Bool => 1,
            Type::I32 | Type::F32 => u32::MAX.into(),
            Type::I64 | Type::F64 => u64::MAX,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Type::F32 | Type::F64)
    }

    pub fn is_int(self) -> bool {
        matches!(self, Type::I32 | Type::I64)
    }
}

named! {
    /// The type of a memory element or kernel argument, as the host sees it.
    Scalar {
        /// One byte, 0 or 1.
        Bool = "bool",
        I8 = "i8",
        U8 = "u8",
        I16 = "i16",
        U16 = "u16",
        F16 = "f16",
        I32 = "i32",
        U32 = "u32",
        F32 = "f32",
        I64 = "i64",
        U64 = "u64",
        F64 = "f64",
    }
}

impl Scalar {
    pub fn size(self) -> u32 {
        match self {
            Scalar::Bool | Scalar::I8 | Scalar::U8 => 1,
            Scalar::I16 | Scalar::U16 | Scalar::F16 => 2,
            Scalar::I32 | Scalar::U32 | Scalar::F32 => 4,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 8,
        }
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    /// The type that a load gives and a store takes. A load extends a narrow integer by its sign and the bits of an
    /// `f16` with zeros; a store drops the upper bits.
    pub fn value_type(self) -> Type {
        match self {
            Scalar::Bool => Type::Bool,
            Scalar::I8 | Scalar::U8 | Scalar::I16 | Scalar::U16 | Scalar::F16 | Scalar::I32 | Scalar::U32 => Type::I32,
            Scalar::I64 | Scalar::U64 => Type::I64,
            Scalar::F32 => Type::F32,
            Scalar::F64 => Type::F64,
        }
    }
}

named! {
    /// Operations on one value. A conversion takes its target from the type of its result.
    UnaryOp {
        /// On integers and `bool`.
        Not = "not",
        /// The three counts give an `i32` for either width. Zero has as many leading and trailing zeros as it has bits.
        Popcount = "popcount",
        LeadingZeros = "leading_zeros",
        TrailingZeros = "trailing_zeros",
        ReverseBits = "reverse_bits",
        FNeg = "fneg",
        FAbs = "fabs",
        Sqrt = "sqrt",
        Floor = "floor",
        Ceil = "ceil",
        Trunc = "trunc",
        /// Halves go away from zero.
        Round = "round",
        /// This and the next five are `f32` only, at the hardware's accuracy. Angles are in radians.
        Exp2 = "exp2",
        Log2 = "log2",
        Sin = "sin",
        Cos = "cos",
        Rsqrt = "rsqrt",
        /// Within one unit in the last place, for normal operands and results. Division expands to it.
        Reciprocal = "reciprocal",
        /// `bool` to either integer, or `i32` to `i64`.
        ZeroExtend = "zext",
        /// `i32` to `i64`.
        SignExtend = "sext",
        /// `i64` to `i32`.
        Narrow = "narrow",
        /// Between an integer and a float of one width.
        Bitcast = "bitcast",
        UnsignedToFloat = "utof",
        SignedToFloat = "stof",
        /// Saturates, and takes NaN to zero, as does the next.
        FloatToUnsigned = "ftou",
        FloatToSigned = "ftos",
        /// Between `f32` and `f64`.
        FloatToFloat = "ftof",
        /// From the low 16 bits of an `i32` to an `f32`.
        HalfToFloat = "htof",
        /// From either float, rounding once, to an `i32` whose upper 16 bits are zero.
        FloatToHalf = "ftoh",
    }
}

named! {
    /// Operations whose operands and result share a type. The one exception is a shift's count: an `i32`, taken
    /// modulo the width.
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UMulHi = "umulhi",
        SMulHi = "smulhi",
        /// Division by zero gives an unspecified value; the least integer over -1 wraps.
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        /// Stops at the largest unsigned value, so that a loop counter never wraps.
        UAddSat = "uaddsat",
        /// This and the next two also take `bool`.
        And = "and",
        Or = "or",
        Xor = "xor",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        UMin = "umin",
        UMax = "umax",
        SMin = "smin",
        SMax = "smax",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        /// Exact, with the sign of the dividend.
        FRem = "frem",
        /// This and the next ignore NaN, and put -0.0 below 0.0.
        FMin = "fmin",
        FMax = "fmax",
    }
}

impl BinaryOp {
    pub fn is_commutative(self) -> bool {
        use BinaryOp::*;
        matches!(self, Mul | UMulHi | SMulHi | UAddSat | Add | Xor | FAdd | FMul) || self.is_idempotent()
    }

    /// Whether combining a value with itself gives that value.
    pub fn is_idempotent(self) -> bool {
        use BinaryOp::*;
        matches!(self, And | Or | UMin | UMax | SMin | SMax | FMin | FMax)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)
    }

    pub fn is_float(self) -> bool {
        use BinaryOp::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FRem | FMin | FMax)
    }

    /// The bits of the identity, for exactly the operators that a wave can reduce and scan with.
    pub fn identity(self, ty: Type) -> Option<u64> {
        use BinaryOp::*;
        let sign = ty.mask() ^ (ty.mask() >> 1);
        match self {
            Add | Or | Xor | UMax => Some(0),
            And | UMin => Some(ty.mask()),
            SMin => Some(sign - 1),
            SMax | FAdd => Some(sign),
            FMin | FMax if ty == Type::F32 => Some(0x7fc0_0000),
            FMin | FMax => Some(0x7ff8_0000_0000_0000),
            _ => None,
        }
    }
}

named! {
    /// `Eq` and `Ne` also take `bool`. Of the float comparisons, only `FNe` holds for NaN.
    Comparison {
        Eq = "eq",
        Ne = "ne",
        ULt = "ult",
        ULe = "ule",
        UGt = "ugt",
        UGe = "uge",
        SLt = "slt",
        SLe = "sle",
        SGt = "sgt",
        SGe = "sge",
        FEq = "feq",
        FNe = "fne",
        FLt = "flt",
        FLe = "fle",
        FGt = "fgt",
        FGe = "fge",
    }
}

impl Comparison {
    pub fn is_float(self) -> bool {
        self >= Comparison::FEq
    }

    /// The comparison that gives the same answer with its operands exchanged.
    pub fn swapped(self) -> Self {
        use Comparison::*;
        self.partner(&[(ULt, UGt), (ULe, UGe), (SLt, SGt), (SLe, SGe), (FLt, FGt), (FLe, FGe)]).unwrap_or(self)
    }

    /// The opposite comparison. Because of NaN, the float orderings have none.
    pub fn negated(self) -> Option<Self> {
        use Comparison::*;
        self.partner(&[(Eq, Ne), (ULt, UGe), (ULe, UGt), (SLt, SGe), (SLe, SGt), (FEq, FNe)])
    }

    fn partner(self, pairs: &[(Self, Self)]) -> Option<Self> {
        pairs.iter().find_map(|&(a, b)| (self == a).then_some(b).or((self == b).then_some(a)))
    }
}

named! {
    Axis {
        X = "x",
        Y = "y",
        Z = "z",
    }
}

/// The built-in values that the others derive from. All are `i32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    LocalId(Axis),
    GroupId(Axis),
    GroupCount(Axis),
    LaneId,
    WaveId,
    WaveSize,
}

named! {
    Strategy {
        Auto = "auto",
        Iterative = "iterative",
        Dpp = "dpp",
    }
}

named! {
    Ordering {
        Relaxed = "relaxed",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
    }

    pub fn releases(self) -> bool {
        matches!(self, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
    }
}

/// What an atomic does to its element. The operands listed follow the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AtomicOp {
    /// `[v]`: stores `old op v`. The operator has an identity, or is `Sub` or `FSub`.
    Update(BinaryOp),
    /// `[v]`
    Swap,
    /// `[bound]`: stores `if old >= bound { 0 } else { old + 1 }`, unsigned.
    Inc,
    /// `[bound]`: stores `if old == 0 || old > bound { bound } else { old - 1 }`, unsigned.
    Dec,
    /// `[expected, desired]`: compares bits.
    CompareSwap,
    /// `[]`
    Load,
    /// `[v]`: the one with no result.
    Store,
}

named! {
    /// All that is known of a foreign instruction: how uniform its result is.
    OpaqueRule {
        Operands = "operands",
        Uniform = "uniform",
        Divergent = "divergent",
    }
}

/// What defines a value. Operands are listed in brackets. An index is an unsigned `i32` or `i64` that counts elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Bits, extended with zeros. Constants, `Undef` and `Param` belong to no block, and may be used anywhere.
    Const(u64),
    /// Any value that suits the compiler.
    Undef,
    /// The scalar parameter at this index of [`Function::params`](crate::Function::params).
    Param(u32),
    /// One of [`BlockData::params`](crate::BlockData::params): a phi.
    BlockParam,
    Builtin(Builtin),
    /// `[v]`: marks a source binding, so that verdicts and chains of causes can name it.
    Copy,
    /// `[v]`: a copy whose operand must be proved wave-uniform.
    RequireUniform,
    /// `[v]`: a copy that is group-uniform by the author's promise.
    AssumeUniform,
    Unary(UnaryOp),
    Binary(BinaryOp),
    Compare(Comparison),
    /// `[a, b, c]`
    Fma,
    /// `[condition, if_true, if_false]`
    Select,
    /// `[index]`
    Load(MemoryId),
    /// `[index, v]`
    Store(MemoryId),
    /// `[index, ..]`: gives the old value.
    Atomic(AtomicOp, MemoryId, Ordering),
    Fence(Ordering),
    Barrier,
    /// `[v]`
    Reduce(BinaryOp, Strategy),
    /// `[v]`: exclusive, so the first active lane gets the operator's identity.
    Scan(BinaryOp, Strategy),
    /// `[condition]`: gives an `i64`.
    Ballot,
    /// `[condition]`
    Any,
    /// `[condition]`
    All,
    /// True in the first active lane alone.
    Elect,
    /// `[v]`: the first active lane's value. This and the next two take no `bool`.
    ReadFirst,
    /// `[v, lane]`: the lane is wave-uniform.
    ReadLane,
    /// `[v, lane]`
    Shuffle,
    /// Any operands.
    Opaque(OpaqueRule),
}

impl Op {
    /// Whether the value belongs to no block.
    pub fn is_floating(self) -> bool {
        matches!(self, Op::Const(_) | Op::Undef | Op::Param(_))
    }

    /// Whether the result follows from the thread and its operands alone, so that it may be computed anywhere.
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(self, Builtin(_) | Copy | Unary(_) | Binary(_) | Compare(_) | Fma | Select)
    }

    /// Whether the result depends on which lanes are active.
    pub fn is_wave_operation(self) -> bool {
        use Op::*;
        matches!(self, Reduce(..) | Scan(..) | Ballot | Any | All | Elect | ReadFirst | ReadLane | Shuffle)
    }

    /// Whether the instruction must stay when its result is unused.
    pub fn has_effect(self) -> bool {
        matches!(self, Op::Store(_) | Op::Atomic(..) | Op::Fence(_) | Op::Barrier | Op::Opaque(_))
    }

    pub fn memory(self) -> Option<MemoryId> {
        match self {
            Op::Load(memory) | Op::Store(memory) | Op::Atomic(_, memory, _) => Some(memory),
            _ => None,
        }
    }
}
