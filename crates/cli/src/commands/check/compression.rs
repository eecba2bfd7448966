//! An endpoint's reply that has a `Content-Encoding`.

use countersign::BoxError;
use countersign_http::RawReply;
use futures::TryStreamExt;

use crate::coding::Decoder;

/// A few bytes can stand for very many, so little is decoded at a time.
const STEP: usize = 64;

/// A stream that is compressed unasked is an error, since not every client can read it.
pub(super) fn undo(mut reply: RawReply, was_asked_for: bool) -> Result<RawReply, BoxError> {
    let codings = reply.headers.iter().filter(|(name, _)| name == "content-encoding");
    let coding = Vec::from_iter(codings.map(|(_, value)| value.as_str())).join(", ");
    let is_stream = reply.status < 300;
    let refuse = |rest: &str| Err(format!("the reply is compressed as {coding:?}, {rest}").into());
    let mut decoder = match Decoder::new(Some(&coding), Vec::new()) {
        Ok(Decoder::Plain(_)) => return Ok(reply),
        Ok(decoder) if was_asked_for || !is_stream => decoder,
        Ok(_) => {
            return refuse(&format!(
                "which was not asked for; turn that off, or add --header 'Accept-Encoding: {coding}'"
            ));
        }
        Err(_) if is_stream && coding.eq_ignore_ascii_case("zstd") => {
            return refuse("and not gzip, deflate or br; turn that off");
        }
        // Servers also put words such as `utf-8` there, which change nothing.
        Err(_) => return Ok(reply),
    };
    let mut body = reply.body;
    reply.body = Box::pin(async_stream::try_stream! {
        while let Some(bytes) = body.try_next().await? {
            for step in bytes.chunks(STEP) {
                let explain = |error| format!("it is not compressed as its headers say: {error}");
                decoder.push(step).map_err(explain)?;
                yield std::mem::take(decoder.out());
            }
        }
    });
    Ok(reply)
}
