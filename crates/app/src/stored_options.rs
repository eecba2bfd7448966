//! The options that a thread remembers, so that any process can carry it on.

use countersign::protocol::ThreadId;
use countersign::{ChatClient, Error};

use crate::assistant::Assistant;
use crate::home::Home;
use crate::options::Options;
use crate::problem::Problem;

/// The options that a thread had stored at one moment.
#[derive(Clone)]
pub struct StoredOptions {
    home: Home,
    thread: ThreadId,
    json: Option<String>,
}

/// What [`StoredOptions::replace`] has changed.
#[non_exhaustive]
pub struct Replaced {
    /// Where the thread's earlier messages go from now on, with all that its tools have read, if
    /// that is a new place and not known to be this device. Tell the person.
    pub new_destination: Option<String>,
    old_json: Option<String>,
}

impl StoredOptions {
    /// Reads them from the store.
    pub async fn read(home: &Home, thread: &ThreadId) -> Result<Self, Problem> {
        let json = home.store().note(thread).await?;
        Ok(Self { home: home.clone(), thread: thread.clone(), json })
    }

    /// The options, if the thread has any.
    ///
    /// # Errors
    /// They are damaged. To go on with the defaults would drop the thread's policy.
    pub fn get(&self) -> Result<Option<Options>, Problem> {
        self.json.as_deref().map(serde_json::from_str).transpose().map_err(|error| {
            let message = format!(
                "the options of thread {:?} are damaged: {error}; restore the store, or start a \
                 new thread",
                self.thread.as_str()
            );
            Problem::new("journal", message)
        })
    }

    /// `given`, laid [over](Options::over) the thread's options, or if it has none,
    /// [over `config.toml`](Home::with_defaults).
    pub async fn with(&self, given: Options) -> Result<Options, Problem> {
        let Some(stored) = self.get()? else { return self.home.with_defaults(given) };
        let mut options = given.over(&stored)?;
        if options.source.replay.is_some() && options.source.replay != stored.source.replay {
            options.source.runs_before_replay = Some(self.home.read(&self.thread).await?.runs());
        }
        Ok(options)
    }

    /// Stores the options of `assistant`, [without secrets](Options::without_secrets). `chat` is its
    /// client for this thread. Call it before a command, so that no crash can leave a question
    /// without its options. It gives `None` if they are stored already.
    ///
    /// # Errors
    /// Another process drives the thread, or has changed or deleted it since [`read`](Self::read).
    pub async fn replace(
        &self,
        assistant: &Assistant,
        chat: &ChatClient,
    ) -> Result<Option<Replaced>, Problem> {
        let (old, new) = (self.reread().await?, to_json(assistant.options())?);
        if old.json.as_ref() == Some(&new) {
            return Ok(None);
        }
        // This takes the thread's lease. Whoever has it goes on with the options that it has.
        match chat.settled().await {
            Ok(_) => {}
            Err(Error::InUse(_)) if old.json == Some(to_json(assistant.given_options())?) => {
                return Ok(None);
            }
            // An application has it, with options of its own that it does not store.
            Err(Error::InUse(_)) if old.json.is_none() => return Ok(None),
            Err(Error::InUse(_)) => return Err(self.refusal("in-use", IN_USE)),
            Err(error) => return Err(Problem::of(&error)),
        }
        // Loading takes a while, and only from now on can nobody delete or change the thread.
        match self.reread().await?.json {
            latest if latest == self.json || latest.as_ref() == Some(&new) => {}
            Some(_) => return Err(self.refusal("in-use", CHANGED)),
            None => return Err(self.refusal("unknown-thread", DELETED)),
        }
        self.home.store().set_note(&self.thread, &new).await?;

        let before = old.get().ok().flatten().map(|old| old.source.destination());
        let now = assistant.options().source.destination();
        let has_moved = before.is_some_and(|before| before != now);
        Ok(Some(Replaced { new_destination: now.filter(|_| has_moved), old_json: old.json }))
    }

    /// Puts back the options that were replaced, as after a command that was refused.
    pub async fn restore(&self, replaced: Replaced) -> Result<(), Problem> {
        let Some(json) = replaced.old_json else { return Ok(()) };
        Ok(self.home.store().set_note(&self.thread, &json).await?)
    }

    async fn reread(&self) -> Result<Self, Problem> {
        Self::read(&self.home, &self.thread).await
    }

    fn refusal(&self, code: &str, why: &str) -> Problem {
        Problem::new(code, format!("thread {:?} {why}", self.thread.as_str()))
    }
}

const IN_USE: &str = "is open in another process, so its options cannot change; leave them out, or \
    end that process";
const CHANGED: &str = "was given other options while this command started; nothing was done";
const DELETED: &str = "was deleted while this command started; nothing was done";

fn to_json(options: &Options) -> Result<String, Problem> {
    serde_json::to_string(&options.without_secrets()).map_err(|error| {
        Problem::cannot_start(format!(
            "the thread cannot remember its options: {error}; rename that file or folder"
        ))
    })
}
