//! A turn as a script sees it.

use std::process::ExitCode;

use countersign::protocol::ThreadId;
use countersign::{Interrupt, Outcome, Status, Turn};
use countersign_app::Problem;
use serde::Serialize;
use serde_json::Value;

use crate::output;

#[derive(Serialize)]
pub(crate) struct Report<'a> {
    thread: Option<&'a ThreadId>,
    status: &'static str,
    text: &'a str,
    calls: Vec<SettledCall<'a>>,
    interrupts: Vec<Question<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Problem>,
}

#[derive(Serialize)]
struct SettledCall<'a> {
    tool: &'a str,
    arguments: Option<&'a Value>,
    outcome: Outcome,
}

#[derive(Serialize)]
pub(crate) struct Question<'a> {
    #[serde(flatten)]
    pub(crate) interrupt: &'a Interrupt,
    pub(crate) thread: &'a ThreadId,
}

impl<'a> Report<'a> {
    pub(crate) fn of(thread: &'a ThreadId, turn: &'a Turn) -> Self {
        let calls = turn.calls().iter().filter_map(|call| {
            let (tool, arguments) = (&call.tool, call.arguments.as_ref());
            Some(SettledCall { tool, arguments, outcome: call.outcome? })
        });
        let questions = turn.interrupts().iter().map(|interrupt| Question { interrupt, thread });
        Self {
            thread: Some(thread),
            status: turn.status().name(),
            text: turn.text(),
            calls: calls.collect(),
            interrupts: questions.collect(),
            error: match turn.status() {
                Status::Failed(failure) => Some(Problem::new(&name_of(failure.kind()), failure)),
                _ => None,
            },
        }
    }

    /// A command that did not get through, with the thread as it stands if that is known.
    pub(crate) fn refused(
        thread: Option<&'a ThreadId>,
        turn: Option<&'a Turn>,
        problem: Problem,
    ) -> Self {
        let error = Some(problem);
        match thread.zip(turn) {
            Some((thread, turn)) => Self { error, ..Self::of(thread, turn) },
            None => Self {
                thread,
                status: "failed",
                text: "",
                calls: vec![],
                interrupts: vec![],
                error,
            },
        }
    }
}

/// A line for each call that is allowed, and stands behind a question or a crash.
pub(crate) fn queued(turn: &Turn) -> impl Iterator<Item = String> {
    turn.allowed_calls().filter(|_| *turn.status() != Status::Running).map(|call| {
        let arguments = call.arguments.as_ref().map(ToString::to_string).unwrap_or_default();
        let shown = output::shortened(&format!("{} {arguments}", call.tool), 60);
        let undo =
            call.approval.as_ref().map(|id| format!(" (to withdraw: countersign deny {id})"));
        format!("Allowed, and runs in its turn: {shown}{}", undo.unwrap_or_default())
    })
}

pub(crate) fn exit_code(status: &Status) -> ExitCode {
    ExitCode::from(match status {
        Status::Idle => 0,
        Status::Running | Status::Waiting => 3,
        Status::Cancelled => 4,
        _ => 1,
    })
}

/// What a variant is called in JSON.
pub(crate) fn name_of(variant: impl Serialize) -> String {
    let name = serde_json::to_value(variant).unwrap_or_default();
    name.as_str().unwrap_or_default().to_owned()
}
