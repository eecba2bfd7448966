//! Where a grant's condition reads a matcher otherwise than a rule does, and how it keeps one.

use countersign::*;
use serde_json::{Value, json};

use crate::harness::*;

/// Gives the grant with a call that has `first`, and tells for each later value if it runs unasked.
async fn covers<const N: usize>(matcher: Matcher, first: &str, later: [Value; N]) -> [bool; N] {
    let h = Harness::default();
    let chat = h.chat();
    let propose = |value: Value| {
        h.proposes(&[("pay", &json!({"x": value}).to_string())]);
        chat.send("go")
    };
    let turn = propose(first.into()).await.unwrap();
    let scope = Scope::thread().only(Condition::new().when("x", matcher));
    decide(&chat, &turn, 0, Decision::approve().always(scope)).await;

    let mut ran = [false; N];
    for (ran, value) in ran.iter_mut().zip(later) {
        let before = h.ran();
        propose(value).await.unwrap();
        chat.stop().await.unwrap();
        *ran = h.ran() != before;
    }
    ran
}

#[tokio::test(start_paused = true)]
async fn a_folder_does_not_cover_what_is_hidden_in_it() {
    let later = [
        json!("notes/b.txt"),
        json!("notes/.env"),
        json!("notes/a/.git/config"),
        json!(["notes/b.txt", "notes/.env"]),
    ];
    let covered = covers(Matcher::under("notes"), "notes/a", later).await;
    assert_eq!(covered, [true, false, false, false]);
}

#[tokio::test(start_paused = true)]
async fn a_hidden_folder_is_covered_if_the_person_names_it() {
    let later = [json!(".config/b"), json!(".config/.env")];
    assert_eq!(covers(Matcher::under(".config"), ".config/a", later).await, [true, false]);
}

#[tokio::test(start_paused = true)]
async fn a_choice_of_values_covers_each_of_them_and_no_other() {
    let later = [json!("al"), json!("bo"), json!("cy")];
    assert_eq!(covers(Matcher::one_of(["al", "bo"]), "al", later).await, [true, true, false]);
}
