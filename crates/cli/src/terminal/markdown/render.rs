//! A piece of Markdown as rows. Only punctuation is left out: whatever else a web page would hide,
//! such as a link's address, a comment or a table's extra cell, is shown.

use std::mem::take;
use std::ops::Range;

use console::Style;
use countersign::safe_prose;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Tag, TagEnd};

use super::code::Highlighter;
use super::{follows_blank_line, line_start, parser, table};
use crate::terminal::wrap::{Styled, columns};

pub(super) struct Renderer<'a> {
    source: &'a str,
    /// How much of the source has been shown, or passed over as punctuation.
    covered: usize,
    width: usize,
    rows: Vec<String>,
    /// The line or the cell that is being put together.
    line: Styled,
    /// Where the source's line starts that last began a block.
    block_line: usize,
    margins: Vec<Margin>,
    /// The last one is in force.
    styles: Vec<Style>,
    /// The text of the code block that is open.
    code: Option<String>,
    highlighter: Option<Highlighter>,
    /// The source starts inside a code block whose label has been shown.
    continues_code: bool,
    table: Option<Vec<Vec<Styled>>>,
}

/// What a quotation or a list item puts before its rows.
struct Margin {
    first: Option<String>,
    rest: String,
}

impl<'a> Renderer<'a> {
    /// Takes and gives the highlighter of a code block that spans several pieces.
    pub(super) fn render(
        source: &'a str,
        width: usize,
        style: &Style,
        highlighter: Option<Highlighter>,
    ) -> (Vec<String>, Option<Highlighter>) {
        let mut renderer = Self {
            source,
            covered: 0,
            width,
            rows: Vec::new(),
            line: Styled::default(),
            block_line: 0,
            margins: Vec::new(),
            styles: vec![style.clone()],
            code: None,
            continues_code: highlighter.is_some(),
            highlighter,
            table: None,
        };
        parser(source).into_offset_iter().for_each(|(event, range)| renderer.take(event, range));
        renderer.show_skipped(source.len());
        renderer.end_line();
        (renderer.rows, renderer.highlighter)
    }

    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        let style = self.style();
        match event {
            Event::Start(tag) => return self.start(&tag, range),
            Event::End(tag) => return self.end(tag, range),
            _ => self.show_skipped(range.start),
        }
        self.covered = self.covered.max(range.end);
        match (event, &mut self.code) {
            (Event::Text(text), Some(code)) => code.push_str(&text),
            (Event::Code(text), _) if console::colors_enabled() => self.text(&text, &style.cyan()),
            (Event::Code(text), _) => self.text(&format!("`{text}`"), &style),
            (Event::Text(text) | Event::Html(text) | Event::InlineHtml(text), _) => {
                self.text(&text, &style);
            }
            (Event::SoftBreak | Event::HardBreak, _) => self.end_line(),
            (Event::Rule, _) => {
                self.begin_block(range.start);
                self.text(&"─".repeat(self.room().min(40)), &style.dim());
                self.end_line();
            }
            _ => self.text(&self.source[range], &style),
        }
    }

    fn start(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        self.show_skipped(range.start);
        let (written, style) = (&self.source[range.clone()], self.style());
        let is_inline = matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Link { .. })
            || matches!(tag, Tag::Image { .. } | Tag::TableHead | Tag::TableRow | Tag::TableCell);
        if !is_inline {
            self.begin_block(range.start);
        }
        let style = match tag {
            Tag::Heading { level: HeadingLevel::H1, .. } => style.bold().underlined(),
            Tag::Heading { .. } | Tag::TableHead => style.bold(),
            Tag::Emphasis | Tag::Strong if self.is_meant_literally(&range) => {
                self.text(&written[..if *tag == Tag::Strong { 2 } else { 1 }], &style);
                style
            }
            Tag::Emphasis => style.italic(),
            Tag::Strong => style.bold(),
            Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. } => style,
            Tag::Link { .. } | Tag::Image { .. } => style.underlined(),
            _ => style,
        };
        self.styles.push(style);
        match tag {
            Tag::BlockQuote(_) => self.indent("▎ ", "▎ "),
            Tag::Item => {
                let marker = written.split_whitespace().next().unwrap_or_default();
                self.covered = range.start + written.find(marker).unwrap_or(0) + marker.len();
                let marker = if marker.len() > 1 { format!("{marker} ") } else { "• ".into() };
                self.indent(&marker, &" ".repeat(columns(&marker)));
            }
            Tag::CodeBlock(kind) => {
                let label = if let CodeBlockKind::Fenced(label) = kind {
                    self.covered = range.start + written.find('\n').unwrap_or(written.len());
                    &**label
                } else {
                    ""
                };
                if !take(&mut self.continues_code) {
                    self.text(label, &self.style().dim());
                    self.end_line();
                    self.highlighter = Some(Highlighter::new(label));
                }
                self.code = Some(String::new());
            }
            Tag::Table(_) => self.table = Some(Vec::new()),
            Tag::TableHead | Tag::TableRow => self.table.iter_mut().for_each(|it| it.push(vec![])),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        self.styles.pop();
        let written = &self.source[range.clone()];
        match tag {
            TagEnd::Emphasis | TagEnd::Strong if self.is_meant_literally(&range) => {
                self.text(&written[..if tag == TagEnd::Strong { 2 } else { 1 }], &self.style());
            }
            TagEnd::Emphasis | TagEnd::Strong => {}
            TagEnd::Link | TagEnd::Image => {
                let rest = self.source.get(self.covered..range.end).unwrap_or_default();
                if let Some((_, address)) = rest.split_once(']').filter(|it| !it.1.is_empty()) {
                    self.text(&format!(" {address}"), &self.style().dim());
                }
                self.covered = self.covered.max(range.end);
            }
            TagEnd::TableCell => {
                let cell = take(&mut self.line);
                self.table_row().into_iter().for_each(|row| row.push(cell.clone()));
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                self.show_skipped(range.end);
                let extra = take(&mut self.line);
                self.table_row()
                    .and_then(|row| row.last_mut())
                    .into_iter()
                    .for_each(|it| it.append(&extra));
            }
            TagEnd::Table => {
                let cells = self.table.take().unwrap_or_default();
                for line in table::lines(&cells, self.room()) {
                    self.push_rows(&line, "", "  ");
                }
            }
            TagEnd::CodeBlock => self.end_code(),
            _ => {
                self.end_line();
                self.show_skipped(range.end);
                if matches!(tag, TagEnd::BlockQuote(_) | TagEnd::Item) {
                    // An empty item has only its marker.
                    if self.margins.last().is_some_and(|margin| margin.first.is_some()) {
                        self.push_rows(&Styled::default(), "", "");
                    }
                    self.margins.pop();
                }
            }
        }
    }

    /// As in `2*3*4` and `__init__`.
    fn is_meant_literally(&self, emphasis: &Range<usize>) -> bool {
        self.source[emphasis.start..].starts_with("__")
            || self.source[..emphasis.start].ends_with(|c: char| c.is_ascii_alphanumeric())
    }

    /// Shows the words that the parser passed over, such as the definition of a link.
    fn show_skipped(&mut self, until: usize) {
        let Some(skipped) = self.source.get(self.covered..until) else { return };
        if skipped.contains(char::is_alphanumeric) {
            let style = self.style().dim();
            if self.table.is_some() {
                self.text(skipped.trim_end_matches(['|', ' ', '\n']), &style);
            } else {
                self.begin_block(until - skipped.trim_start().len());
                self.text(skipped.trim(), &style);
                self.end_line();
            }
        }
        self.covered = until;
    }

    /// Blocks stand apart where the writer left a blank line.
    fn begin_block(&mut self, at: usize) {
        self.end_line();
        let start = line_start(self.source, at);
        if start > self.block_line
            && !self.rows.is_empty()
            && follows_blank_line(self.source, start)
        {
            let margin = String::from_iter(self.margins.iter().map(|margin| &*margin.rest));
            self.rows.push(margin.trim_end().to_owned());
        }
        self.block_line = start;
    }

    fn indent(&mut self, first: &str, rest: &str) {
        // However deep the nesting, half of the row is kept for the text.
        if self.room() < self.width / 2 + columns(first) {
            self.margins.push(Margin { first: None, rest: String::new() });
            return self.text(first, &self.style());
        }
        self.margins.push(Margin { first: Some(first.into()), rest: rest.into() });
    }

    /// The text is made safe only now, since an entity such as `&#27;` has just been decoded.
    fn text(&mut self, text: &str, style: &Style) {
        for (at, line) in safe_prose(text).split('\n').enumerate() {
            if at > 0 {
                self.end_line();
            }
            self.line.push(line, style);
        }
    }

    fn end_line(&mut self) {
        if self.table.is_some() {
            self.line.push(" ", &Style::new());
        } else if !self.line.text().is_empty() {
            let line = take(&mut self.line);
            self.push_rows(&line, "", "");
        }
    }

    fn end_code(&mut self) {
        let (code, style) = (safe_prose(&self.code.take().unwrap_or_default()), self.style());
        let Some(mut highlighter) = self.highlighter.take() else { return };
        for line in code.lines() {
            self.push_rows(&highlighter.line(line, &style), "  ", "  ↪ ");
        }
        self.highlighter = Some(highlighter);
    }

    fn push_rows(&mut self, line: &Styled, first: &str, later: &str) {
        let [first_room, room] = [first, later].map(|it| self.room().saturating_sub(columns(it)));
        for (at, row) in line.rows(first_room, room).iter().enumerate() {
            let margins = self.margins.iter_mut();
            let margin =
                String::from_iter(margins.map(|it| it.first.take().unwrap_or(it.rest.clone())));
            let row = format!("{margin}{}{row}", if at == 0 { first } else { later });
            self.rows.push(row.trim_end_matches(' ').to_owned());
        }
    }

    fn table_row(&mut self) -> Option<&mut Vec<Styled>> {
        self.table.as_mut()?.last_mut()
    }

    fn room(&self) -> usize {
        self.width.saturating_sub(self.margins.iter().map(|margin| columns(&margin.rest)).sum())
    }

    fn style(&self) -> Style {
        self.styles.last().cloned().unwrap_or_default()
    }
}
