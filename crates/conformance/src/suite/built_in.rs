//! The scenarios in `suites/`, which are compiled in.

use include_dir::{Dir, File, include_dir};

use super::Scenario;

static SUITES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/suites");
/// From the wire upwards, so that the first failure is the likeliest cause of the rest.
const ORDER: [&str; 5] = ["sse", "protobuf", "stream", "requests", "approvals"];

impl Scenario {
    /// The suites `sse`, `protobuf`, `stream`, `requests` and `approvals`.
    pub fn built_in() -> Vec<Self> {
        let suites = ORDER.iter().filter_map(|suite| SUITES.get_dir(suite));
        let is_json = |file: &&File<'_>| file.path().extension().is_some_and(|it| it == "json");
        suites.flat_map(Dir::files).filter(is_json).map(read).collect()
    }

    /// The plainest scenario in this one's framing, which any client that reads replies passes.
    pub(super) fn control(&self) -> &'static str {
        if self.client.protobuf { "protobuf/plain-text" } else { "stream/plain-text" }
    }

    pub(super) fn built_in_named(name: &str) -> Self {
        read(SUITES.get_file(format!("{name}.json")).expect("each control is built in"))
    }
}

fn read(file: &File<'_>) -> Scenario {
    let name = file.path().with_extension("").to_string_lossy().replace('\\', "/");
    let scenario = serde_json::from_slice(file.contents())
        .unwrap_or_else(|error| panic!("the built-in scenario {name} is broken: {error}"));
    Scenario { name, ..scenario }
}
