//! The dialect of models that have a call [format](super::format) of their own. The model decides
//! when to call. Only a call is constrained, and an answer that has a schema.

mod history;

use countersign::protocol::ToolDefinition;

use super::call_reader::CallReader;
use super::engine::{Token, Vocabulary};
use super::grammar::{Grammars, tag};
use super::repeats::RepeatFilter;
use super::reply::{Calling, Draft, Ending, Opener, Reply};
use super::reply_error::ReplyError;
use super::responder::{Dialect, Prompt, Prompts};
use super::sampler::likeliest;
use super::template::ChatTemplate;
use super::transcript::Transcript;
use crate::markup::Splitter;

pub(super) use history::History;

const REPEATED: &str = "The model asked again for a call that it had just made. It was left out.";

pub(super) struct Native {
    template: ChatTemplate,
    grammars: Grammars,
    history: History,
    opener: Token,
}

impl Native {
    pub(super) fn new(
        template: ChatTemplate,
        grammars: Grammars,
        history: History,
        vocabulary: &Vocabulary,
    ) -> Self {
        let opener = tag(vocabulary, history.format.opener).expect("the probe found the opener");
        Self { template, grammars, history, opener }
    }

    /// Lets the model choose between words and calls. Returns false if all that it did was to
    /// repeat a call, so that there is no reply yet.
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
        let opener = Opener { token: self.opener, bias: 0.0 };
        if !self.skips_opener(tools, &mut draft, reply)?
            && self.speak(transcript, Some(opener), &mut draft, &mut splitter, reply)?
                != Ending::Call
        {
            return Ok(true);
        }

        let mut filter = RepeatFilter::unless_outdated(transcript.current(), reply.listener());
        let ending = loop {
            let calling = Calling {
                grammar: self.grammars.calls(&format.syntax, tools)?,
                reader: CallReader::new(&format.syntax, tools),
                opening: "",
                prompt: &seen,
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
            } else if likeliest(reply.logits(&mut draft)?, |_| true) == Some(self.opener) {
                reply.say(&mut draft, &mut splitter, opening.unwrap_or_default());
            }
        }
        let barred = (!tools.is_empty()).then_some(Opener::barred(self.opener));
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
        let system = &transcript.system;
        let mut chat = self.history.chat(&self.template, system, &transcript.turns, tools);
        chat.thinking = transcript.thinking;
        Ok(vec![self.template.prompt(chat, "")?])
    }

    fn reply(
        &mut self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompts: &mut [Prompt<'_>],
        reply: &mut Reply<'_>,
    ) -> Result<(), ReplyError> {
        let [prompt] = prompts else { unreachable!("this dialect has one prompt") };
        let may_call = !tools.is_empty() && transcript.current().may_call();
        if may_call && self.call_or_answer(transcript, tools, prompt, reply)? {
            return Ok(());
        }
        self.answer(transcript, tools, prompt, reply)
    }
}
