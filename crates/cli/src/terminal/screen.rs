//! Drawing a turn as it happens.

use std::io::{self, Write};
use std::time::Duration;

use console::{Style, truncate_str};
use countersign::protocol::Event;
use countersign::{Call, Outcome, SafeText, Status, Update, safe_prose};
use indicatif::{ProgressBar, ProgressFinish};

use crate::output;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Interactive,
    Plain,
    /// Standard output is kept for one JSON value.
    Quiet,
}

pub(crate) struct Screen {
    mode: Mode,
    spinner: Option<ProgressBar>,
    /// The cursor stands after streamed text.
    mid_line: bool,
    is_closed: bool,
}

impl Screen {
    pub(crate) fn new(mode: Mode) -> Self {
        Self { mode, spinner: None, mid_line: false, is_closed: false }
    }

    /// Whether the reader of standard output has left.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(crate) fn show(&mut self, update: &Update) -> io::Result<()> {
        match update {
            Update::Event(Event::TextMessageContent(text)) => {
                self.stream(&text.delta, &Style::new())
            }
            Update::Event(Event::ReasoningMessageContent(text))
                if self.mode == Mode::Interactive =>
            {
                self.stream(&text.delta, &Style::new().dim().italic())
            }
            Update::Event(
                Event::TextMessageEnd(_) | Event::ReasoningMessageEnd(_) | Event::RunStarted(_),
            )
            | Update::Status(Status::Running) => self.spin("Thinking"),
            Update::Event(Event::ToolCallStart(call)) => {
                self.spin(&format!("Preparing {}", call.tool_call_name))
            }
            Update::Event(Event::ToolCallResult(result)) => self.summary(
                &format!("• the agent's tool: {}", result.content.text()),
                &Style::new().dim(),
            ),
            Update::CallStarted(call) => self.spin(&format!("Running {}", call.tool)),
            Update::CallAnswered(call) => self.answered(call),
            Update::Notice(notice) => self.problem(notice),
            Update::Warning(warning) => self.problem(&format!("warning: {warning}")),
            Update::Progress { text, .. } => self.spin(text),
            _ => Ok(()),
        }
    }

    /// Says so if the turn ended early.
    pub(crate) fn ending(&mut self, status: &Status) -> io::Result<()> {
        match status {
            _ if self.mode == Mode::Quiet => Ok(()),
            Status::Cancelled => self.aside("Stopped."),
            Status::Failed(failure) => self.problem(&format!("The turn failed: {failure}")),
            _ => Ok(()),
        }
    }

    /// Leaves the cursor at the start of a clean line.
    pub(crate) fn settle(&mut self) -> io::Result<()> {
        self.spinner = None;
        if std::mem::take(&mut self.mid_line) {
            self.write("\n")?;
        }
        Ok(())
    }

    /// Prints text that is already safe.
    pub(crate) fn print(&mut self, text: &str) -> io::Result<()> {
        self.settle()?;
        if self.mode == Mode::Quiet { Ok(()) } else { self.write(&format!("{text}\n")) }
    }

    pub(crate) fn aside(&mut self, text: &str) -> io::Result<()> {
        self.print(&Style::new().dim().apply_to(safe_prose(text)).to_string())
    }

    pub(crate) fn problem(&mut self, text: &str) -> io::Result<()> {
        self.settle()?;
        let text = Style::new().yellow().for_stderr().apply_to(safe_prose(text));
        output::unless_closed(writeln!(io::stderr(), "{text}"))
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let written = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        self.is_closed |= written.is_err();
        output::unless_closed(written)
    }

    fn stream(&mut self, delta: &str, style: &Style) -> io::Result<()> {
        if delta.is_empty() || self.mode == Mode::Quiet {
            return Ok(());
        }
        self.spinner = None;
        self.mid_line = !delta.ends_with('\n');
        self.write(&style.apply_to(safe_prose(delta)).to_string())
    }

    fn spin(&mut self, message: &str) -> io::Result<()> {
        self.settle()?;
        if self.mode == Mode::Interactive {
            let message = truncate_str(SafeText::new(message).as_str(), output::width() / 2, "…")
                .into_owned();
            let spinner = ProgressBar::new_spinner()
                .with_message(message)
                .with_finish(ProgressFinish::AndClear);
            spinner.enable_steady_tick(Duration::from_millis(200));
            self.spinner = Some(spinner);
        }
        Ok(())
    }

    fn answered(&mut self, call: &Call) -> io::Result<()> {
        let (tool, result) = (&call.tool, call.result.as_deref().unwrap_or_default());
        match call.outcome {
            Some(Outcome::Done) => {
                let arguments =
                    call.arguments.as_ref().and_then(|arguments| arguments["path"].as_str());
                self.summary(
                    format!("✓ {tool} {}", arguments.unwrap_or_default()).trim_end(),
                    &Style::new().green(),
                )
            }
            Some(Outcome::Denied | Outcome::NotRun) => {
                self.summary(&format!("✗ {tool} did not run"), &Style::new().dim())
            }
            // It may belong to an earlier turn, which the JSON does not cover.
            Some(Outcome::Unknown) if self.mode == Mode::Quiet => {
                self.problem(SafeText::new(&format!("! {tool}: {result}")).as_str())
            }
            _ => self.print(
                &Style::new()
                    .yellow()
                    .apply_to(SafeText::new(&format!("! {tool}: {result}")))
                    .to_string(),
            ),
        }
    }

    /// One line, cut with an ellipsis if it is long.
    fn summary(&mut self, text: &str, style: &Style) -> io::Result<()> {
        let line = truncate_str(SafeText::new(text).as_str(), output::width(), "…").into_owned();
        self.print(&style.apply_to(line).to_string())
    }
}
