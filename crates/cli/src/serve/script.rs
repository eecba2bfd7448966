//! `countersign serve --script`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use countersign::BoxError;

#[derive(Args)]
pub(crate) struct ScriptOptions {
    /// Play this script in place of a model, and judge the client's requests
    #[arg(long, value_name = "FILE")]
    pub(super) script: Option<PathBuf>,
}

pub(super) fn play(path: &Path) -> Result<ExitCode, BoxError> {
    Err(format!("cannot play {}: scripts are not built yet", path.display()).into())
}
