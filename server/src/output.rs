//! What the hub and its rooms ask of the shell.

use arcade_protocol::{Refusal, ServerMessage};

use crate::errand::Errand;

/// The shell's name for a connection. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConnectionId(pub u64);

/// One thing to do.
#[derive(Debug)]
pub enum Output {
    /// Send a message.
    Send(ConnectionId, ServerMessage),
    /// Close a connection, after what was sent to it.
    Close(ConnectionId),
    /// Hand an errand to the clerk.
    Errand(Box<Errand>),
}

/// The outputs that the shell has yet to take.
#[derive(Debug, Default)]
pub(crate) struct Outbox(pub(crate) Vec<Output>);

impl Outbox {
    pub(crate) fn send(&mut self, to: ConnectionId, message: ServerMessage) {
        self.0.push(Output::Send(to, message));
    }

    pub(crate) fn refuse(&mut self, to: ConnectionId, refusal: Refusal) {
        self.send(to, ServerMessage::Refused(refusal));
    }

    pub(crate) fn close(&mut self, connection: ConnectionId) {
        self.0.push(Output::Close(connection));
    }

    pub(crate) fn errand(&mut self, task: impl Into<Errand>) {
        self.0.push(Output::Errand(Box::new(task.into())));
    }
}
