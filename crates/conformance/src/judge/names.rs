//! Names that a producer makes up.

use countersign::protocol::{Content, ContentPart, Event, Message, PartSource};

use crate::findings::Breach;

pub(super) fn check(event: &Event, found: &mut Vec<Breach>) {
    for (key, value) in event.metadata().into_iter().flatten() {
        let (rule, problem) = match key.as_str() {
            "ag-ui" => ("metadata-reserved", "is the protocol's own"),
            // An object under a bare key is taken for a vendor's namespace.
            _ if has_prefix(key) || value.is_object() => continue,
            _ => ("metadata-unprefixed", "has no prefix"),
        };
        let pointer = format!("/metadata/{}", key.replace('~', "~0"));
        found.push(Breach::new(rule, format!("the metadata key {key:?} {problem}")).at(pointer));
    }
    match event {
        Event::Custom(custom) if !has_prefix(&custom.name) => {
            let message = format!("the CUSTOM name {:?} has no prefix", custom.name);
            found.push(Breach::new("custom-unprefixed", message).at("/name"));
        }
        Event::ToolCallResult(result) => providers(&result.content, None, found),
        Event::MessagesSnapshot(snapshot) => {
            for (index, message) in snapshot.messages.iter().enumerate() {
                match message {
                    Message::User(message) => providers(&message.content, Some(index), found),
                    Message::Tool(message) => providers(&message.content, Some(index), found),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// The specification fixes no separator, so any of the usual ones counts.
fn has_prefix(name: &str) -> bool {
    name.contains(['.', ':', '/', '_', '-'])
}

fn providers(content: &Content, message: Option<usize>, found: &mut Vec<Breach>) {
    use ContentPart::{Audio, Document, Image, Video};
    let Content::Parts(parts) = content else { return };
    for (index, part) in parts.iter().enumerate() {
        if let Image(media) | Audio(media) | Video(media) | Document(media) = part
            && let PartSource::File(file) = &media.source
            && let Some(provider) = &file.provider
            && provider.contains(char::is_uppercase)
        {
            let holder = message.map(|index| format!("/messages/{index}")).unwrap_or_default();
            let breach =
                Breach::new("provider-case", format!("the provider {provider:?} has capitals"));
            found.push(breach.at(format!("{holder}/content/{index}/source/provider")));
        }
    }
}
