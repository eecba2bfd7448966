//! The `mcpServers` file.

mod entry;
mod settings;
mod target;
mod variables;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign::protocol::Limits;
use countersign_io::text;
use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::Report;
pub(crate) use settings::{Endpoint, Program, Settings, Transport};
use variables::Variables;

const SHAPE: &str = r#"write {"mcpServers": {"NAME": {"command": "…", "args": []}}}"#;
/// Editors keep the file in one of these, and mean its paths to start from the project around it.
const SETTINGS_FOLDERS: [&str; 4] = [".cursor", ".gemini", ".roo", ".vscode"];

/// The servers that an `mcpServers` file lists.
#[derive(Clone)]
pub struct Config {
    pub(crate) servers: Vec<Result<Arc<Settings>, Report>>,
    pub(crate) limits: Limits,
}

impl Config {
    /// Reads the file, and fills in its `${VARIABLES}` from the environment.
    ///
    /// A fault within one server's entry is no error here: [`Servers`](crate::Servers) reports it,
    /// and starts the others.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let error = |line, problem| ConfigError { path: path.to_owned(), line, problem };
        let unreadable = |cause| error(None, format!("the MCP file cannot be read: {cause}"));
        let bytes = std::fs::read(path).map_err(unreadable)?;
        let folder = home_folder(path).map_err(unreadable)?;
        let text = text::decode_settings(bytes).map_err(|line| {
            error(Some(line), "this is not UTF-8 or UTF-16 text; save the file as UTF-8".into())
        })?;
        let locate = |fault: Fault| {
            let line = 1 + text.bytes().take(fault.offset).filter(|&byte| byte == b'\n').count();
            error(Some(line), fault.problem)
        };

        let mut servers = Vec::new();
        for entry in entries(&text).map_err(locate)? {
            let settings = entry::read(&entry, Variables::new(&folder)).transpose();
            servers.extend(settings.map(|settings| {
                settings.map(Arc::new).map_err(|fault| {
                    Report::new(entry.name.as_str(), format!("did not start: {}", locate(fault)))
                })
            }));
        }
        Ok(Self { servers, limits: Limits::new() })
    }

    /// Sets the limits on a server's messages and on the pages of its list of tools.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }
}

/// Shows the names alone, since the rest may hold credentials.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.servers.iter().map(|server| match server {
            Ok(settings) => &settings.name,
            Err(report) => &report.server,
        });
        f.debug_struct("Config").field("servers", &Vec::from_iter(names)).finish()
    }
}

/// Why an `mcpServers` file cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {problem}", path.display(), line.map(|n| format!(", line {n}")).unwrap_or_default())]
#[non_exhaustive]
pub struct ConfigError {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, if the file could be read.
    pub line: Option<usize>,
    /// What is wrong.
    pub problem: String,
}

/// A problem at a place in the file's text.
struct Fault {
    offset: usize,
    problem: String,
}

impl Fault {
    fn at(place: &impl Ranged, problem: impl Into<String>) -> Self {
        Self { offset: place.start(), problem: problem.into() }
    }
}

/// Where relative paths start. It is not the current folder, because a call may be approved from
/// another one, and must still reach the same server.
fn home_folder(file: &Path) -> std::io::Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let mut folder = file.parent().unwrap_or(&file).to_owned();
    // Windows would give a `\\?\` path, which many programs cannot start in.
    if cfg!(unix) {
        folder = folder.canonicalize()?;
    }
    if SETTINGS_FOLDERS.iter().any(|name| folder.ends_with(name)) {
        folder.pop();
    }
    Ok(folder)
}

fn entries(text: &str) -> Result<Vec<ObjectProp<'_>>, Fault> {
    // `["a" "b"]` could mean one argument or two, and JSON5 would read `C:\Users` as `C:Users`.
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_extended_string_escapes: false,
        ..ParseOptions::default()
    };
    let parsed = parse_to_ast(text, &CollectOptions::default(), &options).map_err(|error| {
        let cause = error.kind().to_string().to_lowercase();
        let hint = if cause.contains("escape") { r"; write each \ in a path as \\" } else { "" };
        Fault { offset: error.range().start, problem: format!("this is not JSON: {cause}{hint}") }
    })?;
    let list = match parsed.value {
        Some(Value::Object(mut root)) => root.take("mcpServers").or_else(|| root.take("servers")),
        _ => None,
    };
    let entries = match list.map(|list| list.value) {
        Some(Value::Object(list)) => list.properties,
        Some(other) => return Err(Fault::at(&other, format!("the servers need names; {SHAPE}"))),
        None => {
            let problem = format!(r#"there is no "mcpServers"; {SHAPE}"#);
            return Err(Fault { offset: 0, problem });
        }
    };
    for (index, entry) in entries.iter().enumerate() {
        let name = entry.name.as_str();
        if entries[..index].iter().any(|earlier| earlier.name.as_str() == name) {
            return Err(Fault::at(entry, format!("a second server is named {name:?}; rename one")));
        }
    }
    Ok(entries)
}
