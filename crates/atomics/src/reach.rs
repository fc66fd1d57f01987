//! Finds the blocks that one lane alone reaches. Merging there would be right, but wasted.

use gk_divergence::{Level, Uniformity};
use gk_ssa::{BinaryOp, Block, Builtin, Cfg, Comparison, Function, Op, UnaryOp, Value};

use crate::Context;
use crate::guards::guards;
use crate::remark::Reason;

const EXPRESSION_DEPTH: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Many,
    OneLane,
    OneThread,
}

impl Reach {
    /// Why a wave has nothing to merge.
    pub(crate) fn refusal(self) -> Option<Reason> {
        match self {
            Reach::Many => None,
            Reach::OneLane => Some(Reason::OneLane),
            Reach::OneThread => Some(Reason::OneThread),
        }
    }
}

pub(crate) fn of_block(
    function: &Function,
    cfg: &Cfg,
    uniformity: &Uniformity,
    context: &Context<'_>,
    block: Block,
) -> Reach {
    let (group_size, wave_size) = (context.group_size, context.machine.wave_size);
    let axes = group_size.map(|size| size == 1);
    let mut pins = Pins { function, uniformity, block, group_size, wave_size, axes, lane: false, wave: false };
    for guard in guards(function, cfg, block) {
        pins.lane |= guard.holds && function[guard.condition].op == Op::Elect;
        for (comparison, value, other) in guard.comparisons(function).into_iter().flatten() {
            pins.assume(comparison, value, other);
        }
    }
    if pins.axes == [true; 3] || (pins.lane && (pins.wave || context.waves() == 1)) {
        Reach::OneThread
    } else if pins.lane || (pins.axes[0] && group_size[0] >= wave_size) {
        Reach::OneLane
    } else {
        Reach::Many
    }
}

/// The ids that the conditions around a block hold to one value.
struct Pins<'a> {
    function: &'a Function,
    uniformity: &'a Uniformity,
    block: Block,
    group_size: [u32; 3],
    wave_size: u32,
    axes: [bool; 3],
    lane: bool,
    wave: bool,
}

impl Pins<'_> {
    fn assume(&mut self, comparison: Comparison, value: Value, other: Value) {
        let level = self.uniformity.of_use(other, self.block);
        match (comparison, self.function.as_constant(other)) {
            (Comparison::ULt, Some(1)) | (Comparison::ULe, Some(0)) => self.pin(value, level, EXPRESSION_DEPTH),
            (Comparison::Eq, _) if level != Level::Divergent => self.pin(value, level, EXPRESSION_DEPTH),
            _ => {}
        }
    }

    /// The value equals one that is as uniform as `level`.
    fn pin(&mut self, value: Value, level: Level, depth: u32) {
        let Some(depth) = depth.checked_sub(1) else { return };
        let (function, data) = (self.function, &self.function[value]);
        let is_uniform = |value| self.uniformity.of_use(value, self.block) != Level::Divergent;
        match (data.op, data.args.as_slice()) {
            (Op::Builtin(Builtin::LaneId), _) => self.lane = true,
            (Op::Scan(BinaryOp::Add, _), &[step]) => self.lane |= function.as_constant(step) == Some(1),
            (Op::Builtin(Builtin::WaveId), _) => self.wave = true,
            (Op::Builtin(Builtin::LocalId(axis)), _) if level == Level::Group => self.axes[axis as usize] = true,
            (Op::Builtin(Builtin::LocalId(axis)), _) => self.lane |= axis as usize == 0 && self.rows_fill_waves(),
            (Op::Unary(UnaryOp::ZeroExtend), &[inner]) => self.pin(inner, level, depth),
            // Ids that are packed into one number are each pinned by it, but an id that is added to data is not.
            (Op::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Xor | BinaryOp::Or), parts)
                if parts.iter().all(|&part| is_uniform(part) || self.is_made_of_ids(part, depth)) =>
            {
                parts.iter().for_each(|&part| self.pin(part, level, depth));
            }
            (Op::Binary(BinaryOp::Mul | BinaryOp::Shl), &[id, factor]) if is_uniform(factor) => {
                self.pin(id, level, depth);
            }
            (Op::Binary(op @ (BinaryOp::And | BinaryOp::URem)), &[id, modulus]) => {
                let keeps_lane = match (op, function.as_constant(modulus)) {
                    (BinaryOp::And, Some(mask)) => mask.trailing_ones() >= self.wave_size.ilog2(),
                    (_, Some(modulus)) => modulus >= self.wave_size.into(),
                    (_, None) => op == BinaryOp::URem && function[modulus].op == Op::Builtin(Builtin::WaveSize),
                };
                if keeps_lane {
                    self.pin(id, Level::Wave, depth);
                }
            }
            _ => {}
        }
    }

    fn is_made_of_ids(&self, value: Value, depth: u32) -> bool {
        let data = &self.function[value];
        let is_part = |&arg: &Value| depth > 0 && self.is_made_of_ids(arg, depth - 1);
        data.op.is_floating() || (data.op.is_pure() && data.args.iter().all(is_part))
    }

    fn rows_fill_waves(&self) -> bool {
        self.group_size[0].is_multiple_of(self.wave_size) || self.group_size[1..] == [1, 1]
    }
}
