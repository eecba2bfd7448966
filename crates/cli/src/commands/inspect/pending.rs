//! `countersign pending`.

use clap::Args;
use countersign::protocol::ThreadId;
use countersign::{BoxError, Interrupt};
use countersign_app::{Home, Problem};

use super::Skipped;
use crate::report::Question;
use crate::terminal::Card;
use crate::{names, output};

#[derive(Args)]
#[group(skip)]
pub(crate) struct Options {
    /// Only this thread's
    #[arg(long, value_name = "NAME", value_parser = names::parse)]
    thread: Option<ThreadId>,
    /// Print one JSON array
    #[arg(long)]
    pub(super) json: bool,
}

pub(super) async fn run(home: &Home, options: &Options) -> Result<Skipped, BoxError> {
    if let Some(name) = &options.thread
        && home.read(name).await?.runs() == 0
    {
        // A script may ask before its first `send`, so this is no error.
        output::warn(&names::unknown(Some(name)).to_string())?;
    }
    let mut waiting = home.store().waiting(output::now()).await?;
    waiting.retain(|one| options.thread.as_ref().is_none_or(|name| *name == one.thread));
    let (mut questions, mut cards, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
    for one in &waiting {
        let thread = &one.thread;
        match &one.questions {
            Err(error) => skipped.push(Problem::in_thread(thread, error)),
            Ok(open) if options.json => {
                questions.extend(open.iter().map(|interrupt| Question { interrupt, thread }));
            }
            Ok(open) => cards.extend(draw(thread, one.note.as_deref(), open)),
        }
    }
    match cards.is_empty() {
        _ if options.json => output::json(&questions)?,
        true => output::safe("Nothing is waiting.")?,
        false => output::safe(&cards.join("\n\n"))?,
    }
    Ok(skipped)
}

pub(super) fn draw(thread: &ThreadId, note: Option<&str>, questions: &[Interrupt]) -> Vec<String> {
    let dir =
        note.and_then(|note| serde_json::from_str::<countersign_app::Options>(note).ok()?.dir);
    let card = |question: &Interrupt| {
        let mut card = Card::of(question);
        let is_built_in = question.server().is_none() && !question.is_remote();
        card.note(&match dir.as_ref().filter(|_| is_built_in) {
            Some(dir) => format!("In thread {thread}, in the folder {}", dir.display()),
            None => format!("In thread {thread}"),
        });
        card.park(question)
    };
    questions.iter().map(card).collect()
}
