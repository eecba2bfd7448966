//! Finds credentials in a text, however they are escaped, in a time that does not grow with their
//! number.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD, Engine};

use super::escapes::Unescaped;
use super::vocabulary::WORDS;

const SHORTEST: usize = 4;
/// Fewer bytes may be part of a word or a number by chance. This many give a credential away.
pub(super) const UNMISTAKABLE: usize = 8;
/// Enough for a pointer, in a URL, in a call's arguments, in an event.
const MOST_LAYERS: usize = 4;

#[derive(Default)]
pub(super) struct Index {
    by_start: BTreeMap<[u8; SHORTEST], Vec<Spelling>>,
    /// How many spellings there are of each length.
    lengths: HashMap<usize, usize>,
    parts: HashSet<[u8; UNMISTAKABLE]>,
}

pub(super) struct Spelling {
    text: Vec<u8>,
    /// It is as long as the text, and no other spelling has it. So ids that were equal stay equal,
    /// and others stay apart. That of a number is a number, which a call's arguments may need.
    pub(super) stand_in: String,
}

pub(super) type Found<T> = Vec<(Range<usize>, T)>;

impl Index {
    pub(super) fn len(&self) -> usize {
        self.lengths.values().sum()
    }

    /// The most bytes that a credential can take, with each of its own escaped twice.
    pub(super) fn reach(&self) -> usize {
        self.lengths.keys().max().map_or(0, |longest| longest * r"\\u0000".len())
    }

    pub(super) fn add(&mut self, value: &[u8]) {
        // What only looks like an escape in a credential is undone with the real ones.
        let layers = iter::successors(Some(value.to_vec()), |text| Some(Unescaped::of(text)?.text));
        for text in layers.take(1 + MOST_LAYERS) {
            if self.insert(&text) && text.len() >= UNMISTAKABLE {
                let in_form = text.iter().map(|byte| if *byte == b' ' { b'+' } else { *byte });
                for spelling in in_base64(&text).chain([in_form.collect()]) {
                    self.insert(&spelling);
                }
            }
        }
    }

    /// Each whole credential. The places may overlap.
    pub(super) fn find(&self, text: &[u8]) -> Found<&Spelling> {
        if self.by_start.is_empty() {
            return Vec::new();
        }
        in_each_layer(text, MOST_LAYERS, &|text| self.find_as_written(text))
    }

    /// Each credential, and each part that gives one away.
    pub(super) fn find_parts(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let find = |text: &[u8]| {
            let parts = text.windows(UNMISTAKABLE).enumerate();
            let parts = parts.filter(|(_, part)| self.parts.contains(*part) && !is_common(part));
            let whole = self.find_as_written(text).into_iter().map(|(span, _)| span);
            parts.map(|(at, _)| at..at + UNMISTAKABLE).chain(whole).map(|it| (it, ())).collect()
        };
        in_each_layer(text, MOST_LAYERS, &find).into_iter().map(|(span, ())| span)
    }

    fn find_as_written(&self, text: &[u8]) -> Found<&Spelling> {
        let mut found = Vec::new();
        for at in 0..text.len() {
            let alike = text[at..].first_chunk::<SHORTEST>().and_then(|it| self.by_start.get(it));
            let here = alike.into_iter().flatten().filter(|it| is_at(text, at, &it.text));
            found.extend(here.map(|spelling| (at..at + spelling.text.len(), spelling)));
        }
        found
    }

    /// Returns whether it was new, and worth masking.
    fn insert(&mut self, text: &[u8]) -> bool {
        let Some(start) = text.first_chunk() else { return false };
        let alike = self.by_start.entry(*start).or_default();
        if alike.iter().any(|known| known.text == text) || is_common(text) {
            return false;
        }
        let length = text.len();
        let rank = *self.lengths.entry(length).and_modify(|count| *count += 1).or_insert(1) - 1;
        let mut stand_in = match rank {
            _ if text.iter().all(u8::is_ascii_digit) => format!("9{}{rank}", "0".repeat(length)),
            0 => "*".repeat(length),
            _ => format!("{}{rank}", "*".repeat(length)),
        };
        stand_in.drain(1..1 + stand_in.len() - length);
        alike.push(Spelling { text: text.to_vec(), stand_in });
        self.parts.extend(text.windows(UNMISTAKABLE).filter_map(<[u8]>::first_chunk).copied());
        true
    }
}

fn in_each_layer<T>(text: &[u8], layers: usize, find: &impl Fn(&[u8]) -> Found<T>) -> Found<T> {
    let found = find(text);
    let Some(inner) = Unescaped::of(text).filter(|_| layers > 0) else { return found };
    let escaped = in_each_layer(&inner.text, layers - 1, find).into_iter();
    let found = found.into_iter().map(|(span, it)| (inner.widen(&span), it));
    found.chain(escaped.map(|(span, it)| (inner.source_of(&span), it))).collect()
}

/// A short one counts only as a word of its own.
fn is_at(text: &[u8], at: usize, wanted: &[u8]) -> bool {
    let is_alone = || {
        let neighbours = text[..at].last().into_iter().chain(text.get(at + wanted.len()));
        neighbours.into_iter().all(|byte| !byte.is_ascii_alphanumeric())
    };
    text[at..].starts_with(wanted) && (wanted.len() >= UNMISTAKABLE || is_alone())
}

fn is_common(text: &[u8]) -> bool {
    str::from_utf8(text).is_ok_and(|word| {
        WORDS.match_indices(word).any(|(at, _)| is_at(WORDS.as_bytes(), at, text))
    })
}

/// The characters that depend on this text alone, wherever it starts in what was encoded.
fn in_base64(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..3).flat_map(move |before: usize| {
        let shifted = [&[0, 0][..before], text].concat();
        let own = (before * 8).div_ceil(6)..shifted.len() * 8 / 6;
        [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD]
            .map(|alphabet| alphabet.encode(&shifted).as_bytes()[own.clone()].to_vec())
    })
}
