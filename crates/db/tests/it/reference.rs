//! The tables of the language reference come from the compiler's own. `UPDATE_EXPECT=1` writes them.

use gk_db::Code;
use gk_hir::builtins;

/// Puts new rows in the table that has this heading.
fn with_rows(page: &str, heading: &str, rows: impl Iterator<Item = String>) -> String {
    let (before, table) = page.split_once(heading).unwrap();
    let rule = table.lines().nth(1).unwrap();
    let after = table.find("\n\n").map_or("\n", |end| &table[end..]);
    format!("{before}{heading}\n{rule}\n{}{after}", rows.collect::<Vec<_>>().join("\n"))
}

#[test]
fn the_reference_lists_every_builtin_and_code() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/language.md");
    let builtins = builtins::all().map(|builtin| {
        let types: Vec<_> = builtin.accepts.members().map(|scalar| scalar.name()).collect();
        let types = if builtin.accepts == gk_hir::Scalars::ALL { "any".to_owned() } else { types.join(" ") };
        format!("| `{}` | {types} | {} |", builtin.signature(), builtin.doc)
    });
    let page = with_rows(&std::fs::read_to_string(path).unwrap(), "| Built-in | `T` | Meaning |", builtins);
    let codes = Code::ALL.iter().map(|code| format!("| {code} | {} |", code.summary()));
    expect_test::expect_file![path].assert_eq(&with_rows(&page, "| Code | Meaning |", codes));
}
