//! A policy file, and its judgement of the call whose arguments are in a comment that starts `#{`.

use std::path::{Component, Path};

use countersign::Permission::{Allow, Ask, Deny};
use countersign::{Authority, Matcher, Permission, Policy, Rule, Tool};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::input::phrase;
use crate::{Target, random};

pub(crate) const TARGET: Target = Target { name: "policy", check, sample, words: &WORDS };

#[rustfmt::skip]
const WORDS: [&str; 40] = [
    "a", "b", "A", "/", "/", "./", ".", "..", "~", "c:", " ", ";", "\\\\", "\\n", "é", "É", "\u{301}",
    "Σ", "ς", "İ", "*", "**", "?", "[a-z]", "[!a]", "[A-z]", "{a,b}", "{", "[", "_",
    "allow", "ask", "deny", "equals", "one_of", "glob", "under", "min", "max", "9007199254740993",
];
const LITERALS: &[&str] = WORDS.split_at(20).0;
const GLOBS: &[&str] = WORDS.split_at(27).0;

fn sample(rng: &mut Rng) -> Vec<u8> {
    let stem = phrase(rng, LITERALS, 3);
    let (text, number) = (phrase(rng, LITERALS, 2), rng.i8(-2..3));
    let other = random::value(rng, 1);
    let mut file = format!("#{{\"s\": \"{stem}{text}\", \"n\": {number}, \"o\": [{other}]}}\n");
    for _ in 0..rng.usize(1..3) {
        let tool = ["pay", "bank/pay", "*", "bank/*", "B*"][rng.usize(..5)];
        let decision = [Allow, Ask, Deny][rng.usize(..3)];
        let condition = match rng.usize(..9) {
            0..4 => format!("s = {{ glob = \"{stem}{}\" }}", phrase(rng, GLOBS, 2) + "*"),
            4 | 5 => format!("s = {{ under = \"{stem}\" }}"),
            6 => format!("s = {{ one_of = [\"{stem}\", 1] }}"),
            7 => format!("n = {{ min = {}, max = 1.5 }}", rng.i8(-2..3)),
            _ => "\"/o/0\" = { equals = { a = [true] } }".to_owned(),
        };
        file +=
            &format!("[[rule]]\ntool = \"{tool}\"\ndecision = \"{decision}\"\nwhen.{condition}\n");
    }
    file.into_bytes()
}

fn check(input: &[u8]) -> bool {
    let text = &*String::from_utf8_lossy(input);
    let policy = match Policy::from_toml(text) {
        Ok(policy) => policy,
        Err(error) => {
            let lines = 1..=text.split('\n').count();
            assert!(error.line().is_some_and(|line| lines.contains(&line)), "{error}");
            return false;
        }
    };
    let unmarked = text.trim_start_matches('\u{feff}');
    if !text.contains('\r') && !text.contains("'''") && !text.contains("\"\"\"") {
        let resaved = format!("\u{feff}{}", unmarked.replace('\n', "\r\n"));
        let from_windows = Policy::from_toml(&resaved);
        assert_eq!(from_windows.map(|policy| policy.rules()), Ok(policy.rules()));
    }
    policy.warnings(&[tool()]);
    policy.outlook(&tool(), &[]);

    let call = text.lines().find_map(|line| line.strip_prefix('#').filter(|c| c.starts_with('{')));
    let Ok(explanation) = policy.explain(&tool(), call.unwrap_or("{}"), &[]) else { return true };
    let (judgement, arguments) = (explanation.judgement, explanation.arguments);
    let file: Value = toml::from_str(unmarked).expect("it was read");
    let rules = file["rule"].as_array().map_or(&[][..], Vec::as_slice);
    assert_eq!(rules.len(), policy.rules().len());
    let strictest = rules.iter().filter_map(|rule| check_rule(rule, &arguments)).max();
    assert_eq!((judgement.by != Authority::Default).then_some(judgement.permission), strictest);
    true
}

fn tool() -> Tool {
    Tool::manual("bank__pay", "Pays", json!({"type": "object"})).from_server("bank", "pay")
}

/// What the rule alone says of the call.
fn check_rule(rule: &Value, arguments: &Value) -> Option<Permission> {
    let (allow, deny) = (alone(rule, Rule::allow), alone(rule, Rule::deny));
    let (allowed, denied) = (judge(&allow, arguments), judge(&deny, arguments));
    assert!(matches!(allowed, None | Some(Allow)) && denied != Some(Allow));
    if allowed.is_some() && deny.is_some() {
        assert_eq!(denied, Some(Deny), "as an allow rule it matches");
        stays_in_its_folder(rule, arguments);
    }
    if denied == Some(Deny) {
        covers_what_is_inside(rule, &deny, arguments);
    }
    match rule["decision"].as_str() {
        Some("allow") => allowed,
        Some("deny") => denied,
        _ => judge(&alone(rule, Rule::ask), arguments),
    }
}

/// A plain name that a glob denies is denied as a folder too.
fn covers_what_is_inside(rule: &Value, deny: &Option<Policy>, arguments: &Value) {
    let is_plain = |text: &&str| !text.is_empty() && text.chars().all(char::is_alphanumeric);
    let only_a_glob = rule["when"]["s"].as_object().is_some_and(|it| it.keys().eq(["glob"]));
    if let Some(name) = arguments["s"].as_str().filter(is_plain).filter(|_| only_a_glob) {
        let mut inside = arguments.clone();
        inside["s"] = format!("{name}/a/b").into();
        assert_eq!(judge(deny, &inside), Some(Deny), "{name} is denied, and what is in it is not");
    }
}

fn stays_in_its_folder(rule: &Value, arguments: &Value) {
    let (Some(folder), Some(path)) = (rule["when"]["s"]["under"].as_str(), arguments["s"].as_str())
    else {
        return;
    };
    let steps = |path| Path::new(path).components().filter(|step| *step != Component::CurDir);
    let (folder, path) = (Vec::from_iter(steps(folder)), Vec::from_iter(steps(path)));
    let inner = path.strip_prefix(&*folder).expect("the path starts with the folder");
    assert!(inner.iter().all(|step| matches!(step, Component::Normal(_))));
}

/// A policy of this one rule, built in code and with another decision.
fn alone(written: &Value, start: fn(String) -> Rule) -> Option<Policy> {
    let mut rule = start(written["tool"].as_str()?.to_owned());
    for (argument, matchers) in written["when"].as_object().into_iter().flatten() {
        for (name, value) in matchers.as_object()? {
            let matcher = match &**name {
                "equals" => Matcher::equals(value.clone()),
                "one_of" => Matcher::one_of(value.as_array()?.clone()),
                "glob" => Matcher::glob(value.as_str()?),
                "under" => Matcher::under(value.as_str()?),
                "min" => Matcher::min(value.clone()),
                "max" => Matcher::max(value.clone()),
                _ => panic!("{name} was accepted as a matcher"),
            };
            rule = rule.when(argument, matcher);
        }
    }
    Policy::new([rule]).ok()
}

fn judge(policy: &Option<Policy>, arguments: &Value) -> Option<Permission> {
    let explanation = policy.as_ref()?.explain(&tool(), &arguments.to_string(), &[]);
    let judgement = explanation.expect("the arguments were accepted before").judgement;
    (judgement.by != Authority::Default).then_some(judgement.permission)
}
