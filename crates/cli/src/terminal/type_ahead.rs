//! Watching the keys without a line editor: an answer must be typed after its question appeared,
//! and a question can close before anything is typed.

use std::io;
use std::time::Duration;

/// How long the keys must rest.
const QUIET: Duration = Duration::from_millis(500);

/// Throws away all that was typed so far, and all that follows without a pause. Returns whether
/// Ctrl-C was among it.
#[cfg(unix)]
pub(super) fn discard() -> io::Result<bool> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::io::{read, retry_on_intr};
    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

    const CTRL_C: u8 = 3;
    let keys = io::stdin();
    let quiet = Timespec::try_from(QUIET).map_err(io::Error::other)?;
    let drain = || -> io::Result<bool> {
        let mut typed = [0; 1024];
        let mut watched = [PollFd::new(&keys, PollFlags::IN)];
        while retry_on_intr(|| poll(&mut watched, Some(&quiet)))? > 0 {
            // macOS cannot poll /dev/tty. Leaving raw mode still throws the keys away.
            if watched[0].revents().contains(PollFlags::NVAL) {
                std::thread::sleep(QUIET);
                break;
            }
            let length = retry_on_intr(|| read(&keys, &mut typed))?;
            // No bytes means that the terminal is gone.
            if length == 0 || typed[..length].contains(&CTRL_C) {
                return Ok(true);
            }
        }
        Ok(false)
    };

    // Outside raw mode, the terminal holds back a line that is only half typed.
    let cooked = tcgetattr(&keys)?;
    let mut raw = cooked.clone();
    raw.make_raw();
    tcsetattr(&keys, OptionalActions::Drain, &raw)?;
    let interrupted = drain();
    tcsetattr(&keys, OptionalActions::Flush, &cooked)?;
    interrupted
}

/// Shows `prompt` until a key is pressed, and then lets `read` draw it again and take the line.
/// Gives `None` if `over` ends first.
#[cfg(unix)]
pub(super) fn unless_over<T>(
    prompt: &str,
    over: impl Future<Output = ()>,
    read: impl FnOnce() -> io::Result<T>,
) -> io::Result<Option<T>> {
    use std::io::Write;

    use rustix::termios::{OptionalActions, tcgetattr, tcsetattr};

    const BRACKET_PASTES: (&str, &str) = ("\x1b[?2004h", "\x1b[?2004l");
    // The line editor leaves these terminals alone, and reads whole lines from them.
    let term = std::env::var("TERM").unwrap_or_default().to_lowercase();
    if ["dumb", "cons25", "emacs"].contains(&term.as_str()) {
        return read().map(Some);
    }
    let (keys, mut screen) = (io::stdin(), io::stdout());
    let cooked = tcgetattr(&keys)?;
    let mut raw = cooked.clone();
    raw.make_raw();
    raw.output_modes = cooked.output_modes;

    tcsetattr(&keys, OptionalActions::Drain, &raw)?;
    let wait = || {
        write!(screen, "{}{prompt}", BRACKET_PASTES.0).and_then(|()| screen.flush())?;
        if !wait_for_key(over)? {
            return writeln!(screen, "{}", BRACKET_PASTES.1).map(|()| None);
        }
        read().map(Some)
    };
    let line = wait();
    tcsetattr(&keys, OptionalActions::Drain, &cooked)?;
    line
}

/// Sleeps until a key is pressed or `over` ends, and says whether it was the key.
#[cfg(unix)]
fn wait_for_key(over: impl Future<Output = ()>) -> io::Result<bool> {
    use std::io::{Read, Write};
    use std::os::unix::net::UnixStream;
    use std::sync::Arc;
    use std::task::{Context, Wake, Waker};

    use rustix::event::{PollFd, PollFlags, poll};

    struct WriteOnWake(UnixStream);
    impl Wake for WriteOnWake {
        fn wake(self: Arc<Self>) {
            let _ = (&self.0).write(&[0]);
        }
    }

    let (keys, (woken, writer)) = (io::stdin(), UnixStream::pair()?);
    let (waker, mut over) = (Waker::from(Arc::new(WriteOnWake(writer))), std::pin::pin!(over));
    while over.as_mut().poll(&mut Context::from_waker(&waker)).is_pending() {
        let mut watched = [PollFd::new(&keys, PollFlags::IN), PollFd::new(&woken, PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
        if !watched[0].revents().is_empty() {
            return Ok(true);
        }
        (&woken).read_exact(&mut [0])?;
    }
    Ok(false)
}

#[cfg(windows)]
pub(super) fn unless_over<T>(
    _: &str,
    _: impl Future<Output = ()>,
    read: impl FnOnce() -> io::Result<T>,
) -> io::Result<Option<T>> {
    read().map(Some)
}

#[cfg(windows)]
pub(super) fn discard() -> io::Result<bool> {
    use crossterm::event::{Event, poll, read};

    // The console keeps Ctrl-C out of its input, and queues every other key as it is pressed.
    let mut rested = std::time::Instant::now() + QUIET;
    while poll(rested.saturating_duration_since(std::time::Instant::now()))? {
        if let Event::Key(_) = read()? {
            rested = std::time::Instant::now() + QUIET;
        }
    }
    Ok(false)
}
