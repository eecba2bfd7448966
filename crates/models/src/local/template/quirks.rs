//! What a template would drop or garble, found by rendering a few short chats when it is loaded.

use minijinja::Error;
use serde_json::{Value, json};

use super::{Chat, ChatTemplate, message, refusal};
use crate::markup::THINK;

const TURN_START: &str = "<|im_start|>";
const TURN_END: &str = "<|im_end|>";

#[derive(Default)]
pub(super) struct Quirks {
    pub(super) system: SystemPlace,
    /// What stands for no tools: none, or an empty list for a template that always goes over them.
    pub(super) no_tools: Value,
    /// Whether each of the assistant's messages must have reasoning, even if it is empty.
    pub(super) needs_reasoning: bool,
    /// What comes before a past answer, but is missing at the end of a prompt: gpt-oss's channel.
    answer_header: String,
}

/// Where a system message must stand to reach the prompt.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum SystemPlace {
    #[default]
    Anywhere,
    First,
    Nowhere,
}

impl Quirks {
    /// The error says why no conversation could be held through `template`.
    pub(super) fn of(template: &mut ChatTemplate) -> Result<Self, Error> {
        let [system, question, answer, later, next] = [
            ("system", "Be brief."),
            ("user", "Which way is it?"),
            ("assistant", "Go north."),
            ("system", "Be polite."),
            ("user", "How far is it?"),
        ];
        if text(template, &[question]).is_err() {
            template.quirks.no_tools = json!([]);
        }
        let first = text(template, &[question])?;
        template.quirks.needs_reasoning = text(template, &[question, answer, next]).is_err();
        let whole = text(template, &[question, answer, next])?;
        if ![question, answer, next].iter().all(|(_, words)| whole.contains(words)) {
            return Err(refusal("it leaves messages out of the prompt"));
        }

        let shows = |messages: &[(&str, &str)]| {
            let text = text(template, messages).unwrap_or_default();
            messages.iter().try_fold(&*text, |rest, it| Some(rest.split_once(it.1)?.1)).is_some()
        };
        let has = |messages| text(template, messages).is_ok_and(|it| it.contains(system.1));
        let (short, long) = ([system, question], [system, question, answer, next]);
        let system = if shows(&[system, question, answer, later, next]) {
            SystemPlace::Anywhere
        } else if has(&short) && has(&long) {
            SystemPlace::First
        } else {
            SystemPlace::Nowhere
        };
        let header = whole.split_once(answer.1).and_then(|(it, _)| it.strip_prefix(&first));
        Ok(Self {
            system,
            no_tools: template.quirks.no_tools.clone(),
            needs_reasoning: template.quirks.needs_reasoning,
            answer_header: header.filter(|it| !it.trim().is_empty()).unwrap_or_default().to_owned(),
        })
    }

    /// Completes what the template made of `chat`.
    pub(super) fn mend(&self, mut text: String, chat: &Chat) -> String {
        // With no tools, SmolLM3's template runs the system turn into the user's.
        if let Some(turns) = text.strip_prefix(TURN_START)
            && let Some((first, _)) = turns.split_once(TURN_START)
            && first.starts_with("system\n")
            && !first.contains(TURN_END)
            && turns.contains(TURN_END)
        {
            text.insert_str(TURN_START.len() + first.len(), &format!("{TURN_END}\n"));
        }
        if chat.is_plain && !(chat.thinking && self.answer_header.contains(THINK.end)) {
            text.push_str(&self.answer_header);
        }
        // Some templates open the reasoning whatever they are told.
        if !chat.thinking && text.trim_end().ends_with(THINK.start) {
            let gap = if text.ends_with('\n') { "\n" } else { "" };
            text.extend([gap, THINK.end, gap, gap]);
        }
        text
    }
}

impl SystemPlace {
    pub(super) fn allows(self, index: usize) -> bool {
        self == Self::Anywhere || self == Self::First && index == 0
    }
}

fn text(template: &ChatTemplate, messages: &[(&str, &str)]) -> Result<String, Error> {
    let messages = messages.iter().map(|(role, content)| message(role, content)).collect();
    template.text(&Chat { messages, tools: Vec::new(), thinking: false, is_plain: false })
}
