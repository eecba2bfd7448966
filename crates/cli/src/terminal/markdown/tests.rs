use super::*;

const DOCUMENT: &str = "# Plan\r\n\r\nFirst **buy** the milk, then `cd home` and rest.\n\n\
    1. One\n   - inner item that is long\n\n2. Two\n   ```sh\n   ls\n   ```\n3.\n\n> said\n>\n> twice\n\n\
    ```rust\nfn main() {\n\n\tprintln!(\"a long line of code\");\n}\n```\nAfter\n\n---\n\n\
    | a | b |\n|---|---|\n| 日本 | 2 |\n";

/// The rows, when the source arrives in pieces of so many characters.
fn drawn(source: &str, width: usize, piece: usize) -> String {
    let (mut markdown, mut rows) = (Markdown::new(Style::new()), Vec::new());
    for piece in Vec::from_iter(source.chars()).chunks(piece) {
        markdown.push(&String::from_iter(piece));
        rows.extend(markdown.take_finished(width));
        markdown.unfinished(width);
    }
    rows.extend(markdown.unfinished(width));
    console::strip_ansi_codes(&rows.join("\n")).replace('`', "")
}

#[test]
fn a_document_is_drawn_the_same_however_it_is_cut() {
    let expected = r#"  Plan

  First buy the milk, then
  cd home and rest.

  1. One
     • inner item that is
       long

  2. Two
     sh
       ls
  3.

  ▎ said
  ▎
  ▎ twice

  rust
    fn main() {

        println!("a long
    ↪ line of code");
    }
  After

  ────────────────────────

  a     b
  ────  ─
  日本  2"#;
    for piece in [1, 2, 3, 7, 50, 1000] {
        assert_eq!(drawn(DOCUMENT, 26, piece), expected, "in pieces of {piece}");
    }
}

#[test]
fn what_a_web_page_would_hide_is_shown() {
    for source in [
        "[a](http://secret)",
        "[a](b \"secret\")",
        "![](secret)",
        "<!-- secret -->",
        "a <b secret> c",
        "[a]: secret\n\nb",
        "- [a]: secret\n- b",
        "> [a]: secret",
        "[a][secret]\n\n[secret]: b",
        "```sh secret\nls\n```",
        "| a |\n|---|\n| b | secret |",
    ] {
        for piece in [1, 1000] {
            let rows = drawn(source, 80, piece);
            assert_eq!(rows.matches("secret").count(), source.matches("secret").count(), "{rows}");
        }
    }
    assert_eq!(
        drawn("2*3*4 in __init__.py is ~~not~~", 80, 1),
        "  2*3*4 in __init__.py is ~~not~~"
    );
}

#[test]
fn an_entity_cannot_drive_the_terminal_or_leave_the_margin() {
    assert_eq!(drawn("&#27;[2J&#13;a&#10;&#x250c; b", 80, 1), "  ⟨ESC⟩[2J⟨CR⟩a\n\" ┌ b");
}

#[test]
fn a_wide_table_wraps_its_cells_or_becomes_records() {
    let table = "|Name of it|Use|\n|-|-|\n|ripgrep|finds text in many files|";
    let columns = "  Name of it  Use\n  ──────────  ──────────────\n  ripgrep     finds text in\n              many files";
    assert_eq!(drawn(table, 28, 1), columns);
    assert_eq!(drawn(table, 22, 1), "  Name of it: ripgrep\n  Use: finds text in\n    many files");
}

#[test]
fn any_mix_of_markup_keeps_its_letters_inside_the_margin_and_the_width() {
    let pieces = [
        "\n", "\n\n", " ", "    ", "\t", "> ", "- ", "1. ", "```", "`", "*", "__", "#", "|", "|-|",
        "[", "]", "](", ")", "]: ", "<", ">", "\\", "!", "\r", "é", "é", "é", "日", "---",
    ];
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..3000 {
        let source = String::from_iter((0..25).map(|_| pieces[random.usize(..pieces.len())]));
        let rows = drawn(&source, 30, random.usize(1..40));
        assert!(rows.matches('é').count() >= source.matches('é').count(), "{source:?}\n{rows}");
        let fits = |row: &str| console::measure_text_width(row) <= 30;
        let is_inside = |row: &str| row.is_empty() || row.starts_with("  ");
        assert!(rows.lines().all(|row| fits(row) && is_inside(row)), "{source:?}\n{rows}");
    }
}
