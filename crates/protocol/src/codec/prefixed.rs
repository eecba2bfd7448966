//! Frames that follow their own length.

use super::{DecodeError, Deliver};
use crate::Frame;

pub(super) fn write(message: &[u8], out: &mut Vec<u8>) {
    let length = u32::try_from(message.len()).expect("`encode` is not for events of 4 GiB");
    out.extend_from_slice(&length.to_be_bytes());
    out.extend_from_slice(message);
}

#[derive(Debug, Default)]
pub(super) struct Prefixed {
    /// The length of the frame in `held`. Until it is known, `held` gathers the length itself.
    length: Option<usize>,
    held: Vec<u8>,
}

impl Prefixed {
    pub(super) fn push(
        &mut self,
        mut bytes: &[u8],
        limit: usize,
        deliver: &mut Deliver<'_>,
    ) -> Result<(), DecodeError> {
        loop {
            let missing = self.length.unwrap_or(4) - self.held.len();
            let Some((part, rest)) = bytes.split_at_checked(missing) else {
                self.held.extend_from_slice(bytes);
                return Ok(());
            };
            self.held.extend_from_slice(part);
            bytes = rest;
            if self.length.take().is_some() {
                deliver(Frame::Protobuf(std::mem::take(&mut self.held)));
                continue;
            }
            let length = self.held.drain(..).fold(0, |n, b| n << 8 | usize::from(b));
            if length > limit {
                return Err(DecodeError::TooLarge { limit });
            }
            self.length = Some(length);
        }
    }

    pub(super) fn finish(&self) -> Result<(), DecodeError> {
        if self.length.is_some() || !self.held.is_empty() {
            return Err(DecodeError::Truncated);
        }
        Ok(())
    }
}
