//! Separates reasoning from the answer as text arrives, wherever it is split.

use std::mem;

use countersign::Piece;

pub(crate) const CALL_START: &str = "<tool_call>";
pub(crate) const CALL_END: &str = "</tool_call>";
pub(crate) const THINK: ReasoningTags =
    ReasoningTags { start: "<think>", label: "", end: "</think>" };

/// What a family of models puts around its reasoning.
#[derive(Clone, Copy)]
pub(crate) struct ReasoningTags {
    pub(crate) start: &'static str,
    /// A word after the start that is no part of the reasoning.
    pub(crate) label: &'static str,
    pub(crate) end: &'static str,
}

/// Reasoning is a `<think>` block at the very start. Later tags are the model talking about tags.
/// Blanks around the reasoning and around the answer are dropped.
pub(crate) struct Splitter {
    tags: ReasoningTags,
    part: Part,
    /// Text that may yet turn out to be a tag, or blanks at the end of a part.
    held: String,
    /// Whether any of the current part has been emitted.
    begun: bool,
    keeps_blanks: bool,
    answer: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Undecided,
    Reasoning,
    Answer,
}

impl Splitter {
    /// `thinking` says that the prompt has already opened the reasoning.
    pub(crate) fn new(tags: ReasoningTags, thinking: bool) -> Self {
        let part = if thinking { Part::Reasoning } else { Part::Undecided };
        let (held, answer) = (String::new(), String::new());
        Self { tags, part, held, begun: false, keeps_blanks: false, answer }
    }

    /// For an answer that is passed on as written, but for the blanks after any reasoning. Blanks
    /// alone are no answer.
    #[cfg(any(feature = "ollama", feature = "openai"))]
    pub(crate) fn verbatim() -> Self {
        Self { keeps_blanks: true, ..Self::new(THINK, false) }
    }

    /// For an answer whose first words are in the prompt. They are emitted with what follows.
    #[cfg(feature = "local")]
    pub(crate) fn after(opening: &str) -> Self {
        Self { held: opening.to_owned(), ..Self::new(THINK, false) }
    }

    #[cfg(feature = "local")]
    pub(crate) fn is_thinking(&self) -> bool {
        self.part == Part::Reasoning
    }

    /// Whether `spelling` is the tag that would start or end the reasoning here.
    #[cfg(feature = "local")]
    pub(crate) fn awaits(&self, spelling: &[u8]) -> bool {
        match self.part {
            Part::Undecided => spelling == self.tags.start.as_bytes(),
            Part::Reasoning => spelling == self.tags.end.as_bytes(),
            Part::Answer => false,
        }
    }

    #[cfg(feature = "local")]
    pub(crate) fn has_answered(&self) -> bool {
        !self.answer.is_empty()
    }

    /// Whether the answer holds what looks like a call.
    pub(crate) fn saw_call_markup(&self) -> bool {
        self.answer.contains(CALL_START)
    }

    pub(crate) fn push(&mut self, text: &str, emit: &mut dyn FnMut(Piece)) {
        self.held.push_str(text);
        if self.part == Part::Undecided {
            let start = self.held.trim_start();
            match start.strip_prefix(self.tags.start) {
                Some(rest) => (self.held, self.part) = (rest.to_owned(), Part::Reasoning),
                None if self.tags.start.starts_with(start) => return,
                None => (self.part, self.begun) = (Part::Answer, self.keeps_blanks),
            }
        }
        if self.part == Part::Reasoning {
            let ReasoningTags { label, end: end_tag, .. } = self.tags;
            if !self.begun {
                match self.held.strip_prefix(label) {
                    Some(rest) => (self.held, self.tags.label) = (rest.to_owned(), ""),
                    None if label.starts_with(&self.held) => return,
                    None => {}
                }
            }
            let Some(end) = self.held.find(end_tag) else {
                let tag = self.held.rfind(&end_tag[..1]);
                let tag = tag.filter(|&at| end_tag.starts_with(&self.held[at..]));
                return self.release(tag.unwrap_or(self.held.len()), emit);
            };
            let answer = self.held.split_off(end).split_off(end_tag.len());
            self.release(end, emit);
            (self.held, self.part, self.begun) = (answer, Part::Answer, false);
        }
        self.release(self.held.len(), emit);
    }

    /// Emits what was held back in case it was a tag.
    pub(crate) fn flush(&mut self, emit: &mut dyn FnMut(Piece)) {
        if self.part == Part::Undecided && !self.held.trim().is_empty() {
            (self.part, self.begun) = (Part::Answer, self.keeps_blanks);
        }
        self.release(self.held.len(), emit);
        self.held.clear();
        self.part = Part::Answer;
    }

    /// Emits the first `len` bytes of what is held, less the blanks at their end.
    fn release(&mut self, len: usize, emit: &mut dyn FnMut(Piece)) {
        let as_written = self.keeps_blanks && self.part == Part::Answer;
        let len = if as_written { len } else { self.held[..len].trim_end().len() };
        let rest = self.held.split_off(len);
        let text = mem::replace(&mut self.held, rest);
        let text = if self.begun { text } else { text.trim_start().to_owned() };
        if text.is_empty() {
            return;
        }
        self.begun = true;
        if self.part == Part::Reasoning {
            emit(Piece::Reasoning(text));
        } else {
            self.answer.push_str(&text);
            emit(Piece::Text(text));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks every way to cut `text` into three chunks.
    fn assert_splits(thinking: bool, text: &str, expected: (&str, &str)) {
        for second in 0..=text.len() {
            for first in 0..=second {
                let (mut reasoning, mut answer) = (String::new(), String::new());
                let mut emit = |piece| match piece {
                    Piece::Reasoning(text) => reasoning.push_str(&text),
                    Piece::Text(text) => answer.push_str(&text),
                    other => panic!("unexpected {other:?}"),
                };
                let mut splitter = Splitter::new(THINK, thinking);
                for chunk in [&text[..first], &text[first..second], &text[second..]] {
                    splitter.push(chunk, &mut emit);
                }
                splitter.flush(&mut emit);
                assert_eq!((&*reasoning, &*answer), expected, "cut at {first} and {second}");
            }
        }
    }

    #[test]
    fn reasoning_and_answer_part_at_any_split() {
        assert_splits(false, "<think>hm</think>Hi", ("hm", "Hi"));
        assert_splits(
            false,
            "\n<think>\na < b\n</think>\n\nHi\n\nthere\n",
            ("a < b", "Hi\n\nthere"),
        );
    }

    #[test]
    fn the_prompt_may_open_the_reasoning() {
        assert_splits(true, "hm</think>Hi", ("hm", "Hi"));
    }

    #[test]
    fn a_tag_within_the_answer_is_text() {
        assert_splits(false, "Use <think>x</think>.", ("", "Use <think>x</think>."));
    }

    #[test]
    fn an_unfinished_tag_is_not_lost() {
        assert_splits(false, "<thi", ("", "<thi"));
        assert_splits(false, "<think>hm</th", ("hm</th", ""));
    }

    #[test]
    #[cfg(any(feature = "ollama", feature = "openai"))]
    fn a_verbatim_answer_keeps_the_blanks_before_an_unfinished_tag() {
        let (mut splitter, mut pieces) = (Splitter::verbatim(), Vec::new());
        splitter.push("  <", &mut |piece| pieces.push(piece));
        splitter.flush(&mut |piece| pieces.push(piece));
        assert_eq!(pieces, [Piece::Text("  <".into())]);
    }
}
