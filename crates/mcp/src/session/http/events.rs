//! A server's event streams, on their way through the sanitizer to rmcp.

use std::future::ready;

use countersign::protocol::LineTooLong;
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use reqwest::Response;
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_client::SseError;
use serde_json::json;
use sse_stream::Sse;

use super::sse::Decoder;
use crate::session::sanitizer::{Sanitizer, unread};

/// A server that asks for no wait before resuming must not keep us busy.
const LEAST_RETRY_MS: u64 = 50;

pub(super) type Events = BoxStream<'static, Result<Sse, SseError>>;

/// The events that answer a request. Where they stop for good, an error that says why stands in
/// for the answer, since rmcp would give no reason.
pub(super) fn answering(id: RequestId, response: Response, sanitizer: &Sanitizer) -> Events {
    let overflow = sanitizer.overflow(&id);
    let mut can_resume = false;
    let then_the_end = of(response, sanitizer).map(Some).chain(stream::once(ready(None)));
    let explained = then_the_end.filter_map(move |item| {
        let stand_in = |data: String| Some(Ok(Sse::default().data(data)));
        ready(match item {
            Some(Ok(event)) => {
                can_resume |= event.id.is_some();
                Some(Ok(event))
            }
            Some(Err(error)) if is_too_large(&error) => stand_in(overflow.clone()),
            _ if can_resume => item,
            _ => stand_in(unread(json!(id), "the connection closed")),
        })
    });
    explained.boxed()
}

/// The events of a response. They end at the first error.
pub(super) fn of(response: Response, sanitizer: &Sanitizer) -> Events {
    let start = Some((response, Decoder::new(sanitizer.most_bytes())));
    let batches = stream::unfold(start, |state| async {
        let (mut response, mut decoder) = state?;
        let mut events = Vec::new();
        let pushed = match response.chunk().await.transpose()? {
            Ok(chunk) => decoder.push(&chunk, &mut events).map_err(|it| SseError::Body(it.into())),
            Err(error) => Err(SseError::Body(error.without_url().into())),
        };
        let next = pushed.is_ok().then_some((response, decoder));
        Some((stream::iter(events.into_iter().map(Ok).chain(pushed.err().map(Err))), next))
    });
    sanitized(batches.flatten().boxed(), sanitizer)
}

pub(super) fn is_too_large(error: &SseError) -> bool {
    matches!(error, SseError::Body(cause) if cause.is::<LineTooLong>())
}

fn sanitized(events: Events, sanitizer: &Sanitizer) -> Events {
    let sanitizer = sanitizer.clone();
    let pass = move |event: Sse| Sse {
        data: event.data.map(|data| sanitizer.sanitize(data.as_bytes())),
        retry: event.retry.map(|wait| wait.max(LEAST_RETRY_MS)),
        ..event
    };
    events.map_ok(pass).boxed()
}

#[cfg(test)]
mod tests {
    use countersign::protocol::Limits;

    use super::*;

    #[tokio::test]
    async fn only_too_short_a_wait_before_resuming_is_changed() {
        let asked = [None, Some(0), Some(3000)].map(|retry| Ok(Sse { retry, ..Sse::default() }));
        let events = sanitized(stream::iter(asked).boxed(), &Sanitizer::new(&Limits::new()));
        let waits: Vec<_> = events.map(|event| event.unwrap().retry).collect().await;
        assert_eq!(waits, [None, Some(LEAST_RETRY_MS), Some(3000)]);
    }
}
