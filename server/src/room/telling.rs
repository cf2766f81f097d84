//! What a room tells its clients.

use std::time::Duration;

use arcade_games::KeyEvent;
use arcade_protocol::{Echo, Ending, LiveMatch, Phase, Round, ServerMessage, ServerTime, Status};

use super::{Context, Kind, Line, Room, Stage};
use crate::output::Outbox;

const SNAPSHOT_SECONDS: u32 = 5;

impl Room {
    pub(super) fn lines(&self) -> impl Iterator<Item = Line> {
        self.members.iter().filter_map(|member| member.line).chain(self.spectators.iter().copied())
    }

    /// The room's entry in the list of live matches: quick duels, and runs for a table.
    pub(crate) fn listing(&self, now: Duration) -> Option<LiveMatch> {
        let is_public = self.kind == Kind::Quick || self.is_ranked();
        let is_attended = self.members.iter().any(|member| member.line.is_some());
        (is_public && is_attended && self.is_under_way()).then(|| LiveMatch {
            code: self.code,
            game: self.setup().rules().0.to_owned(),
            players: self.members.iter().map(|member| member.player(now)).collect(),
            seconds: self.tick().0 / u32::from(self.terms().ticks_per_second),
            spectators: self.spectators.len() as u32,
        })
    }

    pub(super) fn welcome(&self, line: Line, out: &mut Outbox) {
        let index = self.member_on(line.id);
        let seats = index.map_or_else(Vec::new, |index| self.seats_of(index).to_vec());
        let token = index.map(|index| self.members[index].token);
        out.send(line.id, ServerMessage::Seated { code: self.code, seats, token });
        self.tell_round(line, out);
    }

    pub(super) fn tell_round(&self, line: Line, out: &mut Outbox) {
        let (replay, tick) = (self.recording.replay(), self.tick());
        let round = Round {
            number: self.round,
            setup: replay.setup().clone(),
            tick,
            game: self.recording.game().clone(),
            luck: (1..=self.horizon()).map(|ahead| replay.luck(tick + ahead)).collect(),
        };
        out.send(line.id, ServerMessage::Round(Box::new(round)));
    }

    pub(super) fn tell_status(&self, cx: &mut Context) {
        self.lines().for_each(|line| self.tell_status_to(line, cx));
    }

    pub(super) fn tell_status_to(&self, line: Line, cx: &mut Context) {
        let status = Status {
            epoch: self.epoch,
            phase: self.phase(self.member_on(line.id).is_some(), cx.now),
            players: self.members.iter().map(|member| member.player(cx.now)).collect(),
            ranked: self.is_ranked(),
        };
        cx.out.send(line.id, ServerMessage::Status(Box::new(status)));
    }

    fn phase(&self, is_player: bool, now: Duration) -> Phase {
        let (replay, game) = (self.recording.replay(), self.recording.game());
        match (self.stage, replay.end().zip(replay.outcome(game))) {
            (Stage::Waiting, _) => Phase::Waiting,
            (Stage::Playing, _) => Phase::Playing {
                from: self.schedule.from,
                at: ServerTime::at(self.schedule.at),
                countdown_ms: self.schedule.at.saturating_sub(now).as_millis() as u32,
            },
            (Stage::Over(run), Some((end, outcome))) => Phase::Over(Ending {
                outcome,
                end,
                record: game.record(),
                tally: self.tally,
                run: run.filter(|_| is_player),
            }),
            _ => Phase::Paused,
        }
    }

    /// Tells everyone of the tick just played.
    pub(super) fn tell_step(&mut self, keys: &[KeyEvent], cx: &mut Context) {
        let (tick, rate) = (self.tick(), self.schedule.rate);
        let luck = self.recording.replay().luck(tick + self.horizon());
        let snapshot_is_due = tick.0.is_multiple_of(SNAPSHOT_SECONDS * rate);
        let players = self.members.iter_mut().filter_map(|m| Some((m.line?, m.probe.take())));
        for (line, probe) in players.chain(self.spectators.iter().map(|&line| (line, None))) {
            if line.has_rules {
                let echo = probe.map(|(probe, arrived)| Echo {
                    probe,
                    arrived: ServerTime::at(arrived),
                    held_ms: cx
                        .now
                        .saturating_sub(arrived)
                        .as_millis()
                        .try_into()
                        .unwrap_or(u8::MAX),
                });
                cx.out.send(line.id, ServerMessage::Step { keys: keys.to_vec(), luck, echo });
            }
            if snapshot_is_due || !line.has_rules {
                let game = Box::new(self.recording.game().clone());
                cx.out.send(line.id, ServerMessage::Snapshot { tick, game });
            }
        }
    }
}
