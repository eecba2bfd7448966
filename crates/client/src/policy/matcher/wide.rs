//! A glob in a deny or ask rule. It is read as text, and also as a line of `.gitignore`.

use globset::GlobBuilder;

use super::{Reading, narrow, syntax};
use crate::policy::glob::Glob;
use crate::policy::path::{self, Path, caseless};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Debug, Clone)]
pub(in crate::policy) struct WideGlob {
    folded: Glob,
    /// Since without letter case `[!a]` misses `A`, and `[A-z]` misses `_`.
    written: Option<Glob>,
    /// These two take a path as [`framed`] gives it.
    folded_paths: Glob,
    written_paths: Option<Glob>,
    /// The paths that it would cover, if they counted from another folder.
    floating: Glob,
    /// Tidied as an argument is, so `a\b` is `a/b`, and with `/*` added. That may change what it means.
    as_path: Option<Glob>,
    alternatives: Vec<String>,
}

impl WideGlob {
    pub(super) fn new(pattern: &str) -> Result<Self, String> {
        let fold = |pattern: &str| compile(&caseless(pattern.trim_start_matches("./")));
        let folded = fold(pattern)?;
        check(pattern)?;
        let alternatives = syntax::alternatives(pattern.trim_end_matches(['\r', '\n']))?;
        alternatives.iter().try_for_each(|alternative| check(alternative))?;

        let paths = |floats| {
            syntax::any_of(&Vec::from_iter(alternatives.iter().flat_map(|it| paths(it, floats))))
        };
        let tidied = Path::new(&pattern.replace("{./", "{").replace(",./", ","), Reading::Wide);
        Ok(Self {
            folded,
            written: narrow::compile(pattern).ok(),
            folded_paths: compile(&caseless(&paths(false)))?,
            written_paths: pattern.contains('[').then(|| compile(&paths(false)).ok()).flatten(),
            floating: compile(&caseless(&paths(true)))?,
            as_path: tidied
                .and_then(|path| fold(&format!("{path}/*")).ok())
                .filter(|_| !pattern.is_empty()),
            alternatives,
        })
    }

    /// The glob that the text of `under` may have been meant as.
    pub(super) fn for_folder(folder: &str) -> Result<Option<Self>, String> {
        if folder.starts_with('!') || folder.trim().contains('\n') {
            return Err("`under` takes one folder, with no \"!\" before it".into());
        }
        path::refuse_variable(folder)?;
        Self::meant_by(folder, folder.contains(WILDCARDS) || folder.trim() != folder)
    }

    /// The same for a value of `equals` or `one_of`.
    pub(super) fn for_value(text: &str) -> Result<Option<Self>, String> {
        if text.contains(['/', '\\']) {
            path::refuse_variable(text)?;
        }
        // To deny `/` or `*` is to deny that very text, and not everything.
        let is_a_name = text.contains(char::is_alphanumeric);
        let is_prose = text.starts_with('!') || text.contains('\n');
        let has_a_wildcard = text.contains(WILDCARDS) || text.ends_with(['/', '\\']);
        Self::meant_by(text, has_a_wildcard && is_a_name && !is_prose)
    }

    fn meant_by(text: &str, looks_like_one: bool) -> Result<Option<Self>, String> {
        let glob = text.replace('\\', "/");
        (looks_like_one && compile(&glob).is_ok()).then(|| Self::new(&glob)).transpose()
    }

    pub(super) fn judge(&self, text: &str) -> Result<bool, &'static str> {
        let fits =
            |glob: &Option<Glob>, text: &str| glob.as_ref().is_some_and(|glob| glob.is_match(text));
        let covers = |framed: String| {
            self.folded_paths.is_match(caseless(&framed)) || fits(&self.written_paths, &framed)
        };
        let path = Path::new(text, Reading::Wide);
        // A space in the rule also stands for a line break.
        let flat = caseless(text).replace('\n', " ");
        let tidy = path.as_ref().map_or_else(|| flat.clone(), Path::to_string);
        if [&flat, &tidy].iter().any(|text| self.folded.is_match(text))
            || fits(&self.written, text)
            || covers(framed(text.trim()))
            // For a glob that ends in an escaped space.
            || text.trim() != text && covers(framed(text))
        {
            return Ok(true);
        }
        let path = path.ok_or(path::CLIMBS)?;
        // The backslash of `\!a` is an escape, and not the root.
        let starts_elsewhere =
            |rule: &String| path.starts_elsewhere(rule.trim_start_matches(r"\!"));
        // These stand for one byte, so they can miss a letter that is several.
        if self.folded.text().contains(['?', '[']) && !text.is_ascii() {
            Err("has a character outside ASCII, which ? and [] may miss")
        } else if fits(&self.as_path, &format!("{tidy}/")) {
            Err("fits the rule's glob only if that is read as a path")
        } else if self.alternatives.iter().any(starts_elsewhere)
            || !path.is_relative() && self.floating.is_match(caseless(&framed(text.trim())))
        {
            Err(path::ELSEWHERE)
        } else {
            Ok(false)
        }
    }
}

/// Refuses what `.gitignore` or a shell gives a meaning, and a rule would take as mere text.
fn check(glob: &str) -> Result<(), String> {
    let glob = glob.trim();
    let names = || glob.split(['/', '\\']).map(str::trim);
    if glob.starts_with('!') {
        let advice = r"name what it covers, or write \! for that character";
        Err(format!("a glob cannot start with \"!\", as a rule has no exceptions; {advice}"))
    } else if syntax::pieces(glob).any(|piece| matches!(piece, "\n" | "\r")) {
        Err("a glob is one line; write {a,b} or several rules, or [\\n] for a line break".into())
    } else if names().any(|name| name == "..") && !names().all(|it| it == ".." || is_stars(it)) {
        Err("a glob cannot reach a file through \"..\"; name its folder itself".into())
    } else {
        path::refuse_variable(glob)
    }
}

/// Globs for the [`framed`] paths that this one covers: what it names, and all that is in that.
/// With `floats`, a relative one is taken to start in any folder.
fn paths(glob: &str, mut floats: bool) -> Option<String> {
    let (glob, mut names) = (trim(glob), vec![String::new()]);
    for piece in syntax::pieces(glob) {
        match names.last_mut() {
            Some(name) if piece != "/" => name.push_str(piece),
            _ => names.push(String::new()),
        }
    }
    // As in `.gitignore`, a name with no slash before its end is found in every folder.
    floats |= names.iter().skip(1).all(String::is_empty);
    let root = if glob.starts_with('/') { "/" } else { "" };
    names.retain(|name| !matches!(name.as_str(), "" | "."));

    if let Some(first) = names.iter().position(|name| !is_stars(name)) {
        // `*/a` covers `a` too, and `a/*` covers `a`, which can be moved with all that is in it.
        if root.is_empty() {
            floats |= first > 0;
            names.drain(..first);
        }
        names.pop_if(|last| is_stars(last));
    } else if glob.ends_with('/') && !names.is_empty() {
        names.push("*".into());
    }
    let names = String::from_iter(names.iter().map(|name| format!("{name}/")));
    match (floats, root, names.as_str()) {
        _ if glob.is_empty() => None,
        // The working folder, which holds every path that is not absolute.
        (_, "", "") => Some("/[!/]*".into()),
        (true, "", _) => Some(format!("*/{names}*")),
        _ => Some(format!("{root}/{names}*")),
    }
}

/// The path with a slash before and after each name, and one more in front if it is absolute. One
/// glob can then say "in any folder, and all below it", and is matched in a single pass.
fn framed(text: &str) -> String {
    let mut framed = String::from(if text.starts_with(['/', '\\']) { "//" } else { "/" });
    for name in text.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")) {
        framed.extend([name, "/"]);
    }
    framed
}

/// Without the spaces at its ends, unless one is escaped.
fn trim(glob: &str) -> &str {
    let trimmed = glob.trim();
    if trimmed.ends_with('\\') { glob.trim_start() } else { trimmed }
}

fn is_stars(name: &str) -> bool {
    name.chars().all(|c| c == '*')
}

/// Here `*` stands for anything.
fn compile(pattern: &str) -> Result<Glob, String> {
    Glob::new(GlobBuilder::new(pattern).backslash_escape(true))
}
