//! The commands that need only the store.

mod audit;
mod grants;
mod pending;
mod show;
mod threads;

use std::process::ExitCode;

use clap::Subcommand;
use countersign::BoxError;
use countersign_app::{Home, Problem};

use crate::{examples, problem};

#[derive(Subcommand)]
pub(crate) enum Command {
    /// List the questions that are waiting
    Pending(pending::Options),
    /// List, search, rename or delete threads
    #[command(after_help = examples::THREADS)]
    Threads(threads::Options),
    /// Print a thread, or export it as AG-UI messages
    Show(show::Options),
    /// Show the audit log: what was proposed, who decided, what ran, and the result
    #[command(after_help = examples::AUDIT)]
    Audit(audit::Options),
    /// List or revoke "always allow" permissions
    Grants(grants::Options),
}

pub(crate) async fn run(command: &Command) -> Result<ExitCode, BoxError> {
    let (json, result) = match command {
        Command::Pending(options) => (options.json, in_home(pending::run, options).await),
        Command::Threads(options) => (options.json, in_home(threads::run, options).await),
        Command::Show(options) => (options.json, in_home(show::run, options).await),
        Command::Audit(options) => (options.json, in_home(audit::run, options).await),
        Command::Grants(options) => (options.json, in_home(grants::run, options).await),
    };
    problem::conclude(result, json)
}

/// What a listing had to leave out. All else is still listed.
type Skipped = Vec<Problem>;

async fn in_home<O>(
    run: impl AsyncFn(&Home, &O) -> Result<Skipped, BoxError>,
    options: &O,
) -> Result<ExitCode, BoxError> {
    let skipped = run(&Home::open_default()?, options).await?;
    skipped.iter().for_each(|problem| problem::print(problem));
    Ok(if skipped.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
