//! The tools and rules that a thread's options name.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use countersign::{BoxError, Policy, Tool};
use countersign_io::text;
use countersign_mcp::{Config, Servers};
use indicatif::{ProgressBar, ProgressFinish};

use crate::files::{self, Folder};
use crate::problem::Problem;
use crate::setup::Setup;
use crate::source::Source;

pub(crate) struct Kit {
    pub(crate) folder: Option<Arc<Folder>>,
    pub(crate) built_in: Vec<Tool>,
    pub(crate) policy: Policy,
    pub(crate) servers: Option<Servers>,
    mcp: Option<Config>,
}

impl Kit {
    /// Reads the files, and starts nothing. No tool can reach them, or those in `reserved`.
    pub(crate) fn load(setup: &Setup, reserved: &[PathBuf]) -> Result<Self, BoxError> {
        let own_files = [&setup.policy, &setup.mcp, &setup.source.replay].into_iter().flatten();
        let open = |dir: &PathBuf| {
            Folder::open(dir, reserved.iter().chain(own_files)).map_err(|error| {
                let dir = dir.display();
                format!("cannot use the folder {dir}: {error}; give --dir a folder that exists")
            })
        };
        let folder = setup.dir.as_ref().map(open).transpose()?.map(Arc::new);
        let elsewhere = Source::elsewhere(&setup.source)?;
        let built_in = folder.as_ref().map(|folder| files::tools(folder, elsewhere.as_deref()));
        Ok(Self {
            folder,
            built_in: built_in.unwrap_or_default(),
            policy: setup.policy.as_deref().map(read_policy).transpose()?.unwrap_or_default(),
            servers: None,
            mcp: (setup.mcp.as_ref().map(Config::load).transpose()?)
                .map(|config| config.limits(setup.limit.limits())),
        })
    }

    /// Returns what went wrong with any of them.
    pub(crate) async fn start_servers(&mut self) -> Vec<String> {
        let Some(config) = &self.mcp else { return Vec::new() };
        let taken = Vec::from_iter(self.built_in.iter().map(|tool| &*tool.definition().name));
        // A launcher such as `npx` may first download its server. With no terminal, this is hidden.
        let spinner = ProgressBar::new_spinner()
            .with_message("Starting the MCP servers")
            .with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(200));
        let servers = self.servers.insert(Servers::start(config, &taken).await);
        servers.take_reports().iter().map(ToString::to_string).collect()
    }

    pub(crate) fn tools(&self) -> Vec<Tool> {
        let served = self.servers.iter().flat_map(|servers| servers.toolbox().tools());
        self.built_in.iter().cloned().chain(served).collect()
    }

    /// The next thing that goes wrong with a server.
    pub(crate) async fn next_report(&self) -> String {
        match &self.servers {
            Some(servers) => servers.next_report().await.to_string(),
            None => std::future::pending().await,
        }
    }

    pub(crate) async fn end_servers(&self) {
        if let Some(servers) = &self.servers {
            servers.shutdown().await;
        }
    }
}

fn read_policy(path: &Path) -> Result<Policy, Problem> {
    let problem = |what: String| {
        Problem::new("invalid-policy", format!("cannot use the policy {}: {what}", path.display()))
    };
    let bytes = fs::read(path).map_err(|error| problem(format!("{error}; see --policy")))?;
    let text = text::decode_settings(bytes)
        .map_err(|line| problem(format!("line {line}: it is not text; save it as UTF-8")))?;
    Policy::from_toml(&text).map_err(|error| {
        let line = error.line().and_then(|number| Some((number, text.lines().nth(number - 1)?)));
        let quote = line.map(|(number, line)| format!("\n{number:>5} | {line}"));
        problem(format!("{error}{}", quote.unwrap_or_default()))
    })
}
