//! Decides how one wave, with one program counter, runs a function whose lanes take different paths.
//!
//! The wave moves through the layout in order. Lanes that head for a later block while others stay behind are *parked*
//! until the wave gets there, and that block *gathers* them. A branch stays a scalar branch when it is uniform and
//! skips no parked lanes.

use std::collections::BTreeSet;

use gk_divergence::Uniformity;
use gk_ssa::{Block, Cfg, Function, LoopId, Table, Terminator};

/// How a block finds its exec mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    /// No lanes wait here: exec is as the predecessor left it.
    Direct,
    /// Every lane of the anchor arrives, so a copy of the anchor's mask serves, and edges need no bookkeeping.
    Restore,
    /// Each edge adds its lanes to a mask that the anchor starts.
    Accumulate,
    /// The block only ends the program, so its mask does not matter.
    End,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BlockPlan {
    pub entry: Entry,
    /// The nearest earlier block, in the same loop, through which the wave must pass to reach this one or any between.
    pub anchor: Block,
    /// The first block known to run with exactly this block's lanes.
    pub same_lanes: Block,
    /// The gathering block that the end of this one must prepare a mask for, if any, heads a list.
    pub first_anchored: Option<Block>,
    pub next_anchored: Option<Block>,
    /// Whether a later block restores the mask that this one runs with.
    pub saves_exec: bool,
    /// Whether the branch leaves some lanes parked on its later edge.
    pub splits: bool,
    /// Where the wave goes if this block starts without lanes.
    skip: Resume,
    /// The next block that may have lanes waiting, as seen from this block's end.
    resume: Resume,
    /// The farthest position that an edge from the anchor, or a block after it and before this one, leads to.
    reach: usize,
}

#[derive(Clone, Copy, Debug)]
enum Resume {
    Nowhere,
    At(Block),
    /// Not known until the loop's last block is seen, because lanes parked there wait through the next iteration.
    After(LoopId),
}

#[derive(Clone, Copy)]
struct LoopPlan {
    after: Resume,
    /// Whether lanes may wait beyond the loop while it goes on.
    loses_lanes: bool,
}

pub(crate) struct WavePlan {
    blocks: Table<Block, BlockPlan>,
    loops: Table<LoopId, LoopPlan>,
}

impl std::ops::Index<Block> for WavePlan {
    type Output = BlockPlan;

    fn index(&self, block: Block) -> &BlockPlan {
        &self.blocks[block]
    }
}

impl WavePlan {
    pub fn new(function: &Function, cfg: &Cfg, uniformity: &Uniformity) -> Self {
        let entry = function.entry();
        let block = BlockPlan {
            entry: Entry::Direct,
            anchor: entry,
            same_lanes: entry,
            first_anchored: None,
            next_anchored: None,
            saves_exec: false,
            splits: false,
            skip: Resume::Nowhere,
            resume: Resume::Nowhere,
            reach: 0,
        };
        let loops = Table::new(&cfg.loops, LoopPlan { after: Resume::Nowhere, loses_lanes: false });
        let mut plan = WavePlan { blocks: Table::new(&function.blocks, block), loops };
        plan.find_parked_lanes(function, cfg, uniformity);
        for &block in &function.layout[1..] {
            plan.find_anchor(function, cfg, block);
            plan.choose_entry(function, cfg, block);
        }
        plan
    }

    /// Where the wave goes if the block has no lanes to run.
    pub fn skip(&self, block: Block) -> Option<Block> {
        self.resolve(self[block].skip)
    }

    /// Where the wave goes if no lanes are left at the block's end.
    pub fn resume(&self, block: Block) -> Option<Block> {
        self.resolve(self[block].resume)
    }

    fn resolve(&self, mut resume: Resume) -> Option<Block> {
        loop {
            match resume {
                Resume::Nowhere => return None,
                Resume::At(block) => return Some(block),
                Resume::After(id) => resume = self.loops[id].after,
            }
        }
    }

    /// Marks each gathering block with [`Entry::Accumulate`], for [`Self::choose_entry`] to refine.
    fn find_parked_lanes(&mut self, function: &Function, cfg: &Cfg, uniformity: &Uniformity) {
        let mut waiting = BTreeSet::new();
        // Exits that skip no parked lanes so far, and for each open loop, where its own start.
        let (mut direct_exits, mut first_exits) = (Vec::new(), Vec::new());
        let next_waiting = |waiting: &BTreeSet<usize>, inside: Option<LoopId>| {
            let first = waiting.first().map(|&position| function.layout[position]);
            match inside {
                Some(id) if !first.is_some_and(|block| cfg.loop_contains(id, block)) => Resume::After(id),
                _ => first.map_or(Resume::Nowhere, Resume::At),
            }
        };
        for (position, &block) in function.layout.iter().enumerate() {
            let inside = cfg.innermost_loop(block);
            let mut outside_header = inside;
            if let Some(id) = cfg.loop_headed_by(block) {
                first_exits.push(direct_exits.len());
                outside_header = cfg.loops[id].parent;
            }
            if waiting.first() == Some(&position) {
                waiting.pop_first();
                self.blocks[block].entry = Entry::Accumulate;
                self.blocks[block].skip = next_waiting(&waiting, outside_header);
            }
            let terminator = &function[block].terminator;
            if let Terminator::Branch(_, [a, b]) = terminator
                && !uniformity.of_branch(block).is_uniform()
            {
                let later = if cfg.precedes(a.target, b.target) { b.target } else { a.target };
                self.blocks[block].splits = true;
                waiting.insert(cfg.position(later));
                self.note_parked(cfg, block, later);
            }
            for edge in terminator.edges().iter().filter(|edge| cfg.precedes(block, edge.target)) {
                let target = cfg.position(edge.target);
                if waiting.first().is_some_and(|&first| first < target) {
                    waiting.insert(target);
                    self.note_parked(cfg, block, edge.target);
                } else if inside.is_some_and(|id| !cfg.loop_contains(id, edge.target)) {
                    direct_exits.push(target);
                }
            }
            self.blocks[block].resume = next_waiting(&waiting, inside);
            if let Some(id) = inside.filter(|&id| cfg.loops[id].latch == block) {
                let parent = cfg.loops[id].parent;
                for target in direct_exits.split_off(first_exits.pop().expect("the header came first")) {
                    if waiting.first().is_some_and(|&first| first < target) {
                        waiting.insert(target);
                        self.note_parked(cfg, block, function.layout[target]);
                    } else if parent.is_some_and(|parent| !cfg.loop_span(parent).contains(&target)) {
                        direct_exits.push(target);
                    }
                }
                self.loops[id].after = next_waiting(&waiting, parent);
            }
        }
    }

    fn note_parked(&mut self, cfg: &Cfg, from: Block, target: Block) {
        for id in cfg.loops_around(from).take_while(|&id| !cfg.loop_contains(id, target)) {
            self.loops[id].loses_lanes = true;
        }
    }

    /// Each step passes over a whole region that an earlier block's search closed, so all searches take linear time.
    fn find_anchor(&mut self, function: &Function, cfg: &Cfg, block: Block) {
        let farthest =
            |from: Block| function[from].terminator.edges().iter().map(|edge| cfg.position(edge.target)).max();
        let dominator = cfg.immediate_dominator(block).expect("only the entry has no dominator");
        let mut anchor = function.layout[cfg.position(block) - 1];
        let mut reach = farthest(anchor).unwrap_or(0);
        while cfg.precedes(dominator, anchor)
            || cfg.innermost_loop(anchor).is_some_and(|id| !cfg.loop_contains(id, block))
        {
            reach = reach.max(self[anchor].reach);
            anchor = self[anchor].anchor;
        }
        (self.blocks[block].anchor, self.blocks[block].reach) = (anchor, reach);
    }

    fn choose_entry(&mut self, function: &Function, cfg: &Cfg, block: Block) {
        let BlockPlan { entry, anchor, reach, .. } = self[block];
        let all_arrive = reach <= cfg.position(block);
        let inherited = if all_arrive {
            Some(self[anchor].same_lanes)
        } else if entry == Entry::Direct {
            let mut sources = cfg.forward_incoming(block).iter().map(|incoming| &self[incoming.from]);
            let lanes = sources.clone().next().map(|first| first.same_lanes);
            lanes.filter(|&lanes| sources.all(|source| !source.splits && source.same_lanes == lanes))
        } else {
            None
        };
        let shrinks = cfg.loop_headed_by(block).is_some_and(|id| self.loops[id].loses_lanes);
        self.blocks[block].same_lanes = inherited.filter(|_| !shrinks).unwrap_or(block);
        if entry == Entry::Direct {
            return;
        }
        if function[block].insts.is_empty() && function[block].terminator == Terminator::Return {
            self.blocks[block].entry = Entry::End;
        } else if all_arrive {
            self.blocks[block].entry = Entry::Restore;
            let first = self[anchor].same_lanes;
            self.blocks[first].saves_exec = true;
        } else {
            self.blocks[block].next_anchored = self.blocks[anchor].first_anchored.replace(block);
        }
    }
}
