//! `countersign check`.

mod explain;
mod live;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use countersign::BoxError;
use countersign::protocol::{Limits, RunAgentInput};
use countersign_conformance::{Checker, Report, Rule};
use countersign_io::text;
use tokio::runtime::Runtime;

use crate::args::LimitArgs;
use crate::check_report::{self, ReportOptions, exit_code, parse_rule};
use live::LiveOptions;

const BLOCK: usize = 64 << 10;

#[derive(Args)]
#[command(after_help = "Exit status: 0 with no errors, 1 with errors, 2 if it could not check.")]
pub(crate) struct CheckOptions {
    /// A recording (SSE, NDJSON, a JSON array or protobuf, with or without HTTP headers), `-` for
    /// standard input, or the URL of an endpoint
    #[arg(value_name = "FILE|URL", required_unless_present_any = ["explain", "rules"])]
    target: Option<PathBuf>,
    /// The RunAgentInput that the recording answers
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    limit: LimitArgs,
    /// Describe one rule
    #[arg(long, value_name = "ID", value_parser = parse_rule, conflicts_with_all = ["target", "rules"])]
    explain: Option<&'static Rule>,
    /// List the rules
    #[arg(long, conflicts_with = "target")]
    rules: bool,
    #[command(flatten)]
    report: ReportOptions,
    #[command(flatten)]
    live: LiveOptions,
}

pub(crate) fn run(options: &CheckOptions, runtime: &Runtime) -> ExitCode {
    let Some(target) = &options.target else {
        let text = explain::describe(options.explain, options.report.is_json());
        return exit_code(check_report::print(&text).map(|()| true));
    };
    let is_url = |text: &&str| {
        let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        matches!(scheme.as_deref(), Some("http" | "https"))
    };
    let limits = options.limit.limits();
    let report = match target.to_str().filter(is_url) {
        Some(_) if options.input.is_some() => {
            Err("--input is for a recording; an endpoint gets requests of ours, so use --prompt"
                .into())
        }
        Some(url) => runtime.block_on(live::check(url, &options.live, limits)),
        None if options.live.is_given() => {
            Err("the options for an endpoint need a URL that starts with http:// or https://"
                .into())
        }
        None => recording(target, options, limits),
    };
    options.report.conclude(report)
}

fn recording(path: &Path, options: &CheckOptions, limits: Limits) -> Result<Report, BoxError> {
    let name = if path == "-" { "stdin".into() } else { path.to_string_lossy() };
    let mut checker = Checker::new(&name).limits(limits);
    if let Some(path) = &options.input {
        let read = || -> Result<_, BoxError> {
            let text = text::decode_settings(&fs::read(path)?)?;
            Ok(RunAgentInput::from_json(text.as_bytes())?.0)
        };
        let input = read().map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        checker = checker.input(&input);
    }
    let checked = if path == "-" {
        feed(checker, io::stdin().lock())
    } else {
        match File::open(path) {
            Ok(file) => feed(checker, file),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err("there is no such file, and a URL would start with http:// or https://".into())
            }
            Err(error) => Err(error.into()),
        }
    };
    checked.map_err(|error| format!("cannot check {name}: {error}").into())
}

fn feed(mut checker: Checker, stream: impl Read) -> Result<Report, BoxError> {
    let mut stream = text::transcoded(stream);
    let mut block = vec![0; BLOCK];
    loop {
        match stream.read(&mut block) {
            Ok(0) => return Ok(checker.finish()?),
            Ok(length) => checker.push(&block[..length])?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
}
