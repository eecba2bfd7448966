//! Why a run could not be fetched.

use std::fmt;
use std::time::Duration;

use countersign::protocol::Limit;
use reqwest::StatusCode;

/// A failed request to a [`RemoteAgent`](crate::RemoteAgent).
///
/// Its message has the URL, the status and the start of the body, with credentials hidden.
#[derive(Debug, Clone)]
pub struct RequestError {
    pub(super) url: String,
    pub(super) problem: Problem,
    pub(super) reply: Option<(StatusCode, String)>,
}

#[derive(Debug, Clone)]
pub(super) enum Problem {
    Unreachable(String),
    NoReply(String),
    Silent(Duration),
    Refused,
    Redirected(String),
    NotEvents(String),
    Compressed(&'static str),
    NoEvents,
    Cut(String),
    TooLarge(usize),
    Undecodable(String),
}

impl RequestError {
    /// The HTTP status of the reply, if there was one.
    pub fn status(&self) -> Option<u16> {
        self.reply.as_ref().map(|(status, _)| status.as_u16())
    }

    fn advice(&self) -> String {
        let advice = match (&self.problem, self.status()) {
            (Problem::Unreachable(_), _) => "check the URL, and that the agent is running",
            (Problem::Redirected(_), _) => "if you trust that address, use it as the URL",
            (Problem::Refused, Some(401 | 403)) => "check the token and the headers",
            (Problem::Refused, Some(404 | 405)) | (Problem::NotEvents(_), _) => {
                "check that the URL is that of an AG-UI endpoint"
            }
            (Problem::Compressed(_), _) => "turn compression off for this endpoint",
            (Problem::TooLarge(_), _) => return Limit::Frame.advice(),
            (Problem::Refused, Some(429 | 502..=504)) => "try again later",
            (Problem::Refused | Problem::NoEvents | Problem::Undecodable(_), _) => {
                "look at the agent's log"
            }
            (Problem::NoReply(_) | Problem::Silent(_) | Problem::Cut(_), _) => {
                "it may have acted already, so check before you retry"
            }
        };
        advice.to_owned()
    }
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the agent at {} ", self.url)?;
        match &self.problem {
            Problem::Unreachable(cause) => write!(f, "cannot be reached: {cause}"),
            Problem::NoReply(cause) => write!(f, "gave no reply: {cause}"),
            Problem::Silent(time) => write!(f, "sent nothing for {time:?}"),
            Problem::Refused => write!(f, "refused the run"),
            Problem::Redirected(to) => write!(f, "redirects to {to}, which was not followed"),
            Problem::NotEvents(kind) => write!(f, "sent {kind} instead of events"),
            Problem::Compressed(coding) => write!(f, "compressed its reply as {coding}"),
            Problem::NoEvents => write!(f, "sent no events"),
            Problem::Cut(cause) => write!(f, "broke off its reply: {cause}"),
            Problem::TooLarge(most) => {
                write!(f, "sent an event over the frame limit of {most} bytes")
            }
            Problem::Undecodable(cause) => write!(f, "sent a reply that cannot be read: {cause}"),
        }?;
        match &self.reply {
            Some((status, body)) if body.is_empty() => write!(f, " (HTTP {status}, empty body)")?,
            Some((status, body)) => write!(f, " (HTTP {status}, body: {body})")?,
            None => {}
        }
        write!(f, "; {}", self.advice())
    }
}

impl std::error::Error for RequestError {}
