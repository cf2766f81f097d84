//! A room: who is in it, and what they are told. Its mode decides when the match steps.

mod broadcast;
mod checkpoint;
mod clock;
mod core;
mod duel;
mod input_queue;
mod lag_compensation;
mod lockstep;
mod member;
mod party;
mod results;
mod retired;
mod seating;
mod solo;
mod team_grace;
mod view;

use std::time::Duration;

use arcade_games::{RoomKind, Setup};
use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::{
    CallId, Command, Day, Inputs, LobbyCall, PlayerKey, Rating, Recording, Refusal, Response,
    RoomCode, Secret, Token,
};

pub(crate) use self::broadcast::echo;
use self::clock::Clock;
use self::core::RoomCore;
pub(crate) use self::core::match_token;
use self::duel::Duel;
use self::member::{Member, Presence, SILENCE_TIMEOUT};
use self::party::Party;
use self::solo::Solo;
pub use self::solo::origin::DailyWindow;
pub(crate) use self::solo::origin::{CourseSource, GameOrigin};
use crate::context::Context;
use crate::matchmaking::Seeker;
use crate::{Client, ConnectionId, DueMatch, Match};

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
    pub daily: Option<DailyWindow>,
}

/// Who can find a duel or a party.
#[derive(Clone, Copy)]
pub(crate) enum Visibility {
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
    core: RoomCore,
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

impl Room {
    /// A room that has started, with `client` on every seat.
    pub(crate) fn solo(
        code: RoomCode,
        recording: Recording,
        origin: GameOrigin,
        client: &Client,
        cx: &mut Context,
    ) -> Self {
        let mut core = RoomCore::new(code, recording);
        let seats = core.spec().seat_ids().collect();
        core.members = vec![Member::new(client, seats, cx.entropy.token(), cx.now)];
        Self { mode: Mode::Solo(Solo::start(&mut core, origin, cx.now)), core }
    }

    /// An empty duel or party, for [`Self::seat`] to fill.
    pub(crate) fn real_time(code: RoomCode, recording: Recording, visibility: Visibility) -> Self {
        let is_public = matches!(visibility, Visibility::Public | Visibility::Seeking(_));
        let seeker = if let Visibility::Seeking(seeker) = visibility { Some(seeker) } else { None };
        let mut core = RoomCore::new(code, recording);
        core.members.reserve_exact(2);
        if let Visibility::Lockstep(seeds) = visibility {
            core.seeds = Some(Box::new(seeds));
        }
        let mode = match core.spec().room {
            RoomKind::Party => Mode::Party(Box::new(Party::new(&core, is_public))),
            RoomKind::Duel | RoomKind::Solo => Mode::Duel(Duel::new(seeker)),
        };
        Self { mode, core }
    }

    /// A tournament's match, whose seats wait for their players.
    pub(crate) fn tournament(
        code: RoomCode,
        recording: Recording,
        due: DueMatch,
        cx: &mut Context,
    ) -> Self {
        let mut core = RoomCore::new(code, recording);
        Self { mode: Mode::Duel(Duel::for_tournament(&mut core, due, cx)), core }
    }

    pub(crate) fn code(&self) -> RoomCode {
        self.core.code
    }

    pub(crate) fn is_tournament(&self) -> bool {
        self.due_match().is_some()
    }

    pub(crate) fn is_lockstep(&self) -> bool {
        self.core.is_lockstep()
    }

    pub(crate) fn setup(&self) -> &Setup {
        self.core.setup()
    }

    pub(crate) fn is_closed(&self) -> bool {
        !self.is_tournament() && self.core.members.iter().all(Member::has_left)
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
            Mode::Duel(duel) => duel.has_free_seat(&self.core),
            Mode::Party(party) => party.has_free_seat(),
        }
    }

    /// Why a newcomer gets no seat, if none is free.
    pub(crate) fn refuse_newcomer(&self) -> Refusal {
        match &self.mode {
            Mode::Duel(duel) if duel.cannot_go_on(&self.core) => {
                Refusal::RoomClosed("That duel is over. Ask for a new invite.".into())
            }
            _ => Refusal::RoomFull(self.code()),
        }
    }

    /// Whether quick match may send somebody here. A duel needs its first player to be there.
    pub(crate) fn is_open_to_strangers(&self) -> bool {
        let is_held = matches!(self.mode, Mode::Duel(_)) && self.expects_anyone();
        self.is_public() && self.has_free_seat() && !is_held && !self.is_closed()
    }

    /// The one client in a room that has yet to start, if it can be sent to another node.
    pub(crate) fn movable_player(&self) -> Option<ConnectionId> {
        let mut members = self.core.members.iter().filter(|member| !member.has_left());
        let (Some(Member { presence: Presence::Connected { to, .. }, .. }), None) =
            (members.next(), members.next())
        else {
            return None;
        };
        (to.has_rules && self.is_waiting() && self.spectators() == 0).then_some(to.id)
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
        self.core.members.iter().any(|member| member.account.key() == Some(key))
    }

    pub(crate) fn has_removed(&self, key: PlayerKey) -> bool {
        matches!(&self.mode, Mode::Party(party) if party.has_removed(key))
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.core.has_ended()
    }

    /// Whether a player is absent, and expected back.
    pub(crate) fn expects_anyone(&self) -> bool {
        self.core.members.iter().any(|member| member.expected_until().is_some())
    }

    pub(crate) fn spectators(&self) -> usize {
        self.core.spectators.len()
    }

    /// Whether `player` is playing the stored game with `token` here.
    pub(crate) fn holds(&self, player: PlayerKey, token: Token) -> bool {
        matches!(&self.mode, Mode::Solo(solo) if solo.holds(&self.core, player, token))
    }

    /// Whether the attempt that counts at the daily with these `rules` is being played here.
    pub(crate) fn is_open_attempt(&self, day: Day, rules: &str) -> bool {
        matches!(&self.mode, Mode::Solo(solo) if solo.open_attempt(&self.core) == Some(day))
            && self.core.setup().rules().0 == rules
    }

    /// Takes what the store now says of its tournament's match.
    pub(crate) fn sync_with_bracket(&mut self, due: &DueMatch, cx: &mut Context) {
        if let Mode::Duel(duel) = &mut self.mode {
            duel.sync_with_bracket(&mut self.core, due, cx);
        }
    }

    /// Ends the room of a match that is no longer due, once its result has been seen.
    pub(crate) fn close_tournament_match(&mut self, cx: &mut Context) {
        let Mode::Duel(Duel { tournament: Some(tournament), .. }) = &self.mode else { return };
        match tournament.closing_message.clone() {
            Some(_) if cx.now < tournament.break_until => {}
            Some(why) => self.close(&why, cx),
            None => self
                .close("An organiser has stopped this match. The bracket says how it goes on.", cx),
        }
    }

    /// Ends a solo room, and stores its game as cut off.
    pub(crate) fn cut_off(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.leave(&mut self.core, true, cx);
        }
    }

    /// Ends the room, and tells whoever is still in it why.
    pub(crate) fn close(&mut self, why: &str, cx: &mut Context) {
        self.core.dismiss(why, cx);
        if let Mode::Duel(duel) = &mut self.mode {
            duel.tournament = None;
        }
    }

    /// Queues a player's inputs, and never steps: another's for the same tick may be next.
    pub(crate) fn take_inputs(&mut self, id: ConnectionId, inputs: Inputs, cx: &mut Context) {
        let Some(index) = self.core.member_on(id) else { return };
        self.core.members[index].mark_heard(cx.now);
        let is_open = match &self.mode {
            Mode::Solo(solo) => solo.takes_inputs(),
            Mode::Duel(_) | Mode::Party(_) => self.clock().is_some(),
        };
        if is_open && inputs.epoch == self.core.epoch {
            let (tick, horizon) = (self.core.tick(), self.core.horizon());
            let Member { inputs: queue, seats, .. } = &mut self.core.members[index];
            queue.push(inputs, seats, tick, horizon).unwrap_or_else(|why| cx.refuse([id], why));
        }
    }

    /// Keeps a player's probe to answer with the next step. False if it needs an answer now.
    pub(crate) fn hold_probe(&mut self, id: ConnectionId, number: u8, now: Duration) -> bool {
        let steps_soon =
            self.clock().is_some_and(|clock| clock.steps_soon(now)) && !self.is_lockstep();
        let Some(index) = self.core.member_on(id) else { return false };
        let member = &mut self.core.members[index];
        member.mark_heard(now);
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
        let core = &mut self.core;
        let Some(index) = core.member_on(id) else {
            return invalid("Only a player of this match can do that.");
        };
        if command == Command::Restart && !matches!(self.mode, Mode::Solo(_)) {
            cx.admit_match(core.members[index].peer)?;
        }
        match (command, &mut self.mode) {
            (Command::Replay, Mode::Solo(solo)) if solo.is_replay_secret(cx.now) => {
                invalid("A daily's replay stays secret until its day is over.")
            }
            (Command::Replay, _) if core.has_ended() => {
                Ok(Some(Response::Replay(core.recording.replay().to_bytes())))
            }
            // An unfinished replay would give the secret away.
            (Command::Replay, _) => invalid("The match has not ended, so it has no replay."),
            (Command::Save, _) if !core.spec().saves => invalid(arcade_games::NO_SAVES),
            (Command::Pace(pace), _) if !core.spec().demo || !(1..=MAX_PACE).contains(&pace) => {
                invalid(&format!("Only auto play changes pace, from 1 to {MAX_PACE}."))
            }
            (Command::Snapshot, _) => {
                core.flush(cx);
                core.send_snapshot([id], cx);
                Ok(Some(Response::Done))
            }
            (_, Mode::Solo(solo)) => solo.command(core, call, command, cx),
            (_, Mode::Duel(duel)) => duel.command(core, index, command, cx),
            (Command::Restart, Mode::Party(party)) => party.restart(core, index, cx),
            (_, Mode::Party(_)) => Ok(Some(Response::Done)),
        }
    }

    pub(crate) fn lobby(
        &mut self,
        id: ConnectionId,
        call: LobbyCall,
        nickname_id: Option<i64>,
        cx: &mut Context,
    ) -> Result<Response, Refusal> {
        match (self.core.member_on(id), &mut self.mode) {
            (Some(index), Mode::Party(party)) => {
                party.call(&mut self.core, index, call, nickname_id, cx)
            }
            (Some(index), Mode::Duel(duel)) => match call {
                LobbyCall::Remove(seat) => duel.free_seat(&mut self.core, index, seat, cx),
                _ => in_no_lobby(),
            },
            _ => in_no_lobby(),
        }
    }

    /// The rated match that was `played` is committed.
    pub(crate) fn rated(&mut self, played: &Match, ratings: [(Rating, i16); 2]) {
        if let Mode::Duel(duel) = &mut self.mode {
            duel.rating.apply_ratings(&mut self.core, played, ratings);
        }
    }

    /// The room's save is committed.
    pub(crate) fn saved(&mut self, cx: &mut Context) {
        if let Mode::Solo(solo) = &mut self.mode {
            solo.saved(&mut self.core, cx);
        }
    }

    /// The store has failed. True if the player was told, so that their save can be withdrawn.
    pub(crate) fn save_failed(&mut self, why: &Refusal, cx: &mut Context) -> bool {
        let Mode::Solo(solo) = &mut self.mode else { return false };
        solo.save_failed(&self.core, why, cx)
    }

    /// When [`Self::advance`] next has something to do.
    pub(crate) fn next_wake(&self) -> Option<Duration> {
        let wake = match &self.mode {
            Mode::Solo(_) => None,
            Mode::Duel(duel) => duel.next_wake(&self.core),
            Mode::Party(party) => party.next_wake(&self.core),
        };
        wake.into_iter().chain(self.lockstep_deadline()).min()
    }

    /// Does all that is due by now in a real-time room.
    pub(crate) fn advance(&mut self, cx: &mut Context) {
        self.drop_silent_bots(cx);
        let next_step = self.clock().map(|clock| clock.next_step(&self.core));
        let has_stalled = next_step.is_some_and(|due| cx.now.saturating_sub(due) > SILENCE_TIMEOUT);
        match &mut self.mode {
            Mode::Solo(_) => {}
            Mode::Duel(duel) => duel.advance(&mut self.core, cx),
            Mode::Party(party) => party.advance(&mut self.core, cx),
        }
        // After a stall of the server the players have given their connections up, so what still
        // comes from them was sent before any result.
        self.core.confirm_by.take_if(|_| has_stalled);
    }

    /// When [`Self::play_solo`] next has something to do.
    pub(crate) fn next_solo_step(&self) -> Option<Duration> {
        let Mode::Solo(solo) = &self.mode else { return None };
        solo.next_step(&self.core).into_iter().chain(self.core.members[0].expected_until()).min()
    }

    /// Plays one turn's worth of the solo steps that are due, or gives up on an absent player.
    pub(crate) fn play_solo(&mut self, cx: &mut Context) {
        if self.core.members[0].is_overdue(cx.now) {
            self.cut_off(cx);
        } else if let Mode::Solo(solo) = &mut self.mode {
            solo.play(&mut self.core, SOLO_STEPS_PER_TURN, cx);
        }
    }
}
