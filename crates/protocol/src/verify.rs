//! The rules on the order of events.

mod items;
mod run;

use crate::event::RunFinished;
use crate::violation::Fault;
use crate::warning::Notice;
use crate::{Event, Position, RunId, Violation, Warning};
pub(crate) use items::Kind;
pub(crate) use run::Run;

/// Checks a stream whose chunks have been expanded.
#[derive(Debug, Default)]
pub(crate) enum Verifier {
    #[default]
    NotStarted,
    Active(Box<Run>),
    Finished(Position),
    Failed(Position),
}

impl Verifier {
    /// `now` is only remembered, to say which earlier event a later one conflicts with.
    pub(crate) fn check(&mut self, event: &Event, now: Position) -> Result<(), Violation> {
        let name = event.name();
        match (&mut *self, event) {
            (Self::Active(run), Event::RunStarted(_)) => {
                let message =
                    format!("{name} while run {:?} is active; end it first", run.id.as_str());
                return Err(Violation::new(Fault::NestedRun, message).after(run.started));
            }
            (_, Event::RunStarted(started)) => {
                let mut run = Run::new(started.run_id.clone(), now);
                run.learn_owners(started.input.iter().flat_map(|input| &input.messages), now);
                *self = Self::Active(Box::new(run));
            }
            (Self::Failed(ended), _) => {
                let message = format!("{name} after RUN_ERROR; only RUN_STARTED may follow it");
                return Err(Violation::new(Fault::AfterRunEnd, message).after(*ended));
            }
            (_, Event::RunError(_)) => *self = Self::Failed(now),
            (Self::NotStarted, _) => {
                let message = format!("the stream begins with {name}; send RUN_STARTED first");
                return Err(Violation::new(Fault::RunNotStarted, message));
            }
            (Self::Finished(ended), _) => {
                let message = format!("{name} after RUN_FINISHED; send it before the run ends");
                return Err(Violation::new(Fault::AfterRunEnd, message).after(*ended));
            }
            (Self::Active(run), Event::RunFinished(finished)) => {
                if let Some(first) = run.faults_at(finished).into_iter().next() {
                    return Err(first);
                }
                *self = Self::Finished(now);
            }
            (Self::Active(run), _) => run.check(event, now)?,
        }
        Ok(())
    }

    /// Only the active run can end, whatever the event calls it. LangGraph gives its own id there.
    pub(crate) fn correct_run_id(&self, finished: &mut RunFinished) -> Option<Warning> {
        let active = self.active_run().filter(|id| **id != finished.run_id)?;
        let named = std::mem::replace(&mut finished.run_id, active.clone());
        let (named, active) = (named.as_str(), active.as_str());
        let message = format!(
            "RUN_FINISHED names run {named:?}, and is taken to end the active run {active:?}"
        );
        Some(Warning::new(Notice::RunMismatch, message).at("/runId"))
    }

    pub(crate) fn active_run(&self) -> Option<&RunId> {
        match self {
            Self::Active(run) => Some(&run.id),
            _ => None,
        }
    }

    pub(crate) fn is_between_runs(&self) -> bool {
        matches!(self, Self::Finished(_) | Self::Failed(_))
    }
}
