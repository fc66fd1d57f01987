//! Wave operations. Reductions, scans and shuffles that need a loop become pseudos.

use gk_isa::{Condition, Opcode};
use gk_ssa::{BinaryOp, Op, Strategy, Value};

use super::{Location, Selector, width};
use crate::emit::{MaskOp, Test, ZERO, word};
use crate::mir::{Bank, Kind, Operand, OperandExt, WaveAction, WavePseudo, Words};

/// With more lanes than this, a loop over them costs more than the DPP sequence.
const MAX_ITERATIVE_LANES: u32 = 1;

impl Selector<'_> {
    pub(super) fn wave_operation(&mut self, inst: Value) -> Location {
        let data = &self.function[inst];
        let mask_type = if self.target.mask_width() == 1 { gk_isa::Type::U32 } else { gk_isa::Type::U64 };
        Location::Words(match data.op {
            Op::Reduce(op, strategy) => self.reduce(data.args[0], op, strategy),
            Op::Scan(op, strategy) => {
                let each = self.pseudo(WaveAction::Combine(op, self.strategy(strategy)), data.args[0], Bank::Vector);
                self.last_scan = Some((inst, self.emit.block().insts.len() - 1));
                each
            }
            Op::Ballot => {
                let mask = Words::split(self.emit.ballot(self.test(data.args[0])), self.target.mask_width());
                if mask.is_wide() { mask } else { Words::two(mask.low(), ZERO) }
            }
            Op::Any | Op::All => {
                let witnesses = self.emit.ballot(self.test(data.args[0]).negated_if(data.op == Op::All));
                return Location::Test(
                    Test::compare(Condition::Lg, mask_type, witnesses, ZERO).negated_if(data.op == Op::All),
                );
            }
            Op::Elect => return Location::Test(Test::mask(self.first_lane())),
            Op::ReadFirst => {
                let words = self.words(data.args[0]);
                self.emit.in_scalar(words)
            }
            Op::Shuffle if !self.is_uniform(data.args[1]) => self.shuffle(data.args[0], data.args[1]),
            Op::ReadLane | Op::Shuffle => self.read_lane(data.args[0], data.args[1]),
            op => unreachable!("{op:?} is no wave operation"),
        })
    }

    fn strategy(&self, asked: Strategy) -> Strategy {
        match if asked == Strategy::Auto { self.default_strategy } else { asked } {
            _ if self.target.dpp().is_none() => Strategy::Iterative,
            Strategy::Auto if self.threads() <= MAX_ITERATIVE_LANES => Strategy::Iterative,
            Strategy::Auto => Strategy::Dpp,
            chosen => chosen,
        }
    }

    /// A uniform source goes to scalar registers, which is how expansion knows it.
    fn pseudo(&mut self, action: WaveAction, operand: Value, result_bank: Bank) -> Words {
        let (ty, words) = (self.function[operand].ty, self.words(operand));
        let source = if self.is_uniform(operand) || !words.is_vector() {
            self.emit.in_scalar(words)
        } else {
            Words::split(self.emit.in_vector(words), width(ty))
        };
        let result = Words::from(self.emit.new_register(result_bank, width(ty)));
        let (each, total) = if result_bank == Bank::Vector { (Some(result), None) } else { (None, Some(result)) };
        self.emit.push_kind(Kind::Wave(Box::new(WavePseudo {
            action,
            ty,
            source,
            each,
            total,
            all_lanes: self.has_all_lanes(),
        })));
        result
    }

    fn reduce(&mut self, operand: Value, op: BinaryOp, strategy: Strategy) -> Words {
        let is_twin = |&(scan, _): &(Value, usize)| {
            self.function[scan].op == Op::Scan(op, strategy) && self.function[scan].args[0] == operand
        };
        let Some((_, index)) = self.last_scan.take().filter(is_twin) else {
            return self.pseudo(WaveAction::Combine(op, self.strategy(strategy)), operand, Bank::Scalar);
        };
        let total = self.emit.new_register(Bank::Scalar, width(self.function[operand].ty)).into();
        let Kind::Wave(scan) = &mut self.emit.block().insts[index].kind else {
            unreachable!("the scan is where it was put")
        };
        *scan.total.insert(total)
    }

    /// A mask in which the lowest active lane is the only active one that is set.
    fn first_lane(&mut self) -> Operand {
        let exec = self.emit.exec;
        if self.has_all_lanes() {
            word(1)
        } else if self.target.mask_width() == 1 {
            // Negation keeps the lowest set bit, and flips all above it.
            self.emit.binary32(BinaryOp::Sub, ZERO, exec)
        } else {
            let lane = self.emit.mask_op(MaskOp::FIND_FIRST, &[exec]);
            self.emit.mask_op(MaskOp::SHIFT_LEFT, &[word(1), lane])
        }
    }

    fn read_lane(&mut self, operand: Value, lane: Value) -> Words {
        let (words, lane) = (self.words(operand), Words::one(self.word(lane)));
        let lane = match self.emit.in_scalar(lane).low() {
            Operand::Const(lane) => Operand::Const(lane % u64::from(self.target.lanes())),
            register => register,
        };
        words.map(|word| if word.is_vector() { self.emit.op(Opcode::VReadlaneB32, &[word, lane]) } else { word })
    }

    fn shuffle(&mut self, operand: Value, lane: Value) -> Words {
        let (words, lane) = (self.words(operand), self.word(lane));
        if !words.is_vector() || self.is_uniform(operand) {
            return words;
        }
        if !(self.target.has(Opcode::DsBpermuteB32) && self.target.bpermute_spans_wave()) {
            return self.pseudo(WaveAction::Shuffle(lane), operand, Bank::Vector);
        }
        let address = self.emit.binary32(BinaryOp::Shl, lane, word(2));
        words.map(|word| if word.is_vector() { self.emit.op(Opcode::DsBpermuteB32, &[address, word]) } else { word })
    }
}
