//! Says exactly what is wrong with an AG-UI stream, endpoint, adapter or client.
//!
//! | To test | Use |
//! |---|---|
//! | A recorded stream | [`Checker`] |
//! | A `Connection` or a `Model` | [`check_connection`], [`check_model`] |
//! | A live endpoint | [`Probe`] |
//! | Traffic between a client and an agent | [`Monitor`] |
//! | Another client | [`ClientTest`], or [`ScriptServer`] for its requests alone |
//! | An application | [`ScriptedAgent`] |
//!
//! All but the last give a [`Report`] of the [`Rule`]s that were broken.
//!
//! ```
//! use countersign_conformance::Checker;
//!
//! let mut checker = Checker::new("run.ndjson");
//! checker.push(br#"
//! {"type": "RUN_STARTED", "threadId": "t", "runId": "r", "protocolVersion": "1.0"}
//! {"type": "TEXT_MESSAGE_START", "messageId": "m"}
//! {"type": "RUN_FINISHED", "threadId": "t", "runId": "r"}
//! "#)?;
//! let report = checker.finish()?;
//!
//! let [finding] = &report.findings[..] else { panic!("{report}") };
//! assert_eq!(finding.rule, "left-open");
//! assert_eq!(finding.earlier.as_ref().unwrap().line, Some(3));
//! # Ok::<(), countersign_conformance::CheckError>(())
//! ```

mod baseline;
mod checker;
mod excerpt;
mod exchange;
mod finding;
mod findings;
mod judge;
mod monitor;
mod probe;
mod report;
mod rule;
mod script;
mod scripted;
mod suite;
mod transport;
mod visible;

pub use baseline::Baseline;
pub use checker::{CheckError, Checker};
pub use exchange::Exchange;
pub use finding::{Finding, Place};
pub use monitor::{Monitor, Watch};
pub use probe::{Probe, check_connection, check_model};
pub use report::{Case, Check, Outcome, Report, ReportFormat, Verdict};
pub use rule::{Level, Rule, Subject};
pub use script::{HttpRequest, Script, ScriptError, ScriptServer};
pub use scripted::ScriptedAgent;
pub use suite::{ClientTest, Driver, RustDriver, Scenario, TestAgent};
pub use transport::{HttpReply, Transport};
