//! Conditions on one argument.

mod command;
mod narrow;
mod syntax;
mod wide;

use std::cmp::{self, Ordering};
use std::fmt;
use std::mem::discriminant;

use serde_json::{Number, Value};

use super::Permission;
use super::path::{self, Path, caseless};
use command::CommandStart;
use narrow::NarrowGlob;
use wide::WideGlob;

/// A condition on one argument of a call.
///
/// Deny and ask rules read text widely: they ignore letter case, and see `./a` as `a`. They read
/// a value or a folder that has a wildcard, or a value that ends in `/`, as a [glob](Self::glob) too.
#[derive(Debug, Clone)]
pub struct Matcher(Kind);

#[derive(Debug, Clone)]
enum Kind {
    OneOf(Vec<Value>),
    Glob(String),
    Under(String),
    Command(String),
    Min(Value),
    Max(Value),
}

impl Matcher {
    /// The argument is this value.
    pub fn equals(value: impl Into<Value>) -> Self {
        Self::one_of([value])
    }

    /// The argument is one of these values.
    pub fn one_of(values: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self(Kind::OneOf(values.into_iter().map(Into::into).collect()))
    }

    /// The argument is text that fits this glob. In an allow rule, `*` stops at `/` and `**` does
    /// not, and no wildcard stands for `..` or for a shell operator such as `;` or `&`.
    ///
    /// In a deny or ask rule it also covers what it would in `.gitignore`: `.env` is found in every
    /// folder, and a folder covers all that is in it. One that starts with `!`, has several lines,
    /// goes through `..` or has a variable such as `$HOME` is refused.
    pub fn glob(pattern: impl Into<String>) -> Self {
        Self(Kind::Glob(pattern.into()))
    }

    /// The argument is a path to this folder or into it. Only the text is compared, so links are
    /// the tool's concern. A path with `..` cannot be judged, nor can an absolute one against a
    /// relative one.
    pub fn under(folder: impl Into<String>) -> Self {
        Self(Kind::Under(folder.into()))
    }

    /// The argument is a shell command that begins with these whole words, such as `git status`.
    /// Options and relative paths may follow, but no operator, variable, wildcard, `..` or absolute
    /// path, nor an option such as `--output` or `--exec`. It is for allow rules and grants; a deny
    /// or ask rule with it is refused.
    pub fn command(first_words: impl Into<String>) -> Self {
        Self(Kind::Command(first_words.into()))
    }

    /// The argument is this number, or more.
    pub fn min(number: impl Into<Value>) -> Self {
        Self(Kind::Min(number.into()))
    }

    /// The argument is this number, or less.
    pub fn max(number: impl Into<Value>) -> Self {
        Self(Kind::Max(number.into()))
    }

    /// Its key and value in a policy file.
    pub(super) fn written(self) -> (&'static str, Value) {
        match self.0 {
            Kind::OneOf(mut values) if values.len() == 1 => ("equals", values.remove(0)),
            Kind::OneOf(values) => ("one_of", values.into()),
            Kind::Glob(pattern) => ("glob", pattern.into()),
            Kind::Under(folder) => ("under", folder.into()),
            Kind::Command(words) => ("command", words.into()),
            Kind::Min(number) => ("min", number),
            Kind::Max(number) => ("max", number),
        }
    }

    /// Some file systems take `é` and `e` with a combining accent for one name.
    pub(super) fn may_be_respelt_as(&self, value: &Value) -> bool {
        let combines = |c| matches!(c, '\u{300}'..='\u{36f}' | '\u{1100}'..='\u{11ff}' | '\u{3099}' | '\u{309a}');
        let (ours, theirs) = match &self.0 {
            Kind::Glob(text) | Kind::Under(text) => (text.clone(), value.to_string()),
            _ => (self.to_string(), value.to_string()),
        };
        !ours.is_ascii() && !theirs.is_ascii() && (ours + &theirs).contains(combines)
    }

    pub(super) fn excludes(&self, other: &Self) -> bool {
        matches!((&self.0, &other.0), (Kind::Min(Value::Number(min)), Kind::Max(Value::Number(max)))
            if compare(min, max).is_gt())
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::OneOf(values) if values.len() == 1 => values[0].fmt(f),
            Kind::OneOf(values) => write!(f, "one of {}", Value::from(values.clone())),
            Kind::Glob(pattern) => write!(f, "like {pattern:?}"),
            Kind::Under(folder) => write!(f, "under {folder:?}"),
            Kind::Command(words) => write!(f, "{words:?} and any plain words"),
            Kind::Min(number) => write!(f, "at least {number}"),
            Kind::Max(number) => write!(f, "at most {number}"),
        }
    }
}

/// Text can be spelt in many ways, and each rule takes the reading that lets least through.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Narrow,
    Wide,
}

impl Reading {
    pub(super) fn of(permission: Permission) -> Self {
        if permission == Permission::Allow { Self::Narrow } else { Self::Wide }
    }
}

/// A matcher, ready to judge.
#[derive(Debug, Clone)]
pub(super) enum Test {
    OneOf(Vec<Value>, Reading),
    NarrowGlob(NarrowGlob),
    WideGlob(Box<WideGlob>),
    /// A value or a folder, and the globs that it may have been meant as.
    OrGlobs(Box<Test>, Vec<WideGlob>),
    Under(Path, Reading),
    Command(CommandStart),
    /// The argument must not be on this side of the bound.
    Bound(Number, Ordering),
}

impl Test {
    pub(super) fn new(matcher: &Matcher, reading: Reading) -> Result<Self, String> {
        let test = Self::as_written(matcher, reading)?;
        let globs = match (&matcher.0, reading) {
            (Kind::Under(folder), Reading::Wide) => Vec::from_iter(WideGlob::for_folder(folder)?),
            (Kind::OneOf(values), Reading::Wide) => {
                let globs = values.iter().filter_map(Value::as_str).map(WideGlob::for_value);
                globs.filter_map(Result::transpose).collect::<Result<_, _>>()?
            }
            _ => return Ok(test),
        };
        Ok(Self::OrGlobs(Box::new(test), globs))
    }

    fn as_written(matcher: &Matcher, reading: Reading) -> Result<Self, String> {
        Ok(match &matcher.0 {
            Kind::OneOf(values) if values.is_empty() => return Err("`one_of` is empty".into()),
            Kind::OneOf(values) => Self::OneOf(values.clone(), reading),
            Kind::Glob(pattern) if reading == Reading::Narrow => {
                Self::NarrowGlob(NarrowGlob::new(pattern)?)
            }
            Kind::Glob(pattern) => Self::WideGlob(Box::new(WideGlob::new(pattern)?)),
            Kind::Under(folder) => match Path::new(folder, reading) {
                Some(folder) => Self::Under(folder, reading),
                None => return Err("`under` cannot hold \"..\"; name the folder itself".into()),
            },
            Kind::Command(words) => Self::Command(CommandStart::new(words, reading)?),
            Kind::Min(Value::Number(min)) => Self::Bound(min.clone(), Ordering::Less),
            Kind::Max(Value::Number(max)) => Self::Bound(max.clone(), Ordering::Greater),
            Kind::Min(_) | Kind::Max(_) => return Err("`min` and `max` take a number".into()),
        })
    }

    /// The error says why the value cannot be judged, and follows the argument's name.
    pub(super) fn judge(&self, value: &Value) -> Result<bool, &'static str> {
        match (self, value) {
            (Self::OneOf(options, reading), _) => judge_options(options, value, *reading),
            (Self::NarrowGlob(glob), Value::String(text)) => glob.judge(text),
            (Self::Command(start), Value::String(text)) => start.judge(text),
            (Self::WideGlob(glob), Value::String(text)) => glob.judge(text),
            (Self::OrGlobs(test, globs), Value::String(text)) => {
                // A match settles it, and any doubt outweighs a miss.
                let weight = |fit: &Result<bool, _>| fit.map_or(1, |fits| 2 * u8::from(fits));
                let fits = globs.iter().map(|glob| glob.judge(text));
                fits.fold(test.judge(value), |best, fit| cmp::max_by_key(fit, best, weight))
            }
            (Self::OrGlobs(test, _), _) => test.judge(value),
            (Self::Under(folder, reading), Value::String(text)) => {
                Path::new(text, *reading).ok_or(path::CLIMBS)?.is_under(folder)
            }
            (Self::Bound(bound, wrong_side), Value::Number(number)) => {
                Ok(compare(number, bound) != *wrong_side)
            }
            (Self::Bound(..), _) => Err("is not a number"),
            _ => Err("is not text"),
        }
    }

    /// Whether the value may be Windows' other name for a path that passes.
    pub(super) fn may_pass_on_windows(&self, value: &Value) -> bool {
        let may_pass = |opened: String| self.judge(&opened.into()) == Ok(true);
        value.as_str().is_some_and(|text| path::as_on_windows(text).is_none_or(may_pass))
    }
}

fn judge_options(options: &[Value], value: &Value, reading: Reading) -> Result<bool, &'static str> {
    if options.iter().any(|option| same(option, value, reading)) {
        return Ok(true);
    }
    if !options.iter().any(|option| discriminant(option) == discriminant(value)) {
        return Err("is of another type");
    }
    let Some(text) = value.as_str() else { return Ok(false) };
    let path = Path::new(text, reading).ok_or(path::CLIMBS)?;
    let mut rules = options.iter().filter_map(Value::as_str).filter(|_| reading == Reading::Wide);
    if rules.any(|rule| path.starts_elsewhere(rule)) { Err(path::ELSEWHERE) } else { Ok(false) }
}

fn same(a: &Value, b: &Value, reading: Reading) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => compare(a, b).is_eq(),
        (Value::String(a), Value::String(b)) if reading == Reading::Wide => {
            let tidy = |text: &str| Path::new(text.trim(), reading);
            caseless(a) == caseless(b) || tidy(a).is_some_and(|a| Some(a) == tidy(b))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b, reading))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b, reading)))
        }
        _ => a == b,
    }
}

/// Exact, also between a large integer and a float.
fn compare(a: &Number, b: &Number) -> Ordering {
    let float = |number: &Number| number.as_f64().unwrap_or_default();
    let whole = |number: &Number| number.as_i128().unwrap_or(float(number) as i128);
    let roughly = float(a).partial_cmp(&float(b)).unwrap_or(Ordering::Equal);
    roughly.then_with(|| whole(a).cmp(&whole(b)))
}
