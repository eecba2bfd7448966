//! The client against scripted sockets, the server against scripted connections, and each against
//! the other. Everything stays on loopback.

mod agents;
mod client;
mod credentials;
mod endpoint;
mod guard;
mod kit;
mod socket;
