//! Which bits of a value differ between threads.
//!
//! Threads fill waves in order, so the ids of a wave's lanes often differ in their low bits alone. Arithmetic that
//! drops those bits, such as `local_id.x / 64` or `local_id.x < 128`, gives a uniform result.

use gk_ssa::{BinaryOp, Builtin, Comparison, Type, UnaryOp, eval};

use crate::Level;
use crate::rules::Geometry;

/// The masks of differing bits hold as long as joins and loop exits add no divergence. The solver accounts for those.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shape {
    /// The bits that may be set.
    ones: u64,
    in_wave: u64,
    /// Includes `in_wave`.
    in_group: u64,
    /// Whether the value is `ones`.
    is_constant: bool,
}

fn all_bits(ty: Type) -> u64 {
    match ty {
        Type::Void | Type::Bool => 1,
        Type::I32 | Type::F32 => u32::MAX.into(),
        Type::I64 | Type::F64 | Type::Opaque => u64::MAX,
    }
}

/// Every bit up to the highest that is set.
fn spread_down(bits: u64) -> u64 {
    u64::MAX.checked_shr(bits.leading_zeros()).unwrap_or(0)
}

/// Every bit but the lowest `zeros`.
fn multiples(zeros: u32) -> u64 {
    u64::MAX.checked_shl(zeros).unwrap_or(0)
}

impl Shape {
    pub fn constant(bits: u64) -> Self {
        Shape { ones: bits, in_wave: 0, in_group: 0, is_constant: true }
    }

    /// Any value of this level.
    pub fn unknown(ty: Type, level: Level) -> Self {
        let from = |least| if level >= least { all_bits(ty) } else { 0 };
        Shape { ones: all_bits(ty), in_wave: from(Level::Divergent), in_group: from(Level::Wave), is_constant: false }
    }

    fn new(ones: u64, in_wave: u64, in_group: u64) -> Self {
        Shape { ones, in_wave: in_wave & ones, in_group: (in_wave | in_group) & ones, is_constant: false }
    }

    pub fn level(self) -> Level {
        self.excess_over(Shape::default())
    }

    /// The level of the differences that `other` does not allow for.
    pub fn excess_over(self, other: Shape) -> Level {
        match (self.in_wave & !other.in_wave, self.in_group & !other.in_group) {
            (0, 0) => Level::Group,
            (0, _) => Level::Wave,
            _ => Level::Divergent,
        }
    }

    /// Whether it promises nothing, so that nothing can make it less true.
    pub fn is_arbitrary(self, ty: Type) -> bool {
        self.in_wave == all_bits(ty)
    }

    /// One of two values, the same one in all threads.
    pub fn either(self, other: Shape) -> Self {
        Shape::new(self.ones | other.ones, self.in_wave | other.in_wave, self.in_group | other.in_group)
    }

    /// With the same differences, but any bits set.
    pub fn widened(self, ty: Type) -> Self {
        Shape::new(all_bits(ty), self.in_wave, self.in_group)
    }

    pub fn builtin(builtin: Builtin, geometry: Geometry) -> Self {
        let (wave_size, below) = (u64::from(geometry.wave_size), |count: u64| spread_down(count - 1));
        match (builtin, geometry.group_size.map(|sizes| sizes.map(u64::from))) {
            (Builtin::GroupId(_) | Builtin::GroupCount(_), _) => Shape::unknown(Type::I32, Level::Group),
            (Builtin::WaveSize, _) => Shape::constant(wave_size),
            (Builtin::LaneId, sizes) => {
                let lanes = sizes.map_or(wave_size, |[x, y, z]| wave_size.min(x * y * z));
                Shape::new(below(lanes), u64::MAX, u64::MAX)
            }
            (Builtin::WaveId, Some([x, y, z])) => Shape::new(below((x * y * z).div_ceil(wave_size)), 0, u64::MAX),
            (Builtin::WaveId, None) => Shape::unknown(Type::I32, Level::Wave),
            (Builtin::LocalId(_), None) => Shape::unknown(Type::I32, Level::Divergent),
            (Builtin::LocalId(axis), Some(sizes)) => {
                let axis = axis as usize;
                // The id steps up once in `stride` threads, and may start again after `period`.
                let stride: u64 = sizes[..axis].iter().product();
                let period = stride * sizes[axis];
                let restarts_in_wave =
                    !period.is_multiple_of(wave_size) && sizes[axis + 1..].iter().any(|&size| size > 1);
                let in_wave = match () {
                    () if stride.is_multiple_of(wave_size) => 0,
                    () if wave_size.is_multiple_of(stride) && !restarts_in_wave => wave_size / stride - 1,
                    () => u64::MAX,
                };
                Shape::new(below(sizes[axis]), in_wave, u64::MAX)
            }
        }
    }

    /// For an operation that only moves, copies or drops bits.
    fn rearranged(self, move_bits: impl Fn(u64) -> u64) -> Self {
        Shape {
            ones: move_bits(self.ones),
            in_wave: move_bits(self.in_wave),
            in_group: move_bits(self.in_group),
            ..self
        }
    }

    /// Applies one rule within a wave and within a group. It takes the bits that differ in each operand.
    fn combined(self, other: Shape, ones: u64, rule: impl Fn(u64, u64) -> u64) -> Self {
        Shape::new(ones, rule(self.in_wave, other.in_wave), rule(self.in_group, other.in_group))
    }

    pub fn unary(self, op: UnaryOp, from: Type, to: Type) -> Self {
        match op {
            UnaryOp::ZeroExtend | UnaryOp::SignExtend | UnaryOp::Narrow => {
                self.rearranged(|bits| eval::unary(op, from, to, bits))
            }
            UnaryOp::Not if self.is_constant => Shape::constant(!self.ones & to.mask()),
            UnaryOp::Not => self.widened(to),
            _ => Shape::unknown(to, self.level()),
        }
    }

    pub fn binary(self, op: BinaryOp, ty: Type, other: Shape) -> Self {
        use BinaryOp::*;
        let (a, b) = if self.is_constant && op.is_commutative() { (other, self) } else { (self, other) };
        if a.is_constant
            && b.is_constant
            && let Some(bits) = eval::binary(op, ty, a.ones, b.ones)
        {
            return Shape::constant(bits);
        }
        let all = all_bits(ty);
        let is_power = b.is_constant && b.ones.is_power_of_two();
        let exponent = Shape::constant(b.ones.trailing_zeros().into());
        let all_unless = |is_kept: bool, kept: u64| if is_kept { kept } else { all };
        match op {
            SDiv if a.ones | b.ones <= all >> 1 => a.binary(UDiv, ty, b),
            SRem if a.ones | b.ones <= all >> 1 => a.binary(URem, ty, b),
            Mul if is_power => a.binary(Shl, ty, exponent),
            UDiv if is_power => a.binary(LShr, ty, exponent),
            URem if is_power => a.binary(And, ty, Shape::constant(b.ones - 1)),
            Shl | LShr | AShr if b.is_constant => {
                a.rearranged(|bits| eval::binary(op, ty, bits, b.ones).unwrap_or(all))
            }
            And => a.combined(b, a.ones & b.ones, |x, y| x | y),
            Or if b.is_constant => a.combined(b, a.ones | b.ones, |x, _| x & !b.ones),
            Or | Xor => a.combined(b, a.ones | b.ones, |x, y| x | y),
            Add | UAddSat => {
                let ones = match a.ones & b.ones {
                    0 => a.ones | b.ones,
                    _ if op == Add => all & multiples((a.ones | b.ones).trailing_zeros()),
                    _ => all,
                };
                // The differences stay where they are if no carry starts among or below them.
                a.combined(b, ones, |x, y| all_unless(a.ones & b.ones & spread_down(x | y) == 0, x | y))
            }
            Sub => {
                let ones = all & multiples((a.ones | b.ones).trailing_zeros());
                a.combined(b, ones, |x, y| all_unless(b.ones & spread_down(x | y) == 0, x))
            }
            Mul => {
                let ones = all & multiples(a.ones.trailing_zeros() + b.ones.trailing_zeros());
                a.combined(b, ones, |x, y| all_unless(x | y == 0, 0))
            }
            UDiv if b.is_constant && b.ones != 0 => {
                a.combined(b, spread_down(a.ones / b.ones), |x, _| all_unless(b.ones & spread_down(x) == 0, 0))
            }
            _ => Shape::unknown(ty, a.level().max(b.level())),
        }
    }

    pub fn compare(self, comparison: Comparison, ty: Type, other: Shape) -> Self {
        let differs = |x, y| {
            let is_uniform = x | y == 0
                || y == 0 && self.compares_alike(x, comparison, ty, other)
                || x == 0 && other.compares_alike(y, comparison.swapped(), ty, self);
            u64::from(!is_uniform)
        };
        self.combined(other, 1, differs)
    }

    /// Whether values that differ in these bits alone all lie on one side of a uniform bound.
    fn compares_alike(self, differing: u64, comparison: Comparison, ty: Type, bound: Shape) -> bool {
        use Comparison::*;
        let (low, positive) = (spread_down(differing), all_bits(ty) >> 1);
        let is_on_boundary = match comparison {
            ULt | UGe | SLt | SGe => bound.ones & low == 0,
            ULe | UGt | SLe | SGt => bound.is_constant && bound.ones & low == low,
            _ => false,
        };
        let is_out_of_reach = bound.is_constant && self.ones < bound.ones && bound.ones <= positive;
        ty.is_int() && low <= positive && (is_on_boundary || is_out_of_reach)
    }

    pub fn select(self, ty: Type, if_true: Shape, if_false: Shape) -> Self {
        let (either, choice) = (if_true.either(if_false), Shape::unknown(ty, self.level()));
        either.combined(choice, either.ones, |x, y| x | y)
    }
}
