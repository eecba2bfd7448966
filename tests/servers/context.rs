//! Conversations that outgrow a server's context.

use countersign::Tool;
use serde_json::json;

use crate::harness::*;
use crate::mock::{Mock, Response};

/// About that many tokens.
fn words(tokens: usize) -> String {
    "the ".repeat(tokens)
}

#[tokio::test]
async fn a_prompt_that_the_server_cut_is_warned_of() {
    for (read, is_cut) in [(2050, true), (8192, true), (8500, false), (11_000, false)] {
        let mock = Mock::playing([Response::lines([json!({ "content": "Hi" })]).done(read)]);
        let mut chat = Chat::new(ollama(&mock).context_size(16_384));
        assert_eq!(chat.send(words(9000)).await.text(), "Hi");
        let warning = format!("cut the prompt: it read {read} tokens of about 9000");
        assert_eq!(chat.notices().contains(&warning), is_cut, "{read}");
    }
}

#[tokio::test]
async fn the_oldest_turns_go_and_the_person_is_told() {
    let mock = Mock::answering(|_| Response::words(&["Hi"]));
    let mut chat = Chat::new(openai(&mock).context_size(1000));
    chat.send(words(500)).await;
    assert_eq!(chat.notices(), "");
    chat.send(words(400)).await;
    assert_eq!(mock.body(1)["messages"], json!([{ "role": "user", "content": words(400) }]));
    assert_says(&chat.notices(), "no longer sees the first turn");
}

#[tokio::test]
async fn a_smaller_context_is_learnt_from_one_refusal() {
    let mock = Mock::answering(|request| match request.body["messages"].to_string().len() / 4 {
        ..1000 => Response::words(&["Hi"]),
        _ => Response::error(400, "This model's maximum context length is 1000 tokens."),
    });
    let mut chat = Chat::new(openai(&mock));
    for _ in 0..4 {
        assert_eq!(chat.send(words(600)).await.text(), "Hi");
    }
    assert_eq!(mock.requests().len(), 5);
    assert_says(&chat.notices(), "no longer sees the first 3 turns");
    assert_says(&failure(&chat.send(words(2000)).await), "Send a shorter message");
}

#[tokio::test]
async fn each_servers_words_for_a_prompt_that_is_too_long_are_understood() {
    for said in [
        "the prompt is longer than the context length currently available to the model",
        "request (1210 tokens) exceeds the available context size (1000 tokens)",
        "input (1210 tokens) is larger than the max context size (1000 tokens). skipping",
        "prompt is too long: 1210 tokens > 1000 maximum",
        "The input token count (1210) exceeds the maximum number of tokens allowed (1000).",
        "Input is too long for requested model.",
        "This model's maximum prompt length is 1000 but the request contains 1210 tokens.",
        "Please reduce the length of the messages or completion.",
        "Prompt contains 1210 tokens, too large for model with 1000 maximum context length",
        "Your request exceeded model token limit: 1000 (requested: 1210)",
        "prompt token count of 1210 exceeds the limit of 1000",
        "Range of input length should be [1, 1000]",
        "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 1000.",
    ] {
        let hi = || Response::words(&["Hi"]);
        let mock = Mock::playing([hi(), Response::error(400, said), hi()]);
        let chat = Chat::new(openai(&mock));
        chat.send(words(600)).await;
        assert_eq!(chat.send(words(600)).await.text(), "Hi", "{said}");
        assert_eq!(mock.body(2)["messages"].as_array().unwrap().len(), 1, "{said}");
    }
}

#[tokio::test]
async fn a_prompt_that_is_larger_than_a_minutes_allowance_is_trimmed_and_not_waited_on() {
    let said = "Request too large for model `small` on tokens per minute (TPM): Limit 1000";
    for status in [413, 429] {
        let hi = || Response::words(&["Hi"]);
        let mock = Mock::playing([hi(), Response::error(status, said), hi()]);
        let chat = Chat::new(openai(&mock));
        chat.send(words(600)).await;
        assert_eq!(chat.send(words(600)).await.text(), "Hi");
        assert_eq!(mock.body(2)["messages"].as_array().unwrap().len(), 1);
    }
}

#[tokio::test]
async fn what_a_refusal_taught_fails_no_message_that_the_server_takes() {
    let mock = Mock::answering(|request| match request.body["messages"].to_string().len() / 4 {
        ..1000 => Response::words(&["Hi"]),
        _ => Response::error(400, "The input exceeds the context length"),
    });
    let chat = Chat::new(openai(&mock));
    for tokens in [500, 500, 100, 950] {
        assert_eq!(chat.send(words(tokens)).await.text(), "Hi", "{tokens}");
    }
}

#[tokio::test]
async fn a_larger_context_is_learnt_from_the_list_of_models() {
    let list = Response::raw(200, r#"{"data":[{"id":"small","max_model_len":131072}]}"#);
    let mock = Mock::playing([list, Response::words(&["Hi"])]);
    assert_eq!(Chat::new(openai(&mock)).send(words(40_000)).await.text(), "Hi");
}

#[tokio::test]
async fn ollamas_default_context_grows_for_tools_that_would_fill_it() {
    for (tokens, size) in [(3000, 8192), (7800, 16_384), (20_000, 32_768)] {
        let mock =
            Mock::playing([Response::lines([json!({ "content": "Hi" })]).done(tokens as u64)]);
        let tool = Tool::manual("search", words(tokens), json!({"type": "object"}));
        assert_eq!(Chat::with_tools(ollama(&mock), [tool]).send("Hello").await.text(), "Hi");
        assert_eq!(mock.body(0)["options"]["num_ctx"], size);
    }
}

#[tokio::test]
async fn a_huge_result_is_shortened_for_the_server_and_kept_whole() {
    let calling = Response::deltas([call(json!({}), "look", "{}")], "tool_calls");
    let mock = Mock::playing([calling, Response::words(&["Seen"])]);
    let look = Tool::from_schema("look", "Looks", json!({}), |_, _| async { Ok(words(50_000)) });
    let mut chat = Chat::with_tools(openai(&mock).context_size(1000), [look]);
    let turn = chat.send("Look").await;
    assert_eq!(turn.calls()[0].result, Some(words(50_000)));

    let sent = mock.body(1)["messages"][2]["content"].as_str().unwrap().to_owned();
    assert!(sent.len() < 3000 && sent.ends_with("more bytes are not shown.]"), "{sent}");
    assert_says(&chat.notices(), "The result of look is too long");
}
