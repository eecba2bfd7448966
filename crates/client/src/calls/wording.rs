//! What the model is told of a call's result.

use serde_json::Value;

use crate::{CallResult, Cause};

pub(super) fn result(result: &CallResult) -> String {
    match result {
        CallResult::Done { content } => content.described().into_owned(),
        CallResult::Failed { error } => format!("Error: {error}"),
        CallResult::Denied { cause: cause @ Cause::Expired, .. } | CallResult::NotRun { cause } => {
            format!("This call did not run, because {}.", because(*cause))
        }
        CallResult::Denied { cause, reason } => denied(*cause, reason.as_deref()),
        CallResult::Unknown { cause, reason } => {
            let why = reason.as_deref().unwrap_or(because(*cause));
            format!(
                "The outcome of this call is unknown, because {why}. It may have had its effect."
            )
        }
    }
}

pub(super) fn edited(arguments: &Value, result: &str) -> String {
    format!("The user changed the arguments to {arguments} before it ran. Result: {result}")
}

fn denied(cause: Cause, reason: Option<&str>) -> String {
    let (who, whose) = if cause == Cause::Rule { ("A rule", "Its") } else { ("The user", "Their") };
    let detail = match (cause, reason) {
        (_, Some(reason)) => &format!(" {whose} reason: {reason}"),
        (Cause::NewMessage, _) => " They wrote a new message instead.",
        (Cause::Stopped, _) => " They stopped the turn.",
        (Cause::BranchLeft, _) => " They went to another branch of the conversation.",
        (Cause::Dismissed, _) => " They dismissed the question.",
        (Cause::Repeated, _) => " They declined the same call before. Do not propose it again.",
        _ => "",
    };
    format!("{who} declined this call, so it did not run.{detail}")
}

fn because(cause: Cause) -> &'static str {
    match cause {
        Cause::Stopped => "the user stopped the turn",
        Cause::Interrupted => "the client ended in the middle of the turn",
        Cause::NewMessage => "the user wrote a new message before it started",
        Cause::BranchLeft => "the user went to another branch of the conversation",
        Cause::TimedOut => "it timed out",
        Cause::RunCancelled => "its run was cancelled",
        Cause::RunFailed => "its run did not end cleanly",
        Cause::Expired => "its approval expired",
        Cause::ConsentLapsed => {
            "its tool or the rules changed while it waited for input, so it did not go on"
        }
        _ => "no result was reported",
    }
}
