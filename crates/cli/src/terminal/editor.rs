//! Editing text in the person's own editor.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use countersign_io::{private, text};

use super::keyboard::Keyboard;
use super::screen::Screen;

/// The command in `VISUAL` or `EDITOR`.
pub(crate) struct Editor(String);

impl Editor {
    pub(crate) fn from_env() -> Option<Self> {
        let command = |name| env::var(name).ok().filter(|command| !command.trim().is_empty());
        command("VISUAL").or_else(|| command("EDITOR")).map(Self)
    }

    /// Returns whether the editor ended well, and has said why if not. Either way, `text` is what
    /// it saved. `file_name` tells the editor the language.
    pub(crate) fn edit(
        &self,
        text: &mut String,
        file_name: &str,
        keyboard: &mut Keyboard,
        screen: &mut Screen,
    ) -> io::Result<bool> {
        screen.erase()?;
        keyboard.release();
        let edited = self.run(text, file_name);
        if keyboard.has_keys() {
            keyboard.expect_typing()?;
        }
        if let Err(error) = &edited {
            screen.problem(&format!("The editor `{}` failed: {error}", self.0))?;
        }
        Ok(edited.is_ok())
    }

    fn run(&self, text: &mut String, file_name: &str) -> io::Result<()> {
        // A private folder also covers the swap files and backups that editors make.
        let temporary = tempfile::Builder::new().prefix("countersign-").tempdir()?;
        let folder = temporary.path().join("edit");
        private::make_folder(&folder)?;
        let path = folder.join(file_name);
        private::file().create_new(true).open(&path)?.write_all(text.as_bytes())?;

        let status = self.command(&path).status()?;
        let saved = fs::read(&path)?;
        if saved != text.as_bytes() {
            *text = text::decode(&saved).map_err(|why| {
                let _ = temporary.keep();
                io::Error::other(format!("{why}; what it saved is in {}", path.display()))
            })?;
        }
        if status.success() { Ok(()) } else { Err(io::Error::other(status.to_string())) }
    }

    /// Through the shell, as git does, so that the command can have arguments and quotes.
    #[cfg(unix)]
    fn command(&self, path: &Path) -> Command {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("{} \"$@\"", self.0)).arg("sh").arg(path);
        shell
    }

    #[cfg(windows)]
    fn command(&self, path: &Path) -> Command {
        use std::os::windows::process::CommandExt;

        let mut shell = Command::new("cmd");
        shell.raw_arg(format!("/S /C \"{} \"{}\"\"", self.0, path.display()));
        shell
    }
}
