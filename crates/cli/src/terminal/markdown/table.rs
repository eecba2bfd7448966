//! A table in columns, or as a list of records where columns would be too narrow to read.

use console::Style;

use crate::terminal::wrap::{Styled, columns};

const GAP: usize = 2;
/// No column is squeezed to less.
const NARROWEST: usize = 12;

/// The first row holds the headings.
pub(super) fn lines(table: &[Vec<Styled>], room: usize) -> Vec<Styled> {
    let Some((headings, body)) = table.split_first() else { return Vec::new() };
    let widest = |at| table.iter().filter_map(|row| row.get(at)).map(width).max().unwrap_or(0);
    let natural = Vec::from_iter((0..headings.len()).map(widest));
    let capped = |cap: usize| natural.iter().map(move |width| cap.min(*width));
    let fits = |cap: &usize| capped(*cap).map(|width| width + GAP).sum::<usize>() <= room + GAP;
    let Some(cap) = (NARROWEST..=room).rev().find(fits) else { return records(headings, body) };

    let widths = Vec::from_iter(capped(cap));
    let rule = |width: &usize| Styled::new(&"─".repeat(*width), &Style::new().dim());
    let rule = Vec::from_iter(widths.iter().map(rule));
    [headings, &rule].into_iter().chain(body).flat_map(|row| side_by_side(row, &widths)).collect()
}

fn side_by_side(cells: &[Styled], widths: &[usize]) -> Vec<Styled> {
    let cells = Vec::from_iter(cells.iter().zip(widths).map(|(cell, to)| cell.rows(*to, *to)));
    let line = |at: usize| {
        let mut line = Styled::default();
        for (rows, to) in cells.iter().zip(widths) {
            let row = rows.get(at).cloned().unwrap_or_default();
            line.append(&row);
            line.push(&" ".repeat(to.saturating_sub(width(&row)) + GAP), &Style::new());
        }
        line
    };
    (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}

fn records(headings: &[Styled], body: &[Vec<Styled>]) -> Vec<Styled> {
    let field = |(heading, cell): (&Styled, &Styled)| {
        let mut line = heading.clone();
        line.push(": ", &Style::new());
        line.append(cell);
        line
    };
    let record = |row: &Vec<Styled>| Vec::from_iter(headings.iter().zip(row).map(field));
    match body {
        [] => headings.to_vec(),
        _ => Vec::from_iter(body.iter().map(record)).join(&Styled::default()),
    }
}

fn width(cell: &Styled) -> usize {
    columns(cell.text())
}
