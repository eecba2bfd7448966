//! `countersign check`.

use std::process::ExitCode;

use clap::Args;
use tokio::runtime::Runtime;

#[derive(Args)]
pub(crate) struct CheckOptions {
    /// A recording, `-` for standard input, or the URL of an endpoint
    #[arg(value_name = "FILE|URL")]
    target: String,
}

pub(crate) fn run(options: &CheckOptions, _: &Runtime) -> ExitCode {
    eprintln!("cannot check {}: the checker is not built yet", options.target);
    ExitCode::from(2)
}
