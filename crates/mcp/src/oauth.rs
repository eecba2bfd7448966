//! Signing in with OAuth. rmcp speaks the protocol; this keeps the tokens, and says when to use them.

mod challenge;
mod client;
mod flow;
mod redirect;
mod store;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use countersign_io::{Secrets, address};
use reqwest::Response;
use reqwest::header::WWW_AUTHENTICATE;
use rmcp::transport::auth::{
    AuthError, AuthorizationManager, ClientCredentialsConfig, CredentialStore,
    InMemoryCredentialStore, OAuthClientConfig,
};
use url::Url;

use crate::config::{OAuthSettings, Settings, Transport};
use crate::lock;
pub(crate) use challenge::Challenge;
use client::Client;
pub(crate) use flow::Flow;
use store::{Store, Tokens};

/// How many bytes of an authorization server's error a message quotes.
const QUOTED: usize = 400;

/// One server's sign-in. The tokens are read from their file for each request, so all processes
/// follow a sign-in, a refresh or a sign-out.
pub(crate) struct Account {
    /// The server's URL, without the query, which may hold a key.
    resource: Url,
    oauth: OAuthSettings,
    /// Whether the entry has headers, which may be what a bare 401 is about.
    has_headers: bool,
    store: Store,
    /// The entry's, and every token that has been seen.
    secrets: Mutex<Secrets>,
    /// How the server refused the latest request, if signing in would help.
    challenge: Mutex<Option<Challenge>>,
}

impl Account {
    pub(crate) fn of(settings: &Settings, home: Option<PathBuf>) -> Option<Self> {
        let Transport::Http(endpoint) = &settings.transport else { return None };
        let oauth = endpoint.oauth.as_deref()?.clone();
        Some(Self {
            resource: address::public(&endpoint.url).parse().ok()?,
            has_headers: !endpoint.headers.is_empty(),
            store: Store::new(&home?, &endpoint.url, &oauth),
            oauth,
            secrets: Mutex::new(settings.secrets.clone()),
            challenge: Mutex::default(),
        })
    }

    pub(crate) fn secrets(&self) -> Secrets {
        lock(&self.secrets).clone()
    }

    pub(crate) fn challenge(&self) -> Option<Challenge> {
        lock(&self.challenge).clone()
    }

    /// The token for the next request, refreshed if its time is up. `None` if nobody is signed in.
    pub(crate) async fn token(self: &Arc<Self>) -> Result<Option<String>, String> {
        let Some(tokens) = self.store.read()?.tokens else { return Ok(None) };
        let token = self.reveal(&tokens);
        if tokens.is_fresh() {
            return Ok(token);
        }
        // If it cannot be renewed, the server is the judge of whether it is still good.
        Ok(self.renew(token.clone(), None).await.ok().flatten().or(token))
    }

    /// Another token for one that the server refused, if one can be had without the person.
    pub(crate) async fn replace(
        self: &Arc<Self>,
        refused: Option<String>,
        challenge: Challenge,
    ) -> Result<Option<String>, String> {
        if refused.is_none() && !self.oauth.is_unattended {
            return Ok(None);
        }
        self.renew(refused, challenge.header).await
    }

    /// So that a connection which fails for another reason is not put down to the sign-in.
    pub(crate) fn forget_challenge(&self) {
        *lock(&self.challenge) = None;
    }

    /// Notes whether the server's last word on a request asks for a sign-in.
    pub(crate) async fn note(&self, response: &Response) {
        let is_about_headers =
            self.has_headers && !response.headers().contains_key(WWW_AUTHENTICATE);
        let challenge =
            Challenge::of(response).filter(|_| !is_about_headers && !self.oauth.is_unattended);
        let scopes = challenge.as_ref().map(|it| it.scopes.clone()).unwrap_or_default();
        *lock(&self.challenge) = challenge;
        // The person may sign in from another process, which has not seen this refusal.
        if !scopes.is_empty()
            && let Ok(locked) = self.store.lock().await
            && let Ok(mut saved) = self.store.read()
        {
            saved.wanted_scopes.extend(scopes);
            let _ = locked.write(&saved);
        }
    }

    /// Forgets the tokens, and asks the authorization server to do the same. Gives whether there
    /// were any.
    pub(crate) async fn sign_out(&self) -> Result<bool, String> {
        let locked = self.store.lock().await?;
        // A damaged file has to go too.
        let tokens = self.store.read().ok().and_then(|saved| saved.tokens);
        locked.remove()?;
        let Some(tokens) = tokens else { return Ok(false) };
        Client::new(&self.resource).revoke(&tokens, self.client_secret(&tokens)).await;
        Ok(true)
    }

    /// A refresh token often works only once, so the refresh has a task that no caller can cancel.
    async fn renew(
        self: &Arc<Self>,
        old: Option<String>,
        challenge: Option<String>,
    ) -> Result<Option<String>, String> {
        let account = self.clone();
        let renewing = tokio::spawn(async move {
            let locked = account.store.lock().await?;
            let mut saved = account.store.read()?;
            let stored = saved.tokens.as_ref().and_then(|tokens| account.reveal(tokens));
            // Another process has refreshed, signed in or signed out meanwhile.
            if stored != old {
                return Ok(stored);
            }
            let renewed = match saved.tokens.take() {
                _ if account.oauth.is_unattended => account.sign_in_unattended(challenge).await,
                Some(tokens) => account.refresh(tokens).await,
                None => return Ok(None),
            };
            match renewed {
                Ok(tokens) => saved.tokens = Some(tokens),
                Err(AuthError::AuthorizationRequired) => return Ok(None),
                Err(AuthError::TokenRefreshRejected(_)) => {}
                Err(error) => {
                    return Err(format!("its token was not renewed: {}", account.describe(&error)));
                }
            }
            locked.write(&saved)?;
            Ok(saved.tokens.and_then(|tokens| account.reveal(&tokens)))
        });
        renewing.await.map_err(|_| "its token was not renewed".to_owned())?
    }

    /// The refresh token goes only to the endpoint that gave it, whatever the server says now.
    async fn refresh(&self, mut tokens: Tokens) -> Result<Tokens, AuthError> {
        let (mut manager, held) = self.manager().await?;
        if tokens.resource != self.resource.as_str() {
            // rmcp learns the resource's own name only by discovery.
            let _ = manager.resolve_metadata_from_challenge(tokens.challenge.as_deref()).await;
        }
        manager.set_metadata(tokens.metadata.clone());
        let mut client =
            OAuthClientConfig::new(&tokens.credentials.client_id, self.resource.as_str());
        client.client_secret = self.client_secret(&tokens);
        manager.configure_client(client)?;
        held.save(tokens.credentials).await?;
        manager.refresh_token().await?;
        tokens.credentials = held.load().await?.ok_or(AuthError::AuthorizationRequired)?;
        Ok(tokens)
    }

    async fn sign_in_unattended(&self, challenge: Option<String>) -> Result<Tokens, AuthError> {
        Client::new(&self.resource).check(&self.resource).map_err(AuthError::OAuthError)?;
        let (mut manager, held) = self.manager().await?;
        let metadata =
            manager.resolve_metadata_from_challenge(challenge.as_deref()).await?.metadata;
        manager.set_metadata(metadata.clone());
        let OAuthSettings { client_id, client_secret, scopes, .. } = self.oauth.clone();
        let resource = self.resource.to_string();
        let client = ClientCredentialsConfig::ClientSecret {
            client_id: client_id.unwrap_or_default(),
            client_secret: client_secret.unwrap_or_default(),
            scopes,
            resource: Some(resource.clone()),
        };
        manager.configure_client_credentials(&client)?;
        manager.exchange_client_credentials(&client).await?;
        let credentials = held.load().await?.ok_or(AuthError::AuthorizationRequired)?;
        Ok(Tokens { credentials, metadata, resource, challenge, client_secret: None })
    }

    /// rmcp's side of one exchange, and where it leaves the tokens.
    async fn manager(&self) -> Result<(AuthorizationManager, InMemoryCredentialStore), AuthError> {
        let (url, client) = (self.resource.clone(), Arc::new(Client::new(&self.resource)));
        let mut manager = AuthorizationManager::new_with_oauth_http_client(url, client).await?;
        let held = InMemoryCredentialStore::new();
        manager.set_credential_store(held.clone());
        Ok((manager, held))
    }

    fn client_secret(&self, tokens: &Tokens) -> Option<String> {
        self.oauth.client_secret.clone().or_else(|| tokens.client_secret.clone())
    }

    /// The access token. From now on it is hidden in what a server says, as are the others.
    fn reveal(&self, tokens: &Tokens) -> Option<String> {
        let mut secrets = lock(&self.secrets);
        let all = [tokens.access(), tokens.refresh(), tokens.client_secret.as_deref()];
        all.into_iter().flatten().for_each(|secret| secrets.add(secret));
        tokens.access().map(str::to_owned)
    }

    fn describe(&self, error: &AuthError) -> String {
        let mut text = error.to_string();
        let cause = countersign_io::client::root_cause(error);
        if !text.contains(&cause) {
            text += &format!(": {cause}");
        }
        self.secrets().quote(text.as_bytes(), QUOTED)
    }
}
