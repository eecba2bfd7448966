//! Bearer tokens.

use crate::SetupError;

/// A token that a header can carry. It has no `Debug`, so nothing can print it by accident.
pub(crate) struct Token(String);

impl Token {
    pub(crate) fn new(token: &str) -> Result<Self, SetupError> {
        // A token that was read from a file tends to end in a newline.
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(SetupError::InvalidToken);
        }
        Ok(Self(token.to_owned()))
    }

    pub(crate) fn from_env(variable: &str) -> Result<Self, SetupError> {
        let value = std::env::var_os(variable).unwrap_or_default();
        if value.is_empty() {
            return Err(SetupError::MissingToken(variable.to_owned()));
        }
        Self::new(&value.to_string_lossy())
    }

    pub(crate) fn expose(&self) -> &str {
        &self.0
    }
}
