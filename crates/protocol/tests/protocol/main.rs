//! The protocol crate, tested through its public API.

mod conversation;
mod endings;
mod fixtures;
mod framing;
mod inputs;
mod numbers;
mod patches;
mod properties;
mod protobuf;
mod random;
mod replay;
mod schema;
mod shapes;
mod skip;
mod slips;
mod stages;
mod writer;
