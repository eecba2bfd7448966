//! Markdown that is still arriving. What can no longer change is given out once, and only the rest
//! is drawn again.

mod code;
mod render;
mod table;
#[cfg(test)]
mod tests;

use console::Style;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::wrap::foreign;
use code::Highlighter;
use render::Renderer;

pub(super) struct Markdown {
    /// What has not been given out. Within a fenced block, it starts with the fence again.
    source: String,
    style: Style,
    /// A blank line came before `source`.
    follows_gap: bool,
    has_begun: bool,
    /// Of the fenced block whose first lines have been given out.
    code: Option<Highlighter>,
}

impl Markdown {
    pub(super) fn new(style: Style) -> Self {
        Self { source: String::new(), style, follows_gap: false, has_begun: false, code: None }
    }

    pub(super) fn push(&mut self, delta: &str) {
        // A carriage return is named on the screen, unless it is half of a line break.
        if delta.starts_with('\n') && self.source.ends_with('\r') {
            self.source.pop();
        }
        self.source.push_str(&delta.replace("\r\n", "\n"));
    }

    /// The rows that more text can no longer change.
    pub(super) fn take_finished(&mut self, width: usize) -> Vec<String> {
        let mut rows = Vec::new();
        if let Some(start) = last_block(&self.source).filter(|start| *start > 0) {
            rows = self.take(start, width).0;
        }
        if let Some((fence, end)) = finished_code(&self.source) {
            let fence = self.source[..fence].to_owned();
            let (lines, code) = self.take(end, width);
            self.source.insert_str(0, &fence);
            (self.code, self.follows_gap) = (code, false);
            rows.extend(lines);
        }
        rows
    }

    /// The rest, as it would be if nothing followed.
    pub(super) fn unfinished(&self, width: usize) -> Vec<String> {
        self.render(&self.source, width).0
    }

    fn take(&mut self, end: usize, width: usize) -> (Vec<String>, Option<Highlighter>) {
        let (rows, code) = self.render(&self.source[..end], width);
        self.has_begun |= !rows.is_empty();
        self.follows_gap = self.has_begun && follows_blank_line(&self.source, end);
        self.source.drain(..end);
        self.code = None;
        (rows, code)
    }

    fn render(&self, source: &str, width: usize) -> (Vec<String>, Option<Highlighter>) {
        // The parser would take a carriage return for a line break.
        let source = source.replace('\r', "⟨CR⟩");
        let room = width.saturating_sub(2);
        let (rows, code) = Renderer::render(&source, room, &self.style, self.code.clone());
        let gap = (self.follows_gap && !rows.is_empty()).then(String::new);
        (gap.into_iter().chain(rows.iter().map(|row| foreign(row))).collect(), code)
    }
}

/// Strikethrough is left as it was written, since a terminal that cannot draw it would turn its
/// meaning round.
fn parser(source: &str) -> Parser<'_> {
    Parser::new_ext(source, Options::ENABLE_TABLES)
}

/// Where the last outer block or list item starts. Until its first line has ended, it may still
/// turn out to belong to the one before.
fn last_block(source: &str) -> Option<usize> {
    let whole_lines = &source[..source.rfind('\n')? + 1];
    let (mut depth, mut last) = (0, None);
    for (event, range) in parser(whole_lines).into_offset_iter() {
        if depth == 0 || depth == 1 && event == Event::Start(Tag::Item) {
            last = Some(range.start);
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    last.map(|start| line_start(source, start))
}

/// If the source starts with a fenced block, the ends of its fence and of its last whole line.
fn finished_code(source: &str) -> Option<(usize, usize)> {
    let whole_lines = &source[..source.rfind('\n')? + 1];
    let mut events = parser(whole_lines).into_offset_iter();
    let (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))), _) = events.next()? else {
        return None;
    };
    let (_, text) = events.take_while(|(event, _)| matches!(event, Event::Text(_))).last()?;
    Some((source.find('\n')? + 1, text.end)).filter(|_| source[..text.end].ends_with('\n'))
}

fn line_start(source: &str, at: usize) -> usize {
    source[..at].rfind('\n').map_or(0, |end| end + 1)
}

fn follows_blank_line(source: &str, start: usize) -> bool {
    let line = source[..start].strip_suffix('\n').and_then(|it| it.rsplit('\n').next());
    line.is_some_and(|line| line.trim_matches([' ', '\t', '>']).is_empty())
}
