//! A room: one match after another between the same players. It takes messages and the time, and
//! does no I/O.
//!
//! A room with one client waits for it: it steps as far as the client's keys are complete, and
//! never ahead of real time. A room with two runs on the server's clock.

mod commands;
mod member;
mod presence;
mod stepping;
mod telling;

use std::time::Duration;

use arcade_games::{Outcome, Setup, Terms};
use arcade_protocol::{Recording, RoomCode, Schedule, Secret, Tick, Token};

use self::member::Member;
pub(crate) use self::member::{Line, Visitor};
use crate::errand::{Deposit, Run, Unfinished};
use crate::output::Outbox;

/// Duels start on multiples of this, so that many rooms step on one wake-up of the server.
const CLOCK_GRID_MS: u64 = 20;

/// How a room was opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// One client holds every seat.
    Solo,
    /// An unlisted duel.
    Hosted,
    /// A public duel.
    Quick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Waiting,
    Playing,
    Paused,
    /// The save is on its way to the store.
    Saving,
    /// With the token of the run, if it is ranked.
    Over(Option<Token>),
    Closed,
}

/// What a room needs from outside for one call.
pub(crate) struct Context<'a> {
    pub(crate) now: Duration,
    pub(crate) out: &'a mut Outbox,
    pub(crate) entropy: &'a mut Secret,
    pub(crate) match_length: Duration,
}

pub(crate) struct Room {
    code: RoomCode,
    kind: Kind,
    stage: Stage,
    recording: Recording,
    schedule: Schedule,
    round: u32,
    epoch: u8,
    /// Whether this round continues a save that has been continued before.
    practice: bool,
    tally: [u32; 2],
    /// In a duel, one for each seat.
    members: Vec<Member>,
    spectators: Vec<Line>,
}

impl Room {
    /// An empty room, which starts once [`Self::seat`] has filled it.
    pub(crate) fn new(code: RoomCode, kind: Kind, recording: Recording, practice: bool) -> Self {
        Self {
            code,
            kind,
            stage: Stage::Waiting,
            recording,
            schedule: Schedule { from: Tick(0), at: Duration::ZERO, rate: 1 },
            round: 1,
            epoch: 0,
            practice,
            tally: [0; 2],
            members: Vec::with_capacity(2),
            spectators: Vec::new(),
        }
    }

    pub(crate) fn setup(&self) -> &Setup {
        self.recording.replay().setup()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.stage == Stage::Closed
    }

    fn terms(&self) -> Terms {
        self.recording.replay().terms()
    }

    fn tick(&self) -> Tick {
        self.recording.replay().ticks()
    }

    fn is_duel(&self) -> bool {
        self.kind != Kind::Solo
    }

    fn is_under_way(&self) -> bool {
        matches!(self.stage, Stage::Playing | Stage::Paused)
    }

    fn is_ranked(&self) -> bool {
        self.terms().board.is_some() && !self.practice && self.owner().is_some()
    }

    /// The key under which a solo game is saved and ranked.
    fn owner(&self) -> Option<arcade_protocol::PlayerKey> {
        let visitor = &self.members.first().filter(|_| !self.is_duel())?.visitor;
        visitor.key.filter(|_| !visitor.bot)
    }

    fn unfinished(&self) -> Option<Unfinished> {
        let (player, ranked) = (self.owner()?, self.is_ranked());
        Some(Unfinished { player, ranked, recording: self.recording.clone() })
    }

    /// Starts the round that the recording holds.
    fn begin(&mut self, cx: &mut Context) {
        self.members.iter_mut().for_each(|member| member.begin_round(cx.now));
        if let [first, second] = &self.members[..] {
            self.recording.name_players([first, second].map(|m| m.player(cx.now).label()));
        }
        self.run(cx.now);
        self.settle_holds(cx.now);
    }

    /// Starts the clock, in a new epoch.
    fn run(&mut self, now: Duration) {
        let terms = self.terms();
        // A solo client counts down by itself, and the room waits for it anyway.
        let at = if self.is_duel() {
            let at = now + Duration::from_secs(terms.countdown_seconds.into());
            Duration::from_millis((at.as_millis() as u64).next_multiple_of(CLOCK_GRID_MS))
        } else {
            now
        };
        self.schedule = Schedule { from: self.tick(), at, rate: terms.ticks_per_second.into() };
        self.enter_epoch(Stage::Playing);
    }

    fn enter_epoch(&mut self, stage: Stage) {
        self.stage = stage;
        self.epoch = self.epoch.wrapping_add(1);
        let tick = self.tick();
        self.members.iter_mut().for_each(|member| member.forget_keys(tick));
    }

    /// Stops a duel while a player holds it up, and lets it go on when none does.
    fn settle_holds(&mut self, now: Duration) {
        match (self.stage, self.members.iter().any(|member| member.hold_until.is_some())) {
            _ if !self.is_duel() => {}
            (Stage::Playing, true) => self.enter_epoch(Stage::Paused),
            (Stage::Paused, false) => self.run(now),
            _ => {}
        }
    }

    /// Settles a round whose recording has ended.
    fn finish(&mut self, cx: &mut Context) {
        let (replay, game) = (self.recording.replay(), self.recording.game());
        if let Some(Outcome::Won(seat)) = replay.outcome(game) {
            self.tally[seat.index()] += 1;
        }
        let counts = self.is_ranked() && game.qualifies();
        let run = self.owner().zip(self.terms().board).filter(|_| counts).map(|(player, board)| {
            let (token, record) = (cx.entropy.token(), game.record());
            cx.out.errand(Deposit::Run(Run {
                token,
                player,
                board: board.id,
                record,
                replay: replay.clone(),
            }));
            token
        });
        self.stage = Stage::Over(run);
        for member in &mut self.members {
            (member.hold_until, member.wants_restart) = (None, false);
        }
    }
}
