//! What `replay` keeps in order to print it, within bounds.

use std::io::{self, Write};

use countersign::protocol::{Event, Warning};
use serde::Serialize;

use super::playback::Playback;

const MOST_WARNINGS: usize = 10_000;

/// The delivered events as JSON, which is many times smaller than they are.
pub(super) struct Events {
    json: Vec<u8>,
    limit: usize,
}

impl Events {
    pub(super) fn new(limit: usize) -> Self {
        Self { json: Vec::new(), limit }
    }

    pub(super) fn keep(&mut self, event: &Event) -> Result<(), String> {
        if !self.json.is_empty() {
            self.json.push(b',');
        }
        serde_json::to_writer(&mut self.json, event).expect("an event's keys are all strings");
        if self.json.len() <= self.limit {
            return Ok(());
        }
        Err(format!(
            "the events that --json prints are past the expansion limit of {} bytes; raise it with \
             --limit expansion=N, or leave --json out",
            self.limit
        ))
    }
}

#[derive(Default)]
pub(super) struct Warnings {
    kept: Vec<Warning>,
    pub(super) count: usize,
}

impl Warnings {
    pub(super) fn extend(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            self.count += 1;
            if self.count <= MOST_WARNINGS {
                self.kept.push(warning);
            }
        }
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        let more = self.count - self.kept.len();
        let rest = (more > 0).then(|| {
            format!("limit: {more} warnings past the first {MOST_WARNINGS} are only counted")
        });
        self.kept.iter().map(|warning| format!("{}: {warning}", warning.code())).chain(rest)
    }
}

/// Prints the one object of `--json`.
pub(super) fn write(out: &mut impl Write, playback: &Playback) -> io::Result<()> {
    member(out, r#"{"ending":"#, &playback.ending)?;
    out.write_all(br#","events":["#)?;
    playback.events.iter().try_for_each(|events| out.write_all(&events.json))?;
    member(out, r#"],"messages":"#, &playback.conversation.messages())?;
    member(out, r#","state":"#, playback.conversation.state())?;
    member(out, r#","warnings":"#, &Vec::from_iter(playback.warnings.lines()))?;
    member(out, r#","error":"#, &playback.error)?;
    writeln!(out, "}}")
}

fn member(out: &mut impl Write, before: &str, value: &impl Serialize) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, value)?)
}
