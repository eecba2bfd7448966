//! From a person's decision about an agent's question to what the agent is sent.

use serde_json::Value;

use super::agent::AgentQuestion;
use super::asking::schema_of;
use super::yes_no::{self, YesNo};
use crate::calls::LedgerCall;
use crate::calls::gate::parse_exactly;
use crate::journal::{Channel, Entry, Subject};
use crate::view::DecisionKind;
use crate::{CallResult, Cause};

const EDIT_FIELD: &str = "editedArgs";
const NO_EDITS: &str = "this agent does not take edits; deny with a reason instead";

impl AgentQuestion {
    /// The record of a decision, if the question takes it.
    pub(super) fn decide(&self, kind: DecisionKind) -> Result<Entry, String> {
        let payload = match (kind.parsed()?, &self.yes_no) {
            (DecisionKind::Cancel {}, _) => return Ok(self.answered(None, None)),
            (DecisionKind::Deny { reason }, _) if self.takes_denial() => {
                return Ok(self.denied(&reason));
            }
            (DecisionKind::Answer { value }, _) => self.check_clear(&value).map(|()| value)?,
            (DecisionKind::Approve {}, Some(answers)) => answers.yes(),
            (DecisionKind::Edit { arguments }, Some(answers)) => self.edit(answers, arguments)?,
            (DecisionKind::EditJson { text }, Some(answers)) => {
                let arguments = parse_exactly(&text);
                self.edit(
                    answers,
                    arguments.map_err(|it| format!("the edit cannot be used: {it}"))?,
                )?
            }
            (_, Some(_)) => {
                return Err("the agent's question takes approve, deny, an answer or cancel".into());
            }
            _ if self.takes_denial() => {
                return Err("the agent does not say what a yes looks like; give the call's result as an answer, or deny it".into());
            }
            _ => return Err("the agent's own question takes an answer, or cancel".into()),
        };
        yes_no::check(&schema_of(&self.interrupt), &payload)?;
        Ok(self.answered(Some(payload), None))
    }

    /// The record of a no. Where the question takes none, it is abandoned.
    pub(super) fn denied(&self, reason: &str) -> Entry {
        let no = self.yes_no.as_ref().map(|it| it.no(&schema_of(&self.interrupt), reason));
        self.answered(no, Some(reason).filter(|_| self.takes_denial()))
    }

    /// The record that tells the agent what came of the local call that it asked about.
    pub(super) fn report(&self, call: &LedgerCall) -> Entry {
        if let Some(CallResult::Denied { cause: Cause::Person | Cause::Rule, reason }) =
            call.result()
        {
            return self.denied(reason.as_deref().unwrap_or_default());
        }
        let yes = self.yes_no.as_ref().filter(|_| call.has_begun()).map(|answers| {
            // The tool message tells of an edit in any case.
            let edited = call.edit().and_then(|edit| with_edit(answers.yes(), Value::clone(edit)));
            let fits = |it: &Value| yes_no::check(&schema_of(&self.interrupt), it).is_ok();
            edited.filter(fits).unwrap_or_else(|| answers.yes())
        });
        self.answered(yes, None)
    }

    fn takes_denial(&self) -> bool {
        self.yes_no.is_some() || matches!(self.route.channel, Channel::ToolMessage(_))
    }

    fn edit(&self, answers: &YesNo, arguments: Value) -> Result<Value, String> {
        if !arguments.is_object() {
            return Err("the arguments must be a JSON object".into());
        }
        let takes_edits =
            matches!(self.subject, Subject::AgentCall { .. }) && self.to_interrupt().takes_edits();
        with_edit(answers.yes(), arguments).filter(|_| takes_edits).ok_or_else(|| NO_EDITS.into())
    }

    /// An agent might take an unclear answer to an approval for a yes, or ignore an edit that it
    /// never offered and run the original.
    fn check_clear(&self, answer: &Value) -> Result<(), String> {
        if answer.is_null() && self.route.channel == Channel::Command {
            return Err(
                "this agent takes null for no answer at all; give a value, or cancel".into()
            );
        }
        let (Subject::AgentCall { .. }, Some(answers)) = (&self.subject, &self.yes_no) else {
            return Ok(());
        };
        let schema = schema_of(&self.interrupt);
        let is_stray_edit = |name: &String| {
            name.to_ascii_lowercase().starts_with("edit") && !yes_no::names(&schema, name)
        };
        if answer.as_object().is_some_and(|members| members.keys().any(is_stray_edit)) {
            return Err(NO_EDITS.into());
        }
        if answer.get(EDIT_FIELD).is_some_and(|edit| !edit.is_object()) {
            return Err("the arguments must be a JSON object".into());
        }
        let takes_more =
            answers.is_worded() || matches!(self.route.channel, Channel::ToolMessage(_));
        if answers.read(answer).is_none() && !takes_more {
            return Err(format!(
                "an approval takes {} or {}",
                answers.yes(),
                answers.no(&schema, "")
            ));
        }
        Ok(())
    }
}

pub(super) fn edit_in(answer: &Value) -> Option<&Value> {
    answer.get(EDIT_FIELD)
}

fn with_edit(mut yes: Value, arguments: Value) -> Option<Value> {
    yes.as_object_mut()?.insert(EDIT_FIELD.into(), arguments);
    Some(yes)
}
