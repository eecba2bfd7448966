//! What is known of the running tools. It ends with the process.

use std::collections::BTreeMap;
use std::time::Duration;

use countersign_protocol::InterruptId;

#[derive(Clone, Default)]
pub(crate) struct Running {
    clocks: BTreeMap<usize, Clock>,
    pub(super) is_previewing: bool,
    /// The questions whose replies the tools wait for.
    pub(super) tickets: Vec<(Ticket, InterruptId)>,
}

/// The driver's name for one question of a running tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ticket {
    pub(crate) call: usize,
    pub(crate) serial: u64,
}

#[derive(Clone, Copy)]
enum Clock {
    Until(Duration),
    /// Stands still, with this much left, while the person is asked.
    Stopped(Duration),
}

impl Running {
    pub(super) fn start(&mut self, call: usize, deadline: Duration) {
        self.clocks.insert(call, Clock::Until(deadline));
    }

    /// Returns whether the call was running.
    pub(super) fn end(&mut self, call: usize) -> bool {
        self.tickets.retain(|(ticket, _)| ticket.call != call);
        self.clocks.remove(&call).is_some()
    }

    pub(super) fn is_running(&self, call: usize) -> bool {
        self.clocks.contains_key(&call)
    }

    /// When each call times out.
    pub(super) fn deadlines(&self) -> impl Iterator<Item = (usize, Duration)> {
        self.clocks.iter().filter_map(|(call, clock)| match clock {
            Clock::Until(deadline) => Some((*call, *deadline)),
            Clock::Stopped(_) => None,
        })
    }

    pub(super) fn set_clocks(&mut self, now: Duration, is_asking: impl Fn(usize) -> bool) {
        for (call, clock) in &mut self.clocks {
            *clock = match (*clock, is_asking(*call)) {
                (Clock::Until(deadline), true) => Clock::Stopped(deadline.saturating_sub(now)),
                (Clock::Stopped(left), false) => Clock::Until(now.saturating_add(left)),
                (same, _) => same,
            };
        }
    }
}
