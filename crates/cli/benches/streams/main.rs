//! What a stream costs, as ratios from one run. `spec/details/methods.md` has the method.
//!
//! Each figure comes from a process of its own: the program, or this one in another role.

#[cfg(unix)]
mod peers;
#[cfg(unix)]
mod roles;
#[cfg(unix)]
mod rounds;
#[cfg(unix)]
mod usage;
#[cfg(unix)]
mod workloads;

use std::process::ExitCode;

#[cfg(unix)]
fn main() -> Result<ExitCode, countersign::BoxError> {
    let words = Vec::from_iter(std::env::args().skip(1));
    let met = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        ["--role", ref role @ ..] => roles::play(role).map(|()| true)?,
        [.., "--bench"] => rounds::run(words.first().filter(|part| *part != "--bench"))?,
        // `cargo test --all-targets` runs this too, without optimisation and without the flag.
        _ => true,
    };
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[cfg(not(unix))]
fn main() -> ExitCode {
    eprintln!("SKIPPED: this benchmark measures processes with wait4");
    ExitCode::SUCCESS
}
