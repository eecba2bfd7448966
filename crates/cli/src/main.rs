//! The `countersign` program: arguments, terminal and wiring.

mod chat;
mod check;
mod cli;
mod files;
mod loading;
mod replay;
mod serve;
#[allow(dead_code, unused_imports, reason = "no command takes these options yet")]
mod servers;
mod source;
mod visible;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use countersign::BoxError;

use cli::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    run(cli.command.unwrap_or(Command::Chat(cli.chat))).unwrap_or_else(|error| {
        let reader_left =
            error.downcast_ref().is_some_and(|e: &io::Error| e.kind() == io::ErrorKind::BrokenPipe);
        if !reader_left {
            let label = console::style("error:").red().bold().for_stderr();
            let _ = writeln!(io::stderr(), "{label} {}", visible::prose(&error.to_string()));
        }
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode, BoxError> {
    // The runtime has threads of its own, so that the main one can block on the terminal.
    let runtime = || tokio::runtime::Builder::new_multi_thread().enable_all().build();
    match command {
        Command::Chat(options) => chat::run(&options, &runtime()?),
        Command::Replay(options) => replay::run(&options),
        Command::Check(options) => Ok(check::run(&options, &runtime()?)),
        Command::Serve(options) => serve::run(&options, &runtime()?),
    }
}
