//! `countersign check` against `countersign replay`.

fn main() {}
