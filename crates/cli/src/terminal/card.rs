//! The card that shows a call before it runs. No argument on it is shortened.

use console::{Style, measure_text_width};
use countersign::{
    ArgumentValue, Card, CardArgument, CardLine, Choice, InterruptKind, LineKind, SafeText,
};

use crate::output;

const CONTINUED: &str = "│ ↪ ";

/// The card, with `note` above its question.
pub(super) fn rows(card: &Card, note: Option<&str>) -> Vec<String> {
    Drawing::of(card, note, output::width()).lines().map(Into::into).collect()
}

/// A card that is not answered here, with the commands that answer it.
pub(crate) fn draw_with_commands(card: &Card, note: Option<&str>) -> String {
    let (id, takes) = (&card.id, |choice| card.choices.contains(&choice));
    let yes =
        if takes(Choice::Approve) { format!("approve {id}") } else { format!("answer {id} JSON") };
    let no = if takes(Choice::Deny) { "deny" } else { "cancel" };
    let card = Drawing::of(card, note, output::width());
    format!("{card}\n  countersign {yes}   or   countersign {no} {id}")
}

/// Every line has our own margin, so no value can pose as another argument or as a prompt.
struct Drawing {
    width: usize,
    lines: Vec<String>,
}

impl Drawing {
    fn of(card: &Card, note: Option<&str>, width: usize) -> String {
        let mut drawing = Self { width, lines: Vec::new() };
        let server = card.server.as_ref().map(|name| format!(", of the MCP server {name}"));
        let title = format!("{}{}", card.title, server.unwrap_or_default());
        drawing.prose("┌ ", &title, &Style::new().bold());
        match card.arguments.as_deref() {
            Some([]) => drawing.note("(no arguments)"),
            arguments => arguments.into_iter().flatten().for_each(|it| drawing.argument(it)),
        }
        drawing.preview(&card.preview);
        if let Some(target) = &card.target {
            drawing.note(&format!("It acts on {target}"));
        }
        if card.kind == InterruptKind::Elicitation {
            drawing.line("The tool has started, and asks:", &Style::new().yellow());
        } else if card.remote && card.arguments.is_some() {
            drawing.line("The agent runs this tool itself.", &Style::new().yellow());
        }
        if let Some(url) = &card.url {
            drawing.line(&format!("Visit: {url}"), &Style::new());
        }
        if let Some(schema) = &card.form {
            drawing.note(&format!("The answer must fit {}", output::json_text(schema)));
        }
        if let Some(time) = &card.expires_at {
            drawing.note(&format!("This expires at {time}."));
        }
        if let Some(note) = note {
            drawing.note(SafeText::new(note).as_str());
        }
        // The question comes last, where it is still in view after a long value.
        drawing.prose("└ ", card.question.as_str(), &Style::new().bold());
        drawing.lines.join("\n")
    }

    fn argument(&mut self, CardArgument { name, value, .. }: &CardArgument) {
        let name = name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        let plain = Style::new();
        match value {
            ArgumentValue::Text { text } => self.line(&format!("{name}\"{text}\""), &plain),
            ArgumentValue::Json { json } => self.line(&format!("{name}{json}"), &plain),
            ArgumentValue::Lines { lines, ends_with_break } => {
                self.line(name.trim_end(), &plain);
                lines.iter().for_each(|line| self.line(&format!("  | {line}"), &plain));
                if !ends_with_break {
                    self.note("  (no line break at the end)");
                }
            }
        }
    }

    fn preview(&mut self, lines: &[CardLine]) {
        for (at, line) in lines.iter().enumerate() {
            let (sign, style) = match line.kind {
                LineKind::Removed => ("  - ", Style::new().red()),
                LineKind::Added => ("  + ", Style::new().green()),
                LineKind::Unchanged => ("    ", Style::new().dim()),
                LineKind::Note => (if at == 0 { "" } else { "  " }, Style::new().dim()),
                _ => ("", Style::new().yellow()),
            };
            self.line(&format!("{sign}{}", line.text), &style);
        }
    }

    /// Our own words are wrapped between them. A value fills each row, so that no space is in doubt.
    fn prose(&mut self, mut margin: &str, mut rest: &str, style: &Style) {
        while margin != CONTINUED || !rest.is_empty() {
            let room = self.width.saturating_sub(measure_text_width(margin));
            let (line, later) = rest.split_at(output::break_at(rest, room));
            self.lines.push(format!("{margin}{}", style.apply_to(line)));
            (margin, rest) = (CONTINUED, later);
        }
    }

    fn note(&mut self, text: &str) {
        self.prose("│ ", text, &Style::new().dim());
    }

    fn line(&mut self, text: &str, style: &Style) {
        let margin = "│ ";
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
    use countersign::{Interrupt, Preview};
    use serde_json::{Value, json};

    use super::*;

    /// The card of a question that has these members too.
    fn drawn(width: usize, members: Value) -> String {
        let mut question = json!({
            "id": "i", "kind": "tool-approval", "tool": "tool", "message": "Run?",
            "remote": false, "grantable": false, "live": false,
        });
        question.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
        let card = serde_json::from_value::<Interrupt>(question).unwrap().card();
        console::strip_ansi_codes(&Drawing::of(&card, None, width)).into_owned()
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
        assert_eq!(drawn(80, json!({"arguments": arguments})), expected);
    }

    #[test]
    fn a_long_value_is_wrapped_inside_the_margin_and_shown_whole() {
        let command = format!("{}; wipe all", "日x".repeat(2500));
        let card = drawn(40, json!({"arguments": {"command": command}}));
        assert!(card.lines().all(|line| measure_text_width(line) <= 40));
        assert_eq!(card.replace("\n│ ↪ ", ""), format!("┌ tool\n│ command: \"{command}\"\n└ Run?"));
    }

    #[test]
    fn a_long_question_is_wrapped_between_its_words() {
        let card = drawn(16, json!({"message": "Run pay on the server bank?"}));
        assert_eq!(card, "┌ tool\n└ Run pay on \n│ ↪ the server \n│ ↪ bank?");
    }

    #[test]
    fn a_preview_and_a_target_stay_text_inside_the_margin() {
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
│ It acts on a⟨LF⟩b
└ Run?";
        assert_eq!(drawn(80, json!({"preview": preview, "target": "a\nb"})), expected);
    }
}
