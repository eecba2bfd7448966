//! Several open questions: an overview, and one decision for many.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::mem::replace;

use console::Style;
use countersign::protocol::InterruptId;
use countersign::{Decision, Interrupt, InterruptKind, Submission};

use super::{Draft, Exit, Prompt};
use crate::output;
use crate::terminal::wrap::wrapped;
use crate::terminal::{call, card};

const KEYS: &str = "[y] allow all  [n] deny all  [y 1 3-4] or [n 2] only those  [Enter] back: ";

impl<'a> Prompt<'a> {
    /// The calls that can be decided together. They come first among the questions.
    pub(super) fn batch(&self) -> &'a [Interrupt] {
        let is_approval = |it: &&Interrupt| it.kind() == InterruptKind::ToolApproval;
        &self.questions[..self.questions.iter().take_while(is_approval).count()]
    }

    /// Lists the questions, unless the person has seen them all listed.
    pub(super) fn overview(&mut self, drafts: &mut HashMap<InterruptId, Draft>) -> io::Result<()> {
        let mut has_new = false;
        for question in self.questions {
            let draft = drafts.entry(question.id().clone()).or_default();
            has_new |= !replace(&mut draft.is_in_overview, true);
        }
        if !has_new || self.questions.len() == 1 {
            return Ok(());
        }
        self.screen.gap()?;
        self.screen
            .rows(&list(&format!("{} questions wait:", self.questions.len()), self.questions))
    }

    /// Shows every card whole, and only then takes a decision. `None` to go back.
    pub(super) async fn decide_batch(&mut self) -> Result<Option<Vec<Submission>>, Exit> {
        let batch = self.batch();
        let cards = (1..).zip(batch).flat_map(|(number, question)| {
            let note = format!("This is number {number} of {}.", batch.len());
            card::rows(&question.card(), Some(&note))
        });
        let rows = Vec::from_iter(cards.chain(list("Those are:", batch)));
        self.screen.gap()?;
        self.page(&rows, &[]).await?;
        loop {
            self.rest().await?;
            let typed = self.line(&[], KEYS, "").await?.unwrap_or_default().to_lowercase();
            let (word, numbers) = typed.trim().split_once(' ').unwrap_or((typed.trim(), ""));
            let (decision, chosen) = match (word, chosen(numbers, batch.len())) {
                ("", _) => return Ok(None),
                ("y" | "yes" | "allow", Some(chosen)) => (Some(Decision::approve()), chosen),
                ("n" | "no" | "deny", Some(chosen)) => (self.denial().await?, chosen),
                _ => {
                    let most = batch.len();
                    self.screen.note(&format!(
                        "Type y or n, alone or with numbers from 1 to {most}. The others are then asked."
                    ))?;
                    continue;
                }
            };
            if let Some(decision) = decision {
                let submission =
                    |number: usize| (batch[number - 1].id().clone(), decision.clone()).into();
                return Ok(Some(chosen.into_iter().map(submission).collect()));
            }
        }
    }
}

fn list(heading: &str, questions: &[Interrupt]) -> Vec<String> {
    let width = output::width();
    let row = |(number, question): (usize, &Interrupt)| {
        let title = question.tool().unwrap_or(question.message());
        format!(
            "{number:>3}  {}",
            call::headline(title, question.arguments(), width.saturating_sub(5))
        )
    };
    let heading = wrapped(heading, width, "", &Style::new().bold());
    heading.into_iter().chain((1..).zip(questions).map(row)).collect()
}

/// The numbers in a list such as `1 3-4`, or all for an empty one. `None` if any part is in doubt.
fn chosen(list: &str, count: usize) -> Option<BTreeSet<usize>> {
    if list.is_empty() {
        return Some((1..=count).collect());
    }
    let mut chosen = BTreeSet::new();
    for part in list.split([' ', ',']).filter(|part| !part.is_empty()) {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
        (1 <= first && first <= last && last <= count).then(|| chosen.extend(first..=last))?;
    }
    Some(chosen).filter(|chosen| !chosen.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_with_any_doubtful_part_chooses_nothing() {
        assert_eq!(chosen("1, 3-4 3", 4), Some([1, 3, 4].into()));
        for list in ["0", "5", "2-1", "1 x", ",", "1-", "-1", "1 - 3", "not 2"] {
            assert_eq!(chosen(list, 4), None, "{list}");
        }
    }
}
