//! The cache that Hugging Face's own clients use too.

use std::fs::{self, File};
use std::path::Path;

use serde_json::json;

use super::mock_hub::{COMMIT, sha256};
use super::user::{FILE, REPOSITORY, User};
use crate::local::Progress;
use crate::local::weights::model_cache::file_names;
use crate::local::weights::tiny::Tiny;

/// As a client does that can make no links.
fn put(folder: &Path, path: &str, bytes: &[u8]) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

#[cfg(unix)]
#[test]
fn a_download_is_laid_out_as_other_clients_expect() {
    let user = User::new();
    user.hub.put(REPOSITORY, "more/m-Q8_0.gguf", b"eight");
    let link = |model| fs::read_link(user.locate(model).unwrap()).unwrap();
    assert_eq!(link(REPOSITORY), Path::new("../../blobs").join(sha256(&user.content)));
    assert_eq!(link("maker/model:Q8_0"), Path::new("../../../blobs").join(sha256(b"eight")));
    assert_eq!(user.locate(REPOSITORY).unwrap(), user.snapshot().join(FILE));
    assert_eq!(fs::read_to_string(user.shared().join("refs/main")).unwrap(), COMMIT);
}

#[test]
fn a_file_that_another_client_fetched_needs_no_request() {
    let user = User::new();
    put(&user.shared(), "snapshots/main/more/m-Q4_K_M.gguf", b"current");
    put(&user.shared(), "snapshots/old/more/m-Q4_K_M.gguf", b"old");
    put(&user.shared(), "snapshots/old/m-Q8_0.gguf", b"eight");
    put(&user.shared(), "refs/main", b"main");
    assert_eq!(user.read(REPOSITORY), b"current");
    assert_eq!(user.read("maker/model:Q8_0"), b"eight");
    assert!(user.hub.state.lock().requests.is_empty());
}

#[test]
fn another_quantisation_stands_in_for_a_bare_name_only_offline() {
    let mut user = User::new();
    put(&user.snapshot(), "m-Q8_0.gguf", b"eight");
    user.settings.offline = true;
    assert_eq!(user.read(REPOSITORY), b"eight");
    user.settings.offline = false;
    user.assert_gets_the_file();
}

#[test]
fn a_file_that_the_released_version_fetched_needs_no_request() {
    let user = User::new();
    put(&user.cache(), FILE, &user.content);
    put(&user.cache(), "default", FILE.as_bytes());
    user.assert_gets_the_file();
    assert!(user.hub.state.lock().requests.is_empty());
}

#[test]
fn a_blob_with_no_link_is_used_only_if_it_is_sound() {
    for (spoilt, downloads) in [(0, 0), (1, 1)] {
        let user = User::new();
        let mut bytes = user.content.clone();
        bytes[5] ^= spoilt;
        fs::write(user.blob(""), bytes).unwrap();
        user.assert_gets_the_file();
        assert_eq!(user.hub.downloads().len(), downloads);
    }
}

#[cfg(unix)]
#[test]
fn a_link_whose_blob_was_deleted_is_fetched_again() {
    let user = User::new();
    user.assert_gets_the_file();
    fs::remove_file(user.blob("")).unwrap();
    user.assert_gets_the_file();
}

#[test]
fn another_clients_download_is_waited_for() {
    let user = User::new();
    let locks = user.home.path().join("hub/.locks/models--maker--model");
    fs::create_dir_all(&locks).unwrap();
    let lock = File::create(locks.join(sha256(&user.content) + ".lock")).unwrap();
    fs4::FileExt::lock(&lock).unwrap();
    let path = user.watch(REPOSITORY, &mut |step| {
        if step == Progress::Waiting {
            put(&user.snapshot(), FILE, b"theirs");
            fs4::FileExt::unlock(&lock).unwrap();
        }
    });
    assert_eq!(fs::read(path.unwrap()).unwrap(), b"theirs");
    assert!(user.hub.downloads().is_empty());
}

#[test]
fn cached_safetensors_are_quantised_with_no_request_and_stay() {
    let (user, model) = (User::new(), Tiny::new("llama", json!({})));
    let folder = model.save(2);
    for name in file_names(&folder) {
        put(&user.snapshot(), &name, &fs::read(folder.join(&name)).unwrap());
    }
    assert!(user.read(REPOSITORY) == fs::read(model.gguf()).unwrap());
    assert!(user.hub.state.lock().requests.is_empty());
    assert!(user.snapshot().join("model-0.safetensors").exists());
}

#[test]
fn only_the_shards_that_were_fetched_for_quantising_are_deleted() {
    let (user, model) = (User::new(), Tiny::new("llama", json!({})));
    user.publish(REPOSITORY, &model);
    let [theirs, ours] = ["model-0.safetensors", "model-1.safetensors"]
        .map(|name| (name, user.hub.state.lock().files[REPOSITORY][name].clone()));
    put(&user.snapshot(), theirs.0, &theirs.1);

    let mut needs = None;
    let watched = user.watch(REPOSITORY, &mut |step| {
        if let Progress::Needs { download, disk, memory } = step {
            needs = Some((download, disk - memory));
        }
    });
    assert!(fs::read(watched.unwrap()).unwrap() == fs::read(model.gguf()).unwrap());
    assert_eq!(needs, Some((ours.1.len() as u64, ours.1.len() as u64)));
    let names = file_names(&user.snapshot());
    assert!(names.iter().any(|it| it == theirs.0) && !names.iter().any(|it| it == ours.0));
    assert!(!user.shared().join("blobs").join(sha256(&ours.1)).exists());
}
