//! Programs compute what the same programs do in Rust.

use gk_launch::{Argument, Launch};

/// Runs statements in a group of four threads, and gives the first thread's `result` as a `u64`.
fn run(items: &str, statements: &str, result: &str) -> u64 {
    let text = format!(
        "{items} #[group_size(4)] kernel k(out: &mut [u64]) {{ {statements} out[lane_id] = ({result}) as u64; }}"
    );
    let function = gk_db::lower_source(&text).remove(0);
    gk_ssa::verify(&function).unwrap();
    let mut arguments = [Argument::Buffer(vec![0; 32])];
    gk_interp::run(&function, &mut Launch::new([1; 3], &mut arguments), gk_interp::Options::checked(32)).unwrap();
    u64::from_le_bytes(arguments[0].bytes()[..8].try_into().unwrap())
}

/// Holds an expression to a value, both at run time and as a constant.
#[track_caller]
fn check_constant(expression: &str, expected: u64) {
    assert_eq!(run("", "", expression), expected, "{expression}");
    assert_eq!(run(&format!("const C: u64 = ({expression}) as u64;"), "", "C"), expected, "const {expression}");
}

/// The text is both gk and Rust.
macro_rules! as_in_rust {
    ($check:expr; $($expression:expr;)*) => {$(
        #[allow(warnings, clippy::all, overflowing_literals)]
        $check(stringify!($expression), ($expression) as u64);
    )*};
}

#[test]
fn operators_and_casts() {
    as_in_rust! { check_constant;
        1 + 2 * 3 - 8 / 4 % 3 << 2 | 1 ^ 6 & 3;
        -7 / 2 + -7 % 2; -8 >> 1; 0x8000_0000u32 >> 4; 1u64 << 40u64; !0b101u32; !true; 0o17;
        -1 < 0; u32::MAX > 0; false < true; true ^ true; 1 < 2 && 2 < 1 || 3 == 3;
        300u32 as u8; 200u32 as i8; -1i32 as u16; -1i8 as u32; -1i8 as u16; 40000u16 as i16; -1i64 as u8; true as i8;
        300.5f32 as u8; -300.5f32 as i8; -1.0f32 as u16; 1e30f32 as i32; -1e30f64 as i64; f32::NAN as i16;
        -3i8 as f32 as i32; u64::MAX as f32; 16777217u32 as f32; 0.1f32 as f64 * 1e18; 0.1 as f64 * 1e18;
        5_000_000_000 as u64; i32::MIN; i64::MIN; u8::BITS; 7.5 % 2.0 * 2.0; f32::NAN != f32::NAN; -(1.5) < -1.;
        1.00000017881393432617187499f32 as f64 * 1e15;
        if 1 > 2 { 1 } else if 2 > 1 { 2 } else { 3 };
        { let a = 3; let a = a * a; a + 1 }; [4, 5, 6][1];
        match 7 { 0 | 1 => 1, 2..7 => 2, n if n % 2 == 0 => 3, 7..=9 => 4, _ => 5 };
        match -3i8 { ..0 => 1, 0 => 2, 1.. => 3 }; match 200u8 { 0..=127 => 1, 128..=255 => 2 };
        match 1 < 2 { false => 1, true => 2 }; match 9 { 0 => 0, n => n + 1 };
    }
}

#[test]
fn where_gk_says_more_than_rust() {
    let cases = [
        ("u32::MAX + 2", 1),
        ("1 << 33", 2),
        ("i32::MIN / -1", i32::MIN as u64),
        ("0 - 1", u32::MAX.into()),
        ("-0 - 1", u64::MAX),
        ("abs(-5) + clamp(-9, -2, 4) + min(-1, 1) + max(-1, 1)", 3),
        ("popcount(u64::MAX) + leading_zeros(1) + trailing_zeros(8u64)", 64 + 31 + 3),
        ("mul_hi(-1, 2)", u64::MAX),
        ("reverse_bits(1u64)", 1 << 63),
        ("fma(2.0, 3.0, sqrt(16.0)) + round(0.5) + floor(1.5) + ceil(1.5) + trunc(1.5) + exp2(3.0)", 23),
        ("to_bits(-0.0)", 1 << 31),
        ("to_bits(1.0f64)", 1f64.to_bits()),
        ("to_bits(1.0f16) as u32 + to_bits(2049 as f16) as u32", 0x3c00 + 0x6800),
        ("from_bits(0x4000_0000) + from_bits(0x4000u16) as f32", 4),
        ("{ let wide: f64 = from_bits(0x4008_0000_0000_0000); wide }", 3),
        ("false && 1 / 0 == 0", 0),
    ];
    cases.into_iter().for_each(|(expression, expected)| check_constant(expression, expected));
}

#[test]
fn control_flow_and_arrays() {
    as_in_rust! { |text, expected| assert_eq!(run("", "", text), expected, "{text}");
        { let mut i = 0; let n = 1u64 << 33; while i < n { i = i * 4 + 1; } i };
        { let mut n = 0; 'a: for i in 0..9 { for j in 0..9 { if j > i { continue 'a; } if i == 5 { break 'a; } n += j; } } n };
        { let mut i = 0; loop { i += 1; if i % 2 == 1 { continue; } if i > 5 { break i * 10; } } };
        'found: { for i in -3i32..3 { if i * i == 4 { break 'found i; } } 0i32 };
        { let mut n = 0; for mut i in 0..3 { i += 10; n += i; } n };
        { let mut n = 3; let mut count = 0; for _ in 0..n { n += 1; count += 1; } count };
        { let mut n = 0; for i in u32::MAX - 2..=u32::MAX { n += 1; } for i in 5..5 { n += 10; } n };
        { let mut n = 0; if { n += 1; n > 5 } && { n += 10; true } || { n += 100; false } { n += 1000; } n };
        { let mut n = 0; let b = { n += 1; false } || { n += 2; true } || { n += 4; true }; n * 2 + b as u32 };
        { let mut n = 0; match 3 { 3 if { n += 1; false } => n += 10, _ => n += 100 } n };
        { let mut n = 0; while { n += 1; n < 4 } {} n };
        { let mut x = 1; x + { x = 5; x } };
        { let x; if 1 < 2 { x = 3; } else { x = 4; } x };
        { let mut a = [1, 2, 3]; a = [a[2], a[1], a[0]]; let b = a; a[0] = 9; a[0] * 100 + b[0] * 10 + b[2] };
        { let mut a = [7; 1000]; a[999] += 1; let b = a; b[0] + b[999] };
        { let mut a = [0; 3]; let mut i = 0; a[i] = { i = 2; 5 }; a[2] };
        { const W: [u32; 3] = [3, 5, 7]; let mut n = W[0]; for i in 0..3 { n = n * 10 + W[i]; } n };
    }
}

#[test]
fn a_counter_never_wraps() {
    macro_rules! check_ranges {
        ($($ty:ident),*) => {$(
            let (low, high) = ($ty::MIN, $ty::MAX);
            for (start, end, step) in [(high - 5, high, 4), (high - 4, high, 4), (low, high, high), (low, low + 9, 3), (1, 0, 2)] {
                let expected = [(start..end).step_by(step as usize).count(), (start..=end).step_by(step as usize).count()];
                for (dots, expected) in ["..", "..="].into_iter().zip(expected) {
                    let source = format!("let mut n = 0; for i in {start}{}{dots}{end} step {step} {{ n += 1; }}", stringify!($ty));
                    assert_eq!(run("", &source, "n"), expected as u64, "{source}");
                }
            }
        )*};
    }
    check_ranges!(u32, i32, u64, i64);
}

#[test]
fn functions_constants_and_waves() {
    let items = "
        fn find(data: &[u32], key: u32) -> i32 { for i in 0..LEN { if data[i] == key { return i as i32; } } -1 }
        fn set(data: &mut [u32], mut at: u32) { at += 1; data[at] = 6; }
        fn min(a: u32) -> u32 { a + 1 }
        const LEN: u32 = two * 2; const two: u32 = 2;";
    let cases = [
        ("let mut a = [0; LEN]; set(&mut a, 1);", "find(&a, 6) * 10 + find(&a, 7)", 19),
        ("shared s: [u32; 4]; s[lane_id] = lane_id + 5; barrier();", "find(s, 8)", 3),
        (
            "let step = 2; let shared = 3; let uniform: uniform u32 = 4; let lane_id_ = min(step);",
            "lane_id_ + shared + uniform",
            10,
        ),
        ("let global_id = 7; let dpp = 1;", "wave_add(global_id + dpp, dpp)", 32),
        ("", "match lane_id + 3 { two => 1, LEN => 2, _ => 3 }", 3),
        ("let odd = lane_id < 3;", "wave_xor(odd) && wave_or(odd) && !wave_and(odd) && wave_prefix_and(false)", 1),
        ("", "wave_read(lane_id == 2, 2) && wave_shuffle(lane_id == 1, 1) && wave_first(lane_id == 0)", 1),
        ("let a = [1; group_size.x * 2];", "a[7]", 1),
        ("let mut n = 1; loop { n = 2; sqrt(break); n = 3; }", "n", 2),
        ("", "grid_size.x * 100 + group_size.x * 10 + group_count.y + global_id.x", 441),
    ];
    for (statements, result, expected) in cases {
        assert_eq!(run(items, statements, result), expected, "{result}");
    }
}
