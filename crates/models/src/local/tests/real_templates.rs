//! The chat templates of real models, which `tests/templates/install` fetches.

mod formats;
mod jinja2;
#[path = "../../../../protocol/tests/protocol/skip.rs"]
mod skip;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

/// The folder that the script fills.
fn folder() -> PathBuf {
    env::current_exe().unwrap().ancestors().nth(3).unwrap().join("chat-templates")
}

/// Each template by its name. None, if the test is skipped.
fn templates() -> Option<BTreeMap<String, String>> {
    let Ok(files) = fs::read_dir(folder().join("0.3.38")) else {
        skip::skip("real chat templates", "run tests/templates/install");
        return None;
    };
    let read = |path: PathBuf| {
        let name = path.file_name()?.to_str()?.strip_suffix(".jinja")?;
        Some((name.to_owned(), fs::read_to_string(&path).unwrap()))
    };
    Some(files.filter_map(|file| read(file.unwrap().path())).collect())
}
