//! Reading what the person types, or what a script pipes in.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use countersign::BoxError;
use countersign::protocol::{Limit, Limits};
use countersign_app::{History, Problem};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::output;

pub(crate) enum Line {
    Text(String),
    /// Ctrl-C.
    Interrupted,
    /// Ctrl-D, or the end of the input.
    Ended,
}

pub(crate) struct Keyboard {
    /// Present only if a person can both see the output and type.
    editor: Option<DefaultEditor>,
    history: Option<History>,
    /// On a terminal that is too plain for line editing, Ctrl-C is a signal and not a key. The
    /// runtime could report it after the next line, so the handler itself sets this.
    signalled: Arc<AtomicBool>,
}

impl Keyboard {
    pub(crate) fn new(history: Option<History>) -> Result<Self, ReadlineError> {
        let at_terminal = io::stdin().is_terminal() && io::stdout().is_terminal();
        let mut editor = at_terminal.then(DefaultEditor::new).transpose()?;
        if let (Some(editor), Some(history)) = (&mut editor, &history) {
            for line in history.lines() {
                editor.add_history_entry(line)?;
            }
        }
        let signalled = Arc::new(AtomicBool::new(false));
        if at_terminal {
            signal_hook::flag::register(signal_hook::consts::SIGINT, signalled.clone())?;
        }
        Ok(Self { editor, history, signalled })
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.editor.is_some()
    }

    pub(crate) fn message(&mut self, limits: &Limits) -> Result<Line, BoxError> {
        if self.editor.is_none() {
            return piped_line(limits);
        }
        output::unless_closed(writeln!(io::stdout()))?;
        let line = self.answer("> ", "")?;
        if let Line::Text(text) = &line
            && let Err(error) = self.remember(text)
        {
            self.history = None;
            say(&format!("Typed messages are not saved, as {error}"))?;
        }
        Ok(line)
    }

    /// Reads a line that starts as `initial`. Piped input never answers a question.
    pub(super) fn answer(&mut self, prompt: &str, initial: &str) -> io::Result<Line> {
        let Some(editor) = &mut self.editor else { return Ok(Line::Ended) };
        let signalled = || self.signalled.swap(false, Ordering::SeqCst);
        signalled();
        loop {
            return match editor.readline_with_initial(prompt, (initial, "")) {
                Ok(_) if signalled() => Ok(Line::Interrupted),
                Ok(text) => Ok(Line::Text(text)),
                Err(ReadlineError::Interrupted) => Ok(Line::Interrupted),
                Err(ReadlineError::Eof) => Ok(Line::Ended),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    say("That was not UTF-8. Type it again.")?;
                    continue;
                }
                Err(error) => {
                    Err(io::Error::other(format!("cannot read from the terminal: {error}")))
                }
            };
        }
    }

    fn remember(&mut self, text: &str) -> Result<(), BoxError> {
        let Some(editor) = self.editor.as_mut().filter(|_| !text.trim().is_empty()) else {
            return Ok(());
        };
        editor.add_history_entry(text)?;
        let Some(history) = &self.history else { return Ok(()) };
        Ok(history.add(text)?)
    }
}

fn say(text: &str) -> io::Result<()> {
    output::unless_closed(writeln!(io::stderr(), "{text}"))
}

fn piped_line(limits: &Limits) -> Result<Line, BoxError> {
    let (mut line, most) = (Vec::new(), limits.get(Limit::Input));
    // The line's ending does not count.
    let mut input = io::stdin().lock().take((most as u64).saturating_add(2));
    if input.read_until(b'\n', &mut line)? == 0 {
        return Ok(Line::Ended);
    }
    if line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(&line).len() > most {
        let message = limits.explain(Limit::Input, "a line of standard input");
        return Err(Problem::new("limit", message).into());
    }
    let not_text =
        |_| io::Error::other("standard input is not UTF-8; convert it, and pipe it in again");
    Ok(Line::Text(
        String::from_utf8(line).map_err(not_text)?.trim_start_matches('\u{feff}').to_owned(),
    ))
}
