//! A call in a few rows: what it acts on, its arguments while they stream, and its result.

use console::Style;
use countersign::{CallPart, CallResult, Part, SafeText, safe_prose};
use serde_json::Value;

use super::wrap::{columns, foreign, without_middle, wrapped};

/// The arguments that say what a call acts on, by the names that tools commonly give them.
const SUBJECTS: [&str; 10] = [
    "path",
    "paths",
    "file_path",
    "file",
    "source",
    "destination",
    "command",
    "url",
    "query",
    "pattern",
];
const PREVIEW_ROWS: usize = 3;
const STREAMING_ARGUMENTS: usize = 4;

/// The calls among these parts. Counted from 1, they are those of `/result`.
pub(crate) fn calls(parts: &[Part]) -> impl DoubleEndedIterator<Item = &CallPart> {
    parts.iter().filter_map(|part| if let Part::Call(call) = part { Some(call) } else { None })
}

/// The tool and what it acts on, as safe text of at most `room` columns. It is a reminder, and no
/// ground for consent.
pub(crate) fn headline(tool: &str, arguments: Option<&Value>, room: usize) -> String {
    let tool = without_middle(SafeText::new(tool).as_str(), room);
    match arguments.and_then(subject).zip(room.checked_sub(columns(&tool) + 1)) {
        Some((subject, left @ 2..)) => {
            format!("{tool} {}", without_middle(SafeText::new(&subject).as_str(), left))
        }
        _ => tool,
    }
}

pub(crate) fn not_run(tool: &str, arguments: Option<&Value>, width: usize) -> String {
    let headline = headline(tool, arguments, width.saturating_sub(14));
    Style::new().dim().apply_to(format!("✗ {headline} did not run")).to_string()
}

fn subject(arguments: &Value) -> Option<String> {
    let words = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let named = Vec::from_iter(SUBJECTS.iter().filter_map(|name| arguments.get(name)).map(words));
    let is_short = |text: &&str| text.len() <= 200 && !text.contains('\n');
    match named.is_empty() {
        true => {
            let members = arguments.as_object().filter(|members| !members.is_empty())?;
            let text = members.values().filter_map(Value::as_str).find(is_short).map(Into::into);
            let is_plain = members.values().all(|it| it.is_number() || it.is_boolean());
            text.or_else(|| is_plain.then(|| arguments.to_string()))
        }
        false => Some(named.join(" ")),
    }
}

/// The latest lines of each argument.
pub(crate) fn streaming(call: &CallPart, width: usize) -> Vec<String> {
    let arguments = call.arguments.as_deref().and_then(Value::as_object).into_iter().flatten();
    let rows = arguments.take(STREAMING_ARGUMENTS).flat_map(|(name, value)| match value.as_str() {
        Some(text) if text.contains('\n') => {
            let count = text.lines().count();
            let latest = text.lines().skip(count.saturating_sub(PREVIEW_ROWS));
            let heading = format!("{name}: ({})", counted(count, "line"));
            [heading].into_iter().chain(latest.map(|line| format!("  {line}"))).collect()
        }
        _ => vec![format!("{name}: {value}")],
    });
    let row = |row: String| {
        let row = safe_prose(&row).replace(['\t', '\n'], " ");
        foreign(
            &Style::new().dim().apply_to(without_middle(&row, width.saturating_sub(2))).to_string(),
        )
    };
    rows.map(row).collect()
}

/// The start of a result, a line for each image or file in it, and how to see the rest.
pub(super) fn preview(result: &CallResult, number: Option<usize>, width: usize) -> Vec<String> {
    let CallResult::Done { content } = result else { return Vec::new() };
    let (text, room) = (content.described_by(|_| None), width.saturating_sub(4));
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let start = |line: &str| String::from_iter(line.chars().take(room * (PREVIEW_ROWS + 1)));
    let rows_of = |line| wrapped(&safe_prose(&start(line)), room, "", &Style::new());
    let mut rows = Vec::from_iter(lines.by_ref().take(PREVIEW_ROWS).flat_map(rows_of));
    let mut is_cut = rows.len() > PREVIEW_ROWS || lines.next().is_some();
    rows.truncate(PREVIEW_ROWS);

    let mut media = content.media().map(|part| format!("[{}]", part.description()));
    rows.extend(
        media
            .by_ref()
            .take(PREVIEW_ROWS)
            .map(|it| without_middle(SafeText::new(&it).as_str(), room)),
    );
    is_cut |= media.next().is_some();
    if is_cut {
        let size = counted(content.described().lines().count(), "line");
        let how = number.map(|number| format!(": /result {number}")).unwrap_or_default();
        rows.extend(wrapped(&format!("… {size} in all{how}"), room, "", &Style::new()));
    }
    let row = |(at, row): (usize, &String)| {
        let row = format!("{} {row}", if at == 0 { '←' } else { ' ' });
        foreign(&Style::new().dim().apply_to(row).to_string())
    };
    rows.iter().enumerate().map(row).collect()
}

/// All that a call gave back.
pub(crate) fn whole(call: &CallPart, width: usize) -> Vec<String> {
    let heading = headline(&call.tool, call.arguments.as_deref(), width.saturating_sub(2));
    let mut rows = vec![Style::new().bold().apply_to(format!("← {heading}")).to_string()];
    let text = match &call.result {
        Some(CallResult::Done { content }) => content.described(),
        Some(CallResult::Failed { error }) => format!("It failed: {error}").into(),
        Some(CallResult::Unknown { .. }) => "Its outcome is unknown.".into(),
        Some(_) => "It did not run.".into(),
        None => "It has no result yet.".into(),
    };
    let rows_of = |line| wrapped(&safe_prose(line), width.saturating_sub(2), "↪ ", &Style::new());
    rows.extend(text.lines().flat_map(rows_of).map(|row| foreign(&row)));
    rows
}

pub(crate) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
