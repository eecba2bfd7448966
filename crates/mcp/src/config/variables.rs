//! `${NAME}` and `${NAME:-default}`.

use std::env::{self, VarError};
use std::path::{MAIN_SEPARATOR_STR, Path};

use crate::secrets::Secrets;

pub(super) struct Variables<'a> {
    pub(super) folder: &'a Path,
    pub(super) secrets: Secrets,
}

impl<'a> Variables<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, secrets: Secrets::default() }
    }

    /// A value is never expanded again. What is no variable, such as a shell's `${1}`, stays.
    pub(super) fn expand(&mut self, mut text: &str) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((before, rest)) = text.split_once("${") {
            let Some(end) = closing_brace(rest) else { break };
            expanded += before;
            expanded += &self.value(&rest[..end])?;
            text = &rest[end + 1..];
        }
        Ok(expanded + text)
    }

    fn value(&mut self, reference: &str) -> Result<String, String> {
        let (name, default) = match reference.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (reference, None),
        };
        let name = name.strip_prefix("env:").unwrap_or(name);
        if name.starts_with("input:") {
            return Err(format!(
                "${{{name}}} is an editor's prompt; use an environment variable, as in ${{TOKEN}}"
            ));
        }
        if let Some(value) = self.of_editors(name) {
            return Ok(value);
        }
        if !is_name(name) {
            return Ok(format!("${{{reference}}}"));
        }
        match (env::var(name), default) {
            (Ok(value), _) if !value.is_empty() || default.is_none() => {
                self.secrets.add_variable(name, &value);
                Ok(value)
            }
            (Err(VarError::NotUnicode(_)), _) => Err(format!("the variable {name} is not UTF-8")),
            (_, Some(default)) => self.expand(default),
            (_, None) => Err(format!(
                "the variable {name} is not set; set it, or give a default: ${{{name}:-default}}"
            )),
        }
    }

    fn of_editors(&self, name: &str) -> Option<String> {
        match name {
            "workspaceFolder" => Some(self.folder.display().to_string()),
            "userHome" => Some(env::home_dir()?.display().to_string()),
            "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.to_owned()),
            _ => None,
        }
    }
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A default may hold variables of its own, to a depth that keeps the recursion small.
fn closing_brace(text: &str) -> Option<usize> {
    const DEEPEST: usize = 16;
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'}' if depth == 0 => return Some(at),
            b'}' => depth -= 1,
            b'{' if depth == DEEPEST => return None,
            b'{' => depth += 1,
            _ => {}
        }
    }
    None
}
