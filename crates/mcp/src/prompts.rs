//! A server's prompts: messages that it writes for a person to send.

use std::collections::BTreeMap;

use countersign::protocol::Content;
use rmcp::{Peer, RoleClient};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::supervisor::Server;
use crate::{pages, result};

/// A message that a server can write. Its texts are the server's: escape them before they reach a
/// terminal or a page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Prompt {
    /// What to [ask for](crate::Servers::prompt).
    pub name: String,
    /// What it is for.
    pub description: Option<String>,
    /// What can be filled in.
    pub arguments: Vec<PromptArgument>,
}

/// A text that a [`Prompt`] takes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PromptArgument {
    /// Its name.
    pub name: String,
    /// What it is for.
    pub description: Option<String>,
    /// Whether it has to be given.
    pub required: bool,
}

impl Prompt {
    fn read(listed: &Value) -> Option<Self> {
        let text = |of: &Value, key: &str| of[key].as_str().map(str::to_owned);
        let arguments = listed["arguments"].as_array().into_iter().flatten().filter_map(|it| {
            let (description, required) = (text(it, "description"), it["required"] == true);
            Some(PromptArgument { name: text(it, "name")?, description, required })
        });
        Some(Self {
            name: text(listed, "name")?,
            description: text(listed, "description").or_else(|| text(listed, "title")),
            arguments: arguments.collect(),
        })
    }

    /// A server would ignore a misspelt argument in silence.
    fn check(&self, given: &BTreeMap<String, String>) -> Result<(), String> {
        let names = Vec::from_iter(self.arguments.iter().map(|it| it.name.as_str()));
        if let Some(unknown) = given.keys().find(|name| !names.contains(&name.as_str())) {
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(format!("it has no argument {unknown:?}; it takes {known}"));
        }
        let missing = self.arguments.iter().find(|it| it.required && !given.contains_key(&it.name));
        missing.map_or(Ok(()), |it| Err(format!("it needs the argument {:?}", it.name)))
    }
}

pub(crate) async fn list(peer: &Peer<RoleClient>, server: &Server) -> Result<Vec<Prompt>, String> {
    if peer.peer_info().is_none_or(|server| server.capabilities.prompts.is_none()) {
        return Ok(Vec::new());
    }
    let (listed, secrets) = (pages::all(peer, server, pages::PROMPTS).await?, server.secrets());
    Ok(listed.iter().filter_map(|it| Prompt::read(&secrets.hide_in_json(it))).collect())
}

/// All its messages as one. A server cannot put words in the model's mouth, so if some are meant as
/// the model's, each is labelled with its role.
pub(crate) async fn get(
    peer: &Peer<RoleClient>,
    server: &Server,
    name: &str,
    arguments: &BTreeMap<String, String>,
) -> Result<Content, String> {
    let prompts = list(peer, server).await?;
    prompts
        .iter()
        .find(|it| it.name == name)
        .ok_or("it has none of that name")?
        .check(arguments)?;
    let params = json!({"name": name, "arguments": arguments});
    let answer = pages::fetch(peer, server, "prompts/get", params).await?;
    let messages = answer["messages"].as_array().filter(|messages| !messages.is_empty());
    let messages = messages.ok_or("its answer holds no message")?;
    let is_dialogue = messages.iter().any(|message| message["role"] == "assistant");
    let blocks = messages.iter().flat_map(|message| {
        let label = if message["role"] == "assistant" { "[assistant]" } else { "[user]" };
        let label = is_dialogue.then(|| json!(label));
        label.into_iter().chain(result::as_list(&message["content"]).iter().cloned())
    });
    result::read(&json!({"content": Value::from_iter(blocks)}), &server.secrets())
}
