//! Paths as text, for a tool that may run on any system.

use std::fmt;

use super::matcher::Reading;

pub(super) const CLIMBS: &str = "has \"..\" in it";
pub(super) const ELSEWHERE: &str = "does not start from the same place as the rule's path";

/// A path with no `..` in it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Path {
    start: Start,
    names: Vec<String>,
}

/// What a path counts from. Where one of these lies in another is not known.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Start {
    Here,
    Root,
    Home,
    /// A drive, the scheme of a URL, or a backslash that is not known to be the root.
    Prefix,
}

impl Path {
    /// `None` if it climbs.
    pub(super) fn new(text: &str, reading: Reading) -> Option<Self> {
        if text.split(['/', '\\']).any(|name| name.trim() == "..") {
            return None;
        }
        let wide = reading == Reading::Wide;
        let text = if wide { caseless(text) } else { text.to_owned() };
        let separates = |c| c == '/' || (c == '\\' && (wide || cfg!(windows)));
        let start = match text.split(['/', '\\']).next().unwrap_or_default() {
            _ if text.starts_with(separates) => Start::Root,
            "" if !text.is_empty() => Start::Prefix,
            first if first.starts_with('~') => Start::Home,
            first if first.ends_with(':') => Start::Prefix,
            _ => Start::Here,
        };
        let names = text.split(separates).filter(|name| !matches!(*name, "" | "."));
        Some(Self { start, names: names.map(str::to_owned).collect() })
    }

    pub(super) fn is_relative(&self) -> bool {
        self.start == Start::Here
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names
    }

    pub(super) fn parent(mut self) -> Option<Self> {
        self.names.pop().map(|_| self)
    }

    /// The leading names that both have.
    pub(super) fn shared_with(mut self, other: &Self) -> Self {
        let shared = self.names.iter().zip(&other.names).take_while(|(a, b)| a == b).count();
        self.names.truncate(shared);
        self
    }

    /// Whether a rule's text or glob names a folder, and counts from another place than this does.
    /// An absolute and a relative path may then be one file.
    pub(super) fn starts_elsewhere(&self, rule: &str) -> bool {
        let first = rule.split_once(['/', '\\']).map(|(first, _)| first);
        first.is_some_and(|first| !first.contains(['*', '?', '[', '{']))
            && Self::new(rule, Reading::Wide).is_some_and(|rule| rule.start != self.start)
    }

    pub(super) fn is_under(&self, folder: &Self) -> Result<bool, &'static str> {
        if self.start != folder.start {
            return Err("does not start from the same place as the rule's folder");
        }
        Ok(self.names.starts_with(&folder.names))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = if self.start == Start::Root { "/" } else { "" };
        write!(f, "{root}{}", self.names.join("/"))
    }
}

/// Nothing expands `$HOME/a` or `%APPDATA%\a`, so a deny rule with one would cover nothing.
pub(super) fn refuse_variable(path: &str) -> Result<(), String> {
    let is_variable = |&(at, name): &(usize, &str)| {
        let unix = name.strip_prefix('$').map(|it| it.trim_start_matches("env:"));
        let variable = unix.or_else(|| name.strip_prefix('%')?.strip_suffix('%'));
        let variable = variable.unwrap_or_default().trim_matches(['{', '}']);
        // Further in, `$id` is a common name for a folder.
        let is_letter = |c: char| c.is_ascii_uppercase() || at == 0 && c.is_ascii_lowercase();
        variable.starts_with(is_letter)
            && variable.chars().all(|c| is_letter(c) || c.is_ascii_digit() || c == '_')
    };
    match path.split(['/', '\\']).enumerate().find(is_variable) {
        Some((_, name)) => Err(format!(
            "{name} is not expanded; write the path out, or for a name that starts so, use a glob \
             with its first character in []"
        )),
        None => Ok(()),
    }
}

/// One spelling for all that differ only in case. Lower case alone keeps `ſ` from `s`, and `ς`
/// from `σ`, though some file systems do not.
pub(super) fn caseless(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let upper = text.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    upper.flat_map(char::to_lowercase).collect()
}

/// The path that Windows opens for this text, which has no `:stream`, and no dot or space at the
/// end of a name. `None` if it has a short name such as `SECRET~1`, which may stand for any.
pub(super) fn as_on_windows(text: &str) -> Option<String> {
    let names = text.split(['/', '\\']).enumerate().map(|(index, name)| {
        if matches!(name, "." | "..") || index == 0 && name.ends_with(':') {
            return Some(name);
        }
        let name = name.split(':').next()?.trim_end_matches(['.', ' ']);
        let stem = name.split('.').next()?;
        let is_numbered = stem.rsplit_once('~').is_some_and(|(_, n)| n.parse::<u32>().is_ok());
        (!is_numbered || stem.chars().count() > 8).then_some(name)
    });
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_drops_what_ends_a_name_and_may_take_a_short_name_for_any() {
        for (text, opened) in [
            (r"C:\secret. .\a.key::$DATA", Some("C:/secret/a.key")),
            ("secret:$I30:$INDEX_ALLOCATION/./../a", Some("secret/./../a")),
            ("~/notes~/a.b~1/chapter~1", Some("~/notes~/a.b~1/chapter~1")),
            ("a/secret:/b", Some("a/secret/b")),
            ("SECRET~1/a", None),
            ("a/SE12AB~9.KEY", None),
        ] {
            assert_eq!(as_on_windows(text).as_deref(), opened, "{text}");
        }
    }
}
