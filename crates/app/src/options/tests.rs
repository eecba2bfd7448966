use serde_json::{Value, json};

use super::*;

fn read(json: Value) -> Result<Options, String> {
    let options: Options = serde_json::from_value(json).map_err(|error| error.to_string())?;
    options.checked().map_err(|problem| problem.message)
}

/// Whether `whole` has every member of `part`.
fn contains(whole: &Value, part: &Value) -> bool {
    match part {
        Value::Object(members) => members.iter().all(|(name, it)| contains(&whole[name], it)),
        _ => whole == part,
    }
}

#[test]
fn options_of_the_first_format_are_read_whole() {
    let samples: Vec<Value> = serde_json::from_str(include_str!("options-1.json")).unwrap();
    for sample in samples {
        let stored: Options = serde_json::from_value(sample.clone()).unwrap();
        let kept = Options::default().over(&stored).unwrap().checked().unwrap().without_secrets();
        // The sample's URL lacks the slash that the program has always added.
        let sample = sample.to_string().replace(":11434", ":11434/");
        assert!(contains(&json!(kept), &serde_json::from_str(&sample).unwrap()), "{sample}");
    }
}

/// Processes of different versions compare this text to see whether a thread's options have changed.
#[test]
fn options_are_written_in_the_first_format() {
    let written = concat!(
        r#"{"dir":null,"mcp":null,"policy":null,"expiry":null,"system":null,"dialect":null,"#,
        r#""source":{"model":null,"server":{"openai":null,"ollama":null,"key_env":null,"#,
        r#""context_size":null,"reply_limit":null,"temperature":null,"top_p":null,"seed":null,"#,
        r#""model_option":[],"recover_calls":false},"agent":null,"protobuf":false,"replay":null,"#,
        r#""runs_before_replay":null,"withheld":false}}"#
    );
    assert_eq!(serde_json::to_string(&Options::default()).unwrap(), written);
}

#[test]
fn json_is_held_to_the_rules_of_typed_options() {
    assert!(read(json!({"version": 1, "expiry": "never"})).is_ok());
    let server = |server| json!({"source": {"server": server}});
    for (json, advice) in [
        (json!({"version": 2}), "version 2"),
        (json!({"polcy": "rules.toml"}), "unknown field `polcy`"),
        (json!({"expiry": 0}), "--expiry"),
        (json!({"expiry": "soon"}), "milliseconds"),
        (json!({"limit": {"stat": 1}}), "the limits are"),
        (json!({"limit": {"state": 0}}), "above 0"),
        (json!({"source": {"agent": "http://localhost", "replay": "a"}}), "cannot be used with"),
        (json!({"source": {"header": ["Key: sesame"]}}), "need --agent"),
        (server(json!({"openai": "http://me:sesame@localhost"})), "no user name"),
        (server(json!({"model_option": [["api_key", "sesame"]]})), "like a credential"),
        (server(json!({"temperature": -1})), "from 0 up"),
    ] {
        let error = read(json).err().expect(advice);
        assert!(error.contains(advice) && !error.contains("sesame"), "{error}");
    }
}

#[test]
fn an_agent_never_counts_as_this_device() {
    let options = read(json!({"source": {"agent": "http://localhost:1", "ran_here": true}}));
    assert_eq!(options.unwrap().source.destination().as_deref(), Some("http://localhost:1"));
}

#[test]
fn naming_another_source_drops_the_options_of_the_last() {
    let base = json!({
        "system": "Be brief", "limit": {"state": 1, "frame": 2},
        "source": {"model": "m", "server": {"ollama": "http://localhost:1", "seed": 7}},
    });
    let over = |given| json!(read(given).unwrap().over(&read(base.clone()).unwrap()).unwrap());
    let same = over(json!({"limit": {"frame": 3}, "source": {"model": "n"}}));
    assert_eq!(same["limit"], json!({"state": 1, "frame": 3}));
    assert!(contains(&same["source"], &json!({"model": "n", "server": {"seed": 7}})));
    let other = over(json!({"source": {"agent": "http://localhost:2"}}));
    let dropped = json!({"model": null, "server": {"ollama": null, "seed": null}});
    assert!(contains(&other, &json!({"system": "Be brief", "source": dropped})));
}
