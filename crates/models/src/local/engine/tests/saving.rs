use std::fs;

use serde_json::json;
use tempfile::NamedTempFile;

use super::logits::{feed, tokens};
use super::on_each_engine;
use crate::local::engine::Sequence;
use crate::local::weights::tiny::Tiny;

fn saved(sequence: &dyn Sequence) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    assert_eq!(sequence.save(file.path()).unwrap(), sequence.tokens().len());
    assert!(file.as_file().metadata().unwrap().len().abs_diff(sequence.saved_size()) < 64);
    file
}

#[test]
fn a_restored_sequence_goes_on_and_is_cut_back_as_the_saved_one() {
    on_each_engine(&Tiny::new("qwen3", json!({"head_dim": 72})).gguf(), |engine| {
        for len in [1, 64, 150] {
            let (mut original, mut restored) = (engine.sequence(), engine.sequence());
            feed(&mut *original, &tokens(len));
            feed(&mut *restored, &[9; 70]);
            restored.restore(saved(&*original).path(), &tokens(len)).unwrap();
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
fn nothing_that_was_cut_off_is_saved() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let [one, other] = [3, 4].map(|secret| {
            let mut sequence = engine.sequence();
            feed(&mut *sequence, &tokens(70));
            feed(&mut *sequence, &[secret; 20]);
            sequence.truncate(70);
            fs::read(saved(&*sequence)).unwrap()
        });
        assert!(one == other);
    });
}

#[test]
fn a_file_that_has_gone_leaves_an_empty_sequence_that_works() {
    on_each_engine(&Tiny::new("llama", json!({})).gguf(), |engine| {
        let mut sequence = engine.sequence();
        let expected = feed(&mut *sequence, &tokens(70));
        let gone = saved(&*sequence).path().to_owned();
        assert!(sequence.restore(&gone, &tokens(70)).is_err());
        assert!(sequence.tokens().is_empty());
        assert_eq!(feed(&mut *sequence, &tokens(70)), expected);
    });
}
