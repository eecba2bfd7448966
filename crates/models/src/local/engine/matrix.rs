//! A quantised weight matrix, and the choice of a kernel to multiply it.

use candle_core::quantized::{QStorage, QTensor};
use candle_core::{CpuStorage, CustomOp1, Layout, Result};

use super::blocks::Blocks;
use super::gguf::Gguf;
#[cfg(target_arch = "x86_64")]
use super::{
    simd::Simd,
    tiles::{STRIP, Tiles},
};
use crate::local::LoadError;

/// Rows that candle multiplies at once, in whole tiles of four. From 32 up, it would keep a further
/// copy of the weights on CPUs with AMX.
const CANDLE_ROWS: usize = 28;

/// Maps rows of `inputs` values to rows of `outputs` values, with a bias if the file has one.
pub(super) struct Matrix {
    weights: Weights,
    bias: Option<Vec<f32>>,
    inputs: usize,
}

enum Weights {
    Candle(Box<QTensor>),
    #[cfg(target_arch = "x86_64")]
    Tiles(Tiles),
}

/// How a matrix will be used, which decides the layouts that are prepared.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    Batches,
    SingleRows,
}

impl Matrix {
    pub(super) fn load(
        file: &Gguf,
        name: &str,
        [outputs, inputs]: [usize; 2],
        usage: Usage,
    ) -> std::result::Result<Self, LoadError> {
        let extent = file.extent(&format!("{name}.weight"), &[outputs, inputs])?;
        let bias = file.optional_vector(&format!("{name}.bias"), outputs)?;
        #[cfg(target_arch = "x86_64")]
        if Tiles::suit(Simd::best(), extent.dtype, outputs) {
            let read = |first| extent.rows(first, STRIP);
            let tiles = Tiles::new(Simd::best(), extent.dtype, [outputs, inputs], read);
            let weights = Weights::Tiles(tiles.map_err(|error| file.unreadable(error))?);
            return Ok(Self { weights, bias, inputs });
        }

        let blocks = Blocks::read(extent).map_err(|error| file.unreadable(error))?;
        let weights = QTensor::new(QStorage::Cpu(Box::new(blocks.clone())), (outputs, inputs))
            .map_err(|error| file.damaged(error))?;
        let matrix = Self { weights: Weights::Candle(Box::new(weights)), bias, inputs };

        // candle repacks on first use, and has one set of kernels for a row and one for tiles.
        let row_counts: &[usize] = match usage {
            Usage::Batches => &[1, 4],
            Usage::SingleRows => &[1],
        };
        for rows in row_counts {
            matrix.apply(&vec![0.0; rows * inputs]).map_err(|error| file.damaged(error))?;
        }
        blocks.release();
        Ok(matrix)
    }

    pub(super) fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        let mut product = match &self.weights {
            Weights::Candle(weights) => {
                let mut product = Vec::new();
                for rows in rows.chunks(CANDLE_ROWS * self.inputs) {
                    let layout = Layout::contiguous((rows.len() / self.inputs, self.inputs));
                    let (part, _) = weights.cpu_fwd(&CpuStorage::F32(rows.to_vec()), &layout)?;
                    product.extend(part.as_slice::<f32>()?);
                }
                product
            }
            #[cfg(target_arch = "x86_64")]
            Weights::Tiles(tiles) => tiles.apply(rows),
        };
        if let Some(bias) = &self.bias {
            product.iter_mut().zip(bias.iter().cycle()).for_each(|(value, bias)| *value += bias);
        }
        Ok(product)
    }

    /// Whether a few rows cost little more than one.
    pub(super) fn is_tiled(&self) -> bool {
        !matches!(self.weights, Weights::Candle(_))
    }
}
