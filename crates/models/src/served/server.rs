//! Where a model is served.

mod locality;
mod requests;

use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt};

use countersign::protocol::Limits;
use countersign_io::{Secrets, address, client};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use url::Url;

use super::ServedModel;
use super::api::Api;
use super::error::{Problem, ServerError};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Ollama, or a server with OpenAI's chat completions API. Making one sends nothing.
///
/// ```no_run
/// # #[cfg(feature = "ollama")]
/// # async fn ask() -> Result<(), countersign::BoxError> {
/// use countersign::{Bridge, ChatClient};
/// use countersign_models::Server;
///
/// let model = Server::ollama("http://127.0.0.1:11434")?.model("qwen3").context_size(16_384);
/// let chat = ChatClient::builder(Bridge::new(model)).build()?;
/// println!("{}", chat.send("Why is the sky blue?").await?.text());
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Server {
    pub(super) api: &'static dyn Api,
    http: reqwest::Client,
    /// With no user name or password.
    url: Url,
    headers: HeaderMap,
    secrets: Secrets,
    idle_timeout: Duration,
    pub(super) limits: Limits,
}

impl Server {
    /// An OpenAI-compatible server, by its base URL, which mostly ends in `/v1`. A user name and
    /// password in the URL are sent as basic authentication.
    ///
    /// # Errors
    /// The URL is not an HTTP URL, or it is `https` and the system has no root certificates.
    #[cfg(feature = "openai")]
    pub fn openai(url: &str) -> Result<Self, ServerError> {
        Self::new(&super::openai::OpenAi, url)
    }

    /// Ollama, which by default is at `http://127.0.0.1:11434`. A user name and password in the URL
    /// are sent as basic authentication.
    ///
    /// # Errors
    /// The URL is not an HTTP URL, or it is `https` and the system has no root certificates.
    #[cfg(feature = "ollama")]
    pub fn ollama(url: &str) -> Result<Self, ServerError> {
        Self::new(&super::ollama::Ollama, url)
    }

    /// Sends the value of this environment variable as a bearer token.
    ///
    /// # Errors
    /// The variable is unset or empty, or no header can carry its value.
    pub fn key_from_env(mut self, variable: &str) -> Result<Self, ServerError> {
        let key = env::var_os(variable).unwrap_or_default();
        // A key that was read from a file tends to end in a newline.
        let key = key.to_string_lossy();
        let key = key.trim();
        if key.is_empty() {
            return Err(self.fail(Problem::MissingKey(variable.to_owned())));
        }
        let header = HeaderValue::try_from(format!("Bearer {key}")).ok();
        let header = header.filter(|_| key.bytes().all(|byte| byte.is_ascii_graphic()));
        self.authorize(header.ok_or_else(|| self.fail(Problem::InvalidKey))?);
        Ok(self)
    }

    /// Sets how long the server may send nothing. Ten minutes by default, since it may have to load
    /// the model and read a long prompt on a CPU.
    #[must_use]
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.idle_timeout = timeout;
        self
    }

    /// Sets the limits, of which `frame` and `expansion` apply to each value in a reply.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// The base URL without what may be a credential: its user name, password and query, and any
    /// part of its path that is not a plain word.
    pub fn url(&self) -> String {
        let path = self.url.path().trim_end_matches('/');
        self.url.origin().ascii_serialization() + &self.secrets.hide(path)
    }

    /// The model with this name. Whether the server has it shows at the first request.
    pub fn model(&self, name: impl Into<String>) -> ServedModel {
        ServedModel { name: Arc::new(name.into().into()), ..self.only_model() }
    }

    /// The one model that the server has. The first request asks for its name, and fails with
    /// the list of models if there are several. One of Ollama's cloud models must be named.
    pub fn only_model(&self) -> ServedModel {
        let (name, options, learnt_room, learnt_quirks) = Default::default();
        ServedModel { server: self.clone(), name, options, learnt_room, learnt_quirks }
    }

    /// Asks for the names of the server's models.
    ///
    /// # Errors
    /// The server cannot be reached, or gives no list.
    pub async fn models(&self) -> Result<Vec<String>, ServerError> {
        let listed = self.list().await?.map_err(|refusal| self.refused(&refusal))?;
        Ok(listed.into_iter().map(|model| model.name).collect())
    }

    fn new(api: &'static dyn Api, url: &str) -> Result<Self, ServerError> {
        let facts = api.profile();
        let fail = |problem| ServerError { url: String::new(), facts, problem };
        let mut url = address::parse(url).map_err(|why| fail(Problem::Url(why)))?;
        let path = url.path().trim_end_matches('/').to_owned();
        url.set_path(
            facts.surplus_paths.iter().find_map(|it| path.strip_suffix(it)).unwrap_or(&path),
        );

        let http = client::builder(&url).map_err(|why| fail(Problem::Tls(why.to_string())))?;
        let http = http.connect_timeout(CONNECT_TIMEOUT).build();
        let http = http.map_err(|why| fail(Problem::Tls(cause(why))))?;
        let mut secrets = Secrets::default();
        secrets.add_url(&url);
        // Building a request moves the URL's user name and password into a header.
        let sample = http.get(url).build().map_err(|why| fail(Problem::Url(cause(why))))?;
        let (url, headers) = (sample.url().clone(), HeaderMap::new());
        let idle_timeout = Duration::from_secs(600);
        let mut server =
            Self { api, http, url, headers, secrets, idle_timeout, limits: Limits::new() };
        if let Some(basic) = sample.headers().get(AUTHORIZATION) {
            server.authorize(basic.clone());
        }
        Ok(server)
    }

    fn authorize(&mut self, mut header: HeaderValue) {
        let credential = header.to_str().ok().and_then(|value| value.split_once(' '));
        self.secrets.add(credential.unwrap_or_default().1);
        header.set_sensitive(true);
        self.headers.insert(AUTHORIZATION, header);
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut server = f.debug_struct("Server");
        server.field("api", &self.api).field("url", &self.url()).finish_non_exhaustive()
    }
}

fn cause(error: reqwest::Error) -> String {
    client::root_cause(&error.without_url())
}
