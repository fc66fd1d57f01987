//! Finds the bytes that loads, stores and atomics reach. They take effect at once: the timeline keeps their results from
//! being used early.

use gk_isa::{Reg, Target};
use gk_launch::lanes;
use smallvec::SmallVec;

use super::Execution;
use super::transfer::{Reach, TransferKind};
use crate::abi::{ADD_THREAD_ID, SWIZZLE_ENABLE, WAVE_SCRATCH};
use crate::coherence::Route;
use crate::fault::{FaultKind, Result, Sink};
use crate::memory::{Contents, Region, read};
use crate::registers::Scalar;

pub(crate) struct Access {
    pub(crate) base: Base,
    /// Added to the base in each lane.
    pub(crate) vector: Option<Reg>,
    /// Two for a paired access.
    pub(crate) transfers: SmallVec<Transfer, 2>,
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
    #[inline(never)]
    pub(super) fn access(&mut self, access: &Access, offset: u32) -> Result {
        let active = self.registers.exec();
        if active == 0 && access.route != Route::Scalar {
            return Ok(());
        }
        let window = self.window(&access.base)?;
        self.turn.polled |= access.polls;
        if access.route == Route::Scalar {
            return access.transfers.iter().try_for_each(|transfer| self.load_scalar(access, &window, transfer));
        }
        if let Some(reg) = access.vector
            && let Some(lane) = lanes(self.registers.tainted_lanes(reg)).next()
        {
            return Err(FaultKind::Undefined { reg, sink: Sink::Address }.in_lane(lane));
        }
        let mut addresses = [0; 64];
        let addresses = &mut addresses[..self.target.lanes() as usize];
        for (word, number) in access.vector.into_iter().flat_map(Reg::numbers).enumerate() {
            addresses
                .iter_mut()
                .zip(self.registers.row(number))
                .for_each(|(to, &from)| *to |= u64::from(from) << (32 * word));
        }
        for transfer in &access.transfers {
            let bias = window.bias.wrapping_add_signed(transfer.offset);
            let address = |lane: usize| window.start.wrapping_add(addresses[lane].wrapping_add(bias) & window.mask);
            if self.coherence.may_object(self.wave, access.route) && !matches!(access.base, Base::Shared) {
                for lane in lanes(active) {
                    self.coherence.check(self.wave, address(lane), access.route).map_err(|kind| kind.in_lane(lane))?;
                }
            }
            let mut remaining = active;
            while remaining != 0 {
                remaining &= !self.transfer(access, transfer.kind, &window, remaining, address, offset)?;
            }
        }
        Ok(())
    }

    /// Serves those of the `wanted` lanes that reach the same memory as the first of them, and gives their mask.
    #[inline]
    fn transfer(
        &mut self,
        access: &Access,
        kind: TransferKind,
        window: &Window,
        wanted: u64,
        address: impl Fn(usize) -> u64,
        offset: u32,
    ) -> Result<u64> {
        let first = wanted.trailing_zeros() as usize;
        let Some(mut view) = self.memory.view(address(first)) else {
            return Err(self.refusal(access, window, address(first)).in_lane(first));
        };
        let fitting_starts = ((view.len as u64).min(window.limit) + 1).saturating_sub(access.size as u64);
        let mut reach = Reach { lanes: wanted, starts: [0; 64], size: access.size };
        for lane in lanes(wanted) {
            let start = address(lane).wrapping_sub(view.base);
            reach.starts[lane] = (start as usize).wrapping_add(lane * view.stride);
            if start >= fitting_starts || start & (access.alignment - 1) != 0 {
                reach.lanes &= !(1 << lane);
            }
        }
        let writes = !matches!(kind, TransferKind::Load { .. });
        if reach.lanes >> first & 1 == 0 || (writes && matches!(view.contents, Contents::Constant(_))) {
            return Err(self.refusal(access, window, address(first)).in_lane(first));
        }
        let changed = kind.run(self.registers, &mut view.contents, &reach)?;
        let is_buffer = matches!(view.contents, Contents::Buffer(_));
        let returns = matches!(kind, TransferKind::Atomic { old: Some(_), .. });
        if access.route == Route::Atomic {
            let count = if is_buffer { &mut self.stats.global_atomics } else { &mut self.stats.shared_atomics };
            *count += u64::from(reach.lanes.count_ones());
            self.turn.polled |= is_buffer && returns && !changed;
        }
        // What has returned a value is waited for as a load, and so has finished.
        if is_buffer && writes && !returns {
            self.coherence.stored(self.wave, lanes(reach.lanes).map(address), offset, access.route);
        }
        Ok(reach.lanes)
    }

    /// It takes whole words, even of a buffer that ends within one. The rest of that word is undefined.
    fn load_scalar(&mut self, access: &Access, window: &Window, transfer: &Transfer) -> Result {
        let TransferKind::Load { to, signed, .. } = transfer.kind else { return Ok(()) };
        let address = window.start.wrapping_add_signed(transfer.offset);
        if self.coherence.may_object(self.wave, Route::Scalar) {
            self.coherence.check(self.wave, address, Route::Scalar)?;
        }
        let loaded = self.memory.view(address).filter(|_| address.is_multiple_of(access.alignment)).and_then(|view| {
            let start = Some(address.wrapping_sub(view.base) as usize).filter(|&start| start < view.len)?;
            let size = access.size.min(view.len - start);
            (!matches!(view.contents, Contents::Local(_))).then(|| (read(view.contents.bytes(), start, size), size))
        });
        let Some((bits, size)) = loaded else { return Err(self.refusal(access, window, address).into()) };
        let undefined = if size < access.size { u32::MAX << (8 * size) } else { 0 };
        self.registers.set_word(to.number.into(), 0, (Reach::extend(bits, size, signed), undefined));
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
                let m0 = if self.target.shared_needs_m0() { get(Scalar::of(Reg::M0))? } else { u64::MAX };
                let limit = if m0 < Target::SHARED_BYTES.into() { m0 } else { u64::MAX };
                Window { mask: u32::MAX.into(), limit, ..open(Region::Shared.middle()) }
            }
            Base::Scratch(offset) if get(Scalar::of(Reg::FLAT_SCRATCH)).ok() == Some(WAVE_SCRATCH) => {
                private(get(offset)?, self.target.major() >= 12)
            }
            Base::Scratch(_) => return Err(FaultKind::ScratchNotSetUp.into()),
            Base::Buffer { resource, offset } => {
                let (low, high) = (get(Scalar::of(resource.part(0, 2)))?, get(Scalar::of(resource.part(2, 2)))?);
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

    #[cold]
    fn refusal(&mut self, access: &Access, window: &Window, address: u64) -> FaultKind {
        let within = address.wrapping_sub(window.start);
        if !address.is_multiple_of(access.alignment) {
            let address = if let Base::Shared = access.base { within } else { address };
            return FaultKind::Misaligned { address, alignment: access.alignment as u32 };
        }
        if within.saturating_add(access.size as u64) > window.limit {
            let memory = "the shared memory that m0 allows".to_owned();
            return FaultKind::OutOfBounds {
                memory,
                start: within as i64,
                size: access.size as u32,
                len: window.limit,
            };
        }
        self.memory.refusal(address, access.size)
    }
}
