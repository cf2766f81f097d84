//! A room in the form in which it is stored.
//!
//! That form has types of its own, so that a room's structs are free to change. It holds no time and
//! no connection: every player of a restored room counts as one whose connection has dropped.

pub(crate) mod v1;

use std::sync::Arc;

use arcade_protocol::codec::{self, DecodeError};
use arcade_protocol::{PlayerKey, Replay, Token};
use serde::Deserialize;

use crate::matchmaking::Seeker;
use crate::room::match_token;
use crate::{Account, DueMatch, TournamentMatchId};

/// All of a room but its replay.
#[derive(Debug)]
pub struct StoredRoom(pub(crate) v1::Room);

impl StoredRoom {
    /// Reads the [image](crate::Head::image) of a checkpoint.
    pub fn parse(json: &str) -> Result<Self, DecodeError> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<u32>,
        }
        match codec::decode_json::<Header>(json)?.format {
            None | Some(1) => codec::decode_json(json).map(Self),
            Some(format) => {
                Err(DecodeError::new(format!("a newer Arcade wrote it, in format {format}")))
            }
        }
    }

    /// The keys of its players.
    pub fn players(&self) -> Vec<PlayerKey> {
        self.0.members.iter().filter_map(|it| Some(it.account.owner.as_ref()?.key)).collect()
    }

    /// The token under which the result of its `replay` is stored.
    pub fn token(&self, replay: &Replay) -> Token {
        if let v1::Mode::Solo(solo) = &self.0.mode { solo.token } else { match_token(replay) }
    }

    /// The match of a tournament that it is for.
    pub fn tournament_match(&self) -> Option<TournamentMatchId> {
        let v1::Mode::Duel(duel) = &self.0.mode else { return None };
        duel.fixture.as_ref().map(|it| it.id)
    }
}

impl From<&Account> for v1::Account {
    fn from(account: &Account) -> Self {
        let Account { owner, name, bot, rating, nickname_id, is_erased, .. } = account.clone();
        Self { owner, name, bot, rating, nickname_id, is_erased }
    }
}

impl From<v1::Account> for Account {
    fn from(stored: v1::Account) -> Self {
        let v1::Account { owner, name, bot, rating, nickname_id, is_erased } = stored;
        Self { owner, name, bot, rating, nickname_id, is_erased, is_new: false }
    }
}

impl From<Seeker> for v1::Seeker {
    fn from(Seeker { key, is_bot, takes_bots, rating, .. }: Seeker) -> Self {
        Self { key, is_bot, takes_bots, rating }
    }
}

impl From<v1::Seeker> for Seeker {
    fn from(v1::Seeker { key, is_bot, takes_bots, rating }: v1::Seeker) -> Self {
        let (since, recent) = Default::default();
        Self { key, is_bot, takes_bots, rating, since, recent }
    }
}

impl From<&DueMatch> for v1::TournamentMatch {
    fn from(due: &DueMatch) -> Self {
        let DueMatch { id, info, players, higher_seed, wins, draws, no_show_timeout } = due.clone();
        let players = players.map(|it| it.as_ref().into());
        Self {
            id,
            billing: info,
            players,
            favourite: higher_seed,
            wins,
            draws,
            wait: no_show_timeout,
        }
    }
}

impl From<v1::TournamentMatch> for DueMatch {
    fn from(stored: v1::TournamentMatch) -> Self {
        let v1::TournamentMatch { id, billing, players, favourite, wins, draws, wait } = stored;
        let players = players.map(|it| Arc::new(it.into()));
        Self {
            id,
            info: billing,
            players,
            higher_seed: favourite,
            wins,
            draws,
            no_show_timeout: wait,
        }
    }
}
