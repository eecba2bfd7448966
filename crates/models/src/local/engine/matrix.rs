//! A quantised weight matrix, multiplied by candle's vector kernels.

use candle_core::quantized::{QStorage, QTensor};
use candle_core::{CpuStorage, CustomOp1, Device, Layout, Result, Tensor};

use super::Token;
use super::blocks::Blocks;
use super::gguf::Gguf;
use crate::local::LoadError;

/// Maps rows of `inputs` values to rows of `outputs` values, with a bias if the file has one.
pub(super) struct Matrix {
    weights: QTensor,
    bias: Option<Vec<f32>>,
    inputs: usize,
}

/// How a matrix will be used, which decides the layouts that candle is made to prepare.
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
        let blocks = Blocks::read(extent).map_err(|error| file.unreadable(error))?;
        let weights = QTensor::new(QStorage::Cpu(Box::new(blocks.clone())), (outputs, inputs))
            .map_err(|error| file.damaged(error))?;
        let bias = file.optional_vector(&format!("{name}.bias"), outputs)?;
        let matrix = Self { weights, bias, inputs };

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
        let layout = Layout::contiguous((rows.len() / self.inputs, self.inputs));
        let (product, _) = self.weights.cpu_fwd(&CpuStorage::F32(rows.to_vec()), &layout)?;
        let CpuStorage::F32(mut product) = product else {
            unreachable!("a product has the type of its input");
        };
        if let Some(bias) = &self.bias {
            product.iter_mut().zip(bias.iter().cycle()).for_each(|(value, bias)| *value += bias);
        }
        Ok(product)
    }

    /// The matrix's own rows for `tokens`, as an embedding table.
    pub(super) fn look_up(&self, tokens: &[Token]) -> Result<Vec<f32>> {
        self.weights.embedding(&Tensor::new(tokens, &Device::Cpu)?)?.flatten_all()?.to_vec1()
    }
}
