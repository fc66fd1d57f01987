//! What the passes share while they work on one function.

use gk_ssa::{Function, Memory, MemoryId, Op, Origin, Scalar, Space, Value};
use rustc_hash::FxHashSet;

use crate::facts::Facts;
use crate::remark::{Note, Notebook};
use crate::{Machine, Mode, Remark};

/// What aligning an array may cost at most.
const SHARED_ALIGNMENT: u32 = 16;

pub struct Context<'m> {
    pub(crate) machine: &'m Machine,
    mode: Mode,
    /// The atomics that a later step may still merge. No atomic is merged twice, since a merged one is not in here.
    open: FxHashSet<Value>,
    /// Kept for as long as the function stays as it is.
    facts: Option<Facts>,
    notebook: Option<Notebook>,
    pub(crate) group_size: [u32; 3],
    pub(crate) spare_shared_bytes: u32,
    /// Totals may take half of the registers that a thread has at full occupancy.
    pub(crate) spare_registers: u32,
    /// The barrier that a step has put at the kernel's end, for later steps to share.
    pub(crate) last_barrier: Option<Value>,
}

impl<'m> Context<'m> {
    /// `None` if the function has no atomics, so that the passes have nothing to do.
    pub fn new(function: &Function, machine: &'m Machine, mode: Mode, wants_remarks: bool) -> Option<Self> {
        let atomics = || {
            function.instructions().map(|(_, inst)| inst).filter(|&inst| matches!(function[inst].op, Op::Atomic(..)))
        };
        let open: FxHashSet<Value> = atomics().collect();
        if open.is_empty() {
            return None;
        }
        let group_size = function.group_size.expect("a kernel that is compiled has a shape");
        Some(Context {
            machine,
            mode,
            open,
            facts: None,
            notebook: wants_remarks.then(|| Notebook::new(function, atomics(), mode)),
            group_size,
            spare_shared_bytes: machine.spare_shared_bytes(function),
            spare_registers: machine.occupancy.registers / 2,
            last_barrier: None,
        })
    }

    /// One for each atomic, in the order of the layout, if they were asked for.
    pub fn into_remarks(self) -> Vec<Remark> {
        self.notebook.map_or(Vec::new(), Notebook::into_remarks)
    }

    /// Runs a step that merges, if the mode has it and any atomic is open.
    pub(crate) fn step<Plan>(
        &mut self,
        function: &mut Function,
        least_mode: Mode,
        plan: fn(&Function, &Facts, &mut Self) -> Vec<Plan>,
        apply: fn(&mut Function, &mut Self, &[Plan]),
    ) -> bool {
        if self.mode < least_mode || self.open.is_empty() {
            return false;
        }
        let facts = self.facts.take().unwrap_or_else(|| Facts::new(function, self));
        let plans = plan(function, &facts, self);
        if plans.is_empty() {
            self.facts = Some(facts);
            return false;
        }
        apply(function, self, &plans);
        true
    }

    pub(crate) fn threads(&self) -> u32 {
        self.group_size.iter().product()
    }

    pub(crate) fn waves(&self) -> u32 {
        self.threads().div_ceil(self.machine.wave_size)
    }

    pub(crate) fn is_open(&self, atomic: Value) -> bool {
        self.open.contains(&atomic)
    }

    pub(crate) fn open(&mut self, atomic: Value) {
        self.open.insert(atomic);
    }

    pub(crate) fn close(&mut self, atomic: Value) {
        self.open.remove(&atomic);
    }

    /// Records that `new` does the work of `old`, which is closed.
    pub(crate) fn replace(&mut self, old: Value, new: Value) {
        self.close(old);
        if let Some(notebook) = &mut self.notebook {
            notebook.inherit(old, new);
        }
    }

    pub(crate) fn note(&mut self, atomic: Value, note: Note) {
        self.note_with_causes(atomic, note, Vec::new);
    }

    pub(crate) fn note_with_causes(
        &mut self,
        atomic: Value,
        note: Note,
        causes: impl FnOnce() -> Vec<(Origin, String)>,
    ) {
        if let Some(notebook) = &mut self.notebook {
            notebook.add(atomic, note, &causes());
        }
    }

    /// Takes the bytes from the spare ones, if there are enough.
    pub(crate) fn reserve_shared(&mut self, bytes: u32) -> bool {
        let rest = self.spare_shared_bytes.checked_sub(bytes);
        self.spare_shared_bytes = rest.unwrap_or(self.spare_shared_bytes);
        rest.is_some()
    }
}

pub(crate) fn shared_bytes(element: Scalar, len: u32) -> u32 {
    element.size().saturating_mul(len).checked_next_multiple_of(SHARED_ALIGNMENT).unwrap_or(u32::MAX)
}

/// A new array that serves the atomics on `served`.
pub(crate) fn add_memory(
    function: &mut Function,
    served: MemoryId,
    role: &str,
    element: Scalar,
    space: Space,
) -> MemoryId {
    let Memory { name, origin, .. } = &function[served];
    let memory = Memory { name: [name, "_", role].concat(), element, space, origin: *origin };
    function.memories.alloc(memory)
}
