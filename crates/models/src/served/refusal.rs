//! What a server means when it says no.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

use super::error::ServerError;
use super::raw::Raw;

/// A refusal may be overcome by asking again, which an error cannot.
pub(super) type Answer<T> = Result<Result<T, Refusal>, ServerError>;

pub(super) struct Refusal {
    /// 200 for an error within the reply.
    pub(super) status: StatusCode,
    /// The server's own words, which may hold anything.
    pub(super) said: String,
    pub(super) retry_after: Option<Duration>,
}

/// No two servers share error codes, so most of these are told by their words.
#[derive(PartialEq, Eq)]
pub(super) enum Cause {
    Busy,
    TooLong,
    NoTools,
    NoImages,
    RolesMustAlternate,
    NotFound,
    Other,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let retry_after = headers.get(RETRY_AFTER).and_then(|it| delay(it.to_str().ok()?.trim()));
        Self { status, retry_after, ..Self::within_reply(body) }
    }

    pub(super) fn within_reply(text: &str) -> Self {
        let said = match Raw::split(text.trim()) {
            Some((json, "")) => words(json),
            _ => text.to_owned(),
        };
        Self { status: StatusCode::OK, said, retry_after: None }
    }

    pub(super) fn cause(&self) -> Cause {
        let says = |any: &[&str]| self.says(any);
        match self.status.as_u16() {
            // No wait fixes an empty account.
            429 if says(&["billing"]) => Cause::Other,
            429 | 503 => Cause::Busy,
            401 | 403 => Cause::Other,
            _ if says(&["context", "model length"])
                && says(&[
                    "exceed",
                    "maximum",
                    "overflow",
                    "greater than",
                    "larger than",
                    "longer than",
                    "too long",
                ])
                && !says(&["deadline"]) =>
            {
                Cause::TooLong
            }
            _ if says(&["does not support tools"]) => Cause::NoTools,
            _ if says(&["image input", "support images", "not a multimodal"]) => Cause::NoImages,
            _ if says(&["must alternate"]) => Cause::RolesMustAlternate,
            404 => Cause::NotFound,
            _ if says(&["model"]) && says(&["not found", "not exist", "invalid model"]) => {
                Cause::NotFound
            }
            _ => Cause::Other,
        }
    }

    /// Whether something in the request may be at fault. Servers answer bad input with 500 too.
    pub(super) fn may_be_about_content(&self) -> bool {
        matches!(self.status.as_u16(), 200 | 400 | 413 | 415 | 422 | 500 | 501)
    }

    pub(super) fn says(&self, any: &[&str]) -> bool {
        let said = self.said.to_lowercase();
        any.iter().any(|words| said.contains(words))
    }

    /// The size of the context, where llama.cpp, vLLM or OpenAI name it.
    pub(super) fn context_size(&self) -> Option<usize> {
        ["available context size (", "max context size (", "maximum context length is "]
            .iter()
            .find_map(|before| {
                let (_, rest) = self.said.split_once(before)?;
                rest.split(|c: char| !c.is_ascii_digit())
                    .next()?
                    .parse()
                    .ok()
                    .filter(|&size| size > 0)
            })
    }
}

/// Whether a value in a reply reports a failure.
pub(super) fn is_error(json: &str) -> bool {
    let Some((frame, _)) = json.contains(r#""error""#).then(|| Raw::split(json)).flatten() else {
        return false;
    };
    let members = frame.members();
    let is_blank = |error: Raw<'_>| matches!(error.text(), r#""""# | "false" | "{}");
    members.get("error").is_some_and(|error| !is_blank(error))
        || members.string("object").is_some_and(|kind| kind == "error")
}

/// The message in an error of any shape, or else all of it.
pub(super) fn words(mut error: Raw<'_>) -> String {
    for _ in 0..3 {
        let members = error.members();
        error =
            ["message", "error", "detail"].iter().find_map(|it| members.get(it)).unwrap_or(error);
    }
    error.parse().unwrap_or_else(|| error.text().to_owned())
}

/// Seconds, or a date.
fn delay(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(header).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}
