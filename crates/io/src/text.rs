//! Text as editors and shells save it. An error is the line of the first bad byte.

/// Reads UTF-8, or the UTF-16 with a byte order mark that Windows programs save. The mark is kept.
pub fn decode(bytes: Vec<u8>) -> Result<String, usize> {
    match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .map_err(|error| last_line(&error.as_bytes()[..error.utf8_error().valid_up_to()])),
    }
}

/// Reads JSON or TOML, less any mark. Those start with ASCII, so UTF-16 shows even without one.
pub fn decode_settings(bytes: Vec<u8>) -> Result<String, usize> {
    let text = match bytes[..] {
        [1..=0x7F, 0, ..] => utf16(&bytes, u16::from_le_bytes),
        [0, 1..=0x7F, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => decode(bytes),
    };
    Ok(text?.trim_start_matches('\u{FEFF}').to_owned())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, usize> {
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::new();
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(character.map_err(|_| last_line(text.as_bytes()))?);
    }
    if rest.is_empty() { Ok(text) } else { Err(last_line(text.as_bytes())) }
}

fn last_line(text: &[u8]) -> usize {
    text.split(|&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_settings_are_taken_for_utf16_without_a_mark() {
        for unit in [u16::to_le_bytes, u16::to_be_bytes] {
            let saved = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(unit));
            assert_eq!(decode(saved("\u{FEFF}a😀")).unwrap(), "\u{FEFF}a😀");
            assert_eq!(decode_settings(saved("\u{FEFF}a😀")).unwrap(), "a😀");
            assert_eq!(decode_settings(saved("a😀")).unwrap(), "a😀");
            assert_eq!(decode(saved("a")).unwrap().as_bytes(), saved("a"));
            assert_eq!(decode([saved("\u{FEFF}a\n"), vec![1]].concat()), Err(2));
        }
        assert_eq!(decode(b"a\n\n\xE9".to_vec()), Err(3));
    }
}
