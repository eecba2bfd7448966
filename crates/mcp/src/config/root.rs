//! The top of the file: the lists of servers, and the keys beside them that restrict servers.

use jsonc_parser::ast::{ObjectProp, Value};

use super::entry::URL_KEYS;
use super::fields::{Fields, is_comment, text};
use super::filter::{excludes, includes, unqualified};
use super::{Fault, Input};

const SHAPE: &str = r#"write {"mcpServers": {"NAME": {"command": "…", "args": []}}}"#;
const ALLOWING: [&str; 3] = ["allowMCPServers", "allowedMcpServers", "mcp.allowed"];
const EXCLUDING: [&str; 5] = [
    "deniedMcpServers",
    "disabledMcpServers",
    "disabledMcpjsonServers",
    "excludeMCPServers",
    "mcp.excluded",
];
/// These only spare another client's user a question, or matter with what an entry may not have.
const HARMLESS: [&str; 6] = [
    "allowedTools",
    "enableAllProjectMcpServers",
    "enabledMcpjsonServers",
    "globalShortcut",
    "inputs",
    "preferences",
];

#[derive(Default)]
pub(super) struct Root<'a> {
    pub(super) entries: Vec<&'a ObjectProp<'a>>,
    pub(super) inputs: Vec<Input>,
    /// The keys that have no effect here.
    pub(super) ignored: Vec<String>,
    /// A server has to be in each of these.
    allowed: Vec<Vec<String>>,
    excluded: Vec<String>,
    /// Tools of any server, by their own names or with the server's.
    excluded_tools: Vec<String>,
    /// Claude Code's `permissions.deny`.
    denied: Vec<String>,
}

impl<'a> Root<'a> {
    pub(super) fn read(value: Option<&'a Value<'a>>) -> Result<Self, Fault> {
        let missing =
            || Fault { offset: 0, problem: format!(r#"there is no "mcpServers"; {SHAPE}"#) };
        let mut top = Fields::new(value.and_then(Value::as_object).ok_or_else(missing)?)?;
        let mut root = Self::default();
        // Plugins and many READMEs have no wrapper. Beside one, a key such as Claude Code's
        // `statusLine` has a command too.
        let is_wrapper = |pair: &ObjectProp<'_>| {
            matches!(pair.name.as_str(), "mcp" | "mcpServers" | "servers") && !is_server(pair)
        };
        if !top.object.properties.iter().any(is_wrapper) {
            root.entries.extend(top.object.properties.iter().filter(|pair| is_server(pair)));
            top.hidden.extend(root.entries.iter().map(|entry| entry.name.as_str()));
        }
        let mcp = top.inner("mcp")?;
        let nested = mcp.as_ref().and_then(|mcp| mcp.find("servers"));
        let lists = [top.find("mcpServers"), top.find("servers"), nested];
        if lists.iter().all(Option::is_none) && root.entries.is_empty() {
            return Err(missing());
        }
        for list in lists.into_iter().flatten() {
            root.add_entries(list)?;
        }
        for key in ALLOWING {
            root.allowed.extend(server_names(&top, key)?);
        }
        for key in EXCLUDING {
            root.excluded.extend(server_names(&top, key)?.unwrap_or_default());
        }
        if let Some(mcp) = &mcp {
            root.allowed.extend(mcp.names("allowed")?);
            root.excluded.extend(mcp.names("excluded")?.unwrap_or_default());
            root.add_unread("mcp.", mcp)?;
        }
        let inputs = [Some(&top), mcp.as_ref()].into_iter().flatten();
        let inputs = inputs.filter_map(|it| it.peek("inputs")?.as_array());
        root.inputs.extend(inputs.flat_map(|list| &list.elements).filter_map(Input::read));
        root.add_tools(&top)?;
        root.add_projects(&top)?;
        root.add_unread("", &top)?;
        Ok(root)
    }

    pub(super) fn allows(&self, server: &str) -> bool {
        let whole = format!("mcp__{server}");
        self.allowed.iter().all(|list| list.iter().any(|name| includes(name, server)))
            && !self.excluded.iter().any(|name| excludes(name, server))
            && !self.denied.iter().any(|name| excludes(name, &whole))
    }

    /// The tools that are turned off for this server, by their own names.
    pub(super) fn excluded_tools(&self, server: &str) -> Vec<String> {
        let all = self.excluded_tools.iter().chain(&self.denied);
        let qualified = all.filter_map(|name| unqualified(server, name));
        qualified.map(str::to_owned).chain(self.excluded_tools.iter().cloned()).collect()
    }

    fn add_entries(&mut self, list: &'a Value<'a>) -> Result<(), Fault> {
        let unnamed = || Fault::at(list, format!("the servers need names; {SHAPE}"));
        for entry in &list.as_object().ok_or_else(unnamed)?.properties {
            let name = entry.name.as_str();
            if self.entries.iter().any(|earlier| earlier.name.as_str() == name) {
                let problem = format!("a second server is named {name:?}; rename one");
                return Err(Fault::at(entry, problem));
            }
            self.entries.push(entry);
        }
        Ok(())
    }

    fn add_tools(&mut self, top: &Fields<'a>) -> Result<(), Fault> {
        for key in ["excludeTools", "disabledTools", "tools.exclude"] {
            self.excluded_tools.extend(top.names(key)?.unwrap_or_default());
        }
        if let Some(list @ Value::Array(_)) = top.peek("tools") {
            let problem =
                r#"a list of "tools" for all servers is not supported; give each server its own"#;
            return Err(Fault::at(list, problem));
        }
        if let Some(tools) = top.inner("tools")? {
            self.excluded_tools.extend(tools.names("exclude")?.unwrap_or_default());
            self.ignore("tools.", &tools);
        }
        if let Some(permissions) = top.inner("permissions")? {
            let denied = permissions.names("deny")?.unwrap_or_default();
            self.denied
                .extend(denied.into_iter().filter(|name| name.starts_with("mcp__") || name == "*"));
            self.ignore("permissions.", &permissions);
        }
        Ok(())
    }

    /// `~/.claude.json` turns servers off for the folders that it names.
    fn add_projects(&mut self, top: &Fields<'a>) -> Result<(), Fault> {
        let here = std::env::current_dir().unwrap_or_default();
        let projects = top.peek("projects").and_then(Value::as_object);
        for project in projects.iter().flat_map(|projects| &projects.properties) {
            if let Value::Object(settings) = &project.value
                && here.starts_with(project.name.as_str())
            {
                let disabled = Fields::new(settings)?.names("disabledMcpServers")?;
                self.excluded.extend(disabled.unwrap_or_default());
            }
        }
        Ok(())
    }

    /// The file may be all of another client's settings, so a key that is not about servers is only
    /// reported.
    fn add_unread(&mut self, prefix: &str, fields: &Fields<'a>) -> Result<(), Fault> {
        for key in HARMLESS {
            fields.find(key);
        }
        for pair in fields.unread() {
            let key = format!("{prefix}{}", pair.name.as_str());
            if may_restrict(&key, text(&key, &pair.value).ok()) {
                return Err(Fault::unsupported(pair, &key, "the servers"));
            }
        }
        self.ignore(prefix, fields);
        Ok(())
    }

    fn ignore(&mut self, prefix: &str, fields: &Fields<'a>) {
        let keys = fields.unread().into_iter().map(|pair| pair.name.as_str());
        self.ignored.extend(keys.map(|key| format!("{:?}", format!("{prefix}{key}"))));
    }
}

fn is_server(pair: &ObjectProp<'_>) -> bool {
    let Value::Object(entry) = &pair.value else { return false };
    // A hook or a status line has a command too, and says that it is one.
    let is_hook = entry.get_string("type").is_some_and(|kind| kind.value == "command");
    let has = |key: &&str| entry.get_string(key).is_some();
    !is_comment(pair.name.as_str()) && !is_hook && ["command"].iter().chain(&URL_KEYS).any(has)
}

/// Goes by the words in an unknown key, and by its value if that is a word too.
fn may_restrict(key: &str, value: Option<&str>) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| key.to_lowercase().contains(word));
    let is_about_servers = match key.contains('.') {
        // An editor's settings are about many kinds of server, and about where to find more.
        true => has(&["mcp", "chat.tools"]) && !has(&["discovery", "gallery"]),
        false => has(&["mcp", "server", "tool"]),
    };
    let permits = has(&["access", "allow", "enable", "include"]);
    let forbids = has(&["block", "deni", "deny", "disable", "exclude", "only", "polic"]);
    let restricts = match value {
        Some("true" | "all") => forbids,
        Some("false") => permits && !forbids,
        _ => permits || forbids,
    };
    // As an object, it only describes a sandbox that an entry has to ask for.
    let wants_sandbox = key == "sandbox" && value.is_some_and(|value| value != "false");
    key.starts_with("mcp.") || is_about_servers && restricts || wants_sandbox
}

/// Claude Code writes each as `{"serverName": "…"}`.
fn server_names<'a>(top: &Fields<'a>, key: &'static str) -> Result<Option<Vec<String>>, Fault> {
    let name = |value: &'a Value<'a>| match value {
        Value::Object(rule) => match &rule.properties[..] {
            [only] if only.name.as_str() == "serverName" => Ok(text(key, &only.value)?.to_owned()),
            _ => Err(Fault::at(value, format!(r#"{key:?} supports only {{"serverName": "…"}}"#))),
        },
        _ => Ok(text(key, value)?.to_owned()),
    };
    top.list(key)?.map(|list| list.iter().map(name).collect()).transpose()
}
