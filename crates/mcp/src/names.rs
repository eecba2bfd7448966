//! The names that a model sees.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

/// What model servers accept: letters, digits, `_` and `-`, this many at most.
const LONGEST: usize = 64;
const DIGEST_LENGTH: usize = 8;

/// The names that have been given. Each stays with its tool, even while that is gone, since an open
/// question or a reply that is being written may hold it.
pub(crate) struct Names {
    /// By the server and its own name for the tool.
    given: HashMap<(String, String), String>,
    used: HashSet<String>,
}

impl Names {
    pub(crate) fn new(taken: &[&str]) -> Self {
        Self { given: HashMap::new(), used: taken.iter().map(|&name| name.to_owned()).collect() }
    }

    /// Names each `(server, tool)`: a new one in the plainest way that no other tool could claim.
    ///
    /// The names depend on the set of tools and not on its order, so they are the same at each start.
    pub(crate) fn assign(&mut self, tools: &[(&str, &str)]) -> Vec<Option<String>> {
        let ways: [fn(&str, &str) -> String; 4] = [
            |_, tool| tool.to_owned(),
            |_, tool| safe(tool),
            |server, tool| safe(&format!("{server}__{tool}")),
            |server, tool| {
                let mut name = safe(tool);
                name.truncate(LONGEST - DIGEST_LENGTH - 1);
                format!("{name}_{}", digest(&format!("{server}/{tool}"), DIGEST_LENGTH))
            },
        ];
        let tools = tools.iter().map(|&(server, tool)| (server.to_owned(), tool.to_owned()));
        let tools = Vec::from_iter(tools);
        for way in ways {
            let mut claims = HashMap::<String, Vec<_>>::new();
            for new in tools.iter().filter(|tool| !self.given.contains_key(tool)) {
                claims.entry(way(&new.0, &new.1)).or_default().push(new);
            }
            for (name, claimants) in claims {
                let fits = (1..=LONGEST).contains(&name.len()) && name == safe(&name);
                if let [tool] = claimants[..]
                    && fits
                    && self.used.insert(name.clone())
                {
                    self.given.insert(tool.clone(), name);
                }
            }
        }
        tools.iter().map(|tool| self.given.get(tool).cloned()).collect()
    }
}

fn safe(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

/// The first hexadecimal digits of a SHA-256.
fn digest(text: &str, digits: usize) -> String {
    format!("{:x}", Sha256::digest(text))[..digits].to_owned()
}
