//! The command line.

use std::ffi::OsString;

use clap::{Parser, Subcommand};

use crate::args::ChatArgs;
use crate::commands::{check, doctor, help, inspect, mcp, proxy, replay, rules, serve, test, turn};
use crate::examples;

/// Chat with an on-device model or an AG-UI agent. No tool runs until a rule or you countersign it.
#[derive(Parser)]
#[command(name = "countersign", version, args_conflicts_with_subcommands = true)]
#[command(after_help = examples::PROGRAM)]
pub(crate) struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    chat: ChatArgs,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "a process has only one")]
pub(crate) enum Command {
    /// Chat, and approve tool calls (the default)
    Chat(ChatArgs),
    #[command(flatten)]
    Turn(turn::Command),
    #[command(flatten)]
    Inspect(inspect::Command),
    #[command(flatten)]
    Rules(rules::Command),
    /// List MCP servers, sign in to them, and read their resources and prompts
    Mcp(mcp::McpOptions),
    /// Check the store, model, CPU, policy and MCP servers, and say how to fix each problem
    Doctor(doctor::DoctorOptions),
    /// Print the messages and state that a recorded stream produces
    Replay(replay::ReplayOptions),
    /// Check recorded streams or a live endpoint for conformance to AG-UI 1.0
    Check(check::CheckOptions),
    /// Proxy the traffic between a client and an agent, and check both sides live
    Proxy(proxy::ProxyOptions),
    /// Run conformance tests on an AG-UI client in any language
    Test(test::TestOptions),
    /// Run the test driver for Countersign's own client, for `test --client`
    Driver,
    /// Serve a model as an AG-UI endpoint, or play a script to a client
    Serve(serve::ServeOptions),
    #[command(flatten)]
    Help(help::Command),
}

impl Cli {
    /// The command that was asked for. Its options may also stand before its name.
    pub(crate) fn command_line() -> Command {
        let mut words = Vec::from_iter(std::env::args_os());
        let cli = Self::try_parse_from(&words).unwrap_or_else(|error| {
            let is_command = |word: &OsString| word.to_str().is_some_and(Command::has_subcommand);
            // Help is an error too, and `help send` must not become `send help`.
            match words.iter().skip(1).position(is_command) {
                Some(at) if error.use_stderr() && words[1].as_encoded_bytes().starts_with(b"-") => {
                    words[1..=at + 1].rotate_right(1);
                    Self::parse_from(&words)
                }
                _ => error.exit(),
            }
        });
        cli.command.unwrap_or(Command::Chat(cli.chat))
    }
}
