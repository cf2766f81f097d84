//! What a room's clients, the public and the operator are told of it.

use std::time::Duration;

use arcade_protocol::{
    Entered, LiveMatch, Occasion, Refusal, Response, RoomState, ServerMessage, Stage,
};

use super::checkpoint::AFTER_NEWS;
use super::core::Changed;
use super::{Mode, Room};
use crate::context::Context;
use crate::{ConnectionId, RoomSummary};

impl Room {
    /// The room's entry in the list of live matches: quick matches, rated duels, and runs for a
    /// table. A daily is left out, since watching it would spoil it.
    pub(crate) fn live_entry(&self, now: Duration) -> Option<LiveMatch> {
        let is_under_way = !self.is_waiting() && !self.has_ended();
        let is_listed = match &self.mode {
            Mode::Solo(solo) => self.is_ranked() && solo.occasion() == Occasion::Plain,
            Mode::Duel(duel) => duel.is_listed(),
            Mode::Party(party) => party.is_public,
        };
        (is_listed && is_under_way && self.connected_players() > 0).then(|| self.live(now))
    }

    /// Whether its code lets anybody watch. Once strangers could read the code in the list, it opens
    /// only the matches that are listed too.
    pub(crate) fn admits_spectators(&self) -> bool {
        !matches!(&self.mode, Mode::Duel(duel) if duel.was_listed && !duel.is_listed())
    }

    fn live(&self, now: Duration) -> LiveMatch {
        LiveMatch {
            code: self.core.code,
            game: self.setup().rules().0.to_owned(),
            players: self.state(false, now).players.into_iter().filter(|it| !it.left).collect(),
            seconds: self.core.tick().0 / self.core.rate(),
            spectators: self.spectators() as u32,
        }
    }

    pub(crate) fn summary(&self, now: Duration) -> RoomSummary {
        let kind = match &self.mode {
            Mode::Solo(_) => "solo",
            _ if self.is_tournament() => "tournament",
            _ if self.is_lockstep() => "lockstep",
            _ if self.is_public() => "quick",
            _ => "hosted",
        };
        let stage = match self.state(false, now).stage {
            Stage::Waiting => "waiting",
            Stage::Playing { .. } => "playing",
            Stage::Paused => "paused",
            Stage::Over(_) => "over",
        };
        RoomSummary { live: self.live(now), kind, stage }
    }

    /// The players who are connected.
    pub(crate) fn connected_players(&self) -> usize {
        self.core.members.iter().filter_map(|member| member.connection()).count()
    }

    /// Whether a connection plays here or watches, if it does either.
    pub(crate) fn is_player(&self, id: ConnectionId) -> Option<bool> {
        let is_here = self.core.recipients().any(|to| to.id == id);
        is_here.then(|| self.core.member_on(id).is_some())
    }

    fn is_ranked(&self) -> bool {
        match &self.mode {
            Mode::Solo(solo) => solo.is_ranked(&self.core),
            Mode::Duel(_) => false,
            Mode::Party(party) => party.is_ranked(&self.core),
        }
    }

    fn state(&self, is_player: bool, now: Duration) -> RoomState {
        let core = &self.core;
        let (mut stage, players, lobby) = match &self.mode {
            Mode::Solo(solo) => (solo.stage(), vec![core.members[0].player()], None),
            Mode::Duel(duel) => (duel.stage(now), duel.players(core, now), None),
            Mode::Party(party) => {
                (party.stage(now), party.players(core), Some(party.lobby(core, now)))
            }
        };
        if let Stage::Over(result) = &mut stage {
            result.run.take_if(|_| !is_player);
        }
        let (ranked, wins) = (self.is_ranked(), core.wins.clone());
        let occasion = match &self.mode {
            Mode::Solo(solo) => solo.occasion(),
            _ if self.is_lockstep() => Occasion::Lockstep,
            Mode::Duel(duel) => duel.occasion(core),
            Mode::Party(_) => Occasion::Plain,
        };
        RoomState { epoch: core.epoch, stage, players, ranked, wins, lobby, occasion }
    }

    /// Tells everyone but `except` what has changed.
    pub(crate) fn publish(&mut self, except: Option<ConnectionId>, cx: &mut Context) {
        let changed = std::mem::take(&mut self.core.changed);
        if changed == Changed::Nothing {
            return;
        }
        self.core.last_activity = cx.now;
        self.core.request_checkpoint(AFTER_NEWS);
        if !self.admits_spectators() {
            let why = Refusal::RoomClosed("The players have gone on in private.".into());
            cx.refuse(self.core.spectators.drain(..).map(|to| to.id), why);
        }
        self.core.flush(cx);
        let (core, now) = (&self.core, cx.now);
        for is_player in [true, false] {
            let to = core.recipients().map(|to| to.id);
            let to =
                to.filter(|&id| Some(id) != except && core.member_on(id).is_some() == is_player);
            cx.send(to, || match (changed, Box::new(self.state(is_player, now))) {
                (Changed::Match, state) => {
                    ServerMessage::NewMatch { snapshot: Box::new(core.snapshot()), state }
                }
                (_, state) => ServerMessage::State(state),
            });
        }
    }

    /// Tells the others of a client that has just come in, and gives what it is told itself.
    pub(crate) fn welcome(&mut self, id: ConnectionId, cx: &mut Context) -> Response {
        self.publish(Some(id), cx);
        let member = self.core.member_on(id).map(|index| &self.core.members[index]);
        Response::Entered(Box::new(Entered {
            code: self.core.code,
            seats: member.map_or_else(Vec::new, |member| member.seats.to_vec()),
            token: member.map(|member| member.token),
            snapshot: self.core.snapshot(),
            state: self.state(member.is_some(), cx.now),
        }))
    }
}
