//! A computer player with a person's timing, who notes what they see and press.

use std::time::Duration;

use arcade_client::Play;
use arcade_games::{Agent, Cell, Direction, Game, Input, Luck, SeatId, snake};
use arcade_protocol::Tick;

use crate::world::{Who, World, secs, up_to};

/// Decides as a tick shows, and presses the keys at a random moment of that tick.
pub(super) struct Player {
    pub(super) who: Who,
    seat: SeatId,
    mind: Box<dyn Agent>,
    intent: Option<(Duration, Vec<Input>)>,
    unseen: Option<(Duration, Direction)>,
    /// The tick of the last picture, and each seat's head in it.
    picture: (Tick, Vec<Option<Cell>>),
    log: Log,
}

/// One player's side of a match.
#[derive(Default)]
pub(super) struct Log {
    pub(super) keys: Vec<Press>,
    /// By tick, as it first showed: the last confirmed tick, and whether the player was alive.
    pub(super) shown: Vec<(Tick, bool)>,
    /// By tick: when the server's word of it came.
    pub(super) confirmed: Vec<Duration>,
    pub(super) key_to_picture: Vec<Duration>,
    pub(super) opponent_corrections: u32,
    pub(super) desyncs: u32,
}

pub(super) struct Press {
    pub(super) input: Input,
    pub(super) at: Duration,
    /// The tick that showed it, and the cell that the head was on.
    pub(super) place: (Tick, Option<Cell>),
}

/// The head and the heading of a snake, wrecked or not.
fn any_snake(game: &Game, seat: SeatId) -> Option<(Cell, Direction)> {
    match game {
        Game::Snake(game) => game.snakes.get(seat.index()).map(|it| (it.head(), it.heading)),
        Game::Party(game) => game.snake(seat).map(|it| (it.head(), it.heading)),
        _ => panic!("only snakes turn"),
    }
}

/// The same of one that is in play.
pub(super) fn snake_of(game: &Game, seat: SeatId) -> Option<(Cell, Direction)> {
    let is_decided = matches!(game, Game::Party(game) if game.ended.is_some());
    any_snake(game, seat).filter(|_| game.is_alive(seat) && !is_decided)
}

fn heads(game: &Game) -> Vec<Option<Cell>> {
    SeatId::all().map(|seat| any_snake(game, seat).map(|it| it.0)).collect()
}

impl Player {
    pub(super) fn new(who: Who, seat: SeatId, mind: Box<dyn Agent>) -> Self {
        let (intent, unseen, picture, log) = Default::default();
        Self { who, seat, mind, intent, unseen, picture, log }
    }

    pub(super) fn next_key(&self) -> Option<Duration> {
        self.intent.as_ref().map(|(at, _)| *at)
    }

    /// Takes in a new picture.
    pub(super) fn look(&mut self, world: &mut World) {
        let period = secs(1) / u32::from(snake::Speed::Normal.steps_per_second());
        let (now, delay) = (world.now, up_to(&mut world.dice, period));
        let holds_back = world.client(self.who).link.holds_back;
        let play = world.play(self.who);
        self.note_corrections(play);
        let ((tick, game), confirmed) = (play.shown(), play.confirmed().0);
        let heading = snake_of(game, self.seat).map(|it| it.1);
        self.unseen.take_if(|_| heading.is_none());
        if let Some((pressed, _)) = self.unseen.take_if(|(_, way)| Some(*way) == heading) {
            self.log.key_to_picture.push(now - pressed);
        }
        if self.log.shown.len() <= tick.0 as usize {
            self.log.shown.resize(tick.0 as usize + 1, (confirmed, game.is_alive(self.seat)));
            if self.intent.is_none() && tick.0 > 0 {
                let inputs = self.mind.inputs(game, self.seat);
                self.intent = (!inputs.is_empty()).then_some((now + delay, inputs));
            }
        }
        if self.log.confirmed.len() <= confirmed.0 as usize {
            self.log.confirmed.resize(confirmed.0 as usize + 1, now);
            if holds_back {
                self.dodge(world);
            }
        }
    }

    /// Counts the others whose heads are not where the last picture had them.
    fn note_corrections(&mut self, play: &Play) {
        let (tick, game) = play.shown();
        let (last, before) = std::mem::replace(&mut self.picture, (tick, heads(game)));
        let Some(now) = [game, play.previous()].get(tick.since(last) as usize).copied() else {
            return;
        };
        let pairs = SeatId::all().zip(before.into_iter().zip(heads(now)));
        let moved =
            pairs.filter(|(seat, (a, b))| *seat != self.seat && a.zip(*b).is_some() && a != b);
        self.log.opponent_corrections += if tick >= last { moved.count() as u32 } else { 0 };
    }

    /// A cheat's use of grace: once the server's own state shows the crash to come, it turns away.
    fn dodge(&mut self, world: &mut World) {
        let (now, play) = (world.now, world.play(self.who));
        let (tick, game) = play.confirmed();
        let mut next = game.clone();
        next.advance(&[], Luck::default(), &mut |_| {});
        if game.is_alive(self.seat)
            && !next.is_alive(self.seat)
            && !play.shown().1.is_alive(self.seat)
        {
            let place = (tick + 1, snake_of(game, self.seat).map(|it| it.0));
            let inputs = self.mind.inputs(game, self.seat);
            inputs.iter().for_each(|&input| play.input(input));
            world.client(self.who).link.backdates = !inputs.is_empty();
            self.log.keys.extend(inputs.into_iter().map(|input| Press { input, at: now, place }));
        }
    }

    pub(super) fn press_if_due(&mut self, world: &mut World) {
        let now = world.now;
        let Some((_, inputs)) = self.intent.take_if(|(at, _)| *at <= now) else { return };
        let play = world.play(self.who);
        let (tick, game) = play.shown();
        let Some((head, _)) = snake_of(game, self.seat).filter(|_| play.is_running()) else {
            return;
        };
        for input in inputs.into_iter().filter(|input| input.down) {
            self.unseen = Direction::of_key(input.key).map(|way| (now, way)).or(self.unseen);
            self.log.keys.push(Press { input, at: now, place: (tick + 1, Some(head)) });
            play.input(input);
        }
    }

    /// Ends a match.
    pub(super) fn take_log(&mut self, world: &mut World) -> Log {
        (self.intent, self.unseen, self.picture) = Default::default();
        Log { desyncs: world.play(self.who).desyncs(), ..std::mem::take(&mut self.log) }
    }
}
