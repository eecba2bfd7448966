//! A history in the shape that both APIs take, and that chat templates accept.

use std::collections::VecDeque;
use std::mem;

use countersign::protocol::{Content, ContentPart, Message, Object, PartSource, ToolCallId};

const LEFT_OUT: &str = "\n[An attachment was left out, because you cannot be shown it.]";

#[derive(Default)]
pub(super) struct Prompt<'a> {
    pub(super) messages: Vec<PromptMessage<'a>>,
    /// Whether a message that the model has not yet replied to lost an attachment.
    pub(super) lost_media: bool,
}

#[derive(Default)]
pub(super) struct PromptMessage<'a> {
    pub(super) role: &'static str,
    pub(super) text: String,
    pub(super) images: Vec<Image<'a>>,
    /// Kept only for the calls of the current turn, where a model goes on from it.
    pub(super) reasoning: String,
    pub(super) calls: Vec<Call<'a>>,
    /// The call that this is the result of.
    pub(super) answers: Option<Call<'a>>,
}

#[cfg_attr(not(feature = "openai"), allow(dead_code, reason = "Ollama takes only the bytes"))]
pub(super) enum Image<'a> {
    Data { media_type: &'a str, base64: &'a str },
    Url(&'a str),
}

#[derive(Clone)]
pub(super) struct Call<'a> {
    /// Nine letters and digits, the one form that every template takes, and unique in the prompt.
    pub(super) id: String,
    pub(super) tool: &'a str,
    /// Always an object, since a server refuses a whole history over one that is not.
    pub(super) arguments: &'a str,
}

/// What a server or its model can take.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub(super) images: bool,
    pub(super) image_urls: bool,
    pub(super) tools: bool,
    /// Two messages in a row from the user, as there are after a run that failed.
    pub(super) repeated_roles: bool,
}

impl<'a> Prompt<'a> {
    pub(super) fn new(messages: &'a [Message], abilities: Abilities) -> Self {
        let mut prompt = Self::default();
        // Many templates take one system message, and only in front.
        let is_instruction =
            |it: &&Message| matches!(it, Message::System(_) | Message::Developer(_));
        let instructions =
            Vec::from_iter(messages.iter().filter(is_instruction).map(Message::text));
        if !instructions.is_empty() {
            prompt.messages.push(PromptMessage::new("system", instructions.join("\n\n")));
        }

        let turn_start =
            messages.iter().rposition(|it| matches!(it, Message::User(_))).unwrap_or(0);
        let mut reasoning = String::new();
        let mut unanswered: VecDeque<(&ToolCallId, Call<'a>)> = VecDeque::new();
        let mut calls_made = 0;
        for (at, message) in messages.iter().enumerate() {
            let mut said = PromptMessage::new("assistant", message.text().into_owned());
            match message {
                Message::Reasoning(thought) if at >= turn_start => {
                    reasoning.push_str(&thought.content);
                    continue;
                }
                Message::User(user) => {
                    said.role = "user";
                    prompt.lost_media |= !said.attach(&user.content, abilities);
                }
                Message::Assistant(_)
                    if said.text.is_empty() && message.tool_calls().is_empty() =>
                {
                    continue;
                }
                Message::Assistant(_) => {
                    prompt.lost_media = false;
                    said.reasoning = mem::take(&mut reasoning);
                    unanswered.clear();
                    for call in message.tool_calls() {
                        calls_made += 1;
                        let text = &call.function.arguments;
                        let is_object = serde_json::from_str::<Object>(text).is_ok();
                        let restated = Call {
                            id: format!("call{calls_made:05}"),
                            tool: &call.function.name,
                            arguments: if is_object { text } else { "{}" },
                        };
                        unanswered.push_back((&call.id, restated.clone()));
                        said.calls.push(restated);
                    }
                }
                Message::Tool(result) => {
                    let call = unanswered.iter().position(|(id, _)| **id == result.tool_call_id);
                    let Some((_, call)) = call.and_then(|at| unanswered.remove(at)) else {
                        continue;
                    };
                    (said.role, said.answers) = ("tool", Some(call));
                    if let Some(error) = result.error.as_ref().filter(|_| said.text.is_empty()) {
                        said.text = format!("Error: {error}");
                    }
                    let text_only = Abilities { images: false, ..abilities };
                    prompt.lost_media |= !said.attach(&result.content, text_only);
                }
                _ => continue,
            }
            prompt.push(said, abilities);
        }
        // Words at the very end are a reply that was stopped or is retried: it starts afresh.
        while prompt.messages.pop_if(|it| it.role == "assistant" && it.calls.is_empty()).is_some() {
        }
        prompt
    }

    fn push(&mut self, said: PromptMessage<'a>, abilities: Abilities) {
        match self.messages.last_mut() {
            Some(last)
                if !abilities.repeated_roles && last.role == "user" && said.role == "user" =>
            {
                last.text = format!("{}\n\n{}", last.text, said.text);
                last.images.extend(said.images);
            }
            _ => self.messages.push(said),
        }
    }
}

impl<'a> PromptMessage<'a> {
    fn new(role: &'static str, text: String) -> Self {
        Self { role, text, ..Self::default() }
    }

    /// Takes the images of `content`. Returns false if anything was left out, and says so in the
    /// text, so that the model does not make up what it cannot see.
    fn attach(&mut self, content: &'a Content, abilities: Abilities) -> bool {
        let Content::Parts(parts) = content else { return true };
        let image = |part: &'a ContentPart| match part {
            ContentPart::Image(image) if abilities.images => match &image.source {
                PartSource::Data(data) => {
                    Some(Image::Data { media_type: &data.mime_type, base64: &data.value })
                }
                PartSource::Url(url) => inline(&url.value)
                    .or_else(|| abilities.image_urls.then_some(Image::Url(&url.value))),
                _ => None,
            },
            _ => None,
        };
        self.images.extend(parts.iter().filter_map(image));
        let media = parts.iter().filter(|part| !matches!(part, ContentPart::Text(_))).count();
        if self.images.len() < media {
            self.text.push_str(LEFT_OUT);
        }
        self.images.len() == media
    }
}

fn inline(url: &str) -> Option<Image<'_>> {
    let (media_type, base64) = url.strip_prefix("data:")?.split_once(";base64,")?;
    Some(Image::Data { media_type, base64 })
}
