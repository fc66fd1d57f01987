//! Temporal divergence: lanes that leave a loop in different iterations take different values with them.

use gk_ssa::{Block, Function, Table, Value};

use crate::nest::{CycleId, Position};
use crate::{Divergence, Level, Use};

/// For the values of each loop, how far they stay as uniform as they are where they are defined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TemporalDivergence {
    scopes: Table<CycleId, Scopes>,
}

/// Runs of positions: the innermost loop whose exit is not wave-uniform, and the innermost whose exit is not
/// group-uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Scopes {
    wave: (Position, Position),
    group: (Position, Position),
}

const EVERYWHERE: (Position, Position) = (0, Position::MAX);
const NOWHERE: (Position, Position) = (0, 0);

impl TemporalDivergence {
    pub fn new(divergence: &Divergence) -> Self {
        let outermost = Scopes { wave: EVERYWHERE, group: EVERYWHERE };
        let mut scopes = Table::new(&divergence.cycles, outermost);
        for (id, cycle) in divergence.cycles.iter() {
            let (outer, verdict) =
                (cycle.parent.map_or(outermost, |parent| scopes[parent]), divergence.cycle_verdicts[id]);
            let scope = |level, outer| match () {
                () if verdict.tangle >= level => NOWHERE,
                () if verdict.exit >= level => (cycle.enter, cycle.repeat),
                () => outer,
            };
            scopes[id] = Scopes { wave: scope(Level::Divergent, outer.wave), group: scope(Level::Wave, outer.group) };
        }
        TemporalDivergence { scopes }
    }

    /// The level that a value of the cycle has at best, when it is used in `block`.
    #[inline]
    fn limit(&self, divergence: &Divergence, cycle: Option<CycleId>, block: Block) -> Level {
        let Some(cycle) = cycle else { return Level::Group };
        let holds = |(start, end)| (start..end).contains(&divergence.blocks[block].position);
        match self.scopes[cycle] {
            Scopes { group, .. } if holds(group) => Level::Group,
            Scopes { wave, .. } if holds(wave) => Level::Wave,
            _ => Level::Divergent,
        }
    }

    #[inline]
    pub fn of_use(&self, divergence: &Divergence, value: Value, block: Block) -> Level {
        divergence.of_value(value).max(self.limit(divergence, divergence.values[value].cycle, block))
    }

    pub fn is_temporal(&self, divergence: &Divergence, value: Value, block: Block) -> bool {
        divergence.of_value(value).is_uniform() && !self.of_use(divergence, value, block).is_uniform()
    }

    pub fn of_exit(&self, divergence: &Divergence, from: Block, to: Block) -> Level {
        let is_left = |&cycle: &CycleId| !divergence.cycles[cycle].contains(divergence.blocks[to].position);
        self.limit(divergence, divergence.blocks[from].cycle.filter(is_left), to)
    }

    /// Every use of a value that is uniform where it is defined but not there, in layout order.
    pub fn uses(&self, function: &Function, divergence: &Divergence) -> Vec<Use> {
        (function.layout.iter().flat_map(|&block| crate::uses::in_block(function, block)))
            .filter(|it| self.is_temporal(divergence, it.value, it.user_block))
            .collect()
    }
}
