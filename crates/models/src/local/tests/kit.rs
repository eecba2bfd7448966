//! The model through the adapter test kit.

use super::harness::WITH_TOOLS;
use super::scripted::Scripted;

#[test]
fn the_model_passes_the_adapter_kit() {
    let engine =
        Scripted::new(WITH_TOOLS, |prompt| match prompt.split_once("<|im_start|>tool\n") {
            Some((_, result)) => result.split('<').next().unwrap().to_owned(),
            None if prompt.contains("look_up_code") => {
                let call = r#"{"name": "look_up_code", "arguments": {"topic": "sky"}}"#;
                format!("<tool_call>\n{call}\n</tool_call>")
            }
            None => "One, two, three, four, five".to_owned(),
        });
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    runtime.block_on(countersign_conformance::check_model(engine.model())).assert_passed();
}
