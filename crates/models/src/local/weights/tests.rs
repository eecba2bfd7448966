//! Finding, fetching and quantising, against folders and a hub on loopback.

mod fetching;
mod mock_hub;
mod on_device;
mod shared_cache;
mod user;

use std::path::PathBuf;
use std::time::Duration;

use super::Settings;

fn settings(variables: &[(&str, &str)]) -> Settings {
    let variable =
        |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into());
    Settings::from_variables(&variable, Some("home".into()))
}

#[test]
fn the_cache_follows_hf_home_then_xdg_then_the_home_folder() {
    let cache = |variables| settings(variables).cache.unwrap();
    assert_eq!(
        cache(&[("HF_HOME", "hf"), ("XDG_CACHE_HOME", "xdg")]),
        PathBuf::from("hf/countersign")
    );
    assert_eq!(
        cache(&[("HF_HOME", ""), ("XDG_CACHE_HOME", "xdg")]),
        PathBuf::from("xdg/huggingface/countersign")
    );
    assert_eq!(cache(&[("HF_HOME", "~/hf")]), PathBuf::from("home/hf/countersign"));
    assert_eq!(cache(&[]), PathBuf::from("home/.cache/huggingface/countersign"));
}

#[test]
fn the_shared_cache_follows_hf_hub_cache_then_hf_home() {
    let cache = |variables| settings(variables).hub_cache.unwrap();
    assert_eq!(cache(&[("HF_HUB_CACHE", "big"), ("HF_HOME", "hf")]), PathBuf::from("big"));
    assert_eq!(cache(&[("HUGGINGFACE_HUB_CACHE", "~/old")]), PathBuf::from("home/old"));
    assert_eq!(cache(&[("HF_HOME", "hf")]), PathBuf::from("hf/hub"));
    assert_eq!(cache(&[]), PathBuf::from("home/.cache/huggingface/hub"));
}

#[test]
fn the_hubs_variables_are_read() {
    let set = settings(&[
        ("HF_ENDPOINT", "http://127.0.0.1:1/"),
        ("HF_TOKEN", "secret\n"),
        ("HF_HUB_OFFLINE", "TRUE"),
        ("HF_HUB_DOWNLOAD_TIMEOUT", "7"),
    ]);
    assert_eq!((&*set.endpoint, set.token.as_deref()), ("http://127.0.0.1:1", Some("secret")));
    assert_eq!((set.offline, set.patience), (true, Duration::from_secs(7)));
    assert!(!settings(&[("HF_HUB_OFFLINE", "0")]).offline);
}

#[test]
fn the_older_variables_and_those_for_a_saved_token_are_read() {
    let older = settings(&[("HUGGING_FACE_HUB_TOKEN", "secret"), ("TRANSFORMERS_OFFLINE", "1")]);
    assert_eq!((older.token.as_deref(), older.offline), (Some("secret"), true));
    let file = |variables| settings(variables).token_file;
    assert_eq!(file(&[]), Some("home/.cache/huggingface/token".into()));
    assert_eq!(file(&[("HF_TOKEN_PATH", "mine")]), Some("mine".into()));
    assert_eq!(file(&[("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")]), None);
}
