//! What a call would do to the world as it is now.

use countersign_protocol::compact;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// What a tool says that a call would do, such as the diff of a file that it would replace. A
/// consent covers its digest, so a call whose preview has changed is asked about again.
///
/// It is stored with its question, so put no secret in it. The model does not see it.
///
/// ```
/// use countersign::{LineKind, Preview};
///
/// let preview = Preview::new()
///     .line(LineKind::Warning, "This replaces the address:")
///     .line(LineKind::Removed, "1 Old Street")
///     .line(LineKind::Added, "2 New Street");
/// assert_eq!(preview.lines().len(), 3);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[must_use]
pub struct Preview {
    lines: Vec<PreviewLine>,
    /// Empty until the state is named, or the preview is sealed.
    digest: String,
}

/// One line of a [`Preview`]. A [`Card`](crate::Card) has it ready to draw.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PreviewLine {
    /// How to draw it.
    pub kind: LineKind,
    /// Its text, with no line break at the end.
    pub text: String,
}

/// The kinds of [`PreviewLine`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LineKind {
    /// A remark.
    Note,
    /// Something that would be lost, or cannot be shown.
    Warning,
    /// In a diff, a line that goes.
    Removed,
    /// In a diff, a line that comes.
    Added,
    /// In a diff, a line that stays.
    Unchanged,
}

impl Preview {
    /// A preview with no lines.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a line.
    pub fn line(mut self, kind: LineKind, text: impl Into<String>) -> Self {
        self.lines.push(PreviewLine { kind, text: text.into() });
        self
    }

    /// Names the state of the world that the lines describe, such as a record's version. The
    /// digest is then of this, and not of the lines, so an edit that meets the same state runs
    /// without a second question.
    pub fn state(mut self, state: impl AsRef<[u8]>) -> Self {
        self.digest = digest("state", state.as_ref());
        self
    }

    /// The lines, in order.
    pub fn lines(&self) -> &[PreviewLine] {
        &self.lines
    }

    /// Whether both describe the same state of the world.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.sealed_digest() == other.sealed_digest()
    }

    pub(crate) fn unavailable(why: &str) -> Self {
        Self::new().line(LineKind::Warning, format!("What this would do cannot be shown: {why}"))
    }

    /// Only for a preview that is sealed.
    pub(crate) fn digest(&self) -> &str {
        &self.digest
    }

    /// Fixes the digest, and then cuts the lines down to about `room` bytes, saying so.
    pub(crate) fn seal(mut self, mut room: usize) -> Self {
        self.digest = self.sealed_digest();
        let fits = |line: &&PreviewLine| {
            let left = room.checked_sub(line.text.len() + size_of::<PreviewLine>());
            left.inspect(|left| room = *left).is_some()
        };
        let kept = self.lines.iter().take_while(fits).count();
        let cut = self.lines.split_off(kept);
        self.lines.shrink_to_fit();
        if cut.is_empty() {
            return self;
        }
        let removed = cut.iter().filter(|line| line.kind == LineKind::Removed).count();
        let text = format!(
            "The preview is too long to show whole. Lines left out: {}, of which removed: {removed}.",
            cut.len()
        );
        self.line(LineKind::Warning, text)
    }

    pub(crate) fn sealed_digest(&self) -> String {
        if !self.digest.is_empty() {
            return self.digest.clone();
        }
        let text = compact::to_string(&self.lines).expect("lines have only string keys");
        digest("lines", text.as_bytes())
    }
}

fn digest(of: &str, bytes: &[u8]) -> String {
    format!("sha256:{:x}", Sha256::new_with_prefix(of).chain_update(bytes).finalize())
}
