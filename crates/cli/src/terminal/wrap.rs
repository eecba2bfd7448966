//! Styled text, and breaking it into rows between words.

use std::fmt;
use std::ops::Range;

use console::Style;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// One line of text that is already safe, with a style for each stretch.
#[derive(Clone, Default)]
pub(super) struct Styled {
    text: String,
    /// Each with the offset at which it ends.
    styles: Vec<(usize, Style)>,
}

impl Styled {
    pub(super) fn new(text: &str, style: &Style) -> Self {
        let mut line = Self::default();
        line.push(text, style);
        line
    }

    pub(super) fn push(&mut self, text: &str, style: &Style) {
        // A tab's width depends on where it stands.
        self.text.push_str(&text.replace('\t', "    "));
        self.styles.pop_if(|(_, last)| last == style);
        self.styles.push((self.text.len(), style.clone()));
    }

    pub(super) fn append(&mut self, other: &Self) {
        let start = self.text.len();
        self.text.push_str(&other.text);
        self.styles.extend(other.styles.iter().map(|(end, style)| (start + end, style.clone())));
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// At least one row, even for no text.
    pub(super) fn rows(&self, first_room: usize, room: usize) -> Vec<Self> {
        breaks(&self.text, first_room, room).into_iter().map(|row| self.slice(row)).collect()
    }

    fn slice(&self, Range { mut start, end }: Range<usize>) -> Self {
        let end = start + self.text[start..end].trim_end_matches(' ').len();
        let first = self.styles.partition_point(|(until, _)| *until <= start);
        let mut row = Self::default();
        for (until, style) in &self.styles[first..] {
            if start == end {
                break;
            }
            let until = end.min(*until);
            row.push(&self.text[start..until], style);
            start = until;
        }
        row
    }
}

impl fmt::Display for Styled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut start = 0;
        self.styles.iter().try_for_each(|(end, style)| {
            style.apply_to(&self.text[std::mem::replace(&mut start, *end)..*end]).fmt(f)
        })
    }
}

/// The most columns that a terminal may give the text. They differ on joined emoji.
pub(super) fn columns(text: &str) -> usize {
    text.width().max(text.chars().filter_map(UnicodeWidthChar::width).sum())
}

/// The rows of a line, which together are all of it. A row ends after its spaces, which may hang
/// over, or before a wide character. Only a word that is longer than a row is split.
pub(super) fn breaks(text: &str, first_room: usize, later_room: usize) -> Vec<Range<usize>> {
    let (mut rows, mut room) = (Vec::new(), first_room);
    let (mut start, mut used, mut may_break) = (0, 0, false);
    // Where the last word began, and the columns before it.
    let mut word = None;
    for (at, grapheme) in text.grapheme_indices(true) {
        let width = columns(grapheme);
        if grapheme == " " {
            may_break = may_break || !text[start..at].ends_with(' ') && at > start;
            used += 1;
            continue;
        }
        let is_wide = width > 1;
        if (may_break || is_wide && at > start) && !grapheme.starts_with(CLOSING) {
            word = Some((at, used));
        }
        while used + width > room && at > start {
            let (end, before) = word.take().unwrap_or((at, used));
            rows.push(start..end);
            (start, used, room) = (end, used - before, later_room);
        }
        (used, may_break) = (used + width, is_wide);
    }
    rows.push(start..text.len());
    rows
}

/// No row begins with one of these.
const CLOSING: [char; 7] = ['。', '、', '，', '！', '？', '」', '）'];

/// A line of safe text as rows of at most `width` columns, the later ones after `indent`.
pub(crate) fn wrapped(line: &str, width: usize, indent: &str, style: &Style) -> Vec<String> {
    let rows = Styled::new(line, style).rows(width, width.saturating_sub(columns(indent)));
    let margin = |at| if at == 0 { "" } else { indent };
    rows.iter().enumerate().map(|(at, row)| format!("{}{row}", margin(at))).collect()
}

/// The start and the end of safe text. In a path, the end matters most.
pub(super) fn without_middle(text: &str, room: usize) -> String {
    if columns(text) <= room {
        return text.to_owned();
    }
    let fits = |mut left: usize| {
        move |it: &&str| left.checked_sub(columns(it).max(1)).map(|rest| left = rest).is_some()
    };
    let start = String::from_iter(text.graphemes(true).take_while(fits(room / 3)));
    let rest = room.saturating_sub(columns(&start) + 1);
    let end = Vec::from_iter(text.graphemes(true).rev().take_while(fits(rest)));
    format!("{start}…{}", String::from_iter(end.into_iter().rev()))
}

/// A row that a model or a tool wrote, behind a margin of two columns. Only our own cards start at
/// the edge, and a row with the lines that they are drawn with is also marked as a quotation.
pub(super) fn foreign(row: &str) -> String {
    match row.contains(|c| matches!(c, '\u{2501}'..='\u{257f}')) {
        true => format!("{} {row}", Style::new().yellow().apply_to('"')),
        false if row.is_empty() => String::new(),
        false => format!("  {row}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str, width: usize) -> Vec<String> {
        wrapped(text, width, "", &Style::new())
    }

    #[test]
    fn rows_end_between_words_and_only_a_long_word_is_split() {
        assert_eq!(rows("one two three", 7), ["one two", "three"]);
        assert_eq!(rows("a bcdefghij k", 4), ["a", "bcde", "fghi", "j k"]);
        assert_eq!(rows("  abcdef", 5), ["  abc", "def"]);
        assert_eq!(rows("", 0), [""]);
    }

    #[test]
    fn wide_characters_count_twice_and_keep_their_full_stop() {
        assert_eq!(rows("ab 日本語です。", 7), ["ab 日本", "語で", "す。"]);
        assert_eq!(rows("日本", 1), ["日", "本"]);
    }

    #[test]
    fn a_shortened_path_keeps_its_file_name() {
        assert_eq!(without_middle("/home/me/notes/plan.txt", 15), "/home…/plan.txt");
    }
}
