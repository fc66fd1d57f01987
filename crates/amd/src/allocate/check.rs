//! Checks an assignment without the allocator's liveness: follows which units each home holds along every path, and
//! fails where a read could find that something else has overwritten its unit.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::coalesce::alignment;
use super::flow::{Flow, Point};
use super::{Assignment, Home};
use crate::mir::{Bank, Instruction, Kind, Mir, OperandExt, Role, Unit, UnitMap, Virtual};

/// Sets of units. A unit in neither has not been written on any path so far.
#[derive(Clone, PartialEq)]
struct State {
    written: FixedBitSet,
    overwritten: FixedBitSet,
}

struct Checker<'a> {
    mir: &'a Mir,
    flow: &'a Flow,
    assignment: &'a Assignment,
    bank: Bank,
    tenants: FxHashMap<Home, Vec<Unit>>,
    /// The first and last point that mentions each unit.
    spans: UnitMap<(Point, Point)>,
}

pub(super) fn check(mir: &Mir, flow: &Flow, assignment: &Assignment) -> Result<(), String> {
    let mut spans = mir.unit_map((Point::MAX, 0));
    for input in &mir.inputs {
        if assignment.homes[input.register.first] != Some(Home::Register(input.number)) {
            return Err(format!("input {} is not where the hardware puts it", input.register));
        }
        input.register.units().for_each(|unit| spans[unit] = (0, 0));
    }
    let mut misplaced = None;
    for (block_index, block) in mir.blocks.iter().enumerate() {
        for (index, inst) in block.insts.iter().enumerate() {
            let point = flow.point(block_index, index);
            inst.visit_registers(mir.target, |register, _| {
                register.units().for_each(|unit| spans[unit] = (spans[unit].0.min(point), point));
                misplaced = misplaced.or((!is_well_placed(mir, assignment, register)).then_some(register));
            });
        }
    }
    if let Some(register) = misplaced {
        return Err(format!("{register} is missing, scattered, misaligned or out of range"));
    }
    [Bank::Scalar, Bank::Vector].into_iter().try_for_each(|bank| {
        let mut tenants = FxHashMap::<Home, Vec<Unit>>::default();
        for unit in mir.units().filter(|&unit| mir[unit].register.bank == bank && spans[unit].0 != Point::MAX) {
            tenants.entry(assignment.homes[unit].expect("checked above")).or_default().push(unit);
        }
        if let Some(units) =
            tenants.values().find(|units| units.len() > 1 && units.iter().any(|&unit| mir[unit].is_permanent))
        {
            return Err(format!("{} shares a register that is written in every lane", mir[units[0]].register));
        }
        Checker { mir, flow, assignment, bank, tenants, spans: spans.clone() }.follow_paths()
    })
}

fn is_well_placed(mir: &Mir, assignment: &Assignment, register: Virtual) -> bool {
    let follows = |first: u32, home: fn(u32) -> Home| {
        (first..).zip(register.units()).all(|(at, unit)| assignment.homes[unit] == Some(home(at)))
    };
    match assignment.homes[register.first] {
        None => false,
        Some(Home::Slot(first)) => follows(first, Home::Slot),
        Some(Home::Register(first)) => {
            follows(first, Home::Register)
                && first.is_multiple_of(alignment(mir.target, register))
                && first + u32::from(register.width) <= assignment[register.bank].limit
        }
    }
}

impl Checker<'_> {
    fn follow_paths(&self) -> Result<(), String> {
        let nothing = FixedBitSet::with_capacity(self.mir.units().len());
        let empty = State { written: nothing.clone(), overwritten: nothing };
        let mut at_ends = vec![empty.clone(); self.mir.blocks.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, block) in self.mir.blocks.iter().enumerate() {
                let mut state = empty.clone();
                if index == 0 {
                    state
                        .written
                        .extend(self.mir.inputs.iter().flat_map(|input| input.register.units()).map(Unit::index));
                }
                for from in self.flow.blocks[index].predecessors(self.bank) {
                    let mut incoming = at_ends[from].clone();
                    if from >= index {
                        self.forget_locals(&mut incoming, self.flow.blocks[index].start, self.flow.blocks[from].end);
                    }
                    state.written.union_with(&incoming.written);
                    state.overwritten.union_with(&incoming.overwritten);
                }
                block.insts.iter().try_for_each(|inst| self.step(&mut state, inst))?;
                changed |= at_ends[index] != state;
                at_ends[index] = state;
            }
        }
        Ok(())
    }

    /// What is mentioned only inside a loop starts afresh in each iteration.
    fn forget_locals(&self, state: &mut State, start: Point, end: Point) {
        for unit in self.mir.units().filter(|&unit| start <= self.spans[unit].0 && self.spans[unit].1 < end) {
            state.written.remove(unit.index());
            state.overwritten.remove(unit.index());
        }
    }

    fn step(&self, state: &mut State, inst: &Instruction) -> Result<(), String> {
        let home = |unit: Unit| self.assignment.homes[unit];
        let is_idle = matches!(inst.kind, Kind::Copy { to, from } if from.register().is_some_and(|from| from.bank == to.bank && home(from.first) == home(to.first)));
        let mut lost = None;
        for phase in [Role::EarlyWrite, Role::Read, Role::Write] {
            inst.visit_registers(self.mir.target, |register, role| {
                for unit in register.units().filter(|_| role == phase && register.bank == self.bank) {
                    if role == Role::Read {
                        lost = lost.or(state.overwritten.contains(unit.index()).then_some(register));
                        continue;
                    }
                    let tenants = home(unit).filter(|_| !is_idle).map_or(&[][..], |home| &self.tenants[&home]);
                    state
                        .overwritten
                        .extend(tenants.iter().map(|tenant| tenant.index()).filter(|&it| state.written.contains(it)));
                    state.written.insert(unit.index());
                    state.overwritten.remove(unit.index());
                }
            });
        }
        lost.map_or(Ok(()), |register| {
            Err(format!("`{}` reads {register} after it may have been overwritten", inst.display(self.mir.target)))
        })
    }
}

#[cfg(test)]
mod tests {
    use gk_isa::Target;
    use gk_ssa::{Function, Strategy};

    use super::*;
    use crate::{Analyzed, Options};

    /// `%x` and the limit are live all through the loop, and the counter around it.
    const LOOP: &str = "kernel k(@out: &mut [u32], %limit: u32) group_size(64) {
        entry:
            %x = local_id.x
            jump head(0, %x)
        head(%i: i32, %sum: i32):
            %square = mul %sum, %sum
            %next_sum = xor %square, %x
            %next = add %i, 1
            %more = ult %next, %limit
            branch %more, head(%next, %next_sum), done
        done:
            store @out[%x], %next_sum
            return
        }";

    #[test]
    fn sharing_a_register_with_a_live_value_is_caught() {
        let (function, target) = (LOOP.parse::<Function>().unwrap(), Target::new("gfx1100", None).unwrap());
        let options = Options { reduce: Strategy::Auto, verify: false };
        let mir = Analyzed::new(&function, target, options).unwrap().select().unwrap().mir;
        let flow = Flow::new(&mir);
        let assign = || super::super::assign_homes(&mir, &flow, 256, false);
        assert_eq!(check(&mir, &flow, &assign()), Ok(()));

        let written_in_loop = |opcode| {
            let insts = mir.blocks[1].insts.iter().filter_map(Instruction::machine);
            insts.into_iter().find(|inst| inst.opcode == opcode).unwrap().defs[0].register().unwrap()
        };
        let limit = mir.blocks[1].insts.iter().filter_map(Instruction::machine).find(|inst| inst.defs[0].is_none());
        let (x, limit) = (mir.inputs[1].register, limit.unwrap().srcs[1].register().unwrap());
        for (intruder, victim) in
            [(written_in_loop(gk_isa::Opcode::VMulLoU32), x), (written_in_loop(gk_isa::Opcode::SAddI32), limit)]
        {
            let mut assignment = assign();
            assignment.homes[intruder.first] = assignment.homes[victim.first];
            let fault = check(&mir, &flow, &assignment).unwrap_err();
            assert!(fault.contains(&format!("reads {victim} after")), "{fault}");
        }
    }
}
