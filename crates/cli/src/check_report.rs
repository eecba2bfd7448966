//! Where the report of `check` or `serve --script` goes, and what it means for the exit status.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use countersign::{BoxError, safe_prose};
use countersign_conformance::{Case, Outcome, Report, ReportFormat, Rule, Verdict};
use serde_json::json;
use similar::get_close_matches;

use crate::baseline::BaselineFile;
use crate::output;

const COULD_NOT_CHECK: u8 = 2;

#[derive(Args)]
#[command(next_help_heading = "The report")]
pub(crate) struct ReportOptions {
    /// How to write it [default: text]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    format: Option<FormatName>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write it to this file, and print it as text too
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Ignore these rules
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = parse_rule)]
    allow: Vec<&'static Rule>,
    /// Make these rules errors; `warnings` is all of them
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = denied)]
    deny: Vec<Denied>,
    /// Fail if a check of a live peer was not exercised, or a case was not judged
    #[arg(long)]
    require_all: bool,
    /// Pass with the errors that this file lists, and fail if one of them is gone
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write the errors that are found to the baseline
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum FormatName {
    Text,
    Json,
    Junit,
    Sarif,
    Html,
}

#[derive(Clone, Copy)]
enum Denied {
    Warnings,
    Rule(&'static Rule),
}

pub(crate) fn parse_rule(id: &str) -> Result<&'static Rule, String> {
    Rule::find(id).ok_or_else(|| {
        let ids = Vec::from_iter(Rule::all().map(|rule| rule.id));
        match get_close_matches(id, &ids, 1, 0.6).first() {
            Some(near) => format!("there is no such rule; did you mean {near}?"),
            None => "there is no such rule; `countersign check --rules` lists them".to_owned(),
        }
    })
}

fn denied(id: &str) -> Result<Denied, String> {
    if id == "warnings" { Ok(Denied::Warnings) } else { parse_rule(id).map(Denied::Rule) }
}

impl ReportOptions {
    pub(crate) fn is_json(&self) -> bool {
        self.json || self.format == Some(FormatName::Json)
    }

    /// Whether the report shows the exchanges that are attached to it.
    pub(crate) fn is_html(&self) -> bool {
        self.format == Some(FormatName::Html)
    }

    /// Whether the report reads or writes this file, which is then no recording.
    pub(crate) fn uses(&self, file: &Path) -> bool {
        let mut own = self.output.iter().chain(&self.baseline).flat_map(fs::canonicalize);
        fs::canonicalize(file).is_ok_and(|file| own.any(|own| own == file))
    }

    /// Applies `--allow` and `--deny`.
    pub(crate) fn adjust(&self, report: &mut Report) {
        self.allow.iter().for_each(|rule| report.allow(rule));
        for denied in &self.deny {
            match denied {
                Denied::Warnings => Rule::all().for_each(|rule| report.deny(rule)),
                Denied::Rule(rule) => report.deny(rule),
            }
        }
    }

    pub(crate) fn baseline(&self) -> Result<Option<BaselineFile<'_>>, BoxError> {
        self.baseline
            .as_ref()
            .map(|path| BaselineFile::read(path, self.update_baseline))
            .transpose()
    }

    /// Writes the report, or why there is none.
    pub(crate) fn conclude(&self, report: Result<Report, BoxError>) -> ExitCode {
        self.conclude_without(report, &|_| false)
    }

    /// The same, for a run that left out cases which the baseline may list.
    pub(crate) fn conclude_without(
        &self,
        report: Result<Report, BoxError>,
        is_left_out: &dyn Fn(&str) -> bool,
    ) -> ExitCode {
        if let Err(error) = &report
            && self.is_json()
            && self.output.is_none()
        {
            let error =
                json!({ "error": { "code": "could-not-check", "message": error.to_string() } });
            // The same goes to standard error, should this fail.
            let _ = print(&(output::json_text(&error) + "\n"));
        }
        exit_code(report.and_then(|report| self.write(report, is_left_out)))
    }

    /// Returns whether the report passes.
    fn write(
        &self,
        mut report: Report,
        is_left_out: &dyn Fn(&str) -> bool,
    ) -> Result<bool, BoxError> {
        self.adjust(&mut report);
        let is_unjudged = |case: &Case| case.outcome == Outcome::NotJudged;
        let no_case_judged = !report.cases.is_empty() && report.cases.iter().all(is_unjudged);
        // Such a report says nothing of the known failures, and must not erase them.
        if let Some(baseline) = self.baseline()?.filter(|_| !no_case_judged && !is_untried(&report))
        {
            baseline.apply(&mut report, is_left_out)?;
        }
        let format = match self.format {
            _ if self.is_json() => ReportFormat::Json,
            Some(FormatName::Junit) => ReportFormat::Junit,
            Some(FormatName::Sarif) => ReportFormat::Sarif,
            Some(FormatName::Html) => ReportFormat::Html,
            _ => ReportFormat::Text,
        };
        let shown = match format {
            _ if format != ReportFormat::Text && self.output.is_none() => format,
            _ if console::colors_enabled() => ReportFormat::ColoredText,
            _ => ReportFormat::Text,
        };
        print(&report.render(shown))?;
        if let Some(path) = &self.output {
            fs::write(path, report.render(format))
                .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        }
        let is_partial = report.checks.iter().any(|check| check.verdict == Verdict::NotExercised)
            || report.cases.iter().any(|case| case.detail.is_some());
        let passes = report.errors == 0 && !(self.require_all && is_partial);
        if passes && no_case_judged {
            return Err("no case could be judged; see the report".into());
        }
        if passes && is_untried(&report) {
            return Err(
                "no run got through, so nothing can be said of the peer; see the report".into()
            );
        }
        Ok(passes)
    }
}

/// No client came, or an endpoint's runs failed, so that most checks could not be made.
fn is_untried(report: &Report) -> bool {
    let tried = report.checks.iter().filter(|check| check.verdict != Verdict::NotExercised).count();
    let has_failed_run = report.findings.iter().any(|finding| finding.rule == "run-failed");
    tried * 2 < report.checks.len() && (tried == 0 || has_failed_run)
}

/// A reader that leaves early changes no verdict.
pub(crate) fn print(text: &str) -> Result<(), BoxError> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub(crate) fn exit_code(passed: Result<bool, BoxError>) -> ExitCode {
    match passed {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            let label = console::style("error:").red().bold().for_stderr();
            let _ = writeln!(io::stderr(), "{label} {}", safe_prose(&error.to_string()));
            ExitCode::from(COULD_NOT_CHECK)
        }
    }
}
