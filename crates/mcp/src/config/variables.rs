//! `$NAME`, `${NAME}` and `${NAME:-default}`.

use std::collections::HashMap;
use std::env::{self, VarError};
use std::path::{MAIN_SEPARATOR_STR, Path};

use super::credentials::{Credentials, consented_part};
use super::input::Inputs;

/// VS Code's variables about what it has open.
const OF_AN_OPEN_EDITOR: &str = "columnNumber defaultBuildTask execPath file fileBasename \
    fileBasenameNoExtension fileDirname fileDirnameBasename fileExtname fileWorkspaceFolder \
    lineNumber relativeFile relativeFileDirname selectedText";

pub(super) struct Variables<'a> {
    folder: &'a Path,
    inputs: &'a Inputs,
    pub(super) credentials: Credentials<'a>,
    /// Those that the entry sets itself. They fill in what the environment lacks.
    pub(super) own: HashMap<String, Expanded>,
}

/// Text with its variables filled in.
#[derive(Clone, Default)]
pub(super) struct Expanded {
    pub(super) value: String,
    /// The same, with a variable's name where its value is a credential.
    pub(super) counted: String,
}

impl Expanded {
    pub(super) fn literal(text: &str) -> Self {
        Self { value: text.to_owned(), counted: text.to_owned() }
    }

    fn push(&mut self, more: &Self) {
        self.value += &more.value;
        self.counted += &more.counted;
    }
}

impl<'a> Variables<'a> {
    pub(super) fn new(folder: &'a Path, inputs: &'a Inputs) -> Self {
        Self { folder, inputs, credentials: Credentials::new(folder), own: HashMap::new() }
    }

    /// A value is never expanded again. What is no variable, such as a shell's `${1}`, stays.
    pub(super) fn expand(&mut self, text: &str) -> Result<Expanded, String> {
        self.expand_in(text, false)
    }

    /// Leaves `$NAME` to the shell, which would otherwise run the value as part of its script.
    pub(super) fn expand_script(&mut self, text: &str) -> Result<Expanded, String> {
        self.expand_in(text, true)
    }

    fn expand_in(&mut self, whole: &str, is_script: bool) -> Result<Expanded, String> {
        let (mut expanded, mut text) = (Expanded::default(), whole);
        while let Some((before, rest)) = text.split_once('$') {
            expanded.push(&Expanded::literal(before));
            let name = name_at(rest);
            let braced = rest.strip_prefix('{').and_then(|it| Some(&it[..closing_brace(it)?]));
            let (value, length) = match braced {
                Some(reference) => (self.value(reference, is_script)?, reference.len() + 2),
                None if !is_script && is_variable(whole, whole.len() - rest.len(), name) => {
                    let advice = |why| format!("{why}; for a dollar sign, write ${{$}}");
                    (self.value(name, is_script).map_err(advice)?, name.len())
                }
                None => (Expanded::literal("$"), 0),
            };
            expanded.push(&value);
            text = &rest[length..];
        }
        expanded.push(&Expanded::literal(text));
        Ok(expanded)
    }

    fn value(&mut self, reference: &str, is_script: bool) -> Result<Expanded, String> {
        let (name, default) = match reference.split_once(":-") {
            Some((name, default)) => (name, Some(default)),
            None => (reference, None),
        };
        let name = name.strip_prefix("env:").unwrap_or(name);
        if let Some(value) = self.editor_variable(name) {
            return Ok(Expanded::literal(&value));
        }
        if let Some(id) = name.strip_prefix("input:") {
            return match (self.inputs.value(id), default) {
                (Ok((value, true)), _) => Ok(self.filled_in(name, "password", value)),
                (Ok((value, false)), _) => Ok(self.filled_in(name, id, value)),
                (Err(_), Some(default)) => self.expand_in(default, is_script),
                (Err(problem), None) => Err(problem),
            };
        }
        if let Some(key) = name.strip_prefix("config:") {
            let missing = || format!("${{{name}}} is not in .vscode/settings.json; add it there");
            let value = self.inputs.setting(self.folder, key).ok_or_else(missing)?;
            return Ok(self.filled_in(name, key, value));
        }
        let is_unset =
            default.is_none() && env::var_os(name).is_none() && !self.own.contains_key(name);
        let needs_editor = is_unset && OF_AN_OPEN_EDITOR.split_whitespace().any(|it| it == name);
        if needs_editor || is_of_another_client(name) {
            let kind = if needs_editor { "known only in an editor" } else { "not supported" };
            return Err(format!(
                "${{{name}}} is {kind}; use an environment variable, as in ${{TOKEN}}"
            ));
        }
        if name.is_empty() || name_at(name) != name {
            return Ok(Expanded::literal(&format!("${{{reference}}}")));
        }
        match (env::var(name), default) {
            (Ok(value), _) if !value.is_empty() || default.is_none() => {
                Ok(self.filled_in(name, name, value))
            }
            (Err(VarError::NotUnicode(_)), _) => Err(format!("the variable {name} is not UTF-8")),
            (_, Some(default)) => self.expand_in(default, is_script),
            (_, None) => match self.own.get(name) {
                Some(_) if is_script => Ok(Expanded::literal(&format!("${{{name}}}"))),
                Some(own) => {
                    let counted = self.credentials.remove(name, &own.counted);
                    Ok(Expanded { value: own.value.clone(), counted })
                }
                None => Err(format!(
                    "the variable {name} is not set; set it, or give a default: ${{{name}:-default}}"
                )),
            },
        }
    }

    /// Whether the value is a credential goes by `label`.
    fn filled_in(&mut self, name: &str, label: &str, value: String) -> Expanded {
        let reference = format!("${{{name}}}");
        self.credentials.note(label, &value, &reference);
        let is_credential = self.credentials.is_surely_credential(label, &value);
        let counted =
            if is_credential { reference + &consented_part(&value) } else { value.clone() };
        Expanded { value, counted }
    }

    fn editor_variable(&self, name: &str) -> Option<String> {
        // A workspace of several folders names the one that it means.
        let own = name.strip_prefix("workspaceFolder:").is_some_and(|it| self.folder.ends_with(it));
        match if own { "workspaceFolder" } else { name } {
            "workspaceFolder" | "workspaceRoot" | "cwd" => Some(self.folder.display().to_string()),
            "workspaceFolderBasename" | "workspaceRootFolderName" => {
                Some(self.folder.file_name()?.display().to_string())
            }
            "userHome" => Some(env::home_dir()?.display().to_string()),
            "pathSeparator" | "/" => Some(MAIN_SEPARATOR_STR.to_owned()),
            "$" => Some("$".to_owned()),
            _ => None,
        }
    }
}

/// The names after each `$` of a shell's script.
pub(super) fn named_in(script: &str) -> impl Iterator<Item = &str> {
    script.split('$').skip(1).map(name_at).filter(|name| !name.is_empty())
}

/// Whether the name at `start`, after a bare `$`, is meant as a variable. Passwords have dollar
/// signs too, so one that is not set has to look like a variable.
fn is_variable(text: &str, start: usize, name: &str) -> bool {
    let starts_word = !text[..start - 1].ends_with(|c: char| c.is_alphanumeric() || c == '$');
    let is_capitals = !name.contains(char::is_lowercase);
    !name.is_empty() && (starts_word && is_capitals || env::var_os(name).is_some())
}

/// Such as `${command:name}`, `${user_config.key}` and `${{ secrets.KEY }}`.
fn is_of_another_client(reference: &str) -> bool {
    let after = &reference[name_at(reference).len()..];
    let has_scope = after
        .strip_prefix([':', '.'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() || "/~.".contains(c)));
    has_scope || reference.starts_with('{')
}

fn name_at(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(|c: char| c.is_ascii_digit()) { "" } else { &text[..end] }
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
