//! The dialect of models that have no call format that we know, such as SmolLM2.
//!
//! A small model that is told about tools calls them for everything, so there are two prompts.
//! Under the first it only chooses: a call, or a made-up tool that stands for words. Under the
//! second, which tells of calls in prose, it writes those words.

mod answering;
mod brief;
mod choosing;
mod examples;
mod signature;
mod stand_ins;

use std::sync::Arc;

use countersign::protocol::ToolDefinition;

use super::call_reader::CallReader;
use super::engine::{Token, Vocabulary};
use super::format::{NAMED_JSON, Syntax};
use super::grammar::Grammars;
use super::padding::Padding;
use super::repeats::RepeatFilter;
use super::reply::{Calling, Draft, Ending, Reply};
use super::reply_error::ReplyError;
use super::responder::{Dialect, Prompt, Prompts};
use super::template::{Chat, ChatTemplate};
use super::transcript::{Transcript, Turn};
use crate::markup::{Splitter, THINK};
use stand_ins::StandIns;

/// A small model leans towards calling, so a call must be this many times likelier than words.
/// Chosen for SmolLM2-1.7B, on the tuning half of the evaluation.
const ODDS_NEEDED: f64 = 12.0;

const SYNTAX: Syntax =
    Syntax { frame: r#""<tool_call>[" call (", " call)* "]</tool_call>""#, ..NAMED_JSON };

pub(super) struct Coached {
    template: ChatTemplate,
    grammars: Grammars,
    vocabulary: Arc<Vocabulary>,
}

impl Coached {
    pub(super) fn new(
        template: ChatTemplate,
        grammars: Grammars,
        vocabulary: Arc<Vocabulary>,
    ) -> Self {
        Self { template, grammars, vocabulary }
    }

    /// Lets the model write its calls, and passes them on. Returns whether they were the reply.
    fn call(
        &mut self,
        turn: &Turn,
        tools: &[ToolDefinition],
        (mut draft, prompt): (Draft<'_>, &[Token]),
        reply: &mut Reply<'_>,
    ) -> Result<bool, ReplyError> {
        let calling = Calling {
            grammar: self.grammars.calls(&SYNTAX, tools)?,
            reader: CallReader::new(&SYNTAX, tools),
            opening: choosing::OPENING,
            prompt,
            doubt: None,
        };
        draft.padding = Some(Padding::ListsOfStrings);
        let mut filter = RepeatFilter::new(turn, reply.listener());
        let ending = reply.calls(&mut draft, calling, &mut |piece| filter.pass(piece))?;
        Ok(filter.finish() || ending == Ending::CutOff)
    }
}

impl Dialect for Coached {
    /// Half as much, as there are two caches.
    fn default_context(&self) -> usize {
        4096
    }

    fn prompts(&self, transcript: &Transcript, tools: &[ToolDefinition]) -> Prompts {
        let prompt = |messages, opening: &str| {
            // Words that are already begun leave no room to think first.
            let thinking = transcript.thinking && opening.is_empty();
            let chat = self.template.chat(messages, Vec::new());
            self.template.prompt(Chat { thinking, is_plain: true, ..chat }, opening)
        };
        let mut prompts = Vec::new();
        if !tools.is_empty() {
            let messages = choosing::messages(transcript, tools);
            let opening = choosing::opening(transcript.current());
            prompts.push(prompt(messages, &opening)?);
        }
        let opening = answering::opening(transcript);
        prompts.push(prompt(answering::messages(transcript), opening)?);
        Ok(prompts)
    }

    fn reply(
        &mut self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompts: &mut [Prompt<'_>],
        reply: &mut Reply<'_>,
    ) -> Result<(), ReplyError> {
        let (answering, choosing) =
            prompts.split_last_mut().expect("there is always an answering prompt");
        let turn = transcript.current();
        let seen = choosing.first().map(|prompt| prompt.tokens.clone()).unwrap_or_default();
        let may_call = |_: &&mut Prompt<'_>| turn.may_call();
        let mut choice = choosing.first_mut().filter(may_call).map(|prompt| reply.draft(prompt));
        if let Some(mut draft) = choice.take() {
            let logits = reply.logits(&mut draft)?;
            if StandIns::beside(tools).odds_of_call(tools, logits, &self.vocabulary) < ODDS_NEEDED {
                choice = Some(draft);
            } else if self.call(turn, tools, (draft, &seen), reply)? {
                return Ok(());
            }
        }

        let mut splitter = match answering::opening(transcript) {
            "" => reply.splitter(&answering.tokens, THINK),
            opening => Splitter::after(opening),
        };
        let mut draft = reply.draft(answering);
        draft.reserved = Some(answering::NOTE_START);
        // A model that would write a note about a call wants to make that call.
        if let Some(choice) = choice
            && reply.would_open_with(&mut draft, &[answering::NOTE_START.to_owned()])?
            && self.call(turn, tools, (choice, &seen), reply)?
        {
            return Ok(());
        }
        match &transcript.output_schema {
            Some(schema) => reply.output(&mut draft, &mut splitter, &self.grammars, schema, None),
            None => reply.words(&mut draft, &mut splitter, None),
        }
        .map(drop)
    }
}
