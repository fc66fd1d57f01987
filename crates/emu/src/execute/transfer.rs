//! Moves data between vector registers and one memory.

use gk_isa::{AtomicOp, Reg, Type, Unused};
use gk_launch::lanes;

use super::operand::Field;
use crate::fault::{FaultKind, Result, Sink};
use crate::memory::{Contents, read, write};
use crate::registers::Registers;
use crate::semantics::atomic;

#[derive(Clone, Copy)]
pub(crate) enum TransferKind {
    Load { to: Reg, signed: bool, field: Option<(Field, Unused)> },
    Store { from: Reg, shift: u32 },
    Atomic { op: AtomicOp, ty: Type, operand: Reg, expected: Option<Reg>, old: Option<Reg>, flushes: bool },
}

/// The bytes that some lanes reach, all within bounds.
pub(super) struct Reach {
    pub(super) lanes: u64,
    pub(super) starts: [usize; 64],
    pub(super) size: usize,
}

impl Reach {
    /// Extends the low `size` bytes to a word.
    #[inline(always)]
    pub(super) fn extend(bits: u32, size: usize, signed: bool) -> u32 {
        Field { shift: 0, bits: 8 * size as u32 }.extract(bits, signed)
    }
}

/// Some bits, and those of them that are undefined.
type Word = (u32, u32);

impl TransferKind {
    /// Gives false if an atomic left memory as it was in some lane.
    pub(super) fn run(self, registers: &mut Registers, contents: &mut Contents<'_>, reach: &Reach) -> Result<bool> {
        let size = reach.size.min(4);
        match self {
            TransferKind::Load { to, signed, field } => {
                for (word, number) in to.numbers().enumerate() {
                    let start = |lane: usize| reach.starts[lane] + 4 * word;
                    let is_defined = |lane| undefined_bits(contents, start(lane), size) == 0;
                    if field.is_none()
                        && (!matches!(contents, Contents::Local(_)) || lanes(reach.lanes).all(is_defined))
                    {
                        let (row, bytes) = (registers.define_row(number, reach.lanes), contents.bytes());
                        lanes(reach.lanes)
                            .for_each(|lane| row[lane] = Reach::extend(read(bytes, start(lane), size), size, signed));
                        continue;
                    }
                    for lane in lanes(reach.lanes) {
                        let (new, old) = (load(contents, start(lane), size), registers.word(number, lane));
                        let place = |new, old| {
                            let new = Reach::extend(new, size, signed);
                            field.map_or(new, |(field, rest)| field.insert(new, old, rest))
                        };
                        registers.set_word(number, lane, (place(new.0, old.0), place(new.1, old.1)));
                    }
                }
            }
            TransferKind::Store { from, shift } => {
                for (word, number) in from.numbers().enumerate() {
                    for lane in lanes(reach.lanes) {
                        let (bits, undefined) = registers.word(number, lane);
                        let data = (bits >> shift, Reach::extend(undefined >> shift, size, false));
                        store(contents, reach.starts[lane] + 4 * word, size, data, from, lane)?;
                    }
                }
            }
            TransferKind::Atomic { op, ty, operand, expected, old: result, flushes } => {
                let mut changed = true;
                for lane in lanes(reach.lanes) {
                    let start = reach.starts[lane];
                    let wide = reach.size == 8;
                    let take = |reg: Reg| joined(wide, |word| registers.word(usize::from(reg.number) + word, lane));
                    let old = joined(wide, |word| load(contents, start + 4 * word, 4));
                    let (value, expected) = (take(operand), expected.map_or((0, 0), take));
                    let new = atomic(op, ty, flushes, old.0, value.0, expected.0);
                    let inherited = if op == AtomicOp::Swap { 0 } else { old.1 | expected.1 };
                    let undefined = if value.1 | inherited == 0 { 0 } else { u32::MAX };
                    changed &= new != old.0;
                    for word in 0..reach.size / 4 {
                        let part = |bits: u64| (bits >> (32 * word)) as u32;
                        store(contents, start + 4 * word, 4, (part(new), undefined), operand, lane)?;
                        if let Some(result) = result {
                            registers.set_word(usize::from(result.number) + word, lane, (part(old.0), part(old.1)));
                        }
                    }
                }
                return Ok(changed);
            }
        }
        Ok(true)
    }
}

/// The first word, and the second if `wide`.
#[inline(always)]
fn joined(wide: bool, word: impl Fn(usize) -> Word) -> (u64, u64) {
    let (low, high) = (word(0), if wide { word(1) } else { (0, 0) });
    (u64::from(high.0) << 32 | u64::from(low.0), u64::from(high.1) << 32 | u64::from(low.1))
}

#[inline(always)]
fn undefined_bits(contents: &Contents<'_>, start: usize, size: usize) -> u32 {
    match contents {
        Contents::Local(memory) => Reach::extend(!read(&memory.defined_bits, start, size), size, false),
        Contents::Constant(_) | Contents::Buffer(_) => 0,
    }
}

#[inline(always)]
fn load(contents: &Contents<'_>, start: usize, size: usize) -> Word {
    (read(contents.bytes(), start, size), undefined_bits(contents, start, size))
}

/// `from` and `lane` are where the data comes from.
#[inline(always)]
fn store(
    contents: &mut Contents<'_>,
    start: usize,
    size: usize,
    (bits, undefined): Word,
    from: Reg,
    lane: usize,
) -> Result {
    match contents {
        Contents::Local(memory) => {
            write(&mut memory.bytes, start, size, bits);
            write(&mut memory.defined_bits, start, size, !undefined);
        }
        Contents::Buffer(bytes) if undefined == 0 => write(bytes, start, size, bits),
        _ => return Err(FaultKind::Undefined { reg: from, sink: Sink::Buffer }.in_lane(lane)),
    }
    Ok(())
}
