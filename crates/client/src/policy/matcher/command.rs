//! The first words of a shell command. Only plain words may follow them.

use super::narrow::SHELL_OPERATORS;
use crate::policy::matcher::Reading;
use crate::policy::path::{CLIMBS, Path};

/// An option with one of these in its name can make a harmless command write a file or run a
/// program, as in `git log --output` and `go test -exec`.
const DOUBTFUL_OPTIONS: &[&str] = &["output", "exec", "config", "shell", "tool", "temp"];

const LEAVES: &str = "may name a path outside the working folder";

#[derive(Debug, Clone)]
pub(in crate::policy) struct CommandStart(String);

impl CommandStart {
    pub(super) fn new(words: &str, reading: Reading) -> Result<Self, String> {
        if reading == Reading::Wide {
            return Err(
                "`command` can only allow, as a command has many spellings; use `glob`".into()
            );
        }
        if words.is_empty() || words.trim() != words || words.contains(SHELL_OPERATORS) {
            let problem = "`command` takes the first words of one command, such as \"git status\"";
            return Err(problem.into());
        }
        Ok(Self(words.to_owned()))
    }

    pub(super) fn judge(&self, text: &str) -> Result<bool, &'static str> {
        let rest = text.strip_prefix(&self.0).filter(|it| it.is_empty() || it.starts_with(' '));
        let Some(rest) = rest else { return Ok(false) };
        // Listing what is harmless holds for every shell. Listing operators would not.
        if !rest.chars().all(|c| c.is_alphanumeric() || " -_.,:=+/~'\"".contains(c)) {
            return Err("has a character that a shell may act on");
        }
        let unquoted = rest.replace(['"', '\''], "");
        if unquoted.split(' ').any(is_doubtful_option) {
            return Err("has an option that may write a file or run another program");
        }
        if unquoted.split(' ').any(|word| word.starts_with('=') || has_drive(word)) {
            return Err(LEAVES);
        }
        unquoted.split([' ', '=', ',', ':']).try_for_each(stays_in_folder).map(|()| true)
    }
}

fn is_doubtful_option(word: &str) -> bool {
    let name = word.split_once('=').map_or(word, |(name, _)| name);
    name.starts_with('-') && DOUBTFUL_OPTIONS.iter().any(|part| name.contains(part))
}

/// As in `C:secret`, which Windows reads from another drive.
fn has_drive(word: &str) -> bool {
    word.split(['=', ',']).any(|part| part.find(':') == Some(1))
}

fn stays_in_folder(word: &str) -> Result<(), &'static str> {
    // A short option may have its value attached, as in `-o/etc/passwd` and `-C..`.
    let value = word.strip_prefix('-').map(|it| it.trim_start_matches(char::is_alphanumeric));
    match Path::new(value.unwrap_or(word), Reading::Narrow) {
        Some(path) if path.is_relative() => Ok(()),
        Some(_) => Err(LEAVES),
        None => Err(CLIMBS),
    }
}
