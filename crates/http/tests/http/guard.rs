//! Which requests a guard lets through.

use axum::http::Request;
use axum::http::request::Builder;
use axum::response::Response;
use countersign_http::{Endpoint, Guard, Listener, RemoteAgent, SetupError};

use crate::agents::{assert_greets, failure, greeting, playing, serve};
use crate::endpoint::{post, send, valid_body};

const PAGE: &str = "http://localhost:5173";

async fn through(guard: &Guard, request: Builder) -> Response {
    let routes = guard.clone().protect(Endpoint::new(playing(greeting())).into());
    send(routes, request, valid_body()).await
}

fn local() -> Builder {
    post().header("host", "127.0.0.1:8000")
}

fn preflight(origin: &str) -> Builder {
    Request::options("/")
        .header("host", "127.0.0.1:8000")
        .header("origin", origin)
        .header("access-control-request-method", "POST")
        .header("access-control-request-headers", "authorization,content-type")
}

#[tokio::test]
async fn a_foreign_host_is_refused_unless_it_is_allowed() {
    let guard = Guard::new().allow_host("Agent.Example").unwrap();
    for (host, status) in [
        ("localhost", 200),
        ("127.0.0.1:8000", 200),
        ("[::1]:8000", 200),
        ("agent.example:8443", 200),
        ("other.example", 403),
        ("sub.agent.example", 403),
        ("localhost.example", 403),
        ("127.0.0.1.example", 403),
        ("192.0.2.1", 403),
        ("other.example@localhost", 400),
        ("", 400),
    ] {
        assert_eq!(through(&guard, post().header("host", host)).await.status(), status, "{host}");
    }
    assert_eq!(through(&guard, post()).await.status(), 400);
    assert_eq!(through(&guard, local().header("host", "other.example")).await.status(), 400);
    assert_eq!(through(&guard, local().uri("http://other.example/")).await.status(), 403);
}

#[tokio::test]
async fn a_foreign_origin_is_refused_unless_it_is_allowed() {
    let guard = Guard::new().allow_origin("HTTP://LocalHost:5173/").unwrap();
    for origin in [PAGE, "http://127.0.0.1:8000"] {
        let response = through(&guard, local().header("origin", origin)).await;
        assert_eq!(response.status(), 200);
        assert_eq!(response.headers()["access-control-allow-origin"], origin);
    }
    for origin in
        ["https://other.example", "http://localhost:5174", "https://localhost:5173", "null", ""]
    {
        for request in [local().header("origin", origin), preflight(origin)] {
            let response = through(&guard, request).await;
            assert_eq!(response.status(), 403, "{origin}");
            assert!(!response.headers().contains_key("access-control-allow-origin"));
        }
    }
}

#[tokio::test]
async fn an_allowed_origin_gets_its_preflight_without_the_token_but_no_run() {
    let guard = Guard::new().allow_origin(PAGE).unwrap().token("s3cret").unwrap();
    let response = through(&guard, preflight(PAGE)).await;
    assert_eq!(response.status(), 204);
    let headers = response.headers();
    assert_eq!(headers["access-control-allow-origin"], PAGE);
    assert_eq!(headers["access-control-allow-methods"], "POST");
    assert_eq!(headers["access-control-allow-headers"], "authorization,content-type");

    let response = through(&guard, preflight(PAGE).method("POST")).await;
    assert_eq!(response.status(), 401);
    assert_eq!(response.headers()["access-control-allow-origin"], PAGE);
}

#[tokio::test]
async fn only_the_exact_token_gets_through() {
    let guard = Guard::new().token("s3cret\n").unwrap();
    for (value, status) in [
        ("Bearer s3cret", 200),
        ("bearer s3cret", 200),
        ("Bearer s3cre", 401),
        ("Bearer s3crets", 401),
        ("Bearer S3CRET", 401),
        ("Bearer ", 401),
        ("Basic s3cret", 401),
        ("s3cret", 401),
    ] {
        let response = through(&guard, local().header("authorization", value)).await;
        assert_eq!(response.status(), status, "{value}");
    }
    assert_eq!(through(&guard, local()).await.headers()["www-authenticate"], "Bearer");
}

#[tokio::test]
async fn a_listener_applies_its_guard() {
    let guard = Guard::new().token_from_env("CARGO_PKG_NAME").unwrap();
    let url = serve(Endpoint::new(playing(greeting())), guard).await;
    assert_eq!(failure(&RemoteAgent::new(&url).unwrap()).await.status(), Some(401));
    assert_greets(&RemoteAgent::builder(url).token_from_env("CARGO_PKG_NAME").build().unwrap())
        .await;
}

#[tokio::test]
async fn an_address_in_use_is_an_error_that_names_it() {
    let first = Listener::bind("127.0.0.1:0".parse().unwrap(), Guard::new()).await.unwrap();
    let second = Listener::bind(first.address(), Guard::new()).await;
    assert!(matches!(second, Err(SetupError::Bind(address, _)) if address == first.address()));
}

#[test]
fn a_setting_that_could_never_match_is_refused() {
    for host in ["", "*", "*.example", "a.example:80", "http://a.example"] {
        assert!(matches!(Guard::new().allow_host(host), Err(SetupError::Host(_))), "{host}");
    }
    for origin in ["*", "null", "localhost:5173", "https://*.example", "https://a.example/app"] {
        assert!(
            matches!(Guard::new().allow_origin(origin), Err(SetupError::Origin(_))),
            "{origin}"
        );
    }
    for token in ["", " ", "two words", "é"] {
        assert!(matches!(Guard::new().token(token), Err(SetupError::InvalidToken)), "{token}");
    }
}
