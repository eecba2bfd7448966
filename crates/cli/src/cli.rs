//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};
use countersign::protocol::{Dialect, Stages};

/// Chat with an on-device model or an AG-UI agent. No tool runs until a rule or you countersign it.
#[derive(Parser)]
#[command(name = "countersign", version, args_conflicts_with_subcommands = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Option<Command>,
    #[command(flatten)]
    pub(crate) chat: ChatOptions,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Chat, and approve tool calls (the default)
    Chat(ChatOptions),
    /// Reduce a recorded stream to its messages and state
    Replay(ReplayOptions),
    /// Judge a recorded stream or a live endpoint against AG-UI 1.0
    Check(crate::check::CheckOptions),
    /// Offer a model as an AG-UI endpoint, or play a script to test a client
    Serve(crate::serve::ServeOptions),
}

#[derive(Args)]
pub(crate) struct ChatOptions {
    /// The only folder that the file tools can reach
    #[arg(long, default_value = ".")]
    pub(crate) dir: PathBuf,
    /// Instructions for the model
    #[arg(long, value_name = "TEXT")]
    pub(crate) system: Option<String>,
    /// Write every event to this new file, for `replay`
    #[arg(long, value_name = "FILE")]
    pub(crate) record: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) dialect: DialectOption,
    #[command(flatten)]
    pub(crate) source: SourceOptions,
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
    /// The most bytes that one event may have
    #[arg(long, value_name = "BYTES", default_value_t = countersign::protocol::Decoder::DEFAULT_LIMIT)]
    pub(crate) frame_limit: usize,
    #[command(flatten)]
    pub(crate) dialect: DialectOption,
}

#[derive(Args)]
#[command(next_help_heading = "Who answers")]
pub(crate) struct SourceOptions {
    /// A model to run in process: a Hugging Face name, a GGUF file or a folder of safetensors
    #[arg(long, value_name = "NAME|PATH", default_value = countersign_models::DEFAULT_MODEL)]
    pub(crate) model: String,
    /// The most tokens that the model holds at once [default: 4096]
    #[arg(long, value_name = "TOKENS", conflicts_with_all = ["agent", "replay"])]
    pub(crate) context_size: Option<usize>,
    /// An AG-UI endpoint, in place of a model. A bearer token is read from COUNTERSIGN_AGENT_TOKEN
    #[arg(long, value_name = "URL", conflicts_with = "model")]
    pub(crate) agent: Option<String>,
    /// A header for the agent
    #[arg(long, value_name = "NAME: VALUE", requires = "agent")]
    pub(crate) header: Vec<String>,
    /// Ask the agent for protobuf
    #[arg(long, requires = "agent")]
    pub(crate) protobuf: bool,
    /// A recording whose runs are played in turn, in place of a model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "agent"])]
    pub(crate) replay: Option<PathBuf>,
}

#[derive(Args)]
pub(crate) struct DialectOption {
    /// Repair the streams of a producer that is known to break the rules
    #[arg(long, value_name = "NAME", ignore_case = true)]
    dialect: Option<DialectName>,
}

#[derive(Clone, Copy, ValueEnum)]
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
