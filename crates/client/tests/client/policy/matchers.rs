//! Each matcher, as an allow rule and as a deny rule read it.

use countersign::Permission::{Allow, Ask, Deny};
use countersign::{Permission, Policy, Rule, Tool};
use serde_json::{Value, json};

/// What an allow rule does to a tool that asks, and what a deny rule does to a free one.
type Fate = (Permission, Permission);
const MATCHES: Fate = (Allow, Deny);
const MISSES: Fate = (Ask, Allow);
const UNJUDGED: Fate = (Ask, Ask);
/// It may be another spelling of a match, so it is not allowed, and it is denied.
const RESEMBLES: Fate = (Ask, Deny);

fn fate(conditions: &str, arguments: &Value) -> Fate {
    let free = Tool::manual("t", "A tool", json!({"type": "object"}));
    let judge = |decision: &str, tool: &Tool| {
        let text = format!("[[rule]]\ntool = 't'\ndecision = '{decision}'\n{conditions}");
        let explained =
            Policy::from_toml(&text).unwrap().explain(tool, &arguments.to_string(), &[]);
        explained.unwrap().judgement.permission
    };
    let denied = judge("deny", &free);
    assert_eq!(judge("ask", &free), denied.min(Ask), "an ask rule reads as a deny rule does");
    (judge("allow", &free.needs_approval()), denied)
}

/// Each case is a list of values for the argument, and the fate of them all.
#[track_caller]
fn check<const N: usize>(matcher: &str, cases: [(Value, Fate); N]) {
    let condition = format!("when.x = {{ {matcher} }}");
    assert_eq!(fate(&condition, &json!({"X": 1})), UNJUDGED, "{matcher} with no argument");
    for (values, expected) in cases {
        for value in values.as_array().unwrap() {
            assert_eq!(fate(&condition, &json!({"x": value})), expected, "{matcher} on {value}");
        }
    }
}

#[test]
fn equals_compares_values_of_one_type() {
    check(
        "equals = 'rent'",
        [
            (json!(["rent"]), MATCHES),
            (json!(["RENT", " rent", "./rent"]), RESEMBLES),
            (json!(["rents", ""]), MISSES),
            (json!([1, null, ["rent"], "a/../rent"]), UNJUDGED),
        ],
    );
    check(
        "equals = 5",
        [(json!([5, 5.0]), MATCHES), (json!([5.5, -5]), MISSES), (json!(["5", true]), UNJUDGED)],
    );
    check(
        "equals = true",
        [(json!([true]), MATCHES), (json!([false]), MISSES), (json!(["true", 1]), UNJUDGED)],
    );
    check(
        "equals = { a = [1] }",
        [
            (json!([{"a": [1.0]}]), MATCHES),
            (json!([{"a": [2]}, {"a": [1, 2]}, {"a": [1], "b": 2}]), MISSES),
        ],
    );
}

#[test]
fn a_file_systems_other_name_for_a_path_does_not_pass_a_deny_rule() {
    let on_windows = if cfg!(windows) { UNJUDGED } else { MISSES };
    for matcher in ["under = 'secrets'", "glob = 'secrets/*'", "equals = 'secrets/a'"] {
        check(
            matcher,
            [
                (json!(["ſecrets/a", "secretſ/a"]), RESEMBLES),
                (json!(["secrets./a", "secrets /a", "secrets:$I30/a", "SECRET~1/a"]), on_windows),
                (json!(["public./a"]), MISSES),
            ],
        );
    }
    check("under = 'οδοσ'", [(json!(["ΟΔΟΣ/a", "οδος/a"]), RESEMBLES)]);
}

#[test]
fn an_absolute_and_a_relative_path_may_be_one_file_under_any_matcher() {
    for matcher in ["under = '/etc'", "glob = '/etc/*'", "equals = '/etc/a'"] {
        check(matcher, [(json!(["etc/a", "a", "~/a"]), UNJUDGED), (json!(["/usr/a"]), MISSES)]);
    }
    for matcher in ["under = 'secrets'", "glob = 'secrets/*'", "one_of = ['b', 'secrets/a']"] {
        check(matcher, [(json!(["/home/secrets/a"]), UNJUDGED), (json!(["public/a"]), MISSES)]);
    }
    for matcher in ["glob = '*.key'", "glob = '**/secrets/*'", "glob = 'rm *'", "equals = 'rent'"] {
        check(matcher, [(json!(["/bin/ls", "a"]), MISSES)]);
    }
}

#[test]
fn a_deny_glob_is_tidied_as_a_path_and_asks_where_a_backslash_may_be_a_separator() {
    let untidy = ["secret//*", "secret/./*", "{./secret,b}/*", "{b/*,./secret/*}"];
    for (globs, fate) in [(&untidy[..], RESEMBLES), (&[r"secret\*", r"secret\\*"], UNJUDGED)] {
        for glob in globs {
            let cases = [(json!(["secret/a"]), fate), (json!(["secrets"]), MISSES)];
            check(&format!("glob = '{glob}'"), cases);
        }
    }
    check("glob = '*/'", [(json!(["a/"]), MATCHES), (json!(["a"]), UNJUDGED)]);
    let escaped = [(json!(["a?b"]), MATCHES), (json!(["a/b"]), UNJUDGED), (json!(["ab"]), MISSES)];
    check(r"glob = '*\?*'", escaped);
}

#[test]
fn only_a_deny_rule_reads_a_folder_or_a_value_as_a_glob() {
    for matcher in ["under = 'notes/*'", "equals = 'notes/*'"] {
        check(matcher, [(json!(["notes/*"]), MATCHES), (json!(["notes/a"]), RESEMBLES)]);
    }
}

#[test]
fn a_deny_rule_that_is_read_both_as_text_and_as_a_glob_asks_if_either_reading_is_in_doubt() {
    check("equals = '?.key'", [(json!(["é.key"]), UNJUDGED), (json!(["ab.key"]), MISSES)]);
    check(
        "one_of = ['*.key', '/etc/a']",
        [(json!(["etc/a"]), UNJUDGED), (json!(["a.key"]), RESEMBLES), (json!(["/usr/a"]), MISSES)],
    );
}

#[test]
fn one_of_takes_any_of_its_values() {
    check(
        "one_of = ['a', 'b', 3]",
        [
            (json!(["a", "b", 3]), MATCHES),
            (json!(["B"]), RESEMBLES),
            (json!(["ab", 4]), MISSES),
            (json!([["a"], null, false]), UNJUDGED),
        ],
    );
}

#[test]
fn min_and_max_are_inclusive_and_exact() {
    check(
        "min = -1, max = 10.5",
        [
            (json!([-1, 0, 10, 10.5]), MATCHES),
            (json!([-1.01, 10.51, 11, u64::MAX, i64::MIN, 1e300]), MISSES),
            (json!(["5", null, [5], true]), UNJUDGED),
        ],
    );
    check(
        "max = 9007199254740992",
        [
            (json!([9_007_199_254_740_992_u64]), MATCHES),
            (json!([9_007_199_254_740_993_u64]), MISSES),
        ],
    );
}

#[test]
fn under_compares_the_components_of_a_path() {
    check(
        "under = 'notes/'",
        [
            (json!(["notes", "notes/a", "./notes//b/c", "notes/..a"]), MATCHES),
            (json!(["Notes/a", "NOTES"]), RESEMBLES),
            (json!(["notes2/a", "notes.txt", "a/notes/b", ""]), MISSES),
            (json!(["notes/../a", "a/../notes/b", "notes/..", r"notes\..\a"]), UNJUDGED),
            (json!(["/notes/a", "~/notes/a", r"C:\notes\a", 3, ["notes/a"]]), UNJUDGED),
        ],
    );
    check(
        "under = '/srv/été'",
        [
            (json!(["/srv/été/a", "//srv/./été"]), MATCHES),
            (json!(["/srv/ÉTÉ/a"]), RESEMBLES),
            (json!(["/srv", "/srv/étés"]), MISSES),
            (json!(["srv/été/a", "été/a"]), UNJUDGED),
        ],
    );
    check(
        "under = '.'",
        [(json!(["a/b"]), MATCHES), (json!(["/a", r"\a", "~", "../a"]), UNJUDGED)],
    );
}

#[test]
fn a_glob_that_allows_stays_within_a_folder_and_one_that_denies_does_not() {
    check(
        "glob = 'notes/*.md'",
        [
            (json!(["notes/a.md", "notes/é b.md"]), MATCHES),
            (json!(["notes/b/a.md", "notes/A.MD", "./notes/a.md", "notes/a\nb.md"]), RESEMBLES),
            (json!(["notes/a.txt", "my-notes/a.md"]), MISSES),
            (json!(["a/../notes/a.md", 3]), UNJUDGED),
        ],
    );
    check(
        "glob = 'notes/**'",
        [(json!(["notes/a/b"]), MATCHES), (json!(["notes/../a"]), RESEMBLES)],
    );
}

#[test]
fn a_letter_outside_ascii_does_not_slip_past_a_wildcard_for_one_character() {
    for matcher in ["glob = '?.key'", "glob = '[!b].key'"] {
        check(
            matcher,
            [
                (json!(["a.key"]), MATCHES),
                (json!(["ab.key"]), MISSES),
                (json!(["é.key"]), UNJUDGED),
            ],
        );
    }
}

#[test]
fn a_wildcard_allows_no_second_command() {
    let more = ["&& make", "; make", "| sh", "$(make)", "`make`", "> a", "\nmake", "../a"];
    check(
        "glob = 'git status*'",
        [
            (json!(["git status", "git status -s"]), MATCHES),
            (json!(more.map(|more| format!("git status {more}"))), RESEMBLES),
            (json!(["git push"]), MISSES),
        ],
    );
}

#[test]
fn all_conditions_must_hold_and_a_pointer_reaches_a_nested_argument() {
    let conditions = "when.to = { equals = 'al' }\nwhen.'/cards/0/n' = { max = 5 }";
    let cases = [
        (json!({"to": "al", "cards": [{"n": 5}]}), MATCHES),
        (json!({"to": "al", "cards": [{"n": 6}]}), MISSES),
        (json!({"to": "bo", "cards": [{"n": 5}]}), MISSES),
        (json!({"to": "bo"}), MISSES),
        (json!({"to": "al", "cards": []}), UNJUDGED),
    ];
    for (arguments, expected) in cases {
        assert_eq!(fate(conditions, &arguments), expected, "{arguments}");
    }
}

#[test]
fn ignoring_letter_case_never_makes_a_deny_rule_miss_what_it_spells() {
    check("glob = '*[!a-z]*'", [(json!(["A", "a1"]), MATCHES), (json!(["ab"]), MISSES)]);
    check("glob = '[A-z]'", [(json!(["_"]), MATCHES)]);
    check("glob = 'ΟΔΟΣ*'", [(json!(["ΟΔΟΣΑ"]), MATCHES), (json!(["οδοσα"]), RESEMBLES)]);

    let policy = Policy::new([Rule::deny("[!a-z]*")]).unwrap();
    let tool = Tool::manual("Wipe", "A tool", json!({"type": "object"}));
    assert_eq!(policy.explain(&tool, "{}", &[]).unwrap().judgement.permission, Deny);
}

#[test]
fn a_deny_rule_sees_through_backslashes_doubled_slashes_and_the_case_of_a_path_that_climbs() {
    let off_windows = if cfg!(windows) { MATCHES } else { RESEMBLES };
    check("under = 'notes'", [(json!([r"notes\a"]), off_windows)]);
    check("glob = '/etc/*'", [(json!(["//etc/./a"]), RESEMBLES), (json!(["/usr/a"]), MISSES)]);
    check("glob = 'notes/**'", [(json!(["NOTES/../a"]), RESEMBLES)]);
    check("equals = '../a'", [(json!(["../A"]), RESEMBLES)]);
}

#[test]
fn a_wildcard_allows_no_word_that_climbs_and_can_be_escaped() {
    check("glob = 'cat */*'", [(json!(["cat a/b"]), MATCHES), (json!(["cat ../b"]), RESEMBLES)]);
    check(r"glob = 'a\*'", [(json!(["a*"]), MATCHES), (json!(["ab"]), MISSES)]);
}

#[test]
fn bounds_on_different_arguments_do_not_contradict_each_other() {
    assert_eq!(
        fate("when.a = { min = 2 }\nwhen.b = { max = 1 }", &json!({"a": 2, "b": 1})),
        MATCHES
    );
}

#[test]
fn a_leading_backslash_is_the_root_for_an_allow_rule_only_on_windows() {
    let fate = if cfg!(windows) { MATCHES } else { RESEMBLES };
    check("under = '/'", [(json!([r"\a", r"\/a"]), fate), (json!(["/a"]), MATCHES)]);
}
