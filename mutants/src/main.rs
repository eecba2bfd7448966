//! Mutation testing of the gate, the policy, grants and `Thread`.
//!
//! One build of a copy holds every mutant. Each then meets only the tests in which it would change
//! something, quickest first. With arguments, it tries the mutants whose names hold one of them;
//! with none, all that `harmless.txt` does not list. `JOBS` says how many run at once.

mod suite;
#[allow(dead_code, reason = "it is copied as text, and is a module here only to be checked")]
mod switch;
mod weave;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs, thread};

use suite::Suite;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const CLIENT: &str = "crates/client/src/";
const MUTATED: [&str; 4] = ["gate", "grant", "policy", "thread"];
/// As an integration test, the unit tests can be built without those of the other crates.
const UNIT_TESTS: &str = "\n[[test]]\nname = \"unit\"\npath = \"src/lib.rs\"\n";

fn main() -> Result<ExitCode> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let target = env::var_os("CARGO_TARGET_DIR").map_or(root.join("target"), PathBuf::from);
    let target = std::path::absolute(target)?;
    let copy = target.join("mutated");
    let names = copy_with_mutants(&root, &copy)?;
    let suite = Suite::build(&copy, &target)?;

    let harmless = fs::read_to_string(root.join("mutants/harmless.txt"))?;
    let is_harmless = |name: &str| harmless.lines().any(|line| line == name);
    let wanted = Vec::from_iter(env::args().skip(1));
    let is_wanted = |name: &str| match &wanted[..] {
        [] => !is_harmless(name),
        parts => parts.iter().any(|part| name.contains(part)),
    };
    let chosen = Vec::from_iter(names.iter().enumerate().filter(|(_, name)| is_wanted(name)));
    let jobs: usize = env::var("JOBS").map_or(Ok(4), |jobs| jobs.parse())?;
    let (next, surprises) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || -> Result<()> {
        while let Some(&(mutant, name)) = chosen.get(next.fetch_add(1, Relaxed)) {
            match (suite.killer(mutant)?, is_harmless(name)) {
                (Some(_), false) | (None, true) => continue,
                (Some(test), true) => println!("not harmless, by {test}: {name}"),
                (None, false) => println!("survived: {name}"),
            }
            surprises.fetch_add(1, Relaxed);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers = Vec::from_iter((0..jobs).map(|_| scope.spawn(work)));
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker does not panic"))
    })?;

    let (all, tried, surprises) = (names.len(), chosen.len(), surprises.into_inner());
    let excused = names.iter().filter(|name| is_harmless(name)).count();
    println!("{all} mutants, {excused} listed as harmless, {tried} tried, {surprises} to look at");
    Ok(if surprises == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Gives the mutants' names.
fn copy_with_mutants(root: &Path, copy: &Path) -> Result<Vec<String>> {
    let mut git = Command::new("git");
    git.args(["ls-files", "--cached", "--others", "--exclude-standard"]).current_dir(root);
    let mut names = Vec::new();
    for file in String::from_utf8(git.output()?.stdout)?.lines() {
        let mut content = fs::read(root.join(file))?;
        match file.strip_prefix(CLIENT) {
            Some("lib.rs") => content.extend(b"mod switch;\n"),
            Some(name)
                if MUTATED.iter().any(|it| name.starts_with(it)) && !name.contains("tests") =>
            {
                content = weave::weave(name, &String::from_utf8(content)?, &mut names)?.into();
            }
            None if file == "crates/client/Cargo.toml" => content.extend(UNIT_TESTS.bytes()),
            _ => {}
        }
        update(&copy.join(file), &content)?;
    }
    update(&copy.join(CLIENT).join("switch.rs"), include_bytes!("switch.rs"))?;
    Ok(names)
}

/// Leaves an unchanged file alone, so that Cargo does not build it again.
fn update(file: &Path, content: &[u8]) -> Result<()> {
    if fs::read(file).is_ok_and(|old| old == content) {
        return Ok(());
    }
    fs::create_dir_all(file.parent().ok_or("a file has a folder")?)?;
    Ok(fs::write(file, content)?)
}
