//! The rules of `countersign test`, and that of a baseline.

use super::{Level, Rule, Subject, spec};

const DRIVERS: &str = "spec/drivers.md";

const fn driven(
    id: &'static str,
    spec: &'static str,
    requirement: &'static str,
    fix: &'static str,
) -> Rule {
    Rule { id, level: Level::Error, subject: Subject::Driver, requirement, fix, spec }
}

pub(super) const DRIVEN: &[Rule] = &[
    driven(
        "tool-not-allowed",
        "spec/local-approvals.md",
        "A tool runs only when it may, once, and with the arguments that were allowed.",
        "Start a tool in one place, after its run has ended well and its consent is recorded.",
    ),
    driven(
        "step-unexpected",
        "spec/README.md#steps",
        "After each step, the status, prompts, executions and requests are as the case expects.",
        "See what passed between the test and the driver with `--only CASE --trace`.",
    ),
    driven(
        "reply-misread",
        spec!("basic/processing"),
        "The messages, state, events and errors that reach the application are those of the reply.",
        "See what passed between the test and the driver with `--only CASE --trace`.",
    ),
    Rule {
        level: Level::Warning,
        ..driven(
            "client-warnings",
            spec!("basic/processing"),
            "A client warns of what it drops or translates, and is quiet about a sound stream.",
            "Warn once for each drop, and have the driver report it under `warnings`.",
        )
    },
    driven(
        "client-hung",
        DRIVERS,
        "A driver replies to each line, and its client comes to rest, within the timeout.",
        "Reply without waiting for the command, and flush. On a slow machine, raise `--timeout`.",
    ),
    driven(
        "client-died",
        DRIVERS,
        "A driver runs until its input ends.",
        "See its standard error. An error that the client throws belongs in `errors` or `refused`.",
    ),
    driven(
        "driver-reply",
        DRIVERS,
        "A driver's reply is one JSON object on one line, with only the members that are defined.",
        "Correct the driver, and write its log to standard error.",
    ),
];

pub(super) const BASELINE: &[Rule] = &[Rule {
    id: "baseline-stale",
    level: Level::Error,
    subject: Subject::Baseline,
    requirement: "Every entry of a baseline is a failure that still happens.",
    fix: "Remove the entry, or rewrite the file with `--update-baseline`.",
    spec: "docs/client-tests.md#a-baseline-of-known-failures",
}];
