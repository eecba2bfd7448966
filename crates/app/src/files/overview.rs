//! What a model is told of the folder, so that it need not guess names.

use countersign::{Policy, is_hidden};

use super::folder::Folder;

/// In bytes. A model on a CPU is slow to read each one.
const NAMES_LIMIT: usize = 600;
const PATH_LIMIT: usize = 80;

impl Folder {
    /// `None` if a rule denies `list_files` or asks about it.
    pub(crate) fn overview(&self, policy: &Policy) -> Option<String> {
        let mut walk = self.open_names(policy)?;
        let (mut names, mut room, mut is_partial) = (Vec::<String>::new(), NAMES_LIMIT, false);
        for path in &mut walk {
            // These stand beside the person's words, and must not pass for a line of them.
            if path.len() > PATH_LIMIT || path.contains(|c: char| c.is_control() || is_hidden(c)) {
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
}
