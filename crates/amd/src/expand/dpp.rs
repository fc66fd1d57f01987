//! Branch-free reductions and scans. Every lane of the wave takes part, the inactive ones with the operator's identity.
//!
//! Both work first within rows of 16 lanes, and then carry each row's last lane into the rows above.

use gk_isa::{Condition, Dpp, DppControl, DppFlavour, Opcode, Opcode::*, Type};
use gk_ssa::BinaryOp;

use super::identity;
use crate::emit::{ALL_LANES, Emitter, MaskOp, ONES, word};
use crate::mir::{Bank, Inst, Operand, Virtual, WavePseudo, Words};

/// The words of the two registers that sequences under a partial mask write in every lane. An ordinary register will not
/// do, since its inactive lanes may hold another value. All sequences of a kernel share them.
#[derive(Default)]
pub(super) struct WholeWaveRegisters {
    by_width: [Option<[Virtual; 2]>; 2],
}

const UNMOVED: DppControl = DppControl::QuadPerm(0b11_10_01_00);
/// Rows 1 and 3.
const ODD_ROWS: u8 = 0b1010;
/// Rows 2 and 3.
const UPPER_ROWS: u8 = 0b1100;

struct Sequence<'e, 'a> {
    emit: &'e mut Emitter<'a>,
    op: BinaryOp,
    identity: Words,
    /// What each lane has combined so far.
    sum: Words,
    /// Where `sum` stands until the first step writes it.
    current: Words,
    moved: Words,
}

pub(super) fn combine(emit: &mut Emitter<'_>, whole_wave: &mut WholeWaveRegisters, pseudo: &WavePseudo, op: BinaryOp) {
    let width = pseudo.source.width();
    let mut fresh = |is_permanent| {
        [(); 2].map(|()| {
            let register = emit.new_register(Bank::Vector, width);
            emit.mir.update(register, |unit| unit.is_permanent = is_permanent);
            register
        })
    };
    let registers = if pseudo.all_lanes {
        fresh(false)
    } else {
        *whole_wave.by_width[usize::from(width - 1)].get_or_insert_with(|| fresh(true))
    };
    let [sum, moved] = registers.map(Words::from);
    let mut sequence = Sequence { emit, op, identity: identity(pseudo, op), sum, current: pseudo.source, moved };
    let active = (!pseudo.all_lanes).then(|| sequence.enable_all_lanes());
    let total = if pseudo.each.is_some() { sequence.scan() } else { sequence.reduce() };
    let total = pseudo.total.map(|result| (result, total.map(|lanes| lanes.map(|lane| sequence.read_lane(sum, lane)))));
    // An operator that can be undone needs no shift to leave out the lane's own value.
    let inverse =
        [(BinaryOp::Add, BinaryOp::Sub), (BinaryOp::Xor, BinaryOp::Xor)].into_iter().find(|pair| pair.0 == op);
    if pseudo.each.is_some() && inverse.is_none() {
        sequence.shift_by_one_lane();
    }
    if let Some(active) = active {
        emit.push(emit.mask_inst(MaskOp::MOVE, emit.exec, &[active]));
    }
    if let Some((result, [first, second])) = total {
        let first = first.expect("some lane holds the total");
        let total = second.map_or(first, |second| emit.binary(op, first, second));
        emit.copy_words(result, total);
    }
    if let Some(result) = pseudo.each {
        let each = inverse.map_or(moved, |(_, undo)| emit.binary(undo, sum, pseudo.source));
        emit.copy_words(result, each);
    }
}

impl Sequence<'_, '_> {
    /// Gives the mask to restore.
    fn enable_all_lanes(&mut self) -> Operand {
        let active = self.emit.mask_op(MaskOp::OR_SAVE_EXEC, &[ALL_LANES]);
        for ((&sum, &source), &identity) in self.sum.iter().zip(self.current.iter()).zip(self.identity.iter()) {
            let fits = self.emit.target.has_vop3_literals()
                || identity.constant().is_some_and(|bits| self.emit.target.is_inline(bits, Type::U32));
            if !fits {
                self.emit.push(Inst::new(VMovB32, &[sum], &[identity]));
            }
            self.emit.push(Inst::new(VCndmaskB32, &[sum], &[if fits { identity } else { sum }, source, active]));
        }
        self.current = self.sum;
        active
    }

    /// Gives the one or two lanes whose sums make up the total.
    fn reduce(&mut self) -> [Option<u32>; 2] {
        use DppControl::*;
        for exchange in [QuadPerm(0b10_11_00_01), QuadPerm(0b01_00_11_10), RowHalfMirror, RowMirror] {
            self.step(self.current, Dpp { bound_ctrl: true, ..Dpp::new(exchange) });
        }
        if self.emit.target.dpp() == Some(DppFlavour::Broadcast) {
            self.broadcast_rows();
            return [Some(63), None];
        }
        self.fetch_other_row();
        self.apply(self.moved);
        [Some(0), (self.emit.target.lanes() == 64).then_some(32)]
    }

    /// Leaves the inclusive scan in `sum`.
    fn scan(&mut self) -> [Option<u32>; 2] {
        if self.current != self.sum && !self.identity_is_zero() {
            self.emit.copy_words(self.sum, self.current);
            self.current = self.sum;
        }
        for distance in [1, 2, 4, 8] {
            self.step(
                self.current,
                Dpp { bound_ctrl: self.identity_is_zero(), ..Dpp::new(DppControl::RowShr(distance)) },
            );
        }
        if self.emit.target.dpp() == Some(DppFlavour::Broadcast) {
            self.broadcast_rows();
        } else {
            self.fetch_other_row();
            self.step_in_rows(ODD_ROWS);
            if self.emit.target.lanes() == 64 {
                let lower_half = self.read_lane(self.sum, 31);
                self.fill_moved(lower_half);
                self.step_in_rows(UPPER_ROWS);
            }
        }
        [Some(self.emit.target.lanes() - 1), None]
    }

    fn identity_is_zero(&self) -> bool {
        self.identity.iter().all(|word| word.constant() == Some(0))
    }

    fn broadcast_rows(&mut self) {
        for (control, row_mask) in [(DppControl::RowBcast15, ODD_ROWS), (DppControl::RowBcast31, UPPER_ROWS)] {
            self.step(self.sum, Dpp { row_mask, ..Dpp::new(control) });
        }
    }

    /// Puts the last lane of the neighbouring row in `moved`.
    fn fetch_other_row(&mut self) {
        for (&moved, &sum) in self.moved.iter().zip(self.sum.iter()) {
            self.emit.push(Inst::new(VPermlanex16B32, &[moved], &[sum, ONES, ONES]));
        }
    }

    fn fill_moved(&mut self, value: Words) {
        for (&moved, &word) in self.moved.iter().zip(value.iter()) {
            self.emit.push(Inst::new(VMovB32, &[moved], &[word]));
        }
    }

    fn read_lane(&mut self, source: Words, lane: u32) -> Words {
        source.map(|part| self.emit.op(VReadlaneB32, &[part, word(lane)]))
    }

    /// Combines `moved` into the sums of these rows alone.
    fn step_in_rows(&mut self, rows: u8) {
        if self.works_by_word() {
            return self.step(self.moved, Dpp { row_mask: rows, ..Dpp::new(UNMOVED) });
        }
        // Combines everywhere, into `moved`, and then keeps the wanted rows.
        self.apply_wide(self.moved, self.moved);
        self.move_lanes(self.sum, self.moved, Dpp { row_mask: rows, ..Dpp::new(UNMOVED) });
    }

    /// Whether one instruction that takes DPP does the operator for each word.
    fn works_by_word(&self) -> bool {
        !self.sum.is_wide() || matches!(self.op, BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)
    }

    fn move_lanes(&mut self, to: Words, from: Words, dpp: Dpp) {
        for (&to, &from) in to.iter().zip(from.iter()) {
            self.emit.push(Inst::new(VMovB32, &[to], &[from]).with_dpp(dpp));
        }
    }

    /// Combines each lane's sum with `source` in the lane that `dpp` names. A lane that it leaves out keeps its sum.
    fn step(&mut self, source: Words, dpp: Dpp) {
        if self.works_by_word() {
            self.apply_by_word(source, Some(dpp));
            return;
        }
        if !dpp.bound_ctrl {
            self.fill_moved(self.identity);
        }
        self.move_lanes(self.moved, source, dpp);
        self.apply(self.moved);
    }

    fn apply_by_word(&mut self, other: Words, dpp: Option<Dpp>) {
        let opcode = self.emit.vector_opcode(self.op);
        let carry = if opcode == VAddCoU32 { self.emit.vcc } else { Operand::None };
        for ((&sum, &other), &current) in self.sum.iter().zip(other.iter()).zip(self.current.iter()) {
            let mut inst = Inst::new(opcode, &[sum, carry], &[other, current]);
            inst.mods.dpp = dpp;
            self.emit.push(inst);
        }
        self.current = self.sum;
    }

    fn apply(&mut self, other: Words) {
        if self.works_by_word() {
            return self.apply_by_word(other, None);
        }
        self.apply_wide(self.sum, other);
        self.current = self.sum;
    }

    /// Writes `other op current` to `sum`, through no other vector register.
    fn apply_wide(&mut self, sum: Words, other: Words) {
        let (current, vcc) = (self.current, self.emit.vcc);
        let [whole_sum, whole_other, whole_current] = [sum, other, current].map(|words| self.emit.join(words));
        let keeps_other =
            |condition, ty| Opcode::vector_compare(condition, ty).expect("the vector unit has every comparison");
        let compare = match self.op {
            BinaryOp::UMin => keeps_other(Condition::Lt, Type::U64),
            BinaryOp::UMax => keeps_other(Condition::Gt, Type::U64),
            BinaryOp::SMin => keeps_other(Condition::Lt, Type::I64),
            BinaryOp::SMax => keeps_other(Condition::Gt, Type::I64),
            BinaryOp::Add => {
                self.emit.push(Inst::new(VAddCoU32, &[sum.low(), vcc], &[other.low(), current.low()]));
                self.emit.push(Inst::new(VAddcCoU32, &[sum.high(), vcc], &[other.high(), current.high(), vcc]));
                return;
            }
            float => {
                self.emit.push(Inst::new(Emitter::double_opcode(float), &[whole_sum], &[whole_other, whole_current]));
                return;
            }
        };
        self.emit.push(Inst::new(compare, &[vcc], &[whole_other, whole_current]));
        for ((&sum, &other), &current) in sum.iter().zip(other.iter()).zip(current.iter()) {
            self.emit.push(Inst::new(VCndmaskB32, &[sum], &[current, other, vcc]));
        }
    }

    /// Leaves the exclusive scan in `moved`.
    fn shift_by_one_lane(&mut self) {
        self.fill_moved(self.identity);
        if self.emit.target.dpp() == Some(DppFlavour::Broadcast) {
            return self.move_lanes(self.moved, self.sum, Dpp::new(DppControl::WaveShr));
        }
        self.move_lanes(self.moved, self.sum, Dpp::new(DppControl::RowShr(1)));
        for row_start in (16..self.emit.target.lanes()).step_by(16) {
            let below = self.read_lane(self.sum, row_start - 1);
            for (&moved, &below) in self.moved.iter().zip(below.iter()) {
                self.emit.push(Inst::new(VWritelaneB32, &[moved], &[below, word(row_start), moved]));
            }
        }
    }
}
