//! The server inside this process: "this computer".

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use arcade_protocol::ServerAddress;
use arcade_server::{Config, Listener, Server, Store};

use crate::args::Options;

/// Any free port that only this computer can reach.
pub(crate) const LOOPBACK: SocketAddr =
    SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

pub(crate) struct Embedded {
    pub(crate) server: Server,
    listener: Listener,
}

impl Embedded {
    /// Starts it with `config`, and with the settings that every such server has.
    pub(crate) async fn start(
        options: &Options,
        store: Store,
        listen: SocketAddr,
        mut config: Config,
    ) -> Result<Self> {
        (config.demos, config.public_url) = (true, options.public_url.clone());
        // A whole class may take turns at one computer.
        config.limits.nicknames_per_key = u32::MAX;
        let server = Server::start(config, store);
        Ok(Self { listener: server.listen(listen).await?, server })
    }

    pub(crate) fn address(&self) -> ServerAddress {
        self.listener.address().into()
    }
}
