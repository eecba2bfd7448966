//! The options that name a model's server and tune the model.

use std::ffi::OsStr;
use std::ops::Not;

use clap::builder::TypedValueParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgGroup, Args, Command};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::about;
use crate::parse;

/// A model's server, and how the model is tuned. A model in this process takes `context_size`,
/// `reply_limit`, `temperature`, `seed`, and `think` as a `model_option`.
// A thread stores these, so none may hold a secret. Only a URL's path is cleaned first.
#[derive(Args, Serialize, Deserialize, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, long_about = None, group = ArgGroup::new("server"))]
#[non_exhaustive]
pub struct ServerOptions {
    /// An OpenAI-compatible server, by its base URL, such as `http://127.0.0.1:8080/v1`.
    #[arg(long, value_name = "URL", group = "server", value_parser = NoEcho(parse::openai_url))]
    pub openai: Option<String>,
    /// The URL of Ollama, or [`parse::OLLAMA_HOST`].
    #[arg(long, value_name = "URL", group = "server", value_parser = NoEcho(parse::ollama_url))]
    #[arg(num_args = 0..=1, default_missing_value = parse::OLLAMA_HOST)]
    #[arg(help = "Ollama, at this URL, or else at OLLAMA_HOST, or else on this machine")]
    pub ollama: Option<String>,
    /// The environment variable that holds the server's key. By default, COUNTERSIGN_API_KEY.
    #[arg(long, value_name = "NAME", value_parser = NoEcho(parse::variable))]
    pub key_env: Option<String>,
    /// The context window, in tokens. By default, 8192 in process and on Ollama, or more for many tools.
    #[arg(long, value_name = "TOKENS", value_parser = parse::tokens)]
    pub context_size: Option<usize>,
    /// The most tokens in one reply.
    #[arg(long, value_name = "TOKENS", value_parser = parse::tokens)]
    pub reply_limit: Option<usize>,
    /// Sampling temperature; 0 always picks the likeliest token.
    #[arg(long, value_name = "NUMBER", value_parser = parse::temperature)]
    pub temperature: Option<f64>,
    /// Nucleus sampling: pick among the likeliest tokens that add up to this probability.
    #[arg(long, value_name = "NUMBER", value_parser = parse::probability)]
    pub top_p: Option<f64>,
    /// Make replies repeatable.
    #[arg(long, value_name = "NUMBER")]
    pub seed: Option<u64>,
    /// Any other options, by the server's own names for them, such as top_k=20. In process, only think=true.
    #[arg(long, value_name = "NAME=VALUE", value_parser = NoEcho(parse::model_option))]
    pub model_option: Vec<(String, Value)>,
    /// Treat a tool call that the model wrote as plain text as a real call. It still needs approval.
    #[arg(long)]
    pub recover_calls: bool,
    /// Undo --recover-calls, where the thread or config.toml has it.
    #[serde(skip_serializing_if = "Not::not")]
    #[arg(long, overrides_with = "recover_calls")]
    pub no_recover_calls: bool,
}

impl ServerOptions {
    /// The URL of the server, if one is named. Its path may hold a token.
    pub(crate) fn url(&self) -> Option<&str> {
        self.openai.as_deref().or(self.ollama.as_deref())
    }

    pub(super) fn over(self, base: Self) -> Self {
        let (openai, ollama) = match self.url() {
            Some(_) => (self.openai, self.ollama),
            None => (base.openai, base.ollama),
        };
        let has_options = !self.model_option.is_empty();
        Self {
            openai,
            ollama,
            key_env: self.key_env.or(base.key_env),
            context_size: self.context_size.or(base.context_size),
            reply_limit: self.reply_limit.or(base.reply_limit),
            temperature: self.temperature.or(base.temperature),
            top_p: self.top_p.or(base.top_p),
            seed: self.seed.or(base.seed),
            model_option: if has_options { self.model_option } else { base.model_option },
            recover_calls: self.recover_calls || base.recover_calls && !self.no_recover_calls,
            no_recover_calls: false,
        }
    }

    /// Also completes the URL. `key_env` is checked when the key is read.
    pub(super) fn check(&mut self) -> Result<(), String> {
        reparse("openai", &mut self.openai, parse::openai_url)?;
        reparse("ollama", &mut self.ollama, parse::ollama_url)?;
        reparse("context-size", &mut self.context_size, parse::tokens)?;
        reparse("reply-limit", &mut self.reply_limit, parse::tokens)?;
        reparse("temperature", &mut self.temperature, parse::temperature)?;
        reparse("top-p", &mut self.top_p, parse::probability)?;
        let mut others = self.model_option.iter();
        others
            .try_for_each(|(name, value)| parse::check_model_option(name, value))
            .map_err(about("model-option"))
    }
}

fn reparse<T: ToString>(
    option: &str,
    value: &mut Option<T>,
    parse: fn(&str) -> Result<T, String>,
) -> Result<(), String> {
    if let Some(value) = value {
        *value = parse(&value.to_string()).map_err(about(option))?;
    }
    Ok(())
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
