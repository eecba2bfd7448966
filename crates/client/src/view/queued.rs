//! A message that waits its turn.

use countersign_protocol::{Content, MessageId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A message that was [queued](crate::ChatClient::enqueue), and has not been sent.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Queued {
    /// The id to withdraw it by, which it keeps when it is sent.
    pub id: MessageId,
    /// Its text, or its parts.
    pub content: Content,
}
