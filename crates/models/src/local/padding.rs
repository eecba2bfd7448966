//! Ends a list of strings that a model would only pad.
//!
//! After the items that were asked for, a small model finds a comma about as likely as the list's
//! end. If it takes the comma, it invents items, at worst until its reply is cut off.

use super::engine::Token;
use super::sampler::likeliest;

/// For the default model, an item that was asked for had odds above 100, and padding below 10.
const ODDS_NEEDED: f64 = 12.0;
const GOES_ON: &[u8] = b"\",";
const ENDS: &[u8] = b"\"]";

/// The token to write in place of `chosen`, inside a string. `spelling` is empty for each token
/// that the grammar forbids.
pub(super) fn avoid<'a>(
    chosen: Token,
    logits: &[f32],
    spelling: impl Fn(Token) -> &'a [u8],
) -> Token {
    if !spelling(chosen).starts_with(GOES_ON) {
        return chosen;
    }
    let weight = |start: &[u8]| {
        let fitting = (0..).zip(logits).filter(|&(token, _)| spelling(token).starts_with(start));
        fitting.map(|(_, logit)| f64::from(logit - logits[chosen as usize]).exp()).sum::<f64>()
    };
    let ending = likeliest(logits, |token| spelling(token).starts_with(ENDS));
    ending.filter(|_| weight(GOES_ON) < ODDS_NEEDED * weight(ENDS)).unwrap_or(chosen)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(choices: &[(&'static str, f32)]) -> &'static str {
        let logits = Vec::from_iter(choices.iter().map(|(_, weight)| weight.ln()));
        choices[avoid(0, &logits, |token| choices[token as usize].0.as_bytes()) as usize].0
    }

    #[test]
    fn a_list_goes_on_only_where_that_is_far_likelier_than_all_its_endings() {
        assert_eq!(written(&[("\",", 13.0), ("\"]", 1.0)]), "\",");
        assert_eq!(written(&[("\",", 13.0), ("\"]", 0.5), ("\"]}", 1.0)]), "\"]}");
    }

    #[test]
    fn an_object_and_the_text_of_a_string_are_left_alone() {
        assert_eq!(written(&[("\",", 1.1), ("\"}", 1.0)]), "\",");
        assert_eq!(written(&[(",", 1.1), ("\"]", 1.0)]), ",");
    }
}
