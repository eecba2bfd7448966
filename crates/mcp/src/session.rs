//! One connection to a server, from the handshake to its end.

mod child;
mod envelope;
mod failure;
mod group;
mod http;
mod listener;
mod relay;
mod sanitizer;
pub(crate) mod verbatim;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use countersign_io::client::MOST_REDIRECTS;
use rmcp::model::{ProtocolVersion, SubscriptionFilter};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, RunningService, serve_client_with_lifecycle,
};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{Peer, RoleClient};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until, timeout, timeout_at};
use url::Url;

use crate::config::Transport;
use crate::listing::{self, Listing};
use crate::resources;
use crate::supervisor::Server;
use child::Child;
pub(crate) use failure::{describe, was_never_run};
use listener::Handler;
pub(crate) use listener::{CallEvent, Listener, Question};
use sanitizer::Sanitizer;
pub(crate) use sanitizer::{is_unread, unread_error};

/// A server that announces a change whenever it is asked for its list must not keep us busy.
const BETWEEN_LISTINGS: Duration = Duration::from_millis(250);
/// How long an HTTP server gets to forget its session.
const FAREWELL: Duration = Duration::from_secs(1);

pub(crate) struct Session {
    service: RunningService<RoleClient, Handler>,
    listener: Arc<Listener>,
    child: Option<Child>,
    /// The stream on which a server of the 2026 protocol announces changes.
    subscription: JoinSet<()>,
    /// How many changes had been announced when the tools were last asked for.
    asked_at_change: u64,
    is_listed: bool,
    has_resources: bool,
    next_listing: Instant,
}

/// The part of a session that calls use.
pub(crate) struct SessionHandle {
    pub(crate) peer: Peer<RoleClient>,
    pub(crate) listener: Arc<Listener>,
}

pub(crate) enum Event {
    ToolsChanged,
    Ended,
}

struct Refusal {
    problem: String,
    /// Whether the other handshake might succeed.
    is_of_handshake: bool,
}

impl Session {
    /// MCP has two handshakes: `initialize`, and since 2026 `server/discover`. Over HTTP the newer
    /// goes first. Over stdio the older does, since a request that an older server does not know
    /// may get no answer, or crash it.
    pub(crate) async fn open(server: &Server) -> Result<Self, String> {
        let settings = &server.settings;
        let deadline = Instant::now() + settings.start_timeout;
        let older = ClientLifecycleMode::Initialize;
        let newer = ClientLifecycleMode::Discover {
            preferred_versions: vec![ProtocolVersion::V_2026_07_28],
        };
        let (first, second) = if settings.is_remote() { (newer, older) } else { (older, newer) };
        let first = match Self::handshake(server, first, deadline).await {
            Ok(session) => return Ok(session),
            Err(refusal) if refusal.is_of_handshake => refusal,
            Err(refusal) => return Err(refusal.problem),
        };
        let second = Self::handshake(server, second, deadline).await;
        // Nearly every server knows `initialize`, so its refusal of that says the most.
        second.map_err(|second| if settings.is_remote() { second.problem } else { first.problem })
    }

    /// Many servers redirect `/mcp` to `/mcp/`. The handshake settles the URL for the session.
    async fn handshake(
        server: &Server,
        handshake: ClientLifecycleMode,
        deadline: Instant,
    ) -> Result<Self, Refusal> {
        let (mut url, mut redirects) = (None, 0);
        loop {
            let moved = Arc::default();
            let greeted = Self::attempt(server, handshake.clone(), deadline, url, &moved).await;
            (url, redirects) = (moved.get().cloned(), redirects + 1);
            if greeted.is_ok() || url.is_none() || redirects > MOST_REDIRECTS {
                return greeted;
            }
        }
    }

    async fn attempt(
        server: &Server,
        handshake: ClientLifecycleMode,
        deadline: Instant,
        url: Option<Url>,
        moved: &Arc<OnceLock<Url>>,
    ) -> Result<Self, Refusal> {
        let (settings, sanitizer) = (&server.settings, Sanitizer::new(&server.limits));
        let fatal = |problem| Refusal { problem, is_of_handshake: false };
        let listener = Arc::new(Listener::default());
        let handler = Handler(listener.clone());
        let (mut child, greeted) = match &settings.transport {
            Transport::Stdio(program) => {
                let most_bytes = sanitizer.most_bytes();
                let (mut child, output, input) = Child::spawn(program, sanitizer).map_err(fatal)?;
                let transport = AsyncRwTransport::new_client(output, input);
                let transport = listener.tap(transport.with_max_line_length(most_bytes));
                let greeting = serve_client_with_lifecycle(handler, transport, handshake);
                let greeted = tokio::select! {
                    greeted = timeout_at(deadline, greeting) => greeted,
                    () = child.exited() => Ok(Err(ClientInitializeError::Cancelled)),
                };
                (Some(child), greeted)
            }
            Transport::Http(endpoint) => {
                let url = url.as_ref().unwrap_or(&endpoint.url);
                let transport = http::transport(
                    endpoint,
                    url,
                    sanitizer,
                    moved.clone(),
                    server.account.clone(),
                );
                let transport = listener.tap(transport.map_err(fatal)?);
                let greeting = serve_client_with_lifecycle(handler, transport, handshake);
                (None, timeout_at(deadline, greeting).await)
            }
        };
        let mut refusal = match greeted {
            Ok(Ok(service)) => {
                return Ok(Self {
                    service,
                    listener,
                    child,
                    subscription: JoinSet::new(),
                    asked_at_change: 0,
                    is_listed: false,
                    has_resources: false,
                    next_listing: Instant::now(),
                });
            }
            Ok(Err(error)) => failure::of_handshake(&error, server),
            Err(_) => fatal(format!(
                r#"it did not answer within {:?}; if it needs longer, set its "startupTimeout""#,
                settings.start_timeout
            )),
        };
        if let Some(child) = child.take() {
            refusal.problem += &child.end().await;
        }
        Err(refusal)
    }

    pub(crate) fn link(&self) -> SessionHandle {
        SessionHandle { peer: self.service.peer().clone(), listener: self.listener.clone() }
    }

    /// Whether the last list that we have may be out of date.
    pub(crate) fn is_stale(&self) -> bool {
        !self.is_listed || self.listener.changes() != self.asked_at_change
    }

    pub(crate) async fn list(
        &mut self,
        server: &Server,
        last: &Listing,
    ) -> Result<Listing, String> {
        self.subscribe();
        let was_stale = self.is_stale();
        (self.asked_at_change, self.is_listed) = (self.listener.changes(), false);
        let declared = self.service.peer_info().is_some_and(|it| it.capabilities.tools.is_some());
        let mut tools = match listing::list(self.service.peer(), server, &last.tools).await {
            // A server of prompts or resources has no tools, but some that have them do not say so.
            Err(_) if !declared && !self.listener.is_closed() && !server.needs_sign_in() => {
                Vec::new()
            }
            listed => listed?,
        };
        if was_stale && !self.has_resources {
            self.has_resources = resources::exist(self.service.peer(), server).await;
        }
        for ours in resources::tools(&server.settings.name) {
            if self.has_resources && tools.iter().all(|its| its.name != ours.name) {
                tools.push(ours);
            }
        }
        let instructions = self.service.peer_info().and_then(|it| it.instructions.clone());
        let instructions = instructions.map(|text| server.secrets().hide_in_data(text.trim()));
        (self.is_listed, self.next_listing) = (true, Instant::now() + BETWEEN_LISTINGS);
        Ok(Listing { tools, instructions: instructions.filter(|text| !text.is_empty()) })
    }

    fn subscribe(&mut self) {
        while self.subscription.try_join_next().is_some() {}
        let Some(server) = self.service.peer_info() else { return };
        let changes = server.capabilities.tools.as_ref().and_then(|tools| tools.list_changed);
        if server.protocol_version.has_initialize()
            || changes != Some(true)
            || !self.subscription.is_empty()
        {
            return;
        }
        let peer = self.service.peer().clone();
        let mut filter = SubscriptionFilter::new();
        filter.tools_list_changed = Some(true);
        self.subscription.spawn(async move {
            // The listener counts the notices as they pass.
            if let Ok(mut notices) = peer.listen(filter).await {
                while let Ok(Some(_)) = notices.next().await {}
            }
        });
    }

    /// Waits for something that the supervisor must act on. Dropping the future loses nothing.
    pub(crate) async fn event(&mut self) -> Event {
        let exited = async {
            match &mut self.child {
                Some(child) => child.exited().await,
                None => std::future::pending().await,
            }
        };
        let changed = async {
            self.listener.changed_since(self.asked_at_change).await;
            sleep_until(self.next_listing).await;
        };
        tokio::select! {
            biased;
            () = self.listener.closed() => Event::Ended,
            () = exited => Event::Ended,
            () = changed => Event::ToolsChanged,
        }
    }

    /// Ends the session, and says how its process ended.
    pub(crate) async fn close(mut self) -> String {
        // This closes a child's input, which is its cue to leave.
        let _ = timeout(FAREWELL, self.service.close()).await;
        match self.child {
            Some(child) => child.end().await,
            None => String::new(),
        }
    }
}
