//! What a server has for the person: resources, prompts and its instructions.

use std::collections::BTreeMap;

use countersign::protocol::Content;
use rmcp::{Peer, RoleClient};
use tokio::time::timeout;

use crate::supervisor::{Ready, Server};
use crate::{Prompt, Report, Resource, Servers, lock, prompts, resources};

/// These are the application's own requests, so no rule or approval comes into them. A model
/// reaches resources only through the tools `resources_list` and `resources_read`.
impl Servers {
    /// A server's resources, and then its templates of them.
    pub async fn resources(&self, server: &str) -> Result<Vec<Resource>, Report> {
        let list = |peer, server| async move { resources::list(&peer, &server).await };
        self.request(server, "list its resources", list).await
    }

    /// One resource, headed by its address, as it can go into a message.
    pub async fn read_resource(&self, server: &str, uri: &str) -> Result<Content, Report> {
        let read = |peer, server| async move { resources::read(&peer, &server, uri).await };
        self.request(server, &format!("give the resource {uri:?}"), read).await
    }

    /// A server's prompts.
    pub async fn prompts(&self, server: &str) -> Result<Vec<Prompt>, Report> {
        let list = |peer, server| async move { prompts::list(&peer, &server).await };
        self.request(server, "list its prompts", list).await
    }

    /// A prompt with its arguments filled in, as one message to [send](countersign::ChatClient::send).
    /// If it is a dialogue, each part is labelled `[user]` or `[assistant]`.
    pub async fn prompt(
        &self,
        server: &str,
        name: &str,
        arguments: &BTreeMap<String, String>,
    ) -> Result<Content, Report> {
        let get = |peer, server| async move { prompts::get(&peer, &server, name, arguments).await };
        self.request(server, &format!("give the prompt {name:?}"), get).await
    }

    /// A server's advice on using its tools, whole. The model gets the start of it with the tools.
    pub fn instructions(&self, server: &str) -> Option<String> {
        lock(&self.roster).find(server)?.instructions()
    }

    async fn request<T, F: Future<Output = Result<T, String>>>(
        &self,
        name: &str,
        what: &str,
        send: impl FnOnce(Peer<RoleClient>, Server) -> F,
    ) -> Result<T, Report> {
        let server = self.running(name)?;
        let patience = server.settings.call_timeout;
        let answer = async {
            let Ready { link, .. } = server.prepare().await?;
            let answer = timeout(patience, send(link.peer, server.clone())).await;
            answer.map_err(|_| format!("no answer came within {patience:?}"))?
        };
        answer.await.map_err(|why: String| {
            server.show_need_to_sign_in();
            Report::new(name, format!("did not {what}: {}", server.secrets().hide(&why)))
        })
    }

    fn running(&self, name: &str) -> Result<Server, Report> {
        let roster = lock(&self.roster);
        let member = roster.find(name).ok_or_else(|| Report::new(name, "does not exist".into()))?;
        match (member.end(), &member.server) {
            (None, Some(server)) => Ok(server.clone()),
            (end, _) => Err(Report::new(name, end.unwrap_or("did not start").into())),
        }
    }
}
