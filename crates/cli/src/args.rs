//! The arguments that several commands take, and the [`Options`] that they stand for.

mod context;
mod guard;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{self, PathBuf};

use clap::Args;
use countersign::BoxError;
use countersign::protocol::{Limit, Limits, Stages, ThreadId};
use countersign_app::{Dialect, Home, Options, Problem, StoredOptions, parse};

use crate::names;
use context::ContextArgs;
pub(crate) use guard::GuardArgs;

#[derive(Args)]
pub(crate) struct ChatArgs {
    /// The thread's name; it is created on first use [default: a new one]
    #[arg(long, value_name = "NAME", value_parser = names::parse)]
    thread: Option<ThreadId>,
    /// Continue the most recently used thread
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
    #[command(flatten)]
    limit: LimitArgs,
    #[command(flatten)]
    context: ContextArgs,
    #[command(flatten)]
    pub(crate) given: Options,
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
    dialect: Option<Dialect>,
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
        let options = stored.with(self.try_into()?).await?;
        if stored.get()?.is_some() { Ok(options) } else { or_current_folder(options) }
    }

    /// The options that a new thread would get.
    pub(crate) fn over_defaults(self, home: &Home) -> Result<Options, BoxError> {
        or_current_folder(home.with_defaults(self.try_into()?)?)
    }
}

impl TryFrom<OptionArgs> for Options {
    type Error = Problem;

    fn try_from(OptionArgs { limit, context, mut given }: OptionArgs) -> Result<Self, Problem> {
        given.limit = limit.by_name();
        given.context = context.context(&given.limits())?;
        given.forwarded_props = context.forwarded_props(&given.limits())?;
        Ok(given)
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
        self.dialect.map(Dialect::stages).unwrap_or_default()
    }
}

fn or_current_folder(mut options: Options) -> Result<Options, BoxError> {
    if options.dir.is_none() && options.mcp.is_none() {
        options.dir = Some(path::absolute(".")?);
    }
    Ok(options)
}
