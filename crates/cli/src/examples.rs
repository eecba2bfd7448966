//! The examples that end each `--help`.

pub(crate) const PROGRAM: &str = "\
Examples:
  countersign --dir notes
  countersign --ollama --model qwen3 --mcp mcp.json --policy rules.toml
  countersign --continue
  countersign pending";

pub(crate) const SEND: &str = "\
Examples:
  countersign send 'Tidy up the notes' --thread chores --dir notes
  countersign send - --continue --json
  git diff | countersign send 'Summarise this' -

Exit status: 0 idle, 1 failed or refused, 2 wrong usage, 3 waiting, 4 stopped";

pub(crate) const APPROVE: &str = r#"Examples:
  countersign approve k3f9x2mwq7
  countersign approve k3f9x2mwq7 --args '{"path":"b.txt","content":"Hello"}'
  countersign approve k3f9x2mwq7 --always=forever --exact"#;

pub(crate) const DENY: &str = "\
Example:
  countersign deny k3f9x2mwq7 --reason 'I still need it'";

pub(crate) const ANSWER: &str = r#"Example:
  countersign answer k3f9x2mwq7 '{"city":"Oslo"}'"#;

pub(crate) const AUDIT: &str = "\
Examples:
  countersign audit --since 2h
  countersign audit --thread chores --tool write_file --jsonl";

pub(crate) const POLICY: &str = r#"Examples:
  countersign policy rules.toml
  countersign policy explain bank/pay '{"n":900}' --policy rules.toml"#;

pub(crate) const COMPLETIONS: &str = "\
Example:
  countersign completions bash > ~/.local/share/bash-completion/completions/countersign";

pub(crate) const MAN: &str = "\
Example:
  countersign man ~/.local/share/man/man1";
