//! The message of `send` and `edit`.

use std::path::PathBuf;

use clap::Args;
use countersign::protocol::{Content, Limits};
use countersign_app::{Problem, with_files, with_images};

use crate::input;

#[derive(Args)]
pub(crate) struct MessageArgs {
    /// The message; `-` reads it from standard input
    text: String,
    /// A `-` after the message adds standard input to it
    #[arg(value_name = "-", value_parser = ["-"], hide_possible_values = true)]
    input: Option<String>,
    /// Attach a text file, an image or a PDF; repeat it for more
    #[arg(long, value_name = "FILE")]
    file: Vec<PathBuf>,
    /// Attach a picture, and refuse any other file
    #[arg(long, value_name = "FILE")]
    image: Vec<PathBuf>,
}

impl MessageArgs {
    pub(super) fn content(&self, limits: &Limits) -> Result<Content, Problem> {
        let text = match (self.text.as_str(), &self.input) {
            ("-", _) => input::read(limits)?,
            (text, Some(_)) => format!("{text}\n\n{}", input::read(limits)?).trim_end().to_owned(),
            (text, None) => text.to_owned(),
        };
        if text.trim().is_empty() && self.file.is_empty() && self.image.is_empty() {
            return Err(input::invalid("the message is empty; give it text"));
        }
        if self.image.is_empty() {
            return with_files(&text, &self.file);
        }
        let (images, files) = (with_images(&text, &self.image)?, with_files("", &self.file)?);
        Ok(Content::Parts([images.parts(), files.parts()].concat()))
    }
}
