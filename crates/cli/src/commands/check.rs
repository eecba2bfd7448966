//! `countersign check`.

mod compression;
mod explain;
mod files;
mod live;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use countersign_conformance::Rule;
use tokio::runtime::Runtime;

use crate::args::LimitArgs;
use crate::check_report::{self, ReportOptions, exit_code, parse_rule};
use crate::examples;
use files::Files;
use live::LiveOptions;

#[derive(Args)]
#[command(after_help = examples::CHECK)]
pub(crate) struct CheckOptions {
    /// Recordings (SSE, NDJSON, a JSON array or protobuf, with or without HTTP headers), folders of
    /// them, `-` for standard input, or the URL of an endpoint
    #[arg(value_name = "FILE|FOLDER|URL", required_unless_present_any = ["explain", "rules"])]
    targets: Vec<PathBuf>,
    /// The RunAgentInput that the recording answers [default: NAME.request.json beside NAME.sse]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    limit: LimitArgs,
    /// Describe one rule
    #[arg(long, value_name = "ID", value_parser = parse_rule, conflicts_with_all = ["targets", "rules"])]
    explain: Option<&'static Rule>,
    /// List the rules
    #[arg(long, conflicts_with = "targets")]
    rules: bool,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    live: LiveOptions,
}

pub(crate) fn run(options: &CheckOptions, runtime: &Runtime) -> ExitCode {
    let (report, input) = (&options.report, options.input.as_deref());
    let files = Files { limits: options.limit.limits(), keeps_exchanges: report.is_html() };
    let refuse = |why: &str| report.conclude(Err(why.into()));
    let is_left_out = |case: &str| files::is_left_out(case, &options.targets);
    let url = options.targets.iter().find_map(|target| as_url(target));
    if url.is_none() {
        let inputs =
            files::inputs(&options.targets, report).into_iter().chain(options.input.clone());
        if let Err(error) = report.prepare(inputs, None) {
            return report.conclude(Err(error));
        }
    }
    match (&options.targets[..], url) {
        ([], _) => {
            let text = explain::describe(options.explain, report.is_json());
            exit_code(check_report::print(&text).map(|()| true))
        }
        ([_, _, ..], Some(_)) => refuse("an endpoint is checked by itself; give only its URL"),
        (_, Some(_)) if input.is_some() => {
            refuse("--input is for a recording; an endpoint gets requests of ours, so use --prompt")
        }
        (_, Some(url)) => runtime.block_on(live::check(url, &options.live, files.limits, report)),
        _ if options.live.is_given() => {
            refuse("the options for an endpoint need a URL that starts with http:// or https://")
        }
        ([file], _) if !file.is_dir() => {
            let explain = |error| format!("cannot check {}: {error}", files::name(file)).into();
            report.conclude_without(files.check(file, input).map_err(explain), &is_left_out)
        }
        _ if input.is_some() => refuse(
            "--input is for one recording; save the request of NAME.sse as NAME.request.json",
        ),
        (targets, _) => match files.check_all(targets, report) {
            (all, _) if all.cases.is_empty() => refuse(&format!("{} has no files", all.subject)),
            (all, unchecked) => match report.conclude_without(Ok(all), &is_left_out) {
                status if status == ExitCode::SUCCESS && unchecked > 0 => {
                    exit_code(Err("not every recording could be checked; see the report".into()))
                }
                status => status,
            },
        },
    }
}

fn as_url(target: &Path) -> Option<&str> {
    let (scheme, _) = target.to_str()?.split_once("://")?;
    target.to_str().filter(|_| ["http", "https"].contains(&&*scheme.to_ascii_lowercase()))
}
