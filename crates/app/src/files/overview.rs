//! What a model is told of the folder, so that it need not guess names or contents.

use countersign::{Policy, is_hidden};

use super::folder::Folder;

/// In bytes. A model on a CPU is slow to read each one.
const NAMES_LIMIT: usize = 600;
const TEXT_LIMIT: usize = 1500;
const PATH_LIMIT: usize = 80;
/// The paths among which a request's files are looked for.
const MOST_PATHS: usize = 2000;
/// A shorter name without its extension is too often just a word.
const SHORTEST_STEM: usize = 4;

impl Folder {
    /// `None` if a rule denies `list_files` or asks about it.
    pub(crate) fn overview(&self, request: &str, policy: &Policy) -> Option<String> {
        Some(self.listing(policy)? + &self.named_files(request, policy))
    }

    fn listing(&self, policy: &Policy) -> Option<String> {
        let mut walk = self.open_names(policy)?;
        let (mut names, mut room, mut is_partial) = (Vec::<String>::new(), NAMES_LIMIT, false);
        for path in &mut walk {
            if !is_plain(&path) {
                is_partial = true;
                continue;
            }
            let Some(left) = room.checked_sub(path.len() + ", ".len()) else {
                is_partial = true;
                break;
            };
            room = left;
            // A path names its folder too.
            names.retain(|earlier| !(earlier.ends_with('/') && path.starts_with(earlier)));
            names.push(path);
        }
        if is_partial || walk.is_partial {
            names.push("and more".into());
        }
        Some(match names.is_empty() {
            true => "(The working folder has no files.)".into(),
            false => format!("(Files in the working folder: {})", names.join(", ")),
        })
    }

    /// The text of the small files that `request` names. A small model seldom reads a file before
    /// it changes it, and guesses what is there.
    fn named_files(&self, request: &str, policy: &Policy) -> String {
        let request = request.to_lowercase();
        let (mut files, mut room) = (String::new(), TEXT_LIMIT);
        for path in self.open_names(policy).into_iter().flatten().take(MOST_PATHS) {
            if !(is_named_in(&request, &path.to_lowercase())
                && is_plain(&path)
                && self.metadata(&path).is_ok_and(|file| file.len() <= TEXT_LIMIT as u64))
            {
                continue;
            }
            let Some(file) = self.read_if_open(&path, policy) else { continue };
            // Its text must not seem to end early, and go on as the person's words.
            let text = file.text().ok().filter(|text| !text.to_lowercase().contains("</file"));
            let Some(text) = text else { continue };
            let end = if text.ends_with('\n') { "" } else { "\n" };
            let shown = format!("\n\n<file name={path:?}>\n{text}{end}</file>");
            if let Some(left) = room.checked_sub(shown.len()) {
                (files, room) = (files + &shown, left);
            }
        }
        files
    }
}

/// Names stand beside the person's words, and must not pass for a line of them.
fn is_plain(path: &str) -> bool {
    path.len() <= PATH_LIMIT && !path.contains(|c: char| c.is_control() || is_hidden(c))
}

/// By its name, or by that without its extension: "my to-do list" names `todo.md`.
fn is_named_in(request: &str, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let has = |text: &str, part: &str| {
        text.match_indices(part).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + part.len()..]);
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
        })
    };
    name.contains('.') && has(request, name)
        || stem.len() >= SHORTEST_STEM && has(&request.replace('-', ""), &stem.replace('-', ""))
}
