//! The protobuf decoder that the npm package `countersign` loads on demand. On other targets this
//! crate is empty.

#![cfg(target_family = "wasm")]

use countersign_protocol::protobuf;
use wasm_bindgen::prelude::*;

/// See [`protobuf::to_json`].
///
/// # Errors
/// The frame is no event.
#[wasm_bindgen(js_name = toJson)]
pub fn to_json(frame: &[u8]) -> Result<Option<String>, String> {
    Ok(protobuf::to_json(frame)?.map(|event| event.to_string()))
}
