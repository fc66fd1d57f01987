//! Says what became of each atomic.

use std::fmt;

use gk_ssa::{Function, Ordering, Origin, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Mode;

/// What became of one atomic, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub origin: Origin,
    pub message: String,
    /// The places that the message refers to, each with its label. For a divergent address, the chain of causes.
    pub causes: Vec<(Origin, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Note {
    Group { in_loop: bool },
    Loops(u32),
    Histogram { bins: u32, is_guess: bool },
    WayOut,
    Wave,
    CompareSwapLoop,
    DenormalGuard,
    Refused(Step, Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// Any of them.
    Merge,
    /// The three that delay.
    Delay,
    Group,
    Loops,
    Histogram,
    WayOut,
    Wave,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Mode(Mode),
    ResultIsUsed,
    Ordered(Ordering),
    OrdersOneLane(Ordering),
    Wraps,
    Compares,
    OperandsDiverge,
    DoesNotUpdate,
    OneLane,
    OneThread,
    Divergent,
    DiffersBetweenWaves,
    AddressChanges,
    Blocked(Obstacle, Origin),
    NoSmallRange,
    FewHits { bins: u32 },
    NoSharedMemory { needed: u32, spare: u32 },
    NoRegisters,
    ManyExits,
    NeverEnds,
    DoesNotPay,
}

/// What an atomic may not be moved past.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    Barrier,
    Fence,
    OrderedAtomic,
    Access,
    Wait,
}

struct Entry {
    origin: Origin,
    notes: Vec<Note>,
    causes: Vec<(Origin, String)>,
}

/// The notes on each atomic that the function began with.
pub(crate) struct Notebook {
    entries: Vec<Entry>,
    /// The entries whose work each atomic now does.
    sources: FxHashMap<Value, SmallVec<usize, 1>>,
}

impl Notebook {
    pub(crate) fn new(function: &Function, atomics: impl Iterator<Item = Value>, mode: Mode) -> Self {
        let limit = match mode {
            Mode::Off => Some(Note::Refused(Step::Merge, Reason::Mode(mode))),
            Mode::Wave => Some(Note::Refused(Step::Delay, Reason::Mode(mode))),
            Mode::Full => None,
        };
        let mut notebook = Notebook { entries: Vec::new(), sources: FxHashMap::default() };
        for atomic in atomics {
            notebook.sources.insert(atomic, [notebook.entries.len()].into());
            let notes = Vec::from_iter(limit);
            notebook.entries.push(Entry { origin: function[atomic].origin, notes, causes: Vec::new() });
        }
        notebook
    }

    pub(crate) fn inherit(&mut self, old: Value, new: Value) {
        let sources = self.sources.get(&old).cloned().unwrap_or_default();
        self.sources.entry(new).or_default().extend(sources);
    }

    pub(crate) fn add(&mut self, atomic: Value, note: Note, causes: &[(Origin, String)]) {
        for &source in self.sources.get(&atomic).into_iter().flatten() {
            let entry = &mut self.entries[source];
            if !entry.notes.iter().any(|&earlier| note.repeats(earlier)) {
                entry.notes.push(note);
                entry.causes.extend_from_slice(causes);
                if let Note::Refused(_, Reason::Blocked(obstacle, origin)) = note {
                    entry.causes.push((origin, obstacle.to_string()));
                }
            }
        }
    }

    pub(crate) fn into_remarks(self) -> Vec<Remark> {
        // Inlining and unrolling copy an atomic, and its copies mostly fare alike.
        let mut seen = FxHashSet::default();
        let remarks = self.entries.into_iter().map(Entry::into_remark);
        remarks.filter(|remark| seen.insert((remark.origin, remark.message.clone()))).collect()
    }
}

impl Entry {
    fn into_remark(mut self) -> Remark {
        // No step does better than these two, so what stopped the others is of no interest.
        if self.notes.iter().any(|note| matches!(note, Note::Group { .. } | Note::Histogram { .. })) {
            self.notes.retain(|note| !note.is_refusal());
            self.causes.clear();
        }
        self.notes.sort_by_key(|note| note.is_refusal());
        self.causes.retain(|&(origin, _)| origin != Origin::UNKNOWN);
        // Of the steps at one place, the last is nearest to the root cause.
        self.causes.reverse();
        self.causes.dedup_by_key(|&mut (origin, _)| origin);
        self.causes.reverse();
        let message = self.notes.iter().map(Note::to_string).collect::<Vec<_>>().join("; ");
        Remark { origin: self.origin, message, causes: self.causes }
    }
}

impl Note {
    fn is_refusal(self) -> bool {
        matches!(self, Note::Refused(..))
    }

    fn repeats(self, earlier: Note) -> bool {
        match (self, earlier) {
            (Note::Refused(_, reason), Note::Refused(Step::Merge, earlier)) => reason == earlier,
            _ => self == earlier,
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Note::Group { in_loop: false } => f.write_str("combined across the group, which issues one atomic"),
            Note::Group { in_loop: true } => {
                f.write_str("accumulated in a register and combined across the group, which issues one atomic")
            }
            Note::Loops(1) => f.write_str("accumulated in a register and issued once after its loop"),
            Note::Loops(count) => write!(f, "accumulated in a register and issued once after {count} loops"),
            Note::Histogram { bins, is_guess } => {
                write!(f, "counted in {bins} bins of shared memory, of which the group issues those that were hit")?;
                f.write_str(if is_guess { " (if it needs more bins, it goes straight to the buffer)" } else { "" })
            }
            Note::WayOut => f.write_str("moved to the way out of the loop, where its address is still uniform"),
            Note::Wave => f.write_str("merged across the wave, which issues one atomic"),
            Note::CompareSwapLoop => f.write_str("issued as a compare-and-swap loop, since the target lacks it"),
            Note::DenormalGuard => f.write_str(
                "issued as a compare-and-swap loop for operands below 2^-100, since the target flushes denormals",
            ),
            Note::Refused(step, reason) => write!(f, "not {step}: {reason}"),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Step::Merge => "merged",
            Step::Delay => "delayed",
            Step::Group => "combined across the group",
            Step::Loops => "taken out of its loop",
            Step::Histogram => "counted in shared memory",
            Step::WayOut => "merged on the way out of the loop",
            Step::Wave => "merged across the wave",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Reason::Mode(Mode::Off) => f.write_str("merging is off"),
            Reason::Mode(_) => f.write_str("merging is limited to waves"),
            Reason::ResultIsUsed => f.write_str("its result is used"),
            Reason::Ordered(ordering) => write!(f, "its ordering is `{ordering}`"),
            Reason::OrdersOneLane(ordering) => write!(f, "on this target `{ordering}` orders only the lane that asks"),
            Reason::Wraps => f.write_str("no one atomic does several steps that wrap at a bound"),
            Reason::Compares => f.write_str("each compare-and-swap depends on the one before"),
            Reason::OperandsDiverge => f.write_str("its lanes expect or store different values"),
            Reason::DoesNotUpdate => f.write_str("it only loads or stores"),
            Reason::OneLane => f.write_str("only one lane of a wave reaches it"),
            Reason::OneThread => f.write_str("only one thread of a group reaches it"),
            Reason::Divergent => f.write_str("its address is divergent"),
            Reason::DiffersBetweenWaves => f.write_str("its address differs between waves"),
            Reason::AddressChanges => f.write_str("its address may change from one iteration to the next"),
            Reason::Blocked(obstacle, _) => write!(f, "{obstacle} is in the way"),
            Reason::NoSmallRange => f.write_str("its index has no small known range"),
            Reason::FewHits { bins } => write!(f, "a group runs it too few times for {bins} bins"),
            Reason::NoSharedMemory { needed, spare } => {
                write!(f, "that needs {needed} bytes of shared memory, and more than {spare} would lower occupancy")
            }
            Reason::NoRegisters => f.write_str("more totals in registers could lower occupancy"),
            Reason::ManyExits => f.write_str("the loop is left in too many ways"),
            Reason::NeverEnds => f.write_str("a loop never ends"),
            Reason::DoesNotPay => f.write_str("that would cost more than it saves"),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Obstacle::Barrier => "a barrier",
            Obstacle::Fence => "a fence",
            Obstacle::OrderedAtomic => "an ordered atomic",
            Obstacle::Access => "an access that may touch the same element",
            Obstacle::Wait => "a loop that may wait on memory",
        })
    }
}
