//! A child's output on its way to rmcp, which would parse a message however far it expands, and
//! would drop one with a broken character and wait on for the answer.

use countersign::protocol::{Limit, Limits, without_halves};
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
        let read = (&mut from).take(most_bytes).read_until(b'\n', &mut line).await?;
        if read == 0 {
            return Ok(());
        }
        let is_too_long = read as u64 == most_bytes && !line.ends_with(b"\n");
        if is_too_long {
            to.write_all(&line).await?;
            continue;
        }
        // A server may have cut its text in the middle of a character.
        let message = line.strip_suffix(b"\n").unwrap_or(&line);
        let message = without_halves(String::from_utf8_lossy(message).as_bytes());
        let padding = if limits.admits_json(&message) { 0 } else { most_bytes };
        let mut line = message.as_slice().chain(io::repeat(b' ').take(padding)).chain(&b"\n"[..]);
        io::copy(&mut line, &mut to).await?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn relayed(output: &[u8], most_bytes: usize) -> String {
        let mut relayed = Vec::new();
        relay(output, &mut relayed, most_bytes).await.unwrap();
        String::from_utf8(relayed).unwrap()
    }

    #[tokio::test]
    async fn lines_pass_as_they_are_and_the_last_gains_its_end() {
        let output = "1\r\n\nlonger than the limit\n\\\n2";
        assert_eq!(relayed(output.as_bytes(), 8).await, format!("{output}\n"));
    }

    #[tokio::test]
    async fn only_broken_characters_are_replaced() {
        let output = [br#""\ud83d\ude00 \\ud83d \ude00\ud83d\ud83d\ude00 \ud83d"#, &b"\xFF\""[..]];
        let mended = relayed(&output.concat(), 999).await;
        assert_eq!(
            serde_json::from_str::<String>(&mended).unwrap(),
            "😀 \\ud83d \u{FFFD}\u{FFFD}😀 \u{FFFD}\u{FFFD}"
        );
    }
}
