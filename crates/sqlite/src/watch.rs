//! Telling of changes by any process, with no polling.
//!
//! Each writer touches a signal file once its commit can be read. The operating system tells the
//! processes that watch that file, and each asks the store which threads have changed.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use countersign::protocol::ThreadId;
use countersign::{BoxError, BoxFuture, BoxStream, Watchers};
use countersign_io::private;
use futures::channel::oneshot;
use futures::future::{FutureExt, Shared};
use futures::stream::{self, StreamExt};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use rusqlite::Connection;

use crate::database::Database;
use crate::locks::Locks;
use crate::worker::Queue;

/// A command that leaves a question and ends is gone sooner, and so never starts a watcher.
const START_AFTER: Duration = Duration::from_millis(100);

/// The changes to a store, for all the streams of one connection.
#[derive(Clone)]
pub(crate) struct Changes {
    listener: Arc<Listener>,
    /// Starts the listener a moment after it is first polled, and says whether that worked.
    late_start: Shared<BoxFuture<'static, bool>>,
}

struct Listener {
    signal: PathBuf,
    queue: Queue,
    watchers: Watchers,
    /// `None` if the operating system refused.
    watcher: OnceLock<Option<RecommendedWatcher>>,
}

/// How the store stood when its watchers were last told.
pub(crate) struct Seen {
    watchers: Watchers,
    appends: i64,
    deletions: i64,
    /// The store keeps no name of a deleted thread, so it is found by its absence.
    threads: HashSet<String>,
}

/// Touches the signal file when it is dropped. Make it before the commit: if the process is killed
/// just after that, Linux closes the file, which the watchers hear too.
pub(crate) struct Signal(Option<File>);

impl Changes {
    pub(crate) fn new(database: &Path, queue: Queue) -> Self {
        let (signal, watchers, watcher) = (signal_path(database), <_>::default(), OnceLock::new());
        let listener = Arc::new(Listener { signal, queue, watchers, watcher });
        let late = listener.clone();
        let late_start: BoxFuture<_> = Box::pin(sleep(START_AFTER).map(move |()| late.start()));
        Self { listener, late_start: late_start.shared() }
    }

    pub(crate) fn watch(&self, thread: Option<&ThreadId>) -> Option<BoxStream<ThreadId>> {
        let changes = self.listener.watchers.watch(thread);
        let Some(thread) = thread.filter(|_| self.listener.watcher.get().is_none()).cloned() else {
            return self.listener.start().then_some(changes);
        };
        // It may have changed before the listener started. A stream that ends makes its reader poll.
        let all = stream::iter([thread]).chain(changes);
        let once_started = self.late_start.clone().map(|has_started| has_started.then_some(all));
        Some(Box::pin(once_started.map(|all| stream::iter(all).flatten()).flatten_stream()))
    }
}

impl Listener {
    fn start(&self) -> bool {
        let start = || {
            let watcher = self.watch_signal();
            let watcher =
                watcher.inspect_err(|error| tracing::warn!(%error, "cannot watch")).ok()?;
            let watchers = self.watchers.clone();
            self.queue.push(|store| {
                // From these counts, the first look names every thread if this one fails.
                let (appends, deletions, threads) = (-1, -1, HashSet::new());
                let mut seen = Seen { watchers, appends, deletions, threads };
                let _ = seen.start_from_now(&mut store.connection);
                store.seen = Some(seen);
            });
            Some(watcher)
        };
        self.watcher.get_or_init(start).is_some()
    }

    fn watch_signal(&self) -> Result<RecommendedWatcher, BoxError> {
        open_signal(&self.signal)?;
        let (queue, is_queued) = (self.queue.clone(), Arc::new(AtomicBool::new(false)));
        let mut watcher = notify::recommended_watcher(move |_| {
            if !is_queued.swap(true, Ordering::SeqCst) {
                let is_queued = is_queued.clone();
                queue.push(move |store| {
                    is_queued.store(false, Ordering::SeqCst);
                    store.tell_watchers();
                });
            }
        })?;
        watcher.watch(&self.signal, RecursiveMode::NonRecursive)?;
        Ok(watcher)
    }
}

impl Database {
    /// Tells them of whatever has changed since the last time.
    pub(crate) fn tell_watchers(&mut self) {
        if let Some(seen) = &mut self.seen
            && let Err(error) = seen.catch_up(&mut self.connection)
        {
            tracing::warn!(%error, "cannot tell what has changed");
            // Their own reads will meet the failure, and report it or try again.
            seen.threads.iter().for_each(|thread| seen.watchers.notify(&thread.as_str().into()));
        }
    }
}

impl Seen {
    fn start_from_now(&mut self, connection: &mut Connection) -> rusqlite::Result<()> {
        let view = connection.transaction()?;
        self.threads = changed_since(&view, -1)?;
        (self.appends, self.deletions) = counts(&view)?;
        Ok(())
    }

    fn catch_up(&mut self, connection: &mut Connection) -> rusqlite::Result<()> {
        let view = connection.transaction()?;
        let (appends, deletions) = counts(&view)?;
        let mut changed = changed_since(&view, self.appends)?;
        if deletions == self.deletions {
            self.threads.extend(changed.iter().cloned());
        } else {
            let before = std::mem::replace(&mut self.threads, changed_since(&view, -1)?);
            changed.extend(before.into_iter().filter(|thread| !self.threads.contains(thread)));
        }
        (self.appends, self.deletions) = (appends, deletions);
        changed.into_iter().for_each(|thread| self.watchers.notify(&thread.into()));
        Ok(())
    }
}

impl Signal {
    pub(crate) fn new(database: &Path) -> Self {
        Self(open_signal(&signal_path(database)).ok())
    }
}

impl Drop for Signal {
    fn drop(&mut self) {
        let _ = self.0.as_mut().map(|file| file.write_all(b"\n"));
    }
}

fn signal_path(database: &Path) -> PathBuf {
    Locks::of(database).path("changed")
}

fn open_signal(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), private::make_folder)?;
    private::file().create(true).open(path)
}

fn counts(view: &Connection) -> rusqlite::Result<(i64, i64)> {
    view.prepare_cached("SELECT appends, deletions FROM clock")?.query_row([], |row| row.try_into())
}

fn changed_since(view: &Connection, appends: i64) -> rusqlite::Result<HashSet<String>> {
    let query = "SELECT id FROM threads WHERE changed > ? AND length > 0";
    view.prepare_cached(query)?.query_map([appends], |row| row.get(0))?.collect()
}

/// Sleeps on a thread of its own, since the caller may have no timer.
async fn sleep(time: Duration) {
    let (wake, woken) = oneshot::channel();
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(time);
        wake.send(())
    });
    let _ = woken.await;
}
