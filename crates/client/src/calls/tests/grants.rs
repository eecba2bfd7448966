//! What the person was told that their grants cover, known without the code under test.

use fastrand::Rng;
use serde_json::Value;

use crate::{Condition, Matcher, Scope};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    Any,
    Exact,
    /// An `n` of at most this.
    AtMost(u64),
}

impl Reach {
    const ALL: [Self; 4] = [Self::Any, Self::Exact, Self::AtMost(1), Self::AtMost(2)];

    pub(super) fn choose(rng: &mut Rng) -> Self {
        rng.choice(Self::ALL).unwrap()
    }

    pub(super) fn of(scope: &Scope) -> Self {
        Self::ALL.into_iter().find(|reach| reach.scope() == *scope).unwrap()
    }

    pub(super) fn scope(self) -> Scope {
        match self {
            Self::Any => Scope::thread(),
            Self::Exact => Scope::everywhere().exact_arguments(),
            Self::AtMost(n) => {
                Scope::everywhere().only(Condition::new().when("n", Matcher::max(n)))
            }
        }
    }
}

#[derive(Clone)]
pub(super) struct Promised {
    pub(super) tool: String,
    pub(super) reach: Reach,
    pub(super) arguments: Value,
    /// The call whose approval it came with, unless it was given in another thread.
    pub(super) call: Option<usize>,
}

impl Promised {
    pub(super) fn covers(&self, tool: &str, arguments: &Value) -> bool {
        self.tool == tool
            && match self.reach {
                Reach::Any => true,
                Reach::Exact => self.arguments == *arguments,
                Reach::AtMost(most) => arguments["n"].as_u64().is_some_and(|n| n <= most),
            }
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        self.reach == other.reach && other.covers(&self.tool, &self.arguments)
    }
}
