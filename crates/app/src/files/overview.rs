//! What a model is told of the folder, so that it need not guess names or contents.

use countersign::{Policy, is_hidden};

use super::folder::Folder;
use crate::attachment::tagged;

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
        Some(self.listing(policy)? + &self.texts(request, policy))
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

    /// The text of the small files that `request` names, or else of those that mention a name in it.
    /// A small model seldom reads a file before it changes it or answers, and guesses what is there.
    fn texts(&self, request: &str, policy: &Policy) -> String {
        let paths = self.open_names(policy).into_iter().flatten().take(MOST_PATHS);
        let paths: Vec<_> = paths.filter(|path| is_plain(path)).collect();
        let (folded, names) = (request.to_lowercase(), names_in(request));
        let named: Vec<_> = paths.iter().filter(|it| is_named_in(&folded, it)).collect();
        let is_search = named.is_empty() && !names.is_empty();
        let (mut files, mut room) = (String::new(), TEXT_LIMIT);
        for path in if is_search { paths.iter().collect() } else { named } {
            let Some(text) = self.small_text(path, policy) else { continue };
            if is_search && !names.iter().any(|name| has_word(&text, name)) {
                continue;
            }
            let shown = format!("\n\n{}", tagged(path, &text));
            if let Some(left) = room.checked_sub(shown.len()) {
                (files, room) = (files + &shown, left);
            }
        }
        files
    }

    fn small_text(&self, path: &str, policy: &Policy) -> Option<String> {
        self.metadata(path).ok().filter(|file| file.len() <= TEXT_LIMIT as u64)?;
        let text = self.read_if_open(path, policy)?.text().ok()?.to_owned();
        // It must not seem to end early, and go on as the person's words.
        Some(text).filter(|text| !text.to_lowercase().contains("</file"))
    }
}

/// Names stand beside the person's words, and must not pass for a line of them.
fn is_plain(path: &str) -> bool {
    path.len() <= PATH_LIMIT && !path.contains(|c: char| c.is_control() || is_hidden(c))
}

/// By its name, or by that without its extension: "my to-do list" names `todo.md`.
fn is_named_in(request: &str, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
    let stem = name.rsplit_once('.').map_or(&*name, |(stem, _)| stem);
    name.contains('.') && has_word(request, &name)
        || stem.len() >= SHORTEST_STEM
            && has_word(&request.replace('-', ""), &stem.replace('-', ""))
}

/// The words that have a capital letter though they start no sentence.
fn names_in(request: &str) -> Vec<&str> {
    let sentences = request.split(['.', '?', '!', '\n']);
    let words = sentences.flat_map(|sentence| {
        sentence.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).skip(1)
    });
    words.filter(|word| word.starts_with(char::is_uppercase) && word.chars().count() > 1).collect()
}

fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}
