//! The arguments that say who answers.

use std::ffi::OsStr;
use std::path::PathBuf;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgGroup, Args, Command};
use countersign_app::{DEFAULT_MODEL, ServerOptions, SourceOptions, parse};
use serde_json::Value;

#[derive(Args, Clone)]
#[command(next_help_heading = "Who answers")]
pub(crate) struct SourceArgs {
    #[arg(long, value_name = "NAME|PATH")]
    #[arg(help = format!(
        "The server's model, or else one to run in process: a Hugging Face name, a GGUF file or a \
         folder of safetensors [default: {}]", DEFAULT_MODEL
    ))]
    model: Option<String>,
    #[command(flatten)]
    server: ServerArgs,
    /// An AG-UI endpoint, in place of a model. A bearer token is read from COUNTERSIGN_AGENT_TOKEN
    #[arg(long, value_name = "URL", conflicts_with_all = ["model", "ServerArgs"])]
    agent: Option<String>,
    /// A header for the agent. It is never stored
    #[arg(long, value_name = "NAME: VALUE", requires = "agent")]
    header: Vec<String>,
    /// Ask the agent for protobuf
    #[arg(long, requires = "agent")]
    protobuf: bool,
    /// A recording whose runs are played in turn, in place of a model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "agent", "ServerArgs"])]
    replay: Option<PathBuf>,
}

#[derive(Args, Clone)]
#[command(about = None, long_about = None, group = ArgGroup::new("server"))]
struct ServerArgs {
    /// An OpenAI-compatible server, by its base URL, such as http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL", group = "server", value_parser = NoEcho(parse::openai_url))]
    openai: Option<String>,
    /// Ollama, at this URL, or else at OLLAMA_HOST, or else on this machine
    #[arg(long, value_name = "URL", group = "server", value_parser = NoEcho(parse::ollama_url))]
    #[arg(num_args = 0..=1, default_missing_value = parse::OLLAMA_HOST)]
    ollama: Option<String>,
    /// The environment variable that holds the server's key [default: COUNTERSIGN_API_KEY]
    #[arg(long, value_name = "NAME", value_parser = NoEcho(parse::variable))]
    key_env: Option<String>,
    /// The most tokens that the model holds at once [default: 4096 in process, 8192 on Ollama]
    #[arg(long, value_name = "TOKENS", value_parser = parse::tokens)]
    context_size: Option<usize>,
    /// The most tokens in one reply
    #[arg(long, value_name = "TOKENS", value_parser = parse::tokens)]
    reply_limit: Option<usize>,
    /// How freely words are chosen; 0 always takes the likeliest
    #[arg(long, value_name = "NUMBER", value_parser = parse::temperature)]
    temperature: Option<f64>,
    /// Choose only among the likeliest tokens that together have this probability
    #[arg(long, value_name = "NUMBER", value_parser = parse::probability)]
    top_p: Option<f64>,
    /// Make replies repeatable
    #[arg(long, value_name = "NUMBER")]
    seed: Option<u64>,
    /// Any other option, by the server's own name for it, such as top_k=20
    #[arg(long, value_name = "NAME=VALUE", value_parser = NoEcho(parse::model_option))]
    model_option: Vec<(String, Value)>,
    /// Take a tool call that the model wrote as text for a real one. It still needs approval
    #[arg(long)]
    recover_calls: bool,
    /// Undo --recover-calls, where the thread or config.toml has it
    #[arg(long, overrides_with = "recover_calls")]
    no_recover_calls: bool,
}

impl From<SourceArgs> for SourceOptions {
    fn from(args: SourceArgs) -> Self {
        let mut source = Self::default();
        source.model = args.model;
        source.server = args.server.into();
        source.agent = args.agent;
        source.header = args.header;
        source.protobuf = args.protobuf;
        source.replay = args.replay;
        source
    }
}

impl From<ServerArgs> for ServerOptions {
    fn from(args: ServerArgs) -> Self {
        let mut server = Self::default();
        server.openai = args.openai;
        server.ollama = args.ollama;
        server.key_env = args.key_env;
        server.context_size = args.context_size;
        server.reply_limit = args.reply_limit;
        server.temperature = args.temperature;
        server.top_p = args.top_p;
        server.seed = args.seed;
        server.model_option = args.model_option;
        server.recover_calls = args.recover_calls;
        server.no_recover_calls = args.no_recover_calls;
        server
    }
}

/// A parser whose error does not repeat the value, which may be a secret given by mistake.
#[derive(Clone)]
struct NoEcho<T>(fn(&str) -> Result<T, String>);

impl<T: Clone + Send + Sync + 'static> TypedValueParser for NoEcho<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        self.0(&value.to_string_lossy()).map_err(|why| {
            let name = argument.and_then(Arg::get_long).unwrap_or_default();
            clap::Error::raw(ErrorKind::ValueValidation, format!("--{name}: {why}\n"))
                .with_cmd(command)
        })
    }
}
