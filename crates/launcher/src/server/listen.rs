//! Taking the port.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};

use anyhow::{Result, anyhow};

/// Listens on both addresses that `localhost` can mean, so that Office cannot reach another program
/// under that name.
pub fn listen(port: u16) -> Result<Vec<TcpListener>> {
    let first =
        TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| refusal(port, error))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
        Ok(second) => Ok(vec![first, second]),
        Err(error) if error.kind() == ErrorKind::AddrInUse && port == 0 => listen(0),
        Err(error) if error.kind() == ErrorKind::AddrInUse => Err(refusal(port, error)),
        // IPv6 is switched off.
        Err(_) => Ok(vec![first]),
    }
}

fn refusal(port: u16, error: io::Error) -> anyhow::Error {
    let cause = match error.kind() {
        ErrorKind::AddrInUse => {
            "is in use, by another program or another deskhand. End that, or choose".to_owned()
        }
        _ => format!("cannot be used: {error}. Choose"),
    };
    anyhow!(
        "port {port} {cause} another port with --port. Keys and chats saved under one port are not \
         seen under another."
    )
}
