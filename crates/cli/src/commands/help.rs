//! Shell completions and manual pages, made from the command line's own definition.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use clap_complete::Shell;
use countersign::BoxError;

use crate::examples;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Print completions for a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: Shell },
    /// Write a manual page for each command into a folder
    #[command(after_help = examples::MAN)]
    Man { dir: PathBuf },
}

pub(crate) fn run(command: Command, mut program: clap::Command) -> Result<ExitCode, BoxError> {
    match command {
        Command::Completions { shell } => {
            // The generator panics where it cannot write.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut program, "countersign", &mut script);
            io::stdout().write_all(&script)?;
        }
        Command::Man { dir } => fs::create_dir_all(&dir)
            .and_then(|()| clap_mangen::generate_to(program, &dir))
            .map_err(|error| format!("cannot write into {}: {error}", dir.display()))?,
    }
    Ok(ExitCode::SUCCESS)
}
