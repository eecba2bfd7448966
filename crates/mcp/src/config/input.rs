//! VS Code's `${input:ID}` and `${config:KEY}`, whose values are not in the file.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};

use countersign_io::text::decode_settings;
use jsonc_parser::ast::Value;
use serde::Serialize;

use super::fields::text;
use super::parse;

/// A value that the file leaves to the person, as `${input:ID}`. Its texts are the file's: escape
/// them before they reach a terminal or a page.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Input {
    /// Its name in the file.
    pub id: String,
    /// What to ask.
    pub description: Option<String>,
    /// Whether what is typed must not be shown.
    pub is_password: bool,
    /// What is taken if there is no answer.
    pub default: Option<String>,
    /// The values to pick from, if it is a choice.
    pub options: Vec<String>,
}

impl Input {
    pub(super) fn read(declared: &Value<'_>) -> Option<Self> {
        let declared = declared.as_object()?;
        let field = |key| Some(text(key, &declared.get(key)?.value).ok()?.to_owned());
        let options = declared.get_array("options").into_iter().flat_map(|list| &list.elements);
        let options = options.filter_map(|option| {
            let labelled = option.as_object().and_then(|it| it.get("value"));
            Some(text("", labelled.map_or(option, |it| &it.value)).ok()?.to_owned())
        });
        Some(Self {
            id: field("id")?,
            description: field("description"),
            is_password: field("password").is_some_and(|it| it == "true"),
            default: field("default"),
            options: options.collect(),
        })
    }

    /// The environment variable that gives it: `API_KEY` for `api-key`. So does one that is named
    /// exactly as its id.
    pub fn variable(&self) -> String {
        self.id.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_uppercase()
    }
}

/// The inputs of one reading of the file.
#[derive(Default)]
pub(super) struct Inputs {
    pub(super) declared: Vec<Input>,
    pub(super) answers: BTreeMap<String, String>,
    /// Those that a server needed, and that neither an answer nor a variable gave.
    pub(super) unanswered: RefCell<Vec<Input>>,
    /// The editor's settings, if a server needed one.
    pub(super) settings_file: OnceCell<PathBuf>,
}

impl Inputs {
    /// Its value, and whether that is a password. Nothing says that an undeclared one is not.
    pub(super) fn value(&self, id: &str) -> Result<(String, bool), String> {
        let undeclared = || Input { id: id.to_owned(), is_password: true, ..Input::default() };
        let input = self.declared.iter().find(|it| it.id == id).cloned().unwrap_or_else(undeclared);
        let variable = input.variable();
        let set = [id, &variable]
            .into_iter()
            .find_map(|it| env::var(it).ok().filter(|it| !it.is_empty()));
        if let Some(value) = self.answers.get(id).cloned().or(set) {
            return Ok((value, input.is_password));
        }
        let mut unanswered = self.unanswered.borrow_mut();
        if !unanswered.contains(&input) {
            unanswered.push(input.clone());
        }
        input.default.map(|default| (default, input.is_password)).ok_or_else(|| {
            format!("${{input:{id}}} has no value; set the variable {variable}, or give it at a terminal")
        })
    }

    /// One of the workspace's settings.
    pub(super) fn setting(&self, workspace: &Path, key: &str) -> Option<String> {
        let file = self.settings_file.get_or_init(|| workspace.join(".vscode/settings.json"));
        let bytes = std::fs::read(file).ok()?;
        let settings = decode_settings(&bytes).ok()?;
        let settings = parse(&settings).ok()??;
        Some(text(key, &settings.as_object()?.get(key)?.value).ok()?.to_owned())
    }
}
