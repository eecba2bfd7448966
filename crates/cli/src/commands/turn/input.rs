//! The standard input of `send`.

use std::io::{self, IsTerminal, Read};

use countersign::BoxError;
use countersign::protocol::{Limit, Limits};
use countersign_app::Problem;

pub(super) const UNREAD: &str = "warning: standard input was not read. To add it to the message, \
    write: countersign send TEXT -";

pub(super) fn read(limits: &Limits) -> Result<String, BoxError> {
    let (most, mut bytes) = (limits.get(Limit::Input), Vec::new());
    io::stdin().take((most as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() > most {
        return Err(Problem::new("limit", limits.explain(Limit::Input, "standard input")).into());
    }
    let text = countersign_io::text::decode(&bytes).map_err(|_| {
        let message = "standard input is not UTF-8; convert it, and pipe it in again";
        Problem::new("invalid-input", message)
    })?;
    Ok(text.trim_end().to_owned())
}

/// Whether a pipe or a file has text, or may yet have. It is not read unasked, since it may be
/// an idle pipe, or the lines that a script's own loop is reading.
#[cfg(unix)]
pub(super) fn may_be_waiting() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let input = io::stdin();
    let is_idle =
        || poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&Timespec::default())) == Ok(0);
    !input.is_terminal()
        && (is_idle() || rustix::io::ioctl_fionread(&input).is_ok_and(|bytes| bytes > 0))
}

#[cfg(windows)]
pub(super) fn may_be_waiting() -> bool {
    !io::stdin().is_terminal()
}
