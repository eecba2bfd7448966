//! One run: the request, and the reply as frames.

use std::time::Duration;

use countersign::protocol::{DecodeError, Decoder, Format, Frame, Object, RunAgentInput};
use countersign_io::{Secrets, address};
use futures::Stream;
use reqwest::Response;
use reqwest::header::{ACCEPT, CONTENT_ENCODING, CONTENT_TYPE, LOCATION};
use tokio::time::{sleep, timeout};
use url::Url;

use super::error::{Problem, RequestError};
use super::{error_frames, naming, result_parts};
use crate::cause::with_causes;

/// Enough to ride out a server that is restarting, and too little to hide one that is down.
const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(800)];
/// How long the body of a reply that is already a failure is waited for.
const ERROR_BODY_TIMEOUT: Duration = Duration::from_secs(2);
/// This many bytes of a body show whether it is SSE.
const TELLS_FORMAT: usize = 16;
/// How many bytes of a reply an error quotes.
const QUOTED: usize = 400;
/// Servers also put words such as `none` in `Content-Encoding`, which change nothing.
const COMPRESSIONS: [&str; 4] = ["br", "deflate", "gzip", "zstd"];

/// Where runs are sent, and how.
pub(super) struct Target {
    pub(super) http: reqwest::Client,
    pub(super) url: Url,
    pub(super) secrets: Secrets,
    pub(super) idle_timeout: Duration,
    pub(super) frame_limit: usize,
}

impl Target {
    pub(super) fn run(
        &self,
        mut input: RunAgentInput,
    ) -> impl Stream<Item = Result<Frame, RequestError>> {
        async_stream::try_stream! {
            let mut response = self.send(request_body(&mut input), None).await?;
            let mut notice = None;
            if result_parts::may_be_refused(response.status()) && result_parts::describe(&mut input) {
                notice = Some(result_parts::notice(response.status()));
                response = self.send(request_body(&mut input), None).await?;
            }
            let mut reply = Reply::new(self, response);
            let mut decoder = Decoder::new(reply.format().await?).limit(self.frame_limit);
            let mut frames = Vec::new();
            let mut had_frames = false;
            loop {
                let bytes = reply.read().await?;
                let decoded = match &bytes {
                    Some(bytes) => decoder.push(bytes.as_ref(), |frame| frames.push(frame)),
                    None => decoder.finish(|frame| frames.push(frame)),
                };
                for frame in frames.drain(..) {
                    had_frames = true;
                    let notice = notice.take().filter(|_| result_parts::starts_run(&frame));
                    yield error_frames::without_credentials(frame, &self.secrets);
                    if let Some(notice) = notice {
                        yield notice;
                    }
                }
                decoded.map_err(|error| reply.fail(undecodable(&error)))?;
                if bytes.is_none() {
                    break;
                }
            }
            if !had_frames {
                Err(reply.fail(Problem::NoEvents))?;
            }
        }
    }

    pub(super) async fn send(
        &self,
        body: Vec<u8>,
        accept: Option<&str>,
    ) -> Result<Response, RequestError> {
        let mut delays = RETRY_DELAYS.into_iter();
        loop {
            let mut request = self.http.post(self.url.clone()).body(body.clone());
            if let Some(accept) = accept {
                request = request.header(ACCEPT, accept);
            }
            let error = match timeout(self.idle_timeout, request.send()).await {
                Ok(Ok(response)) => return Ok(response),
                Ok(Err(error)) => error,
                Err(_) => return Err(self.fail(Problem::Silent(self.idle_timeout))),
            };
            // Only a request that never had a connection is certain not to have been acted on.
            if !error.is_connect() {
                return Err(self.fail(Problem::NoReply(cause(error))));
            }
            match delays.next().filter(|_| !error.is_timeout()) {
                Some(delay) => sleep(delay).await,
                None => return Err(self.fail(Problem::Unreachable(cause(error)))),
            }
        }
    }

    fn fail(&self, problem: Problem) -> RequestError {
        RequestError { url: naming::shown(&self.url, &self.secrets), problem, reply: None }
    }
}

/// A response that remembers how its body began.
pub(super) struct Reply<'a> {
    target: &'a Target,
    response: Response,
    start: Vec<u8>,
    /// What was read to tell the format, and is still to be given out.
    ahead: Vec<u8>,
}

impl<'a> Reply<'a> {
    pub(super) fn new(target: &'a Target, response: Response) -> Self {
        Self { target, response, start: Vec::new(), ahead: Vec::new() }
    }

    /// The format of the events, or why there are none.
    async fn format(&mut self) -> Result<Format, RequestError> {
        let status = self.response.status();
        let header = |name| self.response.headers().get(name)?.to_str().ok();
        let quote = |text: &str| self.target.secrets.quote(text.as_bytes(), QUOTED);
        let location = header(LOCATION).and_then(|to| self.response.url().join(to).ok());
        let coding = header(CONTENT_ENCODING).unwrap_or_default().to_ascii_lowercase();
        let compression = COMPRESSIONS.into_iter().find(|name| coding.contains(name));
        if let Some(name) = compression.filter(|_| status.is_success()) {
            return Err(self.target.fail(Problem::Compressed(name)));
        }
        let problem = match (location, header(CONTENT_TYPE)) {
            (Some(to), _) if status.is_redirection() => {
                Problem::Redirected(quote(&address::public(&to)))
            }
            _ if !status.is_success() => Problem::Refused,
            (_, None) => Problem::NotEvents("a reply with no Content-Type".to_owned()),
            (_, Some(content_type)) => match Format::from_content_type(content_type) {
                Some(format) => return Ok(format),
                None => Problem::NotEvents(quote(content_type)),
            },
        };
        if matches!(problem, Problem::NotEvents(_)) && self.looks_like_sse().await {
            return Ok(Format::Sse);
        }
        let read_start =
            async { while self.room() > 0 && matches!(self.read().await, Ok(Some(_))) {} };
        // The error is the same with less of the body.
        let _ = timeout(ERROR_BODY_TIMEOUT, read_start).await;
        Err(self.fail(problem))
    }

    /// Servers often leave their framework's default `Content-Type` on a stream.
    async fn looks_like_sse(&mut self) -> bool {
        let mut ahead = Vec::new();
        while ahead.len() < TELLS_FORMAT
            && Format::recognize(&ahead).is_none()
            && let Ok(Ok(Some(bytes))) = timeout(ERROR_BODY_TIMEOUT, self.read()).await
        {
            ahead.extend_from_slice(bytes.as_ref());
        }
        let is_sse = Format::recognize(&ahead) == Some(Format::Sse);
        self.ahead = ahead;
        is_sse
    }

    pub(super) async fn read(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>, RequestError> {
        if !self.ahead.is_empty() {
            return Ok(Some(std::mem::take(&mut self.ahead).into()));
        }
        let patience = self.target.idle_timeout;
        let bytes = timeout(patience, self.response.chunk())
            .await
            .map_err(|_| self.fail(Problem::Silent(patience)))?
            .map_err(|error| self.fail(Problem::Cut(cause(error))))?;
        if let Some(bytes) = &bytes {
            let room = self.room();
            self.start.extend(bytes.iter().take(room));
        }
        Ok(bytes)
    }

    fn room(&self) -> usize {
        self.target.secrets.bytes_needed(QUOTED) - self.start.len()
    }

    fn fail(&self, problem: Problem) -> RequestError {
        let start = self.target.secrets.quote(&self.start, QUOTED);
        RequestError { reply: Some((self.response.status(), start)), ..self.target.fail(problem) }
    }
}

fn request_body(input: &mut RunAgentInput) -> Vec<u8> {
    // Empty means the same as absent, but some servers refuse an input that lacks these.
    input.tools.get_or_insert_default();
    input.context.get_or_insert_default();
    input.state.get_or_insert(Object::new().into());
    input.forwarded_props.get_or_insert(Object::new().into());
    serde_json::to_vec(input).expect("an input's keys are all strings")
}

fn undecodable(error: &DecodeError) -> Problem {
    match error {
        DecodeError::Truncated => Problem::Cut("it ends in the middle of an event".to_owned()),
        DecodeError::TooLarge { limit, .. } => Problem::TooLarge(*limit),
        other => Problem::Undecodable(other.to_string()),
    }
}

/// The error's own text says little, and has the URL with its query.
fn cause(error: reqwest::Error) -> String {
    let error: &dyn std::error::Error = &error.without_url();
    with_causes(error.source().unwrap_or(error))
}
