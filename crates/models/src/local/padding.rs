//! Ends a list or an object that a model would only pad.
//!
//! After what was asked for, a small model finds a comma about as likely as the end. If it takes the
//! comma, it invents an item or an optional argument, such as a return date.

use super::engine::Token;
use super::sampler::likeliest;

/// What was asked for had odds above 20, and most padding below 10.
const ODDS_NEEDED: f64 = 12.0;

/// What a model is known to pad.
#[derive(Clone, Copy)]
pub(super) enum Padding {
    ListsOfStrings,
    Objects,
}

impl Padding {
    /// The token to write in place of `chosen`. `spelling` is empty for each token that the grammar
    /// forbids.
    pub(super) fn avoid<'a>(
        self,
        (chosen, is_in_string): (Token, bool),
        logits: &[f32],
        spelling: impl Fn(Token) -> &'a [u8],
    ) -> Token {
        let [goes_on, ends] = match (self, is_in_string) {
            (Self::ListsOfStrings, true) => ["\",", "\"]"],
            (Self::ListsOfStrings, false) => return chosen,
            (Self::Objects, true) => ["\",", "\"}"],
            (Self::Objects, false) => [",", "}"],
        };
        let starts = |token, start: &str| spelling(token).starts_with(start.as_bytes());
        if !starts(chosen, goes_on) {
            return chosen;
        }
        let weight = |start| {
            let fitting = (0..).zip(logits).filter(|&(token, _)| starts(token, start));
            fitting.map(|(_, logit)| f64::from(logit - logits[chosen as usize]).exp()).sum::<f64>()
        };
        let ending = likeliest(logits, |token| starts(token, ends));
        ending.filter(|_| weight(goes_on) < ODDS_NEEDED * weight(ends)).unwrap_or(chosen)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written_by(
        padding: Padding,
        in_string: bool,
        choices: &[(&'static str, f32)],
    ) -> &'static str {
        let logits = Vec::from_iter(choices.iter().map(|(_, weight)| weight.ln()));
        let spelling = |token| choices[token as usize].0.as_bytes();
        choices[padding.avoid((0, in_string), &logits, spelling) as usize].0
    }

    fn written(choices: &[(&'static str, f32)]) -> &'static str {
        written_by(Padding::ListsOfStrings, true, choices)
    }

    #[test]
    fn an_optional_argument_follows_only_where_that_is_far_likelier_than_the_end() {
        let object = |in_string, choices: &[_]| written_by(Padding::Objects, in_string, choices);
        assert_eq!(object(true, &[("\",", 3.0), ("\"}}", 1.0)]), "\"}}");
        assert_eq!(object(false, &[(",", 3.0), ("}}", 1.0)]), "}}");
        assert_eq!(object(false, &[(",", 13.0), ("}}", 1.0)]), ",");
        assert_eq!(object(true, &[(",", 3.0), ("}", 1.0)]), ",");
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
