//! The dialect of models that have a call [format](super::format) of their own. The model decides
//! when to call. Only a call is constrained, and an answer that has a schema.

mod history;
mod steering;

use std::sync::Arc;

use countersign::protocol::ToolDefinition;

use super::call_reader::CallReader;
use super::doubt::Doubt;
use super::engine::{Token, Vocabulary};
use super::format::Steering;
use super::grammar::{Grammars, tag};
use super::padding::Padding;
use super::repeats::RepeatFilter;
use super::reply::{Calling, Draft, Ending, Opener, Reply};
use super::reply_error::ReplyError;
use super::responder::{Dialect, Prompt, Prompts};
use super::sampler::likeliest;
use super::template::ChatTemplate;
use super::transcript::{Transcript, Turn};
use crate::markup::Splitter;
use crate::roles::join;

pub(super) use history::History;

const REPEATED: &str = "The model asked again for a call that it had just made. It was left out.";

pub(super) struct Native {
    template: ChatTemplate,
    grammars: Grammars,
    history: History,
    opener: Token,
    vocabulary: Arc<Vocabulary>,
}

impl Native {
    pub(super) fn new(
        template: ChatTemplate,
        grammars: Grammars,
        history: History,
        vocabulary: &Arc<Vocabulary>,
    ) -> Self {
        let opener = tag(vocabulary, history.format.opener).expect("the probe found the opener");
        Self { template, grammars, history, opener, vocabulary: Arc::clone(vocabulary) }
    }

    /// The first token tells nothing if it opens reasoning or JSON.
    fn steering(&self, transcript: &Transcript) -> Option<Steering> {
        let is_plain = !transcript.thinking && transcript.output_schema.is_none();
        self.history.format.steering.filter(|_| is_plain)
    }

    /// Lets the model choose between words and calls. Returns false if there is no reply yet: it
    /// was steered to words, doubted its call, or only repeated a call.
    fn call_or_answer(
        &mut self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompt: &mut Prompt<'_>,
        reply: &mut Reply<'_>,
    ) -> Result<bool, ReplyError> {
        let (format, seen) = (self.history.format, prompt.tokens.clone());
        let mut splitter = reply.splitter(&seen, format.reasoning);
        let mut draft = reply.draft(prompt);
        let turn = transcript.current();
        let steering = self.steering(transcript);
        draft.padding = steering.map(|_| Padding::Objects);
        let mut doubt = None;
        let is_calling = match steering.and_then(|it| it.lead_needed(turn, tools.len())) {
            Some(needed) => {
                let lead = steering::lead(self.opener, reply.logits(&mut draft)?, &self.vocabulary);
                let spare = lead - needed;
                if spare < 0.0 {
                    return Ok(false);
                }
                if turn.steps.is_empty() && steering.is_some_and(|it| spare < it.beyond_doubt) {
                    doubt = Some(Doubt::new(transcript, spare));
                }
                reply.write(&mut draft, self.opener);
                true
            }
            None => {
                let opener = Some(Opener::Allowed(self.opener));
                self.skips_opener(tools, &mut draft, reply)?
                    || self.speak(transcript, opener, &mut draft, &mut splitter, reply)?
                        == Ending::Call
            }
        };
        if !is_calling {
            return Ok(true);
        }

        let mut filter = RepeatFilter::unless_outdated(turn, reply.listener());
        let ending = loop {
            let calling = Calling {
                grammar: self.grammars.calls(&format.syntax, tools)?,
                reader: CallReader::new(&format.syntax, tools),
                opening: "",
                prompt: &seen,
                doubt: doubt.take(),
            };
            let ending = reply.calls(&mut draft, calling, &mut |piece| filter.pass(piece))?;
            let may_go_on = ending == Ending::Complete && !filter.saw_repeat();
            if !(may_go_on
                && format.repeats_opener
                && reply.calls_again(&mut draft, self.opener)?)
            {
                break ending;
            }
        };
        if filter.saw_repeat() {
            reply.notice(REPEATED);
        }
        Ok(filter.finish() || ending == Ending::CutOff || splitter.has_answered())
    }

    /// Has the model answer, whether or not it would rather call one of `tools`.
    fn answer(
        &self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompt: &mut Prompt<'_>,
        reply: &mut Reply<'_>,
    ) -> Result<(), ReplyError> {
        let mut splitter = reply.splitter(&prompt.tokens, self.history.format.reasoning);
        let mut draft = reply.draft(prompt);
        if !tools.is_empty() && transcript.output_schema.is_none() && !splitter.is_thinking() {
            // A model that is only refused its opener would spell the call out as text.
            let opening = transcript.current().admission();
            if self.skips_opener(tools, &mut draft, reply)? {
                reply.say(&mut draft, &mut splitter, opening.unwrap_or("The result is"));
            } else if self.steering(transcript).is_some()
                || likeliest(reply.logits(&mut draft)?, |_| true) == Some(self.opener)
            {
                reply.say(&mut draft, &mut splitter, opening.unwrap_or_default());
            }
        }
        let barred = (!tools.is_empty()).then_some(Opener::Barred(self.opener));
        self.speak(transcript, barred, &mut draft, &mut splitter, reply).map(drop)
    }

    fn speak(
        &self,
        transcript: &Transcript,
        opener: Option<Opener>,
        draft: &mut Draft<'_>,
        splitter: &mut Splitter,
        reply: &mut Reply<'_>,
    ) -> Result<Ending, ReplyError> {
        match &transcript.output_schema {
            Some(schema) => reply.output(draft, splitter, &self.grammars, schema, opener),
            None => reply.words(draft, splitter, opener),
        }
    }

    /// Whether the reply would begin with a bare call. Other JSON with a `name` is an answer.
    fn skips_opener(
        &self,
        tools: &[ToolDefinition],
        draft: &mut Draft<'_>,
        reply: &Reply<'_>,
    ) -> Result<bool, ReplyError> {
        let format = self.history.format;
        if !format.may_skip_opener {
            return Ok(false);
        }
        let mut heads: Vec<_> = tools.iter().map(|tool| format.syntax.head(&tool.name)).collect();
        // A model may also start to write a call in the form that tools are listed in.
        heads.push(r#"{"type": "function""#.to_owned());
        reply.would_open_with(draft, &heads)
    }
}

impl Dialect for Native {
    fn prompts(&self, transcript: &Transcript, tools: &[ToolDefinition]) -> Prompts {
        let Transcript { system, turns, .. } = transcript;
        let prompt = |system: &str, turns: &[Turn], tools| {
            let mut chat = self.history.chat(&self.template, system, turns, tools);
            chat.thinking = transcript.thinking;
            self.template.prompt(chat, "")
        };
        Ok(match self.history.format.steering.filter(|_| !tools.is_empty()) {
            Some(it) => {
                let advised = steering::advised(turns);
                let with_tools = prompt(&join(it.guidance, system), &advised, tools)?;
                vec![with_tools, prompt(system, turns, &[])?]
            }
            None => vec![prompt(system, turns, tools)?],
        })
    }

    fn prompts_after_result(&self) -> usize {
        1
    }

    fn reply(
        &mut self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompts: &mut [Prompt<'_>],
        reply: &mut Reply<'_>,
    ) -> Result<(), ReplyError> {
        let (prompt, without_tools) = prompts.split_first_mut().expect("there is always a prompt");
        let turn = transcript.current();
        let may_call = !tools.is_empty() && turn.may_call();
        if may_call && self.call_or_answer(transcript, tools, prompt, reply)? {
            return Ok(());
        }
        let prompt = without_tools.first_mut().filter(|_| turn.steps.is_empty()).unwrap_or(prompt);
        self.answer(transcript, tools, prompt, reply)
    }
}
