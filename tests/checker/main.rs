//! `countersign check` and `countersign serve --script`, as a person runs them.
