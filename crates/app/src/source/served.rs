//! A model on a server.

use std::env;

use countersign::BoxError;
use countersign::protocol::Limits;
use countersign_models::{ServedModel, Server};
use url::Url;

use super::with;
use crate::options::{ServerOptions, SourceOptions};

const KEY_VARIABLE: &str = "COUNTERSIGN_API_KEY";
/// A vendor's own variable is sent only to that vendor.
const VENDOR_KEYS: [(&str, &str); 2] =
    [("https://api.openai.com", "OPENAI_API_KEY"), ("https://ollama.com", "OLLAMA_API_KEY")];

/// A model on a server, which has not been contacted yet.
pub(super) struct Served {
    pub(super) model: ServedModel,
    pub(super) label: String,
}

impl Served {
    /// The model that the options name, or the server's only one. `None` if they name no server.
    pub(super) fn of(source: &SourceOptions, limits: Limits) -> Result<Option<Self>, BoxError> {
        let (options, name) = (&source.server, source.model.as_deref());
        let (server, url, kind) = match (&options.openai, &options.ollama) {
            (Some(url), _) => (Server::openai(url)?, url, "the server"),
            (None, Some(url)) => (Server::ollama(url)?, url, "Ollama"),
            (None, None) => return refuse_server_options(options).map(|()| None),
        };
        let mut server = server.limits(limits);
        let origin = Url::parse(url)?.origin().ascii_serialization();
        let is_set = |variable: &str| env::var_os(variable).is_some_and(|key| !key.is_empty());
        if let Some(variable) = options.key_env.as_deref().or_else(|| key_variable(&origin, is_set))
        {
            server = server.key_from_env(variable)?;
        }
        let model = name.map_or_else(|| server.only_model(), |name| server.model(name));
        Ok(Some(Self {
            model: tune(model, options),
            label: format!("{} on {kind} at {origin}", name.unwrap_or("the model")),
        }))
    }
}

pub(super) fn refuse_server_options(options: &ServerOptions) -> Result<(), BoxError> {
    let for_servers = [
        ("--key-env", options.key_env.is_some()),
        ("--top-p", options.top_p.is_some()),
        ("any --model-option but think", options.model_option.iter().any(|it| it.0 != "think")),
        ("--recover-calls", options.recover_calls),
    ];
    match for_servers.iter().find(|(_, is_given)| *is_given) {
        Some((option, _)) => Err(format!("{option} needs --openai or --ollama").into()),
        None => Ok(()),
    }
}

fn tune(mut model: ServedModel, options: &ServerOptions) -> ServedModel {
    model = with(model, options.context_size, ServedModel::context_size);
    model = with(model, options.reply_limit, ServedModel::reply_limit);
    model = with(model, options.temperature, ServedModel::temperature);
    model = with(model, options.top_p, ServedModel::top_p);
    model = with(model, options.seed, ServedModel::seed);
    let others = options.model_option.iter().cloned();
    model = others.fold(model, |model, (name, value)| model.option(name, value));
    model.recover_calls(options.recover_calls)
}

fn key_variable(origin: &str, is_set: impl Fn(&str) -> bool) -> Option<&'static str> {
    let vendor = VENDOR_KEYS.iter().find(|(its_origin, _)| *its_origin == origin);
    let mut usual = vendor.map(|&(_, variable)| variable).into_iter().chain([KEY_VARIABLE]);
    usual.find(|variable| is_set(variable))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn label(source: Value) -> Result<Option<String>, String> {
        let served = Served::of(&serde_json::from_value(source).unwrap(), Limits::new());
        served.map(|served| served.map(|it| it.label)).map_err(|error| error.to_string())
    }

    #[test]
    fn an_option_of_servers_is_not_ignored_without_one() {
        let error = label(json!({"server": {"top_p": 0.5}})).unwrap_err();
        assert_eq!(error, "--top-p needs --openai or --ollama");
    }

    #[test]
    fn a_vendors_key_goes_to_that_vendor_alone() {
        let vendors_only = |name: &str| name != KEY_VARIABLE;
        assert_eq!(key_variable("https://api.openai.com", |_| true), Some("OPENAI_API_KEY"));
        assert_eq!(key_variable("http://api.openai.com", vendors_only), None);
        assert_eq!(key_variable("https://api.openai.com.example", vendors_only), None);
        assert_eq!(key_variable("http://localhost", |_| true), Some(KEY_VARIABLE));
    }

    #[test]
    fn a_label_names_the_model_and_the_servers_origin() {
        assert_eq!(label(json!({"server": {"context_size": 512}})), Ok(None));
        let here = json!({"model": "small", "server": {"ollama": "http://localhost:1/api"}});
        assert_eq!(label(here).unwrap().unwrap(), "small on Ollama at http://localhost:1");
        let far = json!({"server": {"openai": "http://box.example/hunter2/v1"}});
        assert_eq!(label(far).unwrap().unwrap(), "the model on the server at http://box.example");
    }
}
