//! How far the model in this process is from being ready.

use countersign::BoxStream;
use countersign_app::{Progress, Source};
use futures::stream;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::watch;

/// A step in getting the model in this process ready.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[cfg_attr(not(feature = "local"), expect(dead_code, reason = "no model is ever loaded"))]
pub(crate) enum ModelProgress {
    /// Another process is fetching the same model.
    Waiting,
    /// The bytes that are still to be downloaded, and that the disk and the memory must hold.
    Needs { download: u64, disk: u64, memory: u64 },
    /// A file is arriving. The numbers are bytes.
    Downloading { file: String, done: u64, total: u64 },
    /// The weights are being quantised, which happens once.
    Quantizing { done: u64, total: u64 },
    /// The layers are being read.
    Loading { done: u64, total: u64 },
    /// It is ready, or has failed.
    Ended,
}

pub(crate) struct ProgressWatch(watch::Sender<ModelProgress>);

impl ProgressWatch {
    pub(crate) fn new(source: &Source) -> Self {
        let latest = watch::Sender::new(ModelProgress::Ended);
        let shared = latest.clone();
        source.on_progress(move |step| {
            if let Some(step) = step.map_or(Some(ModelProgress::Ended), ModelProgress::of) {
                shared.send_replace(step);
            }
        });
        Self(latest)
    }

    /// A slow reader gets only the latest step.
    pub(crate) fn steps(&self) -> BoxStream<ModelProgress> {
        Box::pin(stream::unfold(self.0.subscribe(), |mut latest| async move {
            latest.changed().await.ok()?;
            let step = latest.borrow_and_update().clone();
            Some((step, latest))
        }))
    }
}

impl ModelProgress {
    #[cfg(feature = "local")]
    fn of(step: Progress) -> Option<Self> {
        Some(match step {
            Progress::Waiting => Self::Waiting,
            Progress::Needs { download, disk, memory, .. } => {
                Self::Needs { download, disk, memory }
            }
            Progress::Downloading { file, done, total, .. } => {
                Self::Downloading { file, done, total }
            }
            Progress::Quantizing { done, total, .. } => Self::Quantizing { done, total },
            Progress::Loading { done, total, .. } => Self::Loading { done, total },
            _ => return None,
        })
    }

    #[cfg(not(feature = "local"))]
    fn of(_: Progress) -> Option<Self> {
        None
    }
}
