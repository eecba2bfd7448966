//! Activity messages, which change by snapshot and patch.

use serde_json::Value;

use super::{Conversation, merge, missing};
use crate::Message;
use crate::event::{ActivityDelta, ActivitySnapshot};
use crate::message::ActivityMessage;

impl Conversation {
    pub(super) fn set_activity(&mut self, event: &ActivitySnapshot) {
        let id = &event.message_id;
        let mut new = Message::Activity(ActivityMessage::new(
            id,
            &event.activity_type,
            event.content.clone(),
        ));
        new.owner_mut().clone_from(&event.subagent_run_id);
        let Some(held) = self.messages.get_mut(id) else {
            merge(new.metadata_mut(), &event.metadata);
            return self.messages.push(new);
        };
        let held_calls = !held.tool_calls().is_empty();
        if event.replace != Some(false) {
            if let Message::Activity(old) = held {
                *new.metadata_mut() = old.metadata.take();
            }
            *held = new;
        }
        if let Message::Activity(activity) = held {
            merge(&mut activity.metadata, &event.metadata);
        }
        if held_calls {
            self.reindex_calls();
        }
    }

    pub(super) fn patch_activity(&mut self, event: &ActivityDelta) -> Result<(), String> {
        let Some(Message::Activity(activity)) = self.messages.get_mut(&event.message_id) else {
            return Err(missing("activity", event.message_id.as_str()));
        };
        merge(&mut activity.metadata, &event.metadata);
        // Only an operation on the root can leave something that is not an object.
        let backup = event.patch.touches_root().then(|| activity.content.clone());
        let mut content = Value::Object(std::mem::take(&mut activity.content));
        let patched = event.patch.apply(&mut content);
        let Value::Object(content) = content else {
            activity.content = backup.unwrap_or_default();
            return Err("an activity's content must stay an object".to_owned());
        };
        activity.content = content;
        patched.map_err(|error| error.to_string())?;
        activity.activity_type.clone_from(&event.activity_type);
        Ok(())
    }
}
