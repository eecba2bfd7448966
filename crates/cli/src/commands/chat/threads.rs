//! `/new`, `/threads` and `/rename`.

use countersign::protocol::ThreadId;
use countersign::{BoxError, Status, ThreadInfo};
use countersign_app::{History, StoredOptions};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Chat, Open};
use crate::{names, output};

impl Chat<'_> {
    pub(super) fn new_thread(&mut self, name: &str) -> Result<(), BoxError> {
        let thread = if name.is_empty() { names::random() } else { names::parse(name)? };
        if self.all_threads()?.iter().any(|it| it.id == thread) {
            return Err(format!("That thread exists. /threads {thread} opens it.").into());
        }
        self.switch(thread)
    }

    pub(super) fn threads(&mut self, wanted: &str) -> Result<(), BoxError> {
        let mut threads = self.all_threads()?;
        if threads.iter().any(|it| it.id.as_str() == wanted) {
            return self.switch(wanted.into());
        }
        if !wanted.is_empty() {
            threads = self.wait(ThreadInfo::search(
                self.session.assistant.home(),
                wanted,
                output::now(),
            ))?;
        }
        let entry = |it: &ThreadInfo| {
            let mark = if it.id == self.session.thread { '*' } else { ' ' };
            let time = it.updated_at.parse::<Timestamp>().unwrap_or_default();
            let time = time.to_zoned(TimeZone::system()).strftime("%b %-d %H:%M");
            let status = match &it.status {
                Status::Idle => String::new(),
                status => format!(", {}", status.name()),
            };
            (
                format!("{mark} {}", it.id),
                format!("{} ({time}{status})", output::shortened(&it.title, 40)),
            )
        };
        let entries = Vec::from_iter(threads.iter().map(entry));
        self.list(
            &entries,
            if wanted.is_empty() { "There are no threads." } else { "No thread matches." },
        )?;
        if !entries.is_empty() {
            self.session.screen.note("/threads NAME opens one; Tab completes.")?;
        }
        Ok(())
    }

    pub(super) fn rename(&mut self, title: &str) -> Result<(), BoxError> {
        if title.is_empty() {
            return Err("Give a title, as in /rename Trip to Oslo.".into());
        }
        if !self.is_busy() {
            self.session.remember_options()?;
        }
        self.wait(self.session.chat.rename(title))?;
        Ok(self.session.screen.note("Renamed.")?)
    }

    fn all_threads(&self) -> Result<Vec<ThreadInfo>, BoxError> {
        Ok(self.wait(ThreadInfo::list(self.session.assistant.home(), output::now()))?)
    }

    /// A thread goes on with its own options, as its messages must not reach a new place unasked.
    /// One that has none takes this chat's. If it cannot be opened, the chat stays where it is.
    fn switch(&mut self, thread: ThreadId) -> Result<(), BoxError> {
        self.ensure_idle()?;
        if thread == self.session.thread {
            return Ok(self.session.screen.note("That is this thread.")?);
        }
        let home = self.session.assistant.home().clone();
        let stored = self.wait(StoredOptions::read(&home, &thread))?;
        // Loading draws its own progress, and Ctrl-C is then a signal.
        self.keyboard.release();
        let next = self.session.beside(thread, stored)?;
        let open = Open::of(&next)?;
        // This takes the lease, which another process may hold.
        let turn = self.wait(next.chat.settled())?;

        let old = std::mem::replace(&mut self.session, next);
        self.open = open;
        if self.composer.history.is_some() {
            self.composer.history = Some(History::of(&home, &self.session.thread));
        }
        old.hand_over(&mut self.session)?;
        self.session.screen.gap()?;
        self.greet()?;
        self.recap()?;
        // With nobody to ask, what waits is left for someone who can answer it.
        if self.keyboard.is_terminal() { self.settle(Ok(turn)) } else { Ok(()) }
    }
}
