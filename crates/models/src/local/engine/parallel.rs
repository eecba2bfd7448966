//! Our own loops on candle's threads, so that two pools never compete for the cores.

use candle_core::utils::barrier_pool;
use parking_lot::Mutex;

/// Calls `work` for each of `tasks`, on all cores. A core that is free takes the next.
pub(super) fn for_each<T>(
    tasks: impl IntoIterator<Item = T, IntoIter: Send>,
    work: impl Fn(T) + Sync,
) {
    let mut tasks = tasks.into_iter();
    if tasks.size_hint().1 == Some(1) {
        return tasks.by_ref().for_each(work);
    }
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().next();
    barrier_pool().execute(|_| std::iter::from_fn(next).for_each(&work));
}

pub(super) fn threads() -> usize {
    barrier_pool().n_workers() + 1
}
