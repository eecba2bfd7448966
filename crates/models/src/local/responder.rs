//! From a request to a reply: fit the conversation, then let the model's dialect answer it.

use std::sync::Arc;

use countersign::ModelRequest;
use countersign::protocol::{Message, ToolDefinition};

use super::Options;
use super::coached::Coached;
use super::context::{Counter, Fitted};
use super::engine::{Engine, Sequence, Token, Vocabulary};
use super::grammar::Grammars;
use super::native::Native;
use super::reply::{Listener, Reply, shared_len};
use super::reply_error::ReplyError;
use super::template::ChatTemplate;
use super::transcript::Transcript;

/// A way to put a conversation and its tools to a model.
pub(super) trait Dialect: Send {
    /// The prompts that a reply may read, the first needed first. Each has its own KV cache.
    fn prompts(&self, transcript: &Transcript, tools: &[ToolDefinition]) -> Prompts;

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

/// A loaded model, and what it has read.
pub(super) struct Responder {
    name: String,
    engine: Box<dyn Engine>,
    vocabulary: Arc<Vocabulary>,
    dialect: Box<dyn Dialect>,
    sequences: Vec<Box<dyn Sequence>>,
}

impl Responder {
    /// The error names what the model needs and this crate lacks.
    pub(super) fn new(name: &str, engine: Box<dyn Engine>) -> Result<Self, String> {
        let vocabulary = Arc::clone(engine.vocabulary());
        let source = engine.chat_template().ok_or("a model with no chat template")?;
        let template = ChatTemplate::new(source, &vocabulary)
            .map_err(|error| format!("its chat template ({error})"))?;
        let grammars = Grammars::new(&vocabulary).map_err(|_| "its vocabulary")?;
        let dialect: Box<dyn Dialect> = match Native::call_opener(&template, &vocabulary) {
            Some(opener) => Box::new(Native::new(template, grammars, opener)),
            None => Box::new(Coached::new(template, grammars, Arc::clone(&vocabulary))),
        };
        Ok(Self { name: name.to_owned(), engine, vocabulary, dialect, sequences: Vec::new() })
    }

    pub(super) fn reply(
        &mut self,
        request: &ModelRequest,
        options: Options,
        listener: &dyn Listener,
    ) -> Result<(), ReplyError> {
        if listener.has_left() {
            return Err(ReplyError::Cancelled);
        }
        let options = self.within_model(options);
        let Fitted { transcript, prompts, notices } = self.fit(request, options)?;
        let mut prompts = with_caches(prompts, &mut self.sequences, &*self.engine);
        let mut reply = Reply::new(&self.vocabulary, options, listener);
        if transcript.lost_media {
            reply.notice("This model reads only text, so it did not see the attached media.");
        }
        notices.into_iter().for_each(|notice| reply.notice(notice));
        self.dialect.reply(&transcript, &request.tools, &mut prompts, &mut reply)?;
        reply.finish(&self.name);
        Ok(())
    }

    pub(super) fn warm_up(
        &mut self,
        request: &ModelRequest,
        options: Options,
        listener: &dyn Listener,
    ) -> Result<(), ReplyError> {
        // What two different next messages have in common is what any would start with.
        let options = self.within_model(options);
        let [one, other] = ["a", "b"].map(|text| {
            let mut request = request.clone();
            request.messages.push(Message::user("next", text));
            self.fit(&request, options)
        });
        let mut starts = one?.prompts;
        for (start, other) in starts.iter_mut().zip(other?.prompts) {
            start.truncate(shared_len(start, &other));
        }
        for Prompt { tokens, sequence } in with_caches(starts, &mut self.sequences, &*self.engine) {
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
        self.sequences.clear();
    }

    fn within_model(&self, options: Options) -> Options {
        Options { context_size: options.context_size.min(self.engine.context_size()), ..options }
    }

    fn fit(&self, request: &ModelRequest, options: Options) -> Result<Fitted, ReplyError> {
        let room = options.context_size - options.reply_limit.min(options.context_size / 4);
        Counter { vocabulary: &self.vocabulary, dialect: &*self.dialect }.fit(request, room)
    }
}

fn with_caches<'a>(
    prompts: Vec<Vec<Token>>,
    sequences: &'a mut Vec<Box<dyn Sequence>>,
    engine: &dyn Engine,
) -> Vec<Prompt<'a>> {
    while sequences.len() < prompts.len() {
        sequences.insert(0, engine.sequence());
    }
    // Counted from the end, so a request without tools leaves the cache for choosing them alone.
    let unused = sequences.len() - prompts.len();
    let pairs = prompts.into_iter().zip(&mut sequences[unused..]);
    pairs.map(|(tokens, sequence)| Prompt { tokens, sequence: &mut **sequence }).collect()
}
