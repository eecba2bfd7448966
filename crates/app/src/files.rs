//! The four built-in tools.

mod attributes;
mod existing;
mod folder;
mod preview;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::Arc;

use countersign::{BoxError, BoxFuture, Preview, Tool, ToolContext};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub(crate) use folder::Folder;

const LIST_FILES: &str = "list_files";
const HIDDEN: &str = "This path is hidden, so only a rule or an exact grant spares this question. ";

/// The preview that a person approved, if one was asked.
type Approved = Option<Arc<Preview>>;

#[derive(Deserialize, Serialize, JsonSchema)]
struct Listing {
    /// Relative path of a subfolder
    path: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct OneFile {
    /// Relative path, such as notes.txt
    path: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Writing {
    /// Relative path, such as notes.txt
    path: String,
    /// The text to write
    content: String,
}

/// Reading asks too when what is read would go to `destination`. That place is then part of the
/// target, so a grant to read does not follow the thread to another.
pub(crate) fn tools(folder: &Arc<Folder>, destination: Option<&str>) -> Vec<Tool> {
    let reading = |tool: Tool| match destination {
        Some(place) => {
            tool.needs_approval().target(format!("{}, for {place}", folder.path().display()))
        }
        None => tool,
    };
    let reader = destination.unwrap_or("the model").to_owned();
    let names = format!("Send this folder's file names to {reader}?");
    let list =
        |folder: &Folder, it: Listing, _: Approved| folder.list(&it.path.unwrap_or_default());
    let read = |folder: &Folder, file: OneFile, _: Approved| folder.read(&file.path);
    let write = |folder: &Folder, file: Writing, approved: Approved| {
        let losses = folder.write(&file.path, &file.content, approved.as_deref())?;
        let wrote = format!("Wrote {} bytes to {}.", file.content.len(), file.path);
        Ok([vec![wrote], losses].concat().join(" "))
    };
    let delete = |folder: &Folder, file: OneFile, approved: Approved| {
        folder.delete(&file.path, approved.as_deref())?;
        Ok(format!("Deleted {}.", file.path))
    };
    let listing = "List the files in the working folder, or in one of its subfolders.";
    vec![
        reading(tool(folder, LIST_FILES, listing, list))
            .question(question(folder, move |_| names.clone())),
        reading(tool(folder, "read_file", "Read a text file.", read))
            .question(question(folder, move |path| format!("Send {path} to {reader}?"))),
        tool(folder, "write_file", "Create a text file, or replace its contents.", write)
            .question(question(folder, |path| format!("Write {path}?")))
            .preview(previewer(folder, |folder, file: Writing| {
                folder.preview_write(&file.path, &file.content)
            }))
            .needs_approval(),
        tool(folder, "delete_file", "Delete a file.", delete)
            .question(question(folder, |path| format!("Delete {path}?")))
            .preview(previewer(folder, |folder, file: OneFile| folder.preview_delete(&file.path)))
            .needs_approval(),
    ]
}

fn tool<
    A: DeserializeOwned + Serialize + JsonSchema + Send + 'static,
    R: Serialize + Send + 'static,
>(
    folder: &Arc<Folder>,
    name: &str,
    description: &str,
    work: fn(&Folder, A, Approved) -> io::Result<R>,
) -> Tool {
    let (running, checking, hiding) = (folder.clone(), folder.clone(), folder.clone());
    let run = move |arguments: A, context: ToolContext| {
        let folder = running.clone();
        blocking(move || work(&folder, arguments, context.preview))
    };
    // Nobody is asked about a path that would be refused anyway.
    let wants_file = name != LIST_FILES;
    let check =
        move |any: Listing| Ok(checking.check_path(&any.path.unwrap_or_default(), wants_file)?);
    Tool::with_context(name, description, run)
        .target(folder.path().to_string_lossy())
        .check(check)
        .sensitive_if(move |any: Listing| hiding.is_hidden(&any.path.unwrap_or_default()))
}

fn question<W: Fn(&str) -> String>(
    folder: &Arc<Folder>,
    words: W,
) -> impl Fn(Listing) -> String + use<W> {
    let folder = folder.clone();
    move |any| {
        let path = any.path.unwrap_or_default();
        let why = if folder.is_hidden(&path) { HIDDEN } else { "" };
        format!("{why}{}", words(&path))
    }
}

fn previewer<A: Send + 'static>(
    folder: &Arc<Folder>,
    preview: fn(&Folder, A) -> io::Result<Preview>,
) -> impl Fn(A) -> BoxFuture<'static, Result<Preview, BoxError>> + use<A> {
    let folder = folder.clone();
    move |arguments| {
        let folder = folder.clone();
        Box::pin(blocking(move || preview(&folder, arguments)))
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Result<T, BoxError> {
    Ok(tokio::task::spawn_blocking(work).await??)
}
