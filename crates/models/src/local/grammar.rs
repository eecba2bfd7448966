//! Grammars that hold a model's calls and answers to their schemas, token by token.

use std::fmt::Display;
use std::sync::Arc;

use countersign::protocol::ToolDefinition;
use llguidance::api::TopLevelGrammar;
use llguidance::toktrie::{SimpleVob, TokEnv, TokRxInfo, TokTrie, TokenizerEnv};
use llguidance::{Matcher, ParserFactory};
use serde_json::{Value, json};

use super::engine::{Segment, Token, TokenKind, Vocabulary};
use super::format::{GEMMA_QUOTE, Syntax, json_rule};
use super::reply_error::ReplyError;
use super::schema::{self, Detail};

/// Builds grammars for one vocabulary.
pub(super) struct Grammars {
    factory: ParserFactory,
    vocabulary: Arc<Vocabulary>,
    /// A chat asks for the same grammar again and again.
    latest: Option<(Syntax, Vec<ToolDefinition>, Grammar)>,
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
            bytes if vocabulary.kind(token) == TokenKind::Text => bytes.to_vec(),
            bytes => [&[TokTrie::SPECIAL_TOKEN_MARKER], bytes].concat(),
        };
        let size = vocabulary.size() as Token;
        let words: Vec<_> = (0..size).map(spell).collect();
        let trie = TokTrie::from(&TokRxInfo::new(size, vocabulary.eos()), &words);
        let tokens: TokEnv = Arc::new(Tokens { trie, vocabulary: Arc::clone(vocabulary) });
        // Slices speed up masks by less than they add to loading, next to inference on a CPU.
        let mut factory = ParserFactory::new(&tokens, Default::default(), &[]).map_err(failed)?;
        factory.quiet().limits_mut().verbose_errors = false;
        Ok(Self { factory, vocabulary: Arc::clone(vocabulary), latest: None })
    }

    /// The grammar of calls to any of `tools`.
    pub(super) fn calls(
        &mut self,
        syntax: &Syntax,
        tools: &[ToolDefinition],
    ) -> Result<Grammar, ReplyError> {
        if let Some((_, _, grammar)) =
            self.latest.as_ref().filter(|it| it.0 == *syntax && it.1 == tools)
        {
            return Ok(grammar.clone());
        }
        let with_tags = |lark: &str| self.with_tags(syntax, lark);
        let quote = format!("quote: {}\n", with_tags(&json!(GEMMA_QUOTE).to_string()));
        let after_name = with_tags(&json!(syntax.around_name[1]).to_string());
        let mut unchecked = Vec::new();
        let (mut choices, mut rules) = (Vec::new(), quote.clone());
        for (index, tool) in tools.iter().enumerate() {
            let name = format!("arguments{index}");
            let rules_for = |schema| syntax.arguments.rules(&name, schema);
            let exact = Detail::ALL
                .into_iter()
                .map(|detail| rules_for(schema::simplify(tool, detail)))
                .find(|rules| self.compile(format!("start: {name}\n{rules}{quote}")).is_ok());
            rules.push_str(&exact.unwrap_or_else(|| {
                unchecked.push(tool.name.clone());
                rules_for(json!({ "type": "object" }))
            }));
            let head = match syntax.tags.contains(&syntax.around_name[1]) {
                true => format!("{} {after_name}", json!(syntax.through_name(&tool.name))),
                false => json!(syntax.head(&tool.name)).to_string(),
            };
            choices.push(format!("{head} {}", with_tags(syntax.rest).replace('@', &name)));
        }
        let (frame, choices) = (with_tags(syntax.frame), choices.join(" | "));
        let matcher = self.compile(format!("start: {frame}\ncall: {choices}\n{rules}"))?;
        let grammar = Grammar { matcher, unchecked };
        self.latest = Some((*syntax, tools.to_vec(), grammar.clone()));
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

    /// `lark`, with tokens in place of the strings that are tags.
    fn with_tags(&self, syntax: &Syntax, lark: &str) -> String {
        let tokens = syntax.tags.iter().filter_map(|it| Some((it, tag(&self.vocabulary, it)?)));
        tokens.fold(lark.to_owned(), |lark, (spelling, token)| {
            lark.replace(&json!(spelling).to_string(), &format!("<[{token}]>"))
        })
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
        self.trie.tokenize_with_greedy_fallback(bytes, |text| self.vocabulary.tokenize_plain(text))
    }
}

/// The marker or control token that is spelled so, if the model has one.
pub(super) fn tag(vocabulary: &Vocabulary, spelling: &str) -> Option<Token> {
    match vocabulary.tokenize(&[Segment::Template(spelling)])[..] {
        [token] if vocabulary.kind(token) != TokenKind::Text => Some(token),
        _ => None,
    }
}

fn failed(error: impl Display) -> ReplyError {
    ReplyError::Grammar(error.to_string().lines().next().unwrap_or_default().to_owned())
}
