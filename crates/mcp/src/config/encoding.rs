//! Text as editors and shells save it.

/// Reads UTF-8, or the UTF-16 that PowerShell writes. The error is the line of the first bad byte.
pub(super) fn decode(bytes: &[u8]) -> Result<String, usize> {
    let text = match bytes {
        // With no byte order mark, JSON's first character is ASCII, so half of it is zero.
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes)
            .map_err(|error| last_line(&bytes[..error.valid_up_to()]))?
            .to_owned(),
    };
    Ok(text.trim_start_matches('\u{FEFF}').to_owned())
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
