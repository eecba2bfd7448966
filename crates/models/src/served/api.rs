//! What differs between the two APIs.

use std::fmt::Debug;

use countersign::protocol::Object;
use serde_json::Value;

use super::Options;
use super::media::Kind;
use super::prompt::Prompt;
use super::raw::Raw;
use super::reply::Reply;

pub(super) trait Api: Debug + Sync {
    fn profile(&self) -> &'static ApiProfile;

    /// The request's fields, but for the model, the tools and `stream`.
    fn body(&self, prompt: &Prompt<'_>, options: &Options) -> Object;

    /// The fields that hold a reply to `schema`.
    fn format(&self, schema: &Value, has_tools: bool) -> Object;

    /// Reads one JSON value of the reply. The error is the server's reason for giving up.
    fn read(&self, frame: Raw<'_>, reply: &mut Reply<'_>) -> Result<(), String>;

    /// The models in the server's list, unless it is no such list.
    fn models(&self, list: &Value) -> Option<Vec<Listed>>;
}

pub(super) struct ApiProfile {
    pub(super) chat_path: &'static str,
    pub(super) models_path: &'static str,
    /// Where to ask what a model can do, on a server that drops images in silence.
    pub(super) capabilities_path: Option<&'static str>,
    /// Where llama-server names its model's file. This lies beside `/v1`, not under it.
    pub(super) properties_path: Option<&'static str>,
    /// What people leave at the end of the base URL.
    pub(super) surplus_paths: &'static [&'static str],
    pub(super) example_url: &'static str,
    pub(super) how_to_start: &'static str,
    pub(super) how_to_add_a_model: &'static str,
    pub(super) default_context_size: usize,
    /// Whether the server's list may say that a model holds more than that.
    pub(super) lists_context_sizes: bool,
    pub(super) takes: &'static [Kind],
    pub(super) takes_image_urls: bool,
    /// Keywords of a tool's schema that the server keeps from the model.
    pub(super) dropped_keywords: &'static [&'static str],
}

pub(super) struct Listed {
    pub(super) name: String,
    pub(super) context_size: Option<usize>,
    /// The server passes its prompts on to another.
    pub(super) is_relayed: bool,
}
