//! A child's output, line by line, on its way through the sanitizer to rmcp.

use tokio::io::{
    self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader,
};

use super::sanitizer::Sanitizer;

/// A line that is too long to hold goes on in pieces, and rmcp fails its request alone.
pub(super) async fn relay(
    from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    sanitizer: Sanitizer,
) -> io::Result<()> {
    let (mut from, most_bytes) = (BufReader::new(from), sanitizer.most_bytes());
    let mut is_in_long_line = false;
    loop {
        let mut piece = Vec::new();
        // One more, for the line's end.
        let room = (most_bytes as u64).saturating_add(1);
        if (&mut from).take(room).read_until(b'\n', &mut piece).await? == 0 {
            return Ok(());
        }
        let line = piece.strip_suffix(b"\n").unwrap_or(&piece);
        if is_in_long_line || line.len() > most_bytes {
            is_in_long_line = line.len() == piece.len();
            to.write_all(&piece).await?;
        } else {
            to.write_all((sanitizer.sanitize(line) + "\n").as_bytes()).await?;
        }
    }
}

#[cfg(test)]
mod tests {
    use countersign::protocol::{Limit, Limits};

    use super::*;

    #[tokio::test]
    async fn short_lines_are_screened_and_long_ones_go_on_whole() {
        let sanitizer = Sanitizer::new(&Limits::new().with(Limit::McpResult, 8));
        let mut relayed = Vec::new();
        let output = b"1\r\nHello\nlonger than the limit\n12345678\n2";
        relay(&output[..], &mut relayed, sanitizer).await.unwrap();
        assert_eq!(relayed, b"1\r\n\nlonger than the limit\n12345678\n2\n");
    }
}
