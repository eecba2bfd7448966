//! Requests to an authorization server. The MCP server names it, so not every address is taken.

use std::time::Duration;

use countersign::BoxError;
use countersign_io::address::is_loopback;
use countersign_io::client::{MOST_REDIRECTS, builder, root_cause, stays_in_origin};
use oauth2::HttpResponse;
use reqwest::header::CONTENT_TYPE;
use reqwest::redirect::Policy;
use reqwest::{Method, Request};
use rmcp::transport::auth::{
    AuthError, AuthorizationMetadata, OAuthAddressPolicy, OAuthHttpClient, OAuthHttpClientFuture,
    OAuthHttpRedirectPolicy, OAuthHttpRequest,
};
use url::{Url, form_urlencoded};

use super::store::Tokens;

const PATIENCE: Duration = Duration::from_secs(30);
const MOST_BYTES: usize = 1 << 20;

/// rmcp's own client needs a TLS provider to be installed for the whole process.
pub(super) struct Client {
    resource: Url,
}

impl Client {
    pub(super) fn new(resource: &Url) -> Self {
        Self { resource: resource.clone() }
    }

    /// Tokens never travel in the clear, and only a server on this machine may point at it.
    pub(super) fn check(&self, url: &Url) -> Result<(), String> {
        let addresses = OAuthAddressPolicy::new(&self.resource).allowing_private_addresses();
        let is_safe = match url.scheme() {
            "http" | "https" if is_loopback(url) => is_loopback(&self.resource),
            scheme => scheme == "https" && addresses.allows_url(url),
        };
        let place = format!("{}://{}", url.scheme(), url.host_str().unwrap_or_default());
        is_safe.then_some(()).ok_or_else(|| {
            format!("signing in would use {place}; it needs https, and an address that the server may name")
        })
    }

    /// Under MCP 2025-03-26, a server has its metadata at its root, even if its issuer has a path.
    /// rmcp refuses that. It is taken only if server, metadata and issuer all have one origin, where
    /// nobody can pose as another.
    pub(super) async fn own_metadata(&self, refusal: &AuthError) -> Option<AuthorizationMetadata> {
        let AuthError::AuthorizationServerMismatch { expected_issuer, .. } = refusal else {
            return None;
        };
        let root = self
            .resource
            .join("/")
            .ok()
            .filter(|root| Url::parse(expected_issuer).as_ref() == Ok(root))?;
        let url = root.join(".well-known/oauth-authorization-server").ok()?;
        let answer = self.send(Request::new(Method::GET, url), false).await.ok()?;
        let metadata: AuthorizationMetadata = serde_json::from_slice(answer.body()).ok()?;
        let issuer = Url::parse(metadata.issuer.as_ref()?).ok()?;
        (issuer.origin() == root.origin()).then_some(metadata)
    }

    /// Revokes the tokens, if their issuer offers that (RFC 7009). They are forgotten either way.
    pub(super) async fn revoke(
        &self,
        tokens: &Tokens,
        client_secret: Option<String>,
    ) -> Option<()> {
        let url = tokens.metadata.additional_fields.get("revocation_endpoint")?.as_str()?;
        let url = Url::parse(url).ok().filter(|url| self.check(url).is_ok())?;
        let form = form_urlencoded::Serializer::new(String::new())
            .append_pair("token", tokens.refresh().or(tokens.access())?)
            .append_pair("client_id", &tokens.credentials.client_id)
            .extend_pairs(client_secret.map(|secret| ("client_secret", secret)))
            .finish();
        let request = builder(&url).ok()?.timeout(PATIENCE).build().ok()?.post(url);
        let request = request.header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        request.body(form).send().await.ok().map(drop)
    }

    async fn send(&self, request: Request, follows: bool) -> Result<HttpResponse, BoxError> {
        self.check(request.url())?;
        let redirects = Policy::custom(move |attempt| {
            let is_near = stays_in_origin(&attempt) && attempt.previous().len() <= MOST_REDIRECTS;
            if follows && is_near { attempt.follow() } else { attempt.stop() }
        });
        let http = builder(request.url())?.redirect(redirects).timeout(PATIENCE).build()?;
        let mut response = http.execute(request).await.map_err(|error| root_cause(&error))?;
        let mut answer = HttpResponse::default();
        (*answer.status_mut(), *answer.headers_mut()) =
            (response.status(), response.headers().clone());
        while let Some(chunk) = response.chunk().await? {
            answer.body_mut().extend_from_slice(&chunk);
            if answer.body().len() > MOST_BYTES {
                return Err("the answer is over 1 MiB".into());
            }
        }
        Ok(answer)
    }
}

impl OAuthHttpClient for Client {
    fn execute(&self, asked: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        let follows = asked.redirect_policy == OAuthHttpRedirectPolicy::Follow;
        Box::pin(async move { self.send(asked.request.try_into()?, follows).await })
    }
}
