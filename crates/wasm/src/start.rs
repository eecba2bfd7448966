//! What the library leaves to the program that it is in.

use countersign::protocol::{Limit, protobuf};
use countersign::validation;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::error::own_message;
use crate::{json, validator};

#[wasm_bindgen(raw_module = "../protobuf.js")]
extern "C" {
    #[wasm_bindgen(catch, js_name = protobufToJson)]
    fn protobuf_to_json(frame: &[u8]) -> Result<Option<String>, JsValue>;
}

#[wasm_bindgen(start, private)]
fn start() {
    validation::set_compiler(validator::compile);
    protobuf::set_decoder(decode_protobuf);
    Limit::advise_with(advice);
}

fn decode_protobuf(frame: &[u8]) -> Result<Option<Value>, String> {
    protobuf_to_json(frame).map_err(own_message)?.as_deref().map(json::read).transpose()
}

fn advice(limit: Limit) -> String {
    format!("raise it with the option `limits.{}`", limit.name().replace("-calls", "Calls"))
}
