use expect_test::expect;

use crate::{Form, Function, Origin, Scalar, Type, parse, verify};

const EVERYTHING: &str = r#"kernel "a b"(@out: &mut [u32], @größe: &[f64], %n: u8) group_size(8, 4, 1) {
    shared @tile: [f32; 32]
    private @"\u{22}": [i64; 4]
b0:
    %0: i32 = local_id.y
    %1: f64 = load @größe[%0]
    %2: f64 = fma %1, -0.0:f64, 1e300:f64
    %3: f32 = ftof %2
    %4: f32 = fmin %3, 0x7fc00001:f32
    store @tile[1:i64], inf
    store @"\u{22}"[%n], undef:i64
    %5: i32 = atomic.cas.seq_cst @out[0], -1, 0x80000000
    atomic.store @tile[0], %4
    fence.release
    barrier
    jump b1(0, true)
b1(%6: i32, %7: bool):
    %8: i32 = reduce.umax.dpp %6
    %9: i32 = scan.add %8
    %10: i32 = atomic.add @out[%9], undef
    %11: bool = ult %10, %n
    branch %7, b1(%10, %11), b2
b2:
    return
}
"#;

const FREE: &str = "free kernel f() {
b0:
    %0: opaque = opaque.divergent
    switch %0, b2, b2, b3
b1:
    opaque.operands %1, %0
    jump b3
b2:
    %1: opaque = opaque.uniform %0
    branch true, b1, b3
b3:
    jump b2
}
";

#[test]
fn printing_undoes_parsing() {
    let text = format!("\u{feff}// Two of them.\r\n{EVERYTHING}\n{FREE}");
    let printed: Vec<String> = parse(&text).unwrap().iter().map(|parsed| parsed.function.to_string()).collect();
    assert_eq!(printed, [EVERYTHING, FREE]);
}

#[test]
fn names_that_clash_print_apart() {
    let mut function = Function::new("k".to_owned(), Form::Free, None);
    for name in ["0", "a", "a", "a.2"] {
        function.add_scalar_param(name.to_owned(), Scalar::U32);
    }
    let entry = function.new_block();
    function.layout.push(entry);
    let text = function.to_string();
    assert!(text.starts_with("free kernel k(%0.0: u32, %a: u32, %a.2: u32, %a.2.3: u32)"), "{text}");
    assert_eq!(text.parse::<Function>().unwrap().to_string(), text);
}

#[test]
fn errors_point_at_their_cause() {
    let bodies = [
        "%x = add %y, 1 | return",
        "%x = ult %y, 1 | return",
        "%x = lane_id | %x = lane_id | return",
        "%x = add 1, 1:i64 | return",
        "%x = add 1, 4294967296 | return",
        "%x = zext 1 | return",
        "%x = reduce.sub 1 | return",
        "%x = frobnicate 1 | return",
        "%x: i32 = add %x, 1 | return",
        "store @in[0], 1 | return",
        "atomic.fadd @out[0], 1 | return",
        "barrier | b: return",
        "jump b(1.0) | b(%p: i32): return",
        "jump a",
        "branch 1, b, c | b: jump c | c: return",
        "branch true, b, c | b: %x = lane_id | jump c | c: %y = copy %x | return",
        "branch true, b, b | b: return",
        "branch true, b, c | b: return | c: return",
        "jump c | b: jump c | c: return",
        "branch true, b, c | b: jump c | c: jump b",
        "jump b | b: jump c | c: branch true, b, d | d: jump c",
        "jump b | b: branch true, b, c | c: jump b",
    ];
    let describe = |body: &str| {
        let text = format!("kernel k(@in: &[u32], @out: &mut [u32]) {{\na:\n{}\n}}", body.replace('|', "\n"));
        let error = parse(&text).unwrap_err();
        format!("{}: {}\n", &text[error.range], error.message)
    };
    expect![[r#"
        %x = add %y, 1: cannot tell the type of this `add`, whose operand is not defined above: write `%name: type = ..`
        %y: `%y` is not defined
        %x = lane_id: `%x` is defined twice
        %x = add 1, 1:i64: `add` cannot take (i32, i64) and give i32
        4294967296: `4294967296` is not a value of type i32
        %x = zext 1: cannot tell the type of this `zext`: write `%name: type = ..`
        %x = reduce.sub 1: `reduce.sub` cannot take (i32) and give i32
        frobnicate: `frobnicate` is not an operation, or lacks its `@memory[index]`
        %x: i32 = add %x, 1: `add` uses a value whose definition does not come before it
        store @in[0], 1: `store` cannot be used on `@in`, which is read-only
        atomic.fadd @out[0], 1: `atomic.fadd` cannot take (i32, i32) and give i32
        b: `b` begins a block before the last one's terminator
        jump b(1.0): the terminator passes (f32) to a block that takes (i32)
        jump a: an edge leads to the entry block
        branch 1, b, c: the terminator branches on i32, not on bool
        %y = copy %x: `copy` uses a value whose definition does not dominate it
        branch true, b, b: both edges have one target
        return: in a structured kernel, only the last block returns
        jump c: no earlier block leads to this one
        jump b: an edge enters a loop at this block, past its header: that needs a `free kernel`
        branch true, b, d: the loop that this block heads does not end before the one around it
        branch true, b, c: in a structured kernel, one edge at most leads back to a block
    "#]]
    .assert_eq(&bodies.map(describe).concat());
}

#[test]
fn the_verifier_finds_what_text_cannot_say() {
    let mut function: Function = "kernel k() {\na:\n%x = lane_id\n%y = not %x\nreturn\n}".parse().unwrap();
    let entry = function.entry();
    let lane = function[entry].insts.remove(0);
    let message = |function: &Function| verify(function).unwrap_err().to_string();
    assert_eq!(message(&function), "`not` uses a value whose definition is in no block, in b0");
    function[entry].insts = vec![lane, lane];
    assert_eq!(message(&function), "`lane_id` is in the layout twice, in b0");
    function[entry].insts.clear();
    function.add_block_param(entry, Type::I32, Origin::UNKNOWN);
    assert_eq!(message(&function), "the entry block has a parameter, in b0");
}

#[test]
fn damaged_text_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let characters: Vec<char> = format!("{EVERYTHING}{FREE}").chars().collect();
    for _ in 0..2000 {
        let mut damaged = characters.clone();
        let start = random.usize(..damaged.len() - 8);
        damaged.splice(start..start + random.usize(..8), random.choice(&characters).copied());
        let text = String::from_iter(damaged);
        match parse(&text) {
            Ok(all) => all.iter().for_each(|parsed| assert!(parse(&parsed.function.to_string()).is_ok(), "{text}")),
            Err(error) => assert!(text.get(error.range).is_some(), "{text}"),
        }
    }
}
