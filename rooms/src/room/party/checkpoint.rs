//! A party in a checkpoint.

use super::seat::Seat;
use super::seating::Seating;
use super::{HOST_TIMEOUT, Party, SEAT_TIMEOUT, State};
use crate::checkpoint::v1;
use crate::context::Context;
use crate::room::clock::Clock;
use crate::room::core::RoomCore;
use crate::room::member::Presence;

impl Party {
    pub(in crate::room) fn image(&self, core: &RoomCore) -> v1::Party {
        v1::Party {
            is_public: self.is_public,
            is_playing: self.clock().is_some(),
            result: if let State::Lobby(result) = &self.state { result.clone() } else { None },
            setup: self.setup.clone(),
            seats: self.seats.seats.each_ref().map(Seat::image).into(),
            removed: self.removed.clone(),
            host: self.host(core).map(|index| core.members[index].token),
            has_opener: self.has_opener,
            has_had_bot: self.has_had_bot && core.spec().is_coop,
        }
    }

    /// `None` if the next match could not be played.
    pub(in crate::room) fn restore(
        image: v1::Party,
        core: &mut RoomCore,
        cx: &mut Context,
    ) -> Option<Self> {
        let v1::Party { is_public, setup, removed, has_opener, has_had_bot, .. } = image;
        setup.spec().ok()?;
        // A match does not go on until somebody is back.
        let state = match image.is_playing {
            true => State::Playing(Clock::start_in(2 * SEAT_TIMEOUT, core, cx.now)),
            false => State::Lobby(image.result),
        };
        let mut seats = Seating::restore((*image.seats).map(Seat::restore), core, cx);
        for &seat in core.members.iter().flat_map(|member| &member.seats) {
            seats[seat].is_missing |= image.is_playing && seats[seat].is_ready;
        }
        let absent_host = image.host.map(|token| (token, cx.now + HOST_TIMEOUT));
        let party = Self {
            is_public,
            state,
            setup,
            seats,
            starts_at: None,
            removed,
            absent_host,
            has_opener,
            has_had_bot,
        };
        for member in &mut core.members {
            member.presence = Presence::Away { until: cx.now + party.seat_timeout() };
        }
        Some(party)
    }
}
