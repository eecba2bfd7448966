//! The cache on disk. A second `LocalModel` stands for a new process.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use countersign::ModelRequest;
use countersign::protocol::{Message, ThreadId};
use serde_json::json;
use tempfile::tempdir;

use super::harness::{PLAIN, WITH_TOOLS, after_pay, ask, pay, user};
use super::scripted::{PAGE, Scripted, checkpoint};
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

/// The scripted engine saves all the text up to a page's end, so the first has the least.
fn first_page(folder: &Path) -> PathBuf {
    let label_at = |bytes: Vec<u8>| bytes.windows(8).position(|it| it == br#"{"start""#);
    files(folder).into_iter().min_by_key(|file| label_at(fs::read(file).unwrap())).unwrap()
}

/// Links to one file end in the same serial number.
fn size(folder: &Path) -> u64 {
    let sizes = files(folder).into_iter().map(|file| {
        let serial = file.to_str().unwrap().rsplit('-').next().unwrap().to_owned();
        (serial, file.metadata().unwrap().len())
    });
    BTreeMap::from_iter(sizes).values().sum()
}

/// Returns how many tokens were read, and how many written.
fn command(cache: &KvCache, thread: &str, messages: &[Message]) -> (usize, usize) {
    let engine = Scripted::saying(WITH_TOOLS, "Ok");
    let model = engine.model().kv_cache(cache.clone(), &thread.into());
    assert_eq!(ask(&model, messages, &[pay()]).text, "Ok");
    model.save().unwrap();
    let record = engine.record.lock();
    (record.read.len(), record.saved)
}

#[test]
fn a_save_writes_only_the_pages_that_are_new() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    let mut history = vec![user(&"A long story. ".repeat(100))];
    let (mut held, written) = command(&cache, "t", &history);
    assert!(held > 1400 && written == held);
    assert_eq!(command(&cache, "t", &history).1, 0);
    for _ in 0..4 {
        history.extend([Message::assistant("a", "Ok"), user("More")]);
        let (read, written) = command(&cache, "t", &history);
        assert!(read < 40, "{read}");
        let whole = command(&KvCache::new(tempdir().unwrap().path()), "t", &history).0;
        assert_eq!(written, whole - held / PAGE * PAGE);
        assert_eq!(files(folder.path()).len(), whole.div_ceil(PAGE));
        held = whole;
    }
}

#[test]
fn a_real_engine_replaces_one_file_and_answers_as_if_it_had_read_everything() {
    let tiny = checkpoint(json!({ "max_position_embeddings": 1000 }));
    let config = json!({ "eos_token": "<|im_end|>", "chat_template": PLAIN });
    let weights = tiny.save(1);
    fs::write(weights.join("tokenizer_config.json"), config.to_string()).unwrap();
    let file = tiny.locate(&weights).unwrap();
    let load = || LocalModel::load(file.to_str().unwrap(), |_| {}).unwrap().reply_limit(4);
    let folder = tempdir().unwrap();
    let start = || load().kv_cache(KvCache::new(folder.path()), &"t".into());

    let (mut history, first) = (vec![user(&"A long story. ".repeat(20))], start());
    ask(&first, &history, &[]);
    first.save().unwrap();
    let before = files(folder.path());

    history.extend([Message::assistant("a", "Ok"), user("More")]);
    let second = start();
    let heard = ask(&second, &history, &[]);
    second.save().unwrap();
    assert_eq!(heard.text, ask(&load(), &history, &[]).text);
    assert!(!heard.text.is_empty() && heard.new_input() < 30, "{heard:?}");
    let after = files(folder.path());
    assert_eq!(before.iter().filter(|file| !after.contains(file)).count(), 1);
    assert!(after.len() <= before.len() + 1);
}

#[test]
fn the_tools_are_written_once_and_last_as_long_as_any_thread() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    let (whole, _) = command(&cache, "one", &[user("One")]);
    assert!(whole > 2 * PAGE);
    assert_eq!(command(&cache, "two", &[user("Two")]).1, whole - (whole - 24) / PAGE * PAGE);
    cache.forget(&"one".into()).unwrap();
    assert_eq!(command(&cache, "two", &[user("Two")]), (3, 0));
}

#[test]
fn a_damaged_page_is_read_and_written_again_for_all_who_share_it() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    let (whole, _) = command(&cache, "one", &[user("One")]);
    let first = first_page(folder.path());
    command(&cache, "two", &[user("Two")]);
    let mut bytes = fs::read(&first).unwrap();
    bytes[0] ^= 1;
    fs::write(first, bytes).unwrap();

    assert_eq!(command(&cache, "two", &[user("Two")]), (whole, PAGE));
    assert_eq!(command(&cache, "one", &[user("One")]), (3, 0));
}

#[test]
fn files_of_the_first_format_are_deleted_with_their_thread_and_make_room() {
    let folder = tempdir().unwrap();
    let cache = KvCache::new(folder.path());
    // The first half of the SHA-256 of "t".
    let old = folder.path().join("e3b98a4da31a127d4bde6e43033f66ba-0123456789abcdef.kv");
    let ways: [&dyn Fn(); 3] = [
        &|| cache.forget(&"t".into()).unwrap(),
        &|| _ = say_and_save(&cache, "t", "Hello"),
        &|| _ = say_and_save(&cache.clone().limit(100_000), "other", "Hello"),
    ];
    for delete in ways {
        fs::write(&old, [0; 100_000]).unwrap();
        let file = fs::File::options().write(true).open(&old).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
        delete();
        assert!(!old.exists());
    }
}

#[test]
fn processes_that_save_and_forget_at_once_never_spoil_each_other() {
    let folder = tempdir().unwrap();
    let cache = &KvCache::new(folder.path()).limit(8000);
    std::thread::scope(|scope| {
        for thread in ["one", "one", "two", "three"] {
            scope.spawn(move || {
                for round in 0..6 {
                    let model = process(cache, thread);
                    let heard = ask(&model, &[user(&thread.repeat(round * 8 + 1))], &[pay()]);
                    assert_eq!((&*heard.text, heard.error), ("Ok", None));
                    // It fails if the thread's other process deletes a file that is being written.
                    assert!(model.save().is_ok() || thread == "one");
                    if round % 3 == 1 {
                        cache.forget(&thread.into()).unwrap();
                    }
                }
            });
        }
    });
    assert!(size(folder.path()) <= 8000);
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
    let limit = 3 * size(folder.path());
    let cache = KvCache::new(folder.path()).limit(limit);
    for thread in 1..10 {
        // Some file systems' times are too coarse to tell quick saves apart.
        let saved_at = |path: PathBuf| (path.metadata().unwrap().modified().unwrap(), path);
        for (saved, path) in Vec::from_iter(files(folder.path()).into_iter().map(saved_at)) {
            let file = fs::File::options().write(true).open(path).unwrap();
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
    let path = first_page(folder.path());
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
