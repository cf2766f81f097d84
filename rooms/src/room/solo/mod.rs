//! A room whose one client holds every seat. It steps as far as the client's inputs are complete.
//!
//! Real time pays for the steps. A round starts with no time in hand and can save up no more than
//! the horizon, so over any stretch it gains at most that stretch plus the horizon.

mod image;

use std::time::Duration;

use arcade_protocol::limits::{HORIZON_SECONDS, MAX_PACE};
use arcade_protocol::{
    BoardId, CallId, Cause, Command, Day, MatchResult, Occasion, PlayerKey, Refusal, Response,
    Schedule, ServerTime, Stage, Tick, Token,
};

pub(super) use self::image::SoloImage;
use super::input_queue::InputQueue;
use super::member::Presence;
use super::series::Series;
use super::{Course, Lineage, Reply, invalid};
use crate::context::Context;
use crate::write_queue::Waiter;
use crate::{Change, Output, Owner, Run, StoredGame};

/// How long the room waits for a dropped connection before the game is stored as cut off.
const AWAY: Duration = Duration::from_secs(120);
const HORIZON: Duration = Duration::from_secs(HORIZON_SECONDS as u64);

/// A `call` is the save to reply to, until its connection drops.
enum State {
    Playing,
    Paused,
    /// A save waits for ticks that the player has been shown and that are not due yet.
    CatchingUp {
        call: Option<CallId>,
    },
    /// The save is in the write queue.
    Saving {
        call: Option<CallId>,
    },
    Over(Box<MatchResult>),
}

/// Whether the store has the game in a checkpoint.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checkpointed {
    No,
    /// One has been made, and not committed.
    Tried,
    Yes,
}

pub(super) struct Solo {
    state: State,
    lineage: Lineage,
    /// The earliest time of each step.
    schedule: Schedule,
    /// The tick at which this room took the game up.
    first_tick: Tick,
    checkpointed: Checkpointed,
}

impl Solo {
    /// Starts the round that `series` holds.
    pub(super) fn start(series: &mut Series, lineage: Lineage, now: Duration) -> Self {
        series.next_epoch();
        series.members[0].inputs = InputQueue::default();
        let schedule = Schedule { from: series.tick(), at: now, rate: series.rate() };
        let (first_tick, checkpointed) = (series.tick(), Checkpointed::No);
        Self { state: State::Playing, lineage, schedule, first_tick, checkpointed }
    }

    pub(super) fn stage(&self) -> Stage {
        match &self.state {
            // The client counts down by itself.
            State::Playing => Stage::Playing {
                from: self.schedule.from,
                at: ServerTime::at(self.schedule.at),
                countdown_ms: 0,
            },
            State::Over(result) => Stage::Over(*result.clone()),
            _ => Stage::Paused,
        }
    }

    pub(super) fn is_ranked(&self, series: &Series) -> bool {
        series.spec().board.is_some() && !self.lineage.is_practice && owner(series).is_some()
    }

    pub(super) fn occasion(&self) -> Occasion {
        match self.lineage.course {
            Course::Fresh => Occasion::Plain,
            Course::Brought => Occasion::Race,
            Course::Daily { day, .. } => Occasion::Daily(day),
        }
    }

    /// Whether others are still playing for the course that its replay would give away.
    pub(super) fn is_secret(&self, now: Duration) -> bool {
        self.lineage.course.day().is_some() && !self.lineage.course.has_closed(now)
    }

    /// The day whose one try that counts is under way.
    pub(super) fn open_try(&self, series: &Series) -> Option<Day> {
        self.lineage.course.day().filter(|_| self.is_ranked(series) && !series.has_ended())
    }

    /// Whether `player` is playing the game with `token` here.
    pub(super) fn holds(&self, series: &Series, player: PlayerKey, token: Token) -> bool {
        series.members[0].account.key() == Some(player) && self.lineage.token == token
    }

    pub(super) fn token(&self) -> Token {
        self.lineage.token
    }

    pub(super) fn is_saving(&self) -> bool {
        matches!(self.state, State::Saving { .. })
    }

    pub(super) fn takes_inputs(&self) -> bool {
        matches!(self.state, State::Playing)
    }

    /// When the next step may be played, if the client's inputs for it are complete.
    pub(super) fn next_step(&self, series: &Series) -> Option<Duration> {
        let is_ready = series.tick() < series.members[0].inputs.through && !series.has_ended();
        is_ready.then(|| self.schedule.due(series.tick() + 1))
    }

    /// Plays up to `most` of the steps that are due.
    pub(super) fn play(&mut self, series: &mut Series, most: u32, cx: &mut Context) {
        let earliest = cx.now.saturating_sub(HORIZON);
        if self.schedule.due(series.tick()) < earliest {
            self.schedule = Schedule { from: series.tick(), at: earliest, ..self.schedule };
        }
        if !self.lineage.is_practice && self.lineage.course.has_closed(cx.now) {
            self.lineage.is_practice = true;
            series.mark_changed();
        }
        let earns = self.is_ranked(series)
            || (series.spec().has_course && self.occasion() != Occasion::Race);
        for _ in 0..most {
            if self.next_step(series).is_none_or(|due| due > cx.now) {
                break;
            }
            let tick = series.tick() + 1;
            let inputs: Vec<_> = series.members[0].inputs.take_due(tick).collect();
            series.step(&inputs, self.schedule.rate, cx);
            cx.outputs.push(Output::Stepped(None));
            if earns {
                series.award_achievements(cx);
            }
            if let Some(result) = series.conclude() {
                self.finish(series, result, cx);
            }
        }
        series.flush(cx);
        if let (State::CatchingUp { call }, None) = (&self.state, self.next_step(series)) {
            self.state = State::Saving { call: *call };
            self.store_game(series, false, cx);
        }
    }

    /// Plays every step that is due, before something that ends the round.
    pub(super) fn catch_up(&mut self, series: &mut Series, cx: &mut Context) {
        self.play(series, u32::MAX, cx);
    }

    fn finish(&mut self, series: &Series, mut result: MatchResult, cx: &mut Context) {
        self.reply_to_save(series, invalid("The game ended before it could be saved.").into(), cx);
        let counts = self.is_ranked(series) && series.recording.game().qualifies();
        match owner(series).zip(series.spec().board).filter(|_| counts) {
            Some((owner, board)) => {
                let (token, file) = (self.lineage.token, series.recording.replay().to_bytes());
                let board = BoardId { layout: board, daily: self.lineage.course.day() };
                let (board, record) = (board.to_string(), result.record.clone());
                let run = Change::Run(Run { token, board, record, file });
                cx.store(series.members[0].peer, owner.clone(), run, Waiter::Nobody);
                (result.run, self.lineage.stored_for) = (Some(token), None);
            }
            None => self.discard(series, cx),
        }
        self.state = State::Over(Box::new(result));
    }

    pub(super) fn command(
        &mut self,
        series: &mut Series,
        call: CallId,
        command: Command,
        cx: &mut Context,
    ) -> Reply {
        match (command, &mut self.state) {
            (Command::Pause | Command::Resume, state @ (State::Playing | State::Paused)) => {
                *state = if command == Command::Pause { State::Paused } else { State::Playing };
                series.mark_changed();
            }
            (Command::Pace(pace), _) => self.set_pace(series, pace, cx.now)?,
            (
                Command::Save,
                State::CatchingUp { call: waiting @ None } | State::Saving { call: waiting @ None },
            ) => {
                *waiting = Some(call);
                return Ok(None);
            }
            (_, State::CatchingUp { .. } | State::Saving { .. }) => {}
            (Command::Save, State::Playing | State::Paused)
                if series.spec().saves && owner(series).is_some() =>
            {
                self.state = State::CatchingUp { call: Some(call) };
                self.catch_up(series, cx);
                return Ok(None);
            }
            (Command::Save, _) => return super::cannot_save(),
            (Command::Restart, _) => self.restart(series, cx)?,
            _ => {}
        }
        Ok(Some(Response::Done))
    }

    fn set_pace(&mut self, series: &Series, pace: u8, now: Duration) -> Result<(), Refusal> {
        if !series.spec().demo || !(1..=MAX_PACE).contains(&pace) {
            return super::cannot_change_pace();
        }
        let rate = series.rate() * u32::from(pace);
        self.schedule = Schedule { from: series.tick(), at: now, rate };
        Ok(())
    }

    fn restart(&mut self, series: &mut Series, cx: &mut Context) -> Result<(), Refusal> {
        self.catch_up(series, cx);
        let member = &series.members[0];
        cx.admit_game(member.peer, &member.account, series.spec().board.is_some())?;
        self.abandon(series, cx);
        let (lineage, secret) = match self.lineage.course {
            Course::Fresh => (Lineage::new(cx), cx.entropy.draw()),
            same => (Lineage::new(cx).practising(same), series.recording.replay().course()),
        };
        series.next_round(series.setup().clone(), secret);
        *self = Self::start(series, lineage, cx.now);
        Ok(())
    }

    /// Throws the game away. The one try at a daily counts as it stands, and a stored game that has
    /// not moved goes back.
    fn abandon(&mut self, series: &mut Series, cx: &mut Context) {
        if self.open_try(series).is_some() {
            series.recording.finish(Cause::TimeUp);
            series.conclude().into_iter().for_each(|result| self.finish(series, result, cx));
        } else if self.lineage.stored_for.is_some() && series.tick() == self.first_tick {
            self.store_game(series, true, cx);
        } else {
            self.discard(series, cx);
        }
    }

    /// The save is committed.
    pub(super) fn saved(&mut self, series: &mut Series, cx: &mut Context) {
        if !matches!(self.state, State::Saving { .. }) {
            return;
        }
        if !self.reply_to_save(series, Response::Saved, cx) {
            let why = Refusal::RoomClosed("The game was saved. LOAD continues it.".into());
            cx.refuse(series.members[0].connection(), why);
        }
        series.members[0].presence = Presence::Left;
        series.mark_changed();
    }

    /// The store has failed. True if the player was told, and has the game back to try again.
    pub(super) fn save_failed(&mut self, series: &Series, why: &Refusal, cx: &mut Context) -> bool {
        let is_told = self.reply_to_save(series, Response::Refused(why.clone()), cx);
        if is_told {
            self.state = State::Paused;
        }
        is_told
    }

    fn take_save_call(&mut self) -> Option<CallId> {
        match &mut self.state {
            State::CatchingUp { call } | State::Saving { call } => call.take(),
            _ => None,
        }
    }

    fn reply_to_save(&mut self, series: &Series, response: Response, cx: &mut Context) -> bool {
        let waiting = series.members[0].connection().zip(self.take_save_call());
        waiting.map(|(to, call)| cx.reply(to, call, response)).is_some()
    }

    pub(super) fn disconnect(&mut self, series: &mut Series, now: Duration) {
        self.take_save_call();
        series.members[0].presence = Presence::Away { until: now + AWAY };
    }

    /// The player is on a new connection, and will send again all that has not been played.
    pub(super) fn reconnect(&mut self) {
        self.take_save_call();
        if matches!(self.state, State::CatchingUp { .. }) {
            self.state = State::Paused;
        }
    }

    /// The player goes for good. With `keep`, a game in progress is stored as cut off. A save that
    /// was asked for is made either way.
    pub(super) fn leave(&mut self, series: &mut Series, keep: bool, cx: &mut Context) {
        self.catch_up(series, cx);
        self.reply_to_save(series, Response::Done, cx);
        match self.state {
            State::CatchingUp { .. } => self.store_game(series, false, cx),
            State::Playing | State::Paused if !keep => self.abandon(series, cx),
            State::Playing | State::Paused if self.is_worth_keeping(series) => {
                self.store_game(series, true, cx)
            }
            _ => {}
        }
        series.members[0].presence = Presence::Left;
    }

    fn is_worth_keeping(&self, series: &Series) -> bool {
        let spec = series.spec();
        let has_begun = series.tick().0 > 0
            || self.open_try(series).is_some()
            || self.lineage.stored_for.is_some();
        spec.seats == 1 && !spec.demo && has_begun && self.occasion() != Occasion::Race
    }

    fn store_game(&self, series: &Series, cut_off: bool, cx: &mut Context) {
        let Some(owner) = owner(series).or(self.lineage.stored_for.as_ref()) else { return };
        let replay = series.recording.replay();
        let game = Change::Game(StoredGame {
            token: self.lineage.token,
            cut_off,
            ranked: self.is_ranked(series),
            rules: replay.setup().rules().0.to_owned(),
            daily: self.lineage.course.day(),
            record: series.recording.game().record(),
            file: replay.to_bytes(),
        });
        let waiter = if cut_off { Waiter::Nobody } else { Waiter::Room(series.code) };
        cx.store(series.members[0].peer, owner.clone(), game, waiter);
    }

    /// Deletes the cut-off copy of a game that will not go on.
    fn discard(&mut self, series: &Series, cx: &mut Context) {
        if let Some(owner) = self.lineage.stored_for.take() {
            let discard = Change::Discard { token: self.lineage.token };
            cx.store(series.members[0].peer, owner, discard, Waiter::Nobody);
        }
    }
}

/// The key under which the game is saved and ranked.
fn owner(series: &Series) -> Option<&Owner> {
    series.members[0].account.person()
}
