//! Scalar arithmetic that has no vector twin. A flag in the result is SCC.

use gk_isa::Opcode::{self, *};
use half::f16;

use super::lanewise::{Lane, Lanewise, each};
use super::vector_integer::{bit_position, low_bits, sign_bits};

pub(super) fn operation(opcode: Opcode) -> Option<Lanewise> {
    Some(match opcode {
        SAddI32 => each(i32::overflowing_add),
        SSubI32 => each(i32::overflowing_sub),
        SAddU64 => each(u64::wrapping_add),
        SSubU64 => each(u64::wrapping_sub),
        SMulU64 => each(u64::wrapping_mul),
        SAbsI32 => each(|a: i32| nonzero(a.wrapping_abs())),
        SAbsdiffI32 => each(|a: i32, b: i32| nonzero(a.wrapping_sub(b).wrapping_abs())),
        SMinU32 => each(|a: u32, b: u32| (a.min(b), a < b)),
        SMinI32 => each(|a: i32, b: i32| (a.min(b), a < b)),
        SMaxU32 => each(|a: u32, b: u32| (a.max(b), a > b)),
        SMaxI32 => each(|a: i32, b: i32| (a.max(b), a > b)),
        SLshl1AddU32 => shift_and_add(1),
        SLshl2AddU32 => shift_and_add(2),
        SLshl3AddU32 => shift_and_add(3),
        SLshl4AddU32 => shift_and_add(4),
        SCselectB32 => each(|a: u32, b: u32, scc: bool| if scc { a } else { b }),
        SCselectB64 => each(|a: u64, b: u64, scc: bool| if scc { a } else { b }),

        SAndB32 | SOrB32 | SXorB32 | SAndn2B32 | SOrn2B32 | SNandB32 | SNorB32 | SXnorB32 | SAndn1SaveexecB32 => {
            logic::<u32>(opcode)
        }
        SAndB64 | SOrB64 | SXorB64 | SAndn2B64 | SOrn2B64 | SNandB64 | SNorB64 | SXnorB64 | SAndn1SaveexecB64 => {
            logic::<u64>(opcode)
        }
        SNotB32 => each(|a: u32| nonzero(!a)),
        SNotB64 => each(|a: u64| nonzero(!a)),
        SLshlB32 => each(|a: u32, n: u32| nonzero(a.wrapping_shl(n))),
        SLshlB64 => each(|a: u64, n: u32| nonzero(a.wrapping_shl(n))),
        SLshrB32 => each(|a: u32, n: u32| nonzero(a.wrapping_shr(n))),
        SLshrB64 => each(|a: u64, n: u32| nonzero(a.wrapping_shr(n))),
        SAshrI32 => each(|a: i32, n: u32| nonzero(a.wrapping_shr(n))),
        SAshrI64 => each(|a: i64, n: u32| nonzero(a.wrapping_shr(n))),

        SBfeU32 => each(|a: u32, field: u32| nonzero(extract(a.wrapping_shr(field).into(), field, false) as u32)),
        SBfeI32 => each(|a: i32, field: u32| nonzero(extract(a.wrapping_shr(field) as u64, field, true) as u32)),
        SBfeU64 => each(|a: u64, field: u32| nonzero(extract(a.wrapping_shr(field), field, false))),
        SBfeI64 => each(|a: i64, field: u32| nonzero(extract(a.wrapping_shr(field) as u64, field, true))),
        SBfmB64 => each(|width: u32, offset: u32| (1u64.wrapping_shl(width) - 1).wrapping_shl(offset)),
        SBrevB64 => each(u64::reverse_bits),
        SBcnt0I32B32 => each(|a: u32| nonzero(a.count_zeros())),
        SBcnt0I32B64 => each(|a: u64| nonzero(a.count_zeros())),
        SBcnt1I32B32 => each(|a: u32| nonzero(a.count_ones())),
        SBcnt1I32B64 => each(|a: u64| nonzero(a.count_ones())),
        SFf1I32B64 => each(|a: u64| bit_position(a.trailing_zeros(), 64)),
        SFlbitI32B64 => each(|a: u64| bit_position(a.leading_zeros(), 64)),
        SFlbitI32I64 => each(|a: i64| bit_position((a ^ a >> 63).leading_zeros(), 64)),
        SBitset0B32 => each(|bit: u32, old: u32| old & !1u32.wrapping_shl(bit)),
        SBitset0B64 => each(|bit: u32, old: u64| old & !1u64.wrapping_shl(bit)),
        SBitset1B32 => each(|bit: u32, old: u32| old | 1u32.wrapping_shl(bit)),
        SBitset1B64 => each(|bit: u32, old: u64| old | 1u64.wrapping_shl(bit)),
        SBitcmp0B32 => each(|a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 0),
        SBitcmp0B64 => each(|a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 0),
        SBitcmp1B32 => each(|a: u32, bit: u32| a.wrapping_shr(bit) & 1 == 1),
        SBitcmp1B64 => each(|a: u64, bit: u32| a.wrapping_shr(bit) & 1 == 1),

        SSextI32I8 => each(|a: u32| sign_bits(a, 8)),
        SPackLlB32B16 => each(|a: u32, b: u32| low_bits(a, 16) | b << 16),
        SPackLhB32B16 => each(|a: u32, b: u32| low_bits(a, 16) | b >> 16 << 16),
        SPackHlB32B16 => each(|a: u32, b: u32| a >> 16 | b << 16),
        SPackHhB32B16 => each(|a: u32, b: u32| a >> 16 | b >> 16 << 16),
        SCvtHiF32F16 => each(|a: u32| f16::from_bits((a >> 16) as u16).to_f32()),
        _ => return None,
    })
}

fn nonzero<T: Lane>(value: T) -> (T, bool) {
    (value, value.bits() != 0)
}

fn shift_and_add(shift: u32) -> Lanewise {
    each(move |a: u32, b: u32| {
        let sum = (u64::from(a) << shift) + u64::from(b);
        (sum as u32, sum >> 32 != 0)
    })
}

fn logic<T: Lane>(opcode: Opcode) -> Lanewise {
    let function: fn(u64, u64) -> u64 = match opcode {
        SAndB32 | SAndB64 => |a, b| a & b,
        SOrB32 | SOrB64 => |a, b| a | b,
        SXorB32 | SXorB64 => |a, b| a ^ b,
        SAndn2B32 | SAndn2B64 => |a, b| a & !b,
        SOrn2B32 | SOrn2B64 => |a, b| a | !b,
        SNandB32 | SNandB64 => |a, b| !(a & b),
        SNorB32 | SNorB64 => |a, b| !(a | b),
        SXnorB32 | SXnorB64 => |a, b| !(a ^ b),
        _ => |a, b| !a & b,
    };
    each(move |a: T, b: T| nonzero(T::of(function(a.bits(), b.bits()))))
}

/// The low bits of `shifted`, as many as bits 16 to 22 of `field` say.
fn extract(shifted: u64, field: u32, signed: bool) -> u64 {
    match 64u32.saturating_sub(field >> 16 & 0x7f) {
        64 => 0,
        spare if signed => ((shifted << spare) as i64 >> spare) as u64,
        spare => shifted << spare >> spare,
    }
}
