//! Large input works or is refused, on a test thread's stack of 2 MiB.

use gk_db::{Code, try_lower_source};
use gk_syntax::{MAX_FILE_SIZE, MAX_NESTING};

fn codes(items: &str, body: &str) -> Vec<Code> {
    let text = format!("{items} kernel k(a: &mut [u32], b: bool) {{ let mut x = a[0]; {body} }}");
    try_lower_source(&text).err().unwrap_or_default().iter().map(|error| error.code).collect()
}

fn numbered(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1)).collect()
}

#[test]
fn nesting_works_up_to_its_limit() {
    let nests = [
        ("x = ", "(x + ", "x", ")"),
        ("x = ", "a[", "x", "]"),
        ("x = ", "min(x, ", "x", ")"),
        ("x = ", "f(", "x", ")"),
        ("x = ", "!", "x", ""),
        ("x = ", "match x { 0 => 1, _ => ", "x", "}"),
        ("x = ", "{ let y = ", "x", "; y }"),
        ("", "if b { ", "x += 1;", "}"),
        ("", "for i in 0..x { ", "x += 1;", "}"),
        ("", "while b { ", "x += 1;", "}"),
        ("const C: u32 = ", "if true { ", "1", "} else { 0 }"),
        ("const C: u32 = ", "min(1, ", "1", ")"),
    ];
    for (start, open, middle, close) in nests {
        let levels = MAX_NESTING as usize / if open == "(x + " { 3 } else { 1 };
        let nest = |depth| format!("{start}{}{middle}{};", open.repeat(depth), close.repeat(depth));
        let depth = if open.ends_with(['[', '(']) || open.starts_with("min") { levels / 2 } else { levels };
        assert_eq!(codes("fn f(x: u32) -> u32 { x }", &nest(depth - 4)), [], "{open}");
        assert_eq!(codes("", &nest(3000)), [Code::TooDeep], "{open}");
    }
}

#[test]
fn long_chains_work() {
    const LENGTH: usize = 10_000;
    assert_eq!(codes("", &format!("x = x{};", " + x".repeat(LENGTH))), []);
    assert_eq!(codes("", &format!("if b{} {{ x = 1; }}", " && b".repeat(LENGTH))), []);
    assert_eq!(codes("", &format!("{}{{}}", "if b { x = 1; } else ".repeat(LENGTH))), []);
    assert_eq!(
        codes("", &format!("match x {{ {} _ => {{}} }}", numbered(LENGTH, |i, _| format!("{i} => x = 1,")))),
        []
    );
    let constants = numbered(3000, |i, next| format!("const C{i}: u32 = C{next} + 1;\n"));
    assert_eq!(codes(&format!("{constants} const C3000: u32 = 0{};", " + 1".repeat(LENGTH)), "x = C0;"), []);
    assert_eq!(codes(&format!("{constants} const C3000: u32 = C0;"), "x = C0;"), [Code::Recursion]);
}

#[test]
fn inlining_is_limited() {
    let calls = |depth: usize, body: &str| {
        let function =
            |i, next| format!("fn f{i}(x: u32) -> u32 {{ {} }}\n", body.replace("NEXT", &format!("f{next}")));
        codes(&format!("{} fn f{depth}(x: u32) -> u32 {{ x }}", numbered(depth, function)), "x = f0(x);")
    };
    assert_eq!(calls(500, "NEXT(x)"), []);
    for body in
        ["NEXT(x)", "for i in 0..x { return NEXT(x); } 0", "match x { 0 => 0, _ => NEXT(x) }", "min(NEXT(x), 1)"]
    {
        assert_eq!(calls(600, body), [Code::TooDeep], "{body}");
    }
    let padded = format!("if false {{ {} }} NEXT(NEXT(x))", "x;".repeat(200));
    assert_eq!(calls(40, &padded), [Code::TooMuchCode]);
}

#[test]
fn files_and_arrays_are_limited() {
    assert_eq!(codes(&" ".repeat(MAX_FILE_SIZE), ""), [Code::FileTooLarge]);
    assert_eq!(codes(&"fn f() {}".repeat(gk_db::MAX_ITEMS), ""), [Code::FileTooLarge]);
    assert_eq!(codes("", "let p = [0; 16384];"), []);
    for array in ["let p = [0; 16385];", "let p = [0; 1u64 << 40];", "shared s: [u64; u32::MAX];", "let p = [0; 0];"] {
        assert_eq!(codes("", array), [Code::BadArrayLength], "{array}");
    }
    assert_eq!(codes("const T: [u8; 4000000000] = [0; 4000000000];", "x = T[x] as u32;"), [Code::BadArrayLength]);
}
