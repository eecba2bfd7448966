//! Models write `null` for an argument that they mean to leave out.

use jsonschema::error::ValidationErrorKind::{AnyOf, OneOfNotValid};
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use crate::Tool;

/// Takes out the members that are `null`, unless `null` means something to the tool.
pub(super) fn read_as_absent(tool: &Tool, validator: &Validator, arguments: &mut Value) {
    let mut refused = Vec::new();
    for error in validator.iter_errors(arguments) {
        find_refused(&error, &mut refused);
    }
    for pointer in refused {
        let Some((parent, name)) = pointer.rsplit_once('/') else { continue };
        if let Some(Value::Object(members)) = arguments.pointer_mut(parent) {
            let name = name.replace("~1", "/").replace("~0", "~");
            members.retain(|key, _| *key != name);
        }
    }
    let mut bare = arguments.clone();
    remove_all(&mut bare);
    if tool.reads_alike(arguments, &bare) && validator.is_valid(&bare) {
        *arguments = bare;
    }
}

fn remove_all(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_all),
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(remove_all);
        }
        _ => {}
    }
}

/// Adds the places of the nulls that `error` is about. Gives whether it is about nothing else.
fn find_refused(error: &ValidationError<'_>, found: &mut Vec<String>) -> bool {
    if error.instance().is_null() {
        found.push(error.instance_path().as_str().to_owned());
        return true;
    }
    let (AnyOf { context: forms } | OneOfNotValid { context: forms }) = error.kind() else {
        return false;
    };
    let but_for_nulls = forms.iter().filter_map(|errors| {
        let mut nulls = Vec::new();
        errors.iter().all(|error| find_refused(error, &mut nulls)).then_some(nulls)
    });
    but_for_nulls.min_by_key(Vec::len).map(|nulls| found.extend(nulls)).is_some()
}
