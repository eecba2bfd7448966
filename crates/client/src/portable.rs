//! Bounds and boxes that are `Send` natively, and not in a browser, where nothing can be.

#[cfg(not(target_family = "wasm"))]
mod target {
    /// A boxed future, which is `Send` except on WebAssembly.
    pub type BoxFuture<'a, T> = futures::future::BoxFuture<'a, T>;
    /// A boxed stream, which is `Send` except on WebAssembly.
    pub type BoxStream<T> = futures::stream::BoxStream<'static, T>;

    /// `Send`, except on WebAssembly.
    pub trait MaybeSend: Send {}
    impl<T: Send + ?Sized> MaybeSend for T {}

    /// `Send + Sync + 'static`, or just `'static` on WebAssembly.
    pub trait Shareable: Send + Sync + 'static {}
    impl<T: Send + Sync + ?Sized + 'static> Shareable for T {}

    /// Declares an alias for a shared closure.
    macro_rules! shared_fn {
        ($name:ident = $($signature:tt)*) => {
            type $name = std::sync::Arc<dyn $($signature)* + Send + Sync>;
        };
    }
    pub(crate) use shared_fn;
}

#[cfg(target_family = "wasm")]
mod target {
    /// A boxed future, which is `Send` except on WebAssembly.
    pub type BoxFuture<'a, T> = futures::future::LocalBoxFuture<'a, T>;
    /// A boxed stream, which is `Send` except on WebAssembly.
    pub type BoxStream<T> = futures::stream::LocalBoxStream<'static, T>;

    /// `Send`, except on WebAssembly.
    pub trait MaybeSend {}
    impl<T: ?Sized> MaybeSend for T {}

    /// `Send + Sync + 'static`, or just `'static` on WebAssembly.
    pub trait Shareable: 'static {}
    impl<T: ?Sized + 'static> Shareable for T {}

    /// Declares an alias for a shared closure.
    macro_rules! shared_fn {
        ($name:ident = $($signature:tt)*) => {
            type $name = std::sync::Arc<dyn $($signature)*>;
        };
    }
    pub(crate) use shared_fn;
}

/// What our locks guard is whole between any two statements, so another's panic does not spoil it.
pub(crate) fn lock<T>(shared: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

pub(crate) use target::shared_fn;
pub use target::{BoxFuture, BoxStream, MaybeSend, Shareable};
