//! The options that change only while no run or tool is at work.

use std::time::Duration;

use countersign::ChatBuilder;
use countersign::protocol::{Context, Dialect, Limit, Limits, Stages};
use serde::Deserialize;
use serde_json::Value;

use crate::error::CodedError;
use crate::json;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Settings {
    #[serde(deserialize_with = "json::strict_items")]
    context: Vec<Context>,
    concurrent_tools: bool,
    instructions: Option<String>,
    forwarded_props: Option<Value>,
    person: Option<String>,
    expiry: Option<u64>,
    run_limit: Option<u32>,
    dialect: Option<String>,
    /// `js/options.ts` has checked its names and numbers.
    limits: Value,
}

impl Settings {
    pub(crate) fn read(text: &str) -> Result<Self, CodedError> {
        let settings: Self = json::read(text).map_err(CodedError::option)?;
        match settings.dialect.as_deref() {
            None | Some("tanstack") => Ok(settings),
            Some(other) => Err(CodedError::option(format!(
                "there is no dialect {other:?}; the only one is 'tanstack'"
            ))),
        }
    }

    pub(crate) fn attach(self, builder: ChatBuilder) -> ChatBuilder {
        let limits = Limit::ALL.iter().fold(Limits::new(), |limits, limit| {
            match self.limits[limit.name()].as_u64() {
                Some(most) => limits.with(*limit, most.try_into().unwrap_or(usize::MAX)),
                None => limits,
            }
        });
        let mut builder = builder.concurrent_tools(self.concurrent_tools).limits(limits);
        for fact in self.context {
            builder = builder.context(fact.description, fact.value);
        }
        if let Some(text) = self.instructions {
            builder = builder.instructions(text);
        }
        if let Some(props) = self.forwarded_props {
            builder = builder.forwarded_props(props);
        }
        if let Some(name) = self.person {
            builder = builder.person(name);
        }
        if let Some(milliseconds) = self.expiry {
            builder = builder.expiry(Duration::from_millis(milliseconds));
        }
        if let Some(runs) = self.run_limit {
            builder = builder.run_limit(runs);
        }
        if self.dialect.is_some() {
            builder = builder.stages(Stages::new().dialect(Dialect::TanStack));
        }
        builder
    }
}
