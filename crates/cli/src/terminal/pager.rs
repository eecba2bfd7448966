//! Printing many rows a screenful at a time. They stay in the terminal's history.

use std::io;

use console::Style;
use termina::event::KeyCode;

use super::canvas::{self, Live};
use super::input::prompt_rows;
use super::keyboard::{Keyboard, Line};
use super::keys::Key;
use super::screen::Screen;
use crate::output;

pub(crate) struct Pager<'a> {
    pub(crate) keyboard: &'a mut Keyboard,
    pub(crate) screen: &'a mut Screen,
    /// Rows that stay in view below each page.
    pub(crate) heading: &'a [String],
    /// A question follows, so the rows can be hurried through but not skipped.
    pub(crate) is_for_consent: bool,
}

impl Pager<'_> {
    /// Gives the key, as a line, if the person left before the end.
    pub(crate) async fn show(&mut self, mut rows: &[String]) -> io::Result<Option<Line>> {
        let mut must_rest = self.is_for_consent;
        // A list may as well lose a row at the top as stop for its last one.
        while self.keyboard.has_keys() && (self.is_for_consent || rows.len() >= canvas::height()) {
            let room = canvas::height().saturating_sub(self.footer(rows.len()).len() + 1);
            let Some((page, rest @ [_, ..])) = rows.split_at_checked(room.max(1)) else { break };
            self.screen.rows(page)?;
            rows = rest;
            // A space that was typed ahead would turn a page that nobody has read.
            if std::mem::take(&mut must_rest) && self.keyboard.discard().await? {
                return Ok(Some(Line::Interrupted));
            }
            let key = self.next_key(rows.len()).await?;
            self.screen.draw(Live::default())?;
            match key {
                Key::Plain(KeyCode::Char('q')) if !self.is_for_consent => {
                    return Ok(Some(Line::Escaped));
                }
                Key::ESCAPE => return Ok(Some(Line::Escaped)),
                Key::CTRL_C => return Ok(Some(Line::Interrupted)),
                Key::CTRL_D => return Ok(Some(Line::Ended)),
                Key::Plain(KeyCode::End | KeyCode::Char('q')) => break,
                _ => {}
            }
        }
        self.screen.rows(rows).map(|()| None)
    }

    async fn next_key(&mut self, left: usize) -> io::Result<Key> {
        self.keyboard.expect_typing()?;
        loop {
            let rows = self.footer(left);
            let end = rows.last().map_or(0, |row| console::measure_text_width(row));
            let cursor = Some((rows.len() - 1, end.min(output::width().saturating_sub(1))));
            self.screen.draw(Live { rows, cursor })?;
            let key = self.keyboard.key().await?;
            if let key @ (Key::ESCAPE
            | Key::CTRL_C
            | Key::CTRL_D
            | Key::Plain(
                KeyCode::Enter | KeyCode::PageDown | KeyCode::End | KeyCode::Char(' ' | 'q'),
            )) = self.keyboard.filter(key, self.screen)?
            {
                return Ok(key);
            }
        }
    }

    fn footer(&self, left: usize) -> Vec<String> {
        let ways_out = match self.is_for_consent {
            true => "[q] to the end  [Esc] stop",
            false => "[End] to the end  [q] close",
        };
        let keys = format!("{left} more  [Space] next page  {ways_out}");
        let rows = prompt_rows(&keys, output::width());
        let rows = rows.iter().map(|row| Style::new().reverse().apply_to(row).to_string());
        self.heading.iter().cloned().chain(rows).collect()
    }
}
