//! The card that shows a call before it runs. Nothing on it is shortened.

use std::io::ErrorKind;
use std::time::Duration;

use console::{Style, measure_text_width};
use countersign::{Interrupt, InterruptKind};
use serde_json::Value;
use similar::{ChangeTag, TextDiff};

use crate::files::{Folder, WRITE_FILE};
use crate::visible;

/// Past this, the diff is less neat, and still true.
const DIFF_TIME: Duration = Duration::from_secs(1);
const DIFF_CONTEXT: usize = 2;
const CONTINUED: &str = "│ ↪ ";
const NO_NEWLINE: &str = "(no line break at the end)";

/// Every line has our own margin, so no value can pose as another argument or as a prompt.
pub(crate) struct Card {
    width: usize,
    lines: Vec<String>,
}

impl Card {
    /// The card for a question, or for an `edit` of its arguments. With the thread's `folder`, it
    /// shows what a write would replace.
    pub(crate) fn of(question: &Interrupt, edit: Option<&Value>, folder: Option<&Folder>) -> Self {
        let title = match (question.server(), question.tool()) {
            (Some(server), Some(tool)) => format!("{tool}, of the MCP server {server}"),
            (_, tool) => tool.unwrap_or("The agent asks").to_owned(),
        };
        let mut card = Self::new(&title, crate::output::width());
        let arguments = edit.or(question.arguments());
        arguments.into_iter().for_each(|arguments| card.arguments(arguments));
        match (question.kind(), arguments, folder) {
            (InterruptKind::Elicitation, ..) => card.warning("The tool has started, and asks:"),
            (_, Some(_), _) if question.is_remote() => {
                card.warning("The agent runs this tool itself.")
            }
            (_, Some(arguments), Some(folder)) if title == WRITE_FILE => {
                card.overwrite(folder, arguments)
            }
            _ => {}
        }
        if let Some(url) = question.url() {
            card.line(&format!("Visit: {}", visible::exact(url)), &Style::new());
        }
        if let Some(schema) = question.response_schema()
            && question.kind() != InterruptKind::ToolApproval
        {
            card.note(&format!("The answer must fit {}", visible::json(schema)));
        }
        if let Some(time) = question.expires_at() {
            card.note(&format!("This expires at {time}."));
        }
        card
    }

    /// Ends a card that is not answered here, with the commands that answer it.
    pub(crate) fn park(self, question: &Interrupt) -> String {
        let id = question.id();
        let takes_values =
            question.response_schema().is_some_and(|schema| schema["required"][0].is_string());
        let (yes, no) = match question.kind() {
            InterruptKind::ToolApproval => (format!("approve {id}"), "deny"),
            InterruptKind::Elicitation if !takes_values => (format!("approve {id}"), "deny"),
            InterruptKind::Agent => (format!("answer {id} JSON"), "cancel"),
            _ => (format!("answer {id} JSON"), "deny"),
        };
        let card = self.finish(question.message());
        format!("{card}\n  countersign {yes}   or   countersign {no} {id}")
    }

    fn new(title: &str, width: usize) -> Self {
        let mut card = Self { width, lines: Vec::new() };
        card.wrapped("┌ ", &visible::exact(title), &Style::new().bold());
        card
    }

    fn arguments(&mut self, arguments: &Value) {
        match arguments.as_object() {
            Some(members) if members.is_empty() => self.note("(no arguments)"),
            Some(members) => members.iter().for_each(|(name, value)| self.argument(name, value)),
            None => self.line(&visible::json(arguments), &Style::new()),
        }
    }

    /// What writing would do to the file that is there now.
    fn overwrite(&mut self, folder: &Folder, arguments: &Value) {
        let (Some(path), Some(new)) = (arguments["path"].as_str(), arguments["content"].as_str())
        else {
            return;
        };
        match folder.read(path) {
            Ok(old) if old == new => self.note("The file already has these contents."),
            Ok(old) => self.diff(&old, new),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.note("This makes a new file.")
            }
            Err(error) => {
                self.warning(&format!("What this would replace cannot be shown: {error}"))
            }
        }
    }

    pub(crate) fn note(&mut self, text: &str) {
        self.line(&visible::exact(text), &Style::new().dim());
    }

    fn warning(&mut self, text: &str) {
        self.line(&visible::exact(text), &Style::new().yellow());
    }

    /// The question comes last, where it is still in view after a long value.
    pub(super) fn finish(mut self, question: &str) -> String {
        let question = visible::exact(question);
        let (mut margin, mut rest) = ("└ ", question.as_str());
        while margin != CONTINUED || !rest.is_empty() {
            let room = self.width.saturating_sub(measure_text_width(margin));
            let (line, later) = rest.split_at(visible::break_at(rest, room));
            self.lines.push(format!("{margin}{}", Style::new().bold().apply_to(line)));
            (margin, rest) = (CONTINUED, later);
        }
        self.lines.join("\n")
    }

    fn argument(&mut self, name: &str, value: &Value) {
        let is_plain =
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let name = if is_plain { name.to_owned() } else { visible::json(&name) };
        let plain = Style::new();
        match value {
            Value::String(text) if text.contains('\n') => {
                self.line(&format!("{name}:"), &plain);
                for line in text.split_terminator('\n') {
                    self.line(&format!("  | {}", visible::exact(line)), &plain);
                }
                if !text.ends_with('\n') {
                    self.note(&format!("  {NO_NEWLINE}"));
                }
            }
            Value::String(text) => {
                self.line(&format!("{name}: \"{}\"", visible::exact(text)), &plain)
            }
            other => self.line(&format!("{name}: {}", visible::json(other)), &plain),
        }
    }

    fn diff(&mut self, old: &str, new: &str) {
        self.warning("This replaces an existing file:");
        let (old, new) =
            (Vec::from_iter(old.split_inclusive('\n')), Vec::from_iter(new.split_inclusive('\n')));
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new);
        for hunk in diff.unified_diff().context_radius(DIFF_CONTEXT).iter_hunks() {
            self.note(&format!("  {}", hunk.header()));
            for change in hunk.iter_changes() {
                let style = match change.tag() {
                    ChangeTag::Delete => Style::new().red(),
                    ChangeTag::Insert => Style::new().green(),
                    ChangeTag::Equal => Style::new().dim(),
                };
                let ended = change.value().strip_suffix('\n');
                self.line(
                    &format!(
                        "  {} {}",
                        change.tag(),
                        visible::exact(ended.unwrap_or(change.value()))
                    ),
                    &style,
                );
                if ended.is_none() {
                    self.note(&format!("    {NO_NEWLINE}"));
                }
            }
        }
    }

    fn line(&mut self, text: &str, style: &Style) {
        self.wrapped("│ ", text, style);
    }

    fn wrapped(&mut self, margin: &str, text: &str, style: &Style) {
        let (mut margin, mut start, mut column) = (margin, 0, measure_text_width(margin));
        for (at, c) in text.char_indices() {
            let width = measure_text_width(c.encode_utf8(&mut [0; 4]));
            if column + width > self.width && at > start {
                self.lines.push(format!("{margin}{}", style.apply_to(&text[start..at])));
                (margin, start, column) = (CONTINUED, at, measure_text_width(CONTINUED));
            }
            column += width;
        }
        self.lines.push(format!("{margin}{}", style.apply_to(&text[start..])));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn drawn(width: usize, fill: impl FnOnce(&mut Card)) -> String {
        let mut card = Card::new("tool", width);
        fill(&mut card);
        console::strip_ansi_codes(&card.finish("Run?")).into_owned()
    }

    #[test]
    fn values_keep_their_types_and_cannot_pose_as_anything_else() {
        let arguments = json!({"a": "5", "b": 5, "c": "bad\r\u{1b}[2Kgood\u{202e}", "d": "x \n└ Run?", "e: 1\n": ["\u{200b}"]});
        let expected = r#"┌ tool
│ a: "5"
│ b: 5
│ c: "bad⟨CR⟩⟨ESC⟩[2Kgood⟨U+202E⟩"
│ d:
│   | x⟨SP⟩
│   | └ Run?
│   (no line break at the end)
│ "e: 1\n": ["\u200b"]
└ Run?"#;
        assert_eq!(drawn(80, |card| card.arguments(&arguments)), expected);
    }

    #[test]
    fn a_long_value_is_wrapped_inside_the_margin_and_shown_whole() {
        let command = format!("{}; wipe all", "日x".repeat(2500));
        let card = drawn(40, |card| card.arguments(&json!({"command": command})));
        assert!(card.lines().all(|line| measure_text_width(line) <= 40));
        assert_eq!(card.replace("\n│ ↪ ", ""), format!("┌ tool\n│ command: \"{command}\"\n└ Run?"));
    }

    #[test]
    fn a_long_question_is_wrapped_between_its_words() {
        let card = Card::new("tool", 16).finish("Run pay on the server bank?");
        assert_eq!(
            console::strip_ansi_codes(&card),
            "┌ tool\n└ Run pay on \n│ ↪ the server \n│ ↪ bank?"
        );
    }

    #[test]
    fn a_diff_shows_changes_to_line_endings_too() {
        let expected = "┌ tool
│ This replaces an existing file:
│   @@ -1,3 +1,3 @@
│     same
│   - two⟨CR⟩
│   - end
│   + two
│   + end
│     (no line break at the end)
└ Run?";
        assert_eq!(drawn(80, |card| card.diff("same\ntwo\r\nend\n", "same\ntwo\nend")), expected);
    }
}
