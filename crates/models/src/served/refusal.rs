//! What a server means when it says no.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};

use super::error::ServerError;
use super::raw::Raw;

/// Ways to say that a prompt is too long which do not mention the context.
const TOO_LONG: &[&str] = &[
    "prompt is too long",
    "prompt too long",
    "input is too long",
    "exceeds the maximum number of tokens",
    "prompt token count",
    "maximum prompt length",
    "maximum allowed input length",
    "range of input length",
    "exceeded model token limit",
    "reduce the length of the messages",
    "`inputs` tokens",
];
const BEYOND: &[&str] =
    &["exceed", "maximum", "overflow", "greater than", "larger than", "longer than", "too long"];
const BEFORE_CONTEXT_SIZE: &[&str] = &[
    "available context size (",
    "max context size (",
    "maximum context length is ",
    "maximum prompt length is ",
    "maximum number of tokens allowed (",
    "maximum number of tokens allowed ",
    "too large for model with ",
    "model token limit: ",
    " tokens > ",
];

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
    NotFound,
    Other,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, headers: &HeaderMap, body: &str) -> Self {
        let retry_after = headers.get(RETRY_AFTER).and_then(|it| delay(it.to_str().ok()?.trim()));
        let said = Self::within_reply(body).said;
        Self { status, retry_after: retry_after.or_else(|| delay_in_words(&said)), said }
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
            // It is larger than all that the account may send in a minute, so no wait helps.
            413 | 429 if says(&["request too large for"]) => Cause::TooLong,
            // No wait fixes an empty account. But a passing limit may point to billing too.
            429 if says(&["billing"]) && self.retry_after.is_none() => Cause::Other,
            429 | 503 | 529 => Cause::Busy,
            401 | 403 => Cause::Other,
            _ if says(TOO_LONG) => Cause::TooLong,
            _ if says(&["context", "model length"]) && says(BEYOND) && !says(&["deadline"]) => {
                Cause::TooLong
            }
            _ if says(&["does not support tools"]) => Cause::NoTools,
            _ if says(&["image input", "support images", "not a multimodal"]) => Cause::NoImages,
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

    /// The size of the context, if the server names it.
    pub(super) fn context_size(&self) -> Option<usize> {
        self.number_after(BEFORE_CONTEXT_SIZE)
    }

    /// The number, above 0, that follows any of these words.
    pub(super) fn number_after(&self, any: &[&str]) -> Option<usize> {
        any.iter().find_map(|before| {
            let (_, rest) = self.said.split_once(before)?;
            let digits = rest.split(|c: char| !c.is_ascii_digit() && c != ',').next()?;
            digits.replace(',', "").parse().ok().filter(|&number| number > 0)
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
pub(super) fn words(error: Raw<'_>) -> String {
    let said = message(error);
    // OpenRouter's own message says only that its provider failed.
    let metadata = error.members().get("error").unwrap_or(error).members().get("metadata");
    let Some(raw) = metadata.and_then(|it| it.members().get("raw")) else { return said };
    let raw = raw.parse().unwrap_or_else(|| raw.text().to_owned());
    match Raw::split(raw.trim()) {
        Some((json, "")) => format!("{said}: {}", message(json)),
        _ => format!("{said}: {raw}"),
    }
}

fn message(error: Raw<'_>) -> String {
    // Gemini puts its error in a list.
    let first = error.items().first().and_then(|it| it.members().get("error"));
    let mut error = first.unwrap_or(error);
    for _ in 0..3 {
        let members = error.members();
        error =
            ["message", "error", "detail"].iter().find_map(|it| members.get(it)).unwrap_or(error);
    }
    error.parse().unwrap_or_else(|| error.text().to_owned())
}

/// Gemini sends no `Retry-After`, but ends with words like "Please retry in 3.5s."
fn delay_in_words(said: &str) -> Option<Duration> {
    let (_, rest) = said.split_once("retry in ").or_else(|| said.split_once("try again in "))?;
    let time = rest.split_whitespace().next()?.trim_end_matches('.');
    let (number, in_a_second) = match time.strip_suffix("ms") {
        Some(number) => (number, 1000.0),
        None => (time.strip_suffix('s')?, 1.0),
    };
    Duration::try_from_secs_f64(number.parse::<f64>().ok()? / in_a_second).ok()
}

/// Seconds, or a date.
fn delay(header: &str) -> Option<Duration> {
    if let Ok(seconds) = header.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = httpdate::parse_http_date(header).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}
