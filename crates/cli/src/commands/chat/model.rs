//! `/model`.

use clap::Parser;
use countersign::BoxError;
use countersign_app::SourceOptions;

use super::Chat;

/// A model's name, and any of the options that say who answers.
#[derive(Parser)]
#[command(name = "/model", no_binary_name = true, disable_help_flag = true)]
struct Choice {
    #[arg(conflicts_with = "model")]
    name: Option<String>,
    #[command(flatten)]
    source: SourceOptions,
}

impl Chat<'_> {
    pub(super) fn model(&mut self, words: &str) -> Result<(), BoxError> {
        if !words.is_empty() {
            self.ensure_idle()?;
            let options = parse(words)?;
            // Loading draws its own progress, and Ctrl-C is then a signal.
            self.keyboard.release();
            self.session.change_source(options)?;
            if self.open.is_stored() {
                self.session.remember_options()?;
            }
        }
        let label = self.session.assistant.source().label();
        Ok(self.session.screen.note(&format!("Model: {label}"))?)
    }
}

fn parse(words: &str) -> Result<SourceOptions, BoxError> {
    let is_file = std::path::Path::new(words).exists();
    let words = if is_file { vec![words.to_owned()] } else { shell_words::split(words)? };
    let Choice { name, mut source } = Choice::try_parse_from(words).map_err(|error| {
        let error = error.to_string();
        let why = error.lines().next().unwrap_or_default().trim_start_matches("error: ");
        format!("{why}. Type /model NAME, perhaps followed by --ollama or --openai URL.")
    })?;
    source.model = name.or(source.model);
    Ok(source)
}
