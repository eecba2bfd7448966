//! All that a front end sees or sends, as plain data. Each type has a JSON form and a schema.

mod audit;
mod card;
mod change;
mod command;
mod decision;
mod interrupt;
mod part;
mod partial;
mod result;
mod safe_text;
mod snapshot;
mod status;
mod strict;
mod thread_info;
mod turn;
mod update;

pub use audit::{AuditDecision, AuditEntry, AuditQuestion};
pub use card::{ArgumentValue, Card, CardArgument, CardLine, Choice};
pub use change::{Change, Mismatch, Splice};
pub use command::{Answer, Command, ThreadsCommand};
pub use decision::Decision;
pub(crate) use decision::DecisionKind;
pub use interrupt::{Interrupt, InterruptKind};
pub use part::{CallPart, CallStage, Part, Role};
pub(crate) use partial::{parse_partial, parsed_length};
pub use result::{CallResult, Cause, Outcome, ResultMetadata};
pub use safe_text::{SafeText, Span, is_hidden, safe_json, safe_prose};
pub use snapshot::Snapshot;
pub use status::{Failure, FailureKind, Status};
pub use thread_info::{GrantInfo, ThreadInfo, ThreadsUpdate};
pub use turn::{Call, Turn};
pub use update::{Numbered, Subscription, Update};
