//! `--limit NAME=VALUE`.

use std::collections::BTreeMap;

use clap::Args;
use countersign::protocol::{Limit, Limits};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const UNITS: [(&str, usize); 4] = [("KiB", 1 << 10), ("MiB", 1 << 20), ("GiB", 1 << 30), ("", 1)];

#[derive(Args, Clone, Default)]
pub(crate) struct LimitOption {
    #[arg(long = "limit", value_name = "NAME=VALUE", value_parser = parse)]
    #[arg(help = format!("Change a limit, as in state=512MiB. The names are {}", names()))]
    limits: Vec<(Limit, usize)>,
}

impl LimitOption {
    pub(crate) fn limits(&self) -> Limits {
        self.limits.iter().fold(Limits::new(), |limits, &(limit, most)| limits.with(limit, most))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.limits.is_empty()
    }
}

/// A thread stores them by name, so that setting one keeps the others.
impl Serialize for LimitOption {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let named = self.limits.iter().map(|(limit, most)| (limit.name(), most));
        BTreeMap::from_iter(named).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for LimitOption {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = BTreeMap::<String, usize>::deserialize(deserializer)?;
        let known = stored.into_iter().filter_map(|(name, most)| Some((named(&name)?, most)));
        Ok(Self { limits: known.collect() })
    }
}

fn parse(text: &str) -> Result<(Limit, usize), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE, as in state=512MiB")?;
    let limit = named(name.trim()).ok_or_else(|| format!("the limits are {}", names()))?;
    let advice = "write a whole number above 0, alone or with KiB, MiB or GiB";
    Ok((limit, size(value).ok().filter(|most| *most > 0).ok_or(advice)?))
}

pub(crate) fn size(value: &str) -> Result<usize, &'static str> {
    let (number, unit) = value.split_at(value.find(char::is_alphabetic).unwrap_or(value.len()));
    let unit = UNITS.iter().find(|(known, _)| known.eq_ignore_ascii_case(unit));
    let size = unit.zip(number.trim().parse::<usize>().ok());
    let size = size.and_then(|((_, unit), number)| number.checked_mul(*unit));
    size.ok_or("write a whole number, alone or with KiB, MiB or GiB")
}

fn named(name: &str) -> Option<Limit> {
    Limit::ALL.iter().copied().find(|limit| limit.name() == name)
}

fn names() -> String {
    Vec::from_iter(Limit::ALL.iter().map(|limit| limit.name())).join(", ")
}
