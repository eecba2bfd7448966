//! What a user or a tool says: text, or a list of parts.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::record::record;

/// The content of a user message or a tool result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "content must be a string or a list of parts")]
#[non_exhaustive]
pub enum Content {
    /// Plain text.
    Text(String),
    /// Text and media, in order.
    Parts(Vec<ContentPart>),
}

impl Content {
    /// The text, with text parts joined and media left out.
    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text) => Cow::Borrowed(text),
            Self::Parts(parts) => parts
                .iter()
                .filter_map(|part| match part {
                    ContentPart::Text(part) => Some(part.text.as_str()),
                    _ => None,
                })
                .collect(),
        }
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<Vec<ContentPart>> for Content {
    fn from(parts: Vec<ContentPart>) -> Self {
        Self::Parts(parts)
    }
}

/// One piece of [`Content`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum ContentPart {
    /// Text.
    Text(TextPart),
    /// A picture.
    Image(MediaPart),
    /// A sound recording.
    Audio(MediaPart),
    /// A video.
    Video(MediaPart),
    /// Any other file.
    Document(MediaPart),
}

record! {
    /// Text among other parts.
    TextPart {
        /// The text.
        text: String,
    }
    optional {
        /// Names the part.
        id: String,
        /// Free-form details.
        metadata: Value,
    }
}

record! {
    /// An image, audio, video or document part.
    MediaPart {
        /// Where the bytes are.
        source: PartSource,
    }
    optional {
        /// Names the part.
        id: String,
        /// Free-form details, such as a file name.
        metadata: Value,
    }
}

/// Where the bytes of a [`MediaPart`] are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
#[non_exhaustive]
pub enum PartSource {
    /// In the message.
    Data(DataSource),
    /// At an address.
    Url(UrlSource),
    /// With a model provider.
    File(FileSource),
}

record! {
    /// Bytes carried in the message.
    DataSource {
        /// The bytes, in base64.
        value: String,
        /// Their media type.
        mime_type: String,
    }
}

record! {
    /// Bytes at an address.
    UrlSource {
        /// The address.
        value: String,
    }
    optional {
        /// The media type.
        mime_type: String,
    }
}

record! {
    /// A file that a model provider holds.
    FileSource {
        /// The provider's opaque handle.
        value: String,
    }
    optional {
        /// The provider, in lower case.
        provider: String,
        /// The media type.
        mime_type: String,
    }
}
