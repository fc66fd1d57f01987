//! The built-in values and functions. The type checker, lowering and the editor all read this one table.

use std::fmt::Write;

use gk_ssa::{AtomicOp, Op, Scalar, UnaryOp};

use crate::{Operator, Scalars};

#[derive(Debug, PartialEq, Eq)]
pub struct Builtin {
    pub name: &'static str,
    pub kind: Kind,
    pub params: &'static [(&'static str, Slot)],
    pub result: Slot,
    /// What `T` may be.
    pub accepts: Scalars,
    pub doc: &'static str,
}

/// The type of a parameter or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    T,
    /// The unsigned integer that is as wide as the float `T`.
    BitsOfT,
    Fixed(Scalar),
    Unit,
    /// `&memory[index]`, an element of type `T`.
    Place,
    Ordering,
    /// This and the next may be left out.
    OptionalOrdering,
    OptionalStrategy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A value with `.x`, `.y` and `.z`.
    Vector(Vector),
    Value(gk_ssa::Builtin),
    Math(Math),
    Reduce(Operator),
    Scan(Operator),
    AtomicUpdate(Operator),
    Atomic(AtomicOp),
    Fence,
    /// One instruction, with the arguments as its operands.
    Instruction(Op),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Vector {
    LocalId,
    GroupId,
    GlobalId,
    GroupSize,
    GroupCount,
    GridSize,
}

/// The functions whose result follows from their arguments, so that a constant may use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Math {
    Operator(Operator),
    Unary(UnaryOp),
    Clamp,
    Abs,
    Fma,
    MulHi,
    ToBits,
    FromBits,
}

impl Slot {
    pub fn is_optional(self) -> bool {
        matches!(self, Slot::OptionalOrdering | Slot::OptionalStrategy)
    }

    fn spelling(self) -> &'static str {
        match self {
            Slot::T => "T",
            Slot::BitsOfT => "Bits<T>",
            Slot::Fixed(scalar) => scalar.name(),
            Slot::Unit => "()",
            Slot::Place => "&T",
            Slot::Ordering => "Ordering",
            Slot::OptionalOrdering => "Ordering = relaxed",
            Slot::OptionalStrategy => "Strategy = auto",
        }
    }
}

impl Builtin {
    pub fn is_function(&self) -> bool {
        !matches!(self.kind, Kind::Vector(_) | Kind::Value(_))
    }

    pub fn param_labels(&self) -> impl Iterator<Item = String> {
        self.params.iter().map(|(name, slot)| format!("{name}: {}", slot.spelling()))
    }

    /// How it is used, as in `min(a: T, b: T) -> T`.
    pub fn signature(&self) -> String {
        let mut text = self.name.to_owned();
        _ = match self.kind {
            Kind::Vector(_) => write!(text, ".{{x, y, z}}: u32"),
            Kind::Value(_) => write!(text, ": u32"),
            _ => write!(text, "({})", self.param_labels().collect::<Vec<_>>().join(", ")),
        };
        if self.is_function() && self.result != Slot::Unit {
            _ = write!(text, " -> {}", self.result.spelling());
        }
        text
    }
}

macro_rules! table {
    ($($name:literal $kind:expr, $params:expr, $result:expr, $accepts:expr, $doc:literal;)*) => {
        pub fn all() -> impl Iterator<Item = &'static Builtin> {
            [$($name,)*].into_iter().filter_map(find)
        }

        pub fn find(name: &str) -> Option<&'static Builtin> {
            match name {
                $($name => Some(&const {
                    Builtin { name: $name, kind: $kind, params: $params, result: $result, accepts: $accepts, doc: $doc }
                }),)*
                _ => None,
            }
        }
    };
}

const T: Slot = Slot::T;
const U32: Slot = Slot::Fixed(Scalar::U32);
const BOOL: Slot = Slot::Fixed(Scalar::Bool);
const PLACE: (&str, Slot) = ("place", Slot::Place);
const ORDERING: (&str, Slot) = ("ordering", Slot::OptionalOrdering);

const ONE: &[(&str, Slot)] = &[("x", T)];
const TWO: &[(&str, Slot)] = &[("a", T), ("b", T)];
const VOTE: &[(&str, Slot)] = &[("condition", BOOL)];
const FROM_LANE: &[(&str, Slot)] = &[("value", T), ("lane", U32)];
const ACROSS_WAVE: &[(&str, Slot)] = &[("value", T), ("strategy", Slot::OptionalStrategy)];
const UPDATE: &[(&str, Slot)] = &[PLACE, ("value", T), ORDERING];
const WRAP: &[(&str, Slot)] = &[PLACE, ("bound", T), ORDERING];

const NONE: Scalars = Scalars::of(&[]);
const F32: Scalars = Scalars::of(&[Scalar::F32]);

const fn unary(op: UnaryOp) -> Kind {
    Kind::Math(Math::Unary(op))
}

table! {
    "local_id" Kind::Vector(Vector::LocalId), &[], U32, NONE,
        "The thread's place in its group.";
    "group_id" Kind::Vector(Vector::GroupId), &[], U32, NONE,
        "The group's place in the grid.";
    "global_id" Kind::Vector(Vector::GlobalId), &[], U32, NONE,
        "The thread's place in the grid: `group_id * group_size + local_id`.";
    "group_size" Kind::Vector(Vector::GroupSize), &[], U32, NONE,
        "The threads in a group, as `#[group_size]` gives them.";
    "group_count" Kind::Vector(Vector::GroupCount), &[], U32, NONE,
        "The groups in the grid.";
    "grid_size" Kind::Vector(Vector::GridSize), &[], U32, NONE,
        "The threads in the grid: `group_count * group_size`.";
    "lane_id" Kind::Value(gk_ssa::Builtin::LaneId), &[], U32, NONE,
        "The thread's place in its wave.";
    "wave_id" Kind::Value(gk_ssa::Builtin::WaveId), &[], U32, NONE,
        "The wave's place in its group. Threads fill waves in order, `x` fastest.";
    "wave_size" Kind::Value(gk_ssa::Builtin::WaveSize), &[], U32, NONE,
        "The lanes in a wave: 32 or 64.";
    "min" Kind::Math(Math::Operator(Operator::Min)), TWO, T, Scalars::NUMBER,
        "The lesser value. A NaN is ignored.";
    "max" Kind::Math(Math::Operator(Operator::Max)), TWO, T, Scalars::NUMBER,
        "The greater value. A NaN is ignored.";
    "clamp" Kind::Math(Math::Clamp), &[("x", T), ("low", T), ("high", T)], T, Scalars::NUMBER,
        "`min(max(x, low), high)`.";
    "abs" Kind::Math(Math::Abs), ONE, T, Scalars::NUMBER,
        "The magnitude. The least signed integer stays as it is.";
    "fma" Kind::Math(Math::Fma), &[("a", T), ("b", T), ("c", T)], T, Scalars::FLOAT,
        "`a * b + c`, rounded once.";
    "sqrt" unary(UnaryOp::Sqrt), ONE, T, Scalars::FLOAT,
        "The square root, correctly rounded.";
    "floor" unary(UnaryOp::Floor), ONE, T, Scalars::FLOAT,
        "Rounds down to a whole number.";
    "ceil" unary(UnaryOp::Ceil), ONE, T, Scalars::FLOAT,
        "Rounds up to a whole number.";
    "trunc" unary(UnaryOp::Trunc), ONE, T, Scalars::FLOAT,
        "Rounds toward zero to a whole number.";
    "round" unary(UnaryOp::Round), ONE, T, Scalars::FLOAT,
        "Rounds to the nearest whole number. Halves go away from zero.";
    "exp2" unary(UnaryOp::Exp2), ONE, T, F32,
        "2 to the power `x`, at the hardware's accuracy.";
    "log2" unary(UnaryOp::Log2), ONE, T, F32,
        "The base-2 logarithm, at the hardware's accuracy.";
    "sin" unary(UnaryOp::Sin), ONE, T, F32,
        "The sine of an angle in radians, at the hardware's accuracy.";
    "cos" unary(UnaryOp::Cos), ONE, T, F32,
        "The cosine of an angle in radians, at the hardware's accuracy.";
    "rsqrt" unary(UnaryOp::Rsqrt), ONE, T, F32,
        "`1.0 / sqrt(x)`, at the hardware's accuracy.";
    "popcount" unary(UnaryOp::Popcount), ONE, U32, Scalars::INTEGER,
        "How many bits are set.";
    "leading_zeros" unary(UnaryOp::LeadingZeros), ONE, U32, Scalars::INTEGER,
        "The zeros above the highest set bit. For 0, the width.";
    "trailing_zeros" unary(UnaryOp::TrailingZeros), ONE, U32, Scalars::INTEGER,
        "The zeros below the lowest set bit. For 0, the width.";
    "reverse_bits" unary(UnaryOp::ReverseBits), ONE, T, Scalars::INTEGER,
        "The bits in the opposite order.";
    "mul_hi" Kind::Math(Math::MulHi), TWO, T, Scalars::INTEGER,
        "The upper half of the full product.";
    "to_bits" Kind::Math(Math::ToBits), ONE, Slot::BitsOfT, Scalars::ANY_FLOAT,
        "A float's bits, as an unsigned integer of its width.";
    "from_bits" Kind::Math(Math::FromBits), &[("bits", Slot::BitsOfT)], T, Scalars::ANY_FLOAT,
        "The float that has the bits of this unsigned integer.";
    "wave_add" Kind::Reduce(Operator::Add), ACROSS_WAVE, T, Scalars::NUMBER,
        "The sum of the active lanes' values. Uniform.";
    "wave_min" Kind::Reduce(Operator::Min), ACROSS_WAVE, T, Scalars::NUMBER,
        "The least of the active lanes' values. Uniform.";
    "wave_max" Kind::Reduce(Operator::Max), ACROSS_WAVE, T, Scalars::NUMBER,
        "The greatest of the active lanes' values. Uniform.";
    "wave_and" Kind::Reduce(Operator::And), ACROSS_WAVE, T, Scalars::BITWISE,
        "The bitwise and of the active lanes' values. Uniform.";
    "wave_or" Kind::Reduce(Operator::Or), ACROSS_WAVE, T, Scalars::BITWISE,
        "The bitwise or of the active lanes' values. Uniform.";
    "wave_xor" Kind::Reduce(Operator::Xor), ACROSS_WAVE, T, Scalars::BITWISE,
        "The bitwise xor of the active lanes' values. Uniform.";
    "wave_prefix_add" Kind::Scan(Operator::Add), ACROSS_WAVE, T, Scalars::NUMBER,
        "The sum of the values in the active lanes before this one. The first gets the identity.";
    "wave_prefix_min" Kind::Scan(Operator::Min), ACROSS_WAVE, T, Scalars::NUMBER,
        "The least of the values in the active lanes before this one. The first gets the identity.";
    "wave_prefix_max" Kind::Scan(Operator::Max), ACROSS_WAVE, T, Scalars::NUMBER,
        "The greatest of the values in the active lanes before this one. The first gets the identity.";
    "wave_prefix_and" Kind::Scan(Operator::And), ACROSS_WAVE, T, Scalars::BITWISE,
        "The bitwise and of the values in the active lanes before this one. The first gets the identity.";
    "wave_prefix_or" Kind::Scan(Operator::Or), ACROSS_WAVE, T, Scalars::BITWISE,
        "The bitwise or of the values in the active lanes before this one. The first gets the identity.";
    "wave_prefix_xor" Kind::Scan(Operator::Xor), ACROSS_WAVE, T, Scalars::BITWISE,
        "The bitwise xor of the values in the active lanes before this one. The first gets the identity.";
    "wave_ballot" Kind::Instruction(Op::Ballot), VOTE, Slot::Fixed(Scalar::U64), NONE,
        "A bit for each active lane in which the condition holds. Uniform.";
    "wave_any" Kind::Instruction(Op::Any), VOTE, BOOL, NONE,
        "Whether the condition holds in any active lane. Uniform.";
    "wave_all" Kind::Instruction(Op::All), VOTE, BOOL, NONE,
        "Whether the condition holds in every active lane. Uniform.";
    "wave_first" Kind::Instruction(Op::ReadFirst), &[("value", T)], T, Scalars::ALL,
        "The first active lane's value. Uniform.";
    "wave_read" Kind::Instruction(Op::ReadLane), FROM_LANE, T, Scalars::ALL,
        "The value in one active lane. `lane` must be uniform, and so is the result.";
    "wave_shuffle" Kind::Instruction(Op::Shuffle), FROM_LANE, T, Scalars::ALL,
        "Each lane gets the value in the active lane that it names.";
    "atomic_add" Kind::AtomicUpdate(Operator::Add), UPDATE, T, Scalars::NUMBER,
        "Adds to the element, and gives the old value.";
    "atomic_sub" Kind::AtomicUpdate(Operator::Sub), UPDATE, T, Scalars::NUMBER,
        "Subtracts from the element, and gives the old value.";
    "atomic_min" Kind::AtomicUpdate(Operator::Min), UPDATE, T, Scalars::NUMBER,
        "Lowers the element to at most `value`, and gives the old value.";
    "atomic_max" Kind::AtomicUpdate(Operator::Max), UPDATE, T, Scalars::NUMBER,
        "Raises the element to at least `value`, and gives the old value.";
    "atomic_and" Kind::AtomicUpdate(Operator::And), UPDATE, T, Scalars::INTEGER,
        "Clears the bits that `value` lacks, and gives the old value.";
    "atomic_or" Kind::AtomicUpdate(Operator::Or), UPDATE, T, Scalars::INTEGER,
        "Sets the bits that `value` has, and gives the old value.";
    "atomic_xor" Kind::AtomicUpdate(Operator::Xor), UPDATE, T, Scalars::INTEGER,
        "Flips the bits that `value` has, and gives the old value.";
    "atomic_swap" Kind::Atomic(AtomicOp::Swap), UPDATE, T, Scalars::NUMBER,
        "Stores `value`, and gives the old value.";
    "atomic_inc" Kind::Atomic(AtomicOp::Inc), WRAP, T, Scalars::INTEGER,
        "Adds 1, or stores 0 if the old value is at least `bound`, compared as unsigned. Gives the old value.";
    "atomic_dec" Kind::Atomic(AtomicOp::Dec), WRAP, T, Scalars::INTEGER,
        "Subtracts 1, or stores `bound` if the old value is 0 or above it, compared as unsigned. Gives the old value.";
    "atomic_cas" Kind::Atomic(AtomicOp::CompareSwap), &[PLACE, ("expected", T), ("desired", T), ORDERING], T, Scalars::INTEGER,
        "Stores `desired` if the element equals `expected`. Gives the old value.";
    "atomic_load" Kind::Atomic(AtomicOp::Load), &[PLACE, ORDERING], T, Scalars::NUMBER,
        "Reads an element that other threads may be writing.";
    "atomic_store" Kind::Atomic(AtomicOp::Store), UPDATE, Slot::Unit, Scalars::NUMBER,
        "Writes an element that other threads may be reading.";
    "fence" Kind::Fence, &[("ordering", Slot::Ordering)], Slot::Unit, NONE,
        "Orders this thread's memory accesses, as the whole device sees them.";
    "barrier" Kind::Instruction(Op::Barrier), &[], Slot::Unit, NONE,
        "Waits for all the group's threads, and orders their memory accesses. All of them must reach it.";
    "assume_uniform" Kind::Instruction(Op::AssumeUniform), &[("value", T)], T, Scalars::ALL,
        "Promises that the value is the same in all the group's threads. `gk run` checks the promise.";
}
