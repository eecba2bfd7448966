//! `countersign test`.

mod process;
mod selection;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, Uri};
use axum::routing::post;
use clap::{Args, ValueEnum};
use countersign::{BoxError, safe_json};
use countersign_conformance::{ClientTest, Report, Scenario, TestAgent};
use countersign_http::{Guard, Listener};
use indicatif::ProgressBar;
use tokio::runtime::Runtime;

use crate::check_report::{self, ReportOptions, exit_code};
use crate::{examples, script_http};
use process::Process;
use selection::{Cases, Selection};

#[derive(Args)]
#[command(after_help = examples::TEST)]
pub(crate) struct TestOptions {
    /// The command that starts the client's driver. It is split into words, and no shell runs it
    #[arg(long, value_name = "COMMAND", required_unless_present_any = ["list", "print_driver"])]
    client: Option<String>,
    #[command(flatten)]
    selection: Selection,
    /// How long a step may take. The driver has six times as long to start
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// How long the client must stay unchanged before a step is judged
    #[arg(long, value_name = "MS", default_value_t = 20)]
    settle: u32,
    /// Print the driver's lines and the client's requests to standard error
    #[arg(long)]
    trace: bool,
    /// List the cases
    #[arg(long, conflicts_with = "client")]
    list: bool,
    /// Print the driver for this client, to run with Node.js or to start your own from
    #[arg(long, value_name = "CLIENT", conflicts_with_all = ["client", "list"])]
    print_driver: Option<KnownClient>,
    #[command(flatten)]
    report: ReportOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum KnownClient {
    AgUi,
    Tanstack,
}

pub(crate) fn run(options: &TestOptions, runtime: &Runtime) -> ExitCode {
    let Some(command) = &options.client else {
        let text = match options.print_driver {
            Some(KnownClient::AgUi) => Ok(include_str!("../../drivers/ag-ui.js").to_owned()),
            Some(KnownClient::Tanstack) => Ok(include_str!("../../drivers/tanstack.js").to_owned()),
            None => options.selection.read().map(|cases| cases.chosen.iter().map(entry).collect()),
        };
        return exit_code(text.and_then(|text| check_report::print(&text)).map(|()| true));
    };
    // A wrong path should not come to light only after every case has run.
    let prepare = |cases: Cases| {
        let words = shell_words::split(command).unwrap_or_default().into_iter().map(PathBuf::from);
        options.report.prepare(words.chain(cases.files.clone()), None).map(|()| cases)
    };
    let cases = match options.selection.read().and_then(prepare) {
        Ok(cases) => cases,
        Err(error) => return options.report.conclude(Err(error)),
    };
    let report = runtime.block_on(test(command, &cases.chosen, options));
    options.report.conclude_without(report, &|case| cases.is_left_out(case))
}

fn entry(scenario: &Scenario) -> String {
    safe_json(&format!("{}: {}", scenario.name(), scenario.description())) + "\n"
}

async fn test(
    command: &str,
    cases: &[Scenario],
    options: &TestOptions,
) -> Result<Report, BoxError> {
    let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into(), Guard::new()).await?;
    let agent = TestAgent::new(format!("http://{}", listener.address()));
    let mut test = ClientTest::new(Process::new(command, options.trace)?, agent.clone())
        .timeout(Duration::from_secs(options.timeout.into()))
        .settle(Duration::from_millis(options.settle.into()));
    let trace = options.trace;
    let respond = move |uri: Uri, headers: HeaderMap, body: Bytes| {
        if trace {
            process::trace("POST", &String::from_utf8_lossy(&body));
        }
        let reply = agent.respond(uri.path(), &script_http::request(&headers, body));
        std::future::ready(script_http::response(reply))
    };
    let run_cases = async {
        let started = test.start().await;
        started.map_err(|error| format!("the driver `{command}` did not start: {error}"))?;
        let progress =
            if trace { ProgressBar::hidden() } else { ProgressBar::new(cases.len() as u64) };
        let mut report = Report::of_cases(command);
        for scenario in cases {
            report.add_case(scenario.name(), test.run(scenario).await);
            progress.inc(1);
        }
        test.finish(&mut report).await;
        progress.finish_and_clear();
        Ok(report)
    };
    // The handlers must be in place before there is a driver to leave behind.
    let interrupted = process::interruption()?;
    tokio::select! {
        () = interrupted => Err("the test was interrupted".into()),
        Err(error) = listener.serve(Router::new().fallback(post(respond))) => Err(error.into()),
        report = run_cases => report,
    }
}
