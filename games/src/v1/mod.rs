//! Release 1's types for one or two seats, and their conversions to and from the general ones.
//!
//! The three classic games are frozen in these types. Everything else uses the general ones.

mod input;
mod rules;

pub use self::input::{KeyEvent, Seat};
pub use self::rules::{Outcome, Pilot, Rules, Terms};
use crate::{
    Achievement, Agent, Board, Cue, Feat, Game, Input, Luck, Placings, Record, SeatId, Setup,
    SetupError, Spec,
};

impl From<Seat> for SeatId {
    fn from(seat: Seat) -> Self {
        match seat {
            Seat::First => Self::FIRST,
            Seat::Second => Self::SECOND,
        }
    }
}

impl SeatId {
    /// `None` beyond the second seat.
    pub fn to_v1(self) -> Option<Seat> {
        Seat::ALL.get(self.index()).copied()
    }
}

impl From<KeyEvent> for Input {
    fn from(KeyEvent { seat, key, down }: KeyEvent) -> Self {
        Self { seat: seat.into(), key, down }
    }
}

impl Input {
    /// `None` beyond the second seat, and for a room's keys.
    pub fn to_v1(self) -> Option<KeyEvent> {
        let seat = self.seat.to_v1().filter(|_| !self.key.is_rooms())?;
        Some(KeyEvent { seat, key: self.key, down: self.down })
    }
}

impl Placings {
    /// A win of a seat beyond the second becomes a draw.
    pub fn to_v1(&self) -> Outcome {
        match self.winner().and_then(SeatId::to_v1) {
            Some(seat) => Outcome::Won(seat),
            None if self.seats() == 1 => Outcome::Lost,
            None => Outcome::Draw,
        }
    }
}

impl Spec {
    /// Leaves out the seats beyond the second.
    pub fn to_v1(self) -> Terms {
        let Self {
            seats, ticks_per_second, countdown_seconds, held_keys, saves, demo, board, ..
        } = self;
        let seats = &Seat::ALL[..seats.min(Seat::ALL.len())];
        Terms { seats, ticks_per_second, countdown_seconds, held_keys, saves, demo, board }
    }
}

impl Setup {
    /// See [`Rules::terms`].
    pub fn terms(&self) -> Result<Terms, SetupError> {
        self.spec().map(Spec::to_v1)
    }
}

impl Game {
    /// See [`Rules::step`].
    pub fn step(&mut self, keys: &[KeyEvent], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        self.advance(&keys.iter().map(|&key| key.into()).collect::<Vec<_>>(), luck, cue);
    }

    /// See [`Rules::outcome`].
    pub fn outcome(&self) -> Option<Outcome> {
        self.placings().as_ref().map(Placings::to_v1)
    }

    /// Calls `each` with every achievement that this state earns `seat`.
    pub fn earned(&self, seat: Seat, each: &mut dyn FnMut(&'static Achievement)) {
        self.earned_by(seat.into(), each);
    }
}

/// Makes each classic game a [`Simulation`](crate::Simulation), given its number of seats, and
/// which of them are alive and safe.
macro_rules! simulations {
    ($($game:ty: $seats:expr, $is_alive:expr, $is_safe:expr;)+) => {$(
        impl crate::Simulation for $game {
            const NAME: &'static str = <Self as Rules>::NAME;
            const VERSION: u16 = <Self as Rules>::VERSION;
            const BOARDS: &'static [Board] = <Self as Rules>::BOARDS;
            const FEATS: &'static [Feat<Self>] = <Self as Rules>::FEATS;

            type Setup = <Self as Rules>::Setup;
            type Cue = <Self as Rules>::Cue;

            fn spec(setup: &Self::Setup) -> Result<Spec, SetupError> {
                Self::terms(setup).map(spec)
            }

            fn start(setup: &Self::Setup, luck: Luck) -> Self {
                Rules::start(setup, luck)
            }

            fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Self::Cue)) {
                let keys: Vec<_> = inputs.iter().filter_map(|input| input.to_v1()).collect();
                self.step(&keys, luck, cue);
            }

            fn placings(&self) -> Option<Placings> {
                self.outcome().map(|outcome| placings(outcome, $seats(self)))
            }

            fn is_alive(&self, seat: SeatId) -> bool {
                $is_alive(self, seat.index())
            }

            fn is_safe(&self, seat: SeatId, inputs: &[Input]) -> bool {
                $is_safe(self, seat, inputs)
            }

            fn record(&self) -> Record {
                Rules::record(self)
            }

            fn qualifies(&self) -> bool {
                Rules::qualifies(self)
            }

            fn is_sound(&self) -> bool {
                Rules::is_sound(self)
            }
        }
    )+};
}

simulations! {
    crate::snake::Game: |game: &Self| game.snakes.len(),
        |game: &Self, seat: usize| game.snakes.get(seat).is_some_and(|snake| !snake.crashed),
        crate::snake::is_safe;
    crate::trek::Game: |_| 1, |_, _| true, |_, _, _| true;
    crate::nightmare::Game: |_| 1, |_, _| true, |_, _, _| true;
}

fn spec(terms: Terms) -> Spec {
    let Terms { seats, ticks_per_second, countdown_seconds, held_keys, saves, demo, board } = terms;
    let (seats, has_lobby, has_course) = (seats.len(), false, false);
    Spec {
        seats,
        ticks_per_second,
        countdown_seconds,
        held_keys,
        saves,
        demo,
        has_lobby,
        has_course,
        board,
    }
}

fn placings(outcome: Outcome, seats: usize) -> Placings {
    match seats {
        1 => Placings::solo(matches!(outcome, Outcome::Won(_))),
        _ => Placings::by_merit(Seat::ALL.map(|seat| outcome == Outcome::Won(seat))),
    }
}

impl<P: Pilot + ?Sized> Agent for P {
    fn inputs(&mut self, game: &Game, seat: SeatId) -> Vec<Input> {
        let keys = seat.to_v1().map(|seat| self.keys(game, seat));
        keys.into_iter().flatten().map(Input::from).collect()
    }
}

impl Agent for Box<dyn Pilot> {
    fn inputs(&mut self, game: &Game, seat: SeatId) -> Vec<Input> {
        self.as_mut().inputs(game, seat)
    }
}
