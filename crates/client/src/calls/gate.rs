//! The one path from a proposed call to a running tool.

mod consent;
mod nulls;
mod offer;
mod permit;
mod recheck;

use std::collections::HashSet;
use std::sync::Arc;

use countersign_protocol::{Context, ThreadId, ToolCallId, ToolDefinition, exact};
use serde_json::{Value, json};

use super::Doubt;
use crate::depth::check_argument_depth;
use crate::grant::Grants;
use crate::validation::{self, Fault, Formats, Validator};
use crate::{Error, Grant, Judgement, Permission, Policy, Preview, Tool};
pub(crate) use consent::{Consent, Fingerprint, Signer};
pub(crate) use offer::Offer;
use offer::Offered;
pub(crate) use permit::{Clearance, Permit, Start};
use recheck::Passed;
pub(crate) use recheck::Recheck;

/// Holds the tools. Nothing else can reach them.
#[derive(Clone, Default)]
pub(crate) struct Gate {
    own: Offer,
    pub(crate) toolboxes: Vec<Offer>,
    pub(crate) policy: Policy,
    /// Why the policy cannot be read now. Nothing starts until it can.
    pub(crate) policy_fault: Option<String>,
    pub(crate) grants: Arc<Grants>,
}

/// Arguments that are valid for a tool, and exactly what it would get.
pub(crate) struct Proposal {
    tool: Arc<Tool>,
    arguments: Arc<Value>,
    fingerprint: Fingerprint,
}

/// What a call that has a consent may do now.
pub(crate) enum Passage {
    Start(Clearance),
    /// The tool has no implementation, so the application is asked for the result.
    Delegate,
    /// The consent no longer holds.
    Ask(Proposal, Option<Doubt>),
    /// A rule denies it now, which no consent outweighs.
    Deny,
}

impl Gate {
    pub(crate) fn new(tools: Vec<Tool>) -> Result<Self, Error> {
        let (own, errors) = Offer::new(tools);
        errors.into_iter().next().map_or(Ok(Self { own, ..Self::default() }), Err)
    }

    pub(crate) fn definitions(&self) -> Vec<ToolDefinition> {
        self.tools().map(|tool| tool.definition.clone()).collect()
    }

    pub(crate) fn context(&self) -> impl Iterator<Item = &Context> {
        self.toolboxes.iter().flat_map(|offer| offer.context.iter())
    }

    pub(crate) fn offers(&self, name: &str) -> bool {
        self.offered(name).is_some()
    }

    pub(crate) fn server_of(&self, name: &str) -> Option<String> {
        self.find(name).ok()?.0.server()
    }

    pub(crate) fn is_manual(&self, name: &str) -> bool {
        self.find(name).is_ok_and(|(tool, _)| tool.is_manual())
    }

    pub(crate) fn is_read_only(&self, name: &str) -> bool {
        self.offered(name).is_some_and(|(tool, _)| tool.is_read_only)
    }

    pub(crate) fn can_change(&self) -> bool {
        self.tools().any(|tool| !tool.is_read_only)
    }

    pub(crate) fn has_preview(&self, name: &str) -> bool {
        self.offered(name).is_some_and(|(tool, _)| tool.has_preview())
    }

    /// Parses and validates the arguments that a model wrote. The error is for the model to read.
    pub(crate) fn propose(&self, name: &str, text: &str) -> Result<Proposal, String> {
        let (tool, validator) = self.find(name)?;
        let parameters = tool.schema()["properties"].as_object();
        if text.trim().is_empty() && parameters.is_none_or(|all| all.is_empty()) {
            return self.admit(name, json!({}).into());
        }
        let mut arguments = parse_arguments(text)?;
        if text.contains("null") {
            nulls::read_as_absent(tool, &**validator, &mut arguments);
        }
        self.admit(name, arguments.into())
    }

    /// Validates arguments that are already a value.
    pub(crate) fn admit(&self, name: &str, mut arguments: Arc<Value>) -> Result<Proposal, String> {
        let (tool, validator) = self.find(name)?;
        if !arguments.is_object() {
            return Err("the arguments must be a JSON object".into());
        }
        validate(validator, &arguments)
            .and_then(|()| tool.complete(&mut arguments, &self.policy))
            .and_then(|changed| if changed { validate(validator, &arguments) } else { Ok(()) })
            .map_err(|problem| format!("invalid arguments for {name}: {problem}"))?;
        let fingerprint = Fingerprint::of(tool, &arguments);
        Ok(Proposal { tool: tool.clone(), arguments, fingerprint })
    }

    /// Validates a person's edit. Defaults may be added to it, but nothing that they wrote may change.
    pub(crate) fn admit_edit(&self, name: &str, edit: &Value) -> Result<Proposal, String> {
        fn keeps(written: &Value, got: &Value) -> bool {
            match (written, got) {
                (Value::Object(written), Value::Object(got)) => written
                    .iter()
                    .all(|(name, value)| got.get(name).is_some_and(|got| keeps(value, got))),
                (Value::Array(written), Value::Array(got)) => {
                    written.len() == got.len() && written.iter().zip(got).all(|(a, b)| keeps(a, b))
                }
                _ => written == got,
            }
        }
        let proposal = self.admit(name, edit.clone().into())?;
        if !keeps(edit, &proposal.arguments) {
            return Err(format!(
                "the tool would get {} instead; edit it to that, if you mean it",
                proposal.arguments
            ));
        }
        Ok(proposal)
    }

    pub(crate) fn judge(&self, proposal: &Proposal, holds: impl Fn(&Grant) -> bool) -> Judgement {
        let grants = self.grants.held.iter().filter(|grant| holds(grant));
        self.policy.judge(&proposal.tool, &proposal.arguments, grants)
    }

    /// Whether a grant would cover the call, had its tool not changed since.
    pub(crate) fn has_grant_about(
        &self,
        name: &str,
        arguments: &Value,
        holds: impl Fn(&Grant) -> bool,
    ) -> bool {
        let Some((tool, _)) = self.offered(name) else { return false };
        self.grants.held.iter().any(|grant| holds(grant) && grant.is_about(tool, arguments))
    }

    /// Sets a proposal's latest judgement against the consent that it has, just before it would
    /// start. `preview` is what the tool says of the call now.
    pub(crate) fn pass(
        &self,
        proposal: Proposal,
        preview: Option<&Arc<Preview>>,
        judgement: &Judgement,
        ids: (ThreadId, ToolCallId),
        consent: &Consent,
        may_have_run: bool,
    ) -> Passage {
        let changed = consent.fingerprint != proposal.fingerprint;
        let is_as_shown = || {
            consent.preview.as_deref() == preview.map(|now| now.digest())
                && (consent.wording.is_none() || consent.wording == proposal.question().1)
        };
        match (judgement.permission, consent.by) {
            (Permission::Deny, _) => Passage::Deny,
            (_, Signer::Person) if changed => Passage::Ask(proposal, Some(Doubt::ToolChanged)),
            (_, Signer::Person) if !is_as_shown() => {
                Passage::Ask(proposal, Some(Doubt::PreviewChanged))
            }
            (_, Signer::Rule) if may_have_run => Passage::Ask(proposal, Some(Doubt::MayHaveRun)),
            (Permission::Ask, Signer::Rule) => Passage::Ask(proposal, None),
            (_, Signer::Rule) if changed => Passage::Ask(proposal, None),
            _ if proposal.tool.is_manual() => Passage::Delegate,
            (_, signer) => {
                let passed = Passed { proposal, policy: self.policy.clone(), signer };
                Passage::Start(Clearance::new(passed, ids, preview.cloned()))
            }
        }
    }

    /// Of tools that share a name, the first is offered.
    fn tools(&self) -> impl Iterator<Item = &Arc<Tool>> {
        let mut names = HashSet::new();
        let all = self.offers_in_order().flat_map(Offer::iter).map(|(tool, _)| tool);
        all.filter(move |tool| names.insert(&tool.definition.name))
    }

    fn offers_in_order(&self) -> impl Iterator<Item = &Offer> {
        [&self.own].into_iter().chain(&self.toolboxes)
    }

    fn offered(&self, name: &str) -> Option<&Offered> {
        self.offers_in_order().find_map(|offer| offer.find(name))
    }

    fn find(&self, name: &str) -> Result<&Offered, String> {
        self.offered(name).ok_or_else(|| {
            let names: Vec<_> = self.tools().map(|tool| &*tool.definition.name).collect();
            match names.as_slice() {
                [] => format!("there is no tool named {name:?}, nor any other"),
                names => {
                    format!("there is no tool named {name:?}; the tools are: {}", names.join(", "))
                }
            }
        })
    }
}

impl Proposal {
    /// Parsed arguments take many times their text, so all who keep them share this one value.
    pub(crate) fn arguments(&self) -> &Arc<Value> {
        &self.arguments
    }

    pub(crate) fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    pub(crate) fn tool(&self) -> &Tool {
        &self.tool
    }

    /// Whether its tool is still looking up if it needs approval.
    pub(crate) fn is_undecided(&self) -> bool {
        self.tool.lookup(&self.arguments).is_some()
    }

    /// What a person is asked, and its fingerprint if the tool words it.
    pub(crate) fn question(&self) -> (String, Option<Fingerprint>) {
        let words = self.tool.question_about(&self.arguments);
        let wording = self.tool.has_question().then(|| Fingerprint::of_wording(&words));
        (words, wording)
    }
}

/// Parses a model's arguments. Some models encode them twice, which has only one meaning.
pub(crate) fn parse_arguments(text: &str) -> Result<Value, String> {
    let parsed = match parse_exactly(text) {
        Ok(Value::String(inner)) => parse_exactly(&inner),
        other => other,
    };
    parsed.map_err(|problem| format!("the arguments cannot be used: {problem}"))
}

pub(crate) fn parse_exactly(text: &str) -> Result<Value, String> {
    let value = exact::parse(text)?;
    check_argument_depth(&value).map(|()| value)
}

pub(crate) fn compile(schema: &Value) -> Result<Arc<dyn Validator>, String> {
    validation::compile(schema, Formats::ByDraft)
}

/// In a form, a `format` such as `email` is a demand, and not only a hint.
pub(crate) fn compile_form(schema: &Value) -> Result<Arc<dyn Validator>, String> {
    validation::compile(schema, Formats::Demanded)
}

pub(crate) fn validate(validator: &Arc<dyn Validator>, value: &Value) -> Result<(), String> {
    const SHOWN: usize = 5;
    check_argument_depth(value)?;
    let faults =
        validator.faults(value, SHOWN)?.into_iter().map(|Fault { path, message, .. }| {
            if path.is_empty() { message } else { format!("at {path}, {message}") }
        });
    let faults = Vec::from_iter(faults);
    if faults.is_empty() { Ok(()) } else { Err(faults.join("; ")) }
}
