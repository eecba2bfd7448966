//! Telling a credential by its name, or by its place in a URL.

const SURE: [&str; 5] = ["bearer", "cookie", "credential", "passw", "secret"];
/// Harmless names have these too, as `max_tokens` does.
const DOUBTFUL: [&str; 4] = ["auth", "key", "pwd", "token"];
/// What leaves no doubt about those.
const QUALIFIED: [&str; 9] = [
    "accesskey",
    "accesstoken",
    "apikey",
    "apitoken",
    "authorization",
    "authtoken",
    "hftoken",
    "privatekey",
    "sessiontoken",
];

/// For hiding a value, where a mistake costs little.
pub fn may_be_named(name: &str) -> bool {
    let name = name.to_lowercase();
    SURE.iter().chain(&DOUBTFUL).any(|word| name.contains(word))
}

/// For refusing a value, where a mistake is in someone's way.
pub fn is_named(name: &str) -> bool {
    let name = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    DOUBTFUL.contains(&&*name) || SURE.iter().chain(&QUALIFIED).any(|word| name.contains(word))
}

/// What a part of a URL's path looks like. A token there has no name to go by.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathPart {
    /// A word or a version, such as `completions` or `v1beta`, which is shown anywhere. The stored
    /// identities of agents spell these out, so what counts as one cannot change.
    Word,
    /// Too short for a token, or words such as `ag-ui` and `weatherAgent`. Messages hide it, but a
    /// thread remembers it, so that it can be resumed without its URL.
    Route,
    /// Anything else, which is never shown or stored.
    MaybeToken,
}

impl PathPart {
    /// Classifies what lies between two slashes.
    pub fn of(part: &str) -> Self {
        const LONGEST_NON_TOKEN: usize = 3;
        const ROUTE_WORDS: [&str; 7] = ["agent", "agentic", "agui", "chat", "run", "stream", "ui"];
        let spaced = part
            .chars()
            .flat_map(|c| [c.is_ascii_uppercase().then_some('_'), Some(c.to_ascii_lowercase())]);
        let spaced = String::from_iter(spaced.flatten());
        // A number of one or two digits may end it, as in `agent_1`.
        let digits = spaced.bytes().rev().take_while(u8::is_ascii_digit).take(2).count();
        let words = || spaced[..spaced.len() - digits].split(['-', '_']);
        let has_few_capitals = spaced.len() - part.len() <= part.len() / 5;
        let is_route = words().all(is_word)
            && has_few_capitals
            && words().any(|word| ROUTE_WORDS.contains(&word))
            && !may_be_named(part);
        if is_word(part) {
            Self::Word
        } else if is_route || part.len() <= LONGEST_NON_TOKEN {
            Self::Route
        } else {
            Self::MaybeToken
        }
    }
}

fn is_word(part: &str) -> bool {
    const LONGEST: usize = 11;
    let word = part
        .strip_prefix('v')
        .map_or(part, |rest| rest.strip_prefix(|c: char| c.is_ascii_digit()).unwrap_or(rest));
    part.len() <= LONGEST && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_is_refused_is_also_hidden() {
        for name in ["X-Api-Key", "Authorization", "db_password", "Cookie", "PWD", "--token"] {
            assert_eq!((is_named(name), may_be_named(name)), (true, true), "{name}");
        }
        for name in ["max_tokens", "prompt_cache_key"] {
            assert_eq!((is_named(name), may_be_named(name)), (false, true), "{name}");
        }
        assert!(!may_be_named("top_k"));
    }
}
