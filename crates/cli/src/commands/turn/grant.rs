//! `approve --always`, and the calls that it covers.

use std::path::{Component, Path};

use clap::{ArgGroup, Args, ValueEnum};
use countersign::{Condition, Interrupt, Matcher, Scope};
use countersign_app::Problem;
use serde_json::Value;

#[derive(Args)]
#[command(group = ArgGroup::new("calls").requires("always"), group = ArgGroup::new("matcher"))]
pub(crate) struct GrantArgs {
    /// Also allow later calls of this tool, in this thread or in all of them
    #[arg(long, value_name = "SCOPE")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "thread")]
    always: Option<GrantScope>,
    /// Make --always cover exactly these arguments, and no others
    #[arg(long, group = "calls")]
    exact: bool,
    /// Make --always cover the calls that the card suggests
    #[arg(long, group = "calls")]
    suggested: bool,
    /// Make --always cover only paths under this folder, written as the call writes it
    #[arg(long, value_name = "FOLDER", groups = ["calls", "matcher"])]
    under: Option<String>,
    /// Make --always cover only single commands that begin with these words
    #[arg(long, value_name = "WORDS", groups = ["calls", "matcher"])]
    command: Option<String>,
    /// The argument that --under or --command is about [default: the one that fits]
    #[arg(long, value_name = "NAME", requires = "matcher")]
    argument: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GrantScope {
    Thread,
    Forever,
}

impl GrantArgs {
    /// `edit` is the JSON of the arguments that will run, if they are not the question's.
    pub(super) fn scope(
        &self,
        question: &Interrupt,
        edit: Option<&str>,
    ) -> Result<Option<Scope>, Problem> {
        let scope = match self.always {
            None => return Ok(None),
            Some(GrantScope::Thread) => Scope::thread(),
            Some(GrantScope::Forever) => Scope::everywhere(),
        };
        let condition = self.condition(question, edit).map_err(|why| {
            Problem::new("invalid-decision", format!("question {}: {why}", question.id()))
        })?;
        Ok(Some(match condition {
            Some(condition) => scope.only(condition),
            None if self.exact => scope.exact_arguments(),
            None => scope,
        }))
    }

    /// This only finds the argument that is meant. The client checks that the call meets it.
    fn condition(
        &self,
        question: &Interrupt,
        edit: Option<&str>,
    ) -> Result<Option<Condition>, String> {
        let (matcher, fits): (_, &dyn Fn(&str) -> bool) = match (&self.under, &self.command) {
            (Some(folder), _) => (Matcher::under(folder), &move |path| is_under(path, folder)),
            (_, Some(words)) => (Matcher::command(words), &move |it| it.starts_with(words.trim())),
            _ if self.suggested => {
                let none = "its card suggests no condition; use --under, --command or --exact";
                return question.suggestion().cloned().map(Some).ok_or(none.into());
            }
            _ => return Ok(None),
        };
        let edit = edit.map(serde_json::from_str::<Value>).transpose();
        let edit = edit.map_err(|error| format!("--args is not valid JSON ({error})"))?;
        let given = edit.as_ref().or(question.arguments()).and_then(Value::as_object);
        let fitting = given.into_iter().flatten().filter(|(_, value)| {
            let first = value.as_array().map_or(Some(*value), |list| list.first());
            first.and_then(Value::as_str).is_some_and(fits)
        });
        let fitting = Vec::from_iter(fitting.map(|(name, _)| name.clone()));
        let names = match fitting.len() {
            _ if !self.argument.is_empty() => &self.argument,
            1 => &fitting,
            0 => return Err(format!("none of its arguments is {matcher}; `pending` shows them")),
            _ => {
                let names = fitting.join(", ");
                return Err(format!("each of {names} may be meant; name some with --argument"));
            }
        };
        Ok(Some(names.iter().fold(Condition::new(), |all, name| all.when(name, matcher.clone()))))
    }
}

fn is_under(path: &str, folder: &str) -> bool {
    let steps = |path| Path::new(path).components().filter(|step| *step != Component::CurDir);
    Vec::from_iter(steps(path)).starts_with(&Vec::from_iter(steps(folder)))
}
