//! Our client, talking to a peer whose model makes the calls that it is told to.

use std::process::Command;
use std::sync::{Arc, Mutex};

use countersign::protocol::Stages;
use countersign::{BoxStream, ChatClient, Decision, InterruptKind, Status, Tool, Turn, Update};
use countersign_http::RemoteAgent;
use futures::{FutureExt, StreamExt};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::process::{PATIENCE, Server};

#[derive(serde::Serialize, Deserialize, JsonSchema)]
struct Amount {
    amount: u32,
}

/// The client offers two tools, `deposit` and `tip`. Both need approval.
pub(crate) struct Chat {
    pub(crate) client: ChatClient,
    ran: Arc<Mutex<Vec<u32>>>,
    updates: BoxStream<Update>,
    _server: Server,
}

impl Chat {
    pub(crate) fn with(peer: Command, stages: Stages) -> Self {
        let server = Server::start(peer);
        let agent = RemoteAgent::builder(&server.url).idle_timeout(PATIENCE);
        let ran = Arc::<Mutex<Vec<u32>>>::default();
        let tools = ["deposit", "tip"].map(|name| {
            let ran = ran.clone();
            Tool::new(name, "Moves money", move |Amount { amount }| {
                ran.lock().unwrap().push(amount);
                async move { Ok(json!({ name: amount })) }
            })
            .needs_approval()
        });
        let builder = ChatClient::builder(agent.build().unwrap());
        let client = builder.tools(tools).stages(stages).build().unwrap();
        Self { updates: client.updates(), client, ran, _server: server }
    }

    /// Has the model call each tool with its amount. It then replies with the results, one a line.
    pub(crate) async fn call(&self, calls: &[(&str, u32)]) -> Turn {
        let calls = calls
            .iter()
            .map(|(name, amount)| json!({ "name": name, "input": { "amount": amount } }));
        self.client.send(Value::from_iter(calls).to_string()).await.unwrap()
    }

    /// Decides the one approval that `turn` has waiting for `tool`.
    pub(crate) async fn decide(&self, turn: &Turn, tool: &str, decision: Decision) -> Turn {
        let waiting = turn.interrupts().iter().filter(|asked| asked.tool() == Some(tool));
        let [asked] = Vec::from_iter(waiting)[..] else {
            panic!("there is not one question about {tool} in {turn:#?}");
        };
        assert_eq!(asked.kind(), InterruptKind::ToolApproval);
        self.client.resolve(asked.id(), decision).await.unwrap()
    }

    /// Regenerates after our tool has run, and while the agent asks about its own. Gives the reply.
    pub(crate) async fn regenerate_twice(&mut self) -> String {
        let turn = self.call(&[("deposit", 5)]).await;
        self.decide(&turn, "deposit", Decision::approve()).await;
        let turn = self.client.regenerate().await.unwrap();
        assert!(turn.interrupts()[0].message().contains("has run before"), "{turn:#?}");
        self.decide(&turn, "deposit", Decision::deny("Once will do")).await;

        self.call(&[("pay", 5)]).await;
        let turn = self.client.regenerate().await.unwrap();
        let turn = self.decide(&turn, "pay", Decision::approve()).await;
        assert_eq!(self.ran(), [5]);
        self.reply(&turn)
    }

    /// The amounts that our own tools have run with.
    pub(crate) fn ran(&self) -> Vec<u32> {
        self.ran.lock().unwrap().clone()
    }

    /// The text of each message on the current branch.
    pub(crate) async fn history(&self) -> Vec<String> {
        let messages = self.client.snapshot().await.unwrap().messages;
        messages.iter().map(|message| message.text().into_owned()).collect()
    }

    pub(crate) fn notices(&mut self) -> Vec<String> {
        let updates = std::iter::from_fn(|| self.updates.next().now_or_never().flatten());
        updates
            .filter_map(|it| if let Update::Notice(text) = it { Some(text) } else { None })
            .collect()
    }

    /// The reply of a turn that ended well, in a chat that has had no warnings.
    #[track_caller]
    pub(crate) fn reply(&mut self, turn: &Turn) -> String {
        let (reply, notices) = self.reply_and_notices(turn);
        assert!(notices.is_empty(), "{notices:?}");
        reply
    }

    pub(crate) fn reply_and_notices(&mut self, turn: &Turn) -> (String, Vec<String>) {
        assert_eq!(*turn.status(), Status::Idle, "{turn:#?}");
        let mut notices = Vec::new();
        while let Some(Some(update)) = self.updates.next().now_or_never() {
            assert!(!matches!(update, Update::Warning(_)), "{update:?}");
            if let Update::Notice(notice) = update {
                notices.push(notice);
            }
        }
        (turn.text().to_owned(), notices)
    }
}
