//! One server's entry, with the keys that the common clients use.

use std::collections::HashMap;
use std::time::Duration;

use countersign_io::address;
use jsonc_parser::ast::{Object, ObjectProp, Value};
use reqwest::header::{HeaderName, HeaderValue};

use super::{Endpoint, Fault, Program, Settings, Transport, Variables, target};

const CALL_TIMEOUT: Duration = Duration::from_secs(60);
/// `npx` and `uvx` download a server when it first starts.
const START_TIMEOUT: Duration = Duration::from_secs(60);
/// Some clients count seconds, up to an hour, and others milliseconds.
const MOST_SECONDS: f64 = 3600.0;
/// Far enough for anyone, and near enough that adding it to a clock cannot overflow.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

/// The settings, or `None` for a server that is turned off.
pub(super) fn read(
    entry: &ObjectProp<'_>,
    variables: Variables<'_>,
) -> Result<Option<Settings>, Fault> {
    let name = entry.name.as_str();
    let object = match &entry.value {
        Value::Object(object) => object,
        // Strict JSON has no comments, so people write them as keys.
        _ if name.starts_with(['/', '_', '$', '#']) => return Ok(None),
        other => return Err(Fault::at(other, r#"write the server as {"command": "…"}"#)),
    };
    let mut entry = Entry { object, variables };
    if entry.flag("disabled")? == Some(true) || entry.flag("enabled")? == Some(false) {
        return Ok(None);
    }
    let (transport, target) = entry.transport()?;
    Ok(Some(Settings {
        name: name.to_owned(),
        transport,
        target,
        call_timeout: entry.duration("timeout")?.unwrap_or(CALL_TIMEOUT),
        start_timeout: entry.duration("startupTimeout")?.unwrap_or(START_TIMEOUT),
        included: entry.names("includeTools")?,
        excluded: [entry.names("excludeTools")?, entry.names("disabledTools")?]
            .map(Option::unwrap_or_default)
            .concat(),
        secrets: entry.variables.secrets,
    }))
}

struct Entry<'a> {
    object: &'a Object<'a>,
    variables: Variables<'a>,
}

impl<'a> Entry<'a> {
    fn transport(&mut self) -> Result<(Transport, String), Fault> {
        let url = ["url", "serverUrl", "httpUrl"].into_iter().find_map(|key| self.find(key));
        let kind = self.find("type").map(|kind| text("type", kind)).transpose()?;
        let kind = kind.map(|kind| kind.to_lowercase().replace(['-', '_'], ""));
        let problem = match (kind.as_deref(), self.find("command"), url) {
            (None, Some(command), None) | (Some("stdio" | "local"), Some(command), _) => {
                return self.program(command);
            }
            (None, None, Some(url))
            | (Some("http" | "streamablehttp" | "sse" | "remote"), _, Some(url)) => {
                return self.endpoint(url, kind.as_deref() == Some("sse"));
            }
            (None, Some(_), Some(_)) => r#"it has both a "command" and a "url"; keep one"#,
            (None, None, None) => r#"it needs a "command" or a "url""#,
            (Some("stdio" | "local"), ..) => r#"its "type" needs a "command""#,
            (Some("http" | "streamablehttp" | "sse" | "remote"), ..) => {
                r#"its "type" needs a "url""#
            }
            (Some(_), ..) => r#"its "type" is not supported; use "stdio" or "http""#,
        };
        Err(Fault::at(self.object, problem))
    }

    fn program(&mut self, command: &'a Value<'a>) -> Result<(Transport, String), Fault> {
        let mut written = vec![text("command", command)?];
        let expanded = self.path("command", command)?;
        if expanded.trim().is_empty() {
            return Err(Fault::at(command, r#"the "command" is empty; name a program"#));
        }
        let mut args = Vec::new();
        for arg in self.list("args")?.unwrap_or_default() {
            written.push(text("args", arg)?);
            args.push(self.expand("args", arg)?);
        }
        let mut env = Vec::new();
        for pair in self.pairs("env")? {
            let (name, value) = (pair.name.as_str(), self.expand(pair.name.as_str(), &pair.value)?);
            self.variables.secrets.add_setting(name, &value);
            env.push((name.to_owned(), value));
        }
        let mut folder = self.variables.folder.to_owned();
        if let Some(cwd) = self.find("cwd") {
            folder = folder.join(self.path("cwd", cwd)?).components().collect();
        }
        let program = Program { command: expanded, args, env, folder };
        let target = target::of_program(&written, &program, &mut self.variables.secrets);
        Ok((Transport::Stdio(program), target))
    }

    fn endpoint(
        &mut self,
        written: &'a Value<'a>,
        says_sse: bool,
    ) -> Result<(Transport, String), Fault> {
        let url = address::parse(&self.expand("url", written)?).map_err(|_| {
            Fault::at(
                written,
                r#"the "url" must be a whole URL that starts with http:// or https://"#,
            )
        })?;
        let mut headers = HashMap::new();
        for pair in self.pairs("headers")? {
            let name = pair.name.as_str();
            let value = self.expand(name, &pair.value)?;
            let (Ok(header), Ok(mut sent)) =
                (HeaderName::try_from(name), HeaderValue::try_from(value.trim()))
            else {
                let problem = format!("the header {name:?} holds a character that HTTP forbids");
                return Err(Fault::at(pair, problem));
            };
            sent.set_sensitive(true);
            headers.insert(header, sent);
            self.variables.secrets.add_header(name, value.trim());
        }
        let target = target::of_url(text("url", written)?, &url, &mut self.variables.secrets);
        Ok((Transport::Http(Endpoint { url, headers, says_sse }), target))
    }

    /// As in JSON, the last of two equal keys counts. `null` counts as absent.
    fn find(&self, key: &str) -> Option<&'a Value<'a>> {
        let pair = self.object.properties.iter().rfind(|pair| pair.name.as_str() == key)?;
        Some(&pair.value).filter(|value| value.as_null_keyword().is_none())
    }

    fn expand(&mut self, key: &str, value: &'a Value<'a>) -> Result<String, Fault> {
        self.variables.expand(text(key, value)?).map_err(|problem| Fault::at(value, problem))
    }

    fn path(&mut self, key: &str, value: &'a Value<'a>) -> Result<String, Fault> {
        let path = self.expand(key, value)?;
        Ok(match (path.strip_prefix('~'), std::env::home_dir()) {
            (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
                format!("{}{rest}", home.display())
            }
            _ => path,
        })
    }

    fn flag(&self, key: &str) -> Result<Option<bool>, Fault> {
        let read = |value: &'a Value<'a>| {
            let flag = text(key, value).ok().and_then(|text| text.parse().ok());
            flag.ok_or_else(|| Fault::at(value, format!("{key:?} must be true or false")))
        };
        self.find(key).map(read).transpose()
    }

    fn duration(&self, key: &str) -> Result<Option<Duration>, Fault> {
        let Some(value) = self.find(key) else { return Ok(None) };
        let number = text(key, value).ok().and_then(|text| text.parse::<f64>().ok());
        let seconds = number.map(|n| if n > MOST_SECONDS { n / 1000.0 } else { n });
        match seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
            Some(time) if !time.is_zero() => Ok(Some(time.min(LONGEST_TIMEOUT))),
            _ => Err(Fault::at(value, format!("{key:?} must be a number of seconds above 0"))),
        }
    }

    fn list(&self, key: &str) -> Result<Option<&'a [Value<'a>]>, Fault> {
        match self.find(key) {
            None => Ok(None),
            Some(Value::Array(list)) => Ok(Some(&list.elements)),
            Some(other) => Err(Fault::at(other, format!(r#"write {key:?} as a list: ["a", "b"]"#))),
        }
    }

    fn names(&self, key: &str) -> Result<Option<Vec<String>>, Fault> {
        let name = |value| text(key, value).map(str::to_owned);
        self.list(key)?.map(|list| list.iter().map(name).collect()).transpose()
    }

    fn pairs(&self, key: &str) -> Result<Vec<&'a ObjectProp<'a>>, Fault> {
        let is_set = |pair: &&ObjectProp<'_>| pair.value.as_null_keyword().is_none();
        match self.find(key) {
            None => Ok(Vec::new()),
            Some(Value::Object(pairs)) => Ok(pairs.properties.iter().filter(is_set).collect()),
            Some(other) => {
                Err(Fault::at(other, format!(r#"write {key:?} as {{"NAME": "value"}}"#)))
            }
        }
    }
}

/// A port or a switch is often written without quotes.
fn text<'a>(key: &str, value: &'a Value<'a>) -> Result<&'a str, Fault> {
    match value {
        Value::StringLit(text) => Ok(&text.value),
        Value::NumberLit(number) => Ok(number.value),
        Value::BooleanLit(flag) => Ok(if flag.value { "true" } else { "false" }),
        _ => Err(Fault::at(value, format!("{key:?} takes text in quotes"))),
    }
}
