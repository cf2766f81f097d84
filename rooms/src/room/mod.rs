//! A room: who is in it, and what they are told. Its mode decides when the match steps.

mod clock;
mod duel;
mod feed;
mod fixture;
mod grace;
mod image;
mod input_queue;
mod lineage;
mod lockstep;
mod member;
mod party;
mod prefetch;
mod results;
mod seating;
mod series;
mod solo;
mod view;
mod wager;

use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::{
    CallId, Command, Day, Inputs, LobbyCall, PlayerKey, Rating, Recording, Refusal, Response,
    RoomCode, Secret, Token,
};

use self::clock::Clock;
use self::duel::Duel;
pub(crate) use self::feed::echo;
pub use self::fixture::{DueFixture, FixtureId};
pub use self::image::RoomImage;
pub use self::lineage::DailyTerms;
pub(crate) use self::lineage::{Course, Lineage};
use self::member::{Member, Presence, SILENCE};
use self::party::Party;
pub(crate) use self::prefetch::prefetch;
use self::series::Series;
use self::solo::Solo;
use crate::context::Context;
use crate::seeker::Seeker;
use crate::{Client, ConnectionId};

/// The most steps of a solo room in one turn. A client reports about six at a time.
const SOLO_STEPS_PER_TURN: u32 = 8;

/// The response to a command, or `None` if the room sends it later.
pub(crate) type Reply = Result<Option<Response>, Refusal>;

/// A saved game, a cut-off one or a daily that the store has given out.
#[derive(Debug)]
pub struct LoadedGame {
    /// The game, as it is to go on.
    pub recording: Recording,
    /// Whether this continuation counts for a table.
    pub ranked: bool,
    /// The token of its cut-off copy, if the store holds one.
    pub copy: Option<Token>,
    /// Whose challenge it is, if it is a day's.
    pub daily: Option<DailyTerms>,
}

/// Who can find a duel or a party.
#[derive(Clone, Copy)]
pub(crate) enum Listing {
    Unlisted,
    Public,
    /// It is public, and opened by this player.
    Seeking(Seeker),
    /// It is unlisted and in lockstep, and all its luck comes from this.
    Lockstep(Secret),
}

enum Mode {
    Solo(Solo),
    Duel(Duel),
    Party(Box<Party>),
}

pub(crate) struct Room {
    series: Series,
    mode: Mode,
}

pub(crate) fn invalid<T>(why: &str) -> Result<T, Refusal> {
    Err(Refusal::Invalid(why.into()))
}

pub(crate) fn in_no_lobby<T>() -> Result<T, Refusal> {
    invalid("You have no seat in a party.")
}

pub(crate) fn removed() -> Refusal {
    Refusal::RoomClosed("The host has removed you from the party.".into())
}

fn cannot_save<T>() -> Result<T, Refusal> {
    invalid("Only a signed-in player's solo game in progress can be saved.")
}

fn cannot_change_pace<T>() -> Result<T, Refusal> {
    invalid(&format!("Only auto play changes pace, from 1 to {MAX_PACE}."))
}

impl Room {
    /// A room that has started, with `client` on every seat.
    pub(crate) fn solo(
        code: RoomCode,
        recording: Recording,
        lineage: Lineage,
        client: &Client,
        cx: &mut Context,
    ) -> Self {
        let mut series = Series::new(code, recording);
        let seats = series.spec().seat_ids().collect();
        series.members = vec![Member::new(client, seats, cx.entropy.token(), cx.now)];
        series.keep(image::AFTER_ARRIVAL);
        Self { mode: Mode::Solo(Solo::start(&mut series, lineage, cx.now)), series }
    }

    /// An empty duel or party, for [`Self::seat`] to fill.
    pub(crate) fn real_time(code: RoomCode, recording: Recording, listing: Listing) -> Self {
        let is_public = matches!(listing, Listing::Public | Listing::Seeking(_));
        let seeker = if let Listing::Seeking(seeker) = listing { Some(seeker) } else { None };
        let mut series = Series::new(code, recording);
        series.members.reserve_exact(2);
        if let Listing::Lockstep(seeds) = listing {
            series.seeds = Some(Box::new(seeds));
        }
        let mode = match series.spec().has_lobby {
            true => Mode::Party(Box::new(Party::new(&series, is_public))),
            false => Mode::Duel(Duel::new(seeker)),
        };
        Self { mode, series }
    }

    /// A tournament's match, whose seats wait for their players.
    pub(crate) fn fixture(
        code: RoomCode,
        recording: Recording,
        due: DueFixture,
        cx: &mut Context,
    ) -> Self {
        let mut series = Series::new(code, recording);
        Self { mode: Mode::Duel(Duel::of_fixture(&mut series, due, cx)), series }
    }

    pub(crate) fn is_fixture(&self) -> bool {
        matches!(&self.mode, Mode::Duel(duel) if duel.fixture.is_some())
    }

    pub(crate) fn is_lockstep(&self) -> bool {
        self.series.is_lockstep()
    }

    pub(crate) fn setup(&self) -> &Setup {
        self.series.setup()
    }

    pub(crate) fn is_closed(&self) -> bool {
        !self.is_fixture() && self.series.members.iter().all(Member::has_left)
    }

    pub(crate) fn is_solo(&self) -> bool {
        matches!(self.mode, Mode::Solo(_))
    }

    /// Whether quick match opened it.
    pub(crate) fn is_public(&self) -> bool {
        match &self.mode {
            Mode::Solo(_) => false,
            Mode::Duel(duel) => duel.is_public(),
            Mode::Party(party) => party.is_public,
        }
    }

    pub(crate) fn has_free_seat(&self) -> bool {
        match &self.mode {
            Mode::Solo(_) => false,
            Mode::Duel(duel) => duel.has_free_seat(&self.series),
            Mode::Party(party) => party.has_free_seat(),
        }
    }

    /// Whether quick match may send somebody here. A duel needs its first player to be there.
    pub(crate) fn takes_strangers(&self) -> bool {
        let is_held = matches!(self.mode, Mode::Duel(_)) && self.expects_anyone();
        self.is_public() && self.has_free_seat() && !is_held && !self.is_closed()
    }

    /// The one client in a room that has yet to start, if it can be sent to another node.
    pub(crate) fn lone_mover(&self) -> Option<ConnectionId> {
        let mut members = self.series.members.iter().filter(|member| !member.has_left());
        let (Some(Member { presence: Presence::Connected { to, .. }, .. }), None) =
            (members.next(), members.next())
        else {
            return None;
        };
        (to.takes_runs() && self.is_waiting() && self.spectators() == 0).then_some(to.id)
    }

    /// The player who opened it, if it is a quick duel.
    pub(crate) fn seeker(&self) -> Option<Seeker> {
        if let Mode::Duel(duel) = &self.mode { duel.seeker.as_deref().copied() } else { None }
    }

    pub(crate) fn is_waiting(&self) -> bool {
        match &self.mode {
            Mode::Solo(_) => false,
            Mode::Duel(duel) => duel.is_waiting(),
            Mode::Party(party) => party.clock().is_none(),
        }
    }

    /// The server's clock, while the room steps by it.
    fn clock(&self) -> Option<Clock> {
        match &self.mode {
            Mode::Solo(_) => None,
            Mode::Duel(duel) => duel.clock(),
            Mode::Party(party) => party.clock(),
        }
    }

    pub(crate) fn has_player(&self, key: PlayerKey) -> bool {
        self.series.members.iter().any(|member| member.account.key() == Some(key))
    }

    pub(crate) fn has_removed(&self, key: PlayerKey) -> bool {
        matches!(&self.mode, Mode::Party(party) if party.has_removed(key))
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.series.has_ended()
    }

    /// Whether a player is absent, and expected back.
    pub(crate) fn expects_anyone(&self) -> bool {
        self.series.members.iter().any(|member| member.expected_until().is_some())
    }

    pub(crate) fn spectators(&self) -> usize {
        self.series.spectators.len()
    }

    /// Whether `player` is playing the stored game with `token` here.
    pub(crate) fn holds(&self, player: PlayerKey, token: Token) -> bool {
        matches!(&self.mode, Mode::Solo(solo) if solo.holds(&self.series, player, token))
    }

    /// Whether the try that counts at the daily with these `rules` is being played here.
    pub(crate) fn is_open_try(&self, day: Day, rules: &str) -> bool {
        matches!(&self.mode, Mode::Solo(solo) if solo.open_try(&self.series) == Some(day))
            && self.series.setup().rules().0 == rules
    }

    /// Takes what the store now says of its tournament's match.
    pub(crate) fn follow_bracket(&mut self, due: &DueFixture, cx: &mut Context) {
        if let Mode::Duel(duel) = &mut self.mode {
            duel.follow_bracket(&mut self.series, due, cx);
        }
    }

    /// Ends the room of a match that is no longer due, once its result has been seen.
    pub(crate) fn retire(&mut self, cx: &mut Context) {
        let Mode::Duel(Duel { fixture: Some(fixture), .. }) = &self.mode else { return };
        match fixture.ending.clone() {
            Some(_) if cx.now < fixture.break_until => {}
            Some(why) => self.close(&why, cx),
            None => self
                .close("An organiser has stopped this match. The bracket says how it goes on.", cx),
        }
    }

    /// Ends a solo room, and stores its game as cut off.
    pub(crate) fn cut_off(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.leave(&mut self.series, true, cx);
        }
    }

    /// Ends the room, and tells whoever is still in it why.
    pub(crate) fn close(&mut self, why: &str, cx: &mut Context) {
        self.series.dismiss(why, cx);
        if let Mode::Duel(duel) = &mut self.mode {
            duel.fixture = None;
        }
    }

    pub(crate) fn take_inputs(&mut self, id: ConnectionId, inputs: Inputs, cx: &mut Context) {
        let Some(index) = self.series.member_on(id) else { return };
        self.series.members[index].hear(cx.now);
        let is_open = match &self.mode {
            Mode::Solo(solo) => solo.takes_inputs(),
            Mode::Duel(_) | Mode::Party(_) => self.clock().is_some(),
        };
        if is_open && inputs.epoch == self.series.epoch {
            self.series.take_inputs(index, inputs).unwrap_or_else(|why| cx.refuse([id], why));
        }
    }

    /// Keeps a player's probe to answer with the next step. False if it needs an answer now.
    pub(crate) fn hold_probe(&mut self, id: ConnectionId, number: u8, now: Duration) -> bool {
        let steps_soon =
            self.clock().is_some_and(|clock| clock.steps_soon(now)) && !self.is_lockstep();
        let Some(index) = self.series.member_on(id) else { return false };
        let member = &mut self.series.members[index];
        member.hear(now);
        match &mut member.presence {
            Presence::Connected { to, probe: probe @ None, .. } if steps_soon && to.has_rules => {
                *probe = Some((number, now));
                true
            }
            _ => false,
        }
    }

    pub(crate) fn command(
        &mut self,
        id: ConnectionId,
        call: CallId,
        command: Command,
        cx: &mut Context,
    ) -> Reply {
        let series = &mut self.series;
        let Some(index) = series.member_on(id) else {
            return invalid("Only a player of this match can do that.");
        };
        if command == Command::Restart && !matches!(self.mode, Mode::Solo(_)) {
            cx.admit_match(series.members[index].peer)?;
        }
        match (command, &mut self.mode) {
            (Command::Replay, Mode::Solo(solo)) if solo.is_secret(cx.now) => {
                invalid("A daily's replay stays secret until its day is over.")
            }
            (Command::Replay, _) if series.has_ended() => {
                Ok(Some(Response::Replay(series.recording.replay().to_bytes())))
            }
            // An unfinished replay would give the secret away.
            (Command::Replay, _) => invalid("The round has not ended, so it has no replay."),
            (Command::Snapshot, _) => {
                series.flush(cx);
                series.send_snapshot([id], cx);
                Ok(Some(Response::Done))
            }
            (_, Mode::Solo(solo)) => solo.command(series, call, command, cx),
            (_, Mode::Duel(duel)) => duel.command(series, index, command, cx),
            (_, Mode::Party(party)) => party.command(series, index, command, cx),
        }
    }

    pub(crate) fn lobby(
        &mut self,
        id: ConnectionId,
        call: LobbyCall,
        nickname_id: Option<i64>,
        cx: &mut Context,
    ) -> Result<Response, Refusal> {
        match (self.series.member_on(id), &mut self.mode) {
            (Some(index), Mode::Party(party)) => {
                party.call(&mut self.series, index, call, nickname_id, cx)
            }
            _ => in_no_lobby(),
        }
    }

    /// The rated match with `token` is committed.
    pub(crate) fn rated(&mut self, token: Token, ratings: [(Rating, i16); 2]) {
        if let Mode::Duel(duel) = &mut self.mode {
            duel.terms.settle(&mut self.series, token, ratings);
        }
    }

    /// The room's save is committed.
    pub(crate) fn saved(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.saved(&mut self.series, cx);
        }
    }

    /// The store has failed. True if the player was told, so that their save can be withdrawn.
    pub(crate) fn save_failed(&mut self, why: &Refusal, cx: &mut Context) -> bool {
        let Mode::Solo(solo) = &mut self.mode else { return false };
        solo.save_failed(&self.series, why, cx)
    }

    /// When [`Self::advance`] next has something to do.
    pub(crate) fn next_wake(&self) -> Option<Duration> {
        let wake = match &self.mode {
            Mode::Solo(_) => None,
            Mode::Duel(duel) => duel.next_wake(&self.series),
            Mode::Party(party) => party.next_wake(&self.series),
        };
        wake.into_iter().chain(self.lockstep_deadline()).min()
    }

    /// Does all that is due by now in a real-time room.
    pub(crate) fn advance(&mut self, cx: &mut Context) {
        self.drop_silent_bots(cx);
        let next_step = self.clock().map(|clock| clock.next_step(&self.series));
        let has_stalled = next_step.is_some_and(|due| cx.now.saturating_sub(due) > SILENCE);
        match &mut self.mode {
            Mode::Solo(_) => {}
            Mode::Duel(duel) => duel.advance(&mut self.series, cx),
            Mode::Party(party) => party.advance(&mut self.series, cx),
        }
        // The players have given their lines up meanwhile, so what still comes from them is old.
        self.series.confirm_by.take_if(|_| has_stalled);
    }

    /// When [`Self::play_solo`] next has something to do.
    pub(crate) fn next_solo_step(&self) -> Option<Duration> {
        let Mode::Solo(solo) = &self.mode else { return None };
        solo.next_step(&self.series)
            .into_iter()
            .chain(self.series.members[0].expected_until())
            .min()
    }

    /// Plays one turn's worth of the solo steps that are due, or gives up on an absent player.
    pub(crate) fn play_solo(&mut self, cx: &mut Context) {
        if self.series.members[0].is_overdue(cx.now) {
            self.cut_off(cx);
        } else if let Mode::Solo(solo) = &mut self.mode {
            solo.play(&mut self.series, SOLO_STEPS_PER_TURN, cx);
        }
    }
}
