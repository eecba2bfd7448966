//! Turns the lists of all the servers into one toolbox.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use countersign::{Error, Tool, Toolbox};
use serde_json::{Value, json};

use crate::listing::Listed;
use crate::report::Reports;
use crate::supervisor::Server;
use crate::{Report, call, lock, names};

pub(crate) struct Catalog {
    toolbox: Toolbox,
    taken: Vec<String>,
    reports: Arc<Reports>,
    listings: Mutex<Listings>,
}

#[derive(Default)]
struct Listings {
    /// By the server's place in the file.
    lists: BTreeMap<usize, (Server, Arc<[Listed]>)>,
    /// What was wrong the last time, so that it is reported once.
    faults: Vec<Report>,
}

impl Catalog {
    pub(crate) fn new(toolbox: Toolbox, taken: &[&str], reports: Arc<Reports>) -> Self {
        let taken = taken.iter().map(|&name| name.to_owned()).collect();
        Self { toolbox, taken, reports, listings: Mutex::default() }
    }

    /// Takes a server's new list.
    pub(crate) fn update(&self, place: usize, server: &Server, list: &Arc<[Listed]>) {
        let mut listings = lock(&self.listings);
        let before = listings.lists.insert(place, (server.clone(), list.clone()));
        if before.is_some_and(|(_, before)| before == *list) {
            return;
        }
        let listed = listings.lists.values().flat_map(|(server, list)| {
            let offered = list.iter().filter(|tool| server.settings.offers(&tool.name));
            offered.map(move |tool| (server, tool))
        });
        let mut faults = self.offer(listed.collect());
        for (Server { settings, .. }, list) in listings.lists.values() {
            let names = Vec::from_iter(list.iter().map(|tool| tool.name.as_str()));
            faults.extend(settings.unmatched_exclusions(&names).into_iter().map(|name| {
                let problem = format!("has no tool {name:?} to turn off; check the name");
                Report::new(&settings.name, problem)
            }));
        }
        for fault in faults.iter().filter(|fault| !listings.faults.contains(fault)) {
            self.reports.push(fault.clone());
        }
        listings.faults = faults;
    }

    /// Fills the toolbox, and says what it left out or changed.
    fn offer(&self, mut listed: Vec<(&Server, &Listed)>) -> Vec<Report> {
        let mut faults = Vec::from_iter(listed.iter().filter_map(|(server, tool)| {
            let problem = format!("has a schema in which {}", tool.rounding.as_ref()?);
            Some(Report::of_tool(&server.settings.name, &tool.name, problem))
        }));
        let mut leave_out = |server: &Server, tool: &Listed, why: &str| {
            let problem = format!("is left out: {why}");
            faults.push(Report::of_tool(&server.settings.name, &tool.name, problem));
        };

        // Rules and grants know a tool by this name, so no two may share it.
        let mut identities = HashMap::new();
        listed.retain(|&(server, tool)| {
            let identity = format!("{}/{}", server.settings.name, tool.name);
            let first = *identities.entry(identity).or_insert(tool);
            let repeated = (!std::ptr::eq(first, tool)).then_some("an earlier tool has its name");
            tool.fault.or(repeated).inspect(|why| leave_out(server, tool, why)).is_none()
        });

        let identities = listed.iter().map(|(server, tool)| (&*server.settings.name, &*tool.name));
        let names = names::assign(&Vec::from_iter(identities), &self.taken);
        let mut named = HashMap::new();
        let mut tools = Vec::new();
        for (name, (server, tool)) in names.iter().zip(listed) {
            match name {
                Some(name) => {
                    tools.push(gated(name, server, tool));
                    named.insert(name, (server, tool));
                }
                None => leave_out(server, tool, "every name that it could go by is in use"),
            }
        }
        for error in self.toolbox.replace(tools) {
            if let Error::InvalidTool { name, problem, .. } = error
                && let Some((server, tool)) = named.get(&name)
            {
                leave_out(server, tool, &problem);
            }
        }
        faults
    }
}

fn gated(name: &str, server: &Server, listed: &Listed) -> Tool {
    let settings = &server.settings;
    let mut question = format!("Run {} on the server {}?", listed.name, settings.name);
    if !listed.claims.is_empty() {
        question += &format!(" The server claims that it is {}.", listed.claims.join(", "));
    }
    let callee = (server.clone(), Arc::new(listed.clone()));
    let run = move |arguments, context| {
        let (server, listed) = callee.clone();
        async move { call::run(&server, &listed, arguments, context).await }
    };
    Tool::from_schema(name, &listed.description, listed.schema.clone(), run)
        .from_server(&settings.name, &listed.name)
        .needs_approval()
        .target(&settings.target)
        .revision(server.key.digest(&json!([settings.revision, listed.definition]).to_string()))
        .question(move |_: Value| question.clone())
        .timeout(settings.call_timeout)
}
