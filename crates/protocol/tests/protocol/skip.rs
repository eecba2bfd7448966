//! Tests that need something which is not in the repository.

use std::env;
use std::fs::File;
use std::io::Write;

/// Says that a test did not run for lack of `need`, past the harness's capture. In CI, that is a failure.
#[allow(clippy::explicit_write, reason = "the harness captures `eprintln!`")]
pub(crate) fn skip(need: &str, why: &str) {
    assert!(env::var_os("CI").is_none(), "CI skips no test, and this one needs {need}: {why}");
    match env::var_os("COUNTERSIGN_SKIPPED") {
        // `scripts/test` sums these up at its end.
        Some(list) => {
            let mut list = File::options().append(true).open(list).unwrap();
            list.write_all(format!("{need}\n").as_bytes()).unwrap();
        }
        None => writeln!(std::io::stderr(), "SKIPPED, as it needs {need}: {why}").unwrap(),
    }
}
