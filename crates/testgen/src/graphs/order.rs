//! Which threads run a block together. This shares nothing with the analysis, and cares nothing for speed.
//!
//! Threads are together at a block if they have passed the header of each cycle around it equally often since they
//! entered that cycle. In the free form, the header of an irreducible cycle is any of its entries, drawn at random.

use fastrand::Rng;
use gk_ssa::{Block, Cfg, Form, Function, Table};

pub(super) struct Order {
    /// Each cycle is one run of ranks, from its header's on, and only edges to a header go back.
    ranks: Table<Block, u32>,
    /// The headers of the cycles around each block, outermost first.
    headers: Table<Block, Vec<Block>>,
}

/// The header's rank and the iteration for each cycle around a block, then the block's rank. The least runs first.
pub(super) type Time = Vec<u32>;

impl Order {
    pub fn new(function: &Function, random: &mut Rng) -> Self {
        let mut order =
            Order { ranks: Table::new(&function.blocks, 0), headers: Table::new(&function.blocks, Vec::new()) };
        let mut sequence = function.layout.clone();
        if function.form == Form::Structured {
            let cfg = Cfg::new(function);
            for &block in &function.layout {
                order.headers[block] = cfg.loops_around(block).map(|id| cfg.loops[id].header).collect();
                order.headers[block].reverse();
            }
        } else {
            let live = reachable(function, function.entry(), &function.layout);
            sequence = order.arrange(function, &live, &live, random);
        }
        (0..).zip(sequence).for_each(|(rank, block)| order.ranks[block] = rank);
        order
    }

    /// Sorts the strongly connected parts of `blocks`, and then each of those without its header.
    fn arrange(&mut self, function: &Function, live: &[Block], blocks: &[Block], random: &mut Rng) -> Vec<Block> {
        let mut reaches = Table::new(&function.blocks, Vec::new());
        blocks.iter().for_each(|&block| reaches[block] = reachable(function, block, blocks));
        let mut sorted = blocks.to_vec();
        sorted.sort_by_key(|&block| std::cmp::Reverse(reaches[block].len()));
        let mut sequence = Vec::new();
        for block in sorted {
            if sequence.contains(&block) {
                continue;
            }
            let mut part = reaches[block].clone();
            part.retain(|&other| reaches[other].contains(&block));
            if !part.iter().any(|&other| leads_to(function, other, block)) {
                sequence.push(block);
                continue;
            }
            let is_entry =
                |&&to: &&Block| live.iter().any(|&from| !part.contains(&from) && leads_to(function, from, to));
            let header = random.choice(Vec::from_iter(part.iter().filter(is_entry).copied())).unwrap_or(block);
            part.iter().for_each(|&member| self.headers[member].push(header));
            part.retain(|&member| member != header);
            sequence.push(header);
            sequence.extend(self.arrange(function, live, &part, random));
        }
        sequence
    }

    /// When a thread reaches `block`, having left the one before at `earlier`.
    pub fn time(&self, earlier: &Time, block: Block) -> Time {
        let mut time = Time::new();
        for &header in &self.headers[block] {
            time.push(self.ranks[header]);
            let passes = earlier.get(time.len()).filter(|_| earlier.starts_with(&time)).copied().unwrap_or(0);
            time.push(passes + u32::from(header == block));
        }
        time.push(self.ranks[block]);
        time
    }
}

fn leads_to(function: &Function, from: Block, to: Block) -> bool {
    function[from].terminator.edges().iter().any(|edge| edge.target == to)
}

fn reachable(function: &Function, start: Block, within: &[Block]) -> Vec<Block> {
    let (mut found, mut next) = (vec![start], 0);
    while let Some(&block) = found.get(next) {
        for edge in function[block].terminator.edges() {
            if within.contains(&edge.target) && !found.contains(&edge.target) {
                found.push(edge.target);
            }
        }
        next += 1;
    }
    found
}
