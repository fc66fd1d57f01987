//! Vector arithmetic on floats, and conversions.

use gk_isa::Opcode::{self, *};
use half::f16;

use super::Setting;
use super::float::{
    Float, NanRule, approximate, div_fixup, div_fmas, div_scale, fract, frexp, in_class, ldexp, mad, trigonometric,
};
use super::lanewise::{Lanewise, each};

pub(super) fn operation(opcode: Opcode, setting: Setting) -> Option<Lanewise> {
    let nan =
        if setting.ieee_mode && setting.target.major() < 12 { NanRule::PropagateSignalling } else { NanRule::Ignore };
    let reduced = setting.target.major() < 9;

    /// Each row names an operation's opcodes by the type that `$float` stands for in it.
    macro_rules! by_type {
        ($float:ident: $($($name:ident $ty:ident)|+ => $function:expr,)*) => {
            match opcode {
                $($($name => { type $float = $ty; each($function) })+)*
                _ => return conversion(opcode),
            }
        };
    }
    Some(by_type! { F:
        VAddF16 f16 | VAddF32 f32 | VAddF64 f64 => |a: F, b: F| a + b,
        VSubF16 f16 | VSubF32 f32 => |a: F, b: F| a - b,
        VSubrevF16 f16 | VSubrevF32 f32 => |a: F, b: F| b - a,
        VMulF16 f16 | VMulF32 f32 | VMulF64 f64 => |a: F, b: F| a * b,
        VFmaF16 f16 | VFmaF32 f32 | VFmaF64 f64 => F::fma,
        VMadF16 f16 | VMadF32 f32 => mad::<F>,
        VFmaMixloF16 f32 | VFmaMixhiF16 f32 => |a: F, b: F, c: F| f16::from_f32(a.fma(b, c)),
        VMadMixloF16 f32 | VMadMixhiF16 f32 => |a: F, b: F, c: F| f16::from_f32(mad(a, b, c)),

        VMinF16 f16 | VMinF32 f32 | VMinF64 f64 => move |a: F, b: F| nan.min(a, b),
        VMaxF16 f16 | VMaxF32 f32 | VMaxF64 f64 => move |a: F, b: F| nan.max(a, b),
        VMin3F16 f16 | VMin3F32 f32 => move |a: F, b: F, c: F| nan.min(nan.min(a, b), c),
        VMax3F16 f16 | VMax3F32 f32 => move |a: F, b: F, c: F| nan.max(nan.max(a, b), c),
        VMinimumF16 f16 | VMinimumF32 f32 | VMinimumF64 f64 => move |a: F, b: F| nan.minimum(a, b),
        VMaximumF16 f16 | VMaximumF32 f32 | VMaximumF64 f64 => move |a: F, b: F| nan.maximum(a, b),
        VMinimum3F16 f16 | VMinimum3F32 f32 => move |a: F, b: F, c: F| nan.minimum(nan.minimum(a, b), c),
        VMaximum3F16 f16 | VMaximum3F32 f32 => move |a: F, b: F, c: F| nan.maximum(nan.maximum(a, b), c),
        VMinmaxF16 f16 | VMinmaxF32 f32 => move |a: F, b: F, c: F| nan.max(nan.min(a, b), c),
        VMaxminF16 f16 | VMaxminF32 f32 => move |a: F, b: F, c: F| nan.min(nan.max(a, b), c),
        VMed3F16 f16 | VMed3F32 f32 => move |a: F, b: F, c: F| nan.median(a, b, c),
        VMinLegacyF32 f32 => |a: F, b: F| if a < b { a } else { b },
        VMaxLegacyF32 f32 => |a: F, b: F| if a >= b { a } else { b },

        VFloorF16 f16 | VFloorF32 f32 | VFloorF64 f64 => |a: F| a.map(f64::floor),
        VCeilF16 f16 | VCeilF32 f32 | VCeilF64 f64 => |a: F| a.map(f64::ceil),
        VTruncF16 f16 | VTruncF32 f32 | VTruncF64 f64 => |a: F| a.map(f64::trunc),
        VRndneF16 f16 | VRndneF32 f32 | VRndneF64 f64 => |a: F| a.map(f64::round_ties_even),
        VFractF16 f16 | VFractF32 f32 | VFractF64 f64 => fract::<F>,
        VFrexpMantF16 f16 | VFrexpMantF32 f32 | VFrexpMantF64 f64 => |a: F| frexp(a).0,
        VFrexpExpI32F32 f32 | VFrexpExpI32F64 f64 => |a: F| frexp(a).1,
        VFrexpExpI16F16 f16 => |a: F| frexp(a).1 as i16,
        VLdexpF32 f32 | VLdexpF64 f64 => ldexp::<F>,
        VLdexpF16 f16 => |a: F, exponent: i16| ldexp(a, exponent.into()),
        VCmpClassF16 f16 | VCmpClassF32 f32 | VCmpClassF64 f64 => |a: F, classes: u16| in_class(a, classes.into()),

        VRcpF16 f16 | VRcpF32 f32 | VRcpF64 f64 => |a: F| approximate(a, f64::recip),
        VSqrtF16 f16 | VSqrtF32 f32 | VSqrtF64 f64 => |a: F| approximate(a, f64::sqrt),
        VRsqF16 f16 | VRsqF32 f32 | VRsqF64 f64 => |a: F| approximate(a, |a| a.sqrt().recip()),
        VExpF16 f16 | VExpF32 f32 => |a: F| approximate(a, f64::exp2),
        VLogF16 f16 | VLogF32 f32 => |a: F| approximate(a, f64::log2),
        VSinF16 f16 | VSinF32 f32 => move |a: F| trigonometric(a, reduced, f64::sin),
        VCosF16 f16 | VCosF32 f32 => move |a: F| trigonometric(a, reduced, f64::cos),

        VDivScaleF32 f32 | VDivScaleF64 f64 => div_scale::<F>,
        VDivFmasF32 f32 | VDivFmasF64 f64 => div_fmas::<F>,
        VDivFixupF16 f16 | VDivFixupF32 f32 | VDivFixupF64 f64 => div_fixup::<F>,
    })
}

/// Like Rust's `as`, conversions to integers saturate and take NaN to zero.
fn conversion(opcode: Opcode) -> Option<Lanewise> {
    let byte = |index: u32| each(move |a: u32| f32::from((a >> (8 * index)) as u8));
    Some(match opcode {
        VCvtF32I32 => each(|a: i32| a as f32),
        VCvtF32U32 => each(|a: u32| a as f32),
        VCvtF64I32 => each(|a: i32| f64::from(a)),
        VCvtF64U32 => each(|a: u32| f64::from(a)),
        VCvtF16I16 => each(|a: i16| f16::from_f32(a.into())),
        VCvtF16U16 => each(|a: u16| f16::from_f32(a.into())),
        VCvtF32Ubyte0 => byte(0),
        VCvtF32Ubyte1 => byte(1),
        VCvtF32Ubyte2 => byte(2),
        VCvtF32Ubyte3 => byte(3),
        VCvtI32F32 => each(|a: f32| a as i32),
        VCvtU32F32 => each(|a: f32| a as u32),
        VCvtI32F64 => each(|a: f64| a as i32),
        VCvtU32F64 => each(|a: f64| a as u32),
        VCvtI16F16 => each(|a: f16| a.to_f32() as i16),
        VCvtU16F16 => each(|a: f16| a.to_f32() as u16),
        VCvtFlrI32F32 => each(|a: f32| a.floor() as i32),
        VCvtRpiI32F32 => each(|a: f32| (a.widen() + 0.5).floor() as i32),
        VCvtF16F32 => each(f16::from_f32),
        VCvtF32F16 => each(f16::to_f32),
        VCvtF32F64 => each(|a: f64| a as f32),
        VCvtF64F32 => each(f32::widen),
        VCvtPkrtzF16F32 => each(|a: f32, b: f32| half_toward_zero(a) | half_toward_zero(b) << 16),
        VPackB32F16 => each(|a: f16, b: f16| u32::from(a.to_bits()) | u32::from(b.to_bits()) << 16),
        VTrigPreopF64 => each(two_over_pi_segment),
        _ => return None,
    })
}

fn half_toward_zero(value: f32) -> u32 {
    let nearest = f16::from_f32(value);
    u32::from(nearest.to_bits()) - u32::from(nearest.to_f32().abs() > value.abs())
}

/// The fraction of 2/π, as far as the hardware has it.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9_836e_4e44_1529,
    0xfc27_57d1_f534_ddc0,
    0xdb62_9599_3c43_9041,
    0xfe51_63ab_debb_c561,
    0xb724_6e3a_424d_d2e0,
    0x0649_2eea_09d1_921c,
    0xfe1d_eb1c_b129_a73e,
    0xe882_35f5_2ebb_4484,
    0xe99c_7026_b45f_7e41,
    0x3991_d639_8353_39f4,
    0x9c84_5f8b_bdf9_283b,
    0x1ff8_97ff_de05_980f,
    0xef2f_118b_5a0a_6d1f,
    0x6d36_7ecf_27cb_09b7,
    0x4f46_3f66_9e5f_ea2d,
    0x7527_bac7_ebe5_f17b,
    0x3d07_39f7_8a52_92ea,
    0x6bfb_5fb1_1f8d_5d08,
    0x5603_3046_fc7b_0000,
];

/// The `segment`th 53 bits of 2/π, counted from the first that matter to an angle of this size.
fn two_over_pi_segment(angle: f64, segment: u32) -> f64 {
    let skipped = (segment % 32 * 53) as usize + (angle.exponent() - 1077).max(0) as usize;
    let word = |index: usize| u128::from(TWO_OVER_PI.get(index).copied().unwrap_or(0));
    let bits = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64) >> (128 - 53);
    ldexp(bits as f64, -53 - skipped as i32 + if angle.exponent() >= 1968 { 128 } else { 0 })
}
