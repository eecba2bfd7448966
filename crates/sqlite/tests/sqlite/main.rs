//! The store through its public interface.

mod caches;
mod copying;
mod deleting;
mod harness;
mod leases;
mod opening;
mod sample;
mod threads;
mod watching;
