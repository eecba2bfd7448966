//! `/tools` and `/grants`.

use countersign::{BoxError, Grant, Tool};
use countersign_app::{ServerState, ServerStatus};

use super::Chat;
use crate::output;
use crate::terminal::call::counted;

impl Chat<'_> {
    pub(super) fn tools(&mut self, action: &str) -> Result<(), BoxError> {
        let assistant = self.session.assistant.clone();
        let toolset = assistant.toolset();
        match action {
            "" => {}
            "reload" => {
                self.ensure_idle()?;
                self.keyboard.release();
                self.session.load(toolset.reload_servers())?;
            }
            _ => return Err("Type /tools, or /tools reload to read the MCP file again.".into()),
        }
        let tools = toolset.tools();
        let names = |tools: &[Tool], prefix: &str| {
            let own = tools.iter().filter(|tool| tool.qualified_name().starts_with(prefix));
            Vec::from_iter(own.map(|tool| &*tool.definition().name)).join(", ")
        };
        let built_in =
            toolset.folder().map(|_| ("built in".to_owned(), names(toolset.file_tools(), "")));
        let servers =
            toolset.servers().statuses().into_iter().map(|ServerStatus { name, state, .. }| {
                let text = match &state {
                    ServerState::Ready { tools: count } => format!(
                        "ready, with {}: {}",
                        counted(*count, "tool"),
                        names(&tools, &format!("{name}/"))
                    ),
                    ServerState::Stopped { problem } | ServerState::Failed { problem } => {
                        format!("{}: it {}", state.name(), problem.replace('\n', " "))
                    }
                    ServerState::NeedsSignIn { problem } => {
                        format!("it {problem}, then /tools reload")
                    }
                    state => state.name().into(),
                };
                (name, text)
            });
        self.list(&Vec::from_iter(built_in.into_iter().chain(servers)), "There are no tools.")
    }

    pub(super) fn grants(&mut self, action: &str) -> Result<(), BoxError> {
        let mut grants = self.wait(self.held_grants())?;
        match Vec::from_iter(action.split_whitespace())[..] {
            [] => {
                let entries = Vec::from_iter(grants.iter().map(|it| (it.id().into(), covered(it))));
                return self.list(&entries, "No grant holds in this thread.");
            }
            ["revoke", "all"] => {}
            ["revoke", id] => grants.retain(|grant| grant.id() == id),
            _ => return Err("Type /grants, /grants revoke ID or /grants revoke all.".into()),
        }
        if grants.is_empty() {
            return Err("No such grant holds in this thread. /grants lists them.".into());
        }
        for grant in grants {
            self.wait(grant.revoke(self.session.assistant.home().store(), output::now()))?;
            self.session.screen.note(&format!("Revoked: {}", covered(&grant)))?;
        }
        Ok(())
    }

    /// Those that hold in this thread.
    pub(super) async fn held_grants(&self) -> Result<Vec<Grant>, BoxError> {
        let mut grants = Grant::list(self.session.assistant.home().store()).await?;
        grants.retain(|grant| grant.thread().is_none_or(|its| *its == self.session.thread));
        Ok(grants)
    }
}

fn covered(grant: &Grant) -> String {
    let place = if grant.thread().is_some() { "this thread" } else { "every thread" };
    let calls = match (grant.condition(), grant.arguments()) {
        (Some(condition), _) => format!("when {condition}"),
        (None, Some(exact)) => {
            format!("with exactly {}", output::shortened(&exact.to_string(), 120))
        }
        (None, None) => "with any arguments".into(),
    };
    format!("{} in {place}, {calls}", grant.tool())
}
