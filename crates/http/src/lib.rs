//! AG-UI over HTTP, in both directions.
//!
//! - With the `client` feature, a [`RemoteAgent`] makes any AG-UI endpoint a
//!   [`Connection`](countersign::Connection).
//! - With the `server` feature, an [`Endpoint`] makes any connection an axum route. A [`Listener`]
//!   serves it behind a [`Guard`].
//!
//! ```
//! # #[cfg(all(feature = "client", feature = "server"))]
//! # #[tokio::main(flavor = "current_thread")]
//! # async fn main() -> Result<(), countersign::BoxError> {
//! use countersign::ChatClient;
//! use countersign::protocol::{RunAgentInput, RunWriter};
//! use countersign_http::{Endpoint, Guard, Listener, RemoteAgent};
//!
//! let greeter = |input: RunAgentInput, _| {
//!     let mut run = RunWriter::new(&input);
//!     run.text("Hello");
//!     futures::stream::iter(run.finish())
//! };
//! let listener = Listener::bind("127.0.0.1:0".parse()?, Guard::new()).await?;
//! let url = format!("http://{}", listener.address());
//! tokio::spawn(listener.serve(Endpoint::new(greeter)));
//!
//! let chat = ChatClient::builder(RemoteAgent::new(url)?).build()?;
//! assert_eq!(chat.send("Hi").await?.text(), "Hello");
//! # Ok(())
//! # }
//! # #[cfg(not(all(feature = "client", feature = "server")))]
//! # fn main() {}
//! ```

#![cfg(any(feature = "client", feature = "server"))]

mod cause;
#[cfg(feature = "client")]
mod client;
#[cfg(feature = "server")]
mod server;
mod setup;
mod token;

#[cfg(feature = "client")]
pub use client::{RawReply, RemoteAgent, RemoteAgentBuilder, RequestError};
#[cfg(feature = "server")]
pub use server::{Endpoint, Guard, Listener};
pub use setup::SetupError;
