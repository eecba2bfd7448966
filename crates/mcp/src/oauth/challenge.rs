//! A server's demand for a token.

use std::path::Path;

use reqwest::header::WWW_AUTHENTICATE;
use reqwest::{Response, StatusCode};
use rmcp::transport::auth::WWWAuthenticateParams;

#[derive(Clone)]
pub(crate) struct Challenge {
    /// It says where to sign in.
    pub(super) header: Option<String>,
    pub(super) scopes: Vec<String>,
    /// Whether the token is good, but does not allow enough.
    pub(crate) is_for_more_scope: bool,
}

impl Challenge {
    pub(crate) fn of(response: &Response) -> Option<Self> {
        let headers = response.headers().get_all(WWW_AUTHENTICATE).iter();
        let header = Vec::from_iter(headers.filter_map(|it| it.to_str().ok())).join(", ");
        let params = WWWAuthenticateParams::parse(&header, response.url());
        let is_for_more_scope = match response.status() {
            StatusCode::UNAUTHORIZED => false,
            StatusCode::FORBIDDEN if params.is_insufficient_scope() => true,
            _ => return None,
        };
        let scopes = params.scope.iter().flat_map(|it| it.split_whitespace()).map(str::to_owned);
        let header = Some(header).filter(|header| !header.is_empty());
        Some(Self { header, scopes: scopes.collect(), is_for_more_scope })
    }

    /// What the person should do, worded to follow the server's name.
    pub(crate) fn advice(&self, server: &str, file: Option<&Path>) -> String {
        let need = match self.is_for_more_scope {
            true => "needs you to sign in again, and allow more",
            false => "needs you to sign in",
        };
        let Some(file) = file else { return need.to_owned() };
        let (server, file) = (shell_words::quote(server), file.to_string_lossy());
        let command = format!("countersign mcp login {server} --mcp {}", shell_words::quote(&file));
        let or_else =
            if self.header.is_none() { r#", or put a token in its "headers""# } else { "" };
        format!("{need}: run `{command}`{or_else}")
    }
}
