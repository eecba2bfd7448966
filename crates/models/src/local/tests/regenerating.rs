//! Answering a turn again, from a history that has become shorter.

use countersign::ModelRequest;
use countersign::protocol::Message;
use tempfile::tempdir;

use super::harness::{PLAIN, WITH_TOOLS, after_pay, ask, ask_for, pay, user};
use super::scripted::Scripted;
use crate::{KvCache, LocalModel};

const ANSWER: &str = r#"<tool_call>[{"name": "answer", "arguments": {"text": "Ok"}}]</tool_call>"#;

fn engine(template: &str) -> Scripted {
    let reply = |prompt: &str| if prompt.contains("Functions:") { ANSWER } else { "Ok" }.to_owned();
    Scripted::new(template, reply)
}

#[test]
fn only_the_end_of_the_prompt_is_read_again_in_this_process_or_a_new_one() {
    let story = [user(&"A long story. ".repeat(100)), Message::assistant("a", "Nice")];
    let with_a_call = [&story[..], &after_pay(r#"{"n": 1}"#, "Paid", None)].concat();
    let up_to_the_request = &with_a_call[..3];
    for template in [PLAIN, WITH_TOOLS] {
        for answered in [up_to_the_request, &with_a_call] {
            let folder = tempdir().unwrap();
            let start = |engine: &Scripted| {
                engine.model().reply_limit(2).kv_cache(KvCache::new(folder.path()), &"t".into())
            };
            let (old, new) = (engine(template), engine(template));
            let model = start(&old);
            assert!(ask(&model, answered, &[pay()]).new_input() > 1400);
            model.save().unwrap();

            for (engine, model) in [(&old, model), (&new, start(&new))] {
                let before = engine.tokens_read();
                let again = ModelRequest::new(up_to_the_request.into(), vec![pay()]).attempt(1);
                assert_eq!(ask_for(&model, again).text, "Ok");
                let read = engine.tokens_read() - before;
                assert!(read < 25, "{read} tokens after {} messages", answered.len());
            }
        }
    }
}

#[test]
fn a_greedy_or_seeded_model_gives_another_answer_each_time() {
    // Off its script, the engine finds several tokens likely.
    let greedy = Scripted::saying(WITH_TOOLS, "").model().reply_limit(16).seed(1);
    let answers = |model: &LocalModel| {
        let again = |attempt| ModelRequest::new(vec![user("Hi")], Vec::new()).attempt(attempt);
        Vec::from_iter((0..12).map(|attempt| ask_for(model, again(attempt)).text))
    };
    for model in [greedy.clone(), greedy.temperature(0.7)] {
        let all = answers(&model);
        assert!(all[1..].iter().any(|it| *it != all[0]) && all[2..].iter().any(|it| *it != all[1]));
        assert_eq!(all, answers(&model));
    }
}
