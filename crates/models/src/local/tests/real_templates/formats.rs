//! Calls and conversations on real templates, with a scripted engine.

use countersign::protocol::message::{AssistantMessage, FunctionCall, ToolMessage};
use countersign::protocol::{Message, ToolCall, ToolDefinition};
use serde_json::{Value, json};

use super::templates;
use crate::LocalModel;
use crate::local::tests::harness::{ask, pay, user};
use crate::local::tests::scripted::{Scripted, spell};

const CHATML: &str = "<|im_start|>assistant\n";

/// A template, the end of its prompt, and the start of a call.
const FAMILIES: [(&str, &str, &str); 17] = [
    ("HuggingFaceTB-SmolLM3-3B", "</think>\n", "<tool_call>"),
    ("Qwen-Qwen2.5-7B-Instruct", CHATML, "<tool_call>"),
    ("Qwen-Qwen3-0.6B", "</think>\n\n", "<tool_call>"),
    ("NousResearch-Hermes-3-Llama-3.1-8B-tool_use", CHATML, "<tool_call>"),
    ("ibm-granite-granite-4.0", "assistant<|end_of_role|>", "<tool_call>"),
    ("Qwen3-Coder", CHATML, "<tool_call>"),
    ("Qwen3.5-4B", "</think>\n\n", "<tool_call>"),
    ("meta-llama-Llama-3.1-8B-Instruct", "assistant<|end_header_id|>\n\n", "{\"name\": \""),
    ("meta-llama-Llama-3.2-3B-Instruct", "assistant<|end_header_id|>\n\n", "{\"name\": \""),
    ("google-gemma-4-31B-it", "<channel|>", "<|tool_call>"),
    ("LFM2-8B-A1B", CHATML, "<|tool_call_start|>"),
    ("LFM2.5-Instruct", CHATML, "<|tool_call_start|>"),
    ("LFM2.5-8B-A1B", CHATML, "<|tool_call_start|>"),
    ("mistralai-Mistral-Nemo-Instruct-2407", "[/INST]", "[TOOL_CALLS]"),
    ("Mistral-Small-3.2-24B-Instruct-2506", "[/INST]", "[TOOL_CALLS]"),
    ("mistralai-Ministral-3-14B-Reasoning-2512", "[/INST]", "[TOOL_CALLS]"),
    ("unsloth-mistral-Devstral-Small-2507", "[/INST]", "[TOOL_CALLS]"),
];

fn note() -> ToolDefinition {
    let typed = |name: &str| json!({ "type": name, "description": "Any" });
    ToolDefinition::new("note", "Takes a note").parameters(json!({
        "type": "object",
        "properties": {
            "skipped": typed("string"),
            "text": typed("string"),
            "digits": typed("string"),
            "empty": typed("string"),
            "dc:n": typed("integer"),
            "ratio": typed("number"),
            "on": typed("boolean"),
            "mood": { "type": "string", "description": "Any", "enum": ["it's", "it's ok"] },
            "list": { "type": "array", "description": "Any", "items": { "type": "string" } },
            "box": {
                "type": "object",
                "description": "Any",
                "properties": { "at": typed("number"), "none": typed("null"), "on": typed("boolean") },
            },
        },
        "required": ["text"],
    }))
}

/// A request, these calls, and their results.
fn after(calls: &[(&str, &Value)]) -> Vec<Message> {
    let call = |(at, (name, arguments)): (usize, &(&str, &Value))| {
        ToolCall::new(at.to_string(), FunctionCall::new(*name, arguments.to_string()))
    };
    let assistant = AssistantMessage::new("a");
    let assistant = assistant.tool_calls(calls.iter().enumerate().map(call).collect::<Vec<_>>());
    let result = |at: usize| ToolMessage::new("t", at.to_string(), format!("Outcome {at}"));
    let start = [Message::system("s", "Be kind"), user("Write"), Message::Assistant(assistant)];
    start.into_iter().chain((0..calls.len()).map(result).map(Message::Tool)).collect()
}

/// All that the model reads for `history`.
fn read(template: &str, history: &[Message], tools: &[ToolDefinition]) -> Result<String, String> {
    let engine = Scripted::saying(template, "");
    let model = LocalModel::start("m", engine.loaded("m")).map_err(|error| error.to_string())?;
    let heard = ask(&model.context_size(8192).reply_limit(1), history, tools);
    let read = String::from_utf8_lossy(&spell(&engine.record.lock().read)).into_owned();
    heard.error.map_or(Ok(read), Err)
}

#[test]
fn a_call_survives_rendering_the_grammar_and_reading_back() {
    let Some(templates) = templates() else { return };
    let arguments = json!({
        "text": " It's \"é\" \\n 🦀\n</b>, {a: [1]})\n\t</parameter \n",
        "digits": "007",
        "empty": "",
        "dc:n": -12,
        "ratio": 2.5e-7,
        "on": true,
        "mood": "it's",
        "list": ["a, b", "", "]'\""],
        "box": { "at": 0.5, "none": null, "on": false },
    });
    for (name, reply_start, call_start) in FAMILIES {
        let history = after(&[("note", &arguments)]);
        let prompt = read(&templates[name], &history, &[pay(), note()]).unwrap();
        let written = &prompt[prompt.rfind(call_start).expect(name)..];
        let engine = Scripted { reply_start, ..Scripted::saying(&templates[name], written) };
        let heard = ask(&engine.model(), &history[..2], &[pay(), note()]);
        let calls: Vec<_> = heard.calls.iter().filter_map(|it| it.strip_prefix("note ")).collect();
        let read_back = serde_json::from_str::<Value>(&calls.concat()).ok();
        assert_eq!(read_back.as_ref(), Some(&arguments), "{name}: {heard:?} from {written}");
        assert_eq!((&*heard.text, heard.notices.len()), ("", 0), "{name}: {heard:?}");
    }
}

#[test]
fn every_format_keeps_a_numbers_digits_and_takes_calls_in_a_row() {
    let Some(templates) = templates() else { return };
    let (first, second) = (json!({ "n": 1111 }), json!({ "n": 2 }));
    let exact = "123456789012345678901234567890";
    for (name, reply_start, call_start) in FAMILIES {
        let history = after(&[("pay", &first), ("pay", &second)]);
        let prompt = read(&templates[name], &history, &[pay()]).unwrap();
        let at = prompt[..prompt.find("1111").expect(name)].rfind(call_start).expect(name);
        let written = prompt[at..].replace("1111", exact);
        let engine = Scripted { reply_start, ..Scripted::saying(&templates[name], &written) };
        let heard = ask(&engine.model(), &history[..2], &[pay()]);
        let expected = [format!(r#"pay {{"n": {exact}}}"#), r#"pay {"n": 2}"#.to_owned()];
        let count = if name.contains("meta-llama") { 1 } else { 2 };
        assert_eq!(heard.calls, expected[..count], "{name}: {heard:?} from {written}");
    }
}

#[test]
fn a_template_shows_the_whole_conversation_or_is_refused_on_loading() {
    let Some(templates) = templates() else { return };
    let mut history = after(&[("pay", &json!({ "n": 1111 })), ("pay", &json!({ "n": 2222 }))]);
    history.splice(1..1, [user("Earlier"), Message::assistant("b", "Reply")]);
    let words = ["Be kind", "Earlier", "Write", "Pays", "1111", "2222", "Outcome 0", "Outcome 1"];
    let (mut refused, mut faults) = (Vec::new(), Vec::new());
    for (name, template) in &templates {
        match read(template, &history, &[pay()]) {
            Ok(prompt) => {
                let missing = words.iter().filter(|words| !prompt.contains(**words));
                faults.extend(missing.map(|words| format!("{name} lacks {words}")));
            }
            Err(error) if error.contains("its chat template (") => refused.push((name, error)),
            Err(error) => faults.push(format!("{name}: {error}")),
        }
    }
    // These are for speech or translation, or need variables that only their maker's server sets.
    let unusable = ["-tts", "-ASR", "translate", "firefunction"];
    refused.retain(|(name, _)| !unusable.iter().any(|it| name.contains(it)));
    assert!(faults.is_empty() && refused.is_empty(), "{faults:#?} {refused:#?}");
}

#[test]
fn a_coached_model_is_led_past_the_header_of_its_answer() {
    let Some(templates) = templates() else { return };
    let prompt = read(&templates["openai-gpt-oss-120b"], &[user("Hi")], &[]).unwrap();
    assert!(prompt.ends_with("<|start|>assistant<|channel|>final<|message|>"), "{prompt}");
}

#[test]
fn gemmas_thoughts_are_reasoning() {
    let Some(templates) = templates() else { return };
    let engine =
        Scripted::saying(&templates["google-gemma-4-31B-it"], "<|channel>thought\nhm<channel|>Hi");
    let engine = Scripted { reply_start: "<|turn>model\n", ..engine };
    let heard = ask(&engine.model().thinking(true), &[user("Hello")], &[]);
    assert_eq!((&*heard.reasoning, &*heard.text), ("hm", "Hi"));
}

#[test]
fn json_from_llama_that_names_no_tool_is_an_answer() {
    let Some(templates) = templates() else { return };
    let (name, reply_start, _) = FAMILIES[7];
    let answer = r#"{"name": "paula"}"#;
    let engine = Scripted { reply_start, ..Scripted::saying(&templates[name], answer) };
    let heard = ask(&engine.model(), &[user("Who?")], &[pay()]);
    assert_eq!((&*heard.text, heard.calls.len()), (answer, 0));
}
