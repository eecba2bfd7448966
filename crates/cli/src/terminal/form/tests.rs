use console::{measure_text_width, strip_ansi_codes};
use serde_json::{Value, json};

use super::*;

fn question(mut more: Value) -> Interrupt {
    let mut question = json!({
        "id": "q", "kind": "elicitation", "message": "Who?", "tool": "pay", "server": "bank",
        "remote": false, "grantable": false, "live": true,
    });
    question.as_object_mut().unwrap().append(more.as_object_mut().unwrap());
    serde_json::from_value(question).unwrap()
}

fn form(fields: Value, required: &[&str]) -> Interrupt {
    let schema = json!({"type": "object", "properties": fields, "required": required});
    question(json!({"responseSchema": schema}))
}

/// What the terminal shows after these lines, and the decision if the last one made it.
fn session(question: &Interrupt, lines: &[&str]) -> (String, Option<Decision>) {
    let (mut form, page) = Form::new(question, 80).unwrap();
    let (mut shown, mut decision) = (format!("{}\n{}", page.text, page.prompt), None);
    for line in lines {
        assert_eq!(decision, None, "the form ended early:\n{shown}");
        shown += line;
        match form.take(line) {
            Step::Show(page) => shown += &format!("\n{}\n{}", page.text, page.prompt),
            Step::Open(url, page) => shown += &format!("\nOPENED {url}\n{}", page.prompt),
            Step::Done(made) => decision = Some(made),
        }
    }
    (strip_ansi_codes(&shown).into_owned(), decision)
}

#[track_caller]
fn assert_sends(question: &Interrupt, lines: &[&str], answer: Value) -> String {
    let (shown, decision) = session(question, lines);
    assert_eq!(decision, Some(Decision::answer(answer)), "{shown}");
    shown
}

#[test]
fn fields_are_asked_in_turn_and_reviewed_before_they_are_sent() {
    let fields = json!({
        "a_name": {"type": "string", "title": "Name", "description": "As on\r\nyour card"},
        "age": {"type": "integer", "minimum": 18, "default": 30},
        "hero": {"oneOf": [{"const": "h1", "title": "Ant"}, {"const": "h2", "title": "Bee"}]},
        "news": {"type": "boolean"},
    });
    let lines = ["", "Ada", "17", "", "2", "", "", "y"];
    let answer = json!({"a_name": "Ada", "age": 30, "hero": "h2"});
    let expected = r#"┌ The server bank asks, during pay
│ Who?
│ Answers are stored, so enter no password. You review them at the end.
│ At any field, type /back, /skip, /review, /decline or /dismiss.
├ 1/4 Name (required)
│ As on
│ your card
Text: 
│ This field needs an answer.
Text: Ada
├ 2/4 age (optional)
│ (at least 18; Enter keeps 30)
Whole number: 17
│ 17 is less than the minimum of 18.
Whole number: 
├ 3/4 hero (optional)
│   [1] Ant
│   [2] Bee
│ (Enter leaves it out)
Pick one: 2
├ 4/4 news (optional)
│ (Enter leaves it out)
[y] yes  [n] no: 
├ Send these answers?
│ 1. Name: "Ada"
│ 2. age: 30
│ 3. hero: Bee ("h2")
│ 4. news: (left out)
[y] send  [1-4] change  [n] decline  [d] dismiss: 
│ Type one of the choices, then Enter.
[y] send  [1-4] change  [n] decline  [d] dismiss: y"#;
    assert_eq!(assert_sends(&form(fields, &["a_name"]), &lines, answer), expected);
}

#[test]
fn each_kind_of_field_refuses_what_does_not_fit_and_takes_what_does() {
    let text = |format: &str| json!({"type": "string", "format": format});
    let pets = json!({"type": "string", "enum": ["p1", "p2"], "enumNames": ["Cats", "Dogs"]});
    let titled =
        json!({"anyOf": [{"const": "t", "title": "Tuna"}, {"const": "s", "title": "Eel"}]});
    let several = json!({"type": "array", "maxItems": 2, "items": {"enum": ["a", "b", "c"]}});
    let time = "2030-12-31T23:59:00Z";
    let cases: [(Value, &[&str], Value); 19] = [
        (json!({"type": "string", "minLength": 2}), &["é", " 007 "], json!("007")),
        (json!({"type": "string"}), &[r#""""#], json!("")),
        (json!({"type": "string"}), &[r#""/back""#], json!("/back")),
        (json!({"type": "string"}), &["/tmp/a"], json!("/tmp/a")),
        (text("email"), &["ada", "ada@example.com"], json!("ada@example.com")),
        (text("uri"), &["example", "https://example.com"], json!("https://example.com")),
        (text("date"), &["2030-02-30", "2030-02-28"], json!("2030-02-28")),
        (text("date-time"), &["2030-12-31", time], json!(time)),
        (json!({"type": "integer"}), &["1.5", "x", "18446744073709551615"], json!(u64::MAX)),
        (json!({"type": "number", "maximum": 3}), &["NaN", "1e999", "1,5", "4", ".5"], json!(0.5)),
        (json!({"type": "boolean"}), &["maybe", "N"], json!(false)),
        (json!({"type": "integer", "default": "x"}), &["", "-1"], json!(-1)),
        (pets, &["0", "3", "dogs"], json!("p2")),
        (json!({"enum": [5, 1, 2]}), &["3", "1"], json!(1)),
        (json!({"enum": ["up", "UP"]}), &["Up", "2"], json!("UP")),
        (several.clone(), &["1,2,3", "1,4", "3, a, 3"], json!(["c", "a"])),
        (several, &["[]"], json!([])),
        (json!({"type": "array", "items": titled}), &["eel,1"], json!(["s", "t"])),
        (json!({"type": "object"}), &["{", "3", r#"{"a": 1}"#], json!({"a": 1})),
    ];
    for (schema, lines, value) in cases {
        let lines = [lines, &["y"]].concat();
        assert_sends(&form(json!({"x": schema}), &["x"]), &lines, json!({"x": value}));
    }
}

#[test]
fn schemas_that_were_made_from_types_are_read_as_plain_fields() {
    let fields = json!({
        "a": {"anyOf": [{"type": "string"}, {"type": "null"}], "default": null},
        "b": {"type": ["boolean", "null"]},
        "c": {"$ref": "#/$defs/Size"},
    });
    let schema = json!({"properties": fields, "$defs": {"Size": {"enum": ["S", "M"]}}});
    let asked = question(json!({"responseSchema": schema}));
    assert_sends(&asked, &["hi", "y", "2", "y"], json!({"a": "hi", "b": true, "c": "M"}));
}

#[test]
fn answers_can_be_changed_or_left_out_and_a_required_one_cannot_be_passed_by() {
    let text = json!({"type": "string"});
    let asked =
        form(json!({"a": text, "b": text, "c": {"type": "string", "default": "C"}}), &["b"]);
    let lines = ["A", "/skip", "B", "/back", "", "/skip", "2", "B2", "y"];
    assert_sends(&asked, &lines, json!({"a": "A", "b": "B2"}));
    let lines = ["/back", "/review", "y", "4", "2", "B", "y"];
    let shown = assert_sends(&asked, &lines, json!({"b": "B", "c": "C"}));
    assert!(shown.contains(r#"This cannot be sent yet: "b" is a required property."#), "{shown}");
}

#[test]
fn a_form_can_be_declined_or_dismissed_at_any_point() {
    let asked = form(json!({"a": {"type": "string"}}), &[]);
    let (declined, dismissed) = (Some(Decision::deny("")), Some(Decision::cancel()));
    assert_eq!(session(&asked, &["/decline"]).1, declined);
    assert_eq!(session(&asked, &["n", "n"]).1, declined);
    assert_eq!(session(&asked, &["/dismiss"]).1, dismissed);
    assert_eq!(session(&asked, &["/cancel"]).1, dismissed);
    assert_eq!(session(&asked, &["d", "d"]).1, dismissed);
}

#[test]
fn a_form_with_no_fields_is_shown_and_a_bare_enter_accepts_nothing() {
    let shown = assert_sends(&form(json!({}), &[]), &["", "yes please", "1", "y"], json!({}));
    let start =
        "┌ The server bank asks, during pay\n│ Who?\n[y] accept  [n] decline  [d] dismiss: ";
    assert!(shown.starts_with(start), "{shown}");
}

#[test]
fn an_agents_question_is_a_form_only_if_it_is_flat_and_it_cannot_be_declined() {
    let asks = |schema: Value| {
        question(json!({"kind": "agent", "tool": null, "server": null, "responseSchema": schema}))
    };
    let flat = asks(json!({"properties": {"n": {"type": "integer"}}}));
    assert!(!assert_sends(&flat, &["3", "n", "y"], json!({"n": 3})).contains("decline"));
    assert_eq!(session(&flat, &["/decline"]).1, Some(Decision::cancel()));

    let nested = json!({"properties": {"n": {"type": "object"}}});
    let invalid = json!({"properties": {"n": {"type": "integer", "minimum": "x"}}});
    for schema in [Value::Null, json!({"type": "string"}), json!({}), nested, invalid] {
        assert!(Form::new(&asks(schema), 80).is_none());
    }
    assert!(Form::new(&question(json!({"kind": "tool-approval"})), 80).is_none());
}

#[test]
fn a_url_is_shown_whole_and_opened_only_on_request() {
    let url = format!("https://bank.example/in?state={}", "x".repeat(300));
    let asked = question(json!({"url": url}));
    let (shown, decision) = session(&asked, &["", "y"]);
    assert!(shown.contains(&format!("\n{url}\n├ The page is on bank.example\n[o]")), "{shown}");
    assert_eq!((shown.contains("OPENED"), decision), (false, Some(Decision::approve())));

    let (shown, decision) = session(&asked, &["o", "n"]);
    assert!(shown.contains(&format!("OPENED {url}\n")));
    assert_eq!(decision, Some(Decision::deny("")));
    assert_eq!(session(&asked, &["d"]).1, Some(Decision::cancel()));
}

#[test]
fn a_url_that_may_mislead_is_pointed_out_and_only_a_web_page_is_opened() {
    let cases = [
        ("https://bаnk.example/", "on xn--bnk-6cd.example\n│ Its name has letters", true),
        ("https://bank.example@other.example/", "on other.example\n│ What stands before", true),
        ("http://bank.example/", "not encrypted", true),
        ("file:///notes.txt", "will not be opened", false),
        ("--help me", "--help⟨SP⟩me\n│ This is not a web address", false),
    ];
    for (url, warning, opens) in cases {
        let (shown, _) = session(&question(json!({"url": url})), &["o"]);
        assert!(shown.contains(warning), "{shown}");
        assert_eq!(shown.contains("OPENED"), opens, "{shown}");
    }
}

#[test]
fn a_servers_text_stays_text_inside_the_margin_at_any_width() {
    let bad = format!("a\r\u{1b}[2K\u{202e}\n[y] send{}{}", " ".repeat(90), "日".repeat(90));
    let field = json!({"title": bad, "description": bad, "enum": [bad], "default": bad});
    let schema = json!({"properties": {&bad: field}});
    let asked = question(json!({"message": bad, "server": bad, "responseSchema": schema}));
    for width in [0, 20, 80] {
        let (mut form, first) = Form::new(&asked, width).unwrap();
        let Step::Show(review) = form.take("") else { panic!("the review comes next") };
        for line in first.text.split('\n').chain(review.text.split('\n')) {
            assert!(!line.contains(['\r', '\u{202e}']) && !line.contains("\u{1b}[2K"), "{line:?}");
            assert!(line.starts_with(['┌', '├', '│']), "{line:?}");
            assert!(measure_text_width(line) <= width.max(4), "{line:?}");
        }
    }
}
