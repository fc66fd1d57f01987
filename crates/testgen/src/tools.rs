//! Outside programs that some tests use as oracles.

use std::io::Write;
use std::process::Command;

/// Whether the program can be run. If not, says that the calling test is skipped.
///
/// # Panics
/// If it is missing while `GK_REQUIRE_TOOLS` is set, as in CI.
pub fn require(program: &str) -> bool {
    let found = Command::new(program).arg("--version").output().is_ok();
    if !found {
        assert!(std::env::var_os("GK_REQUIRE_TOOLS").is_none(), "{program} is required, but is not on the PATH");
        let thread = std::thread::current();
        // `eprintln!` would be captured, and never shown for a test that passes.
        let _ = writeln!(std::io::stderr(), "skipped {}: it needs {program}", thread.name().unwrap_or("a check"));
    }
    found
}
