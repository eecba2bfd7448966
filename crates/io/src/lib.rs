//! What Countersign's own crates share to reach servers and files.
//!
//! This crate has no stable API: any version may change it. Do not depend on it.
//!
//! ```
//! use countersign_io::address;
//!
//! let url = address::parse("http://me:sesame@localhost:8000/agent?key=mellon")?;
//! assert!(address::is_loopback(&url));
//! assert_eq!(address::public(&url), "http://localhost:8000/agent");
//! # Ok::<(), String>(())
//! ```

pub mod address;
#[cfg(feature = "client")]
pub mod client;
pub mod credential;
mod secrets;
pub mod text;

pub use secrets::Secrets;
