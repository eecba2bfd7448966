//! Grammars that hold a model's calls and answers to their schemas, token by token.

use std::fmt::Display;
use std::sync::Arc;

use countersign::protocol::ToolDefinition;
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{SimpleVob, TokEnv, TokRxInfo, TokTrie, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};
use serde_json::{Value, json};

use super::call_reader::{BEFORE_ARGUMENTS, BEFORE_NAME};
use super::engine::{Segment, Token, TokenKind, Vocabulary};
use super::reply_error::ReplyError;
use super::schema::{self, Detail};
use crate::markup::CALL_END;

/// Builds grammars for one vocabulary.
pub(super) struct Grammars {
    factory: ParserFactory,
    /// A chat asks for the same grammar again and again.
    latest: Option<(String, Vec<ToolDefinition>, Grammar)>,
}

/// A position in a grammar.
#[derive(Clone)]
pub(super) struct Grammar {
    matcher: Matcher,
    /// Tools whose schema could not be used at all, so that any object passes for them.
    pub(super) unchecked: Vec<String>,
}

/// The vocabulary as llguidance sees it.
struct Tokens {
    trie: TokTrie,
    vocabulary: Arc<Vocabulary>,
}

impl Grammars {
    pub(super) fn new(vocabulary: &Arc<Vocabulary>) -> Result<Self, ReplyError> {
        let spell = |token| match vocabulary.bytes(token) {
            bytes if vocabulary.kind(token) == TokenKind::Text || bytes == CALL_END.as_bytes() => {
                bytes.to_vec()
            }
            bytes => [&[TokTrie::SPECIAL_TOKEN_MARKER], bytes].concat(),
        };
        let size = vocabulary.size() as Token;
        let words: Vec<_> = (0..size).map(spell).collect();
        let trie = TokTrie::from(&TokRxInfo::new(size, vocabulary.eos()), &words);
        let tokens: TokEnv = Arc::new(Tokens { trie, vocabulary: Arc::clone(vocabulary) });
        // Slices speed up masks by less than they add to loading, next to inference on a CPU.
        let mut factory = ParserFactory::new(&tokens, Default::default(), &[]).map_err(failed)?;
        factory.quiet().limits_mut().verbose_errors = false;
        Ok(Self { factory, latest: None })
    }

    /// The grammar whose start rule is `frame`, in Lark's notation, where `call` stands for a call
    /// to any of `tools`. The frame must include the closing markup: a token often spans the end
    /// of the arguments, and a model that is refused it writes on instead.
    pub(super) fn calls(
        &mut self,
        frame: &str,
        tools: &[ToolDefinition],
    ) -> Result<Grammar, ReplyError> {
        if let Some((_, _, grammar)) =
            self.latest.as_ref().filter(|it| it.0 == frame && it.1 == tools)
        {
            return Ok(grammar.clone());
        }
        let mut unchecked = Vec::new();
        let (mut choices, mut rules) = (Vec::new(), String::new());
        for (index, tool) in tools.iter().enumerate() {
            let arguments = self.arguments_rule(tool).unwrap_or_else(|| {
                unchecked.push(tool.name.clone());
                json_rule(json!({ "type": "object" }))
            });
            let head = format!("{BEFORE_NAME}{}{BEFORE_ARGUMENTS}", json!(tool.name));
            choices.push(format!("{} arguments_{index} \"}}\"", json!(head)));
            rules.push_str(&format!("arguments_{index}: {arguments}\n"));
        }
        let lark = format!("start: {frame}\ncall: {}\n{rules}", choices.join(" | "));
        let grammar = Grammar { matcher: self.compile(lark)?, unchecked };
        self.latest = Some((frame.to_owned(), tools.to_vec(), grammar.clone()));
        Ok(grammar)
    }

    /// The most exact grammar for an answer that compiles, and whether it has anything of `schema`.
    pub(super) fn answer(&self, schema: &Value) -> Result<(Grammar, bool), ReplyError> {
        let compile = |schema| self.compile(format!("start: {}", json_rule(schema)));
        let mut details = Detail::ALL.into_iter();
        let exact = details.find_map(|it| compile(schema::simplify_output(schema, it)).ok());
        let is_guided = exact.is_some();
        let matcher = exact.map_or_else(|| compile(json!({})), Ok)?;
        Ok((Grammar { matcher, unchecked: Vec::new() }, is_guided))
    }

    /// The most exact rule for the arguments of `tool` that compiles.
    fn arguments_rule(&self, tool: &ToolDefinition) -> Option<String> {
        Detail::ALL
            .into_iter()
            .map(|detail| json_rule(schema::simplify(tool, detail)))
            .find(|rule| self.compile(format!("start: {rule}")).is_ok())
    }

    fn compile(&self, lark: String) -> Result<Matcher, ReplyError> {
        let matcher = Matcher::new(self.factory.create_parser(TopLevelGrammar::from_lark(lark)));
        matcher.get_error().map_or(Ok(matcher), |error| Err(failed(error)))
    }
}

impl Grammar {
    pub(super) fn is_complete(&self) -> bool {
        self.matcher.is_stopped() && !self.matcher.is_error()
    }

    /// The next tokens, where there is no choice. Reading them at once beats generating each.
    pub(super) fn forced(&mut self) -> Vec<Token> {
        self.matcher.compute_ff_tokens()
    }

    pub(super) fn allowed(&mut self) -> Result<SimpleVob, ReplyError> {
        self.matcher.compute_mask().map_err(failed)
    }

    pub(super) fn advance(&mut self, token: Token) -> Result<(), ReplyError> {
        self.matcher.consume_token(token).map_err(failed)
    }
}

impl TokenizerEnv for Tokens {
    fn tok_trie(&self) -> &TokTrie {
        &self.trie
    }

    fn tokenize_bytes(&self, bytes: &[u8]) -> Vec<Token> {
        self.trie.tokenize_with_greedy_fallback(bytes, |text| match text.strip_suffix(CALL_END) {
            Some(text) => {
                self.vocabulary.tokenize(&[Segment::Plain(text), Segment::Template(CALL_END)])
            }
            None => self.vocabulary.tokenize_plain(text),
        })
    }
}

/// Spacing is fixed, so a model cannot stall on blanks, and a call in the history is spelled as it
/// was written, which keeps the KV cache valid.
fn json_rule(mut schema: Value) -> String {
    schema["x-guidance"] = json!({
        "item_separator": ", ",
        "key_separator": ": ",
        "whitespace_flexible": false,
        "coerce_one_of": true,
        "lenient": true,
    });
    format!("%json {schema}")
}

fn failed(error: impl Display) -> ReplyError {
    ReplyError::Grammar(error.to_string().lines().next().unwrap_or_default().to_owned())
}
