//! A whole session in real tmux, where rows scroll away and the window changes its size.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::json;

use super::*;
use crate::mcp::stage::{Stage, present, reference_server};

/// A tmux server of the test's own, with one window.
struct Tmux(PathBuf);

impl Tmux {
    fn start(window: &Window, arguments: &[&str]) -> Option<Self> {
        present(Command::new("tmux").arg("-V").output().is_ok(), "tmux is missing").then_some(())?;
        let (tmux, program) = (Self(window.place.file("../tmux")), window.place.command(arguments));
        let mut command = tmux.command();
        command.args([
            "new-session",
            "-d",
            "-x",
            &window.columns.to_string(),
            "-y",
            &ROWS.to_string(),
        ]);
        command.arg(program.get_program()).args(arguments).current_dir(window.place.file(""));
        command.envs(program.get_envs().filter_map(|(name, value)| Some((name, value?))));
        assert!(command.status().unwrap().success());
        Some(tmux)
    }

    fn command(&self) -> Command {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(&self.0).env_remove("TMUX");
        command
    }

    fn run(&self, arguments: &[&str]) -> String {
        let output = self.command().args(arguments).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn keys(&self, keys: &[&str]) {
        self.run(&[&["send-keys"], keys].concat());
    }

    /// Waits until the window shows these words, and gives it with its history.
    fn until(&self, words: &str) -> String {
        // This only ends a test that would otherwise hang.
        let deadline = Instant::now() + Duration::from_secs(180);
        loop {
            let shown = self.run(&["capture-pane", "-p"]);
            if unwrapped(&shown).contains(words) {
                return self.run(&["capture-pane", "-p", "-S", "-"]).trim_end().to_owned();
            }
            assert!(Instant::now() < deadline, "no {words:?} in:\n{shown}");
            std::thread::sleep(Duration::from_millis(30));
        }
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}

#[test]
fn a_session_with_the_filesystem_server_leaves_a_clean_history() {
    at_both_widths(|window| {
        let Some(stage) = Stage::with_reference_servers() else { return };
        let (agent, servers) =
            (Agent::new(), stage.config(&json!({"files": reference_server("filesystem", &["."])})));
        let options = ["--agent", &agent.url(), "--mcp", servers.to_str().unwrap()];
        let Some(tmux) = Tmux::start(window, &options) else { return };
        tmux.until("says more. >");
        tmux.keys(&["/too", "Tab", "Enter"]);
        tmux.until("files ready, with");

        // One paragraph that is taller than the window, with typing below it.
        tmux.keys(&["two", "M-Enter", "lines", "Enter"]);
        let mut run = agent.run();
        assert_eq!(run.last_message(), "two\nlines");
        for number in 1..=40 {
            run.say(&format!("**word {number}.**\n"));
            tmux.keys(&["x"]);
            tmux.until(&format!("word {number}."));
        }
        tmux.keys(&["C-u", "then read it", "Enter"]);
        tmux.until("Queued: then read it");
        let content = String::from_iter((1..=100).map(|n| format!("line {n}\n")));
        run.send(&write("c1", "long.txt", &content));
        run.finish();

        tmux.until("» write_file long.txt");
        tmux.keys(&["q"]);
        tmux.until("» write_file long.txt [y] allow");
        tmux.keys(&["y", "Enter"]);
        agent.run().finish();
        let mut run = agent.run();
        assert_eq!(run.last_message(), "then read it");
        let read =
            |id| propose(id, "read_text_file", &json!({"path": "long.txt", "head": id.len() + 3}));
        ["c2", "c33"].into_iter().for_each(|id| run.send(&read(id)));
        run.finish();
        tmux.until("[b] see and decide all 2 together");
        tmux.keys(&["b", "Enter"]);
        tmux.until("[Enter] back:");
        tmux.keys(&["y", "Enter"]);

        let mut run = agent.run();
        run.say("A reply that is being written while the window becomes narrower.");
        tmux.until("narrower.");
        tmux.run(&["resize-window", "-x", "30"]);
        run.say(" It ends.");
        tmux.until("It ends.");
        tmux.keys(&["Escape"]);
        tmux.until("Stopped. >");
        tmux.keys(&["/result", "Enter"]);
        let history = unwrapped(&tmux.until("line 6 >"));

        assert_eq!(std::fs::read_to_string(stage.path("long.txt")).unwrap(), content);
        let words = Vec::from_iter((1..=40).map(|number| format!("word {number}."))).join(" ");
        assert!(history.contains(&format!("> two lines {words} ┌ write_file")), "{history}");
        assert!(history.contains("6 lines in all: /result 3 A reply that is being written while the window becomes narrower. It ends. Stopped."), "{history}");
        assert_eq!(history.matches("| line ").count(), 100);
        // The thread's random name, above that, may hold any letters.
        let history = history.split_once("> two lines").unwrap().1;
        assert!(
            ["xx", "Queued", "· Esc", "[Space]"].iter().all(|live| !history.contains(live)),
            "{history}"
        );
    });
}
