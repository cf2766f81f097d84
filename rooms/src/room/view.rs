//! What a room's clients, the public and the operator are told of it.

use std::time::Duration;

use arcade_protocol::{
    Entered, LiveMatch, Occasion, Refusal, Response, RoomState, ServerMessage, Stage,
};

use super::image::AFTER_NEWS;
use super::series::Changed;
use super::{Mode, Room};
use crate::context::Context;
use crate::{ConnectionId, RoomSummary};

impl Room {
    /// The room's entry in the list of live matches: quick matches, rated duels, and runs for a
    /// table. A daily is left out, since watching it would spoil it.
    pub(crate) fn listing(&self, now: Duration) -> Option<LiveMatch> {
        let is_under_way = !self.is_waiting() && !self.has_ended();
        let is_listed = match &self.mode {
            Mode::Solo(solo) => self.is_ranked() && solo.occasion() == Occasion::Plain,
            Mode::Duel(duel) => duel.is_listed(),
            Mode::Party(party) => party.is_public,
        };
        (is_listed && is_under_way && self.attendance() > 0).then(|| self.live(now))
    }

    /// Whether its code lets anybody watch. Once strangers could read the code in the list, it opens
    /// only the rounds that are listed too.
    pub(crate) fn admits_spectators(&self) -> bool {
        !matches!(&self.mode, Mode::Duel(duel) if duel.was_listed && !duel.is_listed())
    }

    fn live(&self, now: Duration) -> LiveMatch {
        LiveMatch {
            code: self.series.code,
            game: self.setup().rules().0.to_owned(),
            players: self.state(false, now).players.into_iter().filter(|it| !it.left).collect(),
            seconds: self.series.tick().0 / self.series.rate(),
            spectators: self.spectators() as u32,
        }
    }

    pub(crate) fn summary(&self, now: Duration) -> RoomSummary {
        let kind = match &self.mode {
            Mode::Solo(_) => "solo",
            _ if self.is_fixture() => "tournament",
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
    pub(crate) fn attendance(&self) -> usize {
        self.series.members.iter().filter_map(|member| member.connection()).count()
    }

    /// Whether a connection plays here or watches, if it does either.
    pub(crate) fn is_playing_on(&self, id: ConnectionId) -> Option<bool> {
        let is_here = self.series.recipients().any(|to| to.id == id);
        is_here.then(|| self.series.member_on(id).is_some())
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
        let occasion = match &self.mode {
            Mode::Solo(solo) => solo.occasion(),
            _ if self.is_lockstep() => Occasion::Lockstep,
            Mode::Duel(duel) => duel.occasion(series),
            Mode::Party(_) => Occasion::Plain,
        };
        RoomState { epoch: series.epoch, stage, players, ranked, wins, lobby, occasion }
    }

    /// Tells everyone but `except` what has changed.
    pub(crate) fn publish(&mut self, except: Option<ConnectionId>, cx: &mut Context) {
        let changed = std::mem::take(&mut self.series.changed);
        if changed == Changed::Nothing {
            return;
        }
        self.series.moved_at = cx.now;
        self.series.keep(AFTER_NEWS);
        if !self.admits_spectators() {
            let why = Refusal::RoomClosed("The players have gone on in private.".into());
            cx.refuse(self.series.spectators.drain(..).map(|to| to.id), why);
        }
        self.series.flush(cx);
        let (series, now) = (&self.series, cx.now);
        for is_player in [true, false] {
            let to = series.recipients().filter(|to| to.speaks_v2 || changed > Changed::Wager);
            let to = to.map(|to| to.id);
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
            seats: member.map_or_else(Vec::new, |member| member.seats.to_vec()),
            token: member.map(|member| member.token),
            round: self.series.round(),
            state: self.state(member.is_some(), cx.now),
        }))
    }
}
