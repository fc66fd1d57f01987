//! A value whose name begins with `d` must be divergent, and any other uniform.

use expect_test::expect;
use gk_testgen::graphs::{self, FAMILIES, Flavor, Kind};

use crate::parse;

const AMDGPU: &str = include_str!("../../../test_data/llvm/amdgpu.ll");
const NVPTX: &str = include_str!("../../../test_data/llvm/nvptx.ll");

/// Each named value, and whether it is divergent.
fn verdicts(text: &str) -> Vec<(String, bool)> {
    let module = parse(text).unwrap_or_else(|error| panic!("{error}: {}", &text[error.range.clone()]));
    let mut verdicts = Vec::new();
    for crate::Definition { parsed, wave_size, .. } in &module.functions {
        let uniformity = gk_divergence::analyze(&parsed.function, *wave_size);
        let named = parsed.function.values.iter().filter_map(|(value, data)| Some((value, parsed.label(data.origin)?)));
        let named = named.filter(|(_, label)| !label.name.is_empty());
        verdicts.extend(named.map(|(value, label)| (label.name.to_string(), !uniformity.of_value(value).is_uniform())));
    }
    verdicts
}

#[test]
fn each_target_has_its_rules() {
    for text in [AMDGPU, NVPTX] {
        let verdicts = verdicts(text);
        assert!(verdicts.len() > 15);
        for (name, is_divergent) in verdicts {
            assert_eq!(is_divergent, name.trim_start_matches('"').starts_with('d'), "{name}");
        }
    }
}

#[test]
fn unnamed_values_and_blocks_are_numbered() {
    let text = "%1 = type { i32 }\ndefine void @f(i32, i32 inreg) { alloca %1\n add i32 %0, %1\n br label %5\n \
                phi i32 [ %4, %2 ]\n %9 = add i32 %1, 1\n add i32 %6, %9\n ret void }";
    let expected = [("0", true), ("1", false), ("3", false), ("4", true), ("6", true), ("9", false), ("10", true)];
    assert_eq!(verdicts(text), expected.map(|(name, is_divergent)| (name.to_owned(), is_divergent)));
}

#[test]
fn errors_point_at_their_cause() {
    let bodies = [
        "%x = frobnicate i32 1 | ret void",
        "%x = add i32 %y, 1 | ret void",
        "%x = add i32 1, | ret void",
        "%x = add i32 1, 1 | %x = add i32 1, 1 | ret void",
        "%x = add i32 %y, 1 | %y = add i32 1, 1 | ret void",
        "%x = store i32 1, ptr %p | ret void",
        "%x = load i32 | ret void",
        "%x = add i32 1, 1",
        "br label %nowhere",
        "br label %p",
        "br label %entry",
        "br i1 true, %b, %b | b: ret void",
        "br label %b | b: %x = phi i32 [ 1, %b ] | ret void",
        "br i1 true, label %b, label %c | b: br label %c | c: %x = phi i32 [ 1, %b ] | ret void",
        "store [2 x i32] [[[i32 1, ptr %p | ret void",
        "call void @g(i32 é) | ret void",
    ];
    let texts = bodies.map(|body| format!("define void @f(ptr %p) {{\nentry:\n{}\n}}\n", body.replace('|', "\n")));
    let describe = |text: &str| {
        let error = parse(text).err().unwrap_or_else(|| panic!("{text}"));
        format!("{}: {}\n", &text[error.range], error.message)
    };
    let others = ["kernel f() {}", "define void @f()", "define void @f() { ret void }\ndefine void @f() { ret void }"];
    expect![[r#"
        frobnicate: expected an instruction, found `frobnicate`
        %y: this name is not defined
        ret: expected a value, found `ret`
        %x = add i32 1, 1: `%x` is defined twice
        %x = add i32 %y, 1: this instruction uses a value whose definition does not come before it
        %x = store i32 1, ptr %p: this instruction has no result to name
        ret: expected an address, found `ret`
        }: expected an instruction, found `}`
        %nowhere: this name is not defined
        %p: this name belongs to a value
        br label %entry: an edge leads to the entry block
        %b: expected `label`, found `%b`
        %x = phi i32 [ 1, %b ]: this phi has an input from a block that does not lead here
        %x = phi i32 [ 1, %b ]: this phi lacks an input for a block that leads here
        [: this bracket is never closed
        é: did not expect `é` here
        kernel: expected a function, a global, a type, attributes or metadata, found `kernel`
        : expected `{`, found the end of the file
        define void @f: a function of this name is already defined
    "#]]
    .assert_eq(&texts.iter().map(String::as_str).chain(others).map(describe).collect::<String>());
}

#[test]
fn random_graphs_keep_their_verdicts_through_text() {
    for (seed, kind) in (0..200).zip([Kind::Reducible, Kind::Arbitrary].into_iter().cycle()) {
        let mut function = graphs::generate(seed, kind, Flavor::Plain);
        let text = graphs::to_llvm(&function);
        function.group_size = None;
        let (direct, read) = (graphs::analyze(&function), verdicts(&text));
        for (_, inst) in function.instructions() {
            let verdict = (format!("v{}", inst.into_raw()), !direct.of_value(inst).is_uniform());
            // Only the direct analysis knows that, say, a product with zero is uniform.
            assert!(read.contains(&verdict) || !verdict.1 && text.contains("mul"), "{verdict:?}\n{text}");
        }
    }
}

#[test]
fn large_functions_keep_their_precision() {
    for family in FAMILIES {
        let verdicts = verdicts(&family.text(3000));
        assert_eq!(verdicts.last(), Some(&("last".to_owned(), false)), "{}", family.name);
    }
}

#[test]
fn deep_brackets_need_no_stack() {
    let ty = format!("{}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    assert_eq!(verdicts(&format!("define void @f() {{\n%x = alloca {ty}\nret void\n}}")), [("x".to_owned(), false)]);
}

#[test]
fn damaged_text_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<&str> = AMDGPU.split_inclusive([' ', '\n', '(', '"']).collect();
    for _ in 0..300 {
        let mut damaged = words.clone();
        let start = random.usize(..damaged.len() - 3);
        damaged.splice(start..start + random.usize(..3), random.choice(&words).copied());
        let text = damaged.concat();
        match parse(&text) {
            Ok(_) => assert!(!verdicts(&text).is_empty()),
            Err(error) => assert!(text.get(error.range).is_some(), "{text}"),
        }
    }
}
