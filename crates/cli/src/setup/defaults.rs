//! `config.toml`. It is read as a command line, so each key means and checks what its option does.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use clap::Parser;
use clap::error::{ContextKind, ErrorKind as Usage};
use countersign_io::text;
use toml::{Spanned, Value};

use super::Setup;
use crate::problem::Problem;

const PATHS: [&str; 4] = ["dir", "mcp", "policy", "replay"];

#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Defaults {
    #[command(flatten)]
    setup: Setup,
}

pub(crate) fn read(home: &Path) -> Result<Setup, Problem> {
    let path = std::path::absolute(home).unwrap_or_else(|_| home.into()).join("config.toml");
    let parsed = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Setup::default()),
        Err(error) => Err(error.to_string()),
        Ok(bytes) => text::decode_settings(&bytes)
            .map_err(|error| error.to_string())
            .and_then(|text| parse(&text, &path)),
    };
    parsed.map_err(|what| {
        Problem::new("invalid-config", format!("cannot use {}: {what}", path.display()))
    })
}

fn parse(text: &str, file: &Path) -> Result<Setup, String> {
    let at = |offset: usize, problem: &str| {
        format!("line {}: {problem}", 1 + text.bytes().take(offset).filter(|b| *b == b'\n').count())
    };
    let keys: BTreeMap<Spanned<String>, Value> = toml::from_str(text)
        .map_err(|error| at(error.span().map_or(0, |span| span.start), error.message()))?;
    let mut words = Vec::new();
    for (key, value) in &keys {
        add(&mut words, key.get_ref(), value, file).map_err(|what| at(key.span().start, what))?;
    }
    Defaults::try_parse_from(words).map(|defaults| defaults.setup).map_err(|error| {
        let option =
            error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
        let name = option.trim_start_matches('-').split([' ', '=']).next().unwrap_or_default();
        let problem = match error.kind() {
            Usage::UnknownArgument => {
                format!("unknown key `{name}`; `countersign --help` has the names")
            }
            _ => {
                let text = error.to_string();
                let first = text.trim_start_matches("error: ").split("\n\n").next();
                Vec::from_iter(first.unwrap_or_default().split_whitespace()).join(" ")
            }
        };
        match keys.keys().find(|key| key.get_ref().replace('_', "-") == name) {
            Some(key) => at(key.span().start, &problem),
            None => problem,
        }
    })
}

fn add(words: &mut Vec<String>, key: &str, value: &Value, file: &Path) -> Result<(), &'static str> {
    let option = format!("--{}", key.replace('_', "-"));
    match value {
        _ if key == "header" => {
            return Err("a header is never stored; use COUNTERSIGN_AGENT_TOKEN");
        }
        Value::Array(items) => items.iter().try_for_each(|item| add(words, key, item, file))?,
        Value::Boolean(true) => words.push(option),
        Value::Boolean(false) => {}
        Value::String(text)
            if PATHS.contains(&key) || key == "model" && text.starts_with(['.', '~']) =>
        {
            let in_home = text.strip_prefix('~').and_then(|rest| {
                rest.strip_prefix(std::path::is_separator).or(rest.is_empty().then_some(""))
            });
            let path = in_home.and_then(|rest| Some(dirs::home_dir()?.join(rest)));
            let path = path.unwrap_or_else(|| file.with_file_name(text));
            words.push(format!("{option}={}", path.display()));
        }
        Value::String(text) => words.push(format!("{option}={text}")),
        Value::Integer(number) => words.push(format!("{option}={number}")),
        Value::Float(number) => words.push(format!("{option}={number}")),
        _ => return Err("write text, a number or true, with no [table] above it"),
    }
    Ok(())
}
