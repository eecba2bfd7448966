//! `config.toml`. Its keys are the names of the program's options, and its values are read as those are.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use clap::Parser;
use clap::error::ErrorKind::{MissingRequiredArgument, UnknownArgument};
use countersign::protocol::HiddenCharacter;
use countersign_io::text;
use toml::{Spanned, Value};

use crate::options::Options;
use crate::parse;
use crate::problem::Problem;

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Config {
    #[arg(long, value_parser = parse::limit)]
    limit: Vec<(String, usize)>,
    #[command(flatten)]
    options: Options,
}

/// With no file, no option is set.
pub(crate) fn read(home: &Path) -> Result<Options, Problem> {
    let path = path::absolute(home).unwrap_or_else(|_| home.into()).join("config.toml");
    let parsed = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Options::default()),
        Err(error) => Err(error.to_string()),
        Ok(bytes) => text::decode_settings(&bytes)
            .map_err(|error| error.to_string())
            .and_then(|text| HiddenCharacter::explain(&text, |text| from_toml(text, &path))),
    };
    parsed.map_err(|what| {
        Problem::new("invalid-config", format!("cannot use {}: {what}", path.display()))
    })
}

fn from_toml(text: &str, file: &Path) -> Result<Options, String> {
    let at = |offset: usize, problem: &str| {
        format!("line {}: {problem}", 1 + text.bytes().take(offset).filter(|b| *b == b'\n').count())
    };
    let keys: BTreeMap<Spanned<String>, Value> = toml::from_str(text)
        .map_err(|error| at(error.span().map_or(0, |span| span.start), error.message()))?;
    let mut words = Vec::new();
    for (key, value) in &keys {
        let (name, at) = (key.get_ref().replace('_', "-"), |why: &str| at(key.span().start, why));
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for value in values.iter().filter(|value| value.as_bool() != Some(false)) {
            words.push(word(&name, value, file).map_err(at)?);
            // Parsing after each word gives an error its line. What one requires may come later.
            match Config::try_parse_from(&words).err() {
                Some(error) if error.kind() == UnknownArgument => {
                    return Err(at(&format!(
                        "unknown key `{name}`; `countersign --help` has the names"
                    )));
                }
                Some(error) if error.kind() != MissingRequiredArgument => {
                    return Err(at(&reason(&error)));
                }
                _ => {}
            }
        }
    }
    let Config { limit, mut options } = Config::try_parse_from(&words).map_err(|it| reason(&it))?;
    options.limit.extend(limit);
    Ok(options)
}

/// The key and its value as a word of a command line.
fn word(name: &str, value: &Value, file: &Path) -> Result<OsString, &'static str> {
    let value: OsString = match (name, value) {
        ("header", _) => return Err("a header is never stored; use COUNTERSIGN_AGENT_TOKEN"),
        _ if name.is_empty() || name.contains('=') => {
            return Err("that is not the name of an option");
        }
        (_, Value::Boolean(_)) => return Ok(format!("--{name}").into()),
        ("dir" | "mcp" | "policy" | "replay", Value::String(path)) => resolve(path, file).into(),
        ("model", Value::String(path)) if path.starts_with(['.', '~']) => {
            resolve(path, file).into()
        }
        (_, Value::String(text)) => text.into(),
        ("dir" | "mcp" | "policy" | "replay", Value::Integer(_) | Value::Float(_)) => {
            return Err("write a path, in quotes");
        }
        (_, Value::Integer(number)) => number.to_string().into(),
        (_, Value::Float(number)) => number.to_string().into(),
        _ => return Err("write text, a number or true, with no [table] above it"),
    };
    Ok(OsString::from_iter([format!("--{name}=").into(), value]))
}

/// The error without its advice about command lines.
fn reason(error: &clap::Error) -> String {
    let text = error.to_string();
    let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    Vec::from_iter(first.split_whitespace()).join(" ")
}

/// A path counts from `~`, or else from the folder of `file`.
fn resolve(text: &str, file: &Path) -> PathBuf {
    let in_home = text
        .strip_prefix('~')
        .and_then(|rest| rest.strip_prefix(path::is_separator).or(rest.is_empty().then_some("")));
    let path = in_home.and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    path.unwrap_or_else(|| file.with_file_name(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_meant_is_refused() {
        for (text, advice) in [
            ("system = true", "line 1: a value is required for '--system"),
            ("\nprotobuf = 'yes'", "line 2: unexpected value 'yes' for '--protobuf'"),
            ("protobuf = true", "not provided: --agent"),
            (
                "policy = ['a', 'b']",
                "line 1: the argument '--policy <FILE>' cannot be used multiple",
            ),
            ("top_p = 1\ntop-p = 0", "cannot be used multiple times"),
            ("agent = 'http://localhost'\nmodel = 'm'", "cannot be used with '--model"),
        ] {
            let error = from_toml(text, Path::new("config.toml")).err().expect(text);
            assert!(error.contains(advice), "{error}");
        }
    }
}
