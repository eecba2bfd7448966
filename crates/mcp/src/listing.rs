//! A server's list of tools.

use std::collections::HashSet;

use countersign::protocol::Limit;
use rmcp::model::{ClientRequest, ListToolsRequest, PaginatedRequestParams};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use crate::session::describe;
use crate::supervisor::Server;

/// A tool as its server lists it.
#[derive(Clone, PartialEq)]
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) schema: Value,
    /// Its annotations, in words.
    pub(crate) claims: Vec<&'static str>,
    pub(crate) fault: Option<&'static str>,
}

impl Listed {
    /// Reads JSON and not rmcp's type, so that one malformed tool does not cost the others.
    fn read(tool: &Value) -> Self {
        let text = |key: &str| tool[key].as_str().filter(|text| !text.is_empty());
        let schema = match &tool["inputSchema"] {
            Value::Null => json!({"type": "object"}),
            schema => schema.clone(),
        };
        let fault = match (text("name"), schema.is_object()) {
            (None, _) => Some("it has no name"),
            (_, false) => Some("its input schema is not an object"),
            _ => None,
        };
        Self {
            name: text("name").unwrap_or_default().to_owned(),
            description: text("description").or(text("title")).unwrap_or_default().to_owned(),
            schema,
            claims: claims(&tool["annotations"]),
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
    let page = json!(peer.send_request(request).await.map_err(|error| describe(&error, server))?);
    let tools = page["tools"].as_array().ok_or("its answer holds no list of tools")?;
    Ok((tools.iter().map(Listed::read).collect(), page["nextCursor"].as_str().map(str::to_owned)))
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
