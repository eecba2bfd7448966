//! A server's list of tools.

use std::collections::HashSet;

use rmcp::model::{ClientRequest, ListToolsRequest, PaginatedRequestParams};
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use crate::session::describe;

const MOST_PAGES: usize = 1000;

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
pub(crate) async fn list(peer: &Peer<RoleClient>) -> Result<Vec<Listed>, String> {
    let mut tools = Vec::new();
    let mut seen = HashSet::new();
    let mut params = PaginatedRequestParams::default();
    loop {
        let request = ClientRequest::ListToolsRequest(ListToolsRequest::with_param(params.clone()));
        let page = json!(peer.send_request(request).await.map_err(|error| describe(&error))?);
        let listed = page["tools"].as_array().ok_or("its answer holds no list of tools")?;
        tools.extend(listed.iter().map(Listed::read));
        let Some(cursor) = page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) else {
            return Ok(tools);
        };
        if !seen.insert(cursor.to_owned()) || seen.len() >= MOST_PAGES {
            return Err(format!(
                "its list of tools never ends, or passes the fixed limit of {MOST_PAGES} pages"
            ));
        }
        params.cursor = Some(cursor.to_owned());
    }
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
