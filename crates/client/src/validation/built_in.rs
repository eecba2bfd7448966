//! The crate `jsonschema` as a validator.

use std::sync::Arc;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind::{AnyOf, OneOfNotValid};
use serde_json::Value;

use super::{Fault, Formats, Validator};

struct BuiltIn(jsonschema::Validator);

pub(super) fn compile(schema: &Value, formats: Formats) -> Result<Arc<dyn Validator>, String> {
    let options = match formats {
        Formats::ByDraft => jsonschema::options(),
        Formats::Demanded => jsonschema::options().should_validate_formats(true),
    };
    // Another crate in the build can turn on jsonschema's fetching of files and URLs.
    match options.offline().build(schema) {
        Ok(validator) => Ok(Arc::new(BuiltIn(validator))),
        Err(error) => Err(format!("the JSON Schema is not valid: {error}")),
    }
}

impl Validator for BuiltIn {
    fn faults(&self, value: &Value, most: usize) -> Result<Vec<Fault>, String> {
        let errors = self.0.iter_errors(value).take(most);
        Ok(errors.map(|error| Fault { message: error.to_string(), ..unworded(&error) }).collect())
    }
}

/// A message quotes its value, which would be done again for each form and each level.
fn unworded(error: &ValidationError<'_>) -> Fault {
    let forms = match error.kind() {
        AnyOf { context } | OneOfNotValid { context } => {
            context.iter().map(|errors| errors.iter().map(unworded).collect()).collect()
        }
        _ => Vec::new(),
    };
    Fault { path: error.instance_path().as_str().to_owned(), message: String::new(), forms }
}
