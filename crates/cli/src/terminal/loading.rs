//! Shows the wait for a model.

use std::io::{self, Write};

use countersign::SafeText;
use countersign_app::Progress;
use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};

const BYTES: &str = "{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left";
const PERCENT: &str = "{msg} {wide_bar} {percent}%";

/// One bar for each step, on standard error. With no terminal, each step is a line.
pub(crate) fn loading_bar() -> impl FnMut(Option<Progress>) + Send {
    let mut bar = LoadingBar(None);
    move |progress| match progress {
        Some(progress) => bar.show(&progress),
        None => bar.0 = None,
    }
}

struct LoadingBar(Option<ProgressBar>);

impl LoadingBar {
    fn show(&mut self, progress: &Progress) {
        let (step, template, done, total) = match progress {
            Progress::Needs { download, disk, memory, .. } => {
                self.0 = None;
                let _ = writeln!(io::stderr(), "{}", needs(*download, *disk, *memory));
                return;
            }
            Progress::Downloading { file, done, total, .. } => {
                (format!("Downloading {}", SafeText::new(file)), BYTES, *done, *total)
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

fn needs(download: u64, disk: u64, memory: u64) -> String {
    let first = match download {
        0 => "The model is already downloaded".to_owned(),
        _ => format!("The model is a download of {}", DecimalBytes(download)),
    };
    format!(
        "{first}. It needs {} of free disk, and {} of memory plus room for the conversation.",
        DecimalBytes(disk),
        DecimalBytes(memory)
    )
}
