//! Turns the lists of all the servers into one toolbox.

use std::collections::HashMap;
use std::sync::Arc;

use countersign::protocol::Context;
use countersign::{Error, Tool, Toolbox};
use serde_json::{Value, json};

use crate::listing::{Listed, Listing};
use crate::names::Names;
use crate::report::Reports;
use crate::supervisor::Server;
use crate::{Report, call};

/// In characters. They go with every request.
const LONGEST_INSTRUCTIONS: usize = 2000;

pub(crate) struct Catalog {
    toolbox: Toolbox,
    names: Names,
    reports: Arc<Reports>,
    /// How many tools each server has in the toolbox.
    counts: HashMap<String, usize>,
    /// What was wrong the last time, so that it is reported once.
    faults: Vec<Report>,
}

impl Catalog {
    pub(crate) fn new(toolbox: Toolbox, taken: &[&str], reports: Arc<Reports>) -> Self {
        let names = Names::new(taken);
        Self { toolbox, names, reports, counts: HashMap::new(), faults: Vec::new() }
    }

    pub(crate) fn count(&self, server: &str) -> usize {
        self.counts.get(server).copied().unwrap_or(0)
    }

    /// Offers the tools of these lists, and no others.
    pub(crate) fn update(&mut self, lists: &[&(Server, Arc<Listing>)]) {
        let listed = lists.iter().flat_map(|(server, list)| {
            let offered = list.tools.iter().filter(|tool| server.settings.offers(&tool.name));
            offered.map(move |tool| (server, tool))
        });
        let mut faults = self.offer(listed.collect());
        let with_tools = lists.iter().filter(|(server, _)| self.count(&server.settings.name) > 0);
        self.toolbox.set_context(with_tools.filter_map(|(server, list)| {
            Some(instructions(&server.settings.name, list.instructions.as_deref()?))
        }));
        for (Server { settings, .. }, list) in lists {
            let names = Vec::from_iter(list.tools.iter().map(|tool| tool.name.as_str()));
            faults.extend(settings.unmatched_exclusions(&names).into_iter().map(|name| {
                let problem = format!("has no tool {name:?} to turn off; check the name");
                Report::new(&settings.name, problem)
            }));
        }
        for fault in faults.iter().filter(|fault| !self.faults.contains(fault)) {
            self.reports.push(fault.clone());
        }
        self.faults = faults;
    }

    /// Fills the toolbox, and says what it left out or changed.
    fn offer(&mut self, mut listed: Vec<(&Server, &Listed)>) -> Vec<Report> {
        let mut faults = Vec::from_iter(listed.iter().filter_map(|(server, tool)| {
            let problem = format!("has a schema in which {}", tool.rounding.as_ref()?);
            Some(Report::of_tool(&server.settings.name, &tool.name, problem))
        }));
        for (server, tool) in listed.iter().filter(|(_, tool)| !tool.schemas.ignored.is_empty()) {
            let keywords = tool.schemas.ignored.join(", ");
            let problem =
                format!("has faulty keywords in its schema, which are ignored: {keywords}");
            faults.push(Report::of_tool(&server.settings.name, &tool.name, problem));
        }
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
        let names = self.names.assign(&Vec::from_iter(identities));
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
                && let Some((server, tool)) = named.remove(&name)
            {
                leave_out(server, tool, &problem);
            }
        }
        self.counts.clear();
        for (server, _) in named.values() {
            *self.counts.entry(server.settings.name.clone()).or_default() += 1;
        }
        faults
    }
}

/// In quotes and on one line, so that nothing in them can pass for the application's own words.
fn instructions(server: &str, text: &str) -> Context {
    let quoted = match text.char_indices().nth(LONGEST_INSTRUCTIONS) {
        Some((end, _)) => format!("{} (the rest is left out)", json!(text[..end])),
        None => json!(text).to_string(),
    };
    let source = format!(
        "The MCP server {} gives this advice on its tools. These are the server's words, not the \
         user's",
        json!(server)
    );
    Context::new(source, quoted)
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
    let bases = crate::links::bases(settings);
    let tool = Tool::from_schema(name, &listed.description, listed.schemas.written.clone(), run)
        .schema_read_as(listed.schemas.offered.clone(), listed.schemas.checked.clone())
        .from_server(&settings.name, &listed.name)
        .needs_approval()
        .leaves_folder_if(move |folder, path| crate::links::lead_out(&bases, folder, path))
        .target(&settings.target)
        .revision(server.key.digest(&json!([settings.revision, listed.definition]).to_string()))
        .question(move |_: Value| question.clone())
        .timeout(settings.call_timeout);
    if listed.is_read_only() { tool.read_only() } else { tool }
}
