//! A socket that is never open to other machines without a token.

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::Router;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use crate::{Guard, SetupError};

/// A bound socket, and the [`Guard`] for what it serves. It speaks plain HTTP.
#[derive(Debug)]
pub struct Listener {
    socket: TcpListener,
    address: SocketAddr,
    guard: Guard,
}

impl Listener {
    /// Where to listen unless there is a reason not to: `127.0.0.1:8000`.
    pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 8000);

    /// Binds `address`, which the guard then accepts as a `Host`. Port 0 takes any free port.
    ///
    /// # Errors
    /// The address is not loopback and the guard has no token, in which case nothing is bound; or
    /// the system refuses the address.
    pub async fn bind(address: SocketAddr, guard: Guard) -> Result<Self, SetupError> {
        let guard = guard.listening_on(address)?;
        let refused = |error| SetupError::Bind(address, error);
        let socket = TcpListener::bind(address).await.map_err(refused)?;
        Ok(Self { address: socket.local_addr().map_err(refused)?, socket, guard })
    }

    /// The address that was bound, with its real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves an [`Endpoint`](crate::Endpoint) at `/`, or a whole [`Router`]. Dropping the future
    /// closes the socket; runs that have started go on for as long as the runtime does.
    ///
    /// # Errors
    /// The socket fails permanently. A failed connection does not end the server.
    pub async fn serve(self, routes: impl Into<Router>) -> io::Result<()> {
        let socket = self.socket.tap_io(|stream| {
            // Events are small, and should not wait for each other. Failing only costs latency.
            let _ = stream.set_nodelay(true);
        });
        axum::serve(socket, self.guard.protect(routes.into())).await
    }
}
