//! A server's resources, and the two tools through which a model reaches them.

use std::time::Duration;

use countersign::protocol::Content;
use countersign_io::Secrets;
use rmcp::{Peer, RoleClient};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::listing::{Action, Listed};
use crate::pages::{self, RESOURCES, TEMPLATES};
use crate::result;
use crate::supervisor::Server;

/// How long a server's tools wait to learn whether it has resources.
const PROBING: Duration = Duration::from_secs(10);

/// A document or other data that a server can give. Its texts are the server's: escape them before
/// they reach a terminal or a page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Resource {
    /// What to [read](crate::Servers::read_resource).
    pub uri: String,
    /// Whether the `uri` has parts to fill in, as `notes://{id}` has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_template: bool,
    /// Its title, or else its name.
    pub name: String,
    /// What it holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Its media type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mime_type: Option<String>,
}

impl Resource {
    fn read(listed: &Value) -> Option<Self> {
        let text = |key: &str| listed[key].as_str().filter(|it| !it.is_empty()).map(str::to_owned);
        Some(Self {
            uri: text("uri").or_else(|| text("uriTemplate"))?,
            is_template: text("uri").is_none(),
            name: text("title").or_else(|| text("name")).unwrap_or_default(),
            description: text("description"),
            mime_type: text("mimeType"),
        })
    }
}

pub(crate) async fn list(
    peer: &Peer<RoleClient>,
    server: &Server,
) -> Result<Vec<Resource>, String> {
    if !are_declared(peer) {
        return Ok(Vec::new());
    }
    // Many servers know only one of the two methods.
    let lists =
        tokio::join!(pages::all(peer, server, RESOURCES), pages::all(peer, server, TEMPLATES));
    let listed = match lists {
        (Ok(fixed), templates) => [fixed, templates.unwrap_or_default()].concat(),
        (Err(why), Ok(templates)) if !templates.is_empty() => {
            server.report("listed only its templates of resources", &why);
            templates
        }
        (Err(why), _) => return Err(why),
    };
    let secrets = server.secrets();
    Ok(listed.iter().filter_map(|it| Resource::read(&secrets.hide_in_json(it))).collect())
}

pub(crate) async fn read(
    peer: &Peer<RoleClient>,
    server: &Server,
    uri: &str,
) -> Result<Content, String> {
    let answer = pages::fetch(peer, server, "resources/read", json!({"uri": uri})).await?;
    let contents = answer["contents"].as_array().ok_or("its answer holds no contents")?;
    if contents.is_empty() {
        return Ok("[The resource is empty.]".into());
    }
    let blocks = contents.iter().map(|resource| json!({"type": "resource", "resource": resource}));
    result::read(&json!({"content": Value::from_iter(blocks)}), &server.secrets())
}

/// Some SDKs declare resources for every server, and a tool with nothing to read misleads a model.
pub(crate) async fn exist(peer: &Peer<RoleClient>, server: &Server) -> bool {
    let has = |list| async move {
        let page = timeout(PROBING, pages::one(peer, server, list, None)).await;
        matches!(page, Ok(Ok((items, _))) if !items.is_empty())
    };
    are_declared(peer) && (has(RESOURCES).await || has(TEMPLATES).await)
}

/// They start with the noun, so that a rule for the server's `read_*` does not come to allow them.
pub(crate) fn tools(server: &str) -> [Listed; 2] {
    let list = json!({
        "name": "resources_list",
        "description": format!("Lists the resources (documents and data) of the server {server}."),
        "inputSchema": {"type": "object", "properties": {}, "additionalProperties": false},
    });
    let uri = json!({"type": "string", "description": "As listed, with any {parts} filled in"});
    let read = json!({
        "name": "resources_read",
        "description": format!("Reads a resource of the server {server}."),
        "inputSchema": {
            "type": "object",
            "properties": {"uri": uri},
            "required": ["uri"],
            "additionalProperties": false,
        },
    });
    [(list, Action::ListResources), (read, Action::ReadResource)]
        .map(|(tool, action)| Listed { action, ..Listed::read(tool, &Secrets::default(), &[]) })
}

fn are_declared(peer: &Peer<RoleClient>) -> bool {
    peer.peer_info().is_some_and(|server| server.capabilities.resources.is_some())
}
