//! `countersign proxy`.

mod relay;
mod tap;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Args;
use countersign::BoxError;
use countersign_http::Listener;
use countersign_io::address;
use tokio::runtime::Runtime;

use crate::archive::Archive;
use crate::args::{GuardArgs, LimitArgs};
use crate::check_report::ReportOptions;
use crate::credentials::Credentials;
use crate::examples;
use relay::Relay;
use tap::Session;

#[derive(Args)]
#[command(after_help = examples::PROXY)]
pub(crate) struct ProxyOptions {
    /// The agent. Nothing is forwarded to anywhere else
    url: String,
    /// Where to listen. Any address but loopback needs a token in COUNTERSIGN_SERVE_TOKEN
    #[arg(long, value_name = "ADDRESS:PORT", default_value = "127.0.0.1:8001")]
    listen: SocketAddr,
    /// Save each request and reply in this new folder, for `check` and `replay`
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    #[command(flatten)]
    guard: GuardArgs,
    #[command(flatten)]
    limit: LimitArgs,
    #[command(flatten)]
    report: ReportOptions,
}

pub(crate) fn run(options: ProxyOptions, runtime: Runtime) -> ExitCode {
    let options = Arc::new(options);
    let served = runtime.block_on(serve(&options));
    // This drops the exchanges that are still open, and each adds itself to the session.
    drop(runtime);
    match served {
        Ok(session) => session.conclude(),
        Err(error) => options.report.conclude(Err(error)),
    }
}

async fn serve(options: &Arc<ProxyOptions>) -> Result<Arc<Session>, BoxError> {
    let url = address::parse(&options.url)
        .map_err(|why| format!("the agent's URL cannot be used: {why}"))?;
    options.report.prepare([], options.save.as_deref())?;
    let guard = options.guard.for_address(options.listen)?.relaying();
    let listener = Listener::bind(options.listen, guard).await?;
    let credentials = Credentials::of(&url);
    let archive = Archive::open(options.save.as_deref(), options.report.is_html(), &credentials)?;
    let session = Arc::new(Session::new(options.clone(), &url, credentials, archive));
    let routes = Relay::new(url, session.clone(), options.limit.limits())?.into_routes();
    let stopped = stop_signal()?;
    writeln!(io::stderr(), "Listening on http://{}", listener.address())?;
    writeln!(io::stderr(), "Forwarding to {}. Ctrl-C ends with a report.", session.agent)?;
    tokio::select! {
        served = listener.serve(routes) => served?,
        () = stopped => {}
    }
    session.stop();
    Ok(session)
}

/// A CI job ends what it started in the background with SIGTERM.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
