//! Slash commands: which there are, and how a line is told from a message.

use std::path::Path;

use console::Style;
use countersign::{BoxError, Interrupt};

use super::Chat;
use crate::output;
use crate::terminal::{Pager, call, wrapped};

pub(super) struct Command {
    pub(super) name: &'static str,
    argument: &'static str,
    pub(super) summary: &'static str,
    run: fn(&mut Chat<'_>, &str) -> Result<(), BoxError>,
}

#[rustfmt::skip]
pub(super) const COMMANDS: [Command; 18] = [
    Command { name: "new", argument: "[NAME]", summary: "Start a thread", run: |chat, name| chat.new_thread(name) },
    Command { name: "threads", argument: "[NAME|WORDS]", summary: "List, search or switch threads", run: |chat, wanted| chat.threads(wanted) },
    Command { name: "rename", argument: "TITLE", summary: "Give this thread a title", run: |chat, title| chat.rename(title) },
    Command { name: "model", argument: "[NAME]", summary: "Show or change the model", run: |chat, words| chat.model(words) },
    Command { name: "tools", argument: "[reload]", summary: "List tools and MCP servers", run: |chat, action| chat.tools(action) },
    Command { name: "grants", argument: "[revoke ID]", summary: "List or revoke grants", run: |chat, action| chat.grants(action) },
    Command { name: "result", argument: "[N]", summary: "Show a tool's whole result", run: |chat, number| chat.result(number) },
    Command { name: "regenerate", argument: "[N]", summary: "Answer a message again", run: |chat, number| chat.regenerate(number) },
    Command { name: "edit", argument: "[N] [TEXT]", summary: "Change a message of yours", run: |chat, words| chat.edit(words) },
    Command { name: "branches", argument: "[N]", summary: "List or switch branches", run: |chat, number| chat.branches(number) },
    Command { name: "attach", argument: "FILE...", summary: "Add a file to your next message", run: |chat, paths| chat.attach(paths) },
    Command { name: "detach", argument: "", summary: "Take those files off again", run: |chat, _| chat.detach() },
    Command { name: "queue", argument: "[withdraw N]", summary: "List or withdraw queued messages", run: |chat, action| chat.queue(action) },
    Command { name: "retry", argument: "", summary: "Retry after a failure or a stop", run: |chat, _| chat.retry() },
    Command { name: "resource", argument: "[SERVER URI]", summary: "List or attach MCP resources", run: |chat, words| chat.resource(words) },
    Command { name: "prompt", argument: "[SERVER NAME]", summary: "List or send MCP prompts", run: |chat, words| chat.prompt(words) },
    Command { name: "help", argument: "", summary: "List commands and keys", run: |chat, _| chat.help() },
    Command { name: "exit", argument: "", summary: "Leave; an open question is kept", run: |chat, _| chat.exit() },
];

const KEYS: [(&str, &str); 7] = [
    ("Enter", "Send, or during a reply, queue"),
    ("Alt+Enter, Ctrl+J", "New line, as after a \\"),
    ("Esc, Ctrl+C", "Stop the reply"),
    ("Tab", "Complete a command"),
    ("Up, Down, Ctrl+R", "Recall or search earlier lines"),
    ("Ctrl+G", "Write in $EDITOR"),
    ("//word", "Send a message that begins /word"),
];

#[derive(Debug, PartialEq)]
pub(super) enum Typed<'a> {
    Message(&'a str),
    /// Its name, which may be unknown, and its argument.
    Command(&'a str, &'a str),
}

impl<'a> Typed<'a> {
    /// A path and a `// comment` are messages.
    pub(super) fn parse(line: &'a str) -> Self {
        let line = line.trim();
        let (word, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_?".contains(c))
        };
        match word.strip_prefix('/') {
            Some(rest) if rest.strip_prefix('/').is_some_and(is_name) => Self::Message(&line[1..]),
            Some(name) if find(name).is_some() || is_name(name) && !Path::new(word).exists() => {
                Self::Command(name, argument.trim_start())
            }
            _ if line == "/" => Self::Command("help", ""),
            _ => Self::Message(line),
        }
    }
}

fn find(name: &str) -> Option<&'static Command> {
    let name = match name {
        "quit" => "exit",
        "?" => "help",
        name => name,
    };
    COMMANDS.iter().find(|command| command.name == name)
}

impl Chat<'_> {
    pub(super) fn run_command(&mut self, name: &str, argument: &str) -> Result<(), BoxError> {
        self.echo(&format!("/{name} {argument}").into())?;
        self.catch_up()?;
        match find(name) {
            Some(command) if command.argument.is_empty() && !argument.is_empty() => {
                Err(format!("/{name} takes nothing after it. //{name} sends it as a message.").into())
            }
            Some(command) => (command.run)(self, argument),
            None => Err(format!(
                "There is no command /{name}, and nothing was sent. /help lists them; //{name} sends it as a message."
            )
            .into()),
        }
    }

    pub(super) fn ensure_idle(&self) -> Result<(), BoxError> {
        let has_running_tool =
            self.open.view.snapshot.turn.interrupts().iter().any(Interrupt::is_live);
        match self.is_busy() || has_running_tool {
            true => Err("That must wait for the reply to end. Esc stops it.".into()),
            false => Ok(()),
        }
    }

    /// Prints safe rows a screenful at a time.
    pub(super) fn page(&mut self, rows: &[String]) -> Result<(), BoxError> {
        let (keyboard, screen) = (&mut self.keyboard, &mut self.session.screen);
        let mut pager = Pager { keyboard, screen, heading: &[], is_for_consent: false };
        Ok(self.session.runtime.block_on(pager.show(rows)).map(drop)?)
    }

    /// Prints terms with what is to be said of each: side by side, or if there is no room, below.
    pub(super) fn list(
        &mut self,
        entries: &[(String, String)],
        if_empty: &str,
    ) -> Result<(), BoxError> {
        if entries.is_empty() {
            return Ok(self.session.screen.note(if_empty)?);
        }
        let (width, dim) = (output::width(), Style::new().dim());
        let safe = |text: &str| countersign::SafeText::new(text).to_string();
        let terms = entries.iter().map(|(term, _)| console::measure_text_width(&safe(term)));
        let column = terms.max().unwrap_or(0) + 2;
        let mut rows = Vec::new();
        for (term, text) in entries {
            let (term, text) = (safe(term), safe(text.trim_end()));
            if column * 2 > width {
                rows.extend(wrapped(&term, width, "  ", &Style::new()));
                rows.extend(
                    (!text.is_empty())
                        .then(|| wrapped(&format!("    {text}"), width, "    ", &dim))
                        .into_iter()
                        .flatten(),
                );
                continue;
            }
            for (at, row) in wrapped(&text, width - column, "", &dim).iter().enumerate() {
                let term = console::pad_str(
                    if at == 0 { &term } else { "" },
                    column,
                    console::Alignment::Left,
                    None,
                );
                rows.push(format!("{term}{row}").trim_end().to_owned());
            }
        }
        self.page(&rows)
    }

    fn help(&mut self) -> Result<(), BoxError> {
        let commands =
            COMMANDS.iter().map(|it| (format!("/{} {}", it.name, it.argument), it.summary));
        let keys = KEYS.iter().map(|(key, meaning)| (key.to_string(), *meaning));
        let entries =
            commands.chain(keys).map(|(term, text)| (term.trim_end().into(), text.into()));
        self.list(&Vec::from_iter(entries), "")
    }

    fn result(&mut self, number: &str) -> Result<(), BoxError> {
        let calls = Vec::from_iter(call::calls(&self.open.view.snapshot.parts));
        let call = match number {
            "" => calls
                .iter()
                .rfind(|call| call.result.is_some())
                .ok_or("No call has a result yet.")?,
            number => numbered(&calls, number, "call")?,
        };
        let rows = call::whole(call, output::width());
        self.page(&rows)
    }

    fn retry(&mut self) -> Result<(), BoxError> {
        self.ensure_idle()?;
        self.begin_turn(|chat| async move { chat.retry().await })
    }

    fn exit(&mut self) -> Result<(), BoxError> {
        self.is_leaving = true;
        Ok(())
    }
}

/// The item that a typed number stands for, counting from 1.
pub(super) fn numbered<'a, T>(items: &'a [T], number: &str, thing: &str) -> Result<&'a T, String> {
    let item = number.parse::<usize>().ok().and_then(|number| items.get(number.checked_sub(1)?));
    item.ok_or_else(|| match items.len() {
        0 => format!("There is no {thing} yet."),
        last => format!("There is no {thing} {number}; give a number from 1 to {last}."),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_looks_like_a_command_is_kept_from_the_model() {
        assert_eq!(Typed::parse(" /model  big "), Typed::Command("model", "big"));
        assert_eq!(Typed::parse("/modle big"), Typed::Command("modle", "big"));
        assert_eq!(Typed::parse("//model big"), Typed::Message("/model big"));
        for line in
            ["/etc/hosts is odd", "/no/such", "/a.txt", "// a comment", "/* c */", "/ 2", "a /new"]
        {
            assert_eq!(Typed::parse(line), Typed::Message(line));
        }
    }
}
