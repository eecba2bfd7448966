//! An `encryptedValue` goes back only to the agent that gave it.

use countersign::protocol::{Frame, RunAgentInput, RunWriter};
use countersign::*;
use futures::channel::mpsc::{UnboundedSender, unbounded};
use futures::{StreamExt, stream};
use serde_json::json;

use crate::harness::*;

/// Seals a value into a message and a call of each run, and tells what it was sent.
struct Agent(Option<&'static str>, UnboundedSender<String>);

impl Connection for Agent {
    fn connect(&self, input: RunAgentInput, _: Cancellation) -> BoxStream<Result<Frame, BoxError>> {
        self.1.unbounded_send(json!(input.messages).to_string()).unwrap();
        let name = self.0.unwrap_or("nobody");
        let seal = |subtype, id| {
            let value = format!("{subtype} of {name}");
            json!({"type": "REASONING_ENCRYPTED_VALUE", "subtype": subtype, "entityId": id, "encryptedValue": value, "encryptedValueType": "acme.sealed"})
        };
        let events = match input.messages.last().unwrap().text() == "go" {
            true => {
                let seals = vec![seal("message", "m-$run"), seal("tool-call", "c-$run")];
                typed(&input, &run([call("c-$run", "pay", "{}"), seals].concat(), json!(null)))
            }
            false => RunWriter::new(&input).finish(),
        };
        stream::iter(events).map(|event| Ok(event.into())).boxed()
    }

    fn identity(&self) -> Option<String> {
        self.0.map(str::to_owned)
    }
}

/// Sends a message or else approves, and gives whose values went out, once for each.
async fn sent_to(h: &Harness, name: Option<&'static str>, text: Option<&str>) -> Vec<&'static str> {
    let (sender, mut inputs) = unbounded();
    let builder = ChatClient::builder(Agent(name, sender)).thread("t", h.journal.clone());
    let chat = h.spawn(builder.tools(h.tools()));
    match text {
        Some(text) => chat.send(text).await.unwrap(),
        None => decide(&chat, &chat.settled().await.unwrap(), 0, Decision::approve()).await,
    };
    let input = inputs.next().await.unwrap();
    let times = |name| vec![name; input.matches(&format!(" of {name}")).count()];
    assert_eq!(input.matches("acme.sealed").count(), input.matches(" of ").count(), "{input}");
    ["a", "b", "nobody"].into_iter().flat_map(times).collect()
}

#[tokio::test(start_paused = true)]
async fn each_agent_gets_back_its_own_values_and_no_others() {
    let h = Harness::default();
    sent_to(&h, Some("a"), Some("go")).await;
    assert_eq!(sent_to(&h, Some("b"), None).await, [""; 0]);
    assert_eq!(sent_to(&h, Some("b"), Some("go")).await, [""; 0]);
    assert_eq!(sent_to(&h, Some("a"), Some("hi")).await, ["a", "a"]);
    assert_eq!(sent_to(&h, Some("b"), Some("hi")).await, ["b", "b"]);
    assert_eq!(sent_to(&h, None, Some("hi")).await, [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn values_from_before_any_identity_go_only_to_an_agent_that_carries_their_turn_on() {
    for (text, expected) in [(None, 2), (Some("hi"), 0)] {
        let h = Harness::default();
        sent_to(&h, None, Some("go")).await;
        assert_eq!(sent_to(&h, Some("a"), text).await, vec!["nobody"; expected]);
    }
}

#[tokio::test(start_paused = true)]
async fn imported_values_in_messages_of_every_role_are_the_first_agents() {
    let h = Harness::default();
    let sealed = |role| json!({"id": role, "role": role, "content": "", "toolCallId": "c", "encryptedValue": "one of a", "encryptedValueType": "acme.sealed"});
    let roles = ["developer", "system", "user", "reasoning"].map(sealed);
    let messages = [&roles[..], &[holding("m", &[("c", "look")]), sealed("tool")]].concat();
    let messages: Vec<protocol::Message> = serde_json::from_value(json!(messages)).unwrap();
    h.chat_set(|it| it.messages(messages)).settled().await.unwrap();
    assert_eq!(sent_to(&h, Some("a"), Some("hi")).await, ["a"; 5]);
    assert_eq!(sent_to(&h, Some("b"), Some("hi")).await, [""; 0]);
}
