//! Moves invariant instructions to the preheader of the outermost loop in which they do not vary.
//!
//! A load moves out of one loop, and only if every lane that enters the loop is sure to run it.

use gk_ssa::{BinaryOp, Block, Cfg, Function, LoopId, MemoryId, Op, Space, Table, Value};

use super::preheader;
use crate::simplify::synchronizes;
use crate::{Changed, Options};

pub(crate) fn run(function: &mut Function, cfg: &Cfg, _: &Options) -> Changed {
    let mut hoister = Hoister {
        cfg,
        writes: find_writes(function, cfg),
        use_counts: None,
        positions: Table::new(&function.values, 0),
        open: Vec::new(),
        moves: Vec::new(),
        function,
    };
    for position in 0..hoister.function.layout.len() {
        hoister.visit(hoister.function.layout[position]);
    }
    let Hoister { positions, moves, .. } = hoister;
    if moves.is_empty() {
        return Changed::Nothing;
    }
    for (position, &block) in (0..).zip(&function.layout) {
        function.blocks[block].insts.retain(|&inst| positions[inst] == position);
    }
    moves.into_iter().for_each(|(inst, preheader)| function[preheader].insts.push(inst));
    Changed::Places
}

/// A set of memories that may hold too many: beyond 64, they share bits.
#[derive(Clone, Copy)]
struct Memories(u64);

impl Memories {
    const NONE: Memories = Memories(0);
    const ALL: Memories = Memories(u64::MAX);

    fn only(memory: MemoryId) -> Self {
        Memories(1 << (memory.into_raw().into_u32() % u64::BITS))
    }

    fn add(&mut self, other: Memories) {
        self.0 |= other.0;
    }

    fn contains(self, memory: MemoryId) -> bool {
        self.0 & Memories::only(memory).0 != 0
    }
}

/// What may change while each loop runs.
fn find_writes(function: &Function, cfg: &Cfg) -> Table<LoopId, Memories> {
    let mut writes = Table::new(&cfg.loops, Memories::NONE);
    for &block in &function.layout {
        let Some(id) = cfg.innermost_loop(block) else { continue };
        for op in function[block].insts.iter().map(|&inst| function[inst].op).filter(|op| op.has_effect()) {
            writes[id].add(op.memory().filter(|_| !synchronizes(op)).map_or(Memories::ALL, Memories::only));
        }
    }
    for (id, data) in cfg.loops.iter().rev() {
        let inner = writes[id];
        data.parent.into_iter().for_each(|parent| writes[parent].add(inner));
    }
    writes
}

/// A loop around the current block.
struct OpenLoop {
    id: LoopId,
    header_position: u32,
    /// The farthest position that an edge in the loop has led to so far. Lanes may skip the blocks before it.
    reach: u32,
}

struct Hoister<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    writes: Table<LoopId, Memories>,
    use_counts: Option<Table<Value, u32>>,
    /// Where each visited value is defined by now.
    positions: Table<Value, u32>,
    /// Outermost first.
    open: Vec<OpenLoop>,
    /// Each instruction with its preheader. The blocks' lists change at the end.
    moves: Vec<(Value, Block)>,
}

impl Hoister<'_> {
    fn visit(&mut self, block: Block) {
        let position = self.cfg.position(block) as u32;
        if let Some(id) = self.cfg.loop_headed_by(block) {
            self.open.push(OpenLoop { id, header_position: position, reach: position });
        }
        let data = &mut self.function[block];
        data.params.iter().chain(&data.insts).for_each(|&value| self.positions[value] = position);
        if self.open.is_empty() {
            return;
        }
        for index in 0..data.insts.len() {
            self.try_hoist(self.function[block].insts[index], position);
        }

        let targets = self.function[block].terminator.edges().iter().map(|edge| self.cfg.position(edge.target) as u32);
        let mut reach = targets.max().unwrap_or(position);
        if let Some(finished) = self.open.pop_if(|open| self.cfg.loops[open.id].latch == block) {
            reach = reach.max(finished.reach);
        }
        self.open.last_mut().into_iter().for_each(|open| open.reach = open.reach.max(reach));
    }

    fn try_hoist(&mut self, inst: Value, position: u32) {
        let innermost = self.open.len() - 1;
        let outermost_allowed = match self.function[inst].op {
            Op::Load(memory) if self.open[innermost].reach <= position && self.is_unchanging(memory) => innermost,
            op if op.is_pure() => 0,
            _ => return,
        };
        let level = self.function[inst].args.iter().map(|&arg| self.level(arg)).fold(outermost_allowed, usize::max);
        if level > innermost { self.regroup(inst) } else { self.move_out(inst, level) }
    }

    fn is_unchanging(&self, memory: MemoryId) -> bool {
        self.function[memory].space == (Space::Global { mutable: false })
            || self.open.last().is_some_and(|open| !self.writes[open.id].contains(memory))
    }

    /// In how many of the open loops the value may vary.
    fn level(&self, value: Value) -> usize {
        let position = self.positions[value];
        self.open.partition_point(|open| open.header_position <= position)
    }

    fn move_out(&mut self, inst: Value, level: usize) {
        self.moves.push((inst, preheader(self.function, self.cfg, self.open[level].id)));
        self.positions[inst] = self.open[level].header_position - 1;
    }

    /// Turns `(varying + a) + b` into `varying + (a + b)`, with the inner sum outside the loop. Constants stay where
    /// they are, as they may become offsets.
    fn regroup(&mut self, inst: Value) {
        use BinaryOp::*;

        let op @ Op::Binary(Add | Mul | And | Or | Xor) = self.function[inst].op else { return };
        let split = |value: Value| {
            let (a, b) = (self.function[value].args[0], self.function[value].args[1]);
            let (varying, invariant) = if self.level(a) == self.open.len() { (a, b) } else { (b, a) };
            let is_movable = self.level(invariant) < self.open.len() && self.function.as_constant(invariant).is_none();
            is_movable.then_some((varying, invariant))
        };
        let Some((inner, b)) = split(inst) else { return };

        let is_in_this_loop = self.cfg.innermost_loop(self.function.layout[self.positions[inner] as usize])
            == self.open.last().map(|open| open.id);
        if self.function[inner].op != op || !is_in_this_loop {
            return;
        }
        let Some((varying, a)) = split(inner) else { return };
        if self.use_counts.get_or_insert_with(|| self.function.use_counts())[inner] > 1 {
            return;
        }
        self.function[inner].args.copy_from_slice(&[a, b]);
        self.function[inst].args.copy_from_slice(&[varying, inner]);
        self.move_out(inner, self.level(a).max(self.level(b)));
    }
}
