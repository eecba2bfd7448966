//! Drives the calls alone with random proposals, decisions, races and stops, crashes them after
//! every append and effect, and checks the promises after every step.

mod grants;
mod process;
pub(crate) mod witness;
pub(crate) mod world;

use super::CallEntry;
use process::Process;
use witness::Coverage;

const STEPS: usize = 30;

/// Plays each seed on every core, and gives all that the schedules reached.
pub(crate) fn play_schedules(variable: &str, play: fn(u64) -> (Coverage, u64)) -> String {
    let schedules = std::env::var(variable).map_or(200, |count| count.parse().unwrap());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let add = |(mut seen, crashes): (Coverage, u64), (more, added): (Coverage, u64)| {
        seen.extend(more);
        (seen, crashes + added)
    };
    let (seen, crashes) = std::thread::scope(|scope| {
        let share = |core| (core as u64..schedules).step_by(cores).map(play).reduce(add);
        let players = Vec::from_iter((0..cores).map(|core| scope.spawn(move || share(core))));
        players.into_iter().filter_map(|player| player.join().unwrap()).reduce(add).unwrap()
    });
    println!("{schedules} schedules, {crashes} crashes");
    Vec::from_iter(seen).join(" ")
}

#[test]
fn no_schedule_and_no_crash_breaks_a_promise() {
    let seen = play_schedules("COUNTERSIGN_CALL_SCHEDULES", |seed| {
        let mut process = Process::new(seed, |_| true);
        (0..STEPS).for_each(|_| process.take_step());
        (process.world.witness.coverage, process.crashes)
    });
    let expected = "Denied Done Failed NotRun Unknown batch continued edited expired granted \
        previewed relayed reopened replied settled withdrawn";
    assert_eq!(seen, expected, "the schedules reach too little");
}

#[test]
fn a_call_does_not_start_under_a_grant_that_the_same_step_withdraws() {
    let mut process = Process::new(866, |_| true);
    (0..STEPS).for_each(|_| process.take_step());
    assert!(process.world.witness.coverage.contains("reopened"));
}

#[test]
#[should_panic = "promise 3: a call ran twice"]
fn without_started_records_a_call_runs_twice() {
    for seed in 0..200 {
        let mut process = Process::new(seed, |entry| !matches!(entry, CallEntry::Started { .. }));
        (0..STEPS).for_each(|_| process.take_step());
    }
}
