//! The dialect of models whose own template knows tools, in the `<tool_call>` form that Qwen uses.
//! The model decides when to call. Only a call is constrained, and an answer that has a schema.

use countersign::protocol::ToolDefinition;
use serde_json::{Value, json};

use super::engine::{Segment, Token, TokenKind, Vocabulary};
use super::grammar::Grammars;
use super::reply::{Ending, Reply};
use super::reply_error::ReplyError;
use super::responder::{Dialect, Prompt, Prompts};
use super::template::{ChatTemplate, message};
use super::transcript::{Step, Transcript};
use crate::markup::{CALL_END, CALL_START};

pub(super) struct Native {
    template: ChatTemplate,
    grammars: Grammars,
    call_opener: Token,
}

impl Native {
    /// The token that opens a call, if the model has one, and its template both lists tools and
    /// writes a call as JSON after that token.
    pub(super) fn call_opener(template: &ChatTemplate, vocabulary: &Vocabulary) -> Option<Token> {
        let [opener] = vocabulary.tokenize(&[Segment::Template(CALL_START)])[..] else {
            return None;
        };
        let mut call = message("assistant", "");
        call["tool_calls"] = json!([function(json!({ "name": "probe", "arguments": {} }))]);
        let messages = vec![message("user", "Hello"), call, message("tool", "Done")];
        let tool = describe(&ToolDefinition::new("probe", "Shows that tools are listed"));
        let text = template.text(messages, vec![tool]).ok()?;
        let (before, after) = text.rsplit_once(CALL_START)?;
        let written: Value = serde_json::from_str(after.split_once(CALL_END)?.0).ok()?;
        let knows_tools =
            before.contains("Shows that tools are listed") && written["name"] == "probe";
        (knows_tools && vocabulary.kind(opener) != TokenKind::Text).then_some(opener)
    }

    pub(super) fn new(template: ChatTemplate, grammars: Grammars, call_opener: Token) -> Self {
        Self { template, grammars, call_opener }
    }
}

impl Dialect for Native {
    fn prompts(&self, transcript: &Transcript, tools: &[ToolDefinition]) -> Prompts {
        let mut messages = Vec::new();
        if !transcript.system.is_empty() {
            messages.push(message("system", &transcript.system));
        }
        for turn in &transcript.turns {
            messages.extend(turn.request.iter().map(|text| message("user", text)));
            for step in &turn.steps {
                messages.push(assistant_message(step));
                let results = step.calls.iter();
                messages.extend(results.map(
                    |call| json!({ "role": "tool", "name": call.name, "content": call.result }),
                ));
            }
        }
        Ok(vec![self.template.prompt(messages, tools.iter().map(describe).collect(), "")?])
    }

    fn reply(
        &mut self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompts: &mut [Prompt<'_>],
        reply: &mut Reply<'_>,
    ) -> Result<(), ReplyError> {
        let [prompt] = prompts else { unreachable!("this dialect has one prompt") };
        let listener = reply.listener();
        let opener = (!tools.is_empty()).then_some(self.call_opener);
        let frame = format!(r#""\n"? call "\n"? "{CALL_END}""#);
        let mut splitter = reply.splitter(&prompt.tokens);
        let mut draft = reply.draft(prompt);
        let mut ending = match &transcript.output_schema {
            Some(schema) => {
                reply.output(&mut draft, &mut splitter, &self.grammars, schema, opener)?
            }
            None => reply.words(&mut draft, &mut splitter, opener)?,
        };
        while ending == Ending::Call {
            let grammar = self.grammars.calls(&frame, tools)?;
            ending = reply.calls(&mut draft, grammar, "", &mut |piece| {
                listener.hear(piece);
                true
            })?;
            if ending != Ending::CutOff {
                ending = reply.words(&mut draft, &mut splitter, opener)?;
            }
        }
        Ok(())
    }
}

fn assistant_message(step: &Step) -> Value {
    let mut message = message("assistant", &step.text);
    if !step.reasoning.is_empty() {
        message["reasoning_content"] = step.reasoning.as_str().into();
    }
    if !step.calls.is_empty() {
        let calls = step.calls.iter();
        message["tool_calls"] = calls
            .map(|call| function(json!({ "name": call.name, "arguments": call.arguments })))
            .collect();
    }
    message
}

fn describe(tool: &ToolDefinition) -> Value {
    let no_parameters = || json!({ "type": "object", "properties": {} });
    let parameters = tool.parameters.clone().unwrap_or_else(no_parameters);
    function(
        json!({ "name": tool.name, "description": tool.description, "parameters": parameters }),
    )
}

fn function(function: Value) -> Value {
    json!({ "type": "function", "function": function })
}
