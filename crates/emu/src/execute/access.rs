//! Loads, stores and atomics. They take effect at once: the timeline keeps their results from being used early.

use gk_isa::{AtomicOp, Reg, Type, Unused};
use gk_launch::lanes;
use smallvec::SmallVec;

use super::alu::Field;
use super::{Execution, Scalar};
use crate::abi::{ADD_THREAD_ID, SWIZZLE_ENABLE, WAVE_SCRATCH};
use crate::coherence::Route;
use crate::fault::{FaultKind, Result, Sink};
use crate::memory::{Data, Place, Region, all_bits, write};
use crate::registers::Registers;
use crate::semantics::atomic;

pub(crate) struct Access {
    pub(crate) base: Base,
    /// Added to the base in each lane.
    pub(crate) vector: Option<Reg>,
    /// Two for a paired access.
    pub(crate) transfers: SmallVec<[Transfer; 2]>,
    /// In bytes.
    pub(crate) size: usize,
    pub(crate) alignment: u64,
    pub(crate) route: Route,
    /// Whether it could be a wait for another group.
    pub(crate) polls: bool,
}

pub(crate) enum Base {
    /// An address and an unsigned offset.
    Global(Scalar, Scalar),
    Shared,
    Scratch(Scalar),
    Buffer {
        resource: Reg,
        offset: Scalar,
    },
}

pub(crate) struct Transfer {
    pub(crate) offset: i64,
    pub(crate) kind: TransferKind,
}

#[derive(Clone, Copy)]
pub(crate) enum TransferKind {
    Load { to: Reg, signed: bool, field: Option<(Field, Unused)> },
    Store { from: Reg, shift: u32 },
    Atomic { op: AtomicOp, ty: Type, operand: Reg, expected: Option<Reg>, old: Option<Reg>, flushes: bool },
}

/// How a lane's address follows from its offset.
struct Window {
    start: u64,
    /// Added to the offset before that is masked.
    bias: u64,
    mask: u64,
    /// An access must end by this offset.
    limit: u64,
}

impl Execution<'_, '_> {
    pub(super) fn access(&mut self, access: &Access, offset: u32) -> Result {
        let active = if access.route == Route::Scalar { 1 } else { self.registers.exec() };
        if active == 0 {
            return Ok(());
        }
        let window = self.window(&access.base)?;
        let mut lane_offsets = [0; 64];
        if let Some(vector) = access.vector {
            self.registers.require_defined(vector, Sink::Address)?;
            for (word, number) in vector.numbers().enumerate() {
                let row = self.registers.row(number);
                (0..64).for_each(|lane| lane_offsets[lane] |= u64::from(row[lane]) << (32 * word));
            }
        }
        self.turn.polled |= access.polls;
        let checked = !matches!(access.base, Base::Shared) && self.coherence.may_object(self.wave, access.route);
        for transfer in &access.transfers {
            let bias = window.bias.wrapping_add_signed(transfer.offset);
            for lane in lanes(active) {
                let within = lane_offsets[lane].wrapping_add(bias) & window.mask;
                let address = window.start.wrapping_add(within);
                if within.saturating_add(access.size as u64) > window.limit || address & (access.alignment - 1) != 0 {
                    return Err(refuse(access, &window, within).in_lane(lane));
                }
                if checked {
                    self.coherence.check(self.wave, address, access.route).map_err(|kind| kind.in_lane(lane))?;
                }
                self.transfer(access, transfer.kind, address, lane, offset)?;
            }
        }
        Ok(())
    }

    fn window(&self, base: &Base) -> Result<Window> {
        let get = |scalar: Scalar| scalar.get_defined(self.registers, Sink::Address);
        let open = |start| Window { start, bias: 0, mask: u64::MAX, limit: u64::MAX };
        // Older hardware takes the parts of a private address as unsigned, and checks them before they can wrap.
        let private = |bias, wraps| Window {
            bias,
            mask: if wraps { u32::MAX.into() } else { u64::MAX },
            ..open(Region::Private.middle())
        };
        Ok(match *base {
            Base::Global(address, offset) => open(get(address)?.wrapping_add(get(offset)?)),
            Base::Shared => {
                let limit = if self.target.shared_needs_m0() { get(Scalar::Reg(Reg::M0))? } else { u64::MAX };
                Window { mask: u32::MAX.into(), limit, ..open(Region::Shared.middle()) }
            }
            Base::Scratch(offset) if get(Scalar::Reg(Reg::FLAT_SCRATCH)).ok() == Some(WAVE_SCRATCH) => {
                private(get(offset)?, self.target.major() >= 12)
            }
            Base::Scratch(_) => return Err(FaultKind::ScratchNotSetUp.into()),
            Base::Buffer { resource, offset } => {
                let (low, high) = (get(Scalar::Reg(resource.part(0, 2)))?, get(Scalar::Reg(resource.part(2, 2)))?);
                let start = (low & ((1 << 48) - 1)) + get(offset)?;
                if low & SWIZZLE_ENABLE == 0 || high >> 32 & ADD_THREAD_ID == 0 {
                    return Ok(open(start));
                }
                // The lanes' words are interleaved, so a step of the base counts for all of them together.
                let lanes = u64::from(self.target.lanes());
                let frame = start.checked_sub(WAVE_SCRATCH).filter(|frame| frame % (4 * lanes) == 0);
                private(frame.ok_or(FaultKind::ScratchNotSetUp)? / lanes, self.target.major() >= 9)
            }
        })
    }

    #[inline(always)]
    fn transfer(&mut self, access: &Access, kind: TransferKind, address: u64, lane: usize, offset: u32) -> Result {
        let Some(place) = self.memory.place(address, access.size, lane) else {
            return self.load_last_bytes(access, kind, address, lane);
        };
        let (new, source) = match kind {
            TransferKind::Load { to, signed, field } => {
                let data = place.read();
                put(self.registers, to, lane, if signed { extend_sign(data, access.size) } else { data }, field);
                return Ok(());
            }
            TransferKind::Store { from, shift } => {
                let Data { bits, undefined } = take(self.registers, from, lane);
                (Data { bits: bits >> shift, undefined: undefined >> shift & all_bits(access.size) }, from)
            }
            TransferKind::Atomic { op, ty, operand, expected, old: result, flushes } => {
                let (old, value) = (place.read(), take(self.registers, operand, lane));
                let expected = expected.map_or(Data::default(), |expected| take(self.registers, expected, lane));
                let bits = atomic(op, ty, flushes, old.bits as u64, value.bits as u64, expected.bits as u64).into();
                let inherited = if op == AtomicOp::Swap { 0 } else { old.undefined | expected.undefined };
                if let Place::Buffer(_) = place {
                    self.stats.global_atomics += 1;
                    self.turn.polled |= result.is_some() && bits == old.bits;
                } else {
                    self.stats.shared_atomics += 1;
                }
                result.into_iter().for_each(|to| put(self.registers, to, lane, old, None));
                (Data { bits, undefined: if value.undefined | inherited == 0 { 0 } else { u128::MAX } }, operand)
            }
        };
        match place {
            Place::Constant(_) => return Err(self.memory.refusal(address, access.size).in_lane(lane)),
            Place::Buffer(_) if new.undefined != 0 => {
                return Err(FaultKind::Undefined { reg: source, sink: Sink::Buffer }.in_lane(lane));
            }
            Place::Buffer(bytes) => {
                write(bytes, new.bits);
                // What has returned a value is waited for as a load, and so has finished.
                if !matches!(kind, TransferKind::Atomic { old: Some(_), .. }) {
                    self.coherence.stored(self.wave, address, offset, access.route);
                }
            }
            Place::Local { bytes, defined_bits } => {
                write(bytes, new.bits);
                write(defined_bits, !new.undefined);
            }
        }
        Ok(())
    }

    /// A scalar load takes whole words, even of a buffer that ends within one. The rest of that word is undefined.
    #[cold]
    fn load_last_bytes(&mut self, access: &Access, kind: TransferKind, address: u64, lane: usize) -> Result {
        if let (TransferKind::Load { to, .. }, Route::Scalar, 4) = (kind, access.route, access.size) {
            for size in (1..4).rev() {
                if let Some(place) = self.memory.place(address, size, lane) {
                    put(self.registers, to, lane, Data { undefined: !all_bits(size), ..place.read() }, None);
                    return Ok(());
                }
            }
        }
        let kind = self.memory.refusal(address, access.size);
        Err(if access.route == Route::Scalar { kind.into() } else { kind.in_lane(lane) })
    }
}

#[cold]
fn refuse(access: &Access, window: &Window, within: u64) -> FaultKind {
    let address = if let Base::Shared = access.base { within } else { window.start.wrapping_add(within) };
    if address % access.alignment != 0 {
        return FaultKind::Misaligned { address, alignment: access.alignment as u32 };
    }
    let memory = "the shared memory that m0 allows".to_owned();
    FaultKind::OutOfBounds { memory, start: within as i64, size: access.size as u32, len: window.limit }
}

#[inline]
fn extend_sign(data: Data, size: usize) -> Data {
    let spare = 128 - 8 * size;
    let extend = |bits: u128| ((bits << spare) as i128 >> spare) as u128;
    Data { bits: extend(data.bits), undefined: extend(data.undefined) }
}

#[inline(always)]
fn take(registers: &Registers, from: Reg, lane: usize) -> Data {
    from.numbers().rev().map(|number| registers.word(number, lane)).fold(Data::default(), |data, (bits, undefined)| {
        Data { bits: data.bits << 32 | u128::from(bits), undefined: data.undefined << 32 | u128::from(undefined) }
    })
}

#[inline(always)]
fn put(registers: &mut Registers, to: Reg, lane: usize, mut data: Data, field: Option<(Field, Unused)>) {
    for number in to.numbers() {
        let mut word = (data.bits as u32, data.undefined as u32);
        if let Some((field, rest)) = field {
            let old = registers.word(number, lane);
            word = (field.insert(word.0, old.0, rest), field.insert(word.1, old.1, rest));
        }
        registers.set_word(number, lane, word);
        data = Data { bits: data.bits >> 32, undefined: data.undefined >> 32 };
    }
}
