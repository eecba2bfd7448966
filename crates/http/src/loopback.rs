//! Which hosts are this machine.

use std::net::IpAddr;

use url::Host;

pub(crate) fn is_loopback(host: &Host<impl AsRef<str>>) -> bool {
    match host {
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => IpAddr::V6(*address).to_canonical().is_loopback(),
        // RFC 6761 reserves `localhost` and every name under it.
        Host::Domain(name) => {
            let name = name.as_ref();
            name.strip_suffix('.').unwrap_or(name).rsplit('.').next() == Some("localhost")
        }
    }
}
