//! How play feels over a given line: the figures of the `netplay` benchmark.

mod player;
mod review;
pub(crate) mod team;

use std::time::Duration;

use arcade_client::Play;
use arcade_games::snake::Mode;
use arcade_games::{SeatId, Setup, party};
use arcade_protocol::{Command, Entry, LobbyCall, Tick};

use self::player::Player;
pub(crate) use self::review::Tally;
use crate::world::{FRAME, Quality, Who, World, ms, pilot, secs, snake};

/// The players' clocks run this much fast and slow, in turn.
const DRIFT: f64 = 100e-6;
const ASK_AGAIN: Duration = secs(20);

/// Matches to measure.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trial {
    pub(crate) seed: u64,
    /// In a party or a team. Without it the matches are duels.
    pub(crate) players: Option<usize>,
    /// The first player's line.
    pub(crate) first: Quality,
    pub(crate) others: Quality,
    /// The time between two of a player's pictures.
    pub(crate) frame: Duration,
    /// Matches are played until they hold this many.
    pub(crate) turns: u32,
    pub(crate) grace: bool,
    /// Whether the first player cheats with their grace.
    pub(crate) holds_back: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Matches {
    pub(crate) matches: u32,
    pub(crate) first: Tally,
    pub(crate) others: Tally,
}

impl Matches {
    pub(crate) fn all(&self) -> Tally {
        self.first.plus(&self.others)
    }
}

impl Trial {
    /// Duels between two honest players on lines of this quality.
    pub(crate) fn on(line: Quality, turns: u32) -> Self {
        let (grace, holds_back) = (true, false);
        Self {
            seed: 1,
            players: None,
            first: line,
            others: line,
            frame: FRAME,
            turns,
            grace,
            holds_back,
        }
    }

    pub(crate) fn play(self) -> Matches {
        let (setup, length) = match self.players {
            None => (snake(Mode::Dual), secs(60)),
            Some(_) => (Setup::Party(party::Setup::default()), secs(240)),
        };
        let mut world = World::new(self.seed, |config| {
            (config.limits.match_length, config.no_grace) = (length, !self.grace);
        });
        let (mut all, mut figures) = (self.gather(&mut world, &setup), Matches::default());
        let seated: Vec<_> = all.iter().map(|player| player.who).collect();
        let host = seated[0];
        while figures.first.turns + figures.others.turns < self.turns {
            if self.players.is_some() {
                next_round(&mut world, &seated, &[host], |play| {
                    play.call_lobby(LobbyCall::StartAll)
                });
            } else if figures.matches > 0 {
                next_round(&mut world, &seated, &seated, |play| play.command(Command::Restart));
            }
            play_out(&mut world, &mut all);
            let replay = world.replay(host).unwrap();
            let logs: Vec<_> = all.iter_mut().map(|player| player.take_log(&mut world)).collect();
            review::add_up(&replay, &logs, &mut figures);
        }
        figures
    }

    fn gather(self, world: &mut World, setup: &Setup) -> Vec<Player> {
        let mut entry = Entry::Host(setup.clone());
        let enter = |(seat, drift): (SeatId, f64)| {
            let is_first = seat == SeatId::FIRST;
            let who = world.add(if is_first { self.first } else { self.others });
            let mind = pilot(setup, &mut world.dice);
            let client = world.client(who);
            (client.clock_rate, client.frame) = (1.0 + drift, self.frame);
            client.link.holds_back = is_first && self.holds_back;
            entry = Entry::Join(world.enter(who, entry.clone()));
            Player::new(who, seat, mind)
        };
        let seats = SeatId::all().take(self.players.unwrap_or(2));
        seats.zip([DRIFT, -DRIFT].into_iter().cycle()).map(enter).collect()
    }
}

/// Runs until all are in the next round. A request is lost if its connection drops, so it is repeated.
fn next_round(world: &mut World, all: &[Who], askers: &[Who], ask: impl Fn(&mut Play)) {
    let (round, mut due) = (world.play(all[0]).match_number(), world.now);
    world.find(|world| {
        let is_waiting = |world: &mut World, who| world.play(who).match_number() <= round;
        if world.now >= due {
            due = world.now + ASK_AGAIN;
            for &who in askers {
                if is_waiting(world, who) {
                    ask(world.play(who));
                }
            }
        }
        all.iter().all(|&who| !is_waiting(world, who)).then_some(())
    });
}

fn play_out(world: &mut World, all: &mut [Player]) {
    while all.iter().any(|player| world.play(player.who).result().is_none()) {
        let next_key = all.iter().filter_map(Player::next_key).min();
        let drawn = world.frame_before(next_key.unwrap_or(Duration::MAX));
        for player in &mut *all {
            if drawn == Some(player.who) {
                player.look(world);
            }
            player.press_if_due(world);
        }
    }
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
    let rate = u32::from(world.play(who).spec().ticks_per_second);
    let longest_gap = secs(1) / rate + FRAME + ms(1);
    let (mut last, mut changed) = (Tick(0), world.now);
    while figures.ticks < time.as_secs() as u32 * rate {
        let shown = world.find(|world| {
            let play = world.play(who);
            (play.shown().0 != last || play.result().is_some()).then_some(play.shown().0)
        });
        if shown > last {
            figures.ticks += shown.since(last);
            figures.stutters += u32::from(last > Tick(0) && world.now - changed > longest_gap);
            (last, changed) = (shown, world.now);
        } else {
            let play = world.play(who);
            figures.corrections += play.corrections();
            play.command(Command::Restart);
            world.until(who, |play| play.result().is_none());
            last = Tick(0);
        }
    }
    figures.corrections += world.play(who).corrections();
    figures
}
