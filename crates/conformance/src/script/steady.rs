//! What a client did, without the parts that differ from one run to the next.

use serde_json::Value;

use super::Script;

const MASK: &str = "*";
/// A word with a digit in it is taken for an id, a time or an address from this length on.
const SHORTEST_ID: usize = 8;
/// A number this large is taken for a time.
const EARLIEST_TIME: f64 = 1e9;

impl Script {
    /// The value that was found at this pointer, with the client's own ids and times masked and its
    /// members in order.
    pub(crate) fn steady(&self, pointer: &str, value: &Value) -> Value {
        let events = self.runs.iter().flat_map(|run| &run.events);
        let script = String::from_iter(events.map(Value::to_string));
        let mut steady = masked(pointer.rsplit('/').next().unwrap_or_default(), value, &script);
        steady.sort_all_objects();
        steady
    }
}

fn masked(key: &str, value: &Value, script: &str) -> Value {
    let is_scripted = || script.contains(&value.to_string());
    match value {
        Value::Array(items) => items.iter().map(|item| masked(key, item, script)).collect(),
        Value::Object(members) => {
            let member = |(key, item): (&String, _)| (text(key, script), masked(key, item, script));
            members.iter().map(member).collect()
        }
        Value::String(_) if (key == "id" || key.ends_with("Id")) && !is_scripted() => MASK.into(),
        Value::String(words) => text(words, script).into(),
        _ if value.as_f64().is_some_and(|it| it >= EARLIEST_TIME) && !is_scripted() => MASK.into(),
        _ => value.clone(),
    }
}

fn text(text: &str, script: &str) -> String {
    let is_break = |it: char| !it.is_ascii_alphanumeric() && !"-_.:/+".contains(it);
    let pieces = text.split_inclusive(is_break).flat_map(|piece| {
        let (word, rest) = piece.split_at(piece.find(is_break).unwrap_or(piece.len()));
        let is_id = word.len() >= SHORTEST_ID && word.contains(|it: char| it.is_ascii_digit());
        [if is_id && !script.contains(word) { MASK } else { word }, rest]
    });
    pieces.collect()
}
