//! The engine on tiny checkpoints, which go through the same quantising as real ones.

mod bad_files;
mod logits;
mod reference;
mod tokens;

use std::path::Path;

use super::cpu::CpuEngine;
use crate::local::LoadError;

fn load(path: &Path) -> Result<CpuEngine, LoadError> {
    CpuEngine::load(path, &mut |_| {})
}
