//! Applying a patch in place, all of it or none.
//!
//! `json_patch::patch` cannot be stopped between operations, and a few hundred bytes of `copy` or
//! `move` can make a value that exhausts memory or the stack. So the undo log is ours.

use std::mem;

use json_patch::PatchOperation;
use json_patch::jsonptr::Pointer;
use serde_json::Value;

use super::Patch;
use crate::limits::footprint;
use crate::violation::quoted;

/// Below the depth at which `serde_json` stops reading, so that the value can be sent and stored.
const MAX_DEPTH: usize = 100;

const TOO_DEEP: &str = "a patch's result would be past the nesting limit of 100 levels";
const TOO_MANY_COPIES: &str = "this run's patches are past the copy limit of 256 MiB";

/// What `copy` operations may still make.
#[derive(Debug, Clone)]
pub(crate) struct CopyBudget {
    /// Roughly in bytes. Stored threads were built under this very sum, so it must never change.
    of_run: usize,
    /// What the patched value has left under its own limit, if it has one.
    pub(crate) room: Option<usize>,
    /// The limit that stopped the last patch.
    pub(crate) overrun: Option<Overrun>,
}

#[derive(Debug, Clone)]
pub(crate) enum Overrun {
    Room,
    Fixed(&'static str),
}

impl Default for CopyBudget {
    fn default() -> Self {
        Self { of_run: 256 << 20, room: None, overrun: None }
    }
}

impl CopyBudget {
    fn spend(&mut self, source: &Value) -> Result<(), &'static str> {
        if let Some(room) = &mut self.room {
            let Some(left) = room.checked_sub(footprint::of_value(source)) else {
                self.overrun = Some(Overrun::Room);
                return Err("there is no room for the copy");
            };
            *room = left;
        }
        self.of_run = self.of_run.checked_sub(weight(source)).ok_or(TOO_MANY_COPIES)?;
        Ok(())
    }
}

impl Patch {
    /// Patches `target` whole, or leaves it as it was.
    ///
    /// # Errors
    /// Which operation failed, and why.
    pub fn apply_to(&self, target: &mut Value) -> Result<(), String> {
        self.apply(target, &mut CopyBudget::default(), |_| Ok(()))
    }

    /// Patches `target`, and leaves it as it was if an operation fails or the result is not `valid`.
    pub(crate) fn apply(
        &self,
        target: &mut Value,
        budget: &mut CopyBudget,
        valid: impl FnOnce(&Value) -> Result<(), String>,
    ) -> Result<(), String> {
        let mut edit = Edit { target, log: Vec::new() };
        let mut operations = self.0.iter().map(|operation| &operation.action).enumerate();
        operations
            .try_for_each(|(index, action)| {
                edit.perform(action, budget).map_err(|problem| {
                    if budget.room.is_some() && [TOO_DEEP, TOO_MANY_COPIES].contains(&problem) {
                        budget.overrun = Some(Overrun::Fixed(problem));
                    }
                    let path = quoted(action.path().as_str());
                    format!("operation {index} on {path} failed: {problem}")
                })
            })
            .and_then(|()| valid(edit.target))
            .inspect_err(|_| edit.undo())
    }
}

struct Edit<'a> {
    target: &'a mut Value,
    log: Vec<Change<'a>>,
}

enum Change<'a> {
    /// A value was put here, in place of this one if there was one.
    Put(&'a Pointer, Option<Value>),
    /// This value was taken from here. There is none if the next change put it somewhere else.
    Took(&'a Pointer, Option<Value>),
}

const ABSENT: &str = "the path leads nowhere";

impl<'a> Edit<'a> {
    fn perform(
        &mut self,
        action: &'a PatchOperation,
        budget: &mut CopyBudget,
    ) -> Result<(), &'static str> {
        match action {
            PatchOperation::Add(add) => {
                fits(&add.path, &add.value)?;
                self.put(&add.path, add.value.clone()).map_err(|_| ABSENT)
            }
            PatchOperation::Remove(remove) => {
                let taken = take(self.target, &remove.path, false).ok_or(ABSENT)?;
                self.log.push(Change::Took(&remove.path, Some(taken)));
                Ok(())
            }
            PatchOperation::Replace(replace) => {
                fits(&replace.path, &replace.value)?;
                let slot = replace.path.resolve_mut(self.target).or(Err(ABSENT))?;
                let old = mem::replace(slot, replace.value.clone());
                self.log.push(Change::Put(&replace.path, Some(old)));
                Ok(())
            }
            PatchOperation::Move(movement) => self.shift(&movement.from, &movement.path),
            PatchOperation::Copy(copy) => {
                let source = self.source(&copy.from)?;
                budget.spend(source)?;
                fits(&copy.path, source)?;
                self.put(&copy.path, source.clone()).map_err(|_| ABSENT)
            }
            PatchOperation::Test(_) => {
                json_patch::patch_unsafe(self.target, std::slice::from_ref(action))
                    .or(Err("the tested value is missing or different"))
            }
        }
    }

    fn shift(&mut self, from: &'a Pointer, to: &'a Pointer) -> Result<(), &'static str> {
        let source = self.source(from)?;
        if from == to {
            return Ok(());
        }
        if to.starts_with(from) {
            return Err("a value cannot move into itself");
        }
        if to.count() > from.count() {
            fits(to, source)?;
        }
        let taken = take(self.target, from, false).ok_or(ABSENT)?;
        let place = self.log.len();
        let homeless = self.put(to, taken).err();
        let moved = homeless.is_none();
        self.log.insert(place, Change::Took(from, homeless));
        moved.then_some(()).ok_or(ABSENT)
    }

    fn source(&self, from: &Pointer) -> Result<&Value, &'static str> {
        from.resolve(&*self.target).or(Err("`from` leads nowhere"))
    }

    fn put(&mut self, path: &'a Pointer, value: Value) -> Result<(), Value> {
        let old = put(self.target, path, value)?;
        self.log.push(Change::Put(path, old));
        Ok(())
    }

    fn undo(&mut self) {
        const UNDONE_IN_ORDER: &str =
            "each later change has been undone, so the path is valid again";
        let mut carried = None;
        while let Some(change) = self.log.pop() {
            match change {
                Change::Put(path, Some(old)) => {
                    let slot = path.resolve_mut(self.target).expect(UNDONE_IN_ORDER);
                    carried = Some(mem::replace(slot, old));
                }
                Change::Put(path, None) => carried = take(self.target, path, true),
                Change::Took(path, value) => {
                    let value = value.or(carried.take()).expect(UNDONE_IN_ORDER);
                    put(self.target, path, value).expect(UNDONE_IN_ORDER);
                }
            }
        }
    }
}

/// Adds a value, and returns the one that it displaced. If there is no place, it is given back.
fn put(target: &mut Value, path: &Pointer, value: Value) -> Result<Option<Value>, Value> {
    let Some((parent, last)) = path.split_back() else {
        return Ok(Some(mem::replace(target, value)));
    };
    match parent.resolve_mut(target) {
        Ok(Value::Object(object)) => Ok(object.insert(last.decoded().into_owned(), value)),
        Ok(Value::Array(array)) => {
            let index = last.to_index().ok();
            let Some(index) = index.and_then(|index| index.for_len_incl(array.len()).ok()) else {
                return Err(value);
            };
            array.insert(index, value);
            Ok(None)
        }
        _ => Err(value),
    }
}

/// Removes a value. Only when `undoing` does `-` name an array's last element.
fn take(target: &mut Value, path: &Pointer, undoing: bool) -> Option<Value> {
    let (parent, last) = path.split_back()?;
    match parent.resolve_mut(target).ok()? {
        Value::Object(object) => object.remove(last.decoded().as_ref()),
        Value::Array(array) if undoing && last.encoded() == "-" => array.pop(),
        Value::Array(array) => Some(array.remove(last.to_index().ok()?.for_len(array.len()).ok()?)),
        _ => None,
    }
}

fn fits(path: &Pointer, value: &Value) -> Result<(), &'static str> {
    if path.count() + depth(value) > MAX_DEPTH {
        return Err(TOO_DEEP);
    }
    Ok(())
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(array) => 1 + array.iter().map(depth).max().unwrap_or(0),
        Value::Object(object) => 1 + object.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::String(text) => text.len(),
            Value::Array(array) => array.iter().map(weight).sum(),
            // A map allocates room for eleven members at a time.
            Value::Object(object) => {
                let members = object.iter().map(|(key, value)| key.len() + weight(value));
                512 + members.sum::<usize>()
            }
            _ => 0,
        }
}
