//! The tokens of seats that were lost, so that whoever comes back with one can be told why.
//! Any other wrong token must get the same answer as a wrong code.

use arcade_protocol::{Refusal, Token};

pub(super) use crate::checkpoint::v1::SeatLoss;

/// The most tokens that a room remembers. It forgets the earliest.
const MAX_TOKENS: usize = 16;

#[derive(Default)]
pub(super) struct RetiredTokens(pub(super) Vec<(Token, SeatLoss)>);

impl RetiredTokens {
    /// Replaces any earlier reason.
    pub(super) fn add(&mut self, token: Token, why: SeatLoss) {
        self.0.retain(|(other, _)| *other != token);
        self.0.push((token, why));
        self.0.drain(..self.0.len().saturating_sub(MAX_TOKENS));
    }

    pub(super) fn refusal(&self, token: Token) -> Option<Refusal> {
        self.0.iter().find(|(other, _)| *other == token).map(|(_, why)| why.refusal())
    }
}

impl SeatLoss {
    pub(super) fn refusal(self) -> Refusal {
        let why = match self {
            Self::GivenUp => "Your seat was given up while you were away.",
            Self::Freed => "The host has freed your seat.",
            Self::Moved => &Refusal::SeatMoved.to_string(),
        };
        Refusal::RoomClosed(why.into())
    }
}
