//! Globs as people write them: `.gitignore` lines in deny rules, and commands in allow rules.

use countersign::Permission::{Allow, Ask, Deny};
use countersign::{Matcher, Permission, Policy, Rule, Tool};
use serde_json::json;

use crate::harness::assert_holds;

fn tool() -> Tool {
    Tool::manual("t", "A tool", json!({"type": "object"}))
}

fn judge(rule: Rule, tool: &Tool, text: &str) -> Permission {
    let explained =
        Policy::new([rule]).unwrap().explain(tool, &json!({"x": text}).to_string(), &[]);
    explained.unwrap().judgement.permission
}

#[track_caller]
fn assert_covers(matcher: Matcher, covered: &[&str], missed: &[&str]) {
    let judge = |rule: Rule, text| judge(rule.when("x", matcher.clone()), &tool(), text);
    for text in covered {
        let fate = (judge(Rule::deny("t"), text), judge(Rule::ask("t"), text));
        assert_eq!(fate, (Deny, Ask), "{matcher} on {text}");
    }
    for text in missed {
        assert_eq!(judge(Rule::deny("t"), text), Allow, "{matcher} on {text}");
    }
}

#[track_caller]
fn assert_allows(glob: &str, allowed: &[&str], asked: &[&str]) {
    let rule = Rule::allow("t").when("x", Matcher::glob(glob));
    for (texts, expected) in [(allowed, Allow), (asked, Ask)] {
        for text in texts {
            let fate = judge(rule.clone(), &tool().needs_approval(), text);
            assert_eq!(fate, expected, "{glob} on {text}");
        }
    }
}

#[test]
fn a_rule_that_names_a_folder_covers_all_that_is_in_it() {
    let globs = ["secret", "secret/", "secret/*", "secret/**", "./secret/", "secret/ ", "secret\n"];
    let more = ["{secret/,b}", "{b,{c,secret}}/", "secret{,.bak}", "sec?et", "[[:lower:]]ecret/"];
    let folders = ["secret/*", "secret/**", r"secret\*", "{secret,b}", "secret "];
    let values = ["secret/", "secret/*", "secret/**"];
    let matchers = (globs.into_iter().chain(more).map(Matcher::glob))
        .chain(folders.map(Matcher::under))
        .chain(values.map(|value| Matcher::one_of(["b", value])));
    for matcher in matchers {
        assert_covers(
            matcher,
            &["secret", "secret/a", "secret/a/b/c", "./Secret//a", r"secret\a"],
            &["secrets/a", "notes/a", "my-secret/a", "secret.txt"],
        );
    }
    assert_covers(Matcher::glob("a/secret"), &["a/secret/b"], &["a/secrets/b", "b/a/secret"]);
    assert_covers(Matcher::glob("/etc"), &["/etc/a"], &["/usr/etc/a"]);
    assert_covers(Matcher::glob("/*/a"), &["/b/a/c"], &["/a"]);
    assert_covers(Matcher::glob("[a]/b"), &["a/b/c"], &["c/a/b"]);
    assert_covers(Matcher::glob("~"), &["~", "~/a"], &["a"]);
    assert_covers(Matcher::glob("."), &["a", "a/b"], &[]);
    assert_covers(Matcher::under("*"), &["a", "a/b"], &[]);
}

#[test]
fn a_name_is_found_in_every_folder() {
    for glob in [".env", "*/.env", "**/.env", "*/*/.env", "{.env,b}", "{b,*/.env}", "*/{b,.env}"] {
        assert_covers(
            Matcher::glob(glob),
            &[".env", "app/.env", "a/b/.ENV", "/srv/.env", "~/.env", "app/.env/bin/python"],
            &[".environment", "app/.environment", "app.env", "notes/a"],
        );
    }
    assert_covers(Matcher::glob("secret/"), &["app/secret/a"], &["app/secrets/a"]);
    assert_covers(Matcher::glob("id_*"), &[".ssh/id_rsa"], &["notes/valid_a"]);
    assert_covers(Matcher::glob("[!a-z]*.key"), &["a/B.key/c"], &["b.key"]);
    assert_covers(Matcher::glob("a,b"), &["c/a,b"], &["a", "b"]);
    assert_covers(Matcher::glob("{a,b},c"), &["d/a,c", "d/b,c"], &["a", "c"]);
    assert_covers(Matcher::under("*/secret"), &["secret/a", "b/secret/a"], &["secrets/a"]);
    assert_covers(Matcher::equals("*.key"), &["a.key", "b/a.key"], &["a.keys"]);
}

#[test]
fn a_space_at_an_end_counts_only_if_it_is_escaped() {
    assert_covers(Matcher::glob(".env"), &["app/.env ", " .env/a"], &["app/.env a", "app/a "]);
    assert_covers(Matcher::glob("* "), &["a", "a/b"], &[]);
    assert_covers(Matcher::glob(r"a\ "), &["a ", "a /b", "b/a "], &["a", "b/a"]);
}

#[test]
fn a_deny_glob_also_covers_text_that_is_no_path() {
    assert_covers(Matcher::glob("rm *"), &["RM\na"], &["rmdir a"]);
    assert_covers(Matcher::glob("a[A-z]b"), &[r"a\b"], &["a-b"]);
    assert_covers(Matcher::glob(""), &[""], &["a", "/a"]);
    assert_covers(Matcher::glob("{a,}"), &["a"], &["b"]);
}

#[test]
fn what_only_resembles_a_glob_or_a_variable_is_mere_text() {
    for text in ["!a*", "a*\nb", "$HOME", "$1/a", "$A.txt/b", "a/$Id"] {
        assert_covers(Matcher::equals(text), &[text], &["a", "!ab"]);
    }
}

#[test]
fn a_glob_may_have_1024_alternatives_and_more_if_it_need_not_be_expanded() {
    assert_covers(Matcher::glob("{a,b}".repeat(10)), &["c/ababababab"], &[]);
    assert_allows(&"{a,b}".repeat(11), &["abababababa"], &["ab"]);
}

#[test]
fn wildcards_alone_and_plain_values_cover_no_more_than_they_say() {
    assert_covers(Matcher::glob("*/*"), &["a/b", "a/b/c"], &["a"]);
    assert_covers(Matcher::glob("a/*/*"), &["a/b/c"], &["a", "b/c"]);
    assert_covers(Matcher::equals("*"), &["*"], &["a"]);
    assert_covers(Matcher::equals("/"), &["/"], &["/a"]);
    assert_covers(Matcher::equals("a["), &["a["], &["a"]);
    assert_covers(Matcher::equals("rent"), &["rent"], &["rent/a", "a/rent"]);
    assert_covers(Matcher::under("app/[id]"), &["app/[id]/a"], &["app/b"]);
    assert_covers(Matcher::under("routes/$id"), &["routes/$id/a"], &["routes/a"]);
    assert_covers(Matcher::glob("../*"), &["../a"], &["a"]);
    assert_covers(Matcher::glob(r"\!a"), &["!a"], &["a"]);
    assert_covers(Matcher::glob("*[\n]*"), &["a\nb"], &["a b"]);
    assert_covers(Matcher::glob("[$]HOME/*"), &["$HOME/a"], &["a"]);
}

#[test]
fn a_path_from_another_place_asks_in_braces_and_behind_a_wildcard_too() {
    for (glob, text) in [
        ("{/etc/*,b}", "etc/a"),
        ("{a/secret,b}", "/work/a/secret"),
        ("sec*/a", "/work/secret/a"),
        ("/secret/", "secret/a"),
        ("a/secret", "/a/secret"),
        (".", "/a"),
        ("./", "/a"),
        (r"a\secret", "a/secret/b"),
    ] {
        assert_eq!(
            judge(Rule::deny("t").when("x", Matcher::glob(glob)), &tool(), text),
            Ask,
            "{glob}"
        );
    }
}

#[test]
fn a_rule_that_would_cover_nothing_is_refused() {
    let too_many = "{a,b}".repeat(11);
    let too_long = "{a,b}".repeat(10) + &"c".repeat(1024);
    let long_start = "c".repeat(1100) + &"{a,b}".repeat(10);
    let long_branch = format!("{}{{c,{}}}", "{a,b}".repeat(9), "d".repeat(2200));
    for (matcher, problem) in [
        (Matcher::glob("!notes/*"), "no exceptions"),
        (Matcher::glob("{a,!b}"), "no exceptions"),
        (Matcher::glob(".env\nsecret/"), "one line"),
        (Matcher::glob("{.env,\nsecret/}"), "one line"),
        (Matcher::glob("a/../secret/*"), "name its folder itself"),
        (Matcher::glob("{b,../work/secret}"), "name its folder itself"),
        (Matcher::glob("$HOME/.ssh/*"), "$HOME is not expanded"),
        (Matcher::glob("{b,${HOME}/.ssh}"), "is not expanded"),
        (Matcher::glob("/home/$USER/.ssh"), "$USER is not expanded"),
        (Matcher::glob("$home/.ssh"), "$home is not expanded"),
        (Matcher::glob("/mnt/$DISK_2"), "$DISK_2 is not expanded"),
        (Matcher::glob(too_many), "several rules"),
        (Matcher::glob(too_long), "several rules"),
        (Matcher::glob("{a,b,c}".repeat(7)), "several rules"),
        (Matcher::glob(long_start), "several rules"),
        (Matcher::glob(long_branch), "several rules"),
        (Matcher::under("$HOME"), "$HOME is not expanded"),
        (Matcher::under(r"%USERPROFILE%\.ssh"), "is not expanded"),
        (Matcher::under("!notes"), "one folder"),
        (Matcher::under("a\nb"), "one folder"),
        (Matcher::equals("$HOME/.netrc"), "$HOME is not expanded"),
    ] {
        for rule in [Rule::deny("t"), Rule::ask("t")] {
            let refusal = Policy::new([rule.when("x", matcher.clone())]).err();
            assert_holds(&refusal.unwrap_or_else(|| panic!("{matcher}")).to_string(), problem);
        }
    }
    for tool in ["!look", "pay, wipe", "pay|wipe", "pay\nwipe"] {
        for rule in [Rule::deny(tool), Rule::allow(tool)] {
            assert_holds(&Policy::new([rule]).unwrap_err().to_string(), "write {a,b}");
        }
    }
    let unclosed = Policy::new([Rule::allow("t").when("x", Matcher::glob("a**{b"))]);
    assert_holds(&unclosed.unwrap_err().to_string(), "a**{b");
}

#[test]
fn a_deny_rule_for_a_server_covers_its_tools() {
    let pay = tool().from_server("bank", "pay");
    for name in ["bank", "Bank/", "{bank,shop}", "mcp__bank", "mcp__bank__*", "*/*"] {
        assert_eq!(judge(Rule::deny(name), &pay, ""), Deny, "{name}");
    }
    for name in ["ban", "banks", "m*"] {
        assert_eq!(judge(Rule::deny(name), &pay, ""), Allow, "{name}");
    }
    assert_eq!(judge(Rule::allow("bank"), &pay.needs_approval(), ""), Ask);
    assert_eq!(["*/t", "*/*"].map(|name| judge(Rule::deny(name), &tool(), "")), [Deny, Allow]);
}

/// Trying each of its folders in turn would take hours.
#[test]
fn a_very_deep_path_is_judged_in_one_pass() {
    let deep = "a/".repeat(200_000);
    for glob in [".env", "*/a/*/.env", "**/a/**/{.env,b}/"] {
        assert_covers(Matcher::glob(glob), &[&format!("{deep}.env/c")], &[&deep]);
    }
    assert_allows("cat **.md", &[&format!("cat {deep}b.md")], &[&format!("cat {deep}")]);
}

#[test]
fn two_stars_allow_a_slash_wherever_they_stand() {
    assert_allows("git log **", &["git log -1", "git log src/main.rs", "git log /a/b/"], &["git"]);
    assert_allows("notes/**.md", &["notes/a.md", "notes/a/b.md"], &["notes.md", "b/a.md"]);
    assert_allows("{cat,ls} **/a", &["cat b/c/a", "ls /a"], &["cat a"]);
    assert_allows("a/**/b", &["a/b", "a/c/d/b"], &["ab", "a/cb"]);
    assert_allows("{**/a,b**}", &["a", "c/d/a", "b/c"], &["ca"]);
    assert_allows("**/a", &["a", "c/d/a"], &["ca"]);
    assert_allows("{b,**/a}", &["a", "c/d/a"], &["ca"]);
    assert_allows("{b**/a,c}", &["bc/d/a"], &["ba"]);
    assert_allows("b,**/a", &["b,c/d/a"], &["b,a"]);
    assert_allows("{b,c},**/a", &["b,c/d/a"], &["b,a"]);
    assert_allows("[a]**", &["ab/c"], &["b/c"]);
    assert_allows(r"a\**", &["a*b"], &["a*b/c"]);
    assert_allows("git log *", &["git log a"], &["git log src/main.rs"]);
}

#[test]
fn stars_in_a_class_are_mere_members() {
    for glob in ["a[**]", "a[]**]", "a[bcd**]", "a[[:digit:]**]"] {
        assert_allows(glob, &["a*"], &["a,", "a/b", "az"]);
    }
    for glob in ["a[!]**]", "a[^]**]"] {
        assert_allows(glob, &["a,"], &["a*", "a]"]);
    }
}

#[test]
fn two_stars_allow_no_climbing_and_no_second_command() {
    let climbs = ["..", "../a", "a/../b", "a/.. b", "--output=../x", "-o../x", "-C..", "'../a'"];
    let hidden = [r#".""./a"#, r".\./a", r"--output=..\x", "{..,a}/b", "{,}..", "a:../b", "a../b"];
    let operators = ["a; rm b", "a/b && c", "$(a)", "> a/b", "a\nb"];
    for more in climbs.iter().chain(&hidden).chain(&operators) {
        assert_allows("git log **", &[], &[&format!("git log {more}")]);
    }
    for more in
        ["a..b", "origin/a..origin/b", "a...b", "HEAD~2..", "HEAD^..", "a_..", "./...", "a/..b"]
    {
        assert_allows("git log **", &[&format!("git log {more}")], &[]);
    }
}

#[test]
fn a_path_that_climbs_is_not_allowed_even_if_it_is_spelt_out() {
    assert_allows("a/../*", &[], &["a/../b"]);
    assert_allows("cat ../*", &[], &["cat ../a"]);
}

#[test]
fn a_wildcard_spells_out_no_operator_and_no_climb() {
    assert_allows("ls [!;]*", &["ls a"], &["ls a; rm b"]);
    assert_allows("ls [a;]*", &["ls a"], &["ls a; rm b"]);
    assert_allows("git log **..**", &["git log a..b"], &["git log --output=../x a..b"]);
    assert_allows("git log ** v[0-9]..", &["git log -1 v1.."], &["git log -C.. v1.."]);
}

#[test]
fn an_allow_rule_says_which_hazard_made_it_miss() {
    let policy = Policy::new([Rule::allow("t").when("x", Matcher::glob("ls *"))]).unwrap();
    for (text, why) in [("ls ..", "has \"..\" in it"), ("ls a; b", "has a shell operator")] {
        let explained = policy.explain(&tool(), &json!({"x": text}).to_string(), &[]);
        assert_holds(&explained.unwrap().rules[0], why);
    }
}

#[test]
fn what_one_alternative_spells_out_is_not_allowed_in_another() {
    assert_allows("{cd ..,ls **}", &["cd ..", "ls a/b"], &["ls .."]);
    assert_allows("{ls | wc,cat *}", &["ls | wc", "cat a"], &["cat a | sh"]);
}
