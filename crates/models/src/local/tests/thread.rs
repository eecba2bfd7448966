//! Stopping, crashing and warming up. The engine is held at a chosen token, so nothing is timed.

use std::sync::{Arc, Barrier, Once};

use countersign::protocol::Message;
use countersign::{Cancellation, Model, ModelRequest};

use super::harness::{WITH_TOOLS, ask, collect, pay, user};
use super::scripted::Scripted;

/// An engine that meets the test at the barrier twice, once it has read `tokens` tokens.
fn pausing_after(tokens: usize) -> (Scripted, Arc<Barrier>) {
    let (barrier, once) = (Arc::new(Barrier::new(2)), Once::new());
    let shared = Arc::clone(&barrier);
    let mut engine = Scripted::saying(WITH_TOOLS, &"x".repeat(100));
    engine.before_token = Arc::new(move |read| {
        if read == tokens {
            once.call_once(|| {
                shared.wait();
                shared.wait();
            });
        }
    });
    (engine, barrier)
}

fn hello() -> ModelRequest {
    ModelRequest::new(vec![user("Hello")], Vec::new())
}

#[test]
fn cancelling_stops_the_reading_and_the_writing() {
    for (tokens, has_written) in [(5, false), (50, true)] {
        let (engine, barrier) = pausing_after(tokens);
        let (cancellation, guard) = Cancellation::new();
        let pieces = engine.model().generate(hello(), cancellation);
        barrier.wait();
        drop(guard);
        barrier.wait();
        let heard = collect(pieces);
        assert_eq!((!heard.text.is_empty(), heard.error), (has_written, None));
        assert_eq!(engine.tokens_read(), tokens);
    }
}

#[test]
fn dropping_the_stream_stops_the_model_and_keeps_what_it_read() {
    let (engine, barrier) = pausing_after(5);
    let model = engine.model();
    let (cancellation, _guard) = Cancellation::new();
    let pieces = model.generate(hello(), cancellation);
    barrier.wait();
    drop(pieces);
    barrier.wait();
    assert_eq!(ask(&model, &hello().messages, &[]).usage.unwrap().cached_input_tokens, Some(5));
}

#[test]
fn a_panic_is_an_error_and_the_next_request_works() {
    let model = Scripted::new(WITH_TOOLS, |prompt| {
        assert!(!prompt.contains("Crash"), "out of cheese");
        "Ok".to_owned()
    })
    .model();
    assert!(ask(&model, &[user("Crash")], &[]).error.unwrap().contains("out of cheese"));
    let heard = ask(&model, &[user("Hi")], &[]);
    assert_eq!((&*heard.text, heard.usage.unwrap().cached_input_tokens), ("Ok", Some(0)));
}

#[test]
fn a_warm_up_reads_all_that_comes_before_the_next_message() {
    let history = vec![user("Hi"), Message::assistant("a", "Yes?")];
    let next = [&history[..], &[user("Pay")]].concat();
    let unknowable = "Pay".len() + "\n".len() + "assistant\n".len() + 2;
    let whole = ask(&Scripted::saying(WITH_TOOLS, "Ok").model(), &next, &[pay()]).new_input();

    // Held just before its last token, which the request then interrupts.
    let (engine, barrier) = pausing_after(whole - unknowable - 1);
    let model = engine.model();
    model.warm_up(&ModelRequest::new(history, vec![pay()]));
    barrier.wait();
    let (cancellation, _guard) = Cancellation::new();
    let pieces = model.generate(ModelRequest::new(next, vec![pay()]), cancellation);
    barrier.wait();
    assert_eq!(collect(pieces).new_input(), unknowable + 1);
}

#[test]
fn a_request_does_not_wait_for_a_warm_up() {
    let (engine, barrier) = pausing_after(5);
    let model = engine.model().reply_limit(1);
    model.warm_up(&ModelRequest::new(Vec::new(), vec![pay()]));
    barrier.wait();
    let (cancellation, _guard) = Cancellation::new();
    let pieces = model.generate(hello(), cancellation);
    barrier.wait();
    let heard = collect(pieces);
    assert_eq!(engine.tokens_read(), 5 + heard.new_input());
}
