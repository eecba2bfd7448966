//! [`LocalModel`](super::LocalModel) through its public methods, on a scripted engine.

mod caches;
mod coached;
mod context;
mod harness;
mod kit;
mod kv_cache;
mod mending;
mod native;
mod notations;
mod output;
mod real_templates;
mod regenerating;
mod schemas;
mod scripted;
mod steering;
mod templates;
mod thread;
