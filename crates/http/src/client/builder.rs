//! The settings of a remote agent.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign::protocol::{Format, Limit, Limits};
use countersign_io::client::{self, MOST_REDIRECTS};
use countersign_io::{Secrets, address};
use percent_encoding::percent_decode_str;
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue};
use reqwest::redirect::{Action, Attempt, Policy};
use url::Url;

use super::RemoteAgent;
use super::exchange::Target;
use crate::SetupError;
use crate::cause::with_causes;
use crate::token::Token;

/// The settings of a [`RemoteAgent`].
#[must_use]
pub struct RemoteAgentBuilder {
    url: String,
    headers: Vec<(String, String)>,
    token_variable: Option<String>,
    protobuf: bool,
    connect_timeout: Duration,
    idle_timeout: Duration,
    limits: Limits,
}

impl RemoteAgentBuilder {
    pub(super) fn new(url: String) -> Self {
        Self {
            url,
            headers: Vec::new(),
            token_variable: None,
            protobuf: false,
            connect_timeout: Duration::from_secs(10),
            idle_timeout: Duration::from_secs(300),
            limits: Limits::new(),
        }
    }

    /// Adds a header to every request. Its value is treated as a credential. `Accept` and
    /// `Content-Type` belong to the protocol, and cannot be changed.
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Sends the value of this environment variable as a bearer token, in place of any other
    /// `Authorization`. It is read by [`build`](Self::build).
    pub fn token_from_env(mut self, variable: impl Into<String>) -> Self {
        self.token_variable = Some(variable.into());
        self
    }

    /// Whether to ask for protobuf, which the agent may ignore. Off by default.
    pub fn protobuf(mut self, wanted: bool) -> Self {
        self.protobuf = wanted;
        self
    }

    /// How long connecting may take. Ten seconds by default.
    pub fn connect_timeout(mut self, timeout: Duration) -> Self {
        self.connect_timeout = timeout;
        self
    }

    /// How long the agent may send nothing at all, not even a keep-alive. Five minutes by default.
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.idle_timeout = timeout;
        self
    }

    /// Sets the limits, of which [`Limit::Frame`] applies. Give the client the same ones.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Checks the settings. It sends nothing.
    ///
    /// # Errors
    /// The URL, a header or the token cannot be used, or the URL is `https` and the system has no
    /// root certificates.
    pub fn build(self) -> Result<RemoteAgent, SetupError> {
        let mut url = address::parse(&self.url).map_err(SetupError::Url)?;
        let mut secrets = Secrets::default();
        secrets.add_url(&url);

        let mut headers = HeaderMap::new();
        for (name, value) in &self.headers {
            let (name, value) = parse_header(name, value.trim())?;
            headers.append(name, value);
        }
        let basic = take_userinfo(&mut url).filter(|_| !headers.contains_key(AUTHORIZATION));
        let authorization = match &self.token_variable {
            Some(variable) => Some(format!("Bearer {}", Token::from_env(variable)?.expose())),
            None => basic,
        };
        if let Some(value) = authorization {
            let (name, value) = parse_header(AUTHORIZATION.as_str(), &value)?;
            headers.insert(name, value);
        }
        headers.values().for_each(|value| secrets.add_header(value.as_bytes()));

        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        headers.insert(ACCEPT, self.accept());
        let http = client::builder(&url)
            .map_err(|error| SetupError::Tls(error.to_string()))?
            .default_headers(headers)
            .connect_timeout(self.connect_timeout)
            .redirect(Policy::custom(follow_within_origin))
            .build();
        Ok(RemoteAgent(Arc::new(Target {
            http: http.map_err(|error| SetupError::Tls(with_causes(&error)))?,
            url,
            secrets,
            idle_timeout: self.idle_timeout,
            frame_limit: self.limits.get(Limit::Frame),
        })))
    }

    fn accept(&self) -> HeaderValue {
        let sse = Format::Sse.media_type();
        if !self.protobuf {
            return HeaderValue::from_static(sse);
        }
        HeaderValue::try_from(format!("{}, {sse}", Format::Protobuf.media_type()))
            .expect("media types are visible ASCII")
    }
}

impl fmt::Debug for RemoteAgentBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RemoteAgentBuilder").finish_non_exhaustive()
    }
}

fn follow_within_origin(attempt: Attempt<'_>) -> Action {
    if client::stays_in_origin(&attempt) && attempt.previous().len() <= MOST_REDIRECTS {
        attempt.follow()
    } else {
        attempt.stop()
    }
}

fn parse_header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), SetupError> {
    let invalid = || {
        // A whole `Name: secret` line is an easy thing to pass as the name.
        let name = name.split([':', '=', ' ']).next().unwrap_or_default();
        SetupError::Header(name.to_owned())
    };
    let name = HeaderName::try_from(name).map_err(|_| invalid())?;
    let mut value = HeaderValue::try_from(value).map_err(|_| invalid())?;
    value.set_sensitive(true);
    Ok((name, value))
}

/// Moves the user name and password out of the URL, into the value of an `Authorization` header.
fn take_userinfo(url: &mut Url) -> Option<String> {
    if url.username().is_empty() && url.password().is_none() {
        return None;
    }
    let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_username("")
        .and(url.set_password(None))
        .expect("an HTTP URL has a host, so its userinfo can be set");
    let pair: Vec<u8> = percent_decode_str(&pair).collect();
    Some(format!("Basic {}", BASE64_STANDARD.encode(pair)))
}
