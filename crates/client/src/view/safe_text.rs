//! Text from a model, a server or a file, with its hidden characters made visible.

use std::borrow::Cow;
use std::fmt::{self, Write};

pub use countersign_protocol::is_hidden;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const OPEN: char = '⟨';
const CLOSE: char = '⟩';

/// One line of text in which every [hidden](is_hidden) character is named, so that two different
/// texts never render the same. Its JSON is a list of [`Span`]s.
///
/// ```
/// let command = countersign::SafeText::new("echo \u{202e}txt.exe");
/// assert_eq!(command.as_str(), "echo ⟨U+202E⟩txt.exe");
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SafeText(String);

/// A stretch of a [`SafeText`]. Draw it as text, never as markup.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span<'a> {
    /// What to draw.
    pub text: Cow<'a, str>,
    /// Whether the text names characters that cannot be seen, such as `⟨U+202E⟩`. Make it stand out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

impl SafeText {
    /// Also names the spaces at the end, and `⟨` itself.
    pub fn new(text: &str) -> Self {
        let body = text.trim_end_matches(' ');
        Self(named(body, |c| is_hidden(c) || c == OPEN) + &"⟨SP⟩".repeat(text.len() - body.len()))
    }

    /// The text, with the names in it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The text, cut where names begin and end.
    pub fn spans(&self) -> impl Iterator<Item = Span<'_>> {
        let mut rest = self.as_str();
        std::iter::from_fn(move || {
            let hidden = rest.chars().next()? == OPEN;
            let end = if hidden {
                let mut ends = rest.match_indices(CLOSE).map(|(at, close)| at + close.len());
                ends.find(|end| !rest[*end..].starts_with(OPEN))
            } else {
                rest.find(OPEN)
            };
            let text;
            (text, rest) = rest.split_at(end.unwrap_or(rest.len()));
            Some(Span { text: text.into(), hidden })
        })
    }
}

impl fmt::Display for SafeText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for SafeText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.spans())
    }
}

impl<'de> Deserialize<'de> for SafeText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spans = Vec::<Span<'_>>::deserialize(deserializer)?;
        Ok(Self(spans.iter().map(|span| named(&span.text, is_hidden)).collect()))
    }
}

impl JsonSchema for SafeText {
    fn schema_name() -> Cow<'static, str> {
        "SafeText".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<Span<'_>>::json_schema(generator)
    }
}

/// Text for reading, and not for consent. It keeps its lines, tabs and emoji, and cannot move a
/// terminal's cursor, restyle it or reorder a line.
pub fn safe_prose(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    named(text, |c| (c.is_control() && !matches!(c, '\n' | '\t')) || reorders(c))
}

/// JSON text with its [hidden](is_hidden) characters as `\u` escapes. If it was on one line, it
/// still parses to the same value.
pub fn safe_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        match is_hidden(c) {
            true => c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| {
                let _ = write!(safe, "\\u{unit:04x}");
            }),
            false => safe.push(c),
        }
    }
    safe
}

fn named(text: &str, needs_name: impl Fn(char) -> bool) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !needs_name(c) => safe.push(c),
            '\t' => safe.push_str("⟨TAB⟩"),
            '\n' => safe.push_str("⟨LF⟩"),
            '\r' => safe.push_str("⟨CR⟩"),
            '\u{1b}' => safe.push_str("⟨ESC⟩"),
            _ => drop(write!(safe, "⟨U+{:04X}⟩", u32::from(c))),
        }
    }
    safe
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn prose_keeps_lines_and_emoji_and_names_what_would_drive_a_terminal() {
        assert_eq!(safe_prose("a\n\tb 👩‍🔬 ❤️"), "a\n\tb 👩‍🔬 ❤️");
        assert_eq!(
            safe_prose("bad\r\u{1b}[2Kgood\u{9b}\u{202e}"),
            "bad⟨CR⟩⟨ESC⟩[2Kgood⟨U+009B⟩⟨U+202E⟩"
        );
    }

    #[test]
    fn safe_text_names_everything_that_cannot_be_seen() {
        assert_eq!(SafeText::new("café 日本 \\n").as_str(), "café 日本 \\n");
        assert_eq!(
            SafeText::new("a\u{a0}\u{200b}\u{3164}\u{e0041}\t\n  ").as_str(),
            "a⟨U+00A0⟩⟨U+200B⟩⟨U+3164⟩⟨U+E0041⟩⟨TAB⟩⟨LF⟩⟨SP⟩⟨SP⟩"
        );
        assert_ne!(SafeText::new("⟨CR⟩"), SafeText::new("\r"));
    }

    #[test]
    fn spans_part_the_names_from_text_that_imitates_one() {
        let text = SafeText::new("a\r\n⟩⟨CR⟩");
        let spans = json!([
            {"text": "a"}, {"text": "⟨CR⟩⟨LF⟩", "hidden": true}, {"text": "⟩"},
            {"text": "⟨U+27E8⟩", "hidden": true}, {"text": "CR⟩"},
        ]);
        assert_eq!(json!(text), spans);
        assert_eq!(SafeText::deserialize(spans).unwrap(), text);
    }

    #[test]
    fn safe_json_hides_nothing_and_means_the_same() {
        let value = json!({"k\u{202e}": "é\u{7f}\u{e0041}\n"});
        let safe = safe_json(&value.to_string());
        assert_eq!(safe, r#"{"k\u202e":"é\u007f\udb40\udc41\n"}"#);
        assert_eq!(serde_json::from_str::<Value>(&safe).unwrap(), value);
    }
}
