//! A quantised weight matrix, and the choice of a kernel to multiply it.

use candle_core::quantized::{QStorage, QTensor};
use candle_core::{CpuStorage, CustomOp1, Device, Layout, Result, Tensor};

use super::Token;
use super::blocks::Blocks;
use super::gguf::Gguf;
#[cfg(target_arch = "x86_64")]
use super::tiles::Tiles;
use crate::local::LoadError;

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
    Lookups,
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
        if let (Usage::Batches, Some(simd)) = (usage, Tiles::suit(extent.dtype, outputs)) {
            let bytes = extent.bytes().map_err(|error| file.unreadable(error))?;
            return Ok(Self {
                weights: Weights::Tiles(Tiles::new(simd, &bytes, inputs)),
                bias,
                inputs,
            });
        }

        let blocks = Blocks::read(extent).map_err(|error| file.unreadable(error))?;
        let weights = QTensor::new(QStorage::Cpu(Box::new(blocks.clone())), (outputs, inputs))
            .map_err(|error| file.damaged(error))?;
        let matrix = Self { weights: Weights::Candle(Box::new(weights)), bias, inputs };

        // candle repacks on first use, and has one set of kernels for a row and one for tiles.
        let row_counts: &[usize] = match usage {
            Usage::Batches => &[1, 4],
            Usage::SingleRows => &[1],
            Usage::Lookups => &[],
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
                let layout = Layout::contiguous((rows.len() / self.inputs, self.inputs));
                match weights.cpu_fwd(&CpuStorage::F32(rows.to_vec()), &layout)? {
                    (CpuStorage::F32(product), _) => product,
                    _ => unreachable!("a product has the type of its input"),
                }
            }
            #[cfg(target_arch = "x86_64")]
            Weights::Tiles(tiles) => tiles.apply(rows),
        };
        if let Some(bias) = &self.bias {
            product.iter_mut().zip(bias.iter().cycle()).for_each(|(value, bias)| *value += bias);
        }
        Ok(product)
    }

    /// The matrix's own rows for `tokens`, as an embedding table.
    pub(super) fn look_up(&self, tokens: &[Token]) -> Result<Vec<f32>> {
        match &self.weights {
            Weights::Candle(weights) => {
                weights.embedding(&Tensor::new(tokens, &Device::Cpu)?)?.flatten_all()?.to_vec1()
            }
            #[cfg(target_arch = "x86_64")]
            Weights::Tiles(_) => unreachable!("a table is not loaded for batches"),
        }
    }
}
