//! Gives each bundle of one bank the lowest registers that are free for all of its segments, in order of their starts.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use super::coalesce::{Bundles, alignment};
use super::flow::{Flow, Point};
use super::liveness::Segment;
use super::{Assignment, Home};
use crate::mir::{Bank, Mir, UnitMap, Virtual};

#[derive(Clone, Copy)]
struct Bundle {
    register: Virtual,
    start: Point,
    end: Point,
    /// Inputs, and registers that matter in inactive lanes, cannot go to memory.
    is_pinned: bool,
}

pub(super) struct Assigner<'a> {
    mir: &'a Mir,
    bundles: &'a Bundles,
    order: Vec<Bundle>,
    /// For each register, the spans still to come, the earliest last.
    taken: Vec<SmallVec<[(Point, Point); 2]>>,
}

impl<'a> Assigner<'a> {
    pub fn new(mir: &'a Mir, bundles: &'a Bundles, bank: Bank) -> Self {
        let mut order = Vec::with_capacity(mir.units().len());
        for register in mir.registers().filter(|register| register.bank == bank) {
            let spans = register.units().map(|unit| &bundles.segments[unit]);
            let spans = spans.filter_map(|segments| Some((segments.first()?.start, segments.last()?.end)));
            if let Some((start, end)) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
                let data = mir[register.first];
                order.push(Bundle { register, start, end, is_pinned: data.is_input || data.is_permanent });
            }
        }
        order
            .sort_unstable_by_key(|bundle| (bundle.start, !mir[bundle.register.first].is_input, bundle.register.first));
        Assigner { mir, bundles, order, taken: Vec::with_capacity(32) }
    }

    /// How many registers it took, unless the first `limit` are not enough.
    pub fn fit(&mut self, limit: u32, assignment: &mut Assignment) -> Option<u32> {
        (0..self.order.len())
            .all(|index| self.place(self.order[index], limit, assignment))
            .then_some(self.taken.len() as u32)
    }

    /// Gives a spill slot to whatever the first `limit` registers cannot hold. Returns the number of slots.
    pub fn fit_or_spill(&mut self, flow: &Flow, limit: u32, assignment: &mut Assignment) -> u32 {
        self.taken.clear();
        self.order.iter().flat_map(|bundle| bundle.register.units()).for_each(|unit| assignment.homes[unit] = None);
        let victims = self.choose_victims(flow, limit);
        let mut slots = Slots::default();
        for (index, is_victim) in victims.into_iter().enumerate() {
            let bundle = self.order[index];
            if is_victim || !self.place(bundle, limit, assignment) {
                assert!(!bundle.is_pinned, "pinned registers come first, and are few");
                assignment.set(bundle.register, slots.take(bundle), Home::Slot);
            }
        }
        slots.count
    }

    fn place(&mut self, bundle: Bundle, limit: u32, assignment: &mut Assignment) -> bool {
        let (mir, register) = (self.mir, bundle.register);
        let Some(last) = limit.checked_sub(register.width.into()) else { return false };
        let step = alignment(mir.target, register);
        let first = if mir[register.first].is_input {
            mir.inputs.iter().find(|input| input.register == register).map(|input| input.number)
        } else {
            let preferred =
                match mir[register.first].prefers.and_then(|unit| assignment.homes[self.bundles.leader(unit)]) {
                    Some(Home::Register(number)) if number <= last && number.is_multiple_of(step) => Some(number),
                    _ => None,
                };
            preferred.into_iter().chain((0..=last).step_by(step as usize)).find(|&first| self.is_free(bundle, first))
        };
        let Some(first) = first else { return false };
        let end = first as usize + usize::from(register.width);
        if self.taken.len() < end {
            self.taken.resize(end, SmallVec::new());
        }
        for (taken, unit) in self.taken[first as usize..].iter_mut().zip(register.units()) {
            for segment in self.bundles.segments[unit].iter().rev() {
                taken.insert(taken.partition_point(|span| span.0 > segment.start), (segment.start, segment.end));
            }
        }
        assignment.set(register, first, Home::Register);
        true
    }

    fn is_free(&mut self, bundle: Bundle, first: u32) -> bool {
        self.taken.iter_mut().skip(first as usize).zip(bundle.register.units()).all(|(taken, unit)| {
            while taken.last().is_some_and(|span| span.1 <= bundle.start) {
                taken.pop();
            }
            let collides = |segment: &Segment| {
                taken
                    .get(taken.partition_point(|span| span.0 >= segment.end))
                    .is_some_and(|span| span.1 > segment.start)
            };
            !self.bundles.segments[unit].iter().any(collides)
        })
    }

    /// Wherever more is live than fits, picks the bundles that are mentioned least for the time that they hold.
    fn choose_victims(&self, flow: &Flow, limit: u32) -> Vec<bool> {
        let weights = self.weights(flow);
        let mut victims = vec![false; self.order.len()];
        let (mut by_end, mut by_idleness) = (BinaryHeap::new(), BinaryHeap::new());
        let width = |index: usize| u32::from(self.order[index].register.width);
        let mut pressure = 0;
        for (index, bundle) in self.order.iter().enumerate() {
            while let Some(&Reverse((_, ended))) = by_end.peek().filter(|Reverse((end, _))| *end <= bundle.start) {
                by_end.pop();
                pressure -= if victims[ended] { 0 } else { width(ended) };
            }
            pressure += width(index);
            by_end.push(Reverse((bundle.end, index)));
            if !bundle.is_pinned {
                let held = u64::from(bundle.end - bundle.start) * u64::from(width(index));
                by_idleness.push(((held << 24) / weights[bundle.register.first].max(1), index));
            }
            while pressure > limit
                && let Some((_, victim)) = by_idleness.pop()
            {
                if self.order[victim].end > bundle.start {
                    victims[victim] = true;
                    pressure -= width(victim);
                }
            }
        }
        victims
    }

    /// How often each bundle is mentioned, guessing that a loop runs eight times.
    fn weights(&self, flow: &Flow) -> UnitMap<u64> {
        let mut weights = self.mir.unit_map(0);
        for (block, facts) in self.mir.blocks.iter().zip(&flow.blocks) {
            for inst in &block.insts {
                inst.visit_registers(self.mir.target, |register, _| {
                    weights[self.mir[self.bundles.leader(register.first)].register.first] += 1 << (3 * facts.depth);
                });
            }
        }
        weights
    }
}

/// Spill slots of 32 bits, used again once their bundle has ended.
#[derive(Default)]
struct Slots {
    count: u32,
    /// By width: each run of slots, and when it falls free.
    runs: Vec<BinaryHeap<Reverse<(Point, u32)>>>,
}

impl Slots {
    fn take(&mut self, bundle: Bundle) -> u32 {
        let width = usize::from(bundle.register.width);
        if self.runs.len() <= width {
            self.runs.resize(width + 1, BinaryHeap::new());
        }
        let first = match self.runs[width].peek() {
            Some(&Reverse((free_from, first))) if free_from <= bundle.start => {
                self.runs[width].pop();
                first
            }
            _ => {
                self.count += width as u32;
                self.count - width as u32
            }
        };
        self.runs[width].push(Reverse((bundle.end, first)));
        first
    }
}
