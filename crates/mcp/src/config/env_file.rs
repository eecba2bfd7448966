//! The `NAME=value` lines of an `envFile`. Values are taken as written, since passwords have
//! dollar signs. No error quotes the file.

use std::fs;
use std::path::Path;

use countersign::protocol::HiddenCharacter;
use countersign_io::text;

const MOST_BYTES: u64 = 1 << 20;

pub(super) fn read(path: &Path) -> Result<Vec<(String, String)>, String> {
    let problem = |what: &str| format!(r#"its "envFile" {} {what}"#, path.display());
    let unreadable = |error| problem(&format!("cannot be read: {error}"));
    let facts = fs::metadata(path).map_err(unreadable)?;
    if !facts.is_file() || facts.len() > MOST_BYTES {
        return Err(problem("must be a regular file of at most 1 MiB"));
    }
    let text = text::decode_settings(&fs::read(path).map_err(unreadable)?)
        .map_err(|error| problem(&format!("has a fault in {error}")))?;
    let read = |text: &str| parse(text).map_err(|line| format!("line {line}; write NAME=value"));
    HiddenCharacter::explain(&text, read).map_err(|what| problem(&format!("has a fault in {what}")))
}

/// The error is the number of a line.
fn parse(text: &str) -> Result<Vec<(String, String)>, usize> {
    let (mut pairs, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        if !rest.starts_with('#') {
            let line = || text[..text.len() - rest.len()].matches('\n').count() + 1;
            let (name, value, after) = pair(rest).ok_or_else(line)?;
            pairs.push((name.to_owned(), value));
            rest = after;
        }
        rest = rest.split_once('\n').map_or("", |(_, next)| next.trim_start());
    }
    Ok(pairs)
}

/// The name, the value, and the text from the end of the value's last line.
fn pair(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = text.strip_prefix("export ").unwrap_or(text).split_once('=')?;
    let name = name.trim_matches([' ', '\t']);
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
        return None;
    }
    let start = rest.trim_start_matches([' ', '\t']);
    let Some(quote) = start.chars().next().filter(|first| "\"'`".contains(*first)) else {
        let (line, after) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
        let end = [" #", "\t#"].into_iter().filter_map(|comment| line.find(comment)).min();
        return Some((name, line[..end.unwrap_or(line.len())].trim().to_owned(), after));
    };
    let (mut value, mut chars) = (String::new(), start[1..].chars());
    loop {
        match chars.next()? {
            c if c == quote => break,
            '\\' if quote == '"' => match chars.next()? {
                'n' => value.push('\n'),
                'r' => value.push('\r'),
                c @ ('"' | '\\') => value.push(c),
                c => value.extend(['\\', c]),
            },
            c => value.push(c),
        }
    }
    let after = chars.as_str().trim_start_matches([' ', '\t', '\r']);
    (after.is_empty() || after.starts_with(['\n', '#'])).then_some((name, value, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_spellings_are_read_and_any_other_line_is_a_fault() {
        let text =
            "# Mine\r\nexport A = a b # note\r\n\nB='x\\n#\ny' # note\nC=\"a\\n\\\"\"\nD=\nE=p$w#d";
        let pairs = [("A", "a b"), ("B", "x\\n#\ny"), ("C", "a\n\""), ("D", ""), ("E", "p$w#d")];
        assert_eq!(parse(text).unwrap(), pairs.map(|(name, value)| (name.into(), value.into())));
        for text in ["A=1\nB\nC=3", "A=1\nB=\"open", "A=1\nB='a'b", "A=1\n=2"] {
            assert_eq!(parse(text), Err(2), "{text}");
        }
    }
}
