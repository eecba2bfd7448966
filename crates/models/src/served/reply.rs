//! Makes pieces of what either API says.

use countersign::Piece;
use countersign::protocol::{TokenUsage, ToolDefinition};

use super::calls::Calls;
use super::echo::Echo;
use super::raw::{Members, Raw};
use super::recovery::Recovery;
use crate::markup::Splitter;

/// A prompt shorter than this fits any context, so a lower count has some other cause.
const SHORTEST_CUT_PROMPT: u64 = 256;

pub(super) struct Reply<'a> {
    pub(super) calls: Calls<'a>,
    /// The server says that another one made the reply.
    pub(super) was_relayed: bool,
    pub(super) echo: Echo,
    splitter: Splitter,
    /// Absent with no tools on offer. It also runs when calls are not to be recovered, for the hint.
    recovery: Option<Recovery<'a>>,
    recovers: bool,
    pieces: Vec<Piece>,
    usage: Option<TokenUsage>,
    ending: Option<Ending>,
    is_closed: bool,
    has_answer: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Complete,
    CutOff,
    Filtered,
}

impl<'a> Reply<'a> {
    pub(super) fn new(tools: &'a [ToolDefinition], recovers: bool) -> Self {
        Self {
            calls: Calls::new(tools),
            was_relayed: false,
            echo: Echo::default(),
            splitter: Splitter::verbatim(),
            recovery: (!tools.is_empty()).then(|| Recovery::new(tools)),
            recovers,
            pieces: Vec::new(),
            usage: None,
            ending: None,
            is_closed: false,
            has_answer: false,
        }
    }

    /// Takes the reasoning and the text of a message, or of a part of one.
    pub(super) fn words(&mut self, message: &Members<'_>) {
        self.echo.read(message);
        // Some servers fill two of these with the same text.
        let mut reasoning = ["reasoning_content", "reasoning", "thinking"].into_iter();
        let reasoning = reasoning.find_map(|name| message.string(name).filter(|it| !it.is_empty()));
        self.pieces.extend(reasoning.map(Piece::Reasoning));

        for content in ["content", "refusal"].into_iter().filter_map(|name| message.get(name)) {
            let of_parts = || content.items().into_iter().map(Raw::members);
            let text: String = content
                .parse()
                .unwrap_or_else(|| of_parts().filter_map(|part| part.string("text")).collect());
            self.split(|splitter, emit| splitter.push(&text, emit));
        }
    }

    /// Some servers count up as they go, so only the last counts stand.
    pub(super) fn usage(&mut self, usage: TokenUsage) {
        if usage != TokenUsage::new() {
            self.usage = Some(usage);
        }
    }

    /// The model has stopped. Usage may follow.
    pub(super) fn end(&mut self, reason: Option<&str>) {
        match reason {
            Some("length" | "model_length") => self.ending = Some(Ending::CutOff),
            Some("content_filter") => self.ending = Some(Ending::Filtered),
            _ => self.ending = self.ending.or(Some(Ending::Complete)),
        }
    }

    /// The server has said that nothing follows.
    pub(super) fn close(&mut self) {
        self.end(None);
        self.is_closed = true;
    }

    pub(super) fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Known once the last pieces have been drained.
    pub(super) fn was_cut_before_its_answer(&self) -> bool {
        self.ending == Some(Ending::CutOff) && !self.has_answer
    }

    pub(super) fn drain(&mut self) -> Vec<Piece> {
        self.has_answer |= self.pieces.iter().any(is_answer);
        std::mem::take(&mut self.pieces)
    }

    /// Lets go of the text that was held back, for a reply that failed.
    pub(super) fn abandon(&mut self) {
        self.split(|splitter, emit| splitter.flush(emit));
        self.release_held();
    }

    /// Adds the rest of a reply to a prompt whose messages take about `sent` tokens.
    pub(super) fn finish(&mut self, model: &str, sent: u64) {
        self.split(|splitter, emit| splitter.flush(emit));
        let mut calls = std::mem::replace(&mut self.calls, Calls::new(&[])).finish();
        let written = self.recovery.as_ref().and_then(Recovery::calls);
        match written {
            Some(written) if self.recovers && calls.is_empty() => calls = written,
            _ if !calls.is_empty() => self.release_held(),
            Some(_) => self.notice(
                "The model wrote a tool call as text, so nothing ran. Use a model or a chat \
                 template that knows tools, or turn on the recovery of such calls (--recover-calls).",
            ),
            None => {
                self.release_held();
                if self.splitter.saw_call_markup() {
                    self.notice(
                        "The model wrote what looks like a tool call as part of its answer. It is \
                         only text, and nothing ran.",
                    );
                }
            }
        }

        let ending = self.ending.unwrap_or(Ending::Complete);
        if ending != Ending::Complete {
            // No arguments would read as `{}`, which the model may not have meant.
            calls.pop_if(|call| call.arguments.trim().is_empty());
        }
        for call in calls {
            self.echo.add_call(call.id, call.extra_content);
            self.pieces.extend([Piece::Call(call.name), Piece::Arguments(call.arguments)]);
        }
        match ending {
            Ending::Complete => {}
            // That is an error, which needs no notice.
            Ending::CutOff if !self.has_answer && !self.pieces.iter().any(is_answer) => {}
            Ending::CutOff => self.notice(
                "The reply was cut off at its limit of tokens or at the end of the context.",
            ),
            Ending::Filtered => self.notice("The server's content filter ended the reply."),
        }
        self.account(model, sent);
    }

    fn account(&mut self, model: &str, sent: u64) {
        let Some(mut usage) = self.usage.take() else { return };
        if let Some(read) = usage.input_tokens
            && seems_cut(read, sent)
        {
            self.notice(format!(
                "The server seems to have cut the prompt: it read {read} tokens of about {sent}. \
                 Give the server a larger context, or set the context size to what it has."
            ));
        }
        usage.total_tokens = usage
            .input_tokens
            .zip(usage.output_tokens)
            .map(|(read, made)| read.saturating_add(made));
        self.pieces.push(Piece::Usage(usage.model(model)));
    }

    fn split(&mut self, feed: impl FnOnce(&mut Splitter, &mut dyn FnMut(Piece))) {
        feed(&mut self.splitter, &mut |piece| match (piece, &mut self.recovery) {
            (Piece::Text(text), Some(recovery)) => {
                let words = recovery.push(&text);
                let text = if self.recovers { words } else { text };
                self.pieces.extend((!text.is_empty()).then_some(Piece::Text(text)));
            }
            (Piece::Reasoning(thought), _) => {
                self.echo.think_block.push_str(&thought);
                self.pieces.push(Piece::Reasoning(thought));
            }
            (piece, _) => self.pieces.push(piece),
        });
    }

    fn release_held(&mut self) {
        let held = self.recovery.take().map(Recovery::into_held);
        self.pieces.extend(held.filter(|held| self.recovers && !held.is_empty()).map(Piece::Text));
    }

    fn notice(&mut self, text: impl Into<String>) {
        self.pieces.push(Piece::Notice(text.into()));
    }
}

fn is_answer(piece: &Piece) -> bool {
    matches!(piece, Piece::Text(_) | Piece::Call(_))
}

/// `sent` is an estimate, so a count a little below it is a sign only where it is a context's size.
fn seems_cut(read: u64, sent: u64) -> bool {
    let is_a_context_size = (11..20).any(|power| read.abs_diff(1 << power) <= 4);
    (SHORTEST_CUT_PROMPT..sent / 2).contains(&read) || read < sent && is_a_context_size
}
