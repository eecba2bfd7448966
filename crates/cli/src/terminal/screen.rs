//! Drawing a turn as it happens.

use std::io::{self, Write};
use std::mem::take;
use std::time::{Duration, Instant};

use console::{Style, truncate_str};
use countersign::protocol::Event;
use countersign::{Call, CallPart, Outcome, SafeText, Status, Update, safe_prose};

use super::call;
use super::canvas::{self, Canvas, Live};
use super::markdown::Markdown;
use super::wrap::{columns, foreign, without_middle, wrapped};
use crate::output;

/// How often to [draw](Screen::draw) while something is at work.
pub(crate) const FRAME: Duration = Duration::from_millis(40);
const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    Interactive,
    Plain,
    /// Standard output is kept for one JSON value.
    Quiet,
}

pub(crate) struct Screen {
    mode: Mode,
    canvas: Canvas,
    /// What stands below the text that is streaming.
    footer: Live,
    streaming: Option<Streaming>,
    /// What is at work.
    activity: Option<String>,
    started: Instant,
    /// The cursor stands after plain streamed text.
    mid_line: bool,
    ends_with_gap: bool,
    /// A reply was printed last, so what follows stands apart from it.
    ends_with_reply: bool,
    is_closed: bool,
}

struct Streaming {
    text: Markdown,
    is_reasoning: bool,
}

impl Screen {
    pub(crate) fn new(mode: Mode) -> Self {
        Self {
            mode: if mode == Mode::Interactive && canvas::is_plain() { Mode::Plain } else { mode },
            canvas: Canvas::default(),
            footer: Live::default(),
            streaming: None,
            activity: None,
            started: Instant::now(),
            mid_line: false,
            ends_with_gap: true,
            ends_with_reply: false,
            is_closed: false,
        }
    }

    pub(crate) fn is_interactive(&self) -> bool {
        self.mode == Mode::Interactive
    }

    /// Whether the reader of standard output has left.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(crate) fn show(&mut self, update: &Update) -> io::Result<()> {
        match update {
            Update::Event(Event::TextMessageContent(text)) => self.stream(&text.delta, false),
            Update::Event(Event::ReasoningMessageContent(text)) if self.is_interactive() => {
                self.stream(&text.delta, true)
            }
            Update::Event(
                Event::TextMessageEnd(_) | Event::ReasoningMessageEnd(_) | Event::RunStarted(_),
            )
            | Update::Status(Status::Running) => self.begin("Thinking"),
            Update::Event(Event::ToolCallStart(call)) => {
                self.begin(&format!("Preparing {}", call.tool_call_name))
            }
            Update::Event(Event::ToolCallResult(result)) if !self.is_interactive() => self.summary(
                &format!("• the agent's tool: {}", result.content.described()),
                &Style::new().dim(),
            ),
            Update::CallStarted(call) => self.begin(&format!("Running {}", call.tool)),
            Update::CallAnswered(call) => self.answered(call),
            Update::Notice(notice) => self.problem(notice),
            Update::Warning(warning) => self.problem(&format!("warning: {warning}")),
            Update::Progress { text, .. } => self.begin(text),
            _ => Ok(()),
        }
    }

    /// Previews a call's result, with its `number` for `/result` where there is that command. A call
    /// of our own has just had its line from [`show`](Self::show).
    pub(crate) fn result(&mut self, call: &CallPart, number: Option<usize>) -> io::Result<()> {
        let width = output::width();
        if call.number.is_none() {
            self.end_text()?;
            let headline =
                call::headline(&call.tool, call.arguments.as_deref(), width.saturating_sub(17));
            self.print(
                &Style::new().dim().apply_to(format!("• the agent ran {headline}")).to_string(),
            )?;
        }
        self.rows(
            &call.result.as_ref().map(|it| call::preview(it, number, width)).unwrap_or_default(),
        )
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

    /// A spinner, with what is at work and then `hint`.
    pub(crate) fn activity(&self, hint: &str) -> String {
        let spinner = SPINNER[(self.started.elapsed().as_millis() / 120) as usize % SPINNER.len()];
        let room = output::width().saturating_sub(columns(hint) + 2);
        let activity = without_middle(self.activity.as_deref().unwrap_or("Thinking"), room);
        let style = Style::new();
        format!(
            "{} {activity}{}",
            style.clone().cyan().apply_to(spinner),
            style.dim().apply_to(hint)
        )
    }

    /// Shows the text that has streamed so far, with `footer` below it.
    pub(crate) fn draw(&mut self, footer: Live) -> io::Result<()> {
        self.footer = footer;
        let finished = self.streaming.as_mut().map(|it| it.text.take_finished(output::width()));
        self.rows(&finished.unwrap_or_default())
    }

    /// Leaves the cursor at the start of a clean line, with all text finished.
    pub(crate) fn settle(&mut self) -> io::Result<()> {
        (self.activity, self.footer) = (None, Live::default());
        self.end_text()?;
        self.rows(&[])
    }

    /// Takes the live rows away until the next drawing, so that another program can write.
    pub(crate) fn erase(&mut self) -> io::Result<()> {
        if !self.is_interactive() {
            return Ok(());
        }
        let frame = self.canvas.frame("", Live::default(), output::width());
        self.write(&frame)
    }

    pub(super) fn clear(&mut self) -> io::Result<()> {
        let clear = self.canvas.clear();
        self.write(clear)
    }

    /// Prints text that is already safe.
    pub(crate) fn print(&mut self, text: &str) -> io::Result<()> {
        self.rows(&[text.to_owned()])
    }

    /// Prints rows that are already safe.
    pub(crate) fn rows(&mut self, rows: &[String]) -> io::Result<()> {
        let mut text = String::from_iter(rows.iter().flat_map(|row| [row, "\n"]));
        if rows.first().is_some_and(|row| take(&mut self.ends_with_reply) && !row.is_empty()) {
            text.insert(0, '\n');
        }
        self.ends_with_gap = rows.last().map_or(self.ends_with_gap, String::is_empty);
        match self.mode {
            Mode::Quiet => Ok(()),
            Mode::Plain if rows.is_empty() => Ok(()),
            Mode::Plain => self.end_text().and_then(|()| self.write(&text)),
            Mode::Interactive => {
                let width = output::width();
                let unfinished = self.streaming.iter().flat_map(|it| it.text.unfinished(width));
                let frame = self.canvas.frame(&text, self.footer.clone().below(unfinished), width);
                self.write(&frame)
            }
        }
    }

    /// Makes sure of one empty row before what follows.
    pub(crate) fn gap(&mut self) -> io::Result<()> {
        if self.ends_with_gap || !self.is_interactive() { Ok(()) } else { self.print("") }
    }

    /// A remark whose lines are left whole, so that a command in it can be copied.
    pub(crate) fn aside(&mut self, text: &str) -> io::Result<()> {
        self.print(&Style::new().dim().apply_to(safe_prose(text)).to_string())
    }

    /// A remark that is wrapped between words.
    pub(crate) fn note(&mut self, text: &str) -> io::Result<()> {
        self.rows(&self.paragraph(text, &Style::new().dim()))
    }

    pub(crate) fn problem(&mut self, text: &str) -> io::Result<()> {
        let rows = self.paragraph(text, &Style::new().yellow().for_stderr());
        self.print_error(&rows.join("\n"))
    }

    /// Prints text that is already safe to standard error.
    pub(crate) fn print_error(&mut self, text: &str) -> io::Result<()> {
        if self.ends_with_reply {
            self.gap()?;
        }
        if self.is_interactive() { self.erase() } else { self.end_text() }?;
        self.ends_with_gap = false;
        // In raw mode, Windows does not go back to the edge by itself.
        let text = format!("{text}\n");
        let text =
            if self.is_interactive() && cfg!(windows) { text.replace('\n', "\r\n") } else { text };
        output::unless_closed(io::stderr().write_all(text.as_bytes()))
    }

    /// The text may quote a model or a server, so only its first row starts at the edge.
    fn paragraph(&self, text: &str, style: &Style) -> Vec<String> {
        let text = safe_prose(text);
        if !self.is_interactive() {
            return vec![style.apply_to(text).to_string()];
        }
        let room = output::width().saturating_sub(2);
        let rows = text.lines().flat_map(|line| wrapped(line, room, "", style));
        rows.enumerate().map(|(at, row)| if at == 0 { row } else { foreign(&row) }).collect()
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let written = io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush());
        self.is_closed |= written.is_err();
        output::unless_closed(written)
    }

    fn stream(&mut self, delta: &str, is_reasoning: bool) -> io::Result<()> {
        if delta.is_empty() || self.mode == Mode::Quiet {
            return Ok(());
        }
        if self.mode == Mode::Plain {
            self.mid_line = !delta.ends_with('\n');
            return self.write(&safe_prose(delta));
        }
        if self.streaming.as_ref().is_none_or(|it| it.is_reasoning != is_reasoning) {
            self.begin(if is_reasoning { "Thinking" } else { "Writing" })?;
            self.gap()?;
        }
        let style = if is_reasoning { Style::new().dim().italic() } else { Style::new() };
        let begin = || Streaming { text: Markdown::new(style), is_reasoning };
        self.streaming.get_or_insert_with(begin).text.push(delta);
        Ok(())
    }

    pub(crate) fn end_text(&mut self) -> io::Result<()> {
        if take(&mut self.mid_line) {
            return self.write("\n");
        }
        let Some(Streaming { text, .. }) = self.streaming.take() else { return Ok(()) };
        self.rows(&text.unfinished(output::width()))?;
        self.ends_with_reply = !self.ends_with_gap;
        Ok(())
    }

    /// A whole reply from before.
    pub(crate) fn reply(&mut self, text: &str) -> io::Result<()> {
        self.stream(text, false).and_then(|()| self.settle())
    }

    fn begin(&mut self, activity: &str) -> io::Result<()> {
        self.activity = Some(SafeText::new(activity).to_string());
        self.end_text()
    }

    fn answered(&mut self, call: &Call) -> io::Result<()> {
        self.end_text()?;
        let (tool, result) = (&call.tool, call.result.as_deref().unwrap_or_default());
        match call.outcome {
            Some(Outcome::Done) => self.done(tool, call.arguments.as_ref()),
            Some(Outcome::Denied | Outcome::NotRun) => {
                self.print(&call::not_run(tool, call.arguments.as_ref(), output::width()))
            }
            // It may belong to an earlier turn, which the JSON does not cover.
            Some(Outcome::Unknown) if self.mode == Mode::Quiet => {
                self.problem(SafeText::new(&format!("! {tool}: {result}")).as_str())
            }
            _ => {
                let text = SafeText::new(&format!("! {tool}: {result}"));
                self.rows(&self.paragraph(text.as_str(), &Style::new().yellow()))
            }
        }
    }

    pub(crate) fn done(
        &mut self,
        tool: &str,
        arguments: Option<&serde_json::Value>,
    ) -> io::Result<()> {
        let headline = call::headline(tool, arguments, output::width().saturating_sub(2));
        self.print(&Style::new().green().apply_to(format!("✓ {headline}")).to_string())
    }

    /// One line, cut with an ellipsis if it is long.
    fn summary(&mut self, text: &str, style: &Style) -> io::Result<()> {
        let line = truncate_str(SafeText::new(text).as_str(), output::width(), "…").into_owned();
        self.print(&style.apply_to(line).to_string())
    }
}
