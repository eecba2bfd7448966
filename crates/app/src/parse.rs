//! The values of [`Options`](crate::Options) as people type them, for a command line or a settings
//! form. An error says what to write. It never repeats the text, which may be a secret given by
//! mistake.

mod address;

use std::env;
use std::time::Duration;

use countersign::protocol::{Limit, exact};
use countersign_io::credential;
use jiff::{Span, SpanRelativeTo};
use serde_json::Value;

use crate::expiry::Expiry;
pub use address::OLLAMA_HOST;
pub(crate) use address::{ollama_url, openai_url};

const UNITS: [(&str, usize); 4] = [("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30), ("", 1)];

/// A length of time, such as `90s`, `1h 30m` or `2d`. A bare number counts seconds.
pub fn duration(text: &str) -> Option<Duration> {
    if let Ok(seconds) = text.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let span: Span = text.parse().ok()?;
    span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?.try_into().ok()
}

/// A [`duration`] above 0, or `never`.
pub fn expiry(text: &str) -> Result<Expiry, String> {
    if text == "never" {
        return Ok(Expiry::Never);
    }
    let millis = duration(text).and_then(|length| length.as_millis().try_into().ok());
    let advice = "give a length of time, such as 90s, 15m or 2d, or \"never\"";
    Ok(millis.filter(|millis| *millis > 0).map(Expiry::Milliseconds).ok_or(advice)?)
}

/// A number of bytes, such as `512MiB`.
pub fn size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = UNITS.iter().find(|(known, _)| known.eq_ignore_ascii_case(unit));
    let size = unit.zip(number.trim().parse::<usize>().ok());
    let size = size.and_then(|((_, unit), number)| number.checked_mul(*unit));
    Ok(size.ok_or("write a whole number, alone or with KiB, MiB or GiB")?)
}

/// A limit's name and its [`size`], such as `state=512MiB`.
pub fn limit(text: &str) -> Result<(String, usize), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in state=512MiB")?;
    let names = Vec::from_iter(Limit::ALL.iter().map(|limit| limit.name()));
    if !names.contains(&name.trim()) {
        return Err(format!("the limits are {}", names.join(", ")));
    }
    let advice = "write a whole number above 0, alone or with KiB, MiB or GiB";
    Ok((name.trim().into(), size(value).ok().filter(|most| *most > 0).ok_or(advice)?))
}

/// The name of an environment variable. It must be set, as only then can it be told from a key.
pub(crate) fn variable(name: &str) -> Result<String, String> {
    if env::vars_os().any(|(set, _)| set == name) {
        return Ok(name.to_owned());
    }
    Err("no environment variable has this name. Export the key, and give the variable's name"
        .into())
}

/// A number of tokens, above 0.
pub(crate) fn tokens(text: &str) -> Result<usize, String> {
    Ok(text.parse().ok().filter(|&tokens| tokens > 0).ok_or("give a whole number above 0")?)
}

/// A number from 0 up.
pub(crate) fn temperature(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|it| (0.0..=f64::MAX).contains(it));
    Ok(number.ok_or("give a number from 0 up")?)
}

/// A number from 0 to 1.
pub(crate) fn probability(text: &str) -> Result<f64, String> {
    let number = text.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    Ok(number.ok_or("give a number from 0 to 1")?)
}

/// One of a server's own options, such as `top_k=20`. A value that is not JSON is a string.
pub(crate) fn model_option(text: &str) -> Result<(String, Value), String> {
    let pair = text.split_once('=').filter(|(name, _)| !name.is_empty());
    let (name, value) = pair.ok_or("write it as NAME=VALUE, such as top_k=20")?;
    let json = serde_json::from_str::<Value>(value);
    check_model_option(name, json.as_ref().unwrap_or(&Value::Null))?;
    Ok((name.to_owned(), if json.is_ok() { exact::parse(value)? } else { value.into() }))
}

pub(crate) fn check_model_option(name: &str, value: &Value) -> Result<(), String> {
    if ["model", "messages", "tools", "stream"].contains(&name) {
        return Err("Countersign sets this field".into());
    }
    if holds_a_credential(name, value) {
        return Err("this looks like a credential, and options are saved with the thread; put a \
                    key in COUNTERSIGN_API_KEY"
            .into());
    }
    Ok(())
}

/// Goes by the names at any depth.
fn holds_a_credential(name: &str, value: &Value) -> bool {
    match value {
        _ if credential::is_named(name) => true,
        Value::Array(items) => items.iter().any(|item| holds_a_credential(name, item)),
        Value::Object(members) => members.iter().any(|(name, it)| holds_a_credential(name, it)),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expiry_is_a_positive_length_of_time_or_never() {
        let seconds = |text| expiry(text).map(|it| it.duration().map(|after| after.as_secs()));
        assert_eq!(
            ["90", "90s", "1h 30m", "2d", "1 week", "never"].map(seconds),
            [Some(90), Some(90), Some(5400), Some(172_800), Some(604_800), None].map(Ok)
        );
        for bad in ["", "0", "0s", "-5m", "5m ago", "soon", "1 month", "99999999999999999999"] {
            assert!(seconds(bad).is_err(), "{bad}");
        }
    }
}
