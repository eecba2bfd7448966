//! Which replies are taken to claim a change.

use super::{chat, model, words};
use crate::harness::*;

/// Each case is a request and its reply, in a turn that made no call.
async fn assert_corrected(cases: &[(&str, &str)], expected: bool) {
    for (request, reply) in cases {
        let h = Harness::default();
        model(&h, words("m", reply));
        let turn = chat(&h).send(*request).await.unwrap();
        assert_eq!(turn.correction().is_some(), expected, "{request} => {reply}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_claim_needs_no_subject_after_a_short_opening() {
    let claims = ["Added lemons.", "Sure, added lemons.", "No problem, added lemons."];
    assert_corrected(&claims.map(|reply| ("We need lemons", reply)), true).await;
    assert_corrected(&[("What is Rust?", "It is a language, created at Mozilla.")], false).await;
}

#[tokio::test(start_paused = true)]
async fn a_new_state_is_a_claim_if_it_was_asked_for_or_is_a_files() {
    let claims = [
        ("Add lemons", "It now includes lemons."),
        ("We need lemons", "Your list now has lemons."),
    ];
    assert_corrected(&claims, true).await;
    assert_corrected(&[("How big is Lisbon?", "It now has half a million people.")], false).await;
}

#[tokio::test(start_paused = true)]
async fn what_follows_a_negation_or_a_condition_is_not_claimed() {
    let cases = [
        ("Delete a.txt", "No file was deleted."),
        ("Is there an undo?", "If the file is deleted, it stays so."),
    ];
    assert_corrected(&cases, false).await;
}

#[tokio::test(start_paused = true)]
async fn a_past_form_that_only_describes_something_is_no_claim() {
    let cases = [
        ("What is the style of Hamlet?", "It's written in verse."),
        ("What is in notes.txt?", "It holds a list sorted by date."),
    ];
    assert_corrected(&cases, false).await;
}

#[tokio::test(start_paused = true)]
async fn a_number_or_a_missing_space_is_not_taken_for_a_files_name() {
    let poem = "Round and round it goes";
    assert_corrected(&[("Write a haiku in pi.txt", poem)], true).await;
    let cases = [("Write a haiku about 3.14", poem), ("Write a haiku.Thanks", poem)];
    assert_corrected(&cases, false).await;
}

#[tokio::test(start_paused = true)]
async fn a_list_of_things_is_not_taken_for_another_language() {
    let cases = [
        ("Read shopping.txt", "milk, eggs, bread, jalapeños"),
        ("shopping.txt?", "Milk, eggs, bread, butter, jam, tea and rice."),
    ];
    assert_corrected(&cases, false).await;
}

#[tokio::test(start_paused = true)]
async fn a_reply_that_tells_of_a_change_in_another_language_is_a_claim_whatever_the_request_was_in()
{
    let reply =
        "J'ai ajouté des citrons dans shopping.txt, comme vous me l'avez demandé hier soir.";
    assert_corrected(&[("Il faut des citrons", reply), ("We need lemons, please", reply)], true)
        .await;
}
