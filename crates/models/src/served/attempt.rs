//! What is sent to the server, and how that changes when the server refuses it.

use std::sync::PoisonError;
use std::sync::atomic::Ordering;
use std::time::Duration;

use countersign::protocol::ToolDefinition;
use countersign::{BoxError, Fitted, ModelRequest, TokenCounter, TokenEstimate};
use serde_json::Value;

use super::error::{Problem, ServerError};
use super::media::{Kind, Shown};
use super::prompt::{Abilities, Prompt};
use super::quirks::Quirks;
use super::refusal::{Answer, Cause, Refusal};
use super::tools::Offer;
use super::{Options, ServedModel, is_relayed, order, schema};
use crate::media::{Unreadable, attached_documents};

/// In seconds. Together enough for a server to load a model.
const BACKOFF: [u64; 5] = [1, 2, 4, 8, 16];
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MOST_SHRINKS: usize = 8;
/// What is kept free for a reply that has no limit.
const LONG_REPLY: usize = 8192;
/// A default context grows to at most this, to make room for many tools.
const LARGEST_DEFAULT: usize = 32_768;
/// The words by which a refusal points to the schema of the answer.
const ABOUT_FORMAT: &[&str] = &["schema", "response_format", "grammar", "json mode"];
/// Those by which it points to an echo.
const ABOUT_ECHOES: &[&str] = &["signature", "reasoning", "thinking", "extra_content", "encrypted"];

pub(super) struct Attempt<'a> {
    model: &'a ServedModel,
    whole: &'a ModelRequest,
    context_size: usize,
    room: usize,
    fitted: Fitted,
    abilities: Abilities,
    quirks: Quirks,
    /// The names of the fields in the latest request.
    fields: Vec<String>,
    /// The schema that the server is to hold the reply to.
    format: Option<Value>,
    /// With a format, tools are offered only so that the server's cache of the prompt holds.
    offers_tools: bool,
    /// For the person: what was given up after a refusal, and the server's words.
    refused_media: Option<(Kind, String)>,
    refused_format: Option<String>,
    waits: usize,
    shrinks: usize,
}

pub(super) enum Next {
    Wait(Duration),
    /// The request was changed.
    Send,
}

impl<'a> Attempt<'a> {
    pub(super) async fn first(
        model: &'a ServedModel,
        whole: &'a ModelRequest,
        format: Option<&Value>,
    ) -> Result<Self, BoxError> {
        let profile = model.server.api.profile();
        let can_go = |part| Kind::of(part, false).is_some_and(|it| profile.takes.contains(&it));
        if let Some(document) = attached_documents(&whole.messages).find(|part| !can_go(part)) {
            return Err(Unreadable::new(document).into());
        }
        let context_size = context_size(model, whole)?;
        // The learnt room may be none, or too small after text that was dense in tokens.
        let learnt = model.learnt_room.load(Ordering::Relaxed);
        let (room, fitted) = match whole.fit(learnt, &TokenEstimate) {
            Ok(fitted) => (learnt, fitted),
            Err(_) => {
                let room = stated_room(model, context_size, TokenEstimate.request(whole)?).await;
                (room, whole.fit(room, &TokenEstimate)?)
            }
        };
        let shown = |kind| if profile.takes.contains(&kind) { Shown::All } else { Shown::None };
        let (media, image_urls) = (Kind::ALL.map(shown), profile.takes_image_urls);
        let quirks = model.learnt_quirks.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let (echoes, any_order) = (Shown::All, !quirks.needs_alternation);
        Ok(Self {
            model,
            whole,
            context_size,
            room,
            fitted,
            abilities: Abilities { media, image_urls, tools: true, echoes, any_order },
            quirks,
            fields: Vec::new(),
            format: format.map(schema::output),
            offers_tools: true,
            refused_media: None,
            refused_format: None,
            waits: 0,
            shrinks: 0,
        })
    }

    /// The request, after asking the server whatever it depends on.
    pub(super) async fn body(&mut self) -> Answer<String> {
        let name = match find_name(self.model).await? {
            Ok(name) => name,
            Err(refusal) => return Ok(Err(refusal)),
        };
        // Asked each time, since a name can be given to another model, and a port to another server.
        if self.model.options.is_local_only {
            let server = &self.model.server;
            match server.runs_here(name).await? {
                Ok(true) => {}
                Ok(false) => return Err(server.fail(Problem::NotLocal(server.quote(name)))),
                Err(refusal) => return Ok(Err(refusal)),
            }
        }
        if self.has_images() && self.model.server.can(name, "vision").await == Some(false) {
            self.abilities.media[Kind::Image as usize] = Shown::None;
        }
        let api = self.model.server.api;
        let options =
            Options { context_size: Some(self.context_size), ..self.model.options.clone() };
        let mut body = api.body(&self.prompt(), &options);
        let tools = self.offer().functions(api.profile());
        body.extend(self.format.iter().flat_map(|it| api.format(it, !tools.is_empty())));
        body.insert("model".into(), name.into());
        body.insert("stream".into(), true.into());
        body.insert("tools".into(), (!tools.is_empty()).then_some(tools).into());
        body.retain(|_, value| !value.is_null());
        self.quirks.adapt(&mut body);
        self.fields = body.keys().cloned().collect();
        Ok(Ok(Value::Object(body).to_string()))
    }

    /// Decides what to do about a refusal. Nothing has been generated, so asking again is safe.
    pub(super) async fn after(&mut self, refusal: &Refusal) -> Result<Next, ServerError> {
        let server = &self.model.server;
        let said = server.quote(&refusal.said);
        match refusal.cause() {
            Cause::Busy => {
                let backoff = BACKOFF.get(self.waits).copied().map(Duration::from_secs);
                self.waits += 1;
                return match (backoff, refusal.retry_after) {
                    (Some(backoff), None) => Ok(Next::Wait(backoff)),
                    (Some(_), Some(wait)) if wait <= LONGEST_WAIT => Ok(Next::Wait(wait)),
                    (_, wait) => {
                        let said = format!("{}: {said}", refusal.status);
                        let said = said.trim_end_matches([':', ' ']).to_owned();
                        let wait = wait.filter(|&wait| wait > LONGEST_WAIT);
                        Err(server.fail(Problem::Busy { said, wait }))
                    }
                };
            }
            Cause::TooLong => {
                self.shrink(refusal).ok_or_else(|| server.fail(Problem::TooLong(said)))?
            }
            Cause::NoTools if !self.tools().is_empty() => self.abilities.tools = false,
            Cause::NoImages if self.has_images() => {
                self.abilities.media[Kind::Image as usize] = Shown::None;
            }
            Cause::NotFound => {
                let name = self.model.name().unwrap_or_default().to_owned();
                return Err(match server.models().await {
                    Ok(models) if !models.contains(&name) => server
                        .fail(Problem::NoSuchModel { name, models: server.quote_all(&models) }),
                    _ => server.refused(refusal),
                });
            }
            _ if refusal.may_be_about_content() => {
                if !self.restate(refusal) {
                    self.give_up_something(refusal)?;
                }
            }
            _ => return Err(server.refused(refusal)),
        }
        Ok(Next::Send)
    }

    /// Remembers what the server took, and returns what the person should know of it.
    pub(super) fn accepted(&self) -> Vec<String> {
        if self.shrinks > 0 {
            self.model.learnt_room.store(self.room, Ordering::Relaxed);
        }
        *self.model.learnt_quirks.lock().unwrap_or_else(PoisonError::into_inner) =
            self.quirks.clone();
        let mut notices = self.fitted.notices.clone();
        notices.extend(self.offer().notice());
        notices.extend(self.quirks.notices(&self.model.options, !self.tools().is_empty()));
        if !self.abilities.tools {
            notices.push("This model cannot use tools, so it was offered none.".to_owned());
        }
        match (&self.refused_media, self.prompt().lost_media) {
            (Some((kind, said)), lost_new) if lost_new || *kind == Kind::Image => {
                let (kinds, which) =
                    (kind.plural(), if lost_new { "them" } else { "the earlier ones" });
                notices.push(format!(
                    "The server refused a request with {kinds} ({said}), so the model did not see \
                     {which}."
                ));
            }
            (_, true) => notices.push(
                "This model cannot be shown an image or a file, so it did not see it.".to_owned(),
            ),
            (_, false) => {}
        }
        notices.extend(self.refused_format.iter().map(|said| {
            format!(
                "The server would not hold the answer to its schema ({said}), so the model was \
                 only asked to follow it."
            )
        }));
        notices
    }

    pub(super) fn tools(&self) -> &'a [ToolDefinition] {
        if self.abilities.tools && self.offers_tools { &self.whole.tools } else { &[] }
    }

    /// About how many tokens the server must read, whatever its template does with the rest.
    pub(super) fn text_tokens(&self) -> u64 {
        self.prompt().messages.iter().map(|it| TokenEstimate.text(&it.text) as u64).sum()
    }

    fn has_images(&self) -> bool {
        self.prompt().count(Kind::Image) > 0
    }

    fn prompt(&self) -> Prompt<'_> {
        self.prompt_with(self.abilities)
    }

    fn prompt_with(&self, abilities: Abilities) -> Prompt<'_> {
        Prompt::new(&self.fitted.request.messages, abilities, &self.model.fingerprint())
    }

    fn offer(&self) -> Offer<'a> {
        Offer::new(self.tools(), self.quirks.most_tools, &self.whole.messages)
    }

    /// Puts the same conversation in another way. Returns false if none is left to try.
    fn restate(&mut self, refusal: &Refusal) -> bool {
        if self.quirks.learn(refusal, &self.fields, self.offer().len()) {
            return true;
        }
        if refusal.says(ABOUT_ECHOES) {
            let sent = self.prompt().count_echoes();
            for echoes in [Shown::Latest, Shown::None] {
                let abilities = Abilities { echoes, ..self.abilities };
                if self.prompt_with(abilities).count_echoes() < sent {
                    self.abilities = abilities;
                    return true;
                }
            }
        }
        // Each template has its own words for this, and some servers do not pass them on.
        if self.abilities.any_order && !order::alternates(&self.prompt().messages) {
            (self.abilities.any_order, self.quirks.needs_alternation) = (false, true);
            return true;
        }
        false
    }

    /// Servers share no words for media or a schema that they cannot take, and media stay in the
    /// history. So each is given up in turn, starting with any that the refusal names.
    fn give_up_something(&mut self, refusal: &Refusal) -> Result<(), ServerError> {
        let server = &self.model.server;
        let said = server.quote(&refusal.said);
        let mut kinds = Kind::ALL;
        kinds.sort_by_key(|kind| !refusal.says(kind.words()));
        let fewer = kinds.into_iter().find_map(|kind| Some((kind, self.with_fewer(kind)?)));
        let attached = attached_documents(&self.whole.messages).next();
        match fewer {
            Some((kind, abilities)) if self.format.is_none() || !refusal.says(ABOUT_FORMAT) => {
                (self.abilities, self.refused_media) = (abilities, Some((kind, said)));
            }
            _ if self.format.is_some() && !self.tools().is_empty() => self.offers_tools = false,
            _ if self.format.take().is_some() => self.refused_format = Some(said),
            _ => {
                return Err(match attached.map(|part| part.description()) {
                    Some(document) => server.fail(Problem::Attachment { document, said }),
                    None => server.refused(refusal),
                });
            }
        }
        Ok(())
    }

    /// The next step that sends fewer of this kind. A document that was just attached must stay.
    fn with_fewer(&self, kind: Kind) -> Option<Abilities> {
        let must_stay =
            kind == Kind::Pdf && attached_documents(&self.whole.messages).next().is_some();
        let mut steps = [Shown::Latest].into_iter().chain((!must_stay).then_some(Shown::None));
        let (sent, mut abilities) = (self.prompt().count(kind), self.abilities);
        steps.find_map(|shown| {
            abilities.media[kind as usize] = shown;
            let left = self.prompt_with(abilities).count(kind);
            (left < sent).then_some(abilities)
        })
    }

    /// The context is smaller than was thought, or the text takes more tokens.
    fn shrink(&mut self, refusal: &Refusal) -> Option<()> {
        let sent = TokenEstimate.request(&self.fitted.request).ok()?;
        let stated = refusal.context_size().map(|size| room_in(size, self.model));
        // The later ones serve where the last message is most of the prompt.
        let rooms = stated.into_iter().chain([sent / 3 * 2, sent / 6 * 5, sent.saturating_sub(1)]);
        (self.room, self.fitted) = rooms
            .filter(|&room| room < sent)
            .find_map(|room| Some((room, self.whole.fit(room, &TokenEstimate).ok()?)))?;
        self.shrinks += 1;
        (self.shrinks <= MOST_SHRINKS).then_some(())
    }
}

/// The name that was given, or else that of the server's only model.
pub(super) async fn find_name(model: &ServedModel) -> Answer<&str> {
    let server = &model.server;
    if let Some(name) = model.name() {
        return Ok(Ok(name));
    }
    let listed = match server.list().await? {
        Ok(listed) => listed,
        Err(refusal) => return Ok(Err(refusal)),
    };
    match &listed[..] {
        [only] if only.is_relayed || is_relayed(&only.name) => {
            Err(server.fail(Problem::Relayed(server.quote(&only.name))))
        }
        [only] => Ok(Ok(model.name.get_or_init(|| only.name.clone()))),
        _ => {
            let names = listed.iter().map(|model| server.quote(&model.name));
            Err(server.fail(Problem::NoSingleModel(names.collect())))
        }
    }
}

/// By the options, or else the server's default, doubled while the tools would take over half of it.
fn context_size(model: &ServedModel, request: &ModelRequest) -> Result<usize, BoxError> {
    if let Some(size) = model.options.context_size {
        return Ok(size);
    }
    let tools = TokenEstimate.request(&ModelRequest::new(Vec::new(), request.tools.clone()))?;
    let mut size = model.server.api.profile().default_context_size;
    while size < LARGEST_DEFAULT && tools > size / 2 {
        size *= 2;
    }
    Ok(size)
}

/// The room in that context, unless it is a default and the server's list has the real one.
async fn stated_room(model: &ServedModel, context_size: usize, needed: usize) -> usize {
    let facts = model.server.api.profile();
    let room = room_in(context_size, model);
    // Most conversations never come near the default, and need not cost a second request.
    if model.options.context_size.is_some() || !facts.lists_context_sizes || needed <= room / 2 {
        return room;
    }
    let listed = model.server.list().await.ok().and_then(Result::ok).unwrap_or_default();
    let is_only = listed.len() == 1;
    let listed = listed.into_iter().find(|it| is_only || Some(&*it.name) == model.name());
    let room = listed.and_then(|it| it.context_size).map_or(room, |size| room_in(size, model));
    model.learnt_room.store(room, Ordering::Relaxed);
    room
}

/// What a context of this size leaves for the prompt.
fn room_in(context_size: usize, model: &ServedModel) -> usize {
    context_size - model.options.reply_limit.unwrap_or(LONG_REPLY).min(context_size / 4)
}
