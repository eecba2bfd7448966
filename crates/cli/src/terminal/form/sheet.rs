//! The text of a page. Every line has our own margin, so a server's words cannot pose as a prompt.

use console::{Style, measure_text_width};
use countersign::SafeText;

use super::Page;
use crate::output;

const MARGIN: &str = "│ ";

pub(super) struct Sheet {
    width: usize,
    lines: Vec<String>,
}

impl Sheet {
    pub(super) fn new(width: usize) -> Self {
        Self { width, lines: Vec::new() }
    }

    pub(super) fn title(&mut self, text: &str) {
        self.line("┌ ", text, &Style::new().bold());
    }

    pub(super) fn heading(&mut self, text: &str) {
        self.line("├ ", text, &Style::new().bold());
    }

    /// Prose, which keeps its line breaks.
    pub(super) fn text(&mut self, text: &str) {
        text.trim().lines().for_each(|line| self.item(line.trim_end()));
    }

    /// One value, whose line breaks are marked.
    pub(super) fn item(&mut self, text: &str) {
        self.line(MARGIN, text, &Style::new());
    }

    pub(super) fn note(&mut self, text: &str) {
        self.line(MARGIN, text, &Style::new().dim());
    }

    pub(super) fn warning(&mut self, text: &str) {
        self.line(MARGIN, text, &Style::new().yellow());
    }

    /// With no margin and no break, so that it can be copied. With no spaces, it cannot pose as
    /// more lines where the terminal wraps it.
    pub(super) fn url(&mut self, url: &str) {
        self.lines.push(SafeText::new(url).as_str().replace(' ', "⟨SP⟩"));
    }

    pub(super) fn finish(self, prompt: &str) -> Page {
        Page { text: self.lines.join("\n"), prompt: prompt.to_owned() }
    }

    fn line(&mut self, mut margin: &str, text: &str, style: &Style) {
        let text = SafeText::new(text);
        let room = self.width.saturating_sub(measure_text_width(MARGIN));
        let mut rest = text.as_str();
        loop {
            let (line, later) = rest.split_at(output::break_at(rest, room));
            self.lines.push(format!("{margin}{}", style.apply_to(line)));
            if later.is_empty() {
                return;
            }
            (margin, rest) = (MARGIN, later);
        }
    }
}
