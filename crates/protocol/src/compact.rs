//! Reading and writing JSON with little code.
//!
//! serde compiles a type's code again for each reader and writer that it meets. With the feature
//! `compact`, on WebAssembly, all that goes through here meets one of each, which costs some speed.
//! Such a program should turn on `serde_json/float_roundtrip`, since values then pass through text.

mod reader;

use std::io::Write;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Result, Value};

pub(crate) const IS_ON: bool = cfg!(all(feature = "compact", target_family = "wasm"));

/// Like [`serde_json::from_str`].
///
/// # Errors
/// The text is not JSON, or not a `T`.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T> {
    if IS_ON { from_value(parse(text)?) } else { serde_json::from_str(text) }
}

/// Any JSON.
///
/// # Errors
/// The text is not JSON.
pub fn parse(text: &str) -> Result<Value> {
    if IS_ON { serde_json::from_slice(text.as_bytes()) } else { serde_json::from_str(text) }
}

/// Like [`serde_json::from_value`], but it takes no array for a struct.
///
/// # Errors
/// The value is not a `T`.
pub fn from_value<T: DeserializeOwned>(mut value: Value) -> Result<T> {
    T::deserialize(reader::Reader(&mut value))
}

/// Like [`serde_json::to_writer`].
///
/// # Errors
/// The writer fails, or the value has no JSON form.
pub fn to_writer(writer: &mut impl Write, value: &(impl Serialize + ?Sized)) -> Result<()> {
    if IS_ON {
        serde_json::to_writer(writer as &mut dyn Write, value)
    } else {
        serde_json::to_writer(writer, value)
    }
}

/// Like [`serde_json::to_string`].
///
/// # Errors
/// The value has no JSON form.
pub fn to_string(value: &(impl Serialize + ?Sized)) -> Result<String> {
    if !IS_ON {
        return serde_json::to_string(value);
    }
    written(&|writer| serde_json::to_writer(writer, value))
}

/// Not being generic, it is compiled here, and so with this crate's optimisation.
fn written(write: &dyn Fn(&mut dyn Write) -> Result<()>) -> Result<String> {
    let mut text = Vec::with_capacity(128);
    write(&mut text)?;
    String::from_utf8(text).map_err(serde::ser::Error::custom)
}

/// Like [`serde_json::to_value`].
///
/// # Errors
/// The value has no JSON form, or with `compact`, is nested past 127 levels.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value> {
    if IS_ON { parse(&to_string(value)?) } else { serde_json::to_value(value) }
}
