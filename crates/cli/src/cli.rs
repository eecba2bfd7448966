//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use countersign::protocol::{Dialect, Stages};
use serde::{Deserialize, Serialize};

use crate::chat::ChatOptions;
use crate::help;

/// Chat with an on-device model or an AG-UI agent. No tool runs until a rule or you countersign it.
#[derive(Parser)]
#[command(name = "countersign", version, args_conflicts_with_subcommands = true)]
#[command(after_help = help::examples::PROGRAM)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    chat: ChatOptions,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process has only one")]
pub(crate) enum Command {
    /// Chat, and approve tool calls (the default)
    Chat(ChatOptions),
    #[command(flatten)]
    Turn(crate::turn::Command),
    #[command(flatten)]
    Look(crate::look::Command),
    #[command(flatten)]
    Rules(crate::rules::Command),
    /// Reduce a recorded stream to its messages and state
    Replay(ReplayOptions),
    /// Judge a recorded stream or a live endpoint against AG-UI 1.0
    Check(crate::check::CheckOptions),
    /// Offer a model as an AG-UI endpoint, or play a script to test a client
    Serve(crate::serve::ServeOptions),
    #[command(flatten)]
    Help(help::Command),
}

impl Cli {
    /// The command that was asked for. Its options may also stand before its name.
    pub(crate) fn command_line() -> Command {
        let mut words = Vec::from_iter(std::env::args_os());
        let cli = Self::try_parse_from(&words).unwrap_or_else(|error| {
            let is_command = |word: &OsString| word.to_str().is_some_and(Command::has_subcommand);
            // Help is an error too, and `help send` must not become `send help`.
            match words.iter().skip(1).position(is_command) {
                Some(at) if error.use_stderr() && words[1].as_encoded_bytes().starts_with(b"-") => {
                    words[1..=at + 1].rotate_right(1);
                    Self::parse_from(&words)
                }
                _ => error.exit(),
            }
        });
        cli.command.unwrap_or(Command::Chat(cli.chat))
    }
}

#[derive(Args)]
pub(crate) struct ReplayOptions {
    /// A recording in SSE, NDJSON or protobuf; `-` is standard input
    pub(crate) file: PathBuf,
    /// The RunAgentInput whose messages and state to start from
    #[arg(long, value_name = "FILE")]
    pub(crate) input: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long, conflicts_with = "quiet")]
    pub(crate) json: bool,
    /// Do all the work, and print one summary line
    #[arg(long)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) limit: crate::limits::LimitOption,
    #[command(flatten)]
    pub(crate) dialect: DialectOption,
}

#[derive(Args, Serialize, Deserialize, Clone, Default)]
pub(crate) struct DialectOption {
    /// Repair the streams of a producer that is known to break the rules
    #[arg(long, value_name = "NAME", ignore_case = true)]
    dialect: Option<DialectName>,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum DialectName {
    Tanstack,
}

impl DialectOption {
    pub(crate) fn stages(&self) -> Stages {
        match self.dialect {
            Some(DialectName::Tanstack) => Stages::new().dialect(Dialect::TanStack),
            None => Stages::new(),
        }
    }
}
