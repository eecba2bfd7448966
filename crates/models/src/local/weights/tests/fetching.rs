use std::fs;
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use super::mock_hub::{Fault, MockHub};
use super::user::{FILE, REPOSITORY, User};
use crate::local::weights::model_cache::file_names;
use crate::local::weights::tiny::Tiny;
use crate::local::weights::{DEFAULT_MODEL, FALLBACKS};
use crate::local::{LoadError, Progress};

#[test]
fn a_download_reports_its_bytes_from_none_to_all() {
    let (user, mut seen) = (User::new(), Vec::new());
    let result = user.watch(REPOSITORY, &mut |progress| match progress {
        Progress::Downloading { file, done, total } if file == FILE && total == 3_000_000 => {
            seen.push(done)
        }
        Progress::Needs { download: 3_000_000, disk: 3_000_000, memory: 3_000_000 } => {
            assert!(seen.is_empty());
        }
        other => panic!("unexpected {other:?}"),
    });
    assert!(fs::read(result.unwrap()).unwrap() == user.content);
    assert!(seen.len() > 2 && seen.is_sorted());
    assert_eq!((seen[0], seen[seen.len() - 1]), (0, 3_000_000));
}

#[test]
fn a_cached_model_needs_no_request_by_any_of_its_names() {
    let user = User::new();
    let path = user.locate(REPOSITORY).unwrap();
    user.hub.state.lock().requests.clear();
    for variant in ["", ":Q4_K_M", ":model-q4_k_m.gguf"] {
        assert_eq!(user.locate(&format!("{REPOSITORY}{variant}")).unwrap(), path);
    }
    assert!(user.hub.state.lock().requests.is_empty());
}

#[test]
fn offline_uses_the_cache_and_never_the_hub() {
    let mut user = User::new();
    user.settings.offline = true;
    assert!(user.locate(REPOSITORY).unwrap_err().to_string().contains("HF_HUB_OFFLINE"));
    assert!(user.hub.state.lock().requests.is_empty());
    user.settings.offline = false;
    user.assert_gets_the_file();
    user.settings.offline = true;
    user.assert_gets_the_file();
}

#[test]
fn a_variant_picks_a_quantisation_or_a_file() {
    let user = User::new();
    for path in [
        "model-Q8_0.gguf",
        "mmproj-Q8_0.gguf",
        "more/odd name#1.gguf",
        "model-bf16.gguf",
        "model.f16.gguf",
    ] {
        user.hub.put(REPOSITORY, path, path.as_bytes());
    }
    assert_eq!(user.read("maker/model:q8_0"), b"model-Q8_0.gguf");
    assert_eq!(user.read("maker/model:F16"), b"model.f16.gguf");
    assert_eq!(user.read("maker/model:more/odd name#1.gguf"), b"more/odd name#1.gguf");
    user.assert_gets_the_file();

    let message = user.locate("maker/model:Q2_K").unwrap_err().to_string();
    assert!(message.contains("model-Q8_0.gguf") && !message.contains("mmproj"), "{message}");
}

#[test]
fn a_bare_name_remembers_a_file_that_is_not_q4() {
    let mut user = User::new();
    user.hub.put("maker/other", "other-Q8_0.gguf", b"eight");
    assert_eq!(user.read("maker/other"), b"eight");
    user.settings.offline = true;
    assert_eq!(user.read("maker/other"), b"eight");
}

#[test]
fn a_broken_download_goes_on_where_it_stopped() {
    let user = User::new();
    user.spoil([Fault::HangUpAfter(1000), Fault::HangUpAfter(500)]);
    user.assert_gets_the_file();
    assert_eq!(user.download_starts(), [0, 1000, 1500]);
}

#[test]
fn half_a_file_is_never_taken_for_the_model_and_is_resumed_later() {
    let mut user = User::new();
    user.spoil([Fault::HangUpAfter(1000), Fault::Status(503)]);
    assert!(matches!(user.locate(REPOSITORY), Err(LoadError::Network { .. })));
    user.settings.offline = true;
    assert!(matches!(user.locate(REPOSITORY), Err(LoadError::NotFound { .. })));
    user.settings.offline = false;
    user.assert_gets_the_file();
    assert_eq!(user.download_starts(), [0, 1000, 1000]);
}

#[test]
fn a_server_that_ignores_ranges_starts_the_file_again() {
    let user = User::new();
    user.hub.state.lock().ignores_ranges = true;
    user.spoil([Fault::HangUpAfter(1000)]);
    user.assert_gets_the_file();
}

#[test]
fn a_spoilt_start_is_thrown_away() {
    for len in [1000, 4_000_000] {
        let user = User::new();
        fs::write(user.blob(".incomplete"), vec![9; len]).unwrap();
        user.assert_gets_the_file();
    }
}

#[test]
fn a_stalled_download_ends_in_an_error() {
    let mut user = User::new();
    user.settings.patience = Duration::from_millis(300);
    user.spoil([Fault::StallAfter(1000), Fault::StallAfter(0)]);
    assert!(matches!(user.locate(REPOSITORY), Err(LoadError::Network { .. })));
    assert!(!user.snapshot().join(FILE).exists() && !user.blob("").exists());
}

#[test]
fn altered_bytes_are_refused_and_not_kept() {
    let user = User::new();
    user.spoil([Fault::FlipAByte]);
    assert!(user.locate(REPOSITORY).unwrap_err().to_string().contains("SHA-256"));
    assert!(file_names(&user.shared().join("blobs")).is_empty());
    user.assert_gets_the_file();
}

#[test]
fn an_unreachable_hub_is_named() {
    let mut user = User::new();
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    user.settings.endpoint = format!("http://{}", silent.local_addr().unwrap());
    user.settings.patience = Duration::from_millis(100);
    let error = user.locate(DEFAULT_MODEL).unwrap_err();
    assert!(
        matches!(&error, LoadError::Network { url, .. } if url.starts_with(&user.settings.endpoint))
    );
}

#[test]
fn a_refusal_mentions_the_token_and_leaves_nothing_in_the_cache() {
    let user = User::new();
    assert!(user.locate("maker/private").unwrap_err().to_string().contains("HF_TOKEN"));
    assert!(file_names(user.home.path()).is_empty());
}

#[test]
fn the_token_goes_to_the_hub_and_not_where_it_redirects() {
    let (mut user, storage) = (User::new(), MockHub::start());
    storage.put(REPOSITORY, FILE, &user.content);
    user.settings.token = Some("secret".to_owned());
    let elsewhere = storage.url.replace("127.0.0.1", "localhost");
    user.spoil([Fault::HangUpAfter(1000), Fault::RedirectTo(elsewhere)]);
    user.assert_gets_the_file();
    assert_eq!(user.hub.downloads()[0].authorization.as_deref(), Some("Bearer secret"));
    let redirected = &storage.downloads()[0];
    assert_eq!((redirected.start, &redirected.authorization), (1000, &None));
}

#[test]
fn a_saved_token_is_sent_only_where_one_is_needed() {
    for wants in [None, Some("Bearer saved".to_owned())] {
        let user = User::new();
        fs::write(user.home.path().join("token"), "saved\n").unwrap();
        user.hub.state.lock().wants = wants.clone();
        user.assert_gets_the_file();
        assert_eq!(user.hub.downloads().pop().unwrap().authorization, wants);
    }
}

#[test]
fn a_gated_model_is_downloaded_once_with_the_saved_token() {
    let user = User::new();
    fs::write(user.home.path().join("token"), "saved\n").unwrap();
    user.hub.state.lock().gate = Some("Bearer saved".to_owned());
    user.spoil([Fault::FlipAByte]);
    assert!(user.locate(REPOSITORY).unwrap_err().to_string().contains("SHA-256"));
    user.hub.state.lock().requests.clear();
    user.assert_gets_the_file();
    assert_eq!(user.download_starts(), [0]);
}

#[test]
fn a_gated_model_is_not_downloaded_without_a_token_that_opens_it() {
    for (saved, given) in [("", None), ("another", None), ("right", Some("another"))] {
        let mut user = User::new();
        fs::write(user.home.path().join("token"), saved).unwrap();
        user.settings.token = given.map(str::to_owned);
        user.hub.state.lock().gate = Some("Bearer right".to_owned());
        let message = user.locate(REPOSITORY).unwrap_err().to_string();
        assert!(message.contains(&format!("terms at {}/maker/model", user.hub.url)), "{message}");
        assert!(user.hub.downloads().is_empty());
    }
}

#[test]
fn files_that_only_come_with_a_model_are_not_taken_for_it() {
    let companions = [
        "mtp-m-Q8_0.gguf",
        "MTP/m-Q8_0.gguf",
        "x/mtp-m-Q8_0.gguf",
        "m.imatrix.gguf",
        "MMPROJ.gguf",
    ];
    for model in ["m-Q8_0.gguf", "m-MTP-Q8_0.gguf", "m-IQ4_XS-imatrix.gguf", "m.gguf"] {
        let user = User::new();
        for path in companions.into_iter().chain([model]) {
            user.hub.put("maker/other", path, path.as_bytes());
        }
        assert_eq!(user.read("maker/other"), model.as_bytes());
    }
}

#[test]
fn a_listed_path_cannot_lead_out_of_the_cache() {
    let user = User::new();
    user.hub.put("maker/other", "../../../m-Q4_K_M.gguf", b"outside");
    assert!(matches!(user.locate("maker/other"), Err(LoadError::NotFound { .. })));
}

#[test]
fn a_model_that_the_disk_has_no_room_for_is_refused_before_its_weights_are_fetched() {
    let user = User::new();
    user.publish("maker/large", &Tiny::new("llama", json!({})));
    user.hub.state.lock().claimed_size = Some(1 << 63);
    for model in [REPOSITORY, "maker/large"] {
        let error = user.locate(model).unwrap_err();
        assert!(matches!(error, LoadError::NoRoom { needed, .. } if needed >= 1 << 63), "{error}");
    }
    assert!(user.hub.downloads().iter().all(|request| request.path.contains(".j")));
}

#[test]
fn what_is_needed_leaves_out_what_has_come() {
    let (user, mut first) = (User::new(), None);
    fs::write(user.blob(".incomplete"), &user.content[..1_000_000]).unwrap();
    user.watch(REPOSITORY, &mut |step| _ = first.get_or_insert(step)).unwrap();
    let needs = Progress::Needs { download: 2_000_000, disk: 2_000_000, memory: 3_000_000 };
    assert_eq!(first, Some(needs));
}

#[test]
fn a_file_on_a_later_page_of_the_list_is_found() {
    let user = User::new();
    user.hub.put(REPOSITORY, "a.json", b"{}");
    user.hub.put(REPOSITORY, "b.json", b"{}");
    user.hub.state.lock().pages = true;
    user.assert_gets_the_file();
}

#[test]
fn too_many_requests_are_named_as_the_cause() {
    let user = User::new();
    user.spoil([Fault::Status(429)]);
    let error = user.locate(REPOSITORY).unwrap_err().to_string();
    assert!(error.contains("Wait some minutes, or set HF_TOKEN"), "{error}");
}

#[test]
fn two_fetches_at_once_download_once() {
    let user = User::new();
    let (waits, waiting) = mpsc::channel();
    std::thread::scope(|scope| {
        let (user, mut waits, mut second) = (&user, Some(waits), None);
        let first = user.watch(REPOSITORY, &mut |_| {
            if let Some(waits) = waits.take() {
                second =
                    Some(scope.spawn(move || {
                        user.watch(REPOSITORY, &mut |step| waits.send(step).unwrap())
                    }));
                assert_eq!(waiting.recv(), Ok(Progress::Waiting));
            }
        });
        assert_eq!(first.unwrap(), second.unwrap().join().unwrap().unwrap());
    });
    assert_eq!(user.download_starts(), [0]);
}

#[test]
fn a_default_is_the_published_gguf_file() {
    for (default, safetensors) in FALLBACKS {
        let user = User::new();
        for file in ["SmolLM3-Q4_K_M.gguf", "SmolLM3-Q8_0.gguf", "SmolLM3-f16.gguf"] {
            user.hub.put(default, file, file.as_bytes());
        }
        user.publish(safetensors, &Tiny::new("llama", json!({})));
        assert_eq!(user.read(default), b"SmolLM3-Q4_K_M.gguf");
    }
}

#[test]
fn a_refused_default_is_quantised_from_safetensors_once() {
    let model = Tiny::new("llama", json!({}));
    for (default, safetensors) in FALLBACKS {
        let (user, mut last) = (User::new(), None);
        user.publish(safetensors, &model);
        let path = user.watch(default, &mut |progress| last = Some(progress)).unwrap();
        assert!(matches!(last, Some(Progress::Quantizing { done, total }) if done == total));
        assert!(fs::read(&path).unwrap() == fs::read(model.gguf()).unwrap());

        user.hub.state.lock().requests.clear();
        assert_eq!(user.locate(default).unwrap(), path);
        assert!(user.hub.state.lock().requests.is_empty());
    }
}

#[test]
fn safetensors_can_be_quantised_to_eight_bits() {
    let user = User::new();
    let changes = json!({"hidden_size": 256, "intermediate_size": 256, "num_attention_heads": 4});
    user.publish(REPOSITORY, &Tiny::new("llama", changes));
    assert!(user.read("maker/model:q8_0").len() > user.read(REPOSITORY).len() * 5 / 4);
    assert!(user.locate("maker/model:Q2_K").unwrap_err().to_string().contains("Q4_K_M, Q8_0"));
}

#[test]
fn an_unsupported_model_is_refused_before_its_weights_are_fetched() {
    let user = User::new();
    user.publish(REPOSITORY, &Tiny::new("gemma", json!({})));
    assert!(matches!(user.locate(REPOSITORY), Err(LoadError::Unsupported { .. })));
    assert!(user.hub.downloads().iter().all(|request| request.path.ends_with(".json")));
}

/// Writes to `/dev/full` fail as those to a full disk do.
#[cfg(target_os = "linux")]
mod full_disk {
    use std::path::Path;

    use super::*;

    fn fail_to_write(user: &User, part: &Path) {
        fs::create_dir_all(user.cache()).unwrap();
        std::os::unix::fs::symlink("/dev/full", part).unwrap();
        let message = user.locate(REPOSITORY).unwrap_err().to_string();
        assert!(message.contains("No space left") && message.contains("HF_HOME"), "{message}");
        assert!(!part.with_extension("").exists());
        _ = fs::remove_file(part);
    }

    #[test]
    fn a_download_fails_clearly_and_works_once_there_is_room() {
        let user = User::new();
        fail_to_write(&user, &user.blob(".incomplete"));
        user.assert_gets_the_file();
    }

    #[test]
    fn quantising_fails_clearly_and_keeps_what_was_downloaded() {
        let (user, model) = (User::new(), Tiny::new("llama", json!({})));
        user.publish(REPOSITORY, &model);
        fail_to_write(&user, &user.cache().join("quantized-Q4_K_M.gguf.part"));
        user.hub.state.lock().requests.clear();
        assert!(user.read(REPOSITORY) == fs::read(model.gguf()).unwrap());
        assert!(user.hub.downloads().iter().all(|request| request.path.ends_with(".json")));
    }
}
