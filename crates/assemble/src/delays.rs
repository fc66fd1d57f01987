//! From gfx11 on, a wave that reads an unfinished result stalls the whole ALU, unless `s_delay_alu` warns of it.
//!
//! A delay is only a hint, so this follows the code as it is laid out, and not every path.

use gk_isa::{Class, Form, Opcode, RegSet, Uses};

use crate::code::Code;

/// Where each kind of dependency starts among the values of an `s_delay_alu` field.
const FIRST_VECTOR: u16 = 1;
const FIRST_TRANSCENDENTAL: u16 = 5;
const FIRST_SCALAR_CYCLE: u16 = 9;
/// Where the operand holds its second dependency, and how many instructions later that one applies.
pub(crate) const SECOND_SHIFT: u32 = 7;
pub(crate) const SKIP_SHIFT: u32 = 4;
pub(crate) const MAX_SKIP: u32 = 5;

/// A recent instruction: its lines, and the cycle in which its result is ready.
#[derive(Clone, Copy, Default)]
struct Producer {
    line: u32,
    is_pair: bool,
    ready: u32,
}

pub(crate) fn place(code: &mut Code) {
    if !code.target.has(Opcode::SDelayAlu) {
        return;
    }
    let passes = code.target.lanes() / 32;
    // Latest first, as far back as the instruction can say.
    let (mut vector, mut transcendental, mut scalar) =
        ([Producer::default(); 4], [Producer::default(); 3], Producer::default());
    let mut now = 0;
    for (index, line) in code.lines.iter().enumerate() {
        let (class, form) = (line.inst.opcode.class(), line.inst.mods.form);
        if !class.is_valu() && class != Class::Salu {
            // A memory instruction waits for all arithmetic, and by the end of a jump the rest is done too.
            now += if class.is_memory() || line.inst.opcode == Opcode::SBranch { 64 } else { 1 };
            continue;
        }
        if form == Form::DualY {
            continue;
        }
        let is_pair = form == Form::DualX;
        let mut reads = code.uses[index].reads - RegSet::SCC;
        if is_pair {
            reads |= code.uses[index + 1].reads;
        }
        let awaited = |producers: &[Producer]| latest_unfinished(producers, &code.uses, &reads, now);
        // The hardware itself holds a scalar instruction back for vector results.
        let (on_vector, on_transcendental) =
            if class == Class::Salu { (None, None) } else { (awaited(&vector), awaited(&transcendental)) };
        let on_scalar = awaited(&[scalar]);

        let mut delay = 0;
        let mut add = |id: u16| {
            delay |= if delay == 0 {
                id
            } else if delay >> SECOND_SHIFT == 0 {
                id << SECOND_SHIFT
            } else {
                0
            }
        };
        on_transcendental.inspect(|&(age, _)| add(FIRST_TRANSCENDENTAL + age));
        on_vector.inspect(|&(age, _)| add(FIRST_VECTOR + age));
        on_scalar.inspect(|&(_, ready)| add(FIRST_SCALAR_CYCLE + (ready - now - 1).min(2) as u16));
        code.preludes[index].delay = delay;
        now =
            [on_vector, on_transcendental, on_scalar].into_iter().flatten().fold(now, |now, (_, ready)| ready.max(now));

        let producer = Producer { line: index as u32, is_pair, ready: now + latency(class, line.inst.opcode) };
        match class {
            Class::Salu => scalar = producer,
            Class::Transcendental => transcendental = [producer, transcendental[0], transcendental[1]],
            _ => vector = [producer, vector[0], vector[1], vector[2]],
        }
        now += if class == Class::Salu { 1 } else { passes };
    }
}

/// The age and ready cycle of the latest producer whose result is read and not yet there.
#[inline]
fn latest_unfinished(producers: &[Producer], uses: &[Uses], reads: &RegSet, now: u32) -> Option<(u16, u32)> {
    let feeds = |producer: &Producer| {
        let line = producer.line as usize;
        uses[line].writes.meets(reads) || (producer.is_pair && uses[line + 1].writes.meets(reads))
    };
    let age = producers.iter().position(|producer| producer.ready > now && feeds(producer))?;
    Some((age as u16, producers[age].ready))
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
