//! Undoes the escapes of JSON, JSON Pointer, URLs and HTML, and remembers where each was.
//!
//! Encoders differ in what they escape, and one text may pass through several, so the spellings of
//! a credential cannot be listed.

use std::ops::Range;

const ENTITIES: [(&str, char); 5] =
    [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\'')];
/// That of `\u{10ffff}` and `&#x10ffff;`.
const LONGEST_NUMBERED: usize = 10;

/// A text with one layer of escapes less.
pub(super) struct Unescaped {
    pub(super) text: Vec<u8>,
    escapes: Vec<Escape>,
}

struct Escape {
    source: Range<usize>,
    text: Range<usize>,
}

impl Unescaped {
    /// `None` if the source has no escape.
    pub(super) fn of(source: &[u8]) -> Option<Self> {
        let (mut text, mut escapes, mut done) = (Vec::new(), Vec::new(), 0);
        for (at, byte) in source.iter().enumerate() {
            if matches!(byte, b'\\' | b'%' | b'~' | b'&')
                && at >= done
                && let Some((bytes, length)) = read(&source[at..])
            {
                text.extend_from_slice(&source[done..at]);
                done = at + length;
                escapes
                    .push(Escape { source: at..done, text: text.len()..text.len() + bytes.len() });
                text.extend(bytes);
            }
        }
        (!escapes.is_empty()).then(|| {
            text.extend_from_slice(&source[done..]);
            Self { text, escapes }
        })
    }

    /// Where this part of the text is in the source.
    pub(super) fn source_of(&self, span: &Range<usize>) -> Range<usize> {
        let source_of_byte = |at: usize| match self.escapes
            [..self.escapes.partition_point(|it| it.text.start <= at)]
            .last()
        {
            Some(escape) if at < escape.text.end => escape.source.clone(),
            before => {
                let at = before.map_or(at, |escape| escape.source.end + at - escape.text.end);
                at..at + 1
            }
        };
        source_of_byte(span.start).start..source_of_byte(span.end - 1).end
    }

    /// This part of the source, with the rest of any escape that it cuts.
    pub(super) fn widen(&self, span: &Range<usize>) -> Range<usize> {
        let cut_at = |at: usize| {
            let next = self.escapes.get(self.escapes.partition_point(|it| it.source.end <= at));
            next.map(|escape| &escape.source).filter(|escape| escape.start < at)
        };
        cut_at(span.start).map_or(span.start, |cut| cut.start)
            ..cut_at(span.end).map_or(span.end, |cut| cut.end)
    }
}

/// What the escape at the start of the text stands for, and its length.
fn read(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (character, length) = match text {
        [b'%', ..] => return Some((vec![number(text.get(1..3)?, 16)? as u8], 3)),
        [b'~', b'0', ..] => ('~', 2),
        [b'~', b'1', ..] => ('/', 2),
        [b'\\', b'u', b'{', ..] => numbered(text, 3, b'}', 16)?,
        [b'\\', b'u', ..] => {
            let unit = |at: usize| number(text.get(at..at + 6)?.strip_prefix(b"\\u")?, 16);
            let units = [0, 6].into_iter().map_while(|at| Some(unit(at)? as u16));
            let character = char::decode_utf16(units).next()?.ok()?;
            (character, 6 * character.len_utf16())
        }
        [b'\\', b't', ..] => ('\t', 2),
        [b'\\', b'b' | b'f' | b'n' | b'r', ..] => ('\n', 2),
        [b'\\', itself @ (b'\\' | b'/' | b'"' | b'\''), ..] => (char::from(*itself), 2),
        [b'&', b'#', b'x' | b'X', ..] => numbered(text, 3, b';', 16)?,
        [b'&', b'#', ..] => numbered(text, 2, b';', 10)?,
        _ => {
            let (name, character) = ENTITIES.iter().find(|it| text.starts_with(it.0.as_bytes()))?;
            (*character, name.len())
        }
    };
    Some((character.to_string().into_bytes(), length))
}

fn numbered(text: &[u8], start: usize, closer: u8, radix: u32) -> Option<(char, usize)> {
    let end = text.iter().take(LONGEST_NUMBERED).position(|byte| *byte == closer)?;
    Some((char::from_u32(number(text.get(start..end)?, radix)?)?, end + 1))
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}
