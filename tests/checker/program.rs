//! Running the program in a folder of its own.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

/// A server that is killed if the test fails before it ends.
pub(crate) struct Serving {
    pub(crate) url: String,
    child: Option<Child>,
}

impl Folder {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(&path, text))
                .unwrap();
        }
        Self(folder)
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Ran {
        self.pipe(arguments, "")
    }

    pub(crate) fn pipe(&self, arguments: &[&str], input: &str) -> Ran {
        let mut child = self.spawn(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        wait(child)
    }

    pub(crate) fn serve(&self, script: &str) -> Serving {
        self.serve_with(&["--json", "--script", script])
    }

    pub(crate) fn serve_with(&self, options: &[&str]) -> Serving {
        self.listen(&[&["serve"], options].concat())
    }

    pub(crate) fn listen(&self, arguments: &[&str]) -> Serving {
        let child = self.spawn(&[arguments, &["--listen", "127.0.0.1:0"]].concat());
        let mut serving = Serving { url: String::new(), child: Some(child) };
        let line = serving.next_error_line();
        serving.url = line.strip_prefix("Listening on ").unwrap_or_else(|| panic!("{line}")).into();
        serving
    }

    fn spawn(&self, arguments: &[&str]) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_countersign"));
        command.args(arguments).current_dir(self.0.path());
        command
            .env("COUNTERSIGN_HOME", self.0.path().join("store"))
            .env_remove("COUNTERSIGN_AGENT_TOKEN");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }
}

impl Ran {
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }

    pub(crate) fn rules(&self) -> Vec<String> {
        let findings = self.json()["findings"].as_array().unwrap().clone();
        findings.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
    }
}

impl Serving {
    pub(crate) fn next_error_line(&mut self) -> String {
        let errors = self.child.as_mut().and_then(|child| child.stderr.as_mut()).unwrap();
        // A larger buffer would swallow the lines that follow.
        BufReader::with_capacity(1, errors).lines().next().unwrap().unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn wait_for(&mut self, words: &str) {
        while !self.next_error_line().contains(words) {}
    }

    /// Ends it as Ctrl-C does.
    #[cfg(unix)]
    pub(crate) fn interrupt(self) -> Ran {
        use rustix::process::{Pid, Signal, kill_process};
        kill_process(Pid::from_child(self.child.as_ref().unwrap()), Signal::INT).unwrap();
        self.report()
    }

    pub(crate) fn report(mut self) -> Ran {
        wait(self.child.take().unwrap())
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

fn wait(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}
