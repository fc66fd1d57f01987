//! What each operation does to uniformity.

use gk_ssa::{Function, Op, OpaqueRule, Space};

use crate::Level;

/// How a group's threads fill its waves.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    pub group_size: Option<[u32; 3]>,
    pub wave_size: u32,
    /// The level of what is the same in each wave: in a group of one wave, that is the same in the group.
    pub per_wave: Level,
}

impl Geometry {
    pub fn new(function: &Function, wave_size: u32) -> Self {
        let is_one_wave = function.group_size.is_some_and(|[x, y, z]| x * y * z <= wave_size);
        Geometry {
            group_size: function.group_size,
            wave_size,
            per_wave: if is_one_wave { Level::Group } else { Level::Wave },
        }
    }
}

/// A result has the level of its least uniform operand, kept within these bounds.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub floor: Level,
    pub ceiling: Level,
}

/// Built-in values go by their [`Shape`](crate::shape::Shape) instead.
#[inline]
pub(crate) fn rule(function: &Function, op: Op, geometry: Geometry) -> Rule {
    let (floor, ceiling) = match op {
        Op::Atomic(..) | Op::Scan(..) | Op::Elect | Op::Opaque(OpaqueRule::Divergent) => {
            (Level::Divergent, Level::Divergent)
        }
        Op::Load(memory) if matches!(function[memory].space, Space::Private { .. }) => {
            (Level::Divergent, Level::Divergent)
        }
        // These depend on which lanes are active, and that differs from wave to wave.
        Op::Reduce(op, _) if !op.is_idempotent() => (geometry.per_wave, geometry.per_wave),
        Op::Ballot | Op::Opaque(OpaqueRule::Uniform) => (geometry.per_wave, geometry.per_wave),
        Op::Reduce(..) | Op::Any | Op::All | Op::ReadFirst | Op::ReadLane => (Level::Group, geometry.per_wave),
        Op::AssumeUniform => (Level::Group, Level::Group),
        _ => (Level::Group, Level::Divergent),
    };
    Rule { floor, ceiling }
}
