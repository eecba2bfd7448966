//! What a model writes: reasoning in tags, calls as text, and calls under a grammar.

use countersign::Piece;
use countersign_protocol::ToolDefinition;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::input::{choices, cut, cut_text, phrase};
use crate::local::read_calls;
use crate::markup::{CALL_END, CALL_START, Splitter, THINK};
use crate::raw::Raw;
use crate::reply::Reply;
use crate::utf8::Utf8Decoder;
use crate::{Target, random};

pub(crate) const TARGET: Target = Target { name: "markup", check, sample, words: &WORDS };

const BEFORE_NAME: &str = r#"{"name": "#;
const BEFORE_ARGUMENTS: &str = r#", "arguments": "#;

#[rustfmt::skip]
const WORDS: [&str; 24] = [
    "<think>", "</think>", "<thi", "</", "<", CALL_START, CALL_END, "<tool", "\n", "\n", " ", "\u{a0}",
    "\r\n", "```", "~~~", "Hi", "é", "{", "}", "[", "\"", "\\", BEFORE_NAME, BEFORE_ARGUMENTS,
];

fn sample(rng: &mut Rng) -> Vec<u8> {
    let call = call("pay", &random::object(rng, 2));
    let calls = match rng.usize(..4) {
        0 => call,
        1 => format!("[{call}, {call}]"),
        _ => format!("{CALL_START}\n{call}\n{CALL_END}\n").repeat(rng.usize(..3)),
    };
    let thought = if rng.bool() { "<think>hm</think>" } else { "" };
    format!("{thought}{}\n{calls}", phrase(rng, &WORDS, 3)).into_bytes()
}

fn call(name: &str, arguments: &Value) -> String {
    format!("{BEFORE_NAME}{}{BEFORE_ARGUMENTS}{arguments}}}", json!(name))
}

/// Says whether calls were recovered.
fn check(input: &[u8]) -> bool {
    let mut rng = choices(input);
    let text = &*String::from_utf8_lossy(input);
    let mut decoder = Utf8Decoder::default();
    let tokens = cut(&mut rng, input).into_iter().chain([&b"."[..]]);
    assert_eq!(String::from_iter(tokens.map(|token| decoder.push(token))), format!("{text}."));

    let chunks = cut_text(&mut rng, text);
    for thinking in [false, true] {
        let (reasoning, answer) = parts(text, thinking);
        assert_eq!(split(thinking, &chunks), pieces(reasoning, answer.trim()));
    }
    calls_are_read(&mut rng, text, &chunks);
    calls_are_recovered(text, &chunks)
}

/// The reasoning and the answer, as read with the whole text at hand.
fn parts(text: &str, thinking: bool) -> (&str, &str) {
    let opened = if thinking { Some(text) } else { text.trim_start().strip_prefix("<think>") };
    let Some(opened) = opened else { return ("", if text.trim().is_empty() { "" } else { text }) };
    let (reasoning, answer) = opened.split_once("</think>").unwrap_or((opened, ""));
    (reasoning.trim(), answer.trim_start())
}

fn pieces(reasoning: &str, answer: &str) -> Vec<Piece> {
    joined([Piece::Reasoning(reasoning.into()), Piece::Text(answer.into())])
}

/// With neighbours of one kind as one piece, and no empty text.
fn joined(pieces: impl IntoIterator<Item = Piece>) -> Vec<Piece> {
    let mut joined = Vec::new();
    for piece in pieces {
        match (joined.last_mut(), piece) {
            (_, Piece::Text(text) | Piece::Reasoning(text)) if text.is_empty() => {}
            (Some(Piece::Text(text)), Piece::Text(more))
            | (Some(Piece::Reasoning(text)), Piece::Reasoning(more))
            | (Some(Piece::Arguments(text)), Piece::Arguments(more)) => text.push_str(&more),
            (_, piece) => joined.push(piece),
        }
    }
    joined
}

fn split(thinking: bool, chunks: &[String]) -> Vec<Piece> {
    let (mut splitter, mut pieces) = (Splitter::new(THINK, thinking), Vec::new());
    chunks.iter().for_each(|chunk| splitter.push(chunk, &mut |piece| pieces.push(piece)));
    splitter.flush(&mut |piece| pieces.push(piece));
    joined(pieces)
}

fn calls_are_read(rng: &mut Rng, text: &str, chunks: &[String]) {
    let read = |name, chunks: &[String]| joined(read_calls(name, chunks));
    assert_eq!(read("pay", chunks), read("pay", &[text.to_owned()]));

    // No name and no argument can be taken for the markup around it.
    let arguments = json!({"name": text, "arguments": {text: [{}]}});
    let written = format!("[{0}, {0}]{CALL_END}", call(text, &arguments));
    let one = [Piece::Call(text.into()), Piece::Arguments(arguments.to_string())];
    assert_eq!(read(text, &cut_text(rng, &written)), [one.clone(), one].concat());
}

fn calls_are_recovered(text: &str, chunks: &[String]) -> bool {
    let tools = [ToolDefinition::new("pay", "Pays")];
    let reply = |recovers, chunks: &[String]| {
        let mut reply = Reply::new(&tools, recovers);
        for chunk in chunks {
            let message = json!({ "content": chunk }).to_string();
            reply.words(&Raw::split(&message).expect("it is JSON").0.members());
        }
        reply.finish("model", 0);
        joined(reply.drain().into_iter().filter(|piece| !matches!(piece, Piece::Notice(_))))
    };
    let (reasoning, answer) = parts(text, false);
    let as_written = pieces(reasoning, answer);
    assert_eq!(reply(false, chunks), as_written);

    let recovered = reply(true, chunks);
    assert_eq!(recovered, reply(true, &[text.to_owned()]));
    let Some(first) = recovered.iter().position(|piece| matches!(piece, Piece::Call(_))) else {
        assert_eq!(recovered, as_written);
        return false;
    };
    let words = match recovered[..first].last() {
        Some(Piece::Text(words)) => words,
        _ => "",
    };
    let markup = answer.strip_prefix(words).expect("the words are the answer's start").trim();
    assert!(words.is_empty() || words.ends_with('\n'), "a call began within a line");
    if markup.starts_with(CALL_START) {
        assert!(markup.ends_with(CALL_END), "words after the calls were lost");
    } else {
        assert!(words.is_empty() && Raw::split(markup).is_some_and(|(_, rest)| rest.is_empty()));
        let is_unknown = |piece: &Piece| matches!(piece, Piece::Call(name) if name != "pay");
        assert!(!recovered.iter().any(is_unknown), "bare JSON called a tool that is not offered");
    }
    true
}
