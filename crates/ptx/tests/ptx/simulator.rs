//! Executes PTX text with every lane scheduled on its own, at random, as the ISA allows since Volta.
//!
//! A `.sync` instruction goes ahead only when exactly the lanes of its mask are waiting at it with that same mask. A
//! mask that leaves out its own lane, or names one that never comes, is an error.

mod parse;
mod semantics;

use fastrand::Rng;
use gk_launch::{Argument, coordinates, lanes};

use parse::{ARRAY_SHIFT, Inst, Operand, Program};
use semantics::{Suffix, combine};

/// A buffer's address holds its argument's number above this many bits of offset.
const BUFFER_SHIFT: u32 = 40;
/// What a register or array holds before it is written, and what a shuffle reads from a lane that is not there.
const GARBAGE: u8 = 0xa5;
const TURNS_PER_GROUP: u32 = 5_000_000;

pub fn run(ptx: &str, groups: [u32; 3], mut arguments: Vec<Argument>, seed: u64) -> Result<Vec<Argument>, String> {
    let program = parse::parse(ptx);
    let mut rng = Rng::with_seed(seed);
    let arrays = |shared| {
        let sizes = program.arrays.iter().map(|&(is_shared, bytes)| if is_shared == shared { bytes } else { 0 });
        sizes.map(|bytes| vec![GARBAGE; bytes]).collect::<Vec<_>>()
    };
    let registers = vec![u64::from_le_bytes([GARBAGE; 8]); program.register_count];
    let thread = Thread { next: 0, state: State::Running, registers, private: arrays(false) };
    for index in 0..groups.iter().product::<u32>() {
        let threads = vec![thread.clone(); program.group_size.iter().product::<u32>() as usize];
        let (id, ready) = (coordinates(index.into(), groups), (0..threads.len()).collect());
        let arguments = &mut arguments;
        Group { program: &program, arguments, groups, id, shared: arrays(true), threads, ready }.run(&mut rng)?;
    }
    Ok(arguments)
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Running,
    WaitingFor(u32),
    AtBarrier,
    Ended,
}

#[derive(Clone)]
struct Thread {
    next: usize,
    state: State,
    registers: Vec<u64>,
    private: Vec<Vec<u8>>,
}

struct Group<'a> {
    program: &'a Program,
    arguments: &'a mut [Argument],
    groups: [u32; 3],
    id: [u32; 3],
    shared: Vec<Vec<u8>>,
    threads: Vec<Thread>,
    ready: Vec<usize>,
}

impl Group<'_> {
    fn run(&mut self, rng: &mut Rng) -> Result<(), String> {
        for _ in 0..TURNS_PER_GROUP {
            if self.ready.is_empty() {
                let Some(stuck) = self.threads.iter().position(|thread| thread.state != State::Ended) else {
                    return Ok(());
                };
                let Thread { next, state, .. } = self.threads[stuck];
                return Err(format!("thread {stuck} waits for ever, {state:x?}: {}", self.program.insts[next].text));
            }
            let thread = self.ready.swap_remove(rng.usize(..self.ready.len()));
            self.take_turn(thread, 1 << rng.u32(..9))?;
        }
        Err("the kernel does not end".to_owned())
    }

    fn take_turn(&mut self, thread: usize, steps: u32) -> Result<(), String> {
        for _ in 0..steps {
            let inst = &self.program.insts[self.threads[thread].next];
            let state = self.step(thread, inst).map_err(|error| format!("thread {thread}: {error}: {}", inst.text))?;
            self.threads[thread].state = state;
            match state {
                State::Running => continue,
                State::WaitingFor(mask) => self.release_lanes(thread, mask, inst),
                State::AtBarrier => self.release_group(thread),
                State::Ended => {}
            }
            return Ok(());
        }
        self.ready.push(thread);
        Ok(())
    }

    fn read(&self, thread: usize, operand: &Operand) -> u64 {
        let registers = &self.threads[thread].registers;
        match operand {
            Operand::Register(register) => registers[*register],
            Operand::Negated(register) => registers[*register] ^ 1,
            Operand::Pair(low, high) => registers[*low] & 0xffff_ffff | registers[*high] << 32,
            Operand::Constant(bits) => *bits,
            Operand::Address(base, offset) => self.read(thread, base).wrapping_add(*offset),
            Operand::Special(name) => {
                let on_axis = |triple: [u32; 3]| triple[usize::from(name.as_bytes()[name.len() - 1] - b'x')].into();
                match name.split('.').next().unwrap() {
                    "laneid" => thread as u64 % 32,
                    "lanemask_lt" => (1 << (thread % 32)) - 1,
                    "tid" => on_axis(coordinates(thread as u64, self.program.group_size)),
                    "ctaid" => on_axis(self.id),
                    "nctaid" => on_axis(self.groups),
                    _ => panic!("unknown register %{name}"),
                }
            }
        }
    }

    fn sources(&self, thread: usize, operands: &[Operand]) -> [u64; 3] {
        std::array::from_fn(|index| operands.get(index).map_or(0, |operand| self.read(thread, operand)))
    }

    fn write(&mut self, thread: usize, operand: &Operand, bits: u64) {
        let registers = &mut self.threads[thread].registers;
        match *operand {
            Operand::Register(register) => registers[register] = bits,
            Operand::Pair(low, high) => (registers[low], registers[high]) = (bits & 0xffff_ffff, bits >> 32),
            _ => panic!("{operand:?} is not a destination"),
        }
    }

    fn step(&mut self, thread: usize, inst: &Inst) -> Result<State, String> {
        if inst.guard.as_ref().is_some_and(|guard| self.read(thread, guard) & 1 == 0) {
        } else if let Some(pure) = &inst.pure {
            self.write(thread, &inst.operands[0], pure(self.sources(thread, &inst.operands[1..])));
        } else {
            match inst.parts[0].as_str() {
                "ret" => return Ok(State::Ended),
                "bra" => {
                    self.threads[thread].next = self.read(thread, &inst.operands[0]) as usize;
                    return Ok(State::Running);
                }
                "bar" if inst.parts[1] == "sync" => return Ok(State::AtBarrier),
                "bar" | "vote" | "shfl" | "redux" => {
                    let mask = self.read(thread, inst.operands.last().unwrap()) as u32;
                    let is_member = mask >> (thread % 32) & 1 == 1;
                    return if is_member {
                        Ok(State::WaitingFor(mask))
                    } else {
                        Err(format!("not in the mask {mask:#x}"))
                    };
                }
                "ld" | "st" | "atom" | "red" => self.access(thread, inst)?,
                "fence" => {}
                _ => return Err("unknown instruction".to_owned()),
            }
        }
        self.threads[thread].next += 1;
        Ok(State::Running)
    }

    fn access(&mut self, thread: usize, inst: &Inst) -> Result<(), String> {
        let has = |qualifier: &str| inst.parts.iter().any(|part| part == qualifier);
        let [.., operation, ty] = &inst.parts[..] else { panic!("no type in {}", inst.text) };
        let (suffix, has_result) = (Suffix::new(ty), has("ld") || has("atom"));
        let [address, a, b] = self.sources(thread, &inst.operands[usize::from(has_result)..]);
        let place = |shift: u32| ((address >> shift) as usize, (address % (1 << shift)) as usize);
        let (size, mut parameter) = (suffix.bits as usize / 8, [0; 8]);
        let (array, offset) = place(if has("global") { BUFFER_SHIFT } else { ARRAY_SHIFT });
        let bytes = if has("param") {
            parameter[..].copy_from_slice(&match self.arguments[address as usize] {
                Argument::Scalar(bits) => bits.to_le_bytes(),
                Argument::Buffer(_) => (address << BUFFER_SHIFT).to_le_bytes(),
            });
            Some(&mut parameter[..size])
        } else {
            let memory = match self.arguments.get_mut(array) {
                _ if has("shared") => self.shared.get_mut(array),
                _ if has("local") => self.threads[thread].private.get_mut(array),
                Some(Argument::Buffer(bytes)) => Some(bytes),
                _ => None,
            };
            memory.and_then(|bytes| bytes.get_mut(offset..offset + size)).filter(|_| offset % size == 0)
        };
        let bytes = bytes.ok_or_else(|| format!("bad address {address:#x}"))?;
        let old = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        if !has("ld") {
            let new = if has("st") { a } else { combine(operation, ty, has("global"), [old, a, b]) };
            bytes.copy_from_slice(&new.to_le_bytes()[..size]);
        }
        if has_result {
            let extended = if size == 8 { old } else { u64::from(suffix.integer(old) as u32) };
            self.write(thread, &inst.operands[0], extended);
        }
        Ok(())
    }

    fn waits_with(&self, thread: usize, other: usize) -> bool {
        let Thread { next, state, .. } = self.threads[thread];
        self.threads.get(other).is_some_and(|other| (other.next, other.state) == (next, state))
    }

    fn resume(&mut self, thread: usize) {
        self.threads[thread].next += 1;
        self.threads[thread].state = State::Running;
        self.ready.push(thread);
    }

    fn release_group(&mut self, thread: usize) {
        if self.ready.is_empty() && (0..self.threads.len()).all(|other| self.waits_with(thread, other)) {
            (0..self.threads.len()).for_each(|other| self.resume(other));
        }
    }

    fn release_lanes(&mut self, thread: usize, mask: u32, inst: &Inst) {
        let first = thread - thread % 32;
        if !lanes(mask.into()).all(|lane| self.waits_with(thread, first + lane)) {
            return;
        }
        let mut inputs = [None; 32];
        lanes(mask.into()).for_each(|lane| inputs[lane] = Some(self.sources(first + lane, &inst.operands[1..])));
        let values = || inputs.iter().flatten().map(|sources| sources[0]);
        let common = match (inst.parts[0].as_str(), inst.parts[2].as_str()) {
            ("vote", "ballot") => lanes(mask.into()).zip(values()).map(|(lane, vote)| vote << lane).sum(),
            ("vote", "any") => values().any(|vote| vote == 1).into(),
            ("vote", "all") => values().all(|vote| vote == 1).into(),
            ("redux", operation) => {
                values().reduce(|a, b| combine(operation, &inst.parts[3], false, [a, b, 0])).unwrap()
            }
            _ => 0,
        };
        for lane in lanes(mask.into()) {
            let [_, selector, bound] = inputs[lane].unwrap().map(|source| source as usize % 32);
            let from =
                |source: usize| inputs[source].map_or(u32::from_le_bytes([GARBAGE; 4]).into(), |sources| sources[0]);
            let result = match (inst.parts[0].as_str(), inst.parts[2].as_str()) {
                ("shfl", "idx") => Some(from(if selector <= bound { selector } else { lane })),
                ("shfl", "bfly") => Some(from(if lane ^ selector <= bound { lane ^ selector } else { lane })),
                ("shfl", "up") => Some(from(if lane >= selector + bound { lane - selector } else { lane })),
                ("bar", _) => None,
                _ => Some(common),
            };
            result.into_iter().for_each(|bits| self.write(first + lane, &inst.operands[0], bits));
            self.resume(first + lane);
        }
    }
}
