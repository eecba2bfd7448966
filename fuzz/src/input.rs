//! Changing inputs, and cutting them into reads.

use std::ops::Range;

use fastrand::Rng;

use crate::Target;

pub(crate) fn mutate(target: &Target, rng: &mut Rng, input: &mut Vec<u8>) {
    let word = |rng: &mut Rng| target.words[rng.usize(..target.words.len())].as_bytes().to_vec();
    let (at, end) = (rng.usize(..=input.len()), input.len());
    let (range, new) = match rng.usize(..16) {
        0 => (0..end, target.sample(rng)),
        1 => (end..end, target.sample(rng)),
        2 => {
            let (sample, start) = (target.sample(rng), line(rng, input).start);
            (start..start, sample[line(rng, &sample)].to_vec())
        }
        3 => {
            let start = line(rng, input).start;
            (start..start, input[line(rng, input)].to_vec())
        }
        4 => (line(rng, input), Vec::new()),
        5 => (at..end, Vec::new()),
        6 => (at..end.min(at + 1), vec![rng.u8(..)]),
        7..10 => (name(rng, input), input[name(rng, input)].to_vec()),
        10..13 => (name(rng, input), word(rng)),
        _ => (at..at, word(rng)),
    };
    input.splice(range, new);
}

fn line(rng: &mut Rng, input: &[u8]) -> Range<usize> {
    let line = run(rng, input, |byte| byte != b'\n');
    line.start..input.len().min(line.end + 1)
}

fn name(rng: &mut Rng, input: &[u8]) -> Range<usize> {
    run(rng, input, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The bytes of one kind around a random place.
fn run(rng: &mut Rng, input: &[u8], is_in: fn(u8) -> bool) -> Range<usize> {
    let (before, after) = input.split_at(rng.usize(..=input.len()));
    let start = before.iter().rposition(|&byte| !is_in(byte)).map_or(0, |at| at + 1);
    start..before.len() + after.iter().take_while(|&&byte| is_in(byte)).count()
}

/// The choices that a check makes depend on its input alone, so that a finding can be repeated.
pub(crate) fn choices(input: &[u8]) -> Rng {
    let mix = |seed: u64, &byte: &u8| seed.wrapping_mul(31).wrapping_add(byte.into());
    Rng::with_seed(input.iter().fold(0, mix))
}

/// Some of the parts may be empty.
pub(crate) fn cut<'a, T>(rng: &mut Rng, mut whole: &'a [T]) -> Vec<&'a [T]> {
    let longest = [1, 3, 12, 300][rng.usize(..4)];
    let mut parts = Vec::new();
    while !whole.is_empty() {
        parts.extend(whole.split_off(..rng.usize(..=longest.min(whole.len()))));
    }
    parts
}

pub(crate) fn cut_text(rng: &mut Rng, text: &str) -> Vec<String> {
    cut(rng, &Vec::from_iter(text.chars())).into_iter().map(String::from_iter).collect()
}

/// Up to `most` of the words, in a row.
pub(crate) fn phrase(rng: &mut Rng, words: &[&str], most: usize) -> String {
    (0..rng.usize(..=most)).map(|_| words[rng.usize(..words.len())]).collect()
}
