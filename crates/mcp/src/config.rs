//! The `mcpServers` file.

mod credentials;
mod entry;
mod env_file;
mod fields;
mod filter;
mod input;
mod root;
mod settings;
mod timeout;
mod value;
mod variables;

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use countersign::protocol::HiddenCharacter;
use countersign::protocol::Limits;
use countersign_io::text;
use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::Report;
pub use input::Input;
use input::Inputs;
use root::Root;
pub(crate) use settings::{Endpoint, OAuthSettings, Program, Settings, Transport};
pub use value::{OAuth, ServerConfig};

/// Editors keep the file in one of these, and mean its paths to start from the project around it.
const SETTINGS_FOLDERS: [&str; 4] = [".cursor", ".gemini", ".roo", ".vscode"];
/// The clients that keep the file in one of these count a timeout in milliseconds.
const MILLISECOND_FOLDERS: [&str; 2] = [".copilot", ".gemini"];

/// A server's settings, or what is wrong with its entry.
pub(crate) type Described = Result<Arc<Settings>, Report>;

/// The servers that an `mcpServers` file lists. The default has none, for an application that
/// [adds](crate::Servers::add) its own.
#[derive(Clone, Default)]
pub struct Config {
    pub(crate) path: Option<PathBuf>,
    pub(crate) servers: Vec<Described>,
    /// What was read in a way that the person may not expect.
    pub(crate) remarks: Vec<Report>,
    pub(crate) limits: Limits,
    pub(crate) key_file: Option<PathBuf>,
    unanswered: Vec<Input>,
    settings_file: Option<PathBuf>,
    /// Kept to be read again with answers, since a pipe gives its text only once.
    source: Option<Arc<Source>>,
}

struct Source {
    /// As it was given, for messages.
    path: PathBuf,
    text: String,
    folder: PathBuf,
    counts_milliseconds: bool,
}

impl Source {
    /// For a fault in the whole file, which a character that cannot be seen may have caused.
    fn refuse(&self, fault: Fault) -> ConfigError {
        let outline = |text: &str| {
            let read = parse(text).and_then(|parsed| Root::read(parsed.as_ref()).map(drop));
            read.map_err(|fault| fault.problem)
        };
        let Some(hidden) = HiddenCharacter::to_blame(&self.text, outline) else {
            return self.locate(fault);
        };
        let problem = hidden.to_string();
        ConfigError { path: self.path.clone(), line: Some(hidden.line), problem }
    }

    fn locate(&self, fault: Fault) -> ConfigError {
        let lines = self.text.bytes().take(fault.offset).filter(|&byte| byte == b'\n').count();
        ConfigError { path: self.path.clone(), line: Some(1 + lines), problem: fault.problem }
    }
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
        let origin = Origin::of(path).map_err(unreadable)?;
        let text = text::decode_settings(&bytes)
            .map_err(|bad| error(Some(bad.line), bad.problem.into()))?;
        let Origin { folder, counts_milliseconds, .. } = origin;
        let source = Source { path: path.to_owned(), text, folder, counts_milliseconds };
        let path = Some(std::path::absolute(path).map_err(unreadable)?);
        Self { path, source: Some(source.into()), ..Self::default() }.read(BTreeMap::new())
    }

    /// Each `${input:ID}` that a server needs, and that no environment variable gives. Without an
    /// [answer](Self::answers) or a default, that server does not start. An answer may bring more
    /// to light.
    pub fn inputs(&self) -> &[Input] {
        &self.unanswered
    }

    /// Fills in [inputs](Self::inputs) by their ids, in place of any earlier answers. They are kept
    /// only in memory.
    #[must_use]
    pub fn answers(self, answers: BTreeMap<String, String>) -> Self {
        // The text was read before, and an answer can only fault an entry.
        self.clone().read(answers).unwrap_or(self)
    }

    fn read(self, answers: BTreeMap<String, String>) -> Result<Self, ConfigError> {
        let Some(source) = self.source.clone() else { return Ok(self) };
        let locate = |fault| source.locate(fault);
        let parsed = parse(&source.text).map_err(|fault| source.refuse(fault))?;
        let root = Root::read(parsed.as_ref()).map_err(|fault| source.refuse(fault))?;
        let origin = Origin {
            folder: source.folder.clone(),
            counts_milliseconds: source.counts_milliseconds,
            is_literal: false,
            inputs: Inputs { declared: root.inputs.clone(), answers, ..Inputs::default() },
        };
        let (mut servers, mut remarks) = (Vec::new(), Vec::new());
        for entry in root.entries.iter().filter(|entry| root.allows(entry.name.as_str())) {
            let name = entry.name.as_str();
            let report = |what, fault| Report::new(name, format!("{what}: {}", locate(fault)));
            match entry::read(entry, &origin, root.excluded_tools(name)) {
                Ok(None) => {}
                Ok(Some((settings, doubts))) => {
                    servers.push(Ok(Arc::new(settings)));
                    remarks.extend(doubts.into_iter().map(|it| report("has a doubtful entry", it)));
                }
                Err(fault) => servers.push(Err(report("did not start", fault))),
            }
        }
        if !root.ignored.is_empty() {
            let (path, keys) = (source.path.display(), root.ignored.join(", "));
            remarks
                .push(Report::general(format!("{path}: these keys have no effect here: {keys}")));
        }
        let Inputs { unanswered, settings_file, .. } = origin.inputs;
        let (unanswered, settings_file) = (unanswered.into_inner(), settings_file.into_inner());
        Ok(Self { servers, remarks, unanswered, settings_file, ..self })
    }

    /// Each `envFile` that was read, and the file of any `${config:KEY}`. They hold credentials and
    /// decide what is started, so keep other tools from them.
    pub fn env_files(&self) -> impl Iterator<Item = &Path> {
        let named = self.servers.iter().flatten().filter_map(|server| server.env_file.as_deref());
        named.chain(self.settings_file.as_deref())
    }

    /// Sets the limits on a server's messages and on the pages of its list of tools.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Says where to keep the private random key that goes into consents and grants, so that a copy
    /// of the store gives away nothing of the file. It is made on first use. Without the same key,
    /// they ask again. The tokens of a [sign-in](crate::Servers::sign_in) are kept beside it.
    ///
    /// The default is `mcp.key` in `COUNTERSIGN_HOME`, or else in `countersign` in the account's
    /// local data folder.
    #[must_use]
    pub fn key_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.key_file = Some(path.into());
        self
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Described> {
        self.servers.iter().find(|server| name_of(server) == name)
    }
}

pub(crate) fn name_of(server: &Described) -> &str {
    server.as_ref().map_or_else(|report| &report.server, |settings| &settings.name)
}

/// Shows the names alone, since the rest may hold credentials.
impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.servers.iter().map(name_of);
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

    fn unsupported(pair: &ObjectProp<'_>, key: &str, subject: &str) -> Self {
        let problem = format!(
            "the key {key:?} is not supported, and may restrict or configure {subject}; to go on \
             without it, remove it or put _ before its name"
        );
        Self::at(pair, problem)
    }
}

/// What the place of an entry says about it.
struct Origin {
    /// Where relative paths start. It is not the current folder, because a call may be approved
    /// from another one, and must still reach the same server.
    folder: PathBuf,
    counts_milliseconds: bool,
    /// Whether `$` and `~` stand for themselves.
    is_literal: bool,
    inputs: Inputs,
}

impl Origin {
    fn of(file: &Path) -> std::io::Result<Self> {
        let file = std::path::absolute(file)?;
        let mut folder = file.parent().unwrap_or(&file).to_owned();
        // Windows would give a `\\?\` path, which many programs cannot start in.
        if cfg!(unix) {
            folder = folder.canonicalize()?;
        }
        let counts_milliseconds = MILLISECOND_FOLDERS.iter().any(|name| folder.ends_with(name));
        if SETTINGS_FOLDERS.iter().any(|name| folder.ends_with(name)) {
            folder.pop();
        }
        Ok(Self { folder, counts_milliseconds, is_literal: false, inputs: Inputs::default() })
    }

    /// For an entry that was made in code.
    fn literal(folder: PathBuf) -> Self {
        Self {
            folder: folder.components().collect(),
            counts_milliseconds: false,
            is_literal: true,
            inputs: Inputs::default(),
        }
    }
}

fn parse(text: &str) -> Result<Option<Value<'_>>, Fault> {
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
    Ok(parsed.value)
}
