//! The keys under a call's card.

use console::Style;
use countersign::{Card, Choice, Decision, Scope, Submission};

use super::edit::Edits;
use super::{Exit, Prompt};
use crate::output;
use crate::terminal::wrap::wrapped;

const KEYS: [(Choice, &str); 4] = [
    (Choice::Approve, "[y] allow"),
    (Choice::Deny, "[n] deny"),
    (Choice::Edit, "[e] edit"),
    (Choice::Always, "[a] always"),
];
const HINT: &str =
    "Type a letter, then Enter. Esc or Ctrl-C declines all that waits; Ctrl-D keeps it for later.";

impl Prompt<'_> {
    pub(super) async fn approval(&mut self, edits: &mut Edits) -> Result<Vec<Submission>, Exit> {
        let question = &self.questions[0];
        let (mut card, mut approval) = (question.card(), Decision::approve());
        let mut arguments = question.arguments().cloned().unwrap_or_default();
        let mut reminder = self.draw(&card).await?;

        let choices = card.choices.clone();
        let takes = |choice| choices.contains(&choice);
        let keys = KEYS.iter().filter(|(choice, _)| takes(*choice)).map(|(_, key)| *key);
        let keys = Vec::from_iter(keys).join("  ") + ": ";
        let batch = self.batch().len();
        let batch_key = (batch > 1).then(|| format!("[b] see and decide all {batch} together"));
        let batch_key =
            batch_key.iter().flat_map(|it| wrapped(it, output::width(), "", &Style::new()));
        let batch_key = Vec::from_iter(batch_key);
        loop {
            self.rest().await?;
            let heading = [&reminder[..], &batch_key].concat();
            let typed = self.line(&heading, &keys, "").await?.ok_or(Exit::Stop)?;
            match typed.trim().to_lowercase().as_str() {
                "y" | "yes" | "allow" => return Ok(self.only(approval)),
                "a" | "always" if takes(Choice::Always) => {
                    if let Some(scope) = self.scope(&card).await? {
                        return Ok(self.only(approval.always(scope)));
                    }
                }
                "n" | "no" | "deny" => {
                    if let Some(denial) = self.denial().await? {
                        return Ok(self.only(denial));
                    }
                }
                "e" | "edit" if takes(Choice::Edit) => {
                    let Some(edited) = self.edit(&arguments, edits).await? else { continue };
                    let name = question.tool();
                    let preview =
                        match self.tools.iter().find(|it| name == Some(&it.definition().name)) {
                            Some(tool) => tool.preview_of(&edited).await,
                            None => None,
                        };
                    card = question.card().edited(&edited, preview.as_ref());
                    reminder = self.draw_call(&card, Some(&edited)).await?;
                    approval =
                        preview.iter().fold(Decision::edit(edited.clone()), Decision::previewed);
                    arguments = edited;
                }
                "b" | "batch" if batch > 1 => match self.decide_batch().await? {
                    Some(decisions) => return Ok(decisions),
                    // The keys are about the card that stands above them.
                    None => reminder = self.draw_call(&card, Some(&arguments)).await?,
                },
                word if word.starts_with('/') => return Err(Exit::Command(typed)),
                _ => self.screen.note(HINT)?,
            }
        }
    }

    /// `None` to go back.
    pub(super) async fn denial(&mut self) -> Result<Option<Decision>, Exit> {
        let why = self.line(&[], "Why? (the model is told; Enter for no reason): ", "").await?;
        Ok(why.map(Decision::deny))
    }

    /// `None` to go back.
    async fn scope(&mut self, card: &Card) -> Result<Option<Scope>, Exit> {
        let places = [("this thread", Scope::thread()), ("every thread", Scope::everywhere())];
        let mut scopes = Vec::new();
        for (place, scope) in places.clone() {
            scopes.push((
                format!("in {place}, with exactly these arguments"),
                scope.clone().exact_arguments(),
            ));
            scopes.push((format!("in {place}, with any arguments"), scope));
        }
        // These come last, so that each number always means the same.
        for (suggestion, (place, scope)) in card.suggestion.iter().cycle().zip(places) {
            let text = format!("in {place}, when {}", suggestion.text);
            scopes.push((text, scope.only(suggestion.condition.clone())));
        }
        let heading = "Allow this call, and from now on this tool";
        self.menu(heading, scopes.iter().map(|(text, _)| text.clone()))?;
        Ok(self.choose(scopes.len()).await?.map(|at| scopes.swap_remove(at).1))
    }
}
