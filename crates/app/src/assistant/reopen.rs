//! An assistant with other options, which keeps running what they leave as it is.

use std::sync::Arc;

use super::{Assistant, Parts};
use crate::options::Options;
use crate::problem::Problem;
use crate::source::{self, Source};

impl Assistant {
    /// Like [`open`](Self::open), in the same home. If `options` name the same folder, MCP file,
    /// policy and limits, the two assistants share their running MCP servers. To change a thread's
    /// model, give the new one's [builder](Self::builder) to
    /// [`ChatClient::reconfigure`](countersign::ChatClient::reconfigure).
    pub async fn with_options(&self, options: Options) -> Result<Self, Problem> {
        let given = options.checked()?.with_absolute_paths()?;
        let tools = |it: &Options| {
            (it.dir.clone(), it.mcp.clone(), it.policy.clone(), it.limit.clone(), it.no_config)
        };
        if tools(&given) != tools(self.options()) {
            return Self::open(self.home(), given).await;
        }
        given.check_has_props()?;
        let options = source::locate(given.clone()).await?;
        let source = Source::open(&options)?;
        let toolset = self.toolset().shared(options.source.destination().as_deref());
        options.source.replay.iter().for_each(|recording| toolset.reserve(recording));
        Ok(Self(Arc::new(Parts { home: self.home().clone(), given, options, source, toolset })))
    }
}
