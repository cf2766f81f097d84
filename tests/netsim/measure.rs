//! How play feels over a given line: the figures of the `netplay` benchmark.

use std::time::Duration;

use arcade_games::snake::{self, Mode, Rival, Skill};
use arcade_games::{Cell, Direction, Game, KeyEvent, Pilot, Seat, Setup};
use arcade_protocol::{Command, Entry, Replay, Tick};

use crate::world::{FRAME, Quality, Who, World, ms, secs, snake, up_to};

/// The two players' clocks run this much fast and slow.
const DRIFT: f64 = 100e-6;

#[derive(Debug, Default)]
pub(crate) struct Duels {
    pub(crate) matches: u32,
    pub(crate) turns: u32,
    /// Turns that the server applied on the tick and the cell where the player saw them.
    pub(crate) on_cell: u32,
    pub(crate) desyncs: u32,
    /// From each key to the first frame that shows the snake turned, shortest first.
    pub(crate) key_to_picture: Vec<Duration>,
}

impl Duels {
    pub(crate) fn on_cell_fraction(&self) -> f64 {
        f64::from(self.on_cell) / f64::from(self.turns)
    }

    pub(crate) fn mean_key_to_picture(&self) -> Duration {
        self.key_to_picture.iter().sum::<Duration>() / self.key_to_picture.len() as u32
    }
}

/// A player who decides as a tick shows, and presses the key at a random moment of that tick.
struct Duellist {
    who: Who,
    seat: Seat,
    mind: Rival,
    decided: Tick,
    intent: Option<(Duration, KeyEvent)>,
    unseen: Option<(Duration, Direction)>,
    /// For each key of this round: the tick that showed it, and the cell that the snake turned on.
    turns: Vec<(Tick, Cell)>,
}

fn snake_of(game: &Game, seat: Seat) -> &snake::Snake {
    let Game::Snake(game) = game else { panic!("a duel is a game of Snake") };
    &game.snakes[seat.index()]
}

impl Duellist {
    fn look(&mut self, world: &mut World, figures: &mut Duels) {
        let now = world.now;
        let moment = now
            + up_to(&mut world.dice, secs(1) / u32::from(snake::Speed::Normal.steps_per_second()));
        let (tick, game) = world.play(self.who).shown();
        let heading = snake_of(game, self.seat).heading;
        if let Some((pressed, _)) = self.unseen.take_if(|(_, way)| *way == heading) {
            figures.key_to_picture.push(now - pressed);
        }
        if std::mem::replace(&mut self.decided, tick) < tick && self.intent.is_none() {
            self.intent = self.mind.keys(game, self.seat).first().map(|&key| (moment, key));
        }
    }

    fn press_if_due(&mut self, world: &mut World) {
        let now = world.now;
        let Some((_, key)) = self.intent.take_if(|(at, _)| *at <= now) else { return };
        let play = world.play(self.who);
        let (tick, game) = play.shown();
        let snake = snake_of(game, self.seat);
        if play.is_running() && !snake.crashed {
            self.turns.push((tick + 1, snake.head()));
            self.unseen = Direction::of_key(key.key).map(|way| (now, way));
            play.key(key);
        }
    }

    /// Compares the round's turns with those of the server's replay.
    fn settle(&mut self, replay: &Replay, figures: &mut Duels) {
        let (mut game, mut applied) = (replay.start(), Vec::new());
        for tick in (1..=replay.ticks().0).map(Tick) {
            let keys = replay.keys(tick);
            let own = keys.iter().filter(|key| key.seat == self.seat);
            applied.extend(own.map(|_| (tick, snake_of(&game, self.seat).head())));
            game.step(&keys, replay.luck(tick), &mut |_| {});
        }
        // A key for a tick after the last was no turn.
        self.turns.retain(|(tick, _)| *tick <= replay.ticks());
        figures.turns += self.turns.len() as u32;
        figures.on_cell += self.turns.drain(..).zip(applied).filter(|(a, b)| a == b).count() as u32;
        (self.intent, self.unseen) = (None, None);
    }
}

/// Plays duels, with both players on lines of this quality and drawing once every `frame`, until
/// they have made `turns` turns.
pub(crate) fn duels(seed: u64, quality: Quality, frame: Duration, turns: u32) -> Duels {
    let mut world = World::new(seed, |config| config.limits.match_length = secs(60));
    let mut players = Seat::ALL.map(|seat| Duellist {
        who: world.add(quality),
        seat,
        mind: Rival::new(Skill::Hard, seed),
        decided: Tick(0),
        intent: None,
        unseen: None,
        turns: Vec::new(),
    });
    let [host, guest] = [players[0].who, players[1].who];
    (world.client(host).clock_rate, world.client(guest).clock_rate) = (1.0 + DRIFT, 1.0 - DRIFT);
    (world.client(host).frame, world.client(guest).frame) = (frame, frame);
    let code = world.enter(host, Entry::Host(snake(Mode::Dual)));
    world.enter(guest, Entry::Join(code));
    let mut figures = Duels::default();
    while figures.turns < turns {
        while [host, guest].iter().any(|&who| world.play(who).ending().is_none()) {
            let next_key = players.iter().filter_map(|player| Some(player.intent?.0)).min();
            let drawn = world.frame_before(next_key.unwrap_or(Duration::MAX));
            for player in &mut players {
                if drawn == Some(player.who) {
                    player.look(&mut world, &mut figures);
                }
                player.press_if_due(&mut world);
            }
        }
        let replay = world.replay(host).unwrap();
        figures.matches += 1;
        for player in &mut players {
            player.settle(&replay, &mut figures);
            figures.desyncs += world.play(player.who).desyncs();
            world.play(player.who).command(Command::Restart);
        }
        for who in [host, guest] {
            world.until(who, |play| play.round() > figures.matches);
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
