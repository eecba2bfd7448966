//! `/resource` and `/prompt`.

use std::collections::BTreeMap;

use countersign::BoxError;
use countersign::protocol::{Content, ContentPart};
use countersign_app::{Problem, Report};

use super::Chat;
use crate::material;

impl Chat<'_> {
    /// Lists the resources, or adds one to the next message.
    pub(super) fn resource(&mut self, typed: &str) -> Result<(), BoxError> {
        let assistant = self.session.assistant.clone();
        let servers = assistant.toolset().servers();
        let words = words(typed)?;
        if let [server, uri] = &words[..] {
            match self.fetch(servers.read_resource(server, uri))? {
                Content::Parts(parts) => self.composer.attachments.extend(parts),
                text => {
                    let part = ContentPart::text(format!("\n{}\n", text.text()));
                    self.composer.attachments.push(part.named(uri));
                }
            }
            return Ok(self.session.screen.note(&format!("Your next message takes {uri}."))?);
        } else if words.len() > 2 {
            return Err("Type /resource SERVER URI, with quotes around one that has spaces.".into());
        }
        let only = words.first().map(String::as_str);
        let listed =
            self.fetch(material::of_each(servers, only, async |it| servers.resources(it).await))?;
        self.list_material(listed, |it| (it.uri.clone(), material::about(it).into()))
    }

    /// Lists the prompts, or sends one.
    pub(super) fn prompt(&mut self, typed: &str) -> Result<(), BoxError> {
        let assistant = self.session.assistant.clone();
        let servers = assistant.toolset().servers();
        let words = words(typed)?;
        if let [server, name, arguments @ ..] = &words[..] {
            let arguments = arguments.iter().map(|word| material::argument(word));
            let arguments = arguments.collect::<Result<BTreeMap<_, _>, _>>()?;
            let content = self.fetch(servers.prompt(server, name, &arguments))?;
            self.composer.attachments.extend(content.media().cloned());
            return self.send(&content.text());
        }
        let only = words.first().map(String::as_str);
        let listed =
            self.fetch(material::of_each(servers, only, async |it| servers.prompts(it).await))?;
        self.list_material(listed, |it| {
            (material::usage(it), it.description.clone().unwrap_or_default())
        })
    }

    /// Waits for a server, until Ctrl-C.
    fn fetch<T>(
        &mut self,
        request: impl Future<Output = Result<T, Report>>,
    ) -> Result<T, BoxError> {
        self.ensure_idle()?;
        self.keyboard.release();
        self.session.load(async { request.await.map_err(|report| Problem::of(&report)) })
    }

    fn list_material<T>(
        &mut self,
        (items, failures): (Vec<(String, T)>, Vec<Report>),
        cells: impl Fn(&T) -> (String, String),
    ) -> Result<(), BoxError> {
        failures
            .iter()
            .try_for_each(|it| self.session.screen.problem(&format!("warning: {it}")))?;
        let entries = items.iter().map(|(server, item)| {
            let (name, about) = cells(item);
            (format!("{} {name}", shell_words::quote(server)), about)
        });
        self.list(&Vec::from_iter(entries), "No MCP server has any.")
    }
}

fn words(typed: &str) -> Result<Vec<String>, BoxError> {
    shell_words::split(typed).map_err(|_| "A quote is not closed.".into())
}
