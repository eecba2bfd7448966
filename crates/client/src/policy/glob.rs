//! A glob that is ready to match.
//!
//! `globset` reads it on every target. Its regular expression engine would be a quarter of a
//! WebAssembly module, so there a small automaton runs the same expression.

#[cfg(any(target_family = "wasm", test))]
mod automaton;

use globset::GlobBuilder;

#[derive(Debug, Clone)]
pub(super) struct Glob {
    text: String,
    #[cfg(not(target_family = "wasm"))]
    matcher: globset::GlobMatcher,
    #[cfg(target_family = "wasm")]
    matcher: automaton::Automaton,
}

impl Glob {
    pub(super) fn new(builder: &GlobBuilder<'_>) -> Result<Self, String> {
        let glob = builder.build().map_err(|error| error.to_string())?;
        // Compiling one glob panics where it is too large, and compiling a set of them does not.
        #[cfg(not(target_family = "wasm"))]
        let matcher = globset::GlobSet::new([&glob])
            .map(|_| glob.compile_matcher())
            .map_err(|error| error.to_string())?;
        #[cfg(target_family = "wasm")]
        let matcher = automaton::Automaton::new(glob.regex())
            .ok_or_else(|| format!("the glob {:?} is too complex; simplify it", glob.glob()))?;
        Ok(Self { text: glob.glob().to_owned(), matcher })
    }

    pub(super) fn is_match(&self, text: impl AsRef<str>) -> bool {
        self.matcher.is_match(text.as_ref())
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }
}
