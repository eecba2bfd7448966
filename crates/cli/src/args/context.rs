//! `--context` and `--forwarded-props`.

use clap::Args;
use countersign::protocol::{Context, Limits, Object};
use countersign_app::Problem;
use serde_json::Value;

use crate::input;

#[derive(Args)]
pub(super) struct ContextArgs {
    /// A fact for the model or agent; or several as JSON, @FILE or - (standard input). [] forgets them
    #[arg(long, value_name = "NAME=VALUE|JSON")]
    context: Vec<String>,
    /// An object for the agent, as JSON, @FILE or -. It is stored, unless it seems to hold a credential
    #[arg(long, value_name = "JSON")]
    forwarded_props: Option<String>,
}

impl ContextArgs {
    pub(super) fn context(&self, limits: &Limits) -> Result<Option<Vec<Context>>, Problem> {
        let read = |given: &String| {
            match given.split_once('=') {
            Some((name, value)) if !input::is_marked_as_json(given) => {
                Ok(vec![Context::new(name, value)])
            }
            _ => facts(input::json("--context", given, limits)?).ok_or_else(|| {
                input::invalid(
                    r#"--context: write NAME=VALUE, {"NAME": "VALUE"} or [{"description": "NAME", "value": "VALUE"}]"#,
                )
            }),
        }
        };
        let all = self.context.iter().map(read).collect::<Result<Vec<_>, _>>()?;
        Ok((!all.is_empty()).then(|| all.concat()))
    }

    pub(super) fn forwarded_props(&self, limits: &Limits) -> Result<Option<Object>, Problem> {
        let Some(given) = &self.forwarded_props else { return Ok(None) };
        match input::json("--forwarded-props", given, limits)? {
            Value::Object(props) => Ok(Some(props)),
            _ => {
                Err(input::invalid(r#"--forwarded-props: write an object, as in {"plan": "pro"}"#))
            }
        }
    }
}

/// AG-UI's list, one item of it, or an object of names and values.
fn facts(value: Value) -> Option<Vec<Context>> {
    let fact = |name: &str, value: &Value| {
        Context::new(name, value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    };
    let item = |item: &Value| {
        let members = item.as_object().filter(|members| members.len() == 2)?;
        Some(fact(members.get("description")?.as_str()?, members.get("value")?))
    };
    match (&value, item(&value)) {
        (_, Some(only)) => Some(vec![only]),
        (Value::Array(items), _) => items.iter().map(item).collect(),
        (Value::Object(members), _) => Some(members.iter().map(|it| fact(it.0, it.1)).collect()),
        _ => None,
    }
}
