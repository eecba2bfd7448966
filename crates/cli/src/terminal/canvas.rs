//! The terminal as finished rows, which scroll, above a few live rows that are drawn again.

use std::fmt::Write;

use console::{Term, measure_text_width};

/// The rows at the bottom of the screen. None is wider than the screen.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Live {
    pub(crate) rows: Vec<String>,
    /// Its row and column. With none, the cursor stands below the rows.
    pub(crate) cursor: Option<(usize, usize)>,
}

impl Live {
    pub(crate) fn below(mut self, rows: impl IntoIterator<Item = String>) -> Self {
        let before = self.rows.len();
        self.rows.splice(..0, rows);
        self.cursor = self.cursor.map(|(row, column)| (row + self.rows.len() - before, column));
        self
    }

    /// Rows that have scrolled away cannot be erased, so there must never be more than fit.
    fn fitted(mut self, height: usize) -> Self {
        let (row, column) = self.cursor.unwrap_or_else(|| {
            self.rows.push(String::new());
            (self.rows.len() - 1, 0)
        });
        let hidden = self.rows.len().saturating_sub(height).min(row);
        self.rows.drain(..hidden);
        self.rows.truncate(height);
        Self { cursor: Some((row - hidden, column)), ..self }
    }
}

#[derive(Default)]
pub(super) struct Canvas {
    drawn: Live,
}

impl Canvas {
    /// What to write so that `finished` follows the earlier rows, and `live` replaces the live ones.
    pub(super) fn frame(&mut self, finished: &str, live: Live, width: usize) -> String {
        let live = live.fitted(height().saturating_sub(1).max(1));
        if finished.is_empty() && live == self.drawn {
            return String::new();
        }
        // One synchronised update, with the cursor hidden.
        let mut frame = String::from("\x1b[?2026h\x1b[?25l");
        if self.drawn.rows.iter().any(|row| !row.is_empty()) {
            let (row, column) = self.drawn.cursor.unwrap_or_default();
            // A window that has become narrower has wrapped the rows.
            let taken = |row: &String| measure_text_width(row).div_ceil(width.max(1)).max(1);
            let above = self.drawn.rows[..row].iter().map(taken).sum::<usize>();
            up(&mut frame, above + column / width.max(1));
            // tmux saves the screen to its history if it is erased from its very first cell.
            frame.push_str("\r\x1b[2K\x1b[C\x1b[J\r");
        }
        frame.push_str(&finished.replace('\n', "\r\n"));
        // With wrapping off, a row that the terminal measures otherwise is still one row.
        let _ = write!(frame, "\x1b[?7l{}\x1b[?7h\r", live.rows.join("\r\n"));
        let (row, column) = live.cursor.unwrap_or_default();
        up(&mut frame, live.rows.len() - 1 - row);
        if column > 0 {
            let _ = write!(frame, "\x1b[{column}C");
        }
        self.drawn = live;
        frame + "\x1b[?25h\x1b[?2026l"
    }

    /// Empties the screen.
    pub(super) fn clear(&mut self) -> &'static str {
        self.drawn = Live::default();
        "\x1b[H\x1b[2J"
    }
}

fn up(frame: &mut String, rows: usize) {
    if rows > 0 {
        let _ = write!(frame, "\x1b[{rows}A");
    }
}

pub(crate) fn height() -> usize {
    Term::stdout().size_checked().map_or(24, |(rows, _)| rows.into())
}

/// Whether the terminal cannot move its cursor.
pub(super) fn is_plain() -> bool {
    let term = std::env::var("TERM").unwrap_or_default().to_lowercase();
    ["dumb", "cons25", "emacs"].contains(&term.as_str())
}
