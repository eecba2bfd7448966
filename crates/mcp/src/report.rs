//! What went wrong with a server or one of its tools.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Mutex;

use tokio::sync::Notify;

use crate::lock;

/// A server or a tool that cannot be used as it is written, or a server that stopped.
///
/// It may quote several lines that the server wrote. Escape it before it reaches a terminal or a
/// page.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The server's name. It is empty if the report is about all of them.
    pub server: String,
    /// The server's name for the tool, if the report is about one.
    pub tool: Option<String>,
    /// What happened, worded to follow the name: `did not start: …`.
    pub problem: String,
}

impl Report {
    pub(crate) fn new(server: &str, problem: String) -> Self {
        Self { server: server.to_owned(), tool: None, problem }
    }

    pub(crate) fn general(problem: String) -> Self {
        Self::new("", problem)
    }

    pub(crate) fn of_tool(server: &str, tool: &str, problem: String) -> Self {
        Self { tool: Some(tool.to_owned()), ..Self::new(server, problem) }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { server, problem, .. } = self;
        match &self.tool {
            Some(tool) => write!(f, "the tool {tool:?} of the MCP server {server:?} {problem}"),
            None if server.is_empty() => f.write_str(problem),
            None => write!(f, "the MCP server {server:?} {problem}"),
        }
    }
}

impl std::error::Error for Report {}

/// The reports that nobody has taken yet.
#[derive(Default)]
pub(crate) struct Reports {
    waiting: Mutex<VecDeque<Report>>,
    arrived: Notify,
}

impl Reports {
    /// A repeat is dropped, so the queue stays short in an application that never reads it.
    pub(crate) fn push(&self, report: Report) {
        let mut waiting = lock(&self.waiting);
        if !waiting.contains(&report) {
            waiting.push_back(report);
            self.arrived.notify_waiters();
        }
    }

    pub(crate) fn take(&self) -> Vec<Report> {
        lock(&self.waiting).drain(..).collect()
    }

    pub(crate) async fn next(&self) -> Report {
        loop {
            let arrived = self.arrived.notified();
            if let Some(report) = lock(&self.waiting).pop_front() {
                return report;
            }
            arrived.await;
        }
    }
}
