//! Text from tokens that may end in the middle of a character.

#[derive(Default)]
pub(super) struct Utf8Decoder {
    unfinished: Vec<u8>,
}

impl Utf8Decoder {
    /// The characters that `bytes` complete. Bytes that can start none become U+FFFD.
    pub(super) fn push(&mut self, bytes: &[u8]) -> String {
        self.unfinished.extend(bytes);
        let tail = self.unfinished.utf8_chunks().last().map_or(&[][..], |chunk| chunk.invalid());
        let may_go_on = str::from_utf8(tail).is_err_and(|error| error.error_len().is_none());
        let complete = self.unfinished.len() - if may_go_on { tail.len() } else { 0 };
        let text = String::from_utf8_lossy(&self.unfinished[..complete]).into_owned();
        self.unfinished.drain(..complete);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_waits_for_its_last_byte() {
        let mut decoder = Utf8Decoder::default();
        let texts: Vec<_> = "é🦀".bytes().map(|byte| decoder.push(&[byte])).collect();
        assert_eq!(texts, ["", "é", "", "", "", "🦀"]);
    }

    #[test]
    fn a_stray_byte_holds_nothing_up() {
        let mut decoder = Utf8Decoder::default();
        assert_eq!(decoder.push(b"\xC3a\xFF"), "\u{FFFD}a\u{FFFD}");
    }
}
