//! What a decision does when the thread's model, tools or files are not all there.

use countersign::protocol::{Event, InterruptId, RunAgentInput, ThreadId};
use countersign::{BoxError, ChatClient, Decision, Interrupt, Journal, Turn};
use countersign_app::{Home, Problem, Toolset};

use crate::{names, report};

/// A consent should not be spent on a tool whose server merely failed to start.
pub(super) fn check(
    turn: &Turn,
    approved: Option<&Interrupt>,
    toolset: &Toolset,
) -> Result<(), Problem> {
    let approved = approved.filter(|question| !question.is_remote()).and_then(Interrupt::tool);
    let mut needed = report::allowed(turn).map(|call| call.tool.as_str()).chain(approved);
    let tools = toolset.tools();
    match needed.find(|name| !tools.iter().any(|tool| tool.definition().name == *name)) {
        None => Ok(()),
        Some(name) => Err(Problem::new(
            "tool-unavailable",
            format!("the tool {name:?} is not available now, so its call is kept; fix that first"),
        )),
    }
}

/// A "no" is recorded even though `cause` keeps the turn from going on. Gives what to report.
pub(super) async fn record_only(
    home: &Home,
    thread: &ThreadId,
    id: InterruptId,
    decision: Decision,
    cause: BoxError,
) -> Result<Problem, BoxError> {
    // A client with no tools or policy must never drive the thread, and without the lease it cannot.
    let Some(_lease) = home.store().lease(thread).await? else { return Err(cause) };
    let nobody = |_: RunAgentInput, _| futures::stream::empty::<Event>();
    let mut client = ChatClient::builder(nobody).thread(thread, home.store().clone());
    if let Some(name) = names::person() {
        client = client.person(name);
    }
    client.build()?.submit(id, decision).await?;
    let message = format!("the decision is recorded, but the turn cannot go on: {cause}");
    Ok(Problem::new(&Problem::of(&*cause).code, message))
}
