//! JSON Schema validation, by `js/validator.ts`. Anything but an empty list of faults is a no.

use std::sync::Arc;

use countersign::validation::{Fault, Formats, Validator};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::error::own_message;
use crate::json;

#[wasm_bindgen(raw_module = "../validator.js")]
extern "C" {
    #[wasm_bindgen(js_name = Validator)]
    type JsValidator;

    #[wasm_bindgen(constructor, catch, js_class = Validator)]
    fn new(schema: &str, demands_formats: bool) -> Result<JsValidator, JsValue>;
    #[wasm_bindgen(method, catch, js_name = faults)]
    fn judge(this: &JsValidator, json: &str, most: usize) -> Result<JsValue, JsValue>;
}

#[allow(clippy::arc_with_non_send_sync, reason = "WebAssembly has one thread")]
pub(crate) fn compile(schema: &Value, formats: Formats) -> Result<Arc<dyn Validator>, String> {
    let validator = JsValidator::new(&json::write(schema), formats == Formats::Demanded);
    Ok(Arc::new(validator.map_err(own_message)?))
}

impl Validator for JsValidator {
    fn faults(&self, value: &Value, most: usize) -> Result<Vec<Fault>, String> {
        let faults = self.judge(&json::write(value), most).map_err(own_message)?;
        json::read(&faults.as_string().unwrap_or_default())
            .map_err(|problem| format!("the validator gave no verdict: {problem}"))
    }
}
