//! Kernels that apply every operation to every pair of a type's awkward values: zeros, limits, denormals and NaN.
//!
//! In the lists below, `T` is the type. `a` is the same in all lanes of a wave of 32, and `b` and `c` differ.

use std::fmt::Write;

use gk_ssa::Scalar;

use crate::Kernel;
use crate::choices::Node;
use crate::kernel::{Access, Param};

/// One wave's worth, so that a grid of 32 waves meets every pair.
const VALUES: usize = 32;

/// The lanes that each wave runs a wave operation with.
#[rustfmt::skip]
const MEMBERS: [u32; 16] = [
    0xffff_ffff, 1, 0x8000_0000, 0x8000_0001, 0xffff, 0xffff_0000, 0x5555_5555, 0xaaaa_aaaa, 0x00ff_0f30, 0x7fff_fffe,
    0x0001_0000, 0x1249_2492, 0xfffe_ffff, 0x1f, 0xc000_0003, 0x9e37_79b9,
];

const EVERY_TYPE: &str = "a + b; a - b; a * b; min(a, b); max(a, b); abs(a); if a < b { a } else { b }
    (a == b) as u32 as T; (a != b) as u32 as T; (a <= b) as u32 as T; (a > b) as u32 as T; (a >= b) as u32 as T
    ((a < b) == (a == c)) as u32 as T; (if a < b { a > c } else { b != c }) as u32 as T
    a as i8 as T; a as u8 as T; a as i16 as T; a as u16 as T; a as i32 as T; a as u32 as T; a as i64 as T; a as u64 as T
    a as f16 as T; a as f32 as T; a as f64 as T";

const INTEGER: &str = "if b == 0 { 0 } else { a / b }; if b == 0 { 0 } else { a % b }; a / 7; a % 1000; a / 16; a % 16
    a & b; a | b; a ^ b; !a; a << (b as u32); a >> (b as u32); a << 7; a >> 31; mul_hi(a, b); reverse_bits(a)
    popcount(a) as T; leading_zeros(a) as T; trailing_zeros(a) as T";

const FLOAT: &str = "a / b; a % b; fma(a, b, c); a * b + c; -a + abs(b); sqrt(a); floor(a); ceil(a); trunc(a); round(a)
    popcount(to_bits(-a)) as T; popcount(to_bits(abs(a))) as T; (a as u64 % 1021) as T; (a as i32 % 1021) as T";

/// `S` stands for the reductions, and again for the scans. The sums of floats are exact in any order.
const WAVE: &str = "S_min(b); S_max(b); S_min(a); S_max(a); S_add((lane_id * i % 13) as T); S_add((i / 32) as T)";
const INTEGER_WAVE: &str = "S_add(b); S_and(b | a); S_or(b & a); S_xor(b); S_add(a); S_and(a); S_or(a); S_xor(a)";
const LANES: &str = "wave_first(b); wave_read(b, last); wave_shuffle(b, if lane_id % 2 == 0 { last } else { lane_id })
    wave_ballot(a < b) as T; wave_ballot(i < 512) as T; wave_any(a == b) as u32 as T; wave_all(a != b) as u32 as T";

const ATOMIC: &str = "atomic_add(P, b); atomic_sub(P, b); atomic_min(P, b); atomic_max(P, b); atomic_swap(P, b)
    atomic_add(P, b, acquire); atomic_min(P, b, release); atomic_swap(P, b, acq_rel); atomic_max(P, b, seq_cst)";
const INTEGER_ATOMIC: &str = "atomic_and(P, b); atomic_or(P, b); atomic_xor(P, b); atomic_cas(P, b, c)
    atomic_load(P); atomic_load(P, acquire); atomic_load(P, seq_cst); { atomic_store(P, b); c }
    { atomic_store(P, b, release); fence(acq_rel); c }; { atomic_store(P, b, seq_cst); fence(seq_cst); c }";
const UNSIGNED_ATOMIC: &str = "atomic_inc(P, b); atomic_dec(P, b)";

/// They are fixed, so they cannot be shrunk.
pub fn edge_cases() -> Vec<Kernel> {
    let mut kernels = Vec::new();
    for ty in [Scalar::U32, Scalar::I32, Scalar::U64, Scalar::I64, Scalar::F32, Scalar::F64] {
        let is_float = ty.value_type().is_float();
        let only = |applies: bool, list: &'static str| if applies { list } else { "" };

        let plain = expressions(&[EVERY_TYPE, if is_float { FLOAT } else { INTEGER }]);
        kernels.push(kernel("arithmetic", ty, plain.map(|expression| format!("RESULT = {expression};"))));

        let across = || expressions(&[WAVE, only(!is_float, INTEGER_WAVE)]);
        let both = across().flat_map(|expression| ["wave_", "wave_prefix_"].map(|name| expression.replace("S_", name)));
        let wave: Vec<String> = both.chain(expressions(&[LANES]).map(str::to_owned)).collect();
        let in_all = wave.iter().map(|expression| format!("{{ let last: u32 = 31; RESULT = {expression}; }}"));
        let in_some = wave.iter().map(|expression| {
            format!("if members >> lane_id & 1 == 1 {{ let last = wave_max(lane_id); RESULT = {expression}; }}")
        });
        kernels.push(kernel("whole_waves", ty, in_all));
        kernels.push(kernel("partial_waves", ty, in_some));

        let atomics = [ATOMIC, only(!is_float, INTEGER_ATOMIC), only(!is_float && !ty.is_signed(), UNSIGNED_ATOMIC)];
        for (name, place) in [("global_atomics", "scratch[i]"), ("shared_atomics", "cells[local_id.x]")] {
            let statements = expressions(&atomics).flat_map(|atomic| {
                let atomic = atomic.replace('P', &format!("&{place}"));
                [format!("{place} = a; RESULT = {atomic};"), format!("RESULT = {place};")]
            });
            kernels.push(kernel(name, ty, statements));
        }
    }
    kernels
}

fn expressions(lists: &[&'static str]) -> impl Iterator<Item = &'static str> + use<> {
    let lines: Vec<&str> = lists.iter().flat_map(|list| list.lines()).collect();
    lines.into_iter().flat_map(split_outside_braces)
}

fn split_outside_braces(line: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let is_separator = move |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ';' && depth == 0
    };
    line.split(is_separator).map(str::trim)
}

/// Each statement fills its own part of `out`.
fn kernel(name: &str, ty: Scalar, statements: impl Iterator<Item = String>) -> Kernel {
    let threads = VALUES * VALUES;
    let (mut body, mut results) = (String::new(), 0);
    for statement in statements {
        let statement =
            statement.replace("RESULT", &format!("out[{results} + i]")).replace("as T", &format!("as {ty}"));
        writeln!(body, "    {statement}").expect("strings grow");
        results += threads;
    }
    let param = |name: &str, scalar, access, values| Param { name: name.to_owned(), scalar, access, values };
    let params = vec![
        param("out", ty, Access::Write, vec![0; results]),
        param("scratch", ty, Access::Write, vec![0; threads]),
        param("values", ty, Access::Read, values(ty).map(|bits| bits & ty.value_type().mask()).into()),
        param("masks", Scalar::U32, Access::Read, MEMBERS.map(u64::from).into()),
    ];
    let declarations = params.iter().map(Param::declaration).collect::<Vec<_>>().join(", ");
    let source = format!(
        "#[group_size(256)]
kernel {name}_{ty}({declarations}) {{
    shared cells: [{ty}; 256];
    let i = global_id.x;
    let members = masks[i / 32 % 16];
    let a = values[i / 32];
    let b = values[i % 32];
    let c = values[(i + i / 32) % 32];
{body}}}
"
    );
    Kernel { source, groups: [threads as u32 / 256, 1, 1], params, choices: Node::default() }
}

fn values(ty: Scalar) -> [u64; VALUES] {
    let floats = |[least, greatest, epsilon]: [f64; 3]| {
        let magnitudes = [
            0.0,
            least * epsilon,
            least * 0.75,
            least,
            0.5 - epsilon / 4.0,
            0.5,
            1.0 + epsilon,
            2.5,
            1.0 / 3.0,
            65520.0,
            2_147_483_648.0,
            4_294_967_296.0,
            1e19,
            greatest,
            f64::INFINITY,
            f64::NAN,
        ];
        std::array::from_fn(|index| if index % 2 == 0 { magnitudes[index / 2] } else { -magnitudes[index / 2] })
    };
    let mut values: [u64; VALUES] = match ty {
        Scalar::F32 => {
            floats([f32::MIN_POSITIVE, f32::MAX, f32::EPSILON].map(f64::from)).map(|x| (x as f32).to_bits().into())
        }
        Scalar::F64 => floats([f64::MIN_POSITIVE, f64::MAX, f64::EPSILON]).map(f64::to_bits),
        _ => {
            let top = 1 << (8 * ty.size() - 1);
            let small =
                [0, 1, 2, 7, 31, 32, 33, 64, 255, 65520, (1 << 24) + 1, 0xffff_ffff, 1 << 32, 0x9e37_79b9_7f4a_7c15];
            let seeds: [u64; VALUES / 2] =
                std::array::from_fn(|index| small.get(index).copied().unwrap_or(top + index as u64 % 2));
            std::array::from_fn(|index| if index % 2 == 0 { seeds[index / 2] } else { !seeds[index / 2] })
        }
    };
    if ty.value_type().is_float() {
        // A signalling NaN lies just past an infinity.
        values[VALUES - 1] = values[VALUES - 3] + 1;
    }
    values
}
