//! A tool's own questions: live ones, and those that pause its call.

mod several;

use std::time::Duration;

use countersign::Outcome::{Done, Failed, Unknown};
use countersign::*;
use serde_json::{Value, json};

use crate::clock::let_pass;
use crate::harness::*;

const PAY: (&str, &str) = ("pay", r#"{"n":5}"#);

fn form() -> Inquiry {
    let fields = json!({"payee": {"type": "string"}, "on": {"type": "string", "format": "date"}});
    Inquiry::form(
        "To whom?",
        json!({"type": "object", "properties": fields, "required": ["payee"]}),
    )
}

fn page() -> Inquiry {
    Inquiry::url("Sign in", "https://bank.example/in")
}

/// A free tool with a timeout of two seconds.
fn pay<F>(run: impl Fn(Value, ToolContext) -> F + Send + Sync + 'static) -> Tool
where
    F: Future<Output = Result<&'static str, BoxError>> + Send + 'static,
{
    let tool = Tool::from_schema("pay", "Pay", json!({"type": "object"}), run);
    tool.from_server("bank", "pay").timeout(Duration::from_secs(2))
}

/// Asks, records the reply, and then works for as many seconds as `work` says.
fn asking(h: &Harness, inquiry: Inquiry) -> Tool {
    let h = h.clone();
    pay(move |arguments, context| {
        let (h, inquiry) = (h.clone(), inquiry.clone());
        async move {
            h.record(json!(context.ask(inquiry).await));
            let_pass(arguments["work"].as_u64().unwrap_or(0)).await;
            Ok("paid")
        }
    })
}

/// Pauses with these questions so many times, and records what it is given each time.
fn pausing(h: &Harness, pauses: u64, inquiries: Vec<Inquiry>) -> Tool {
    let h = h.clone();
    pay(move |arguments, context| {
        let round = context.resumed.as_ref().map_or(0, |it| it.state.as_u64().unwrap());
        h.record(json!([arguments, context.resumed.map(|it| it.replies)]));
        let pause = InputRequired::new(json!(round + 1), inquiries.clone());
        async move { if round < pauses { Err(pause.into()) } else { Ok("paid") } }
    })
}

fn chat(h: &Harness, tool: Tool) -> ChatClient {
    h.spawn(h.builder().tool(tool))
}

#[tokio::test(start_paused = true)]
async fn approving_a_call_does_not_answer_its_question_and_the_model_never_sees_the_answer() {
    let h = Harness::default();
    let chat = chat(h.proposes(&[PAY]), asking(&h, form()).needs_approval());
    let turn = decide(&chat, &chat.send("pay").await.unwrap(), 0, Decision::approve()).await;
    let question = asked(&turn);
    assert_eq!((turn.status(), question.kind()), (&Status::Waiting, InterruptKind::Elicitation));
    assert_eq!((question.message(), question.server()), ("To whom?", Some("bank")));
    assert!(question.is_live() && !question.is_grantable());

    let fit = Decision::answer(json!({"payee": "Zebedee"}));
    for unfit in [
        Decision::approve(),
        Decision::answer(json!({"payee": 3})),
        Decision::answer(json!({"payee": "a", "on": "2030-02-30"})),
        Decision::answer_json(r#"{"payee": "a", "payee": "b"}"#),
        Decision::edit(json!({"payee": "a"})),
        fit.clone().always(Scope::thread()),
    ] {
        assert_eq!(
            chat.resolve(question.id(), unfit).await.unwrap_err().code(),
            "invalid-decision"
        );
    }
    assert_eq!(outcomes(&decide(&chat, &turn, 0, fit).await), [Done]);
    assert_eq!(h.ran(), json!([{"accepted": {"payee": "Zebedee"}}]));
    assert!(!json!(h.input()).to_string().contains("Zebedee"));
    assert_eq!(json!([h.stored().await.audit()[0].shown[1].reply]), h.ran());
}

#[tokio::test(start_paused = true)]
async fn a_visit_is_accepted_declined_or_dismissed_and_takes_no_value() {
    for (decision, reply) in [
        (Decision::approve(), Reply::Accepted(Value::Null)),
        (Decision::deny("no"), Reply::Declined),
        (Decision::cancel(), Reply::Dismissed),
    ] {
        let h = Harness::default();
        let chat = chat(h.proposes(&[PAY]), asking(&h, page()));
        let turn = chat.send("pay").await.unwrap();
        assert_eq!(asked(&turn).url(), Some("https://bank.example/in"));
        chat.resolve(asked(&turn).id(), Decision::answer(json!({}))).await.unwrap_err();
        assert_eq!(outcomes(&decide(&chat, &turn, 0, decision).await), [Done]);
        assert_eq!(h.ran(), json!([reply]));
    }
}

#[tokio::test(start_paused = true)]
async fn the_timeout_stands_still_while_the_person_thinks_and_then_runs_on() {
    for (arguments, outcome) in [(r#"{"work":1}"#, Done), (r#"{"work":3}"#, Unknown)] {
        let h = Harness::default();
        let chat = chat(h.proposes(&[("pay", arguments)]), asking(&h, page()));
        let turn = chat.send("pay").await.unwrap();
        let_pass(5).await;
        assert_eq!(outcomes(&decide(&chat, &turn, 0, Decision::approve()).await), [outcome]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_live_question_is_answered_from_elsewhere_or_else_dismissed_in_the_end() {
    let h = Harness::default();
    let holder = chat(h.proposes(&[PAY, PAY]), asking(&h, page()));
    let turn = holder.send("pay").await.unwrap();
    assert_eq!(asked(&turn).expires_at(), Some("2030-01-01T00:10:00.000Z"));
    assert_eq!(h.stored().await.turn(), turn);
    h.spawn(h.builder()).submit(asked(&turn).id(), Decision::deny("")).await.unwrap();
    assert_eq!(outcomes(&holder.release().await.unwrap().unwrap()), [Done, Done]);
    assert_eq!(h.ran(), json!([Reply::Declined, Reply::Dismissed]));
}

#[tokio::test(start_paused = true)]
async fn a_live_question_ends_with_its_client_and_its_call_never_starts_again() {
    let h = Harness::default();
    let turn = chat(h.proposes(&[PAY]), asking(&h, page())).send("pay").await.unwrap();
    let chat = chat(&h, asking(&h, page()));
    let late = chat.resolve(asked(&turn).id(), Decision::approve()).await;
    assert_eq!(late.unwrap_err().code(), "already-decided");
    let turn = chat.retry().await.unwrap();
    assert_eq!(
        (turn.status(), outcomes(&turn), h.ran()),
        (&Status::Idle, vec![Unknown], json!([]))
    );
}

#[tokio::test(start_paused = true)]
async fn writing_on_dismisses_a_live_question_and_the_result_comes_before_the_message() {
    let h = Harness::default();
    let chat = chat(h.proposes(&[PAY]), asking(&h, page()));
    chat.send("pay").await.unwrap();
    assert_eq!(chat.send("never mind").await.unwrap().status(), &Status::Idle);
    assert_eq!(h.ran(), json!([Reply::Dismissed]));
    assert_eq!(h.sent()[2..], ["c1 = paid", "user: never mind"]);
}

#[tokio::test(start_paused = true)]
async fn a_question_that_the_tool_gives_up_or_that_cannot_be_asked_does_not_stay_open() {
    let h = Harness::default();
    let impatient = pay(|_, context| async move {
        let faulty = context.ask(Inquiry::form("?", json!({"type": 3}))).await;
        assert_eq!(faulty, Reply::Dismissed);
        tokio::time::timeout(Duration::from_secs(5), context.ask(page())).await.unwrap_err();
        let_pass(1).await;
        Ok("paid")
    });
    let chat = chat(h.proposes(&[PAY]), impatient);
    let mut updates = chat.updates();
    assert_eq!(asked(&chat.send("pay").await.unwrap()).message(), "Sign in");
    assert_holds(&notices(&mut updates).concat(), "the JSON Schema is not valid");
    tokio::time::sleep(Duration::from_millis(5500)).await;
    assert_eq!(chat.snapshot().await.unwrap().turn.status(), &Status::Running);
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Done]);
}

#[tokio::test(start_paused = true)]
async fn progress_arrives_before_the_result_even_from_a_tool_that_never_waits() {
    let h = Harness::default();
    let hasty = pay(|_, context| async move {
        ["one", "two"].into_iter().for_each(|text| context.progress(text));
        Ok("paid")
    });
    let chat = chat(h.proposes(&[PAY]), hasty);
    let mut updates = chat.updates();
    chat.send("pay").await.unwrap();
    let told = queued(&mut updates).into_iter().filter_map(|update| match update {
        Update::Progress { text, .. } => Some(text),
        Update::CallAnswered(call) => call.result,
        _ => None,
    });
    assert_eq!(Vec::from_iter(told), ["one", "two", "paid"]);
}

#[tokio::test(start_paused = true)]
async fn a_paused_call_survives_a_restart_and_goes_on_under_its_one_consent() {
    let h = Harness::default();
    let open = || chat(&h, pausing(&h, 1, vec![form(), page()]).needs_approval());
    h.proposes(&[PAY]);
    let turn = open().send("pay").await.unwrap();
    let turn = decide(&open(), &turn, 0, Decision::edit(json!({"n": 4}))).await;
    assert!(turn.interrupts().iter().all(|asked| !asked.is_live() && asked.expires_at().is_none()));
    let_pass(1_000_000).await;
    assert_eq!(open().settled().await.unwrap(), turn);

    decide(&open(), &turn, 1, Decision::deny("")).await;
    let turn = decide(&open(), &turn, 0, Decision::answer(json!({"payee": "Al"}))).await;
    assert_eq!((outcomes(&turn), h.requests()), (vec![Done], 2));
    let replies = json!([{"accepted": {"payee": "Al"}}, "declined"]);
    assert_eq!(h.ran(), json!([[{"n": 4}, null], [{"n": 4}, replies]]));
}

#[tokio::test(start_paused = true)]
async fn a_paused_call_does_not_go_on_once_its_tool_or_the_rules_change_or_the_person_moves_on() {
    for change in ["target", "rule", "no tool", "message"] {
        let h = Harness::default();
        let tool = pausing(&h, 1, vec![page()]);
        let turn = chat(h.proposes(&[PAY]), tool.clone()).send("pay").await.unwrap();
        let chat = h.spawn(match change {
            "target" => h.builder().tool(tool.target("other bank")),
            "rule" => h.builder().tool(tool).policy(Policy::new([Rule::deny("pay")]).unwrap()),
            "no tool" => h.builder(),
            _ => h.builder().tool(tool),
        });
        match change {
            "message" => drop(chat.send("never mind").await.unwrap()),
            "no tool" => {
                let refusal = chat.resolve(asked(&turn).id(), Decision::approve()).await;
                assert_eq!(refusal, Err(Error::ToolUnavailable("pay".into())));
                chat.send("never mind").await.unwrap();
            }
            _ => drop(decide(&chat, &turn, 0, Decision::approve()).await),
        }
        assert_holds(&h.sent()[2], "outcome of this call is unknown");
        assert_eq!(h.ran(), json!([[{"n": 5}, null]]), "{change}");
    }
}

#[tokio::test(start_paused = true)]
async fn pauses_are_capped_and_an_expired_one_goes_on_as_dismissed() {
    let h = Harness::default();
    let builder = h.proposes(&[PAY]).builder().tool(pausing(&h, 99, vec![page()]));
    let chat = h.spawn(builder.expiry(Duration::from_secs(10)));
    chat.send("pay").await.unwrap();
    let_pass(200).await;
    assert_eq!(outcomes(&chat.settled().await.unwrap()), [Failed]);
    assert_holds(&h.sent()[2], "limit of 10 rounds");
    assert_eq!((&h.ran()[10][1], &h.ran()[11]), (&json!(["dismissed"]), &Value::Null));
}
