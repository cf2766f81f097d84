//! The calls that wait to be sent, and those that wait for their replies.

use std::collections::VecDeque;

use arcade_protocol::{Call, CallId, ClientMessage, Command, Entry, Request};

/// Why a call was made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The sign-in, or the seal that comes before it.
    SignIn,
    /// An entry into a room.
    Enter,
    /// An entry that the player no longer wants. If it succeeds, the room is left again.
    Cancelled,
    /// The way back into the room after a dropped connection.
    Rejoin,
    /// A command to the room.
    Command(Command),
    /// A call to the lobby.
    Lobby,
    /// A request.
    Request(Request),
}

/// One entry and one request are in flight at a time: a load may end after a later entry, and a
/// server queues only a few requests for a client.
#[derive(Default)]
pub(super) struct Calls {
    last_id: u32,
    /// An entry that has not been sent.
    pub(super) entry: Option<Entry>,
    /// The last one that has.
    sent_entry: Option<Entry>,
    /// The requests that have not been sent.
    pub(super) requests: VecDeque<Request>,
    in_flight: Vec<(CallId, Purpose)>,
}

impl Calls {
    /// The message that makes `call`, which is in flight from now on.
    pub(super) fn make(&mut self, call: Call, purpose: Purpose) -> ClientMessage {
        self.last_id = self.last_id.wrapping_add(1);
        self.in_flight.push((CallId(self.last_id), purpose));
        ClientMessage::Call { id: CallId(self.last_id), call }
    }

    /// Ends the call that a reply names, and tells why it was made.
    pub(super) fn finish(&mut self, id: CallId) -> Option<Purpose> {
        let index = self.in_flight.iter().position(|(other, _)| *other == id)?;
        Some(self.in_flight.remove(index).1)
    }

    fn purposes(&self) -> impl Iterator<Item = &Purpose> {
        self.in_flight.iter().map(|(_, purpose)| purpose)
    }

    pub(super) fn is_rejoining(&self) -> bool {
        self.purposes().any(|purpose| *purpose == Purpose::Rejoin)
    }

    pub(super) fn is_queueing(&self) -> bool {
        matches!(self.sent_entry, Some(Entry::Quick(_) | Entry::QuickOrBot(_)))
            && self.purposes().any(|purpose| *purpose == Purpose::Enter)
    }

    /// Whether anything waits to be sent.
    pub(super) fn has_unsent(&self) -> bool {
        self.entry.is_some() || !self.requests.is_empty()
    }

    pub(super) fn has_in_flight(&self) -> bool {
        !self.in_flight.is_empty()
    }

    /// The request that is next to be sent, once the one before it has its answer.
    pub(super) fn next_request(&self) -> Option<&Request> {
        self.requests
            .front()
            .filter(|_| !self.purposes().any(|it| matches!(it, Purpose::Request(_))))
    }

    /// The next entry or request that may be sent.
    pub(super) fn next(&mut self) -> Option<ClientMessage> {
        let is_entering = self.purposes().any(|p| matches!(p, Purpose::Enter | Purpose::Cancelled));
        if let Some(entry) = self.entry.take_if(|_| !is_entering) {
            self.sent_entry = Some(entry.clone());
            return Some(self.make(Call::Enter(entry), Purpose::Enter));
        }
        self.next_request()?;
        let request = self.requests.pop_front()?;
        Some(self.make(Call::Request(request.clone()), Purpose::Request(request)))
    }

    /// Lets a call that was made on the wrong node wait to be sent again. False if a server has no
    /// reason to send it on.
    pub(super) fn take_back(&mut self, purpose: &Purpose) -> bool {
        match purpose {
            Purpose::Enter => self.entry = self.sent_entry.take(),
            Purpose::Request(Request::Shelf) => self.requests.push_front(Request::Shelf),
            Purpose::Rejoin => {}
            _ => return false,
        }
        true
    }

    /// Forgets every call that concerns a room.
    pub(super) fn cancel_room(&mut self) {
        self.entry = None;
        self.in_flight.retain_mut(|(_, purpose)| {
            if *purpose == Purpose::Enter {
                *purpose = Purpose::Cancelled;
            }
            !matches!(purpose, Purpose::Rejoin | Purpose::Command(_) | Purpose::Lobby)
        });
    }

    /// No reply will come. A request is safe to repeat, so it waits to be sent again. An entry is
    /// not, since it could load a save twice: true if one was lost.
    pub(super) fn disconnect(&mut self) -> bool {
        let was_entering = self.purposes().any(|purpose| *purpose == Purpose::Enter);
        for (_, purpose) in self.in_flight.drain(..) {
            if let Purpose::Request(request) = purpose {
                self.requests.push_front(request);
            }
        }
        was_entering
    }

    /// Drops all that is unsent, and tells what that was.
    pub(super) fn give_up(&mut self) -> Vec<Purpose> {
        let entry = self.entry.take().map(|_| Purpose::Enter);
        entry.into_iter().chain(self.requests.drain(..).map(Purpose::Request)).collect()
    }
}
