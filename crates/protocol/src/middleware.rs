//! The application's own stages in the pipeline.

use std::sync::Arc;

/// Changes the events of one stream. `T` is [`Event`](crate::Event), or
/// [`Value`](serde_json::Value) for middleware that must see unknown material.
///
/// Any `FnMut(T, &mut Vec<T>)` is one. Chunks are not expanded yet, and whatever comes out is still
/// checked.
pub trait Middleware<T>: MaybeSend + 'static {
    /// Pushes to `out` what stands for `event`: itself, nothing, or any other events.
    fn handle(&mut self, event: T, out: &mut Vec<T>);

    /// Pushes to `out` whatever was held back, since the stream has ended.
    fn finish(&mut self, out: &mut Vec<T>) {
        let _ = out;
    }
}

impl<T, F: FnMut(T, &mut Vec<T>) + MaybeSend + 'static> Middleware<T> for F {
    fn handle(&mut self, event: T, out: &mut Vec<T>) {
        self(event, out);
    }
}

#[cfg(not(target_family = "wasm"))]
pub(crate) use {Send as MaybeSend, Sync as MaybeSync};

#[cfg(target_family = "wasm")]
pub(crate) use {anywhere::Anything as MaybeSend, anywhere::Anything as MaybeSync};

/// A browser has one thread, and its values are not `Send`.
#[cfg(target_family = "wasm")]
mod anywhere {
    /// Every type.
    #[allow(unreachable_pub, reason = "it bounds public items")]
    pub trait Anything {}
    impl<T: ?Sized> Anything for T {}
}

pub(crate) type Factory<T> = Arc<dyn Make<T>>;

/// Makes the middleware for one stream.
pub(crate) trait Make<T>: MaybeSend + MaybeSync {
    fn make(&self) -> Box<dyn Middleware<T>>;
}

impl<T, M: Middleware<T>, F: Fn() -> M + MaybeSend + MaybeSync> Make<T> for F {
    fn make(&self) -> Box<dyn Middleware<T>> {
        Box::new(self())
    }
}

/// One stream's middleware of one kind, in order.
pub(crate) struct Chain<T>(Vec<Box<dyn Middleware<T>>>);

impl<T: 'static> Chain<T> {
    pub(crate) fn new(factories: &[Factory<T>]) -> Self {
        Self(factories.iter().map(|factory| factory.make()).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Passes events through each link. If they are the `last`, each link is then finished.
    pub(crate) fn run(&mut self, mut events: Vec<T>, last: bool) -> Vec<T> {
        for link in &mut self.0 {
            let mut out = Vec::with_capacity(events.len());
            for event in events {
                link.handle(event, &mut out);
            }
            if last {
                link.finish(&mut out);
            }
            events = out;
        }
        events
    }
}
