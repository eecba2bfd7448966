//! A script's requests and replies as HTTP, for `serve --script` and `test`.

use axum::body::{Body, Bytes};
use axum::http::header::{ACCEPT, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use countersign_conformance::{HttpReply, HttpRequest};

pub(crate) fn request(headers: &HeaderMap, body: Bytes) -> HttpRequest {
    let header = |name| {
        let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
        Some(Vec::from_iter(values).join(", ")).filter(|joined| !joined.is_empty())
    };
    HttpRequest::new(header(CONTENT_TYPE), header(ACCEPT), body.into())
}

pub(crate) fn response(reply: HttpReply) -> Response {
    let status = StatusCode::from_u16(reply.status).unwrap_or(StatusCode::OK);
    let content_type = reply.content_type.map(|value| [(CONTENT_TYPE, value)]);
    (status, content_type, Body::from_stream(reply.body)).into_response()
}
