//! Text that is being typed: what each key does to it, and how it is drawn.

use console::Style;
use countersign::safe_prose;
use termina::event::KeyCode::{self, Char};
use tui_input::InputRequest as Request;

use super::canvas::Live;
use super::keys::Key;
use super::wrap::{breaks, columns, wrapped};

const INDENT: &str = "  ";
/// With less room than this after a prompt, typing starts on the next row.
const LEAST_ROOM: usize = 6;

#[derive(Default)]
pub(crate) struct Input(tui_input::Input);

impl Input {
    pub(crate) fn new(text: &str) -> Self {
        Self(tui_input::Input::new(text.into()))
    }

    pub(crate) fn text(&self) -> &str {
        self.0.value()
    }

    /// Returns whether the key meant anything here. Up does not on the first line, nor Down on the last.
    pub(crate) fn edit(&mut self, key: &Key) -> bool {
        use Key::{Alt, Control, Plain};
        let (before, after) = self.halves();
        let cursor = self.0.cursor();
        let length = |line: Option<&str>| line.map(|line| line.chars().count());
        let (mut above, mut below) = (before.rsplit('\n'), after.split('\n'));
        let [column, rest] = [above.next(), below.next()].map(|it| length(it).unwrap_or(0));
        let request = match key {
            Key::Paste(text) => {
                let (whole, cursor) =
                    ([before, text, after].concat(), cursor + text.chars().count());
                self.0 = tui_input::Input::new(whole).with_cursor(cursor);
                return true;
            }
            Plain(KeyCode::Enter) if before.ends_with('\\') && rest == 0 => {
                self.0.handle(Request::DeletePrevChar);
                Request::InsertChar('\n')
            }
            Alt(KeyCode::Enter) | Control(Char('j') | KeyCode::Enter) => Request::InsertChar('\n'),
            Plain(Char(c)) => Request::InsertChar(*c),
            Plain(KeyCode::Backspace) | Control(Char('h')) => Request::DeletePrevChar,
            Plain(KeyCode::Delete) => Request::DeleteNextChar,
            Control(Char('d')) if !self.text().is_empty() => Request::DeleteNextChar,
            Plain(KeyCode::Left) | Control(Char('b')) => Request::GoToPrevChar,
            Plain(KeyCode::Right) | Control(Char('f')) => Request::GoToNextChar,
            Control(KeyCode::Left) | Alt(KeyCode::Left | Char('b')) => Request::GoToPrevWord,
            Control(KeyCode::Right) | Alt(KeyCode::Right | Char('f')) => Request::GoToNextWord,
            Plain(KeyCode::Home) | Control(Char('a')) => Request::SetCursor(cursor - column),
            Plain(KeyCode::End) | Control(Char('e')) => Request::SetCursor(cursor + rest),
            Control(Char('w')) | Alt(KeyCode::Backspace) => Request::DeletePrevWord,
            Alt(Char('d')) => Request::DeleteNextWord,
            Control(Char('u')) => Request::DeleteFromStart,
            Control(Char('k')) => Request::DeleteTillEnd,
            Control(Char('y')) => Request::Yank,
            Plain(KeyCode::Up) => match length(above.next()) {
                Some(line) => Request::SetCursor(cursor - column - 1 - line.saturating_sub(column)),
                None => return false,
            },
            Plain(KeyCode::Down) => match length(below.next()) {
                Some(line) => Request::SetCursor(cursor + rest + 1 + line.min(column)),
                None => return false,
            },
            _ => return false,
        };
        self.0.handle(request);
        true
    }

    /// The prompt, which is safe, and at most `most_rows` of the text around the cursor.
    pub(crate) fn draw(&self, prompt: &str, width: usize, most_rows: usize) -> Live {
        let mut heading = prompt_rows(prompt, width);
        let lead = heading.pop_if(|row| columns(row) + LEAST_ROOM <= width);
        let mut margin = lead.as_deref().unwrap_or(INDENT);
        let [before, after] = <[_; 2]>::from(self.halves()).map(visible);
        let (text, mut start) = (format!("{before}{after}"), 0);
        let (mut rows, mut cursor) = (Vec::new(), (0, 0));
        // The last column is kept for the cursor.
        let room = |margin| width.saturating_sub(columns(margin) + 1);
        for line in text.split('\n') {
            for row in breaks(line, room(margin), room(INDENT)) {
                if (start + row.start..=start + row.end).contains(&before.len()) {
                    let column = columns(margin) + columns(&before[start + row.start..]);
                    cursor = (rows.len(), column.min(width.saturating_sub(1)));
                }
                rows.push(format!("{margin}{}", line[row].trim_end_matches(' ')));
                margin = INDENT;
            }
            start += line.len() + 1;
        }
        let hidden = (cursor.0 + 1).saturating_sub(most_rows.max(1));
        let rows = rows.into_iter().skip(hidden).take(most_rows.max(1)).collect();
        Live { rows, cursor: Some((cursor.0 - hidden, cursor.1)) }.below(heading)
    }

    fn halves(&self) -> (&str, &str) {
        let text = self.text();
        text.split_at(text.char_indices().nth(self.0.cursor()).map_or(text.len(), |(at, _)| at))
    }
}

fn visible(text: &str) -> String {
    safe_prose(text).replace('\t', "    ")
}

/// A prompt that lists keys breaks between them, where it has two spaces.
pub(super) fn prompt_rows(prompt: &str, width: usize) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for group in prompt.split("  ") {
        match rows.last_mut().filter(|row| columns(row) + 2 + columns(group) <= width) {
            Some(row) => *row = format!("{row}  {group}"),
            None => rows.extend(wrapped(group, width, "", &Style::new())),
        }
    }
    if let Some(last) = rows.last_mut().filter(|it| prompt.ends_with(' ') && !it.ends_with(' ')) {
        last.push(' ');
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn up_and_down_keep_the_column_and_leave_the_ends_to_the_history() {
        let mut input = Input::new("héllo\nab");
        assert!(!input.edit(&Key::Plain(KeyCode::Down)));
        assert!(input.edit(&Key::Plain(KeyCode::Up)) && !input.edit(&Key::Plain(KeyCode::Up)));
        input.edit(&Key::Paste("日\n".into()));
        assert_eq!(input.text(), "hé日\nllo\nab");
    }

    #[test]
    fn the_cursor_stays_in_view_and_pasted_controls_stay_text() {
        let Live { rows, cursor } = Input::new("one two three\n日\u{1b}").draw("> ", 12, 2);
        assert_eq!((rows, cursor), (vec!["  three".into(), "  日⟨ESC⟩".into()], Some((1, 9))));
    }
}
