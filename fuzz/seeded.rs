//! A quick run of each fuzz target, on the same inputs every time.

use std::panic::catch_unwind;

use countersign_fuzz::Target;
use fastrand::Rng;

fn holds(name: &str, rounds: u64) {
    let target = Target::named(name);
    let accepts = |&seed: &u64| {
        let mut rng = Rng::with_seed(seed);
        let mut input = target.sample(&mut rng);
        for _ in 0..rng.usize(..4) {
            target.mutate(&mut rng, &mut input);
        }
        catch_unwind(|| target.check(&input))
            .unwrap_or_else(|_| panic!("seed {seed}: {}", input.escape_ascii()))
    };
    let accepted = (0..rounds).filter(accepts).count() as u64;
    let balanced = rounds / 10..rounds * 9 / 10;
    assert!(balanced.contains(&accepted), "{accepted} of {rounds} accepted: one side is untested");
}

#[test]
fn the_line_codecs_hold_on_damaged_streams() {
    holds("lines", 200);
}

#[test]
fn the_protobuf_codec_holds_on_damaged_streams() {
    holds("protobuf", 200);
}

#[test]
fn json_in_pieces_reads_as_it_does_whole() {
    holds("partial_json", 1000);
}

#[test]
fn markup_loses_no_text_at_any_split() {
    holds("markup", 500);
}

#[test]
fn a_policy_never_lets_through_what_it_denies() {
    holds("policy", 1000);
}
