//! A room whose one client holds every seat. It steps as far as the client's inputs are complete.
//!
//! A game may not run faster than real time. A client that falls behind may catch up by at most the
//! horizon, so in any period it plays no more than that period plus the horizon.

mod checkpoint;
pub(super) mod origin;

use std::time::Duration;

use arcade_games::RoomKind;
use arcade_protocol::limits::HORIZON_SECONDS;
use arcade_protocol::{
    BoardId, CallId, Cause, Command, Day, MatchResult, Occasion, PlayerKey, Refusal, Response,
    Schedule, ServerTime, Stage, Tick, Token,
};

use super::core::RoomCore;
use super::input_queue::InputQueue;
use super::member::Presence;
use super::{CourseSource, GameOrigin, Reply, invalid};
use crate::context::Context;
use crate::writes::Waiter;
use crate::{Change, Output, Owner, Run, StoredGame};

/// How long the room waits for a dropped connection before the game is stored as cut off.
const AWAY_TIMEOUT: Duration = Duration::from_secs(120);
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
    origin: GameOrigin,
    /// The earliest time of each step.
    schedule: Schedule,
    /// The tick at which this room took the game up.
    first_tick: Tick,
    checkpointed: Checkpointed,
}

impl Solo {
    /// Starts the match that `core` holds.
    pub(super) fn start(core: &mut RoomCore, origin: GameOrigin, now: Duration) -> Self {
        core.next_epoch();
        core.members[0].inputs = InputQueue::default();
        let schedule = Schedule { from: core.tick(), at: now, rate: core.rate() };
        let (first_tick, checkpointed) = (core.tick(), Checkpointed::No);
        Self { state: State::Playing, origin, schedule, first_tick, checkpointed }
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

    pub(super) fn is_ranked(&self, core: &RoomCore) -> bool {
        core.spec().board.is_some() && !self.origin.is_practice && owner(core).is_some()
    }

    pub(super) fn occasion(&self) -> Occasion {
        match self.origin.course {
            CourseSource::Random => Occasion::Plain,
            CourseSource::Race => Occasion::Race,
            CourseSource::Daily { day, .. } => Occasion::Daily(day),
        }
    }

    /// Whether it is a daily that is still open, whose course its replay would give away.
    pub(super) fn is_replay_secret(&self, now: Duration) -> bool {
        self.origin.course.day().is_some() && !self.origin.course.has_closed(now)
    }

    /// The day of the daily, if this is the one attempt that counts and it has not ended.
    pub(super) fn open_attempt(&self, core: &RoomCore) -> Option<Day> {
        self.origin.course.day().filter(|_| self.is_ranked(core) && !core.has_ended())
    }

    /// Whether `player` is playing the game with `token` here.
    pub(super) fn holds(&self, core: &RoomCore, player: PlayerKey, token: Token) -> bool {
        core.members[0].account.key() == Some(player) && self.origin.token == token
    }

    pub(super) fn token(&self) -> Token {
        self.origin.token
    }

    pub(super) fn is_saving(&self) -> bool {
        matches!(self.state, State::Saving { .. })
    }

    pub(super) fn takes_inputs(&self) -> bool {
        matches!(self.state, State::Playing)
    }

    /// When the next step may be played, if the client's inputs for it are complete.
    pub(super) fn next_step(&self, core: &RoomCore) -> Option<Duration> {
        let is_ready = core.tick() < core.members[0].inputs.through && !core.has_ended();
        is_ready.then(|| self.schedule.due(core.tick() + 1))
    }

    /// Plays up to `most` of the steps that are due.
    pub(super) fn play(&mut self, core: &mut RoomCore, most: u32, cx: &mut Context) {
        let earliest = cx.now.saturating_sub(HORIZON);
        if self.schedule.due(core.tick()) < earliest {
            self.schedule = Schedule { from: core.tick(), at: earliest, ..self.schedule };
        }
        if !self.origin.is_practice && self.origin.course.has_closed(cx.now) {
            self.origin.is_practice = true;
            core.mark_changed();
        }
        let earns =
            self.is_ranked(core) || (core.spec().has_course && self.occasion() != Occasion::Race);
        for _ in 0..most {
            if self.next_step(core).is_none_or(|due| due > cx.now) {
                break;
            }
            let tick = core.tick() + 1;
            let inputs: Vec<_> = core.members[0].inputs.take_due(tick).collect();
            core.step(&inputs, self.schedule.rate, cx);
            cx.outputs.push(Output::Stepped(None));
            if earns {
                core.award_achievements(cx);
            }
            if let Some(result) = core.conclude() {
                self.finish(core, result, cx);
            }
        }
        core.flush(cx);
        if let (State::CatchingUp { call }, None) = (&self.state, self.next_step(core)) {
            self.state = State::Saving { call: *call };
            self.store_game(core, false, cx);
        }
    }

    /// Plays every step that is due, before something that ends the match.
    pub(super) fn catch_up(&mut self, core: &mut RoomCore, cx: &mut Context) {
        self.play(core, u32::MAX, cx);
    }

    fn finish(&mut self, core: &RoomCore, mut result: MatchResult, cx: &mut Context) {
        self.reply_to_save(core, invalid("The game ended before it could be saved.").into(), cx);
        let counts = self.is_ranked(core) && core.recording.game().qualifies();
        match owner(core).zip(core.spec().board).filter(|_| counts) {
            Some((owner, board)) => {
                let (token, file) = (self.origin.token, core.recording.replay().to_bytes());
                let board = BoardId { layout: board, daily: self.origin.course.day() };
                let (board, record) = (board.to_string(), result.record.clone());
                let run = Change::Run(Run { token, board, record, file });
                cx.store(core.members[0].peer, owner.clone(), run, Waiter::Nobody);
                (result.run, self.origin.stored_for) = (Some(token), None);
            }
            None => self.discard(core, cx),
        }
        self.state = State::Over(Box::new(result));
    }

    pub(super) fn command(
        &mut self,
        core: &mut RoomCore,
        call: CallId,
        command: Command,
        cx: &mut Context,
    ) -> Reply {
        match (command, &mut self.state) {
            (Command::Pause | Command::Resume, state @ (State::Playing | State::Paused)) => {
                *state = if command == Command::Pause { State::Paused } else { State::Playing };
                core.mark_changed();
            }
            (Command::Pace(pace), _) => {
                let rate = core.rate() * u32::from(pace);
                self.schedule = Schedule { from: core.tick(), at: cx.now, rate };
            }
            (
                Command::Save,
                State::CatchingUp { call: waiting @ None } | State::Saving { call: waiting @ None },
            ) => {
                *waiting = Some(call);
                return Ok(None);
            }
            (_, State::CatchingUp { .. } | State::Saving { .. }) => {}
            (Command::Save, _) if owner(core).is_none() => {
                return invalid("Only a person who has signed in with a key can save.");
            }
            (Command::Save, State::Playing | State::Paused) => {
                self.state = State::CatchingUp { call: Some(call) };
                self.catch_up(core, cx);
                return Ok(None);
            }
            (Command::Save, _) => return invalid("The game is over, so there is nothing to save."),
            (Command::Restart, _) => self.restart(core, cx)?,
            _ => {}
        }
        Ok(Some(Response::Done))
    }

    fn restart(&mut self, core: &mut RoomCore, cx: &mut Context) -> Result<(), Refusal> {
        self.catch_up(core, cx);
        let member = &core.members[0];
        cx.admit_game(member.peer, &member.account, core.spec().board.is_some())?;
        self.abandon(core, cx);
        let origin = GameOrigin::new(self.origin.course, cx);
        let secret = match origin.course {
            CourseSource::Random => cx.entropy.draw(),
            _ => core.recording.replay().course(),
        };
        core.next_match(core.setup().clone(), secret);
        *self = Self::start(core, origin, cx.now);
        Ok(())
    }

    /// Throws the game away. The one attempt at a daily counts as it stands, and a stored game that has
    /// not moved goes back.
    fn abandon(&mut self, core: &mut RoomCore, cx: &mut Context) {
        if self.open_attempt(core).is_some() {
            core.recording.finish(Cause::TimeUp);
            core.conclude().into_iter().for_each(|result| self.finish(core, result, cx));
        } else if self.origin.stored_for.is_some() && core.tick() == self.first_tick {
            self.store_game(core, true, cx);
        } else {
            self.discard(core, cx);
        }
    }

    /// The save is committed.
    pub(super) fn saved(&mut self, core: &mut RoomCore, cx: &mut Context) {
        if !self.is_saving() {
            return;
        }
        if !self.reply_to_save(core, Response::Saved, cx) {
            let why = Refusal::RoomClosed("The game was saved. LOAD continues it.".into());
            cx.refuse(core.members[0].connection(), why);
        }
        core.members[0].presence = Presence::Left;
        core.mark_changed();
    }

    /// The store has failed. True if the player was told, and has the game back to try again.
    pub(super) fn save_failed(&mut self, core: &RoomCore, why: &Refusal, cx: &mut Context) -> bool {
        let is_told = self.reply_to_save(core, Response::Refused(why.clone()), cx);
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

    fn reply_to_save(&mut self, core: &RoomCore, response: Response, cx: &mut Context) -> bool {
        let waiting = core.members[0].connection().zip(self.take_save_call());
        waiting.map(|(to, call)| cx.reply(to, call, response)).is_some()
    }

    pub(super) fn disconnect(&mut self, core: &mut RoomCore, now: Duration) {
        self.take_save_call();
        core.members[0].presence = Presence::Away { until: now + AWAY_TIMEOUT };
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
    pub(super) fn leave(&mut self, core: &mut RoomCore, keep: bool, cx: &mut Context) {
        self.catch_up(core, cx);
        self.reply_to_save(core, Response::Done, cx);
        match self.state {
            State::CatchingUp { .. } => self.store_game(core, false, cx),
            State::Playing | State::Paused if !keep => self.abandon(core, cx),
            State::Playing | State::Paused if self.is_worth_keeping(core) => {
                self.store_game(core, true, cx)
            }
            _ => {}
        }
        core.members[0].presence = Presence::Left;
    }

    fn is_worth_keeping(&self, core: &RoomCore) -> bool {
        let spec = core.spec();
        let has_begun = core.tick().0 > 0
            || self.open_attempt(core).is_some()
            || self.origin.stored_for.is_some();
        spec.room == RoomKind::Solo && !spec.demo && has_begun && self.occasion() != Occasion::Race
    }

    fn store_game(&self, core: &RoomCore, cut_off: bool, cx: &mut Context) {
        let Some(owner) = owner(core).or(self.origin.stored_for.as_ref()) else { return };
        let replay = core.recording.replay();
        let game = Change::Game(StoredGame {
            token: self.origin.token,
            cut_off,
            ranked: self.is_ranked(core),
            rules: replay.setup().rules().0.to_owned(),
            daily: self.origin.course.day(),
            record: core.recording.game().record(),
            file: replay.to_bytes(),
        });
        let waiter = if cut_off { Waiter::Nobody } else { Waiter::Save(core.code) };
        cx.store(core.members[0].peer, owner.clone(), game, waiter);
    }

    /// Deletes the cut-off copy of a game that will not go on.
    fn discard(&mut self, core: &RoomCore, cx: &mut Context) {
        if let Some(owner) = self.origin.stored_for.take() {
            let discard = Change::Discard { token: self.origin.token };
            cx.store(core.members[0].peer, owner, discard, Waiter::Nobody);
        }
    }
}

/// The key under which the game is saved and ranked.
fn owner(core: &RoomCore) -> Option<&Owner> {
    core.members[0].account.person()
}
