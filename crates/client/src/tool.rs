//! Tools: what a model may propose, and what runs once it is countersigned.

mod context;
mod ending;
mod inquiry;
mod plain;
mod preview;
mod returned;
mod typed;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use countersign_protocol::{Content, ToolDefinition};
use futures::channel::mpsc;
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::calls::gate::{Permit, Start};
use crate::error::describe;
use crate::portable::shared_fn;
use crate::unwind::{guard, guard_future};
use crate::{BoxError, BoxFuture, Cancellation, MaybeSend, Policy, Shareable};
pub(crate) use context::Signal;
pub use context::ToolContext;
pub(crate) use ending::Ending;
pub use ending::{InputRequired, OutcomeUnknown};
pub use inquiry::{Inquiry, Reply, Resumed};
pub use preview::{LineKind, Preview, PreviewLine};
pub(crate) use returned::json_content;
pub(crate) use typed::schema_of;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

shared_fn!(Completion = Fn(&Value) -> Result<Value, BoxError>);
shared_fn!(Run = Fn(Value, ToolContext) -> BoxFuture<'static, Result<Content, BoxError>>);
shared_fn!(Predicate = Fn(&Value) -> bool);
shared_fn!(Lookup = Fn(&Value) -> Option<BoxFuture<'static, ()>>);
shared_fn!(Escape = Fn(&str, &str) -> bool);
shared_fn!(Check = Fn(&Value, &Policy) -> Result<(), BoxError>);
shared_fn!(Equivalent = Fn(&Value) -> Option<Vec<Value>>);
shared_fn!(Question = Fn(&Value) -> Option<String>);
shared_fn!(Previewer = Fn(&Value) -> BoxFuture<'static, Result<Preview, BoxError>>);

/// Something that a model may ask to do. It runs freely unless it
/// [needs approval](Self::needs_approval).
///
/// A tool's result goes to the model as it is if it is a string, and otherwise as JSON. An error or
/// a panic goes to the model too, and the chat goes on. Tools run on the client's own task, so move
/// blocking work to a thread.
///
/// To give images or files, return a [`ContentPart`](crate::protocol::ContentPart), a `Vec` of them
/// or a [`Content`]:
///
/// ```
/// use countersign::{Tool, protocol::ContentPart};
///
/// let chart = Tool::from_schema("chart", "Draws the sales", serde_json::json!({}), |_, _| async {
///     let png = std::fs::read("sales.png")?;
///     Ok(ContentPart::file("image/png", png).named("sales.png"))
/// });
/// ```
#[derive(Clone)]
pub struct Tool {
    pub(crate) definition: ToolDefinition,
    /// The schema as it was given, if another is offered. Consents are bound to this one.
    full_schema: Option<Value>,
    /// What arguments must fit, if that is not the schema as it was given.
    checked_schema: Option<Value>,
    /// Whether a typed tool's type makes the same of two sets of arguments.
    reads_alike: Option<fn(&Value, &Value) -> bool>,
    /// Its server, and its name there.
    pub(crate) origin: Option<(String, String)>,
    pub(crate) target: Option<String>,
    pub(crate) revision: Option<String>,
    pub(crate) timeout: Duration,
    pub(crate) is_read_only: bool,
    /// Gives the arguments with their defaults, as a typed tool's Rust type holds them.
    completion: Option<Completion>,
    checks: Vec<Check>,
    /// Tools whose work it does, each with what gives the arguments of those calls.
    equivalents: Vec<(String, Equivalent)>,
    approval: Vec<Predicate>,
    lookup: Option<Lookup>,
    sensitive: Vec<Predicate>,
    escape: Option<Escape>,
    question: Option<Question>,
    previewer: Option<Previewer>,
    run: Option<Run>,
}

impl Tool {
    /// A tool whose schema comes from the type of its arguments.
    ///
    /// Before anyone is asked, the arguments are read into the type and written back, which is why
    /// it must be `Serialize`. So the prompt shows its defaults, and an argument that it would drop
    /// or round is refused.
    pub fn new<A, R, F>(
        name: impl Into<String>,
        description: impl Into<String>,
        run: impl Fn(A) -> F + Shareable,
    ) -> Self
    where
        A: DeserializeOwned + Serialize + JsonSchema,
        R: Serialize,
        F: Future<Output = Result<R, BoxError>> + MaybeSend + 'static,
    {
        Self::with_context(name, description, move |arguments, _| run(arguments))
    }

    /// Like [`new`](Self::new), for a tool that also wants its [`ToolContext`].
    pub fn with_context<A, R, F>(
        name: impl Into<String>,
        description: impl Into<String>,
        run: impl Fn(A, ToolContext) -> F + Shareable,
    ) -> Self
    where
        A: DeserializeOwned + Serialize + JsonSchema,
        R: Serialize,
        F: Future<Output = Result<R, BoxError>> + MaybeSend + 'static,
    {
        // As a pointer, it does not need `A` to be `'static`.
        let complete: fn(&Value) -> _ = typed::complete::<A>;
        Self {
            completion: Some(Arc::new(complete)),
            reads_alike: Some(typed::reads_alike::<A>),
            run: Some(erase(run)),
            ..Self::manual(name, description, typed::schema::<A>()).plain_optionals()
        }
    }

    /// A tool with a JSON Schema of its own. The schema cannot refer to other documents.
    pub fn from_schema<R, F>(
        name: impl Into<String>,
        description: impl Into<String>,
        schema: impl Into<Value>,
        run: impl Fn(Value, ToolContext) -> F + Shareable,
    ) -> Self
    where
        R: Serialize,
        F: Future<Output = Result<R, BoxError>> + MaybeSend + 'static,
    {
        Self { run: Some(erase(run)), ..Self::manual(name, description, schema) }
    }

    /// A tool with no implementation. Each call raises a
    /// [`ToolResult`](crate::InterruptKind::ToolResult) interrupt, after its approval if it needs
    /// one, and the application supplies the result.
    pub fn manual(
        name: impl Into<String>,
        description: impl Into<String>,
        schema: impl Into<Value>,
    ) -> Self {
        Self {
            definition: ToolDefinition::new(name, description).parameters(schema),
            full_schema: None,
            checked_schema: None,
            reads_alike: None,
            origin: None,
            target: None,
            revision: None,
            timeout: DEFAULT_TIMEOUT,
            completion: None,
            is_read_only: false,
            checks: Vec::new(),
            equivalents: Vec::new(),
            approval: Vec::new(),
            lookup: None,
            sensitive: Vec::new(),
            escape: None,
            question: None,
            previewer: None,
            run: None,
        }
    }

    /// Offers each optional argument as its plain type, with no mention of `null`, which many agents
    /// refuse in a schema. A typed tool does so already. What the tool accepts stays the same.
    #[must_use]
    pub fn plain_optionals(mut self) -> Self {
        self.full_schema = Some(self.given_schema().clone());
        if let Some(Ok(offered)) = self.definition.parameters.as_mut().map(TryInto::try_into) {
            plain::simplify(offered);
        }
        self
    }

    /// For a schema that somebody else wrote, and that has to be repaired or shortened. The model is
    /// shown `offered`, and arguments must fit `checked`. Consents stay bound to the original.
    #[must_use]
    pub fn schema_read_as(mut self, offered: Value, checked: Value) -> Self {
        self.full_schema = Some(self.given_schema().clone());
        self.definition.parameters = Some(offered);
        self.checked_schema = Some(checked);
        self
    }

    /// Makes every call wait for a person.
    #[must_use]
    pub fn needs_approval(mut self) -> Self {
        self.approval.push(Arc::new(|_| true));
        self
    }

    /// Makes a call wait for a person when `predicate` holds for its arguments. It also waits if
    /// the arguments do not fit `A`, or the predicate panics.
    #[must_use]
    pub fn needs_approval_if<A: DeserializeOwned>(
        mut self,
        predicate: impl Fn(A) -> bool + Shareable,
    ) -> Self {
        self.approval.push(holds_in_doubt(predicate));
        self
    }

    /// For a [predicate](Self::needs_approval_if) that has to look its answer up, and holds until it
    /// has. While that is under way, `lookup` gives a future for it, which must end. Nobody is asked
    /// meanwhile, and the call is then judged again.
    #[must_use]
    pub fn undecided_while(
        mut self,
        lookup: impl Fn(&Value) -> Option<BoxFuture<'static, ()>> + Shareable,
    ) -> Self {
        self.lookup = Some(Arc::new(lookup));
        self
    }

    /// Like [`needs_approval_if`](Self::needs_approval_if), for calls that a grant for any
    /// arguments must not cover. Only a rule, or a grant for exactly these arguments, lets such a
    /// call run unasked.
    #[must_use]
    pub fn sensitive_if<A: DeserializeOwned>(
        mut self,
        predicate: impl Fn(A) -> bool + Shareable,
    ) -> Self {
        self.sensitive.push(holds_in_doubt(predicate));
        self
    }

    /// For a tool that follows links. `leads_out` gets a folder and a path that is under it as text.
    /// If it gives true, a grant for [that folder](crate::Matcher::under) does not cover the call.
    #[must_use]
    pub fn leaves_folder_if(mut self, leads_out: impl Fn(&str, &str) -> bool + Shareable) -> Self {
        self.escape = Some(Arc::new(leads_out));
        self
    }

    /// Fills in arguments before anyone is asked, in place of what a typed tool's type would do. It
    /// runs again on its own result, which it must leave as it is. An error refuses the call, and
    /// so does a result that lacks a key or an item that was given.
    #[must_use]
    pub fn defaults(
        mut self,
        complete: impl Fn(&Value) -> Result<Value, BoxError> + Shareable,
    ) -> Self {
        self.completion = Some(Arc::new(move |given| {
            let completed = complete(given)?;
            match typed::first_dropped(given, &completed) {
                Some(at) => Err(format!("the tool would ignore {at}").into()),
                None => Ok(completed),
            }
        }));
        self
    }

    /// Refuses arguments for a reason that the schema cannot express, before anyone is asked. The
    /// check runs again on an edit, and just before the tool starts.
    #[must_use]
    pub fn check<A: DeserializeOwned>(
        self,
        check: impl Fn(A) -> Result<(), BoxError> + Shareable,
    ) -> Self {
        self.check_with_policy(move |arguments, _| check(arguments))
    }

    /// Like [`check`](Self::check), for an error that must not tell the model what a rule
    /// [keeps from it](Policy::restriction).
    #[must_use]
    pub fn check_with_policy<A: DeserializeOwned>(
        mut self,
        check: impl Fn(A, &Policy) -> Result<(), BoxError> + Shareable,
    ) -> Self {
        self.checks.push(Arc::new(move |value, policy| check(A::deserialize(value)?, policy)));
        self
    }

    /// Says that a call also does the work of the tool `name`, as a move does that of a deletion.
    /// Deny and ask rules for that tool then hold for this one. Its allow rules and grants do not.
    ///
    /// `calls` gives the arguments of each such call, which are laid over this call's own. A rule
    /// that names this tool too still sees the arguments that they cover.
    #[must_use]
    pub fn also_judged_as<A: DeserializeOwned>(
        mut self,
        name: impl Into<String>,
        calls: impl Fn(A) -> Vec<Value> + Shareable,
    ) -> Self {
        let calls: Equivalent = Arc::new(move |value| A::deserialize(value).ok().map(&calls));
        self.equivalents.push((name.into(), calls));
        self
    }

    /// Says that the tool changes nothing, so a call to it does not bear out a reply that claims a
    /// change. It has no effect on who is asked.
    #[must_use]
    pub fn read_only(mut self) -> Self {
        self.is_read_only = true;
        self
    }

    /// Words the question that a person is asked about a call. The default is "Run *name*?". It is
    /// worded again just before the call starts, and if the words have changed they are asked again.
    #[must_use]
    pub fn question<A: DeserializeOwned>(
        mut self,
        question: impl Fn(A) -> String + Shareable,
    ) -> Self {
        self.question = Some(Arc::new(move |value| A::deserialize(value).ok().map(&question)));
        self
    }

    /// Looks up what a call would do, for the person who is asked about it. It is looked up again
    /// just before the call starts, and if it has changed they are asked again. It runs before any
    /// consent, so it must change nothing. An error, a panic or a timeout is shown in its place.
    #[must_use]
    pub fn preview<A, F>(mut self, preview: impl Fn(A) -> F + Shareable) -> Self
    where
        A: DeserializeOwned,
        F: Future<Output = Result<Preview, BoxError>> + MaybeSend + 'static,
    {
        self.previewer = Some(Arc::new(move |value| {
            let looking = A::deserialize(value).map(&preview);
            Box::pin(async move { looking?.await })
        }));
        self
    }

    /// Names what the tool acts on, such as a folder or an account. A consent given for one target
    /// does not hold for another.
    #[must_use]
    pub fn target(mut self, target: impl Into<String>) -> Self {
        self.target = Some(target.into());
        self
    }

    /// Names all else that decides what the tool does, such as its settings. Consents and grants
    /// lapse when it changes. Unlike the target, it is never shown, and only its digest is stored.
    #[must_use]
    pub fn revision(mut self, revision: impl Into<String>) -> Self {
        self.revision = Some(revision.into());
        self
    }

    /// Says that the tool is `name` on `server`, whatever name the model sees. Rules and grants then
    /// know it as `server/name`, and its questions name the server.
    #[must_use]
    #[allow(clippy::wrong_self_convention, reason = "it says where the tool is from")]
    pub fn from_server(mut self, server: impl Into<String>, name: impl Into<String>) -> Self {
        self.origin = Some((server.into(), name.into()));
        self
    }

    /// How long a call may run before its outcome counts as unknown. The default is a minute.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// The tool as a model sees it.
    pub fn definition(&self) -> &ToolDefinition {
        &self.definition
    }

    /// The name that rules and grants know it by: `server/name`, or else the name that a model sees.
    pub fn qualified_name(&self) -> String {
        match &self.origin {
            Some((server, name)) => format!("{server}/{name}"),
            None => self.definition.name.clone(),
        }
    }

    /// The tool's [preview](Self::preview) of a call with these arguments, if it has one. Use it
    /// to show an edit, and give it to [`Decision::previewed`](crate::Decision::previewed).
    pub async fn preview_of(&self, arguments: &Value) -> Option<Preview> {
        let previewer = self.previewer.as_ref()?;
        Some(match guard_future(async { previewer(arguments).await }).await {
            Ok(Ok(preview)) => preview,
            Ok(Err(error)) => Preview::unavailable(&describe(&*error)),
            Err(panic) => Preview::unavailable(&format!("the tool panicked: {panic}")),
        })
    }

    pub(crate) fn has_preview(&self) -> bool {
        self.previewer.is_some()
    }

    pub(crate) fn has_lookup(&self) -> bool {
        self.lookup.is_some()
    }

    /// The [lookup](Self::undecided_while) that is under way for these arguments.
    pub(crate) fn lookup(&self, arguments: &Value) -> Option<BoxFuture<'static, ()>> {
        guard(|| self.lookup.as_ref()?(arguments)).ok()?
    }

    pub(crate) fn server(&self) -> Option<String> {
        self.origin.as_ref().map(|(server, _)| server.clone())
    }

    /// What arguments must fit.
    pub(crate) fn schema(&self) -> &Value {
        self.checked_schema.as_ref().unwrap_or(self.given_schema())
    }

    pub(crate) fn given_schema(&self) -> &Value {
        self.full_schema.as_ref().or(self.definition.parameters.as_ref()).unwrap_or(&Value::Null)
    }

    pub(crate) fn reads_alike(&self, one: &Value, other: &Value) -> bool {
        self.reads_alike.is_some_and(|alike| guard(|| alike(one, other)).unwrap_or(false))
    }

    pub(crate) fn is_manual(&self) -> bool {
        self.run.is_none()
    }

    /// Turns arguments that fit the schema into exactly what the tool would get.
    /// Gives whether that changed them.
    pub(crate) fn complete(
        &self,
        arguments: &mut Arc<Value>,
        policy: &Policy,
    ) -> Result<bool, String> {
        let mut changed = false;
        let checked = guard(|| {
            if let Some(complete) = &self.completion {
                let completed = complete(arguments)?;
                changed = completed != **arguments;
                *arguments = completed.into();
            }
            self.checks.iter().try_for_each(|check| check(arguments, policy))
        });
        checked
            .map_err(|panic| format!("checking the arguments panicked: {panic}"))?
            .map_err(|error| describe(&*error))?;
        Ok(changed)
    }

    /// A tool that is known only by its name, for rules to be matched against.
    pub(crate) fn named(name: &str) -> Self {
        Self::manual(name, "", Value::Null)
    }

    /// The calls to other tools that this call amounts to, of those tools that are `wanted`.
    pub(crate) fn equivalent_calls(
        &self,
        arguments: &Value,
        wanted: impl Fn(&Self) -> bool,
    ) -> Vec<Value> {
        let overlaid = |call: Value| {
            let members = [arguments, &call].into_iter().filter_map(Value::as_object).flatten();
            members.map(|(name, value)| (name.clone(), value.clone())).collect()
        };
        let equivalents = self.equivalents.iter().filter(|(name, _)| wanted(&Self::named(name)));
        // With no arguments, no condition can be judged, so the call asks.
        let calls = |calls: &Equivalent| match guard(|| calls(arguments)) {
            Ok(Some(calls)) => calls.into_iter().map(overlaid).collect(),
            _ => vec![Value::Null],
        };
        equivalents.flat_map(|(_, it)| calls(it)).collect()
    }

    pub(crate) fn asks(&self, arguments: &Value) -> bool {
        any_holds(&self.approval, arguments) || self.is_sensitive(arguments)
    }

    /// Whether it needs approval for any call, sensitive ones aside.
    pub(crate) fn may_ask(&self) -> bool {
        !self.approval.is_empty()
    }

    /// The tool as it is for calls that are not sensitive, if any are.
    pub(crate) fn for_ordinary_calls(&self) -> Option<Self> {
        (!self.sensitive.is_empty()).then(|| Self { sensitive: Vec::new(), ..self.clone() })
    }

    pub(crate) fn is_sensitive(&self, arguments: &Value) -> bool {
        any_holds(&self.sensitive, arguments)
    }

    pub(crate) fn leaves_folder(&self, folder: &str, path: &str) -> bool {
        self.escape
            .as_ref()
            .is_some_and(|leads_out| guard(|| leads_out(folder, path)).unwrap_or(true))
    }

    pub(crate) fn has_question(&self) -> bool {
        self.question.is_some()
    }

    pub(crate) fn question_about(&self, arguments: &Value) -> String {
        let worded = self.question.as_ref().and_then(|word| guard(|| word(arguments)).ok()?);
        worded.unwrap_or_else(|| format!("Run {}?", self.definition.name))
    }

    /// The only way into a tool's implementation.
    pub(crate) fn start(
        permit: Permit,
        cancellation: Cancellation,
        signals: mpsc::UnboundedSender<Signal>,
    ) -> BoxFuture<'static, Ending> {
        let Start { tool, arguments, ids: (thread_id, call_id), preview, resumed, recheck } =
            permit.spend();
        let (unread, timeout) = (signals.clone(), tool.timeout);
        let context = ToolContext {
            thread_id,
            call_id,
            cancellation,
            timeout,
            preview,
            resumed,
            signals,
            recheck,
        };
        Box::pin(async move {
            let Some(run) = &tool.run else {
                return Ending::Failed("the tool has no implementation".into());
            };
            if let Err(objection) = context.check_still_allowed() {
                return Ending::Failed(format!("the tool was not started: {objection}"));
            }
            let arguments = Arc::unwrap_or_clone(arguments);
            let ending = guard_future(async { Ending::from(run(arguments, context).await) }).await;
            context::be_heard(&unread).await;
            ending.unwrap_or_else(|panic| Ending::Failed(format!("the tool panicked: {panic}")))
        })
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.definition.name).finish_non_exhaustive()
    }
}

fn holds_in_doubt<A: DeserializeOwned>(predicate: impl Fn(A) -> bool + Shareable) -> Predicate {
    Arc::new(move |value| A::deserialize(value).map_or(true, &predicate))
}

fn any_holds(predicates: &[Predicate], arguments: &Value) -> bool {
    guard(|| predicates.iter().any(|predicate| predicate(arguments))).unwrap_or(true)
}

fn erase<A, R, F>(run: impl Fn(A, ToolContext) -> F + Shareable) -> Run
where
    A: DeserializeOwned,
    R: Serialize,
    F: Future<Output = Result<R, BoxError>> + MaybeSend + 'static,
{
    Arc::new(move |arguments, context| {
        let running = serde_json::from_value(arguments).map(|arguments| run(arguments, context));
        Box::pin(async move { returned::content(running?).await })
    })
}
