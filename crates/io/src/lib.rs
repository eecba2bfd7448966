//! What Countersign's own crates share to reach servers and files.
//!
//! This crate has no stable API: any version may change it. Do not depend on it.
//!
//! ```
//! let saved_by_powershell = b"\xFF\xFE{\0}\0";
//! assert_eq!(countersign_io::text::decode(saved_by_powershell), Ok("{}".to_owned()));
//! ```

#[cfg(feature = "servers")]
pub mod address;
#[cfg(feature = "client")]
pub mod client;
#[cfg(feature = "servers")]
pub mod credential;
pub mod private;
#[cfg(feature = "servers")]
mod secrets;
pub mod text;

#[cfg(feature = "servers")]
pub use secrets::{HIDDEN, Secrecy, Secrets};
