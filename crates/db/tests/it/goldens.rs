//! What sources lower to, and what is said about broken ones.

use std::fmt::Write;

use expect_test::expect_file;
use gk_db::{TextRange, lower_source, try_lower_source};

use crate::sources;

#[test]
fn benchmarks_and_traps_lower_to_valid_ssa() {
    for (path, text) in [sources("bench/kernels"), sources("test_data/traps")].concat() {
        if let Some(cause) = text.lines().find_map(|line| line.strip_prefix("// error: ")) {
            let [error] = &try_lower_source(&text).unwrap_err()[..] else { panic!("{}", path.display()) };
            assert!(error.labels.last().unwrap().message.contains(cause), "{error:?}");
            continue;
        }
        let functions = lower_source(&text);
        functions.iter().for_each(|function| gk_ssa::verify(function).unwrap());
        let as_saved = format!("\u{feff}/* é */{}", text.trim_end().replace('\n', "\r\n").replace("    ", "\t"));
        assert_eq!(lower_source(&as_saved), functions);
    }
}

#[test]
fn ssa_matches_its_goldens() {
    for (path, text) in sources("test_data/lower") {
        let functions = lower_source(&text);
        functions.iter().for_each(|function| gk_ssa::verify(function).unwrap());
        let printed: Vec<_> = functions.iter().map(ToString::to_string).collect();
        expect_file![path.with_extension("gkir")].assert_eq(&printed.join("\n"));
    }
}

#[test]
fn diagnostics_match_their_goldens() {
    for (path, text) in sources("test_data/diagnostics") {
        let place = |range: TextRange| {
            let line = text[..range.start().into()].matches('\n').count() + 1;
            format!("{line} `{}`", text[range].lines().next().unwrap_or_default())
        };
        let mut report = String::new();
        for error in try_lower_source(&text).unwrap_err() {
            writeln!(report, "{}: {} {}", place(error.at), error.code, error.message).unwrap();
            error.labels.iter().for_each(|label| _ = writeln!(report, "    {}: {}", place(label.at), label.message));
            error.help.iter().for_each(|help| _ = writeln!(report, "    help: {help}"));
        }
        expect_file![path.with_extension("txt")].assert_eq(&report);
    }
}
