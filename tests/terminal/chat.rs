//! Living in `chat`. Each test runs at 80 and at 40 columns, on 24 rows.

mod agent;
mod cards;
mod commands;
mod drawing;
mod tmux;
mod typing;

use serde_json::Value;

use crate::harness::*;
use agent::Agent;

const ROWS: u16 = 24;
const ESC: &str = "\x1b";

/// A place of its own for each width.
fn at_both_widths(test: impl Fn(&Window) + Sync) {
    std::thread::scope(|scope| {
        for columns in [80, 40] {
            let test = &test;
            let thread = std::thread::Builder::new().name(format!("at {columns} columns"));
            thread
                .spawn_scoped(scope, move || test(&Window { place: Place::new(), columns }))
                .unwrap();
        }
    });
}

struct Window {
    place: Place,
    columns: u16,
}

impl Window {
    /// A chat in the thread `t`, at its first prompt.
    fn chat(&self, options: &[&str], variables: &[(&str, &str)]) -> Terminal {
        let arguments = [&["chat", "--thread", "t"], options].concat();
        let mut terminal = self.place.sized_terminal((self.columns, ROWS), &arguments, variables);
        terminal.prompt();
        terminal
    }

    fn replay(&self, runs: &[Vec<Value>], variables: &[(&str, &str)]) -> Terminal {
        self.chat(&["--replay", &self.place.script(runs)], variables)
    }

    fn with_agent(&self) -> (Terminal, Agent) {
        let agent = Agent::new();
        (self.chat(&["--agent", &agent.url()], &[]), agent)
    }

    /// What the person has said on the thread's current branch.
    fn said(&self) -> Vec<Value> {
        let messages = self.place.json(&["show", "t"]).1["messages"].take();
        let own = messages.as_array().unwrap().iter().filter(|it| it["role"] == "user");
        own.map(|message| message["content"].clone()).collect()
    }
}

/// One run for each of these replies.
fn replies(texts: &[&str]) -> Vec<Vec<Value>> {
    texts.iter().enumerate().map(|(at, it)| run(&[text(&format!("m{at}"), it)])).collect()
}

/// Finds the words wherever they were wrapped.
#[track_caller]
fn assert_shows(shown: &str, words: &str) {
    assert!(unwrapped(shown).contains(words), "no {words:?} in:\n{shown}");
}
