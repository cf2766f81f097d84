//! A party in a checkpoint.

use arcade_games::{SeatId, Setup};
use arcade_protocol::{MatchResult, PlayerKey, Token};
use serde::{Deserialize, Serialize};

use super::seat::Seat;
use super::seating::Seating;
use super::{HOST_KEPT, Party, SEAT_KEPT, State};
use crate::context::Context;
use crate::room::clock::Clock;
use crate::room::member::Presence;
use crate::room::series::Series;

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::room) struct PartyImage {
    is_public: bool,
    is_playing: bool,
    result: Option<Box<MatchResult>>,
    setup: Setup,
    seats: Box<[Seat; SeatId::MAX]>,
    removed: Vec<PlayerKey>,
    host: Option<Token>,
    has_opener: bool,
}

impl Party {
    pub(in crate::room) fn image(&self, series: &Series) -> PartyImage {
        PartyImage {
            is_public: self.is_public,
            is_playing: self.clock().is_some(),
            result: if let State::Lobby(result) = &self.state { result.clone() } else { None },
            setup: self.setup.clone(),
            seats: self.seats.seats.clone().into(),
            removed: self.removed.clone(),
            host: self.host(series).map(|index| series.members[index].token),
            has_opener: self.has_opener,
        }
    }

    /// `None` if the next match could not be played.
    pub(in crate::room) fn restore(
        image: PartyImage,
        series: &mut Series,
        cx: &mut Context,
    ) -> Option<Self> {
        let PartyImage { is_public, setup, removed, has_opener, .. } = image;
        setup.spec().ok()?;
        // A match does not go on until somebody is back.
        let state = match image.is_playing {
            true => State::Playing(Clock::start_in(2 * SEAT_KEPT, series, cx.now)),
            false => State::Lobby(image.result),
        };
        let mut seats = Seating::restore(*image.seats, series, cx);
        for &seat in series.members.iter().flat_map(|member| &member.seats) {
            seats[seat].is_missing |= image.is_playing && seats[seat].is_ready;
        }
        let absent_host = image.host.map(|token| (token, cx.now + HOST_KEPT));
        let party = Self {
            is_public,
            state,
            setup,
            seats,
            starts_at: None,
            removed,
            absent_host,
            has_opener,
        };
        for member in &mut series.members {
            member.presence = Presence::Away { until: cx.now + party.seat_kept() };
        }
        Some(party)
    }
}
