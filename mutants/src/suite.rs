//! The tests, and which mutants each one reaches.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::Result;

/// Each test program, its crate's folder, and what the names of its tests must hold.
const PROGRAMS: [(&str, &str, &str); 3] = [
    ("client", "crates/client", ""),
    ("unit", "crates/client", ""),
    ("conformance", "crates/conformance", "scenarios::"),
];

/// The crash simulation would cost each survivor many seconds, so the other tests must do without it.
const LEFT_OUT: &str = "thread::tests::";

/// Quickest first.
pub struct Suite(Vec<Test>);

struct Test {
    program: PathBuf,
    folder: PathBuf,
    name: String,
    takes: Duration,
    reaches: HashSet<usize>,
    last_kill: AtomicUsize,
}

impl Suite {
    pub fn build(copy: &Path, target: &Path) -> Result<Self> {
        let mut cargo = Command::new("cargo");
        cargo.args(["test", "--workspace", "--no-run", "--target-dir"]).arg(target);
        // A setting of their own keeps the copy's crates apart from the real ones.
        for name in ["countersign", "countersign-protocol"] {
            cargo.args(["--config", &format!("profile.dev.package.{name}.debug=false")]);
        }
        cargo.args(PROGRAMS.iter().flat_map(|(name, ..)| ["--test", name]));
        let built = cargo.current_dir(copy).output()?;
        let said = String::from_utf8(built.stderr)?;
        if !built.status.success() {
            eprintln!("{said}");
            return Err("the mutated copy does not build".into());
        }

        let (mut tests, log) = (Vec::new(), target.join("reached"));
        for (name, folder, filter) in PROGRAMS {
            let mut paths =
                said.lines().filter_map(|line| line.strip_suffix(')')?.rsplit('(').next());
            let path = paths.find(|path| path.contains(&format!("/deps/{name}-")));
            let program = copy.join(path.ok_or("Cargo named no test program")?);
            let list = Command::new(&program)
                .args(["--list", filter, "--skip", LEFT_OUT])
                .output()?
                .stdout;
            for name in String::from_utf8(list)?.lines().filter_map(|it| it.strip_suffix(": test"))
            {
                let mut test = Test {
                    program: program.clone(),
                    folder: copy.join(folder),
                    name: name.to_owned(),
                    takes: Duration::from_secs(60),
                    reaches: HashSet::new(),
                    last_kill: AtomicUsize::new(usize::MAX),
                };
                fs::write(&log, "")?;
                let start = Instant::now();
                if !test.passes("MUTANT_LOG", &log.to_string_lossy())? {
                    return Err(format!("{name} fails with no mutant").into());
                }
                test.takes = start.elapsed();
                test.reaches = fs::read_to_string(&log)?.lines().flat_map(str::parse).collect();
                tests.push(test);
            }
        }
        tests.sort_by_key(|test| test.takes);
        Ok(Self(tests))
    }

    /// The first test that fails with this mutant.
    pub fn killer(&self, mutant: usize) -> Result<Option<&str>> {
        let mut tests = Vec::from_iter(self.0.iter().filter(|test| test.reaches.contains(&mutant)));
        // What killed a mutant nearby is likely to kill this one.
        tests.sort_by_key(|test| test.last_kill.load(Relaxed).abs_diff(mutant).min(30));
        for test in tests {
            if !test.passes("MUTANT", &mutant.to_string())? {
                test.last_kill.store(mutant, Relaxed);
                return Ok(Some(&test.name));
            }
        }
        Ok(None)
    }
}

impl Test {
    /// A mutant may loop, grow or wait for ever. The limit on wall time is generous, so that a busy
    /// machine kills none.
    fn passes(&self, variable: &str, value: &str) -> Result<bool> {
        let seconds = 1 + 3 * self.takes.as_secs_f32().round() as u64;
        let limits =
            format!("ulimit -c 0 -t {seconds} -d 2000000; exec timeout {} \"$@\"", 10 * seconds);
        let mut command = Command::new("bash");
        command.args(["-c", &limits, "test"]).arg(&self.program).args(["--exact", &self.name]);
        command.current_dir(&self.folder).env(variable, value).env("RUST_BACKTRACE", "0");
        Ok(command.stdout(Stdio::null()).stderr(Stdio::null()).status()?.success())
    }
}
