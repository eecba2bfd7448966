//! Quantised blocks that can be dropped from memory once candle has repacked them.
//!
//! candle's fast kernels work on their own rearranged copy of a matrix, and candle keeps the
//! original beside it, which nearly doubles a model's memory. Whether it will read the original
//! again depends on the type and the CPU. So the original is dropped in every case, and is read
//! back from the file if candle asks.

use std::io;
use std::sync::Arc;

use candle_core::quantized::{GgmlDType, QuantizedType};
use candle_core::{CpuStorage, Result};
use half::f16;
use parking_lot::Mutex;

use super::gguf::Extent;

/// A handle to one tensor's blocks. Clones share them.
#[derive(Clone)]
pub(super) struct Blocks(Arc<Shared>);

struct Shared {
    extent: Extent,
    resident: Mutex<Option<Arc<dyn QuantizedType>>>,
}

impl Blocks {
    pub(super) fn read(extent: Extent) -> io::Result<Self> {
        let resident = Mutex::new(Some(extent.read()?.into()));
        Ok(Self(Arc::new(Shared { extent, resident })))
    }

    /// Frees the blocks. candle must not be using them: it holds a raw pointer while it repacks.
    pub(super) fn release(&self) {
        *self.0.resident.lock() = None;
    }

    fn resident(&self) -> io::Result<Arc<dyn QuantizedType>> {
        let mut resident = self.0.resident.lock();
        match &*resident {
            Some(blocks) => Ok(Arc::clone(blocks)),
            None => Ok(Arc::clone(resident.insert(self.0.extent.read()?.into()))),
        }
    }

    fn to_repack(&self) -> Arc<dyn QuantizedType> {
        self.resident()
            .expect("candle repacks during `Matrix::load`, while the blocks are resident")
    }
}

impl QuantizedType for Blocks {
    fn dtype(&self) -> GgmlDType {
        self.0.extent.dtype
    }

    fn block_size(&self) -> usize {
        self.dtype().block_size()
    }

    fn matmul_t(&self, mkn: (usize, usize, usize), lhs: &[f32], dst: &mut [f32]) -> Result<()> {
        self.resident()?.matmul_t(mkn, lhs, dst)
    }

    fn matmul_t_f16(&self, mkn: (usize, usize, usize), lhs: &[f16], dst: &mut [f16]) -> Result<()> {
        self.resident()?.matmul_t_f16(mkn, lhs, dst)
    }

    fn embedding(&self, ids: &[u32], rows: usize, hidden: usize) -> Result<CpuStorage> {
        self.resident()?.embedding(ids, rows, hidden)
    }

    fn dequantize(&self, elem_count: usize) -> Result<CpuStorage> {
        self.resident()?.dequantize(elem_count)
    }

    fn size(&self) -> usize {
        self.storage_size_in_bytes()
    }

    fn storage_size_in_bytes(&self) -> usize {
        self.to_repack().storage_size_in_bytes()
    }

    fn as_ptr(&self) -> *const u8 {
        self.to_repack().as_ptr()
    }

    fn from_float(&mut self, _: &[f32]) {
        unreachable!("candle quantises only into storage that it allocated");
    }

    fn from_float_imatrix(&mut self, _: &[f32], _: &[f32], _: usize) {
        unreachable!("candle quantises only into storage that it allocated");
    }
}

/// Released blocks leave holes between the repacked ones, a tenth of the model's size, and glibc
/// keeps those resident until it is asked not to.
pub(super) fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        // SAFETY: this is glibc's signature, and the function is sound for any argument, on any
        // thread: it touches only memory that is free.
        #[allow(unsafe_code, reason = "the standard library has no way to ask this")]
        unsafe extern "C" {
            safe fn malloc_trim(keep: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
