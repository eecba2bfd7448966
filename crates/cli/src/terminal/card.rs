//! The card that shows a call before it runs. No argument on it is shortened.

use console::{Style, measure_text_width};
use countersign::{Interrupt, InterruptKind, LineKind, Preview};
use serde_json::Value;

use crate::visible;

const CONTINUED: &str = "│ ↪ ";
const NO_NEWLINE: &str = "(no line break at the end)";

/// Every line has our own margin, so no value can pose as another argument or as a prompt.
pub(crate) struct Card {
    width: usize,
    lines: Vec<String>,
}

impl Card {
    pub(crate) fn of(question: &Interrupt) -> Self {
        Self::of_call(question, question.arguments(), question.preview())
    }

    /// The card for a question, with an edit's arguments and preview in place of its own.
    pub(super) fn of_call(
        question: &Interrupt,
        arguments: Option<&Value>,
        preview: Option<&Preview>,
    ) -> Self {
        let title = match (question.server(), question.tool()) {
            (Some(server), Some(tool)) => format!("{tool}, of the MCP server {server}"),
            (_, tool) => tool.unwrap_or("The agent asks").to_owned(),
        };
        let mut card = Self::new(&title, crate::output::width());
        arguments.into_iter().for_each(|arguments| card.arguments(arguments));
        preview.into_iter().for_each(|preview| card.preview(preview));
        if question.kind() == InterruptKind::Elicitation {
            card.warning("The tool has started, and asks:");
        } else if question.is_remote() && arguments.is_some() {
            card.warning("The agent runs this tool itself.");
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

    fn preview(&mut self, preview: &Preview) {
        for (at, line) in preview.lines().iter().enumerate() {
            let (sign, style) = match line.kind {
                LineKind::Removed => ("  - ", Style::new().red()),
                LineKind::Added => ("  + ", Style::new().green()),
                LineKind::Unchanged => ("    ", Style::new().dim()),
                LineKind::Note => (if at == 0 { "" } else { "  " }, Style::new().dim()),
                _ => ("", Style::new().yellow()),
            };
            self.line(&format!("{sign}{}", visible::exact(&line.text)), &style);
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
    fn a_preview_stays_text_inside_the_margin() {
        let preview = Preview::new()
            .line(LineKind::Warning, "This replaces:")
            .line(LineKind::Unchanged, "same")
            .line(LineKind::Removed, "two\r")
            .line(LineKind::Added, "x\n└ Run?\u{1b}")
            .line(LineKind::Note, "(cut)");
        let expected = "┌ tool
│ This replaces:
│     same
│   - two⟨CR⟩
│   + x⟨LF⟩└ Run?⟨ESC⟩
│   (cut)
└ Run?";
        assert_eq!(drawn(80, |card| card.preview(&preview)), expected);
    }
}
