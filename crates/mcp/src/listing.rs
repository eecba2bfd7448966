//! A server's list of tools.

use countersign_io::{Secrecy, Secrets};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use crate::schema::Schemas;
use crate::session::verbatim;
use crate::supervisor::Server;
use crate::{numbers, pages, schema};

/// All that a server has for the model.
#[derive(Default, PartialEq)]
pub(crate) struct Listing {
    pub(crate) tools: Vec<Listed>,
    /// Its own advice on using them.
    pub(crate) instructions: Option<String>,
}

/// What a call asks of the server.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Action {
    CallTool,
    ListResources,
    ReadResource,
}

/// A tool as its server lists it, with no credential in it.
#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) schemas: Schemas,
    pub(crate) action: Action,
    /// Its annotations, in words.
    pub(crate) claims: Vec<&'static str>,
    /// All that the server says of it, with its keys sorted. Consents cover this.
    pub(crate) definition: Value,
    /// How numbers in its schema had to be changed.
    pub(crate) rounding: Option<String>,
    pub(crate) fault: Option<&'static str>,
}

impl Listed {
    /// Reads JSON and not rmcp's type, so that one malformed tool does not cost the others.
    /// A tool that is unchanged since the `last` list is not read again.
    pub(crate) fn read(mut tool: Value, secrets: &Secrets, last: &[Self]) -> Self {
        let has_credential =
            |value: &Value| secrets.are_in(&value.to_string(), Secrecy::Credential);
        let is_named_openly = !has_credential(&tool["name"]);
        if let Some(schema) = tool.get_mut("inputSchema") {
            let fault =
                |default: &Value| has_credential(default).then(|| "it holds a credential".into());
            schema::drop_defaults(schema, &fault);
        }
        let mut tool = secrets.hide_in_json(&tool);
        let mut schema = match &tool["inputSchema"] {
            Value::Null => json!({"type": "object"}),
            // PHP and Lua write an empty object so.
            Value::Array(list) if list.is_empty() => json!({"type": "object"}),
            Value::String(json) => serde_json::from_str(json).unwrap_or_default(),
            schema => schema.clone(),
        };
        tool.sort_all_objects();
        if let Some(same) = last.iter().find(|it| it.definition == tool && is_named_openly) {
            return same.clone();
        }
        let text = |key: &str| tool[key].as_str().filter(|text| !text.is_empty());
        let fault = match (text("name"), schema.is_object()) {
            (None, _) => Some("it has no name"),
            _ if !is_named_openly => Some("its name holds a credential"),
            (_, false) => Some("its input schema is not an object"),
            _ => None,
        };
        let mut description = text("description").or(text("title")).unwrap_or_default().to_owned();
        let rounding = numbers::round(&mut schema);
        if let Some(rounding) = &rounding {
            description += &format!("\n[In this tool's schema, {rounding}.]");
        }
        Self {
            name: text("name").unwrap_or_default().to_owned(),
            description,
            schemas: Schemas::read(if fault.is_some() { json!({}) } else { schema }),
            action: Action::CallTool,
            claims: claims(&tool["annotations"]),
            definition: tool,
            rounding,
            fault,
        }
    }

    /// On the server's word, so no consent may depend on it.
    pub(crate) fn is_read_only(&self) -> bool {
        self.action != Action::CallTool || self.definition["annotations"]["readOnlyHint"] == true
    }
}

pub(crate) async fn list(
    peer: &Peer<RoleClient>,
    server: &Server,
    last: &[Listed],
) -> Result<Vec<Listed>, String> {
    let tools = pages::all(peer, server, pages::TOOLS).await?;
    let secrets = server.secrets();
    Ok(tools.into_iter().map(|it| Listed::read(verbatim::tool(it), &secrets, last)).collect())
}

fn claims(annotations: &Value) -> Vec<&'static str> {
    let wordings = [
        ("readOnlyHint", true, "read-only"),
        ("destructiveHint", true, "destructive"),
        ("destructiveHint", false, "not destructive"),
        ("idempotentHint", true, "safe to repeat"),
        ("openWorldHint", true, "open to the outside world"),
    ];
    let made = wordings.into_iter().filter(|(hint, value, _)| annotations[hint] == *value);
    made.map(|(.., words)| words).collect()
}
