//! Tests that need something which is not in the repository.

use std::io::Write;

/// Says that a test did not run, past the harness's capture. In CI, that is a failure.
#[allow(clippy::explicit_write, reason = "the harness captures `eprintln!`")]
pub(crate) fn skip(what: &str, why: &str) {
    assert!(std::env::var_os("CI").is_none(), "{what} cannot be skipped in CI: {why}");
    writeln!(std::io::stderr(), "SKIPPED {what}: {why}").unwrap();
}
