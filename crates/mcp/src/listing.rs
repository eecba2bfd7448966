//! A server's list of tools.

use std::collections::HashSet;

use countersign::protocol::Limit;
use countersign_io::{Secrecy, Secrets};
use rmcp::model::{ClientRequest, ListToolsRequest, PaginatedRequestParams};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use crate::session::{describe, verbatim};
use crate::supervisor::Server;
use crate::{numbers, schema};

/// A tool as its server lists it, with no credential in it.
#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) schema: Value,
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
    fn read(mut tool: Value, secrets: &Secrets) -> Self {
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
            schema => schema.clone(),
        };
        tool.sort_all_objects();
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
            schema,
            claims: claims(&tool["annotations"]),
            definition: tool,
            rounding,
            fault,
        }
    }
}

/// Reads every page.
pub(crate) async fn list(peer: &Peer<RoleClient>, server: &Server) -> Result<Vec<Listed>, String> {
    let (mut tools, mut next) = page(peer, None, server).await?;
    let mut seen = HashSet::new();
    while let Some(cursor) = next {
        let is_empty = cursor.is_empty();
        if !seen.insert(cursor.clone()) {
            return if is_empty { Ok(tools) } else { Err("its list of tools never ends".into()) };
        }
        if seen.len() >= server.limits.get(Limit::McpPages) {
            return Err(server.limits.explain(Limit::McpPages, "its pages"));
        }
        // An empty cursor is a cursor. But some servers mean "no more" by it, and then refuse it
        // or start again.
        match page(peer, Some(cursor), server).await {
            Ok((again, _)) if is_empty && tools.starts_with(&again) && !again.is_empty() => break,
            Err(_) if is_empty => break,
            more => {
                let (more, after) = more?;
                tools.extend(more);
                next = after;
            }
        }
    }
    Ok(tools)
}

/// One page's tools, and the cursor of the next.
async fn page(
    peer: &Peer<RoleClient>,
    cursor: Option<String>,
    server: &Server,
) -> Result<(Vec<Listed>, Option<String>), String> {
    let mut params = PaginatedRequestParams::default();
    params.cursor = cursor;
    let request = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(params));
    let mut page =
        json!(peer.send_request(request).await.map_err(|error| describe(&error, server))?);
    let tools = page.get_mut("tools").and_then(Value::as_array_mut);
    let tools = std::mem::take(tools.ok_or("its answer holds no list of tools")?).into_iter();
    let tools = tools.map(|tool| Listed::read(verbatim::tool(tool), &server.settings.secrets));
    Ok((tools.collect(), page["nextCursor"].as_str().map(str::to_owned)))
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
