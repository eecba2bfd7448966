//! What must hold of each parser for any bytes. `fuzzer.rs` tries it under libFuzzer, and
//! `seeded.rs` as ordinary tests.

mod input;
mod targets {
    pub(crate) mod lines;
    pub(crate) mod markup;
    pub(crate) mod partial_json;
    pub(crate) mod policy;
    pub(crate) mod protobuf;
    mod stream;
}

/// Private parsers are compiled in from their own files, so that they need no public API.
macro_rules! borrow {
    ($($name:ident = $path:literal,)*) => {$(
        #[allow(dead_code, reason = "its own crate uses the rest")]
        #[path = $path]
        mod $name;
    )*};
}

borrow! {
    calls = "../../crates/models/src/served/calls.rs",
    echo = "../../crates/models/src/served/echo.rs",
    frames = "../../crates/models/src/served/frames.rs",
    json_type = "../../crates/models/src/json_type.rs",
    markup = "../../crates/models/src/markup.rs",
    random = "../../crates/protocol/tests/protocol/random.rs",
    raw = "../../crates/models/src/served/raw.rs",
    recovery = "../../crates/models/src/served/recovery.rs",
    reply = "../../crates/models/src/served/reply.rs",
    utf8 = "../../crates/models/src/local/utf8.rs",
}

/// The reader of calls under a grammar, with the formats that it reads.
#[allow(dead_code, unused_imports, reason = "its own crate uses the rest")]
#[path = "../../crates/models/src/local"]
mod local {
    use countersign::Piece;
    use countersign_protocol::ToolDefinition;

    mod call_reader;
    mod format;
    mod schema;

    /// Stands in for the one part that needs a template engine. Only spacing differs.
    mod template {
        pub(super) fn spaced_json(value: &serde_json::Value) -> String {
            value.to_string()
        }
    }

    /// What `chunks` of JSON calls to the tool `name` are read as.
    pub(crate) fn read_calls(name: &str, chunks: &[String]) -> Vec<Piece> {
        let (tools, mut pieces) = ([ToolDefinition::new(name, "")], Vec::new());
        let mut reader = call_reader::CallReader::new(&format::NAMED_JSON, &tools);
        chunks.iter().for_each(|chunk| reader.push(chunk, false, &mut |piece| pieces.push(piece)));
        pieces
    }
}

/// Stands in for the one part of `frames`' surroundings that needs an HTTP client.
mod error {
    #[allow(dead_code, reason = "the targets ask only whether there was a problem")]
    pub(crate) enum Problem {
        Cut(String),
        TooLarge(String),
    }
}

use fastrand::Rng;

/// Some parsers, their promises, and the means to make inputs for them.
#[derive(Debug)]
pub struct Target {
    name: &'static str,
    check: fn(&[u8]) -> bool,
    sample: fn(&mut Rng) -> Vec<u8>,
    /// What means something to the parsers, and chance would seldom spell.
    words: &'static [&'static str],
}

const TARGETS: &[Target] = &[
    targets::lines::TARGET,
    targets::protobuf::TARGET,
    targets::partial_json::TARGET,
    targets::markup::TARGET,
    targets::policy::TARGET,
];

impl Target {
    /// The target of this name.
    ///
    /// # Panics
    /// There is none.
    pub fn named(name: &str) -> &'static Self {
        TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
            let names = Vec::from_iter(TARGETS.iter().map(|target| target.name));
            panic!("no target is named {name:?}; choose one of {}", names.join(", "))
        })
    }

    /// Says whether the parsers accepted the input.
    ///
    /// # Panics
    /// A promise is broken.
    pub fn check(&self, input: &[u8]) -> bool {
        (self.check)(input)
    }

    /// A new input that is mostly well formed.
    pub fn sample(&self, rng: &mut Rng) -> Vec<u8> {
        (self.sample)(rng)
    }

    /// Changes an input a little, often in a way that keeps its syntax.
    pub fn mutate(&self, rng: &mut Rng, input: &mut Vec<u8>) {
        input::mutate(self, rng, input);
    }
}
