//! `countersign pending`.

use clap::Args;
use countersign::BoxError;
use countersign::protocol::ThreadId;
use countersign_app::{Home, Problem};

use super::Skipped;
use crate::report::{self, Question};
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
            Ok(open) => {
                let note = format!("In thread {thread}");
                cards.extend(open.iter().map(|it| report::card(&it.card(), Some(&note))));
            }
        }
    }
    match cards.is_empty() {
        _ if options.json => output::json(&questions)?,
        true => output::safe("Nothing is waiting.")?,
        false => output::safe(&cards.join("\n\n"))?,
    }
    Ok(skipped)
}
