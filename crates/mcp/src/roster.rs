//! Which servers there are, and how each is doing. The toolbox and the statuses are made from this.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio::sync::watch;

use crate::catalog::Catalog;
use crate::config::{Described, Settings};
use crate::listing::Listing;
use crate::supervisor::{Server, Stop};
use crate::{ServerState, ServerStatus};

/// One start of a server. Another under the same name has another id.
pub(crate) type MemberId = u64;

pub(crate) struct Roster {
    members: Vec<Member>,
    /// Those that are no longer members, and may not have ended yet.
    leaving: Vec<Stop>,
    next_id: MemberId,
    catalog: Catalog,
    statuses: watch::Sender<Vec<ServerStatus>>,
}

pub(crate) struct Member {
    pub(crate) id: MemberId,
    pub(crate) described: Described,
    /// The file that lists it, unless it was described in code.
    pub(crate) file: Option<PathBuf>,
    /// Servers that start together have the same number. Their tools are offered together, so that
    /// which was quicker does not decide who gets a name.
    batch: MemberId,
    stop: Stop,
    /// Absent if its entry is faulty.
    pub(crate) server: Option<Server>,
    list: Option<(Server, Arc<Listing>)>,
    /// `None` until its first start has succeeded or failed. A `Ready` here has no count yet.
    state: Option<ServerState>,
}

impl Roster {
    pub(crate) fn new(catalog: Catalog) -> Self {
        let statuses = watch::Sender::default();
        Self { members: Vec::new(), leaving: Vec::new(), next_id: 0, catalog, statuses }
    }

    pub(crate) fn find(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name() == name)
    }

    pub(crate) fn listed_in(&self, file: &Path) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.file.as_deref() == Some(file))
    }

    pub(crate) fn status_of(&self, id: MemberId) -> Option<ServerStatus> {
        self.members.iter().find(|member| member.id == id).map(|member| self.status(member))
    }

    pub(crate) fn statuses(&self) -> watch::Receiver<Vec<ServerStatus>> {
        self.statuses.subscribe()
    }

    /// The number for the servers that are entered next.
    pub(crate) fn next_batch(&self) -> MemberId {
        self.next_id
    }

    /// Enters a server, in the place of one with its name. Gives its id, and the stop of the one
    /// that it replaces. [`refresh`](Self::refresh) once the whole batch is entered.
    pub(crate) fn enter(
        &mut self,
        described: Described,
        file: Option<PathBuf>,
        batch: MemberId,
        stop: Stop,
    ) -> (MemberId, Option<Stop>) {
        let (id, fault) = (self.next_id, described.as_ref().err());
        self.next_id += 1;
        let state = fault.map(|report| ServerState::Failed { problem: report.problem.clone() });
        let member = Member { id, described, file, batch, stop, server: None, list: None, state };
        let place = self.members.iter().position(|old| old.name() == member.name());
        let replaced = place.map(|place| self.dismiss(place));
        self.members.insert(place.unwrap_or(self.members.len()), member);
        (id, replaced)
    }

    /// Takes a server's tools away, and tells it to end.
    pub(crate) fn remove(&mut self, name: &str) -> Option<Stop> {
        let place = self.members.iter().position(|member| member.name() == name)?;
        let stop = self.dismiss(place);
        self.refresh();
        Some(stop)
    }

    /// Tells every server to end. Their tools stay, so that a call is told why it cannot run.
    pub(crate) fn shut_down(&mut self) -> Vec<Stop> {
        for member in &mut self.members {
            member.stop.signal();
            if !matches!(member.state, Some(ServerState::Failed { .. })) {
                member.state = Some(ServerState::ShutDown);
            }
        }
        self.publish();
        self.members.iter().map(|member| &member.stop).chain(&self.leaving).cloned().collect()
    }

    pub(crate) fn set_server(&mut self, id: MemberId, server: Server) {
        if let Some(member) = self.running(id) {
            member.server = Some(server);
        }
    }

    /// Takes a server's new list.
    pub(crate) fn set_list(&mut self, id: MemberId, server: &Server, list: &Arc<Listing>) {
        let Some(member) = self.running(id) else { return };
        let before = member.list.replace((server.clone(), list.clone()));
        if before.is_none_or(|(_, before)| before != *list) && member.state.is_some() {
            self.refresh();
        }
    }

    pub(crate) fn set_state(&mut self, id: MemberId, state: ServerState) {
        let Some(member) = self.running(id) else { return };
        match member.state.replace(state) {
            Some(_) => self.publish(),
            None => self.refresh(),
        }
    }

    /// Makes the toolbox and the statuses anew.
    pub(crate) fn refresh(&mut self) {
        let members = &self.members;
        let offered = members.iter().filter(|member| has_started(members, member.batch));
        self.catalog.update(&Vec::from_iter(offered.filter_map(|member| member.list.as_ref())));
        self.publish();
    }

    fn publish(&self) {
        let latest = Vec::from_iter(self.members.iter().map(|member| self.status(member)));
        self.statuses.send_if_modified(|shown| std::mem::replace(shown, latest) != *shown);
    }

    fn status(&self, member: &Member) -> ServerStatus {
        let name = member.name().to_owned();
        let state = match &member.state {
            Some(ServerState::Ready { .. }) if has_started(&self.members, member.batch) => {
                ServerState::Ready { tools: self.catalog.count(&name) }
            }
            Some(ServerState::Ready { .. }) | None => ServerState::Starting,
            Some(state) => state.clone(),
        };
        let target = member.described.as_ref().ok().map(|settings| settings.target.clone());
        ServerStatus { name, target, state }
    }

    /// What a server's task says after it was told to end does not count.
    fn running(&mut self, id: MemberId) -> Option<&mut Member> {
        let mut members = self.members.iter_mut();
        members.find(|member| member.id == id && member.state != Some(ServerState::ShutDown))
    }

    fn dismiss(&mut self, place: usize) -> Stop {
        let Member { stop, .. } = self.members.remove(place);
        stop.signal();
        self.leaving.retain(|stop| !stop.has_ended());
        self.leaving.push(stop.clone());
        stop
    }
}

impl Member {
    pub(crate) fn name(&self) -> &str {
        crate::config::name_of(&self.described)
    }

    /// Its settings, unless it has failed or was shut down.
    pub(crate) fn live_settings(&self) -> Option<&Settings> {
        self.described.as_deref().ok().filter(|_| self.end().is_none())
    }

    pub(crate) fn instructions(&self) -> Option<String> {
        self.list.as_ref()?.1.instructions.clone()
    }

    /// Why it takes no requests until it is restarted, worded to follow its name.
    pub(crate) fn end(&self) -> Option<&str> {
        match self.state.as_ref()? {
            ServerState::Failed { problem } => Some(problem),
            ServerState::NeedsSignIn { problem } if self.list.is_none() => Some(problem),
            ServerState::ShutDown => Some("was shut down"),
            _ => None,
        }
    }
}

fn has_started(members: &[Member], batch: MemberId) -> bool {
    members.iter().all(|member| member.batch != batch || member.state.is_some())
}
