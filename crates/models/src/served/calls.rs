//! Puts calls together from their fragments. A server's `index` and `id` are only hints.

use countersign::protocol::ToolDefinition;
use serde_json::Value;

use super::raw::Raw;

/// A call, or as much of one as a server sent at once.
#[derive(Default)]
pub(super) struct Fragment {
    index: Option<u64>,
    pub(super) id: Option<String>,
    pub(super) name: String,
    /// As the server wrote them.
    pub(super) arguments: String,
    /// Where Gemini puts its signature.
    pub(super) extra_content: Option<Value>,
}

impl Fragment {
    pub(super) fn of(call: Raw<'_>) -> Self {
        let outer = call.members();
        let function = outer.get("function").unwrap_or(call).members();
        let arguments = function.get("arguments").or(function.get("parameters"));
        Self {
            index: outer.number("index"),
            id: outer.string("id").filter(|id| !id.is_empty()),
            name: function.string("name").unwrap_or_default(),
            // A string that cannot be decoded stays as it is, for the gate to refuse.
            arguments: arguments
                .map(|raw| raw.parse().unwrap_or_else(|| raw.text().to_owned()))
                .unwrap_or_default(),
            extra_content: outer.get("extra_content").and_then(Raw::parse),
        }
    }

    fn is_complete(&self) -> bool {
        // The first test spares long arguments from being read again with each fragment.
        self.arguments.trim_end().ends_with(['}', '"']) && Raw::split(&self.arguments).is_some()
    }

    fn has_same_id(&self, other: &Self) -> bool {
        self.id.is_some() && self.id == other.id && agree(&self.index, &other.index)
    }
}

/// The calls of one reply. They are held until it ends, since fragments may interleave.
pub(super) struct Calls<'a> {
    tools: &'a [ToolDefinition],
    calls: Vec<Fragment>,
}

impl<'a> Calls<'a> {
    pub(super) fn new(tools: &'a [ToolDefinition]) -> Self {
        Self { tools, calls: Vec::new() }
    }

    /// Takes what is known to begin a call.
    pub(super) fn start(&mut self, call: Fragment) {
        self.calls.push(call);
    }

    /// Takes what may begin a call or continue one.
    #[cfg_attr(not(feature = "openai"), allow(dead_code, reason = "Ollama sends whole calls"))]
    pub(super) fn add(&mut self, more: Fragment) {
        let Some(at) = self.continued_by(&more) else { return self.start(more) };
        let call = &mut self.calls[at];
        if call.name != more.name {
            call.name.push_str(&more.name);
        }
        call.arguments.push_str(&more.arguments);
        call.id = call.id.take().or(more.id);
        call.extra_content = call.extra_content.take().or(more.extra_content);
    }

    /// The calls in the model's order, less any that the server merely said again.
    pub(super) fn finish(self) -> Vec<Fragment> {
        let mut calls: Vec<Fragment> = Vec::new();
        for call in self.calls {
            let restates = |earlier: &Fragment| {
                earlier.has_same_id(&call)
                    && earlier.name == call.name
                    && (call.arguments.is_empty() || call.arguments == earlier.arguments)
            };
            let is_blank = call.name.is_empty() && call.arguments.is_empty();
            if !is_blank && !calls.iter().any(restates) {
                calls.push(call);
            } else if let Some(last) = calls.last_mut() {
                // A signature may come by itself, after its call.
                last.extra_content = last.extra_content.take().or(call.extra_content);
            }
        }
        calls
    }

    fn continued_by(&self, more: &Fragment) -> Option<usize> {
        let latest = |is_it: &dyn Fn(&Fragment) -> bool| self.calls.iter().rposition(is_it);
        let in_place = |call: &Fragment| agree(&call.index, &more.index);
        let by_hints = latest(&|call| in_place(call) && agree(&call.id, &more.id));
        if more.name.is_empty() {
            // Some servers make up an id for each fragment, or count fragments in the index.
            let is_open = |call: &Fragment| !call.is_complete();
            return by_hints
                .or_else(|| {
                    latest(&|call| more.id.is_some() && call.id == more.id && is_open(call))
                })
                .or_else(|| latest(&in_place).filter(|&at| is_open(&self.calls[at])));
        }
        by_hints.filter(|&at| {
            let call = &self.calls[at];
            let is_offered = self.tools.iter().any(|tool| tool.name == call.name);
            let joined = format!("{}{}", call.name, more.name);
            let spells_a_name = call.arguments.is_empty()
                && !is_offered
                && self.tools.iter().any(|tool| tool.name.starts_with(&joined));
            call.name.is_empty() || spells_a_name || call.name == more.name && !call.is_complete()
        })
    }
}

/// Whether two hints do not contradict each other.
fn agree<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
    one.is_none() || other.is_none() || one == other
}
