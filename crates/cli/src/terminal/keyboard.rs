//! Reading what the person types, or what a script pipes in.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use countersign::BoxError;
use countersign::protocol::{Limit, Limits};
use countersign_app::Problem;

use super::canvas::{self, Live};
use super::input::Input;
use super::keys::{Key, Keys};
use super::screen::Screen;
use crate::output;

pub(crate) enum Line {
    Text(String),
    /// Esc.
    Escaped,
    /// Ctrl-C.
    Interrupted,
    /// Ctrl-D, or the end of the input.
    Ended,
}

#[derive(PartialEq)]
enum Kind {
    /// Nobody can both see the output and type.
    Piped,
    /// The terminal cannot move its cursor, and gives whole lines.
    Plain,
    Full,
}

pub(crate) struct Keyboard {
    kind: Kind,
    /// Present from the first key that is wanted until the terminal is released.
    keys: Option<Keys>,
    /// On a plain terminal, Ctrl-C is a signal and not a key. The runtime could report it after
    /// the next line, so the handler itself sets this.
    signalled: Arc<AtomicBool>,
}

impl Keyboard {
    pub(crate) fn new() -> io::Result<Self> {
        let kind = match io::stdin().is_terminal() && io::stdout().is_terminal() {
            false => Kind::Piped,
            true if canvas::is_plain() => Kind::Plain,
            true => Kind::Full,
        };
        let signalled = Arc::new(AtomicBool::new(false));
        if kind != Kind::Piped {
            signal_hook::flag::register(signal_hook::consts::SIGINT, signalled.clone())?;
        }
        Ok(Self { kind, keys: None, signalled })
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.kind != Kind::Piped
    }

    /// Whether it gives single keys, and not only whole lines.
    pub(crate) fn has_keys(&self) -> bool {
        self.kind == Kind::Full
    }

    /// Gives the terminal its own modes back, until the next key is wanted.
    pub(crate) fn release(&mut self) {
        self.keys = None;
    }

    /// Call it before each prompt, since another program may have had the terminal.
    pub(crate) fn expect_typing(&mut self) -> io::Result<()> {
        self.keys()?.bracket_pastes()
    }

    /// No key is lost if this is dropped before it ends. Pass the key through [`Self::filter`].
    pub(crate) async fn key(&mut self) -> io::Result<Key> {
        let cannot_read = |error| io::Error::other(format!("cannot read the terminal: {error}"));
        self.keys()?.next().await.map_err(cannot_read)
    }

    /// Acts on the keys that mean the same at every prompt.
    pub(crate) fn filter(&mut self, key: Key, screen: &mut Screen) -> io::Result<Key> {
        match key {
            Key::CTRL_L => screen.clear()?,
            Key::CTRL_Z => {
                screen.erase()?;
                self.release();
                // The whole group, as the terminal would: `cargo run` or a script may be in it.
                #[cfg(unix)]
                rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
                self.expect_typing()?;
            }
            key => return Ok(key),
        }
        Ok(Key::Redraw)
    }

    /// Throws away all that was typed so far, and all that follows without a pause. Returns whether
    /// Ctrl-C or Esc was among it.
    pub(super) async fn discard(&mut self) -> io::Result<bool> {
        // Outside raw mode, the terminal would hold back a line that is only half typed.
        let stopped = self.keys()?.discard().await;
        if self.kind == Kind::Plain {
            self.release();
        }
        stopped
    }

    /// The next message, where there are no single keys.
    pub(crate) fn whole_line(&mut self, limits: &Limits) -> Result<Line, BoxError> {
        if self.is_terminal() { Ok(self.plain_line("\n> ")?) } else { piped_line(limits) }
    }

    /// Reads a line that starts as `initial`, with `heading` in view above it. Piped input never
    /// answers a question.
    pub(crate) async fn line(
        &mut self,
        screen: &mut Screen,
        heading: &[String],
        prompt: &str,
        initial: &str,
    ) -> io::Result<Line> {
        match self.kind {
            Kind::Piped => return Ok(Line::Ended),
            Kind::Plain => {
                heading.iter().try_for_each(|row| screen.print(row))?;
                return self.plain_line(prompt);
            }
            Kind::Full => self.expect_typing()?,
        }
        let mut input = Input::new(initial);
        let line = loop {
            let live = input.draw(prompt, output::width(), canvas::height() / 2);
            screen.draw(live.below(heading.to_vec()))?;
            let key = self.key().await?;
            match self.filter(key, screen)? {
                key if input.edit(&key) => {}
                Key::ENTER => break Line::Text(input.text().into()),
                Key::ESCAPE => break Line::Escaped,
                Key::CTRL_C => break Line::Interrupted,
                Key::CTRL_D => break Line::Ended,
                _ => {}
            }
        };
        screen.draw(Live::default())?;
        screen.print(&input.draw(prompt, output::width(), usize::MAX).rows.join("\n"))?;
        Ok(line)
    }

    fn plain_line(&mut self, prompt: &str) -> io::Result<Line> {
        let signalled = || self.signalled.swap(false, Ordering::SeqCst);
        signalled();
        loop {
            write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush())?;
            let mut line = String::new();
            return match io::stdin().read_line(&mut line) {
                Ok(_) if signalled() => Ok(Line::Interrupted),
                Ok(0) => Ok(Line::Ended),
                Ok(_) => Ok(Line::Text(line.trim_end_matches(['\r', '\n']).into())),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    writeln!(io::stderr(), "That was not UTF-8. Type it again.")?;
                    continue;
                }
                Err(error) => Err(error),
            };
        }
    }

    fn keys(&mut self) -> io::Result<&mut Keys> {
        let keys = self.keys.take().map_or_else(Keys::new, Ok)?;
        Ok(self.keys.insert(keys))
    }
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
