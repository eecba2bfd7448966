//! Printing what was said: a message as it is sent, and the end of a thread that is taken up.

use console::Style;
use countersign::protocol::Content;
use countersign::{BoxError, CallPart, CallResult, Part, Role, safe_prose};

use super::Chat;
use super::branches::{is_attachment, words};
use super::composer::dim_row;
use crate::output;
use crate::terminal::{call, transcript, wrapped};

/// How many of the person's latest messages are shown again, with what followed them.
const RECAP_TURNS: usize = 3;

impl Chat<'_> {
    pub(super) fn greet(&mut self) -> Result<(), BoxError> {
        let (assistant, thread) = (&self.session.assistant, &self.session.thread);
        let toolset = assistant.toolset();
        let mut lines =
            vec![format!("Thread: {thread}"), format!("Model: {}", assistant.source().label())];
        lines.extend(toolset.folder().map(|folder| format!("Files: {}", folder.display())));
        if toolset.has_mcp_file() {
            lines.push(format!("MCP tools: {}", toolset.servers().toolbox().tools().len()));
        }
        lines.extend(toolset.policy_path().map(|path| format!("Policy: {}", path.display())));
        Ok(lines.iter().try_for_each(|line| self.session.screen.note(line))?)
    }

    pub(super) fn recap(&mut self) -> Result<(), BoxError> {
        let parts = self.open.view.snapshot.parts.clone();
        let is_said = |at: &usize| matches!(parts[*at], Part::Text { role: Role::User, .. });
        let start = (0..parts.len()).filter(is_said).nth_back(RECAP_TURNS - 1).unwrap_or(0);
        if !self.keyboard.is_terminal() || parts.is_empty() {
            return Ok(());
        }
        if start > 0 {
            self.session.screen.note("`countersign show` has the earlier messages.")?;
        }
        if !self.keyboard.has_keys() {
            return Ok(self.session.screen.print(&format!("\n{}", transcript(&parts[start..])))?);
        }
        let mut number = call::calls(&parts[..start]).count();
        for part in &parts[start..] {
            match part {
                Part::Text { role: Role::User, text, .. } => self.echo(&text.as_str().into())?,
                Part::Text { role: Role::Assistant, text, .. } => {
                    self.session.screen.reply(text)?
                }
                Part::Media { media, .. } => self.echo(&Content::Parts(vec![media.clone()]))?,
                Part::Call(call) => {
                    number += 1;
                    self.recap_call(call, number)?;
                }
                Part::Correction { correction, .. } => {
                    self.session.screen.problem(&correction.message)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A terminal that gives whole lines has already shown what was typed.
    pub(super) fn echo(&mut self, content: &Content) -> Result<(), BoxError> {
        if !self.keyboard.has_keys() {
            return Ok(());
        }
        let (width, bold) = (output::width(), Style::new().bold());
        let text = safe_prose(words(content).trim_end());
        let rows = text.lines().flat_map(|line| wrapped(line, width.saturating_sub(2), "", &bold));
        let margin = |at| Style::new().cyan().bold().apply_to(if at == 0 { '>' } else { ' ' });
        let mut rows =
            Vec::from_iter(rows.enumerate().map(|(at, row)| format!("{} {row}", margin(at))));
        if !rows.is_empty() {
            self.session.screen.gap()?;
        }
        let files = content.parts().iter().filter(|part| is_attachment(part));
        rows.extend(files.map(|part| dim_row(&format!("  + {}", part.description()), width)));
        Ok(self.session.screen.rows(&rows)?)
    }

    fn recap_call(&mut self, call: &CallPart, number: usize) -> Result<(), BoxError> {
        let screen = &mut self.session.screen;
        let ending = match &call.result {
            None => return Ok(()),
            Some(CallResult::Done { .. }) => {
                if call.number.is_some() {
                    screen.done(&call.tool, call.arguments.as_deref())?;
                }
                return Ok(screen.result(call, Some(number))?);
            }
            Some(CallResult::Failed { .. }) => format!("! {} failed: /result {number}", call.tool),
            Some(CallResult::Unknown { .. }) => format!("! {} has an unknown outcome", call.tool),
            Some(_) => {
                let line = call::not_run(&call.tool, call.arguments.as_deref(), output::width());
                return Ok(screen.print(&line)?);
            }
        };
        Ok(screen.print(&dim_row(&ending, output::width()))?)
    }
}
