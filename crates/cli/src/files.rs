//! The four built-in tools.

mod folder;
#[cfg(test)]
mod tests;

use std::io;
use std::sync::Arc;

use countersign::{BoxError, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub(crate) use folder::Folder;

const LIST_FILES: &str = "list_files";
pub(crate) const WRITE_FILE: &str = "write_file";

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

/// Reading asks too when what is read would go to `elsewhere`. That place is then part of the
/// target, so a grant to read does not follow the thread to another.
pub(crate) fn tools(folder: &Arc<Folder>, elsewhere: Option<&str>) -> Vec<Tool> {
    let reading = |tool: Tool| match elsewhere {
        Some(place) => {
            tool.needs_approval().target(format!("{}, for {place}", folder.path().display()))
        }
        None => tool,
    };
    let names = format!("Send this folder's file names to {}?", elsewhere.unwrap_or("the model"));
    let reader = elsewhere.unwrap_or("the model").to_owned();
    let list = |folder: &Folder, listing: Listing| folder.list(&listing.path.unwrap_or_default());
    let read = |folder: &Folder, file: OneFile| folder.read(&file.path);
    let write = |folder: &Folder, file: Writing| {
        folder.write(&file.path, &file.content)?;
        Ok(format!("Wrote {} bytes to {}.", file.content.len(), file.path))
    };
    let delete = |folder: &Folder, file: OneFile| {
        folder.delete(&file.path)?;
        Ok(format!("Deleted {}.", file.path))
    };
    vec![
        reading(tool(
            folder,
            LIST_FILES,
            "List the files in the working folder, or in one of its subfolders.",
            list,
        ))
        .question(move |_: Listing| names.clone()),
        reading(tool(folder, "read_file", "Read a text file.", read))
            .question(move |file: OneFile| format!("Send {} to {reader}?", file.path)),
        tool(folder, WRITE_FILE, "Create a text file, or replace its contents.", write)
            .question(|file: OneFile| format!("Write {}?", file.path))
            .needs_approval(),
        tool(folder, "delete_file", "Delete a file.", delete)
            .question(|file: OneFile| format!("Delete {}?", file.path))
            .needs_approval(),
    ]
}

fn tool<A: DeserializeOwned + Serialize + JsonSchema + Send + 'static>(
    folder: &Arc<Folder>,
    name: &str,
    description: &str,
    work: fn(&Folder, A) -> io::Result<String>,
) -> Tool {
    let (running, checking) = (folder.clone(), folder.clone());
    let run = move |arguments: A| {
        let folder = running.clone();
        async move {
            Ok::<_, BoxError>(tokio::task::spawn_blocking(move || work(&folder, arguments)).await??)
        }
    };
    // Nobody is asked about a path that would be refused anyway.
    let wants_file = name != LIST_FILES;
    let check = move |any: Listing| Ok(checking.vet(&any.path.unwrap_or_default(), wants_file)?);
    Tool::new(name, description, run).target(folder.path().to_string_lossy()).check(check)
}
