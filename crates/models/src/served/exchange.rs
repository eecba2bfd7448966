//! One reply: ask until the server takes the request, then read what it says.

use countersign::{BoxError, ModelRequest, Piece};
use futures::Stream;
use reqwest::Response;
use serde_json::Value;

use super::attempt::{Attempt, Next};
use super::error::{Problem, ServerError};
use super::frames::{Frame, Frames};
use super::raw::Raw;
use super::refusal::{self, Answer, Refusal};
use super::reply::Reply;
use super::{ServedModel, Server, is_relayed};
use crate::short_name;

const RELAYED: &str = "Ollama ran this model on another machine, which its name does not show.";

/// With a `schema`, the server is asked to hold the whole reply to it.
pub(super) fn run(
    model: &ServedModel,
    whole: &ModelRequest,
    schema: Option<&Value>,
) -> impl Stream<Item = Result<Piece, BoxError>> {
    async_stream::try_stream! {
        let server = &model.server;
        let mut attempt = Attempt::first(model, whole, schema).await?;
        let (mut incoming, first) = loop {
            let refusal = match Incoming::open(server, &mut attempt).await? {
                Ok(opened) => break opened,
                Err(refusal) => refusal,
            };
            if let Next::Wait(delay) = attempt.after(&refusal).await? {
                if !delay.is_zero() {
                    yield Piece::Notice(format!(
                        "The server is busy ({}). Trying again in {} s.",
                        refusal.status,
                        delay.as_secs_f64().ceil()
                    ));
                }
                tokio::time::sleep(delay).await;
            }
        };
        for notice in attempt.accepted() {
            yield Piece::Notice(notice);
        }

        let name = model.name().unwrap_or_default();
        let mut reply = Reply::new(attempt.tools(), model.options.recover_calls);
        let mut next = Ok(Some(first));
        let outcome = loop {
            let read = match next {
                Ok(Some(frame)) => read(server, &frame, &mut reply),
                Ok(None) if reply.has_ended() => break Ok(()),
                Ok(None) => Err(server.fail(Problem::Cut("it has no ending".into()))),
                Err(error) => Err(error),
            };
            if reply.was_relayed && model.options.is_local_only {
                Err(server.fail(Problem::RanElsewhere(server.quote(name))))?;
            }
            for piece in reply.drain() {
                yield piece;
            }
            if read.is_err() || reply.is_closed() {
                break read;
            }
            next = incoming.next().await;
        };
        match outcome {
            Ok(()) => reply.finish(short_name(name), attempt.text_tokens()),
            Err(_) => reply.abandon(),
        }
        for piece in reply.drain() {
            yield piece;
        }
        if reply.was_relayed && !is_relayed(name) {
            yield Piece::Notice(RELAYED.to_owned());
        }
        outcome?;
        if let Some(value) = std::mem::take(&mut reply.echo).into_value(model.fingerprint(), whole) {
            yield Piece::EncryptedValue(value);
        }
        if reply.was_cut_before_its_answer() {
            Err(server.fail(Problem::Spent))?;
        }
    }
}

fn read(server: &Server, frame: &Frame, reply: &mut Reply<'_>) -> Result<(), ServerError> {
    if let Some(refusal) = refusal_in(frame) {
        return Err(server.refused(&refusal));
    }
    match frame {
        Frame::Done => reply.close(),
        Frame::Json(text) => {
            let (json, _) = Raw::split(text).ok_or_else(|| server.unexpected_reply(text))?;
            let gave_up = |said: String| server.refused(&Refusal::within_reply(&said));
            server.api.read(json, reply).map_err(gave_up)?;
        }
        Frame::Junk(text) | Frame::Error(text) => return Err(server.unexpected_reply(text)),
    }
    Ok(())
}

fn refusal_in(frame: &Frame) -> Option<Refusal> {
    match frame {
        Frame::Json(text) if refusal::is_error(text) => Some(Refusal::within_reply(text)),
        Frame::Error(text) => Some(Refusal::within_reply(text)),
        _ => None,
    }
}

/// A reply that is being received.
struct Incoming<'a> {
    server: &'a Server,
    /// Absent once it has ended.
    response: Option<Response>,
    frames: Frames,
    /// Reported after the frames that came before it.
    failure: Option<ServerError>,
}

impl<'a> Incoming<'a> {
    /// Sends a request and waits for the first frame, since some servers refuse only there.
    async fn open(server: &'a Server, attempt: &mut Attempt<'_>) -> Answer<(Self, Frame)> {
        let answer = match attempt.body().await? {
            Ok(body) => server.chat(body).await?,
            Err(refusal) => Err(refusal),
        };
        let response = match answer {
            Ok(response) => Some(response),
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut incoming =
            Self { server, response, frames: Frames::new(server.limits.clone()), failure: None };
        let first = incoming.next().await?.ok_or_else(|| server.unexpected_reply(""))?;
        Ok(refusal_in(&first).map_or(Ok((incoming, first)), Err))
    }

    async fn next(&mut self) -> Result<Option<Frame>, ServerError> {
        loop {
            if let Some(frame) = self.frames.pop() {
                return Ok(Some(frame));
            }
            let Some(response) = &mut self.response else {
                return self.failure.take().map_or(Ok(None), Err);
            };
            let bytes = self.server.read(response).await?;
            let decoded = match &bytes {
                Some(bytes) => self.frames.push(bytes.as_ref()),
                None => self.frames.finish(),
            };
            self.failure = decoded.err().map(|problem| self.server.fail(problem));
            if bytes.is_none() || self.failure.is_some() {
                self.response = None;
            }
        }
    }
}
