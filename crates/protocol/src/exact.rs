//! JSON that a [`Value`] cannot carry exactly: a number that it would round, or a repeated key.

use std::collections::HashSet;

use serde_json::Value;

use crate::compact;

/// Parses JSON, and refuses what would change.
///
/// # Errors
/// What is wrong with the text, in words.
pub fn parse(text: &str) -> Result<Value, String> {
    let value = compact::parse(text).map_err(|error| format!("not valid JSON ({error})"))?;
    let mut objects: Vec<HashSet<String>> = Vec::new();
    for (token, rest) in tokens(text) {
        match token.as_bytes()[0] {
            b'{' => objects.push(HashSet::new()),
            b'}' => drop(objects.pop()),
            b'"' if rest.trim_start().starts_with(':') => {
                let key = compact::from_str(token).map_err(|error| error.to_string())?;
                if objects.last_mut().is_some_and(|keys| !keys.insert(key)) {
                    return Err(format!("the key {token} appears twice"));
                }
            }
            _ if is_rounded(token) => {
                return Err(format!("the number {token} would be rounded; use fewer digits"));
            }
            _ => {}
        }
    }
    Ok(value)
}

/// The numbers in this JSON, as written, that would print as another value once parsed.
///
/// ```
/// use countersign_protocol::exact::rounded_numbers;
///
/// let json = r#"{"id": 18446744073709551617, "price": 1.50}"#;
/// assert!(rounded_numbers(json).eq(["18446744073709551617"]));
/// ```
pub fn rounded_numbers(json: &str) -> impl Iterator<Item = &str> {
    tokens(json).map(|(token, _)| token).filter(|token| is_rounded(token))
}

/// Each string, number or other character, with the text after it.
fn tokens(mut rest: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let length = match rest.chars().next()? {
            '"' => string_length(rest),
            '-' | '0'..='9' => rest.find(|c| !"+-.eE0123456789".contains(c)).unwrap_or(rest.len()),
            other => other.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some((token, rest))
    })
}

fn is_rounded(token: &str) -> bool {
    matches!(token.as_bytes()[0], b'-' | b'0'..=b'9') && !is_exact(token)
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    let end = text.bytes().skip(1).position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    });
    end.map_or(text.len(), |at| at + 2)
}

/// Whether the number, once parsed, prints as the same decimal value.
fn is_exact(literal: &str) -> bool {
    let Ok(number) = compact::parse(literal) else {
        return false;
    };
    decimal(literal).is_some_and(|written| Some(written) == decimal(&number.to_string()))
}

/// The significant digits, and the power of ten of the last one.
fn decimal(literal: &str) -> Option<(String, i128)> {
    let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{}{fraction}", whole.trim_start_matches('-'));
    let significant = digits.trim_matches('0');
    if significant.is_empty() {
        return Some((String::new(), 0));
    }
    let zeros = digits.len() - digits.trim_end_matches('0').len();
    let exponent = i128::from(exponent.parse::<i64>().ok()?);
    Some((significant.to_owned(), exponent + zeros as i128 - fraction.len() as i128))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_can_be_carried_is_accepted() {
        let texts = [
            "[0, -0.0, 0.1, 1.50, 1e2, 1E-7, 100000000000000000000, 18446744073709551615, true, false]",
            "[-9223372036854775808, 0.30000000000000004, 5e-324, 0e99999999999999999999]",
            r#"{"a": {"a": 1}, "b": [{"a": 1}, {"a": 2}], "c": "a", "d": "\\", "é": "\": 1e999"}"#,
        ];
        for text in texts {
            assert_eq!(parse(text), Ok(serde_json::from_str(text).unwrap()), "{text}");
        }
    }

    #[test]
    fn what_would_change_is_refused() {
        let cases = [
            (r#"{"n": 1, "n": 2}"#, "twice"),
            (r#"{"a": {"b": 1}, "\u0061" : 2}"#, "twice"),
            ("18446744073709551617", "rounded"),
            ("0.1234567890123456789", "rounded"),
            ("1e-999", "rounded"),
            ("1e999", "not valid JSON"),
            (r#""\ud800""#, "not valid JSON"),
            ("{} {}", "not valid JSON"),
        ];
        for (text, problem) in cases {
            assert!(parse(text).unwrap_err().contains(problem), "{text}");
        }
    }
}
