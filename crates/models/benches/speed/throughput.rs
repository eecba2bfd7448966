//! Tokens a second through the public API, so templating, sampling and streaming are included.

use std::fmt;

use countersign::protocol::Message;
use countersign::{BoxError, ModelRequest, Piece};
use countersign_models::LocalModel;
use serde::{Deserialize, Serialize};

use crate::llama_cpp::LlamaBench;
use crate::meter::{Meter, TIMED_STEPS};
use crate::story::{self, PARAGRAPH};

/// One round's ratio can be off by a quarter on a shared machine.
const ROUNDS: usize = 5;
/// The tokens that llama-bench reads. Two paragraphs come to about as many.
pub(crate) const PROMPT: u64 = 256;

/// Something to time, after so many turns of conversation.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Work {
    /// Generating a call's arguments under the tool's grammar. They copy the request.
    Call(usize),
    Prompt(usize),
    Words(usize),
}

/// The work at each of llama-bench's depths, in tokens; prompts come first, as they do there.
const DEPTHS: [(u64, &[Work]); 2] = [
    (2060, &[Work::Prompt(15), Work::Words(15)]),
    (0, &[Work::Prompt(0), Work::Words(0), Work::Call(0)]),
];

/// Tokens a second, round by round.
#[derive(Serialize, Deserialize)]
pub(crate) struct Rates {
    pub(crate) work: Work,
    /// Our tokens of context, and llama-bench's.
    pub(crate) depths: (u64, u64),
    pub(crate) ours: Vec<f64>,
    pub(crate) theirs: Vec<f64>,
}

pub(crate) async fn measure(model: &LocalModel) -> Result<Vec<Rates>, BoxError> {
    let mut all = Vec::new();
    for (depth, works) in DEPTHS {
        // Once untimed, so that each finds its context in the cache.
        for work in works {
            work.time(model, ROUNDS).await?;
        }
        let prompts = works.iter().filter(|work| matches!(work, Work::Prompt(_))).count();
        let replies = works.len() - prompts;
        let mut baseline =
            LlamaBench::start(model.name(), depth, prompts * ROUNDS, replies * ROUNDS)?;
        for &work in works {
            let mut rates = Rates { work, depths: (0, depth), ours: vec![], theirs: vec![] };
            for round in 0..ROUNDS {
                rates.theirs.push(baseline.next_rate()?);
                let (depth, rate) = work.time(model, round).await?;
                rates.depths.0 = depth;
                rates.ours.push(rate);
            }
            all.push(rates);
        }
    }
    Ok(all)
}

impl Rates {
    /// The median of the rounds' ratios.
    pub(crate) fn ratio(&self) -> f64 {
        let mut ratios = Vec::from_iter(self.ours.iter().zip(&self.theirs).map(|(a, b)| a / b));
        ratios.sort_by(f64::total_cmp);
        ratios[ratios.len() / 2]
    }
}

impl Work {
    async fn time(self, model: &LocalModel, round: usize) -> Result<(u64, f64), BoxError> {
        let (messages, tools, limit) = match self {
            Self::Call(turns) => {
                let request = format!("Call write_file to create town.txt containing: {PARAGRAPH}");
                (story::chat(turns, &request), story::tools(), 24 + TIMED_STEPS)
            }
            Self::Words(turns) => {
                let request = "Tell a long story about a lighthouse keeper.";
                (story::chat(turns, request), Vec::new(), 4 + TIMED_STEPS)
            }
            // The new text opens differently in each round, so the cache is of no help with it.
            Self::Prompt(0) => {
                let system = Message::system("system", format!("{round}. {PARAGRAPH}"));
                (vec![system, Message::user("last", PARAGRAPH)], Vec::new(), 1)
            }
            Self::Prompt(turns) => {
                (story::chat(turns, &format!("{round}. {PARAGRAPH}{PARAGRAPH}")), Vec::new(), 1)
            }
        };
        let meter = Meter::new(model.clone().reply_limit(limit));
        let (pieces, cost) = meter.reply(ModelRequest::new(messages, tools)).await?;
        match self {
            Self::Prompt(_) => {
                let per_second = cost.read as f64 / cost.until_first_piece.as_secs_f64();
                Ok((cost.prompt - cost.read, per_second))
            }
            Self::Call(_) if !pieces.iter().any(|piece| matches!(piece, Piece::Call(_))) => {
                Err(format!("the model proposed no call, and gave {pieces:?}").into())
            }
            _ => {
                let step = cost.step.ok_or("the reply was too short to time")?;
                Ok((cost.prompt, step.as_secs_f64().recip()))
            }
        }
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Call(_) => "Generating arguments that copy the request",
            Self::Prompt(_) => "Reading a prompt",
            Self::Words(_) => "Generating words",
        })
    }
}
