//! `countersign serve --script`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use clap::Args;
use countersign::BoxError;
use countersign::protocol::{Limit, Limits};
use countersign_conformance::{Report, Script, ScriptServer};
use countersign_http::Listener;
use futures::StreamExt;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use crate::check_report::ReportOptions;
use crate::script_http;

/// How long after the last reply a request too many is still waited for.
const LINGER: Duration = Duration::from_millis(500);

#[derive(Args)]
#[command(mut_group("ReportOptions", |group| group.requires("script")))]
pub(crate) struct ScriptOptions {
    /// Play this script in place of a model, judge the client's requests, and end with a report
    #[arg(long, value_name = "FILE", conflicts_with_all = ["model", "agent", "replay", "dialect", "ServerOptions"])]
    pub(super) script: Option<PathBuf>,
    /// Stop the script after this long, even if runs are left
    #[arg(long, value_name = "SECONDS", requires = "script")]
    timeout: Option<u32>,
    #[command(flatten)]
    report: ReportOptions,
}

struct Stage {
    server: ScriptServer,
    open_replies: usize,
}

type Shared = Arc<watch::Sender<Stage>>;

/// Counts a reply as open until its body is finished or dropped.
struct OpenReply(Shared);

impl Drop for OpenReply {
    fn drop(&mut self) {
        self.0.send_modify(|stage| stage.open_replies -= 1);
    }
}

pub(super) fn play(
    path: &Path,
    options: &ScriptOptions,
    limits: Limits,
    listener: Listener,
    runtime: &Runtime,
) -> ExitCode {
    let script = fs::read(path)
        .map_err(BoxError::from)
        .and_then(|bytes| Ok(Script::from_json(&countersign_io::text::decode_settings(&bytes)?)?))
        .map_err(|error| format!("cannot play {}: {error}", path.display()).into());
    let script = options.report.prepare([path.to_owned()], None).and(script);
    let timeout =
        options.timeout.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
    options.report.conclude(
        script.and_then(|script| runtime.block_on(serve(script, limits, listener, timeout))),
    )
}

async fn serve(
    script: Script,
    limits: Limits,
    listener: Listener,
    timeout: Duration,
) -> Result<Report, BoxError> {
    let body_limit = DefaultBodyLimit::max(limits.get(Limit::Body));
    let too_large = (StatusCode::PAYLOAD_TOO_LARGE, limits.explain(Limit::Body, "the body") + "\n");
    let server = ScriptServer::new(script).limits(limits);
    let stage = Arc::new(watch::Sender::new(Stage { server, open_replies: 0 }));
    let handle = move |stage, headers, body: Result<Bytes, BytesRejection>| async move {
        match body {
            Ok(body) => respond(stage, headers, body),
            Err(refusal) if refusal.status() == too_large.0 => too_large.into_response(),
            Err(refusal) => refusal.into_response(),
        }
    };
    // A client under test may have any path built in.
    let routes = Router::new().fallback(post(handle)).layer(body_limit);
    let played = async {
        let is_over = |stage: &Stage| stage.server.remaining() == 0 && stage.open_replies == 0;
        let _ = stage.subscribe().wait_for(is_over).await;
        tokio::time::sleep(LINGER).await;
    };
    writeln!(io::stderr(), "Listening on http://{}", listener.address())?;
    tokio::select! {
        served = listener.serve(routes.with_state(stage.clone())) => served?,
        interrupted = tokio::signal::ctrl_c() => interrupted?,
        _ = tokio::time::timeout(timeout, played) => {}
    }
    Ok(stage.borrow().server.report())
}

fn respond(State(stage): State<Shared>, headers: HeaderMap, body: Bytes) -> Response {
    let request = script_http::request(&headers, body);
    let mut reply = None;
    stage.send_modify(|stage| {
        stage.open_replies += 1;
        reply = Some(stage.server.respond(&request));
    });
    let (mut reply, open) = (reply.expect("`send_modify` calls its closure"), OpenReply(stage));
    reply.body = Box::pin(reply.body.inspect(move |_| {
        let _lives_as_long_as_the_body = &open;
    }));
    script_http::response(reply)
}
