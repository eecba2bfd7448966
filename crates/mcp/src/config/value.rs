//! A server that is described in code.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Origin, Settings, entry, parse, timeout};
use crate::Report;

/// A server for [`Servers::add`](crate::Servers::add). It says what an entry of the file can say,
/// but every value is taken as it is: neither `$NAME` nor `~` is filled in.
///
/// ```
/// use countersign_mcp::ServerConfig;
///
/// let notes = ServerConfig::command("notes", "uv").args(["run", "notes.py"]).cwd("/srv/notes");
/// let tracker = ServerConfig::url("tracker", "https://tracker.example/mcp")
///     .header("Authorization", "Bearer 1234")
///     .exclude_tools(["delete_*"]);
/// ```
#[derive(Clone)]
#[must_use]
pub struct ServerConfig {
    name: String,
    /// The file's entry that says the same. With one reader for both, they cannot differ in what a
    /// consent covers or in which credentials are hidden.
    entry: Value,
    cwd: Option<PathBuf>,
}

impl ServerConfig {
    /// A program that speaks MCP over stdio. No shell reads `program` or its arguments.
    pub fn command(name: impl Into<String>, program: impl Into<String>) -> Self {
        Self { name: name.into(), entry: json!({"command": program.into()}), cwd: None }
    }

    /// A server that speaks streamable HTTP.
    pub fn url(name: impl Into<String>, url: impl Into<String>) -> Self {
        Self { name: name.into(), entry: json!({"url": url.into()}), cwd: None }
    }

    /// Adds arguments for its program.
    pub fn args(self, args: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.extend("args", args)
    }

    /// Sets a variable for its program, which inherits only what any program needs in order to run.
    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.entry["env"][name.into()] = value.into().into();
        self
    }

    /// Keeps its program from inheriting a variable.
    pub fn env_remove(mut self, name: impl Into<String>) -> Self {
        self.entry["env"][name.into()] = Value::Null;
        self
    }

    /// Sets its program's folder. The default is the current one, when the server is added.
    pub fn cwd(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cwd = Some(folder.into());
        self
    }

    /// Sets a header for each request to its URL.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.entry["headers"][name.into().to_ascii_lowercase()] = value.into().into();
        self
    }

    /// Says how to [sign in](crate::Servers::sign_in), for a server that does not let a client
    /// register itself.
    pub fn oauth(mut self, oauth: OAuth) -> Self {
        self.entry["oauth"] = oauth.0;
        self
    }

    /// Offers only these tools. `*` is a wildcard.
    pub fn include_tools(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.extend("includeTools", names)
    }

    /// Offers all tools but these, in any letter case. `*` is a wildcard.
    pub fn exclude_tools(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.extend("excludeTools", names)
    }

    /// Sets how long a call may take. The default is a minute.
    pub fn timeout(self, time: Duration) -> Self {
        self.duration("timeout", time)
    }

    /// Sets how long the handshake, and listing the tools, may take. The default is a minute.
    pub fn startup_timeout(self, time: Duration) -> Self {
        self.duration("startupTimeout", time)
    }

    pub(crate) fn settings(&self) -> Result<Settings, Report> {
        self.read().map_err(|why| Report::new(&self.name, format!("was not added: {why}")))
    }

    fn read(&self) -> Result<Settings, String> {
        if self.name.trim().is_empty() {
            return Err("give the MCP server a name".into());
        }
        if self.cwd.is_some() && self.entry.get("url").is_some() {
            return Err(r#"its "cwd" has no effect on a server of this kind; remove it"#.into());
        }
        let folder = std::path::absolute(self.cwd.as_deref().unwrap_or(".".as_ref()));
        let folder = folder.map_err(|error| format!("its folder cannot be found: {error}"))?;
        let origin = Origin::literal(folder);
        let text = json!({&self.name: self.entry}).to_string();
        let parsed = parse(&text).map_err(|fault| fault.problem)?;
        let written = parsed.as_ref().and_then(|it| it.as_object()?.properties.first());
        let written = written.expect("the text is an object with one member");
        let read = entry::read(written, &origin, Vec::new()).map_err(|fault| fault.problem)?;
        let (settings, doubts) = read.expect("nothing here turns the entry off");
        doubts.into_iter().next().map_or(Ok(settings), |doubt| Err(doubt.problem))
    }

    fn extend(mut self, key: &str, more: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut list = self.entry[key].as_array().cloned().unwrap_or_default();
        list.extend(more.into_iter().map(|item| Value::String(item.into())));
        self.entry[key] = list.into();
        self
    }

    fn duration(mut self, key: &str, time: Duration) -> Self {
        self.entry[key] = format!("{}s", time.min(timeout::LONGEST).as_secs_f64()).into();
        self
    }
}

/// Shows the name alone, since the rest may hold credentials.
impl fmt::Debug for ServerConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerConfig").field("name", &self.name).finish_non_exhaustive()
    }
}

/// How to sign in to a server: the `oauth` of its entry.
#[derive(Clone, Default)]
#[must_use]
pub struct OAuth(Value);

impl OAuth {
    /// The id of a client that is registered with the server.
    pub fn client_id(self, id: impl Into<String>) -> Self {
        self.with("clientId", id.into())
    }

    /// That client's secret.
    pub fn client_secret(self, secret: impl Into<String>) -> Self {
        self.with("clientSecret", secret.into())
    }

    /// The address of a document that describes your client, for a server that takes one as an id.
    pub fn client_metadata_url(self, url: impl Into<String>) -> Self {
        self.with("clientMetadataUrl", url.into())
    }

    /// What to ask for, in place of what the server suggests.
    pub fn scopes(self, scopes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.with("scopes", Vec::from_iter(scopes.into_iter().map(Into::<String>::into)))
    }

    /// Where the browser is sent back to, on this machine. The default has a free port.
    pub fn redirect_uri(self, url: impl Into<String>) -> Self {
        self.with("redirectUri", url.into())
    }

    /// Signs in as the client itself, by its id and secret, with no person or browser.
    pub fn client_credentials(self) -> Self {
        self.with("grantType", "client_credentials")
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0[key] = value.into();
        self
    }
}

impl fmt::Debug for OAuth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("OAuth").finish_non_exhaustive()
    }
}
