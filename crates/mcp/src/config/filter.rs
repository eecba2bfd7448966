//! Which of a server's tools are offered.

use globset::GlobBuilder;
use serde::Serialize;

/// Lists of names, which may have wildcards.
#[derive(Serialize)]
pub(super) struct Filter {
    /// A tool has to be in each of these.
    pub(super) included: Vec<Vec<String>>,
    pub(super) excluded: Vec<String>,
    /// Each as it was written, and then without the server's name if it has that.
    pub(super) excluded_by_entry: Vec<Vec<String>>,
}

impl Filter {
    pub(super) fn offers(&self, tool: &str) -> bool {
        let mut excluded = self.excluded.iter().chain(self.excluded_by_entry.iter().flatten());
        self.included.iter().all(|list| list.iter().any(|name| includes(name, tool)))
            && !excluded.any(|name| excludes(name, tool))
    }

    /// What the entry turns off that is none of these tools, and so may be misspelt.
    pub(super) fn unmatched_exclusions(&self, tools: &[&str]) -> Vec<&str> {
        let names_one = |name: &String| tools.iter().any(|tool| excludes(name, tool));
        let idle = self.excluded_by_entry.iter().filter(|names| !names.iter().any(names_one));
        idle.map(|names| names[0].as_str()).collect()
    }
}

/// The tool's own name, if this one has the server's in front, as clients write it.
pub(super) fn unqualified<'a>(server: &str, name: &'a str) -> Option<&'a str> {
    // Clients make a server's name fit for a model before they put it in front.
    let safe = server.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
    let starts = [server, &safe, "*"].map(|it| {
        [format!("mcp__{it}__"), format!("mcp_{it}_"), format!("{it}__"), format!("{it}/")]
    });
    starts.iter().flatten().find_map(|start| name.strip_prefix(start.as_str()))
}

pub(super) fn includes(pattern: &str, name: &str) -> bool {
    let is_match = || {
        let glob = GlobBuilder::new(pattern).build();
        glob.is_ok_and(|glob| glob.compile_matcher().is_match(name))
    };
    pattern == name || pattern.contains(['*', '?', '[', '{']) && is_match()
}

/// The widest reading: in any letter case, and `wipe(all)` for all of `wipe`.
pub(super) fn excludes(pattern: &str, name: &str) -> bool {
    let (pattern, name) = (pattern.trim().to_lowercase(), name.to_lowercase());
    pattern == name || includes(pattern.split('(').next().unwrap_or_default(), &name)
}
