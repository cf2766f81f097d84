//! A room: who is in it, and what they are told. Its mode decides when the match steps.

mod clock;
mod duel;
mod input_queue;
mod member;
mod party;
mod series;
mod solo;

use std::sync::Arc;
use std::time::Duration;

use arcade_games::Setup;
use arcade_protocol::limits::MAX_PACE;
use arcade_protocol::v2::{CallId, Entered, Inputs, LobbyCall, Response, RoomState, Stage};
use arcade_protocol::{
    Command, LiveMatch, PlayerKey, Recording, Refusal, RoomCode, ServerMessage, Token,
};

use self::clock::Clock;
use self::duel::Duel;
use self::input_queue::InputQueue;
use self::member::{Member, Presence, Recipient};
use self::party::Party;
pub(crate) use self::series::echo;
use self::series::{Changed, Series};
pub(crate) use self::solo::Lineage;
use self::solo::Solo;
use crate::context::Context;
use crate::{Client, ConnectionId};

/// The most steps of a solo room in one turn. A client reports about six at a time.
const SOLO_STEPS_PER_TURN: u32 = 8;

/// The response to a command, or `None` if the room sends it later.
pub(crate) type Reply = Result<Option<Response>, Refusal>;

/// A saved or cut-off game that the store has given out.
#[derive(Debug)]
pub struct LoadedGame {
    /// The game, with a fresh secret.
    pub recording: Recording,
    /// Whether this continuation counts for a table.
    pub ranked: bool,
    /// The token of its cut-off copy, if the store holds one.
    pub copy: Option<Token>,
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
        Self { mode: Mode::Solo(Solo::start(&mut series, lineage, cx.now)), series }
    }

    /// An empty duel or party, for [`Self::seat`] to fill.
    pub(crate) fn real_time(code: RoomCode, recording: Recording, is_public: bool) -> Self {
        let mut series = Series::new(code, recording);
        series.members.reserve_exact(2);
        let mode = match series.spec().has_lobby {
            true => Mode::Party(Box::new(Party::new(&series, is_public))),
            false => Mode::Duel(Duel::new(is_public)),
        };
        Self { mode, series }
    }

    pub(crate) fn setup(&self) -> &Setup {
        self.series.setup()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.series.members.iter().all(Member::has_left)
    }

    pub(crate) fn is_solo(&self) -> bool {
        matches!(self.mode, Mode::Solo(_))
    }

    /// Whether quick match opened it.
    pub(crate) fn is_public(&self) -> bool {
        match &self.mode {
            Mode::Solo(_) => false,
            Mode::Duel(duel) => duel.is_public,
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

    pub(crate) fn is_kept_for(&self, token: Token) -> bool {
        self.series.members.iter().any(|member| member.token == token && !member.has_left())
    }

    /// The token of a seat that waits for `client`'s key. Where a family shares the key, the seat
    /// with the same name comes first, and another's is not taken while one is free.
    pub(crate) fn seat_kept_for(&self, client: &Client) -> Option<Token> {
        let key = client.account.key()?;
        let mut absent = (self.series.members.iter()).filter(|member| {
            member.account.key() == Some(key) && member.expected_until().is_some()
        });
        let namesake = absent.clone().find(|member| member.account.name == client.account.name);
        namesake.or(absent.next().filter(|_| !self.has_free_seat())).map(|member| member.token)
    }

    /// The room's entry in the list of live matches: quick matches, and runs for a table.
    pub(crate) fn listing(&self, now: Duration) -> Option<LiveMatch> {
        let is_under_way = !self.is_waiting() && !self.has_ended();
        let is_attended = self.series.members.iter().any(|member| member.connection().is_some());
        ((self.is_public() || self.is_ranked()) && is_under_way && is_attended).then(|| LiveMatch {
            code: self.series.code,
            game: self.setup().rules().0.to_owned(),
            players: self.state(false, now).players.into_iter().filter(|it| !it.left).collect(),
            seconds: self.series.tick().0 / self.series.rate(),
            spectators: self.spectators() as u32,
        })
    }

    fn is_ranked(&self) -> bool {
        matches!(&self.mode, Mode::Solo(solo) if solo.is_ranked(&self.series))
    }

    fn state(&self, is_player: bool, now: Duration) -> RoomState {
        let series = &self.series;
        let (mut stage, players, lobby) = match &self.mode {
            Mode::Solo(solo) => (solo.stage(), vec![series.members[0].player()], None),
            Mode::Duel(duel) => (duel.stage(now), duel.players(series, now), None),
            Mode::Party(party) => {
                (party.stage(now), party.players(series), Some(party.lobby(series, now)))
            }
        };
        if let Stage::Over(result) = &mut stage {
            result.run.take_if(|_| !is_player);
        }
        let (ranked, wins) = (self.is_ranked(), series.wins.clone());
        RoomState { epoch: series.epoch, stage, players, ranked, wins, lobby }
    }

    /// Tells everyone but `except` what has changed.
    pub(crate) fn publish(&mut self, except: Option<ConnectionId>, cx: &mut Context) {
        let changed = std::mem::take(&mut self.series.changed);
        if changed == Changed::Nothing {
            return;
        }
        let (series, now) = (&self.series, cx.now);
        for is_player in [true, false] {
            let to = series.recipients().map(|to| to.id);
            let to =
                to.filter(|&id| Some(id) != except && series.member_on(id).is_some() == is_player);
            cx.send(to, || match (changed, Box::new(self.state(is_player, now))) {
                (Changed::Round, state) => {
                    ServerMessage::NewRound { round: Box::new(series.round()), state }
                }
                (_, state) => ServerMessage::State(state),
            });
        }
    }

    /// Tells the others of a client that has just come in, and gives what it is told itself.
    pub(crate) fn welcome(&mut self, id: ConnectionId, cx: &mut Context) -> Response {
        self.publish(Some(id), cx);
        let member = self.series.member_on(id).map(|index| &self.series.members[index]);
        Response::Entered(Box::new(Entered {
            code: self.series.code,
            seats: member.map_or_else(Vec::new, |member| member.seats.clone()),
            token: member.map(|member| member.token),
            round: self.series.round(),
            state: self.state(member.is_some(), cx.now),
        }))
    }

    pub(crate) fn seat(&mut self, client: &Client, cx: &mut Context) {
        match &mut self.mode {
            Mode::Solo(_) => {}
            Mode::Duel(duel) => duel.seat(&mut self.series, client, cx),
            Mode::Party(party) => party.seat(&mut self.series, client, cx),
        }
    }

    pub(crate) fn watch(&mut self, client: &Client) {
        self.series.spectators.push(Recipient::from(client));
    }

    /// Moves the seats with `token` to `client`. Their old connection no longer counts.
    pub(crate) fn rejoin(&mut self, token: Token, client: &Client, cx: &mut Context) {
        let series = &mut self.series;
        let Some(index) = series.members.iter().position(|m| m.token == token) else { return };
        let member = &mut series.members[index];
        let why = "Your seat was taken back on another connection.";
        cx.refuse(member.connection(), Refusal::RoomClosed(why.into()));
        (member.presence, member.inputs) =
            (Presence::connected(client, cx.now), InputQueue::default());
        // A seat's token must not carry a ranked game over to the encoding for bots.
        Arc::make_mut(&mut member.account).bot |= !client.has_rules;
        series.mark_changed();
        match &mut self.mode {
            Mode::Solo(solo) => solo.reconnect(),
            Mode::Duel(duel) => duel.reconnect(series, index, cx.now),
            Mode::Party(_) => {}
        }
    }

    /// The connection is gone, but its player may come back.
    pub(crate) fn disconnect(&mut self, id: ConnectionId, cx: &mut Context) {
        let series = &mut self.series;
        series.spectators.retain(|to| to.id != id);
        let Some(index) = series.member_on(id) else { return };
        series.mark_changed();
        match &mut self.mode {
            Mode::Solo(solo) => solo.disconnect(series, cx.now),
            Mode::Duel(duel) => duel.disconnect(series, index, cx.now),
            Mode::Party(party) => party.disconnect(series, index, cx.now),
        }
    }

    /// The connection's player or spectator leaves for good. With `keep`, a solo game is stored.
    pub(crate) fn leave(&mut self, id: ConnectionId, keep: bool, cx: &mut Context) {
        let series = &mut self.series;
        series.spectators.retain(|to| to.id != id);
        let Some(index) = series.member_on(id) else { return };
        series.mark_changed();
        match &mut self.mode {
            Mode::Solo(solo) => solo.leave(series, keep, cx),
            Mode::Duel(duel) => duel.leave(series, index, cx),
            Mode::Party(party) => party.leave(series, index, cx.now),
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
        cx.refuse(self.series.recipients().map(|to| to.id), Refusal::RoomClosed(why.into()));
        self.series.members.iter_mut().for_each(|member| member.presence = Presence::Left);
        self.series.spectators.clear();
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
        let steps_soon = self.clock().is_some_and(|clock| clock.steps_soon(now));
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
        match (command, &mut self.mode) {
            (Command::Replay, _) if series.has_ended() => {
                Ok(Some(Response::Replay(series.recording.replay().to_bytes())))
            }
            // An unfinished replay would give the secret away.
            (Command::Replay, _) => invalid("The round has not ended, so it has no replay."),
            (_, Mode::Solo(solo)) => solo.command(series, call, command, cx),
            (_, Mode::Duel(duel)) => duel.command(series, index, command, cx),
            (_, Mode::Party(party)) => party.command(series, index, command, cx),
        }
    }

    pub(crate) fn lobby(
        &mut self,
        id: ConnectionId,
        call: LobbyCall,
        cx: &mut Context,
    ) -> Result<Response, Refusal> {
        match (self.series.member_on(id), &mut self.mode) {
            (Some(index), Mode::Party(party)) => party.call(&mut self.series, index, call, cx),
            _ => in_no_lobby(),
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
        match &self.mode {
            Mode::Solo(_) => None,
            Mode::Duel(duel) => duel.next_wake(&self.series),
            Mode::Party(party) => party.next_wake(&self.series),
        }
    }

    /// Does all that is due by now in a real-time room.
    pub(crate) fn advance(&mut self, cx: &mut Context) {
        match &mut self.mode {
            Mode::Solo(_) => {}
            Mode::Duel(duel) => duel.advance(&mut self.series, cx),
            Mode::Party(party) => party.advance(&mut self.series, cx),
        }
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
