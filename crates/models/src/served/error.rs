//! Why a server could not be used.

use std::fmt;
use std::time::Duration;

use reqwest::StatusCode;

use super::api::ApiProfile;

/// How many models or tools a message names.
const MOST_LISTED: usize = 40;

/// Why a [`Server`](super::Server) could not be set up or did not answer. Its text says what to
/// do, and never holds a credential.
pub struct ServerError {
    /// Empty where the URL itself is at fault, since it may hold a password.
    pub(super) url: String,
    pub(super) facts: &'static ApiProfile,
    pub(super) problem: Problem,
}

/// Any text from the server has been through [`countersign_io::Secrets::quote`].
pub(super) enum Problem {
    Url(String),
    Tls(String),
    MissingKey(String),
    InvalidKey,
    NothingListening,
    Unreachable(String),
    Silent(Duration),
    Cut(String),
    TooLarge(String),
    /// What came is no part of the API.
    Strange(String),
    Refused(StatusCode, String),
    Busy {
        said: String,
        wait: Option<Duration>,
    },
    TooLong(String),
    /// The request was refused for as long as it had the document that is described here.
    Attachment {
        document: String,
        said: String,
    },
    /// The reply was cut off before any answer or call.
    Spent,
    NoSuchModel {
        name: String,
        models: Vec<String>,
    },
    NoSingleModel(Vec<String>),
    Relayed(String),
    /// A model that must run on this device is not shown to.
    NotLocal(String),
    /// Such a model's reply came from another machine.
    RanElsewhere(String),
}

impl fmt::Display for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { url, facts, problem } = self;
        let ApiProfile { example_url, how_to_start, how_to_add_a_model, .. } = facts;
        match problem {
            Problem::Url(why) => {
                write!(f, "the server's URL cannot be used ({why}); write it like {example_url}")
            }
            Problem::Tls(why) => write!(
                f,
                "cannot set up TLS: {why}; check that the system's root certificates are installed"
            ),
            Problem::MissingKey(variable) => write!(
                f,
                "the environment variable {variable} is unset or empty; set it to the key for {url}"
            ),
            Problem::InvalidKey => {
                write!(
                    f,
                    "the key for {url} cannot be sent; it must be visible ASCII, with no spaces"
                )
            }
            Problem::NothingListening => {
                write!(f, "nothing is listening at {url}; {how_to_start}, or correct the URL")
            }
            Problem::Unreachable(why) => {
                write!(f, "cannot reach {url}: {why}; check the URL and the network")
            }
            Problem::Silent(time) => write!(
                f,
                "{url} sent nothing for {} s; look at the server's log, and try again",
                time.as_secs_f64()
            ),
            Problem::Cut(why) => write!(
                f,
                "the reply from {url} broke off: {why}; look at the server's log, and try again"
            ),
            Problem::TooLarge(why) => write!(f, "the reply from {url} was refused: {why}"),
            Problem::Strange(what) => write!(
                f,
                "{url} did not answer as a model server does, but with {what}; check that the URL \
                 is like {example_url}"
            ),
            Problem::Refused(StatusCode::OK, said) => write!(f, "{url} reported an error: {said}"),
            Problem::Refused(status, said) => {
                write!(f, "{url} answered {status}")?;
                if !said.is_empty() {
                    write!(f, ": {}", said.trim_end_matches('.'))?;
                }
                match status.as_u16() {
                    300..=399 => write!(f, "; redirects are not followed, so give the final URL"),
                    401 | 403 => write!(f, "; check the key, or give one (--key-env)"),
                    404 | 405 => write!(f, "; check that the URL is like {example_url}"),
                    500.. => write!(f, "; look at the server's log"),
                    _ => Ok(()),
                }
            }
            Problem::Busy { said, wait } => match wait {
                Some(wait) => {
                    write!(f, "{url} is busy ({said}); try again in {} s", wait.as_secs())
                }
                None => write!(f, "{url} is still busy ({said}); try again later"),
            },
            Problem::TooLong(said) => write!(
                f,
                "the last message does not fit in the model's context, even with all else left \
                 out. {url} said: {}. Send a shorter message, or give the server a larger context",
                said.trim_end_matches('.')
            ),
            Problem::Attachment { document, said } => write!(
                f,
                "{url} refused the message with the attachment ({document}): {}. If its model \
                 reads no PDFs, attach the text, or choose another model",
                said.trim_end_matches('.')
            ),
            Problem::Spent => write!(
                f,
                "the model ran out of tokens before it gave an answer; raise the reply limit or \
                 the context size"
            ),
            Problem::NoSuchModel { models, .. } | Problem::NoSingleModel(models)
                if models.is_empty() =>
            {
                write!(f, "{url} has no models; {how_to_add_a_model}")
            }
            Problem::NoSuchModel { name, models } => write!(
                f,
                "{url} has no model {name:?}. It has {}. Name one of those, or {how_to_add_a_model}",
                listed(models)
            ),
            Problem::Relayed(name) => write!(
                f,
                "the only model at {url}, {name}, runs on another machine. To use it, name it \
                 (--model)"
            ),
            Problem::NotLocal(name) => write!(
                f,
                "{url} does not show that it runs {name} on this device, so nothing was sent. To \
                 send the conversation there anyway, name the server or the model again"
            ),
            Problem::RanElsewhere(name) => write!(
                f,
                "{url} ran {name} on another machine, though it had shown it as its own. The reply \
                 was dropped, and none of its calls ran; check the server, or choose another model"
            ),
            Problem::NoSingleModel(models) => {
                write!(
                    f,
                    "{url} has several models: {}. Name one of them (--model)",
                    listed(models)
                )
            }
        }
    }
}

impl fmt::Debug for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ServerError").field(&self.to_string()).finish()
    }
}

impl std::error::Error for ServerError {}

pub(super) fn listed(names: &[String]) -> String {
    match names.split_at_checked(MOST_LISTED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}
