//! `countersign serve`.

mod script;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use clap::Args;
use countersign::protocol::RunId;
use countersign::protocol::event::RunError;
use countersign::{BoxError, SafeText};
use countersign_app::{Options, Source, SourceOptions};
use countersign_http::{Endpoint, Listener};
use tokio::runtime::Runtime;

use crate::args::{DialectArg, GuardArgs, LimitArgs};
use crate::terminal::loading_bar;
use script::ScriptOptions;

#[derive(Args)]
pub(crate) struct ServeOptions {
    /// Where to listen. Any address but loopback needs a token in COUNTERSIGN_SERVE_TOKEN
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = Listener::DEFAULT_ADDRESS)]
    listen: SocketAddr,
    #[command(flatten)]
    guard: GuardArgs,
    /// Send clients the whole text of a failure, which may hold a URL, a path or a server's reply
    #[arg(long)]
    reveal_errors: bool,
    #[command(flatten)]
    limit: LimitArgs,
    #[command(flatten)]
    dialect: Option<DialectArg>,
    #[command(flatten)]
    script: ScriptOptions,
    #[command(flatten)]
    source: SourceOptions,
}

pub(crate) fn run(options: &ServeOptions, runtime: &Runtime) -> Result<ExitCode, BoxError> {
    let guard = options.guard.for_address(options.listen)?;
    // Binding comes first, so that a port in use is not found out only after a download.
    let listener = runtime.block_on(Listener::bind(options.listen, guard))?;
    let limits = options.limit.limits();
    if let Some(path) = &options.script.script {
        return Ok(script::play(path, &options.script, limits, listener, runtime));
    }
    let mut served = Options::default();
    (served.source, served.limit) = (options.source.clone(), options.limit.by_name());
    let source = Source::open(&served)?;
    source.on_progress(loading_bar());
    runtime.block_on(source.load_model())?;
    // A recording's errors are what it was chosen to show.
    let reveals = options.reveal_errors || served.source.replay.is_some();
    let mut endpoint = Endpoint::new(source.connection()?)
        .limits(limits)
        .on_failure(log_failure)
        .reveal_errors(move |_| reveals);
    if let Some(dialect) = &options.dialect {
        endpoint = endpoint.stages(dialect.stages());
    }
    writeln!(io::stderr(), "Listening on http://{}", listener.address())?;
    runtime.block_on(listener.serve(endpoint))?;
    Ok(ExitCode::SUCCESS)
}

fn log_failure(run: &RunId, failure: &RunError) {
    let line = format!("run {:.100} failed: {:.2000}", run.as_str(), failure.message);
    let _ = writeln!(io::stderr(), "{}", SafeText::new(&line));
}
