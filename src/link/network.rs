//! The UDP socket. A thread of its own empties it and unpacks what comes, so that a burst is not lost while the world runs.

use super::Tally;
use crate::cli::warn_once;
use crate::error::{Error, Result};
use crate::evaluate::Stop;
use socket2::{Domain, Socket, Type};
use sparrer_interop::dis::{Dropped, Received, unpack};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// PDUs that wait for the world. Further ones are dropped.
pub const MOST_QUEUED: usize = 32_768;

pub struct Addresses {
    pub listen: SocketAddr,
    pub send: Vec<SocketAddr>,
    pub may_broadcast: bool,
    pub may_multicast: bool,
}

pub struct Arrival {
    pub received: Received,
    pub from: SocketAddr,
    pub at: Instant,
}

pub struct Network {
    socket: UdpSocket,
    pub address: SocketAddr,
    pub peers: Vec<SocketAddr>,
    pub arrivals: Receiver<Arrival>,
    pub tally: Tally,
    listener: JoinHandle<Tally>,
    hang_up: Stop,
}

impl Addresses {
    /// Nothing is opened before this holds.
    fn check(&self) -> Result<()> {
        for address in self.send.iter().chain([&self.listen]) {
            let (needs, flag) = match address.ip() {
                ip if ip.is_multicast() => (!self.may_multicast, "multicast"),
                ip => (ip == Ipv4Addr::BROADCAST && !self.may_broadcast, "broadcast"),
            };
            if needs {
                return Err(Error::new(format!(
                    "{address} is a {flag} address, which reaches many machines"
                ))
                .help(format!("add --{flag} to allow it")));
            }
        }
        match self.send.iter().find(|to| {
            to.is_ipv4() != self.listen.is_ipv4()
                || (self.listen.ip().is_loopback() && !to.ip().is_loopback())
        }) {
            Some(to) => {
                let error = Error::new(format!("{to} cannot be reached from {}", self.listen));
                Err(error.help("to join other machines, --listen on this one's address in their network, or on 0.0.0.0:3000"))
            }
            None if self.send.iter().any(|to| to.port() == 0) => {
                Err(Error::new("--send needs a port other than 0"))
            }
            None => Ok(()),
        }
    }

    fn open(&self) -> std::io::Result<UdpSocket> {
        let socket = Socket::new(Domain::for_address(self.listen), Type::DGRAM, None)?;
        // The system may grant less, which only makes a flood overflow sooner.
        let _ = socket.set_recv_buffer_size(8 << 20);
        // In such an exercise, all programs on one machine share a port.
        socket.set_reuse_address(self.may_broadcast || self.may_multicast)?;
        socket.set_broadcast(self.may_broadcast)?;
        let any = if self.listen.is_ipv4() {
            Ipv4Addr::UNSPECIFIED.into()
        } else {
            std::net::Ipv6Addr::UNSPECIFIED.into()
        };
        let ip = if self.listen.ip().is_multicast() { any } else { self.listen.ip() };
        socket.bind(&SocketAddr::new(ip, self.listen.port()).into())?;
        match self.listen.ip() {
            IpAddr::V4(group) if group.is_multicast() => {
                socket.join_multicast_v4(&group, &Ipv4Addr::UNSPECIFIED)?
            }
            IpAddr::V6(group) if group.is_multicast() => socket.join_multicast_v6(&group, 0)?,
            _ => {}
        }
        socket.set_read_timeout(Some(Duration::from_millis(50)))?;
        Ok(socket.into())
    }
}

impl Network {
    pub fn open(addresses: Addresses, exercise: u8) -> Result<Network> {
        addresses.check()?;
        let opened =
            addresses.open().and_then(|socket| Ok((socket.local_addr()?, socket.try_clone()?, socket)));
        let (address, ear, socket) = opened.map_err(|error| {
            Error::new(format!("cannot listen on {}: {error}", addresses.listen))
                .help("choose another address or port with --listen")
        })?;
        let ((queue, arrivals), hang_up) = (sync_channel(MOST_QUEUED), Stop::default());
        let hung_up = hang_up.clone();
        let listener = std::thread::spawn(move || listen(&ear, exercise, &queue, &hung_up));
        Ok(Network {
            socket,
            address,
            peers: addresses.send,
            arrivals,
            tally: Tally::default(),
            listener,
            hang_up,
        })
    }

    pub fn send(&mut self, datagram: &[u8]) {
        for peer in &self.peers {
            match self.socket.send_to(datagram, peer) {
                Ok(_) => self.tally.sent += 1,
                Err(error) => {
                    let hint = if error.kind() == std::io::ErrorKind::PermissionDenied {
                        "; a broadcast address needs --broadcast"
                    } else {
                        ""
                    };
                    warn_once(&format!("cannot send to {peer}: {error}{hint}"));
                    self.tally.unsent += 1;
                }
            }
        }
    }

    pub fn close(mut self) -> Tally {
        self.hang_up.set();
        self.tally.add(self.listener.join().expect("the listener does not panic"));
        self.tally
    }
}

fn listen(socket: &UdpSocket, exercise: u8, queue: &SyncSender<Arrival>, hang_up: &Stop) -> Tally {
    let (mut buffer, mut tally) = (vec![0; 1 << 16], Tally::default());
    while !hang_up.is_set() {
        // An error is a timeout, or the echo of a datagram that nobody took.
        let Ok((length, from)) = socket.recv_from(&mut buffer) else { continue };
        let at = Instant::now();
        tally.received += 1;
        for item in unpack(&buffer[..length], Some(exercise)) {
            if item.as_ref().is_ok_and(|received| received.lacks_length) {
                warn_once("a PDU's length field is 0; it is taken to be the rest of its datagram");
            }
            if let Err(cause) = item.and_then(|received| {
                queue.try_send(Arrival { received, from, at }).map_err(|_| Dropped::Flood)
            }) {
                tally.drop_one(cause, from);
            }
        }
    }
    tally
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It only checks addresses, and opens nothing.
    #[test]
    fn more_than_unicast_must_be_asked_for() {
        let check = |listen: &str, send: &str, allows: bool| {
            let addresses = Addresses {
                listen: listen.parse().unwrap(),
                send: vec![send.parse().unwrap()],
                may_broadcast: allows,
                may_multicast: allows,
            };
            addresses.check().is_ok()
        };
        for send in ["255.255.255.255:3000", "239.1.2.3:3000"] {
            assert_eq!(
                [
                    check("0.0.0.0:3000", send, false),
                    check("0.0.0.0:3000", send, true),
                    check("127.0.0.1:3000", send, true)
                ],
                [false, true, false]
            );
        }
    }
}
