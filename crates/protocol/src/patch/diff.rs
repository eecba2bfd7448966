//! The patch from one value to another.
//!
//! `json_patch::diff` has no bound: each operation repeats its path, so a long key above many
//! changes can exhaust memory. It also rewrites a whole array for one item put in front.

use json_patch::jsonptr::{PointerBuf, Token};
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde_json::Value;

use super::{Operation, Patch};
use crate::Object;
use crate::limits::footprint;

impl Patch {
    /// The patch that turns `old` into `new`, unless it would be over half the size of `new`.
    ///
    /// ```
    /// use serde_json::json;
    ///
    /// let (mut old, new) = (json!(["Sol Ring", "Island"]), json!(["Sol Ring", "Island", "Opt"]));
    /// let patch = countersign_protocol::Patch::between(&old, &new).unwrap();
    /// assert_eq!(json!(patch), json!([{"op": "add", "path": "/2", "value": "Opt"}]));
    /// patch.apply_to(&mut old).unwrap();
    /// assert_eq!(old, new);
    /// ```
    pub fn between(old: &Value, new: &Value) -> Option<Self> {
        let room = footprint::of_value(new) / 2;
        let mut diff = Diff { path: PointerBuf::new(), operations: Vec::new(), room };
        diff.values(old, new)?;
        Some(Self(diff.operations))
    }
}

struct Diff {
    path: PointerBuf,
    operations: Vec<Operation>,
    /// The bytes that further operations may take. Each method gives `None` once they are used up.
    room: usize,
}

impl Diff {
    fn values(&mut self, old: &Value, new: &Value) -> Option<()> {
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => self.objects(old, new),
            (Value::Array(old), Value::Array(new)) => self.arrays(old, new),
            _ if old == new => Some(()),
            _ => self.push(Some(new), |path| {
                PatchOperation::Replace(ReplaceOperation { path, value: new.clone() })
            }),
        }
    }

    fn objects(&mut self, old: &Object, new: &Object) -> Option<()> {
        for key in old.keys().filter(|key| !new.contains_key(*key)) {
            self.member(key, old.get(key), None)?;
        }
        new.iter().try_for_each(|(key, value)| self.member(key, old.get(key), Some(value)))
    }

    fn arrays(&mut self, old: &[Value], new: &[Value]) -> Option<()> {
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[..old.len() - same_end], &new[..new.len() - same_end]);
        for at in (new.len()..old.len()).rev() {
            self.member(at, old.get(at), None)?;
        }
        new.iter().enumerate().try_for_each(|(at, item)| self.member(at, old.get(at), Some(item)))
    }

    fn member<'a>(
        &mut self,
        name: impl Into<Token<'a>>,
        old: Option<&Value>,
        new: Option<&Value>,
    ) -> Option<()> {
        if old == new {
            return Some(());
        }
        self.path.push_back(name);
        match (old, new) {
            (Some(old), Some(new)) => self.values(old, new),
            (None, Some(value)) => self
                .push(new, |path| PatchOperation::Add(AddOperation { path, value: value.clone() })),
            (_, None) => self.push(None, |path| PatchOperation::Remove(RemoveOperation { path })),
        }?;
        self.path.pop_back();
        Some(())
    }

    fn push(
        &mut self,
        value: Option<&Value>,
        action: impl FnOnce(PointerBuf) -> PatchOperation,
    ) -> Option<()> {
        let bytes =
            self.path.as_str().len() + value.map_or(size_of::<Value>(), footprint::of_value);
        self.room = self.room.checked_sub(bytes)?;
        self.operations.push(Operation { action: action(self.path.clone()), extra: Object::new() });
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use serde_json::json;

    use super::*;

    fn value(rng: &mut Rng, depth: u8) -> Value {
        let keys = ["a", "b", "~/", "-", ""];
        match rng.u8(..if depth == 0 { 2 } else { 6 }) {
            0 => rng.u8(..3).into(),
            1 => "long enough to be worth keeping".repeat(4).into(),
            2 | 3 => (0..rng.u8(..5)).map(|_| value(rng, depth - 1)).collect(),
            _ => (0..rng.u8(..5)).map(|_| (keys[rng.usize(..5)], value(rng, depth - 1))).collect(),
        }
    }

    #[test]
    fn a_patch_between_two_values_turns_the_first_into_the_second() {
        let (mut rng, mut patched) = (Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let (mut old, new) = (value(&mut rng, 2), value(&mut rng, 2));
            if let Some(patch) = Patch::between(&old, &new) {
                patch.apply_to(&mut old).unwrap();
                assert_eq!(old, new);
                patched += usize::from(patch.0.len() > 1);
            }
        }
        assert!(patched > 50, "only {patched} patches had several operations");
    }

    #[test]
    fn an_item_put_in_front_is_one_operation() {
        let patch = Patch::between(&json!([3, 2, 1]), &json!([4, 3, 2, 1]));
        assert_eq!(json!(patch), json!([{"op": "add", "path": "/0", "value": 4}]));
    }

    #[test]
    fn many_changes_under_a_long_key_give_no_patch() {
        let state = |item: u8| json!({ "k".repeat(10_000): vec![item; 10_000] });
        assert_eq!(Patch::between(&state(0), &state(1)), None);
    }
}
