//! Frames in, findings out.
//!
//! The rules that a consumer enforces are the protocol crate's own, through its `Inspector`. The
//! duties that only a producer has are in the modules below.

mod calls;
mod history;
mod names;
mod producer_rules;
pub(crate) mod questions;
mod recent_events;
mod runs;
mod shapes;
mod subagents;
mod trace;
mod usage;
mod values;

use countersign::protocol::{
    Event, Frame, Inspector, Observation, Position, RunAgentInput, Violation, Warning,
};

use crate::findings::{Breach, Findings};
use crate::{Place, Report};
use producer_rules::ProducerRules;
use recent_events::RecentEvents;
use shapes::FrameFaults;
pub(crate) use trace::Trace;

#[derive(Debug)]
pub(crate) struct Judge {
    source: String,
    inspector: Inspector,
    producer_rules: ProducerRules,
    recent_events: RecentEvents,
    last: Position,
    was_cut: bool,
    /// The names of the request's own unknown fields.
    foreign_fields: Vec<String>,
    /// A consumer would have refused the stream, or lost part of it.
    pub(crate) is_violated: bool,
    pub(crate) findings: Findings,
    /// The expanded events, for a caller that goes on with the conversation.
    pub(crate) kept: Option<Vec<Event>>,
    /// For a caller that shows every frame. It takes the events that are kept.
    pub(crate) trace: Option<Trace>,
}

impl Judge {
    pub(crate) fn new(source: &str) -> Self {
        Self {
            source: countersign::safe_json(source),
            inspector: Inspector::new(),
            producer_rules: ProducerRules::default(),
            recent_events: RecentEvents::default(),
            last: Position::default(),
            was_cut: false,
            foreign_fields: Vec::new(),
            is_violated: false,
            findings: Findings::default(),
            kept: None,
            trace: None,
        }
    }

    pub(crate) fn expect(&mut self, input: &RunAgentInput) {
        self.producer_rules.expect(input);
    }

    pub(crate) fn expect_json(&mut self, body: &[u8]) -> Result<RunAgentInput, Violation> {
        let (input, warnings) = RunAgentInput::from_json(body)?;
        self.expect(&input);
        self.allow_echoes(&warnings);
        Ok(input)
    }

    /// Takes what reading the request gave. Its unknown fields are its sender's fault.
    pub(crate) fn allow_echoes(&mut self, warnings: &[Warning]) {
        let unknown = warnings.iter().filter(|warning| warning.code() == "unknown-property");
        let names = unknown.filter_map(|warning| warning.pointer()?.rsplit('/').next());
        self.foreign_fields = names.map(str::to_owned).collect();
    }

    pub(crate) fn events(&self) -> u64 {
        self.last.event
    }

    /// Whether the requested run has ended, so that nothing more is owed.
    pub(crate) fn is_answered(&self) -> bool {
        self.inspector.is_complete() && self.producer_rules.runs.missing_echo().is_none()
    }

    /// `line` is 0 in a stream that has no lines.
    pub(crate) fn push(&mut self, frame: &Frame, line: u64) {
        let now = Position::new(self.last.event + 1, line);
        self.last = now;
        let mut shapes = FrameFaults::new(frame, &self.foreign_fields);
        let (mut is_worth_keeping, mut neglected) = (false, Vec::new());
        self.inspector.push(frame, now, |seen| match seen {
            Observation::Type(name) => shapes.name = Some(name),
            Observation::Event(event) => {
                is_worth_keeping |= recent_events::is_worth_keeping(&event);
                self.producer_rules.check(&event, now, &mut neglected);
                if let Some(kept) = &mut self.kept {
                    kept.push(event);
                }
            }
            Observation::Warning(warning) => shapes.warning(&warning),
            Observation::Violation(violation, earlier) => shapes.violation(&violation, earlier),
            _ => {}
        });
        let name = shapes.name;
        if shapes.is_damaged || shapes.is_out_of_order {
            self.is_violated = true;
            self.producer_rules.allow_for_faulty_event(name);
            // What such an event seems to neglect mostly follows from the fault that it has.
            if shapes.is_damaged || name != Some("RUN_FINISHED") {
                neglected.clear();
            }
        }
        for breach in
            shapes.into_breaches(self.producer_rules.runs.is_newer).into_iter().chain(neglected)
        {
            self.trace.iter_mut().for_each(|trace| trace.note(&breach));
            let place = Place { event_type: name, ..Place::new(line, now.event) };
            self.findings.add(&self.source, &breach, place, |place| {
                let earlier = breach.earlier.filter(|earlier| *earlier != now);
                let place = place.showing(&recent_events::text(frame), breach.pointer.as_deref());
                (place, earlier.map(|at| self.recent_events.place(at, breach.pointer.as_deref())))
            });
        }
        if let Some((trace, kept)) = self.trace.as_mut().zip(self.kept.as_mut()) {
            trace.end_frame(&recent_events::text(frame), line, name, std::mem::take(kept));
        }
        if is_worth_keeping {
            self.recent_events.remember(now, name, frame);
        }
    }

    /// Reports a fault in what surrounds the events.
    pub(crate) fn framing(&mut self, breach: &Breach, text: &[u8], line: u64) {
        self.trace.iter_mut().for_each(|trace| trace.note(breach));
        let show = |place: Place| (place.showing(text, None), None);
        self.findings.add(&self.source, breach, Place::new(line, 0), show);
    }

    /// Reports that the stream stops after this `text` of `what`.
    pub(crate) fn cut(&mut self, what: &str, text: &[u8], line: u64) {
        self.was_cut = true;
        let breach = Breach::new("truncated", format!("the stream ends in the middle of {what}"));
        self.framing(&breach, text, line);
    }

    pub(crate) fn finish(&mut self) {
        if let Some((breach, at)) = self.producer_rules.runs.missing_echo() {
            self.trace.iter_mut().for_each(|trace| trace.note(&breach));
            let place = self.recent_events.place(at, breach.pointer.as_deref());
            self.findings.add(&self.source, &breach, place, |place| (place, None));
        }
        if self.was_cut || self.inspector.is_complete() {
            return;
        }
        let started = self.producer_rules.runs.started();
        let message = match (self.last.event, started) {
            (0, _) => "the stream has no events",
            (_, None) => "the stream ends without a complete run",
            _ => "the stream ends while a run is active",
        };
        let earlier = started.map(|at| self.recent_events.place(at, None));
        let place = Place::new(self.last.line, self.last.event);
        let breach = Breach::new("truncated", message);
        self.trace.iter_mut().for_each(|trace| trace.note(&breach));
        self.findings.add(&self.source, &breach, place, |place| (place, earlier));
    }

    pub(crate) fn into_report(self) -> Report {
        Report::new(&self.source, self.last.event, self.findings, Vec::new())
    }
}
