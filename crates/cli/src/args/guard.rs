//! Who may use what the program serves.

use std::env;
use std::net::SocketAddr;

use clap::Args;
use countersign::BoxError;
use countersign_http::Guard;

const TOKEN_VARIABLE: &str = "COUNTERSIGN_SERVE_TOKEN";

#[derive(Args)]
pub(crate) struct GuardArgs {
    /// Also accept this Host header
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,
    /// Accept requests from pages of this origin, such as http://localhost:5173
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<String>,
}

impl GuardArgs {
    pub(crate) fn for_address(&self, address: SocketAddr) -> Result<Guard, BoxError> {
        let mut guard = Guard::new();
        for host in &self.allow_host {
            guard = guard.allow_host(host)?;
        }
        for origin in &self.allow_origin {
            guard = guard.allow_origin(origin)?;
        }
        if env::var_os(TOKEN_VARIABLE).is_some() || !address.ip().is_loopback() {
            guard = guard.token_from_env(TOKEN_VARIABLE).map_err(|error| {
                format!("serving on {address} takes a bearer token, and {error}")
            })?;
        }
        Ok(guard)
    }
}
