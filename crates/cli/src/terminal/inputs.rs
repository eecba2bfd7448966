//! Asks for the `${input:ID}`s of an MCP file.

use std::io::{self, IsTerminal};

use console::Term;
use countersign::SafeText;
use countersign_app::{Input, Toolset};

/// With no terminal it asks nothing, and a server that lacks a value is reported.
pub(crate) fn ask_for_inputs(toolset: &Toolset) -> io::Result<()> {
    let terminal = Term::stderr();
    while terminal.is_term()
        && io::stdin().is_terminal()
        && let Some(input) = toolset.next_input()
    {
        toolset.answer_input(&input.id, ask(&terminal, &input)?);
    }
    Ok(())
}

fn ask(terminal: &Term, input: &Input) -> io::Result<String> {
    let question = SafeText::new(input.description.as_ref().unwrap_or(&input.id));
    terminal.write_line(&format!("The MCP file asks: {question} (or set {})", input.variable()))?;
    for (number, option) in (1..).zip(&input.options) {
        terminal.write_line(&format!("  {number}. {}", SafeText::new(option)))?;
    }
    let default = input.default.as_ref().or(input.options.first());
    let shown =
        default.filter(|_| !input.is_password).map(|it| format!(" [{}]", SafeText::new(it)));
    let label = if input.is_password { "Value (not shown)" } else { "Value" };
    loop {
        terminal.write_str(&format!("{label}{}: ", shown.as_deref().unwrap_or_default()))?;
        let typed = match input.is_password {
            true => terminal.read_secure_line()?,
            false => io::stdin().lines().next().transpose()?.unwrap_or_default(),
        };
        let typed = typed.trim();
        let numbered =
            typed.parse::<usize>().ok().and_then(|it| input.options.get(it.checked_sub(1)?));
        if typed.is_empty() {
            return Ok(default.cloned().unwrap_or_default());
        } else if input.options.is_empty() || input.options.iter().any(|option| option == typed) {
            return Ok(typed.to_owned());
        } else if let Some(option) = numbered {
            return Ok(option.clone());
        }
        terminal.write_line("Type one of those, or its number.")?;
    }
}
