//! The built-in tools.

mod arguments;
mod attributes;
mod edit;
mod existing;
mod folder;
mod moving;
mod overview;
mod preview;
mod search;
#[cfg(test)]
mod tests;
mod walk;

use std::io::{self, ErrorKind};
use std::sync::Arc;

use countersign::{BoxError, BoxFuture, Permission, Policy, Preview, Tool, ToolContext};
use serde::Serialize;
use serde_json::{Value, json};

use arguments::{Appending, Arguments, Listing, Moving, OneFile, Replacing, Searching, Writing};
pub(crate) use folder::Folder;
use moving::Transfer;

const LIST_FILES: &str = "list_files";
const READ_FILE: &str = "read_file";
const SEARCH_FILES: &str = "search_files";
const WRITE_FILE: &str = "write_file";
const REPLACE_IN_FILE: &str = "replace_in_file";
const DELETE_FILE: &str = "delete_file";
const HIDDEN: &str = "This path is hidden, so it asks unless a rule or an exact grant allows it. ";

/// Reading asks too when what is read would go to `destination`.
pub(crate) fn tools(folder: &Arc<Folder>, destination: Option<&str>) -> Vec<Tool> {
    let files = Files { folder: folder.clone(), destination: destination.map(Arc::from) };
    vec![
        files.list(),
        files.read(),
        files.search(),
        files.write(),
        files.append(),
        files.replace(),
        files.move_file(),
        files.copy(),
        files.delete(),
    ]
}

/// A folder, and the place off this device to which results go, if there is one.
#[derive(Clone)]
struct Files {
    folder: Arc<Folder>,
    destination: Option<Arc<str>>,
}

impl Files {
    fn list(&self) -> Tool {
        let description = "List the files in the working folder, or in one of its subfolders.";
        let question = format!("Send this folder's file names to {}?", self.reader());
        let folder = self.folder.clone();
        let tool =
            self.tool(LIST_FILES, description, |folder, it: &Listing, _| folder.list(it.path()));
        self.reading(tool)
            .check(move |it: Listing| Ok(folder.check_path(it.path(), false)?))
            .question(self.question(move |_: &Listing| question.clone()))
            .read_only()
    }

    fn read(&self) -> Tool {
        let reader = self.reader().to_owned();
        let read = |folder: &Folder, it: &OneFile, _: &ToolContext| folder.read(&it.path);
        self.reading(self.file_tool(READ_FILE, "Read a text file.", read))
            .question(self.question(move |it: &OneFile| format!("Send {} to {reader}?", it.path)))
            .read_only()
    }

    /// It leaves out each file that a rule keeps from `read_file`.
    fn search(&self) -> Tool {
        let description = "Find files whose name or contents have some text.";
        let question = format!("Search the files, and send what matches to {}?", self.reader());
        let folder = self.folder.clone();
        let start = |it: Searching| vec![search::as_call(&it.text, it.path())];
        let tool = self.tool(SEARCH_FILES, description, |folder, it: &Searching, context| {
            folder.search(&it.text, it.path(), context.policy())
        });
        self.reading(tool)
            .check(move |it: Searching| Ok(folder.check_search(&it.text, it.path())?))
            .also_judged_as(LIST_FILES, start)
            // A rule on `path` could not judge a call that leaves it out.
            .also_judged_as(SEARCH_FILES, start)
            .question(move |_: Searching| question.clone())
            .read_only()
    }

    fn write(&self) -> Tool {
        let description = "Create a text file, or replace its contents.";
        self.file_tool(WRITE_FILE, description, |folder, it: &Writing, context| {
            let losses = folder.write(&it.path, &it.content, context.preview.as_deref())?;
            let size = preview::bytes(it.content.len() as u64);
            Ok(with_losses(format!("Wrote {size} to {}.", it.path), losses))
        })
        .question(self.question(|it: &Writing| format!("Write {}?", it.path)))
        .preview(self.previewer(|folder, it: Writing| folder.preview_write(&it.path, &it.content)))
        .needs_approval()
    }

    fn append(&self) -> Tool {
        let description = "Add text to the end of a file.";
        self.file_tool("append_to_file", description, |folder, it: &Appending, context| {
            let losses = folder.edit(&it.path, it.edit(), context.preview.as_deref())?;
            Ok(with_losses(format!("Added the text to {}.", it.path), losses))
        })
        .check(|it: Appending| Ok(it.edit().check()?))
        .also_judged_as(WRITE_FILE, |it: Appending| writing_of_piece(&it.text))
        .question(self.question(|it: &Appending| format!("Add to {}?", it.path)))
        .preview(self.previewer(|folder, it: Appending| folder.preview_edit(&it.path, it.edit())))
        .needs_approval()
    }

    /// Whether the text matches tells what is in the file, so it counts as reading too.
    fn replace(&self) -> Tool {
        let description = "Change or remove one piece of text in a file.";
        let files = self.clone();
        let tool =
            self.file_tool(REPLACE_IN_FILE, description, |folder, it: &Replacing, context| {
                let losses = folder.edit(&it.path, it.edit(), context.preview.as_deref())?;
                Ok(with_losses(format!("Replaced the text in {}.", it.path), losses))
            });
        self.reading(tool)
            .check_with_policy(move |it: Replacing, policy: &Policy| {
                it.edit().check()?;
                let is_denied = [REPLACE_IN_FILE, WRITE_FILE].into_iter().any(|tool| {
                    let judgement = policy.restriction(tool, &json!({"path": it.path}));
                    judgement.is_some_and(|it| it.permission == Permission::Deny)
                });
                // The model can then correct its call before anyone is asked.
                if !is_denied
                    && files.destination.is_none()
                    && files.folder.is_open_to_read(&it.path, policy)
                {
                    files.folder.check_edit(&it.path, it.edit())?;
                }
                Ok(())
            })
            .also_judged_as(READ_FILE, |it: Replacing| vec![json!({"path": it.path})])
            .also_judged_as(WRITE_FILE, |it: Replacing| writing_of_piece(&it.new_text))
            .question(self.question(|it: &Replacing| format!("Change {}?", it.path)))
            .preview(
                self.previewer(|folder, it: Replacing| folder.preview_edit(&it.path, it.edit())),
            )
            .needs_approval()
    }

    /// Under its new name, a file would escape every rule about its old one.
    fn move_file(&self) -> Tool {
        let source = |it: Moving| vec![json!({"path": it.source})];
        let tool = self.file_tool("move_file", "Move or rename a file.", |folder, it, context| {
            Ok(format!("Moved {}.", transfer(folder, Transfer::Move, it, context)?))
        });
        self.transferring(tool, Transfer::Move, "Move")
            .also_judged_as(DELETE_FILE, source)
            .also_judged_as(WRITE_FILE, source)
    }

    /// Without it, a small model that is asked for a copy moves the file.
    fn copy(&self) -> Tool {
        let tool = self.file_tool("copy_file", "Copy a file.", |folder, it, context| {
            Ok(format!("Copied {}.", transfer(folder, Transfer::Copy, it, context)?))
        });
        self.transferring(tool, Transfer::Copy, "Copy")
    }

    fn transferring(&self, tool: Tool, kind: Transfer, verb: &'static str) -> Tool {
        let [checking, hiding, judging, naming, asking] = [(); 5].map(|()| self.folder.clone());
        let name = tool.definition().name.clone();
        tool.check(move |it: Moving| Ok(checking.check_path(&new_path(&checking, &it), true)?))
            .sensitive_if(move |it: Moving| hiding.is_hidden(&new_path(&hiding, &it)))
            .also_judged_as(READ_FILE, |it: Moving| vec![json!({"path": it.source})])
            .also_judged_as(WRITE_FILE, move |it: Moving| {
                vec![json!({"path": new_path(&judging, &it)})]
            })
            // A rule on `path` sees both paths. One on `destination` also sees the new path, which
            // differs when the call names only a folder.
            .also_judged_as(name, move |it: Moving| {
                let path = new_path(&naming, &it);
                vec![json!({"path": it.source}), json!({"path": path, "destination": path})]
            })
            .question(move |it: Moving| {
                let path = new_path(&asking, &it);
                let is_hidden = asking.is_hidden(&it.source) || asking.is_hidden(&path);
                format!("{}{verb} {} to {path}?", if is_hidden { HIDDEN } else { "" }, it.source)
            })
            .preview(self.previewer(move |folder, it: Moving| {
                folder.preview_transfer(kind, &it.source, &new_path(folder, &it))
            }))
            .needs_approval()
    }

    fn delete(&self) -> Tool {
        self.file_tool(DELETE_FILE, "Delete a file.", |folder, it: &OneFile, context| {
            folder.delete(&it.path, context.preview.as_deref())?;
            Ok(format!("Deleted {}.", it.path))
        })
        .question(self.question(|it: &OneFile| format!("Delete {}?", it.path)))
        .preview(self.previewer(|folder, it: OneFile| folder.preview_delete(&it.path)))
        .needs_approval()
    }

    /// The destination is part of the target, so a grant to read does not follow the thread to another.
    fn reading(&self, tool: Tool) -> Tool {
        let Some(place) = &self.destination else { return tool };
        tool.needs_approval().target(format!("{}, for {place}", self.folder.path().display()))
    }

    fn reader(&self) -> &str {
        self.destination.as_deref().unwrap_or("the model")
    }

    /// Nobody is asked about a path that would be refused anyway.
    fn file_tool<A: Arguments, R: Serialize + Send + 'static>(
        &self,
        name: &str,
        description: &str,
        work: fn(&Folder, &A, &ToolContext) -> io::Result<R>,
    ) -> Tool {
        let folder = self.folder.clone();
        self.tool(name, description, work)
            .check(move |it: A| Ok(folder.check_path(it.path(), true)?))
    }

    fn tool<A: Arguments, R: Serialize + Send + 'static>(
        &self,
        name: &str,
        description: &str,
        work: fn(&Folder, &A, &ToolContext) -> io::Result<R>,
    ) -> Tool {
        let (files, folder) = (self.clone(), self.folder.clone());
        let run = move |arguments: A, context: ToolContext| {
            let files = files.clone();
            blocking(move || {
                work(&files.folder, &arguments, &context).map_err(|error| {
                    files.with_near_names(error, arguments.path(), context.policy())
                })
            })
        };
        Tool::with_context(name, description, run)
            .target(self.folder.path().to_string_lossy())
            .sensitive_if(move |it: A| folder.is_hidden(it.path()))
    }

    /// A consent to one call is no consent to send other names off this device.
    fn with_near_names(&self, error: io::Error, path: &str, policy: &Policy) -> io::Error {
        if error.kind() != ErrorKind::NotFound || self.destination.is_some() {
            return error;
        }
        match &self.folder.near_names(path, policy)[..] {
            [] => error,
            names => io::Error::other(format!("{error}. Similar names: {}", names.join(", "))),
        }
    }

    fn question<A: Arguments, W: Fn(&A) -> String>(
        &self,
        words: W,
    ) -> impl Fn(A) -> String + use<A, W> {
        let folder = self.folder.clone();
        move |it| format!("{}{}", if folder.is_hidden(it.path()) { HIDDEN } else { "" }, words(&it))
    }

    fn previewer<A: Arguments, P: Fn(&Folder, A) -> io::Result<Preview> + Copy + Send + 'static>(
        &self,
        preview: P,
    ) -> impl Fn(A) -> BoxFuture<'static, Result<Preview, BoxError>> + use<A, P> {
        let folder = self.folder.clone();
        move |arguments| {
            let folder = folder.clone();
            Box::pin(blocking(move || preview(&folder, arguments)))
        }
    }
}

/// Gives "SOURCE to PATH".
fn transfer(
    folder: &Folder,
    kind: Transfer,
    it: &Moving,
    context: &ToolContext,
) -> io::Result<String> {
    let path = new_path(folder, it);
    folder.transfer(kind, &it.source, &path, context.preview.as_deref())?;
    Ok(format!("{} to {path}", it.source))
}

fn new_path(folder: &Folder, moving: &Moving) -> String {
    folder.new_path(&moving.source, &moving.destination)
}

/// A rule on `content` may match the piece. If not, it cannot judge the whole text, and so asks.
fn writing_of_piece(piece: &str) -> Vec<Value> {
    vec![json!({ "content": piece }), json!({})]
}

fn with_losses(done: String, losses: Vec<String>) -> String {
    [vec![done], losses].concat().join(" ")
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> Result<T, BoxError> {
    Ok(tokio::task::spawn_blocking(work).await??)
}
