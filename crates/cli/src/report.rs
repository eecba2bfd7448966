//! A turn as a script sees it.

use std::process::ExitCode;

use countersign::protocol::{ThreadId, TokenUsage};
use countersign::{
    Branch, Card, Correction, Failure, FailureKind, Interrupt, Outcome, Queued, Status, Turn,
};
use countersign_app::Problem;
use serde::Serialize;
use serde_json::Value;

use crate::output;
use crate::terminal::draw_with_commands;

#[derive(Serialize)]
pub(crate) struct Report<'a> {
    thread: Option<&'a ThreadId>,
    status: &'static str,
    text: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    correction: Option<&'a Correction>,
    calls: Vec<SettledCall<'a>>,
    interrupts: Vec<Question<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    usage: &'a [TokenUsage],
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<&'a Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    branches: Option<&'a [Branch]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    queue: Option<&'a [Queued]>,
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
            correction: turn.correction(),
            calls: calls.collect(),
            interrupts: questions.collect(),
            usage: turn.usage(),
            output: turn.output(),
            branches: None,
            queue: None,
            error: match turn.status() {
                Status::Failed(failure) => Some(Problem::new(&name_of(failure.kind()), failure)),
                _ => None,
            },
        }
    }

    pub(crate) fn with_output(self, output: Option<&'a Value>) -> Self {
        Self { output, ..self }
    }

    pub(crate) fn with_branches(self, branches: &'a [Branch]) -> Self {
        Self { branches: Some(branches), ..self }
    }

    pub(crate) fn with_queue(self, queue: &'a [Queued]) -> Self {
        Self { queue: Some(queue), ..self }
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
                correction: None,
                calls: vec![],
                interrupts: vec![],
                usage: &[],
                output: None,
                branches: None,
                queue: None,
                error,
            },
        }
    }
}

/// A card with the commands that answer it, and the one that takes its suggestion.
pub(crate) fn card(card: &Card, note: Option<&str>) -> String {
    let suggestion = card.suggestion.as_ref().map(|suggestion| {
        let (id, text) = (&card.id, &suggestion.text);
        format!("\n  countersign approve {id} --always --suggested   (when {text})")
    });
    draw_with_commands(card, note) + &suggestion.unwrap_or_default()
}

/// A line for each call that is allowed, and stands behind a question or a crash.
pub(crate) fn allowed(turn: &Turn) -> impl Iterator<Item = String> {
    turn.allowed_calls().filter(|_| *turn.status() != Status::Running).map(|call| {
        let arguments = call.arguments.as_ref().map(ToString::to_string).unwrap_or_default();
        let shown = output::shortened(&format!("{} {arguments}", call.tool), 60);
        let undo =
            call.approval.as_ref().map(|id| format!(" (to withdraw: countersign deny {id})"));
        format!("Allowed, and runs in its turn: {shown}{}", undo.unwrap_or_default())
    })
}

pub(crate) fn queued(Queued { id, content, .. }: &Queued) -> String {
    format!("Queued as {id}: {}", output::shortened(&content.described(), 50))
}

/// What follows a thread's name, if it has several branches.
pub(crate) fn on_branch(branches: &[Branch]) -> String {
    let current = branches.iter().find(|branch| branch.current && branches.len() > 1);
    current.map(|it| format!(", on branch {} of {}", it.number, branches.len())).unwrap_or_default()
}

pub(crate) fn tokens(usage: &TokenUsage) -> Option<String> {
    let part = |count: Option<u64>, of: &str| {
        count.filter(|count| *count > 0).map(|it| format!(" ({it} {of})")).unwrap_or_default()
    };
    let input = usage
        .input_tokens
        .map(|count| format!("{count} in{}", part(usage.cached_input_tokens, "cached")));
    let output = usage
        .output_tokens
        .map(|count| format!("{count} out{}", part(usage.reasoning_tokens, "reasoning")));
    let counts = match Vec::from_iter(input.into_iter().chain(output)).join(", ") {
        none if none.is_empty() => usage.total_tokens?.to_string(),
        counts => counts,
    };
    let model = usage.model.as_ref().map(|model| format!(" of {model}")).unwrap_or_default();
    Some(format!("Tokens{model}: {counts}"))
}

pub(crate) fn command_to_try_again(failure: &Failure) -> &'static str {
    if failure.kind() == FailureKind::InvalidOutput { "regenerate" } else { "resume" }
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
