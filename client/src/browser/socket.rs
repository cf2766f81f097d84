//! The transport to the page's server and its fellow nodes: the browser's WebSocket.

use std::rc::Rc;

use arcade_protocol::{Hello, ServerAddress, codec, printable};

use super::host::{Host, WebSocket};
use crate::session::{
    ConnectionError, DialTarget, Transport, TransportCommand, TransportEvent, welcome_in,
};

/// A browser does not tell a page why a connection failed.
const NO_ANSWER: &str = "it does not answer. It may be switched off, or your network may be down";

const NEW_PASSWORD: &str = "The server has a new password. Reload the page to enter it.";

pub(super) struct Socket {
    host: Rc<Host>,
    /// Several only until one has been greeted.
    connections: Vec<Connection>,
}

/// Dropping it sends what is queued, and then closes.
struct Connection {
    socket: WebSocket,
    address: ServerAddress,
    is_greeted: bool,
}

impl Socket {
    pub(super) fn new(host: Rc<Host>) -> Self {
        Self { host, connections: Vec::new() }
    }

    fn dial(&mut self, DialTarget { nodes, pass }: DialTarget) {
        let hello = codec::encode_json(&Hello { one_seat: true, ..Hello::new(pass) });
        let dial = |address: ServerAddress| {
            let socket = self.host.dial(&address.socket_url(address.ports()[0]), &hello);
            Connection { socket, address, is_greeted: false }
        };
        self.connections = nodes.into_iter().map(dial).collect();
    }
}

impl Transport for Socket {
    fn run(&mut self, command: TransportCommand) {
        match command {
            TransportCommand::Dial(target) => self.dial(target),
            TransportCommand::Send(message) => {
                self.connections.iter().for_each(|it| it.socket.send(&codec::encode(&message)));
            }
            TransportCommand::HangUp => self.connections.clear(),
        }
    }

    fn poll(&mut self) -> Option<TransportEvent> {
        let mut all = self.connections.iter_mut().enumerate();
        let (index, event) = all.find_map(|(index, it)| Some((index, it.next()?)))?;
        let connection = self.connections.swap_remove(index);
        match event {
            Ok(event) => {
                self.connections = vec![connection];
                Some(event)
            }
            Err(error) if self.connections.is_empty() => Some(TransportEvent::Closed(error)),
            Err(_) => self.poll(),
        }
    }
}

impl Connection {
    fn next(&mut self) -> Option<Result<TransportEvent, ConnectionError>> {
        Some(match self.socket.receive() {
            Some(bytes) if self.is_greeted => (codec::decode_server(&bytes)
                .map(TransportEvent::Message))
            .map_err(|error| ConnectionError::Lost(format!("it sent a {error}"))),
            Some(greeting) => self.open(&greeting),
            None => Err(match (printable(&self.socket.ended()?).as_str(), self.is_greeted) {
                ("", false) => self.unreachable(NO_ANSWER.into()),
                ("", true) => ConnectionError::Lost("it broke off".into()),
                (reason, false) => self.unreachable(format!("it was closed ({reason})")),
                (reason, true) => ConnectionError::Lost(format!("it was closed ({reason})")),
            }),
        })
    }

    fn open(&mut self, greeting: &[u8]) -> Result<TransportEvent, ConnectionError> {
        let greeting = codec::decode_json(&String::from_utf8_lossy(greeting))
            .map_err(|error| self.unreachable(format!("it sent a {error}")))?;
        self.is_greeted = true;
        let dialled = self.address.authority(self.address.ports()[0]);
        match welcome_in(greeting, &dialled) {
            Err(ConnectionError::Locked { socket, .. }) => {
                Err(ConnectionError::Locked { socket, why: NEW_PASSWORD.into() })
            }
            welcome => Ok(TransportEvent::Opened { welcome: welcome?, dialled }),
        }
    }

    fn unreachable(&self, cause: String) -> ConnectionError {
        ConnectionError::Unreachable { address: self.address.to_string(), cause }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.socket.close();
    }
}
