//! Puts an error and its causes on one line.

use std::error::Error;

pub(crate) fn with_causes(error: &dyn Error) -> String {
    let mut line = error.to_string();
    for cause in std::iter::successors(error.source(), |&cause| cause.source()) {
        let cause = cause.to_string();
        // Some errors already quote their cause.
        if !line.contains(&cause) {
            line = format!("{line}: {cause}");
        }
    }
    line
}
