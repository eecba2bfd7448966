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
  countersign send 'What is due?' --file invoice.pdf --schema @invoice.schema.json
  countersign send 'Plan it' --agent http://127.0.0.1:8000 --state @trip.json --context city=Oslo
  countersign send 'Then the photos' --thread chores --queue

Exit status: 0 idle, 1 failed or refused, 2 wrong usage, 3 waiting, 4 stopped";

pub(crate) const APPROVE: &str = r#"Examples:
  countersign approve k3f9x2mwq7
  countersign approve k3f9x2mwq7 --args '{"path":"b.txt","content":"Hello"}'
  countersign approve k3f9x2mwq7 --always=forever --exact
  countersign approve k3f9x2mwq7 --always --under notes
  countersign approve k3f9x2mwq7 --always --command 'git status'
  countersign approve k3f9x2mwq7 p8d2r5tvb4
  countersign approve --all --thread chores"#;

pub(crate) const DENY: &str = "\
Examples:
  countersign deny k3f9x2mwq7 --reason 'I still need it'
  countersign deny --all --thread chores";

pub(crate) const ANSWER: &str = r#"Example:
  countersign answer k3f9x2mwq7 '{"city":"Oslo"}'"#;

pub(crate) const REGENERATE: &str = "\
Examples:
  countersign regenerate
  countersign regenerate --thread chores --model qwen3
  countersign regenerate m4c7q2xv9h --json

A call that ran is not undone. If it is proposed again and its tool is one that asks, you are asked.";

pub(crate) const EDIT: &str = "\
Example:
  countersign edit m4c7q2xv9h 'Tidy up only the old notes' --thread chores";

pub(crate) const BRANCHES: &str = "\
Examples:
  countersign branches --thread chores
  countersign branches switch 1 --thread chores";

pub(crate) const QUEUE: &str = "\
Examples:
  countersign send 'Then the photos' --thread chores --queue
  countersign queue --thread chores
  countersign queue withdraw m4c7q2xv9h --thread chores";

pub(crate) const THREADS: &str = "\
Examples:
  countersign threads search lisbon
  countersign threads rename chat-kdwrtzmbq 'Trip to Lisbon'";

pub(crate) const AUDIT: &str = "\
Examples:
  countersign audit --since 2h
  countersign audit --thread chores --tool write_file --jsonl";

pub(crate) const POLICY: &str = r#"Examples:
  countersign policy rules.toml
  countersign policy explain bank/pay '{"n":900}' --policy rules.toml"#;

pub(crate) const MCP: &str = "\
Examples:
  countersign mcp login tracker --mcp mcp.json
  countersign mcp read notes notes://today --mcp mcp.json
  countersign mcp prompt notes summary day=Monday --mcp mcp.json";

pub(crate) const CHECK: &str = "\
Examples:
  countersign check run.sse --input input.json
  countersign check recordings --format junit --output report.xml
  countersign check http://localhost:8000 --save probe --format html --output report.html

Exit status: 0 with no errors, 1 with errors, 2 if it could not check.";

pub(crate) const PROXY: &str = "\
Examples:
  countersign proxy http://localhost:8000/agent
  countersign proxy http://localhost:8000/agent --save session --format html --output report.html

Point the client at http://127.0.0.1:8001. Pages on loopback need no --allow-origin.

Exit status: 0 with no errors, 1 with errors, 2 if nothing could be judged.";

pub(crate) const COMPLETIONS: &str = "\
Example:
  countersign completions bash > ~/.local/share/bash-completion/completions/countersign";

pub(crate) const MAN: &str = "\
Example:
  countersign man ~/.local/share/man/man1";

pub(crate) const TEST: &str = "\
Examples:
  countersign test --print-driver ag-ui
  countersign test --client 'node driver.mjs' --fixtures ag-ui/spec/1.0/conformance/streams
  countersign test --client 'node driver.mjs' --only sse,stream/truncated --trace
  countersign test --client 'node driver.mjs' --baseline known.json --update-baseline
  countersign test --client 'countersign driver'

Exit status: 0 with no errors, 1 with errors, 2 if nothing could be judged";
