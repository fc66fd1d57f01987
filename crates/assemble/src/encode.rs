//! Writes the words of each line and its prelude, and resolves branches.

use gk_isa::{Form, Illegal, Inst, Label, Opcode, Operand, Target, Waits};

use crate::code::{Code, Prelude, far_label};
use crate::delays::{MAX_SKIP, SECOND_SHIFT, SKIP_SHIFT};
use crate::{Error, Program};

/// The distance that some processors get wrong.
const BAD_DISTANCE: i64 = 0x3f;
/// Once one branch is out of reach, all that go this far become jumps, which leaves the rest room for that growth.
const LONG_DISTANCE: i64 = 1 << 14;
/// Any value that needs a literal.
const PLACEHOLDER: u64 = 1 << 20;

pub(crate) enum Encoded {
    Done {
        words: Vec<u32>,
        origins: Vec<(u32, u32)>,
    },
    /// Holds indices of lines, in order.
    OutOfReach {
        long_branches: Vec<usize>,
    },
}

pub(crate) fn encode(code: &mut Code) -> Result<Encoded, Error> {
    loop {
        let mut writer = Writer::new(code);
        writer.write_all(code)?;
        let end = writer.offset();
        let distance = |reference: &Reference| {
            let to = if reference.label == Program::TABLES {
                end
            } else {
                writer.block_offsets[code.block_of(reference.label)]
            };
            i64::from(to) - i64::from(reference.from)
        };
        if writer.branches.iter().any(|branch| i16::try_from(distance(branch)).is_err()) {
            let long = writer.branches.iter().filter(|branch| distance(branch).abs() >= LONG_DISTANCE);
            return Ok(Encoded::OutOfReach { long_branches: long.map(|branch| branch.line).collect() });
        }
        let mut astray = Vec::new();
        for branch in &writer.branches {
            gk_isa::set_branch_distance(&mut writer.words[branch.word], distance(branch) as i16);
            if distance(branch) == BAD_DISTANCE && code.target.has_branch_distance_bug() {
                astray.push(branch.line);
            }
        }
        for jump in &writer.far_jumps {
            writer.words[jump.word] = (4 * distance(jump)) as u32;
        }
        if astray.is_empty() {
            return Ok(Encoded::Done { words: writer.words, origins: writer.origins });
        }
        for line in astray {
            code.preludes[line + 1].padding += 1;
        }
    }
}

/// A word that must hold the distance to a label. Offsets count words.
struct Reference {
    line: usize,
    word: usize,
    from: u32,
    label: Label,
}

struct Writer {
    target: Target,
    words: Vec<u32>,
    origins: Vec<(u32, u32)>,
    block_offsets: Vec<u32>,
    branches: Vec<Reference>,
    far_jumps: Vec<Reference>,
    instructions: u32,
    /// An `s_delay_alu` with room for a second dependency: its word, and the number of the instruction after it.
    open_delay: Option<(usize, u32)>,
    /// Where the last `s_getpc_b64` ended.
    program_counter: u32,
}

impl Writer {
    fn new(code: &Code) -> Writer {
        Writer {
            target: code.target,
            words: Vec::with_capacity(5 * code.lines.len() / 2),
            origins: Vec::with_capacity(code.lines.len()),
            block_offsets: Vec::with_capacity(code.block_starts.len()),
            branches: Vec::new(),
            far_jumps: Vec::new(),
            instructions: 0,
            open_delay: None,
            program_counter: 0,
        }
    }

    fn offset(&self) -> u32 {
        self.words.len() as u32
    }

    fn write_all(&mut self, code: &Code) -> Result<(), Error> {
        for block in 0..code.block_starts.len() {
            self.block_offsets.push(self.offset());
            self.open_delay = None;
            for index in code.block(block) {
                let line = &code.lines[index];
                if self.origins.last().is_none_or(|&(_, origin)| origin != line.origin) {
                    self.origins.push((4 * self.offset(), line.origin));
                }
                self.prelude(&code.preludes[index]);
                self.line(code, index)
                    .map_err(|why| Error::Illegal { inst: line.inst.display(code.target).to_string(), why })?;
            }
        }
        Ok(())
    }

    #[inline]
    fn line(&mut self, code: &Code, index: usize) -> Result<(), Illegal> {
        let inst = &code.lines[index].inst;
        match (inst.mods.form, far_label(inst)) {
            (Form::DualY, _) => return Ok(()),
            _ if inst.opcode == Opcode::WaitFor => return Ok(()),
            (Form::DualX, _) => gk_isa::encode_pair(self.target, inst, &code.lines[index + 1].inst, &mut self.words)?,
            (_, Some(label)) => self.far_jump_part(index, *inst, label)?,
            _ => gk_isa::encode(self.target, inst, &mut self.words)?,
        }
        self.instructions += 1;
        if let Some(label) = inst.label() {
            self.branches.push(Reference { line: index, word: self.words.len() - 1, from: self.offset(), label });
            self.open_delay = None;
        } else if inst.opcode == Opcode::SGetpcB64 {
            self.program_counter = self.offset();
        }
        Ok(())
    }

    #[cold]
    fn far_jump_part(&mut self, line: usize, mut inst: Inst, label: Label) -> Result<(), Illegal> {
        let adds = inst.opcode != Opcode::SSetpcB64;
        inst.srcs[1] = if adds { Operand::Const(PLACEHOLDER) } else { Operand::None };
        gk_isa::encode(self.target, &inst, &mut self.words)?;
        if adds {
            self.far_jumps.push(Reference { line, word: self.words.len() - 1, from: self.program_counter, label });
        }
        Ok(())
    }

    #[inline]
    fn insert(&mut self, opcode: Opcode, operand: u16) {
        self.words.push(gk_isa::encode_immediate(self.target, opcode, operand));
        self.instructions += 1;
    }

    #[inline]
    fn prelude(&mut self, prelude: &Prelude) {
        for _ in 0..prelude.padding {
            self.insert(Opcode::SNop, 0);
        }
        if prelude.waits != Waits::NONE {
            prelude.waits.emit(self.target, |opcode, operand| self.insert(opcode, operand));
        }
        if prelude.remedy.rule.is_some() {
            prelude.remedy.emit(|remedy| {
                gk_isa::encode(self.target, &remedy, &mut self.words).expect("a remedy suits its target");
                self.instructions += 1;
            });
        }
        if prelude.delay != 0 {
            self.delay(prelude.delay.into());
        }
        if prelude.clause != 0 {
            self.insert(Opcode::SClause, u16::from(prelude.clause) - 1);
        }
        if prelude.frees_vgprs {
            // The message may not directly follow some instructions.
            self.insert(Opcode::SNop, 0);
            self.insert(Opcode::SSendmsg, Opcode::DEALLOCATE_VGPRS as u16);
        }
    }

    /// A single dependency joins the last `s_delay_alu`, if that is near and has room.
    fn delay(&mut self, operand: u32) {
        let is_single = operand >> SECOND_SHIFT == 0;
        match self.open_delay.take() {
            Some((word, first)) if is_single && self.instructions - first <= MAX_SKIP => {
                self.words[word] |= (self.instructions - first) << SKIP_SHIFT | operand << SECOND_SHIFT;
            }
            _ => {
                self.insert(Opcode::SDelayAlu, operand as u16);
                self.open_delay = is_single.then_some((self.words.len() - 1, self.instructions));
            }
        }
    }
}
