//! Paths as text, for a tool that may run on any system.

use std::fmt;

use super::matcher::Reading;

pub(super) const CLIMBS: &str = "has \"..\" in it";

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
    /// A drive, or the scheme of a URL.
    Prefix,
}

impl Path {
    /// `None` if it climbs.
    pub(super) fn new(text: &str, reading: Reading) -> Option<Self> {
        if text.split(['/', '\\']).any(|name| name.trim() == "..") {
            return None;
        }
        let wide = reading == Reading::Wide;
        let text = if wide { text.to_lowercase() } else { text.to_owned() };
        let separates = |c| c == '/' || (c == '\\' && (wide || cfg!(windows)));
        let start = match text.split(['/', '\\']).next().unwrap_or_default() {
            "" if !text.is_empty() => Start::Root,
            first if first.starts_with('~') => Start::Home,
            first if first.ends_with(':') => Start::Prefix,
            _ => Start::Here,
        };
        let names = text.split(separates).filter(|name| !matches!(*name, "" | "."));
        Some(Self { start, names: names.map(str::to_owned).collect() })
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
