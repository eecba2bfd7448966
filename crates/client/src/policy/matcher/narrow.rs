//! A glob in an allow rule. No wildcard stands for `..` or for a shell operator.

use globset::GlobBuilder;

use super::{Reading, syntax};
use crate::policy::glob::Glob;
use crate::policy::path::{self, Path};

/// With one of these, text that starts like a harmless command can go on as another.
pub(super) const SHELL_OPERATORS: &[char] =
    &[';', '&', '|', '$', '`', '<', '>', '(', ')', '\n', '\r'];

/// Any text. The library's `**` crosses `/` only between slashes.
const ANYTHING: &str = "{*,*/**/*}";

#[derive(Debug, Clone)]
pub(in crate::policy) struct NarrowGlob {
    glob: Glob,
    /// Its alternatives that spell out a hazard, as `ls | wc *` does, and so allow just that.
    spelt_out: Vec<(Hazards, Glob)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
struct Hazards {
    operators: String,
    climbs: usize,
}

impl NarrowGlob {
    pub(super) fn new(pattern: &str) -> Result<Self, String> {
        let (glob, mut spelt_out) = (compile(pattern)?, Vec::new());
        if pattern.contains(SHELL_OPERATORS) || pattern.contains("..") {
            for alternative in syntax::alternatives(pattern)? {
                spelt_out.push((Hazards::spelt_in(&alternative), compile(&alternative)?));
            }
        }
        Ok(Self { glob, spelt_out })
    }

    pub(super) fn judge(&self, text: &str) -> Result<bool, &'static str> {
        if !self.glob.is_match(text) {
            return Ok(false);
        }
        if Path::new(text, Reading::Narrow).is_none()
            || text.split_whitespace().any(|word| word.starts_with("../"))
        {
            return Err(path::CLIMBS);
        }
        let hazards = Hazards::of(text);
        let is_meant = hazards == Hazards::default()
            || self.spelt_out.iter().any(|(meant, glob)| *meant == hazards && glob.is_match(text));
        match is_meant {
            true => Ok(true),
            false if hazards.climbs > 0 => Err(path::CLIMBS),
            false => Err("has a shell operator"),
        }
    }
}

impl Hazards {
    /// Takes each wildcard for a letter, since `[!;]` spells out no `;`, and `*..*` no climb.
    fn spelt_in(glob: &str) -> Self {
        let plain = |piece| if str::starts_with(piece, ['*', '?', '[']) { "a" } else { piece };
        Self::of(&String::from_iter(syntax::pieces(glob).map(plain)))
    }

    fn of(text: &str) -> Self {
        // A shell reads `.""./a` and `.\./a` as `../a`.
        let unquoted = text.replace(['"', '\'', '\\'], "");
        let climbs = |text: &str| text.split_whitespace().map(climbs).sum::<usize>();
        Self {
            operators: text.matches(SHELL_OPERATORS).collect(),
            climbs: climbs(text).max(climbs(&unquoted)),
        }
    }
}

/// Counts each `..` that may be the folder above, as in `--to=../a` and `-C..`, but not in `a..b`.
fn climbs(word: &str) -> usize {
    let in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    let climbs = |&(at, _): &(usize, &str)| {
        let (before, after) = (&word[..at], &word[at + 2..]);
        let is_a_range = before.ends_with(|c| in_a_name(c) || "^~".contains(c))
            && !word.starts_with('-')
            && !after.starts_with(['/', '\\']);
        !after.starts_with(|c| in_a_name(c) || c == '.') && !is_a_range
    };
    word.match_indices("..").filter(climbs).count()
}

/// `*` stops at `/`, and `**` does not.
pub(super) fn compile(pattern: &str) -> Result<Glob, String> {
    let glob = |pattern: &str| {
        Glob::new(GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true))
    };
    let (mut pieces, mut rewritten) = (syntax::pieces(pattern).peekable(), String::new());
    let (mut depth, mut starts_a_name) = (0, true);
    while let Some(piece) = pieces.next() {
        rewritten += match piece.starts_with("**") {
            // This one also stands for no folder at all.
            true if starts_a_name && pieces.peek() == Some(&"/") => "**",
            true => ANYTHING,
            false => piece,
        };
        depth += i32::from(piece == "{") - i32::from(piece == "}");
        starts_a_name = matches!(piece, "/" | "{") || piece == "," && depth > 0;
    }
    // An error should quote the person's own text.
    glob(&rewritten).map_err(|error| glob(pattern).err().unwrap_or(error))
}
