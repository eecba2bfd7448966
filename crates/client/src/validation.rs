//! Checking values against JSON Schemas.
//!
//! The crate `jsonschema` does that by default. It is large, so a program that is downloaded can
//! turn off this crate's feature `jsonschema`, and give [`set_compiler`] a validator of its own.
//! With neither, every schema is refused, so no tool can be offered.

#[cfg(feature = "jsonschema")]
mod built_in;

use std::sync::{Arc, OnceLock};

use serde_json::Value;

use crate::Shareable;

/// A schema that is ready to judge values.
pub trait Validator: Shareable {
    /// The first `most` faults of a value, which fits the schema only if there is none.
    ///
    /// # Errors
    /// The value cannot be judged, and so is refused.
    fn faults(&self, value: &Value, most: usize) -> Result<Vec<Fault>, String>;
}

/// One way in which a value does not fit its schema.
#[derive(Debug, Clone, PartialEq, serde::Deserialize)]
pub struct Fault {
    /// The JSON Pointer of the part that is wrong.
    pub path: String,
    /// What is wrong with it, for a model or a person.
    pub message: String,
    /// If it has none of the forms of an `anyOf` or a `oneOf`, the faults against each form. Their
    /// messages are not read.
    pub forms: Vec<Vec<Fault>>,
}

/// What the keyword `format` means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Formats {
    /// What the schema's draft says: a demand up to draft 7, and a hint after it.
    ByDraft,
    /// A demand, as in a form that asks for an `email`.
    Demanded,
}

/// Makes a schema ready, or says why it cannot be used. It must fetch no `$ref`, and must refuse a
/// schema of which it would ignore a part. Without `$schema`, the draft is 2020-12.
pub type Compiler = fn(&Value, Formats) -> Result<Arc<dyn Validator>, String>;

static COMPILER: OnceLock<Compiler> = OnceLock::new();

/// Sets what compiles every schema in this program from now on. Only the first call counts.
pub fn set_compiler(compiler: Compiler) {
    COMPILER.get_or_init(|| compiler);
}

/// Makes a schema ready, as a client does.
///
/// # Errors
/// It is not valid, refers to another document, or there is no validator.
pub fn compile(schema: &Value, formats: Formats) -> Result<Arc<dyn Validator>, String> {
    match COMPILER.get() {
        Some(compiler) => compiler(schema, formats),
        #[cfg(feature = "jsonschema")]
        None => built_in::compile(schema, formats),
        #[cfg(not(feature = "jsonschema"))]
        None => Err("there is no JSON Schema validator; turn on countersign's feature \
                     `jsonschema`, or call `validation::set_compiler`"
            .into()),
    }
}

impl dyn Validator {
    pub(crate) fn accepts(&self, value: &Value) -> bool {
        self.faults(value, 1).is_ok_and(|faults| faults.is_empty())
    }
}
