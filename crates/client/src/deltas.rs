//! Joining the deltas of one message or call.

use countersign_protocol::Event;

/// Appends `next` to `last` if it only continues it, and gives the bytes that this added.
pub(crate) fn join(last: &mut Event, next: &Event) -> Option<usize> {
    macro_rules! join {
        ($($kind:ident by $id:ident),*) => {
            match (last, next) {
                $((Event::$kind(last), Event::$kind(next))
                    if last.$id == next.$id && next.metadata.is_none() =>
                {
                    last.delta.push_str(&next.delta);
                    Some(next.delta.len())
                })*
                _ => None,
            }
        };
    }
    join!(
        TextMessageContent by message_id,
        ReasoningMessageContent by message_id,
        ToolCallArgs by tool_call_id
    )
}
