//! The arguments that several commands take, and the [`Options`] that they stand for.

mod source;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{self, PathBuf};

use clap::{Args, ValueEnum};
use countersign::BoxError;
use countersign::protocol::{Limit, Limits, Stages, ThreadId};
use countersign_app::{Dialect, Expiry, Home, Options, StoredOptions, parse};

use crate::names;
pub(crate) use source::SourceArgs;

#[derive(Args)]
pub(crate) struct ChatArgs {
    /// The thread, which is made on first use [default: a new one]
    #[arg(long, value_name = "NAME", value_parser = names::parse)]
    thread: Option<ThreadId>,
    /// Take up the thread that was written last
    #[arg(long = "continue", short, conflicts_with = "thread")]
    continued: bool,
    /// Write every event to this new file, for `replay`
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) options: OptionArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Options that a thread remembers")]
pub(crate) struct OptionArgs {
    /// The only folder that the file tools can reach [default: the current one; with --mcp, none]
    #[arg(long)]
    dir: Option<PathBuf>,
    /// A file of MCP servers, as {"mcpServers": {...}}
    #[arg(long, value_name = "FILE")]
    mcp: Option<PathBuf>,
    /// Rules that allow, deny or ask about calls, in TOML
    #[arg(long, value_name = "FILE")]
    pub(crate) policy: Option<PathBuf>,
    /// Deny a call that has waited this long, such as 90s, 15m or 2d [default: never]
    #[arg(long, value_name = "TIME", value_parser = parse::expiry)]
    expiry: Option<Expiry>,
    /// Instructions for the model
    #[arg(long, value_name = "TEXT")]
    system: Option<String>,
    /// The most disk space for what a model in this process has read, over all threads; 0 keeps
    /// nothing [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = parse::size)]
    kv_cache: Option<usize>,
    #[command(flatten)]
    limit: LimitArgs,
    /// Take no defaults from config.toml
    #[arg(long)]
    no_config: bool,
    #[command(flatten)]
    dialect: DialectArg,
    #[command(flatten)]
    source: SourceArgs,
}

#[derive(Args)]
pub(crate) struct LimitArgs {
    #[arg(long = "limit", value_name = "NAME=VALUE", value_parser = parse::limit)]
    #[arg(help = format!(
        "Change a limit, as in state=512MiB. The names are {}",
        Vec::from_iter(Limit::ALL.iter().map(|limit| limit.name())).join(", ")
    ))]
    limits: Vec<(String, usize)>,
}

#[derive(Args)]
pub(crate) struct DialectArg {
    /// Repair the streams of a producer that is known to break the rules
    #[arg(long, value_name = "NAME", ignore_case = true)]
    dialect: Option<DialectName>,
}

#[derive(Clone, Copy, ValueEnum)]
enum DialectName {
    Tanstack,
}

impl ChatArgs {
    pub(crate) async fn thread(&self, home: &Home) -> Result<ThreadId, BoxError> {
        match &self.thread {
            Some(name) => Ok(name.clone()),
            None if self.continued => names::existing(home, None).await,
            None => Ok(names::random()),
        }
    }
}

impl OptionArgs {
    /// The options of a thread, with these laid over them.
    pub(crate) async fn over_stored(self, stored: &StoredOptions) -> Result<Options, BoxError> {
        let options = stored.with(self.into()).await?;
        if stored.get()?.is_some() { Ok(options) } else { or_current_folder(options) }
    }

    /// The options that a new thread would get.
    pub(crate) fn over_defaults(self, home: &Home) -> Result<Options, BoxError> {
        or_current_folder(home.with_defaults(self.into())?)
    }
}

impl From<OptionArgs> for Options {
    fn from(args: OptionArgs) -> Self {
        let mut options = Self::default();
        options.dir = args.dir;
        options.mcp = args.mcp;
        options.policy = args.policy;
        options.expiry = args.expiry;
        options.system = args.system;
        options.kv_cache = args.kv_cache;
        options.limit = args.limit.by_name();
        options.no_config = args.no_config;
        options.dialect = args.dialect.dialect();
        options.source = args.source.into();
        options
    }
}

impl LimitArgs {
    pub(crate) fn by_name(&self) -> BTreeMap<String, usize> {
        self.limits.iter().cloned().collect()
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut options = Options::default();
        options.limit = self.by_name();
        options.limits()
    }
}

impl DialectArg {
    pub(crate) fn stages(&self) -> Stages {
        self.dialect().map(Dialect::stages).unwrap_or_default()
    }

    fn dialect(&self) -> Option<Dialect> {
        self.dialect.map(|DialectName::Tanstack| Dialect::TanStack)
    }
}

fn or_current_folder(mut options: Options) -> Result<Options, BoxError> {
    if options.dir.is_none() && options.mcp.is_none() {
        options.dir = Some(path::absolute(".")?);
    }
    Ok(options)
}
