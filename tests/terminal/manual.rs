//! The manual: its guides' commands work, and its links lead somewhere.
//!
//! `examples/manual.rs` runs the Rust samples, and the npm package's tests run the JavaScript.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

use crate::harness::{PROGRAM, Place, run, text};
use crate::mcp::stage::skip::skip;
use crate::peer::Peer;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Runs the program as a reader would: a chat gets a message, and a proxy one exchange.
const AS_A_READER: &str = r#"
case $1 in
--*) echo Hi | "$program" "$@" ;;
proxy)
    mkfifo ../said
    "$program" "$@" --listen 127.0.0.1:0 2>../said &
    exec 3<../said
    read -r _ _ address <&3
    "$program" send Hi --agent "$address"
    kill $! && cat <&3 && wait $!
    ;;
*) exec "$program" "$@" ;;
esac"#;

/// What the tests need of a Markdown file.
#[derive(Default)]
struct Page {
    /// Each fenced block, after the words on its opening line.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: HashSet<String>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let markdown = fs::read_to_string(path).unwrap();
        let (mut page, mut words) = (Self::default(), String::new());
        let mut label = String::new();
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(opening))) => {
                    label = opening.into_string();
                    words.clear();
                }
                Event::Start(Tag::Heading { .. }) => words.clear(),
                Event::Text(piece) | Event::Code(piece) => words.push_str(&piece),
                Event::End(TagEnd::CodeBlock) => page.blocks.push((label.clone(), words.clone())),
                Event::End(TagEnd::Heading(_)) => drop(page.anchors.insert(anchor(&words))),
                _ => {}
            }
        }
        page
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
    String::from_iter(heading.chars().filter(kept)).to_lowercase().replace(' ', "-")
}

fn markdown_files() -> Vec<PathBuf> {
    let folders = [("", 1), ("docs", 1), ("spec", 2), ("examples/browser", 1)];
    let entries = folders
        .into_iter()
        .flat_map(|(folder, depth)| WalkDir::new(Path::new(ROOT).join(folder)).max_depth(depth));
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "md")).collect()
}

#[test]
fn every_link_leads_to_a_file_and_its_heading() {
    let (mut checked, mut broken) = (0, Vec::new());
    for file in markdown_files() {
        for link in Page::read(&file).links.iter().filter(|link| !link.contains("://")) {
            let (path, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { file.clone() } else { file.with_file_name(path) };
            let found = target.exists()
                && (heading.is_empty() || Page::read(&target).anchors.contains(heading));
            if !found {
                broken.push(format!("{}: {link}", file.strip_prefix(ROOT).unwrap().display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 0);
    assert!(broken.is_empty(), "these links are broken:\n{}", broken.join("\n"));
}

/// A reader's machine, on which a recording stands in for the default model, and peers of the
/// test's own for the servers that the guides name.
struct Machine {
    place: Place,
    greeter: Peer,
    models: Peer,
}

impl Machine {
    fn new() -> Self {
        let machine =
            Self { place: Place::new(), greeter: Peer::greeter(), models: Peer::models() };
        let replies = ["a", "b"].map(|id| run(&[text(id, "Hello")]));
        let recording = machine.place.script(&replies);
        fs::create_dir(machine.folder("home")).unwrap();
        machine.place.save("home/config.toml", format!("replay = {recording:?}"));

        fs::create_dir(machine.folder("bin")).unwrap();
        machine.install("countersign", &format!("program='{PROGRAM}'\n{AS_A_READER}"));
        machine.install("npx", &format!("exec sh '{ROOT}/tests/terminal/bank.sh' /dev/null"));
        machine
    }

    fn folder(&self, name: &str) -> PathBuf {
        self.place.store().parent().unwrap().with_file_name(name)
    }

    fn install(&self, command: &str, script: &str) {
        let path = self.place.save(&format!("bin/{command}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Gives all that the commands print. Each must succeed, unless it ends in `# exits STATUS`.
    fn run(&self, commands: &str) -> String {
        let lines = commands.lines().map(|line| match line.split_once("# exits ") {
            Some((command, status)) => {
                format!("status=0; {command} || status=$?; [ $status = {status} ]\n")
            }
            None => format!("{line}\n"),
        });
        let script = format!("exec 2>&1\n{}", String::from_iter(lines))
            .replace("http://localhost:8000", &self.greeter.url)
            .replace("http://localhost:8080", &self.models.url);
        let path = format!("{}:{}", self.folder("bin").display(), std::env::var("PATH").unwrap());
        let output = Command::new("bash")
            .args(["-e", "-o", "pipefail", "-c", &script])
            .current_dir(self.place.file(""))
            .env("COUNTERSIGN_HOME", self.folder("home"))
            .env("OLLAMA_HOST", &self.greeter.url)
            .env("PATH", path)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "these commands failed:\n{commands}\n{printed}");
        printed
    }
}

/// Runs a guide's `sh` blocks in order, in one folder. A `text` block that comes next is what they
/// print, with `…` for anything. A block that is marked `sh build` is left to `scripts/check-guides`.
fn follow(guide: &str, machine: &Machine) {
    let blocks = Page::read(&Path::new(ROOT).join(guide)).blocks;
    assert!(blocks.iter().any(|(label, _)| label == "sh"), "{guide} has no commands");
    let mut printed = None;
    for (label, block) in &blocks {
        if let (Some(printed), "text") = (printed.take(), label.as_str()) {
            assert_prints(printed, block);
        }
        if label == "sh" {
            printed = Some(machine.run(block));
        }
    }
}

fn assert_prints(printed: String, shown: &str) {
    let mut rest = printed.as_str();
    for piece in shown.split(['\n', '…']).map(str::trim) {
        let Some((_, after)) = rest.split_once(piece) else {
            panic!("the manual shows {piece:?}, but this was printed:\n{printed}");
        };
        rest = after;
    }
}

#[test]
fn the_readme_works_as_written() {
    follow("README.md", &Machine::new());
}

#[test]
fn the_chat_guide_works_as_written() {
    follow("docs/chat.md", &Machine::new());
}

#[test]
fn the_scripting_guide_works_as_written() {
    if Command::new("jq").arg("--version").output().is_err() {
        return skip("jq", "the scripting guide uses it");
    }
    follow("docs/scripting.md", &Machine::new());
}

#[test]
fn the_guide_to_checking_an_agent_works_as_written() {
    follow("docs/conformance.md", &Machine::new());
}

#[test]
fn the_guide_to_testing_a_client_works_as_written() {
    let packages = Path::new(ROOT).join("tests/differential/node_modules");
    if !packages.exists() {
        return skip("AG-UI peers", "run `npm ci` in tests/differential");
    }
    let machine = Machine::new();
    symlink(packages, machine.place.file("node_modules")).unwrap();
    follow("docs/client-tests.md", &machine);
}
