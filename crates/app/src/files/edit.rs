//! Changing a part of a text file, and leaving the rest as it is.

use std::io;

use countersign::Preview;

use super::folder::{Folder, existing, if_there, refusal};
use super::preview;

/// How many characters of a file an error may quote.
const QUOTE_LIMIT: usize = 300;
/// How many characters of two lines are compared.
const COMPARED: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Edit<'a> {
    Append(&'a str),
    Replace { old: &'a str, new: &'a str },
}

impl Folder {
    pub(super) fn preview_edit(&self, path: &str, edit: Edit<'_>) -> io::Result<Preview> {
        let old = self.parent(path, false).and_then(|(folder, name)| existing(&folder, name, path));
        let Some(old) = if_there(old)? else { return Ok(preview::of_missing_file()) };
        let text = old.text().map_err(|problem| refusal(path, problem));
        let texts = text.and_then(|text| Ok((text, edit.apply(path, text, false)?)));
        preview::of_edit(path, &old, self.is_hidden(path), texts)
    }

    /// Refuses an edit that the file would refuse now. The error quotes the file.
    pub(super) fn check_edit(&self, path: &str, edit: Edit<'_>) -> io::Result<()> {
        let old = self.parent(path, false).and_then(|(folder, name)| existing(&folder, name, path));
        let Some(old) = if_there(old)? else { return Ok(()) };
        edit.apply(path, old.text().map_err(|problem| refusal(path, problem))?, true).map(drop)
    }

    /// Gives what the file has lost, as [`write`](Self::write) does.
    pub(super) fn edit(
        &self,
        path: &str,
        edit: Edit<'_>,
        approved: Option<&Preview>,
    ) -> io::Result<Vec<String>> {
        let (folder, name) = self.parent(path, false)?;
        let old = existing(&folder, name, path)?;
        let new = edit.apply(path, old.text().map_err(|problem| refusal(path, problem))?, false)?;
        self.put((&folder, name), path, Some(old), &new, approved)
    }
}

impl Edit<'_> {
    /// Refuses what would change no file.
    pub(super) fn check(self) -> io::Result<()> {
        Err(io::Error::other(match self {
            Self::Append("") => "text is empty",
            Self::Replace { old: "", .. } => "old_text is empty; to add text, use append_to_file",
            Self::Replace { old, new } if old == new => "old_text and new_text are the same",
            _ => return Ok(()),
        }))
    }

    fn apply(self, path: &str, text: &str, may_quote: bool) -> io::Result<String> {
        let ending = line_ending(text);
        match self {
            Self::Append(more) => Ok(append(text, &with_ending(more, ending), ending)),
            Self::Replace { old, new } => {
                // A file with mixed endings may have the piece only as it was given.
                let converted = with_ending(old, ending);
                let old = if text.contains(&converted) { &converted } else { old };
                match (text.find(old), text.rfind(old)) {
                    (Some(first), Some(last)) if first == last => {
                        Ok(text.replacen(old, &with_ending(new, ending), 1))
                    }
                    _ => Err(mismatch(path, text, old, may_quote)),
                }
            }
        }
    }
}

/// The new text starts a line, and the file ends with a line break if it did before.
fn append(text: &str, more: &str, ending: &str) -> String {
    let is_line_open = !text.is_empty() && !text.ends_with(['\n', '\r']);
    let before = if is_line_open && !more.starts_with(ending) { ending } else { "" };
    let after = if is_line_open || more.ends_with(ending) { "" } else { ending };
    [text, before, more, after].concat()
}

/// The one that most of the text's lines have.
fn line_ending(text: &str) -> &'static str {
    match text.matches('\n').count() {
        0 if text.contains('\r') => "\r",
        all if 2 * text.matches("\r\n").count() > all => "\r\n",
        _ => "\n",
    }
}

fn with_ending(text: &str, ending: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', ending)
}

fn mismatch(path: &str, text: &str, old: &str, may_quote: bool) -> io::Error {
    let is_repeated = text.contains(old);
    let problem = match is_repeated {
        true => "has old_text more than once; add the words around the one to change",
        false => "does not have old_text; copy it exactly from the file",
    };
    let quote = match text.chars().nth(QUOTE_LIMIT) {
        _ if !may_quote => String::new(),
        None => format!(". The file is:\n{text}"),
        Some(_) => {
            let first = old.trim().lines().next().unwrap_or_default();
            let lines = match is_repeated {
                true => Vec::from_iter(text.lines().filter(|it| it.contains(first)).take(3)),
                false => Vec::from_iter(nearest_line(text, first)),
            };
            let lines = lines.iter().map(|line| format!("\n{}", start(line, QUOTE_LIMIT)));
            format!(". The nearest text is:{}", String::from_iter(lines))
        }
    };
    refusal(path, &format!("{problem}{quote}"))
}

fn nearest_line<'a>(text: &'a str, wanted: &str) -> Option<&'a str> {
    let wanted = start(wanted, COMPARED).to_lowercase();
    let likeness = |line: &'a str| {
        let folded = line.to_lowercase();
        let score = strsim::sorensen_dice(start(&folded, COMPARED), &wanted);
        (score + f64::from(u8::from(folded.contains(&wanted))), line)
    };
    text.lines().map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, line)| line)
}

fn start(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}
