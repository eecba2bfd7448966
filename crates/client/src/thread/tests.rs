//! Drives a thread with random events, decisions, races, stops, branches and queued messages, crashes it
//! wherever a crash can leave something new behind, and checks the five promises after every step.

mod agent;
mod answers;
mod lineage;
mod process;
mod promises;
mod schedule;

use process::Process;

use crate::calls::CallEntry;
use crate::calls::tests::play_schedules;
use crate::journal::Entry;

const STEPS: usize = 50;

#[test]
fn no_schedule_and_no_crash_breaks_a_promise() {
    let seen = play_schedules("COUNTERSIGN_SCHEDULES", |seed| {
        let mut process = Process::new(seed, |_| true);
        (0..STEPS).for_each(|_| process.take_step());
        (process.world.witness.coverage, process.crashes)
    });
    let expected = "Denied Done Failed NotRun Unknown batch cancelled checkpoint commanded confirmed continued dequeued \
        edited expired failed granted idle left outrun previewed refused regenerated relayed released reopened repeated \
        replied resumed reworded running settled switched undone waiting withdrawn";
    assert_eq!(seen, expected, "the schedules reach too little");
}

#[test]
#[should_panic = "promise 3: a call ran twice"]
fn without_started_records_a_call_runs_twice() {
    let keeps = |entry: &Entry| !matches!(entry, Entry::Call(CallEntry::Started { .. }));
    for seed in 0..200 {
        let mut process = Process::new(seed, keeps);
        (0..STEPS).for_each(|_| process.take_step());
    }
}

#[test]
fn a_question_that_is_asked_again_past_its_deadline_expires_at_once() {
    let mut process = Process::new(1005, |_| true);
    (0..STEPS).for_each(|_| process.take_step());
    assert!(process.world.witness.coverage.contains("failed"));
}
