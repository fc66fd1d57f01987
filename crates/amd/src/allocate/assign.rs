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
    taken: Vec<SmallVec<(Point, Point), 2>>,
    /// For each register, the end of a span that began before the sweep's point: a quick way to rule it out.
    busy_until: Vec<Point>,
}

impl<'a> Assigner<'a> {
    pub fn new(mir: &'a Mir, bundles: &'a Bundles, bank: Bank) -> Self {
        let mut order = Vec::with_capacity(mir.units().len());
        for register in mir.registers().filter(|register| register.bank == bank) {
            let (mut start, mut end) = (Point::MAX, 0);
            for unit in register.units() {
                if let [first, ..] = &bundles.segments[unit][..]
                    && let [.., last] = &bundles.segments[unit][..]
                {
                    (start, end) = (start.min(first.start), end.max(last.end));
                }
            }
            if start < end {
                let data = &mir[register.first];
                order.push(Bundle { register, start, end, is_pinned: data.is_input || data.is_permanent });
            }
        }
        // Inputs come first. Registers are made nearly in order of their starts, which a stable sort exploits.
        order.sort_by_key(|bundle| 2 * bundle.start + u32::from(!mir[bundle.register.first].is_input));
        Assigner { mir, bundles, order, taken: Vec::with_capacity(32), busy_until: Vec::with_capacity(32) }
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
        self.busy_until.clear();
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
            preferred.filter(|&first| self.is_free(bundle, first)).or_else(|| self.lowest_free(bundle, last, step))
        };
        let Some(first) = first else { return false };
        let end = first as usize + usize::from(register.width);
        if self.taken.len() < end {
            self.taken.resize_with(end, SmallVec::new);
            self.busy_until.resize(end, 0);
        }
        for (number, unit) in (first as usize..).zip(register.units()) {
            let taken = &mut self.taken[number];
            for segment in self.bundles.segments[unit].iter().rev() {
                match taken.last() {
                    Some(next) if next.0 < segment.start => {
                        taken
                            .insert(taken.partition_point(|span| span.0 > segment.start), (segment.start, segment.end));
                    }
                    _ => taken.push((segment.start, segment.end)),
                }
                if segment.start == bundle.start {
                    self.busy_until[number] = segment.end;
                }
            }
        }
        assignment.set(register, first, Home::Register);
        true
    }

    fn lowest_free(&mut self, bundle: Bundle, last: u32, step: u32) -> Option<u32> {
        let needed_from = self.bundles.segments[bundle.register.first].first().map_or(Point::MAX, |first| first.start);
        let mut first = 0;
        while (first as usize) < self.taken.len()
            && (self.busy_until[first as usize] > needed_from || !self.is_free(bundle, first))
        {
            first += step;
        }
        (first <= last).then_some(first)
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
            taken.is_empty() || !self.bundles.segments[unit].iter().any(collides)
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
