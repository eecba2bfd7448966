//! Turning a request away, before any stream starts.

use axum::http::StatusCode;
use axum::http::header::{WWW_AUTHENTICATE, X_CONTENT_TYPE_OPTIONS};
use axum::response::{IntoResponse, Response};

pub(super) struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { status, message }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let needs_token = self.status == StatusCode::UNAUTHORIZED;
        let challenge = needs_token.then_some([(WWW_AUTHENTICATE, "Bearer")]);
        // The message may quote the request, so a browser must not take it for a page.
        let plain = [(X_CONTENT_TYPE_OPTIONS, "nosniff")];
        (self.status, challenge, plain, self.message + "\n").into_response()
    }
}
