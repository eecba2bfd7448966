//! Notices when generation goes round in a circle, which greedy decoding never leaves.

use super::engine::Token;

const LONGEST_PERIOD: usize = 128;
const LEAST_ROUNDS: usize = 4;
/// Short runs, such as a ruled line or a row of zeros, are ordinary text.
const LEAST_SPAN: usize = 128;

pub(super) fn is_looping(written: &[Token]) -> bool {
    (1..=LONGEST_PERIOD).any(|period| {
        let span = LEAST_SPAN.max(period * LEAST_ROUNDS);
        written.len().checked_sub(span).is_some_and(|start| {
            let tail = &written[start..];
            tail[period..] == tail[..span - period]
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounds(period: Token, length: usize) -> Vec<Token> {
        (1000..1010).chain((0..period).cycle().take(length)).collect()
    }

    #[test]
    fn a_loop_takes_four_rounds_and_some_length() {
        assert!(!is_looping(&rounds(50, 199)) && is_looping(&rounds(50, 200)));
        assert!(!is_looping(&rounds(1, 127)) && is_looping(&rounds(1, 128)));
        assert!(!is_looping(&rounds(900, 900)));
    }
}
