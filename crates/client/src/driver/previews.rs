//! Asking tools for their previews.

use std::pin::pin;
use std::sync::Arc;

use futures::future::{Either, select};

use crate::calls::Previewed;
use crate::calls::gate::Proposal;
use crate::unwind::guard_future;
use crate::{Host, Preview};

/// The most bytes that are kept of one preview, and of all that are looked up together.
const ROOM: (usize, usize) = (256 << 10, 8 << 20);

/// One at a time, so that only one is ever held uncut.
pub(super) async fn look_up(calls: Vec<(usize, Proposal)>, host: Arc<dyn Host>) -> Vec<Previewed> {
    let room = ROOM.0.min(ROOM.1 / calls.len().max(1));
    let mut previews = Vec::new();
    for (call, proposal) in calls {
        if let Some(lookup) = proposal.tool().lookup(proposal.arguments()) {
            let _ = guard_future(lookup).await;
        }
        let looking = pin!(proposal.tool().preview_of(proposal.arguments()));
        let preview = match select(looking, host.sleep(proposal.tool().timeout)).await {
            Either::Left((preview, _)) => preview,
            Either::Right(_) => Some(Preview::unavailable("looking it up timed out")),
        };
        previews.push(Previewed {
            call,
            fingerprint: proposal.fingerprint().clone(),
            preview: preview.map(|preview| Arc::new(preview.seal(room))),
        });
    }
    previews
}
