//! One seat of a party, and what the rules have been told of it.

use arcade_games::{Input, Key, SeatId};
use arcade_protocol::Player;
use serde::{Deserialize, Serialize};

use crate::{Account, Owner};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Occupant {
    #[default]
    Nobody,
    /// The member who lists the seat.
    Member,
    Computer,
}

/// Who the rules think is playing the seat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Known {
    #[default]
    Nobody,
    Occupant,
    /// Somebody who has since gone.
    Former,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Seat {
    occupant: Occupant,
    /// This and `is_bot` outlast the occupant, for the standings of the match that they left.
    pub(super) name: Option<String>,
    is_bot: bool,
    pub(super) is_ready: bool,
    known: Known,
    /// Who last played it in this match, and so has its place.
    pub(super) played_by: Option<Account>,
}

impl Seat {
    pub(super) fn is_empty(&self) -> bool {
        self.occupant == Occupant::Nobody
    }

    pub(super) fn is_computer(&self) -> bool {
        self.occupant == Occupant::Computer
    }

    pub(super) fn fill(&mut self, occupant: Occupant, name: Option<String>, is_bot: bool) {
        self.vacate();
        (self.occupant, self.name, self.is_bot) = (occupant, name, is_bot);
    }

    pub(super) fn vacate(&mut self) {
        (self.occupant, self.is_ready) = (Occupant::Nobody, false);
        if self.known == Known::Occupant {
            self.known = Known::Former;
        }
    }

    /// A new match knows nobody.
    pub(super) fn begin_match(&mut self) {
        (self.known, self.played_by) = (Known::Nobody, None);
    }

    pub(super) fn enter_match(&mut self, owner: Option<Owner>) {
        let (name, bot) = (self.name.clone(), self.is_bot);
        self.played_by = Some(Account { owner, name, bot, ..Account::default() });
    }

    /// The input that tells the rules who has come or gone, if anybody has.
    pub(super) fn take_news(&mut self, seat: SeatId) -> Option<Input> {
        let known = if self.is_ready { Known::Occupant } else { Known::Nobody };
        let input = Input { seat, key: Key::Seat, down: self.is_ready };
        (std::mem::replace(&mut self.known, known) != known).then_some(input)
    }

    /// The nameless are told apart by their seats.
    pub(super) fn player(&self, seat: SeatId, is_connected: bool) -> Player {
        let name = self.name.clone().unwrap_or_else(|| format!("Guest {}", seat.index() + 1));
        Player {
            name: Some(name),
            bot: self.is_bot,
            connected: is_connected || self.is_computer(),
            left: self.is_empty(),
            ..Player::default()
        }
    }
}
