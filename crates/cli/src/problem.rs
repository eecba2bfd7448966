//! Errors as a person and a script get them.

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use countersign::{BoxError, safe_prose};
use countersign_app::Problem;

use crate::output;

/// As [`Problem::of`], with this program's own advice about a thread that is in use.
pub(crate) fn of(error: &(dyn Error + 'static)) -> Problem {
    let mut problem = Problem::of(error);
    if let Some(countersign::Error::InUse(thread)) = error.downcast_ref() {
        problem.message = format!(
            "thread {:?} is open in another process; use or end that. From here, `deny ID` can \
             still stop a call that has not started",
            thread.as_str()
        );
    }
    let advice = match error.downcast_ref() {
        Some(countersign::Error::UnknownMessage(_)) => " (`countersign show --thread NAME`)",
        Some(countersign::Error::UnknownBranch(_)) => " (`countersign branches --thread NAME`)",
        _ => "",
    };
    problem.message += advice;
    problem
}

pub(crate) fn exit_code(problem: &Problem) -> ExitCode {
    if problem.code == "in-use" { ExitCode::from(3) } else { ExitCode::FAILURE }
}

pub(crate) fn print(error: &(dyn Error + 'static)) {
    if !reader_left(error) {
        let label = console::style("error:").red().bold().for_stderr();
        let _ = writeln!(io::stderr(), "{label} {}", safe_prose(&of(error).message));
    }
}

/// Gives an error in the form that was asked for.
pub(crate) fn conclude(
    result: Result<ExitCode, BoxError>,
    json: bool,
) -> Result<ExitCode, BoxError> {
    result.or_else(|error| {
        let problem = of(&*error);
        match json && !reader_left(&*error) {
            true => output::json(&serde_json::json!({ "error": problem }))?,
            false => print(&*error),
        }
        Ok(exit_code(&problem))
    })
}

fn reader_left(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe)
}
