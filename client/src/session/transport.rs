//! What a session and the line under it say to each other.

use arcade_protocol::{
    ClientMessage, Greeting, Password, ServerAddress, ServerMessage, VERSION, Welcome, printable,
};

/// A line to a server: a real socket, or a simulated one.
pub trait Transport {
    /// Carries out a command, without waiting.
    fn run(&mut self, command: TransportCommand);

    /// The next thing that has happened, if any.
    fn poll(&mut self) -> Option<TransportEvent>;

    /// [`TransportCommand::Dial`] for several nodes at once. The line goes to the first that shakes hands,
    /// which is the one with the shortest round trip. A transport that cannot race takes the first.
    fn race(&mut self, race: Race) {
        race.nodes.into_iter().take(1).for_each(|node| self.run(TransportCommand::Dial(node)));
    }
}

/// Nodes of one arcade, of which any will do.
#[derive(Clone, Debug)]
pub struct Race {
    /// At least one.
    pub nodes: Vec<ServerAddress>,
    /// What a node has given in place of the arcade's password.
    pub pass: Option<Password>,
}

impl From<ServerAddress> for Race {
    fn from(server: ServerAddress) -> Self {
        Self { nodes: vec![server], pass: None }
    }
}

/// A call to a [`Transport`] that is yet to be made.
pub(crate) enum Errand {
    Run(TransportCommand),
    Race(Race),
}

impl Errand {
    pub(crate) fn give_to(self, transport: &mut dyn Transport) {
        match self {
            Self::Run(command) => transport.run(command),
            Self::Race(race) => transport.race(race),
        }
    }
}

/// What a session asks of its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TransportCommand {
    /// Connect and shake hands. Nothing more is heard of an earlier connection.
    Dial(ServerAddress),
    /// Send a message.
    Send(ClientMessage),
    /// Close the connection. Nothing more is heard of it.
    HangUp,
}

/// What happens on a line.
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
