//! The dialect of models whose template ignores tools, such as SmolLM2.
//!
//! A small model that is told about tools calls them for everything, so there are two prompts.
//! Under the first it only chooses: a call, or a made-up tool that stands for words. Under the
//! second, which tells of calls in prose, it writes those words.

mod answering;
mod brief;
mod choosing;
mod examples;
mod repeats;
mod signature;
mod stand_ins;

use std::sync::Arc;

use countersign::protocol::ToolDefinition;

use super::engine::Vocabulary;
use super::grammar::Grammars;
use super::reply::{Draft, Ending, Reply};
use super::reply_error::ReplyError;
use super::responder::{Dialect, Prompt, Prompts};
use super::template::ChatTemplate;
use super::transcript::{Transcript, Turn};
use crate::markup::{CALL_END, CALL_START, Splitter};
use repeats::RepeatFilter;
use stand_ins::StandIns;

/// A small model leans towards calling, so a call must be this many times likelier than words.
/// Chosen for the default model, on the tuning half of the evaluation.
const ODDS_NEEDED: f64 = 12.0;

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
        mut draft: Draft<'_>,
        reply: &mut Reply<'_>,
    ) -> Result<bool, ReplyError> {
        let frame = format!(r#""{CALL_START}[" call (", " call)* "]{CALL_END}""#);
        let grammar = self.grammars.calls(&frame, tools)?;
        draft.pads_lists = true;
        let mut filter = RepeatFilter::new(turn, reply.listener());
        let ending =
            reply.calls(&mut draft, grammar, choosing::OPENING, &mut |piece| filter.pass(piece))?;
        Ok(filter.finish() || ending == Ending::CutOff)
    }
}

impl Dialect for Coached {
    fn prompts(&self, transcript: &Transcript, tools: &[ToolDefinition]) -> Prompts {
        let mut prompts = Vec::new();
        if !tools.is_empty() {
            let messages = choosing::messages(transcript, tools);
            let opening = choosing::opening(transcript.current());
            prompts.push(self.template.prompt(messages, Vec::new(), &opening)?);
        }
        let opening = answering::opening(transcript);
        prompts.push(self.template.prompt(answering::messages(transcript), Vec::new(), opening)?);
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
        let may_call = |_: &&mut Prompt<'_>| choosing::may_call(turn);
        let mut choice = choosing.first_mut().filter(may_call).map(|prompt| reply.draft(prompt));
        if let Some(mut draft) = choice.take() {
            let logits = reply.logits(&mut draft)?;
            if StandIns::beside(tools).odds_of_call(tools, logits, &self.vocabulary) < ODDS_NEEDED {
                choice = Some(draft);
            } else if self.call(turn, tools, draft, reply)? {
                return Ok(());
            }
        }

        let mut splitter = match answering::opening(transcript) {
            "" => reply.splitter(&answering.tokens),
            opening => Splitter::after(opening),
        };
        let mut draft = reply.draft(answering);
        draft.reserved = Some(answering::NOTE_START);
        // A model that would write a note about a call wants to make that call.
        if let Some(choice) = choice
            && reply.would_open_with(&mut draft, answering::NOTE_START)?
            && self.call(turn, tools, choice, reply)?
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
