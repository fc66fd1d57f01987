//! The instruction table.
//!
//! A row is: the opcode, its first name, its class, definitions and sources, any traits and action, and then each
//! generation in which its format, number or name changes. Later generations inherit from earlier ones.

use crate::opcode::Code;
use crate::{Action, Bank, Class, Format, Generation, Info, Slot, Traits, Type};
use crate::{AtomicOp::*, Condition::*, Type::*};

const NONE: Slot = Slot { bank: Bank::None, ty: U32 };
const IMM: Slot = Slot { bank: Bank::Immediate, ty: U32 };
const LABEL: Slot = Slot { bank: Bank::Label, ty: U32 };
const MASK: Slot = s(Mask);

const fn s(ty: Type) -> Slot {
    Slot { bank: Bank::Scalar, ty }
}

const fn v(ty: Type) -> Slot {
    Slot { bank: Bank::Vector, ty }
}

const fn a(ty: Type) -> Slot {
    Slot { bank: Bank::Any, ty }
}

const fn padded<const N: usize>(slots: &[Slot]) -> [Slot; N] {
    let mut all = [NONE; N];
    all.split_at_mut(slots.len()).0.copy_from_slice(slots);
    all
}

const fn info(class: Class, defs: &[Slot], srcs: &[Slot], traits: u16, action: &[Action]) -> Info {
    Info {
        class,
        action: if let [action] = action { *action } else { Action::Other },
        traits: Traits(traits),
        def_count: defs.len() as u8,
        src_count: srcs.len() as u8,
        defs: padded(defs),
        srcs: padded(srcs),
    }
}

type Codes = [[Option<Code>; Opcode::COUNT]; Generation::ALL.len()];

const fn inherit(rows: [&[(Generation, Option<Code>)]; Opcode::COUNT]) -> Codes {
    let mut codes = [[None; Opcode::COUNT]; Generation::ALL.len()];
    let mut row = 0;
    while row < Opcode::COUNT {
        let (mut changes, mut code, mut generation) = (rows[row], None, 0);
        while generation < Generation::ALL.len() {
            if let [(since, changed), later @ ..] = changes
                && *since as usize == generation
            {
                (changes, code) = (later, *changed);
            }
            codes[generation][row] = code;
            generation += 1;
        }
        row += 1;
    }
    codes
}

macro_rules! code {
    (Gone) => {
        None
    };
    ($format:ident $number:literal) => {
        Some(Code { format: Format::$format, number: $number })
    };
}

/// The first name, and each later one with the generation that brought it.
type Names = (&'static str, &'static [(Generation, &'static str)]);

macro_rules! table {
    ($(
        $opcode:ident $name:literal $class:ident $defs:tt $srcs:tt $(+$trait:ident)* $(=> $action:ident $arguments:tt)?
        {$($since:ident $format:ident $($number:literal)? $(as $renamed:literal)?),*}
    )*) => {
        /// What an instruction does, whatever a generation calls it. Arithmetic has gfx9's names, and memory gfx11's.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Opcode { $($opcode,)* }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$opcode,)*];
            pub const COUNT: usize = Opcode::ALL.len();
        }

        pub(crate) static INFO: [Info; Opcode::COUNT] =
            [$(info(Class::$class, &$defs, &$srcs, 0 $(| Traits::$trait.0)*, &[$(Action::$action $arguments)?]),)*];
        pub(crate) static CODES: Codes = inherit([$(&[$((Generation::$since, code!($format $($number)?)),)*],)*]);
        pub(crate) static NAMES: [Names; Opcode::COUNT] = [$(($name, &[$($((Generation::$since, $renamed),)?)*]),)*];
    };
}

table! {
    // Becomes each generation's own waits
    WaitFor "wait_for" Wait [] [IMM] {}

    // Scalar, two sources
    SAddU32 "s_add_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx7 Sop2 0, Gfx12 Sop2 0 as "s_add_co_u32"}
    SSubU32 "s_sub_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx7 Sop2 1, Gfx12 Sop2 1 as "s_sub_co_u32"}
    SAddI32 "s_add_i32" Salu [s(I32)] [s(I32), s(I32)] +WRITES_SCC {Gfx7 Sop2 2, Gfx12 Sop2 2 as "s_add_co_i32"}
    SSubI32 "s_sub_i32" Salu [s(I32)] [s(I32), s(I32)] +WRITES_SCC {Gfx7 Sop2 3, Gfx12 Sop2 3 as "s_sub_co_i32"}
    SAddcU32 "s_addc_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC +READS_SCC
        {Gfx7 Sop2 4, Gfx12 Sop2 4 as "s_add_co_ci_u32"}
    SSubbU32 "s_subb_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC +READS_SCC
        {Gfx7 Sop2 5, Gfx12 Sop2 5 as "s_sub_co_ci_u32"}
    SMinI32 "s_min_i32" Salu [s(I32)] [s(I32), s(I32)] +WRITES_SCC {Gfx7 Sop2 6, Gfx11 Sop2 18}
    SMinU32 "s_min_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx7 Sop2 7, Gfx11 Sop2 19}
    SMaxI32 "s_max_i32" Salu [s(I32)] [s(I32), s(I32)] +WRITES_SCC {Gfx7 Sop2 8, Gfx11 Sop2 20}
    SMaxU32 "s_max_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx7 Sop2 9, Gfx11 Sop2 21}
    SCselectB32 "s_cselect_b32" Salu [s(U32)] [s(U32), s(U32)] +READS_SCC {Gfx7 Sop2 10, Gfx11 Sop2 48}
    SCselectB64 "s_cselect_b64" Salu [s(U64)] [s(U64), s(U64)] +READS_SCC {Gfx7 Sop2 11, Gfx11 Sop2 49}
    SAndB32 "s_and_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 14, Gfx8 Sop2 12, Gfx10 Sop2 14, Gfx11 Sop2 22}
    SAndB64 "s_and_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 15, Gfx8 Sop2 13, Gfx10 Sop2 15, Gfx11 Sop2 23}
    SOrB32 "s_or_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 16, Gfx8 Sop2 14, Gfx10 Sop2 16, Gfx11 Sop2 24}
    SOrB64 "s_or_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 17, Gfx8 Sop2 15, Gfx10 Sop2 17, Gfx11 Sop2 25}
    SXorB32 "s_xor_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 18, Gfx8 Sop2 16, Gfx10 Sop2 18, Gfx11 Sop2 26}
    SXorB64 "s_xor_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 19, Gfx8 Sop2 17, Gfx10 Sop2 19, Gfx11 Sop2 27}
    SAndn2B32 "s_andn2_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 20, Gfx8 Sop2 18, Gfx10 Sop2 20, Gfx11 Sop2 34 as "s_and_not1_b32"}
    SAndn2B64 "s_andn2_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 21, Gfx8 Sop2 19, Gfx10 Sop2 21, Gfx11 Sop2 35 as "s_and_not1_b64"}
    SOrn2B32 "s_orn2_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 22, Gfx8 Sop2 20, Gfx10 Sop2 22, Gfx11 Sop2 36 as "s_or_not1_b32"}
    SOrn2B64 "s_orn2_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 23, Gfx8 Sop2 21, Gfx10 Sop2 23, Gfx11 Sop2 37 as "s_or_not1_b64"}
    SNandB32 "s_nand_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 24, Gfx8 Sop2 22, Gfx10 Sop2 24, Gfx11 Sop2 28}
    SNandB64 "s_nand_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 25, Gfx8 Sop2 23, Gfx10 Sop2 25, Gfx11 Sop2 29}
    SNorB32 "s_nor_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 26, Gfx8 Sop2 24, Gfx10 Sop2 26, Gfx11 Sop2 30}
    SNorB64 "s_nor_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 27, Gfx8 Sop2 25, Gfx10 Sop2 27, Gfx11 Sop2 31}
    SXnorB32 "s_xnor_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 28, Gfx8 Sop2 26, Gfx10 Sop2 28, Gfx11 Sop2 32}
    SXnorB64 "s_xnor_b64" Salu [s(U64)] [s(U64), s(U64)] +WRITES_SCC
        {Gfx7 Sop2 29, Gfx8 Sop2 27, Gfx10 Sop2 29, Gfx11 Sop2 33}
    SLshlB32 "s_lshl_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 30, Gfx8 Sop2 28, Gfx10 Sop2 30, Gfx11 Sop2 8}
    SLshlB64 "s_lshl_b64" Salu [s(U64)] [s(U64), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 31, Gfx8 Sop2 29, Gfx10 Sop2 31, Gfx11 Sop2 9}
    SLshrB32 "s_lshr_b32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 32, Gfx8 Sop2 30, Gfx10 Sop2 32, Gfx11 Sop2 10}
    SLshrB64 "s_lshr_b64" Salu [s(U64)] [s(U64), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 33, Gfx8 Sop2 31, Gfx10 Sop2 33, Gfx11 Sop2 11}
    SAshrI32 "s_ashr_i32" Salu [s(I32)] [s(I32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 34, Gfx8 Sop2 32, Gfx10 Sop2 34, Gfx11 Sop2 12}
    SAshrI64 "s_ashr_i64" Salu [s(I64)] [s(I64), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 35, Gfx8 Sop2 33, Gfx10 Sop2 35, Gfx11 Sop2 13}
    SBfmB32 "s_bfm_b32" Salu [s(U32)] [s(U32), s(U32)] {Gfx7 Sop2 36, Gfx8 Sop2 34, Gfx10 Sop2 36, Gfx11 Sop2 42}
    SBfmB64 "s_bfm_b64" Salu [s(U64)] [s(U32), s(U32)] {Gfx7 Sop2 37, Gfx8 Sop2 35, Gfx10 Sop2 37, Gfx11 Sop2 43}
    SMulI32 "s_mul_i32" Salu [s(I32)] [s(I32), s(I32)] {Gfx7 Sop2 38, Gfx8 Sop2 36, Gfx10 Sop2 38, Gfx11 Sop2 44}
    SBfeU32 "s_bfe_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 39, Gfx8 Sop2 37, Gfx10 Sop2 39, Gfx11 Sop2 38}
    SBfeI32 "s_bfe_i32" Salu [s(I32)] [s(I32), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 40, Gfx8 Sop2 38, Gfx10 Sop2 40, Gfx11 Sop2 39}
    SBfeU64 "s_bfe_u64" Salu [s(U64)] [s(U64), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 41, Gfx8 Sop2 39, Gfx10 Sop2 41, Gfx11 Sop2 40}
    SBfeI64 "s_bfe_i64" Salu [s(I64)] [s(I64), s(U32)] +WRITES_SCC
        {Gfx7 Sop2 42, Gfx8 Sop2 40, Gfx10 Sop2 42, Gfx11 Sop2 41}
    SAbsdiffI32 "s_absdiff_i32" Salu [s(I32)] [s(I32), s(I32)] +WRITES_SCC
        {Gfx7 Sop2 44, Gfx8 Sop2 42, Gfx10 Sop2 44, Gfx11 Sop2 6}
    SMulHiU32 "s_mul_hi_u32" Salu [s(U32)] [s(U32), s(U32)] {Gfx9 Sop2 44, Gfx10 Sop2 53, Gfx11 Sop2 45}
    SMulHiI32 "s_mul_hi_i32" Salu [s(I32)] [s(I32), s(I32)] {Gfx9 Sop2 45, Gfx10 Sop2 54, Gfx11 Sop2 46}
    SLshl1AddU32 "s_lshl1_add_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx9 Sop2 46, Gfx11 Sop2 14}
    SLshl2AddU32 "s_lshl2_add_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx9 Sop2 47, Gfx11 Sop2 15}
    SLshl3AddU32 "s_lshl3_add_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx9 Sop2 48, Gfx11 Sop2 16}
    SLshl4AddU32 "s_lshl4_add_u32" Salu [s(U32)] [s(U32), s(U32)] +WRITES_SCC {Gfx9 Sop2 49, Gfx11 Sop2 17}
    SPackLlB32B16 "s_pack_ll_b32_b16" Salu [s(U32)] [s(U32), s(U32)] {Gfx9 Sop2 50}
    SPackLhB32B16 "s_pack_lh_b32_b16" Salu [s(U32)] [s(U32), s(U32)] {Gfx9 Sop2 51}
    SPackHhB32B16 "s_pack_hh_b32_b16" Salu [s(U32)] [s(U32), s(U32)] {Gfx9 Sop2 52}
    SPackHlB32B16 "s_pack_hl_b32_b16" Salu [s(U32)] [s(U32), s(U32)] {Gfx11 Sop2 53}
    SAddF32 "s_add_f32" Salu [s(F32)] [s(F32), s(F32)] {Gfx115 Sop2 64}
    SSubF32 "s_sub_f32" Salu [s(F32)] [s(F32), s(F32)] {Gfx115 Sop2 65}
    SMinF32 "s_min_f32" Salu [s(F32)] [s(F32), s(F32)] {Gfx115 Sop2 66, Gfx12 Sop2 66 as "s_min_num_f32"}
    SMaxF32 "s_max_f32" Salu [s(F32)] [s(F32), s(F32)] {Gfx115 Sop2 67, Gfx12 Sop2 67 as "s_max_num_f32"}
    SMulF32 "s_mul_f32" Salu [s(F32)] [s(F32), s(F32)] {Gfx115 Sop2 68}
    SFmaakF32 "s_fmaak_f32" Salu [s(F32)] [s(F32), s(F32), s(F32)] {Gfx115 Sop2 69}
    SFmamkF32 "s_fmamk_f32" Salu [s(F32)] [s(F32), s(F32), s(F32)] {Gfx115 Sop2 70}
    SFmacF32 "s_fmac_f32" Salu [s(F32)] [s(F32), s(F32), s(F32)] +TIED {Gfx115 Sop2 71}
    SCvtPkrtzF16F32 "s_cvt_pk_rtz_f16_f32" Salu [s(U32)] [s(F32), s(F32)] {Gfx115 Sop2 72}
    SAddF16 "s_add_f16" Salu [s(F16)] [s(F16), s(F16)] {Gfx115 Sop2 73}
    SSubF16 "s_sub_f16" Salu [s(F16)] [s(F16), s(F16)] {Gfx115 Sop2 74}
    SMinF16 "s_min_f16" Salu [s(F16)] [s(F16), s(F16)] {Gfx115 Sop2 75, Gfx12 Sop2 75 as "s_min_num_f16"}
    SMaxF16 "s_max_f16" Salu [s(F16)] [s(F16), s(F16)] {Gfx115 Sop2 76, Gfx12 Sop2 76 as "s_max_num_f16"}
    SMulF16 "s_mul_f16" Salu [s(F16)] [s(F16), s(F16)] {Gfx115 Sop2 77}
    SFmacF16 "s_fmac_f16" Salu [s(F16)] [s(F16), s(F16), s(F16)] +TIED {Gfx115 Sop2 78}
    SMinimumF32 "s_minimum_f32" Salu [s(F32)] [s(F32), s(F32)] {Gfx12 Sop2 79}
    SMaximumF32 "s_maximum_f32" Salu [s(F32)] [s(F32), s(F32)] {Gfx12 Sop2 80}
    SMinimumF16 "s_minimum_f16" Salu [s(F16)] [s(F16), s(F16)] {Gfx12 Sop2 81}
    SMaximumF16 "s_maximum_f16" Salu [s(F16)] [s(F16), s(F16)] {Gfx12 Sop2 82}
    SAddU64 "s_add_nc_u64" Salu [s(U64)] [s(U64), s(U64)] {Gfx12 Sop2 83}
    SSubU64 "s_sub_nc_u64" Salu [s(U64)] [s(U64), s(U64)] {Gfx12 Sop2 84}
    SMulU64 "s_mul_u64" Salu [s(U64)] [s(U64), s(U64)] {Gfx12 Sop2 85}

    // Scalar, with a 16-bit constant
    SMovkI32 "s_movk_i32" Salu [s(I32)] [IMM] {Gfx7 Sopk 0}
    SCmpkEqI32 "s_cmpk_eq_i32" Salu [] [s(I32), IMM] +WRITES_SCC => Compare(Eq)
        {Gfx7 Sopk 3, Gfx8 Sopk 2, Gfx10 Sopk 3, Gfx12 Gone}
    SCmpkLgI32 "s_cmpk_lg_i32" Salu [] [s(I32), IMM] +WRITES_SCC => Compare(Lg)
        {Gfx7 Sopk 4, Gfx8 Sopk 3, Gfx10 Sopk 4, Gfx12 Gone}
    SCmpkGtI32 "s_cmpk_gt_i32" Salu [] [s(I32), IMM] +WRITES_SCC => Compare(Gt)
        {Gfx7 Sopk 5, Gfx8 Sopk 4, Gfx10 Sopk 5, Gfx12 Gone}
    SCmpkGeI32 "s_cmpk_ge_i32" Salu [] [s(I32), IMM] +WRITES_SCC => Compare(Ge)
        {Gfx7 Sopk 6, Gfx8 Sopk 5, Gfx10 Sopk 6, Gfx12 Gone}
    SCmpkLtI32 "s_cmpk_lt_i32" Salu [] [s(I32), IMM] +WRITES_SCC => Compare(Lt)
        {Gfx7 Sopk 7, Gfx8 Sopk 6, Gfx10 Sopk 7, Gfx12 Gone}
    SCmpkLeI32 "s_cmpk_le_i32" Salu [] [s(I32), IMM] +WRITES_SCC => Compare(Le)
        {Gfx7 Sopk 8, Gfx8 Sopk 7, Gfx10 Sopk 8, Gfx12 Gone}
    SCmpkEqU32 "s_cmpk_eq_u32" Salu [] [s(U32), IMM] +WRITES_SCC => Compare(Eq)
        {Gfx7 Sopk 9, Gfx8 Sopk 8, Gfx10 Sopk 9, Gfx12 Gone}
    SCmpkLgU32 "s_cmpk_lg_u32" Salu [] [s(U32), IMM] +WRITES_SCC => Compare(Lg)
        {Gfx7 Sopk 10, Gfx8 Sopk 9, Gfx10 Sopk 10, Gfx12 Gone}
    SCmpkGtU32 "s_cmpk_gt_u32" Salu [] [s(U32), IMM] +WRITES_SCC => Compare(Gt)
        {Gfx7 Sopk 11, Gfx8 Sopk 10, Gfx10 Sopk 11, Gfx12 Gone}
    SCmpkGeU32 "s_cmpk_ge_u32" Salu [] [s(U32), IMM] +WRITES_SCC => Compare(Ge)
        {Gfx7 Sopk 12, Gfx8 Sopk 11, Gfx10 Sopk 12, Gfx12 Gone}
    SCmpkLtU32 "s_cmpk_lt_u32" Salu [] [s(U32), IMM] +WRITES_SCC => Compare(Lt)
        {Gfx7 Sopk 13, Gfx8 Sopk 12, Gfx10 Sopk 13, Gfx12 Gone}
    SCmpkLeU32 "s_cmpk_le_u32" Salu [] [s(U32), IMM] +WRITES_SCC => Compare(Le)
        {Gfx7 Sopk 14, Gfx8 Sopk 13, Gfx10 Sopk 14, Gfx12 Gone}
    SAddkI32 "s_addk_i32" Salu [s(I32)] [s(I32), IMM] +WRITES_SCC +TIED
        {Gfx7 Sopk 15, Gfx8 Sopk 14, Gfx10 Sopk 15, Gfx12 Sopk 15 as "s_addk_co_i32"}
    SMulkI32 "s_mulk_i32" Salu [s(I32)] [s(I32), IMM] +TIED {Gfx7 Sopk 16, Gfx8 Sopk 15, Gfx10 Sopk 16}
    SGetregB32 "s_getreg_b32" Salu [s(U32)] [IMM] {Gfx7 Sopk 18, Gfx8 Sopk 17, Gfx10 Sopk 18, Gfx11 Sopk 17}
    SSetregB32 "s_setreg_b32" Salu [] [IMM, s(U32)] {Gfx7 Sopk 19, Gfx8 Sopk 18, Gfx10 Sopk 19, Gfx11 Sopk 18}
    SSetregImm32B32 "s_setreg_imm32_b32" Salu [] [IMM, s(U32)]
        {Gfx7 Sopk 21, Gfx8 Sopk 20, Gfx10 Sopk 21, Gfx11 Sopk 19}
    SWaitcntVscnt "s_waitcnt_vscnt" Wait [] [IMM] {Gfx10 Sopk 23, Gfx11 Sopk 24, Gfx12 Gone}

    // Scalar, one source
    SMovB32 "s_mov_b32" Salu [s(U32)] [s(U32)] {Gfx7 Sop1 3, Gfx8 Sop1 0, Gfx10 Sop1 3, Gfx11 Sop1 0}
    SMovB64 "s_mov_b64" Salu [s(U64)] [s(U64)] {Gfx7 Sop1 4, Gfx8 Sop1 1, Gfx10 Sop1 4, Gfx11 Sop1 1}
    SNotB32 "s_not_b32" Salu [s(U32)] [s(U32)] +WRITES_SCC {Gfx7 Sop1 7, Gfx8 Sop1 4, Gfx10 Sop1 7, Gfx11 Sop1 30}
    SNotB64 "s_not_b64" Salu [s(U64)] [s(U64)] +WRITES_SCC {Gfx7 Sop1 8, Gfx8 Sop1 5, Gfx10 Sop1 8, Gfx11 Sop1 31}
    SBrevB32 "s_brev_b32" Salu [s(U32)] [s(U32)] {Gfx7 Sop1 11, Gfx8 Sop1 8, Gfx10 Sop1 11, Gfx11 Sop1 4}
    SBrevB64 "s_brev_b64" Salu [s(U64)] [s(U64)] {Gfx7 Sop1 12, Gfx8 Sop1 9, Gfx10 Sop1 12, Gfx11 Sop1 5}
    SBcnt0I32B32 "s_bcnt0_i32_b32" Salu [s(I32)] [s(U32)] +WRITES_SCC
        {Gfx7 Sop1 13, Gfx8 Sop1 10, Gfx10 Sop1 13, Gfx11 Sop1 22}
    SBcnt0I32B64 "s_bcnt0_i32_b64" Salu [s(I32)] [s(U64)] +WRITES_SCC
        {Gfx7 Sop1 14, Gfx8 Sop1 11, Gfx10 Sop1 14, Gfx11 Sop1 23}
    SBcnt1I32B32 "s_bcnt1_i32_b32" Salu [s(I32)] [s(U32)] +WRITES_SCC
        {Gfx7 Sop1 15, Gfx8 Sop1 12, Gfx10 Sop1 15, Gfx11 Sop1 24}
    SBcnt1I32B64 "s_bcnt1_i32_b64" Salu [s(I32)] [s(U64)] +WRITES_SCC
        {Gfx7 Sop1 16, Gfx8 Sop1 13, Gfx10 Sop1 16, Gfx11 Sop1 25}
    SFf1I32B32 "s_ff1_i32_b32" Salu [s(I32)] [s(U32)]
        {Gfx7 Sop1 19, Gfx8 Sop1 16, Gfx10 Sop1 19, Gfx11 Sop1 8 as "s_ctz_i32_b32"}
    SFf1I32B64 "s_ff1_i32_b64" Salu [s(I32)] [s(U64)]
        {Gfx7 Sop1 20, Gfx8 Sop1 17, Gfx10 Sop1 20, Gfx11 Sop1 9 as "s_ctz_i32_b64"}
    SFlbitI32B32 "s_flbit_i32_b32" Salu [s(I32)] [s(U32)]
        {Gfx7 Sop1 21, Gfx8 Sop1 18, Gfx10 Sop1 21, Gfx11 Sop1 10 as "s_clz_i32_u32"}
    SFlbitI32B64 "s_flbit_i32_b64" Salu [s(I32)] [s(U64)]
        {Gfx7 Sop1 22, Gfx8 Sop1 19, Gfx10 Sop1 22, Gfx11 Sop1 11 as "s_clz_i32_u64"}
    SFlbitI32 "s_flbit_i32" Salu [s(I32)] [s(I32)]
        {Gfx7 Sop1 23, Gfx8 Sop1 20, Gfx10 Sop1 23, Gfx11 Sop1 12 as "s_cls_i32"}
    SFlbitI32I64 "s_flbit_i32_i64" Salu [s(I32)] [s(I64)]
        {Gfx7 Sop1 24, Gfx8 Sop1 21, Gfx10 Sop1 24, Gfx11 Sop1 13 as "s_cls_i32_i64"}
    SSextI32I8 "s_sext_i32_i8" Salu [s(I32)] [s(I32)] {Gfx7 Sop1 25, Gfx8 Sop1 22, Gfx10 Sop1 25, Gfx11 Sop1 14}
    SSextI32I16 "s_sext_i32_i16" Salu [s(I32)] [s(I32)] {Gfx7 Sop1 26, Gfx8 Sop1 23, Gfx10 Sop1 26, Gfx11 Sop1 15}
    SBitset0B32 "s_bitset0_b32" Salu [s(U32)] [s(U32), s(U32)] +TIED
        {Gfx7 Sop1 27, Gfx8 Sop1 24, Gfx10 Sop1 27, Gfx11 Sop1 16}
    SBitset0B64 "s_bitset0_b64" Salu [s(U64)] [s(U32), s(U64)] +TIED
        {Gfx7 Sop1 28, Gfx8 Sop1 25, Gfx10 Sop1 28, Gfx11 Sop1 17}
    SBitset1B32 "s_bitset1_b32" Salu [s(U32)] [s(U32), s(U32)] +TIED
        {Gfx7 Sop1 29, Gfx8 Sop1 26, Gfx10 Sop1 29, Gfx11 Sop1 18}
    SBitset1B64 "s_bitset1_b64" Salu [s(U64)] [s(U32), s(U64)] +TIED
        {Gfx7 Sop1 30, Gfx8 Sop1 27, Gfx10 Sop1 30, Gfx11 Sop1 19}
    SGetpcB64 "s_getpc_b64" Salu [s(U64)] [] {Gfx7 Sop1 31, Gfx8 Sop1 28, Gfx10 Sop1 31, Gfx11 Sop1 71}
    SSetpcB64 "s_setpc_b64" Branch [] [s(U64)] {Gfx7 Sop1 32, Gfx8 Sop1 29, Gfx10 Sop1 32, Gfx11 Sop1 72}
    SAndSaveexecB64 "s_and_saveexec_b64" Salu [s(U64)] [s(U64)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx7 Sop1 36, Gfx8 Sop1 32, Gfx10 Sop1 36, Gfx11 Sop1 33}
    SOrSaveexecB64 "s_or_saveexec_b64" Salu [s(U64)] [s(U64)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx7 Sop1 37, Gfx8 Sop1 33, Gfx10 Sop1 37, Gfx11 Sop1 35}
    SXorSaveexecB64 "s_xor_saveexec_b64" Salu [s(U64)] [s(U64)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx7 Sop1 38, Gfx8 Sop1 34, Gfx10 Sop1 38, Gfx11 Sop1 37}
    SAndn2SaveexecB64 "s_andn2_saveexec_b64" Salu [s(U64)] [s(U64)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx7 Sop1 39, Gfx8 Sop1 35, Gfx10 Sop1 39, Gfx11 Sop1 49 as "s_and_not1_saveexec_b64"}
    SOrn2SaveexecB64 "s_orn2_saveexec_b64" Salu [s(U64)] [s(U64)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx7 Sop1 40, Gfx8 Sop1 36, Gfx10 Sop1 40, Gfx11 Sop1 51 as "s_or_not1_saveexec_b64"}
    SMovrelsB32 "s_movrels_b32" Salu [s(U32)] [s(U32)] +READS_M0
        {Gfx7 Sop1 46, Gfx8 Sop1 42, Gfx10 Sop1 46, Gfx11 Sop1 64}
    SMovrelsB64 "s_movrels_b64" Salu [s(U64)] [s(U64)] +READS_M0
        {Gfx7 Sop1 47, Gfx8 Sop1 43, Gfx10 Sop1 47, Gfx11 Sop1 65}
    SMovreldB32 "s_movreld_b32" Salu [s(U32)] [s(U32)] +READS_M0
        {Gfx7 Sop1 48, Gfx8 Sop1 44, Gfx10 Sop1 48, Gfx11 Sop1 66}
    SMovreldB64 "s_movreld_b64" Salu [s(U64)] [s(U64)] +READS_M0
        {Gfx7 Sop1 49, Gfx8 Sop1 45, Gfx10 Sop1 49, Gfx11 Sop1 67}
    SAbsI32 "s_abs_i32" Salu [s(I32)] [s(I32)] +WRITES_SCC {Gfx7 Sop1 52, Gfx8 Sop1 48, Gfx10 Sop1 52, Gfx11 Sop1 21}
    SAndn1SaveexecB64 "s_andn1_saveexec_b64" Salu [s(U64)] [s(U64)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx9 Sop1 51, Gfx10 Sop1 55, Gfx11 Sop1 45 as "s_and_not0_saveexec_b64"}
    SAndSaveexecB32 "s_and_saveexec_b32" Salu [s(U32)] [s(U32)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx10 Sop1 60, Gfx11 Sop1 32}
    SOrSaveexecB32 "s_or_saveexec_b32" Salu [s(U32)] [s(U32)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx10 Sop1 61, Gfx11 Sop1 34}
    SXorSaveexecB32 "s_xor_saveexec_b32" Salu [s(U32)] [s(U32)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx10 Sop1 62, Gfx11 Sop1 36}
    SAndn2SaveexecB32 "s_andn2_saveexec_b32" Salu [s(U32)] [s(U32)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx10 Sop1 63, Gfx11 Sop1 48 as "s_and_not1_saveexec_b32"}
    SOrn2SaveexecB32 "s_orn2_saveexec_b32" Salu [s(U32)] [s(U32)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx10 Sop1 64, Gfx11 Sop1 50 as "s_or_not1_saveexec_b32"}
    SAndn1SaveexecB32 "s_andn1_saveexec_b32" Salu [s(U32)] [s(U32)] +WRITES_SCC +READS_EXEC +WRITES_EXEC
        {Gfx10 Sop1 68, Gfx11 Sop1 44 as "s_and_not0_saveexec_b32"}
    SCeilF32 "s_ceil_f32" Salu [s(F32)] [s(F32)] {Gfx115 Sop1 96}
    SFloorF32 "s_floor_f32" Salu [s(F32)] [s(F32)] {Gfx115 Sop1 97}
    STruncF32 "s_trunc_f32" Salu [s(F32)] [s(F32)] {Gfx115 Sop1 98}
    SRndneF32 "s_rndne_f32" Salu [s(F32)] [s(F32)] {Gfx115 Sop1 99}
    SCvtF32I32 "s_cvt_f32_i32" Salu [s(F32)] [s(I32)] {Gfx115 Sop1 100}
    SCvtF32U32 "s_cvt_f32_u32" Salu [s(F32)] [s(U32)] {Gfx115 Sop1 101}
    SCvtI32F32 "s_cvt_i32_f32" Salu [s(I32)] [s(F32)] {Gfx115 Sop1 102}
    SCvtU32F32 "s_cvt_u32_f32" Salu [s(U32)] [s(F32)] {Gfx115 Sop1 103}
    SCvtF16F32 "s_cvt_f16_f32" Salu [s(F16)] [s(F32)] {Gfx115 Sop1 104}
    SCvtF32F16 "s_cvt_f32_f16" Salu [s(F32)] [s(F16)] {Gfx115 Sop1 105}
    SCvtHiF32F16 "s_cvt_hi_f32_f16" Salu [s(F32)] [s(U32)] {Gfx115 Sop1 106}
    SCeilF16 "s_ceil_f16" Salu [s(F16)] [s(F16)] {Gfx115 Sop1 107}
    SFloorF16 "s_floor_f16" Salu [s(F16)] [s(F16)] {Gfx115 Sop1 108}
    STruncF16 "s_trunc_f16" Salu [s(F16)] [s(F16)] {Gfx115 Sop1 109}
    SRndneF16 "s_rndne_f16" Salu [s(F16)] [s(F16)] {Gfx115 Sop1 110}
    SBarrierSignal "s_barrier_signal" Barrier [] [s(U32)] {Gfx12 Sop1 78}

    // Scalar comparisons
    SCmpEqI32 "s_cmp_eq_i32" Salu [] [s(I32), s(I32)] +WRITES_SCC => Compare(Eq) {Gfx7 Sopc 0}
    SCmpLgI32 "s_cmp_lg_i32" Salu [] [s(I32), s(I32)] +WRITES_SCC => Compare(Lg) {Gfx7 Sopc 1}
    SCmpGtI32 "s_cmp_gt_i32" Salu [] [s(I32), s(I32)] +WRITES_SCC => Compare(Gt) {Gfx7 Sopc 2}
    SCmpGeI32 "s_cmp_ge_i32" Salu [] [s(I32), s(I32)] +WRITES_SCC => Compare(Ge) {Gfx7 Sopc 3}
    SCmpLtI32 "s_cmp_lt_i32" Salu [] [s(I32), s(I32)] +WRITES_SCC => Compare(Lt) {Gfx7 Sopc 4}
    SCmpLeI32 "s_cmp_le_i32" Salu [] [s(I32), s(I32)] +WRITES_SCC => Compare(Le) {Gfx7 Sopc 5}
    SCmpEqU32 "s_cmp_eq_u32" Salu [] [s(U32), s(U32)] +WRITES_SCC => Compare(Eq) {Gfx7 Sopc 6}
    SCmpLgU32 "s_cmp_lg_u32" Salu [] [s(U32), s(U32)] +WRITES_SCC => Compare(Lg) {Gfx7 Sopc 7}
    SCmpGtU32 "s_cmp_gt_u32" Salu [] [s(U32), s(U32)] +WRITES_SCC => Compare(Gt) {Gfx7 Sopc 8}
    SCmpGeU32 "s_cmp_ge_u32" Salu [] [s(U32), s(U32)] +WRITES_SCC => Compare(Ge) {Gfx7 Sopc 9}
    SCmpLtU32 "s_cmp_lt_u32" Salu [] [s(U32), s(U32)] +WRITES_SCC => Compare(Lt) {Gfx7 Sopc 10}
    SCmpLeU32 "s_cmp_le_u32" Salu [] [s(U32), s(U32)] +WRITES_SCC => Compare(Le) {Gfx7 Sopc 11}
    SBitcmp0B32 "s_bitcmp0_b32" Salu [] [s(U32), s(U32)] +WRITES_SCC {Gfx7 Sopc 12}
    SBitcmp1B32 "s_bitcmp1_b32" Salu [] [s(U32), s(U32)] +WRITES_SCC {Gfx7 Sopc 13}
    SBitcmp0B64 "s_bitcmp0_b64" Salu [] [s(U64), s(U32)] +WRITES_SCC {Gfx7 Sopc 14}
    SBitcmp1B64 "s_bitcmp1_b64" Salu [] [s(U64), s(U32)] +WRITES_SCC {Gfx7 Sopc 15}
    SSetGprIdxOn "s_set_gpr_idx_on" Salu [] [s(U32), IMM] +READS_M0 +WRITES_M0 {Gfx8 Sopc 17, Gfx10 Gone}
    SCmpEqU64 "s_cmp_eq_u64" Salu [] [s(U64), s(U64)] +WRITES_SCC => Compare(Eq) {Gfx8 Sopc 18, Gfx11 Sopc 16}
    SCmpLgU64 "s_cmp_lg_u64" Salu [] [s(U64), s(U64)] +WRITES_SCC => Compare(Lg) {Gfx8 Sopc 19, Gfx11 Sopc 17}
    SCmpLtF32 "s_cmp_lt_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Lt) {Gfx115 Sopc 65}
    SCmpEqF32 "s_cmp_eq_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Eq) {Gfx115 Sopc 66}
    SCmpLeF32 "s_cmp_le_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Le) {Gfx115 Sopc 67}
    SCmpGtF32 "s_cmp_gt_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Gt) {Gfx115 Sopc 68}
    SCmpLgF32 "s_cmp_lg_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Lg) {Gfx115 Sopc 69}
    SCmpGeF32 "s_cmp_ge_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Ge) {Gfx115 Sopc 70}
    SCmpOF32 "s_cmp_o_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(O) {Gfx115 Sopc 71}
    SCmpUF32 "s_cmp_u_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(U) {Gfx115 Sopc 72}
    SCmpNgeF32 "s_cmp_nge_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Nge) {Gfx115 Sopc 73}
    SCmpNlgF32 "s_cmp_nlg_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Nlg) {Gfx115 Sopc 74}
    SCmpNgtF32 "s_cmp_ngt_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Ngt) {Gfx115 Sopc 75}
    SCmpNleF32 "s_cmp_nle_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Nle) {Gfx115 Sopc 76}
    SCmpNeqF32 "s_cmp_neq_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Neq) {Gfx115 Sopc 77}
    SCmpNltF32 "s_cmp_nlt_f32" Salu [] [s(F32), s(F32)] +WRITES_SCC => Compare(Nlt) {Gfx115 Sopc 78}
    SCmpLtF16 "s_cmp_lt_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Lt) {Gfx115 Sopc 81}
    SCmpEqF16 "s_cmp_eq_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Eq) {Gfx115 Sopc 82}
    SCmpLeF16 "s_cmp_le_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Le) {Gfx115 Sopc 83}
    SCmpGtF16 "s_cmp_gt_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Gt) {Gfx115 Sopc 84}
    SCmpLgF16 "s_cmp_lg_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Lg) {Gfx115 Sopc 85}
    SCmpGeF16 "s_cmp_ge_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Ge) {Gfx115 Sopc 86}
    SCmpOF16 "s_cmp_o_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(O) {Gfx115 Sopc 87}
    SCmpUF16 "s_cmp_u_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(U) {Gfx115 Sopc 88}
    SCmpNgeF16 "s_cmp_nge_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Nge) {Gfx115 Sopc 89}
    SCmpNlgF16 "s_cmp_nlg_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Nlg) {Gfx115 Sopc 90}
    SCmpNgtF16 "s_cmp_ngt_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Ngt) {Gfx115 Sopc 91}
    SCmpNleF16 "s_cmp_nle_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Nle) {Gfx115 Sopc 92}
    SCmpNeqF16 "s_cmp_neq_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Neq) {Gfx115 Sopc 93}
    SCmpNltF16 "s_cmp_nlt_f16" Salu [] [s(F16), s(F16)] +WRITES_SCC => Compare(Nlt) {Gfx115 Sopc 94}

    // Control
    SNop "s_nop" Hint [] [IMM] {Gfx7 Sopp 0}
    SEndpgm "s_endpgm" End [] [] {Gfx7 Sopp 1, Gfx11 Sopp 48}
    SBranch "s_branch" Branch [] [LABEL] {Gfx7 Sopp 2, Gfx11 Sopp 32}
    SCbranchScc0 "s_cbranch_scc0" Branch [] [LABEL] +READS_SCC {Gfx7 Sopp 4, Gfx11 Sopp 33}
    SCbranchScc1 "s_cbranch_scc1" Branch [] [LABEL] +READS_SCC {Gfx7 Sopp 5, Gfx11 Sopp 34}
    SCbranchVccz "s_cbranch_vccz" Branch [] [LABEL] +READS_VCC {Gfx7 Sopp 6, Gfx11 Sopp 35}
    SCbranchVccnz "s_cbranch_vccnz" Branch [] [LABEL] +READS_VCC {Gfx7 Sopp 7, Gfx11 Sopp 36}
    SCbranchExecz "s_cbranch_execz" Branch [] [LABEL] +READS_EXEC {Gfx7 Sopp 8, Gfx11 Sopp 37}
    SCbranchExecnz "s_cbranch_execnz" Branch [] [LABEL] +READS_EXEC {Gfx7 Sopp 9, Gfx11 Sopp 38}
    SBarrier "s_barrier" Barrier [] [] {Gfx7 Sopp 10, Gfx11 Sopp 61, Gfx12 Gone}
    SWaitcnt "s_waitcnt" Wait [] [IMM] {Gfx7 Sopp 12, Gfx11 Sopp 9, Gfx12 Gone}
    SSleep "s_sleep" Salu [] [IMM] {Gfx7 Sopp 14, Gfx11 Sopp 3}
    SSetprio "s_setprio" Salu [] [IMM] {Gfx7 Sopp 15, Gfx11 Sopp 53}
    SSendmsg "s_sendmsg" Hint [] [IMM] {Gfx7 Sopp 16, Gfx11 Sopp 54}
    STrap "s_trap" End [] [IMM] {Gfx7 Sopp 18, Gfx11 Sopp 16}
    SSetGprIdxOff "s_set_gpr_idx_off" Salu [] [] {Gfx8 Sopp 28, Gfx10 Gone}
    SCodeEnd "s_code_end" End [] [] {Gfx10 Sopp 31}
    SInstPrefetch "s_inst_prefetch" Hint [] [IMM]
        {Gfx10 Sopp 32, Gfx11 Sopp 4 as "s_set_inst_prefetch_distance", Gfx12 Gone}
    SClause "s_clause" Hint [] [IMM] {Gfx10 Sopp 33, Gfx11 Sopp 5}
    SWaitcntDepctr "s_waitcnt_depctr" Wait [] [IMM] {Gfx10 Sopp 35, Gfx11 Sopp 8, Gfx12 Sopp 8 as "s_wait_alu"}
    SRoundMode "s_round_mode" Salu [] [IMM] {Gfx10 Sopp 36, Gfx11 Sopp 17}
    SDenormMode "s_denorm_mode" Salu [] [IMM] {Gfx10 Sopp 37, Gfx11 Sopp 18}
    SDelayAlu "s_delay_alu" Hint [] [IMM] {Gfx11 Sopp 7}
    SBarrierWait "s_barrier_wait" Barrier [] [IMM] {Gfx12 Sopp 20}
    SWaitLoadcnt "s_wait_loadcnt" Wait [] [IMM] {Gfx12 Sopp 64}
    SWaitStorecnt "s_wait_storecnt" Wait [] [IMM] {Gfx12 Sopp 65}
    SWaitExpcnt "s_wait_expcnt" Wait [] [IMM] {Gfx12 Sopp 68}
    SWaitDscnt "s_wait_dscnt" Wait [] [IMM] {Gfx12 Sopp 70}
    SWaitKmcnt "s_wait_kmcnt" Wait [] [IMM] {Gfx12 Sopp 71}
    SWaitLoadcntDscnt "s_wait_loadcnt_dscnt" Wait [] [IMM] {Gfx12 Sopp 72}
    SWaitStorecntDscnt "s_wait_storecnt_dscnt" Wait [] [IMM] {Gfx12 Sopp 73}

    // Scalar memory
    SLoadB32 "s_load_dword" Smem [s(U32)] [s(U64), s(U32)] => Load(U32) {Gfx7 Smem 0, Gfx11 Smem 0 as "s_load_b32"}
    SLoadB64 "s_load_dwordx2" Smem [s(U64)] [s(U64), s(U32)] => Load(U64) {Gfx7 Smem 1, Gfx11 Smem 1 as "s_load_b64"}
    SLoadB128 "s_load_dwordx4" Smem [s(B128)] [s(U64), s(U32)] => Load(B128)
        {Gfx7 Smem 2, Gfx11 Smem 2 as "s_load_b128"}
    SLoadB256 "s_load_dwordx8" Smem [s(B256)] [s(U64), s(U32)] => Load(B256)
        {Gfx7 Smem 3, Gfx11 Smem 3 as "s_load_b256"}
    SLoadB512 "s_load_dwordx16" Smem [s(B512)] [s(U64), s(U32)] => Load(B512)
        {Gfx7 Smem 4, Gfx11 Smem 4 as "s_load_b512"}
    SDcacheInv "s_dcache_inv" Cache [] [] {Gfx7 Smem 31, Gfx8 Smem 32, Gfx11 Smem 33}
    SLoadB96 "s_load_b96" Smem [s(B96)] [s(U64), s(U32)] => Load(B96) {Gfx12 Smem 5}
    SLoadI8 "s_load_i8" Smem [s(U32)] [s(U64), s(U32)] => Load(I8) {Gfx12 Smem 8}
    SLoadU8 "s_load_u8" Smem [s(U32)] [s(U64), s(U32)] => Load(U8) {Gfx12 Smem 9}
    SLoadI16 "s_load_i16" Smem [s(U32)] [s(U64), s(U32)] => Load(I16) {Gfx12 Smem 10}
    SLoadU16 "s_load_u16" Smem [s(U32)] [s(U64), s(U32)] => Load(U16) {Gfx12 Smem 11}

    // Vector, two sources
    VMinLegacyF32 "v_min_legacy_f32" Valu [v(F32)] [a(F32), a(F32)] {Gfx7 Vop2 13, Gfx8 Gone}
    VMaxLegacyF32 "v_max_legacy_f32" Valu [v(F32)] [a(F32), a(F32)] {Gfx7 Vop2 14, Gfx8 Gone}
    VLshrB32 "v_lshr_b32" Valu [v(U32)] [a(U32), a(U32)] {Gfx7 Vop2 21, Gfx8 Gone}
    VAshrI32 "v_ashr_i32" Valu [v(I32)] [a(I32), a(I32)] {Gfx7 Vop2 23, Gfx8 Gone}
    VLshlB32 "v_lshl_b32" Valu [v(U32)] [a(U32), a(U32)] {Gfx7 Vop2 25, Gfx8 Gone}
    VCndmaskB32 "v_cndmask_b32" Valu [v(U32)] [a(U32), a(U32), MASK] {Gfx7 Vop2 0, Gfx10 Vop2 1}
    VAddF32 "v_add_f32" Valu [v(F32)] [a(F32), a(F32)] +COMMUTES {Gfx7 Vop2 3, Gfx8 Vop2 1, Gfx10 Vop2 3}
    VSubF32 "v_sub_f32" Valu [v(F32)] [a(F32), a(F32)] {Gfx7 Vop2 4, Gfx8 Vop2 2, Gfx10 Vop2 4}
    VSubrevF32 "v_subrev_f32" Valu [v(F32)] [a(F32), a(F32)] {Gfx7 Vop2 5, Gfx8 Vop2 3, Gfx10 Vop2 5}
    VMulF32 "v_mul_f32" Valu [v(F32)] [a(F32), a(F32)] +COMMUTES {Gfx7 Vop2 8, Gfx8 Vop2 5, Gfx10 Vop2 8}
    VMulI32I24 "v_mul_i32_i24" Valu [v(I32)] [a(I32), a(I32)] +COMMUTES {Gfx7 Vop2 9, Gfx8 Vop2 6, Gfx10 Vop2 9}
    VMulHiI32I24 "v_mul_hi_i32_i24" Valu [v(I32)] [a(I32), a(I32)] +COMMUTES {Gfx7 Vop2 10, Gfx8 Vop2 7, Gfx10 Vop2 10}
    VMulU32U24 "v_mul_u32_u24" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx7 Vop2 11, Gfx8 Vop2 8, Gfx10 Vop2 11}
    VMulHiU32U24 "v_mul_hi_u32_u24" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx7 Vop2 12, Gfx8 Vop2 9, Gfx10 Vop2 12}
    VMinF32 "v_min_f32" Valu [v(F32)] [a(F32), a(F32)] +COMMUTES
        {Gfx7 Vop2 15, Gfx8 Vop2 10, Gfx10 Vop2 15, Gfx12 Vop2 21 as "v_min_num_f32"}
    VMaxF32 "v_max_f32" Valu [v(F32)] [a(F32), a(F32)] +COMMUTES
        {Gfx7 Vop2 16, Gfx8 Vop2 11, Gfx10 Vop2 16, Gfx12 Vop2 22 as "v_max_num_f32"}
    VMinI32 "v_min_i32" Valu [v(I32)] [a(I32), a(I32)] +COMMUTES {Gfx7 Vop2 17, Gfx8 Vop2 12, Gfx10 Vop2 17}
    VMaxI32 "v_max_i32" Valu [v(I32)] [a(I32), a(I32)] +COMMUTES {Gfx7 Vop2 18, Gfx8 Vop2 13, Gfx10 Vop2 18}
    VMinU32 "v_min_u32" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx7 Vop2 19, Gfx8 Vop2 14, Gfx10 Vop2 19}
    VMaxU32 "v_max_u32" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx7 Vop2 20, Gfx8 Vop2 15, Gfx10 Vop2 20}
    VLshrrevB32 "v_lshrrev_b32" Valu [v(U32)] [a(U32), a(U32)]
        {Gfx7 Vop2 22, Gfx8 Vop2 16, Gfx10 Vop2 22, Gfx11 Vop2 25}
    VAshrrevI32 "v_ashrrev_i32" Valu [v(I32)] [a(I32), a(I32)]
        {Gfx7 Vop2 24, Gfx8 Vop2 17, Gfx10 Vop2 24, Gfx11 Vop2 26}
    VLshlrevB32 "v_lshlrev_b32" Valu [v(U32)] [a(U32), a(U32)]
        {Gfx7 Vop2 26, Gfx8 Vop2 18, Gfx10 Vop2 26, Gfx11 Vop2 24}
    VAndB32 "v_and_b32" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx7 Vop2 27, Gfx8 Vop2 19, Gfx10 Vop2 27}
    VOrB32 "v_or_b32" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx7 Vop2 28, Gfx8 Vop2 20, Gfx10 Vop2 28}
    VXorB32 "v_xor_b32" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx7 Vop2 29, Gfx8 Vop2 21, Gfx10 Vop2 29}
    VMacF32 "v_mac_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] +TIED +COMMUTES
        {Gfx7 Vop2 31, Gfx8 Vop2 22, Gfx942 Gone, Gfx10 Vop2 31, Gfx103 Gone}
    VMadmkF32 "v_madmk_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)]
        {Gfx7 Vop2 32, Gfx8 Vop2 23, Gfx942 Gone, Gfx10 Vop2 32, Gfx103 Gone}
    VMadakF32 "v_madak_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] +COMMUTES
        {Gfx7 Vop2 33, Gfx8 Vop2 24, Gfx942 Gone, Gfx10 Vop2 33, Gfx103 Gone}
    VAddCoU32 "v_add_i32" Valu [v(U32), MASK] [a(U32), a(U32)] +COMMUTES
        {Gfx7 Vop2 37, Gfx8 Vop2 25 as "v_add_u32", Gfx9 Vop2 25 as "v_add_co_u32", Gfx10 Vop3 783, Gfx11 Vop3 768}
    VSubCoU32 "v_sub_i32" Valu [v(U32), MASK] [a(U32), a(U32)]
        {Gfx7 Vop2 38, Gfx8 Vop2 26 as "v_sub_u32", Gfx9 Vop2 26 as "v_sub_co_u32", Gfx10 Vop3 784, Gfx11 Vop3 769}
    VSubrevCoU32 "v_subrev_i32" Valu [v(U32), MASK] [a(U32), a(U32)]
        {Gfx7 Vop2 39, Gfx8 Vop2 27 as "v_subrev_u32", Gfx9 Vop2 27 as "v_subrev_co_u32", Gfx10 Vop3 793,
         Gfx11 Vop3 770}
    VAddcCoU32 "v_addc_u32" Valu [v(U32), MASK] [a(U32), a(U32), MASK] +COMMUTES
        {Gfx7 Vop2 40, Gfx8 Vop2 28, Gfx9 Vop2 28 as "v_addc_co_u32", Gfx10 Vop2 40 as "v_add_co_ci_u32", Gfx11 Vop2 32}
    VSubbCoU32 "v_subb_u32" Valu [v(U32), MASK] [a(U32), a(U32), MASK]
        {Gfx7 Vop2 41, Gfx8 Vop2 29, Gfx9 Vop2 29 as "v_subb_co_u32", Gfx10 Vop2 41 as "v_sub_co_ci_u32", Gfx11 Vop2 33}
    VSubbrevCoU32 "v_subbrev_u32" Valu [v(U32), MASK] [a(U32), a(U32), MASK]
        {Gfx7 Vop2 42, Gfx8 Vop2 30, Gfx9 Vop2 30 as "v_subbrev_co_u32", Gfx10 Vop2 42 as "v_subrev_co_ci_u32",
         Gfx11 Vop2 34}
    VAddF16 "v_add_f16" Valu [v(F16)] [a(F16), a(F16)] +COMMUTES {Gfx8 Vop2 31, Gfx10 Vop2 50}
    VSubF16 "v_sub_f16" Valu [v(F16)] [a(F16), a(F16)] {Gfx8 Vop2 32, Gfx10 Vop2 51}
    VSubrevF16 "v_subrev_f16" Valu [v(F16)] [a(F16), a(F16)] {Gfx8 Vop2 33, Gfx10 Vop2 52}
    VMulF16 "v_mul_f16" Valu [v(F16)] [a(F16), a(F16)] +COMMUTES {Gfx8 Vop2 34, Gfx10 Vop2 53}
    VAddU16 "v_add_u16" Valu [v(U16)] [a(U16), a(U16)] +COMMUTES {Gfx8 Vop2 38, Gfx10 Vop3 771 as "v_add_nc_u16"}
    VSubU16 "v_sub_u16" Valu [v(U16)] [a(U16), a(U16)] {Gfx8 Vop2 39, Gfx10 Vop3 772 as "v_sub_nc_u16"}
    VSubrevU16 "v_subrev_u16" Valu [v(U16)] [a(U16), a(U16)] {Gfx8 Vop2 40, Gfx10 Gone}
    VMulLoU16 "v_mul_lo_u16" Valu [v(U16)] [a(U16), a(U16)] +COMMUTES {Gfx8 Vop2 41, Gfx10 Vop3 773}
    VLshlrevB16 "v_lshlrev_b16" Valu [v(U16)] [a(U16), a(U16)] {Gfx8 Vop2 42, Gfx10 Vop3 788, Gfx11 Vop3 824}
    VLshrrevB16 "v_lshrrev_b16" Valu [v(U16)] [a(U16), a(U16)] {Gfx8 Vop2 43, Gfx10 Vop3 775, Gfx11 Vop3 825}
    VAshrrevI16 "v_ashrrev_i16" Valu [v(I16)] [a(I16), a(I16)] {Gfx8 Vop2 44, Gfx10 Vop3 776, Gfx11 Vop3 826}
    VMaxF16 "v_max_f16" Valu [v(F16)] [a(F16), a(F16)] +COMMUTES
        {Gfx8 Vop2 45, Gfx10 Vop2 57, Gfx12 Vop2 49 as "v_max_num_f16"}
    VMinF16 "v_min_f16" Valu [v(F16)] [a(F16), a(F16)] +COMMUTES
        {Gfx8 Vop2 46, Gfx10 Vop2 58, Gfx12 Vop2 48 as "v_min_num_f16"}
    VMaxU16 "v_max_u16" Valu [v(U16)] [a(U16), a(U16)] +COMMUTES {Gfx8 Vop2 47, Gfx10 Vop3 777}
    VMaxI16 "v_max_i16" Valu [v(I16)] [a(I16), a(I16)] +COMMUTES {Gfx8 Vop2 48, Gfx10 Vop3 778}
    VMinU16 "v_min_u16" Valu [v(U16)] [a(U16), a(U16)] +COMMUTES {Gfx8 Vop2 49, Gfx10 Vop3 779}
    VMinI16 "v_min_i16" Valu [v(I16)] [a(I16), a(I16)] +COMMUTES {Gfx8 Vop2 50, Gfx10 Vop3 780}
    VLdexpF16 "v_ldexp_f16" Valu [v(F16)] [a(F16), a(I16)] {Gfx8 Vop2 51, Gfx10 Vop2 59}
    VAddU32 "v_add_u32" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx9 Vop2 52, Gfx10 Vop2 37 as "v_add_nc_u32"}
    VSubU32 "v_sub_u32" Valu [v(U32)] [a(U32), a(U32)] {Gfx9 Vop2 53, Gfx10 Vop2 38 as "v_sub_nc_u32"}
    VSubrevU32 "v_subrev_u32" Valu [v(U32)] [a(U32), a(U32)] {Gfx9 Vop2 54, Gfx10 Vop2 39 as "v_subrev_nc_u32"}
    VFmacF64 "v_fmac_f64" Double [v(F64)] [a(F64), a(F64), a(F64)] +TIED +COMMUTES {Gfx90a Vop2 4, Gfx10 Gone}
    VDot2cF32F16 "v_dot2c_f32_f16" Valu [v(F32)] [a(PkF16), a(PkF16), a(F32)] +TIED
        {Gfx90a Vop2 55, Gfx10 Gone, Gfx103 Vop2 2, Gfx11 Vop2 2 as "v_dot2acc_f32_f16", Gfx12 Gone}
    VDot2cI32I16 "v_dot2c_i32_i16" Valu [v(I32)] [a(PkI16), a(PkI16), a(I32)] +TIED {Gfx90a Vop2 56, Gfx10 Gone}
    VDot4cI32I8 "v_dot4c_i32_i8" Valu [v(I32)] [a(U32), a(U32), a(I32)] +TIED
        {Gfx90a Vop2 57, Gfx10 Gone, Gfx103 Vop2 13, Gfx11 Gone}
    VDot8cI32I4 "v_dot8c_i32_i4" Valu [v(I32)] [a(U32), a(U32), a(I32)] +TIED {Gfx90a Vop2 58, Gfx10 Gone}
    VXnorB32 "v_xnor_b32" Valu [v(U32)] [a(U32), a(U32)] +COMMUTES {Gfx906 Vop2 61, Gfx10 Vop2 30}
    VFmacF32 "v_fmac_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] +TIED +COMMUTES {Gfx906 Vop2 59, Gfx10 Vop2 43}
    VFmamkF32 "v_fmamk_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] {Gfx942 Vop2 23, Gfx10 Vop2 44}
    VFmaakF32 "v_fmaak_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] +COMMUTES {Gfx942 Vop2 24, Gfx10 Vop2 45}
    VFmacF16 "v_fmac_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] +TIED +COMMUTES {Gfx10 Vop2 54}
    VFmamkF16 "v_fmamk_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] {Gfx10 Vop2 55}
    VFmaakF16 "v_fmaak_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] +COMMUTES {Gfx10 Vop2 56}

    // Vector, one source
    VNop "v_nop" Valu [] [] {Gfx7 Vop1 0}
    VMovB32 "v_mov_b32" Valu [v(U32)] [a(U32)] {Gfx7 Vop1 1}
    VReadfirstlaneB32 "v_readfirstlane_b32" Valu [s(U32)] [v(U32)] {Gfx7 Vop1 2}
    VCvtI32F64 "v_cvt_i32_f64" Double [v(I32)] [a(F64)] {Gfx7 Vop1 3}
    VCvtF64I32 "v_cvt_f64_i32" Double [v(F64)] [a(I32)] {Gfx7 Vop1 4}
    VCvtF32I32 "v_cvt_f32_i32" Valu [v(F32)] [a(I32)] {Gfx7 Vop1 5}
    VCvtF32U32 "v_cvt_f32_u32" Valu [v(F32)] [a(U32)] {Gfx7 Vop1 6}
    VCvtU32F32 "v_cvt_u32_f32" Valu [v(U32)] [a(F32)] {Gfx7 Vop1 7}
    VCvtI32F32 "v_cvt_i32_f32" Valu [v(I32)] [a(F32)] {Gfx7 Vop1 8}
    VCvtF16F32 "v_cvt_f16_f32" Valu [v(F16)] [a(F32)] {Gfx7 Vop1 10}
    VCvtF32F16 "v_cvt_f32_f16" Valu [v(F32)] [a(F16)] {Gfx7 Vop1 11}
    VCvtRpiI32F32 "v_cvt_rpi_i32_f32" Valu [v(I32)] [a(F32)] {Gfx7 Vop1 12, Gfx11 Vop1 12 as "v_cvt_nearest_i32_f32"}
    VCvtFlrI32F32 "v_cvt_flr_i32_f32" Valu [v(I32)] [a(F32)] {Gfx7 Vop1 13, Gfx11 Vop1 13 as "v_cvt_floor_i32_f32"}
    VCvtF32F64 "v_cvt_f32_f64" Double [v(F32)] [a(F64)] {Gfx7 Vop1 15}
    VCvtF64F32 "v_cvt_f64_f32" Double [v(F64)] [a(F32)] {Gfx7 Vop1 16}
    VCvtF32Ubyte0 "v_cvt_f32_ubyte0" Valu [v(F32)] [a(U32)] {Gfx7 Vop1 17}
    VCvtF32Ubyte1 "v_cvt_f32_ubyte1" Valu [v(F32)] [a(U32)] {Gfx7 Vop1 18}
    VCvtF32Ubyte2 "v_cvt_f32_ubyte2" Valu [v(F32)] [a(U32)] {Gfx7 Vop1 19}
    VCvtF32Ubyte3 "v_cvt_f32_ubyte3" Valu [v(F32)] [a(U32)] {Gfx7 Vop1 20}
    VCvtU32F64 "v_cvt_u32_f64" Double [v(U32)] [a(F64)] {Gfx7 Vop1 21}
    VCvtF64U32 "v_cvt_f64_u32" Double [v(F64)] [a(U32)] {Gfx7 Vop1 22}
    VTruncF64 "v_trunc_f64" Double [v(F64)] [a(F64)] {Gfx7 Vop1 23}
    VCeilF64 "v_ceil_f64" Double [v(F64)] [a(F64)] {Gfx7 Vop1 24}
    VRndneF64 "v_rndne_f64" Double [v(F64)] [a(F64)] {Gfx7 Vop1 25}
    VFloorF64 "v_floor_f64" Double [v(F64)] [a(F64)] {Gfx7 Vop1 26}
    VFractF32 "v_fract_f32" Valu [v(F32)] [a(F32)] {Gfx7 Vop1 32, Gfx8 Vop1 27, Gfx10 Vop1 32}
    VTruncF32 "v_trunc_f32" Valu [v(F32)] [a(F32)] {Gfx7 Vop1 33, Gfx8 Vop1 28, Gfx10 Vop1 33}
    VCeilF32 "v_ceil_f32" Valu [v(F32)] [a(F32)] {Gfx7 Vop1 34, Gfx8 Vop1 29, Gfx10 Vop1 34}
    VRndneF32 "v_rndne_f32" Valu [v(F32)] [a(F32)] {Gfx7 Vop1 35, Gfx8 Vop1 30, Gfx10 Vop1 35}
    VFloorF32 "v_floor_f32" Valu [v(F32)] [a(F32)] {Gfx7 Vop1 36, Gfx8 Vop1 31, Gfx10 Vop1 36}
    VExpF32 "v_exp_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 37, Gfx8 Vop1 32, Gfx10 Vop1 37}
    VLogF32 "v_log_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 39, Gfx8 Vop1 33, Gfx10 Vop1 39}
    VRcpF32 "v_rcp_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 42, Gfx8 Vop1 34, Gfx10 Vop1 42}
    VRcpIflagF32 "v_rcp_iflag_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 43, Gfx8 Vop1 35, Gfx10 Vop1 43}
    VRsqF32 "v_rsq_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 46, Gfx8 Vop1 36, Gfx10 Vop1 46}
    VRcpF64 "v_rcp_f64" Transcendental [v(F64)] [a(F64)] {Gfx7 Vop1 47, Gfx8 Vop1 37, Gfx10 Vop1 47}
    VRsqF64 "v_rsq_f64" Transcendental [v(F64)] [a(F64)] {Gfx7 Vop1 49, Gfx8 Vop1 38, Gfx10 Vop1 49}
    VSqrtF32 "v_sqrt_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 51, Gfx8 Vop1 39, Gfx10 Vop1 51}
    VSqrtF64 "v_sqrt_f64" Transcendental [v(F64)] [a(F64)] {Gfx7 Vop1 52, Gfx8 Vop1 40, Gfx10 Vop1 52}
    VSinF32 "v_sin_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 53, Gfx8 Vop1 41, Gfx10 Vop1 53}
    VCosF32 "v_cos_f32" Transcendental [v(F32)] [a(F32)] {Gfx7 Vop1 54, Gfx8 Vop1 42, Gfx10 Vop1 54}
    VNotB32 "v_not_b32" Valu [v(U32)] [a(U32)] {Gfx7 Vop1 55, Gfx8 Vop1 43, Gfx10 Vop1 55}
    VBfrevB32 "v_bfrev_b32" Valu [v(U32)] [a(U32)] {Gfx7 Vop1 56, Gfx8 Vop1 44, Gfx10 Vop1 56}
    VFfbhU32 "v_ffbh_u32" Valu [v(U32)] [a(U32)]
        {Gfx7 Vop1 57, Gfx8 Vop1 45, Gfx10 Vop1 57, Gfx11 Vop1 57 as "v_clz_i32_u32"}
    VFfblB32 "v_ffbl_b32" Valu [v(U32)] [a(U32)]
        {Gfx7 Vop1 58, Gfx8 Vop1 46, Gfx10 Vop1 58, Gfx11 Vop1 58 as "v_ctz_i32_b32"}
    VFfbhI32 "v_ffbh_i32" Valu [v(I32)] [a(I32)]
        {Gfx7 Vop1 59, Gfx8 Vop1 47, Gfx10 Vop1 59, Gfx11 Vop1 59 as "v_cls_i32"}
    VFrexpExpI32F64 "v_frexp_exp_i32_f64" Double [v(I32)] [a(F64)] {Gfx7 Vop1 60, Gfx8 Vop1 48, Gfx10 Vop1 60}
    VFrexpMantF64 "v_frexp_mant_f64" Double [v(F64)] [a(F64)] {Gfx7 Vop1 61, Gfx8 Vop1 49, Gfx10 Vop1 61}
    VFractF64 "v_fract_f64" Double [v(F64)] [a(F64)] {Gfx7 Vop1 62, Gfx8 Vop1 50, Gfx10 Vop1 62}
    VFrexpExpI32F32 "v_frexp_exp_i32_f32" Valu [v(I32)] [a(F32)] {Gfx7 Vop1 63, Gfx8 Vop1 51, Gfx10 Vop1 63}
    VFrexpMantF32 "v_frexp_mant_f32" Valu [v(F32)] [a(F32)] {Gfx7 Vop1 64, Gfx8 Vop1 52, Gfx10 Vop1 64}
    VCvtF16U16 "v_cvt_f16_u16" Valu [v(F16)] [a(U16)] {Gfx8 Vop1 57, Gfx10 Vop1 80}
    VCvtF16I16 "v_cvt_f16_i16" Valu [v(F16)] [a(I16)] {Gfx8 Vop1 58, Gfx10 Vop1 81}
    VCvtU16F16 "v_cvt_u16_f16" Valu [v(U16)] [a(F16)] {Gfx8 Vop1 59, Gfx10 Vop1 82}
    VCvtI16F16 "v_cvt_i16_f16" Valu [v(I16)] [a(F16)] {Gfx8 Vop1 60, Gfx10 Vop1 83}
    VRcpF16 "v_rcp_f16" Transcendental [v(F16)] [a(F16)] {Gfx8 Vop1 61, Gfx10 Vop1 84}
    VSqrtF16 "v_sqrt_f16" Transcendental [v(F16)] [a(F16)] {Gfx8 Vop1 62, Gfx10 Vop1 85}
    VRsqF16 "v_rsq_f16" Transcendental [v(F16)] [a(F16)] {Gfx8 Vop1 63, Gfx10 Vop1 86}
    VLogF16 "v_log_f16" Transcendental [v(F16)] [a(F16)] {Gfx8 Vop1 64, Gfx10 Vop1 87}
    VExpF16 "v_exp_f16" Transcendental [v(F16)] [a(F16)] {Gfx8 Vop1 65, Gfx10 Vop1 88}
    VFrexpMantF16 "v_frexp_mant_f16" Valu [v(F16)] [a(F16)] {Gfx8 Vop1 66, Gfx10 Vop1 89}
    VFrexpExpI16F16 "v_frexp_exp_i16_f16" Valu [v(I16)] [a(F16)] {Gfx8 Vop1 67, Gfx10 Vop1 90}
    VFloorF16 "v_floor_f16" Valu [v(F16)] [a(F16)] {Gfx8 Vop1 68, Gfx10 Vop1 91}
    VCeilF16 "v_ceil_f16" Valu [v(F16)] [a(F16)] {Gfx8 Vop1 69, Gfx10 Vop1 92}
    VTruncF16 "v_trunc_f16" Valu [v(F16)] [a(F16)] {Gfx8 Vop1 70, Gfx10 Vop1 93}
    VRndneF16 "v_rndne_f16" Valu [v(F16)] [a(F16)] {Gfx8 Vop1 71, Gfx10 Vop1 94}
    VFractF16 "v_fract_f16" Valu [v(F16)] [a(F16)] {Gfx8 Vop1 72, Gfx10 Vop1 95}
    VSinF16 "v_sin_f16" Transcendental [v(F16)] [a(F16)] {Gfx8 Vop1 73, Gfx10 Vop1 96}
    VCosF16 "v_cos_f16" Transcendental [v(F16)] [a(F16)] {Gfx8 Vop1 74, Gfx10 Vop1 97}
    VSwapB32 "v_swap_b32" Valu [v(U32), v(U32)] [v(U32), v(U32)] {Gfx9 Vop1 81, Gfx10 Vop1 101}
    VMovB64 "v_mov_b64" Valu [v(U64)] [a(U64)] {Gfx942 Vop1 56, Gfx10 Gone}
    VMovreldB32 "v_movreld_b32" Valu [v(U32)] [a(U32)] +READS_M0 {Gfx7 Vop1 66, Gfx8 Vop1 54, Gfx9 Gone, Gfx10 Vop1 66}
    VMovrelsB32 "v_movrels_b32" Valu [v(U32)] [v(U32)] +READS_M0 {Gfx7 Vop1 67, Gfx8 Vop1 55, Gfx9 Gone, Gfx10 Vop1 67}
    VMovB16 "v_mov_b16" Valu [v(U16)] [a(U16)] {Gfx11 Vop1 28, Gfx12 Gone}
    VSwapB16 "v_swap_b16" Valu [v(U16), v(U16)] [v(U16), v(U16)] {Gfx11 Vop1 102, Gfx12 Gone}
    VPermlane64B32 "v_permlane64_b32" Valu [v(U32)] [v(U32)] {Gfx11 Vop1 103}
    VNotB16 "v_not_b16" Valu [v(U16)] [a(U16)] {Gfx11 Vop1 105}
    VCvtI32I16 "v_cvt_i32_i16" Valu [v(I32)] [a(I16)] {Gfx11 Vop1 106}
    VCvtU32U16 "v_cvt_u32_u16" Valu [v(U32)] [a(U16)] {Gfx11 Vop1 107}

    // Vector, three sources or long form only
    VLshlB64 "v_lshl_b64" Valu [v(U64)] [a(U64), a(U32)] {Gfx7 Vop3 353, Gfx8 Gone}
    VLshrB64 "v_lshr_b64" Valu [v(U64)] [a(U64), a(U32)] {Gfx7 Vop3 354, Gfx8 Gone}
    VAshrI64 "v_ashr_i64" Valu [v(I64)] [a(I64), a(U32)] {Gfx7 Vop3 355, Gfx8 Gone}
    VMadF32 "v_mad_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] +COMMUTES
        {Gfx7 Vop3 321, Gfx8 Vop3 449, Gfx942 Gone, Gfx10 Vop3 321, Gfx103 Gone}
    VMadI32I24 "v_mad_i32_i24" Valu [v(I32)] [a(I32), a(I32), a(I32)] +COMMUTES
        {Gfx7 Vop3 322, Gfx8 Vop3 450, Gfx10 Vop3 322, Gfx11 Vop3 522}
    VMadU32U24 "v_mad_u32_u24" Valu [v(U32)] [a(U32), a(U32), a(U32)] +COMMUTES
        {Gfx7 Vop3 323, Gfx8 Vop3 451, Gfx10 Vop3 323, Gfx11 Vop3 523}
    VBfeU32 "v_bfe_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 328, Gfx8 Vop3 456, Gfx10 Vop3 328, Gfx11 Vop3 528}
    VBfeI32 "v_bfe_i32" Valu [v(I32)] [a(I32), a(I32), a(I32)]
        {Gfx7 Vop3 329, Gfx8 Vop3 457, Gfx10 Vop3 329, Gfx11 Vop3 529}
    VBfiB32 "v_bfi_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 330, Gfx8 Vop3 458, Gfx10 Vop3 330, Gfx11 Vop3 530}
    VFmaF32 "v_fma_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] +COMMUTES
        {Gfx7 Vop3 331, Gfx8 Vop3 459, Gfx10 Vop3 331, Gfx11 Vop3 531}
    VFmaF64 "v_fma_f64" Double [v(F64)] [a(F64), a(F64), a(F64)] +COMMUTES
        {Gfx7 Vop3 332, Gfx8 Vop3 460, Gfx10 Vop3 332, Gfx11 Vop3 532}
    VLerpU8 "v_lerp_u8" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 333, Gfx8 Vop3 461, Gfx10 Vop3 333, Gfx11 Vop3 533}
    VAlignbitB32 "v_alignbit_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 334, Gfx8 Vop3 462, Gfx10 Vop3 334, Gfx11 Vop3 534}
    VAlignbyteB32 "v_alignbyte_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 335, Gfx8 Vop3 463, Gfx10 Vop3 335, Gfx11 Vop3 535}
    VMin3F32 "v_min3_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)]
        {Gfx7 Vop3 337, Gfx8 Vop3 464, Gfx10 Vop3 337, Gfx11 Vop3 537, Gfx12 Vop3 553 as "v_min3_num_f32"}
    VMin3I32 "v_min3_i32" Valu [v(I32)] [a(I32), a(I32), a(I32)]
        {Gfx7 Vop3 338, Gfx8 Vop3 465, Gfx10 Vop3 338, Gfx11 Vop3 538}
    VMin3U32 "v_min3_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 339, Gfx8 Vop3 466, Gfx10 Vop3 339, Gfx11 Vop3 539}
    VMax3F32 "v_max3_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)]
        {Gfx7 Vop3 340, Gfx8 Vop3 467, Gfx10 Vop3 340, Gfx11 Vop3 540, Gfx12 Vop3 554 as "v_max3_num_f32"}
    VMax3I32 "v_max3_i32" Valu [v(I32)] [a(I32), a(I32), a(I32)]
        {Gfx7 Vop3 341, Gfx8 Vop3 468, Gfx10 Vop3 341, Gfx11 Vop3 541}
    VMax3U32 "v_max3_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 342, Gfx8 Vop3 469, Gfx10 Vop3 342, Gfx11 Vop3 542}
    VMed3F32 "v_med3_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)]
        {Gfx7 Vop3 343, Gfx8 Vop3 470, Gfx10 Vop3 343, Gfx11 Vop3 543, Gfx12 Vop3 561 as "v_med3_num_f32"}
    VMed3I32 "v_med3_i32" Valu [v(I32)] [a(I32), a(I32), a(I32)]
        {Gfx7 Vop3 344, Gfx8 Vop3 471, Gfx10 Vop3 344, Gfx11 Vop3 544}
    VMed3U32 "v_med3_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 345, Gfx8 Vop3 472, Gfx10 Vop3 345, Gfx11 Vop3 545}
    VSadU8 "v_sad_u8" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 346, Gfx8 Vop3 473, Gfx10 Vop3 346, Gfx11 Vop3 546}
    VSadHiU8 "v_sad_hi_u8" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 347, Gfx8 Vop3 474, Gfx10 Vop3 347, Gfx11 Vop3 547}
    VSadU16 "v_sad_u16" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 348, Gfx8 Vop3 475, Gfx10 Vop3 348, Gfx11 Vop3 548}
    VSadU32 "v_sad_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 349, Gfx8 Vop3 476, Gfx10 Vop3 349, Gfx11 Vop3 549}
    VDivFixupF32 "v_div_fixup_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)]
        {Gfx7 Vop3 351, Gfx8 Vop3 478, Gfx10 Vop3 351, Gfx11 Vop3 551}
    VDivFixupF64 "v_div_fixup_f64" Double [v(F64)] [a(F64), a(F64), a(F64)]
        {Gfx7 Vop3 352, Gfx8 Vop3 479, Gfx10 Vop3 352, Gfx11 Vop3 552}
    VDivScaleF32 "v_div_scale_f32" Valu [v(F32), MASK] [a(F32), a(F32), a(F32)]
        {Gfx7 Vop3 365, Gfx8 Vop3 480, Gfx10 Vop3 365, Gfx11 Vop3 764}
    VDivScaleF64 "v_div_scale_f64" Double [v(F64), MASK] [a(F64), a(F64), a(F64)]
        {Gfx7 Vop3 366, Gfx8 Vop3 481, Gfx10 Vop3 366, Gfx11 Vop3 765}
    VDivFmasF32 "v_div_fmas_f32" Valu [v(F32)] [a(F32), a(F32), a(F32), MASK]
        {Gfx7 Vop3 367, Gfx8 Vop3 482, Gfx10 Vop3 367, Gfx11 Vop3 567}
    VDivFmasF64 "v_div_fmas_f64" Double [v(F64)] [a(F64), a(F64), a(F64), MASK]
        {Gfx7 Vop3 368, Gfx8 Vop3 483, Gfx10 Vop3 368, Gfx11 Vop3 568}
    VMsadU8 "v_msad_u8" Valu [v(U32)] [a(U32), a(U32), a(U32)]
        {Gfx7 Vop3 369, Gfx8 Vop3 484, Gfx10 Vop3 369, Gfx11 Vop3 569}
    VMadU64U32 "v_mad_u64_u32" Multiply [v(U64), MASK] [a(U32), a(U32), a(U64)]
        {Gfx7 Vop3 374, Gfx8 Vop3 488, Gfx10 Vop3 374, Gfx11 Vop3 766, Gfx12 Vop3 766 as "v_mad_co_u64_u32"}
    VMadI64I32 "v_mad_i64_i32" Multiply [v(I64), MASK] [a(I32), a(I32), a(I64)]
        {Gfx7 Vop3 375, Gfx8 Vop3 489, Gfx10 Vop3 375, Gfx11 Vop3 767, Gfx12 Vop3 767 as "v_mad_co_i64_i32"}
    VMadLegacyF16 "v_mad_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx8 Vop3 490, Gfx9 Vop3 490 as "v_mad_legacy_f16", Gfx10 Gone}
    VMadLegacyU16 "v_mad_u16" Valu [v(U16)] [a(U16), a(U16), a(U16)]
        {Gfx8 Vop3 491, Gfx9 Vop3 491 as "v_mad_legacy_u16", Gfx10 Gone}
    VMadLegacyI16 "v_mad_i16" Valu [v(I16)] [a(I16), a(I16), a(I16)]
        {Gfx8 Vop3 492, Gfx9 Vop3 492 as "v_mad_legacy_i16", Gfx10 Gone}
    VPermB32 "v_perm_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx8 Vop3 493, Gfx10 Vop3 836, Gfx11 Vop3 580}
    VFmaLegacyF16 "v_fma_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx8 Vop3 494, Gfx9 Vop3 494 as "v_fma_legacy_f16", Gfx10 Gone}
    VDivFixupLegacyF16 "v_div_fixup_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx8 Vop3 495, Gfx9 Vop3 495 as "v_div_fixup_legacy_f16", Gfx10 Gone}
    VMadU32U16 "v_mad_u32_u16" Valu [v(U32)] [a(U16), a(U16), a(U32)] {Gfx9 Vop3 497, Gfx10 Vop3 883, Gfx11 Vop3 601}
    VMadI32I16 "v_mad_i32_i16" Valu [v(I32)] [a(I16), a(I16), a(I32)] {Gfx9 Vop3 498, Gfx10 Vop3 885, Gfx11 Vop3 602}
    VXadU32 "v_xad_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx9 Vop3 499, Gfx10 Vop3 837, Gfx11 Vop3 581}
    VMin3F16 "v_min3_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx9 Vop3 500, Gfx10 Vop3 849, Gfx11 Vop3 585, Gfx12 Vop3 555 as "v_min3_num_f16"}
    VMin3I16 "v_min3_i16" Valu [v(I16)] [a(I16), a(I16), a(I16)] {Gfx9 Vop3 501, Gfx10 Vop3 850, Gfx11 Vop3 586}
    VMin3U16 "v_min3_u16" Valu [v(U16)] [a(U16), a(U16), a(U16)] {Gfx9 Vop3 502, Gfx10 Vop3 851, Gfx11 Vop3 587}
    VMax3F16 "v_max3_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx9 Vop3 503, Gfx10 Vop3 852, Gfx11 Vop3 588, Gfx12 Vop3 556 as "v_max3_num_f16"}
    VMax3I16 "v_max3_i16" Valu [v(I16)] [a(I16), a(I16), a(I16)] {Gfx9 Vop3 504, Gfx10 Vop3 853, Gfx11 Vop3 589}
    VMax3U16 "v_max3_u16" Valu [v(U16)] [a(U16), a(U16), a(U16)] {Gfx9 Vop3 505, Gfx10 Vop3 854, Gfx11 Vop3 590}
    VMed3F16 "v_med3_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx9 Vop3 506, Gfx10 Vop3 855, Gfx11 Vop3 591, Gfx12 Vop3 562 as "v_med3_num_f16"}
    VMed3I16 "v_med3_i16" Valu [v(I16)] [a(I16), a(I16), a(I16)] {Gfx9 Vop3 507, Gfx10 Vop3 856, Gfx11 Vop3 592}
    VMed3U16 "v_med3_u16" Valu [v(U16)] [a(U16), a(U16), a(U16)] {Gfx9 Vop3 508, Gfx10 Vop3 857, Gfx11 Vop3 593}
    VLshlAddU32 "v_lshl_add_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx9 Vop3 509, Gfx10 Vop3 838, Gfx11 Vop3 582}
    VAddLshlU32 "v_add_lshl_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx9 Vop3 510, Gfx10 Vop3 839, Gfx11 Vop3 583}
    VAdd3U32 "v_add3_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx9 Vop3 511, Gfx10 Vop3 877, Gfx11 Vop3 597}
    VLshlOrB32 "v_lshl_or_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx9 Vop3 512, Gfx10 Vop3 879, Gfx11 Vop3 598}
    VAndOrB32 "v_and_or_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx9 Vop3 513, Gfx10 Vop3 881, Gfx11 Vop3 599}
    VOr3B32 "v_or3_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx9 Vop3 514, Gfx10 Vop3 882, Gfx11 Vop3 600}
    VMadF16 "v_mad_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] +COMMUTES {Gfx9 Vop3 515, Gfx10 Gone}
    VMadU16 "v_mad_u16" Valu [v(U16)] [a(U16), a(U16), a(U16)] +COMMUTES
        {Gfx9 Vop3 516, Gfx10 Vop3 832, Gfx11 Vop3 577}
    VMadI16 "v_mad_i16" Valu [v(I16)] [a(I16), a(I16), a(I16)] +COMMUTES
        {Gfx9 Vop3 517, Gfx10 Vop3 862, Gfx11 Vop3 595}
    VFmaF16 "v_fma_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] +COMMUTES
        {Gfx9 Vop3 518, Gfx10 Vop3 843, Gfx11 Vop3 584}
    VDivFixupF16 "v_div_fixup_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx9 Vop3 519, Gfx10 Vop3 863, Gfx11 Vop3 596}
    VAddF64 "v_add_f64" Double [v(F64)] [a(F64), a(F64)] +COMMUTES
        {Gfx7 Vop3 356, Gfx8 Vop3 640, Gfx10 Vop3 356, Gfx11 Vop3 807, Gfx12 Vop2 2}
    VMulF64 "v_mul_f64" Double [v(F64)] [a(F64), a(F64)] +COMMUTES
        {Gfx7 Vop3 357, Gfx8 Vop3 641, Gfx10 Vop3 357, Gfx11 Vop3 808, Gfx12 Vop2 6}
    VMinF64 "v_min_f64" Double [v(F64)] [a(F64), a(F64)] +COMMUTES
        {Gfx7 Vop3 358, Gfx8 Vop3 642, Gfx10 Vop3 358, Gfx11 Vop3 809, Gfx12 Vop2 13 as "v_min_num_f64"}
    VMaxF64 "v_max_f64" Double [v(F64)] [a(F64), a(F64)] +COMMUTES
        {Gfx7 Vop3 359, Gfx8 Vop3 643, Gfx10 Vop3 359, Gfx11 Vop3 810, Gfx12 Vop2 14 as "v_max_num_f64"}
    VLdexpF64 "v_ldexp_f64" Double [v(F64)] [a(F64), a(I32)]
        {Gfx7 Vop3 360, Gfx8 Vop3 644, Gfx10 Vop3 360, Gfx11 Vop3 811}
    VMulLoU32 "v_mul_lo_u32" Multiply [v(U32)] [a(U32), a(U32)] +COMMUTES
        {Gfx7 Vop3 361, Gfx8 Vop3 645, Gfx10 Vop3 361, Gfx11 Vop3 812}
    VMulHiU32 "v_mul_hi_u32" Multiply [v(U32)] [a(U32), a(U32)] +COMMUTES
        {Gfx7 Vop3 362, Gfx8 Vop3 646, Gfx10 Vop3 362, Gfx11 Vop3 813}
    VMulHiI32 "v_mul_hi_i32" Multiply [v(I32)] [a(I32), a(I32)] +COMMUTES
        {Gfx7 Vop3 364, Gfx8 Vop3 647, Gfx10 Vop3 364, Gfx11 Vop3 814}
    VLdexpF32 "v_ldexp_f32" Valu [v(F32)] [a(F32), a(I32)]
        {Gfx7 Vop2 43, Gfx8 Vop3 648, Gfx10 Vop3 866, Gfx11 Vop3 796}
    VReadlaneB32 "v_readlane_b32" Valu [s(U32)] [v(U32), s(U32)] {Gfx7 Vop2 1, Gfx8 Vop3 649, Gfx10 Vop3 864}
    VWritelaneB32 "v_writelane_b32" Valu [v(U32)] [s(U32), s(U32), v(U32)] +TIED
        {Gfx7 Vop2 2, Gfx8 Vop3 650, Gfx10 Vop3 865}
    VBcntU32B32 "v_bcnt_u32_b32" Valu [v(U32)] [a(U32), a(U32)]
        {Gfx7 Vop2 34, Gfx8 Vop3 651, Gfx10 Vop3 868, Gfx11 Vop3 798}
    VMbcntLoU32B32 "v_mbcnt_lo_u32_b32" Valu [v(U32)] [a(U32), a(U32)]
        {Gfx7 Vop2 35, Gfx8 Vop3 652, Gfx10 Vop3 869, Gfx11 Vop3 799}
    VMbcntHiU32B32 "v_mbcnt_hi_u32_b32" Valu [v(U32)] [a(U32), a(U32)]
        {Gfx7 Vop2 36, Gfx8 Vop3 653, Gfx10 Vop3 870, Gfx11 Vop3 800}
    VLshlrevB64 "v_lshlrev_b64" Valu [v(U64)] [a(U32), a(U64)]
        {Gfx8 Vop3 655, Gfx10 Vop3 767, Gfx11 Vop3 828, Gfx12 Vop2 31}
    VLshrrevB64 "v_lshrrev_b64" Valu [v(U64)] [a(U32), a(U64)] {Gfx8 Vop3 656, Gfx10 Vop3 768, Gfx11 Vop3 829}
    VAshrrevI64 "v_ashrrev_i64" Valu [v(I64)] [a(U32), a(I64)] {Gfx8 Vop3 657, Gfx10 Vop3 769, Gfx11 Vop3 830}
    VTrigPreopF64 "v_trig_preop_f64" Double [v(F64)] [a(F64), a(U32)]
        {Gfx7 Vop3 372, Gfx8 Vop3 658, Gfx10 Vop3 372, Gfx11 Vop3 815}
    VBfmB32 "v_bfm_b32" Valu [v(U32)] [a(U32), a(U32)] {Gfx7 Vop2 30, Gfx8 Vop3 659, Gfx10 Vop3 867, Gfx11 Vop3 797}
    VCvtPkrtzF16F32 "v_cvt_pkrtz_f16_f32" Valu [v(U32)] [a(F32), a(F32)]
        {Gfx7 Vop2 47, Gfx8 Vop3 662, Gfx10 Vop2 47, Gfx11 Vop2 47 as "v_cvt_pk_rtz_f16_f32"}
    VCvtPkU16U32 "v_cvt_pk_u16_u32" Valu [v(U32)] [a(U32), a(U32)]
        {Gfx7 Vop2 48, Gfx8 Vop3 663, Gfx10 Vop3 874, Gfx11 Vop3 803}
    VCvtPkI16I32 "v_cvt_pk_i16_i32" Valu [v(U32)] [a(I32), a(I32)]
        {Gfx7 Vop2 49, Gfx8 Vop3 664, Gfx10 Vop3 875, Gfx11 Vop3 804}
    VAddI32 "v_add_i32" Valu [v(I32)] [a(I32), a(I32)] +COMMUTES
        {Gfx9 Vop3 668, Gfx10 Vop3 895 as "v_add_nc_i32", Gfx11 Vop3 806}
    VSubI32 "v_sub_i32" Valu [v(I32)] [a(I32), a(I32)]
        {Gfx9 Vop3 669, Gfx10 Vop3 886 as "v_sub_nc_i32", Gfx11 Vop3 805}
    VAddI16 "v_add_i16" Valu [v(I16)] [a(I16), a(I16)] +COMMUTES {Gfx9 Vop3 670, Gfx10 Vop3 781 as "v_add_nc_i16"}
    VSubI16 "v_sub_i16" Valu [v(I16)] [a(I16), a(I16)] {Gfx9 Vop3 671, Gfx10 Vop3 782 as "v_sub_nc_i16"}
    VPackB32F16 "v_pack_b32_f16" Valu [v(U32)] [a(F16), a(F16)] {Gfx9 Vop3 672, Gfx10 Vop3 785}
    VLshlAddU64 "v_lshl_add_u64" Valu [v(U64)] [a(U64), a(U32), a(U64)] {Gfx942 Vop3 520, Gfx10 Gone}
    VXor3B32 "v_xor3_b32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx10 Vop3 376, Gfx11 Vop3 576}
    VPermlane16B32 "v_permlane16_b32" Valu [v(U32)] [v(U32), s(U32), s(U32)] {Gfx10 Vop3 887, Gfx11 Vop3 603}
    VPermlanex16B32 "v_permlanex16_b32" Valu [v(U32)] [v(U32), s(U32), s(U32)] {Gfx10 Vop3 888, Gfx11 Vop3 604}
    VCndmaskB16 "v_cndmask_b16" Valu [v(U16)] [a(U16), a(U16), MASK] {Gfx11 Vop3 605}
    VMaxminF32 "v_maxmin_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)]
        {Gfx11 Vop3 606, Gfx12 Vop3 617 as "v_maxmin_num_f32"}
    VMinmaxF32 "v_minmax_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)]
        {Gfx11 Vop3 607, Gfx12 Vop3 616 as "v_minmax_num_f32"}
    VMaxminF16 "v_maxmin_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx11 Vop3 608, Gfx12 Vop3 619 as "v_maxmin_num_f16"}
    VMinmaxF16 "v_minmax_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)]
        {Gfx11 Vop3 609, Gfx12 Vop3 618 as "v_minmax_num_f16"}
    VMaxminU32 "v_maxmin_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx11 Vop3 610}
    VMinmaxU32 "v_minmax_u32" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx11 Vop3 611}
    VMaxminI32 "v_maxmin_i32" Valu [v(I32)] [a(I32), a(I32), a(I32)] {Gfx11 Vop3 612}
    VMinmaxI32 "v_minmax_i32" Valu [v(I32)] [a(I32), a(I32), a(I32)] {Gfx11 Vop3 613}
    VAndB16 "v_and_b16" Valu [v(U16)] [a(U16), a(U16)] +COMMUTES {Gfx11 Vop3 866}
    VOrB16 "v_or_b16" Valu [v(U16)] [a(U16), a(U16)] +COMMUTES {Gfx11 Vop3 867}
    VXorB16 "v_xor_b16" Valu [v(U16)] [a(U16), a(U16)] +COMMUTES {Gfx11 Vop3 868}
    VMinimum3F32 "v_minimum3_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] {Gfx12 Vop3 557}
    VMaximum3F32 "v_maximum3_f32" Valu [v(F32)] [a(F32), a(F32), a(F32)] {Gfx12 Vop3 558}
    VMinimum3F16 "v_minimum3_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] {Gfx12 Vop3 559}
    VMaximum3F16 "v_maximum3_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] {Gfx12 Vop3 560}
    VSExpF32 "v_s_exp_f32" Transcendental [s(F32)] [s(F32)] {Gfx12 Vop3 640}
    VSExpF16 "v_s_exp_f16" Transcendental [s(F16)] [s(F16)] {Gfx12 Vop3 641}
    VSLogF32 "v_s_log_f32" Transcendental [s(F32)] [s(F32)] {Gfx12 Vop3 642}
    VSLogF16 "v_s_log_f16" Transcendental [s(F16)] [s(F16)] {Gfx12 Vop3 643}
    VSRcpF32 "v_s_rcp_f32" Transcendental [s(F32)] [s(F32)] {Gfx12 Vop3 644}
    VSRcpF16 "v_s_rcp_f16" Transcendental [s(F16)] [s(F16)] {Gfx12 Vop3 645}
    VSRsqF32 "v_s_rsq_f32" Transcendental [s(F32)] [s(F32)] {Gfx12 Vop3 646}
    VSRsqF16 "v_s_rsq_f16" Transcendental [s(F16)] [s(F16)] {Gfx12 Vop3 647}
    VSSqrtF32 "v_s_sqrt_f32" Transcendental [s(F32)] [s(F32)] {Gfx12 Vop3 648}
    VSSqrtF16 "v_s_sqrt_f16" Transcendental [s(F16)] [s(F16)] {Gfx12 Vop3 649}
    VMinimumF64 "v_minimum_f64" Double [v(F64)] [a(F64), a(F64)] {Gfx12 Vop3 833}
    VMaximumF64 "v_maximum_f64" Double [v(F64)] [a(F64), a(F64)] {Gfx12 Vop3 834}
    VMinimumF32 "v_minimum_f32" Valu [v(F32)] [a(F32), a(F32)] {Gfx12 Vop3 869}
    VMaximumF32 "v_maximum_f32" Valu [v(F32)] [a(F32), a(F32)] {Gfx12 Vop3 870}
    VMinimumF16 "v_minimum_f16" Valu [v(F16)] [a(F16), a(F16)] {Gfx12 Vop3 871}
    VMaximumF16 "v_maximum_f16" Valu [v(F16)] [a(F16), a(F16)] {Gfx12 Vop3 872}

    // Vector, packed
    VPkMadI16 "v_pk_mad_i16" Valu [v(PkI16)] [a(PkI16), a(PkI16), a(PkI16)] {Gfx9 Vop3p 0}
    VPkMulLoU16 "v_pk_mul_lo_u16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 1}
    VPkAddI16 "v_pk_add_i16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 2}
    VPkSubI16 "v_pk_sub_i16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 3}
    VPkLshlrevB16 "v_pk_lshlrev_b16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 4}
    VPkLshrrevB16 "v_pk_lshrrev_b16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 5}
    VPkAshrrevI16 "v_pk_ashrrev_i16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 6}
    VPkMaxI16 "v_pk_max_i16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 7}
    VPkMinI16 "v_pk_min_i16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 8}
    VPkMadU16 "v_pk_mad_u16" Valu [v(PkI16)] [a(PkI16), a(PkI16), a(PkI16)] {Gfx9 Vop3p 9}
    VPkAddU16 "v_pk_add_u16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 10}
    VPkSubU16 "v_pk_sub_u16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 11}
    VPkMaxU16 "v_pk_max_u16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 12}
    VPkMinU16 "v_pk_min_u16" Valu [v(PkI16)] [a(PkI16), a(PkI16)] {Gfx9 Vop3p 13}
    VPkFmaF16 "v_pk_fma_f16" Valu [v(PkF16)] [a(PkF16), a(PkF16), a(PkF16)] {Gfx9 Vop3p 14}
    VPkAddF16 "v_pk_add_f16" Valu [v(PkF16)] [a(PkF16), a(PkF16)] {Gfx9 Vop3p 15}
    VPkMulF16 "v_pk_mul_f16" Valu [v(PkF16)] [a(PkF16), a(PkF16)] {Gfx9 Vop3p 16}
    VPkMinF16 "v_pk_min_f16" Valu [v(PkF16)] [a(PkF16), a(PkF16)] {Gfx9 Vop3p 17, Gfx12 Vop3p 27 as "v_pk_min_num_f16"}
    VPkMaxF16 "v_pk_max_f16" Valu [v(PkF16)] [a(PkF16), a(PkF16)] {Gfx9 Vop3p 18, Gfx12 Vop3p 28 as "v_pk_max_num_f16"}
    VMadMixF32 "v_mad_mix_f32" Valu [v(F32)] [a(F16), a(F16), a(F16)] {Gfx9 Vop3p 32, Gfx906 Gone}
    VMadMixloF16 "v_mad_mixlo_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] {Gfx9 Vop3p 33, Gfx906 Gone}
    VMadMixhiF16 "v_mad_mixhi_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] {Gfx9 Vop3p 34, Gfx906 Gone}
    VDot2F32F16 "v_dot2_f32_f16" Valu [v(F32)] [a(PkF16), a(PkF16), a(F32)]
        {Gfx906 Vop3p 35, Gfx10 Gone, Gfx103 Vop3p 19}
    VDot2I32I16 "v_dot2_i32_i16" Valu [v(I32)] [a(PkI16), a(PkI16), a(I32)]
        {Gfx906 Vop3p 38, Gfx10 Gone, Gfx103 Vop3p 20, Gfx11 Gone}
    VDot2U32U16 "v_dot2_u32_u16" Valu [v(U32)] [a(PkI16), a(PkI16), a(U32)]
        {Gfx906 Vop3p 39, Gfx10 Gone, Gfx103 Vop3p 21, Gfx11 Gone}
    VDot4I32I8 "v_dot4_i32_i8" Valu [v(I32)] [a(U32), a(U32), a(I32)]
        {Gfx906 Vop3p 40, Gfx10 Gone, Gfx103 Vop3p 22, Gfx11 Gone}
    VDot4U32U8 "v_dot4_u32_u8" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx906 Vop3p 41, Gfx10 Gone, Gfx103 Vop3p 23}
    VDot8I32I4 "v_dot8_i32_i4" Valu [v(I32)] [a(U32), a(U32), a(I32)]
        {Gfx906 Vop3p 42, Gfx10 Gone, Gfx103 Vop3p 24, Gfx11 Gone}
    VDot8U32U4 "v_dot8_u32_u4" Valu [v(U32)] [a(U32), a(U32), a(U32)] {Gfx906 Vop3p 43, Gfx10 Gone, Gfx103 Vop3p 25}
    VPkFmaF32 "v_pk_fma_f32" Valu [v(PkF32)] [a(PkF32), a(PkF32), a(PkF32)] {Gfx90a Vop3p 48, Gfx10 Gone}
    VPkMulF32 "v_pk_mul_f32" Valu [v(PkF32)] [a(PkF32), a(PkF32)] {Gfx90a Vop3p 49, Gfx10 Gone}
    VPkAddF32 "v_pk_add_f32" Valu [v(PkF32)] [a(PkF32), a(PkF32)] {Gfx90a Vop3p 50, Gfx10 Gone}
    VPkMovB32 "v_pk_mov_b32" Valu [v(PkF32)] [a(PkF32), a(PkF32)] {Gfx90a Vop3p 51, Gfx10 Gone}
    VFmaMixF32 "v_fma_mix_f32" Valu [v(F32)] [a(F16), a(F16), a(F16)] {Gfx906 Vop3p 32}
    VFmaMixloF16 "v_fma_mixlo_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] {Gfx906 Vop3p 33}
    VFmaMixhiF16 "v_fma_mixhi_f16" Valu [v(F16)] [a(F16), a(F16), a(F16)] {Gfx906 Vop3p 34}
    VDot4I32Iu8 "v_dot4_i32_iu8" Valu [v(I32)] [a(U32), a(U32), a(I32)] {Gfx11 Vop3p 22}
    VDot8I32Iu4 "v_dot8_i32_iu4" Valu [v(I32)] [a(U32), a(U32), a(I32)] {Gfx11 Vop3p 24}
    VPkMinimumF16 "v_pk_minimum_f16" Valu [v(PkF16)] [a(PkF16), a(PkF16)] {Gfx12 Vop3p 29}
    VPkMaximumF16 "v_pk_maximum_f16" Valu [v(PkF16)] [a(PkF16), a(PkF16)] {Gfx12 Vop3p 30}

    // Vector comparisons
    VCmpClassF32 "v_cmp_class_f32" Valu [MASK] [a(F32), a(U32)]
        {Gfx7 Vopc 136, Gfx8 Vopc 16, Gfx10 Vopc 136, Gfx11 Vopc 126}
    VCmpxClassF32 "v_cmpx_class_f32" Valu [MASK] [a(F32), a(U32)] +WRITES_EXEC
        {Gfx7 Vopc 152, Gfx8 Vopc 17, Gfx10 Vopc 152, Gfx11 Vopc 254}
    VCmpClassF64 "v_cmp_class_f64" Double [MASK] [a(F64), a(U32)]
        {Gfx7 Vopc 168, Gfx8 Vopc 18, Gfx10 Vopc 168, Gfx11 Vopc 127}
    VCmpxClassF64 "v_cmpx_class_f64" Double [MASK] [a(F64), a(U32)] +WRITES_EXEC
        {Gfx7 Vopc 184, Gfx8 Vopc 19, Gfx10 Vopc 184, Gfx11 Vopc 255}
    VCmpClassF16 "v_cmp_class_f16" Valu [MASK] [a(F16), a(U16)] {Gfx8 Vopc 20, Gfx10 Vopc 143, Gfx11 Vopc 125}
    VCmpxClassF16 "v_cmpx_class_f16" Valu [MASK] [a(F16), a(U16)] +WRITES_EXEC
        {Gfx8 Vopc 21, Gfx10 Vopc 159, Gfx11 Vopc 253}
    VCmpLtF16 "v_cmp_lt_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Lt) {Gfx8 Vopc 33, Gfx10 Vopc 201, Gfx11 Vopc 1}
    VCmpEqF16 "v_cmp_eq_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Eq) {Gfx8 Vopc 34, Gfx10 Vopc 202, Gfx11 Vopc 2}
    VCmpLeF16 "v_cmp_le_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Le) {Gfx8 Vopc 35, Gfx10 Vopc 203, Gfx11 Vopc 3}
    VCmpGtF16 "v_cmp_gt_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Gt) {Gfx8 Vopc 36, Gfx10 Vopc 204, Gfx11 Vopc 4}
    VCmpLgF16 "v_cmp_lg_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Lg) {Gfx8 Vopc 37, Gfx10 Vopc 205, Gfx11 Vopc 5}
    VCmpGeF16 "v_cmp_ge_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Ge) {Gfx8 Vopc 38, Gfx10 Vopc 206, Gfx11 Vopc 6}
    VCmpOF16 "v_cmp_o_f16" Valu [MASK] [a(F16), a(F16)] => Compare(O) {Gfx8 Vopc 39, Gfx10 Vopc 207, Gfx11 Vopc 7}
    VCmpUF16 "v_cmp_u_f16" Valu [MASK] [a(F16), a(F16)] => Compare(U) {Gfx8 Vopc 40, Gfx10 Vopc 232, Gfx11 Vopc 8}
    VCmpNgeF16 "v_cmp_nge_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Nge)
        {Gfx8 Vopc 41, Gfx10 Vopc 233, Gfx11 Vopc 9}
    VCmpNlgF16 "v_cmp_nlg_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Nlg)
        {Gfx8 Vopc 42, Gfx10 Vopc 234, Gfx11 Vopc 10}
    VCmpNgtF16 "v_cmp_ngt_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Ngt)
        {Gfx8 Vopc 43, Gfx10 Vopc 235, Gfx11 Vopc 11}
    VCmpNleF16 "v_cmp_nle_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Nle)
        {Gfx8 Vopc 44, Gfx10 Vopc 236, Gfx11 Vopc 12}
    VCmpNeqF16 "v_cmp_neq_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Neq)
        {Gfx8 Vopc 45, Gfx10 Vopc 237, Gfx11 Vopc 13}
    VCmpNltF16 "v_cmp_nlt_f16" Valu [MASK] [a(F16), a(F16)] => Compare(Nlt)
        {Gfx8 Vopc 46, Gfx10 Vopc 238, Gfx11 Vopc 14}
    VCmpxLtF16 "v_cmpx_lt_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Lt)
        {Gfx8 Vopc 49, Gfx10 Vopc 217, Gfx11 Vopc 129}
    VCmpxEqF16 "v_cmpx_eq_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Eq)
        {Gfx8 Vopc 50, Gfx10 Vopc 218, Gfx11 Vopc 130}
    VCmpxLeF16 "v_cmpx_le_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Le)
        {Gfx8 Vopc 51, Gfx10 Vopc 219, Gfx11 Vopc 131}
    VCmpxGtF16 "v_cmpx_gt_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Gt)
        {Gfx8 Vopc 52, Gfx10 Vopc 220, Gfx11 Vopc 132}
    VCmpxLgF16 "v_cmpx_lg_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Lg)
        {Gfx8 Vopc 53, Gfx10 Vopc 221, Gfx11 Vopc 133}
    VCmpxGeF16 "v_cmpx_ge_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Ge)
        {Gfx8 Vopc 54, Gfx10 Vopc 222, Gfx11 Vopc 134}
    VCmpxOF16 "v_cmpx_o_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(O)
        {Gfx8 Vopc 55, Gfx10 Vopc 223, Gfx11 Vopc 135}
    VCmpxUF16 "v_cmpx_u_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(U)
        {Gfx8 Vopc 56, Gfx10 Vopc 248, Gfx11 Vopc 136}
    VCmpxNgeF16 "v_cmpx_nge_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Nge)
        {Gfx8 Vopc 57, Gfx10 Vopc 249, Gfx11 Vopc 137}
    VCmpxNlgF16 "v_cmpx_nlg_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Nlg)
        {Gfx8 Vopc 58, Gfx10 Vopc 250, Gfx11 Vopc 138}
    VCmpxNgtF16 "v_cmpx_ngt_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Ngt)
        {Gfx8 Vopc 59, Gfx10 Vopc 251, Gfx11 Vopc 139}
    VCmpxNleF16 "v_cmpx_nle_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Nle)
        {Gfx8 Vopc 60, Gfx10 Vopc 252, Gfx11 Vopc 140}
    VCmpxNeqF16 "v_cmpx_neq_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Neq)
        {Gfx8 Vopc 61, Gfx10 Vopc 253, Gfx11 Vopc 141}
    VCmpxNltF16 "v_cmpx_nlt_f16" Valu [MASK] [a(F16), a(F16)] +WRITES_EXEC => Compare(Nlt)
        {Gfx8 Vopc 62, Gfx10 Vopc 254, Gfx11 Vopc 142}
    VCmpLtF32 "v_cmp_lt_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Lt)
        {Gfx7 Vopc 1, Gfx8 Vopc 65, Gfx10 Vopc 1, Gfx11 Vopc 17}
    VCmpEqF32 "v_cmp_eq_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Eq)
        {Gfx7 Vopc 2, Gfx8 Vopc 66, Gfx10 Vopc 2, Gfx11 Vopc 18}
    VCmpLeF32 "v_cmp_le_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Le)
        {Gfx7 Vopc 3, Gfx8 Vopc 67, Gfx10 Vopc 3, Gfx11 Vopc 19}
    VCmpGtF32 "v_cmp_gt_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Gt)
        {Gfx7 Vopc 4, Gfx8 Vopc 68, Gfx10 Vopc 4, Gfx11 Vopc 20}
    VCmpLgF32 "v_cmp_lg_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Lg)
        {Gfx7 Vopc 5, Gfx8 Vopc 69, Gfx10 Vopc 5, Gfx11 Vopc 21}
    VCmpGeF32 "v_cmp_ge_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Ge)
        {Gfx7 Vopc 6, Gfx8 Vopc 70, Gfx10 Vopc 6, Gfx11 Vopc 22}
    VCmpOF32 "v_cmp_o_f32" Valu [MASK] [a(F32), a(F32)] => Compare(O)
        {Gfx7 Vopc 7, Gfx8 Vopc 71, Gfx10 Vopc 7, Gfx11 Vopc 23}
    VCmpUF32 "v_cmp_u_f32" Valu [MASK] [a(F32), a(F32)] => Compare(U)
        {Gfx7 Vopc 8, Gfx8 Vopc 72, Gfx10 Vopc 8, Gfx11 Vopc 24}
    VCmpNgeF32 "v_cmp_nge_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Nge)
        {Gfx7 Vopc 9, Gfx8 Vopc 73, Gfx10 Vopc 9, Gfx11 Vopc 25}
    VCmpNlgF32 "v_cmp_nlg_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Nlg)
        {Gfx7 Vopc 10, Gfx8 Vopc 74, Gfx10 Vopc 10, Gfx11 Vopc 26}
    VCmpNgtF32 "v_cmp_ngt_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Ngt)
        {Gfx7 Vopc 11, Gfx8 Vopc 75, Gfx10 Vopc 11, Gfx11 Vopc 27}
    VCmpNleF32 "v_cmp_nle_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Nle)
        {Gfx7 Vopc 12, Gfx8 Vopc 76, Gfx10 Vopc 12, Gfx11 Vopc 28}
    VCmpNeqF32 "v_cmp_neq_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Neq)
        {Gfx7 Vopc 13, Gfx8 Vopc 77, Gfx10 Vopc 13, Gfx11 Vopc 29}
    VCmpNltF32 "v_cmp_nlt_f32" Valu [MASK] [a(F32), a(F32)] => Compare(Nlt)
        {Gfx7 Vopc 14, Gfx8 Vopc 78, Gfx10 Vopc 14, Gfx11 Vopc 30}
    VCmpxLtF32 "v_cmpx_lt_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Lt)
        {Gfx7 Vopc 17, Gfx8 Vopc 81, Gfx10 Vopc 17, Gfx11 Vopc 145}
    VCmpxEqF32 "v_cmpx_eq_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Eq)
        {Gfx7 Vopc 18, Gfx8 Vopc 82, Gfx10 Vopc 18, Gfx11 Vopc 146}
    VCmpxLeF32 "v_cmpx_le_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Le)
        {Gfx7 Vopc 19, Gfx8 Vopc 83, Gfx10 Vopc 19, Gfx11 Vopc 147}
    VCmpxGtF32 "v_cmpx_gt_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Gt)
        {Gfx7 Vopc 20, Gfx8 Vopc 84, Gfx10 Vopc 20, Gfx11 Vopc 148}
    VCmpxLgF32 "v_cmpx_lg_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Lg)
        {Gfx7 Vopc 21, Gfx8 Vopc 85, Gfx10 Vopc 21, Gfx11 Vopc 149}
    VCmpxGeF32 "v_cmpx_ge_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Ge)
        {Gfx7 Vopc 22, Gfx8 Vopc 86, Gfx10 Vopc 22, Gfx11 Vopc 150}
    VCmpxOF32 "v_cmpx_o_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(O)
        {Gfx7 Vopc 23, Gfx8 Vopc 87, Gfx10 Vopc 23, Gfx11 Vopc 151}
    VCmpxUF32 "v_cmpx_u_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(U)
        {Gfx7 Vopc 24, Gfx8 Vopc 88, Gfx10 Vopc 24, Gfx11 Vopc 152}
    VCmpxNgeF32 "v_cmpx_nge_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Nge)
        {Gfx7 Vopc 25, Gfx8 Vopc 89, Gfx10 Vopc 25, Gfx11 Vopc 153}
    VCmpxNlgF32 "v_cmpx_nlg_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Nlg)
        {Gfx7 Vopc 26, Gfx8 Vopc 90, Gfx10 Vopc 26, Gfx11 Vopc 154}
    VCmpxNgtF32 "v_cmpx_ngt_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Ngt)
        {Gfx7 Vopc 27, Gfx8 Vopc 91, Gfx10 Vopc 27, Gfx11 Vopc 155}
    VCmpxNleF32 "v_cmpx_nle_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Nle)
        {Gfx7 Vopc 28, Gfx8 Vopc 92, Gfx10 Vopc 28, Gfx11 Vopc 156}
    VCmpxNeqF32 "v_cmpx_neq_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Neq)
        {Gfx7 Vopc 29, Gfx8 Vopc 93, Gfx10 Vopc 29, Gfx11 Vopc 157}
    VCmpxNltF32 "v_cmpx_nlt_f32" Valu [MASK] [a(F32), a(F32)] +WRITES_EXEC => Compare(Nlt)
        {Gfx7 Vopc 30, Gfx8 Vopc 94, Gfx10 Vopc 30, Gfx11 Vopc 158}
    VCmpLtF64 "v_cmp_lt_f64" Double [MASK] [a(F64), a(F64)] => Compare(Lt) {Gfx7 Vopc 33, Gfx8 Vopc 97, Gfx10 Vopc 33}
    VCmpEqF64 "v_cmp_eq_f64" Double [MASK] [a(F64), a(F64)] => Compare(Eq) {Gfx7 Vopc 34, Gfx8 Vopc 98, Gfx10 Vopc 34}
    VCmpLeF64 "v_cmp_le_f64" Double [MASK] [a(F64), a(F64)] => Compare(Le) {Gfx7 Vopc 35, Gfx8 Vopc 99, Gfx10 Vopc 35}
    VCmpGtF64 "v_cmp_gt_f64" Double [MASK] [a(F64), a(F64)] => Compare(Gt) {Gfx7 Vopc 36, Gfx8 Vopc 100, Gfx10 Vopc 36}
    VCmpLgF64 "v_cmp_lg_f64" Double [MASK] [a(F64), a(F64)] => Compare(Lg) {Gfx7 Vopc 37, Gfx8 Vopc 101, Gfx10 Vopc 37}
    VCmpGeF64 "v_cmp_ge_f64" Double [MASK] [a(F64), a(F64)] => Compare(Ge) {Gfx7 Vopc 38, Gfx8 Vopc 102, Gfx10 Vopc 38}
    VCmpOF64 "v_cmp_o_f64" Double [MASK] [a(F64), a(F64)] => Compare(O) {Gfx7 Vopc 39, Gfx8 Vopc 103, Gfx10 Vopc 39}
    VCmpUF64 "v_cmp_u_f64" Double [MASK] [a(F64), a(F64)] => Compare(U) {Gfx7 Vopc 40, Gfx8 Vopc 104, Gfx10 Vopc 40}
    VCmpNgeF64 "v_cmp_nge_f64" Double [MASK] [a(F64), a(F64)] => Compare(Nge)
        {Gfx7 Vopc 41, Gfx8 Vopc 105, Gfx10 Vopc 41}
    VCmpNlgF64 "v_cmp_nlg_f64" Double [MASK] [a(F64), a(F64)] => Compare(Nlg)
        {Gfx7 Vopc 42, Gfx8 Vopc 106, Gfx10 Vopc 42}
    VCmpNgtF64 "v_cmp_ngt_f64" Double [MASK] [a(F64), a(F64)] => Compare(Ngt)
        {Gfx7 Vopc 43, Gfx8 Vopc 107, Gfx10 Vopc 43}
    VCmpNleF64 "v_cmp_nle_f64" Double [MASK] [a(F64), a(F64)] => Compare(Nle)
        {Gfx7 Vopc 44, Gfx8 Vopc 108, Gfx10 Vopc 44}
    VCmpNeqF64 "v_cmp_neq_f64" Double [MASK] [a(F64), a(F64)] => Compare(Neq)
        {Gfx7 Vopc 45, Gfx8 Vopc 109, Gfx10 Vopc 45}
    VCmpNltF64 "v_cmp_nlt_f64" Double [MASK] [a(F64), a(F64)] => Compare(Nlt)
        {Gfx7 Vopc 46, Gfx8 Vopc 110, Gfx10 Vopc 46}
    VCmpxLtF64 "v_cmpx_lt_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Lt)
        {Gfx7 Vopc 49, Gfx8 Vopc 113, Gfx10 Vopc 49, Gfx11 Vopc 161}
    VCmpxEqF64 "v_cmpx_eq_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Eq)
        {Gfx7 Vopc 50, Gfx8 Vopc 114, Gfx10 Vopc 50, Gfx11 Vopc 162}
    VCmpxLeF64 "v_cmpx_le_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Le)
        {Gfx7 Vopc 51, Gfx8 Vopc 115, Gfx10 Vopc 51, Gfx11 Vopc 163}
    VCmpxGtF64 "v_cmpx_gt_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Gt)
        {Gfx7 Vopc 52, Gfx8 Vopc 116, Gfx10 Vopc 52, Gfx11 Vopc 164}
    VCmpxLgF64 "v_cmpx_lg_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Lg)
        {Gfx7 Vopc 53, Gfx8 Vopc 117, Gfx10 Vopc 53, Gfx11 Vopc 165}
    VCmpxGeF64 "v_cmpx_ge_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Ge)
        {Gfx7 Vopc 54, Gfx8 Vopc 118, Gfx10 Vopc 54, Gfx11 Vopc 166}
    VCmpxOF64 "v_cmpx_o_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(O)
        {Gfx7 Vopc 55, Gfx8 Vopc 119, Gfx10 Vopc 55, Gfx11 Vopc 167}
    VCmpxUF64 "v_cmpx_u_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(U)
        {Gfx7 Vopc 56, Gfx8 Vopc 120, Gfx10 Vopc 56, Gfx11 Vopc 168}
    VCmpxNgeF64 "v_cmpx_nge_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Nge)
        {Gfx7 Vopc 57, Gfx8 Vopc 121, Gfx10 Vopc 57, Gfx11 Vopc 169}
    VCmpxNlgF64 "v_cmpx_nlg_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Nlg)
        {Gfx7 Vopc 58, Gfx8 Vopc 122, Gfx10 Vopc 58, Gfx11 Vopc 170}
    VCmpxNgtF64 "v_cmpx_ngt_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Ngt)
        {Gfx7 Vopc 59, Gfx8 Vopc 123, Gfx10 Vopc 59, Gfx11 Vopc 171}
    VCmpxNleF64 "v_cmpx_nle_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Nle)
        {Gfx7 Vopc 60, Gfx8 Vopc 124, Gfx10 Vopc 60, Gfx11 Vopc 172}
    VCmpxNeqF64 "v_cmpx_neq_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Neq)
        {Gfx7 Vopc 61, Gfx8 Vopc 125, Gfx10 Vopc 61, Gfx11 Vopc 173}
    VCmpxNltF64 "v_cmpx_nlt_f64" Double [MASK] [a(F64), a(F64)] +WRITES_EXEC => Compare(Nlt)
        {Gfx7 Vopc 62, Gfx8 Vopc 126, Gfx10 Vopc 62, Gfx11 Vopc 174}
    VCmpLtI16 "v_cmp_lt_i16" Valu [MASK] [a(I16), a(I16)] => Compare(Lt) {Gfx8 Vopc 161, Gfx10 Vopc 137, Gfx11 Vopc 49}
    VCmpEqI16 "v_cmp_eq_i16" Valu [MASK] [a(I16), a(I16)] => Compare(Eq) {Gfx8 Vopc 162, Gfx10 Vopc 138, Gfx11 Vopc 50}
    VCmpLeI16 "v_cmp_le_i16" Valu [MASK] [a(I16), a(I16)] => Compare(Le) {Gfx8 Vopc 163, Gfx10 Vopc 139, Gfx11 Vopc 51}
    VCmpGtI16 "v_cmp_gt_i16" Valu [MASK] [a(I16), a(I16)] => Compare(Gt) {Gfx8 Vopc 164, Gfx10 Vopc 140, Gfx11 Vopc 52}
    VCmpNeI16 "v_cmp_ne_i16" Valu [MASK] [a(I16), a(I16)] => Compare(Lg) {Gfx8 Vopc 165, Gfx10 Vopc 141, Gfx11 Vopc 53}
    VCmpGeI16 "v_cmp_ge_i16" Valu [MASK] [a(I16), a(I16)] => Compare(Ge) {Gfx8 Vopc 166, Gfx10 Vopc 142, Gfx11 Vopc 54}
    VCmpLtU16 "v_cmp_lt_u16" Valu [MASK] [a(U16), a(U16)] => Compare(Lt) {Gfx8 Vopc 169, Gfx11 Vopc 57}
    VCmpEqU16 "v_cmp_eq_u16" Valu [MASK] [a(U16), a(U16)] => Compare(Eq) {Gfx8 Vopc 170, Gfx11 Vopc 58}
    VCmpLeU16 "v_cmp_le_u16" Valu [MASK] [a(U16), a(U16)] => Compare(Le) {Gfx8 Vopc 171, Gfx11 Vopc 59}
    VCmpGtU16 "v_cmp_gt_u16" Valu [MASK] [a(U16), a(U16)] => Compare(Gt) {Gfx8 Vopc 172, Gfx11 Vopc 60}
    VCmpNeU16 "v_cmp_ne_u16" Valu [MASK] [a(U16), a(U16)] => Compare(Lg) {Gfx8 Vopc 173, Gfx11 Vopc 61}
    VCmpGeU16 "v_cmp_ge_u16" Valu [MASK] [a(U16), a(U16)] => Compare(Ge) {Gfx8 Vopc 174, Gfx11 Vopc 62}
    VCmpxLtI16 "v_cmpx_lt_i16" Valu [MASK] [a(I16), a(I16)] +WRITES_EXEC => Compare(Lt)
        {Gfx8 Vopc 177, Gfx10 Vopc 153, Gfx11 Vopc 177}
    VCmpxEqI16 "v_cmpx_eq_i16" Valu [MASK] [a(I16), a(I16)] +WRITES_EXEC => Compare(Eq)
        {Gfx8 Vopc 178, Gfx10 Vopc 154, Gfx11 Vopc 178}
    VCmpxLeI16 "v_cmpx_le_i16" Valu [MASK] [a(I16), a(I16)] +WRITES_EXEC => Compare(Le)
        {Gfx8 Vopc 179, Gfx10 Vopc 155, Gfx11 Vopc 179}
    VCmpxGtI16 "v_cmpx_gt_i16" Valu [MASK] [a(I16), a(I16)] +WRITES_EXEC => Compare(Gt)
        {Gfx8 Vopc 180, Gfx10 Vopc 156, Gfx11 Vopc 180}
    VCmpxNeI16 "v_cmpx_ne_i16" Valu [MASK] [a(I16), a(I16)] +WRITES_EXEC => Compare(Lg)
        {Gfx8 Vopc 181, Gfx10 Vopc 157, Gfx11 Vopc 181}
    VCmpxGeI16 "v_cmpx_ge_i16" Valu [MASK] [a(I16), a(I16)] +WRITES_EXEC => Compare(Ge)
        {Gfx8 Vopc 182, Gfx10 Vopc 158, Gfx11 Vopc 182}
    VCmpxLtU16 "v_cmpx_lt_u16" Valu [MASK] [a(U16), a(U16)] +WRITES_EXEC => Compare(Lt) {Gfx8 Vopc 185}
    VCmpxEqU16 "v_cmpx_eq_u16" Valu [MASK] [a(U16), a(U16)] +WRITES_EXEC => Compare(Eq) {Gfx8 Vopc 186}
    VCmpxLeU16 "v_cmpx_le_u16" Valu [MASK] [a(U16), a(U16)] +WRITES_EXEC => Compare(Le) {Gfx8 Vopc 187}
    VCmpxGtU16 "v_cmpx_gt_u16" Valu [MASK] [a(U16), a(U16)] +WRITES_EXEC => Compare(Gt) {Gfx8 Vopc 188}
    VCmpxNeU16 "v_cmpx_ne_u16" Valu [MASK] [a(U16), a(U16)] +WRITES_EXEC => Compare(Lg) {Gfx8 Vopc 189}
    VCmpxGeU16 "v_cmpx_ge_u16" Valu [MASK] [a(U16), a(U16)] +WRITES_EXEC => Compare(Ge) {Gfx8 Vopc 190}
    VCmpLtI32 "v_cmp_lt_i32" Valu [MASK] [a(I32), a(I32)] => Compare(Lt)
        {Gfx7 Vopc 129, Gfx8 Vopc 193, Gfx10 Vopc 129, Gfx11 Vopc 65}
    VCmpEqI32 "v_cmp_eq_i32" Valu [MASK] [a(I32), a(I32)] => Compare(Eq)
        {Gfx7 Vopc 130, Gfx8 Vopc 194, Gfx10 Vopc 130, Gfx11 Vopc 66}
    VCmpLeI32 "v_cmp_le_i32" Valu [MASK] [a(I32), a(I32)] => Compare(Le)
        {Gfx7 Vopc 131, Gfx8 Vopc 195, Gfx10 Vopc 131, Gfx11 Vopc 67}
    VCmpGtI32 "v_cmp_gt_i32" Valu [MASK] [a(I32), a(I32)] => Compare(Gt)
        {Gfx7 Vopc 132, Gfx8 Vopc 196, Gfx10 Vopc 132, Gfx11 Vopc 68}
    VCmpNeI32 "v_cmp_ne_i32" Valu [MASK] [a(I32), a(I32)] => Compare(Lg)
        {Gfx7 Vopc 133, Gfx8 Vopc 197, Gfx10 Vopc 133, Gfx11 Vopc 69}
    VCmpGeI32 "v_cmp_ge_i32" Valu [MASK] [a(I32), a(I32)] => Compare(Ge)
        {Gfx7 Vopc 134, Gfx8 Vopc 198, Gfx10 Vopc 134, Gfx11 Vopc 70}
    VCmpLtU32 "v_cmp_lt_u32" Valu [MASK] [a(U32), a(U32)] => Compare(Lt)
        {Gfx7 Vopc 193, Gfx8 Vopc 201, Gfx10 Vopc 193, Gfx11 Vopc 73}
    VCmpEqU32 "v_cmp_eq_u32" Valu [MASK] [a(U32), a(U32)] => Compare(Eq)
        {Gfx7 Vopc 194, Gfx8 Vopc 202, Gfx10 Vopc 194, Gfx11 Vopc 74}
    VCmpLeU32 "v_cmp_le_u32" Valu [MASK] [a(U32), a(U32)] => Compare(Le)
        {Gfx7 Vopc 195, Gfx8 Vopc 203, Gfx10 Vopc 195, Gfx11 Vopc 75}
    VCmpGtU32 "v_cmp_gt_u32" Valu [MASK] [a(U32), a(U32)] => Compare(Gt)
        {Gfx7 Vopc 196, Gfx8 Vopc 204, Gfx10 Vopc 196, Gfx11 Vopc 76}
    VCmpNeU32 "v_cmp_ne_u32" Valu [MASK] [a(U32), a(U32)] => Compare(Lg)
        {Gfx7 Vopc 197, Gfx8 Vopc 205, Gfx10 Vopc 197, Gfx11 Vopc 77}
    VCmpGeU32 "v_cmp_ge_u32" Valu [MASK] [a(U32), a(U32)] => Compare(Ge)
        {Gfx7 Vopc 198, Gfx8 Vopc 206, Gfx10 Vopc 198, Gfx11 Vopc 78}
    VCmpxLtI32 "v_cmpx_lt_i32" Valu [MASK] [a(I32), a(I32)] +WRITES_EXEC => Compare(Lt)
        {Gfx7 Vopc 145, Gfx8 Vopc 209, Gfx10 Vopc 145, Gfx11 Vopc 193}
    VCmpxEqI32 "v_cmpx_eq_i32" Valu [MASK] [a(I32), a(I32)] +WRITES_EXEC => Compare(Eq)
        {Gfx7 Vopc 146, Gfx8 Vopc 210, Gfx10 Vopc 146, Gfx11 Vopc 194}
    VCmpxLeI32 "v_cmpx_le_i32" Valu [MASK] [a(I32), a(I32)] +WRITES_EXEC => Compare(Le)
        {Gfx7 Vopc 147, Gfx8 Vopc 211, Gfx10 Vopc 147, Gfx11 Vopc 195}
    VCmpxGtI32 "v_cmpx_gt_i32" Valu [MASK] [a(I32), a(I32)] +WRITES_EXEC => Compare(Gt)
        {Gfx7 Vopc 148, Gfx8 Vopc 212, Gfx10 Vopc 148, Gfx11 Vopc 196}
    VCmpxNeI32 "v_cmpx_ne_i32" Valu [MASK] [a(I32), a(I32)] +WRITES_EXEC => Compare(Lg)
        {Gfx7 Vopc 149, Gfx8 Vopc 213, Gfx10 Vopc 149, Gfx11 Vopc 197}
    VCmpxGeI32 "v_cmpx_ge_i32" Valu [MASK] [a(I32), a(I32)] +WRITES_EXEC => Compare(Ge)
        {Gfx7 Vopc 150, Gfx8 Vopc 214, Gfx10 Vopc 150, Gfx11 Vopc 198}
    VCmpxLtU32 "v_cmpx_lt_u32" Valu [MASK] [a(U32), a(U32)] +WRITES_EXEC => Compare(Lt)
        {Gfx7 Vopc 209, Gfx8 Vopc 217, Gfx10 Vopc 209, Gfx11 Vopc 201}
    VCmpxEqU32 "v_cmpx_eq_u32" Valu [MASK] [a(U32), a(U32)] +WRITES_EXEC => Compare(Eq)
        {Gfx7 Vopc 210, Gfx8 Vopc 218, Gfx10 Vopc 210, Gfx11 Vopc 202}
    VCmpxLeU32 "v_cmpx_le_u32" Valu [MASK] [a(U32), a(U32)] +WRITES_EXEC => Compare(Le)
        {Gfx7 Vopc 211, Gfx8 Vopc 219, Gfx10 Vopc 211, Gfx11 Vopc 203}
    VCmpxGtU32 "v_cmpx_gt_u32" Valu [MASK] [a(U32), a(U32)] +WRITES_EXEC => Compare(Gt)
        {Gfx7 Vopc 212, Gfx8 Vopc 220, Gfx10 Vopc 212, Gfx11 Vopc 204}
    VCmpxNeU32 "v_cmpx_ne_u32" Valu [MASK] [a(U32), a(U32)] +WRITES_EXEC => Compare(Lg)
        {Gfx7 Vopc 213, Gfx8 Vopc 221, Gfx10 Vopc 213, Gfx11 Vopc 205}
    VCmpxGeU32 "v_cmpx_ge_u32" Valu [MASK] [a(U32), a(U32)] +WRITES_EXEC => Compare(Ge)
        {Gfx7 Vopc 214, Gfx8 Vopc 222, Gfx10 Vopc 214, Gfx11 Vopc 206}
    VCmpLtI64 "v_cmp_lt_i64" Valu [MASK] [a(I64), a(I64)] => Compare(Lt)
        {Gfx7 Vopc 161, Gfx8 Vopc 225, Gfx10 Vopc 161, Gfx11 Vopc 81}
    VCmpEqI64 "v_cmp_eq_i64" Valu [MASK] [a(I64), a(I64)] => Compare(Eq)
        {Gfx7 Vopc 162, Gfx8 Vopc 226, Gfx10 Vopc 162, Gfx11 Vopc 82}
    VCmpLeI64 "v_cmp_le_i64" Valu [MASK] [a(I64), a(I64)] => Compare(Le)
        {Gfx7 Vopc 163, Gfx8 Vopc 227, Gfx10 Vopc 163, Gfx11 Vopc 83}
    VCmpGtI64 "v_cmp_gt_i64" Valu [MASK] [a(I64), a(I64)] => Compare(Gt)
        {Gfx7 Vopc 164, Gfx8 Vopc 228, Gfx10 Vopc 164, Gfx11 Vopc 84}
    VCmpNeI64 "v_cmp_ne_i64" Valu [MASK] [a(I64), a(I64)] => Compare(Lg)
        {Gfx7 Vopc 165, Gfx8 Vopc 229, Gfx10 Vopc 165, Gfx11 Vopc 85}
    VCmpGeI64 "v_cmp_ge_i64" Valu [MASK] [a(I64), a(I64)] => Compare(Ge)
        {Gfx7 Vopc 166, Gfx8 Vopc 230, Gfx10 Vopc 166, Gfx11 Vopc 86}
    VCmpLtU64 "v_cmp_lt_u64" Valu [MASK] [a(U64), a(U64)] => Compare(Lt)
        {Gfx7 Vopc 225, Gfx8 Vopc 233, Gfx10 Vopc 225, Gfx11 Vopc 89}
    VCmpEqU64 "v_cmp_eq_u64" Valu [MASK] [a(U64), a(U64)] => Compare(Eq)
        {Gfx7 Vopc 226, Gfx8 Vopc 234, Gfx10 Vopc 226, Gfx11 Vopc 90}
    VCmpLeU64 "v_cmp_le_u64" Valu [MASK] [a(U64), a(U64)] => Compare(Le)
        {Gfx7 Vopc 227, Gfx8 Vopc 235, Gfx10 Vopc 227, Gfx11 Vopc 91}
    VCmpGtU64 "v_cmp_gt_u64" Valu [MASK] [a(U64), a(U64)] => Compare(Gt)
        {Gfx7 Vopc 228, Gfx8 Vopc 236, Gfx10 Vopc 228, Gfx11 Vopc 92}
    VCmpNeU64 "v_cmp_ne_u64" Valu [MASK] [a(U64), a(U64)] => Compare(Lg)
        {Gfx7 Vopc 229, Gfx8 Vopc 237, Gfx10 Vopc 229, Gfx11 Vopc 93}
    VCmpGeU64 "v_cmp_ge_u64" Valu [MASK] [a(U64), a(U64)] => Compare(Ge)
        {Gfx7 Vopc 230, Gfx8 Vopc 238, Gfx10 Vopc 230, Gfx11 Vopc 94}
    VCmpxLtI64 "v_cmpx_lt_i64" Valu [MASK] [a(I64), a(I64)] +WRITES_EXEC => Compare(Lt)
        {Gfx7 Vopc 177, Gfx8 Vopc 241, Gfx10 Vopc 177, Gfx11 Vopc 209}
    VCmpxEqI64 "v_cmpx_eq_i64" Valu [MASK] [a(I64), a(I64)] +WRITES_EXEC => Compare(Eq)
        {Gfx7 Vopc 178, Gfx8 Vopc 242, Gfx10 Vopc 178, Gfx11 Vopc 210}
    VCmpxLeI64 "v_cmpx_le_i64" Valu [MASK] [a(I64), a(I64)] +WRITES_EXEC => Compare(Le)
        {Gfx7 Vopc 179, Gfx8 Vopc 243, Gfx10 Vopc 179, Gfx11 Vopc 211}
    VCmpxGtI64 "v_cmpx_gt_i64" Valu [MASK] [a(I64), a(I64)] +WRITES_EXEC => Compare(Gt)
        {Gfx7 Vopc 180, Gfx8 Vopc 244, Gfx10 Vopc 180, Gfx11 Vopc 212}
    VCmpxNeI64 "v_cmpx_ne_i64" Valu [MASK] [a(I64), a(I64)] +WRITES_EXEC => Compare(Lg)
        {Gfx7 Vopc 181, Gfx8 Vopc 245, Gfx10 Vopc 181, Gfx11 Vopc 213}
    VCmpxGeI64 "v_cmpx_ge_i64" Valu [MASK] [a(I64), a(I64)] +WRITES_EXEC => Compare(Ge)
        {Gfx7 Vopc 182, Gfx8 Vopc 246, Gfx10 Vopc 182, Gfx11 Vopc 214}
    VCmpxLtU64 "v_cmpx_lt_u64" Valu [MASK] [a(U64), a(U64)] +WRITES_EXEC => Compare(Lt)
        {Gfx7 Vopc 241, Gfx8 Vopc 249, Gfx10 Vopc 241, Gfx11 Vopc 217}
    VCmpxEqU64 "v_cmpx_eq_u64" Valu [MASK] [a(U64), a(U64)] +WRITES_EXEC => Compare(Eq)
        {Gfx7 Vopc 242, Gfx8 Vopc 250, Gfx10 Vopc 242, Gfx11 Vopc 218}
    VCmpxLeU64 "v_cmpx_le_u64" Valu [MASK] [a(U64), a(U64)] +WRITES_EXEC => Compare(Le)
        {Gfx7 Vopc 243, Gfx8 Vopc 251, Gfx10 Vopc 243, Gfx11 Vopc 219}
    VCmpxGtU64 "v_cmpx_gt_u64" Valu [MASK] [a(U64), a(U64)] +WRITES_EXEC => Compare(Gt)
        {Gfx7 Vopc 244, Gfx8 Vopc 252, Gfx10 Vopc 244, Gfx11 Vopc 220}
    VCmpxNeU64 "v_cmpx_ne_u64" Valu [MASK] [a(U64), a(U64)] +WRITES_EXEC => Compare(Lg)
        {Gfx7 Vopc 245, Gfx8 Vopc 253, Gfx10 Vopc 245, Gfx11 Vopc 221}
    VCmpxGeU64 "v_cmpx_ge_u64" Valu [MASK] [a(U64), a(U64)] +WRITES_EXEC => Compare(Ge)
        {Gfx7 Vopc 246, Gfx8 Vopc 254, Gfx10 Vopc 246, Gfx11 Vopc 222}

    // Shared memory
    DsAddU32 "ds_add_u32" Shared [] [v(U32), v(U32)] => Atomic(Add, U32) {Gfx7 Ds 0}
    DsSubU32 "ds_sub_u32" Shared [] [v(U32), v(U32)] => Atomic(Sub, U32) {Gfx7 Ds 1}
    DsIncU32 "ds_inc_u32" Shared [] [v(U32), v(U32)] => Atomic(Inc, U32) {Gfx7 Ds 3}
    DsDecU32 "ds_dec_u32" Shared [] [v(U32), v(U32)] => Atomic(Dec, U32) {Gfx7 Ds 4}
    DsMinI32 "ds_min_i32" Shared [] [v(U32), v(I32)] => Atomic(Min, I32) {Gfx7 Ds 5}
    DsMaxI32 "ds_max_i32" Shared [] [v(U32), v(I32)] => Atomic(Max, I32) {Gfx7 Ds 6}
    DsMinU32 "ds_min_u32" Shared [] [v(U32), v(U32)] => Atomic(Min, U32) {Gfx7 Ds 7}
    DsMaxU32 "ds_max_u32" Shared [] [v(U32), v(U32)] => Atomic(Max, U32) {Gfx7 Ds 8}
    DsAndB32 "ds_and_b32" Shared [] [v(U32), v(U32)] => Atomic(And, U32) {Gfx7 Ds 9}
    DsOrB32 "ds_or_b32" Shared [] [v(U32), v(U32)] => Atomic(Or, U32) {Gfx7 Ds 10}
    DsXorB32 "ds_xor_b32" Shared [] [v(U32), v(U32)] => Atomic(Xor, U32) {Gfx7 Ds 11}
    DsStoreB32 "ds_write_b32" Shared [] [v(U32), v(U32)] => Store(U32) {Gfx7 Ds 13, Gfx11 Ds 13 as "ds_store_b32"}
    DsStore2B32 "ds_write2_b32" Shared [] [v(U32), v(U32), v(U32)] => StorePair(U32, 1)
        {Gfx7 Ds 14, Gfx11 Ds 14 as "ds_store_2addr_b32"}
    DsStore2St64B32 "ds_write2st64_b32" Shared [] [v(U32), v(U32), v(U32)] => StorePair(U32, 64)
        {Gfx7 Ds 15, Gfx11 Ds 15 as "ds_store_2addr_stride64_b32"}
    DsCmpstoreB32 "ds_cmpst_b32" Shared [] [v(U32), v(U32), v(U32)] => Atomic(CompareSwap, U32)
        {Gfx7 Ds 16, Gfx11 Ds 16 as "ds_cmpstore_b32"}
    DsMinF32 "ds_min_f32" Shared [] [v(U32), v(F32)] => Atomic(Min, F32) {Gfx7 Ds 18, Gfx12 Ds 18 as "ds_min_num_f32"}
    DsMaxF32 "ds_max_f32" Shared [] [v(U32), v(F32)] => Atomic(Max, F32) {Gfx7 Ds 19, Gfx12 Ds 19 as "ds_max_num_f32"}
    DsAddF32 "ds_add_f32" Shared [] [v(U32), v(F32)] => Atomic(Add, F32) {Gfx8 Ds 21}
    DsStoreB8 "ds_write_b8" Shared [] [v(U32), v(U32)] => Store(U8) {Gfx7 Ds 30, Gfx11 Ds 30 as "ds_store_b8"}
    DsStoreB16 "ds_write_b16" Shared [] [v(U32), v(U32)] => Store(U16) {Gfx7 Ds 31, Gfx11 Ds 31 as "ds_store_b16"}
    DsAddRtnU32 "ds_add_rtn_u32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Add, U32) {Gfx7 Ds 32}
    DsSubRtnU32 "ds_sub_rtn_u32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Sub, U32) {Gfx7 Ds 33}
    DsIncRtnU32 "ds_inc_rtn_u32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Inc, U32) {Gfx7 Ds 35}
    DsDecRtnU32 "ds_dec_rtn_u32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Dec, U32) {Gfx7 Ds 36}
    DsMinRtnI32 "ds_min_rtn_i32" Shared [v(I32)] [v(U32), v(I32)] => Atomic(Min, I32) {Gfx7 Ds 37}
    DsMaxRtnI32 "ds_max_rtn_i32" Shared [v(I32)] [v(U32), v(I32)] => Atomic(Max, I32) {Gfx7 Ds 38}
    DsMinRtnU32 "ds_min_rtn_u32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Min, U32) {Gfx7 Ds 39}
    DsMaxRtnU32 "ds_max_rtn_u32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Max, U32) {Gfx7 Ds 40}
    DsAndRtnB32 "ds_and_rtn_b32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(And, U32) {Gfx7 Ds 41}
    DsOrRtnB32 "ds_or_rtn_b32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Or, U32) {Gfx7 Ds 42}
    DsXorRtnB32 "ds_xor_rtn_b32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Xor, U32) {Gfx7 Ds 43}
    DsStorexchgRtnB32 "ds_wrxchg_rtn_b32" Shared [v(U32)] [v(U32), v(U32)] => Atomic(Swap, U32)
        {Gfx7 Ds 45, Gfx11 Ds 45 as "ds_storexchg_rtn_b32"}
    DsCmpstoreRtnB32 "ds_cmpst_rtn_b32" Shared [v(U32)] [v(U32), v(U32), v(U32)] => Atomic(CompareSwap, U32)
        {Gfx7 Ds 48, Gfx11 Ds 48 as "ds_cmpstore_rtn_b32"}
    DsMinRtnF32 "ds_min_rtn_f32" Shared [v(F32)] [v(U32), v(F32)] => Atomic(Min, F32)
        {Gfx7 Ds 50, Gfx12 Ds 50 as "ds_min_num_rtn_f32"}
    DsMaxRtnF32 "ds_max_rtn_f32" Shared [v(F32)] [v(U32), v(F32)] => Atomic(Max, F32)
        {Gfx7 Ds 51, Gfx12 Ds 51 as "ds_max_num_rtn_f32"}
    DsAddRtnF32 "ds_add_rtn_f32" Shared [v(F32)] [v(U32), v(F32)] => Atomic(Add, F32)
        {Gfx8 Ds 53, Gfx10 Ds 85, Gfx11 Ds 121}
    DsLoadB32 "ds_read_b32" Shared [v(U32)] [v(U32)] => Load(U32) {Gfx7 Ds 54, Gfx11 Ds 54 as "ds_load_b32"}
    DsLoad2B32 "ds_read2_b32" Shared [v(U64)] [v(U32)] => LoadPair(U32, 1)
        {Gfx7 Ds 55, Gfx11 Ds 55 as "ds_load_2addr_b32"}
    DsLoad2St64B32 "ds_read2st64_b32" Shared [v(U64)] [v(U32)] => LoadPair(U32, 64)
        {Gfx7 Ds 56, Gfx11 Ds 56 as "ds_load_2addr_stride64_b32"}
    DsLoadI8 "ds_read_i8" Shared [v(U32)] [v(U32)] => Load(I8) {Gfx7 Ds 57, Gfx11 Ds 57 as "ds_load_i8"}
    DsLoadU8 "ds_read_u8" Shared [v(U32)] [v(U32)] => Load(U8) {Gfx7 Ds 58, Gfx11 Ds 58 as "ds_load_u8"}
    DsLoadI16 "ds_read_i16" Shared [v(U32)] [v(U32)] => Load(I16) {Gfx7 Ds 59, Gfx11 Ds 59 as "ds_load_i16"}
    DsLoadU16 "ds_read_u16" Shared [v(U32)] [v(U32)] => Load(U16) {Gfx7 Ds 60, Gfx11 Ds 60 as "ds_load_u16"}
    DsSwizzleB32 "ds_swizzle_b32" Shared [v(U32)] [v(U32)] {Gfx7 Ds 53, Gfx8 Ds 61, Gfx10 Ds 53}
    DsPermuteB32 "ds_permute_b32" Shared [v(U32)] [v(U32), v(U32)] {Gfx8 Ds 62, Gfx10 Ds 178}
    DsBpermuteB32 "ds_bpermute_b32" Shared [v(U32)] [v(U32), v(U32)] {Gfx8 Ds 63, Gfx10 Ds 179}
    DsAddU64 "ds_add_u64" Shared [] [v(U32), v(U64)] => Atomic(Add, U64) {Gfx7 Ds 64}
    DsSubU64 "ds_sub_u64" Shared [] [v(U32), v(U64)] => Atomic(Sub, U64) {Gfx7 Ds 65}
    DsIncU64 "ds_inc_u64" Shared [] [v(U32), v(U64)] => Atomic(Inc, U64) {Gfx7 Ds 67}
    DsDecU64 "ds_dec_u64" Shared [] [v(U32), v(U64)] => Atomic(Dec, U64) {Gfx7 Ds 68}
    DsMinI64 "ds_min_i64" Shared [] [v(U32), v(I64)] => Atomic(Min, I64) {Gfx7 Ds 69}
    DsMaxI64 "ds_max_i64" Shared [] [v(U32), v(I64)] => Atomic(Max, I64) {Gfx7 Ds 70}
    DsMinU64 "ds_min_u64" Shared [] [v(U32), v(U64)] => Atomic(Min, U64) {Gfx7 Ds 71}
    DsMaxU64 "ds_max_u64" Shared [] [v(U32), v(U64)] => Atomic(Max, U64) {Gfx7 Ds 72}
    DsAndB64 "ds_and_b64" Shared [] [v(U32), v(U64)] => Atomic(And, U64) {Gfx7 Ds 73}
    DsOrB64 "ds_or_b64" Shared [] [v(U32), v(U64)] => Atomic(Or, U64) {Gfx7 Ds 74}
    DsXorB64 "ds_xor_b64" Shared [] [v(U32), v(U64)] => Atomic(Xor, U64) {Gfx7 Ds 75}
    DsStoreB64 "ds_write_b64" Shared [] [v(U32), v(U64)] => Store(U64) {Gfx7 Ds 77, Gfx11 Ds 77 as "ds_store_b64"}
    DsStore2B64 "ds_write2_b64" Shared [] [v(U32), v(U64), v(U64)] => StorePair(U64, 1)
        {Gfx7 Ds 78, Gfx11 Ds 78 as "ds_store_2addr_b64"}
    DsStore2St64B64 "ds_write2st64_b64" Shared [] [v(U32), v(U64), v(U64)] => StorePair(U64, 64)
        {Gfx7 Ds 79, Gfx11 Ds 79 as "ds_store_2addr_stride64_b64"}
    DsCmpstoreB64 "ds_cmpst_b64" Shared [] [v(U32), v(U64), v(U64)] => Atomic(CompareSwap, U64)
        {Gfx7 Ds 80, Gfx11 Ds 80 as "ds_cmpstore_b64"}
    DsMinF64 "ds_min_f64" Shared [] [v(U32), v(F64)] => Atomic(Min, F64) {Gfx7 Ds 82, Gfx12 Ds 82 as "ds_min_num_f64"}
    DsMaxF64 "ds_max_f64" Shared [] [v(U32), v(F64)] => Atomic(Max, F64) {Gfx7 Ds 83, Gfx12 Ds 83 as "ds_max_num_f64"}
    DsStoreB8D16Hi "ds_write_b8_d16_hi" Shared [] [v(U32), v(U32)] => StoreHigh(U8)
        {Gfx9 Ds 84, Gfx10 Ds 160, Gfx11 Ds 160 as "ds_store_b8_d16_hi"}
    DsStoreB16D16Hi "ds_write_b16_d16_hi" Shared [] [v(U32), v(U32)] => StoreHigh(U16)
        {Gfx9 Ds 85, Gfx10 Ds 161, Gfx11 Ds 161 as "ds_store_b16_d16_hi"}
    DsLoadU8D16 "ds_read_u8_d16" Shared [v(U32)] [v(U32)] => LoadLow(U8)
        {Gfx9 Ds 86, Gfx10 Ds 162, Gfx11 Ds 162 as "ds_load_u8_d16"}
    DsLoadU8D16Hi "ds_read_u8_d16_hi" Shared [v(U32)] [v(U32)] => LoadHigh(U8)
        {Gfx9 Ds 87, Gfx10 Ds 163, Gfx11 Ds 163 as "ds_load_u8_d16_hi"}
    DsLoadI8D16 "ds_read_i8_d16" Shared [v(U32)] [v(U32)] => LoadLow(I8)
        {Gfx9 Ds 88, Gfx10 Ds 164, Gfx11 Ds 164 as "ds_load_i8_d16"}
    DsLoadI8D16Hi "ds_read_i8_d16_hi" Shared [v(U32)] [v(U32)] => LoadHigh(I8)
        {Gfx9 Ds 89, Gfx10 Ds 165, Gfx11 Ds 165 as "ds_load_i8_d16_hi"}
    DsLoadU16D16 "ds_read_u16_d16" Shared [v(U32)] [v(U32)] => LoadLow(U16)
        {Gfx9 Ds 90, Gfx10 Ds 166, Gfx11 Ds 166 as "ds_load_u16_d16"}
    DsLoadU16D16Hi "ds_read_u16_d16_hi" Shared [v(U32)] [v(U32)] => LoadHigh(U16)
        {Gfx9 Ds 91, Gfx10 Ds 167, Gfx11 Ds 167 as "ds_load_u16_d16_hi"}
    DsAddRtnU64 "ds_add_rtn_u64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Add, U64) {Gfx7 Ds 96}
    DsSubRtnU64 "ds_sub_rtn_u64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Sub, U64) {Gfx7 Ds 97}
    DsIncRtnU64 "ds_inc_rtn_u64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Inc, U64) {Gfx7 Ds 99}
    DsDecRtnU64 "ds_dec_rtn_u64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Dec, U64) {Gfx7 Ds 100}
    DsMinRtnI64 "ds_min_rtn_i64" Shared [v(I64)] [v(U32), v(I64)] => Atomic(Min, I64) {Gfx7 Ds 101}
    DsMaxRtnI64 "ds_max_rtn_i64" Shared [v(I64)] [v(U32), v(I64)] => Atomic(Max, I64) {Gfx7 Ds 102}
    DsMinRtnU64 "ds_min_rtn_u64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Min, U64) {Gfx7 Ds 103}
    DsMaxRtnU64 "ds_max_rtn_u64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Max, U64) {Gfx7 Ds 104}
    DsAndRtnB64 "ds_and_rtn_b64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(And, U64) {Gfx7 Ds 105}
    DsOrRtnB64 "ds_or_rtn_b64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Or, U64) {Gfx7 Ds 106}
    DsXorRtnB64 "ds_xor_rtn_b64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Xor, U64) {Gfx7 Ds 107}
    DsStorexchgRtnB64 "ds_wrxchg_rtn_b64" Shared [v(U64)] [v(U32), v(U64)] => Atomic(Swap, U64)
        {Gfx7 Ds 109, Gfx11 Ds 109 as "ds_storexchg_rtn_b64"}
    DsCmpstoreRtnB64 "ds_cmpst_rtn_b64" Shared [v(U64)] [v(U32), v(U64), v(U64)] => Atomic(CompareSwap, U64)
        {Gfx7 Ds 112, Gfx11 Ds 112 as "ds_cmpstore_rtn_b64"}
    DsMinRtnF64 "ds_min_rtn_f64" Shared [v(F64)] [v(U32), v(F64)] => Atomic(Min, F64)
        {Gfx7 Ds 114, Gfx12 Ds 114 as "ds_min_num_rtn_f64"}
    DsMaxRtnF64 "ds_max_rtn_f64" Shared [v(F64)] [v(U32), v(F64)] => Atomic(Max, F64)
        {Gfx7 Ds 115, Gfx12 Ds 115 as "ds_max_num_rtn_f64"}
    DsLoadB64 "ds_read_b64" Shared [v(U64)] [v(U32)] => Load(U64) {Gfx7 Ds 118, Gfx11 Ds 118 as "ds_load_b64"}
    DsLoad2B64 "ds_read2_b64" Shared [v(B128)] [v(U32)] => LoadPair(U64, 1)
        {Gfx7 Ds 119, Gfx11 Ds 119 as "ds_load_2addr_b64"}
    DsLoad2St64B64 "ds_read2st64_b64" Shared [v(B128)] [v(U32)] => LoadPair(U64, 64)
        {Gfx7 Ds 120, Gfx11 Ds 120 as "ds_load_2addr_stride64_b64"}
    DsStoreB96 "ds_write_b96" Shared [] [v(U32), v(B96)] => Store(B96) {Gfx7 Ds 222, Gfx11 Ds 222 as "ds_store_b96"}
    DsStoreB128 "ds_write_b128" Shared [] [v(U32), v(B128)] => Store(B128)
        {Gfx7 Ds 223, Gfx11 Ds 223 as "ds_store_b128"}
    DsLoadB96 "ds_read_b96" Shared [v(B96)] [v(U32)] => Load(B96) {Gfx7 Ds 254, Gfx11 Ds 254 as "ds_load_b96"}
    DsLoadB128 "ds_read_b128" Shared [v(B128)] [v(U32)] => Load(B128) {Gfx7 Ds 255, Gfx11 Ds 255 as "ds_load_b128"}
    DsAddF64 "ds_add_f64" Shared [] [v(U32), v(F64)] => Atomic(Add, F64) {Gfx90a Ds 92, Gfx10 Gone}
    DsAddRtnF64 "ds_add_rtn_f64" Shared [v(F64)] [v(U32), v(F64)] => Atomic(Add, F64) {Gfx90a Ds 124, Gfx10 Gone}

    // Flat memory
    FlatLoadU8 "flat_load_ubyte" Flat [v(U32)] [v(U64)] => Load(U8)
        {Gfx7 Flat 8, Gfx8 Flat 16, Gfx10 Flat 8, Gfx11 Flat 16 as "flat_load_u8"}
    FlatLoadI8 "flat_load_sbyte" Flat [v(U32)] [v(U64)] => Load(I8)
        {Gfx7 Flat 9, Gfx8 Flat 17, Gfx10 Flat 9, Gfx11 Flat 17 as "flat_load_i8"}
    FlatLoadU16 "flat_load_ushort" Flat [v(U32)] [v(U64)] => Load(U16)
        {Gfx7 Flat 10, Gfx8 Flat 18, Gfx10 Flat 10, Gfx11 Flat 18 as "flat_load_u16"}
    FlatLoadI16 "flat_load_sshort" Flat [v(U32)] [v(U64)] => Load(I16)
        {Gfx7 Flat 11, Gfx8 Flat 19, Gfx10 Flat 11, Gfx11 Flat 19 as "flat_load_i16"}
    FlatLoadB32 "flat_load_dword" Flat [v(U32)] [v(U64)] => Load(U32)
        {Gfx7 Flat 12, Gfx8 Flat 20, Gfx10 Flat 12, Gfx11 Flat 20 as "flat_load_b32"}
    FlatLoadB64 "flat_load_dwordx2" Flat [v(U64)] [v(U64)] => Load(U64)
        {Gfx7 Flat 13, Gfx8 Flat 21, Gfx10 Flat 13, Gfx11 Flat 21 as "flat_load_b64"}
    FlatLoadB96 "flat_load_dwordx3" Flat [v(B96)] [v(U64)] => Load(B96)
        {Gfx7 Flat 15, Gfx8 Flat 22, Gfx10 Flat 15, Gfx11 Flat 22 as "flat_load_b96"}
    FlatLoadB128 "flat_load_dwordx4" Flat [v(B128)] [v(U64)] => Load(B128)
        {Gfx7 Flat 14, Gfx8 Flat 23, Gfx10 Flat 14, Gfx11 Flat 23 as "flat_load_b128"}
    FlatStoreB8 "flat_store_byte" Flat [] [v(U64), v(U32)] => Store(U8)
        {Gfx7 Flat 24, Gfx11 Flat 24 as "flat_store_b8"}
    FlatStoreB8D16Hi "flat_store_byte_d16_hi" Flat [] [v(U64), v(U32)] => StoreHigh(U8)
        {Gfx9 Flat 25, Gfx11 Flat 36 as "flat_store_d16_hi_b8"}
    FlatStoreB16 "flat_store_short" Flat [] [v(U64), v(U32)] => Store(U16)
        {Gfx7 Flat 26, Gfx11 Flat 25 as "flat_store_b16"}
    FlatStoreB16D16Hi "flat_store_short_d16_hi" Flat [] [v(U64), v(U32)] => StoreHigh(U16)
        {Gfx9 Flat 27, Gfx11 Flat 37 as "flat_store_d16_hi_b16"}
    FlatStoreB32 "flat_store_dword" Flat [] [v(U64), v(U32)] => Store(U32)
        {Gfx7 Flat 28, Gfx11 Flat 26 as "flat_store_b32"}
    FlatStoreB64 "flat_store_dwordx2" Flat [] [v(U64), v(U64)] => Store(U64)
        {Gfx7 Flat 29, Gfx11 Flat 27 as "flat_store_b64"}
    FlatStoreB96 "flat_store_dwordx3" Flat [] [v(U64), v(B96)] => Store(B96)
        {Gfx7 Flat 31, Gfx8 Flat 30, Gfx10 Flat 31, Gfx11 Flat 28 as "flat_store_b96"}
    FlatStoreB128 "flat_store_dwordx4" Flat [] [v(U64), v(B128)] => Store(B128)
        {Gfx7 Flat 30, Gfx8 Flat 31, Gfx10 Flat 30, Gfx11 Flat 29 as "flat_store_b128"}
    FlatLoadU8D16 "flat_load_ubyte_d16" Flat [v(U32)] [v(U64)] => LoadLow(U8)
        {Gfx9 Flat 32, Gfx11 Flat 30 as "flat_load_d16_u8"}
    FlatLoadU8D16Hi "flat_load_ubyte_d16_hi" Flat [v(U32)] [v(U64)] => LoadHigh(U8)
        {Gfx9 Flat 33, Gfx11 Flat 33 as "flat_load_d16_hi_u8"}
    FlatLoadI8D16 "flat_load_sbyte_d16" Flat [v(U32)] [v(U64)] => LoadLow(I8)
        {Gfx9 Flat 34, Gfx11 Flat 31 as "flat_load_d16_i8"}
    FlatLoadI8D16Hi "flat_load_sbyte_d16_hi" Flat [v(U32)] [v(U64)] => LoadHigh(I8)
        {Gfx9 Flat 35, Gfx11 Flat 34 as "flat_load_d16_hi_i8"}
    FlatLoadU16D16 "flat_load_short_d16" Flat [v(U32)] [v(U64)] => LoadLow(U16)
        {Gfx9 Flat 36, Gfx11 Flat 32 as "flat_load_d16_b16"}
    FlatLoadU16D16Hi "flat_load_short_d16_hi" Flat [v(U32)] [v(U64)] => LoadHigh(U16)
        {Gfx9 Flat 37, Gfx11 Flat 35 as "flat_load_d16_hi_b16"}
    FlatAtomicSwapB32 "flat_atomic_swap" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Swap, U32)
        {Gfx7 Flat 48, Gfx8 Flat 64, Gfx10 Flat 48, Gfx11 Flat 51 as "flat_atomic_swap_b32"}
    FlatAtomicCmpswapB32 "flat_atomic_cmpswap" Flat [v(U32)] [v(U64), v(U64)] => Atomic(CompareSwap, U32)
        {Gfx7 Flat 49, Gfx8 Flat 65, Gfx10 Flat 49, Gfx11 Flat 52 as "flat_atomic_cmpswap_b32"}
    FlatAtomicAddU32 "flat_atomic_add" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Add, U32)
        {Gfx7 Flat 50, Gfx8 Flat 66, Gfx10 Flat 50, Gfx11 Flat 53 as "flat_atomic_add_u32"}
    FlatAtomicSubU32 "flat_atomic_sub" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Sub, U32)
        {Gfx7 Flat 51, Gfx8 Flat 67, Gfx10 Flat 51, Gfx11 Flat 54 as "flat_atomic_sub_u32"}
    FlatAtomicMinI32 "flat_atomic_smin" Flat [v(I32)] [v(U64), v(I32)] => Atomic(Min, I32)
        {Gfx7 Flat 53, Gfx8 Flat 68, Gfx10 Flat 53, Gfx11 Flat 56 as "flat_atomic_min_i32"}
    FlatAtomicMinU32 "flat_atomic_umin" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Min, U32)
        {Gfx7 Flat 54, Gfx8 Flat 69, Gfx10 Flat 54, Gfx11 Flat 57 as "flat_atomic_min_u32"}
    FlatAtomicMaxI32 "flat_atomic_smax" Flat [v(I32)] [v(U64), v(I32)] => Atomic(Max, I32)
        {Gfx7 Flat 55, Gfx8 Flat 70, Gfx10 Flat 55, Gfx11 Flat 58 as "flat_atomic_max_i32"}
    FlatAtomicMaxU32 "flat_atomic_umax" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Max, U32)
        {Gfx7 Flat 56, Gfx8 Flat 71, Gfx10 Flat 56, Gfx11 Flat 59 as "flat_atomic_max_u32"}
    FlatAtomicAndB32 "flat_atomic_and" Flat [v(U32)] [v(U64), v(U32)] => Atomic(And, U32)
        {Gfx7 Flat 57, Gfx8 Flat 72, Gfx10 Flat 57, Gfx11 Flat 60 as "flat_atomic_and_b32"}
    FlatAtomicOrB32 "flat_atomic_or" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Or, U32)
        {Gfx7 Flat 58, Gfx8 Flat 73, Gfx10 Flat 58, Gfx11 Flat 61 as "flat_atomic_or_b32"}
    FlatAtomicXorB32 "flat_atomic_xor" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Xor, U32)
        {Gfx7 Flat 59, Gfx8 Flat 74, Gfx10 Flat 59, Gfx11 Flat 62 as "flat_atomic_xor_b32"}
    FlatAtomicIncU32 "flat_atomic_inc" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Inc, U32)
        {Gfx7 Flat 60, Gfx8 Flat 75, Gfx10 Flat 60, Gfx11 Flat 63 as "flat_atomic_inc_u32"}
    FlatAtomicDecU32 "flat_atomic_dec" Flat [v(U32)] [v(U64), v(U32)] => Atomic(Dec, U32)
        {Gfx7 Flat 61, Gfx8 Flat 76, Gfx10 Flat 61, Gfx11 Flat 64 as "flat_atomic_dec_u32"}
    FlatAtomicSwapB64 "flat_atomic_swap_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Swap, U64)
        {Gfx7 Flat 80, Gfx8 Flat 96, Gfx10 Flat 80, Gfx11 Flat 65 as "flat_atomic_swap_b64"}
    FlatAtomicCmpswapB64 "flat_atomic_cmpswap_x2" Flat [v(U64)] [v(U64), v(B128)] => Atomic(CompareSwap, U64)
        {Gfx7 Flat 81, Gfx8 Flat 97, Gfx10 Flat 81, Gfx11 Flat 66 as "flat_atomic_cmpswap_b64"}
    FlatAtomicAddU64 "flat_atomic_add_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Add, U64)
        {Gfx7 Flat 82, Gfx8 Flat 98, Gfx10 Flat 82, Gfx11 Flat 67 as "flat_atomic_add_u64"}
    FlatAtomicSubU64 "flat_atomic_sub_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Sub, U64)
        {Gfx7 Flat 83, Gfx8 Flat 99, Gfx10 Flat 83, Gfx11 Flat 68 as "flat_atomic_sub_u64"}
    FlatAtomicMinI64 "flat_atomic_smin_x2" Flat [v(I64)] [v(U64), v(I64)] => Atomic(Min, I64)
        {Gfx7 Flat 85, Gfx8 Flat 100, Gfx10 Flat 85, Gfx11 Flat 69 as "flat_atomic_min_i64"}
    FlatAtomicMinU64 "flat_atomic_umin_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Min, U64)
        {Gfx7 Flat 86, Gfx8 Flat 101, Gfx10 Flat 86, Gfx11 Flat 70 as "flat_atomic_min_u64"}
    FlatAtomicMaxI64 "flat_atomic_smax_x2" Flat [v(I64)] [v(U64), v(I64)] => Atomic(Max, I64)
        {Gfx7 Flat 87, Gfx8 Flat 102, Gfx10 Flat 87, Gfx11 Flat 71 as "flat_atomic_max_i64"}
    FlatAtomicMaxU64 "flat_atomic_umax_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Max, U64)
        {Gfx7 Flat 88, Gfx8 Flat 103, Gfx10 Flat 88, Gfx11 Flat 72 as "flat_atomic_max_u64"}
    FlatAtomicAndB64 "flat_atomic_and_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(And, U64)
        {Gfx7 Flat 89, Gfx8 Flat 104, Gfx10 Flat 89, Gfx11 Flat 73 as "flat_atomic_and_b64"}
    FlatAtomicOrB64 "flat_atomic_or_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Or, U64)
        {Gfx7 Flat 90, Gfx8 Flat 105, Gfx10 Flat 90, Gfx11 Flat 74 as "flat_atomic_or_b64"}
    FlatAtomicXorB64 "flat_atomic_xor_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Xor, U64)
        {Gfx7 Flat 91, Gfx8 Flat 106, Gfx10 Flat 91, Gfx11 Flat 75 as "flat_atomic_xor_b64"}
    FlatAtomicIncU64 "flat_atomic_inc_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Inc, U64)
        {Gfx7 Flat 92, Gfx8 Flat 107, Gfx10 Flat 92, Gfx11 Flat 76 as "flat_atomic_inc_u64"}
    FlatAtomicDecU64 "flat_atomic_dec_x2" Flat [v(U64)] [v(U64), v(U64)] => Atomic(Dec, U64)
        {Gfx7 Flat 93, Gfx8 Flat 108, Gfx10 Flat 93, Gfx11 Flat 77 as "flat_atomic_dec_u64"}
    FlatAtomicAddF64 "flat_atomic_add_f64" Flat [v(F64)] [v(U64), v(F64)] => Atomic(Add, F64)
        {Gfx90a Flat 79, Gfx10 Gone}
    FlatAtomicAddF32 "flat_atomic_add_f32" Flat [v(F32)] [v(U64), v(F32)] => Atomic(Add, F32)
        {Gfx942 Flat 77, Gfx10 Gone, Gfx11 Flat 86}
    FlatAtomicMinF32 "flat_atomic_fmin" Flat [v(F32)] [v(U64), v(F32)] => Atomic(Min, F32)
        {Gfx7 Flat 63, Gfx8 Gone, Gfx10 Flat 63, Gfx11 Flat 81 as "flat_atomic_min_f32",
         Gfx12 Flat 81 as "flat_atomic_min_num_f32"}
    FlatAtomicMaxF32 "flat_atomic_fmax" Flat [v(F32)] [v(U64), v(F32)] => Atomic(Max, F32)
        {Gfx7 Flat 64, Gfx8 Gone, Gfx10 Flat 64, Gfx11 Flat 82 as "flat_atomic_max_f32",
         Gfx12 Flat 82 as "flat_atomic_max_num_f32"}
    FlatAtomicMinF64 "flat_atomic_fmin_x2" Flat [v(F64)] [v(U64), v(F64)] => Atomic(Min, F64)
        {Gfx7 Flat 95, Gfx8 Gone, Gfx90a Flat 80 as "flat_atomic_min_f64", Gfx10 Flat 95 as "flat_atomic_fmin_x2",
         Gfx11 Gone}
    FlatAtomicMaxF64 "flat_atomic_fmax_x2" Flat [v(F64)] [v(U64), v(F64)] => Atomic(Max, F64)
        {Gfx7 Flat 96, Gfx8 Gone, Gfx90a Flat 81 as "flat_atomic_max_f64", Gfx10 Flat 96 as "flat_atomic_fmax_x2",
         Gfx11 Gone}

    // Global memory
    GlobalLoadU8 "global_load_ubyte" Global [v(U32)] [v(U64), NONE, s(U64)] => Load(U8)
        {Gfx9 Global 16, Gfx10 Global 8, Gfx11 Global 16 as "global_load_u8"}
    GlobalLoadI8 "global_load_sbyte" Global [v(U32)] [v(U64), NONE, s(U64)] => Load(I8)
        {Gfx9 Global 17, Gfx10 Global 9, Gfx11 Global 17 as "global_load_i8"}
    GlobalLoadU16 "global_load_ushort" Global [v(U32)] [v(U64), NONE, s(U64)] => Load(U16)
        {Gfx9 Global 18, Gfx10 Global 10, Gfx11 Global 18 as "global_load_u16"}
    GlobalLoadI16 "global_load_sshort" Global [v(U32)] [v(U64), NONE, s(U64)] => Load(I16)
        {Gfx9 Global 19, Gfx10 Global 11, Gfx11 Global 19 as "global_load_i16"}
    GlobalLoadB32 "global_load_dword" Global [v(U32)] [v(U64), NONE, s(U64)] => Load(U32)
        {Gfx9 Global 20, Gfx10 Global 12, Gfx11 Global 20 as "global_load_b32"}
    GlobalLoadB64 "global_load_dwordx2" Global [v(U64)] [v(U64), NONE, s(U64)] => Load(U64)
        {Gfx9 Global 21, Gfx10 Global 13, Gfx11 Global 21 as "global_load_b64"}
    GlobalLoadB96 "global_load_dwordx3" Global [v(B96)] [v(U64), NONE, s(U64)] => Load(B96)
        {Gfx9 Global 22, Gfx10 Global 15, Gfx11 Global 22 as "global_load_b96"}
    GlobalLoadB128 "global_load_dwordx4" Global [v(B128)] [v(U64), NONE, s(U64)] => Load(B128)
        {Gfx9 Global 23, Gfx10 Global 14, Gfx11 Global 23 as "global_load_b128"}
    GlobalStoreB8 "global_store_byte" Global [] [v(U64), v(U32), s(U64)] => Store(U8)
        {Gfx9 Global 24, Gfx11 Global 24 as "global_store_b8"}
    GlobalStoreB8D16Hi "global_store_byte_d16_hi" Global [] [v(U64), v(U32), s(U64)] => StoreHigh(U8)
        {Gfx9 Global 25, Gfx11 Global 36 as "global_store_d16_hi_b8"}
    GlobalStoreB16 "global_store_short" Global [] [v(U64), v(U32), s(U64)] => Store(U16)
        {Gfx9 Global 26, Gfx11 Global 25 as "global_store_b16"}
    GlobalStoreB16D16Hi "global_store_short_d16_hi" Global [] [v(U64), v(U32), s(U64)] => StoreHigh(U16)
        {Gfx9 Global 27, Gfx11 Global 37 as "global_store_d16_hi_b16"}
    GlobalStoreB32 "global_store_dword" Global [] [v(U64), v(U32), s(U64)] => Store(U32)
        {Gfx9 Global 28, Gfx11 Global 26 as "global_store_b32"}
    GlobalStoreB64 "global_store_dwordx2" Global [] [v(U64), v(U64), s(U64)] => Store(U64)
        {Gfx9 Global 29, Gfx11 Global 27 as "global_store_b64"}
    GlobalStoreB96 "global_store_dwordx3" Global [] [v(U64), v(B96), s(U64)] => Store(B96)
        {Gfx9 Global 30, Gfx10 Global 31, Gfx11 Global 28 as "global_store_b96"}
    GlobalStoreB128 "global_store_dwordx4" Global [] [v(U64), v(B128), s(U64)] => Store(B128)
        {Gfx9 Global 31, Gfx10 Global 30, Gfx11 Global 29 as "global_store_b128"}
    GlobalLoadU8D16 "global_load_ubyte_d16" Global [v(U32)] [v(U64), NONE, s(U64)] => LoadLow(U8)
        {Gfx9 Global 32, Gfx11 Global 30 as "global_load_d16_u8"}
    GlobalLoadU8D16Hi "global_load_ubyte_d16_hi" Global [v(U32)] [v(U64), NONE, s(U64)] => LoadHigh(U8)
        {Gfx9 Global 33, Gfx11 Global 33 as "global_load_d16_hi_u8"}
    GlobalLoadI8D16 "global_load_sbyte_d16" Global [v(U32)] [v(U64), NONE, s(U64)] => LoadLow(I8)
        {Gfx9 Global 34, Gfx11 Global 31 as "global_load_d16_i8"}
    GlobalLoadI8D16Hi "global_load_sbyte_d16_hi" Global [v(U32)] [v(U64), NONE, s(U64)] => LoadHigh(I8)
        {Gfx9 Global 35, Gfx11 Global 34 as "global_load_d16_hi_i8"}
    GlobalLoadU16D16 "global_load_short_d16" Global [v(U32)] [v(U64), NONE, s(U64)] => LoadLow(U16)
        {Gfx9 Global 36, Gfx11 Global 32 as "global_load_d16_b16"}
    GlobalLoadU16D16Hi "global_load_short_d16_hi" Global [v(U32)] [v(U64), NONE, s(U64)] => LoadHigh(U16)
        {Gfx9 Global 37, Gfx11 Global 35 as "global_load_d16_hi_b16"}
    GlobalAtomicSwapB32 "global_atomic_swap" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Swap, U32)
        {Gfx9 Global 64, Gfx10 Global 48, Gfx11 Global 51 as "global_atomic_swap_b32"}
    GlobalAtomicCmpswapB32 "global_atomic_cmpswap" Global [v(U32)] [v(U64), v(U64), s(U64)] => Atomic(CompareSwap, U32)
        {Gfx9 Global 65, Gfx10 Global 49, Gfx11 Global 52 as "global_atomic_cmpswap_b32"}
    GlobalAtomicAddU32 "global_atomic_add" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Add, U32)
        {Gfx9 Global 66, Gfx10 Global 50, Gfx11 Global 53 as "global_atomic_add_u32"}
    GlobalAtomicSubU32 "global_atomic_sub" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Sub, U32)
        {Gfx9 Global 67, Gfx10 Global 51, Gfx11 Global 54 as "global_atomic_sub_u32"}
    GlobalAtomicMinI32 "global_atomic_smin" Global [v(I32)] [v(U64), v(I32), s(U64)] => Atomic(Min, I32)
        {Gfx9 Global 68, Gfx10 Global 53, Gfx11 Global 56 as "global_atomic_min_i32"}
    GlobalAtomicMinU32 "global_atomic_umin" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Min, U32)
        {Gfx9 Global 69, Gfx10 Global 54, Gfx11 Global 57 as "global_atomic_min_u32"}
    GlobalAtomicMaxI32 "global_atomic_smax" Global [v(I32)] [v(U64), v(I32), s(U64)] => Atomic(Max, I32)
        {Gfx9 Global 70, Gfx10 Global 55, Gfx11 Global 58 as "global_atomic_max_i32"}
    GlobalAtomicMaxU32 "global_atomic_umax" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Max, U32)
        {Gfx9 Global 71, Gfx10 Global 56, Gfx11 Global 59 as "global_atomic_max_u32"}
    GlobalAtomicAndB32 "global_atomic_and" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(And, U32)
        {Gfx9 Global 72, Gfx10 Global 57, Gfx11 Global 60 as "global_atomic_and_b32"}
    GlobalAtomicOrB32 "global_atomic_or" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Or, U32)
        {Gfx9 Global 73, Gfx10 Global 58, Gfx11 Global 61 as "global_atomic_or_b32"}
    GlobalAtomicXorB32 "global_atomic_xor" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Xor, U32)
        {Gfx9 Global 74, Gfx10 Global 59, Gfx11 Global 62 as "global_atomic_xor_b32"}
    GlobalAtomicIncU32 "global_atomic_inc" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Inc, U32)
        {Gfx9 Global 75, Gfx10 Global 60, Gfx11 Global 63 as "global_atomic_inc_u32"}
    GlobalAtomicDecU32 "global_atomic_dec" Global [v(U32)] [v(U64), v(U32), s(U64)] => Atomic(Dec, U32)
        {Gfx9 Global 76, Gfx10 Global 61, Gfx11 Global 64 as "global_atomic_dec_u32"}
    GlobalAtomicSwapB64 "global_atomic_swap_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Swap, U64)
        {Gfx9 Global 96, Gfx10 Global 80, Gfx11 Global 65 as "global_atomic_swap_b64"}
    GlobalAtomicCmpswapB64 "global_atomic_cmpswap_x2" Global [v(U64)] [v(U64), v(B128), s(U64)] => Atomic(CompareSwap, U64)
        {Gfx9 Global 97, Gfx10 Global 81, Gfx11 Global 66 as "global_atomic_cmpswap_b64"}
    GlobalAtomicAddU64 "global_atomic_add_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Add, U64)
        {Gfx9 Global 98, Gfx10 Global 82, Gfx11 Global 67 as "global_atomic_add_u64"}
    GlobalAtomicSubU64 "global_atomic_sub_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Sub, U64)
        {Gfx9 Global 99, Gfx10 Global 83, Gfx11 Global 68 as "global_atomic_sub_u64"}
    GlobalAtomicMinI64 "global_atomic_smin_x2" Global [v(I64)] [v(U64), v(I64), s(U64)] => Atomic(Min, I64)
        {Gfx9 Global 100, Gfx10 Global 85, Gfx11 Global 69 as "global_atomic_min_i64"}
    GlobalAtomicMinU64 "global_atomic_umin_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Min, U64)
        {Gfx9 Global 101, Gfx10 Global 86, Gfx11 Global 70 as "global_atomic_min_u64"}
    GlobalAtomicMaxI64 "global_atomic_smax_x2" Global [v(I64)] [v(U64), v(I64), s(U64)] => Atomic(Max, I64)
        {Gfx9 Global 102, Gfx10 Global 87, Gfx11 Global 71 as "global_atomic_max_i64"}
    GlobalAtomicMaxU64 "global_atomic_umax_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Max, U64)
        {Gfx9 Global 103, Gfx10 Global 88, Gfx11 Global 72 as "global_atomic_max_u64"}
    GlobalAtomicAndB64 "global_atomic_and_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(And, U64)
        {Gfx9 Global 104, Gfx10 Global 89, Gfx11 Global 73 as "global_atomic_and_b64"}
    GlobalAtomicOrB64 "global_atomic_or_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Or, U64)
        {Gfx9 Global 105, Gfx10 Global 90, Gfx11 Global 74 as "global_atomic_or_b64"}
    GlobalAtomicXorB64 "global_atomic_xor_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Xor, U64)
        {Gfx9 Global 106, Gfx10 Global 91, Gfx11 Global 75 as "global_atomic_xor_b64"}
    GlobalAtomicIncU64 "global_atomic_inc_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Inc, U64)
        {Gfx9 Global 107, Gfx10 Global 92, Gfx11 Global 76 as "global_atomic_inc_u64"}
    GlobalAtomicDecU64 "global_atomic_dec_x2" Global [v(U64)] [v(U64), v(U64), s(U64)] => Atomic(Dec, U64)
        {Gfx9 Global 108, Gfx10 Global 93, Gfx11 Global 77 as "global_atomic_dec_u64"}
    GlobalAtomicAddF32 "global_atomic_add_f32" Global [v(F32)] [v(U64), v(F32), s(U64)] => Atomic(Add, F32)
        {Gfx90a Global 77, Gfx10 Gone, Gfx11 Global 86}
    GlobalAtomicAddF64 "global_atomic_add_f64" Global [v(F64)] [v(U64), v(F64), s(U64)] => Atomic(Add, F64)
        {Gfx90a Global 79, Gfx10 Gone}
    GlobalAtomicMinF32 "global_atomic_fmin" Global [v(F32)] [v(U64), v(F32), s(U64)] => Atomic(Min, F32)
        {Gfx10 Global 63, Gfx11 Global 81 as "global_atomic_min_f32", Gfx12 Global 81 as "global_atomic_min_num_f32"}
    GlobalAtomicMaxF32 "global_atomic_fmax" Global [v(F32)] [v(U64), v(F32), s(U64)] => Atomic(Max, F32)
        {Gfx10 Global 64, Gfx11 Global 82 as "global_atomic_max_f32", Gfx12 Global 82 as "global_atomic_max_num_f32"}
    GlobalAtomicMinF64 "global_atomic_min_f64" Global [v(F64)] [v(U64), v(F64), s(U64)] => Atomic(Min, F64)
        {Gfx90a Global 80, Gfx10 Global 95 as "global_atomic_fmin_x2", Gfx11 Gone}
    GlobalAtomicMaxF64 "global_atomic_max_f64" Global [v(F64)] [v(U64), v(F64), s(U64)] => Atomic(Max, F64)
        {Gfx90a Global 81, Gfx10 Global 96 as "global_atomic_fmax_x2", Gfx11 Gone}
    GlobalInv "global_inv" Cache [] [] {Gfx12 Global 43}
    GlobalWb "global_wb" Cache [] [] {Gfx12 Global 44}

    // Scratch memory
    ScratchLoadU8 "scratch_load_ubyte" Scratch [v(U32)] [v(U32), NONE, s(U32)] => Load(U8)
        {Gfx9 Scratch 16, Gfx10 Scratch 8, Gfx11 Scratch 16 as "scratch_load_u8"}
    ScratchLoadI8 "scratch_load_sbyte" Scratch [v(U32)] [v(U32), NONE, s(U32)] => Load(I8)
        {Gfx9 Scratch 17, Gfx10 Scratch 9, Gfx11 Scratch 17 as "scratch_load_i8"}
    ScratchLoadU16 "scratch_load_ushort" Scratch [v(U32)] [v(U32), NONE, s(U32)] => Load(U16)
        {Gfx9 Scratch 18, Gfx10 Scratch 10, Gfx11 Scratch 18 as "scratch_load_u16"}
    ScratchLoadI16 "scratch_load_sshort" Scratch [v(U32)] [v(U32), NONE, s(U32)] => Load(I16)
        {Gfx9 Scratch 19, Gfx10 Scratch 11, Gfx11 Scratch 19 as "scratch_load_i16"}
    ScratchLoadB32 "scratch_load_dword" Scratch [v(U32)] [v(U32), NONE, s(U32)] => Load(U32)
        {Gfx9 Scratch 20, Gfx10 Scratch 12, Gfx11 Scratch 20 as "scratch_load_b32"}
    ScratchLoadB64 "scratch_load_dwordx2" Scratch [v(U64)] [v(U32), NONE, s(U32)] => Load(U64)
        {Gfx9 Scratch 21, Gfx10 Scratch 13, Gfx11 Scratch 21 as "scratch_load_b64"}
    ScratchLoadB96 "scratch_load_dwordx3" Scratch [v(B96)] [v(U32), NONE, s(U32)] => Load(B96)
        {Gfx9 Scratch 22, Gfx10 Scratch 15, Gfx11 Scratch 22 as "scratch_load_b96"}
    ScratchLoadB128 "scratch_load_dwordx4" Scratch [v(B128)] [v(U32), NONE, s(U32)] => Load(B128)
        {Gfx9 Scratch 23, Gfx10 Scratch 14, Gfx11 Scratch 23 as "scratch_load_b128"}
    ScratchStoreB8 "scratch_store_byte" Scratch [] [v(U32), v(U32), s(U32)] => Store(U8)
        {Gfx9 Scratch 24, Gfx11 Scratch 24 as "scratch_store_b8"}
    ScratchStoreB8D16Hi "scratch_store_byte_d16_hi" Scratch [] [v(U32), v(U32), s(U32)] => StoreHigh(U8)
        {Gfx9 Scratch 25, Gfx11 Scratch 36 as "scratch_store_d16_hi_b8"}
    ScratchStoreB16 "scratch_store_short" Scratch [] [v(U32), v(U32), s(U32)] => Store(U16)
        {Gfx9 Scratch 26, Gfx11 Scratch 25 as "scratch_store_b16"}
    ScratchStoreB16D16Hi "scratch_store_short_d16_hi" Scratch [] [v(U32), v(U32), s(U32)] => StoreHigh(U16)
        {Gfx9 Scratch 27, Gfx11 Scratch 37 as "scratch_store_d16_hi_b16"}
    ScratchStoreB32 "scratch_store_dword" Scratch [] [v(U32), v(U32), s(U32)] => Store(U32)
        {Gfx9 Scratch 28, Gfx11 Scratch 26 as "scratch_store_b32"}
    ScratchStoreB64 "scratch_store_dwordx2" Scratch [] [v(U32), v(U64), s(U32)] => Store(U64)
        {Gfx9 Scratch 29, Gfx11 Scratch 27 as "scratch_store_b64"}
    ScratchStoreB96 "scratch_store_dwordx3" Scratch [] [v(U32), v(B96), s(U32)] => Store(B96)
        {Gfx9 Scratch 30, Gfx10 Scratch 31, Gfx11 Scratch 28 as "scratch_store_b96"}
    ScratchStoreB128 "scratch_store_dwordx4" Scratch [] [v(U32), v(B128), s(U32)] => Store(B128)
        {Gfx9 Scratch 31, Gfx10 Scratch 30, Gfx11 Scratch 29 as "scratch_store_b128"}
    ScratchLoadU8D16 "scratch_load_ubyte_d16" Scratch [v(U32)] [v(U32), NONE, s(U32)] => LoadLow(U8)
        {Gfx9 Scratch 32, Gfx11 Scratch 30 as "scratch_load_d16_u8"}
    ScratchLoadU8D16Hi "scratch_load_ubyte_d16_hi" Scratch [v(U32)] [v(U32), NONE, s(U32)] => LoadHigh(U8)
        {Gfx9 Scratch 33, Gfx11 Scratch 33 as "scratch_load_d16_hi_u8"}
    ScratchLoadI8D16 "scratch_load_sbyte_d16" Scratch [v(U32)] [v(U32), NONE, s(U32)] => LoadLow(I8)
        {Gfx9 Scratch 34, Gfx11 Scratch 31 as "scratch_load_d16_i8"}
    ScratchLoadI8D16Hi "scratch_load_sbyte_d16_hi" Scratch [v(U32)] [v(U32), NONE, s(U32)] => LoadHigh(I8)
        {Gfx9 Scratch 35, Gfx11 Scratch 34 as "scratch_load_d16_hi_i8"}
    ScratchLoadU16D16 "scratch_load_short_d16" Scratch [v(U32)] [v(U32), NONE, s(U32)] => LoadLow(U16)
        {Gfx9 Scratch 36, Gfx11 Scratch 32 as "scratch_load_d16_b16"}
    ScratchLoadU16D16Hi "scratch_load_short_d16_hi" Scratch [v(U32)] [v(U32), NONE, s(U32)] => LoadHigh(U16)
        {Gfx9 Scratch 37, Gfx11 Scratch 35 as "scratch_load_d16_hi_b16"}

    // Buffer memory
    BufferLoadU8 "buffer_load_ubyte" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => Load(U8)
        {Gfx7 Buffer 8, Gfx8 Buffer 16, Gfx10 Buffer 8, Gfx11 Buffer 16 as "buffer_load_u8"}
    BufferLoadI8 "buffer_load_sbyte" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => Load(I8)
        {Gfx7 Buffer 9, Gfx8 Buffer 17, Gfx10 Buffer 9, Gfx11 Buffer 17 as "buffer_load_i8"}
    BufferLoadU16 "buffer_load_ushort" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => Load(U16)
        {Gfx7 Buffer 10, Gfx8 Buffer 18, Gfx10 Buffer 10, Gfx11 Buffer 18 as "buffer_load_u16"}
    BufferLoadI16 "buffer_load_sshort" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => Load(I16)
        {Gfx7 Buffer 11, Gfx8 Buffer 19, Gfx10 Buffer 11, Gfx11 Buffer 19 as "buffer_load_i16"}
    BufferLoadB32 "buffer_load_dword" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => Load(U32)
        {Gfx7 Buffer 12, Gfx8 Buffer 20, Gfx10 Buffer 12, Gfx11 Buffer 20 as "buffer_load_b32"}
    BufferLoadB64 "buffer_load_dwordx2" Buffer [v(U64)] [v(U32), NONE, s(B128), s(U32)] => Load(U64)
        {Gfx7 Buffer 13, Gfx8 Buffer 21, Gfx10 Buffer 13, Gfx11 Buffer 21 as "buffer_load_b64"}
    BufferLoadB96 "buffer_load_dwordx3" Buffer [v(B96)] [v(U32), NONE, s(B128), s(U32)] => Load(B96)
        {Gfx7 Buffer 15, Gfx8 Buffer 22, Gfx10 Buffer 15, Gfx11 Buffer 22 as "buffer_load_b96"}
    BufferLoadB128 "buffer_load_dwordx4" Buffer [v(B128)] [v(U32), NONE, s(B128), s(U32)] => Load(B128)
        {Gfx7 Buffer 14, Gfx8 Buffer 23, Gfx10 Buffer 14, Gfx11 Buffer 23 as "buffer_load_b128"}
    BufferStoreB8 "buffer_store_byte" Buffer [] [v(U32), v(U32), s(B128), s(U32)] => Store(U8)
        {Gfx7 Buffer 24, Gfx11 Buffer 24 as "buffer_store_b8"}
    BufferStoreB8D16Hi "buffer_store_byte_d16_hi" Buffer [] [v(U32), v(U32), s(B128), s(U32)] => StoreHigh(U8)
        {Gfx9 Buffer 25, Gfx11 Buffer 36 as "buffer_store_d16_hi_b8"}
    BufferStoreB16 "buffer_store_short" Buffer [] [v(U32), v(U32), s(B128), s(U32)] => Store(U16)
        {Gfx7 Buffer 26, Gfx11 Buffer 25 as "buffer_store_b16"}
    BufferStoreB16D16Hi "buffer_store_short_d16_hi" Buffer [] [v(U32), v(U32), s(B128), s(U32)] => StoreHigh(U16)
        {Gfx9 Buffer 27, Gfx11 Buffer 37 as "buffer_store_d16_hi_b16"}
    BufferStoreB32 "buffer_store_dword" Buffer [] [v(U32), v(U32), s(B128), s(U32)] => Store(U32)
        {Gfx7 Buffer 28, Gfx11 Buffer 26 as "buffer_store_b32"}
    BufferStoreB64 "buffer_store_dwordx2" Buffer [] [v(U32), v(U64), s(B128), s(U32)] => Store(U64)
        {Gfx7 Buffer 29, Gfx11 Buffer 27 as "buffer_store_b64"}
    BufferStoreB96 "buffer_store_dwordx3" Buffer [] [v(U32), v(B96), s(B128), s(U32)] => Store(B96)
        {Gfx7 Buffer 31, Gfx8 Buffer 30, Gfx10 Buffer 31, Gfx11 Buffer 28 as "buffer_store_b96"}
    BufferStoreB128 "buffer_store_dwordx4" Buffer [] [v(U32), v(B128), s(B128), s(U32)] => Store(B128)
        {Gfx7 Buffer 30, Gfx8 Buffer 31, Gfx10 Buffer 30, Gfx11 Buffer 29 as "buffer_store_b128"}
    BufferLoadU8D16 "buffer_load_ubyte_d16" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => LoadLow(U8)
        {Gfx9 Buffer 32, Gfx11 Buffer 30 as "buffer_load_d16_u8"}
    BufferLoadU8D16Hi "buffer_load_ubyte_d16_hi" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => LoadHigh(U8)
        {Gfx9 Buffer 33, Gfx11 Buffer 33 as "buffer_load_d16_hi_u8"}
    BufferLoadI8D16 "buffer_load_sbyte_d16" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => LoadLow(I8)
        {Gfx9 Buffer 34, Gfx11 Buffer 31 as "buffer_load_d16_i8"}
    BufferLoadI8D16Hi "buffer_load_sbyte_d16_hi" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => LoadHigh(I8)
        {Gfx9 Buffer 35, Gfx11 Buffer 34 as "buffer_load_d16_hi_i8"}
    BufferLoadU16D16 "buffer_load_short_d16" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => LoadLow(U16)
        {Gfx9 Buffer 36, Gfx11 Buffer 32 as "buffer_load_d16_b16"}
    BufferLoadU16D16Hi "buffer_load_short_d16_hi" Buffer [v(U32)] [v(U32), NONE, s(B128), s(U32)] => LoadHigh(U16)
        {Gfx9 Buffer 37, Gfx11 Buffer 35 as "buffer_load_d16_hi_b16"}
    BufferWbinvl1 "buffer_wbinvl1" Cache [] [] {Gfx7 Buffer 113, Gfx8 Buffer 62, Gfx942 Gone}
    BufferWbinvl1Vol "buffer_wbinvl1_vol" Cache [] [] {Gfx7 Buffer 112, Gfx8 Buffer 63, Gfx942 Gone}
    BufferAtomicSwapB32 "buffer_atomic_swap" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Swap, U32)
        {Gfx7 Buffer 48, Gfx8 Buffer 64, Gfx10 Buffer 48, Gfx11 Buffer 51 as "buffer_atomic_swap_b32"}
    BufferAtomicCmpswapB32 "buffer_atomic_cmpswap" Buffer [v(U32)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(CompareSwap, U32)
        {Gfx7 Buffer 49, Gfx8 Buffer 65, Gfx10 Buffer 49, Gfx11 Buffer 52 as "buffer_atomic_cmpswap_b32"}
    BufferAtomicAddU32 "buffer_atomic_add" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Add, U32)
        {Gfx7 Buffer 50, Gfx8 Buffer 66, Gfx10 Buffer 50, Gfx11 Buffer 53 as "buffer_atomic_add_u32"}
    BufferAtomicSubU32 "buffer_atomic_sub" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Sub, U32)
        {Gfx7 Buffer 51, Gfx8 Buffer 67, Gfx10 Buffer 51, Gfx11 Buffer 54 as "buffer_atomic_sub_u32"}
    BufferAtomicMinI32 "buffer_atomic_smin" Buffer [v(I32)] [v(U32), v(I32), s(B128), s(U32)] => Atomic(Min, I32)
        {Gfx7 Buffer 53, Gfx8 Buffer 68, Gfx10 Buffer 53, Gfx11 Buffer 56 as "buffer_atomic_min_i32"}
    BufferAtomicMinU32 "buffer_atomic_umin" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Min, U32)
        {Gfx7 Buffer 54, Gfx8 Buffer 69, Gfx10 Buffer 54, Gfx11 Buffer 57 as "buffer_atomic_min_u32"}
    BufferAtomicMaxI32 "buffer_atomic_smax" Buffer [v(I32)] [v(U32), v(I32), s(B128), s(U32)] => Atomic(Max, I32)
        {Gfx7 Buffer 55, Gfx8 Buffer 70, Gfx10 Buffer 55, Gfx11 Buffer 58 as "buffer_atomic_max_i32"}
    BufferAtomicMaxU32 "buffer_atomic_umax" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Max, U32)
        {Gfx7 Buffer 56, Gfx8 Buffer 71, Gfx10 Buffer 56, Gfx11 Buffer 59 as "buffer_atomic_max_u32"}
    BufferAtomicAndB32 "buffer_atomic_and" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(And, U32)
        {Gfx7 Buffer 57, Gfx8 Buffer 72, Gfx10 Buffer 57, Gfx11 Buffer 60 as "buffer_atomic_and_b32"}
    BufferAtomicOrB32 "buffer_atomic_or" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Or, U32)
        {Gfx7 Buffer 58, Gfx8 Buffer 73, Gfx10 Buffer 58, Gfx11 Buffer 61 as "buffer_atomic_or_b32"}
    BufferAtomicXorB32 "buffer_atomic_xor" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Xor, U32)
        {Gfx7 Buffer 59, Gfx8 Buffer 74, Gfx10 Buffer 59, Gfx11 Buffer 62 as "buffer_atomic_xor_b32"}
    BufferAtomicIncU32 "buffer_atomic_inc" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Inc, U32)
        {Gfx7 Buffer 60, Gfx8 Buffer 75, Gfx10 Buffer 60, Gfx11 Buffer 63 as "buffer_atomic_inc_u32"}
    BufferAtomicDecU32 "buffer_atomic_dec" Buffer [v(U32)] [v(U32), v(U32), s(B128), s(U32)] => Atomic(Dec, U32)
        {Gfx7 Buffer 61, Gfx8 Buffer 76, Gfx10 Buffer 61, Gfx11 Buffer 64 as "buffer_atomic_dec_u32"}
    BufferAtomicSwapB64 "buffer_atomic_swap_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Swap, U64)
        {Gfx7 Buffer 80, Gfx8 Buffer 96, Gfx10 Buffer 80, Gfx11 Buffer 65 as "buffer_atomic_swap_b64"}
    BufferAtomicCmpswapB64 "buffer_atomic_cmpswap_x2" Buffer [v(U64)] [v(U32), v(B128), s(B128), s(U32)] => Atomic(CompareSwap, U64)
        {Gfx7 Buffer 81, Gfx8 Buffer 97, Gfx10 Buffer 81, Gfx11 Buffer 66 as "buffer_atomic_cmpswap_b64"}
    BufferAtomicAddU64 "buffer_atomic_add_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Add, U64)
        {Gfx7 Buffer 82, Gfx8 Buffer 98, Gfx10 Buffer 82, Gfx11 Buffer 67 as "buffer_atomic_add_u64"}
    BufferAtomicSubU64 "buffer_atomic_sub_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Sub, U64)
        {Gfx7 Buffer 83, Gfx8 Buffer 99, Gfx10 Buffer 83, Gfx11 Buffer 68 as "buffer_atomic_sub_u64"}
    BufferAtomicMinI64 "buffer_atomic_smin_x2" Buffer [v(I64)] [v(U32), v(I64), s(B128), s(U32)] => Atomic(Min, I64)
        {Gfx7 Buffer 85, Gfx8 Buffer 100, Gfx10 Buffer 85, Gfx11 Buffer 69 as "buffer_atomic_min_i64"}
    BufferAtomicMinU64 "buffer_atomic_umin_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Min, U64)
        {Gfx7 Buffer 86, Gfx8 Buffer 101, Gfx10 Buffer 86, Gfx11 Buffer 70 as "buffer_atomic_min_u64"}
    BufferAtomicMaxI64 "buffer_atomic_smax_x2" Buffer [v(I64)] [v(U32), v(I64), s(B128), s(U32)] => Atomic(Max, I64)
        {Gfx7 Buffer 87, Gfx8 Buffer 102, Gfx10 Buffer 87, Gfx11 Buffer 71 as "buffer_atomic_max_i64"}
    BufferAtomicMaxU64 "buffer_atomic_umax_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Max, U64)
        {Gfx7 Buffer 88, Gfx8 Buffer 103, Gfx10 Buffer 88, Gfx11 Buffer 72 as "buffer_atomic_max_u64"}
    BufferAtomicAndB64 "buffer_atomic_and_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(And, U64)
        {Gfx7 Buffer 89, Gfx8 Buffer 104, Gfx10 Buffer 89, Gfx11 Buffer 73 as "buffer_atomic_and_b64"}
    BufferAtomicOrB64 "buffer_atomic_or_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Or, U64)
        {Gfx7 Buffer 90, Gfx8 Buffer 105, Gfx10 Buffer 90, Gfx11 Buffer 74 as "buffer_atomic_or_b64"}
    BufferAtomicXorB64 "buffer_atomic_xor_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Xor, U64)
        {Gfx7 Buffer 91, Gfx8 Buffer 106, Gfx10 Buffer 91, Gfx11 Buffer 75 as "buffer_atomic_xor_b64"}
    BufferAtomicIncU64 "buffer_atomic_inc_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Inc, U64)
        {Gfx7 Buffer 92, Gfx8 Buffer 107, Gfx10 Buffer 92, Gfx11 Buffer 76 as "buffer_atomic_inc_u64"}
    BufferAtomicDecU64 "buffer_atomic_dec_x2" Buffer [v(U64)] [v(U32), v(U64), s(B128), s(U32)] => Atomic(Dec, U64)
        {Gfx7 Buffer 93, Gfx8 Buffer 108, Gfx10 Buffer 93, Gfx11 Buffer 77 as "buffer_atomic_dec_u64"}
    BufferWbl2 "buffer_wbl2" Cache [] [] {Gfx90a Buffer 40, Gfx10 Gone}
    BufferInvl2 "buffer_invl2" Cache [] [] {Gfx90a Buffer 41, Gfx942 Gone}
    BufferAtomicAddF32 "buffer_atomic_add_f32" Buffer [v(F32)] [v(U32), v(F32), s(B128), s(U32)] => Atomic(Add, F32)
        {Gfx90a Buffer 77, Gfx10 Gone, Gfx11 Buffer 86}
    BufferAtomicAddF64 "buffer_atomic_add_f64" Buffer [v(F64)] [v(U32), v(F64), s(B128), s(U32)] => Atomic(Add, F64)
        {Gfx90a Buffer 79, Gfx10 Gone}
    BufferInv "buffer_inv" Cache [] [] {Gfx942 Buffer 41, Gfx10 Gone}
    BufferAtomicMinF32 "buffer_atomic_fmin" Buffer [v(F32)] [v(U32), v(F32), s(B128), s(U32)] => Atomic(Min, F32)
        {Gfx7 Buffer 63, Gfx8 Gone, Gfx10 Buffer 63, Gfx11 Buffer 81 as "buffer_atomic_min_f32",
         Gfx12 Buffer 81 as "buffer_atomic_min_num_f32"}
    BufferAtomicMaxF32 "buffer_atomic_fmax" Buffer [v(F32)] [v(U32), v(F32), s(B128), s(U32)] => Atomic(Max, F32)
        {Gfx7 Buffer 64, Gfx8 Gone, Gfx10 Buffer 64, Gfx11 Buffer 82 as "buffer_atomic_max_f32",
         Gfx12 Buffer 82 as "buffer_atomic_max_num_f32"}
    BufferAtomicMinF64 "buffer_atomic_fmin_x2" Buffer [v(F64)] [v(U32), v(F64), s(B128), s(U32)] => Atomic(Min, F64)
        {Gfx7 Buffer 95, Gfx8 Gone, Gfx90a Buffer 80 as "buffer_atomic_min_f64",
         Gfx10 Buffer 95 as "buffer_atomic_fmin_x2", Gfx11 Gone}
    BufferAtomicMaxF64 "buffer_atomic_fmax_x2" Buffer [v(F64)] [v(U32), v(F64), s(B128), s(U32)] => Atomic(Max, F64)
        {Gfx7 Buffer 96, Gfx8 Gone, Gfx90a Buffer 81 as "buffer_atomic_max_f64",
         Gfx10 Buffer 96 as "buffer_atomic_fmax_x2", Gfx11 Gone}
    BufferGl0Inv "buffer_gl0_inv" Cache [] [] {Gfx10 Buffer 113, Gfx11 Buffer 43, Gfx12 Gone}
    BufferGl1Inv "buffer_gl1_inv" Cache [] [] {Gfx10 Buffer 114, Gfx11 Buffer 44, Gfx12 Gone}
}
