//! What the file tools take. A model reads the doc comments, and a change to one ends the grants
//! that people have given.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::edit::Edit;

pub(super) trait Arguments:
    DeserializeOwned + Serialize + JsonSchema + Send + 'static
{
    /// The path that the call starts from. The working folder's is empty.
    fn path(&self) -> &str;
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Listing {
    /// Relative path of a subfolder
    path: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Searching {
    /// A word or phrase to find
    pub(super) text: String,
    /// Leave out to search everywhere
    path: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct OneFile {
    /// Relative path, such as notes.txt
    pub(super) path: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Writing {
    /// Relative path, such as notes.txt
    pub(super) path: String,
    /// The text to write
    pub(super) content: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Appending {
    pub(super) path: String,
    /// Only the new text
    pub(super) text: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Replacing {
    pub(super) path: String,
    /// The exact text to replace
    old_text: String,
    pub(super) new_text: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Moving {
    pub(super) source: String,
    /// The new path, or a folder ending in /
    pub(super) destination: String,
}

impl Appending {
    pub(super) fn edit(&self) -> Edit<'_> {
        Edit::Append(&self.text)
    }
}

impl Replacing {
    pub(super) fn edit(&self) -> Edit<'_> {
        Edit::Replace { old: &self.old_text, new: &self.new_text }
    }
}

impl Arguments for Listing {
    fn path(&self) -> &str {
        self.path.as_deref().unwrap_or_default()
    }
}

impl Arguments for Searching {
    fn path(&self) -> &str {
        self.path.as_deref().unwrap_or_default()
    }
}

impl Arguments for OneFile {
    fn path(&self) -> &str {
        &self.path
    }
}

impl Arguments for Writing {
    fn path(&self) -> &str {
        &self.path
    }
}

impl Arguments for Appending {
    fn path(&self) -> &str {
        &self.path
    }
}

impl Arguments for Replacing {
    fn path(&self) -> &str {
        &self.path
    }
}

impl Arguments for Moving {
    fn path(&self) -> &str {
        &self.source
    }
}
