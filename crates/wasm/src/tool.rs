//! Tools that are written in JavaScript.

use std::time::Duration;

use countersign::protocol::Content;
use countersign::{BoxError, BoxFuture, Inquiry, OutcomeUnknown, Tool, ToolContext};
use js_sys::Promise;
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::host::{JobGuard, JsHost, reason, settle};
use crate::{json, preview};

/// All of a tool but its functions.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(clippy::struct_excessive_bools, reason = "each says whether a function was given")]
pub(crate) struct ToolSettings {
    pub(crate) name: String,
    description: String,
    schema: Value,
    target: Option<String>,
    timeout: Option<u64>,
    executes: bool,
    /// Whether its schema has defaults and checks of its own.
    completes: bool,
    has_question: bool,
    previews: bool,
    /// Absent if a function decides.
    needs_approval: Option<bool>,
}

/// How a call ended in JavaScript.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Returned(Content),
    Failed(String),
    Unknown(String),
}

impl ToolSettings {
    pub(crate) fn into_tool(self, js: &JsHost) -> Tool {
        let Self {
            name,
            description,
            schema,
            target,
            timeout,
            executes,
            completes,
            has_question,
            previews,
            needs_approval,
        } = self;
        let own = || (js.clone(), name.clone());

        let mut tool = if executes {
            let (js, own_name) = own();
            Tool::from_schema(&name, description, schema, move |arguments, context| {
                let call = RunningCall { context };
                ending(JobGuard(js.execute(&own_name, &json::write(&arguments), call)))
            })
        } else {
            Tool::manual(&name, description, schema)
        };
        if completes {
            tool = tool.plain_optionals();
        }
        if let Some(target) = target {
            tool = tool.target(target);
        }
        if let Some(timeout) = timeout {
            tool = tool.timeout(Duration::from_millis(timeout));
        }

        let (js, name) = own();
        tool = tool.defaults(move |arguments| {
            json::check_numbers(arguments)?;
            let completed = match completes {
                true => js.complete(&name, &json::write(arguments)).map_err(reason)?,
                false => String::new(),
            };
            // Empty means unchanged, since JavaScript would write 1.0 as 1.
            if completed.is_empty() {
                return Ok(arguments.clone());
            }
            let completed = json::read(&completed)?;
            json::check_numbers(&completed)?;
            Ok(completed)
        });
        if has_question {
            let (js, name) = own();
            tool = tool.question(move |arguments: Value| {
                let worded = js.question(&name, &json::write(&arguments));
                worded.unwrap_or_else(|_| format!("Run {name}?"))
            });
        }
        if previews {
            let (js, name) = own();
            tool = tool.preview(move |arguments: Value| {
                preview::read(JobGuard(js.preview(&name, &json::write(&arguments))))
            });
        }
        let (js, name) = own();
        match needs_approval {
            Some(false) => tool,
            Some(true) => tool.needs_approval(),
            None => {
                let tool = tool.needs_approval_if(move |arguments: Value| {
                    js.asks(&name, &json::write(&arguments)).unwrap_or(true)
                });
                let (js, name) = own();
                tool.undecided_while(move |arguments| -> Option<BoxFuture<'static, ()>> {
                    let answer = js.lookup(&name, &json::write(arguments))?;
                    Some(Box::pin(async move { drop(settle(answer).await) }))
                })
            }
        }
    }
}

async fn ending(job: JobGuard) -> Result<Content, BoxError> {
    match json::read(&job.done().await?.as_string().unwrap_or_default())? {
        Ending::Returned(content) => Ok(content),
        Ending::Failed(problem) => Err(problem.into()),
        Ending::Unknown(why) => Err(OutcomeUnknown::new(why).into()),
    }
}

/// How a running tool reaches the person.
#[wasm_bindgen]
pub struct RunningCall {
    context: ToolContext,
}

#[wasm_bindgen]
impl RunningCall {
    /// The id that the agent gave the call.
    pub fn id(&self) -> String {
        self.context.call_id.to_string()
    }

    /// The thread that the call belongs to.
    #[wasm_bindgen(js_name = threadId)]
    pub fn thread_id(&self) -> String {
        self.context.thread_id.to_string()
    }

    /// Why the call must not start after all, if its tool or the policy has just changed.
    pub fn objection(&self) -> Option<String> {
        self.context.check_still_allowed().err()
    }

    /// Says how the call is getting on.
    pub fn progress(&self, text: String) {
        self.context.progress(text);
    }

    /// Puts an inquiry to the person, and gives the reply. Both are JSON.
    pub fn ask(&self, inquiry: &str) -> Promise {
        let (context, inquiry) = (self.context.clone(), json::read::<Inquiry>(inquiry));
        future_to_promise(async move { Ok(json::write(&context.ask(inquiry?).await).into()) })
    }
}
