//! Code in the terminal's own colours, which suit its background.

use std::sync::LazyLock;

use console::Style;
use syntect::easy::ScopeRegionIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::terminal::wrap::Styled;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_newlines);
/// A longer line could keep the grammar's patterns busy for seconds.
const LONGEST_LINE: usize = 500;

/// It holds nothing if the language is not known, or colour is off.
#[derive(Clone)]
pub(super) struct Highlighter(Option<(ParseState, ScopeStack)>);

impl Highlighter {
    /// `label` is what follows the fence, such as `rust,no_run`.
    pub(super) fn new(label: &str) -> Self {
        let language = match label.split([' ', ',']).next().unwrap_or_default() {
            name if name.is_empty() || !console::colors_enabled() => return Self(None),
            "shell" | "console" => "sh",
            "ts" | "tsx" | "typescript" | "jsx" => "js",
            name => name,
        };
        let syntax = SYNTAXES.find_syntax_by_token(language);
        Self(syntax.map(|syntax| (ParseState::new(syntax), ScopeStack::new())))
    }

    pub(super) fn line(&mut self, line: &str, plain: &Style) -> Styled {
        self.coloured(line, plain).unwrap_or_else(|| Styled::new(line, plain))
    }

    fn coloured(&mut self, line: &str, plain: &Style) -> Option<Styled> {
        let (state, scopes) = self.0.as_mut().filter(|_| line.len() <= LONGEST_LINE)?;
        let (line, mut styled) = (format!("{line}\n"), Styled::default());
        let steps = state.parse_line(&line, &SYNTAXES).ok()?;
        for (text, step) in ScopeRegionIterator::new(&steps, &line) {
            scopes.apply(step).ok()?;
            let style = scopes.as_slice().iter().rev().find_map(|scope| colour(*scope, plain));
            styled.push(text.trim_end_matches('\n'), style.as_ref().unwrap_or(plain));
        }
        Some(styled)
    }
}

fn colour(scope: Scope, plain: &Style) -> Option<Style> {
    let (name, style) = (scope.build_string(), plain.clone());
    Some(match Vec::from_iter(name.split('.'))[..] {
        ["comment", ..] => style.dim(),
        ["string", ..] | ["markup", "inserted", ..] => style.green(),
        ["markup", "deleted", ..] => style.red(),
        ["constant", ..] => style.cyan(),
        ["keyword", "operator", ..] => style,
        ["keyword" | "storage", ..] => style.magenta(),
        ["entity" | "support", ..] => style.blue(),
        _ => return None,
    })
}
