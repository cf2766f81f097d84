//! A player who holds one seat of several. They run ahead of the server's clock by just enough
//! for their inputs to arrive in time.

use std::time::Duration;

use arcade_games::SeatId;
use arcade_protocol::{Command, Occasion, Shown, Stage, Tick};

use super::mirror::{Change, Mirror, Outgoing};
use crate::session::clock::Clock;

/// The clock's own margin covers this much of the wait for a frame.
const USUAL_FRAME_LAG_SECONDS: f64 = 0.017;
/// A longer wait is a freeze, which is no reason to run further ahead.
const MAX_FRAME_LAG_SECONDS: f64 = 0.07;
/// What is left of the remembered lag after each tick.
const FRAME_LAG_DECAY: f64 = 0.998;
/// How often a co-op game's room is told what has been shown.
const REPORTS_PER_SECOND: u16 = 30;

#[derive(Default)]
pub(super) struct RealTime {
    /// Whether the player has asked for a pause. The game stops only once the server says so.
    is_pausing: bool,
    /// The last tick that the server was told is complete.
    reported: Tick,
    /// The tick of the last [`Shown`].
    reported_shown: Tick,
    last_advance: Duration,
    /// The most seconds by which recent ticks have shown late, waiting for a frame.
    frame_lag: f64,
}

impl RealTime {
    pub(super) fn follow(
        &mut self,
        change: Change,
        mirror: &mut Mirror,
        clock: &Clock,
        now: Duration,
    ) {
        if change >= Change::Epoch {
            mirror.sync(now, |at| clock.send_by(at, now));
            (self.reported, self.reported_shown) =
                (mirror.prediction.shown(), mirror.prediction.shown());
            if mirror.pacer.is_some() {
                mirror.release_keys();
            }
        }
        // A new match or a rejoin ends the player's pause. The resume cancels one that crossed it.
        if change >= Change::Resync {
            self.command(Command::Resume, mirror);
        }
    }

    pub(super) fn advance(&mut self, mirror: &mut Mirror, clock: &Clock, now: Duration) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.last_advance, now));
        let Some(pacer) = &mut mirror.pacer else { return };
        if mirror.state.occasion == Occasion::Lockstep {
            return Self::answer_step(mirror);
        }
        if let Stage::Playing { at, .. } = mirror.state.stage
            && let Some(at) = clock.send_by(at, now)
        {
            // An input can still join a tick until the frame that shows it, so slow frames need
            // a longer lead.
            let slow_frames = (self.frame_lag - USUAL_FRAME_LAG_SECONDS).max(0.0);
            pacer.slew(at - slow_frames, elapsed, now);
        }
        let pacer = *pacer;
        while mirror.is_tick_due(now) {
            let lag = pacer.overdue(mirror.prediction.shown() + 1, now);
            self.frame_lag *= FRAME_LAG_DECAY;
            if lag <= MAX_FRAME_LAG_SECONDS {
                self.frame_lag = self.frame_lag.max(lag);
            }
            mirror.show_next();
        }
    }

    /// In lockstep: answers the last step at once, with the computer players' keys for the next.
    fn answer_step(mirror: &mut Mirror) {
        let (tick, game) = mirror.prediction.confirmed();
        let has_stepped = matches!(mirror.state.stage, Stage::Playing { from, .. } if tick > from);
        // The first step can come with the seat, before there is anybody to answer it.
        let can_answer = has_stepped && !mirror.agents.is_empty();
        if can_answer && mirror.prediction.shown() == tick && game.placings().is_none() {
            mirror.show_next();
            let inputs = mirror.prediction.take_unsent(tick + 1);
            mirror.send_inputs(inputs, tick + 1);
        }
    }

    pub(super) fn command(&mut self, command: Command, mirror: &mut Mirror) {
        if let Command::Pause | Command::Resume = command {
            let pauses = command == Command::Pause;
            if std::mem::replace(&mut self.is_pausing, pauses) == pauses {
                return;
            }
        }
        self.report(mirror);
        mirror.send_command(command);
    }

    /// Sends every unsent input, whether or not its tick has been shown. The server waits for more
    /// before it lets a player crash, so one who is shown a crash says that there are none.
    pub(super) fn report(&mut self, mirror: &mut Mirror) {
        let inputs = mirror.prediction.take_unsent(Tick(u32::MAX));
        let (shown, prediction) = (mirror.prediction.shown(), &mirror.prediction);
        let is_doomed = |&seat: &SeatId| {
            prediction.confirmed().1.is_alive(seat) && !prediction.current.is_alive(seat)
        };
        if !inputs.is_empty() || (shown > self.reported && mirror.seats.iter().any(is_doomed)) {
            self.reported = shown;
            mirror.send_inputs(inputs, shown);
        }
        let is_due = shown.since(self.reported_shown)
            >= (mirror.spec.ticks_per_second / REPORTS_PER_SECOND).into();
        if mirror.spec.is_coop && is_due && mirror.state.occasion != Occasion::Lockstep {
            self.reported_shown = shown;
            let (epoch, confirmed) = (mirror.state.epoch, mirror.prediction.confirmed().0);
            mirror.outgoing.push(Outgoing::Shown(Shown { epoch, tick: shown, confirmed }));
        }
    }
}
