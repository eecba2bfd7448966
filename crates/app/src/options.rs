//! What an assistant is, as one value.

mod props;
mod server;
mod source;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Not;
use std::path::{self, PathBuf};

use clap::{Args, ValueEnum};
use countersign::protocol::{self, Context, Limit, Limits, Object, Stages};
use serde::{Deserialize, Serialize};

use crate::expiry::Expiry;
use crate::parse;
use crate::problem::Problem;
pub use server::ServerOptions;
pub use source::SourceOptions;

/// What an [`Assistant`](crate::Assistant) is made of. It is also the command line of the
/// `countersign` program, as [`clap::Args`], and errors name a member as an option of that.
///
/// As JSON, every member may be left out, and one that is not known is an error. `"version"` names
/// the format. It is 1 when left out, and that is the only one so far.
// Stores hold this, so a member can be added and never changed.
#[derive(Args, Serialize, Deserialize, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Options {
    #[serde(skip_serializing)]
    #[arg(skip)]
    version: Version,
    /// The only folder that the file tools can reach. With none, there are no file tools.
    #[arg(
        long,
        help = "The only folder that the file tools can reach [default: the current one; with --mcp, none]"
    )]
    pub dir: Option<PathBuf>,
    /// A file of MCP servers, as `{"mcpServers": {...}}`.
    #[arg(long, value_name = "FILE")]
    pub mcp: Option<PathBuf>,
    /// Rules that allow, deny or ask about calls, in TOML. By default, those that config.toml names.
    #[arg(long, value_name = "FILE")]
    pub policy: Option<PathBuf>,
    /// Deny a call that has waited this long, such as 90s, 15m or 2d. By default, never.
    #[arg(long, value_name = "TIME", value_parser = parse::expiry)]
    pub expiry: Option<Expiry>,
    /// The system prompt.
    #[arg(long, value_name = "TEXT")]
    pub system: Option<String>,
    /// Facts that go to the model or agent with every request.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[arg(skip)]
    pub context: Option<Vec<Context>>,
    /// Data that goes to the agent with every request. It is not stored if it seems to hold a
    /// credential.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[arg(skip)]
    pub forwarded_props: Option<Object>,
    /// There were such props, which these options lack.
    #[serde(skip_serializing_if = "Not::not")]
    #[arg(skip)]
    props_withheld: bool,
    /// Disk space for the in-process model's KV cache, shared by all threads. The default
    /// is 2GiB, and 0 keeps nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[arg(long, value_name = "SIZE", value_parser = parse::size)]
    pub kv_cache: Option<usize>,
    /// The limits that differ from their defaults, each by its [name](Limit::name).
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[arg(skip)]
    pub limit: BTreeMap<String, usize>,
    /// Ignore config.toml.
    #[serde(skip_serializing_if = "Not::not")]
    #[arg(long)]
    pub no_config: bool,
    /// Repair the streams of an agent that is known to break the rules.
    #[arg(long, value_name = "NAME", ignore_case = true)]
    pub dialect: Option<Dialect>,
    /// Who answers.
    #[command(flatten)]
    pub source: SourceOptions,
}

/// A producer whose streams are repaired; see [`protocol::Dialect`].
#[derive(ValueEnum, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    /// The `chat()` server of TanStack AI.
    #[value(name = "tanstack", help = None)]
    TanStack,
}

#[derive(Deserialize, Clone, Default, PartialEq)]
#[serde(try_from = "u64")]
struct Version;

impl Options {
    /// These options, with what they leave out taken from `base`, and with absolute paths. Naming
    /// another server, agent or recording drops the options of the one that `base` names.
    pub fn over(self, base: &Self) -> Result<Self, Problem> {
        let (given, mut base) = (self.checked()?.with_absolute_paths()?, base.clone());
        let source = given.source.with_absolute_model(&base.source);
        if source.replaces(&base.source) {
            (base.source, base.dialect) = Default::default();
            (base.forwarded_props, base.props_withheld) = Default::default();
        }
        Ok(Self {
            version: Version,
            dir: given.dir.or(base.dir),
            mcp: given.mcp.or(base.mcp),
            policy: given.policy.or(base.policy),
            expiry: given.expiry.or(base.expiry),
            system: given.system.or(base.system),
            context: given.context.or(base.context),
            props_withheld: given.forwarded_props.is_none()
                && (given.props_withheld || base.props_withheld),
            forwarded_props: given.forwarded_props.or(base.forwarded_props),
            kv_cache: given.kv_cache.or(base.kv_cache),
            limit: base.limit.into_iter().chain(given.limit).collect(),
            no_config: given.no_config || base.no_config,
            dialect: given.dialect.or(base.dialect),
            source: source.over(base.source),
        })
    }

    /// These options as they are safe to store: without headers, credentials in a URL, or props
    /// that hold one. They load only once what was taken out is given again.
    #[must_use]
    pub fn without_secrets(&self) -> Self {
        let mut kept = Self { source: self.source.without_secrets(), ..self.clone() };
        kept.props_withheld |=
            kept.forwarded_props.take_if(|it| props::hold_credential(it)).is_some();
        kept
    }

    /// A turn must not go on without the props that it began with.
    pub(crate) fn check_has_props(&self) -> Result<(), Problem> {
        if self.props_withheld && self.forwarded_props.is_none() {
            let message = "this thread's forwarded props seemed to hold a credential, so they were \
                not stored; give --forwarded-props again";
            return Err(Problem::new("credentials-needed", message));
        }
        Ok(())
    }

    /// All the limits: those of [`limit`](Self::limit), and the defaults of the others.
    pub fn limits(&self) -> Limits {
        let changed = Limit::ALL.iter().filter_map(|it| Some((*it, *self.limit.get(it.name())?)));
        changed.fold(Limits::new(), |limits, (limit, most)| limits.with(limit, most))
    }

    /// Holds values that were set in code or JSON to the same rules as typed ones.
    pub(crate) fn checked(mut self) -> Result<Self, Problem> {
        let mut check = || {
            if self.expiry == Some(Expiry::Milliseconds(0)) {
                return Err("--expiry: give a time above 0, or \"never\"".into());
            }
            for (name, most) in &self.limit {
                parse::limit(&format!("{name}={most}")).map_err(about("limit"))?;
            }
            self.forwarded_props
                .iter()
                .try_for_each(props::check)
                .map_err(about("forwarded-props"))?;
            self.source.check()
        };
        check().map_err(|why| Problem::new("invalid-options", why))?;
        Ok(self)
    }

    pub(crate) fn with_absolute_paths(mut self) -> Result<Self, Problem> {
        let paths = [&mut self.dir, &mut self.mcp, &mut self.policy, &mut self.source.replay];
        for path in paths.into_iter().flatten() {
            *path = path::absolute(&path).map_err(|error| {
                Problem::cannot_start(format!("cannot find {}: {error}", path.display()))
            })?;
        }
        Ok(self)
    }
}

impl Dialect {
    /// The pipeline that repairs this producer's streams.
    pub fn stages(self) -> Stages {
        match self {
            Self::TanStack => Stages::new().dialect(protocol::Dialect::TanStack),
        }
    }
}

impl TryFrom<u64> for Version {
    type Error = String;

    fn try_from(version: u64) -> Result<Self, String> {
        match version {
            1 => Ok(Self),
            _ => Err(format!("these options have version {version}, and this build reads only 1")),
        }
    }
}

fn about(option: &str) -> impl Fn(String) -> String {
    move |why| format!("--{option}: {why}")
}
