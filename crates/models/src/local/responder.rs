//! From a request to a reply: fit the conversation, then let the model's dialect answer it.

use std::io;
use std::sync::Arc;

use countersign::ModelRequest;
use countersign::protocol::message::ToolMessage;
use countersign::protocol::{Message, ToolDefinition};
use serde_json::json;

use super::Options;
use super::caches::Caches;
use super::coached::Coached;
use super::context::{Counter, Fitted};
use super::engine::{Loaded, Sequence, Token, Vocabulary};
use super::grammar::Grammars;
use super::kv_cache::ThreadCache;
use super::native::{History, Native};
use super::reply::{Listener, Reply, shared_len};
use super::reply_error::ReplyError;
use super::template::{ChatTemplate, spaced_json};
use super::transcript::{Transcript, waiting_calls};
use crate::media::{Unreadable, attached_documents};

/// A default context grows to at most this, to make room for many tools.
const LARGEST_DEFAULT: usize = 32_768;

/// A way to put a conversation and its tools to a model.
pub(super) trait Dialect: Send {
    /// The context size for a few tools.
    fn default_context(&self) -> usize {
        8192
    }

    /// The prompts that a reply may read, the first needed first. Each has its own KV cache.
    fn prompts(&self, transcript: &Transcript, tools: &[ToolDefinition]) -> Prompts;

    /// How many of those prompts the reply to a result may read.
    fn prompts_after_result(&self) -> usize {
        usize::MAX
    }

    /// Writes the reply. `prompts` are those of [`Dialect::prompts`], each with its cache.
    fn reply(
        &mut self,
        transcript: &Transcript,
        tools: &[ToolDefinition],
        prompts: &mut [Prompt<'_>],
        reply: &mut Reply<'_>,
    ) -> Result<(), ReplyError>;
}

pub(super) type Prompts = Result<Vec<Vec<Token>>, ReplyError>;

/// A prompt, and the sequence that read its predecessor.
pub(super) struct Prompt<'a> {
    pub(super) tokens: Vec<Token>,
    pub(super) sequence: &'a mut dyn Sequence,
}

/// A request, with the settings of the clone that made it.
pub(super) struct Task {
    pub(super) request: ModelRequest,
    pub(super) options: Options,
    pub(super) kv_cache: Option<ThreadCache>,
}

/// A loaded model, and what it has read.
pub(super) struct Responder {
    name: String,
    context_size: usize,
    vocabulary: Arc<Vocabulary>,
    dialect: Box<dyn Dialect>,
    caches: Caches,
}

impl Responder {
    /// The error names what the model needs and this crate lacks.
    pub(super) fn new(name: &str, loaded: Loaded) -> Result<Self, String> {
        let engine = &loaded.engine;
        let vocabulary = Arc::clone(engine.vocabulary());
        let source = engine.chat_template().ok_or("a model with no chat template")?;
        let template = ChatTemplate::new(source, &vocabulary)
            .map_err(|error| format!("its chat template ({error})"))?;
        let grammars = Grammars::new(&vocabulary).map_err(|_| "its vocabulary")?;
        let dialect: Box<dyn Dialect> = match History::probe(&template, &vocabulary) {
            Some(history) => Box::new(Native::new(template, grammars, history, &vocabulary)),
            None => Box::new(Coached::new(template, grammars, Arc::clone(&vocabulary))),
        };
        let context_size = engine.context_size();
        Ok(Self {
            name: crate::short_name(name).to_owned(),
            context_size,
            vocabulary,
            dialect,
            caches: Caches::new(loaded),
        })
    }

    pub(super) fn reply(
        &mut self,
        Task { request, options, kv_cache }: &Task,
        listener: &dyn Listener,
    ) -> Result<(), ReplyError> {
        if listener.has_left() {
            return Err(ReplyError::Cancelled);
        }
        if let Some(document) = attached_documents(&request.messages).next() {
            return Err(Unreadable::new(document).into());
        }
        let options = self.with_context(*options, &request.tools);
        let Fitted { transcript, prompts, notices } = self.fit(request, options)?;
        let mut prompts = self.caches.pair(request, prompts, kv_cache.as_ref());
        let mut reply = Reply::new(&self.vocabulary, options, listener);
        if transcript.lost_media {
            reply.notice("This model reads only text, so it did not see an image or a file.");
        }
        notices.into_iter().for_each(|notice| reply.notice(notice));
        self.dialect.reply(&transcript, &request.tools, &mut prompts, &mut reply)?;
        reply.finish(&self.name);
        Ok(())
    }

    pub(super) fn warm_up(
        &mut self,
        Task { request, options, kv_cache }: &Task,
        listener: &dyn Listener,
    ) -> Result<(), ReplyError> {
        // What two different next messages have in common is what any would start with.
        let options = self.with_context(*options, &request.tools);
        let waiting = waiting_calls(&request.messages);
        let [one, other] = ["a", "b"].map(|text| {
            let mut request = request.clone();
            let results = waiting.iter().map(|&call| ToolMessage::new("next", &call.id, text));
            request.messages.extend(results.map(Message::Tool));
            request.messages.extend(waiting.is_empty().then(|| Message::user("next", text)));
            self.fit(&request, options)
        });
        let mut starts = one?.prompts;
        for (start, other) in starts.iter_mut().zip(other?.prompts) {
            start.truncate(shared_len(start, &other));
        }
        let needed =
            if waiting.is_empty() { usize::MAX } else { self.dialect.prompts_after_result() };
        let prompts = self.caches.pair(request, starts, kv_cache.as_ref());
        for Prompt { tokens, sequence } in prompts.into_iter().take(needed) {
            let held = shared_len(sequence.tokens(), &tokens);
            if held < tokens.len() && !listener.has_left() {
                sequence.truncate(held);
                sequence.feed(&tokens[held..], &|| listener.has_left())?;
            }
        }
        Ok(())
    }

    /// Drops the KV caches.
    pub(super) fn forget(&mut self) {
        self.caches.clear();
    }

    pub(super) fn save(&self, kv_cache: &ThreadCache) -> io::Result<()> {
        self.caches.save(kv_cache)
    }

    fn with_context(&self, options: Options, tools: &[ToolDefinition]) -> Options {
        let wanted = if options.is_context_set {
            options.context_size
        } else {
            let listed = self.vocabulary.tokenize_plain(&spaced_json(&json!(tools))).len();
            (2 * listed).next_power_of_two().clamp(self.dialect.default_context(), LARGEST_DEFAULT)
        };
        Options { context_size: wanted.min(self.context_size), ..options }
    }

    fn fit(&self, request: &ModelRequest, options: Options) -> Result<Fitted, ReplyError> {
        let room = options.context_size - options.reply_limit.min(options.context_size / 4);
        let (dialect, thinking) = (&*self.dialect, options.thinking);
        Counter { vocabulary: &self.vocabulary, dialect, thinking }.fit(request, room)
    }
}
