//! The transport of the screens' session with a server, which the shell connects to a real one.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::session::{ConnectionError, DialTarget, Transport, TransportCommand, TransportEvent};

/// Memory that a screen shares with the shell.
pub(crate) type Shared<T> = Rc<RefCell<T>>;

pub(crate) struct Mailbox {
    /// Whether the session is with this computer's own server.
    #[cfg_attr(not(target_family = "wasm"), expect(dead_code))]
    pub(crate) is_local: bool,
    outbox: Vec<TransportCommand>,
    events: VecDeque<TransportEvent>,
    dialled: Option<DialTarget>,
    /// Whether the player would not give the password for this connection.
    has_declined: bool,
}

impl Mailbox {
    pub(super) fn new(is_local: bool) -> Self {
        Self {
            is_local,
            outbox: Vec::new(),
            events: VecDeque::new(),
            dialled: None,
            has_declined: false,
        }
    }

    /// Takes a server's demand for its password, as its socket's URL and its reason. The session
    /// then goes on waiting for its connection, until [`Self::redial`] or [`Self::give_up`].
    pub(super) fn take_password_request(&mut self) -> Option<(String, String)> {
        let is_lock = |event: &mut TransportEvent| {
            !self.has_declined
                && matches!(event, TransportEvent::Closed(ConnectionError::Locked { .. }))
        };
        match self.events.pop_front_if(is_lock)? {
            TransportEvent::Closed(ConnectionError::Locked { socket, why }) => Some((socket, why)),
            _ => None,
        }
    }

    pub(super) fn redial(&mut self) {
        self.outbox.extend(self.dialled.clone().map(TransportCommand::Dial));
    }

    pub(super) fn give_up(&mut self, socket: String, why: String) {
        self.has_declined = true;
        self.events.push_back(TransportEvent::Closed(ConnectionError::Locked { socket, why }));
    }
}

impl Transport for Mailbox {
    fn run(&mut self, command: TransportCommand) {
        if !matches!(command, TransportCommand::Send(_)) {
            self.events.clear();
        }
        if let TransportCommand::Dial(target) = &command {
            (self.dialled, self.has_declined) = (Some(target.clone()), false);
        }
        self.outbox.push(command);
    }

    fn poll(&mut self) -> Option<TransportEvent> {
        self.events.pop_front()
    }
}

/// A shell's transports, each with the mailbox that it serves.
#[derive(Default)]
pub(crate) struct Transports(Vec<(Shared<Mailbox>, Box<dyn Transport>)>);

impl Transports {
    pub(crate) fn connect(&mut self, mailbox: Shared<Mailbox>, transport: Box<dyn Transport>) {
        self.0.push((mailbox, transport));
    }

    /// Gives the sessions what has come for them.
    pub(crate) fn deliver(&mut self) {
        for (mailbox, transport) in &mut self.0 {
            mailbox.borrow_mut().events.extend(std::iter::from_fn(|| transport.poll()));
        }
    }

    /// Sends what the sessions have to say.
    pub(crate) fn send(&mut self) {
        for (mailbox, transport) in &mut self.0 {
            mailbox.borrow_mut().outbox.drain(..).for_each(|command| transport.run(command));
        }
    }
}
