//! A model behind Ollama or an OpenAI-compatible server.

mod api;
mod attempt;
mod calls;
mod echo;
mod error;
mod exchange;
mod frames;
mod media;
#[cfg(feature = "ollama")]
mod ollama;
#[cfg(feature = "openai")]
mod openai;
mod order;
mod output;
mod parameters;
mod prompt;
mod quirks;
mod raw;
mod recovery;
mod refusal;
mod reply;
mod schema;
mod server;
mod tools;

use std::pin::pin;
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, Mutex, OnceLock};

use countersign::protocol::Object;
use countersign::{BoxError, BoxStream, Cancellation, Model, ModelRequest, Piece};
use futures::StreamExt;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{regenerating, short_name};
pub use error::ServerError;
use quirks::Quirks;
pub use server::Server;

/// A model on a [`Server`]. It needs a tokio runtime with I/O and timers.
///
/// It trims each request by [`ModelRequest::fit`], and further if the server finds it too long.
/// Calls are given out when the reply is complete, with their arguments as the server wrote them.
/// An option that is not set is left to the server.
#[derive(Debug, Clone)]
pub struct ServedModel {
    server: Server,
    /// Unset until the server has been asked for its only model.
    name: Arc<OnceLock<String>>,
    options: Options,
    /// The room for a prompt, as learnt from the server, or 0.
    learnt_room: Arc<AtomicUsize>,
    learnt_quirks: Arc<Mutex<Quirks>>,
}

#[derive(Debug, Clone, Default)]
struct Options {
    context_size: Option<usize>,
    reply_limit: Option<usize>,
    /// Under the names that both APIs use.
    sampling: Object,
    recover_calls: bool,
    is_local_only: bool,
}

impl ServedModel {
    /// Sets the most tokens that a prompt and its reply may hold together.
    ///
    /// Ollama is told to hold that many, 8,192 by default. Other servers have a size of their own;
    /// by default it is taken from their list of models, or else to be 32,768.
    #[must_use]
    pub fn context_size(mut self, tokens: usize) -> Self {
        self.options.context_size = Some(tokens);
        self.learnt_room = Arc::default();
        self
    }

    /// Sets the most tokens in one reply. A call that it cuts off stays unfinished, and cannot run.
    #[must_use]
    pub fn reply_limit(mut self, tokens: usize) -> Self {
        self.options.reply_limit = Some(tokens);
        self
    }

    /// Sets how freely words are chosen. At 0, the likeliest token is always taken, unless the
    /// answer is being regenerated.
    #[must_use]
    pub fn temperature(self, temperature: f64) -> Self {
        self.option("temperature", temperature)
    }

    /// Chooses only among the likeliest tokens that together have this probability.
    #[must_use]
    pub fn top_p(self, probability: f64) -> Self {
        self.option("top_p", probability)
    }

    /// Makes replies repeatable, where the server can.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        self.option("seed", seed)
    }

    /// Sets any other option, under the server's own name for it, such as `top_k` or `stop`.
    /// Null leaves out a field that would be sent. The model, messages and tools cannot be set so.
    #[must_use]
    pub fn option(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.options.sampling.insert(name.into(), value.into());
        self
    }

    /// Whether calls that the model writes as text become real calls, which then meet the gate like
    /// any other. Off by default: they stay text, with a [`Piece::Notice`].
    #[must_use]
    pub fn recover_calls(mut self, recover: bool) -> Self {
        self.options.recover_calls = recover;
        self
    }

    /// The server's name for the model. That of [`Server::only_model`] is known from its first
    /// request on.
    pub fn name(&self) -> Option<&str> {
        self.name.get().map(String::as_str)
    }

    /// Asks the server whether this model takes tools. It is `None` if the server does not say, as
    /// only Ollama does. No prompt is sent.
    ///
    /// # Errors
    /// The server cannot be reached, or does not have the model.
    pub async fn takes_tools(&self) -> Result<Option<bool>, ServerError> {
        let (server, listed) = (&self.server, self.server.models().await?);
        let name = attempt::find_name(self).await?.map_err(|refusal| server.refused(&refusal))?;
        let takes_tools = server.can(name, "tools").await;
        // A server that describes no model may answer to names that it does not list.
        let is_listed =
            listed.iter().any(|it| it == name || it.strip_suffix(":latest") == Some(name));
        if takes_tools.is_none() && !is_listed && server.api.profile().capabilities_path.is_some() {
            let (name, models) = (name.to_owned(), server.quote_all(&listed));
            return Err(server.fail(error::Problem::NoSuchModel { name, models }));
        }
        Ok(takes_tools)
    }

    /// Asks a server on loopback whether it runs this model on this device. Only Ollama and
    /// llama-server can show that. Any other server, and any failure, gives false.
    pub async fn is_local(&self) -> bool {
        if !self.server.is_loopback() {
            return false;
        }
        let Ok(Ok(name)) = attempt::find_name(self).await else { return false };
        matches!(self.server.runs_here(name).await, Ok(Ok(true)))
    }

    /// Sends a request only if the model [is local](Self::is_local) just before it, and fails a
    /// reply that came from another machine after all. Use it where tools read without asking.
    #[must_use]
    pub fn local_only(mut self) -> Self {
        self.options.is_local_only = true;
        self
    }

    /// Differs between the models of one server. It names neither, since it goes out in events.
    fn fingerprint(&self) -> String {
        let both = format!("{} {}", self.server.url(), self.name().unwrap_or_default());
        format!("{:.16x}", Sha256::digest(both))
    }
}

impl Options {
    fn vary(&mut self, attempt: u32) {
        let sampling = &mut self.sampling;
        if let Some(set) = sampling.get("temperature").and_then(Value::as_f64) {
            sampling["temperature"] = regenerating::temperature(set, attempt).into();
        }
        if let Some(set) = sampling.get("seed").and_then(Value::as_u64) {
            sampling["seed"] = regenerating::seed(set, attempt).into();
        }
    }
}

/// Ollama passes the prompts of a model with such a tag on to its maker's servers.
fn is_relayed(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(":cloud") || name.ends_with("-cloud")
}

impl Model for ServedModel {
    fn generate(
        &self,
        request: ModelRequest,
        cancellation: Cancellation,
    ) -> BoxStream<Result<Piece, BoxError>> {
        let mut model = self.clone();
        model.options.vary(request.attempt);
        // Ending this block hangs up, which is how both APIs are told to stop.
        Box::pin(async_stream::stream! {
            let pieces = output::reply(&model, &request).take_until(cancellation.cancelled());
            let mut pieces = pin!(pieces);
            while let Some(piece) = pieces.next().await {
                yield piece;
            }
        })
    }

    fn name(&self) -> Option<String> {
        self.name.get().map(|name| short_name(name).to_owned())
    }

    /// Leaves out the model's name, which may not be known until the first request.
    fn identity(&self) -> Option<String> {
        Some(format!("model at {}", self.server.url()))
    }
}
