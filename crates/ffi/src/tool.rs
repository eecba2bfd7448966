//! Tools that are written in the application's language.

use std::sync::Arc;
use std::time::Duration;

use countersign::protocol::{Content, ContentPart};
use countersign::{BoxError, Preview, PreviewLine, Tool, ToolContext};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::bounded::Bounded;
use crate::job::{Ending, Running, Work};
use crate::{NativeCallbacks, NativeError};

/// All of a tool but its functions.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct ToolInfo {
    name: String,
    description: String,
    schema: Value,
    approval: Approval,
    /// It has no implementation, and the application gives each result as a decision.
    manual: bool,
    has_question: bool,
    has_preview: bool,
    read_only: bool,
    target: Option<String>,
    revision: Option<String>,
    timeout_ms: Option<i64>,
}

/// Whether a tool's calls need approval.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Approval {
    Never,
    Always,
    Depends,
}

/// What a call would do. The person's consent covers it.
#[derive(Deserialize, JsonSchema)]
pub(crate) struct ToolPreview {
    /// What the person sees.
    lines: Vec<PreviewLine>,
    /// Names what was looked up, such as a version. Consent then goes by this, not by the lines.
    state: Option<String>,
}

/// A running tool's question to the person.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Inquiry {
    /// Asks for a value that fits a JSON Schema. The answer is stored, so ask for no secret.
    Form { message: String, schema: Value },
    /// Asks the person to visit a page.
    Url { message: String, url: String },
}

impl ToolInfo {
    pub(crate) fn into_tool(
        self,
        callbacks: &Arc<dyn NativeCallbacks>,
    ) -> Result<Tool, NativeError> {
        let timeout = self.timeout_ms.map(u64::try_from).transpose().map_err(|_| {
            let problem = format!("the `timeout` of the tool `{}` must not be negative", self.name);
            NativeError::new("invalid-tool", problem)
        })?;
        let own = || (callbacks.clone(), self.name.clone());
        let mut tool = if self.manual {
            Tool::manual(&self.name, &self.description, self.schema.clone())
        } else {
            let (callbacks, name) = own();
            let run =
                move |arguments, context| result(call(&*callbacks, &name, arguments, context));
            Tool::from_schema(&self.name, &self.description, self.schema.clone(), run)
        };
        let ((callbacks, name), bounded) = (own(), Bounded::default());
        tool = match self.approval {
            Approval::Never => tool,
            Approval::Always => tool.needs_approval(),
            Approval::Depends => tool.needs_approval_if(move |arguments: Value| {
                let (callbacks, name) = (callbacks.clone(), name.clone());
                bounded.call(move || callbacks.asks(name, arguments.to_string())).unwrap_or(true)
            }),
        };
        if self.has_question {
            let ((callbacks, name), bounded) = (own(), Bounded::default());
            tool = tool.question(move |arguments: Value| {
                let (callbacks, tool) = (callbacks.clone(), name.clone());
                let worded = bounded.call(move || callbacks.question(tool, arguments.to_string()));
                worded.unwrap_or_else(|| format!("Run {name}?"))
            });
        }
        if self.has_preview {
            let (callbacks, name) = own();
            tool = tool.preview(move |arguments| {
                preview(Running::start(
                    &*callbacks,
                    &Work::Preview { tool: &name, arguments },
                    None,
                ))
            });
        }
        if self.read_only {
            tool = tool.read_only();
        }
        tool = self.target.into_iter().fold(tool, Tool::target);
        tool = self.revision.into_iter().fold(tool, Tool::revision);
        Ok(timeout.map(Duration::from_millis).into_iter().fold(tool, Tool::timeout))
    }
}

fn call(
    callbacks: &dyn NativeCallbacks,
    tool: &str,
    arguments: Value,
    context: ToolContext,
) -> Running {
    let (thread_id, call_id) = (context.thread_id.clone(), context.call_id.clone());
    Running::start(callbacks, &Work::Call { tool, arguments, thread_id, call_id }, Some(context))
}

async fn result(call: Running) -> Result<Content, BoxError> {
    match call.ending().await? {
        Ending::Returned { value } => content(value)
            .map_err(|error| format!("it ran, but its result cannot be read: {error}").into()),
        Ending::Parts { parts } => Ok(parts.into()),
        _ => Err("the tool ran, but gave no result".into()),
    }
}

fn content(json: String) -> serde_json::Result<Content> {
    if json.starts_with('"') {
        return serde_json::from_str::<String>(&json).map(Content::from);
    }
    serde_json::from_str::<IgnoredAny>(&json)?;
    Ok(ContentPart::json(json).into())
}

async fn preview(job: Running) -> Result<Preview, BoxError> {
    let Ending::Previewed { preview: ToolPreview { lines, state } } = job.ending().await? else {
        return Err("the tool gave no preview".into());
    };
    let preview = lines.into_iter().fold(Preview::new(), |all, it| all.line(it.kind, it.text));
    Ok(state.into_iter().fold(preview, Preview::state))
}

impl From<Inquiry> for countersign::Inquiry {
    fn from(inquiry: Inquiry) -> Self {
        match inquiry {
            Inquiry::Form { message, schema } => Self::form(message, schema),
            Inquiry::Url { message, url } => Self::url(message, url),
        }
    }
}
