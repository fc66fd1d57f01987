//! Joins the two sides of a copy into one register wherever they never hold different values at once.

use gk_isa::Target;

use super::liveness::{Liveness, Move, Segment, Segments};
use crate::mir::{Mir, Unit, UnitMap, Virtual};

/// Registers, joined. The segments of all that were joined belong to their leader.
pub(super) struct Bundles {
    leaders: UnitMap<Unit>,
    pub segments: UnitMap<Segments>,
}

pub(super) fn coalesce(mir: &Mir, liveness: Liveness) -> Bundles {
    let Liveness { segments, mut moves, definitions } = liveness;
    let mut bundles = Bundles { leaders: mir.units().collect(), segments };
    // A copy out of a unit with several writes reads a block parameter. Left in place it would run on every edge.
    moves.sort_by_key(|it| (definitions[it.from] == 1, std::cmp::Reverse(it.depth)));
    for Move { to, from, .. } in moves {
        bundles.try_join(mir, to, from);
    }
    for unit in mir.units() {
        bundles.leaders[unit] = bundles.find(unit);
    }
    bundles
}

/// The multiple that a register's first number must be.
pub(super) fn alignment(target: Target, register: Virtual) -> u32 {
    match register.width {
        1 => 1,
        _ if register.is_vector() => target.vgpr_tuple_alignment(),
        2 => 2,
        _ => 4,
    }
}

impl Bundles {
    pub fn leader(&self, unit: Unit) -> Unit {
        self.leaders[unit]
    }

    fn find(&mut self, mut unit: Unit) -> Unit {
        while self.leaders[unit] != unit {
            self.leaders[unit] = self.leaders[self.leaders[unit]];
            unit = self.leaders[unit];
        }
        unit
    }

    /// Puts one unit's whole register inside the other's.
    fn try_join(&mut self, mir: &Mir, a: Unit, b: Unit) {
        let (a, b) = (self.find(a), self.find(b));
        let rank = |unit: Unit| (mir[unit].register.width, mir[unit].is_input, self.segments[unit].len());
        let (inner, outer) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
        let (small, large) = (mir[inner].register, mir[outer].register);
        if small == large || mir[inner].is_input || mir[inner].is_permanent || mir[outer].is_permanent {
            return;
        }
        let Some(offset) = large.offset_of(outer).checked_sub(small.offset_of(inner)) else { return };
        if offset + small.width > large.width || !u32::from(offset).is_multiple_of(alignment(mir.target, small)) {
            return;
        }
        let pairs = || small.units().zip(large.part(offset, small.width).units());
        if pairs().any(|(from, to)| interfere(&self.segments[from], &self.segments[to])) {
            return;
        }
        for (from, to) in pairs() {
            self.leaders[from] = to;
            let mut moved = std::mem::take(&mut self.segments[from]);
            if moved.len() > self.segments[to].len() {
                std::mem::swap(&mut moved, &mut self.segments[to]);
            }
            moved.into_iter().for_each(|segment| insert(&mut self.segments[to], segment));
        }
    }
}

fn overlapping(segments: &[Segment], with: &Segment) -> std::ops::Range<usize> {
    let first = segments.partition_point(|segment| segment.end <= with.start);
    first..first + segments[first..].iter().take_while(|segment| segment.start < with.end).count()
}

fn interfere(a: &[Segment], b: &[Segment]) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    let differ = |a: &Segment, b: &Segment| a.copy_of != b.unit && b.copy_of != a.unit;
    short.iter().any(|segment| long[overlapping(long, segment)].iter().any(|other| differ(segment, other)))
}

/// Where a copy overlaps its source, the two become one segment of the source.
fn insert(segments: &mut Segments, mut segment: Segment) {
    let range = overlapping(segments, &segment);
    let index = range.start;
    for other in segments.drain(range) {
        let source = if segment.copy_of == other.unit { other } else { segment };
        segment = Segment { start: segment.start.min(other.start), end: segment.end.max(other.end), ..source };
    }
    segments.insert(index, segment);
}
