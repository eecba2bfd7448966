use std::io::Write;

use super::*;

fn knowing(headers: &[(&str, &str)]) -> Credentials {
    let credentials = Credentials::default();
    headers.iter().for_each(|(name, value)| credentials.note_request_header(name, value));
    credentials
}

fn saved(credentials: &Credentials, body: &str) -> String {
    let mut masked = Masked::new(credentials, Vec::new());
    masked.write_all(body.as_bytes()).unwrap();
    String::from_utf8(masked.finish().unwrap()).unwrap()
}

#[test]
fn every_way_to_escape_a_credential_gets_the_same_stand_in() {
    let credentials = knowing(&[("X-Key", "a/b~c+\"é😀&%41")]);
    for spelling in [
        r#"a/b~c+\"é😀&%41"#,
        r#"a~1b~0c+\"é😀&%41"#,
        r"a\/b~c\u002B\u0022\u00E9\ud83d\ude00\u0026%41",
        r#"a\\\/b~c+\\\"\\u00e9😀&%41"#,
        r#"a/b~c+\\\"\\u{e9}\\u{1f600}&%41"#,
        "a%2fb%7Ec%2B%22%C3%A9%F0%9F%98%80%26%2541",
        "a~1b~0c%252B%22é😀%26%2541",
        "a&#x2F;b~c&#43;&quot;é😀&amp;%41",
    ] {
        let line = format!(r#"{{"at":"\n{spelling}"}}"#);
        let masked = saved(&credentials, &line);
        let stand_in = masked.strip_prefix(r#"{"at":"\n"#).and_then(|it| it.strip_suffix("\"}"));
        assert!(stand_in.is_some_and(|it| it.bytes().all(|byte| byte == b'*')), "{masked}");
        assert_eq!(credentials.hide(spelling), "*".repeat(spelling.len()));
    }
    let credentials = knowing(&[("X-Key", "a/b~c")]);
    assert_eq!(saved(&credentials, r#"["a/b~c","/a~1b~0c"]"#), r#"["*****","/*****"]"#);
}

#[test]
fn a_credential_is_found_in_base64_and_behind_it() {
    let credentials =
        knowing(&[("X-Key", "open-sesame"), ("Authorization", "Basic bWU6aHVudGVyMg==")]);
    for before in ["", "a", "ab"] {
        let masked = saved(&credentials, &BASE64_STANDARD.encode(format!("{before}open-sesame!")));
        assert!(masked.matches('*').count() >= 13, "{masked}");
    }
    assert_eq!(saved(&credentials, "me with hunter2"), "me with *******");
}

#[test]
fn a_report_shows_no_part_of_a_credential_that_it_cuts() {
    let credentials = knowing(&[("X-Key", "abc/def/ghi/jkl")]);
    assert_eq!(credentials.hide("at /abc~1def~1g…"), "at /***********…");
}

#[test]
fn a_common_value_changes_nothing_but_its_own_words_in_strings() {
    let event =
        r#"data: {"type":"TEXT_MESSAGE_START","role":"user","a":[null,true,4711],"b":"m4711"}"#;
    let words = ["null", "true", "type", "user", "START", "data", "4711", r#""role":"user""#];
    let credentials = knowing(&words.map(|word| ("X-Api-Key", word)));
    assert_eq!(saved(&credentials, event), event);
    assert_eq!(saved(&credentials, r#"{"delta":"[4711]"}"#), r#"{"delta":"[9000]"}"#);
    assert_eq!(saved(&credentials, "401: no key 4711"), "401: no key 9000");
    assert_eq!(saved(&knowing(&[("Key", "47114711")]), r#"{"n":47114711}"#), r#"{"n":90000000}"#);
}

#[test]
fn ids_that_are_credentials_stay_apart() {
    let credentials = knowing(&[("Cookie", "sid=abcdef; session=\"uvwxyz\"; theme=yellow")]);
    let ids = r#"["abcdef","uvwxyz","abcdef","yellow"]"#;
    assert_eq!(saved(&credentials, ids), r#"["******","*****1","******","yellow"]"#);
}

#[test]
fn a_credential_is_masked_wherever_the_reads_split_it_and_protobuf_keeps_its_lengths() {
    let (credentials, long) = (knowing(&[("X-Key", "open/sesame")]), "a".repeat(996));
    for (before, stars) in [("", 11), ("\u{0}\n", 12), (&long, 11)] {
        for cut in 0..=12 {
            let mut masked = Masked::new(&credentials, Vec::new());
            masked.longest_line = 1000;
            let body = [before.as_bytes(), b"open~1sesame\xff"].concat();
            let (start, end) = body.split_at(before.len() + cut);
            [start, end].into_iter().for_each(|read| masked.write_all(read).unwrap());
            let expected = [before.as_bytes(), "*".repeat(stars).as_bytes(), b"\xff"].concat();
            assert_eq!(masked.finish().unwrap(), expected);
        }
    }
}
