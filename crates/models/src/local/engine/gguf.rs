//! A GGUF file whose header has been checked against its size, with typed access to its keys.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use candle_core::quantized::gguf_file::{Content, TensorInfo, Value};
use candle_core::quantized::{GgmlDType, QuantizedType};
use parking_lot::Mutex;

use crate::local::LoadError;

/// Twice the largest header among the supported families. Parsing no more than this keeps a
/// corrupt length from becoming a huge allocation.
const HEADER_LIMIT: u64 = 16 << 20;

pub(super) struct Gguf {
    path: PathBuf,
    file: Arc<Mutex<File>>,
    content: Content,
    unread: Mutex<HashSet<String>>,
}

/// Where one tensor's blocks lie in the open file.
pub(super) struct Extent {
    file: Arc<Mutex<File>>,
    start: u64,
    len: usize,
    row_len: usize,
    pub(super) dtype: GgmlDType,
}

impl Gguf {
    pub(super) fn open(path: &Path) -> Result<Self, LoadError> {
        let unreadable = |error| LoadError::read(path, error);
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        let mut header = Vec::new();
        (&file).take(HEADER_LIMIT).read_to_end(&mut header).map_err(unreadable)?;
        let content = parse_header(path, &header)?;

        let unread = Mutex::new(content.tensor_infos.keys().cloned().collect());
        let gguf =
            Self { path: path.to_owned(), file: Arc::new(Mutex::new(file)), content, unread };
        if gguf.optional::<usize>("split.count")?.is_some_and(|parts| parts > 1) {
            return Err(gguf.unsupported("a GGUF file split into parts"));
        }
        let needed =
            gguf.needed_size().ok_or_else(|| gguf.damaged("a tensor's size is impossible"))?;
        if needed > size {
            return Err(gguf.damaged(format_args!("it is cut short, at {size} of {needed} bytes")));
        }
        Ok(gguf)
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn optional<'a, T: FromValue<'a>>(
        &'a self,
        key: &str,
    ) -> Result<Option<T>, LoadError> {
        let wrong_type = || self.damaged(format_args!("`{key}` has the wrong type"));
        let value = self.content.metadata.get(key);
        value.map(|value| T::from_value(value).ok_or_else(wrong_type)).transpose()
    }

    pub(super) fn required<'a, T: FromValue<'a>>(&'a self, key: &str) -> Result<T, LoadError> {
        self.optional(key)?.ok_or_else(|| self.damaged(format_args!("`{key}` is missing")))
    }

    pub(super) fn has_tensor(&self, name: &str) -> bool {
        self.content.tensor_infos.contains_key(name)
    }

    /// Finds a tensor that must have the shape `dims`.
    pub(super) fn extent(&self, name: &str, dims: &[usize]) -> Result<Extent, LoadError> {
        let Some(info) = self.content.tensor_infos.get(name) else {
            return Err(self.damaged(format_args!("the tensor `{name}` is missing")));
        };
        let found = info.shape.dims();
        if found != dims {
            return Err(self.damaged(format_args!("`{name}` has shape {found:?}, not {dims:?}")));
        }
        if matches!(info.ggml_dtype, GgmlDType::Q8_1 | GgmlDType::Q8K) {
            return Err(self.unsupported(format_args!("the type {:?}", info.ggml_dtype)));
        }
        self.unread.lock().remove(name);
        let len = byte_size(info).expect("`open` checked every tensor's size");
        Ok(Extent {
            file: Arc::clone(&self.file),
            start: self.content.tensor_data_offset + info.offset,
            len,
            row_len: len / dims[0],
            dtype: info.ggml_dtype,
        })
    }

    /// Reads a one-dimensional tensor.
    pub(super) fn vector(&self, name: &str, len: usize) -> Result<Vec<f32>, LoadError> {
        let blocks = self.extent(name, &[len])?.read().map_err(|error| self.unreadable(error))?;
        let values = blocks.dequantize(len).and_then(|values| Ok(values.as_slice()?.to_vec()));
        values.map_err(|error| self.damaged(error))
    }

    pub(super) fn optional_vector(
        &self,
        name: &str,
        len: usize,
    ) -> Result<Option<Vec<f32>>, LoadError> {
        self.has_tensor(name).then(|| self.vector(name, len)).transpose()
    }

    /// Refuses a file with a tensor that nothing asked for: ignoring it would give wrong logits.
    pub(super) fn ensure_all_read(&self) -> Result<(), LoadError> {
        match self.unread.lock().iter().min() {
            Some(name) => Err(self.unsupported(format_args!("the tensor `{name}`"))),
            None => Ok(()),
        }
    }

    pub(super) fn damaged(&self, reason: impl Display) -> LoadError {
        LoadError::damaged(&self.path, reason)
    }

    pub(super) fn unsupported(&self, feature: impl Display) -> LoadError {
        LoadError::unsupported(&self.path, feature)
    }

    pub(super) fn unreadable(&self, error: io::Error) -> LoadError {
        LoadError::read(&self.path, error)
    }

    /// The smallest file that holds every tensor, with none overlapping.
    fn needed_size(&self) -> Option<u64> {
        let (mut end, mut total) = (0_u64, 0_u64);
        for info in self.content.tensor_infos.values() {
            let len = byte_size(info)? as u64;
            end = end.max(info.offset.checked_add(len)?);
            total = total.checked_add(len)?;
        }
        self.content.tensor_data_offset.checked_add(end.max(total))
    }
}

impl Extent {
    pub(super) fn read(&self) -> io::Result<Box<dyn QuantizedType>> {
        Ok(self.dtype.from_data(self.bytes(0, self.len)?.into()))
    }

    /// The bytes of `count` rows of a matrix.
    pub(super) fn rows(&self, first: usize, count: usize) -> io::Result<Vec<u8>> {
        self.bytes(first * self.row_len, count * self.row_len)
    }

    fn bytes(&self, offset: usize, len: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; len];
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.start + offset as u64))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

fn parse_header(path: &Path, header: &[u8]) -> Result<Content, LoadError> {
    if !header.starts_with(b"GGUF") {
        return Err(LoadError::damaged(path, "it does not begin as a GGUF file does"));
    }
    if !alignment_is_sound(header) {
        return Err(LoadError::damaged(path, "its alignment is not a power of two"));
    }
    Content::read(&mut Cursor::new(header)).map_err(|error| {
        let message = error.to_string();
        let reason = message.lines().next().unwrap_or_default();
        match reason.strip_prefix("unknown dtype for tensor ") {
            Some(id) => LoadError::unsupported(path, format_args!("its quantisation (type {id})")),
            None => LoadError::damaged(path, format_args!("its header is broken ({reason})")),
        }
    })
}

/// candle divides by the alignment while it parses, so a zero has to be caught beforehand.
fn alignment_is_sound(header: &[u8]) -> bool {
    const KEY: &[u8] = b"\0general.alignment";
    header.windows(KEY.len() + 8).all(|window| match window.strip_prefix(KEY) {
        Some(&[4, 0, 0, 0, a, b, c, d]) => u32::from_le_bytes([a, b, c, d]).is_power_of_two(),
        Some(_) => false,
        None => true,
    })
}

fn byte_size(info: &TensorInfo) -> Option<usize> {
    let (row, outer) = info.shape.dims().split_last()?;
    let dtype = info.ggml_dtype;
    if *row == 0 || !row.is_multiple_of(dtype.block_size()) {
        return None;
    }
    let row_bytes = (row / dtype.block_size()).checked_mul(dtype.type_size())?;
    outer.iter().try_fold(row_bytes, |bytes, &dim| bytes.checked_mul(dim))
}

/// A type that a metadata value can be read as.
pub(super) trait FromValue<'a>: Sized {
    fn from_value(value: &'a Value) -> Option<Self>;
}

impl FromValue<'_> for usize {
    fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::U16(n) => Some(n.into()),
            Value::U32(n) => n.try_into().ok(),
            Value::I32(n) => n.try_into().ok(),
            Value::U64(n) => n.try_into().ok(),
            _ => None,
        }
    }
}

impl FromValue<'_> for f32 {
    fn from_value(value: &Value) -> Option<Self> {
        value.to_f32().ok()
    }
}

impl<'a> FromValue<'a> for &'a str {
    fn from_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Vec<T> {
    fn from_value(value: &'a Value) -> Option<Self> {
        match value {
            Value::Array(items) => items.iter().map(T::from_value).collect(),
            _ => None,
        }
    }
}
