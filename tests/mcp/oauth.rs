//! Signing in, against a mock that is its own authorization server.

use std::fs;

use countersign::Outcome;
use countersign_mcp::{Report, ServerState, ServerStatus};
use serde_json::{Value, json};

use crate::harness::*;
use crate::stage::{HttpServer, Stage, visit};

fn kind(rules: Value) -> Value {
    json!({"tools": ["pay"], "oauth": rules})
}

async fn start(stage: &Stage, rules: Value) -> (HttpServer, Chat) {
    let server = stage.http_mock("s", kind(rules));
    let chat = Chat::start(stage, json!({"s": server.entry()})).await;
    (server, chat)
}

/// As a person does whose browser is on another machine.
async fn sign_in(chat: &Chat) -> Result<ServerStatus, Report> {
    let sign_in = chat.servers.sign_in("s").await?;
    sign_in.finish(&visit(sign_in.url())).await
}

fn refreshes(stage: &Stage) -> usize {
    let requests = stage.received("s", "/token");
    requests.iter().filter(|it| it["params"]["grant_type"] == "refresh_token").count()
}

fn token_files(stage: &Stage) -> Vec<std::path::PathBuf> {
    let files = fs::read_dir(stage.path("mcp-tokens")).unwrap().map(|it| it.unwrap().path());
    files.filter(|path| path.extension().unwrap() == "json").collect()
}

#[tokio::test]
async fn a_server_says_how_to_sign_in_and_the_browsers_return_starts_it() {
    let Some(stage) = Stage::with_node() else { return };
    let (server, chat) = start(&stage, json!({})).await;
    let file = stage.path("mcp.json");
    let problem =
        format!("needs you to sign in: run `countersign mcp login s --mcp {}`", file.display());
    assert_eq!(chat.only_report(), format!(r#"the MCP server "s" {problem}"#));
    assert_eq!(chat.servers.statuses()[0].state, ServerState::NeedsSignIn { problem });
    assert_eq!(stage.received("s", "/register").len(), 0);

    let sign_in = chat.servers.sign_in("s").await.unwrap();
    let back = visit(sign_in.url());
    let browser = tokio::task::spawn_blocking(move || {
        let _unused = std::net::TcpStream::connect(back.split('/').nth(2).unwrap()).unwrap();
        [visit(&back.replace("state=", "state=x")), visit(&back)]
    });
    let status = sign_in.finish(&sign_in.redirect().await.unwrap()).await.unwrap();
    assert_eq!(browser.await.unwrap(), ["HTTP/1.1 404 Not Found", "HTTP/1.1 200 OK"]);
    assert_eq!(status.state, ServerState::Ready { tools: 1 });

    let chat = chat.restart(&stage, json!({"s": server.entry()})).await;
    let turn = chat.approved("pay", json!({"whoami": true})).await;
    assert_eq!(result(&turn, Outcome::Done), r#""Bearer [hidden]""#);
    #[cfg(unix)]
    for path in [stage.path("mcp-tokens"), token_files(&stage).remove(0)] {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(fs::metadata(path).unwrap().mode() & 0o077, 0);
    }
}

#[tokio::test]
async fn a_pasted_code_signs_in_and_a_wrong_address_or_a_refusal_does_not() {
    let Some(stage) = Stage::with_node() else { return };
    let (_server, chat) = start(&stage, json!({})).await;
    let sign_in = chat.servers.sign_in("s").await.unwrap();
    let back = visit(sign_in.url());
    let problem = async |answer: String| sign_in.finish(&answer).await.unwrap_err().problem;
    assert_holds(&problem(back.replace("state=", "state=x")).await, "not from this sign-in");
    assert_holds(
        &problem(back.replace("code=", "error=access_denied&a=")).await,
        "refused: access_denied",
    );
    let code = back.split(['=', '&']).nth(1).unwrap();
    sign_in.finish(&format!(" {code}\r\n")).await.unwrap();
    assert_eq!(chat.states(), ["s: ready"]);
}

#[tokio::test]
async fn tokens_go_to_no_other_url() {
    let Some(stage) = Stage::with_node() else { return };
    let (server, chat) = start(&stage, json!({})).await;
    sign_in(&chat).await.unwrap();
    let other = json!({"url": format!("{}/mcp/other", server.origin)});
    let chat = chat.restart(&stage, json!({"s": other, "renamed": server.entry()})).await;
    assert_eq!(chat.states(), ["s: needs-sign-in", "renamed: ready"]);
}

#[tokio::test]
async fn of_several_that_find_their_token_refused_only_one_refreshes() {
    let Some(stage) = Stage::with_node() else { return };
    let (_server, chat) = start(&stage, json!({})).await;
    sign_in(&chat).await.unwrap();
    stage.mock("s", kind(json!({"epoch": 2})));
    // They share nothing but the files, as processes do.
    let file = stage.path("mcp.json");
    for other in futures::future::join_all((0..4).map(|_| Chat::from_file(&file))).await {
        assert_eq!(other.states(), ["s: ready"], "{:?}", other.reports());
    }
    result(&chat.approved("pay", json!({})).await, Outcome::Done);
    assert_eq!((refreshes(&stage), stage.received("s", "tools/call").len()), (1, 1));
}

#[tokio::test]
async fn a_token_whose_time_is_up_is_refreshed_before_it_is_sent() {
    let Some(stage) = Stage::with_node() else { return };
    let (_server, chat) = start(&stage, json!({})).await;
    sign_in(&chat).await.unwrap();
    let (file, refused) = (token_files(&stage).remove(0), stage.received("s", "refused").len());
    let mut saved: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    saved["tokens"]["credentials"]["token_received_at"] = 0.into();
    fs::write(file, saved.to_string()).unwrap();
    result(&chat.approved("pay", json!({})).await, Outcome::Done);
    assert_eq!((refreshes(&stage), stage.received("s", "refused").len()), (1, refused));
}

#[tokio::test]
async fn a_refused_refresh_asks_for_a_sign_in_which_another_process_can_give() {
    let Some(stage) = Stage::with_node() else { return };
    let (_server, chat) = start(&stage, json!({})).await;
    sign_in(&chat).await.unwrap();
    stage.mock("s", kind(json!({"epoch": 2, "revoked": true})));
    assert_holds(result(&chat.approved("pay", json!({})).await, Outcome::Failed), "has to sign in");
    assert_eq!(chat.states(), ["s: needs-sign-in"]);
    sign_in(&Chat::from_file(&stage.path("mcp.json")).await).await.unwrap();
    result(&chat.approved("pay", json!({})).await, Outcome::Done);
    assert_eq!((chat.states(), refreshes(&stage)), (vec!["s: ready".into()], 1));
}

#[tokio::test]
async fn a_call_that_is_refused_is_never_sent_again() {
    let Some(stage) = Stage::with_node() else { return };
    let (_server, chat) = start(&stage, json!({})).await;
    sign_in(&chat).await.unwrap();
    chat.reports();
    let calls = || {
        let refused = stage.received("s", "refused").into_iter();
        let refused = refused.filter(|it| it["message"]["method"] == "tools/call");
        refused.count() + stage.received("s", "tools/call").len()
    };
    let turn = chat.approved("pay", json!({"refused": true})).await;
    assert_holds(result(&turn, Outcome::Failed), "has now been renewed");
    assert_eq!((calls(), refreshes(&stage)), (1, 1));

    let turn = chat.approved("pay", json!({"scope": "write"})).await;
    assert_holds(result(&turn, Outcome::Failed), "has to sign in");
    assert_holds(
        &chat.servers.next_report().await.problem,
        "and allow more: run `countersign mcp login s",
    );
    assert_eq!(chat.states(), ["s: needs-sign-in"]);
    sign_in(&Chat::from_file(&stage.path("mcp.json")).await).await.unwrap();
    assert_eq!(stage.received("s", "/authorize")[1]["params"]["scope"], "read write");
    assert_eq!(calls(), 2);
    result(&chat.approved("pay", json!({"scope": "write"})).await, Outcome::Done);
}

#[tokio::test]
async fn signing_out_deletes_and_revokes_the_tokens() {
    let Some(stage) = Stage::with_node() else { return };
    let (_server, chat) = start(&stage, json!({})).await;
    sign_in(&chat).await.unwrap();
    assert_eq!(chat.servers.sign_out("s").await, Ok(true));
    assert_eq!((chat.states(), chat.names()), (vec!["s: needs-sign-in".into()], vec![]));
    assert_holds(
        stage.received("s", "/revoke")[0]["params"]["token"].as_str().unwrap(),
        "refresh-",
    );
    assert!(
        token_files(&stage).iter().all(|it| !fs::read_to_string(it).unwrap().contains("access-"))
    );
    assert_eq!(chat.servers.sign_out("s").await, Ok(false));
}

#[tokio::test]
async fn a_registered_client_is_used_and_its_secret_is_not_stored() {
    let Some(stage) = Stage::with_node() else { return };
    let server = stage.http_mock("s", kind(json!({})));
    let (mut person, secret) = (server.entry(), "the-clients-own-secret");
    person["oauth"] =
        json!({"clientId": "ours", "clientSecret": secret, "scopes": ["read", "more"]});
    let mut robot = person.clone();
    robot["oauth"]["grantType"] = "client_credentials".into();
    let chat = Chat::start(&stage, json!({"s": person, "robot": robot})).await;
    assert_eq!(chat.states(), ["s: needs-sign-in", "robot: ready"]);
    sign_in(&chat).await.unwrap();
    let asked = &stage.received("s", "/authorize")[0]["params"];
    assert_eq!([&asked["client_id"], &asked["scope"]], ["ours", "more read"]);
    assert_eq!(stage.received("s", "/register").len(), 0);
    assert!(token_files(&stage).iter().all(|it| !fs::read_to_string(it).unwrap().contains(secret)));
}

#[tokio::test]
async fn a_page_that_is_not_on_the_web_is_never_offered() {
    let Some(stage) = Stage::with_node() else { return };
    let page = format!("file://{}", stage.path("page").display());
    let (_server, chat) =
        start(&stage, json!({"metadata": {"authorization_endpoint": page}})).await;
    assert_holds(&chat.servers.sign_in("s").await.unwrap_err().problem, "it needs https");
}

#[tokio::test]
async fn an_issuer_may_differ_from_where_its_metadata_is_only_in_its_path() {
    let Some(stage) = Stage::with_node() else { return };
    let (server, chat) = start(&stage, json!({})).await;
    let other = stage.http_mock("other", kind(json!({})));
    stage.mock("s", kind(json!({"metadata": {"issuer": other.origin}})));
    assert_holds(&sign_in(&chat).await.unwrap_err().problem, "issuer mismatch");
    stage.mock("s", kind(json!({"metadata": {"issuer": format!("{}/oauth", server.origin)}})));
    sign_in(&chat).await.unwrap();
}
