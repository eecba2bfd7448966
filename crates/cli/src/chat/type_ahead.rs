//! Makes sure that an answer was typed after its question appeared.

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
        while retry_on_intr(|| poll(&mut [PollFd::new(&keys, PollFlags::IN)], Some(&quiet)))? > 0 {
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
