//! The client that MCP's conformance suite runs. It plays the person and the browser, and leaves
//! the protocol to `countersign-mcp`.

use std::env;

use countersign::protocol::{Message, RunAgentInput, RunWriter};
use countersign::{BoxError, ChatClient, Decision, Interrupt, InterruptKind, Outcome};
use countersign_mcp::{Config, OAuth, ServerConfig, ServerState, Servers};
use serde_json::{Value, json};

/// The suite expects this id, and never fetches it.
const METADATA_URL: &str = "https://conformance-test.local/client-metadata.json";
/// The person gives up after so many.
const MOST_SIGN_INS: usize = 3;

#[tokio::main]
async fn main() -> Result<(), BoxError> {
    let url = env::args().next_back().ok_or("give the server's URL")?;
    let home = tempfile::tempdir()?;
    let servers = Servers::start(&Config::default().key_file(home.path().join("key")), &[]).await;
    servers.add(ServerConfig::url("s", url).oauth(oauth()?)).await?;
    for _ in 0..MOST_SIGN_INS {
        if let ServerState::NeedsSignIn { .. } = servers.statuses()[0].state
            && let Err(refusal) = sign_in(&servers).await
        {
            eprintln!("{refusal}");
            continue;
        }
        if call_each_tool(&servers).await? {
            servers.shutdown().await;
            return Ok(());
        }
        // A call that is refused for lack of a sign-in is followed by a report.
        while !matches!(servers.statuses()[0].state, ServerState::NeedsSignIn { .. }) {
            eprintln!("{}", servers.next_report().await);
        }
    }
    Err("the server did not let us in".into())
}

fn oauth() -> Result<OAuth, BoxError> {
    let context = env::var("MCP_CONFORMANCE_CONTEXT").unwrap_or("{}".into());
    let context: Value = serde_json::from_str(&context)?;
    let mut oauth = OAuth::default().client_metadata_url(METADATA_URL);
    if let Some(id) = context["client_id"].as_str() {
        oauth = oauth.client_id(id);
    }
    if let Some(secret) = context["client_secret"].as_str() {
        oauth = oauth.client_secret(secret);
    }
    let is_unattended = env::var("MCP_CONFORMANCE_SCENARIO")?.contains("client-credentials");
    Ok(if is_unattended { oauth.client_credentials() } else { oauth })
}

async fn sign_in(servers: &Servers) -> Result<(), BoxError> {
    let sign_in = servers.sign_in("s").await?;
    let page = url::Url::parse(sign_in.url())?;
    let browser = countersign_io::client::builder(&page)?;
    let browser = browser.redirect(reqwest::redirect::Policy::limited(1)).build()?;
    let visit = async { Ok::<_, BoxError>(browser.get(page).send().await?.error_for_status()?) };
    let (back, _) = tokio::try_join!(async { Ok(sign_in.redirect().await?) }, visit)?;
    sign_in.finish(&back).await?;
    Ok(())
}

/// Gives whether all of them ran.
async fn call_each_tool(servers: &Servers) -> Result<bool, BoxError> {
    let agent = |input: RunAgentInput, _| {
        let mut run = RunWriter::new(&input);
        match input.messages.last() {
            Some(Message::Tool(_)) | None => run.text("Done."),
            Some(order) => {
                let tool = order.text().into_owned();
                let arguments =
                    if tool == "add_numbers" { json!({"a": 2, "b": 3}) } else { json!({}) };
                run.call(format!("c{}", input.messages.len()), &tool, &arguments)
                    .expect("it is JSON");
            }
        }
        futures::stream::iter(run.finish())
    };
    let chat = ChatClient::builder(agent).toolbox(servers.toolbox()).build()?;
    for tool in servers.toolbox().tools() {
        let mut turn = chat.send(tool.definition().name.as_str()).await?;
        while let Some(question) = turn.interrupts().first() {
            turn = chat.resolve(question.id(), decision(question)).await?;
        }
        if turn.calls().iter().any(|call| call.outcome != Some(Outcome::Done)) {
            eprintln!("{:?}", turn.calls());
            return Ok(false);
        }
    }
    Ok(true)
}

/// Approves a call, and sends a form as it is shown: with its defaults.
fn decision(question: &Interrupt) -> Decision {
    let form =
        question.response_schema().filter(|_| question.kind() != InterruptKind::ToolApproval);
    let Some(fields) = form.and_then(|form| form["properties"].as_object()) else {
        return Decision::approve();
    };
    let defaults = fields.iter().filter_map(|(name, it)| Some((name, it.get("default")?.clone())));
    Decision::answer(Value::from_iter(defaults))
}
