//! `config.toml`. Its keys are the names of the program's options, and its values are read as those are.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};

use countersign_io::text;
use toml::{Spanned, Value};

use crate::options::{Dialect, Options};
use crate::parse;
use crate::problem::Problem;

const LISTS: [&str; 2] = ["limit", "model-option"];

/// With no file, no option is set.
pub(crate) fn read(home: &Path) -> Result<Options, Problem> {
    let path = path::absolute(home).unwrap_or_else(|_| home.into()).join("config.toml");
    let parsed = match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Options::default()),
        Err(error) => Err(error.to_string()),
        Ok(bytes) => text::decode_settings(&bytes)
            .map_err(|error| error.to_string())
            .and_then(|text| from_toml(&text, &path)),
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
    let (mut options, mut seen) = (Options::default(), BTreeSet::new());
    for (key, value) in &keys {
        let name = key.get_ref().replace('_', "-");
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        for value in values.iter().filter(|value| value.as_bool() != Some(false)) {
            let is_allowed = seen.insert(name.clone()) || LISTS.contains(&&*name);
            let once = is_allowed.then_some(()).ok_or_else(|| format!("--{name}: give it once"));
            let set = once.and_then(|()| set(&mut options, &name, value, file));
            set.map_err(|problem| at(key.span().start, &problem))?;
        }
    }
    options.checked().map_err(|problem| problem.message)
}

fn set(options: &mut Options, name: &str, value: &Value, file: &Path) -> Result<(), String> {
    let text = match value {
        Value::Boolean(_) => None,
        Value::String(text) => Some(text.clone()),
        Value::Integer(number) => Some(number.to_string()),
        Value::Float(number) => Some(number.to_string()),
        _ => return Err("write text, a number or true, with no [table] above it".into()),
    };
    let key = Key { name, text: text.as_deref() };
    let path = |text: &str| Ok(resolve(text, file));
    let model = |text: &str| match text.starts_with(['.', '~']) {
        true => Ok(resolve(text, file).display().to_string()),
        false => Ok(text.to_owned()),
    };
    let (source, as_is) = (&mut options.source, |text: &str| Ok(text.to_owned()));
    let server = &mut source.server;
    match name {
        "dir" => options.dir = key.value(path)?,
        "mcp" => options.mcp = key.value(path)?,
        "policy" => options.policy = key.value(path)?,
        "expiry" => options.expiry = key.value(parse::expiry)?,
        "system" => options.system = key.value(as_is)?,
        "kv-cache" => options.kv_cache = key.value(parse::size)?,
        "limit" => options.limit.extend(key.value(parse::limit)?),
        "no-config" => options.no_config = key.flag()?,
        "dialect" => options.dialect = key.value(dialect)?,
        "model" => source.model = key.value(model)?,
        "agent" => source.agent = key.value(as_is)?,
        "header" => return Err("a header is never stored; use COUNTERSIGN_AGENT_TOKEN".into()),
        "protobuf" => source.protobuf = key.flag()?,
        "replay" => source.replay = key.value(path)?,
        "openai" => server.openai = key.value(parse::openai_url)?,
        "ollama" => {
            let key = Key { text: key.text.or(Some(parse::OLLAMA_HOST)), ..key };
            server.ollama = key.value(parse::ollama_url)?;
        }
        "key-env" => server.key_env = key.value(parse::variable)?,
        "context-size" => server.context_size = key.value(parse::tokens)?,
        "reply-limit" => server.reply_limit = key.value(parse::tokens)?,
        "temperature" => server.temperature = key.value(parse::temperature)?,
        "top-p" => server.top_p = key.value(parse::probability)?,
        "seed" => server.seed = key.value(|it| it.parse().or(Err("give a whole number".into())))?,
        "model-option" => server.model_option.extend(key.value(parse::model_option)?),
        "recover-calls" => server.recover_calls = key.flag()?,
        "no-recover-calls" => server.no_recover_calls = key.flag()?,
        _ => return Err(format!("unknown key `{name}`; `countersign --help` has the names")),
    }
    Ok(())
}

struct Key<'a> {
    name: &'a str,
    /// `None` for `true`.
    text: Option<&'a str>,
}

impl Key<'_> {
    fn value<T>(&self, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
        let value = self.text.ok_or_else(|| "give it a value, not true".into()).and_then(parse);
        value.map(Some).map_err(|why| format!("--{}: {why}", self.name))
    }

    fn flag(&self) -> Result<bool, String> {
        self.text.map_or(Ok(true), |_| Err(format!("--{}: write true or false", self.name)))
    }
}

/// A path counts from `~`, or else from the folder of `file`.
fn resolve(text: &str, file: &Path) -> PathBuf {
    let in_home = text
        .strip_prefix('~')
        .and_then(|rest| rest.strip_prefix(path::is_separator).or(rest.is_empty().then_some("")));
    let path = in_home.and_then(|rest| Some(dirs::home_dir()?.join(rest)));
    path.unwrap_or_else(|| file.with_file_name(text))
}

fn dialect(text: &str) -> Result<Dialect, String> {
    serde_json::from_value(text.to_lowercase().into()).map_err(|error| error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_meant_is_refused() {
        for (text, advice) in [
            ("system = true", "line 1: --system: give it a value"),
            ("\nprotobuf = 'yes'", "line 2: --protobuf: write true or false"),
            ("policy = ['a', 'b']", "line 1: --policy: give it once"),
            ("top_p = 1\ntop-p = 0", "--top-p: give it once"),
            ("agent = 'http://localhost'\nmodel = 'm'", "--agent cannot be used with --model"),
        ] {
            let error = from_toml(text, Path::new("config.toml")).err().expect(text);
            assert!(error.contains(advice), "{error}");
        }
    }
}
