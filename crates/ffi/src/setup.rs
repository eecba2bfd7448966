//! What an application says of its assistant.

use std::path::PathBuf;

use countersign::protocol::{Message, Object};
use countersign::{ChatBuilder, Policy};
use countersign_app::{Dialect, Expiry, Options, SourceOptions};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::model::{ConnectionInfo, ModelInfo};
use crate::tool::ToolInfo;
use crate::{NativeError, json};

/// A whole assistant. It has exactly one of `source`, `model` and `connection`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Setup {
    pub(crate) home: PathBuf,
    pub(crate) tools: Vec<ToolInfo>,
    pub(crate) settings: Settings,
    pub(crate) source: Option<Source>,
    pub(crate) model: Option<ModelInfo>,
    pub(crate) connection: Option<ConnectionInfo>,
    /// For tests: a simulated clock starts at these milliseconds since 1970.
    pub(crate) clock: Option<u64>,
}

/// Who answers, unless the application has its own model or connection.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case", deny_unknown_fields)]
pub(crate) enum Source {
    /// A model in this process: a Hugging Face name, a GGUF file or a folder of safetensors.
    Local { model: Option<String> },
    /// A model on Ollama.
    Ollama { url: String, model: Option<String> },
    /// A model on an OpenAI-compatible server.
    Openai { url: String, model: Option<String> },
    /// An AG-UI endpoint. Each header is written as `Name: value`.
    Agent { url: String, headers: Option<Vec<String>>, protobuf: Option<bool> },
    /// A recording, for tests.
    Replay { path: PathBuf },
}

/// What holds for every thread.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Settings {
    /// Starts each call as soon as it is allowed, without waiting for those before it.
    concurrent_tools: Option<bool>,
    /// How long a question may wait. By default, forever.
    expiry_ms: Option<u64>,
    /// The AG-UI messages that a new thread starts with. No call in them runs.
    history: Option<Vec<Value>>,
    /// Instructions for the model.
    instructions: Option<String>,
    /// The options of `countersign-app`, such as `dir`, `policy` and `limit`.
    options: Option<Object>,
    /// The latest version of AG-UI that the agent speaks.
    peer_version: Option<String>,
    /// Who decides, for the audit.
    person: Option<String>,
    /// The policy, with an object for each rule. It takes the place of a policy file.
    rules: Option<Vec<Value>>,
    /// How many runs a turn may take. The default is 25.
    run_limit: Option<u32>,
}

impl Settings {
    pub(crate) fn options(&self, source: Option<Source>) -> Result<Options, NativeError> {
        let written = Value::Object(self.options.clone().unwrap_or_default());
        let mut options = Options::deserialize(written).map_err(about("options"))?;
        // Rules would take the place of the check that each of these files gets before a call.
        if self.rules.is_some() && (options.policy.is_some() || options.mcp.is_some()) {
            return Err(about("rules")(
                "with a policy file or an MCP file, put them in the former",
            ));
        }
        if options.mcp.is_some() && !cfg!(feature = "mcp") {
            return Err(about("options")("to use MCP servers, build with the `mcp` feature"));
        }
        options.no_config = true;
        options.system = self.instructions.clone().or(options.system);
        options.expiry = self.expiry_ms.map(Expiry::Milliseconds).or(options.expiry);
        if let Some(source) = source {
            source.write(&mut options.source);
        }
        Ok(options)
    }

    /// Gives what adds to a thread's builder the settings that `options` cannot hold.
    pub(crate) fn rest(
        self,
        options: &Options,
    ) -> Result<impl Fn(ChatBuilder) -> ChatBuilder + Clone + use<>, NativeError> {
        let Self { concurrent_tools, history, peer_version, person, rules, run_limit, .. } = self;
        let policy = rules.map(|it| Policy::from_json(&it)).transpose();
        let policy = policy.map_err(|error| NativeError::new("invalid-policy", error))?;
        let history = Message::list_from_json(json(&history.unwrap_or_default()).as_bytes());
        let (history, _) = history.map_err(about("history"))?;
        let mut stages = options.dialect.map(Dialect::stages).unwrap_or_default();
        if let Some(version) = peer_version {
            stages = stages.peer_version(version.parse().map_err(about("peerVersion"))?);
        }
        Ok(move |mut builder: ChatBuilder| {
            builder = policy.clone().into_iter().fold(builder, ChatBuilder::policy);
            builder = person.iter().fold(builder, ChatBuilder::person);
            builder = run_limit.into_iter().fold(builder, ChatBuilder::run_limit);
            builder = concurrent_tools.into_iter().fold(builder, ChatBuilder::concurrent_tools);
            builder.messages(history.clone()).stages(stages.clone())
        })
    }
}

impl Source {
    fn write(self, to: &mut SourceOptions) {
        match self {
            Self::Local { model } => to.model = model.or(to.model.take()),
            Self::Ollama { url, model } => {
                (to.server.ollama, to.model) = (Some(url), model.or(to.model.take()));
            }
            Self::Openai { url, model } => {
                (to.server.openai, to.model) = (Some(url), model.or(to.model.take()));
            }
            Self::Agent { url, headers, protobuf } => {
                to.agent = Some(url);
                to.header.extend(headers.unwrap_or_default());
                to.protobuf = protobuf.unwrap_or(to.protobuf);
            }
            Self::Replay { path } => to.replay = Some(path),
        }
    }
}

fn about<E: std::fmt::Display>(setting: &str) -> impl Fn(E) -> NativeError {
    move |why| NativeError::invalid_options(format!("the setting `{setting}`: {why}"))
}
