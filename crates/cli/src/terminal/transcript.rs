//! A thread's messages, as a person reads them.

use std::collections::HashMap;

use console::style;
use countersign::protocol::{Content, ContentPart, Message};

use crate::{output, visible};

/// The messages for a person. A call or a result takes one line, so it may be shortened.
pub(crate) fn transcript(messages: &[Message]) -> String {
    let aside = |text: String| {
        let line = visible::exact(&output::shortened(&text, output::width()));
        style(line).dim().to_string()
    };
    // With a margin on every line, no text can pose as someone else's.
    let said = |first: &str, text: &str| {
        format!("{first}{}", visible::prose(text.trim_end()).replace('\n', "\n  "))
    };
    let (mut lines, mut tools) = (Vec::new(), HashMap::new());
    for message in messages {
        match message {
            Message::User(user) => {
                lines.push(style(said("> ", &user.content.text())).bold().to_string());
                if let Content::Parts(parts) = &user.content {
                    let images = parts.iter().filter(|part| matches!(part, ContentPart::Image(_)));
                    lines.extend(images.map(|_| style("  [image]").dim().to_string()));
                }
            }
            Message::Assistant(reply) => {
                let text = reply.content.as_deref().filter(|text| !text.trim().is_empty());
                lines.extend(text.map(|text| said("  ", text)));
                for (id, call) in reply.tool_calls.iter().flatten().map(|it| (&it.id, &it.function))
                {
                    tools.insert(id, call.name.as_str());
                    lines.push(aside(format!("→ {} {}", call.name, call.arguments)));
                }
            }
            Message::Tool(result) => {
                let tool = tools.get(&result.tool_call_id).unwrap_or(&"a tool");
                lines.push(aside(format!("← {tool}: {}", result.content.text())));
            }
            _ => {}
        }
    }
    lines.join("\n")
}
