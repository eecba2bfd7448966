//! What a user or a tool says: text, or a list of parts.

mod parts;

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use crate::record::record;
use crate::shape::{Flaw, Reader, Shape, deserialize_by_shape, tagged_union};

/// The content of a user message or a tool result.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Content {
    /// Plain text.
    Text(String),
    /// Text and media, in order.
    Parts(Vec<ContentPart>),
}

impl Content {
    /// Adds text at the end.
    pub fn push_text(&mut self, more: &str) {
        match self {
            Self::Text(text) => text.push_str(more),
            Self::Parts(parts) => match parts.last_mut() {
                Some(ContentPart::Text(part)) => part.text.push_str(more),
                _ if more.is_empty() => {}
                _ => parts.push(ContentPart::Text(TextPart::new(more))),
            },
        }
    }

    /// The text, with text parts joined and media left out. [`described`](Self::described) names
    /// them.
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

deserialize_by_shape!(Content);

impl Shape for Content {
    fn read(value: Value, reader: &mut Reader) -> Result<Self, Flaw> {
        match value {
            Value::String(text) => Ok(Self::Text(text)),
            Value::Array(_) => Shape::read(value, reader).map(Self::Parts),
            other => Err(reader.expected("a string or an array of parts", &other)),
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
#[derive(Debug, Clone, PartialEq, Serialize)]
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

tagged_union!(ContentPart by "type" {
    "text" => Text,
    "image" => Image,
    "audio" => Audio,
    "video" => Video,
    "document" => Document,
});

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
#[derive(Debug, Clone, PartialEq, Serialize)]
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

tagged_union!(PartSource by "type" {
    "data" => Data,
    "url" => Url,
    "file" => File,
});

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
