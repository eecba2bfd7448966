//! One sign-in by a person, from the page that they open to the tokens.

use std::collections::BTreeSet;
use std::sync::Arc;

use rmcp::transport::auth::{
    AuthError, AuthorizationMetadata, AuthorizationRequest, AuthorizationSession, CredentialStore,
    InMemoryCredentialStore,
};
use url::Url;

use super::Account;
use super::client::Client;
use super::redirect::{Redirect, parameter};
use super::store::{Saved, Tokens};

const CLIENT_NAME: &str = "Countersign";
const UNREGISTERED: &str = r#"register a client with it, and give its entry "oauth": {"clientId": "…", "callbackPort": 8080}"#;

pub(crate) struct Flow {
    /// The page to open.
    pub(crate) url: Url,
    account: Arc<Account>,
    redirect: Redirect,
    session: AuthorizationSession,
    held: InMemoryCredentialStore,
    metadata: AuthorizationMetadata,
    challenge: Option<String>,
    /// That of a client which registered itself.
    client_secret: Option<String>,
}

impl Flow {
    pub(crate) async fn begin(account: Arc<Account>) -> Result<Self, String> {
        let (oauth, client) = (&account.oauth, Client::new(&account.resource));
        if oauth.is_unattended {
            return Err("it signs in by itself, with its client's secret".into());
        }
        client.check(&account.resource)?;
        let describe = |error: AuthError| account.describe(&error);
        let challenge = account.challenge().and_then(|challenge| challenge.header);
        let (mut manager, held) = account.manager().await.map_err(describe)?;
        let found = manager.resolve_metadata_from_challenge(challenge.as_deref()).await;
        let (metadata, is_discovered) = match found {
            Ok(found) => (found.metadata, found.source.is_discovered()),
            Err(error) => (client.own_metadata(&error).await.ok_or_else(|| describe(error))?, true),
        };
        manager.set_metadata(metadata.clone());

        let mut scopes = BTreeSet::from_iter(match oauth.scopes.is_empty() {
            true => manager.select_initial_scopes(&[]).await,
            false => oauth.scopes.clone(),
        });
        // Asking for more must not lose what was allowed before. An entry's own list is a limit.
        let Saved { tokens, wanted_scopes } = account.store.read()?;
        if !wanted_scopes.is_empty() && oauth.scopes.is_empty() {
            scopes.extend(tokens.into_iter().flat_map(|it| it.credentials.granted_scopes));
            scopes.extend(wanted_scopes);
        }

        let redirect = Redirect::listen(oauth.redirect.as_ref()).await?;
        let mut request = AuthorizationRequest::new(redirect.url.as_str())
            .with_initial_scope_selection()
            .with_scopes(&scopes);
        request.client_id.clone_from(&oauth.client_id);
        request.client_secret.clone_from(&oauth.client_secret);
        let takes_documents =
            metadata.additional_fields.get("client_id_metadata_document_supported");
        request.client_metadata_url = oauth
            .client_metadata_url
            .clone()
            .filter(|_| takes_documents.is_some_and(|it| it == true));
        let mut client_secret = None;
        // rmcp would register too, but would not tell the secret, which a refresh needs.
        if request.client_id.is_none() && request.client_metadata_url.is_none() {
            let scopes = Vec::from_iter(scopes.iter().map(String::as_str));
            let registered =
                manager.register_client(CLIENT_NAME, redirect.url.as_str(), &scopes).await;
            let registered = registered.map_err(|error| match is_discovered {
                true => format!("{}; {UNREGISTERED}", describe(error)),
                false => r#"it does not say where to sign in; put a token in its "headers""#.into(),
            })?;
            client_secret = registered.client_secret;
            request.client_id = Some(registered.client_id);
            request.client_secret.clone_from(&client_secret);
        }
        let session = AuthorizationSession::new(manager, request).await;
        let session = session.map_err(|(_, error)| describe(error))?;
        let url = Url::parse(session.get_authorization_url()).map_err(|error| error.to_string())?;
        client.check(&url)?;
        Ok(Self { url, account, redirect, session, held, metadata, challenge, client_secret })
    }

    /// Waits for the browser, and gives the address that it came to.
    pub(crate) async fn arrival(&self) -> Result<Url, String> {
        let arrival = self.redirect.arrival(&self.state()).await;
        arrival.map_err(|error| format!("waiting for the browser failed: {error}"))
    }

    /// `answer` is the address that the browser was sent to, or only the code in it.
    pub(crate) async fn finish(&self, answer: &str) -> Result<(), String> {
        let (account, answer) = (&self.account, answer.trim());
        // Browsers leave the scheme out of what they show.
        let query = answer
            .split_once('?')
            .and_then(|(_, it)| self.redirect.url.join(&format!("?{it}")).ok());
        let (code, issuer) = match &query {
            Some(url) if parameter(url, "state") != Some(self.state()) => {
                return Err("that address is not from this sign-in; open the page again".into());
            }
            Some(url) => {
                let refusal =
                    parameter(url, "error_description").or_else(|| parameter(url, "error"));
                let refusal =
                    account.secrets().quote(refusal.unwrap_or_default().as_bytes(), super::QUOTED);
                let code =
                    parameter(url, "code").ok_or_else(|| format!("it was refused: {refusal}"))?;
                (code, parameter(url, "iss"))
            }
            None => (answer.to_owned(), None),
        };
        let state = self.state();
        let exchanged = self.session.handle_callback_with_issuer(&code, &state, issuer.as_deref());
        exchanged.await.map_err(|error| match error {
            AuthError::AuthorizationServerMissingIssuer { .. } if query.is_none() => {
                "the code alone is not enough here; give the whole address".into()
            }
            error => account.describe(&error),
        })?;
        let tokens = Tokens {
            credentials: self.held.load().await.ok().flatten().ok_or("it gave no token")?,
            metadata: self.metadata.clone(),
            resource: parameter(&self.url, "resource").unwrap_or_default(),
            challenge: self.challenge.clone(),
            client_secret: self.client_secret.clone(),
        };
        account.store.lock().await?.write(&Saved { tokens: Some(tokens), ..Saved::default() })
    }

    fn state(&self) -> String {
        parameter(&self.url, "state").unwrap_or_default()
    }
}
