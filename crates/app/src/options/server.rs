//! The options that name a model's server and tune the model.

use std::ops::Not;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::about;
use crate::parse;

/// A model's server, and how the model is tuned. A model in this process takes `context_size`,
/// `reply_limit`, `temperature` and `seed`.
// A thread stores these, so none may hold a secret. Only a URL's path is cleaned first.
#[derive(Serialize, Deserialize, Clone, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ServerOptions {
    /// The base URL of an OpenAI-compatible server, such as `http://127.0.0.1:8080/v1`.
    pub openai: Option<String>,
    /// The URL of Ollama, or [`parse::OLLAMA_HOST`].
    pub ollama: Option<String>,
    /// The environment variable that holds the server's key. By default, `COUNTERSIGN_API_KEY`.
    pub key_env: Option<String>,
    /// The most tokens that the model holds at once.
    pub context_size: Option<usize>,
    /// The most tokens in one reply.
    pub reply_limit: Option<usize>,
    /// How freely words are chosen; 0 always takes the likeliest.
    pub temperature: Option<f64>,
    /// Choose only among the likeliest tokens that together have this probability.
    pub top_p: Option<f64>,
    /// Makes replies repeatable.
    pub seed: Option<u64>,
    /// Any other options, by the server's own names for them.
    pub model_option: Vec<(String, Value)>,
    /// Take a tool call that the model wrote as text for a real one. It still needs approval.
    pub recover_calls: bool,
    /// Turns off the `recover_calls` of the options that these are laid [over](crate::Options::over).
    #[serde(skip_serializing_if = "Not::not")]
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
