//! Characters that cannot be seen.

use std::fmt::{self, Display};

use unicode_general_category::{GeneralCategory, get_general_category};

/// Whether a character draws nothing, passes for a space, or changes how other text is drawn.
pub fn is_hidden(c: char) -> bool {
    use GeneralCategory as G;
    if c.is_ascii() {
        return c.is_ascii_control();
    }
    // Letters, marks and symbols that draw nothing: fillers, variation selectors, blank Braille.
    let is_blank = matches!(
        c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}' | '\u{2800}'
            | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{1d159}' | '\u{e0100}'..='\u{e01ef}'
    );
    is_blank
        || matches!(
            get_general_category(c),
            G::Control
                | G::Format
                | G::PrivateUse
                | G::Unassigned
                | G::SpaceSeparator
                | G::LineSeparator
                | G::ParagraphSeparator
        )
}

/// A [hidden](is_hidden) character for which a text was refused. It displays as advice that names
/// the character and its column.
///
/// ```
/// use countersign_protocol::HiddenCharacter;
///
/// let read = |text: &str| serde_json::from_str::<Vec<u8>>(text);
/// let hidden = HiddenCharacter::to_blame("[1,\n 2,\u{a0}3]", read).unwrap();
/// assert_eq!((hidden.character, hidden.line, hidden.column), ('\u{a0}', 2, 4));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct HiddenCharacter {
    /// The character.
    pub character: char,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl HiddenCharacter {
    /// The first one that makes a difference to `read`, which has refused the text. One that does
    /// no harm, as in a comment, is not blamed. `read` is called several times.
    pub fn to_blame<T, E: Display>(
        text: &str,
        read: impl Fn(&str) -> Result<T, E>,
    ) -> Option<Self> {
        let suspects = Vec::from_iter(text.char_indices().filter(|(_, c)| is_suspect(*c)));
        suspects.first()?;
        // Taking characters out moves an error's column, so only its words and line count.
        let outcome_keeping = |end: usize| {
            let error = read(&(text[..end].to_owned() + &as_seen(&text[end..]))).err()?.to_string();
            let line = error.split(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty());
            Some(error.replace(|c: char| !c.is_ascii_alphabetic(), "") + line.unwrap_or_default())
        };
        let clean = outcome_keeping(0);
        let first = suspects.partition_point(|(at, c)| outcome_keeping(at + c.len_utf8()) == clean);
        let &(at, character) = suspects.get(first)?;
        let lines = text[..at].split('\n');
        let column = 1 + lines.clone().next_back()?.chars().count();
        Some(Self { character, line: lines.count(), column })
    }

    /// What `read` makes of the text. If it refuses the text for such a character, the error names
    /// the character and its place.
    ///
    /// # Errors
    /// `read` refuses the text.
    pub fn explain<T, E: Display>(
        text: &str,
        read: impl Fn(&str) -> Result<T, E>,
    ) -> Result<T, String> {
        read(text).map_err(|error| match Self::to_blame(text, read) {
            Some(hidden) => format!("line {}: {hidden}", hidden.line),
            None => error.to_string(),
        })
    }
}

impl Display for HiddenCharacter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self.character {
            '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
            '\u{ad}' => "a soft hyphen",
            '\u{200b}' => "a zero-width space",
            '\u{200c}' => "a zero-width non-joiner",
            '\u{200d}' => "a zero-width joiner",
            '\u{2060}' => "a word joiner",
            '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                "a direction mark"
            }
            '\u{2028}' | '\u{2029}' => "a line or paragraph separator",
            '\u{feff}' => "a byte order mark",
            c if c.is_control() => "a control character",
            c if c.is_whitespace() => "an unusual space",
            _ => "a character",
        };
        let (column, code) = (self.column, u32::from(self.character));
        let fix = if is_space(self.character) { "put a plain space there" } else { "delete it" };
        write!(f, "column {column} has {name} (U+{code:04X}), which cannot be seen; {fix}")
    }
}

/// The text as it looks.
fn as_seen(text: &str) -> String {
    let seen = |c| if is_suspect(c) { is_space(c).then_some(' ') } else { Some(c) };
    text.chars().filter_map(seen).collect()
}

fn is_suspect(c: char) -> bool {
    is_hidden(c) && !matches!(c, '\t' | '\n' | '\r')
}

fn is_space(c: char) -> bool {
    get_general_category(c) == GeneralCategory::SpaceSeparator
}
