//! How play feels over a given line: the figures of the `netplay` benchmark.

use std::time::Duration;

use arcade_games::snake::{self, Mode};
use arcade_games::{Agent, Cell, Direction, Game, Input, SeatId, Setup, party};
use arcade_protocol::v2::LobbyCall;
use arcade_protocol::{Command, Entry, Replay, Tick};

use crate::world::{FRAME, Quality, Who, World, ms, pilot, secs, snake, up_to};

/// The players' clocks run this much fast and slow, in turn.
const DRIFT: f64 = 100e-6;

#[derive(Debug, Default)]
pub(crate) struct Matches {
    pub(crate) matches: u32,
    pub(crate) turns: u32,
    /// Turns that the server applied on the tick and the cell where the player saw them.
    pub(crate) on_cell: u32,
    pub(crate) desyncs: u32,
    /// From each key to the first frame that shows the snake turned, shortest first.
    pub(crate) key_to_picture: Vec<Duration>,
}

impl Matches {
    pub(crate) fn on_cell_fraction(&self) -> f64 {
        f64::from(self.on_cell) / f64::from(self.turns)
    }

    pub(crate) fn mean_key_to_picture(&self) -> Duration {
        self.key_to_picture.iter().sum::<Duration>() / self.key_to_picture.len() as u32
    }
}

/// A player who decides as a tick shows, and presses the keys at a random moment of that tick.
struct Player {
    who: Who,
    seat: SeatId,
    mind: Box<dyn Agent>,
    decided: Tick,
    intent: Option<(Duration, Vec<Input>)>,
    unseen: Option<(Duration, Direction)>,
    /// For each turn of this round: the tick that showed it, and the cell that the snake turned on.
    turns: Vec<(Tick, Cell)>,
}

/// The head and the heading of a snake that is in play.
fn snake_of(game: &Game, seat: SeatId) -> Option<(Cell, Direction)> {
    match game {
        Game::Snake(game) => {
            let snake = &game.snakes[seat.index()];
            (!snake.crashed).then(|| (snake.head(), snake.heading))
        }
        Game::Party(game) => {
            let snake =
                game.snake(seat).filter(|snake| snake.is_alive() && game.ended.is_none())?;
            Some((snake.head(), snake.heading))
        }
        _ => panic!("only snakes turn"),
    }
}

impl Player {
    fn look(&mut self, world: &mut World, figures: &mut Matches) {
        let now = world.now;
        let moment = now
            + up_to(&mut world.dice, secs(1) / u32::from(snake::Speed::Normal.steps_per_second()));
        let (tick, game) = world.play(self.who).shown();
        let heading = snake_of(game, self.seat).map(|it| it.1);
        self.unseen.take_if(|_| heading.is_none());
        if let Some((pressed, _)) = self.unseen.take_if(|(_, way)| Some(*way) == heading) {
            figures.key_to_picture.push(now - pressed);
        }
        if std::mem::replace(&mut self.decided, tick) < tick && self.intent.is_none() {
            let inputs = self.mind.inputs(game, self.seat);
            self.intent = (!inputs.is_empty()).then_some((moment, inputs));
        }
    }

    fn press_if_due(&mut self, world: &mut World) {
        let now = world.now;
        let Some((_, inputs)) = self.intent.take_if(|(at, _)| *at <= now) else { return };
        let play = world.play(self.who);
        let (tick, game) = play.shown();
        let Some((head, _)) = snake_of(game, self.seat).filter(|_| play.is_running()) else {
            return;
        };
        for input in inputs {
            if let Some(way) = Direction::of_key(input.key) {
                self.turns.push((tick + 1, head));
                self.unseen = Some((now, way));
            }
            play.input(input);
        }
    }

    /// Compares the round's turns with those of the server's replay.
    fn settle(&mut self, replay: &Replay, figures: &mut Matches) {
        let (mut game, mut applied, mut heads) = (replay.start(), Vec::new(), Vec::new());
        for tick in (1..=replay.ticks().0).map(Tick) {
            let inputs = replay.inputs(tick);
            let is_turn = |it: &&Input| it.seat == self.seat && Direction::of_key(it.key).is_some();
            applied.extend(inputs.iter().filter(is_turn).map(|_| tick));
            heads.push(snake_of(&game, self.seat).map(|it| it.0));
            game.advance(&inputs, replay.luck(tick), &mut |_| {});
        }
        for (index, (tick, shown)) in self.turns.drain(..).enumerate() {
            // A key for a tick at which the snake had crashed, or its round was over, was no turn.
            let Some(&Some(head)) = heads.get(tick.0 as usize - 1) else { continue };
            figures.turns += 1;
            figures.on_cell += u32::from(applied.get(index) == Some(&tick) && head == shown);
        }
        (self.intent, self.unseen) = (None, None);
    }
}

/// Plays duels, or parties of so many `players`, until they hold `turns` turns. Everybody is on a
/// line of this quality, and draws once every `frame`.
pub(crate) fn matches(
    seed: u64,
    players: Option<usize>,
    quality: Quality,
    frame: Duration,
    turns: u32,
) -> Matches {
    let (setup, length) = match players {
        None => (snake(Mode::Dual), secs(60)),
        Some(_) => (Setup::Party(party::Setup::default()), secs(240)),
    };
    let mut world = World::new(seed, |config| config.limits.match_length = length);
    let (mut entry, mut figures) = (Entry::Host(setup.clone()), Matches::default());
    let enter = |(seat, drift): (SeatId, f64)| {
        let (who, mind) = (world.add(quality), pilot(&setup, &mut world.dice));
        (world.client(who).clock_rate, world.client(who).frame) = (1.0 + drift, frame);
        entry = Entry::Join(world.enter(who, entry.clone()));
        Player { who, seat, mind, decided: Tick(0), intent: None, unseen: None, turns: Vec::new() }
    };
    let seats = SeatId::all().take(players.unwrap_or(2));
    let mut all: Vec<Player> = seats.zip([DRIFT, -DRIFT].into_iter().cycle()).map(enter).collect();
    let host = all[0].who;
    while figures.turns < turns {
        let round = world.play(host).round();
        if players.is_some() {
            world.play(host).call_lobby(LobbyCall::StartAll);
        } else if figures.matches > 0 {
            all.iter().for_each(|player| world.play(player.who).command(Command::Restart));
        }
        for player in all.iter().filter(|_| players.is_some() || figures.matches > 0) {
            world.until(player.who, |play| play.round() > round);
        }
        while all.iter().any(|player| world.play(player.who).result().is_none()) {
            let next_key = all.iter().filter_map(|player| Some(player.intent.as_ref()?.0)).min();
            let drawn = world.frame_before(next_key.unwrap_or(Duration::MAX));
            for player in &mut all {
                if drawn == Some(player.who) {
                    player.look(&mut world, &mut figures);
                }
                player.press_if_due(&mut world);
            }
        }
        let replay = world.replay(host).unwrap();
        figures.matches += 1;
        for player in &mut all {
            player.settle(&replay, &mut figures);
            figures.desyncs += world.play(player.who).desyncs();
        }
    }
    figures.key_to_picture.sort_unstable();
    figures
}

#[derive(Debug, Default)]
pub(crate) struct Solo {
    pub(crate) ticks: u32,
    /// Ticks that showed more than a frame later than one period after the tick before.
    pub(crate) stutters: u32,
    pub(crate) corrections: u32,
}

/// Lets a computer player play `setup` for `time`, in as many rounds as that takes.
pub(crate) fn solo(seed: u64, quality: Quality, setup: Setup, time: Duration) -> Solo {
    let mut world = World::new(seed, |_| {});
    let (who, mut figures) = (world.add(quality), Solo::default());
    world.enter(who, Entry::Start(setup));
    world.autopilot(who);
    let rate = u32::from(world.play(who).terms().ticks_per_second);
    let longest_gap = secs(1) / rate + FRAME + ms(1);
    let (mut last, mut changed) = (Tick(0), world.now);
    while figures.ticks < time.as_secs() as u32 * rate {
        let shown = world.find(|world| {
            let play = world.play(who);
            (play.shown().0 != last || play.ending().is_some()).then_some(play.shown().0)
        });
        if shown > last {
            figures.ticks += shown.since(last);
            figures.stutters += u32::from(last > Tick(0) && world.now - changed > longest_gap);
            (last, changed) = (shown, world.now);
        } else {
            let play = world.play(who);
            figures.corrections += play.corrections();
            play.command(Command::Restart);
            world.until(who, |play| play.ending().is_none());
            last = Tick(0);
        }
    }
    figures.corrections += world.play(who).corrections();
    figures
}
