//! Activity messages, which change by snapshot and patch.

use serde_json::Value;

use super::{Conversation, Skipped, merge, missing, patch_failed};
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
        let replace = event.replace != Some(false);
        let held_calls = replace && !held.tool_calls().is_empty();
        if replace {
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

    pub(super) fn patch_activity(&mut self, event: &ActivityDelta) -> Result<(), Skipped> {
        let Some(Message::Activity(activity)) = self.messages.get_mut(&event.message_id) else {
            return Err(missing("activity", event.message_id.as_str()));
        };
        merge(&mut activity.metadata, &event.metadata);
        let mut content = Value::Object(std::mem::take(&mut activity.content));
        let patched = event.patch.apply(&mut content, &mut self.copies, |content| match content {
            Value::Object(_) => Ok(()),
            _ => Err("an activity's content must stay an object".to_owned()),
        });
        if let Value::Object(content) = content {
            activity.content = content;
        }
        patched.map_err(patch_failed)?;
        activity.activity_type.clone_from(&event.activity_type);
        Ok(())
    }
}
