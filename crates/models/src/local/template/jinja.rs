//! Jinja as Python's `transformers` sets it up, since that is what chat templates are written for.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Kwargs, Serde, ValueKind};
use minijinja::{Environment, Error, Value};

use super::python::{self, Json};
use super::refusal;

const NAME: &str = "chat";

/// A compiled template.
pub(in crate::local) struct Jinja(Environment<'static>);

impl Jinja {
    pub(in crate::local) fn new(source: &str, bos: &str, eos: &str) -> Result<Self, Error> {
        let mut environment = Environment::new();
        environment
            .set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        environment
            .set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        environment.set_formatter(|out, _, value| Ok(out.write_str(&python::str(value))?));
        environment.add_filter("string", python::str);
        environment.add_filter("tojson", tojson);
        environment.add_test("iterable", is_collection);
        environment.add_test("sequence", is_collection);
        environment.add_function("raise_exception", raise_exception);
        environment.add_function("strftime_now", strftime_now);
        environment.add_global("bos_token", bos.to_owned());
        environment.add_global("eos_token", eos.to_owned());
        environment.add_template_owned(NAME, without_training_tags(source))?;
        Ok(Self(environment))
    }

    pub(in crate::local) fn render(&self, variables: &serde_json::Value) -> Result<String, Error> {
        self.0.get_template(NAME)?.render(Serde(variables))
    }
}

/// `generation` blocks only mark what a trainer scores, and are not Jinja.
fn without_training_tags(source: &str) -> String {
    let mut source = source.to_owned();
    for start in ["{% ", "{%- "] {
        for (tag, neutral) in [("generation ", "if true "), ("endgeneration ", "endif ")] {
            source = source.replace(&format!("{start}{tag}"), &format!("{start}{neutral}"));
        }
    }
    source
}

/// In Python, a string and a dict are sequences, and `None` cannot be iterated.
fn is_collection(value: &Value) -> bool {
    use ValueKind::{Iterable, Map, Seq, String, Undefined};
    matches!(value.kind(), Undefined | String | Seq | Map | Iterable)
}

/// Python's `json.dumps`. Unlike Jinja's own filter, it escapes nothing for HTML.
fn tojson(value: &Value, options: Kwargs) -> Result<String, Error> {
    let flag = |name| options.get::<Option<bool>>(name).map(Option::unwrap_or_default);
    let mut json = Json::default();
    (json.ensure_ascii, json.sort_keys) = (flag("ensure_ascii")?, flag("sort_keys")?);
    if let Some(width) = options.get::<Option<usize>>("indent")? {
        (json.indent, json.after_item) = (Some(width.min(16)), ",".to_owned());
    }
    if let Some(separators) = options.get::<Option<Vec<String>>>("separators")? {
        [json.after_item, json.after_key] =
            separators.try_into().map_err(|_| refusal("tojson takes two separators"))?;
    }
    json.write(value)
}

fn raise_exception(reason: String) -> Result<String, Error> {
    Err(refusal(reason))
}

fn strftime_now(format: &str) -> Result<String, Error> {
    jiff::fmt::strtime::format(format, jiff::Timestamp::now())
        .map_err(|error| refusal(error.to_string()))
}
