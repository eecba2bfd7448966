//! `countersign policy` and `countersign tools`: what would happen to a call, without making it.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use countersign::protocol::ThreadId;
use countersign::{Authority, BoxError, Grant, Judgement, Policy, Tool};
use countersign_app::{Home, Problem, StoredOptions, Toolset};
use serde_json::json;

use crate::args::OptionArgs;
use crate::terminal::start_servers;
use crate::{examples, names, output, problem};

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process has only one")]
pub(crate) enum Command {
    /// Check a policy file, or explain which rule decides a call
    #[command(args_conflicts_with_subcommands = true, after_help = examples::POLICY)]
    Policy {
        #[command(subcommand)]
        action: Option<Action>,
        #[command(flatten)]
        check: Check,
    },
    /// List each tool with its source, and what the policy would do with it
    Tools(Common),
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// Read the file, list its rules, and warn of those that name no tool (the default)
    Check(Check),
    /// Say what would happen to a call, and why. Nothing runs
    Explain {
        /// The tool, as TOOL or SERVER/TOOL
        tool: String,
        /// Its arguments
        #[arg(value_name = "JSON", default_value = "{}")]
        arguments: String,
        #[command(flatten)]
        common: Common,
    },
}

#[derive(Args)]
pub(crate) struct Check {
    /// The same as --policy
    #[arg(conflicts_with = "policy")]
    file: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
pub(crate) struct Common {
    /// Use this thread's options and grants
    #[arg(long, value_name = "NAME", value_parser = names::parse)]
    thread: Option<ThreadId>,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: OptionArgs,
}

enum Query {
    Check,
    Explain(String, String),
    Tools,
}

pub(crate) async fn run(command: Command) -> Result<ExitCode, BoxError> {
    let (common, query) = match command {
        Command::Tools(common) => (common, Query::Tools),
        Command::Policy { action, check } => match action.unwrap_or(Action::Check(check)) {
            Action::Explain { tool, arguments, common } => {
                (common, Query::Explain(tool, arguments))
            }
            Action::Check(Check { file, mut common }) => {
                common.options.given.policy = file.or(common.options.given.policy);
                (common, Query::Check)
            }
        },
    };
    let json = common.json;
    problem::conclude(answer(common, query).await.map(|()| ExitCode::SUCCESS), json)
}

async fn answer(Common { thread, json, options }: Common, query: Query) -> Result<(), BoxError> {
    let home = Home::open_default()?;
    let options = match &thread {
        Some(name) => {
            names::existing(&home, Some(name)).await?;
            options.over_stored(&StoredOptions::read(&home, name).await?).await?
        }
        None => options.over_defaults(&home)?,
    };
    let toolset = Toolset::open(&home, options).await?;
    if matches!(query, Query::Check) && toolset.policy_path().is_none() {
        return Err(Problem::new("invalid-policy", "no policy is named; give its file").into());
    }
    let mut grants = Grant::list(home.store()).await?;
    grants.retain(|grant| grant.thread().is_none_or(|its| Some(its) == thread.as_ref()));

    let reports = start_servers(&toolset).await;
    let (policy, tools) = (toolset.policy(), toolset.tools());
    toolset.servers().shutdown().await;
    reports.iter().try_for_each(|report| output::warn(report))?;
    match query {
        Query::Check => Ok(check(&policy, &tools, json)?),
        Query::Explain(name, arguments) => {
            explain(&policy, &tools, &grants, (&name, &arguments), json)
        }
        Query::Tools => Ok(list(&toolset, &tools, &grants, json)?),
    }
}

fn check(policy: &Policy, tools: &[Tool], json: bool) -> io::Result<()> {
    let (rules, warnings) = (policy.rules(), policy.warnings(tools));
    if json {
        return output::json(&json!({ "rules": rules, "warnings": warnings }));
    }
    rules.iter().try_for_each(|rule| output::line(rule))?;
    warnings.iter().try_for_each(|warning| output::warn(warning))?;
    output::safe(&format!("The policy is valid. Rules: {}.", rules.len()))
}

fn explain(
    policy: &Policy,
    tools: &[Tool],
    grants: &[Grant],
    (name, arguments): (&str, &str),
    json: bool,
) -> Result<(), BoxError> {
    let offered = (tools.iter().find(|tool| tool.qualified_name() == name))
        .or_else(|| tools.iter().find(|tool| tool.definition().name == name));
    let tool = offered.cloned().unwrap_or_else(|| stand_in(name));
    if offered.is_none() {
        output::warn(&format!(
            "{name} is not offered here, so it is treated as a tool that asks by default"
        ))?;
    }
    let explanation = policy.explain(&tool, arguments, grants).map_err(|problem| {
        Problem::new("invalid-input", format!("no rule is asked, and nothing would run: {problem}"))
    })?;
    if json {
        return Ok(output::json(&explanation)?);
    }
    output::line(&in_words(&explanation.judgement))?;
    output::line(&format!("  arguments: {}", explanation.arguments))?;
    Ok(explanation.rules.iter().try_for_each(|rule| output::line(&format!("  {rule}")))?)
}

fn list(toolset: &Toolset, tools: &[Tool], grants: &[Grant], json: bool) -> io::Result<()> {
    let (policy, built_in) = (toolset.policy(), toolset.file_tools().len());
    let (mut objects, mut rows) = (Vec::new(), Vec::new());
    for (at, tool) in tools.iter().enumerate() {
        let (judgement, conditional) = policy.outlook(tool, grants);
        let (definition, qualified) = (tool.definition(), tool.qualified_name());
        let source = if at < built_in { "built-in" } else { "mcp" };
        objects.push(json!({
            "name": definition.name,
            "tool": qualified,
            "source": source,
            "description": definition.description,
            "decision": judgement.permission,
            "by": judgement.by,
            "unless": conditional,
        }));
        let source = if at < built_in { source.into() } else { format!("MCP: {qualified}") };
        rows.push([definition.name.clone(), source, in_words(&judgement)]);
        let exception = |rule| [String::new(), String::new(), format!("but {rule}")];
        rows.extend(conditional.iter().map(exception));
    }
    policy.warnings(tools).iter().try_for_each(|warning| output::warn(warning))?;
    match json {
        true => output::json(&objects),
        false => output::table(["TOOL", "SOURCE", "POLICY"], rows, "There are no tools."),
    }
}

fn in_words(Judgement { permission, by, .. }: &Judgement) -> String {
    match by {
        Authority::Rule { unjudged: Some(why), .. } => {
            format!("{permission}, as {by} cannot be judged: {why}")
        }
        Authority::Rule { reason: Some(reason), .. } => format!("{permission}, by {by}: {reason}"),
        _ => format!("{permission}, by {by}"),
    }
}

/// Lets rules be tried without starting the server that they are for.
fn stand_in(name: &str) -> Tool {
    let tool = |name: &str| Tool::manual(name, "", json!({ "type": "object" })).needs_approval();
    match name.split_once('/') {
        Some((server, name)) => tool("stand_in").from_server(server, name),
        None => tool(name),
    }
}
