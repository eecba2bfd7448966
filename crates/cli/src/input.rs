//! What a command reads: standard input, and JSON that an option gives or names.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::sync::atomic::{AtomicBool, Ordering};

use countersign::protocol::{HiddenCharacter, Limit, Limits, exact};
use countersign_app::Problem;
use countersign_io::text;
use serde_json::Value;

pub(crate) const UNREAD: &str = "warning: standard input was not read. To add it to the message, \
    write: countersign send TEXT -";

static WAS_READ: AtomicBool = AtomicBool::new(false);

pub(crate) fn invalid(message: impl Display) -> Problem {
    Problem::new("invalid-input", message)
}

/// All of standard input.
pub(crate) fn read(limits: &Limits) -> Result<String, Problem> {
    if WAS_READ.swap(true, Ordering::Relaxed) {
        return Err(invalid("standard input is named twice; give one of the two another way"));
    }
    let bytes = read_within(io::stdin(), "standard input", limits)?;
    let text = text::decode(&bytes)
        .map_err(|_| invalid("standard input is not UTF-8; convert it, and pipe it in again"))?;
    Ok(text.trim_end().to_owned())
}

/// The value of an option that takes JSON, a file with or without `@`, or `-`.
pub(crate) fn json(option: &str, given: &str, limits: &Limits) -> Result<Value, Problem> {
    let parse = |place: &str, text: &str| {
        HiddenCharacter::explain(text, exact::parse)
            .map_err(|why| invalid(format!("{option}{place}: {why}")))
    };
    let path = match given.strip_prefix('@') {
        _ if matches!(given, "-" | "@-") => return parse(", standard input", &read(limits)?),
        Some(path) => path,
        None if is_marked_as_json(given) || given.parse::<Value>().is_ok() => {
            return parse("", given);
        }
        None => given,
    };
    let file = File::open(path).map_err(|error| match path == given {
        // It may be a secret that was meant as JSON, so it is not repeated.
        true => invalid(format!("{option}: that is neither JSON nor a file that opens: {error}")),
        false => invalid(format!("{option}: cannot read {path}: {error}")),
    })?;
    let text = text::decode_settings(&read_within(file, path, limits)?);
    parse(&format!(", {path}"), &text.map_err(|why| invalid(format!("{option}, {path}: {why}")))?)
}

/// Whether it starts as JSON does, or as the name of a file of JSON.
pub(crate) fn is_marked_as_json(given: &str) -> bool {
    given.trim_start().starts_with(['{', '[', '"', '@'])
}

fn read_within(source: impl Read, name: &str, limits: &Limits) -> Result<Vec<u8>, Problem> {
    let (most, mut bytes) = (limits.get(Limit::Input), Vec::new());
    let read = source.take((most as u64).saturating_add(1)).read_to_end(&mut bytes);
    read.map_err(|error| invalid(format!("cannot read {name}: {error}")))?;
    if bytes.len() > most {
        return Err(Problem::new("limit", limits.explain(Limit::Input, name)));
    }
    Ok(bytes)
}

/// Whether a pipe or a file has text, or may yet have. It is not read unasked, since it may be
/// an idle pipe, or the lines that a script's own loop is reading.
#[cfg(unix)]
pub(crate) fn may_be_waiting() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let input = io::stdin();
    let is_idle =
        || poll(&mut [PollFd::new(&input, PollFlags::IN)], Some(&Timespec::default())) == Ok(0);
    !WAS_READ.load(Ordering::Relaxed)
        && !input.is_terminal()
        && (is_idle() || rustix::io::ioctl_fionread(&input).is_ok_and(|bytes| bytes > 0))
}

#[cfg(windows)]
pub(crate) fn may_be_waiting() -> bool {
    !WAS_READ.load(Ordering::Relaxed) && !io::stdin().is_terminal()
}
