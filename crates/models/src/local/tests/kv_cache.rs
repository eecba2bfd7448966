//! The cache on disk. A second `LocalModel` stands for a new process.

use std::fs;
use std::path::{Path, PathBuf};

use countersign::ModelRequest;
use countersign::protocol::{Message, ThreadId};
use tempfile::tempdir;

use super::harness::{PLAIN, WITH_TOOLS, after_pay, ask, pay, user};
use super::scripted::Scripted;
use crate::{KvCache, LocalModel};

fn process(cache: &KvCache, thread: &str) -> LocalModel {
    Scripted::saying(WITH_TOOLS, "Ok").model().kv_cache(cache.clone(), &thread.into())
}

/// Returns how many tokens were read.
fn say_and_save(cache: &KvCache, thread: &str, text: &str) -> usize {
    let model = process(cache, thread);
    let read = ask(&model, &[user(text)], &[pay()]).new_input();
    model.save().unwrap();
    read
}

fn files(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect()
}

fn holds(folder: &Path, text: &str) -> bool {
    files(folder).iter().any(|it| String::from_utf8_lossy(&fs::read(it).unwrap()).contains(text))
}

fn size(folder: &Path) -> u64 {
    files(folder).iter().map(|file| file.metadata().unwrap().len()).sum()
}

#[test]
fn a_new_process_reads_only_what_is_new() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    let first = process(&cache, "t");
    ask(&first, &[user("Hello")], &[pay()]);
    first.save().unwrap();

    let next = [user("Hello"), Message::assistant("a", "Ok"), user("More")];
    let heard = ask(&process(&cache, "t"), &next, &[pay()]);
    assert_eq!((heard.new_input(), &*heard.text), (ask(&first, &next, &[pay()]).new_input(), "Ok"));
    assert!(heard.new_input() < 30);
}

#[test]
fn saving_finishes_the_reading_that_leads_up_to_a_result() {
    let folder = tempdir().unwrap();
    let start =
        || Scripted::saying(PLAIN, "Ok").model().kv_cache(KvCache::new(folder.path()), &"t".into());
    let mut history = after_pay(r#"{"n": 1}"#, "Paid", None);
    history.insert(0, user(&"A long story. ".repeat(100)));
    let first = start();
    first.warm_up(&ModelRequest::new(history[..3].to_vec(), vec![pay()]));
    first.save().unwrap();

    let heard = ask(&start(), &history, &[pay()]);
    assert!(heard.new_input() < 250, "{heard:?}");
    assert!(heard.usage.unwrap().input_tokens.unwrap() > 2 * 1400);
}

#[test]
fn a_thread_borrows_anothers_start_and_keeps_none_of_its_text() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    let whole = say_and_save(&cache, "one", "My secret");
    assert!(say_and_save(&cache, "two", "Hello") < whole / 4);
    assert!(holds(folder.path(), "secret"));

    cache.forget(&"one".into()).unwrap();
    assert!(holds(folder.path(), "Hello") && !holds(folder.path(), "secret"));
    cache.forget(&"two".into()).unwrap();
    assert!(files(folder.path()).is_empty());
}

#[test]
fn clones_that_share_a_model_never_save_each_others_text() {
    let folder = tempdir().unwrap();
    let model = Scripted::saying(PLAIN, "Ok").model();
    let [one, two] = ["one", "two"]
        .map(|thread| model.clone().kv_cache(KvCache::new(folder.path()), &thread.into()));
    ask(&one, &[user("My secret")], &[pay()]);
    two.save().unwrap();
    assert!(files(folder.path()).is_empty());

    // After a bare denial, one of the two prompts is not read.
    ask(&two, &after_pay("{}", "Declined", Some("denied")), &[pay()]);
    two.save().unwrap();
    assert!(holds(folder.path(), "Pay") && !holds(folder.path(), "secret"));
}

#[test]
fn a_thread_keeps_only_its_latest_save() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    say_and_save(&cache, "t", "First");
    say_and_save(&cache, "t", "Second");
    process(&cache, "t").save().unwrap();
    assert!(holds(folder.path(), "Second") && !holds(folder.path(), "First"));
}

#[test]
fn the_oldest_files_make_room_and_the_limit_always_holds() {
    let folder = tempdir().unwrap();
    say_and_save(&KvCache::new(folder.path()), "0", "Text 0");
    let limit = 6 * size(folder.path());
    let cache = KvCache::new(folder.path()).limit(limit);
    for thread in 1..10 {
        // File times are too coarse to tell quick saves apart.
        for path in files(folder.path()) {
            let file = fs::File::options().write(true).open(path).unwrap();
            let saved = file.metadata().unwrap().modified().unwrap();
            file.set_modified(saved - std::time::Duration::from_secs(60)).unwrap();
        }
        say_and_save(&cache, &thread.to_string(), &format!("Text {thread}"));
        assert!(size(folder.path()) <= limit);
    }
    let kept = [0, 8, 9].map(|thread| holds(folder.path(), &format!("Text {thread}")));
    assert_eq!(kept, [false, true, true]);

    say_and_save(&cache, "large", &"Too long. ".repeat(500));
    assert!(holds(folder.path(), "Text 9") && !holds(folder.path(), "Too long"));
}

#[test]
fn a_damaged_file_is_never_used() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    let whole = say_and_save(&cache, "t", "Hello");
    let path = files(folder.path()).remove(0);
    let sound = fs::read(&path).unwrap();
    for at in (0..sound.len()).step_by(23) {
        let mut flipped = sound.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped, &sound[..at]] {
            fs::write(&path, damaged).unwrap();
            let heard = ask(&process(&cache, "t"), &[user("Hello")], &[pay()]);
            assert_eq!((heard.new_input(), &*heard.text), (whole, "Ok"), "at {at}");
        }
    }
}

#[test]
fn another_models_file_is_not_used_and_is_still_forgotten() {
    let folder = tempdir().unwrap();
    let (cache, thread) = (KvCache::new(folder.path()), ThreadId::from("../a thread"));
    let whole = say_and_save(&cache, thread.as_str(), "Hello");
    let other = LocalModel::start("m", Scripted::saying(WITH_TOOLS, "Ok").loaded("other")).unwrap();
    let heard = ask(&other.kv_cache(cache.clone(), &thread), &[user("Hello")], &[pay()]);
    assert_eq!(heard.new_input(), whole);

    let bystander = folder.path().join("my-notes.kv");
    fs::write(&bystander, "mine").unwrap();
    cache.forget(&thread).unwrap();
    process(&cache.limit(0), "t").save().unwrap();
    assert_eq!(files(folder.path()), [bystander]);
}

#[test]
fn a_folder_that_cannot_be_made_fails_only_the_save() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let model = process(&KvCache::new(file.path().join("cache")), "t");
    assert_eq!(ask(&model, &[user("Hello")], &[]).text, "Ok");
    assert!(model.save().is_err());
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;
    let parent = tempdir().unwrap();
    let folder = parent.path().join("cache");
    say_and_save(&KvCache::new(&folder), "t", "Hello");
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((mode(&folder), mode(&files(&folder)[0])), (0o700, 0o600));
}
