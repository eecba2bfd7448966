//! A server's event streams, on their way through the screen to rmcp.

use std::future::ready;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryStreamExt};
use reqwest::Response;
use rmcp::model::RequestId;
use rmcp::transport::streamable_http_client::SseError;
use serde_json::json;
use sse_stream::{Sse, SseStream};

use crate::session::screen::{Screen, unread};

/// A server that asks for no wait before resuming must not keep us busy.
const LEAST_RETRY_MS: u64 = 50;

pub(super) type Events = BoxStream<'static, Result<Sse, SseError>>;

/// The events that answer a request. Where they stop for good, an error that says why stands in
/// for the answer, since rmcp would give no reason.
pub(super) fn answering(id: RequestId, response: Response, screen: &Screen) -> Events {
    let (most_bytes, overflow) = (screen.most_bytes(), screen.overflow(&id));
    let since_event = Arc::new(AtomicUsize::new(0));
    let adding = since_event.clone();
    let chunks = (response.bytes_stream())
        .try_take_while(move |it| ready(Ok(adding.fetch_add(it.len(), Relaxed) <= most_bytes)));
    let events = screened(SseStream::from_bytes_stream(chunks).boxed(), screen);

    let mut can_resume = false;
    let then_the_end = events.map(Some).chain(stream::once(ready(None)));
    let explained = then_the_end.filter_map(move |item| {
        let stand_in = |data: String| Some(Ok(Sse::default().data(data)));
        ready(match item {
            Some(Ok(event)) => {
                since_event.store(0, Relaxed);
                can_resume |= event.id.is_some();
                Some(Ok(event))
            }
            None if since_event.load(Relaxed) > most_bytes => stand_in(overflow.clone()),
            _ if can_resume => item,
            None | Some(Err(SseError::Body(_))) => {
                stand_in(unread(json!(id), "the connection closed"))
            }
            Some(Err(error)) => {
                stand_in(unread(json!(id), &format!("its events cannot be read: {error}")))
            }
        })
    });
    explained.boxed()
}

pub(super) fn screened(events: Events, screen: &Screen) -> Events {
    let screen = screen.clone();
    let pass = move |event: Sse| Sse {
        data: event.data.map(|data| screen.pass(data.as_bytes())),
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
        let events = screened(stream::iter(asked).boxed(), &Screen::new(&Limits::new()));
        let waits: Vec<_> = events.map(|event| event.unwrap().retry).collect().await;
        assert_eq!(waits, [None, Some(LEAST_RETRY_MS), Some(3000)]);
    }
}
