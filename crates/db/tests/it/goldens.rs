//! What sources lower to, and what is said about broken ones.

use crate::sources;

#[test]
fn benchmarks_and_traps_lower_to_valid_ssa() {
    for (path, text) in [sources("bench/kernels"), sources("test_data/traps")].concat() {
        if let Some(cause) = text.lines().find_map(|line| line.strip_prefix("// error: ")) {
            let [error] = &gk_db::try_lower_source(&text).unwrap_err()[..] else { panic!("{}", path.display()) };
            assert!(error.labels.last().unwrap().message.contains(cause), "{error:?}");
            continue;
        }
        for function in gk_db::lower_source(&text) {
            gk_ssa::verify(&function).unwrap_or_else(|error| panic!("{error}\n{function}"));
        }
    }
}
