//! An AG-UI client in which no tool runs until a rule or a person countersigns it.

mod bridge;
mod cancellation;
mod connection;
mod error;
mod model;
mod portable;

pub use bridge::Bridge;
pub use cancellation::{CancelGuard, Cancellation};
pub use connection::{Connection, IntoFrame};
pub use countersign_protocol as protocol;
pub use error::BoxError;
pub use model::{Model, ModelRequest, Piece};
pub use portable::{BoxFuture, BoxStream, MaybeSend, Shareable};
