//! Shows a model's download and loading.

use std::io::{self, Write};

use countersign_models::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::visible;

const BYTES: &str = "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left";
const PERCENT: &str = "{msg} {wide_bar} {percent}%";

/// One bar for each step, on standard error. With no terminal, each step is a line.
#[derive(Default)]
pub(crate) struct LoadingBar(Option<ProgressBar>);

impl LoadingBar {
    pub(crate) fn show(&mut self, progress: &Progress) {
        let (step, template, done, total) = match progress {
            Progress::Downloading { file, done, total, .. } => {
                (format!("Downloading {}", visible::exact(file)), BYTES, *done, *total)
            }
            Progress::Quantizing { done, total, .. } => {
                ("Quantising, just this once".into(), PERCENT, *done, *total)
            }
            Progress::Loading { done, total, .. } => {
                ("Loading the model".into(), PERCENT, *done, *total)
            }
            Progress::Waiting => {
                ("Waiting for another process to fetch the model".into(), "{msg}", 0, 0)
            }
            _ => return,
        };
        self.0.take_if(|bar| bar.message() != step);
        let bar = self.0.get_or_insert_with(|| {
            let bar =
                ProgressBar::new(total).with_position(done).with_finish(ProgressFinish::AndClear);
            if bar.is_hidden() {
                let _ = writeln!(io::stderr(), "{step}...");
            }
            bar.with_style(ProgressStyle::with_template(template).expect("the templates are valid"))
                .with_message(step)
        });
        bar.set_position(done);
    }
}
