//! Our own loops on candle's threads, so that two pools never compete for the cores.

use candle_core::utils::barrier_pool;
use parking_lot::Mutex;

/// Calls `work` with the index and contents of each `len`-long chunk of `values`, on all cores.
pub(super) fn for_each_chunk(
    values: &mut [f32],
    len: usize,
    work: impl Fn(usize, &mut [f32]) + Sync,
) {
    // The pool hands out indices, not data. Each lock is taken once, so none is contended.
    let chunks: Vec<_> = values.chunks_mut(len).map(Mutex::new).collect();
    barrier_pool().execute_chunked(chunks.len(), |indices| {
        for index in indices {
            work(index, &mut chunks[index].lock());
        }
    });
}
