//! Which lanes run each block together, as masks that independently scheduled lanes can compute.
//!
//! A block's lanes come from one of three places:
//!
//! - They are those of an earlier block, or the whole wave. That covers uniform control flow, and the end of an `if`
//!   or loop that no lane escapes. It costs nothing.
//! - A divergent branch is the block's only way in. The lanes at the branch vote on its condition.
//! - Some lanes of a region jump past the block, by a `break`, `continue` or `return`. Those that stay cannot know
//!   which, so all of the region's lanes first come to a [`Meeting`] and vote on where they are going.
//!
//! Lanes wait for one another only in layout order, so they cannot deadlock. A mask is computed only if a block that
//! needs its lanes depends on it.

use gk_divergence::Uniformity;
use gk_ssa::{Block, Cfg, Function, Table};
use la_arena::{Arena, Idx};

pub(crate) type MaskId = Idx<Mask>;

pub(crate) struct Mask {
    source: Source,
    pub(crate) is_needed: bool,
}

#[derive(Clone, Copy)]
enum Source {
    Wave,
    /// A vote of these lanes, at a branch.
    Branch(MaskId),
    /// A vote of these lanes, at a meeting that closes the region from this position on.
    Meeting(MaskId, usize),
    /// The lanes of a loop's iteration: at first those that enter, later those that take the edge from the latch.
    Iteration {
        entering: MaskId,
        latch: Block,
    },
}

/// A vote just before a block, which every edge from its region to that block or past it goes through.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub(crate) voters: MaskId,
    /// The block of the meeting whose region holds this one.
    pub(crate) outer: Option<Block>,
}

#[derive(Clone, Copy)]
pub(crate) struct BlockLanes {
    /// The lanes that come in by forward edges.
    pub(crate) entering: MaskId,
    /// The lanes that run the block. They differ from those only at a loop's header.
    pub(crate) running: MaskId,
    /// Whether the branch that leads here must vote to give `entering`.
    pub(crate) needs_branch_vote: bool,
    pub(crate) meeting: Option<Meeting>,
    /// The block of the innermost meeting whose region holds this block.
    pub(crate) next_meeting: Option<Block>,
}

pub(crate) struct Masks {
    pub(crate) masks: Arena<Mask>,
    pub(crate) wave: MaskId,
    pub(crate) blocks: Table<Block, BlockLanes>,
}

/// A run of the layout that is entered only at its start.
#[derive(Clone, Copy)]
struct Region {
    start: usize,
    farthest_target: usize,
    diverges: bool,
}

impl Masks {
    pub(crate) fn new(function: &Function, cfg: &Cfg, uniformity: &Uniformity, needy: Vec<Block>) -> Self {
        let mut masks = Arena::new();
        let wave = masks.alloc(Mask { source: Source::Wave, is_needed: false });
        let whole =
            BlockLanes { entering: wave, running: wave, needs_branch_vote: false, meeting: None, next_meeting: None };
        let mut plan = Masks { masks, wave, blocks: Table::new(&function.blocks, whole) };
        if !needy.is_empty() {
            plan.find_sources(function, cfg, uniformity);
            plan.mark_needed(needy);
            plan.place_votes(function);
        }
        plan
    }

    fn add(&mut self, source: Source) -> MaskId {
        self.masks.alloc(Mask { source, is_needed: false })
    }

    fn find_sources(&mut self, function: &Function, cfg: &Cfg, uniformity: &Uniformity) {
        let mut regions = Vec::new();
        for &block in &function.layout[1..] {
            let region = close_region(&mut regions, function, cfg, uniformity, block);
            if uniformity.of_arrival(block).is_uniform() {
                continue;
            }
            let is_in_finished_loop =
                |earlier| cfg.innermost_loop(earlier).is_some_and(|id| !cfg.loop_contains(id, block));
            let entering = match cfg.forward_incoming(block) {
                [only] if !is_in_finished_loop(only.from) => {
                    let lanes = self.blocks[only.from].running;
                    if diverges(function, uniformity, only.from) { self.add(Source::Branch(lanes)) } else { lanes }
                }
                _ => {
                    let start = function.layout[region.start];
                    let BlockLanes { entering, running, .. } = self.blocks[start];
                    let lanes = if is_in_finished_loop(start) { entering } else { running };
                    let some_escape = region.diverges && region.farthest_target > cfg.position(block);
                    if some_escape { self.add(Source::Meeting(lanes, region.start)) } else { lanes }
                }
            };
            self.blocks[block].entering = entering;
            self.blocks[block].running = match cfg.loop_headed_by(block) {
                Some(id) => self.add(Source::Iteration { entering, latch: cfg.loops[id].latch }),
                None => entering,
            };
        }
    }

    fn mark_needed(&mut self, needy: Vec<Block>) {
        let mut pending: Vec<MaskId> = needy.into_iter().map(|block| self.blocks[block].running).collect();
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut self.masks[id].is_needed, true) {
                continue;
            }
            match self.masks[id].source {
                Source::Wave => {}
                Source::Branch(voters) | Source::Meeting(voters, _) => pending.push(voters),
                Source::Iteration { entering, latch } => pending.extend([entering, self.blocks[latch].running]),
            }
        }
    }

    /// Regions nest, so a backward sweep with a stack finds the innermost one around each block.
    fn place_votes(&mut self, function: &Function) {
        let mut owners = Table::new(&self.masks, None);
        for &block in function.layout.iter().rev() {
            owners[self.blocks[block].entering] = Some(block);
        }
        let mut open: Vec<(Block, usize)> = Vec::new();
        for (position, &block) in function.layout.iter().enumerate().rev() {
            let lanes = &mut self.blocks[block];
            lanes.next_meeting = open.last().map(|&(meeting, _)| meeting);
            while open.pop_if(|&mut (_, start)| start == position).is_some() {}
            let mask = &self.masks[lanes.entering];
            match mask.source {
                _ if !mask.is_needed || owners[lanes.entering] != Some(block) => {}
                Source::Branch(_) => lanes.needs_branch_vote = true,
                Source::Meeting(voters, start) => {
                    lanes.meeting = Some(Meeting { voters, outer: open.last().map(|&(meeting, _)| meeting) });
                    open.push((block, start));
                }
                Source::Wave | Source::Iteration { .. } => {}
            }
        }
    }
}

pub(crate) fn diverges(function: &Function, uniformity: &Uniformity, block: Block) -> bool {
    function[block].terminator.condition().is_some() && !uniformity.of_branch(block).is_uniform()
}

/// The shortest region that ends just before the block, and holds the sources of its forward edges and the whole of
/// any finished loop that they are in. `regions` covers the layout so far, and is called for each block in turn.
fn close_region(
    regions: &mut Vec<Region>,
    function: &Function,
    cfg: &Cfg,
    uniformity: &Uniformity,
    block: Block,
) -> Region {
    let start = cfg.position(block) - 1;
    let previous = function.layout[start];
    let targets = function[previous].terminator.edges().iter().map(|edge| cfg.position(edge.target));
    let mut region = Region {
        start,
        farthest_target: targets.max().unwrap_or(0),
        diverges: diverges(function, uniformity, previous),
    };
    let mut earliest = cfg.position(cfg.incoming(block)[0].from);
    if let Some(finished) = cfg.innermost_loop(previous).filter(|&id| cfg.loops[id].latch == previous) {
        earliest = earliest.min(cfg.loop_span(finished).start);
    }
    while region.start > earliest {
        let before = regions.pop().expect("the regions reach back to the entry");
        region.start = before.start;
        region.farthest_target = region.farthest_target.max(before.farthest_target);
        region.diverges |= before.diverges;
    }
    regions.push(region);
    region
}
