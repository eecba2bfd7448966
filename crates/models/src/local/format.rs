//! The forms in which families of models write their calls, one entry for each.

mod fields;
mod json;
mod literal;
mod rules;
mod writers;
mod xml;

use serde_json::Value;

use crate::markup::{CALL_END, CALL_START, ReasoningTags, THINK};

pub(super) use json::rule as json_rule;

/// How a family's calls are recognised, rendered, constrained and read.
pub(super) struct Format {
    /// A template is this family's if any of these is in what it makes of a call to `probe`, blanks
    /// aside. A template that shows no calls is known by its other words.
    pub(super) signs: &'static [&'static str],
    /// The token after which the model writes a call.
    pub(super) opener: &'static str,
    /// Whether a reply may also be a call with no opener before it.
    pub(super) may_skip_opener: bool,
    /// Whether a further call follows another opener.
    pub(super) repeats_opener: bool,
    pub(super) syntax: Syntax,
    pub(super) reasoning: ReasoningTags,
    /// Spells past calls, for a template that would leave them out or spell them otherwise.
    pub(super) write_calls: Option<Writer>,
    /// Lists the tools in the system text, for a template that would leave them out.
    pub(super) write_tools: Option<Writer>,
    /// What surrounds a result, for a template that knows nothing of calls.
    pub(super) around_result: [&'static str; 2],
    pub(super) steering: Option<Steering>,
}

/// Help in choosing between a call and words, for a family that was measured to need it. Each
/// figure is the lead that the call's opener needs over the likeliest word, in logits.
///
/// A steered model answers a request that needs no call under a prompt with no tools, and its
/// words after a call that did not succeed begin with an admission. Left alone, SmolLM3 refuses
/// whatever its tools cannot do, such as to name a capital, and reports a declined call as done.
#[derive(Clone, Copy)]
pub(super) struct Steering {
    /// At the start of a turn, where a lone tool that is only near the subject tempts it. Each
    /// doubling of the tools takes one off: one is likelier to fit, and it is slower to call any.
    pub(super) first_call: f32,
    /// The least that this comes to.
    pub(super) first_call_of_many: f32,
    /// A first call with less than this to spare must pay out of it for its [`Doubt`](super::doubt::Doubt).
    pub(super) beyond_doubt: f32,
    /// After the turn's first failure, where it would explain the mistake instead of mending it.
    pub(super) retry: f32,
    /// Goes before the system text, in the prompt with tools.
    pub(super) guidance: &'static str,
}

pub(super) type Writer = fn(&[Value]) -> String;

/// The text of calls, from which their grammar and their reader follow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Syntax {
    /// All that follows the opener, in Lark's notation, where `call` is a call to any tool. It must
    /// include the closing markup: a token often spans the end of the arguments, and a model that
    /// is refused it writes on instead.
    pub(super) frame: &'static str,
    /// The text before and after a tool's name.
    pub(super) around_name: [&'static str; 2],
    /// The rest of a call, in Lark's notation, where `@` is the arguments.
    pub(super) rest: &'static str,
    pub(super) arguments: Arguments,
    /// Those of the strings above that are tokens of their own.
    pub(super) tags: &'static [&'static str],
}

/// How arguments are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arguments {
    /// `{"key": "value"}`
    Json,
    /// `<parameter=key>`, the bare value, and `</parameter>`, each on its own line.
    Xml,
    /// `key="value", n=5)`
    Python,
    /// `key:<|"|>value<|"|>,n:5}`
    Gemma,
}

/// Turns the arguments of one call into JSON as they are written. The grammar guarantees their form.
pub(super) trait ArgumentReader {
    /// Appends to `json`, and returns whether the arguments are complete. Until then, the JSON
    /// is unfinished.
    fn push(&mut self, symbol: Symbol, json: &mut String) -> bool;

    fn is_in_string(&self) -> bool {
        false
    }
}

/// What a model wrote. Text that spells a tag is still text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Symbol {
    Text(char),
    Tag,
}

/// The first whose sign a template shows is its format.
pub(super) const FORMATS: [&Format; 9] = [
    &SMOLLM3,
    &QWEN_XML,
    &HERMES,
    &LLAMA_3,
    &GEMMA_4,
    &LFM2,
    &MISTRAL,
    &MISTRAL_WITH_IDS,
    &MISTRAL_LIST,
];

pub(super) const GEMMA_QUOTE: &str = "<|\"|>";

const BASE: Format = Format {
    signs: &[],
    opener: CALL_START,
    may_skip_opener: false,
    repeats_opener: true,
    syntax: NAMED_JSON,
    reasoning: THINK,
    write_calls: None,
    write_tools: None,
    around_result: ["", ""],
    steering: None,
};

/// `{"name": "tool", "arguments": {"key": "value"}}`
pub(super) const NAMED_JSON: Syntax = Syntax {
    frame: "call",
    around_name: [r#"{"name": ""#, r#"", "arguments": "#],
    rest: r#"@ "}""#,
    arguments: Arguments::Json,
    tags: &[],
};

/// Qwen2.5, Qwen3, Granite 4 and Hermes.
const HERMES: Format = Format {
    signs: &[r#"<tool_call>{"name":"#],
    syntax: Syntax { frame: r#""\n" call "\n" "</tool_call>""#, tags: &[CALL_END], ..NAMED_JSON },
    write_calls: Some(writers::hermes_calls),
    write_tools: Some(writers::hermes_tools),
    around_result: ["<tool_response>\n", "\n</tool_response>"],
    ..BASE
};

const SMOLLM3: Format = Format {
    signs: &["ReasoningMode:/"],
    may_skip_opener: true,
    steering: Some(Steering {
        first_call: 1.0,
        first_call_of_many: -1.5,
        beyond_doubt: 3.5,
        retry: -5.0,
        guidance: "You are a helpful AI assistant. Report the result of a function in one short sentence.",
    }),
    ..HERMES
};

/// Qwen3-Coder and Qwen3.5.
const QWEN_XML: Format = Format {
    signs: &["<tool_call><function=probe><parameter="],
    syntax: Syntax {
        frame: r#""\n" call "\n" "</tool_call>""#,
        around_name: ["<function=", ">\n"],
        rest: "@",
        arguments: Arguments::Xml,
        tags: &[CALL_END],
    },
    ..BASE
};

const LLAMA_3: Format = Format {
    signs: &[r#"<|end_header_id|>{"name":"probe","parameters":"#],
    opener: "<|python_tag|>",
    may_skip_opener: true,
    repeats_opener: false,
    syntax: Syntax { around_name: [r#"{"name": ""#, r#"", "parameters": "#], ..NAMED_JSON },
    ..BASE
};

const GEMMA_4: Format = Format {
    signs: &["<|tool_call>call:probe{"],
    opener: "<|tool_call>",
    syntax: Syntax {
        frame: r#"call "<tool_call|>""#,
        around_name: ["call:", "{"],
        rest: "@",
        arguments: Arguments::Gemma,
        tags: &["<tool_call|>", GEMMA_QUOTE],
    },
    reasoning: ReasoningTags { start: "<|channel>", label: "thought", end: "<channel|>" },
    ..BASE
};

const LFM2: Format = Format {
    signs: &["Listoftools:", "<|tool_call_start|>[probe("],
    opener: "<|tool_call_start|>",
    repeats_opener: false,
    syntax: Syntax {
        frame: r#""[" call (", " call)* "]" "<|tool_call_end|>""#,
        around_name: ["", "("],
        rest: "@",
        arguments: Arguments::Python,
        tags: &["<|tool_call_end|>"],
    },
    write_calls: Some(writers::lfm2_calls),
    ..BASE
};

/// Ministral 3 and Devstral.
const MISTRAL: Format = Format {
    signs: &["[TOOL_CALLS]probe[ARGS]"],
    opener: "[TOOL_CALLS]",
    syntax: Syntax { around_name: ["", "[ARGS]"], rest: "@", tags: &["[ARGS]"], ..NAMED_JSON },
    reasoning: ReasoningTags { start: "[THINK]", label: "", end: "[/THINK]" },
    ..BASE
};

/// Mistral Small 3.2.
const MISTRAL_WITH_IDS: Format = Format {
    signs: &["[TOOL_CALLS]probe[CALL_ID]"],
    syntax: Syntax {
        around_name: ["", "[CALL_ID]"],
        rest: r#"/[a-zA-Z0-9]{9}/ "[ARGS]" @"#,
        tags: &["[CALL_ID]", "[ARGS]"],
        ..NAMED_JSON
    },
    ..MISTRAL
};

/// Mistral Nemo and Mistral 7B.
const MISTRAL_LIST: Format = Format {
    signs: &[r#"[TOOL_CALLS][{"name":"probe""#],
    repeats_opener: false,
    syntax: Syntax {
        frame: r#"" "? "[" call (", " call)* "]""#,
        rest: r#"@ (", \"id\": \"" /[a-zA-Z0-9]{9}/ "\"")? "}""#,
        ..NAMED_JSON
    },
    ..MISTRAL
};

impl Syntax {
    /// A call's text up to the end of the tool's name.
    pub(super) fn through_name(&self, name: &str) -> String {
        match self.around_name[0] {
            before if before.ends_with('"') => format!("{before}{}", json::escape(name)),
            before => format!("{before}{name}"),
        }
    }

    /// A call's text up to its [`rest`](Self::rest).
    pub(super) fn head(&self, name: &str) -> String {
        self.through_name(name) + self.around_name[1]
    }
}

impl Arguments {
    /// Lark rules, of which the one called `name` holds arguments to `schema`. The others have
    /// names that begin the same way.
    pub(super) fn rules(self, name: &str, schema: Value) -> String {
        match self {
            Self::Json => format!("{name}: {}\n", json::rule(schema)),
            Self::Xml => xml::rules(name, &schema),
            Self::Python => rules::keywords(name, &schema, rules::Notation::Python),
            Self::Gemma => rules::keywords(name, &schema, rules::Notation::Gemma),
        }
    }

    pub(super) fn reader(self, schema: Value) -> Box<dyn ArgumentReader> {
        match self {
            Self::Json => Box::new(json::Reader::default()),
            Self::Xml => Box::new(xml::Reader::new(schema)),
            Self::Python | Self::Gemma => Box::new(literal::Reader::new(self, &schema)),
        }
    }
}
