//! From gfx11 on, a wave that reads an unfinished result stalls the whole ALU, unless `s_delay_alu` warns of it.
//!
//! A delay is only a hint, so this follows the code as it is laid out, and not every path.

use std::ops::Range;

use gk_isa::{Class, Form, Opcode, Reg};

use crate::Line;
use crate::code::Code;

/// For each [`Unit`], the values of an `s_delay_alu` field. They count back over instructions, or for the scalar unit,
/// cycles.
const FIELD_VALUES: [Range<u16>; 3] = [5..8, 1..5, 9..12];
/// Where the operand holds its second dependency, and how many instructions later that one applies.
pub(crate) const SECOND_SHIFT: u32 = 7;
pub(crate) const SKIP_SHIFT: u32 = 4;
pub(crate) const MAX_SKIP: u32 = 5;

/// The units whose results a delay can name.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u16)]
enum Unit {
    Transcendental,
    Vector,
    Scalar,
}

/// The last result written to a register. It has no padding, so that a table of them is cleared at once.
#[derive(Clone, Copy)]
struct Written {
    ready: u32,
    unit: Unit,
    /// How many instructions its unit had issued by then, wrapping.
    issued: u16,
}

struct Scoreboard {
    results: [Written; Reg::COUNT],
    issued: [u16; 3],
    now: u32,
}

pub(crate) fn place(code: &mut Code) {
    let target = code.target;
    if !target.has(Opcode::SDelayAlu) {
        return;
    }
    let done = Written { ready: 0, unit: Unit::Transcendental, issued: 0 };
    let mut board = Scoreboard { results: [done; Reg::COUNT], issued: [0; 3], now: 0 };
    for (index, (line, prelude)) in code.lines.iter().zip(&mut code.preludes).enumerate() {
        let (opcode, class) = (line.inst.opcode, line.inst.opcode.class());
        let unit = match class {
            Class::Salu => Unit::Scalar,
            Class::Transcendental => Unit::Transcendental,
            _ if class.is_valu() => Unit::Vector,
            _ => {
                // A memory instruction waits for all arithmetic, and by the end of a jump the rest is done too.
                board.now += if class.is_memory() || opcode == Opcode::SBranch { 64 } else { 1 };
                continue;
            }
        };
        let halves = match line.inst.mods.form {
            Form::DualY => continue,
            Form::DualX => &code.lines[index..index + 2],
            _ => std::slice::from_ref(line),
        };
        prelude.delay = board.await_sources(halves, unit);
        board.issued[unit as usize] = board.issued[unit as usize].wrapping_add(1);
        let result = Written { ready: board.now + latency(class, opcode), unit, issued: board.issued[unit as usize] };
        for half in halves {
            for reg in half.inst.defs.iter().filter_map(|def| def.reg()).filter(|&reg| reg != Reg::NULL) {
                for number in ends(reg) {
                    board.results[number] = result;
                }
            }
        }
        board.now += if unit == Unit::Scalar { 1 } else { target.mask_width().into() };
    }
}

/// Arithmetic has operands of one register or two.
#[inline]
fn ends(reg: Reg) -> [usize; 2] {
    [reg.numbers().start, reg.numbers().end - 1].map(|number| number % Reg::COUNT)
}

impl Scoreboard {
    /// Lets time pass until the sources are there, and gives the operand of the `s_delay_alu` that says so.
    #[inline]
    fn await_sources(&mut self, halves: &[Line], reader: Unit) -> u16 {
        // For each unit, the field value that names its latest unfinished result, counted from the unit's first.
        let mut nearest = [u16::MAX; 3];
        let mut ready = self.now;
        for half in halves {
            for reg in half.inst.srcs.iter().filter_map(|src| src.reg()) {
                for number in ends(reg) {
                    let result = self.results[number];
                    // The hardware itself holds a scalar instruction back for vector results.
                    if result.ready > self.now && (reader != Unit::Scalar || result.unit == Unit::Scalar) {
                        let unit = result.unit as usize;
                        nearest[unit] = nearest[unit].min(match result.unit {
                            Unit::Scalar => (result.ready - self.now - 1).min(2) as u16,
                            _ => self.issued[unit].wrapping_sub(result.issued),
                        });
                        ready = ready.max(result.ready);
                    }
                }
            }
        }
        if std::mem::replace(&mut self.now, ready) == ready {
            return 0;
        }
        let mut ids = FIELD_VALUES.iter().zip(nearest).filter_map(|(values, nth)| values.clone().nth(nth.into()));
        ids.next().unwrap_or(0) | ids.next().unwrap_or(0) << SECOND_SHIFT
    }
}

/// In cycles, as LLVM's scheduling model has them.
#[inline]
fn latency(class: Class, opcode: Opcode) -> u32 {
    match class {
        Class::Salu if opcode.info().defs().first().is_some_and(|slot| slot.ty.is_float()) => 4,
        Class::Salu => 2,
        Class::Multiply => 8,
        Class::Transcendental => 10,
        Class::Double => 38,
        _ => 5,
    }
}
