//! The tools and the policy that options name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use countersign::{BoxError, Policy, Tool};
use countersign_mcp::{Config, Input, Servers};
use tokio::sync::OnceCell;

use crate::files::{self, Folder};
use crate::home::Home;
use crate::options::Options;
use crate::policy_file::PolicyFile;
use crate::problem::Problem;
use crate::source;

/// The file tools, the MCP servers and the policy of an [`Assistant`](crate::Assistant).
pub struct Toolset {
    folder: Option<Arc<Folder>>,
    file_tools: Vec<Tool>,
    policy_file: Arc<PolicyFile>,
    mcp: Option<Config>,
    /// Absent for a pipe, which gives its text only once.
    mcp_file: Option<PathBuf>,
    /// What the person has given for the file's inputs.
    answers: Arc<Mutex<BTreeMap<String, String>>>,
    servers: Arc<Servers>,
    started: Arc<OnceCell<()>>,
}

impl Toolset {
    /// The tools and policy alone, to list them or to explain a rule. It starts no MCP server, and
    /// needs no model.
    pub async fn open(home: &Home, options: Options) -> Result<Self, Problem> {
        let options = source::locate(options.checked()?).await?;
        Self::new(home, &options, options.source.destination().as_deref())
    }

    /// Whether reading asks goes by `destination`, which is where prompts go.
    pub(crate) fn new(
        home: &Home,
        options: &Options,
        destination: Option<&str>,
    ) -> Result<Self, Problem> {
        let mcp = options.mcp.as_ref().map(Config::load).transpose();
        let mcp = mcp.map_err(|error| Problem::of(&error))?;
        // Other threads rely on the files that `config.toml` names, even if this one has its own.
        let defaults = home.config().into_iter().flat_map(|it| [&it.mcp, &it.policy]);
        let named = [&options.mcp, &options.source.replay].into_iter().chain(defaults).flatten();
        let reserved = named.map(PathBuf::as_path).chain([home.path()]);
        let reserved = reserved.chain(mcp.iter().flat_map(Config::env_files));
        let open = |dir: &PathBuf| {
            Folder::open(dir, reserved).map(Arc::new).map_err(|error| {
                let dir = dir.display();
                Problem::cannot_start(format!(
                    "cannot use the folder {dir}: {error}; give --dir a folder that exists"
                ))
            })
        };
        let folder = options.dir.as_ref().map(open).transpose()?;
        let file_tools = folder.as_ref().map(|it| files::tools(it, destination));
        let file_tools = file_tools.unwrap_or_default();
        let taken = Vec::from_iter(file_tools.iter().map(|tool| &*tool.definition().name));
        let empty = Config::default().limits(options.limits());
        let servers = Servers::new(&empty.key_file(home.path().join("mcp.key")), &taken);
        Ok(Self {
            policy_file: PolicyFile::open(home, options, folder.clone())?.into(),
            folder,
            file_tools,
            mcp,
            mcp_file: options.mcp.clone().filter(|path| path.is_file()),
            answers: Arc::default(),
            servers: servers.into(),
            started: Arc::default(),
        })
    }

    /// The same folder, policy and running servers. Whether reading asks goes by `destination`.
    pub(crate) fn shared(&self, destination: Option<&str>) -> Self {
        Self {
            file_tools: self.folder.iter().flat_map(|it| files::tools(it, destination)).collect(),
            folder: self.folder.clone(),
            policy_file: self.policy_file.clone(),
            mcp: self.mcp.clone(),
            mcp_file: self.mcp_file.clone(),
            answers: self.answers.clone(),
            servers: self.servers.clone(),
            started: self.started.clone(),
        }
    }

    /// Whether [`start_servers`](Self::start_servers) has anything to do.
    pub fn has_mcp_file(&self) -> bool {
        self.mcp.is_some()
    }

    /// The next `${input:ID}` of the MCP file to ask the person for, before its servers start.
    pub fn next_input(&self) -> Option<Input> {
        self.answered(self.mcp.clone()?).inputs().first().cloned()
    }

    /// Gives an input its value. That is kept in memory, for as long as the servers are.
    pub fn answer_input(&self, id: &str, value: String) {
        self.answers.lock().unwrap_or_else(PoisonError::into_inner).insert(id.to_owned(), value);
    }

    /// Starts one server of the MCP file, and no other. Whether it started is in its status.
    ///
    /// # Errors
    /// The file has no such server, or its entry is faulty.
    pub async fn start_server(&self, name: &str) -> Result<&Servers, Problem> {
        let config = self.mcp.clone().map(|config| self.answered(config)).unwrap_or_default();
        config.env_files().for_each(|path| self.reserve(path));
        let is_listed = || self.servers.statuses().iter().any(|status| status.name == name);
        match self.servers.add_from(&config, name).await {
            Err(report) if !is_listed() => Err(Problem::of(&report)),
            _ => Ok(&self.servers),
        }
    }

    /// Starts the servers of the MCP file, the first time that it is called. One that does not start
    /// is among the [reports](Servers::take_reports), and the others go on without it.
    pub async fn start_servers(&self) -> &Servers {
        if let Some(config) = &self.mcp {
            self.started.get_or_init(|| self.load(config.clone())).await;
        }
        &self.servers
    }

    /// Reads the MCP file again, and [makes its servers what it now says](Servers::load).
    ///
    /// # Errors
    /// The file cannot be read. The servers are then as they were.
    pub async fn reload_servers(&self) -> Result<(), Problem> {
        let latest = self.mcp_file.as_ref().map(Config::load).transpose();
        let latest = latest.map_err(|error| Problem::of(&error))?;
        if let Some(config) = latest.or_else(|| self.mcp.clone()) {
            let _ = self.started.set(());
            self.load(config).await;
        }
        Ok(())
    }

    async fn load(&self, config: Config) {
        let config = self.answered(config);
        config.env_files().for_each(|path| self.reserve(path));
        self.servers.load(&config).await;
    }

    fn answered(&self, config: Config) -> Config {
        let answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if answers.is_empty() { config } else { config.answers(answers) }
    }

    /// The MCP servers: to see how they are doing, and to add and remove some. Every thread of the
    /// assistant follows the changes. They are not stored with a thread's options.
    pub fn servers(&self) -> &Servers {
        &self.servers
    }

    /// Every tool that is offered now: the file tools, and then those of the servers.
    pub fn tools(&self) -> Vec<Tool> {
        self.file_tools.iter().cloned().chain(self.servers.toolbox().tools()).collect()
    }

    /// The tools that list, search, read and change files, if there is a folder.
    pub fn file_tools(&self) -> &[Tool] {
        &self.file_tools
    }

    /// The folder that the file tools can reach.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref().map(Folder::path)
    }

    /// The names in the folder, for a model on this device.
    pub(crate) fn overview(&self, request: &str, policy: &Policy) -> Option<String> {
        self.folder.as_ref()?.overview(request, policy)
    }

    /// Keeps the file tools from this file or folder. They are already kept from the home, and from
    /// the files that the options and `config.toml` name.
    pub fn reserve(&self, path: &Path) {
        self.folder.iter().for_each(|folder| folder.reserve(path));
    }

    /// The policy as it was last read. Its file is read again before each call is judged or starts.
    pub fn policy(&self) -> Policy {
        self.policy_file.policy()
    }

    /// The file that [`policy`](Self::policy) came from.
    pub fn policy_path(&self) -> Option<PathBuf> {
        self.policy_file.path()
    }

    /// The policy as its file is now. This fails too once the MCP file no longer describes the
    /// servers that are running, since that file can turn their tools off.
    pub(crate) fn current_policy(&self) -> Result<Policy, BoxError> {
        if let Some(path) = &self.mcp_file
            && let Some(server) = self.servers.first_changed_in(&self.answered(Config::load(path)?))
        {
            let path = path.display();
            return Err(format!(
                "the server {server} has changed in {path} since it started; reload the MCP \
                 servers, or leave and open the thread again"
            )
            .into());
        }
        Ok(self.policy_file.current()?)
    }
}
