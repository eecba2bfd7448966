//! Running the processes in turn, and printing the ratios.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use countersign::BoxError;

use crate::peers;
use crate::roles::DELTAS;
use crate::usage::Usage;
use crate::workloads::NAMES;

const PROGRAM: &str = env!("CARGO_BIN_EXE_countersign");
const PARTS: [&str; 4] = ["replay", "client", "peers", "crowd"];
/// For each of the workloads.
const OVER_VALUE: [f64; 4] = [1.0, 1.0, 2.0, 2.0];
const GROWTH: f64 = 14.0;

/// Runs one part or all, and says whether every target was met.
pub(crate) fn run(only: Option<&String>) -> Result<bool, BoxError> {
    if let Some(part) = only.filter(|part| !PARTS.contains(&part.as_str())) {
        return Err(format!("there is no part {part:?}; the parts are {}", PARTS.join(", ")).into());
    }
    let folder = tempfile::tempdir()?;
    let (folder, mut met) = (folder.path(), true);
    let wanted = |part: &str| only.is_none_or(|only| only == part);
    for (name, target) in NAMES.into_iter().zip(OVER_VALUE) {
        if !wanted("replay") && !wanted("client") {
            break;
        }
        let (small, large) = (record(folder, name, 1.0, 1)?, record(folder, name, 10.0, 1)?);
        if wanted("replay") {
            let replay = |path| program(folder, &["replay", "--quiet", path]);
            let [one, ten, parse] =
                Usage::least(7, [replay(&small), replay(&large), role(&["parse", &large])?])?;
            met &= report(&format!("{name}: replay over Value"), ten, parse, Some(target), None);
            met &= growth(&format!("{name}: replay, 10 over 1"), ten, one);
        }
        if wanted("client") {
            let [one, ten] =
                Usage::least(2, [role(&["client", &small])?, role(&["client", &large])?])?;
            met &= growth(&format!("{name}: client, 10 over 1"), ten, one);
        }
    }
    if wanted("peers") {
        met &= peers::compare(folder)?;
    }
    if wanted("crowd") {
        let [few, many] =
            Usage::least(1, [role(&["threads", "100"])?, role(&["threads", "1000"])?])?;
        met &= report("1,000 threads over 100", many, few, None, Some(GROWTH));
        let (few, many) = (serve(folder, 50)?, serve(folder, 500)?);
        met &= report("serve, 500 clients over 50", many, few, None, Some(GROWTH));
    }
    Ok(met)
}

fn serve(folder: &Path, clients: usize) -> Result<Usage, BoxError> {
    let runs = record(folder, "reply", DELTAS as f64, clients)?;
    let mut command = program(folder, &["serve", "--listen", "127.0.0.1:0", "--replay", &runs]);
    let mut server = command.stderr(Stdio::piped()).spawn()?;
    let mut said = BufReader::new(server.stderr.take().ok_or("no pipe")?).lines();
    let visited = said.next().ok_or("serve ended".into()).and_then(|line| {
        let line = line?;
        let url = line.strip_prefix("Listening on ").ok_or(line.as_str())?;
        Usage::of(&mut role(&["visitors", &clients.to_string(), url])?)
    });
    server.kill()?;
    let (_, usage) = Usage::at_exit(server)?;
    visited.map(|_| usage)
}

/// A child's peak memory starts from its parent's, so this process never holds a recording.
pub(crate) fn record(
    folder: &Path,
    name: &str,
    scale: f64,
    runs: usize,
) -> Result<String, BoxError> {
    let path = folder.join(format!("{name}-{scale}.sse")).display().to_string();
    Usage::of(&mut role(&["record", name, &scale.to_string(), &runs.to_string(), &path])?)?;
    Ok(path)
}

pub(crate) fn program(home: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(arguments).env("COUNTERSIGN_HOME", home);
    command
}

pub(crate) fn role(arguments: &[&str]) -> Result<Command, BoxError> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("--role").args(arguments);
    Ok(command)
}

fn growth(what: &str, large: Usage, small: Usage) -> bool {
    report(what, large, small, Some(GROWTH), Some(GROWTH))
}

fn report(what: &str, it: Usage, base: Usage, time: Option<f64>, memory: Option<f64>) -> bool {
    let column = |it: f64, base: f64, unit: &str, target: Option<f64>| {
        let met = target.is_none_or(|target| it / base <= target);
        let verdict = if met { "" } else { " MISSED" };
        (met, format!("{:5.2} ({it:.0} over {base:.0} {unit}){verdict}", it / base))
    };
    let time = column(it.seconds * 1000.0, base.seconds * 1000.0, "ms", time);
    let memory = column(it.megabytes, base.megabytes, "MB", memory);
    println!("{what:<38} CPU {:<34} memory {}", time.1, memory.1);
    time.0 && memory.0
}
