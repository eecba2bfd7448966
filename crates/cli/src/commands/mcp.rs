//! `countersign mcp`: MCP servers' states, sign-ins, resources and prompts.

mod login;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Subcommand};
use countersign::protocol::{Content, ThreadId};
use countersign::{BoxError, safe_prose};
use countersign_app::{
    Home, Options, Problem, Report, ServerState, Servers, StoredOptions, Toolset,
};
use serde::Serialize;
use serde_json::json;

use crate::{examples, material, names, output, problem, terminal};

const DESCRIPTION_COLUMNS: usize = 60;

#[derive(Args)]
#[command(after_help = examples::MCP)]
pub(crate) struct McpOptions {
    #[command(subcommand)]
    action: Option<Action>,
    /// The file of MCP servers [default: the one in config.toml]
    #[arg(long, value_name = "FILE", global = true)]
    mcp: Option<PathBuf>,
    /// Use this thread's MCP file
    #[arg(long, value_name = "NAME", value_parser = names::parse, global = true)]
    thread: Option<ThreadId>,
    /// Print one JSON value
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Start each server, and say how it is doing (the default)
    List,
    /// Sign in to a server with OAuth
    Login {
        /// The server's name in the file
        server: String,
        /// Only print the page's address
        #[arg(long)]
        no_browser: bool,
    },
    /// Delete a server's tokens, and revoke them
    Logout {
        /// The server's name in the file
        server: String,
    },
    /// List resources
    Resources {
        /// Only this server's
        server: Option<String>,
    },
    /// Print a resource
    Read {
        /// The server's name in the file
        server: String,
        /// The resource's address
        uri: String,
    },
    /// List prompts
    Prompts {
        /// Only this server's
        server: Option<String>,
    },
    /// Print a prompt, with its arguments filled in
    Prompt {
        /// The server's name in the file
        server: String,
        /// The prompt's name
        name: String,
        /// Its arguments
        #[arg(value_name = "NAME=VALUE", value_parser = material::argument)]
        arguments: Vec<(String, String)>,
    },
}

impl Action {
    fn server(&self) -> Option<&str> {
        match self {
            Self::List => None,
            Self::Resources { server } | Self::Prompts { server } => server.as_deref(),
            Self::Login { server, .. }
            | Self::Logout { server }
            | Self::Read { server, .. }
            | Self::Prompt { server, .. } => Some(server),
        }
    }
}

pub(crate) async fn run(options: McpOptions) -> Result<ExitCode, BoxError> {
    let json = options.json;
    problem::conclude(with_servers(options).await.map(|()| ExitCode::SUCCESS), json)
}

async fn with_servers(
    McpOptions { action, mcp, thread, json }: McpOptions,
) -> Result<(), BoxError> {
    let (home, action) = (Home::open_default()?, action.unwrap_or(Action::List));
    let mut given = Options::default();
    given.mcp = mcp;
    let options = match &thread {
        Some(name) => {
            names::existing(&home, Some(name)).await?;
            StoredOptions::read(&home, name).await?.with(given).await?
        }
        None => home.with_defaults(given)?,
    };
    let toolset = Toolset::open(&home, options).await?;
    if !toolset.has_mcp_file() {
        return Err(
            Problem::new("invalid-mcp-file", "no MCP file is named; give --mcp FILE").into()
        );
    }
    let warnings = match action.server() {
        // What is wrong with it becomes the command's error.
        Some(name) => {
            terminal::ask_for_inputs(&toolset)?;
            toolset.start_server(name).await.map(|_| Vec::new())?
        }
        None => terminal::start_servers(&toolset).await,
    };
    let done = act(toolset.servers(), action, &warnings, json).await;
    toolset.servers().shutdown().await;
    done
}

async fn act(
    servers: &Servers,
    action: Action,
    warnings: &[String],
    json: bool,
) -> Result<(), BoxError> {
    warnings.iter().try_for_each(|warning| output::warn(warning))?;
    match action {
        Action::List => list(servers, json),
        Action::Login { server, no_browser } => {
            login::run(servers, &server, !no_browser, json).await
        }
        Action::Logout { server } => Ok(match (servers.sign_out(&server).await?, json) {
            (signed_out, true) => output::json(&json!({ "signedOut": signed_out })),
            (true, false) => output::line(&format!("Signed out of {server}.")),
            (false, false) => output::line(&format!("You were not signed in to {server}.")),
        }?),
        Action::Resources { server } => {
            let listed = material::of_each(servers, server.as_deref(), async |it| {
                servers.resources(it).await
            });
            print_list(listed.await?, "URI", json, |it| {
                (it.uri.clone(), material::about(it).into())
            })
        }
        Action::Prompts { server } => {
            let listed =
                material::of_each(servers, server.as_deref(), async |it| servers.prompts(it).await);
            print_list(listed.await?, "PROMPT", json, |it| {
                (material::usage(it), it.description.clone().unwrap_or_default())
            })
        }
        Action::Read { server, uri } => print(&servers.read_resource(&server, &uri).await?, json),
        Action::Prompt { server, name, arguments } => {
            print(&servers.prompt(&server, &name, &arguments.into_iter().collect()).await?, json)
        }
    }
}

fn list(servers: &Servers, json: bool) -> Result<(), BoxError> {
    let statuses = servers.statuses();
    if json {
        return Ok(output::json(&statuses)?);
    }
    let rows = statuses.into_iter().map(|status| {
        let tools = if let ServerState::Ready { tools } = status.state { tools } else { 0 };
        let state = status.state.name().into();
        [status.name, state, tools.to_string(), status.target.unwrap_or_default()]
    });
    Ok(output::table(["SERVER", "STATE", "TOOLS", "TARGET"], rows, "There are no servers.")?)
}

fn print_list<T: Serialize>(
    (items, failures): (Vec<(String, T)>, Vec<Report>),
    heading: &str,
    json: bool,
    cells: impl Fn(&T) -> (String, String),
) -> Result<(), BoxError> {
    failures.iter().try_for_each(|failure| output::warn(&failure.to_string()))?;
    if json {
        let objects = items.iter().map(|(server, item)| {
            let mut object = json!(item);
            object["server"] = server.as_str().into();
            object
        });
        return Ok(output::json(&Vec::from_iter(objects))?);
    }
    let rows = items.iter().map(|(server, item)| {
        let (name, about) = cells(item);
        [server.clone(), name, output::shortened(&about, DESCRIPTION_COLUMNS)]
    });
    Ok(output::table(["SERVER", heading, "DESCRIPTION"], rows, "There are none.")?)
}

fn print(content: &Content, json: bool) -> Result<(), BoxError> {
    Ok(if json { output::json(content) } else { output::safe(&safe_prose(&content.described())) }?)
}
