//! The terminal's keys, one at a time.

use std::io::{self, Write};
use std::time::Duration;

use termina::event::{KeyCode, KeyEventKind, Modifiers};
use termina::{Event, EventReader, PlatformTerminal, Terminal};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::timeout;

/// How long the keys must rest before a question takes an answer.
const QUIET: Duration = Duration::from_millis(500);

#[derive(Debug, PartialEq)]
pub(crate) enum Key {
    Plain(KeyCode),
    Control(KeyCode),
    Alt(KeyCode),
    Paste(String),
    /// The window's size or contents have changed.
    Redraw,
}

impl Key {
    pub(crate) const ENTER: Self = Self::Plain(KeyCode::Enter);
    pub(crate) const ESCAPE: Self = Self::Plain(KeyCode::Escape);
    pub(crate) const TAB: Self = Self::Plain(KeyCode::Tab);
    pub(crate) const CTRL_C: Self = Self::Control(KeyCode::Char('c'));
    pub(crate) const CTRL_D: Self = Self::Control(KeyCode::Char('d'));
    pub(crate) const CTRL_G: Self = Self::Control(KeyCode::Char('g'));
    pub(super) const CTRL_L: Self = Self::Control(KeyCode::Char('l'));
    pub(super) const CTRL_Z: Self = Self::Control(KeyCode::Char('z'));

    fn of(event: Event) -> Option<Self> {
        Some(match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => return None,
            Event::Key(key) if key.modifiers.contains(Modifiers::CONTROL) => {
                Self::Control(key.code)
            }
            Event::Key(key) if key.modifiers.contains(Modifiers::ALT) => Self::Alt(key.code),
            // Only some terminals tell Shift+Enter from Enter.
            Event::Key(key) if key.code == KeyCode::Enter && key.modifiers == Modifiers::SHIFT => {
                Self::Alt(key.code)
            }
            Event::Key(key) => Self::Plain(key.code),
            Event::Paste(text) => Self::Paste(text.replace("\r\n", "\n").replace('\r', "\n")),
            Event::WindowResized(_) => Self::Redraw,
            _ => return None,
        })
    }
}

/// The terminal in raw mode, until this is dropped.
pub(super) struct Keys {
    /// It puts the terminal's modes back when it is dropped.
    _terminal: PlatformTerminal,
    reader: EventReader,
    /// A thread that sleeps until there is a key. It takes none, so a wait can be given up.
    watcher: Option<JoinHandle<io::Result<bool>>>,
    brackets_pastes: bool,
}

impl Keys {
    pub(super) fn new() -> io::Result<Self> {
        let mut terminal = PlatformTerminal::new()?;
        enter_raw_mode(&mut terminal)?;
        let reader = terminal.event_reader();
        Ok(Self { _terminal: terminal, reader, watcher: None, brackets_pastes: false })
    }

    /// Has the terminal mark pasted text, whose line breaks are then no Enter.
    pub(super) fn bracket_pastes(&mut self) -> io::Result<()> {
        self.brackets_pastes = true;
        io::stdout().write_all(b"\x1b[?2004h")
    }

    /// No key is lost if this is dropped before it ends.
    pub(super) async fn next(&mut self) -> io::Result<Key> {
        loop {
            if let Some(watcher) = &mut self.watcher {
                let watched = watcher.await;
                self.watcher = None;
                watched??;
            }
            if let Some(key) = self.waiting()? {
                return Ok(key);
            }
            let reader = self.reader.clone();
            self.watcher = Some(spawn_blocking(move || reader.poll(None, |_| true)));
        }
    }

    /// Throws away all that was typed so far, and all that follows without a pause. It ends early,
    /// with `true`, at Ctrl-C or Esc.
    pub(super) async fn discard(&mut self) -> io::Result<bool> {
        loop {
            let key = match timeout(QUIET, self.next()).await {
                Ok(key) => Some(key?),
                // On a busy machine, the watcher may not have run at all.
                Err(_) => self.stop_watching().await.and_then(|()| self.waiting())?,
            };
            match key {
                Some(Key::CTRL_C | Key::ESCAPE) => return Ok(true),
                Some(_) => {}
                None => return Ok(false),
            }
        }
    }

    fn waiting(&mut self) -> io::Result<Option<Key>> {
        while self.reader.poll(Some(Duration::ZERO), |_| true)? {
            if let Some(key) = Key::of(self.reader.read(|_| true)?) {
                return Ok(Some(key));
            }
        }
        Ok(None)
    }

    async fn stop_watching(&mut self) -> io::Result<()> {
        let Some(watcher) = &mut self.watcher else { return Ok(()) };
        self.reader.waker().wake()?;
        let watched = watcher.await;
        self.watcher = None;
        watched?.map(drop)
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        let _ = self.reader.waker().wake();
        if self.brackets_pastes {
            let _ = io::stdout().write_all(b"\x1b[?2004l").and_then(|()| io::stdout().flush());
        }
    }
}

/// Unlike termina's own, this keeps what was typed so far, and a log's lines still start at the edge.
#[cfg(unix)]
fn enter_raw_mode(_: &mut PlatformTerminal) -> io::Result<()> {
    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

    let mut modes = tcgetattr(io::stdin())?;
    let output = modes.output_modes;
    modes.make_raw();
    modes.output_modes = output;
    Ok(tcsetattr(io::stdin(), OptionalActions::Drain, &modes)?)
}

#[cfg(windows)]
fn enter_raw_mode(terminal: &mut PlatformTerminal) -> io::Result<()> {
    terminal.enter_raw_mode()
}
