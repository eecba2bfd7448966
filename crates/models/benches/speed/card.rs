//! From a request to its card, with the tools already read: in process, and on llama-server.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use countersign::{BoxError, Bridge, ChatClient, Model, Tool};
use countersign_models::{LocalModel, ServedModel, Server};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::llama_cpp;

/// The first is not timed. It has both sides read the tools.
const REQUESTS: [&str; 8] = [
    "Delete scratch.tmp",
    "Add lemons to the end of shopping.txt",
    "Rename report-draft.md to report-final.md",
    "Create hello.txt with the text: Good morning",
    "Delete archive/2019/receipts.csv",
    "In letter.txt, replace Tuesday with Friday",
    "Move holiday.jpg to photos/holiday.jpg",
    "Create note.txt with the text: The plumber comes at nine, and the key is with the neighbour.",
];
const TOOLS: [(&str, &str, &[&str]); 6] = [
    ("read_file", "Read a text file.", &["path"]),
    ("write_file", "Create a text file, or replace its contents.", &["path", "content"]),
    ("append_to_file", "Add text to the end of a file.", &["path", "text"]),
    ("replace_in_file", "Change one piece of text in a file.", &["path", "old_text", "new_text"]),
    ("move_file", "Move or rename a file.", &["source", "destination"]),
    ("delete_file", "Delete a file.", &["path"]),
];

/// For each request, our time and llama-server's.
#[derive(Serialize, Deserialize)]
pub(crate) struct Cards(pub(crate) Vec<(Duration, Duration)>);

struct LlamaServer(Child);

pub(crate) async fn measure(model: LocalModel) -> Result<Cards, BoxError> {
    let (_server, served) = LlamaServer::start(model.name()).await?;
    let mut times = Vec::new();
    for request in REQUESTS {
        let theirs = until_card(served.clone(), request).await?;
        times.push((until_card(model.clone(), request).await?, theirs));
    }
    Ok(Cards(times.split_off(1)))
}

async fn until_card(model: impl Model, request: &str) -> Result<Duration, BoxError> {
    let tools = TOOLS.map(|(name, description, keys)| {
        let properties = keys.iter().map(|key| (key.to_string(), json!({ "type": "string" })));
        let properties = serde_json::Map::from_iter(properties);
        let schema = json!({ "type": "object", "properties": properties, "required": keys });
        Tool::from_schema(name, description, schema, |_, _| async { Ok("Done.") }).needs_approval()
    });
    let chat = ChatClient::builder(Bridge::new(model)).tools(tools).build()?;
    let started = Instant::now();
    let turn = chat.send(request).await?;
    match turn.interrupts() {
        [] => {
            Err(format!("{request:?} led to no card: {:?} {}", turn.status(), turn.text()).into())
        }
        _ => Ok(started.elapsed()),
    }
}

impl LlamaServer {
    async fn start(model: &str) -> Result<(Self, ServedModel), BoxError> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let threads = candle_core::utils::get_num_threads();
        let options = format!("--port {port} -t {threads} -c 8192 --reasoning off -m");
        let mut command = Command::new(llama_cpp::find_or_build()?.with_file_name("llama-server"));
        command.args(options.split(' ')).arg(model).stdout(Stdio::null()).stderr(Stdio::null());
        let mut server = Self(command.spawn()?);
        // It answers 503 until the model is loaded, which the client waits out.
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            if let Some(status) = server.0.try_wait()? {
                return Err(format!("llama-server ended with {status}").into());
            }
            tokio::time::sleep(Duration::from_millis(200)).await;
        }
        let served = Server::openai(&format!("http://127.0.0.1:{port}/v1"))?.only_model();
        // It passes SmolLM3's calls on as text.
        Ok((server, served.temperature(0.0).recover_calls(true)))
    }
}

impl Drop for LlamaServer {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}
