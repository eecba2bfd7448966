//! Making parts, and reading them where only text will do.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Content, ContentPart, DataSource, MediaPart, PartSource, TextPart};

const JSON: &str = "application/json";
/// Keys of a part's metadata. AG-UI's own client writes the first.
const NAME: &str = "filename";
const MEDIA_TYPE: &str = "mimeType";
/// How many characters of a name or a media type a description holds.
const LONGEST_FACT: usize = 200;

impl ContentPart {
    /// Text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(TextPart::new(text))
    }

    /// Text that is JSON. Its `metadata` says so, as `{"mimeType": "application/json"}`.
    pub fn json(text: impl Into<String>) -> Self {
        Self::Text(TextPart::new(text).metadata(json!({ MEDIA_TYPE: JSON })))
    }

    /// An image, a sound, a video or a document, as its media type says.
    ///
    /// ```
    /// use countersign_protocol::{Content, ContentPart};
    ///
    /// let chart = ContentPart::file("image/png", b"\x89PNG").named("chart.png");
    /// let content = Content::from(vec![ContentPart::text("Sales"), chart]);
    /// assert_eq!(content.described(), "Sales\n[Image: chart.png, image/png, 4 bytes]");
    /// ```
    pub fn file(media_type: &str, bytes: impl AsRef<[u8]>) -> Self {
        let data = DataSource::new(BASE64_STANDARD.encode(bytes), media_type);
        let media = MediaPart::new(PartSource::Data(data));
        match media_type.to_ascii_lowercase().split('/').next() {
            Some("image") => Self::Image(media),
            Some("audio") => Self::Audio(media),
            Some("video") => Self::Video(media),
            _ => Self::Document(media),
        }
    }

    /// Gives it a file name, as `filename` in its `metadata`.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        let metadata = match &mut self {
            Self::Text(part) => &mut part.metadata,
            Self::Image(part) | Self::Audio(part) | Self::Video(part) | Self::Document(part) => {
                &mut part.metadata
            }
        };
        let mut members = metadata.take().filter(Value::is_object).unwrap_or_default();
        members[NAME] = name.into().into();
        *metadata = Some(members);
        self
    }

    /// Its file name, if it has one. Text with a name is an attached file.
    pub fn name(&self) -> Option<&str> {
        self.metadata()?.get(NAME)?.as_str()
    }

    /// Its media type, if it states one.
    pub fn media_type(&self) -> Option<&str> {
        match self.source() {
            Some(PartSource::Data(data)) => Some(&data.mime_type),
            Some(PartSource::Url(url)) => match data_url(&url.value) {
                Some((media_type, _)) => Some(media_type),
                None => url.mime_type.as_deref(),
            },
            Some(PartSource::File(file)) => file.mime_type.as_deref(),
            None => self.metadata()?.get(MEDIA_TYPE)?.as_str(),
        }
    }

    /// Where its bytes are, unless it is text.
    pub fn source(&self) -> Option<&PartSource> {
        match self {
            Self::Text(_) => None,
            Self::Image(part) | Self::Audio(part) | Self::Video(part) | Self::Document(part) => {
                Some(&part.source)
            }
        }
    }

    /// Its bytes in base64, if it carries them, as data or in a `data:` URL.
    pub fn base64(&self) -> Option<&str> {
        match self.source()? {
            PartSource::Data(data) => Some(&data.value),
            PartSource::Url(url) => Some(data_url(&url.value)?.1),
            PartSource::File(_) => None,
        }
    }

    /// Its bytes, if it carries them in valid base64.
    pub fn bytes(&self) -> Option<Vec<u8>> {
        BASE64_STANDARD.decode(self.base64()?).ok()
    }

    /// What any model can read of it: its text, or that of a document such as `text/csv` in UTF-8.
    pub fn readable(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Text(part) => Some(Cow::Borrowed(&part.text)),
            Self::Document(_) if self.media_type().is_some_and(is_text) => {
                let text = String::from_utf8(self.bytes()?).ok()?;
                Some(text.trim_start_matches('\u{feff}').to_owned().into())
            }
            _ => None,
        }
    }

    /// What it is, such as `Image: chart.png, image/png, 4 bytes`. This never holds its data, or
    /// its address, which may have a credential.
    pub fn description(&self) -> String {
        let kind = match self {
            Self::Image(_) => "Image",
            Self::Audio(_) => "Audio",
            Self::Video(_) => "Video",
            Self::Text(_) | Self::Document(_) => "File",
        };
        let size = self.base64().map(|data| data.trim_end_matches('=').len() as u64 * 3 / 4);
        let size = size.map(|size| format!("{size} {}", if size == 1 { "byte" } else { "bytes" }));
        let stated = [self.name(), self.media_type()].into_iter().flatten();
        let facts = stated.map(|fact| fact.chars().take(LONGEST_FACT).collect::<String>());
        match Vec::from_iter(facts.chain(size)) {
            facts if facts.is_empty() => kind.to_owned(),
            facts => format!("{kind}: {}", facts.join(", ")),
        }
    }

    fn metadata(&self) -> Option<&Value> {
        match self {
            Self::Text(part) => part.metadata.as_ref(),
            Self::Image(part) | Self::Audio(part) | Self::Video(part) | Self::Document(part) => {
                part.metadata.as_ref()
            }
        }
    }
}

impl Content {
    /// Its parts. Plain text has none.
    pub fn parts(&self) -> &[ContentPart] {
        match self {
            Self::Text(_) => &[],
            Self::Parts(parts) => parts,
        }
    }

    /// The parts that are not [`readable`](ContentPart::readable).
    pub fn media(&self) -> impl Iterator<Item = &ContentPart> {
        self.parts().iter().filter(|part| part.readable().is_none())
    }

    /// The value of its first [JSON part](ContentPart::json).
    pub fn json(&self) -> Option<Value> {
        let mut marked = self.parts().iter().filter(|part| part.media_type() == Some(JSON));
        marked.find_map(|part| crate::compact::parse(&part.readable()?).ok())
    }

    /// All of it as text: what is readable, and a line with the
    /// [`description`](ContentPart::description) of each other part.
    pub fn described(&self) -> Cow<'_, str> {
        self.described_by(|part| Some(format!("[{}]", part.description())))
    }

    /// Like [`described`](Self::described), where `line` gives the line for each of its
    /// [`media`](Self::media), if it is to have one.
    pub fn described_by<'a>(
        &'a self,
        mut line: impl FnMut(&'a ContentPart) -> Option<String>,
    ) -> Cow<'a, str> {
        let Self::Parts(parts) = self else { return self.text() };
        let (mut all, mut follows_block) = (String::new(), false);
        for part in parts {
            let text = match (part, part.readable()) {
                (ContentPart::Document(_), Some(text)) => {
                    Some(format!("[{}]\n{text}", part.description()).into())
                }
                (_, text) => text.or_else(|| line(part).map(Cow::Owned)),
            };
            // AG-UI joins plain text parts with nothing between them.
            let is_block = part.source().is_some() || part.media_type().is_some();
            if let Some(text) = text {
                let is_parted = all.is_empty() || all.ends_with('\n') || text.starts_with('\n');
                all.extend(((is_block || follows_block) && !is_parted).then_some('\n'));
                all.push_str(&text);
            }
            follows_block = is_block;
        }
        all.into()
    }
}

impl From<ContentPart> for Content {
    fn from(part: ContentPart) -> Self {
        Self::Parts(vec![part])
    }
}

/// The media type and the base64.
fn data_url(url: &str) -> Option<(&str, &str)> {
    url.strip_prefix("data:")?.split_once(";base64,")
}

fn is_text(media_type: &str) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    essence.starts_with("text/")
        || matches!(essence.rsplit(['/', '+']).next(), Some("json" | "xml" | "yaml" | "toml"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::UrlSource;

    fn image_at(url: &str) -> ContentPart {
        ContentPart::Image(MediaPart::new(PartSource::Url(UrlSource::new(url))))
    }

    #[test]
    fn described_content_has_each_text_and_no_data_or_address() {
        let content = Content::from(vec![
            ContentPart::text("a"),
            ContentPart::text("b"),
            ContentPart::json("[1]"),
            ContentPart::file("text/csv; charset=utf-8", "\u{feff}x,y").named("t.csv"),
            ContentPart::file("text/plain", b"\xff"),
            image_at("data:image/png;base64,AAAA"),
            image_at("https://example.com/a.png?key=secret"),
            ContentPart::text("c"),
        ]);
        let lines = [
            "ab",
            "[1]",
            "[File: t.csv, text/csv; charset=utf-8, 6 bytes]",
            "x,y",
            "[File: text/plain, 1 byte]",
            "[Image: image/png, 3 bytes]",
            "[Image]",
            "c",
        ];
        assert_eq!(content.described(), lines.join("\n"));
        assert_eq!((content.json(), content.media().count()), (Some(json!([1])), 3));
    }

    #[test]
    fn text_that_only_looks_like_json_is_not_json() {
        assert_eq!(Content::from("[1]").json(), None);
        assert_eq!(Content::from(ContentPart::text("[1]")).json(), None);
    }
}
