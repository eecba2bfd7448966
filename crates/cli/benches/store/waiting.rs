//! What it costs a process to keep 1,000 threads open, each waiting on a question. Linux only.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use countersign::{BoxError, Decision, Status, StoredThread, Threads, ThreadsUpdate};
use countersign_sqlite::SqliteJournal;
use futures::StreamExt;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::{builder, report};

/// A question that can expire looks at the clock each minute, so that is the least to watch for.
const WATCHED: Duration = Duration::from_secs(60);

pub(crate) async fn measure(folder: &Path) -> Result<bool, BoxError> {
    // The default on macOS.
    setrlimit(Resource::Nofile, Rlimit { current: Some(256), ..getrlimit(Resource::Nofile) })?;
    let hour = Some(Duration::from_secs(3600));
    Ok(wake_ups(&folder.join("lasting"), "1,000 waiting threads", None).await?
        & wake_ups(&folder.join("expiring"), "the same with an expiry", hour).await?)
}

async fn wake_ups(home: &Path, what: &str, expiry: Option<Duration>) -> Result<bool, BoxError> {
    let threads = Threads::new(SqliteJournal::open(home.join("store.db"))?, move |_| async move {
        Ok(expiry.into_iter().fold(builder(true), |builder, expiry| builder.expiry(expiry)))
    })?;
    let mut questions = Vec::new();
    for _ in 0..1000 {
        let chat = threads.create().await?;
        let turn = chat.send("Pay").await?;
        questions.push((chat.thread_id().clone(), turn.interrupts()[0].id().clone()));
    }
    let other = SqliteJournal::open(home.join("store.db"))?;
    let mut sidebar = threads.changes().await?;
    sidebar.next().await;
    let sidebar = tokio::spawn(async move {
        while let Some(update) = sidebar.next().await {
            if matches!(update, ThreadsUpdate::Changed(thread) if thread.status == Status::Idle) {
                break;
            }
        }
    });

    tokio::time::sleep(Duration::from_secs(1)).await;
    let before = context_switches()?;
    tokio::time::sleep(WATCHED).await;
    let idle = context_switches()? - before;

    // They are asleep and not deaf: one goes on when another connection denies its call.
    let (thread, question) = &questions[500];
    let (no, now) = (Decision::deny("No"), SystemTime::UNIX_EPOCH.elapsed()?);
    StoredThread::decline(&other, (thread, question), &no, None, now).await?;
    tokio::time::timeout(WATCHED, sidebar).await??;
    let woken = context_switches()? - before - idle;
    threads.close_all().await;

    let detail = format!("{idle} context switches in {WATCHED:?}, then {woken} for one denial");
    let what = format!("wake-ups a second, {what}");
    Ok(report(&what, idle as f64 / WATCHED.as_secs_f64(), 10.0, &detail))
}

/// Of all this process's threads.
fn context_switches() -> Result<u64, BoxError> {
    let mut total = 0;
    for task in fs::read_dir("/proc/self/task")? {
        let status = fs::read_to_string(task?.path().join("status"))?;
        for (_, count) in status.lines().filter_map(|line| line.split_once("ctxt_switches:")) {
            total += count.trim().parse::<u64>()?;
        }
    }
    Ok(total)
}
