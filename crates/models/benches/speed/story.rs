//! The conversations that are timed.

use countersign::protocol::message::{AssistantMessage, FunctionCall, ToolMessage};
use countersign::protocol::{Message, ToolCall, ToolDefinition};
use serde_json::json;

/// About 120 tokens.
pub(crate) const PARAGRAPH: &str = "The town lies where a slow river meets the sea. Its harbour \
    dries out at low tide, so the fishing boats leave before dawn and come back with the evening \
    flood. Behind the quay stand a rope works, two bakeries and a school with one bell. In winter \
    the road over the hill is often closed, and the post arrives by water. Most families keep a \
    garden, a few hens and an opinion about the weather. Visitors come in August for the regatta, \
    stay a week, and ask why the church clock runs ten minutes fast. Nobody has ever told them. ";

/// They come to about 2,000 tokens.
pub(crate) const TURNS: usize = 15;

/// `turns` paragraphs with a short answer to each, and then `request`.
pub(crate) fn chat(turns: usize, request: &str) -> Vec<Message> {
    let earlier = (0..turns).flat_map(|turn| {
        let answer = Message::assistant(format!("a{turn}"), "That sounds like a quiet place.");
        [Message::user(format!("u{turn}"), PARAGRAPH), answer]
    });
    earlier.chain([Message::user("last", request)]).collect()
}

pub(crate) fn tools() -> Vec<ToolDefinition> {
    let schema = json!({
        "type": "object",
        "properties": {"path": {"type": "string"}, "content": {"type": "string"}},
        "required": ["path", "content"],
    });
    let description = "Create or replace a text file. The path is relative.";
    vec![ToolDefinition::new("write_file", description).parameters(schema)]
}

/// It ends with a call, since after nothing but talk the model goes on talking.
pub(crate) fn long_chat() -> Vec<Message> {
    let saving = [
        call("earlier", r#"{"path": "event.txt", "content": "regatta"}"#),
        result("earlier"),
        Message::assistant("saved", "I created event.txt."),
    ];
    [chat(TURNS, "Create event.txt with the word regatta."), saving.into()].concat()
}

pub(crate) fn call(id: &str, arguments: &str) -> Message {
    let call = ToolCall::new(id, FunctionCall::new("write_file", arguments));
    Message::Assistant(AssistantMessage::new(format!("{id}-call")).tool_calls(vec![call]))
}

pub(crate) fn result(id: &str) -> Message {
    Message::Tool(ToolMessage::new(format!("{id}-result"), id, "Written."))
}
