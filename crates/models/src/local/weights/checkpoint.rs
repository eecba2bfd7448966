//! A model as the transformers library saves it: JSON descriptions beside safetensors shards.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use candle_core::quantized::gguf_file::Value;
use half::{bf16, f16};
use parking_lot::Mutex;
use safetensors::tensor::{Dtype, Metadata};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::config::Config;
use super::{name, tokenizer};
use crate::local::LoadError;

const SINGLE_SHARD: &str = "model.safetensors";
const INDEX: &str = "model.safetensors.index.json";

/// A checkpoint has one of these.
pub(super) const WEIGHTS: [&str; 2] = [SINGLE_SHARD, INDEX];
/// Every file that may be read, other than shards.
pub(super) const DESCRIPTIONS: [&str; 5] =
    ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja", INDEX];

/// Far above any real header. It keeps a corrupt length from becoming a huge allocation.
const HEADER_LIMIT: u64 = 16 << 20;

/// GGUF metadata.
pub(super) type Keys = Vec<(String, Value)>;

pub(super) struct Checkpoint {
    pub(super) folder: PathBuf,
    shards: Vec<String>,
}

/// A tensor in a shard, not yet read.
pub(super) struct StoredTensor {
    pub(super) path: Arc<Path>,
    pub(super) shape: Vec<usize>,
    file: Arc<Mutex<File>>,
    dtype: Dtype,
    start: u64,
}

impl Checkpoint {
    /// `path` is the folder, or a safetensors file in it.
    pub(super) fn open(path: &Path) -> Result<Self, LoadError> {
        let (true, Some(folder), Some(file)) = (path.is_file(), path.parent(), path.file_name())
        else {
            return Ok(Self { folder: path.to_owned(), shards: shard_names(path)? });
        };
        let (file, mut shards) = (file.to_string_lossy().into_owned(), shard_names(folder)?);
        if !shards.contains(&file) {
            shards = vec![file];
        }
        Ok(Self { folder: folder.to_owned(), shards })
    }

    /// Changes when any of the files does, without reading them.
    pub(super) fn fingerprint(&self) -> Result<String, LoadError> {
        let descriptions = DESCRIPTIONS.into_iter().filter(|name| self.folder.join(name).exists());
        let mut hash = Sha256::new();
        for name in descriptions.chain(self.shards.iter().map(String::as_str)) {
            let path = self.folder.join(name);
            let metadata = fs::metadata(&path).map_err(|error| LoadError::read(&path, error))?;
            let modified =
                metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            hash.update(format!(
                "{name} {} {}\n",
                metadata.len(),
                modified.unwrap_or_default().as_nanos()
            ));
        }
        Ok(format!("{:.16x}", hash.finalize()))
    }

    pub(super) fn tensors(&self) -> Result<BTreeMap<String, StoredTensor>, LoadError> {
        let mut tensors = BTreeMap::new();
        for shard in &self.shards {
            let path: Arc<Path> = self.folder.join(shard).into();
            let mut file = File::open(&path).map_err(|error| LoadError::read(&path, error))?;
            let (data_start, header) = read_header(&path, &mut file)?;
            let file = Arc::new(Mutex::new(file));
            for (name, info) in header.tensors() {
                let tensor = StoredTensor {
                    path: Arc::clone(&path),
                    shape: info.shape.clone(),
                    file: Arc::clone(&file),
                    dtype: info.dtype,
                    start: data_start + info.data_offsets.0 as u64,
                };
                tensors.insert(name, tensor);
            }
        }
        Ok(tensors)
    }
}

impl StoredTensor {
    pub(super) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Reads the values at `range`, counting in row-major order.
    pub(super) fn read(&self, range: Range<usize>) -> Result<Vec<f32>, LoadError> {
        let size = self.dtype.bitsize() / 8;
        let mut bytes = vec![0; range.len() * size];
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.start + (range.start * size) as u64))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(|error| LoadError::read(&self.path, error))?;
        drop(file);
        let values = match self.dtype {
            Dtype::F32 => decode(&bytes, f32::from_le_bytes),
            Dtype::F16 => decode(&bytes, |bytes| f16::from_le_bytes(bytes).to_f32()),
            Dtype::BF16 => decode(&bytes, |bytes| bf16::from_le_bytes(bytes).to_f32()),
            other => {
                return Err(LoadError::unsupported(&self.path, format_args!("the type {other:?}")));
            }
        };
        if !values.iter().all(|value| value.is_finite()) {
            return Err(LoadError::damaged(&self.path, "some of its weights are not numbers"));
        }
        Ok(values)
    }
}

/// Reads the descriptions in `folder`, and refuses a model that they show to be unsupported.
pub(super) fn describe(folder: &Path) -> Result<(Config, Keys), LoadError> {
    let config = Config::read(&folder.join("config.json"))?;
    let mut keys = config.keys();
    keys.extend(tokenizer::keys(folder, &config)?);
    Ok((config, keys))
}

/// The files that hold the weights. None of the names can lead out of `folder`.
pub(super) fn shard_names(folder: &Path) -> Result<Vec<String>, LoadError> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }
    let path = folder.join(INDEX);
    if !path.exists() {
        return Ok(vec![SINGLE_SHARD.to_owned()]);
    }
    let shards: BTreeSet<_> = read_json::<Index>(&path)?.weight_map.into_values().collect();
    match shards
        .iter()
        .find(|shard| name::flatten(shard) != **shard || !shard.ends_with(".safetensors"))
    {
        Some(shard) => {
            Err(LoadError::damaged(&path, format_args!("{shard:?} is not a shard beside it")))
        }
        None => Ok(shards.into_iter().collect()),
    }
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, LoadError> {
    let bytes = fs::read(path).map_err(|error| LoadError::read(path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| LoadError::damaged(path, error))
}

/// Returns where the data starts, and a header that is known to fit the file.
fn read_header(path: &Path, file: &mut File) -> Result<(u64, Metadata), LoadError> {
    let unreadable = |error| LoadError::read(path, error);
    let size = file.metadata().map_err(unreadable)?.len();
    let mut prefix = [0; 8];
    let len = file.read_exact(&mut prefix).ok().map(|()| u64::from_le_bytes(prefix));
    let Some(len) = len.filter(|&len| len <= HEADER_LIMIT && 8 + len <= size) else {
        return Err(LoadError::damaged(path, "it does not begin with a safetensors header"));
    };
    let mut json = vec![0; len as usize];
    file.read_exact(&mut json).map_err(unreadable)?;
    let header: Metadata =
        serde_json::from_slice(&json).map_err(|error| LoadError::damaged(path, error))?;
    let needed = (8 + len).saturating_add(header.data_len() as u64);
    if needed > size {
        return Err(LoadError::damaged(
            path,
            format_args!("it is cut short, at {size} of {needed} bytes"),
        ));
    }
    Ok((8 + len, header))
}

fn decode<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(value).collect()
}
