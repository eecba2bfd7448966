//! How much room a model will take, which is told and checked before its weights are fetched.

use std::path::Path;

use fs4::FsStats;
use serde_json::Value;

use super::checkpoint::read_json;
use super::quantize::Recipe;
use crate::local::{LoadError, Progress};

/// Bytes that are to be written in a folder.
pub(super) type Claim<'a> = (&'a Path, u64);

/// Reports what a model of `weights` bytes needs, and refuses it if the disk has no room.
pub(super) fn announce(
    download: Claim<'_>,
    quantized: Claim<'_>,
    weights: u64,
    progress: &mut dyn FnMut(Progress),
) -> Result<(), LoadError> {
    let total = download.1.saturating_add(quantized.1);
    if total == 0 {
        return Ok(());
    }
    progress(Progress::Needs { download: download.1, disk: total, memory: weights });

    let claims = [download, quantized].map(|(folder, bytes)| (folder, bytes, disk(folder)));
    let [one, other] = claims.each_ref().map(|(.., disk)| disk.as_ref().map(FsStats::total_space));
    for (folder, bytes, disk) in claims.into_iter().filter(|(_, bytes, _)| *bytes > 0) {
        // Two disks of the very same size are taken for one.
        let needed = if one == other { total } else { bytes };
        if let Some(free) = disk.map(|disk| disk.available_space()).filter(|&free| free < needed) {
            return Err(LoadError::NoRoom { path: folder.to_owned(), needed, free });
        }
    }
    Ok(())
}

/// About how large `shards` bytes of safetensors, described in `folder`, are once quantised.
pub(super) fn quantized_size(folder: &Path, shards: u64, recipe: Recipe) -> u64 {
    let config: Value = read_json(&folder.join("config.json")).unwrap_or_default();
    let is_f32 = ["dtype", "torch_dtype"].iter().any(|key| config[key] == "float32");
    let weights = shards / if is_f32 { 4 } else { 2 };
    // Rows that do not divide into blocks of 256 get eight bits under any recipe.
    let fits_blocks = config["hidden_size"].as_u64().is_some_and(|it| it.is_multiple_of(256));
    match recipe {
        Recipe::Q4KM if fits_blocks => weights / 8 * 5,
        _ => weights / 16 * 17,
    }
}

/// Absent if the system does not say, as for some network disks.
fn disk(folder: &Path) -> Option<FsStats> {
    let folder = std::path::absolute(folder).ok()?;
    let stats = fs4::statvfs(folder.ancestors().find(|folder| folder.exists())?).ok()?;
    (stats.total_space() > 0).then_some(stats)
}
