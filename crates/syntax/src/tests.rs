use std::fmt::Write;
use std::path::{Path, PathBuf};

use expect_test::expect_file;

use crate::{Code, ItemKind, MAX_FILE_SIZE, MAX_NESTING, SyntaxKind, chunks, parse, tokens};

fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("gk".as_ref()));
    let mut sources: Vec<_> = paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    sources.sort();
    sources
}

#[test]
fn trees_match_their_goldens() {
    for (path, text) in sources("test_data/ast") {
        let parse = parse(&text);
        let mut dump = parse.dump();
        for error in &parse.errors {
            writeln!(dump, "{} {:?}: {}", error.code, error.at, error.message).unwrap();
        }
        expect_file![path.with_extension("ast")].assert_eq(&dump);
    }
}

#[test]
fn damaged_text_loses_no_byte() {
    let pieces: Vec<_> = SyntaxKind::ALL.iter().filter_map(|kind| kind.text()).collect();
    let pieces = [&pieces[..], &["/*", "\n", "é", "'a", "1.", "?", "int x", "\u{feff}", "\u{a0}", "😀"]].concat();
    let mut random = fastrand::Rng::with_seed(1);
    for (path, mut text) in [sources("bench/kernels"), sources("test_data/traps")].concat() {
        assert_eq!(parse(&text).errors, [], "{}", path.display());
        for _ in 0..100 {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
            assert_eq!(parse(&text).syntax().text().to_string(), text);
        }
    }
}

#[test]
fn names_numbers_and_comments() {
    use SyntaxKind::*;
    let text = "\u{feff}größe fné 名前 _é 1..2 1.5e-3f64 0xe+1 1.max 1. /* /* */ */ // é\r\n'a";
    let found: Vec<_> =
        tokens(text).filter(|token| token.0 != Whitespace).map(|(kind, at)| (kind, &text[at])).collect();
    let names = ["größe", "fné", "名前", "_é"].map(|name| (Ident, name));
    let numbers = [(Number, "1"), (DotDot, ".."), (Number, "2"), (Number, "1.5e-3f64"), (Number, "0xe"), (Plus, "+")];
    let points = [(Number, "1"), (Number, "1"), (Dot, "."), (Ident, "max"), (Number, "1.")];
    let rest = [(BlockComment, "/* /* */ */"), (LineComment, "// é"), (LabelName, "'a")];
    assert_eq!(found, [&names[..], &numbers, &points, &rest].concat());
}

#[test]
fn an_unclosed_item_leaves_the_next_ones_whole() {
    let text = "kernel a() { if x {\n// B\nconst B: u32 = 1;\n#[group_size(B)]\nkernel c() {\nconst D: u32 = 1;\n}\n";
    let found: Vec<_> = chunks(text, 0).map(|chunk| (chunk.kind.unwrap(), &text[chunk.range])).collect();
    let expected = [
        (ItemKind::Kernel, "kernel a() { if x {"),
        (ItemKind::Const, "\n// B\nconst B: u32 = 1;"),
        (ItemKind::Kernel, "\n#[group_size(B)]\nkernel c() {\nconst D: u32 = 1;\n}\n"),
    ];
    assert_eq!(found, expected);
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let codes = |body: String| -> Vec<_> {
        let text = format!("kernel k() {{ {body} }}");
        let parse = parse(&text);
        assert_eq!(parse.syntax().text().to_string(), text);
        parse.errors.iter().map(|error| error.code).collect()
    };
    let nests = [("(", ")"), ("{", "}"), ("-", ""), ("", " as u32"), ("", "[0]"), ("", ".x"), ("if a {", "}")];
    for (open, close) in nests {
        let nest = |depth| format!("{} a {}", open.repeat(depth), close.repeat(depth));
        assert_eq!(codes(nest(MAX_NESTING as usize - 2)), [], "{open}{close}");
        assert_eq!(codes(nest(10_000)), [Code::TooDeep], "{open}{close}");
    }
    assert_eq!(codes("a = ".repeat(10_000) + "a"), [Code::TooDeep]);
    assert_eq!(codes("a + ".repeat(20_000) + "a"), []);
    assert_eq!(codes("if a {} else ".repeat(20_000) + "{}"), []);
    assert_eq!(parse(&" ".repeat(MAX_FILE_SIZE + 1)).errors[0].code, Code::FileTooLarge);
}
