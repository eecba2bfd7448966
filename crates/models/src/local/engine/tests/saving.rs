use std::fs;

use serde_json::json;
use tempfile::NamedTempFile;

use super::logits::{feed, tokens};
use super::on_each_engine;
use crate::local::engine::cpu::CpuEngine;
use crate::local::engine::{Engine, Sequence};
use crate::local::weights::tiny::Tiny;

/// A file for each page.
fn saved(sequence: &dyn Sequence) -> Vec<NamedTempFile> {
    let pages = sequence.tokens().chunks(sequence.page_len()).enumerate().map(|(index, tokens)| {
        let (file, position) = (NamedTempFile::new().unwrap(), index * sequence.page_len());
        assert_eq!(sequence.save(position, file.path()).unwrap(), tokens.len());
        let size = file.as_file().metadata().unwrap().len();
        assert!(size.abs_diff(sequence.saved_size(position)) < 64);
        file
    });
    pages.collect()
}

#[test]
fn a_restored_sequence_goes_on_and_is_cut_back_as_the_saved_one() {
    on_each_engine(&Tiny::new("qwen3", json!({"head_dim": 72})).gguf(), |engine| {
        for len in [1, 64, 150] {
            let (mut original, mut restored) = (engine.sequence(), engine.sequence());
            feed(&mut *original, &tokens(len));
            feed(&mut *restored, &[9; 70]);
            restored.truncate(0);
            let pages = original.tokens().chunks(original.page_len());
            for (file, tokens) in saved(&*original).iter().zip(pages) {
                restored.restore(file.path(), tokens).unwrap();
            }
            for kept in [len, len / 2] {
                original.truncate(kept);
                restored.truncate(kept);
                assert_eq!(restored.tokens(), original.tokens());
                assert_eq!(feed(&mut *restored, &[5, 6]), feed(&mut *original, &[5, 6]));
            }
        }
    });
}

#[test]
fn a_fork_goes_on_as_a_sequence_that_was_cut_back_and_leaves_its_source_alone() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        for len in [1, 64, 100, 150] {
            let [mut source, mut twin] = [engine.sequence(), engine.sequence()];
            feed(&mut *source, &tokens(150));
            feed(&mut *twin, &tokens(150));
            let mut fork = source.fork(len);
            assert_eq!(fork.tokens(), tokens(len));
            let logits = feed(&mut *fork, &[5, 6]);

            assert_eq!(feed(&mut *source, &[7]), feed(&mut *twin, &[7]));
            twin.truncate(len);
            assert_eq!(logits, feed(&mut *twin, &[5, 6]));
        }
    });
}

#[test]
fn a_fork_takes_memory_only_for_the_pages_that_it_changes() {
    let model = Tiny::new("llama", json!({}));
    let mut source = CpuEngine::load(&model.gguf(), &mut |_| {}).unwrap().sequence();
    feed(&mut *source, &tokens(150));
    let (mut fork, page) = (source.fork(140), source.saved_size(0));
    assert_eq!(source.memory() + fork.memory(), 3 * page);
    feed(&mut *fork, &[5]);
    assert_eq!(source.memory() + fork.memory(), 4 * page);
}

#[test]
fn nothing_that_was_cut_off_is_saved() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let [one, other] = [3, 4].map(|secret| {
            let mut sequence = engine.sequence();
            feed(&mut *sequence, &tokens(70));
            feed(&mut *sequence, &[secret; 20]);
            sequence.truncate(70);
            Vec::from_iter(saved(&*sequence).iter().map(|file| fs::read(file).unwrap()))
        });
        assert!(one == other);
    });
}

#[test]
fn a_file_that_has_gone_leaves_an_empty_sequence_that_works() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let mut sequence = engine.sequence();
        let expected = feed(&mut *sequence, &tokens(70));
        let gone = saved(&*sequence)[0].path().to_owned();
        sequence.truncate(0);
        assert!(sequence.restore(&gone, &tokens(64)).is_err());
        assert!(sequence.tokens().is_empty());
        assert_eq!(feed(&mut *sequence, &tokens(70)), expected);
    });
}
