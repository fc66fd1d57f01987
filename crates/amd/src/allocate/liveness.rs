//! Finds where each 32-bit unit is live.
//!
//! Selection promises that no value is carried around a loop that holds all of its reads and writes. So a unit is live
//! at most from its first mention to its last, widened to the loops that this span partly covers: its *hull*. Most
//! units simply take their hull. Those that a copy could join get exact segments, since holes let more copies go.

use smallvec::SmallVec;

use super::flow::{Flow, Point};
use crate::mir::{Instruction, Kind, Mir, OperandExt, Role, Unit, UnitMap, Virtual};

/// A search for exact segments gives up after this many blocks, which keeps the whole pass linear.
const SEARCH_LIMIT: usize = 96;
/// How many loads an address is kept for, which bounds the registers that this costs.
const MOST_IN_RUN: usize = 6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: Point,
    pub end: Point,
    pub unit: Unit,
    /// A unit that holds the same value wherever both are live: another, or else this one.
    pub copy_of: Unit,
}

/// In order, and disjoint.
pub(super) type Segments = SmallVec<Segment, 2>;

/// A copy of one unit that the allocator could make disappear.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub to: Unit,
    pub from: Unit,
    pub depth: u32,
    point: Point,
}

pub(super) struct Liveness {
    pub segments: UnitMap<Segments>,
    pub moves: Vec<Move>,
    pub definitions: UnitMap<u32>,
}

#[derive(Clone, Copy, Default)]
struct Mentions {
    first: Point,
    is_read: bool,
    crosses_blocks: bool,
    is_moved: bool,
}

pub(super) fn analyze(mir: &Mir, flow: &Flow, keeps_addresses: bool) -> Liveness {
    let mut liveness =
        Liveness { segments: mir.unit_map(Segments::new()), moves: Vec::new(), definitions: mir.unit_map(0) };
    let mut mentions = mir.unit_map(Mentions::default());
    for unit in mir.inputs.iter().flat_map(|input| input.register.units()) {
        liveness.segments[unit].push(Segment::own(unit, 0, 1));
        liveness.definitions[unit] = 1;
    }
    scan_blocks(mir, flow, keeps_addresses, &mut liveness, &mut mentions);
    let mut search = Search { flow, visited: vec![None; flow.blocks.len()], pending: Vec::new(), through: Vec::new() };
    for unit in mir.units() {
        let (segments, mention) = (&mut liveness.segments[unit], mentions[unit]);
        let Some(last) = segments.last() else { continue };
        if mir[unit].is_permanent {
            *segments = [Segment::own(unit, 0, flow.blocks[flow.blocks.len() - 1].end)].into();
        } else if mention.crosses_blocks {
            let hull = hull(flow, unit, mention.first, last.end);
            if !(mention.is_moved && search.connect(mir, segments, hull)) {
                *segments = [hull].into();
            }
        }
    }
    keep_unread_parts(mir, &mut liveness.segments, &mentions);
    label_copies(flow, &mut liveness);
    liveness
}

impl Segment {
    fn own(unit: Unit, start: Point, end: Point) -> Self {
        Segment { start, end, unit, copy_of: unit }
    }
}

/// Makes the segments that each block shows by itself. One that a read opens starts at its block's start.
fn scan_blocks(
    mir: &Mir,
    flow: &Flow,
    keeps_addresses: bool,
    liveness: &mut Liveness,
    mentions: &mut UnitMap<Mentions>,
) {
    for (block_index, block) in mir.blocks.iter().enumerate() {
        let (block_start, depth) = (flow.blocks[block_index].start, flow.blocks[block_index].depth);
        for (index, inst) in block.insts.iter().enumerate() {
            let point = flow.point(block_index, index);
            let read_until = point + 1 + if keeps_addresses { replay_span(&block.insts, index) } else { 0 };
            inst.visit_registers(mir.target, |register: Virtual, role| {
                for unit in register.units() {
                    let (segments, mention) = (&mut liveness.segments[unit], &mut mentions[unit]);
                    let start = if role == Role::Write { point + 1 } else { point };
                    if segments.is_empty() {
                        mention.first = start;
                    }
                    if role != Role::Read {
                        liveness.definitions[unit] += 1;
                        segments.push(Segment::own(unit, start, point + 2));
                        continue;
                    }
                    mention.is_read = true;
                    match segments.last_mut() {
                        Some(last) if last.start >= block_start => last.end = read_until.max(last.end),
                        _ => {
                            mention.crosses_blocks = true;
                            segments.push(Segment::own(unit, block_start, read_until));
                        }
                    }
                }
            });
            if let Kind::Copy { to, from } = inst.kind
                && let Some(from) = from.register().filter(|from| from.bank == to.bank)
            {
                for (to, from) in to.units().zip(from.units()) {
                    (mentions[to].is_moved, mentions[from].is_moved) = (true, true);
                    liveness.moves.push(Move { to, from, depth, point });
                }
            }
        }
    }
}

/// For how many points a load's sources should outlive it. Loads in a row may all be issued again after a page fault,
/// so one that overwrote an address would have to be set apart from the rest.
fn replay_span(insts: &[Instruction], index: usize) -> Point {
    let is_load =
        |inst: &Instruction| inst.machine().is_some_and(|it| it.opcode.class().is_vmem() && !it.defs[0].is_none());
    match insts[index..].iter().take(MOST_IN_RUN).take_while(|inst| is_load(inst)).count() {
        0 => 0,
        1 if !insts[..index].last().is_some_and(is_load) => 0,
        loads => 2 * loads as Point - 1,
    }
}

fn hull(flow: &Flow, unit: Unit, start: Point, end: Point) -> Segment {
    let entered = flow.loops_around(flow.block_at(end - 1)).take_while(|around| around.start > start).last();
    let left = flow.loops_around(flow.block_at(start)).take_while(|around| around.end < end).last();
    Segment::own(unit, left.map_or(start, |around| around.start), entered.map_or(end, |around| around.end))
}

struct Search<'a> {
    flow: &'a Flow,
    /// The last unit found to be live at each block's end.
    visited: Vec<Option<Unit>>,
    pending: Vec<usize>,
    through: Vec<Segment>,
}

impl Search<'_> {
    /// Extends the segments backwards from each read to the writes that reach it. False if that takes too long.
    fn connect(&mut self, mir: &Mir, segments: &mut Segments, hull: Segment) -> bool {
        let (flow, unit) = (self.flow, hull.unit);
        let is_live_in = |segment: &Segment| {
            Some(flow.block_at(segment.start)).filter(|&index| flow.blocks[index].start == segment.start)
        };
        self.pending.clear();
        self.pending.extend(segments.iter().filter_map(is_live_in));
        self.through.clear();
        while let Some(live_in) = self.pending.pop() {
            for index in flow.blocks[live_in].predecessors(mir[unit].register.bank) {
                let block = &flow.blocks[index];
                if block.end <= hull.start || block.start >= hull.end || self.visited[index].replace(unit) == Some(unit)
                {
                    continue;
                }
                let before_end = segments.partition_point(|segment| segment.start < block.end);
                match segments[..before_end].last_mut().filter(|last| last.start >= block.start) {
                    Some(last) => last.end = block.end,
                    None if self.through.len() == SEARCH_LIMIT => return false,
                    None => {
                        self.through.push(Segment::own(unit, block.start, block.end));
                        self.pending.push(index);
                    }
                }
            }
        }
        if !self.through.is_empty() {
            segments.extend(&self.through);
            segments.sort_unstable_by_key(|segment| segment.start);
        }
        segments[0].start = segments[0].start.max(hull.start);
        true
    }
}

/// A wide load's unread words stay reserved until its first word dies. Reusing them sooner would force a wait.
fn keep_unread_parts(mir: &Mir, segments: &mut UnitMap<Segments>, mentions: &UnitMap<Mentions>) {
    for unit in mir.units().filter(|&unit| !mentions[unit].is_read && mir[unit].register.width > 1) {
        let read = mir[unit].register.units().filter(|&part| mentions[part].is_read);
        if let (Some(end), [only]) = (read.map(|part| segments[part][0].end).min(), &mut segments[unit][..]) {
            only.end = only.end.max(end);
        }
    }
}

/// A copy of a unit that is written once holds the same value as that unit, so the two may overlap in one register.
fn label_copies(flow: &Flow, liveness: &mut Liveness) {
    for &Move { to, from, point, .. } in &liveness.moves {
        if liveness.definitions[from] != 1 {
            continue;
        }
        let segments = &mut liveness.segments[to];
        let labelled = if liveness.definitions[to] == 1 {
            &mut segments[..]
        } else {
            let block_end = flow.blocks[flow.block_at(point)].end;
            match segments.binary_search_by_key(&(point + 1), |segment| segment.start) {
                Ok(index) if segments[index].end <= block_end => &mut segments[index..=index],
                _ => continue,
            }
        };
        labelled.iter_mut().for_each(|segment| segment.copy_of = from);
    }
}
