//! The dialect of models whose template ignores tools, such as SmolLM2.
//!
//! A small model that is told about tools stops answering questions, so there are two prompts.
//! Under the first it only chooses: calls, or a made-up tool that stands for words. Under the
//! second, which tells of calls in prose, it writes those words.

mod answering;
mod choosing;

use countersign::Piece;
use countersign::protocol::ToolDefinition;
use serde_json::Value;

use super::grammar::Grammars;
use super::markup::CALL_END;
use super::reply::{Ending, Reply};
use super::reply_error::ReplyError;
use super::responder::{Dialect, Prompt, Prompts};
use super::template::ChatTemplate;
use super::transcript::{Transcript, Turn};

pub(super) struct Coached {
    template: ChatTemplate,
    grammars: Grammars,
}

impl Coached {
    pub(super) fn new(template: ChatTemplate, grammars: Grammars) -> Self {
        Self { template, grammars }
    }

    /// Lets the model choose, and passes on its calls. Returns whether that was the reply.
    fn call(
        &mut self,
        turn: &Turn,
        tools: &[ToolDefinition],
        prompt: &mut Prompt<'_>,
        reply: &mut Reply<'_>,
    ) -> Result<bool, ReplyError> {
        let words = choosing::words_tool(tools);
        let frame = format!(r#"">[" call (", " call)* "]{CALL_END}""#);
        let grammar = self.grammars.calls(&frame, &[tools, std::slice::from_ref(&words)].concat())?;
        let mut made: Vec<_> = turn.calls().map(|call| (call.name.clone(), call.arguments.clone())).collect();
        let (listener, earlier) = (reply.listener(), made.len());
        let pass_on = |(name, arguments): (String, String)| {
            listener.hear(Piece::Call(name));
            listener.hear(Piece::Arguments(arguments));
        };

        // A call is held back until it is whole, since a repeat is dropped, and ends the choosing.
        let mut open: Option<(String, String)> = None;
        let mut draft = reply.draft(prompt);
        let ending = reply.calls(&mut draft, grammar, &mut |piece| match (piece, open.take()) {
            (Piece::Call(name), _) if name != words.name => {
                open = Some((name, String::new()));
                true
            }
            (Piece::Arguments(more), Some((name, mut text))) => {
                text.push_str(&more);
                let Ok(arguments) = serde_json::from_str::<Value>(&text) else {
                    open = Some((name, text));
                    return true;
                };
                let call = (name.clone(), arguments);
                let is_new = !made.contains(&call);
                if is_new {
                    made.push(call);
                    pass_on((name, text));
                }
                is_new
            }
            _ => false,
        })?;
        open.map(pass_on);
        Ok(made.len() > earlier || ending == Ending::CutOff)
    }
}

impl Dialect for Coached {
    fn prompts(&self, transcript: &Transcript, tools: &[ToolDefinition]) -> Prompts {
        let mut prompts = Vec::new();
        if !tools.is_empty() {
            let messages = choosing::messages(transcript, tools);
            prompts.push(self.template.prompt(messages, Vec::new(), choosing::OPENING)?);
        }
        let messages = answering::messages(transcript);
        prompts.push(self.template.prompt(messages, Vec::new(), "")?);
        Ok(prompts)
    }

    fn reply(
        &mut self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompts: &mut [Prompt<'_>],
        reply: &mut Reply<'_>,
    ) -> Result<(), ReplyError> {
        let (answering, choosing) = prompts.split_last_mut().expect("there is always an answering prompt");
        if let [choosing] = choosing
            && self.call(transcript.current(), tools, choosing, reply)?
        {
            return Ok(());
        }
        let mut splitter = reply.splitter(&answering.tokens);
        let mut draft = reply.draft(answering);
        reply.words(&mut draft, &mut splitter, None).map(drop)
    }
}
