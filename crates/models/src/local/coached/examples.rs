//! A made-up conversation that shows the model how to choose. It is about tools that the model
//! does not have, and is read once for each set of tools.

use serde_json::{Value, json};

use super::stand_ins::StandIns;
use crate::local::transcript::{Call, Outcome, Step, Turn};

pub(super) const TOOLS: &str = "\
Functions:
book_table(restaurant: string, guests: integer): Reserve a table at a restaurant.
get_menu(restaurant: string): Get a restaurant's menu.";

/// Each turn, with the stand-in that its words go under.
pub(super) fn turns(stand_ins: &StandIns) -> [(Turn, &'static str); 5] {
    let menu = |name: &str, result, outcome| {
        call("get_menu", json!({ "restaurant": name }), result, outcome)
    };
    let table = json!({ "restaurant": "Kyoto Grill", "guests": 2 });
    let several = vec![
        menu("Kyoto", "Error: unknown name. Try Kyoto Grill.", Outcome::Failed),
        menu("Kyoto Grill", "sushi", Outcome::Done),
        call("book_table", table, "Booked.", Outcome::Done),
    ];
    let one = vec![menu("Luigi's", "pizza, risotto", Outcome::Done)];
    [
        (turn("What do they serve at Luigi's?", one, "Pizza and risotto."), stand_ins.report),
        (turn("What is risotto?", Vec::new(), "A rice dish."), stand_ins.answer),
        (
            turn("Check the menu at Kyoto and get us a table for two.", several, "It is booked."),
            stand_ins.report,
        ),
        (turn("Write a slogan for a restaurant.", Vec::new(), "Come hungry."), stand_ins.chat),
        (turn("Which city is pizza from?", Vec::new(), "Naples."), stand_ins.answer),
    ]
}

fn turn(request: &str, mut steps: Vec<Step>, words: &str) -> Turn {
    steps.push(Step { text: words.to_owned(), ..Step::default() });
    Turn { request: Some(request.to_owned()), steps }
}

fn call(name: &str, arguments: Value, result: &str, outcome: Outcome) -> Step {
    let call = Call {
        denial_reason: None,
        edit: None,
        name: name.to_owned(),
        arguments,
        result: result.to_owned(),
        outcome,
    };
    Step { calls: vec![call], ..Step::default() }
}
