//! MCP servers' resources and prompts, as `mcp` and `chat` both list them.

use countersign_app::{Prompt, Report, Resource, ServerState, Servers};

/// The items of one server, or of all that have started, with the reports of those that gave none.
pub(crate) async fn of_each<T>(
    servers: &Servers,
    only: Option<&str>,
    list: impl AsyncFn(&str) -> Result<Vec<T>, Report>,
) -> Result<(Vec<(String, T)>, Vec<Report>), Report> {
    let started = servers.statuses().into_iter();
    let started = started
        .filter(|it| matches!(it.state, ServerState::Ready { .. } | ServerState::Stopped { .. }));
    let names =
        only.map_or_else(|| started.map(|it| it.name).collect(), |name| vec![name.to_owned()]);
    let (mut items, mut failures) = (Vec::new(), Vec::new());
    for name in names {
        match list(&name).await {
            Ok(listed) => items.extend(listed.into_iter().map(|item| (name.clone(), item))),
            Err(report) if only.is_some() => return Err(report),
            Err(report) => failures.push(report),
        }
    }
    Ok((items, failures))
}

pub(crate) fn about(resource: &Resource) -> &str {
    resource.description.as_deref().unwrap_or(&resource.name)
}

/// Its name and arguments, as they are typed.
pub(crate) fn usage(prompt: &Prompt) -> String {
    let arguments = prompt.arguments.iter().map(|argument| match argument.required {
        true => format!(" {}=…", argument.name),
        false => format!(" [{}=…]", argument.name),
    });
    prompt.name.clone() + &String::from_iter(arguments)
}

pub(crate) fn argument(word: &str) -> Result<(String, String), String> {
    let (name, value) = word.split_once('=').ok_or("write a prompt's argument as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}
