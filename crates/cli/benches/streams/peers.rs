//! `replay` against other AG-UI clients, which `scripts/bench` installs.

use std::fs::File;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};

use countersign::BoxError;

use crate::rounds::{program, record, role};
use crate::usage::Usage;
use crate::workloads::NAMES;

const TARGET: f64 = 25.0;
/// A peer is stopped once it has taken this many times as long as `replay`.
const ENOUGH: f64 = 4.0 * TARGET;
/// A peer that is stopped leaves no result, so each is also checked at this scale.
const SMALL: f64 = 0.02;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
const CRATE: &str = "tests/peers/rust/target/release/ag-ui-peer";
const PEERS: [Peer; 3] = [
    Peer { name: "@ag-ui/client", words: ["node", "tests/differential/replay.js"] },
    Peer { name: "ag-ui, Thread", words: [CRATE, "thread"] },
    Peer { name: "ag-ui, stages", words: [CRATE, "stages"] },
];

/// A command that takes a recording, and prints the messages and state that it leaves.
struct Peer {
    name: &'static str,
    words: [&'static str; 2],
}

/// Says whether every target was met.
pub(crate) fn compare(folder: &Path) -> Result<bool, BoxError> {
    let empty = record(folder, "empty", 1.0, 1)?;
    let start_ups = Usage::least(3, PEERS.map(|peer| peer.command(&empty, 60.0)))
        .map_err(|error| format!("{error}; `scripts/bench streams` installs the peers"))?;
    let mut met = true;
    for name in NAMES {
        let (small, full) = (record(folder, name, SMALL, 1)?, record(folder, name, 1.0, 1)?);
        let [ours] = Usage::least(7, [program(folder, &["replay", "--quiet", &full])])?;
        for (peer, start_up) in PEERS.iter().zip(start_ups) {
            if let (false, _) = peer.check(folder, &small, 60.0)? {
                return Err(format!("{} did not finish {small}", peer.name).into());
            }
            // Start-up varies, and must not eat into the bound.
            let patience = 2.0 * start_up.seconds + ENOUGH * ours.seconds;
            let (finished, seconds) = peer.check(folder, &full, patience)?;
            let theirs = seconds - start_up.seconds;
            let ratio = theirs / ours.seconds;
            let verdict = if ratio >= TARGET { "" } else { " MISSED" };
            println!(
                "{:<38} CPU {}{ratio:.0} ({:.0} over {:.0} ms, after {:.0} ms to start){verdict}",
                format!("{name}: {} over replay", peer.name),
                if finished { "" } else { "at least " },
                theirs * 1000.0,
                ours.seconds * 1000.0,
                start_up.seconds * 1000.0,
            );
            met &= ratio >= TARGET;
        }
    }
    Ok(met)
}

impl Peer {
    /// The system kills it once it has had this many seconds of CPU time.
    fn command(&self, recording: &str, patience: f64) -> Command {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -t "$0"; exec "$@""#, &patience.ceil().to_string()]);
        shell.args(self.words).arg(recording).current_dir(ROOT).env("NODE_ENV", "production");
        shell
    }

    /// Gives whether it finished, and its CPU time. A result other than `replay`'s is an error.
    fn check(
        &self,
        folder: &Path,
        recording: &str,
        patience: f64,
    ) -> Result<(bool, f64), BoxError> {
        let [ours, theirs] = ["ours", "theirs"].map(|who| folder.join(who).display().to_string());
        let child = self.command(recording, patience).stdout(File::create(&theirs)?).spawn()?;
        let (status, usage) = Usage::at_exit(child)?;
        let status = ExitStatus::from_raw(status);
        if matches!(status.signal(), Some(libc::SIGKILL | libc::SIGXCPU)) {
            return Ok((false, usage.seconds));
        }
        let mut replay = program(folder, &["replay", "--json", recording]);
        let agrees = status.success()
            && replay.stdout(File::create(&ours)?).status()?.success()
            && role(&["agree", &ours, &theirs])?.status()?.success();
        if !agrees {
            return Err(format!("{} and replay disagree on {recording}", self.name).into());
        }
        Ok((true, usage.seconds))
    }
}
