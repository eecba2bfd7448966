//! Where the report of `check` or `serve --script` goes, and what it means for the exit status.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};
use countersign::{BoxError, safe_prose};
use countersign_conformance::{Case, Outcome, Report, ReportFormat, Rule, Verdict};
use serde_json::{Value, json};
use similar::get_close_matches;

use crate::baseline::BaselineFile;
use crate::{archive, output, overwrite};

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

    /// Whether this file is the baseline or the output.
    pub(crate) fn names(&self, file: &Path) -> bool {
        self.output.iter().chain(&self.baseline).any(|own| overwrite::is_same(own, file))
    }

    /// Whether this file in a folder is no recording, but the baseline or an earlier report.
    pub(crate) fn owns(&self, file: &Path) -> bool {
        let is_it = |own: &Option<PathBuf>| own.iter().any(|own| overwrite::is_same(own, file));
        is_it(&self.baseline) || is_it(&self.output) && holds_report(file)
    }

    /// Before any work is done: fails if the baseline cannot be read, or if a file that is to be
    /// written is one of the `inputs`, the other output, or one that is saved in the folder `save`.
    pub(crate) fn prepare(
        &self,
        inputs: impl IntoIterator<Item = PathBuf>,
        save: Option<&Path>,
    ) -> Result<(), BoxError> {
        self.spare_baseline()?;
        let inputs = Vec::from_iter(inputs);
        let updated = self.baseline.as_ref().filter(|_| self.update_baseline);
        for (option, path) in [("--output", self.output.as_ref()), ("--baseline", updated)] {
            let Some(path) = path else { continue };
            let is_read = |input: &PathBuf| match input.to_str() {
                Some("-") => overwrite::is_stdin(path),
                _ => input.exists() && overwrite::is_same(path, input),
            };
            if inputs.iter().any(is_read) {
                return Err(would_overwrite(option, path, "a file that this command reads"));
            }
            if archive::is_named_like_saved(path)
                && save.is_some_and(|it| overwrite::is_in(path, it))
            {
                return Err(would_overwrite(option, path, "an exchange that --save keeps"));
            }
        }
        self.baseline().map(drop)
    }

    fn spare_baseline(&self) -> Result<(), BoxError> {
        match self.output.as_ref().zip(self.baseline.as_ref()) {
            Some((output, baseline)) if overwrite::is_same(output, baseline) => {
                Err(would_overwrite("--output", output, "the baseline"))
            }
            _ => Ok(()),
        }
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

    fn baseline(&self) -> Result<Option<BaselineFile<'_>>, BoxError> {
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
            // It may be a link to a baseline that has only now been written.
            self.spare_baseline()?;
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

fn would_overwrite(option: &str, path: &Path, what: &str) -> BoxError {
    format!("{option} {} would overwrite {what}; name another file", path.display()).into()
}

/// Whether it is empty, or a report as JSON or SARIF. No other format is named like a recording.
fn holds_report(file: &Path) -> bool {
    let is_report = |it: Value| it["findings"].is_array() || it["runs"][0]["tool"].is_object();
    let holds =
        |bytes: Vec<u8>| bytes.is_empty() || serde_json::from_slice(&bytes).is_ok_and(is_report);
    file.is_file() && fs::read(file).is_ok_and(holds)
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
