//! The condition that a card offers for a call.

use serde_json::Value;

use super::{Condition, plain_name};
use crate::policy::matcher::Reading;
use crate::policy::path::Path;
use crate::size::json_size;
use crate::{Matcher, Tool};

/// A longer condition would not be read before it is accepted.
const MOST_BYTES: usize = 400;

const COMMAND_ARGUMENTS: &[&str] = &["command", "cmd", "commandline", "script"];
const PATH_ARGUMENTS: &[&str] = &[
    "path",
    "paths",
    "filepath",
    "filepaths",
    "file",
    "files",
    "filename",
    "source",
    "src",
    "sourcepath",
    "destination",
    "dest",
    "dst",
    "destinationpath",
    "oldpath",
    "newpath",
];
const FOLDER_ARGUMENTS: &[&str] = &["directory", "dir", "folder", "dirpath", "directorypath"];

/// Only known commands are suggested. A list of those to avoid would miss some `sudo` or `rm`.
const COMMANDS: &[(&str, &[&str])] = &[
    ("git", &["status", "diff", "log", "show", "blame", "ls-files", "add", "commit"]),
    ("cargo", &["build", "check", "test", "clippy", "fmt", "doc", "tree"]),
    ("go", &["build", "test", "vet", "fmt"]),
    ("npm", &["test", "ls", "outdated"]),
    ("pnpm", &["test", "ls", "outdated"]),
    ("yarn", &["test"]),
    ("docker", &["ps", "images", "logs"]),
    ("ls", &[]),
    ("pwd", &[]),
    ("wc", &[]),
    ("pytest", &[]),
];

impl Condition {
    /// The start of the call's command, or else the folders of its paths, if that is sound.
    pub(crate) fn suggested(tool: &Tool, arguments: &Value) -> Option<Self> {
        let given = arguments.as_object()?;
        let named = |names: &'static [&str]| {
            given.iter().filter(move |(name, _)| names.contains(&&*plain_name(name)))
        };
        let mut condition = Self::new();
        if let Some((name, command)) = named(COMMAND_ARGUMENTS).next() {
            condition = condition.when(name, Matcher::command(first_words(command.as_str()?)?));
        } else {
            let paths = named(PATH_ARGUMENTS).map(|it| (it, takes_folders(tool)));
            for ((name, value), is_folder) in
                paths.chain(named(FOLDER_ARGUMENTS).map(|it| (it, true)))
            {
                let folder = common_folder(value, is_folder).filter(|it| is_subfolder(it, tool))?;
                condition = condition.when(name, Matcher::under(folder.to_string()));
            }
        }
        let condition = (!condition.0.is_empty()).then(|| condition.completed(tool, arguments))?;
        let is_sound = json_size(&condition) <= MOST_BYTES && condition.covers(tool, arguments);
        is_sound.then_some(condition)
    }
}

fn first_words(command: &str) -> Option<String> {
    let mut words = command.split(' ');
    let first = words.next()?;
    match COMMANDS.iter().find(|(program, _)| *program == first)? {
        (_, []) => Some(first.to_owned()),
        (_, known) => {
            words.next().filter(|it| known.contains(it)).map(|it| format!("{first} {it}"))
        }
    }
}

/// A wrong guess only narrows the condition to the path itself.
fn takes_folders(tool: &Tool) -> bool {
    let name = tool.origin.as_ref().map_or(&tool.definition.name, |(_, name)| name);
    ["list", "directory", "folder", "search"].iter().any(|word| plain_name(name).contains(word))
}

fn common_folder(paths: &Value, is_folder: bool) -> Option<Path> {
    let folder = |path: &Value| {
        let text = path.as_str()?;
        let path = Path::new(text, Reading::Narrow)?;
        if is_folder || text.ends_with('/') { Some(path) } else { path.parent() }
    };
    let (first, others) =
        paths.as_array().map_or(Some((paths, &[][..])), |all| all.split_first())?;
    others
        .iter()
        .try_fold(folder(first)?, |common, other| Some(common.shared_with(&folder(other)?)))
}

/// Whether it lies below the folder that the tool works in, and is not hidden there. For an
/// absolute path, only the tool's target can tell.
fn is_subfolder(folder: &Path, tool: &Tool) -> bool {
    let is_plain =
        |names: &[String]| !names.is_empty() && !names.iter().any(|it| it.starts_with('.'));
    if folder.is_relative() {
        return is_plain(folder.names());
    }
    let target = tool.target.as_deref().unwrap_or_default();
    let named = target.split([' ', '(', ')', ',']).filter_map(|it| Path::new(it, Reading::Narrow));
    let mut roots = named.filter(|root| !root.names().is_empty());
    !target.contains(&folder.to_string())
        && roots.any(|root| {
            folder.is_under(&root) == Ok(true) && is_plain(&folder.names()[root.names().len()..])
        })
}
