//! A turn whose answer must fit a schema.

use countersign_protocol::{Context, Message, RunAgentInput};
use serde_json::Value;

use super::{Effect, Thread};
use crate::bridge::{ATTEMPT_PROP, SCHEMA_DEMAND, SCHEMA_PROP};
use crate::calls::gate::{compile, parse_exactly, validate};
use crate::journal::{Entry, Return};
use crate::{Error, Failure, FailureKind, Update};

const MISFIT: &str = "the answer does not fit its schema";
/// How many characters of an answer that does not fit are quoted in the error.
const QUOTED: usize = 200;

impl Thread {
    pub(crate) fn schema(&self) -> Option<&Value> {
        self.state.turn.schema.as_ref()
    }

    /// Tells the agent what the turn asks beyond its messages.
    pub(super) fn add_demands(&self, input: &mut RunAgentInput) {
        let turn = &self.state.turn;
        if let Some(schema) = &turn.schema {
            input
                .context
                .get_or_insert_default()
                .push(Context::new(SCHEMA_DEMAND, schema.to_string()));
        }
        if let Some(Value::Object(props)) = &mut input.forwarded_props {
            props.extend(turn.schema.clone().map(|schema| (SCHEMA_PROP.into(), schema)));
            props.extend((turn.attempt > 0).then(|| (ATTEMPT_PROP.into(), turn.attempt.into())));
        }
    }

    /// The last run left no work. `result` is the one in its `RUN_FINISHED`.
    pub(super) fn finish_turn(&mut self, result: Option<Value>) {
        let undo = self.undo.take();
        let Some(output) = self.state.turn.schema.as_ref().map(|it| self.output(it, result)) else {
            return self.complete();
        };
        match (output, undo) {
            (Ok(output), _) => {
                self.commit(Entry::Output(output));
                self.complete();
            }
            (Err(problem), Some((length, line))) => {
                let error = Error::InvalidOutput(format!(
                    "{MISFIT}: {problem}; the message was taken back, so send it again, or try another model"
                ));
                self.commit_return(length, Return::Undo, line);
                self.notify(Update::Notice(error.to_string()));
                self.outbox.push(Effect::TurnOver(Err(error)));
            }
            // Taking the turn back would hide its calls from the model.
            (Err(problem), None) => {
                let message =
                    format!("{MISFIT}: {problem}; regenerate it, or send another message");
                self.commit(Entry::Failed(Failure::new(FailureKind::InvalidOutput, message)));
            }
        }
    }

    fn complete(&mut self) {
        self.correct_reply();
        self.commit(Entry::Finished);
        self.go_on_with_queue();
    }

    fn output(&self, schema: &Value, result: Option<Value>) -> Result<Value, String> {
        let validator = compile(schema)?;
        let fitting = |value: Value| validate(&validator, &value).map(|()| value);
        let latest_first = self.state.conversation.messages().iter().rev();
        let text = latest_first
            .take_while(|it| !matches!(it, Message::User(_)))
            .filter(|it| matches!(it, Message::Assistant(_)))
            .map(Message::text)
            .find(|text| !text.trim().is_empty());
        let written = text.map(|text| {
            parse_exactly(unfenced(&text)).and_then(fitting).map_err(|problem| {
                format!("{problem} (it began {:?})", String::from_iter(text.chars().take(QUOTED)))
            })
        });
        match (written, result.map(fitting)) {
            (Some(Ok(output)), _) | (_, Some(Ok(output))) => Ok(output),
            (Some(Err(problem)), _) | (_, Some(Err(problem))) => Err(problem),
            (None, None) => Err("it is empty".into()),
        }
    }
}

/// Models that are only asked for JSON often put it in a Markdown code block.
fn unfenced(text: &str) -> &str {
    let block = text.trim().strip_prefix("```").and_then(|it| it.strip_suffix("```"));
    block.and_then(|it| it.split_once('\n')).map_or(text, |(_language, code)| code)
}
