//! Entries and requests, and the answers to them.
//!
//! A refusal does not say what it refuses, and the server may answer out of order. So one question
//! is on the line at a time, and the others wait here.

use std::collections::VecDeque;

use arcade_protocol::{ClientMessage, Command, Entry, Request, ServerMessage};

/// The question that is on the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Asked {
    /// A way into a new room.
    Entry,
    /// The way back after a dropped line.
    Return,
    /// Either of those, which the player no longer wants. This command gives the seat up again.
    Regretted(Command),
    /// The oldest request.
    Request,
}

#[derive(Default)]
pub(super) struct Questions {
    /// An entry that has not been sent. It goes before the requests.
    pub(super) entry: Option<Entry>,
    /// The unanswered requests, which are safe to send again.
    requests: VecDeque<Request>,
    pub(super) asked: Option<Asked>,
}

impl Questions {
    pub(super) fn push(&mut self, request: Request) {
        self.requests.push_back(request);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.entry.is_none() && self.requests.is_empty() && self.asked != Some(Asked::Entry)
    }

    /// The next question, if the last has its answer.
    pub(super) fn next(&mut self) -> Option<ClientMessage> {
        if self.asked.is_some() {
            return None;
        }
        let (asked, message) = match self.entry.take() {
            Some(entry) => (Asked::Entry, ClientMessage::Enter(entry)),
            None => (Asked::Request, ClientMessage::Request(self.requests.front()?.clone())),
        };
        self.asked = Some(asked);
        Some(message)
    }

    /// The player wants no room. `farewell` is for the one that they were in.
    pub(super) fn regret(&mut self, farewell: Command) {
        self.entry = None;
        self.asked = match self.asked {
            // A game that was being loaded must go back on the shelf.
            Some(Asked::Entry) => Some(Asked::Regretted(Command::Suspend)),
            Some(Asked::Return) => Some(Asked::Regretted(farewell)),
            other => other,
        };
    }

    /// Ends the question that is on the line, and tells which it was.
    pub(super) fn settle(&mut self) -> Option<Asked> {
        if self.asked == Some(Asked::Request) {
            self.requests.pop_front();
        }
        self.asked.take()
    }

    /// Whether `answer` is to the request that is on the line.
    pub(super) fn is_answered_by(&self, answer: &ServerMessage) -> bool {
        let asked = self.requests.front().filter(|_| self.asked == Some(Asked::Request));
        matches!(
            (asked, answer),
            (Some(Request::Table(_)), ServerMessage::Table(_))
                | (Some(Request::Matches), ServerMessage::Matches(_))
                | (Some(Request::Replay(_)), ServerMessage::Replay(_))
                | (Some(Request::Name { .. }), ServerMessage::Placed(_))
                | (
                    Some(Request::Shelf | Request::SkipName(_) | Request::Discard(_)),
                    ServerMessage::Shelf(_)
                )
        )
    }
}
