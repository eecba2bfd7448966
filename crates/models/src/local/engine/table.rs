//! The embedding table. A token needs only its own row, so the table stays in the file.

use super::gguf::Extent;
use super::{FeedError, Token};

pub(super) struct Table {
    pub(super) extent: Extent,
    pub(super) rows: usize,
    pub(super) width: usize,
}

impl Table {
    pub(super) fn look_up(&self, tokens: &[Token]) -> Result<Vec<f32>, FeedError> {
        let mut bytes = Vec::new();
        for &token in tokens {
            if token as usize >= self.rows {
                return Err(FeedError::Failed(format!("there is no token {token}")));
            }
            bytes.extend(self.extent.rows(token as usize, 1).map_err(|error| {
                FeedError::Failed(format!("the model's file can no longer be read ({error})"))
            })?);
        }
        let blocks = self.extent.dtype.from_data(bytes.into());
        Ok(blocks.dequantize(tokens.len() * self.width)?.as_slice()?.to_vec())
    }
}
