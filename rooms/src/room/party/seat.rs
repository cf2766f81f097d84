//! One seat of a party, and what the rules have been told of it.

use arcade_games::{Input, Key, SeatId};
use arcade_protocol::Player;

pub(super) use crate::checkpoint::v1::Occupant;
use crate::checkpoint::v1::{self, KnownToRules};
use crate::client::Relabel;
use crate::{Account, Owner};

#[derive(Clone, Debug, Default)]
pub(super) struct Seat {
    occupant: Occupant,
    /// The occupant's. In an empty seat it is that of `played_by`, for the standings.
    pub(super) name: Option<String>,
    /// See [`Account::nickname_id`].
    pub(super) nickname_id: Option<i64>,
    is_bot: bool,
    pub(super) is_ready: bool,
    known: KnownToRules,
    /// Who last played it in this match, and so has its place.
    pub(super) played_by: Option<Account>,
    /// Whether they have not returned since the match was restored.
    pub(super) is_missing: bool,
}

impl Seat {
    pub(super) fn image(&self) -> v1::Seat {
        let Self { occupant, name, nickname_id, is_bot, is_ready, known, is_missing, .. } =
            self.clone();
        let played_by = self.played_by.as_ref().map(Into::into);
        v1::Seat { occupant, name, nickname_id, is_bot, is_ready, known, played_by, is_missing }
    }

    pub(super) fn restore(image: v1::Seat) -> Self {
        let v1::Seat { occupant, name, nickname_id, is_bot, is_ready, known, is_missing, .. } =
            image;
        let played_by = image.played_by.map(Into::into);
        Self { occupant, name, nickname_id, is_bot, is_ready, known, played_by, is_missing }
    }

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
        (self.name, self.nickname_id) =
            (self.played_by.as_ref().and_then(|it| it.name.clone()), None);
        if self.known == KnownToRules::Occupant {
            self.known = KnownToRules::Former;
        }
    }

    /// A new match knows nobody.
    pub(super) fn begin_match(&mut self) {
        (self.known, self.played_by, self.is_missing) = (KnownToRules::Nobody, None, false);
        if self.is_empty() {
            self.name = None;
        }
    }

    pub(super) fn enter_match(&mut self, owner: Option<Owner>) {
        let (name, nickname_id, bot) = (self.name.clone(), self.nickname_id, self.is_bot);
        self.played_by = Some(Account { owner, name, nickname_id, bot, ..Account::default() });
        self.is_missing = false;
    }

    /// Tells whether anything has changed.
    pub(super) fn relabel(&mut self, relabel: Relabel) -> bool {
        let occupant = relabel(&Account { name: self.name.clone(), ..Account::default() });
        let played_by = self.played_by.as_ref().and_then(relabel);
        let has_changed = occupant.is_some() || played_by.is_some();
        self.name = occupant.map_or(self.name.take(), |it| it.name);
        self.played_by = played_by.or(self.played_by.take());
        if self.is_empty() {
            self.vacate();
        }
        has_changed
    }

    /// What the replay calls whoever played it. It does not name those who may be left out of the
    /// result, since an erasure would not find it.
    pub(super) fn label(&self, seat: SeatId) -> String {
        let played_by = self.played_by.clone().filter(|_| !self.is_missing).unwrap_or_default();
        Account { name: Some(or_guest(played_by.name.clone(), seat)), ..played_by }.label()
    }

    /// The input that tells the rules who has come or gone, if anybody has.
    pub(super) fn take_presence_change(&mut self, seat: SeatId) -> Option<Input> {
        let known = if self.is_ready { KnownToRules::Occupant } else { KnownToRules::Nobody };
        let input = Input { seat, key: Key::Seat, down: self.is_ready };
        (std::mem::replace(&mut self.known, known) != known).then_some(input)
    }

    pub(super) fn player(&self, seat: SeatId, is_connected: bool) -> Player {
        Player {
            name: Some(or_guest(self.name.clone(), seat)),
            bot: self.is_bot,
            connected: is_connected,
            left: self.is_empty(),
            ..Player::default()
        }
    }
}

/// The nameless are told apart by their seats.
fn or_guest(name: Option<String>, seat: SeatId) -> String {
    name.unwrap_or_else(|| format!("Guest {}", seat.index() + 1))
}
