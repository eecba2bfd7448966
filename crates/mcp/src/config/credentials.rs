//! Which parts of a server's entry are credentials.
//!
//! Two things depend on that, and doubt goes a different way in each. A consent leaves out only
//! what surely is a credential. What a server says loses whatever probably is one.

use std::ops::Range;
use std::path::Path;

use countersign_io::credential::{PathPart, may_be_named};
use countersign_io::{HIDDEN, Secrecy, Secrets};
use url::Url;

/// A credential's name ends in one of these, unlike `TOKEN_URL` or `SECRET_NAME`.
const ENDINGS: &str = "accesskey accesstoken apikey apitoken authtoken authorization bearer \
    passphrase passwd password privatekey secret secretkey token";
/// These have to be a whole word, unlike the end of `BYPASS`.
const SHORT_ENDINGS: &str = "pass pat pw pwd";
/// `--no-password` and `REQUIRE_TOKEN` are switches.
const SWITCHES: &str = "allow ask disable enable no prompt require show skip use with without";
/// Well-known defaults and placeholders. They keep nothing secret, and are common in data.
const STOCK: &str = "admin changeme default dev development dummy example false guest local mysql \
    none null ollama password postgres prod production root secret staging test true";
/// What a long run of letters and digits is, under a name that ends in one of these.
const IDENTIFIERS: &str = "branch commit hash host id ids image ref rev revision sha version";
/// In keys such as `sk_test_…`, these say which system the key opens.
const MODES: &str = "live prod sandbox test";
const SCHEMES: [&str; 3] = ["Basic ", "Bearer ", "Token "];
const SHORTEST_TOKEN: usize = 16;
/// For a value whose name only hints at a credential, as `AUTH_MODE` does.
const SHORTEST_HINTED: usize = 12;

pub(super) struct Credentials<'a> {
    /// Where relative paths start.
    folder: &'a Path,
    pub(super) secrets: Secrets,
}

impl<'a> Credentials<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, secrets: Secrets::default() }
    }

    /// Whether the value surely is a credential, and says nothing of what the server acts on.
    pub(super) fn is_surely_credential(&self, name: &str, value: &str) -> bool {
        let words = words(name);
        let (Some(first), Some(last)) = (words.first(), words.last()) else { return false };
        let is_named = ENDINGS.split_whitespace().any(|end| words.concat().ends_with(end))
            || is_listed(SHORT_ENDINGS, last)
            || words == ["key"];
        is_named
            && !is_listed(SWITCHES, first)
            && value.len() > 1
            && !is_listed(STOCK, value)
            && !value.contains("://")
            && !self.is_path(value)
            && !names_something(last, value)
    }

    /// The value as a consent counts it: less what surely is a credential. `name` is that of its
    /// variable, header or option.
    pub(super) fn remove(&self, name: &str, value: &str) -> String {
        if self.is_surely_credential(name, value) {
            return consented_part(value);
        }
        let (mut kept, mut done) = (String::new(), 0);
        for (name, place) in named_parts(value) {
            if place.start >= done && self.is_surely_credential(name, &value[place.clone()]) {
                kept.extend([&value[done..place.start], &consented_part(&value[place.clone()])]);
                done = place.end;
            }
        }
        kept + &value[done..]
    }

    /// Notes a value that the server gets, and each part of it that may be secret.
    pub(super) fn note(&mut self, name: &str, value: &str, placeholder: &str) {
        // A server may quote a token without its scheme, or one line of a private key.
        let value = without_scheme(value.trim());
        if let Some(kind) = self.kind(name, value) {
            self.secrets.add_as(value, placeholder, kind);
            for line in value.lines().filter(|line| line.len() >= SHORTEST_TOKEN) {
                self.secrets.add_as(line.trim(), placeholder, kind);
            }
        }
        for (name, place) in named_parts(value) {
            self.note_part(name, &value[place]);
        }
        // In `--password=a;b` and `-e PASSWORD=a b`, the value runs to the end.
        if let Some((name, rest)) = value.split_once('=').filter(|(name, _)| is_name(name))
            && let Some(kind) = self.kind(name, rest)
        {
            self.secrets.add_url_part(rest, kind);
        }
        if let Ok(url) = Url::parse(value)
            && matches!(url.scheme(), "http" | "https")
        {
            self.note_url(&url);
        }
    }

    /// Notes an argument, unless it is only the name of an option or a subcommand.
    pub(super) fn note_argument(&mut self, option: &str, argument: &str) {
        let is_word = argument.chars().all(|c| c.is_ascii_lowercase() || c == '-');
        let is_option = argument.starts_with('-');
        if is_word && (is_option || option.is_empty()) {
            return;
        }
        // A password may start with a dash, but hardly with two.
        self.note(if argument.starts_with("--") { "" } else { option }, argument, HIDDEN);
    }

    /// Many hosted servers have the key in their path, where it has no name.
    fn note_url(&mut self, url: &Url) {
        let query = url.query().unwrap_or_default().split('&').filter(|it| !it.contains('='));
        let parts = url.path().split('/').chain(query);
        for part in parts.filter(|part| PathPart::of(part) != PathPart::Word) {
            let has = |test: fn(&u8) -> bool| part.as_bytes().iter().any(test);
            let is_token = part.len() >= SHORTEST_TOKEN
                && !part.bytes().all(|it| it.is_ascii_lowercase())
                || part.len() >= 7 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic);
            self.secrets
                .add_url_part(part, if is_token { Secrecy::Credential } else { Secrecy::Setting });
        }
        // With no password, the user name is the key.
        if url.password().is_none() {
            self.note_part("password", url.username());
        }
    }

    fn note_part(&mut self, name: &str, part: &str) {
        // Hiding the name of a user or a database would only make an error useless.
        if self.kind(name, part) == Some(Secrecy::Credential) {
            self.secrets.add_url_part(part, Secrecy::Credential);
        } else if PathPart::of(part) != PathPart::Word && !self.is_path(part) {
            self.secrets.add_url_part(part, Secrecy::Setting);
        }
    }

    fn kind(&self, name: &str, value: &str) -> Option<Secrecy> {
        if is_listed(STOCK, value) || self.is_path(value) {
            return None;
        }
        let is_identifier = words(name).last().is_some_and(|last| is_listed(IDENTIFIERS, last));
        let is_hinted = may_be_named(name)
            && (value.len() >= SHORTEST_HINTED || value.len() >= 6 && is_mixed(value));
        let is_probable = is_hinted || !is_identifier && has_token(value);
        let is_credential =
            self.is_surely_credential(name, value) || is_probable && !value.contains("://");
        Some(if is_credential { Secrecy::Credential } else { Secrecy::Setting })
    }

    /// Base64 has slashes too, so a path either exists or is made of words.
    fn is_path(&self, value: &str) -> bool {
        let is_wordy = |c: char| c.is_ascii_lowercase() || "/._-~".contains(c);
        value.contains('/') && value.starts_with(['/', '.', '~']) && value.chars().all(is_wordy)
            || value.contains(['/', '\\', '.']) && self.folder.join(value).exists()
    }
}

/// A "secret" may be the name of one in a vault, and a "token" a currency.
fn names_something(kind: &str, value: &str) -> bool {
    let is_word = |part: &str| part.chars().all(|c| c.is_ascii_lowercase() || "-_".contains(c));
    let is_ticker = value.len() <= 5 && value.chars().all(|c| c.is_ascii_uppercase());
    value.starts_with("arn:")
        || kind == "secret" && value.contains('/') && value.split('/').all(is_word)
        || kind == "token" && is_ticker
}

/// What a consent keeps of a credential: the variables that it comes from, and its mode.
pub(super) fn consented_part(credential: &str) -> String {
    let variables = credential.split("${").skip(1).filter_map(|rest| rest.split_once('}'));
    let modes = credential.split(['_', '-', '}', '\0']).filter(|part| is_listed(MODES, part));
    String::from_iter(
        variables.map(|(name, _)| format!("${{{name}}}")).chain(modes.map(str::to_owned)),
    ) + "\0"
}

/// The values with a name in a URL, a connection string, a header, a command line or JSON.
fn named_parts(text: &str) -> Vec<(&str, Range<usize>)> {
    let mut parts = Vec::new();
    let mut authority = 0..0;
    for (at, sign) in text.match_indices(['=', ':', ' ']) {
        if text[at..].starts_with("://") {
            let start = at + "://".len();
            authority = start..end_of(text, start, &['/', '?', '#', ' ', '"', '\'']);
            let user = text[authority.clone()].rsplit_once('@').map(|(user, _)| user);
            if let Some((name, password)) = user.and_then(|user| user.split_once(':')) {
                let start = start + name.len() + 1;
                parts.push(("password", start..start + password.len()));
            }
            continue;
        }
        let before =
            if sign == " " { &text[..at] } else { text[..at].trim_end_matches(['"', '\'', ' ']) };
        let name = &before[before.trim_end_matches(is_in_name).len()..];
        let is_named = match sign {
            " " => name.starts_with('-') && !text[at..].trim_start().starts_with('-'),
            ":" => !authority.contains(&at),
            _ => true,
        };
        if is_named && !name.is_empty() {
            parts.push((name, value_after(text, at + 1)));
        }
    }
    parts
}

fn value_after(text: &str, at: usize) -> Range<usize> {
    let rest = text[at..].trim_start_matches(' ');
    let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''));
    let start = text.len() - without_scheme(&rest[quote.map_or(0, char::len_utf8)..]).len();
    match quote {
        Some(quote) => start..end_of(text, start, &[quote]),
        None => start..end_of(text, start, &[';', '&', ',', ' ', '\n', '"', '\'']),
    }
}

fn end_of(text: &str, start: usize, ends: &[char]) -> usize {
    text[start..].find(ends).map_or(text.len(), |length| start + length)
}

fn without_scheme(value: &str) -> &str {
    let starts = |scheme: &&&str| {
        value.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    };
    SCHEMES.iter().find(starts).map_or(value, |scheme| &value[scheme.len()..])
}

/// Whether it is one word, with a run of letters and digits that looks random.
fn has_token(value: &str) -> bool {
    let mut runs = value.split(|c: char| !c.is_ascii_alphanumeric());
    let is_one_word = !value.trim_end_matches('=').contains([' ', '=', '"']);
    is_one_word && runs.any(|run| run.len() >= SHORTEST_TOKEN && is_mixed(run))
}

fn is_mixed(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit()) && text.contains(char::is_alphabetic)
}

/// The words of `X-Api-Key`, `api_key` or `apiKey`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (c, previous) in name.chars().zip(" ".chars().chain(name.chars())) {
        if c.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_in_name)
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_-.".contains(c)
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn credentials() -> Credentials<'static> {
        Credentials::new(Path::new(env!("CARGO_MANIFEST_DIR")))
    }

    /// Each has `@@` where the value goes.
    const SURE: [(&str, &str); 12] = [
        ("GITHUB_PAT", "@@"),
        ("PGPASSWORD", "@@"),
        ("--pass", "@@"),
        ("X-Api-Key", "@@"),
        ("Authorization", "Bearer @@"),
        ("-e", "GITHUB_PAT=@@"),
        ("", "--token=@@"),
        ("--header", "Authorization: Bearer @@"),
        ("DATABASE_URL", "postgres://me:@@@db/app"),
        ("", "jdbc:sqlserver://auth:1433;pwd=@@;db=a"),
        ("--config", r#"{"db":"a","apiKey" : "@@"}"#),
        ("-c", "serve --password @@ --port 1"),
    ];

    #[test]
    fn a_sure_credential_does_not_count_and_is_hidden_in_data() {
        for (name, value) in SURE {
            let [one, other] = ["hunter2", "s3cret"].map(|key| value.replacen("@@", key, 1));
            let mut credentials = credentials();
            assert_eq!(credentials.remove(name, &one), credentials.remove(name, &other), "{one}");
            credentials.note(name, &one, HIDDEN);
            assert_eq!(credentials.secrets.hide_in_data("is hunter2."), "is [hidden].", "{one}");
        }
    }

    #[test]
    fn in_doubt_a_value_counts() {
        for (name, one, other) in [
            ("DATABASE_URL", "postgres://me:blue@blue/app", "postgres://me:green@green/app"),
            ("DATABASE_URL", "postgres://reader:hunter2@db", "postgres://writer:hunter2@db"),
            ("", "Password=hunter2;Server=blue", "Password=hunter2;Server=green"),
            ("", "https://token:1/a", "https://token:2/a"),
            ("", "https://db/?key=hunter2&db=blue", "https://db/?key=hunter2&db=green"),
            ("TOKEN_URL", "blue", "green"),
            ("SECRET_NAME", "blue", "green"),
            ("PROJECT_KEY", "BLUE", "GREEN"),
            ("BYPASS", "blue", "green"),
            ("REQUIRE_TOKEN", "yes", "no"),
            ("--no-password", "blue", "green"),
            ("--key", "Cargo.toml", "src/lib.rs"),
            ("DB_SECRET", "staging", "production"),
            ("--secret", "staging/db", "prod/db"),
            ("DB_SECRET", "arn:aws:secretsmanager:1:blue", "arn:aws:secretsmanager:1:green"),
            ("PAY_TOKEN", "USDC", "ETH"),
            ("STRIPE_SECRET_KEY", "sk_test_4eC39", "sk_live_4eC39"),
            ("API_TOKEN", "${BLUE_TOKEN}", "${GREEN_TOKEN}"),
        ] {
            assert_ne!(credentials().remove(name, one), credentials().remove(name, other), "{one}");
        }
    }

    #[test]
    fn a_token_is_known_by_its_shape_and_a_setting_is_hidden_only_in_errors() {
        for (name, value, part, is_hidden_in_data) in [
            ("GH", "ghp_a1B2c3D4e5F6g7H8i9", "ghp_a1B2c3D4e5F6g7H8i9", true),
            ("", "https://mcp.example/s/3f2a-91bc/mcp", "3f2a-91bc", true),
            ("", "https://t0ken@mcp.example/", "t0ken", true),
            ("URL", "redis://:p%40ssw0rd@cache", "p@ssw0rd", true),
            ("--login", "swordfish", "swordfish", false),
            ("", "--login=swordfish", "swordfish", false),
            ("REGION", "us-east-1", "us-east-1", false),
            ("PAGE_ID", "0123456789abcdef0123", "0123456789abcdef0123", false),
        ] {
            let mut credentials = credentials();
            credentials.note(name, value, HIDDEN);
            assert_eq!(credentials.secrets.hide(part), HIDDEN, "{value}");
            assert_eq!(
                credentials.secrets.hide_in_data(part) == HIDDEN,
                is_hidden_in_data,
                "{value}"
            );
        }
    }
}
