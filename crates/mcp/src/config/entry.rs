//! One server's entry, with the keys that the common clients use.

mod oauth;

use std::collections::{BTreeMap, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use countersign_io::HIDDEN;
use countersign_io::address;
use jsonc_parser::ast::{ObjectProp, Value};
use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};
use serde_json::json;

use super::fields::{Fields, is_comment, text};
use super::filter::{Filter, unqualified};
use super::variables::{self, Expanded, Variables};
use super::{
    Endpoint, Fault, OAuthSettings, Origin, Program, Settings, Transport, env_file, timeout,
};

const CALL_TIMEOUT: Duration = Duration::from_secs(60);
/// `npx` and `uvx` download a server when it first starts.
const START_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) const URL_KEYS: [&str; 3] = ["httpUrl", "url", "serverUrl"];
const TYPE_KEYS: [&str; 3] = ["type", "transport", "transportType"];
const INCLUDING: [&str; 5] =
    ["tools", "includeTools", "allowedTools", "enabledTools", "enabled_tools"];
const EXCLUDING: [&str; 3] = ["excludeTools", "disabledTools", "disabled_tools"];
/// Each belongs to one transport, and no client reads it for the other.
const TRANSPORT_KEYS: &str = "args command cwd env envFile headers httpUrl serverUrl url";
/// These describe the server, or spare another client's user a question or a restart.
const HARMLESS: &str = "alwaysAllow alwaysLoad autoApprove comment description dev displayName \
    gallery icon id name note notes source tags title trust version watchPaths";
/// These ask for nothing when they are `false`.
const SWITCHES: [&str; 2] = ["oauth", "sandboxEnabled"];
const SHELLS: &str = "ash bash dash fish ksh powershell pwsh sh zsh";
/// The first argument of these that is no option names what they run.
const LAUNCHERS: &str = "bunx deno docker node npx pipx pnpm podman python python3 uv uvx";
const PACKAGE_OPTIONS: [&str; 6] = ["", "-m", "-y", "--from", "--package", "--yes"];

/// The settings and what to say about them, or `None` for a server that is turned off.
pub(super) fn read<'a>(
    entry: &'a ObjectProp<'a>,
    origin: &'a Origin,
    excluded: Vec<String>,
) -> Result<Option<(Settings, Vec<Fault>)>, Fault> {
    let name = entry.name.as_str();
    let fields = match &entry.value {
        Value::Object(object) => Fields::new(object)?,
        _ if is_comment(name) => return Ok(None),
        other => return Err(Fault::at(other, r#"write the server as {"command": "…"}"#)),
    };
    let is_on = [fields.flag("enabled")?, fields.flag("isActive")?];
    if fields.flag("disabled")? == Some(true) || is_on.contains(&Some(false)) {
        return Ok(None);
    }
    let variables = Variables::new(&origin.folder, &origin.inputs);
    let mut entry = Entry { fields, origin, variables, env_file: None, remarks: Vec::new() };
    let (transport, target, counted) = entry.transport()?;
    let filter = entry.filter(name, excluded)?;
    let call_timeout = entry.duration("timeout")?.unwrap_or(CALL_TIMEOUT);
    let start_timeout = entry.duration("startupTimeout")?.unwrap_or(START_TIMEOUT);
    entry.check_unread()?;
    let secrets = entry.variables.credentials.secrets;
    let settings = Settings {
        name: name.to_owned(),
        transport,
        target: secrets.hide_in_data(&target),
        revision: json!([counted, filter, call_timeout, start_timeout]),
        secrets,
        call_timeout,
        start_timeout,
        env_file: entry.env_file,
        filter,
    };
    Ok(Some((settings, entry.remarks)))
}

struct Entry<'a> {
    fields: Fields<'a>,
    origin: &'a Origin,
    variables: Variables<'a>,
    env_file: Option<PathBuf>,
    remarks: Vec<Fault>,
}

/// A transport, its target, and what a consent counts of it.
type Reach = (Transport, String, serde_json::Value);

impl<'a> Entry<'a> {
    fn transport(&mut self) -> Result<Reach, Fault> {
        let url = URL_KEYS.into_iter().find_map(|key| Some((key, self.fields.peek(key)?)));
        let kinds = TYPE_KEYS.map(|key| self.fields.find(key).map(|kind| text(key, kind)));
        let kinds = kinds.into_iter().flatten().collect::<Result<Vec<_>, _>>()?;
        let kind = kinds.first().map(|kind| kind.to_lowercase().replace(['-', '_'], ""));
        let problem = match (kind.as_deref(), self.fields.peek("command"), url) {
            (None, Some(command), None) | (Some("stdio" | "local"), Some(command), _) => {
                self.fields.find("command");
                return self.program(command);
            }
            (None, None, Some((key, url)))
            | (Some("http" | "streamablehttp" | "sse" | "remote"), _, Some((key, url))) => {
                self.fields.find(key);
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
        let mut keys = self.fields.object.properties.iter().map(|pair| (pair, pair.name.as_str()));
        let unseen = keys.find(|(_, key)| key.contains(countersign::is_hidden));
        Err(match unseen.map(|(pair, key)| (pair, countersign::SafeText::new(key))) {
            Some((pair, key)) => Fault::at(
                pair,
                format!("the key {key} has a character that cannot be seen; retype it"),
            ),
            None => Fault::at(self.fields.object, problem),
        })
    }

    fn program(&mut self, written: &'a Value<'a>) -> Result<Reach, Fault> {
        let command = self.path("command", written)?;
        if command.trim().is_empty() {
            return Err(Fault::at(written, r#"the "command" is empty; name a program"#));
        }
        let mut folder = self.origin.folder.clone();
        if let Some(cwd) = self.fields.find("cwd") {
            folder = folder.join(self.path("cwd", cwd)?).components().collect();
        }
        let mut env = self.env()?;
        self.variables
            .own
            .extend(env.iter().filter_map(|(name, it)| Some((name.clone(), it.clone()?))));
        let (args, counted_args) = self.args(&command, &mut env)?;
        let credentials = &self.variables.credentials;
        let counted_env = Vec::from_iter(env.iter().map(|(name, value)| {
            (name, value.as_ref().map(|value| credentials.remove(name, &value.counted)))
        }));
        let place = folder.display().to_string();
        let counted = json!([command, counted_args, counted_env, place]);
        let target = format!("{} (in {place})", text("command", written)?);
        let env = env.into_iter().map(|(name, value)| (name, value.map(|it| it.value))).collect();
        Ok((Transport::Stdio(Program { command, args, env, folder }), target, counted))
    }

    /// `env` wins over `envFile`, and its `null` removes a variable.
    fn env(&mut self) -> Result<BTreeMap<String, Option<Expanded>>, Fault> {
        let mut env = BTreeMap::new();
        if let Some(file) = self.fields.find("envFile") {
            let path = self.origin.folder.join(self.path("envFile", file)?);
            let pairs = env_file::read(self.env_file.insert(path));
            for (name, value) in pairs.map_err(|problem| Fault::at(file, problem))? {
                self.variables.credentials.note(&name, &value, &format!("${{{name}}}"));
                env.insert(name, Some(Expanded::literal(&value)));
            }
        }
        for ObjectProp { name, value, .. } in self.fields.pairs("env")? {
            let name = name.as_str();
            let is_set = value.as_null_keyword().is_none();
            let value = is_set.then(|| self.expand(name, value)).transpose()?;
            if let Some(Expanded { value, .. }) = &value {
                self.variables.credentials.note(name, value, &format!("${{{name}}}"));
            }
            env.insert(name.to_owned(), value);
        }
        Ok(env)
    }

    /// The arguments as they are passed, and as a consent counts them.
    fn args(
        &mut self,
        command: &str,
        env: &mut BTreeMap<String, Option<Expanded>>,
    ) -> Result<(Vec<String>, Vec<String>), Fault> {
        let (mut args, mut counted) = (Vec::<String>::new(), Vec::new());
        let mut awaits_package = is_program_in(LAUNCHERS, command);
        let mut has_shell = is_program_in(SHELLS, command);
        for written in self.fields.list("args")?.unwrap_or_default() {
            let option = args.last().filter(|last| last.starts_with('-') && !last.contains('='));
            let option = option.map_or("", String::as_str);
            let arg = if has_shell && takes_script(option) && !self.origin.is_literal {
                self.script(written, env)?
            } else {
                self.expand("args", written)?
            };
            let is_option = arg.value.starts_with('-');
            let name = if is_option { "" } else { option };
            let credentials = &mut self.variables.credentials;
            // An error is of no use without the words that name the server and its options.
            let is_package = awaits_package && !is_option && PACKAGE_OPTIONS.contains(&name);
            if !is_package || arg.value.contains([':', '=', ' ']) {
                credentials.note_argument(option, &arg.value);
            }
            counted.push(credentials.remove(name, &arg.counted));
            awaits_package &= is_option;
            has_shell |= is_program_in(SHELLS, &arg.value);
            args.push(arg.value);
        }
        Ok((args, counted))
    }

    /// The shell fills in `$NAME` itself, so it is given those variables.
    fn script(
        &mut self,
        written: &'a Value<'a>,
        env: &mut BTreeMap<String, Option<Expanded>>,
    ) -> Result<Expanded, Fault> {
        let (script, fault) = (text("args", written)?, |problem| Fault::at(written, problem));
        // The shell sets these itself.
        let is_ours = |name: &&str| !matches!(*name, "PWD" | "OLDPWD" | "SHLVL" | "_");
        for name in variables::named_in(script).filter(is_ours) {
            if env::var_os(name).is_some() && !env.contains_key(name) {
                let value = self.variables.expand(&format!("${{{name}}}")).map_err(fault)?;
                env.insert(name.to_owned(), Some(value));
            }
        }
        for name in script.split_whitespace().filter_map(|word| Some(word.split_once('=')?.0)) {
            self.variables.own.entry(name.to_owned()).or_insert(Expanded::literal(""));
        }
        self.variables.expand_script(script).map_err(fault)
    }

    fn endpoint(&mut self, written: &'a Value<'a>, says_sse: bool) -> Result<Reach, Fault> {
        let expanded = self.expand("url", written)?;
        let url = address::parse(&expanded.value).map_err(|_| {
            Fault::at(
                written,
                r#"the "url" must be a whole URL that starts with http:// or https://"#,
            )
        })?;
        self.variables.credentials.note("", url.as_str(), HIDDEN);
        let (mut headers, mut counted_headers) = (HashMap::new(), BTreeMap::new());
        let pairs = self.fields.pairs("headers")?.iter();
        for pair in pairs.filter(|pair| pair.value.as_null_keyword().is_none()) {
            let name = pair.name.as_str();
            let Expanded { value, counted } = self.expand(name, &pair.value)?;
            let (Ok(header), Ok(mut sent)) =
                (HeaderName::try_from(name), HeaderValue::try_from(value.trim()))
            else {
                let problem = format!("the header {name:?} holds a character that HTTP forbids");
                return Err(Fault::at(pair, problem));
            };
            sent.set_sensitive(true);
            self.variables.credentials.note(name, &value, HIDDEN);
            let counted = self.variables.credentials.remove(name, counted.trim());
            counted_headers.insert(header.to_string(), counted);
            headers.insert(header, sent);
        }
        let target = url.origin().ascii_serialization();
        let counted_url = self.variables.credentials.remove("", &expanded.counted);
        let mut counted = vec![json!(target), json!(counted_url), json!(counted_headers)];
        let mut oauth = self.oauth()?;
        if let Some(it) = oauth.as_ref().filter(|it| **it != OAuthSettings::default()) {
            counted.push(json!([
                it.client_id,
                it.client_metadata_url,
                it.scopes,
                it.is_unattended
            ]));
        }
        let has_user = !url.username().is_empty() || url.password().is_some();
        oauth.take_if(|_| has_user || headers.contains_key(&AUTHORIZATION));
        let endpoint = Endpoint { url, headers, says_sse, oauth: oauth.map(Box::new) };
        Ok((Transport::Http(endpoint), target, counted.into()))
    }

    fn filter(&self, server: &str, excluded: Vec<String>) -> Result<Filter, Fault> {
        let mut filter = Filter { included: Vec::new(), excluded, excluded_by_entry: Vec::new() };
        for key in INCLUDING {
            filter.included.extend(self.fields.names(key)?);
        }
        for key in EXCLUDING {
            for name in self.fields.names(key)?.unwrap_or_default() {
                let own = unqualified(server, &name).map(str::to_owned);
                filter.excluded_by_entry.push([name].into_iter().chain(own).collect());
            }
        }
        Ok(filter)
    }

    fn duration(&mut self, key: &'static str) -> Result<Option<Duration>, Fault> {
        let Some(value) = self.fields.find(key) else { return Ok(None) };
        let written = text(key, value).unwrap_or_default();
        let Some((time, is_guess)) = timeout::read(written, self.origin.counts_milliseconds) else {
            let problem = format!(r#"{key:?} must be a number of seconds above 0, or as in "90s""#);
            return Err(Fault::at(value, problem));
        };
        if is_guess {
            let seconds = time.as_secs_f64();
            let advice = format!(r#"to be sure, write "{written}s" or "{written}ms""#);
            let remark = format!("its {key:?} of {written} is read as {seconds} seconds; {advice}");
            self.remarks.push(Fault::at(value, remark));
        }
        Ok(Some(time))
    }

    /// An unknown key may be a restriction, so the server does not start without it.
    fn check_unread(&mut self) -> Result<(), Fault> {
        for pair in self.fields.unread() {
            let key = pair.name.as_str();
            let is_in = |list: &str| list.split_whitespace().any(|listed| listed == key);
            let is_empty = match &pair.value {
                Value::Array(list) => list.elements.is_empty(),
                Value::Object(object) => object.properties.is_empty(),
                _ => false,
            };
            let is_off =
                SWITCHES.contains(&key) && text(key, &pair.value).is_ok_and(|it| it == "false");
            if is_in(TRANSPORT_KEYS) && !is_empty {
                let remark =
                    format!("its {key:?} has no effect on a server of this kind; remove it");
                self.remarks.push(Fault::at(pair, remark));
            } else if !is_in(TRANSPORT_KEYS) && !is_in(HARMLESS) && !is_off {
                return Err(Fault::unsupported(pair, key, "the server"));
            }
        }
        Ok(())
    }

    fn expand(&mut self, key: &str, value: &'a Value<'a>) -> Result<Expanded, Fault> {
        let written = text(key, value)?;
        if self.origin.is_literal {
            return Ok(Expanded::literal(written));
        }
        self.variables.expand(written).map_err(|problem| Fault::at(value, problem))
    }

    fn path(&mut self, key: &str, value: &'a Value<'a>) -> Result<String, Fault> {
        let path = self.expand(key, value)?.value;
        let home = env::home_dir().filter(|_| !self.origin.is_literal);
        Ok(match (path.strip_prefix('~'), home) {
            (Some(rest), Some(home)) if rest.is_empty() || rest.starts_with(['/', '\\']) => {
                format!("{}{rest}", home.display())
            }
            _ => path,
        })
    }
}

fn is_program_in(list: &str, program: &str) -> bool {
    let name = Path::new(program).file_stem().unwrap_or_default();
    list.split_whitespace().any(|listed| name.eq_ignore_ascii_case(listed))
}

/// `-c`, `-lc` and the like, and PowerShell's `-Command`.
fn takes_script(option: &str) -> bool {
    !option.starts_with("--") && option.ends_with('c') || option.eq_ignore_ascii_case("-command")
}
