//! The names that a model may see without being given each folder in turn.

use std::collections::VecDeque;
use std::io;
use std::path::Path;

use countersign::{Judgement, Policy};
use serde_json::json;

use super::existing::Existing;
use super::folder::{Folder, about, open};
use super::{LIST_FILES, READ_FILE};

/// How many entries one walk looks at, hidden ones included.
const ENTRY_LIMIT: usize = 10_000;
const NEAR_NAMES: usize = 3;
/// The least Jaro-Winkler likeness of a near name.
const NEAR: f64 = 0.85;

/// Paths, the shallowest first. A folder's ends in `/`. It leaves out what is hidden or reserved,
/// links, and the contents of folders that a rule keeps from `list_files`.
pub(super) struct Walk<'a> {
    folder: &'a Folder,
    policy: &'a Policy,
    /// The rule that asks about the first folder. Whoever walks has had that answered.
    answered: Option<Judgement>,
    found: VecDeque<String>,
    unopened: VecDeque<String>,
    room: usize,
    /// Whether a rule, a limit or an error kept it from some names.
    pub(super) is_partial: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(folder: &'a Folder, start: &str, policy: &'a Policy) -> io::Result<Self> {
        let names = folder.names(start)?;
        let start = String::from_iter(names.iter().map(|name| format!("{}/", name.display())));
        let mut walk = Self {
            folder,
            policy,
            answered: listing_restriction(policy, &start),
            found: VecDeque::new(),
            unopened: VecDeque::new(),
            room: ENTRY_LIMIT,
            is_partial: false,
        };
        walk.open(&start).map(|()| walk)
    }

    fn open(&mut self, path: &str) -> io::Result<()> {
        let folder = self.folder.descend(path, &self.folder.names(path)?, false)?;
        let (mut entries, mut paths) = (folder.entries().map_err(about(path))?, Vec::new());
        for entry in entries.by_ref().take(self.room) {
            self.room -= 1;
            let entry = entry.map_err(about(path))?;
            match (entry.file_name().to_str(), entry.file_type()) {
                (Some(name), Ok(kind)) if kind.is_dir() => paths.push(format!("{path}{name}/")),
                (Some(name), Ok(kind)) if kind.is_file() => paths.push(format!("{path}{name}")),
                _ => {}
            }
        }
        self.is_partial |= entries.next().is_some();
        paths.sort();
        self.found.extend(paths);
        Ok(())
    }
}

impl Iterator for Walk<'_> {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        loop {
            match self.found.pop_front() {
                // A reserved path counts as hidden.
                Some(path) if self.folder.is_hidden(&path) => {}
                Some(path) => {
                    self.unopened.extend(path.ends_with('/').then(|| path.clone()));
                    return Some(path);
                }
                None => {
                    let path = self.unopened.pop_front()?;
                    let rule = listing_restriction(self.policy, &path);
                    let is_kept_out = rule.is_some() && rule != self.answered;
                    self.is_partial |= is_kept_out || self.open(&path).is_err();
                }
            }
        }
    }
}

impl Folder {
    /// Every name that `list_files` would give with no rule's question.
    pub(super) fn open_names<'a>(&'a self, policy: &'a Policy) -> Option<Walk<'a>> {
        Walk::new(self, "", policy).ok().filter(|walk| walk.answered.is_none())
    }

    /// The paths that may have been meant by one that does not exist, the likeliest first.
    pub(super) fn near_names(&self, missing: &str, policy: &Policy) -> Vec<String> {
        let stem = |path: &str| {
            Path::new(path).file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
        };
        let (wanted, whole) = (stem(missing), missing.to_lowercase());
        let scored = self.open_names(policy).into_iter().flatten().filter_map(|path| {
            let stem = stem(&path);
            let is_part = |part: &str, of: &str| part.len() > 3 && of.contains(part);
            let likeness = strsim::jaro_winkler(&stem, &wanted);
            (likeness >= NEAR || is_part(&stem, &wanted) || is_part(&wanted, &stem))
                .then(|| ((likeness, strsim::jaro(&path.to_lowercase(), &whole)), path))
        });
        let mut scored = Vec::from_iter(scored);
        scored.sort_by(|(a, _), (b, _)| b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1)));
        scored.into_iter().take(NEAR_NAMES).map(|(_, path)| path).collect()
    }

    /// The file, if a model on this device could read it with no question.
    pub(super) fn read_if_open(&self, path: &str, policy: &Policy) -> Option<Existing> {
        if !self.is_open_to_read(path, policy) {
            return None;
        }
        let (folder, name) = self.parent(path, false).ok()?;
        open(&folder, name, path).and_then(Existing::read).ok()
    }

    /// Whether a model on this device could read the file with no question.
    pub(super) fn is_open_to_read(&self, path: &str, policy: &Policy) -> bool {
        !self.is_hidden(path) && policy.restriction(READ_FILE, &json!({ "path": path })).is_none()
    }
}

fn listing_restriction(policy: &Policy, folder: &str) -> Option<Judgement> {
    policy.restriction(LIST_FILES, &json!({"path": folder.strip_suffix('/').unwrap_or(".")}))
}
