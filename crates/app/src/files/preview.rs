//! What a call would do to the file that is there now.

use std::fs::Metadata;
use std::io;
use std::time::Duration;

use countersign::{LineKind, Preview};
use similar::{ChangeTag, TextDiff};

use super::attributes::stamp;
use super::existing::{Contents, Existing};
use super::moving::Transfer;

/// Past this, the diff is less neat, and still true.
const DIFF_TIME: Duration = Duration::from_secs(1);
const DIFF_CONTEXT: usize = 2;
const NO_FILE: &str = "no file";

pub(super) fn of_write(
    path: &str,
    old: Option<&Existing>,
    is_hidden: bool,
    new: &str,
) -> io::Result<Preview> {
    let Some(old) = old else {
        return Ok(Preview::new().state(NO_FILE).line(LineKind::Note, "This makes a new file."));
    };
    let preview = of_attributes(path, old, is_hidden)?;
    let new = old.encoding.unmarked(new);
    let why_unshown = match &old.contents {
        // A preview is stored, and nobody has agreed to that for this file.
        _ if is_hidden => "it is hidden",
        Contents::Text(old) if old == new => {
            return Ok(preview.line(LineKind::Note, "The file already has these contents."));
        }
        Contents::Text(old) => {
            let preview = preview.line(LineKind::Warning, "This replaces an existing file:");
            return Ok(diff(preview, old, new));
        }
        Contents::NotText => "it is not text in UTF-8 or UTF-16. The new one is UTF-8",
        Contents::TooLarge => "it is over 1 MiB",
    };
    let size = bytes(old.metadata.len());
    let text = format!("This replaces a file of {size}, not shown as {why_unshown}.");
    Ok(preview.line(LineKind::Warning, text))
}

/// `texts` are the file's text before and after, or why the edit cannot be made.
pub(super) fn of_edit(
    path: &str,
    old: &Existing,
    is_hidden: bool,
    texts: io::Result<(&str, String)>,
) -> io::Result<Preview> {
    let preview = of_attributes(path, old, is_hidden)?;
    Ok(match texts {
        _ if is_hidden => {
            let size = bytes(old.metadata.len());
            let text = format!("This changes a file of {size}, not shown as it is hidden.");
            preview.line(LineKind::Warning, text)
        }
        Ok((old, new)) => diff(preview, old, &new),
        Err(error) => failing(preview, &error),
    })
}

/// What is kept and lost beside the contents.
fn of_attributes(path: &str, old: &Existing, is_hidden: bool) -> io::Result<Preview> {
    let losses = old.losses()?;
    let preview = state_before_write(path, Some(old), &losses, is_hidden);
    let preview = losses.into_iter().fold(preview, |it, loss| it.line(LineKind::Warning, loss));
    Ok(match old.encoding.name() {
        Some(name) => preview.line(LineKind::Note, format!("It stays in {name}.")),
        None => preview,
    })
}

pub(super) fn of_transfer(
    kind: Transfer,
    source: &str,
    file: &Metadata,
    path: &str,
    makes_folder: bool,
) -> Preview {
    let (size, state) = (bytes(file.len()), format!("{source:?} {} {path:?}", stamp(file)));
    let (note, old) = match kind {
        Transfer::Move => (format!("This gives a file of {size} a new path:"), LineKind::Removed),
        Transfer::Copy => (format!("This copies a file of {size}:"), LineKind::Unchanged),
    };
    let preview = Preview::new().state(state).line(LineKind::Note, note);
    let preview = preview.line(old, source).line(LineKind::Added, path);
    if makes_folder { preview.line(LineKind::Note, "It makes the folder too.") } else { preview }
}

pub(super) fn of_missing_file() -> Preview {
    Preview::new().state(NO_FILE).line(LineKind::Note, "There is no such file.")
}

pub(super) fn failing(preview: Preview, error: &io::Error) -> Preview {
    preview.line(LineKind::Warning, format!("This would change nothing, as {error}."))
}

/// A preview with no lines. It leaves out the new contents, so that editing those asks no more.
pub(super) fn state_before_write(
    path: &str,
    old: Option<&Existing>,
    losses: &[String],
    is_hidden: bool,
) -> Preview {
    let Some(old) = old else { return Preview::new().state(NO_FILE) };
    // A short secret could be guessed from a digest of its text.
    let contents = match &old.contents {
        Contents::Text(text) if !is_hidden => format!("text {text}"),
        _ => stamp(&old.metadata),
    };
    Preview::new().state(format!("{path:?} {:?} {losses:?} {contents}", old.encoding))
}

pub(super) fn of_deletion(path: &str, file: Option<&Metadata>) -> Preview {
    match file {
        None => of_missing_file(),
        Some(file) => Preview::new()
            .state(format!("{path:?} {}", stamp(file)))
            .line(LineKind::Warning, format!("This deletes a file of {}.", bytes(file.len()))),
    }
}

pub(super) fn bytes(count: u64) -> String {
    format!("{count} {}", if count == 1 { "byte" } else { "bytes" })
}

fn diff(mut preview: Preview, old: &str, new: &str) -> Preview {
    let (old, new) =
        (Vec::from_iter(old.split_inclusive('\n')), Vec::from_iter(new.split_inclusive('\n')));
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new);
    for hunk in diff.unified_diff().context_radius(DIFF_CONTEXT).iter_hunks() {
        preview = preview.line(LineKind::Note, hunk.header().to_string());
        for change in hunk.iter_changes() {
            let kind = match change.tag() {
                ChangeTag::Delete => LineKind::Removed,
                ChangeTag::Insert => LineKind::Added,
                ChangeTag::Equal => LineKind::Unchanged,
            };
            preview = match change.value().strip_suffix('\n') {
                Some(text) => preview.line(kind, text),
                None => preview
                    .line(kind, change.value())
                    .line(LineKind::Note, "(no line break at the end)"),
            };
        }
    }
    preview
}
