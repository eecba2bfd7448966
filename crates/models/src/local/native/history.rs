//! A conversation as a template that knows tools takes it, with whatever it would drop written in.

use countersign::protocol::ToolDefinition;
use serde_json::{Value, json};

use crate::local::engine::Vocabulary;
use crate::local::format::{FORMATS, Format, Writer};
use crate::local::grammar::tag;
use crate::local::order;
use crate::local::template::{Chat, ChatTemplate, message};
use crate::local::transcript::{Call, Outcome, Step, Turn};
use crate::roles::join;

const SYSTEM: &str = "Be brief.";
const DESCRIPTION: &str = "Shows that tools are listed";
const RESULTS: [&str; 2] = ["First result", "Second result"];

/// A model's format, and what its template needs help with.
pub(in crate::local) struct History {
    pub(in crate::local) format: &'static Format,
    write_calls: Option<Writer>,
    write_tools: Option<Writer>,
    around_result: [&'static str; 2],
    result_role: &'static str,
    /// Whether each call needs a message of its own.
    splits_calls: bool,
    /// Whether words beside calls would end the assistant's turn.
    drops_words: bool,
    /// Whether the system text must be part of the first request.
    moves_system: bool,
}

impl History {
    /// Finds the format by what `template` renders. There is none unless the system text, the
    /// tools, the calls and their results can all be made to reach the prompt.
    pub(in crate::local) fn probe(
        template: &ChatTemplate,
        vocabulary: &Vocabulary,
    ) -> Option<Self> {
        let (one, two) = (&RESULTS[..1], &RESULTS[..]);
        let text = Self::unaided(FORMATS[0]).render(template, "", one);
        let signs: String = text.split_whitespace().collect();
        let format = FORMATS.into_iter().find(|format| {
            let mut tags = format.syntax.tags.iter().chain([&format.opener]);
            format.signs.iter().any(|sign| signs.contains(sign))
                && tags.all(|spelling| tag(vocabulary, spelling).is_some())
        })?;

        let mut history = Self::unaided(format);
        let call = [json!({ "name": "probe", "arguments": arguments() })];
        history.write_calls = format.write_calls.filter(|write| !text.contains(&write(&call)));
        history.write_tools = format.write_tools.filter(|_| !text.contains(DESCRIPTION));
        let shows = |it: &Self, results, words| it.render(template, "", results).contains(words);
        if !shows(&history, one, RESULTS[0]) {
            history.result_role = "user";
        }
        if !text.contains("Paris") && !shows(&history, one, format.around_result[0].trim()) {
            history.around_result = format.around_result;
        }
        history.moves_system = !shows(&history, one, SYSTEM);
        history.splits_calls = history.render(template, "", two).matches("Paris").count() < 2;
        let [bare, worded] = ["", "One moment."].map(|words| history.render(template, words, one));
        history.drops_words = bare.rsplit(RESULTS[0]).next() != worded.rsplit(RESULTS[0]).next();

        let text = history.render(template, "", two);
        let needed = [SYSTEM, DESCRIPTION, "Paris", RESULTS[0], RESULTS[1]];
        needed.iter().all(|words| text.contains(words)).then_some(history)
    }

    fn unaided(format: &'static Format) -> Self {
        Self {
            format,
            write_calls: None,
            write_tools: None,
            around_result: ["", ""],
            result_role: "tool",
            splits_calls: false,
            drops_words: false,
            moves_system: false,
        }
    }

    /// What `template` makes of `words` and a call for each of `results`. Nothing, if it refuses.
    fn render(&self, template: &ChatTemplate, words: &str, results: &[&str]) -> String {
        let call = |result: &&str| Call {
            name: "probe".to_owned(),
            arguments: arguments(),
            result: (*result).to_owned(),
            outcome: Outcome::Done,
            denial_reason: None,
            edit: None,
        };
        let calls = results.iter().map(call).collect();
        let step = Step { text: words.to_owned(), calls, ..Step::default() };
        let turn = Turn { request: Some("Hello".to_owned()), steps: vec![step] };
        let place = json!({ "place": { "type": "string", "description": "Where" } });
        let schema = json!({ "type": "object", "properties": place, "required": ["place"] });
        let tool = ToolDefinition::new("probe", DESCRIPTION).parameters(schema);
        template.text(&self.chat(template, SYSTEM, &[turn], &[tool])).unwrap_or_default()
    }

    pub(super) fn chat(
        &self,
        template: &ChatTemplate,
        system: &str,
        turns: &[Turn],
        tools: &[ToolDefinition],
    ) -> Chat {
        let messages = self.messages(system, turns);
        let mut chat = template.chat(messages, tools.iter().map(describe).collect());
        // Only now that outside text is harmless may markup be put around it.
        if let Some(write) = self.write_tools.filter(|_| !tools.is_empty()) {
            if system.is_empty() {
                chat.messages.insert(0, message("system", ""));
            }
            chat.messages[0]["content"] =
                join(content(&chat.messages[0]), &write(&chat.tools)).into();
        }
        chat.messages.iter_mut().for_each(|message| self.mark_up(message));
        if self.moves_system {
            chat.messages = order::alternating(&chat.messages, false);
        }
        chat
    }

    fn messages(&self, system: &str, turns: &[Turn]) -> Vec<Value> {
        let mut messages = Vec::from_iter((!system.is_empty()).then(|| message("system", system)));
        // Mistral's templates insist on nine letters and digits.
        let mut ids = (1..).map(|number| format!("call{number:05}"));
        for turn in turns {
            messages.extend(turn.request.iter().map(|text| message("user", text)));
            for step in &turn.steps {
                let has_words = step.calls.is_empty() || !self.drops_words;
                let mut assistant = message("assistant", if has_words { &step.text } else { "" });
                if !step.reasoning.is_empty() {
                    assistant["reasoning_content"] = step.reasoning.as_str().into();
                }
                if step.calls.is_empty() {
                    messages.push(assistant);
                    continue;
                }
                let calls: Vec<_> = step.calls.iter().zip(&mut ids).collect();
                for calls in calls.chunks(if self.splits_calls { 1 } else { calls.len() }) {
                    assistant["tool_calls"] = calls.iter().map(tool_call).collect();
                    messages.push(assistant);
                    messages.extend(calls.iter().map(result));
                    assistant = message("assistant", "");
                }
            }
        }
        messages
    }

    fn mark_up(&self, message: &mut Value) {
        if message["role"] == "tool" {
            let [before, after] = self.around_result;
            message["content"] = format!("{before}{}{after}", content(message)).into();
            message["role"] = self.result_role.into();
        } else if let Some(write) = self.write_calls
            && let Some(Value::Array(calls)) =
                message.as_object_mut().and_then(|it| it.remove("tool_calls"))
        {
            let calls: Vec<_> = calls.into_iter().map(|mut it| it["function"].take()).collect();
            let gap = if content(message).is_empty() { "" } else { "\n" };
            message["content"] = format!("{}{gap}{}", content(message), write(&calls)).into();
        }
    }
}

fn arguments() -> Value {
    json!({ "place": "Paris" })
}

fn content(message: &Value) -> &str {
    message["content"].as_str().unwrap_or_default()
}

fn tool_call((call, id): &(&Call, String)) -> Value {
    let function = json!({ "name": call.name, "arguments": call.arguments });
    json!({ "id": id, "type": "function", "function": function })
}

fn result((call, id): &(&Call, String)) -> Value {
    json!({ "role": "tool", "name": call.name, "tool_call_id": id, "content": call.result })
}

fn describe(tool: &ToolDefinition) -> Value {
    let no_parameters = || json!({ "type": "object", "properties": {} });
    let parameters = tool.parameters.clone().unwrap_or_else(no_parameters);
    let function =
        json!({ "name": tool.name, "description": tool.description, "parameters": parameters });
    json!({ "type": "function", "function": function })
}
