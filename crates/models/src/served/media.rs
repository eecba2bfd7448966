//! Which media go to a server, and which are given up when it refuses a request.

use countersign::protocol::{ContentPart, PartSource};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Pdf,
    Audio,
    Image,
}

/// How much of one kind is sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shown {
    All,
    /// Those of the latest message, or the latest results, that had any. An old one that the server
    /// refuses stays in the history, and must not keep the model from seeing a new one.
    Latest,
    None,
}

/// One part that is sent.
#[derive(Clone, Copy)]
pub(super) struct Media<'a> {
    pub(super) kind: Kind,
    pub(super) part: &'a ContentPart,
}

impl Kind {
    /// Those that fewest servers take come first.
    pub(super) const ALL: [Self; 3] = [Self::Pdf, Self::Audio, Self::Image];

    /// What `part` can be sent as. `takes_urls` says that the server fetches images itself.
    pub(super) fn of(part: &ContentPart, takes_urls: bool) -> Option<Self> {
        let is_inline = part.base64().is_some();
        let is_url = matches!(part.source(), Some(PartSource::Url(_)));
        match part {
            ContentPart::Image(_) if is_inline || takes_urls && is_url => Some(Self::Image),
            ContentPart::Audio(_) if is_inline && audio_format(part).is_some() => Some(Self::Audio),
            ContentPart::Document(_)
                if is_inline && part.media_type() == Some("application/pdf") =>
            {
                Some(Self::Pdf)
            }
            _ => None,
        }
    }

    /// The words by which a server's refusal points to it.
    pub(super) fn words(self) -> &'static [&'static str] {
        match self {
            Self::Pdf => &["pdf", "file_data"],
            Self::Audio => &["audio"],
            Self::Image => &["image"],
        }
    }

    pub(super) fn plural(self) -> &'static str {
        match self {
            Self::Pdf => "PDFs",
            Self::Audio => "recordings",
            Self::Image => "images",
        }
    }
}

/// OpenAI's name for a recording's format, if it is one of the two that it takes.
pub(super) fn audio_format(part: &ContentPart) -> Option<&'static str> {
    match part.media_type()? {
        "audio/wav" | "audio/wave" | "audio/x-wav" => Some("wav"),
        "audio/mpeg" | "audio/mp3" => Some("mp3"),
        _ => None,
    }
}
