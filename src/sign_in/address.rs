//! Network addresses: which are on the public internet, and which one a request came from.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use ipnet::IpNet;

/// IANA's special-purpose ranges, with multicast. Of IPv6, only those within `GLOBAL_V6` need listing.
const SPECIAL: [&str; 18] = [
    "0.0.0.0/8",
    "10.0.0.0/8",
    "100.64.0.0/10",
    "127.0.0.0/8",
    "169.254.0.0/16",
    "172.16.0.0/12",
    "192.0.0.0/24",
    "192.0.2.0/24",
    "192.88.99.0/24",
    "192.168.0.0/16",
    "198.18.0.0/15",
    "198.51.100.0/24",
    "203.0.113.0/24",
    "224.0.0.0/3",
    "2001::/23",
    "2001:db8::/32",
    "2002::/16",
    "3fff::/20",
];
const GLOBAL_V6: &str = "2000::/3";

pub fn is_public(address: IpAddr) -> bool {
    let address = address.to_canonical();
    let is_in = |range: &str| {
        range
            .parse()
            .is_ok_and(|range: IpNet| range.contains(&address))
    };
    (address.is_ipv4() || is_in(GLOBAL_V6)) && !SPECIAL.into_iter().any(is_in)
}

/// Where a request came from, as the limits count it.
pub struct Visitor(pub String);

impl Visitor {
    /// A peer on a private network is taken for a proxy, and so is each private address that it names.
    /// The first public address from the right is the one that a visitor cannot choose.
    fn new<'a>(peer: IpAddr, forwarded_for: impl DoubleEndedIterator<Item = &'a str>) -> Self {
        let mut hops = forwarded_for.rev().map_while(|hop| {
            let with_port = || Some(hop.trim().parse::<SocketAddr>().ok()?.ip());
            hop.trim().parse().ok().or_else(with_port)
        });
        let address = match hops.next() {
            Some(last) if !is_public(peer) => {
                let public = std::iter::once(last)
                    .chain(hops)
                    .find(|hop| is_public(*hop));
                public.unwrap_or(last)
            }
            _ => peer,
        };
        Self(match address.to_canonical() {
            // One subscriber has a whole /64.
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).to_string(),
            address => address.to_string(),
        })
    }
}

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        let lines = parts.headers.get_all("x-forwarded-for").into_iter();
        let hops = lines.flat_map(|line| line.to_str().unwrap_or_default().split(','));
        Ok(Self::new(
            peer.map_or(Ipv6Addr::LOCALHOST.into(), |peer| peer.ip()),
            hops,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn private_and_special_addresses_are_not_public() {
        let check = |text: &str| is_public(text.parse().unwrap());
        let special = "0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.2 169.254.169.254 172.31.0.1 192.168.1.1 \
            198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 \
            2002:a00:1:: 2001::1 fd00:ec2::254 fe80::1 ff02::1";
        for text in special.split_whitespace() {
            assert!(!check(text), "{text}");
        }
        for text in ["1.2.3.4", "172.32.0.1", "::ffff:1.2.3.4", "2606:4700::1"] {
            assert!(check(text), "{text}");
        }
        assert!(SPECIAL.iter().all(|range| range.parse::<IpNet>().is_ok()));
    }

    #[test]
    fn only_a_private_peer_may_name_the_visitor() {
        for (peer, forwarded, visitor) in [
            ("1.2.3.4", "5.6.7.8", "1.2.3.4"),
            ("10.0.0.1", "9.9.9.9, 5.6.7.8:4711, 10.0.0.2", "5.6.7.8"),
            ("10.0.0.1", "10.9.9.9, 10.0.0.7", "10.0.0.7"),
            ("127.0.0.1", "", "127.0.0.1"),
            ("2606:4700:1:2:3:4:5:6", "", "2606:4700:1:2::"),
        ] {
            assert_eq!(
                Visitor::new(peer.parse().unwrap(), forwarded.split(',')).0,
                visitor
            );
        }
    }
}
