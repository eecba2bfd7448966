//! What a person is told before the default model is first downloaded.

use countersign_app::{Options, Readiness, ollama_model};

/// What is about to be downloaded, and any way around that. Its size comes with the download.
pub(crate) async fn notice(options: &Options) -> Vec<String> {
    let source = &options.source;
    let is_named = source.model.is_some() || source.agent.is_some() || source.replay.is_some();
    if is_named || source.server.ollama.is_some() || source.server.openai.is_some() {
        return Vec::new();
    }
    if !matches!(Readiness::of(options).await, Ok(Readiness::InProcess { file: None, .. })) {
        return Vec::new();
    }
    let notice = "The first chat needs the default model, SmolLM3-3B, from Hugging Face. Ctrl-C \
                  stops the download, and the next start resumes it.";
    [notice.to_owned()].into_iter().chain(ollama_hint(options).await).collect()
}

/// How to use a model that Ollama already has, unless the person has chosen one.
pub(crate) async fn ollama_hint(options: &Options) -> Option<String> {
    if options.source.model.is_some() {
        return None;
    }
    let name = ollama_model().await?;
    let name = shell_words::quote(&name);
    Some(format!(
        "Ollama is running with a model that takes tools. To use it instead, add: --ollama --model {name}"
    ))
}
