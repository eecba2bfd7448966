//! Reading what the one-shot commands print.

use serde_json::Value;

use crate::harness::Place;

pub(crate) fn column(list: &Value, name: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[name].clone()).collect()
}

/// Runs a command that must be refused, and gives the error's code and message.
#[track_caller]
pub(crate) fn refusal(place: &Place, arguments: &[&str]) -> (String, String) {
    let (status, report) = place.json(arguments);
    assert_eq!(status, 1, "{report}");
    let [code, message] =
        ["code", "message"].map(|it| report["error"][it].as_str().unwrap().into());
    (code, message)
}

/// All that `show` says of the last thread.
pub(crate) fn shown(place: &Place) -> Value {
    place.json(&["show"]).1
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
