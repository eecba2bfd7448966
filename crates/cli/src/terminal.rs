//! What the commands draw and read at a terminal.

mod card;
mod form;
mod keyboard;
mod loading;
mod prompt;
mod screen;
mod transcript;
mod type_ahead;

pub(crate) use card::draw_with_commands;
pub(crate) use keyboard::{Keyboard, Line};
pub(crate) use loading::{loading_bar, start_servers};
pub(crate) use prompt::{Draft, Prompt, Reply};
pub(crate) use screen::{Mode, Screen};
pub(crate) use transcript::transcript;
