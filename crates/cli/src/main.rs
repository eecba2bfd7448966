//! The `countersign` program: arguments and drawing. `countersign-app` does the wiring.
//!
//! Each of the `commands` imports what is beside this file, and none imports another.

mod archive;
mod args;
mod baseline;
mod check_report;
mod cli;
mod coding;
mod commands;
mod credentials;
mod examples;
mod first_run;
mod input;
mod log;
mod material;
mod names;
mod output;
mod overwrite;
mod problem;
mod report;
mod script_http;
mod session;
mod terminal;

use std::process::ExitCode;

use clap::CommandFactory;
use countersign::BoxError;
use countersign::protocol::Limit;
use tokio::runtime::Builder;

use cli::{Cli, Command};
use commands::{
    chat, check, doctor, driver, help, inspect, mcp, proxy, replay, rules, serve, test, turn,
};

fn main() -> ExitCode {
    log::start();
    Limit::advise_with(|limit| format!("raise it with --limit {}=N", limit.name()));
    run(Cli::command_line()).unwrap_or_else(|error| {
        problem::print(&*error);
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode, BoxError> {
    // The runtime has threads of its own, so that the main one can block on the terminal.
    let runtime = || Builder::new_multi_thread().enable_all().build();
    match command {
        Command::Chat(options) => chat::run(options, &runtime()?),
        Command::Turn(command) => {
            // Each worker keeps the memory that it frees, so large arguments cost less with one.
            turn::run(command, &Builder::new_multi_thread().worker_threads(1).enable_all().build()?)
        }
        Command::Inspect(command) => {
            Builder::new_current_thread().enable_time().build()?.block_on(inspect::run(&command))
        }
        Command::Rules(command) => runtime()?.block_on(rules::run(command)),
        Command::Mcp(options) => runtime()?.block_on(mcp::run(options)),
        Command::Doctor(options) => runtime()?.block_on(doctor::run(options)),
        Command::Help(command) => help::run(command, Cli::command()),
        Command::Replay(options) => replay::run(&options),
        Command::Check(options) => Ok(check::run(&options, &runtime()?)),
        Command::Proxy(options) => Ok(proxy::run(options, runtime()?)),
        Command::Test(options) => Ok(test::run(&options, &runtime()?)),
        Command::Driver => {
            Builder::new_current_thread().enable_all().build()?.block_on(driver::run())
        }
        Command::Serve(options) => serve::run(&options, &runtime()?),
    }
}
