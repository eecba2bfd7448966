//! Closing a thread, even one whose tool waits for the person.

use countersign::protocol::ThreadId;
use countersign::{ChatClient, Decision, Error, Interrupt, InterruptKind, Threads};

/// A tool that asks again each time would keep its thread open.
const DISMISSALS: usize = 10;

/// A running tool's question cannot outlive its thread, so it is dismissed and the turn goes on.
pub(crate) async fn close(threads: &Threads, id: &ThreadId) {
    let Some(chat) = threads.clients().into_iter().find(|chat| chat.thread_id() == id) else {
        return;
    };
    // In this order, a thread that is not at work has closed before anything is dismissed.
    let _ = futures::join!(threads.close(id), dismiss_questions(&chat));
}

pub(crate) fn is_from_tool(question: &Interrupt) -> bool {
    question.kind() == InterruptKind::Elicitation
}

async fn dismiss_questions(chat: &ChatClient) -> Result<(), Error> {
    for _ in 0..DISMISSALS {
        let turn = chat.settled().await?;
        let Some(question) = turn.interrupts().iter().find(|it| is_from_tool(it)) else {
            return Ok(());
        };
        // It may have been answered meanwhile.
        let _ = chat.resolve(question.id().clone(), Decision::cancel()).await;
    }
    chat.stop().await.map(drop)
}
