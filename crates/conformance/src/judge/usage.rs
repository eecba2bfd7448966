//! The arithmetic of token counts.

use std::collections::HashSet;

use countersign::protocol::{Event, TokenUsage};

use crate::findings::Breach;

pub(super) fn check(event: &Event, found: &mut Vec<Breach>) {
    let entries = match event {
        Event::RunFinished(finished) => &finished.usage,
        Event::RunError(error) => &error.usage,
        _ => return,
    };
    let mut models = HashSet::new();
    for (index, usage) in entries.iter().flatten().enumerate() {
        if usage.model.is_some() && !models.insert((&usage.provider, &usage.model)) {
            let message = "two usage entries are for one model";
            found.push(Breach::new("usage-repeated", message).at(format!("/usage/{index}")));
        }
        let faults = sums(usage).into_iter().flatten();
        found.extend(faults.map(|(rule, field, message)| {
            Breach::new(rule, message).at(format!("/usage/{index}/{field}"))
        }));
    }
}

/// Counts are below 2^53, so no sum overflows.
fn sums(usage: &TokenUsage) -> [Option<(&'static str, &'static str, String)>; 3] {
    let (input, output) = (usage.input_tokens, usage.output_tokens);
    let sum = input.unwrap_or(0) + output.unwrap_or(0);
    let is_whole = input.is_some() && output.is_some();
    let total = usage.total_tokens.filter(|total| *total < sum || (is_whole && *total != sum));
    let cached =
        usage.cached_input_tokens.unwrap_or(0) + usage.cache_write_input_tokens.unwrap_or(0);
    let exceeds = |whole: Option<u64>, field, part: u64, noun: &str| {
        let whole = whole.filter(|whole| *whole < part)?;
        Some((
            "usage-parts",
            field,
            format!("{field} is {whole}, less than its {part} {noun} tokens"),
        ))
    };
    [
        total.map(|total| {
            let message = format!("totalTokens is {total}, but input and output make {sum}");
            ("usage-total", "totalTokens", message)
        }),
        exceeds(input, "inputTokens", cached, "cached"),
        exceeds(output, "outputTokens", usage.reasoning_tokens.unwrap_or(0), "reasoning"),
    ]
}
