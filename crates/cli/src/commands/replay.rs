//! `countersign replay`.

mod playback;
mod report;

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use countersign::protocol::{Message, RunAgentInput};
use countersign::{BoxError, SafeText, safe_prose};
use countersign_io::text;
use serde_json::json;

use crate::args::{DialectArg, LimitArgs};
use crate::output;
use playback::{Ending, Playback};

#[derive(Args)]
pub(crate) struct ReplayOptions {
    /// A recording (SSE, NDJSON, a JSON array or protobuf, with or without HTTP headers), or `-`
    /// for standard input
    file: PathBuf,
    /// The RunAgentInput whose messages and state to start from
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Print one JSON value
    #[arg(long, conflicts_with = "quiet")]
    json: bool,
    /// Do all the work, and print one summary line
    #[arg(long)]
    quiet: bool,
    #[command(flatten)]
    limit: LimitArgs,
    #[command(flatten)]
    dialect: DialectArg,
}

pub(crate) fn run(options: &ReplayOptions) -> Result<ExitCode, BoxError> {
    let mut out = BufWriter::new(io::stdout().lock());
    let playback = play(options).inspect_err(|error| {
        if options.json {
            let _ = writeln!(
                out,
                "{}",
                json!({ "error": { "code": "unreadable", "message": error.to_string() } })
            );
        }
    })?;
    if options.json {
        report::write(&mut out, &playback)?;
    } else {
        if !options.quiet {
            transcript(&mut out, &playback)?;
        }
        writeln!(out, "{}", summary(&playback))?;
    }
    out.flush()?;
    let rejected = matches!(playback.ending, Ending::Truncated | Ending::Violation);
    // The process ends here, and freeing a large state takes as long as reading it did.
    std::mem::forget(playback);
    Ok(if rejected { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn play(options: &ReplayOptions) -> Result<Playback, BoxError> {
    let unreadable =
        |path: &Path, error: BoxError| format!("cannot read {}: {error}", path.display());
    let limits = options.limit.limits();
    let mut playback = Playback::new(options.dialect.stages(), limits, options.json);
    if let Some(path) = &options.input {
        let read = || -> Result<_, BoxError> {
            let text = text::decode_settings(&fs::read(path)?)?;
            Ok(RunAgentInput::from_json(text.as_bytes())?)
        };
        let (input, warnings) = read().map_err(|error| unreadable(path, error))?;
        playback.start_from(input, warnings);
    }
    let path = options.file.as_path();
    let recording: io::Result<Box<dyn Read>> = if path == "-" {
        Ok(Box::new(io::stdin()))
    } else {
        File::open(path).map(|file| Box::new(file) as _)
    };
    let played = recording.and_then(|recording| playback.read(text::transcoded(recording)));
    played.map_err(|error| unreadable(path, error.into()))?;
    Ok(playback)
}

fn transcript(out: &mut impl Write, playback: &Playback) -> io::Result<()> {
    for message in playback.conversation.messages() {
        let fields = json!(message);
        let role = fields["role"].as_str().unwrap_or_default();
        let text = match message {
            Message::Activity(activity) => output::json_text(&activity.content),
            _ => safe_prose(&message.text()).replace('\n', "\n  "),
        };
        writeln!(out, "{}", format!("{role}: {text}").trim_end())?;
        for call in message.tool_calls() {
            let call = format!("{} {}", call.function.name, call.function.arguments);
            writeln!(out, "  → {}", SafeText::new(&call))?;
        }
    }
    if *playback.conversation.state() != json!({}) {
        writeln!(out, "state: {}", output::json_text(playback.conversation.state()))?;
    }
    playback
        .warnings
        .lines()
        .try_for_each(|warning| writeln!(out, "warning: {}", SafeText::new(&warning)))
}

fn summary(playback: &Playback) -> String {
    let (messages, warnings) = (playback.conversation.messages().len(), playback.warnings.count);
    let ending = json!(playback.ending);
    let ending = ending.as_str().unwrap_or_default();
    let counts = format!(
        "{ending}: {} events, {messages} messages, {warnings} warnings",
        playback.delivered
    );
    match &playback.error {
        Some(error) => format!("{counts}; {}", SafeText::new(&error.message)),
        None => counts,
    }
}
