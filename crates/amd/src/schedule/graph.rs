//! What must come before what, in a stretch of a block whose instructions may be reordered.

use std::ops::Range;

use gk_isa::{Class, Target};

use crate::effects::{Flags, Freedom};
use crate::mir::{Footprint, Instruction, Kind, Mir, OperandExt, Unit, UnitMap};

/// A set of a region's instructions. Its size bounds a region, which keeps the work linear.
pub(super) type Nodes = u128;

/// Fewer instructions leave nothing to gain.
const MIN_REGION: usize = 4;

pub(super) fn members(mut nodes: Nodes) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (nodes != 0).then(|| nodes.trailing_zeros() as usize)?;
        nodes &= nodes - 1;
        Some(first)
    })
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// What it must come after, and before.
    pub after: Nodes,
    pub before: Nodes,
    /// Of those, what it reads, and what reads it.
    pub uses: Nodes,
    pub users: Nodes,
    /// If it sets a flag that is then read: the instructions up to the last reader, during which no other may set one.
    pub opens: Nodes,
    /// In cycles.
    pub issue: u32,
    pub latency: u32,
    /// The longest path from here to the region's end.
    pub height: u32,
    /// When its operands will have arrived.
    pub earliest: u32,
    /// Vector registers that its result takes until it is used.
    pub holds: u32,
    /// The same for the scalar registers that a load fills.
    pub holds_scalars: u32,
}

/// The accesses to one register since it was last written.
#[derive(Clone, Copy, Default)]
struct History {
    readers: Nodes,
    writer: Option<u8>,
    region: u32,
}

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    pub flag_writers: Nodes,
    region: u32,
    units: UnitMap<History>,
    accesses: Vec<(u8, Footprint)>,
    /// The runs of instructions during which a flag is live, last first.
    flag_runs: Vec<Range<usize>>,
    /// Each maker of a loop's next value, with a later instruction that reads its last.
    late_readers: Vec<(usize, usize)>,
}

impl Graph {
    pub fn new(mir: &Mir) -> Self {
        let units = mir.unit_map(History::default());
        Graph {
            nodes: Vec::with_capacity(32),
            flag_writers: 0,
            region: 0,
            units,
            accesses: Vec::new(),
            flag_runs: Vec::new(),
            late_readers: Vec::new(),
        }
    }

    /// Finds the last stretch that is worth reordering, and makes its nodes. No flag may be live after `insts`.
    pub fn build_last_region(&mut self, mir: &Mir, insts: &[Instruction]) -> Option<Range<usize>> {
        let region = self.find_last_region(insts)?;
        self.region += 1;
        self.flag_writers = 0;
        self.nodes.clear();
        self.accesses.clear();
        insts[region.clone()].iter().for_each(|inst| self.add(mir, inst));
        for run in self.flag_runs.iter().map(|run| run.start - region.start..run.end - region.start) {
            // Its first instruction waits for all that the rest need, so that once begun it can always finish.
            let all = run.clone().fold(0, |all: Nodes, index| all | 1 << index);
            let needed = run.clone().fold(0, |needed, index| needed | self.nodes[index].after);
            (self.nodes[run.start].after, self.nodes[run.start].opens) = (needed & !all, all);
            let in_order = run.clone().zip(run.skip(1));
            in_order.for_each(|(previous, index)| self.nodes[index].after |= 1 << previous);
        }
        while let Some((maker, reader)) = self.late_readers.pop() {
            let run = self.flag_runs.iter().find(|run| run.contains(&(region.start + maker)));
            let waiting = run.map_or(maker, |run| run.start - region.start);
            if !self.depends(reader, waiting) {
                self.nodes[waiting].after |= 1 << reader;
            }
        }
        for index in (0..self.nodes.len()).rev() {
            let node = &mut self.nodes[index];
            (node.height, node.holds) = (node.height.max(node.latency), if node.users == 0 { 0 } else { node.holds });
            let Node { after, uses, height, .. } = *node;
            for earlier in members(after) {
                let (is_used, earlier) = (uses >> earlier & 1 == 1, &mut self.nodes[earlier]);
                earlier.before |= 1 << index;
                earlier.users |= Nodes::from(is_used) << index;
                earlier.height = earlier.height.max(height + if is_used { earlier.latency } else { 0 });
            }
        }
        Some(region)
    }

    /// Whether `node` is `other`, or must come after it.
    fn depends(&self, node: usize, other: usize) -> bool {
        let (mut found, mut new): (Nodes, Nodes) = (0, 1 << node);
        while new != 0 {
            found |= new;
            new = members(new).fold(0, |all, index| all | self.nodes[index].after) & !found;
        }
        found >> other & 1 == 1
    }

    fn find_last_region(&mut self, insts: &[Instruction]) -> Option<Range<usize>> {
        let mut region = insts.len()..insts.len();
        self.flag_runs.clear();
        let (mut live, mut is_fixed) = (Flags::NONE, false);
        for (index, inst) in insts.iter().enumerate().rev() {
            live = live.live_before(inst.effects);
            is_fixed |= inst.effects.freedom == Freedom::Fixed;
            if live != Flags::NONE {
                continue;
            }
            if std::mem::take(&mut is_fixed) || region.end - index > Nodes::BITS as usize {
                if region.len() >= MIN_REGION {
                    break;
                }
                region.end = index;
                self.flag_runs.clear();
            } else if region.start - index > 1 {
                self.flag_runs.push(index..region.start);
            }
            region.start = index;
        }
        (region.len() >= MIN_REGION).then_some(region)
    }

    fn history(&mut self, unit: Unit) -> &mut History {
        let history = &mut self.units[unit];
        if history.region != self.region {
            *history = History { region: self.region, ..History::default() };
        }
        history
    }

    fn add(&mut self, mir: &Mir, inst: &Instruction) {
        let (index, (issue, latency)) = (self.nodes.len() as u8, timing(mir.target, inst));
        let mut node = Node { issue, latency, ..Node::default() };
        inst.visit_reads(|register| register.units().for_each(|unit| node.uses |= self.history(unit).read(index)));
        inst.visit_writes(|register| {
            node.holds +=
                if register.is_vector() && !mir[register.first].is_permanent { register.width.into() } else { 0 };
            register.units().for_each(|unit| node.after |= self.history(unit).write(index));
        });
        if let Some(load) = inst.machine().filter(|inst| inst.opcode.class() == Class::Smem) {
            node.holds_scalars = load.defs[0].register().map_or(0, |register| register.width.into());
        }
        if let Some(footprint) = inst.footprint.map(|id| mir.footprints[id]) {
            for (earlier, other) in self.accesses.iter().rev().filter(|(_, other)| other.conflicts(&footprint)) {
                node.after |= 1 << earlier;
                if other.elements.is_none() {
                    break;
                }
            }
            self.accesses.push((index, footprint));
        }
        // A loop's next value can take the register of its last only if it is made after that one's readers.
        if let Kind::Copy { to, from } = inst.kind
            && let (Some(last), Some(next)) = (mir[to.first].prefers, from.register())
            && let Some(maker) = self.history(next.first).writer
        {
            let (readers, earlier) = (self.history(last).readers, (1 << maker) - 1);
            self.nodes[usize::from(maker)].after |= readers & earlier;
            self.late_readers.extend(members(readers & !earlier).map(|reader| (usize::from(maker), reader)));
        }
        node.after = (node.after | node.uses) & !(1 << index);
        self.flag_writers |= Nodes::from(inst.effects.writes != Flags::NONE) << index;
        self.nodes.push(node);
    }
}

/// Each gives the earlier accesses that this one must follow.
impl History {
    fn read(&mut self, node: u8) -> Nodes {
        self.readers |= 1 << node;
        self.writer.map_or(0, |writer| 1 << writer)
    }

    fn write(&mut self, node: u8) -> Nodes {
        std::mem::take(&mut self.readers) | self.writer.replace(node).map_or(0, |writer| 1 << writer)
    }
}

/// Rough cycles until the next instruction can issue, and until the result can be used.
fn timing(target: Target, inst: &Instruction) -> (u32, u32) {
    let class = match inst.kind {
        Kind::Machine(ref inst) => inst.opcode.class(),
        Kind::Copy { to, from } if from.register().is_some_and(|from| from.bank == to.bank) => return (0, 0),
        Kind::Copy { to, .. } if !to.is_vector() => Class::Salu,
        Kind::Copy { .. } | Kind::Indexed(_) => Class::Valu,
        Kind::Wave(_) => return (40, 40),
    };
    // Before gfx10 a wave issues only every fourth cycle, which hides the depth of the pipelines.
    let (step, depth) = if target.major() < 10 { (4, 0) } else { (1, 4) };
    match class {
        Class::Salu => (step, step + depth / 4),
        Class::Valu => (step, step + depth),
        Class::Smem | Class::Shared => (step, 50),
        _ if class.is_vmem() => (step, 400),
        _ => (4 * step, 4 * step + depth),
    }
}
