//! The commands. None imports another.

pub(crate) mod chat;
pub(crate) mod check;
pub(crate) mod doctor;
pub(crate) mod driver;
pub(crate) mod help;
pub(crate) mod inspect;
pub(crate) mod mcp;
pub(crate) mod proxy;
pub(crate) mod replay;
pub(crate) mod rules;
pub(crate) mod serve;
pub(crate) mod test;
pub(crate) mod turn;
