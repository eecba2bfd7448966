//! The policy file: all of it is understood, or none of it is used.

use countersign::{Matcher, Policy, Rule};

use crate::harness::assert_holds;

const TWO_RULES: &str = r#"# Mine
[[rule]]
tool = "write_file"
decision = "allow"
when.path = { under = "notes" }

[[rule]]
tool = "bank/pay"            # server/tool
decision = "deny"
reason = "Over the limit"
when.n = { min = 900, max = 1e6 }
"#;

/// As editors on each system save it.
fn savings(text: &str) -> [String; 4] {
    let crlf = text.replace('\n', "\r\n");
    [format!("\u{feff}{text}"), format!("\u{feff}{crlf}"), crlf, text.to_owned()]
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for text in savings(TWO_RULES) {
        assert_eq!(
            Policy::from_toml(&text).unwrap().rules(),
            [
                r#"rule 1 (line 2), allow write_file when path is under "notes""#,
                "rule 2 (line 7), deny bank/pay when n is at most 1000000.0 and n is at least 900",
            ]
        );
    }
    for text in ["", "\n\n", "# Nothing yet"].into_iter().flat_map(savings) {
        assert_eq!(Policy::from_toml(&text).unwrap().rules(), [""; 0]);
    }
}

#[test]
fn whatever_is_not_understood_is_an_error_at_its_line() {
    let cases = [
        ("[[rules]]\ntool = 'a'\ndecision = 'deny'", 1, "unknown key `rules`"),
        ("[[rule]]\ntool = 'a'\ndecison = 'deny'", 3, "unknown key `decison`"),
        ("[[rule]]\ntool = 'a'\ndecision = 'allow'\nwen.n = { max = 1 }", 4, "unknown key `wen`"),
        ("[[rule]]\ntool = 'a'\ndecision = 'Deny'", 3, "`allow`, `ask`, `deny`"),
        ("[[rule]]\ntool = 'a'", 1, "`decision`"),
        ("[[rule]]\ndecision = 'allow'", 1, "`tool`"),
        ("[[rule]]\ntool = ['a', 'b']\ndecision = 'deny'", 2, "expected a string"),
        ("[[rule]]\ntool = 'a'\ntool = 'b'\ndecision = 'deny'", 3, "duplicate key"),
        ("[[rule]]\ntool = a\ndecision = 'deny'", 2, "quoted"),
        ("[[rule]]\ntool =\ndecision = 'deny'", 2, "quoted"),
        ("[[rule]]\ntool = ''\ndecision = 'deny'", 1, "name a tool"),
        ("[[rule]]\ntool = 'a '\ndecision = 'deny'", 1, "a space at an end"),
        ("[[rule]]\ntool = 'a['\ndecision = 'deny'", 1, "unclosed character class"),
    ];
    for (fault, line, problem) in cases {
        assert_refused(&format!("{TWO_RULES}{fault}\n"), 11 + line, problem);
    }
    assert_refused("\n[rule]\ntool = 'a'\ndecision = 'deny'", 2, "two brackets");
}

#[test]
fn a_condition_that_is_misspelt_or_could_never_hold_is_an_error_at_its_line() {
    let cases = [
        ("{ undr = 'notes' }", "unknown key `undr`; use equals"),
        ("{ min = 1, maximum = 2 }", "unknown key `maximum`"),
        ("{ card = { equals = 1 } }", "a pointer"),
        ("'notes'", "write a table"),
        ("{}", "write a table"),
        ("{ one_of = [] }", "is empty"),
        ("{ one_of = 'a' }", "takes an array"),
        ("{ glob = 1 }", "takes a string"),
        ("{ glob = '{a' }", "unclosed alternate"),
        ("{ under = '../notes' }", "name the folder itself"),
        ("{ min = '900' }", "take a number"),
        ("{ max = nan }", "finite"),
        ("{ min = 2, max = 1 }", "nothing is"),
        ("{ equals = 2030-01-01 }", "in quotes"),
    ];
    for (condition, problem) in cases {
        let rule = format!("[[rule]]\ntool = 'é'\ndecision = 'allow'\n\nwhen.x = {condition}\n");
        assert_refused(&rule, 5, problem);
    }
}

#[test]
fn a_pattern_too_deep_or_too_large_to_compile_is_an_error_and_no_panic() {
    let deep = format!("{}a{}", "{b,".repeat(300), "}".repeat(300));
    let rules = |glob| [Rule::deny(glob), Rule::deny("pay").when("to", Matcher::glob(glob))];
    for rule in [&deep, &"?*".repeat(200_000)].into_iter().flat_map(rules) {
        let error = Policy::new([Rule::allow("look"), rule]).unwrap_err();
        assert!(error.line().is_none() && error.to_string().starts_with("rule 2: "), "{error}");
    }
}

#[track_caller]
fn assert_refused(text: &str, line: usize, problem: &str) {
    for text in savings(text) {
        let error = Policy::from_toml(&text).unwrap_err();
        assert_eq!(error.line(), Some(line), "{error}");
        assert!(error.to_string().starts_with(&format!("line {line}: ")), "{error}");
        assert_holds(&error.to_string(), problem);
    }
}

#[test]
fn a_character_that_cannot_be_seen_makes_no_deny_rule_miss() {
    let policy = |tool: &str, decision: &str, folder: &str| {
        Policy::from_toml(&format!(
            "[[rule]]\ntool = \"{tool}\"\ndecision = '{decision}'\nwhen.path = {{ under = \"{folder}\" }}"
        ))
    };
    for (tool, folder, line) in [("write\u{200b}", "secret", 1), ("write", "secret\u{200b}", 4)] {
        let error = policy(tool, "deny", folder).unwrap_err();
        assert_eq!(error.line(), Some(line));
        assert!(error.to_string().contains("has U+200B"), "{error}");
    }
    for (decision, folder) in
        [("deny", "secret\\u200B"), ("ask", "👩\u{200d}💻"), ("allow", "a\u{a0}b")]
    {
        policy("write", decision, folder).unwrap();
    }
}
