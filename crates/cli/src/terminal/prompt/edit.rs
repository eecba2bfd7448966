//! Editing a call's arguments.

use std::collections::HashMap;

use countersign::protocol::exact;
use countersign::{SafeText, safe_json};
use serde_json::Value;

use super::{Exit, Prompt};
use crate::output;
use crate::terminal::editor::Editor;

const KEPT: &str = "The call is still as its card shows. e opens your text again.";

/// What the person has written and has not got to run.
#[derive(Default)]
pub(super) struct Edits {
    json: Option<String>,
    /// By the argument's name.
    texts: HashMap<String, String>,
}

impl Prompt<'_> {
    /// The new arguments, or `None` to go back. `shown` are those on the card.
    pub(super) async fn edit(
        &mut self,
        shown: &Value,
        edits: &mut Edits,
    ) -> Result<Option<Value>, Exit> {
        let Some(editor) = Editor::from_env() else { return self.edit_inline(shown, edits).await };
        // A file's content is hard to edit as one JSON string.
        let members = shown.as_object().into_iter().flatten();
        let texts = members.filter_map(|(name, value)| Some((name, value.as_str()?)));
        let texts = Vec::from_iter(texts.filter(|(_, text)| text.contains('\n')));
        if !texts.is_empty() {
            let names = texts.iter().map(|(name, _)| format!("{}, as text", SafeText::new(name)));
            self.menu("Edit", names.chain(["all arguments, as JSON".into()]))?;
            let Some(choice) = self.choose(texts.len() + 1).await? else { return Ok(None) };
            if let Some(&(name, text)) = texts.get(choice) {
                let text = edits.texts.entry(name.clone()).or_insert_with(|| text.into());
                if !editor.edit(text, "argument.txt", self.keyboard, self.screen)? {
                    return Ok(self.screen.note(KEPT).map(|()| None)?);
                }
                let mut edited = shown.clone();
                edited[name] = text.as_str().into();
                edits.json = None;
                return Ok(Some(edited));
            }
        }

        let text = edits.json.get_or_insert_with(|| {
            String::from_iter(format!("{shown:#}").lines().map(|line| safe_json(line) + "\n"))
        });
        if editor.edit(text, "arguments.json", self.keyboard, self.screen)?
            && let Some(edited) = self.parsed(text)?
        {
            edits.texts.clear();
            return Ok(Some(edited));
        }
        Ok(self.screen.note(KEPT).map(|()| None)?)
    }

    async fn edit_inline(
        &mut self,
        shown: &Value,
        edits: &mut Edits,
    ) -> Result<Option<Value>, Exit> {
        let text = edits.json.get_or_insert_with(|| output::json_text(shown));
        while let Some(typed) = self.line(&[], "Arguments: ", text).await? {
            *text = typed;
            if let Some(edited) = self.parsed(text)? {
                return Ok(Some(edited));
            }
        }
        Ok(None)
    }

    fn parsed(&mut self, text: &str) -> Result<Option<Value>, Exit> {
        let parsed = exact::parse(text);
        if let Err(problem) = &parsed {
            self.screen.problem(&format!("That cannot be used: {problem}"))?;
        }
        Ok(parsed.ok())
    }
}
