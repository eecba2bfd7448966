//! The payload that resolves an interrupt. Our own client knows what fits a response schema, so it
//! is asked the same question, by an agent that only notes the answer.

use std::sync::{Arc, OnceLock};

use countersign::protocol::{Interrupt, RunAgentInput, RunWriter};
use countersign::{ChatClient, Decision};
use serde_json::{Value, json};

/// How interrupts may be resolved.
#[derive(Debug, Clone)]
pub(super) enum Consent {
    /// With whatever is a plain yes to each.
    Yes,
    Payload(Value),
}

impl Consent {
    /// Nothing, if the interrupt's schema has no room for it.
    pub(super) async fn payload_for(&self, interrupt: &Interrupt) -> Option<Value> {
        let payload = match self {
            Self::Payload(payload) => payload.clone(),
            Self::Yes => match sent(interrupt, Decision::approve()).await {
                Some(yes) => return Some(yes),
                None => json!({ "approved": true }),
            },
        };
        sent(interrupt, Decision::answer(payload.clone())).await.map(|_| payload)
    }
}

async fn sent(interrupt: &Interrupt, decision: Decision) -> Option<Value> {
    let mut question = Interrupt::new("question", "input_required");
    question.response_schema.clone_from(&interrupt.response_schema);
    let answer = Arc::new(OnceLock::new());
    let noted = answer.clone();
    let agent = move |input: RunAgentInput, _| {
        let run = RunWriter::new(&input);
        futures::stream::iter(match input.resume.iter().flatten().next() {
            Some(entry) => {
                noted.get_or_init(|| entry.payload.clone());
                run.finish()
            }
            None => run.interrupt([question.clone()]),
        })
    };
    let chat = ChatClient::builder(agent).build().ok()?;
    let turn = chat.send("Ask").await.ok()?;
    chat.resolve(turn.interrupts().first()?.id().clone(), decision).await.ok()?;
    answer.get()?.clone()
}
