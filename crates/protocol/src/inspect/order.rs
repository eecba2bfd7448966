//! Keeps the verifier going after a fault, and holds back what follows from the same cause.

use std::collections::{HashMap, HashSet};

use super::{Observation, Observe, Position};
use crate::event::{RunFinished, RunStarted};
use crate::verify::{Kind, Run, Verifier};
use crate::violation::Fault;
use crate::{Event, RunId, Violation};

#[derive(Debug, Default)]
pub(super) struct Order {
    verifier: Verifier,
    footing: Footing,
    /// How many runs were active when another began. Their ends may still come.
    outer_runs: usize,
    /// The first fault of each thing that has had one in this run.
    told: HashMap<(Kind, String), Fault>,
    /// The types of the events in this run that could not be read.
    lost: HashSet<&'static str>,
}

/// How sure the active run is.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
enum Footing {
    #[default]
    Started,
    /// No start was seen, and one may still come.
    Assumed,
    /// As far as we know it has ended, so no end is owed either.
    Overrun,
}

impl Order {
    pub(super) fn check(&mut self, event: &Event, now: Position, observe: &mut Observe<'_>) {
        if let Verifier::Active(run) = &self.verifier {
            match event {
                Event::RunFinished(finished) => return self.finish(finished, now, observe),
                Event::RunStarted(started) if self.footing != Footing::Started => {
                    return self.adopt(started, now);
                }
                _ => {}
            }
            if let Err(violation) = run.check_optional_owner(event) {
                self.tell(violation, observe);
            }
        }
        let Err(violation) = self.verifier.check(event, now) else {
            if let Event::RunStarted(_) = event {
                *self = Self { verifier: std::mem::take(&mut self.verifier), ..Self::default() };
            }
            return;
        };
        let fault = violation.fault();
        self.tell(violation, observe);
        match (fault, event) {
            (Fault::NestedRun, Event::RunStarted(started)) => {
                self.outer_runs += usize::from(self.active_run() != Some(&started.run_id));
                self.adopt(started, now);
            }
            (Fault::RunNotStarted | Fault::AfterRunEnd, _) => {
                let began = fault == Fault::AfterRunEnd;
                self.assume(if began { Footing::Overrun } else { Footing::Assumed }, now);
                self.check(event, now, &mut drop);
            }
            _ => {}
        }
    }

    /// Allows for an event of this type that could not be read.
    pub(super) fn lose(&mut self, name: &'static str, now: Position) {
        match (name, self.active_run().is_some()) {
            ("RUN_STARTED", false) => {
                *self = Self::default();
                self.assume(Footing::Assumed, now);
            }
            ("RUN_FINISHED" | "RUN_ERROR", _) => self.assume(Footing::Overrun, now),
            _ => drop(self.lost.insert(name)),
        }
    }

    pub(super) fn tell(&mut self, violation: Violation, observe: &mut Observe<'_>) {
        let fault = violation.fault();
        let (violation, item, earlier) = violation.into_context();
        if let Some((kind, id)) = item {
            // A run that goes on after its end may continue what it had open.
            let continues = fault == Fault::NotOpen && self.footing == Footing::Overrun;
            let explained = continues || self.is_explained_by_loss(fault, kind);
            let first = self.told.insert((kind, id.clone()), fault);
            // A repeated start says nothing about whether the end will come.
            let is_new = first == Some(Fault::AlreadyOpen) && fault == Fault::LeftOpen;
            if let Some(first) = first {
                self.told.insert((kind, id), if fault == Fault::NotOpen { fault } else { first });
            }
            if explained || (first.is_some() && !is_new) {
                return;
            }
        }
        observe(Observation::Violation(violation, earlier));
    }

    pub(super) fn active_run(&self) -> Option<&RunId> {
        self.verifier.active_run()
    }

    pub(super) fn is_complete(&self) -> bool {
        self.verifier.is_between_runs() || self.footing == Footing::Overrun
    }

    fn is_explained_by_loss(&self, fault: Fault, kind: Kind) -> bool {
        let endings: &[&str] = match fault {
            Fault::NotOpen => &["START", "STARTED"],
            Fault::LeftOpen | Fault::AlreadyOpen => &["END", "FINISHED", "ERROR"],
            Fault::ChunkIncomplete => &["CHUNK"],
            _ => &[],
        };
        let mut lost = self.lost.iter().filter_map(|name| name.strip_prefix(kind.family));
        lost.any(|ending| endings.contains(&ending))
    }

    fn assume(&mut self, footing: Footing, now: Position) {
        self.verifier = Verifier::Active(Box::new(Run::new("".into(), now)));
        self.footing = footing;
    }

    /// Goes on under a new start. What was open before it may or may not be closed.
    fn adopt(&mut self, started: &RunStarted, now: Position) {
        if let Verifier::Active(run) = &mut self.verifier {
            let open = run.still_open().into_iter();
            self.told.extend(open.map(|(kind, id, _)| ((kind, id.to_owned()), Fault::NestedRun)));
            **run = Run::new(started.run_id.clone(), now);
        }
        self.footing = Footing::Started;
    }

    fn finish(&mut self, finished: &RunFinished, now: Position, observe: &mut Observe<'_>) {
        let Verifier::Active(run) = std::mem::replace(&mut self.verifier, Verifier::Finished(now))
        else {
            return;
        };
        let knows_id = self.footing == Footing::Started && self.outer_runs == 0;
        for violation in run.faults_at(finished) {
            if knows_id || violation.fault() != Fault::RunMismatch {
                self.tell(violation, observe);
            }
        }
        if self.outer_runs > 0 {
            self.outer_runs -= 1;
            self.assume(Footing::Overrun, now);
        }
    }
}
