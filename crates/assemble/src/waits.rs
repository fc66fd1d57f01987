//! Waits for each memory access just before its registers are touched, and where the back end asks.
//!
//! gk's flat instructions reach only device memory, so they finish in order with the other vector accesses.

use gk_isa::{Class, Counter, Form, Inst, Opcode, Pending, Reg, RegSet, Target, Uses, Waits};

use crate::code::Code;
use crate::flow::{self, State};

/// If `frees_vgprs`, a wave that ends with stores outstanding gives its VGPRs back without waiting for them.
pub(crate) fn place(code: &mut Code, frees_vgprs: bool) {
    let target = code.target;
    flow::solve(code, InFlight::default(), |code, state, index, ends_block| {
        let inst = &code.lines[index].inst;
        let mut waits = Waits::NONE;
        if let Some(kinds) = inst.awaited() {
            state.asked = state.asked | kinds;
            if !ends_block {
                return;
            }
        } else if inst.opcode == Opcode::SBarrier && !target.has_back_off_barrier() {
            state.asked = Pending::LOADS | Pending::STORES | Pending::SHARED | Pending::SCALAR_LOADS;
        }
        // Inside the loop, the wait would be repeated, and would hold up its shared-memory accesses too.
        if ends_block && inst.mods.form != Form::DualY && code.loop_starts.binary_search(&(index as u32 + 1)).is_ok() {
            state.asked = state.asked | Pending::SCALAR_LOADS;
        }
        if state.asked != Pending::NONE {
            state.require_asked(&mut waits);
        }
        state.require_registers(target, inst, &code.uses[index], &mut waits);
        if inst.mods.form == Form::DualX {
            state.require_registers(target, inst, &code.uses[index + 1], &mut waits);
        }
        if waits != Waits::NONE {
            state.finish(waits);
        }
        state.start(target, inst);
        let prelude = &mut code.preludes[index];
        prelude.waits = waits;
        prelude.frees_vgprs = frees_vgprs && inst.opcode == Opcode::SEndpgm && state.has(Pending::STORES);
    });
}

/// An access that may be outstanding. Without a register, it stands for the last access of its kind.
#[derive(Clone, Copy)]
struct Access {
    kind: Pending,
    counter: Counter,
    result: Option<Reg>,
    /// How many accesses that must finish after it have surely been started since.
    later: u8,
}

#[derive(Default)]
struct InFlight {
    accesses: Vec<Access>,
    /// All their results.
    results: RegSet,
    /// What the back end has asked for since the last real instruction, whose waits it joins.
    asked: Pending,
}

impl Clone for InFlight {
    fn clone(&self) -> Self {
        InFlight { accesses: self.accesses.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        self.accesses.clone_from(&other.accesses);
        (self.results, self.asked) = (other.results, other.asked);
    }
}

impl InFlight {
    fn has(&self, kind: Pending) -> bool {
        self.accesses.iter().any(|access| access.kind == kind)
    }

    fn require_asked(&mut self, waits: &mut Waits) {
        let asked = std::mem::take(&mut self.asked);
        for access in self.accesses.iter().filter(|access| asked.contains(access.kind)) {
            waits.require(access.counter, access.later);
        }
    }

    #[inline]
    fn require_registers(&self, target: Target, inst: &Inst, uses: &Uses, waits: &mut Waits) {
        if self.accesses.is_empty() || !self.results.meets(&uses.all()) {
            return;
        }
        // A load may overwrite the result of an earlier one that is sure to land first.
        let lands_after = match inst.opcode.class() {
            Class::Shared => Pending::SHARED,
            class if class.is_vmem() && target.loads_write_in_order() => Pending::LOADS,
            _ => Pending::NONE,
        };
        let all = uses.all();
        for access in &self.accesses {
            let touched = if access.kind == lands_after { &uses.reads } else { &all };
            if access.result.is_some_and(|result| touched.touches(result)) {
                waits.require(access.counter, access.later);
            }
        }
    }

    fn finish(&mut self, waits: Waits) {
        self.results = RegSet::EMPTY;
        self.accesses.retain(|access| {
            let stays = waits.get(access.counter).is_none_or(|count| access.later < count);
            access.result.filter(|_| stays).into_iter().for_each(|result| self.results.insert(result));
            stays
        });
    }

    #[inline]
    fn start(&mut self, target: Target, inst: &Inst) {
        let class = inst.opcode.class();
        if !class.is_memory() && class != Class::Cache {
            return;
        }
        let started = inst.starts();
        let Some(kind) = Pending::KINDS.into_iter().find(|&kind| started.contains(kind)) else { return };
        let counter = kind.counter(target);
        if kind != Pending::SCALAR_LOADS && class != Class::Cache {
            self.count_later(target, counter);
        }
        self.add(Access { kind, counter, result: None, later: 0 });
        if let Some(result) = inst.defs[0].reg() {
            self.add(Access { kind, counter, result: Some(result), later: 0 });
        }
    }

    /// Scalar loads finish in any order, so nothing counts as later than one.
    fn count_later(&mut self, target: Target, counter: Counter) {
        let most = counter.limit(target) - 1;
        for access in &mut self.accesses {
            if access.kind != Pending::SCALAR_LOADS && access.counter == counter {
                access.later = most.min(access.later + 1);
            }
        }
    }

    /// Says whether that made a difference.
    fn add(&mut self, new: Access) -> bool {
        match self.accesses.iter_mut().find(|access| (access.kind, access.result) == (new.kind, new.result)) {
            Some(access) if access.later <= new.later => return false,
            Some(access) => access.later = new.later,
            None => {
                self.accesses.push(new);
                new.result.into_iter().for_each(|result| self.results.insert(result));
            }
        }
        true
    }
}

impl State for InFlight {
    fn join(&mut self, other: &InFlight) -> bool {
        other.accesses.iter().fold(false, |changed, &access| self.add(access) | changed)
    }
}
