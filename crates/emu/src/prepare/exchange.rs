//! Prepares the instructions that move values between lanes, and data-parallel primitives.

use gk_isa::{Dpp, DppControl, Inst, Opcode, Operand};

use super::{Preparer, Result, register, scalar, vector};
use crate::execute::exchange::{Addresses, Exchange, Inactive, Pattern};
use crate::execute::operand::LaneShuffle;
use crate::execute::{Compute, Effect};
use crate::fault::FaultKind;
use crate::undefined::Footprint;

impl Preparer {
    /// `None` for any other instruction.
    pub(super) fn exchange(&self, inst: &Inst) -> Result<Option<Effect>> {
        use Opcode::*;
        let ([result, _], [first, second, third, _]) = (inst.defs, inst.srcs);
        let number = |operand| vector(operand).map(|reg| usize::from(reg.number));
        let gather = |from, pattern, inactive| {
            Ok(Exchange::Gather { to: number(result)?, from: number(from)?, pattern, inactive })
        };
        let span = if self.target.bpermute_spans_wave() { self.target.lanes() as usize } else { 32 };
        let addresses = || number(first).map(|register| Addresses { register, offset: inst.mods.offset as u32, span });
        let exchange = match inst.opcode {
            VReadfirstlaneB32 => Exchange::ReadLane { to: register(result)?, from: number(first)?, lane: None },
            VReadlaneB32 => {
                Exchange::ReadLane { to: register(result)?, from: number(first)?, lane: Some(scalar(second)?) }
            }
            VWritelaneB32 => Exchange::WriteLane { to: number(result)?, value: scalar(first)?, lane: scalar(second)? },
            DsPermuteB32 => Exchange::Scatter { to: number(result)?, from: number(second)?, addresses: addresses()? },
            DsBpermuteB32 => gather(second, Pattern::Addressed(addresses()?), Inactive::Zero)?,
            DsSwizzleB32 if inst.mods.offset as u16 >= 0xc000 && self.target.major() >= 9 => {
                return Err(FaultKind::Unsupported("the rotating and FFT swizzles"));
            }
            DsSwizzleB32 => gather(first, Pattern::Swizzle(inst.mods.offset as u16), Inactive::Zero)?,
            VPermlane16B32 | VPermlanex16B32 => {
                let pattern = Pattern::Rows {
                    selectors: [scalar(second)?, scalar(third)?],
                    crossed: inst.opcode == VPermlanex16B32,
                };
                gather(
                    first,
                    pattern,
                    [Inactive::KeepOld, Inactive::Read, Inactive::Zero, Inactive::Read]
                        [usize::from(inst.mods.op_sel & 3)],
                )?
            }
            VPermlane64B32 if self.target.lanes() == 64 => gather(first, Pattern::OtherHalf, Inactive::Read)?,
            // It does nothing in a narrow wave.
            VPermlane64B32 => return self.alu(&Inst::new(VMovB32, &[result], &[result]), None).map(Some),
            _ => return Ok(None),
        };
        let numbers =
            |operands: &[Operand]| operands.iter().filter_map(|it| super::result(*it)).map(|reg| reg.number).collect();
        let kept = if result.is_vgpr() { result } else { Operand::None };
        let footprint = Footprint {
            inputs: numbers(&[first, second, third, kept]),
            outputs: numbers(&[result]),
            reads_inactive_lanes: true,
            ..Footprint::default()
        };
        Ok(Some(Effect::Compute(Compute::Exchange(exchange), footprint)))
    }
}

pub(super) fn lane_shuffle(dpp: Dpp) -> LaneShuffle {
    let enabled = (0..64).filter(|lane| dpp.row_mask >> (lane / 16) & dpp.bank_mask >> (lane / 4 % 4) & 1 != 0);
    LaneShuffle {
        from: std::array::from_fn(|lane| source_lane(dpp.control, lane as u8)),
        enabled: enabled.fold(0, |mask, lane| mask | 1 << lane),
        zero_fills: dpp.bound_ctrl,
        reads_inactive: dpp.fetch_inactive,
    }
}

fn source_lane(control: DppControl, lane: u8) -> Option<u8> {
    let (row, place) = (lane & !15, lane & 15);
    match control {
        DppControl::QuadPerm(pattern) => Some(lane & !3 | pattern >> (lane % 4 * 2) & 3),
        DppControl::RowShl(by) => (place + by < 16).then_some(lane + by),
        DppControl::RowShr(by) => place.checked_sub(by).map(|place| row + place),
        DppControl::RowRor(by) => Some(row | place.wrapping_sub(by) & 15),
        DppControl::WaveShl => (lane < 63).then_some(lane + 1),
        DppControl::WaveRol => Some((lane + 1) % 64),
        DppControl::WaveShr => lane.checked_sub(1),
        DppControl::WaveRor => Some((lane + 63) % 64),
        DppControl::RowMirror => Some(lane ^ 15),
        DppControl::RowHalfMirror => Some(lane ^ 7),
        DppControl::RowBcast15 => row.checked_sub(1),
        DppControl::RowBcast31 => (lane >= 32).then_some(31),
        DppControl::RowShare(place) => Some(row | place & 15),
        DppControl::RowXmask(mask) => Some(lane ^ mask & 15),
    }
}
