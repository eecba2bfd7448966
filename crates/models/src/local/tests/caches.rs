//! The sequences that one model holds in memory for several conversations.

use std::sync::Arc;

use countersign::ModelRequest;
use countersign::protocol::Message;
use tempfile::tempdir;

use super::harness::{PLAIN, WITH_TOOLS, ask, pay, user};
use super::scripted::{PAGE, Scripted};
use crate::{KvCache, LocalModel};

const ANSWER: &str = r#"<tool_call>[{"name": "answer", "arguments": {"text": "Ok"}}]</tool_call>"#;

fn engine(template: &str) -> Scripted {
    let reply = |prompt: &str| if prompt.contains("Functions:") { ANSWER } else { "Ok" }.to_owned();
    Scripted::new(template, reply)
}

fn story(subject: &str) -> Vec<Message> {
    vec![user(&format!("{subject}: a long story. ").repeat(20))]
}

/// Adds a turn to `history`, and returns how many of its prompts' tokens had to be read.
fn turn(model: &LocalModel, history: &mut Vec<Message>) -> usize {
    let heard = ask(model, history, &[pay()]);
    history.extend([Message::assistant("a", heard.text.as_str()), user("More")]);
    heard.new_input()
}

/// Besides each sequence, the test and the model hold the engine.
fn sequences(engine: &Scripted) -> usize {
    Arc::strong_count(&engine.record) - 2
}

#[test]
fn conversations_that_take_turns_read_no_more_than_each_would_alone() {
    for template in [PLAIN, WITH_TOOLS] {
        let (alone, mut history) = (engine(template).model(), story("A"));
        let expected = [(); 3].map(|()| turn(&alone, &mut history));

        for has_threads in [false, true] {
            let (folder, model) = (tempdir().unwrap(), engine(template).model());
            let mut chats = ["A", "B", "C"].map(|name| {
                let thread = model.clone().kv_cache(KvCache::new(folder.path()), &name.into());
                (if has_threads { thread } else { model.clone() }, story(name))
            });
            let mut round = || chats.each_mut().map(|(model, history)| turn(model, history));
            let [first, second, third] = round();
            assert!(first == expected[0] && second == third && second < first - 100);
            assert_eq!([round(), round()], [[expected[1]; 3], [expected[2]; 3]]);
        }
    }
}

#[test]
fn a_new_conversation_reads_nothing_before_its_first_message() {
    let (model, ending) = (engine(WITH_TOOLS).model(), "assistant\n".len() + 3);
    turn(&model, &mut story("A"));
    assert_eq!(turn(&model, &mut vec![user("Bye")]), "Bye".len() + ending);
}

#[test]
fn one_chat_has_one_sequence_for_each_prompt_whatever_it_does() {
    for (template, prompts) in [(PLAIN, 2), (WITH_TOOLS, 1)] {
        let (engine, mut history) = (engine(template), Vec::new());
        let model = engine.model().context_size(4000);
        // Old turns are left out on the way.
        for round in 0..12 {
            model.warm_up(&ModelRequest::new(history.clone(), vec![pay()]));
            history.extend(story("A"));
            ask(&model, &history, &[pay()]);
            ask(&model, &history, &[pay()]);
            if round > 0 {
                *history.last_mut().unwrap() = story("Edited").remove(0);
                ask(&model, &history, &[pay()]);
            }
            history.push(Message::assistant("a", "Ok"));
            assert_eq!(sequences(&engine), prompts);
        }
    }
}

#[test]
fn single_questions_neither_pile_up_nor_push_out_a_conversation() {
    let (engine, mut history) = (engine(WITH_TOOLS), story("A"));
    let model = engine.model();
    let later = [(); 2].map(|()| turn(&model, &mut history))[1];
    for question in 0..20 {
        ask(&model, &[user(&format!("Question {question}"))], &[pay()]);
    }
    assert_eq!(sequences(&engine), 5);
    assert_eq!(turn(&model, &mut history), later);
}

#[test]
fn what_does_not_fit_in_memory_loses_its_end_and_the_oldest_goes_first() {
    let engine = engine(WITH_TOOLS);
    engine.record.lock().token_size = 2 << 20;
    let (model, mut chats) = (engine.model(), ["A", "B", "C"].map(story));
    let whole = turn(&model, &mut chats[0]);
    assert!(whole > 256 + PAGE);
    turn(&model, &mut chats[1]);
    assert_eq!(ask(&model, &story("A"), &[pay()]).new_input(), whole - 256);

    turn(&model, &mut chats[2]);
    assert_eq!(sequences(&engine), 2);
    assert_eq!(ask(&model, &story("A"), &[pay()]).new_input(), whole - 256);
}
