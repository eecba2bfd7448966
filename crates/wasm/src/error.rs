//! Errors, as JavaScript gets them.

use countersign::Error;
use wasm_bindgen::{JsCast, JsValue};

use crate::host::reason;

/// Thrown as `[code, message]`, which the package turns into a `CountersignError`.
pub(crate) struct CodedError {
    code: &'static str,
    message: String,
}

impl CodedError {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn option(problem: String) -> Self {
        Self::new("invalid-input", format!("an option is wrong: {problem}"))
    }

    pub(crate) fn closed() -> Self {
        Self::new("closed", "the client is closed; create another")
    }
}

impl From<Error> for CodedError {
    fn from(error: Error) -> Self {
        Self::new(error.code(), error.to_string())
    }
}

impl From<CodedError> for JsValue {
    fn from(CodedError { code, message }: CodedError) -> Self {
        js_sys::Array::of2(&code.into(), &message.into()).into()
    }
}

/// What the package's own JavaScript threw. Reading an application's error could throw again.
pub(crate) fn own_message(thrown: JsValue) -> String {
    thrown.dyn_into::<js_sys::Error>().map_or_else(reason, |error| error.message().into())
}
