//! Writes lines out, less the moves that turn out to be idle once registers are physical, and with pairs of moves joined.

use gk_assemble::Line;
use gk_isa::{Class, Inst, Opcode::*, Operand, Reg, Target, Traits};
use smallvec::SmallVec;

const MOST_REMEMBERED: usize = 16;

pub(super) struct Output {
    pub lines: Vec<Line>,
    target: Target,
    /// A branch may lead here, so no line joins one before it.
    block_start: usize,
    /// What the latest moves put in their registers. A loop's guard sets the same results that its entry does.
    constants: SmallVec<(Reg, u64), MOST_REMEMBERED>,
}

impl Output {
    pub fn new(target: Target, capacity: usize) -> Self {
        Output { lines: Vec::with_capacity(capacity), target, block_start: 0, constants: SmallVec::new() }
    }

    /// `follows_last` says that the block before is the only way in.
    pub fn start_block(&mut self, follows_last: bool) {
        self.block_start = self.lines.len();
        if !follows_last {
            self.constants.clear();
        }
    }

    #[inline]
    pub fn push(&mut self, line: Line) {
        if !self.constants.is_empty() {
            self.forget(&line.inst);
        }
        self.lines.push(line);
    }

    /// Only copies of one word, or of a lane mask.
    pub fn push_copy(&mut self, line: Line) {
        let constant = line.inst.defs[0].reg().zip(line.inst.srcs[0].constant());
        if constant.is_some_and(|constant| self.constants.contains(&constant)) {
            return;
        }
        self.push(line);
        self.constants.extend(constant.filter(|_| self.constants.len() < MOST_REMEMBERED));
        if let [.., first, second] = &mut self.lines[self.block_start..]
            && let Some(both) = joined(self.target, &first.inst, &second.inst)
        {
            first.inst = both;
            self.lines.pop();
        }
    }

    fn forget(&mut self, inst: &Inst) {
        let (class, writes) = (inst.opcode.class(), |reg: Reg| {
            inst.defs.iter().filter_map(|def| def.reg()).any(|def| def.numbers().any(|it| reg.numbers().contains(&it)))
        });
        // A comparison only takes lanes away. Anything else may bring some back, which lack the constants.
        let may_add_lanes = class == Class::Salu && (inst.opcode.info().has(Traits::WRITES_EXEC) || writes(Reg::EXEC));
        // Forgetting at each access keeps this cheap.
        if may_add_lanes || class.is_memory() || inst.opcode.info().has(Traits::READS_M0) {
            self.constants.clear();
        }
        self.constants.retain(|&(reg, _)| !writes(reg));
    }
}

/// One move of 64 bits, for two that copy an aligned pair or clear one.
fn joined(target: Target, low: &Inst, high: &Inst) -> Option<Inst> {
    let opcode = match (low.opcode, high.opcode) {
        (SMovB32, SMovB32) => SMovB64,
        (VMovB32, VMovB32) if target.has(VMovB64) && low.mods == high.mods => VMovB64,
        _ => return None,
    };
    let pair = |low: Operand, high: Operand| {
        let low = low.reg().filter(|low| (low.is_sgpr() || low.is_vgpr()) && low.number.is_multiple_of(2))?;
        (high.reg() == Some(low.part(1, 1))).then(|| Operand::from(low.part(0, 2)))
    };
    let from = match (low.srcs[0], high.srcs[0]) {
        (zero @ Operand::Const(0), Operand::Const(0)) => zero,
        (low, high) => pair(low, high)?,
    };
    Some(Inst::new(opcode, &[pair(low.defs[0], high.defs[0])?], &[from]))
}
