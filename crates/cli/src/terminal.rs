//! What the commands draw and read at a terminal.

pub(crate) mod call;
mod canvas;
mod card;
mod editor;
mod form;
mod input;
mod inputs;
mod keyboard;
mod keys;
#[cfg(feature = "local")]
mod loading;
mod markdown;
mod pager;
mod prompt;
mod screen;
mod servers;
pub(crate) mod transcript;
mod wrap;

pub(crate) use canvas::{Live, height};
pub(crate) use card::draw_with_commands;
pub(crate) use editor::Editor;
pub(crate) use input::Input;
pub(crate) use inputs::ask_for_inputs;
pub(crate) use keyboard::{Keyboard, Line};
pub(crate) use keys::Key;
#[cfg(feature = "local")]
pub(crate) use loading::loading_bar;
pub(crate) use pager::Pager;
pub(crate) use prompt::{Draft, Prompt, Reply};
pub(crate) use screen::{FRAME, Mode, Screen};
pub(crate) use servers::start_servers;
pub(crate) use transcript::transcript;
pub(crate) use wrap::wrapped;

/// With no engine, no model is ever loaded.
#[cfg(not(feature = "local"))]
pub(crate) fn loading_bar() -> impl FnMut(Option<countersign_app::Progress>) + Send {
    drop
}
