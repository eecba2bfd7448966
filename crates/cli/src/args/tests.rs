use std::fs;

use clap::Parser;
use serde_json::json;

use super::*;

#[derive(Parser)]
struct Program {
    #[command(flatten)]
    args: OptionArgs,
}

fn parse(line: &str) -> Result<Options, String> {
    let arguments = ["countersign"].into_iter().chain(line.split_whitespace());
    let program = Program::try_parse_from(arguments).map_err(|error| error.to_string())?;
    Options::try_from(program.args).map_err(|problem| problem.message)
}

#[test]
fn options_survive_being_saved() {
    let line = "--openai http://localhost:1 --key-env PATH --temperature 0.2 --top-p 1 --seed 7 \
                --model-option stop=[\"a\"] --model-option think=high --recover-calls";
    let options = parse(line).unwrap();
    let server = &options.source.server;
    assert_eq!(server.openai.as_deref(), Some("http://localhost:1/v1"));
    assert_eq!(json!(server.model_option), json!([["stop", ["a"]], ["think", "high"]]));
    assert!(serde_json::from_value::<Options>(json!(options)).unwrap() == options);
    assert!(serde_json::from_str::<Options>("{}").unwrap() == parse("").unwrap());
}

#[test]
fn a_thread_recovers_calls_until_it_is_told_not_to() {
    let mut stored = Options::default();
    for (line, recovers) in [
        ("--ollama --recover-calls", true),
        ("", true),
        ("--no-recover-calls", false),
        ("", false),
        ("--no-recover-calls --recover-calls", true),
    ] {
        stored =
            serde_json::from_value(json!(parse(line).unwrap().over(&stored).unwrap())).unwrap();
        assert_eq!(stored.source.server.recover_calls, recovers, "{line}");
    }
}

#[test]
fn every_option_means_the_same_as_a_key_of_the_config() {
    let folder = tempfile::tempdir().unwrap();
    let program = OptionArgs::augment_args(clap::Command::new("send"));
    for name in program.get_arguments().filter_map(clap::Arg::get_long) {
        let value = match name {
            // It is never stored.
            "header" => continue,
            // These belong to a conversation, so the file has no key for them.
            "context" | "forwarded-props" => continue,
            "no-config" | "protobuf" | "recover-calls" | "no-recover-calls" => "",
            "dir" | "mcp" | "policy" | "replay" => {
                if cfg!(windows) {
                    r"C:\a"
                } else {
                    "/a"
                }
            }
            "agent" | "ollama" | "openai" => "http://localhost:1",
            "dialect" => "TanStack",
            "key-env" => "PATH",
            "limit" => "state=1KiB",
            "model-option" => "top_k=20",
            _ => "1",
        };
        let (mut line, mut config) = match value {
            "" => (format!("--{name}"), format!("{name} = true")),
            _ => (format!("--{name} {value}"), format!("{} = '{value}'", name.replace('-', "_"))),
        };
        if name == "protobuf" {
            line += " --agent http://localhost:1";
            config += "\nagent = 'http://localhost:1'";
        }
        fs::write(folder.path().join("config.toml"), config).unwrap();
        let configured = Home::open(folder.path()).unwrap().with_defaults(Options::default());
        let typed = parse(&line).unwrap().over(&Options::default());
        assert_eq!(json!(configured.unwrap()), json!(typed.unwrap()), "{name}");
    }
}

#[test]
fn a_secret_is_refused_and_not_repeated() {
    let lines = [
        "--openai http://me:sesame@localhost/v1",
        "--openai http://localhost/v1?key=sesame",
        "--openai me:sesame@localhost",
        "--ollama http://sesame@localhost",
        "--ollama http://localhost --key-env sk_sesame",
        "--model-option sesame",
        "--model-option api_key=sesame",
        "--model-option Token=sesame",
        r#"--model-option extra={"headers":[{"X-Api-Key":"sesame"}]}"#,
    ];
    for line in lines {
        assert!(!parse(line).err().unwrap().contains("sesame"), "{line}");
    }
    assert!(
        parse("--model-option max_completion_tokens=9 --model-option prompt_cache_key=a").is_ok()
    );
}

#[test]
fn a_bad_value_says_what_to_write() {
    let cases = [
        ("--openai localhost:8080", "like http://127.0.0.1:8080/v1"),
        ("--ollama hello", "after any message"),
        ("--ollama http://localhost --openai http://localhost", "cannot be used with"),
        ("--temperature NaN", "from 0 up"),
        ("--context-size 0", "above 0"),
        ("--ollama http://localhost --top-p 2", "from 0 to 1"),
        ("--ollama http://localhost --model-option top_k", "NAME=VALUE"),
        ("--ollama http://localhost --model-option tools=[]", "sets this field"),
        ("--model-option seed=18446744073709551617", "18446744073709551617 would be rounded"),
        (r#"--model-option logit_bias={"1":1,"1":2}"#, "appears twice"),
    ];
    for (line, advice) in cases {
        let error = parse(line).err().unwrap();
        assert!(error.contains(advice), "{error}");
    }
}
