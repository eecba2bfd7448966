//! A history in the shape that both APIs take, and that chat templates accept.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::mem;

use countersign::protocol::{Content, ContentPart, Message, Object, ToolCallId};

use super::echo::Echo;
use super::media::{Kind, Media, Shown};
use super::order;
use crate::media::left_out;

/// OpenAI's API takes only text from a tool, and some of Ollama's models see no image from one. So
/// media follow in a user message, which Mistral's templates take only after the assistant's.
const BEFORE_RESULT_MEDIA: &str = "I need to see what was returned.";
const WITH_RESULT_MEDIA: &str = "These came from the tools that you called, not from me. Go on.";
const KINDS: usize = Kind::ALL.len();

#[derive(Default)]
pub(super) struct Prompt<'a> {
    pub(super) messages: Vec<PromptMessage<'a>>,
    /// Whether a message that the model has not yet replied to lost an attachment.
    pub(super) lost_media: bool,
    /// Those of the results that were just added.
    result_media: Vec<Media<'a>>,
}

#[derive(Default)]
pub(super) struct PromptMessage<'a> {
    pub(super) role: &'static str,
    pub(super) text: String,
    pub(super) media: Vec<Media<'a>>,
    pub(super) echo: Echo,
    pub(super) calls: Vec<Call<'a>>,
    /// The call that this is the result of.
    pub(super) answers: Option<Call<'a>>,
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
    /// By [`Kind`].
    pub(super) media: [Shown; KINDS],
    pub(super) image_urls: bool,
    pub(super) tools: bool,
    /// Here the latest are those of the current turn.
    pub(super) echoes: Shown,
    /// Roles need not [alternate](order::alternates).
    pub(super) any_order: bool,
}

impl<'a> Prompt<'a> {
    /// `model` is the fingerprint of the model that it is for.
    pub(super) fn new(messages: &'a [Message], abilities: Abilities, model: &str) -> Self {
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
        let mut unanswered: VecDeque<(&ToolCallId, Call<'a>)> = VecDeque::new();
        let mut calls_made = 0;
        let first_shown = Kind::ALL.map(|kind| first_shown(messages, kind, abilities));
        for (at, message) in messages.iter().enumerate() {
            let shows = |part| {
                let kind = Kind::of(part, abilities.image_urls)?;
                (at >= first_shown[kind as usize]).then_some(Media { kind, part })
            };
            let mut said = PromptMessage::new("assistant", message.text().into_owned());
            match message {
                Message::User(user) => {
                    said.role = "user";
                    prompt.lost_media |= !said.take(&user.content, shows);
                }
                Message::Assistant(_)
                    if said.text.is_empty() && message.tool_calls().is_empty() =>
                {
                    continue;
                }
                Message::Assistant(reply) => {
                    prompt.lost_media = false;
                    let value = reply.encrypted_value.as_deref();
                    let echo = value.and_then(|value| Echo::from_value(value, model));
                    said.echo = match (echo, abilities.echoes) {
                        (Some(echo), Shown::All | Shown::Latest) if at >= turn_start => echo,
                        (Some(echo), Shown::All) => echo.of_earlier_turn(),
                        _ => Echo::default(),
                    };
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
                    prompt.lost_media |= !said.take(&result.content, shows);
                    if let Some(error) = result.error.as_ref().filter(|_| said.text.is_empty()) {
                        said.text = format!("Error: {error}");
                    }
                }
                _ => continue,
            }
            prompt.push(said);
        }
        prompt.push_result_media();
        // Words at the very end are a reply that was stopped or is retried: it starts afresh.
        while prompt.messages.pop_if(|it| it.role == "assistant" && it.calls.is_empty()).is_some() {
        }
        if !abilities.any_order {
            prompt.messages = order::alternating(prompt.messages);
        }
        prompt
    }

    pub(super) fn media(&self) -> impl Iterator<Item = &Media<'a>> {
        self.messages.iter().flat_map(|it| &it.media)
    }

    pub(super) fn count(&self, kind: Kind) -> usize {
        self.media().filter(|it| it.kind == kind).count()
    }

    pub(super) fn count_echoes(&self) -> usize {
        self.messages.iter().filter(|it| !it.echo.is_empty()).count()
    }

    fn push_result_media(&mut self) {
        if !self.result_media.is_empty() {
            let media = mem::take(&mut self.result_media);
            self.messages.extend([
                PromptMessage::new("assistant", BEFORE_RESULT_MEDIA.into()),
                PromptMessage { media, ..PromptMessage::new("user", WITH_RESULT_MEDIA.into()) },
            ]);
        }
    }

    fn push(&mut self, mut said: PromptMessage<'a>) {
        match said.role {
            "tool" => self.result_media.append(&mut said.media),
            _ => self.push_result_media(),
        }
        self.messages.push(said);
    }
}

impl<'a> PromptMessage<'a> {
    pub(super) fn new(role: &'static str, text: String) -> Self {
        Self { role, text, ..Self::default() }
    }

    /// The text, after any reasoning that the server had put in front of it.
    pub(super) fn content(&self) -> Cow<'_, str> {
        match self.echo.think_block.trim() {
            "" => Cow::Borrowed(&self.text),
            thought => format!("<think>\n{thought}\n</think>\n\n{}", self.text).into(),
        }
    }

    /// Takes the text of `content`, and the media that are shown. Returns false if any is not.
    fn take(
        &mut self,
        content: &'a Content,
        shows: impl Fn(&'a ContentPart) -> Option<Media<'a>>,
    ) -> bool {
        let mut is_whole = true;
        let text = content.described_by(|part| {
            let Some(media) = shows(part) else {
                is_whole = false;
                return Some(left_out(part));
            };
            self.media.push(media);
            self.answers.is_some().then(|| format!("[{}. It follows below.]", part.description()))
        });
        self.text = text.into_owned();
        is_whole
    }
}

/// The position of the first message whose media of this kind are sent.
fn first_shown(messages: &[Message], kind: Kind, abilities: Abilities) -> usize {
    let has_any = |content: &Content| {
        content.parts().iter().any(|part| Kind::of(part, abilities.image_urls) == Some(kind))
    };
    match abilities.media[kind as usize] {
        Shown::All => 0,
        Shown::None => messages.len(),
        Shown::Latest => {
            let last = messages.iter().rposition(|message| match message {
                Message::User(user) => has_any(&user.content),
                Message::Tool(result) => has_any(&result.content),
                _ => false,
            });
            let up_to_it = &messages[..last.map_or(0, |at| at + 1)];
            up_to_it.iter().rposition(|it| !matches!(it, Message::Tool(_))).unwrap_or(0)
        }
    }
}
