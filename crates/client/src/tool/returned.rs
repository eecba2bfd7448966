//! What a tool returns, as AG-UI content.

use std::any::Any;

use countersign_protocol::{Content, ContentPart};
use serde::Serialize;
use serde_json::Value;

use crate::BoxError;

/// Awaits a tool's work. Parts are known by their Rust type and never by their JSON, so data that
/// a tool passes on cannot pose as an image at an address of its choice.
pub(super) async fn content<R: Serialize, F>(work: F) -> Result<Content, BoxError>
where
    F: Future<Output = Result<R, BoxError>> + 'static,
{
    let mut returned = work.await;
    let any = as_any::<F>(&mut returned);
    let parts = take::<Content>(any).or_else(|| take::<ContentPart>(any));
    if let Some(content) = parts.or_else(|| take::<Vec<ContentPart>>(any)) {
        return Ok(content);
    }
    Ok(match serde_json::to_value(returned?) {
        Ok(value) => json_content(value),
        // It has had its effect. A model that heard of a failure might call it again.
        Err(error) => format!("The tool ran, but its result cannot be shown: {error}").into(),
    })
}

/// A string is text, and any other value is JSON.
pub(crate) fn json_content(value: Value) -> Content {
    match value {
        Value::String(text) => text.into(),
        other => ContentPart::json(other.to_string()).into(),
    }
}

/// By way of the future, so that a tool's result type needs no `'static` bound of its own.
fn as_any<F: Future + 'static>(output: &mut F::Output) -> &mut dyn Any {
    output
}

fn take<T: Into<Content> + 'static>(returned: &mut dyn Any) -> Option<Content> {
    let returned = returned.downcast_mut::<Result<T, BoxError>>().filter(|it| it.is_ok())?;
    std::mem::replace(returned, Err("taken".into())).ok().map(Into::into)
}
