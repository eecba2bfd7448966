//! Goes into the mutated crate, as `crate::switch`. `MUTANT` names the one mutant that is on.
//! Without it, `MUTANT_LOG` gets the number of each that would have changed something.

use std::collections::HashSet;
use std::io::Write;
use std::sync::{LazyLock, Mutex};

pub(crate) fn on(mutant: usize) -> bool {
    static ACTIVE: LazyLock<Option<usize>> =
        LazyLock::new(|| std::env::var("MUTANT").ok()?.parse().ok());
    static SEEN: LazyLock<Mutex<HashSet<usize>>> = LazyLock::new(Mutex::default);
    if let Some(active) = *ACTIVE {
        return active == mutant;
    }
    if SEEN.lock().unwrap().insert(mutant) {
        let log = std::fs::File::options().append(true).open(std::env::var("MUTANT_LOG").unwrap());
        log.unwrap().write_all(format!("{mutant}\n").as_bytes()).unwrap();
    }
    false
}

pub(crate) fn force(mutant: usize, to: bool, value: bool) -> bool {
    if value != to && on(mutant) { to } else { value }
}

/// A comparison whose mutant takes equality the other way.
pub(crate) fn compare<T: PartialOrd>(
    mutant: usize,
    test: fn(&T, &T) -> bool,
    a: &T,
    b: &T,
) -> bool {
    test(a, b) ^ (a == b && on(mutant))
}
