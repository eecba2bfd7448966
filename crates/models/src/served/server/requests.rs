//! Single requests to a server, and their failures.

use std::error::Error;
use std::io;
use std::time::Duration;

use reqwest::header::CONTENT_TYPE;
use reqwest::{Method, Response};
use serde_json::{Value, json};
use tokio::time::timeout;
use url::Url;

use super::{Server, cause};
use crate::served::api::Listed;
use crate::served::error::{Problem, ServerError};
use crate::served::refusal::{Answer, Refusal};

/// How long, and how far, the body of a refusal or a list of models is read.
const REFUSAL_LIMITS: (Duration, usize) = (Duration::from_secs(2), 64 << 10);
const LIST_LIMITS: (Duration, usize) = (Duration::from_secs(20), 16 << 20);
/// How many bytes of a server's words an error quotes.
const QUOTED: usize = 600;

impl Server {
    pub(in crate::served) async fn list(&self) -> Answer<Vec<Listed>> {
        let patience = LIST_LIMITS.0.min(self.idle_timeout);
        let url = self.url_of(self.api.profile().models_path);
        let response = match self.send(url, None, patience).await? {
            Ok(response) => response,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let text = read_start(response, LIST_LIMITS).await;
        let list = self.parse(&text).and_then(|list| self.api.models(&list));
        list.map(Ok).ok_or_else(|| self.unexpected_reply(&text))
    }

    /// Whether this model has a capability such as `vision` or `tools`, if the server says.
    pub(in crate::served) async fn can(&self, model: &str, capability: &str) -> Option<bool> {
        let (path, body) = (self.api.profile().capabilities_path?, json!({ "model": model }));
        let shown = self.look_up(self.url_of(path), Some(body)).await.ok()?.ok()?;
        Some(shown["capabilities"].as_array()?.contains(&capability.into()))
    }

    /// What the server says there, or null if that is not JSON.
    pub(super) async fn look_up(&self, url: Url, body: Option<Value>) -> Answer<Value> {
        let patience = LIST_LIMITS.0.min(self.idle_timeout);
        Ok(match self.send(url, body.map(|body| body.to_string()), patience).await? {
            Ok(response) => {
                Ok(self.parse(&read_start(response, LIST_LIMITS).await).unwrap_or_default())
            }
            Err(refusal) => Err(refusal),
        })
    }

    pub(super) fn url_of(&self, path: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{}{path}", self.url.path().trim_end_matches('/')));
        url
    }

    pub(in crate::served) async fn chat(&self, body: String) -> Answer<Response> {
        self.send(self.url_of(self.api.profile().chat_path), Some(body), self.idle_timeout).await
    }

    /// The next bytes of a reply.
    pub(in crate::served) async fn read(
        &self,
        response: &mut Response,
    ) -> Result<Option<impl AsRef<[u8]> + use<>>, ServerError> {
        timeout(self.idle_timeout, response.chunk())
            .await
            .map_err(|_| self.fail(Problem::Silent(self.idle_timeout)))?
            .map_err(|error| self.fail(Problem::Cut(cause(error))))
    }

    fn parse(&self, text: &str) -> Option<Value> {
        self.limits.admits_json(text.as_bytes()).then(|| serde_json::from_str(text).ok())?
    }

    async fn send(&self, url: Url, body: Option<String>, patience: Duration) -> Answer<Response> {
        let method = if body.is_some() { Method::POST } else { Method::GET };
        let mut request = self.http.request(method, url).headers(self.headers.clone());
        if let Some(body) = body {
            request = request.header(CONTENT_TYPE, "application/json").body(body);
        }
        let response = timeout(patience, request.send())
            .await
            .map_err(|_| self.fail(Problem::Silent(patience)))?
            .map_err(|error| self.fail(unanswered(error)))?;
        if response.status().is_success() {
            return Ok(Ok(response));
        }
        let (status, headers) = (response.status(), response.headers().clone());
        Ok(Err(Refusal::new(status, &headers, &read_start(response, REFUSAL_LIMITS).await)))
    }

    pub(in crate::served) fn quote(&self, text: &str) -> String {
        self.secrets.quote(text.as_bytes(), QUOTED)
    }

    pub(in crate::served) fn quote_all(&self, names: &[String]) -> Vec<String> {
        names.iter().map(|name| self.quote(name)).collect()
    }

    pub(in crate::served) fn refused(&self, refusal: &Refusal) -> ServerError {
        self.fail(Problem::Refused(refusal.status, self.quote(&refusal.said)))
    }

    pub(in crate::served) fn unexpected_reply(&self, text: &str) -> ServerError {
        let what = Some(self.quote(text)).filter(|text| !text.is_empty());
        self.fail(Problem::Strange(what.unwrap_or_else(|| "an empty reply".to_owned())))
    }

    pub(in crate::served) fn fail(&self, problem: Problem) -> ServerError {
        ServerError { url: self.url(), facts: self.api.profile(), problem }
    }
}

fn unanswered(error: reqwest::Error) -> Problem {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    let is_refused = |io: &io::Error| io.kind() == io::ErrorKind::ConnectionRefused;
    if causes.any(|cause| cause.downcast_ref().is_some_and(is_refused)) {
        Problem::NothingListening
    } else if error.is_connect() {
        Problem::Unreachable(cause(error))
    } else {
        Problem::Cut(cause(error))
    }
}

/// As much of a body as comes within the limits.
async fn read_start(mut response: Response, (time, size): (Duration, usize)) -> String {
    let mut body = Vec::new();
    let read = async {
        while body.len() < size
            && let Ok(Some(bytes)) = response.chunk().await
        {
            body.extend_from_slice(&bytes);
        }
    };
    let _ = timeout(time, read).await;
    String::from_utf8_lossy(&body).into_owned()
}
