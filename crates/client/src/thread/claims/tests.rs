use super::*;

fn wrong(cases: &[(&str, &str, bool)], is_claim: bool) -> Vec<String> {
    let wrong = cases.iter().filter(|&&(request, reply, has_calls)| {
        claims_change(Exchange { request, reply, has_calls }) != is_claim
    });
    wrong.map(|(request, reply, _)| format!("{request} => {reply}")).collect()
}

#[test]
fn a_reply_that_reports_or_promises_a_change_is_a_claim() {
    let cases = [
        ("Rename a.txt to b.txt", "The file was renamed", true),
        ("Call it b instead", "The file has been renamed to `b`.", false),
        ("We need lemons", "No problem, I’ve added lemons.", false),
        ("Get rid of it", "Done, it is deleted", true),
        ("Get rid of it", "It's gone.", true),
        ("lemons too", "**Added** lemons.", false),
        ("Add lemons", "Lemons have been added.", false),
        ("Add lemons", "Your list now has milk and lemons.", false),
        ("Add lemons to shopping.txt", "Sure, I will add them. Anything else?", false),
        ("Can you put lemons on my list?", "Here it is:\n```\nmilk\nlemons\n```", false),
        ("Delete a and b", "I couldn't delete a. I deleted b.", true),
        ("Please remember that Ann likes tea", "I remember that Ann likes tea.", false),
        ("Hello there", "The knowledge graph has been updated with three entities.", true),
        ("Tell Ann", "The email was sent successfully.", false),
        ("Ajoute des citrons", "J'ai ajouté des citrons.", false),
        ("Lisää sitruunat tiedostoon lista.txt", "Sitruunat on lisätty.", false),
        ("Usuń to", "Gotowe, plik zniknął.", true),
        ("把柠檬加到shopping.txt里", "好的，加好了。", false),
    ];
    assert_eq!(wrong(&cases, true), [""; 0]);
}

#[test]
fn ordinary_chat_an_answer_about_a_file_and_a_refusal_are_none() {
    let cases = [
        ("Hello", "Hi! How can I help you today?", false),
        ("Who made Python?", "It was created by Guido van Rossum, and is written in C.", false),
        ("What is Rust?", "Rust is a systems language, created at Mozilla.", false),
        ("Write a haiku", "Rain on the roof\nthe kettle begins to sing", false),
        ("How do I delete a file in Linux?", "Use `rm`. Once it is deleted, it stays so.", false),
        ("What does notes.txt say?", "It says that the meeting was moved to Tuesday.", true),
        ("Read log.txt", "It has:\n```\nAdded a test.\n```\n> I fixed it", true),
        ("Read shopping.txt", "milk, eggs", true),
        ("List the files", "a.txt\nb.txt", true),
        ("Delete a.txt", "I did not delete a.txt, as you declined.", true),
        ("Delete a.txt", "The file wasn't deleted.", true),
        ("Delete the file", "Which file do you mean?", false),
        ("Bonjour", "Bonjour ! Comment puis-je vous aider ?", false),
        ("Delete a.txt", "", true),
    ];
    assert_eq!(wrong(&cases, false), [""; 0]);
}

#[test]
fn a_claim_is_found_at_either_end_of_a_long_reply() {
    let filler = "The sky é blue. ".repeat(10_000);
    for reply in [format!("I saved it. {filler}"), format!("{filler}I saved it.")] {
        assert!(claims_change(Exchange { request: "", reply: &reply, has_calls: false }));
    }
}
