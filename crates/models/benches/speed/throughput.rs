//! Tokens a second through the public API, so templating, sampling and streaming are included.

use std::fmt;

use countersign::BoxError;
use countersign::protocol::Message;
use countersign_models::LocalModel;

use crate::chat::PARAGRAPH;
use crate::meter::Meter;

/// The first token of a reply comes with the prompt's logits, so this times 32 steps.
const REPLY_TOKENS: usize = 33;

/// What was timed, in tokens.
pub(crate) struct Work {
    pub(crate) prompt: u64,
    pub(crate) generated: u64,
}

/// Tokens a second.
pub(crate) struct Rates {
    pub(crate) prompt: f64,
    pub(crate) generation: f64,
}

pub(crate) async fn measure(model: &LocalModel, round: usize) -> Result<(Work, Rates), BoxError> {
    // The prompt opens differently in each round, so the cache is of no help.
    let messages = vec![
        Message::system("system", format!("{round}. You are a patient storyteller.")),
        Message::user(
            "user",
            format!("{}Now tell a long story about this town.", PARAGRAPH.repeat(4)),
        ),
    ];
    let cost = Meter::new(model.clone().reply_limit(REPLY_TOKENS)).reply(messages).await?;
    if cost.written < REPLY_TOKENS as u64 / 2 {
        return Err("the reply was too short to time".into());
    }
    let work = Work { prompt: cost.read, generated: cost.written - 1 };
    let rates = Rates {
        prompt: work.prompt as f64 / cost.until_first_piece.as_secs_f64(),
        generation: work.generated as f64 / (cost.until_end - cost.until_first_piece).as_secs_f64(),
    };
    Ok((work, rates))
}

pub(crate) fn median(rounds: &[Rates]) -> Rates {
    let middle = |rate: fn(&Rates) -> f64| {
        let mut rates: Vec<_> = rounds.iter().map(rate).collect();
        rates.sort_by(f64::total_cmp);
        rates[rates.len() / 2]
    };
    Rates { prompt: middle(|rates| rates.prompt), generation: middle(|rates| rates.generation) }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} read / {} generated", self.prompt, self.generated)
    }
}

impl fmt::Display for Rates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} / {:.1} tokens/s", self.prompt, self.generation)
    }
}
