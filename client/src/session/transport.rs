//! What a session and the transport under it say to each other.

use arcade_protocol::{
    ClientMessage, Greeting, Password, ServerAddress, ServerMessage, VERSION, Welcome, printable,
};

/// A connection to a server: a real socket, or a simulated one.
pub trait Transport {
    /// Carries out a command, without waiting.
    fn run(&mut self, command: TransportCommand);

    /// The next thing that has happened, if any.
    fn poll(&mut self) -> Option<TransportEvent>;
}

/// A server, or several nodes of one arcade. They are dialled at once, and the connection goes to the
/// first that shakes hands, which is the nearest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DialTarget {
    /// At least one.
    pub nodes: Vec<ServerAddress>,
    /// What a node has given in place of the arcade's password.
    pub pass: Option<Password>,
}

/// What a session asks of its transport.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportCommand {
    /// Connect and shake hands. An earlier connection is closed, and nothing more is heard of it.
    Dial(DialTarget),
    /// Send a message.
    Send(ClientMessage),
    /// Close the connection. Nothing more is heard of it.
    HangUp,
}

/// What happens on a connection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportEvent {
    /// The handshake is done.
    Opened {
        /// What the server said.
        welcome: Welcome,
        /// The `host:port` that answered.
        dialled: String,
    },
    /// A message has come.
    Message(ServerMessage),
    /// The connection has failed or ended.
    Closed(ConnectionError),
}

/// Why there is no connection. It displays as a sentence for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ConnectionError {
    /// Nothing that speaks the protocol answered.
    #[error("Cannot reach {address}: {cause}.")]
    Unreachable {
        /// What was dialled.
        address: String,
        /// What went wrong.
        cause: String,
    },
    /// The server answered, and will not have this client.
    #[error("{0}")]
    Refused(String),
    /// A working connection ended.
    #[error("The connection to the server was lost: {0}.")]
    Lost(String),
    /// The server is private, and was not given its password.
    #[error("{why}")]
    Locked {
        /// The URL of its socket.
        socket: String,
        /// What it said.
        why: String,
    },
}

impl ConnectionError {
    /// Whether dialling again is of no use.
    pub(super) fn is_final(&self) -> bool {
        matches!(self, Self::Refused(_) | Self::Locked { .. })
    }
}

/// The welcome in the answer from `socket` to this build's hello.
pub(crate) fn welcome_in(answer: Greeting, socket: &str) -> Result<Welcome, ConnectionError> {
    match answer {
        Greeting::Welcome(welcome) if welcome.protocol == VERSION => Ok(welcome),
        Greeting::Welcome(Welcome { protocol, .. }) => Err(ConnectionError::Refused(format!(
            "The server speaks protocol {protocol}, and your Arcade {VERSION}. \
             The older of the two needs an update."
        ))),
        Greeting::Locked(why) => {
            Err(ConnectionError::Locked { socket: socket.into(), why: printable(&why) })
        }
        Greeting::Refused(why) => Err(ConnectionError::Refused(printable(&why))),
    }
}
