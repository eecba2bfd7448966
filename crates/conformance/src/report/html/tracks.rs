//! A report's exchanges as rows: one for each request, and one for each event. Exchanges that
//! continue one another share a track.

use std::collections::HashMap;
use std::ops::Range;

use countersign::protocol::{Limit, Limits, RunAgentInput};
use serde::Serialize;

use super::fold::{Change, Fold};
use super::spans::Spans;
use crate::exchange::continues;
use crate::findings::Breach;
use crate::judge::Trace;
use crate::probe::source_of_reply;
use crate::{CheckError, Checker, Exchange, Finding, Level, Report, visible};

#[derive(Default, Serialize)]
pub(super) struct Tracks {
    tracks: Vec<Track>,
    exchanges: Vec<Stretch>,
    /// For each finding, its track and row, if it has any.
    links: Vec<Option<(usize, usize)>>,
}

#[derive(Default, Serialize)]
struct Track {
    rows: Vec<Row>,
    spans: Spans,
}

/// Where an exchange is.
#[derive(Serialize)]
struct Stretch {
    name: String,
    case: Option<String>,
    track: usize,
    rows: Range<usize>,
}

#[derive(Default, Serialize)]
struct Row {
    kind: Kind,
    /// The event's type.
    name: Option<&'static str>,
    /// Which event of its reply it is, and on which line. Zero is none.
    event: u64,
    line: u64,
    text: String,
    notes: Vec<Note>,
    changes: Vec<Change>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Request,
    #[default]
    Event,
    /// Why the rest of the reply cannot be read.
    Unreadable,
}

#[derive(Serialize)]
struct Note {
    rule: &'static str,
    level: Level,
    message: String,
    pointer: Option<String>,
}

/// The level that the report gives a rule in a case. One that was allowed has none.
type Levels<'a> = HashMap<(Option<&'a str>, &'a str), Level>;

impl Tracks {
    pub(super) fn of(report: &Report) -> Self {
        let levels = report.findings.iter().map(|it| ((it.case.as_deref(), it.rule), it.level));
        let levels = Levels::from_iter(levels);
        let mut tracks = Self::default();
        // The latest request of each track.
        let mut latest: Vec<Option<RunAgentInput>> = Vec::new();
        for exchange in &report.exchanges {
            let (input, trace, failure) = retrace(exchange);
            let goes_on = |earlier: &Option<_>| {
                earlier.as_ref().zip(input.as_ref()).is_some_and(|(one, next)| continues(one, next))
            };
            let track = latest.iter().rposition(goes_on).unwrap_or_else(|| {
                latest.push(None);
                tracks.tracks.push(Track::default());
                latest.len() - 1
            });
            let rows = tracks.tracks[track].add(exchange, input.as_ref(), trace, failure, &levels);
            let (name, case) = (exchange.name.clone(), exchange.case.clone());
            tracks.exchanges.push(Stretch { name, case, track, rows });
            latest[track] = input;
        }
        tracks.links = report.findings.iter().map(|finding| tracks.link(finding)).collect();
        tracks
    }

    /// A finding that no event shows, such as one about a request, goes on its exchange's first row.
    fn link(&mut self, finding: &Finding) -> Option<(usize, usize)> {
        let of_case = Vec::from_iter(self.exchanges.iter().filter(|it| it.case == finding.case));
        let is_named = |it: &&Stretch| {
            finding.source == it.name || finding.source == source_of_reply(&it.name)
        };
        let named = match of_case[..] {
            [only] if finding.case.is_some() => vec![only],
            _ => of_case.into_iter().filter(is_named).collect(),
        };
        let shows = |row: &Row| row.notes.iter().any(|note| note.rule == finding.rule);
        for Stretch { track, rows, .. } in &named {
            let (track, all) = (*track, &self.tracks[*track].rows);
            let is_its = |row: &Row| finding.place.event.is_none_or(|event| event == row.event);
            if let Some(at) = rows.clone().find(|at| is_its(&all[*at]) && shows(&all[*at])) {
                return Some((track, at));
            }
        }
        let last = named.last()?;
        let Finding { rule, level, message, pointer, .. } = finding.clone();
        let row = &mut self.tracks[last.track].rows[last.rows.start];
        row.notes.push(Note { rule, level, message, pointer });
        Some((last.track, last.rows.start))
    }
}

impl Track {
    fn add(
        &mut self,
        exchange: &Exchange,
        input: Option<&RunAgentInput>,
        trace: Trace,
        failure: Option<CheckError>,
        levels: &Levels<'_>,
    ) -> Range<usize> {
        let start = self.rows.len();
        let notes = |breaches: Vec<Breach>| {
            breaches.into_iter().filter_map(|Breach { rule, message, pointer, .. }| {
                let level = *levels.get(&(exchange.case.as_deref(), rule))?;
                Some(Note { rule, level, message: visible::message(&message), pointer })
            })
        };
        let (mut fold, mut changes) = Fold::new(input);
        if let Some(request) = &exchange.request {
            let (text, changes) = (String::from_utf8_lossy(request).into(), changes.split_off(0));
            self.rows.push(Row { kind: Kind::Request, text, changes, ..Row::default() });
        }
        for (frame, event) in trace.frames.into_iter().zip(1..) {
            for event in frame.events {
                self.spans.apply(&event, self.rows.len());
                fold.apply(event, &mut changes);
            }
            self.rows.push(Row {
                kind: Kind::Event,
                name: frame.name,
                event,
                line: frame.line,
                text: frame.text,
                notes: notes(frame.breaches).collect(),
                changes: changes.split_off(0),
            });
        }
        if failure.is_some() || self.rows.len() == start {
            let text = failure.map_or("the reply has no events".into(), |it| it.to_string());
            self.rows.push(Row { kind: Kind::Unreadable, text, changes, ..Row::default() });
        }
        let last = self.rows.len() - 1;
        self.rows[last].notes.extend(notes(trace.loose));
        self.spans.abandon(last);
        start..self.rows.len()
    }
}

/// Judges the reply again, since findings keep only the first places of a fault that repeats.
fn retrace(exchange: &Exchange) -> (Option<RunAgentInput>, Trace, Option<CheckError>) {
    let limits = Limits::new().with(Limit::Frame, exchange.reply.len().max(1));
    let mut checker = Checker::new(&exchange.name).limits(limits);
    let input = exchange.request.as_ref().and_then(|body| checker.judge.expect_json(body).ok());
    (checker.judge.kept, checker.judge.trace) = (Some(Vec::new()), Some(Trace::default()));
    let failure = checker.push(&exchange.reply).and_then(|()| checker.end()).err();
    (input, checker.judge.trace.unwrap_or_default(), failure)
}
