//! Who may call the workbench: only its own page, and only with the token in the address that was printed.
//! The token is new at each start, and is never a cookie, which a browser would send to every port of 127.0.0.1.

use axum::http::{HeaderMap, Uri, header};

pub struct Token(String);

impl Token {
    pub fn random() -> Token {
        Token(format!("{:016x}{:016x}", random_bits(), random_bits()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_in(&self, address: &Uri) -> bool {
        let mut given =
            address.query().unwrap_or_default().split('&').filter_map(|pair| pair.strip_prefix("token="));
        given
            .next()
            .is_some_and(|given| constant_time_eq::constant_time_eq(given.as_bytes(), self.0.as_bytes()))
    }
}

pub fn random_bits() -> u64 {
    getrandom::u64().expect("the system has random numbers")
}

/// The port may differ from ours, as it does through a tunnel.
pub fn is_from_own_page(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    matches!(name, "127.0.0.1" | "localhost")
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}
