//! Tests any client, through a driver that speaks the lines of `spec/drivers.md`.

mod agent;
mod built_in;
mod compare;
mod features;
mod fixture;
mod lines;
mod play;
mod reported;
mod rust_driver;
mod scenario;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::time::Duration;

use countersign::{BoxError, BoxFuture};

use crate::findings::{Breach, Findings};
use crate::report::Skipped;
use crate::{Check, Finding, Level, Report};
pub use agent::TestAgent;
use lines::Hello;
use play::play;
pub use rust_driver::RustDriver;
pub use scenario::Scenario;

/// A driver may have to start a runtime, or be compiled, before its first line.
const TIMEOUTS_TO_START: u32 = 6;
/// How long we wait for what a client does late.
const LONG_PAUSE: Duration = Duration::from_millis(250);
const AFTER_THE_END: &str = "after the last step";

/// The client's side of a [`ClientTest`]: usually a process, with its standard input and output.
pub trait Driver: Send {
    /// Starts it, in place of any earlier one, and gives its first line.
    fn start(&mut self) -> BoxFuture<'_, Result<String, BoxError>>;

    /// Gives it one line, and takes the line that it replies with.
    fn exchange(&mut self, line: String) -> BoxFuture<'_, Result<String, BoxError>>;
}

/// Takes a client through [`Scenario`]s, one at a time, and then [finishes](Self::finish).
/// It needs tokio's timer.
pub struct ClientTest {
    driver: Box<dyn Driver>,
    agent: TestAgent,
    timeout: Duration,
    settle: Duration,
    /// What the driver says that its client can do. Absent while no driver is fit for a case.
    features: Option<BTreeSet<String>>,
    /// Whether the client passed each control that it has been through.
    controls: HashMap<&'static str, bool>,
}

impl ClientTest {
    /// A test of this driver's client, which can reach `agent`.
    pub fn new(driver: impl Driver + 'static, agent: TestAgent) -> Self {
        Self {
            driver: Box::new(driver),
            agent,
            timeout: Duration::from_secs(10),
            settle: Duration::from_millis(20),
            features: None,
            controls: HashMap::new(),
        }
    }

    /// How long a step may take. The default is 10 s. A driver has six times as long to start.
    #[must_use]
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// How long a client must stay unchanged before a step is judged. The default is 20 ms.
    /// Where a late tool or request would otherwise be missed, it is at least 250 ms.
    #[must_use]
    pub fn settle(mut self, settle: Duration) -> Self {
        self.settle = settle;
        self
    }

    /// Starts the driver now, so that one which cannot start need not fail every case.
    ///
    /// # Errors
    /// It ends, stays silent, or does not begin by saying what its client can do.
    pub async fn start(&mut self) -> Result<(), BoxError> {
        let patience = self.timeout.saturating_mul(TIMEOUTS_TO_START);
        let line = tokio::time::timeout(patience, self.driver.start()).await;
        let line = line.map_err(|_| format!("it wrote no first line within {patience:?}"))??;
        self.features = Some(Hello::read(&line)?.features);
        Ok(())
    }

    /// Judges one scenario, for [`Report::add_case`]. What could not be judged is a check that was
    /// not exercised. A driver that hangs or dies is started again for the next scenario.
    pub async fn run(&mut self, scenario: &Scenario) -> Report {
        let mut report = play(self, scenario).await;
        // A client that reads nothing also rejects every bad stream and runs no tool.
        let control = scenario.control();
        if is_pass(&report) && scenario.name != control && !self.passes(control).await {
            let why = format!("the client does not pass {control}, so this would prove nothing");
            report.checks.push(Check::not_exercised("the control", &why));
            report.skipped = Skipped::All;
        }
        report
    }

    /// Waits a moment after the last scenario, and then fails each of the report's cases whose
    /// client sent a request after its end.
    pub async fn finish(self, report: &mut Report) {
        tokio::time::sleep(self.settle.max(LONG_PAUSE)).await;
        let breach = Breach::new("request-unexpected", "a request came after the case was over");
        for name in self.agent.take_late() {
            let mut findings = Findings::default();
            findings.add_whole(AFTER_THE_END, &breach);
            // A control may have been played without being among the cases.
            let case = report.cases.iter().any(|case| case.name == name).then_some(name);
            let of_case = |finding| Finding { case: case.clone(), ..finding };
            report.add_findings(findings.into_list().into_iter().map(of_case));
        }
    }

    async fn passes(&mut self, control: &'static str) -> bool {
        if let Some(passed) = self.controls.get(control) {
            return *passed;
        }
        let scenario = Scenario::built_in_named(control);
        let passed = is_pass(&play(self, &scenario).await);
        self.controls.insert(control, passed);
        passed
    }
}

fn is_pass(report: &Report) -> bool {
    report.checks.is_empty() && report.findings.iter().all(|found| found.level != Level::Error)
}

impl fmt::Debug for ClientTest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientTest").field("features", &self.features).finish_non_exhaustive()
    }
}
