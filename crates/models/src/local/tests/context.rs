//! Conversations that outgrow the context.

use countersign::protocol::Message;

use super::super::LocalModel;
use super::harness::{WITH_TOOLS, after_pay, ask, pay, user};
use super::scripted::Scripted;

#[test]
fn the_oldest_turns_go_whole_and_the_system_text_stays() {
    let engine = Scripted::saying(WITH_TOOLS, "Ok");
    let mut history = vec![Message::system("s", "Be kind")];
    for n in 10..40 {
        history.extend(after_pay(&format!(r#"{{"n": {n}}}"#), &format!("Paid {n}"), None));
    }
    history.push(user("Last"));
    let heard = ask(&engine.model().context_size(1000), &history, &[pay()]);

    let prompt = engine.prompt();
    assert!(prompt.contains("Be kind") && prompt.contains("Paid 39") && prompt.contains("Last"));
    let kept = (10..40).filter(|n| prompt.contains(&format!("Paid {n}"))).count();
    assert_eq!(prompt.matches("<tool_call>").count(), kept);
    assert!(heard.notices[0].contains(&format!("the first {} turns", 30 - kept)), "{heard:?}");
    assert!(heard.usage.unwrap().input_tokens.unwrap() <= 750);
}

#[test]
fn most_turns_of_a_full_context_still_use_the_cache() {
    let model = Scripted::saying(WITH_TOOLS, "Ok").model().context_size(1000);
    let (mut history, mut rereads) = (Vec::new(), 0);
    for n in 0..80 {
        history.push(user(&format!("Question {n}")));
        rereads += usize::from(ask(&model, &history, &[]).new_input() > 50);
        history.push(Message::assistant("a", "Ok"));
    }
    assert!((1..=8).contains(&rereads), "{rereads}");
}

#[test]
fn a_huge_result_is_shortened_in_plain_sight() {
    let engine = Scripted::saying(WITH_TOOLS, "Ok");
    let history = after_pay("{}", &"🦀".repeat(250_000), None);
    let heard = ask(&engine.model().context_size(1000), &history, &[pay()]);
    assert_eq!(heard.text, "Ok");
    assert!(
        heard.notices[0].contains("result of pay") && heard.notices[0].contains("of 1000000 bytes")
    );
    assert!(engine.prompt().contains("🦀\n[Shortened: "));
}

#[test]
fn a_long_turn_keeps_its_request_and_its_latest_calls() {
    let engine = Scripted::saying(WITH_TOOLS, "Ok");
    let mut history = vec![user("Pay them all")];
    history.extend((10..40).flat_map(|n| after_pay("{}", &format!("Paid {n}"), None).split_off(1)));
    let heard = ask(&engine.model().context_size(1000), &history, &[pay()]);
    assert!(heard.notices[0].contains("earlier calls"));
    let prompt = engine.prompt();
    assert!(
        prompt.contains("Pay them all")
            && prompt.contains("Paid 39")
            && !prompt.contains("Paid 10")
    );
}

#[test]
fn a_message_that_cannot_fit_is_an_error_and_the_chat_goes_on() {
    let engine = Scripted::saying(WITH_TOOLS, "Ok");
    let model = engine.model().context_size(200);
    let mut history = vec![user(&"x".repeat(500))];
    assert!(ask(&model, &history, &[]).error.unwrap().contains("Send a shorter message"));
    assert_eq!(engine.tokens_read(), 0);

    history.push(user("Hi"));
    assert_eq!(ask(&model, &history, &[]).text, "Ok");
}

#[test]
fn tools_that_cannot_fit_are_an_error() {
    let heard =
        ask(&Scripted::saying(WITH_TOOLS, "Ok").model().context_size(100), &[user("Hi")], &[pay()]);
    assert!(heard.error.unwrap().contains("Offer fewer tools"));
}

#[test]
fn the_default_context_grows_to_hold_many_tools() {
    let model = LocalModel::start("it", Scripted::saying(WITH_TOOLS, "Ok").loaded("it")).unwrap();
    let (long, mut wordy) = ([user(&"x".repeat(9000))], pay());
    assert!(ask(&model, &long, &[pay()]).error.is_some());
    wordy.description = "y".repeat(9000);
    assert_eq!(ask(&model, &long, &[wordy]).text, "Ok");
}

#[test]
fn a_reply_stops_at_the_end_of_the_context() {
    let model = Scripted::saying(WITH_TOOLS, &"x".repeat(500)).model().context_size(100);
    let heard = ask(&model, &[user("Hi")], &[]);
    assert!(heard.notices[0].contains("context of 100 tokens"));
    assert_eq!(heard.usage.unwrap().total_tokens, Some(100));
}
