//! Keeps a child's message from rmcp if it would take too much memory once parsed.

use countersign::protocol::{Limit, Limits};
use tokio::io::{
    self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader,
};

/// Parsed, a message may take this many times the limit on its bytes.
const GROWTH: usize = 12;

/// Copies lines. rmcp refuses only by length, so one that expands too far is padded past
/// `most_bytes`: rmcp then fails its request alone, without parsing it.
pub(super) async fn relay(
    from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    most_bytes: usize,
) -> io::Result<()> {
    let limits = Limits::new().with(Limit::Expansion, most_bytes.saturating_mul(GROWTH));
    let (mut from, most_bytes) = (BufReader::new(from), most_bytes as u64);
    loop {
        let mut line = Vec::new();
        if (&mut from).take(most_bytes).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        match line.strip_suffix(b"\n").filter(|message| !limits.admits_json(message)) {
            Some(message) => {
                let mut padded = message.chain(io::repeat(b' ').take(most_bytes)).chain(&b"\n"[..]);
                io::copy(&mut padded, &mut to).await?;
            }
            None => to.write_all(&line).await?,
        }
    }
}
