//! A server's lists, which come in pages.

use std::collections::HashSet;

use countersign::protocol::Limit;
use rmcp::model::ClientRequest;
use rmcp::{Peer, RoleClient};
use serde_json::{Value, json};

use crate::session::{describe, verbatim};
use crate::supervisor::Server;

/// The method that asks for a list, and the key of the list in its answer.
#[derive(Clone, Copy)]
pub(crate) struct List(&'static str, &'static str);

pub(crate) const TOOLS: List = List("tools/list", "tools");
pub(crate) const PROMPTS: List = List("prompts/list", "prompts");
pub(crate) const RESOURCES: List = List("resources/list", "resources");
pub(crate) const TEMPLATES: List = List("resources/templates/list", "resourceTemplates");

/// Reads every page.
pub(crate) async fn all(
    peer: &Peer<RoleClient>,
    server: &Server,
    list: List,
) -> Result<Vec<Value>, String> {
    let (mut items, mut next) = one(peer, server, list, None).await?;
    let mut seen = HashSet::new();
    while let Some(cursor) = next {
        let is_empty = cursor.is_empty();
        if !seen.insert(cursor.clone()) {
            let endless = format!("its list of {} never ends", list.1);
            return if is_empty { Ok(items) } else { Err(endless) };
        }
        if seen.len() >= server.limits.get(Limit::McpPages) {
            return Err(server.limits.explain(Limit::McpPages, "its pages"));
        }
        // An empty cursor is a cursor. But some servers mean "no more" by it, and then refuse it
        // or start again.
        match one(peer, server, list, Some(cursor)).await {
            Ok((again, _)) if is_empty && items.starts_with(&again) && !again.is_empty() => break,
            Err(_) if is_empty => break,
            more => {
                let (more, after) = more?;
                items.extend(more);
                next = after;
            }
        }
    }
    Ok(items)
}

/// One page's items, and the cursor of the next.
pub(crate) async fn one(
    peer: &Peer<RoleClient>,
    server: &Server,
    List(method, key): List,
    cursor: Option<String>,
) -> Result<(Vec<Value>, Option<String>), String> {
    let params = cursor.map_or(json!({}), |cursor| json!({"cursor": cursor}));
    let mut page = fetch(peer, server, method, params).await?;
    let items = page.get_mut(key).and_then(Value::as_array_mut).map(std::mem::take);
    let items = items.ok_or_else(|| format!("its answer holds no list of {key}"))?;
    Ok((items, page["nextCursor"].as_str().map(str::to_owned)))
}

/// The answer to a request that only reads, as the server wrote it.
pub(crate) async fn fetch(
    peer: &Peer<RoleClient>,
    server: &Server,
    method: &str,
    params: Value,
) -> Result<Value, String> {
    let request = json!({"method": method, "params": params});
    let request: ClientRequest = serde_json::from_value(request).expect("any method is a request");
    let answer = peer.send_request(request).await.map_err(|error| describe(&error, server))?;
    let answer = verbatim::restore(json!(answer));
    match answer["resultType"].as_str() {
        None | Some("complete") => Ok(answer),
        Some(_) => Err("it wants to ask a question first, which only a tool's call can do".into()),
    }
}
