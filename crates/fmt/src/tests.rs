use std::fs;
use std::path::Path;

use expect_test::expect_file;
use gk_syntax::{SyntaxKind, tokens};

use super::format;

fn sources(folder: &str) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "gk"));
    paths.into_iter().map(|path| fs::read_to_string(path).unwrap())
}

/// The tree's kinds and tokens, without white space, comments or commas.
fn meaning(text: &str) -> Vec<String> {
    let elements = gk_syntax::parse(text).syntax().descendants_with_tokens();
    let kept = elements.filter(|element| !element.kind().is_trivia() && element.kind() != SyntaxKind::Comma);
    kept.map(|it| it.as_token().map_or_else(|| format!("{:?}", it.kind()), ToString::to_string)).collect()
}

fn comments(text: &str) -> Vec<&str> {
    let comments = tokens(text).filter(|&(kind, _)| kind.is_trivia() && kind != SyntaxKind::Whitespace);
    comments.map(|(_, range)| text[range].trim_end()).collect()
}

fn check_properties(text: &str, formatted: &str) {
    let again = format(formatted).unwrap();
    assert!(again == formatted, "this text:\n{text}\nbecomes:\n{formatted}\nand then:\n{again}");
    assert_eq!(meaning(formatted), meaning(text));
    assert_eq!(comments(formatted), comments(text));
}

#[test]
fn untidy_code_gets_the_standard_look() {
    let text = include_str!("../../../test_data/fmt/untidy.gk");
    let formatted = format(text).unwrap();
    expect_file!["../../../test_data/fmt/untidy.formatted"].assert_eq(&formatted);
    check_properties(text, &formatted);
}

#[test]
fn the_projects_kernels_are_formatted() {
    for text in ["examples", "test_data/traps", "bench/kernels"].into_iter().flat_map(sources) {
        assert_eq!(format(&text).unwrap(), text);
    }
}

#[test]
fn any_spacing_and_comments_are_survived() {
    const TRIVIA: &[&str] =
        &[" ", "\n", "\n\n\n", "\t", " // a\n", "\n// b \n", " /* c */ ", " /* d */\n", "\n\n/* e */ ", " /* f\n g */"];
    let corpus: Vec<_> = ["test_data/fmt", "examples"].into_iter().flat_map(sources).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut checked = 0;
    for text in corpus.iter().cycle().take(600) {
        let rarity = rng.u32(2..200);
        let mut scrambled = String::new();
        for (kind, range) in tokens(text) {
            scrambled.push_str(&text[range]);
            match kind {
                _ if rng.u32(..rarity) > 0 => {}
                // Longer names move the line breaks.
                SyntaxKind::Ident if text[range].len() < 4 => scrambled.push_str(&"x".repeat(rng.usize(..60))),
                _ => (0..rng.u32(1..3)).for_each(|_| scrambled.push_str(TRIVIA[rng.usize(..TRIVIA.len())])),
            }
        }
        // A line may not end in the point of a field.
        if let Ok(formatted) = format(&scrambled) {
            check_properties(&scrambled, &formatted);
            checked += 1;
        }
    }
    assert!(checked > 400, "only {checked} texts parsed");
}

#[test]
fn line_endings_and_the_byte_order_mark_stay() {
    let formatted = format("\u{feff}fn f(){/* a\r\nb */\r\n\tg(); // é \r\n}").unwrap();
    assert_eq!(formatted, "\u{feff}fn f() { /* a\r\nb */\r\n    g(); // é\r\n}\r\n");
    assert_eq!(format(" \n").unwrap(), "");
}

#[test]
fn what_cannot_be_formatted_is_refused() {
    assert!(format("fn f( {").is_err());
    assert!(format(&";".repeat(5 << 20)).unwrap_err()[0].message.contains("tokens"));
    let spread = format!("fn f() {}{}{}", "{".repeat(100), ";".repeat(50_000), "}".repeat(100));
    assert_eq!(format(&spread).unwrap_err()[0].code, gk_syntax::Code::FileTooLarge);
}
