//! Protobuf, and all that an event passes after it.

use countersign_protocol::{Format, Frame};

use super::stream;
use crate::Target;

pub(crate) const TARGET: Target = Target {
    name: "protobuf",
    check,
    sample: |rng| stream::sample(rng, Format::Protobuf),
    words: &["\0\0\0\0", "\0\0\0\x02", "\x0a\x00", "\x08\x01", "user", "tool", "success", "/-"],
};

fn check(input: &[u8]) -> bool {
    let (frames, ending) = stream::frames(Format::Protobuf, input);
    let mut rest = input;
    for frame in &frames {
        let Frame::Protobuf(message) = frame else { panic!("{frame:?} is not protobuf") };
        let framed = [&(message.len() as u32).to_be_bytes()[..], message].concat();
        rest = rest.strip_prefix(&*framed).expect("a frame is the input's next bytes");
    }
    assert_eq!(ending.is_ok(), rest.is_empty());
    // Most changes spoil a length, so what is left over gets its turn as a message too.
    stream::check(&[Frame::Protobuf(rest.get(4..).unwrap_or_default().to_vec())]);
    stream::check(&frames)
}
