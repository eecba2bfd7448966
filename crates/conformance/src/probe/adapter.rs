//! The checks of a `Connection`.

use countersign::{Cancellation, Connection};
use futures::StreamExt;
use tokio::time::timeout;

use super::answer::Ending;
use super::session::{GRACE, Session, first_request, judge};
use super::tools;
use crate::findings::Breach;

const RULES: &str = "a plain run keeps the rules";
const CANCEL: &str = "a cancelled run keeps the rules";
const RECOVER: &str = "a run works after one was dropped";

/// A run's start, a message's start and some text, so that something is open.
const FRAMES_BEFORE_CANCELLING: u64 = 3;

impl Session<'_> {
    pub(super) async fn try_adapter(&mut self, connection: &dyn Connection) {
        let plain = self.ask(RULES, first_request(&self.probe.prompt)).await;
        if let Ending::Rejected(why) | Ending::Unknown(why) = plain.ending() {
            self.fail(
                RULES,
                &Breach::new("adapter-failed", format!("a plain request failed: {why}")),
            );
            for name in tools::CHECKS.into_iter().chain([CANCEL, RECOVER]) {
                self.skip(name, "a plain request failed");
            }
            return;
        }
        self.judged(RULES, &plain.errors);
        self.try_tool("adapter-failed").await;

        match self.stop_midway(connection, CANCEL, true).await {
            Some(errors) => self.judged(CANCEL, &errors),
            None => self.skip(CANCEL, "the run ended before it could be cancelled"),
        }
        if self.stop_midway(connection, RECOVER, false).await.is_none() {
            return self.skip(RECOVER, "the run ended before it could be dropped");
        }
        let next = self.ask(RECOVER, first_request(&self.probe.prompt)).await;
        self.expect_served(
            RECOVER,
            &next,
            "broken-by-cancellation",
            "the request after a dropped run",
        );
    }

    /// Gives the rules that were broken, or nothing if the run was over too soon.
    ///
    /// An adapter may end the run, hang up, or wait to be dropped, so no end is owed.
    async fn stop_midway(
        &mut self,
        connection: &dyn Connection,
        name: &str,
        reads_on: bool,
    ) -> Option<Vec<&'static str>> {
        let input = first_request(&self.probe.prompt);
        let mut judge = judge(name, &input);
        let (cancellation, guard) = Cancellation::new();
        let mut frames = connection.connect(input.clone(), cancellation);
        let begin = async {
            while judge.events() < FRAMES_BEFORE_CANCELLING {
                judge.push(&frames.next().await?.ok()?, 0);
            }
            Some(())
        };
        // One that stalls is stopped where it is.
        let has_ended = timeout(self.probe.timeout, begin).await == Ok(None) || judge.is_answered();
        drop(guard);
        if reads_on && !has_ended {
            let rest = async {
                while let Some(Ok(frame)) = frames.next().await {
                    judge.push(&frame, 0);
                    tokio::task::yield_now().await;
                }
            };
            let _ = timeout(GRACE, rest).await;
        }
        let errors = self.conclude(judge, input, None).errors;
        (!has_ended).then_some(errors)
    }
}
