//! `countersign serve`.

mod script;

use std::env;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use clap::Args;
use countersign::protocol::RunId;
use countersign::protocol::event::RunError;
use countersign::{BoxError, SafeText};
use countersign_app::{Options, Source, SourceOptions};
use countersign_http::{Endpoint, Guard, Listener};
use tokio::runtime::Runtime;

use crate::args::{DialectArg, LimitArgs};
use crate::terminal::loading_bar;
use script::ScriptOptions;

const TOKEN_VARIABLE: &str = "COUNTERSIGN_SERVE_TOKEN";

#[derive(Args)]
pub(crate) struct ServeOptions {
    /// Where to listen. Any address but loopback needs a token in COUNTERSIGN_SERVE_TOKEN
    #[arg(long, value_name = "ADDRESS:PORT", default_value_t = Listener::DEFAULT_ADDRESS)]
    listen: SocketAddr,
    /// Also accept this Host header
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,
    /// Accept requests from pages of this origin, such as http://localhost:5173
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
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
    let mut guard = Guard::new();
    for host in &options.allow_host {
        guard = guard.allow_host(host)?;
    }
    for origin in &options.allow_origin {
        guard = guard.allow_origin(origin)?;
    }
    if env::var_os(TOKEN_VARIABLE).is_some() || !options.listen.ip().is_loopback() {
        guard = guard.token_from_env(TOKEN_VARIABLE).map_err(|error| {
            format!("serving on {} takes a bearer token, and {error}", options.listen)
        })?;
    }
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
