//! Models write `null` for an argument that they mean to leave out.

use serde_json::Value;

use crate::Tool;
use crate::validation::{Fault, Validator};

/// Takes out the members that are `null`, unless `null` means something to the tool.
pub(super) fn read_as_absent(tool: &Tool, validator: &dyn Validator, arguments: &mut Value) {
    let mut refused = Vec::new();
    for fault in validator.faults(arguments, usize::MAX).unwrap_or_default() {
        find_refused(&fault, arguments, &mut refused);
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
    if tool.reads_alike(arguments, &bare) && validator.accepts(&bare) {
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

/// Adds the places of the nulls that `fault` is about. Gives whether it is about nothing else.
fn find_refused(fault: &Fault, arguments: &Value, found: &mut Vec<String>) -> bool {
    if arguments.pointer(&fault.path).is_some_and(Value::is_null) {
        found.push(fault.path.clone());
        return true;
    }
    let but_for_nulls = fault.forms.iter().filter_map(|faults| {
        let mut nulls = Vec::new();
        faults.iter().all(|fault| find_refused(fault, arguments, &mut nulls)).then_some(nulls)
    });
    but_for_nulls.min_by_key(Vec::len).map(|nulls| found.extend(nulls)).is_some()
}
