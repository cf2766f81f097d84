//! How a co-op game feels: what each player's frames showed, compared with the server's replay.

use std::time::Duration;

use arcade_games::team::{Body, Member};
use arcade_games::{Agent, Game, Input, SeatId, Setup};
use arcade_protocol::{LobbyCall, Replay, Tick};

use super::{Trial, next_round};
use crate::world::{Who, World, pilot, secs, up_to};

/// A hit was seen if the screen showed a strike on its tick, or up to this part of a second before.
const SEEN_WITHIN: u32 = 4;

/// What happened to some of the players.
#[derive(Clone, Debug, Default)]
pub(crate) struct TeamTally {
    pub(crate) inputs: u32,
    /// Inputs that the server applied on the tick where their player saw them.
    pub(crate) on_tick: u32,
    pub(crate) desyncs: u32,
    pub(crate) strikes: u32,
    /// Strikes that landed.
    pub(crate) hits: u32,
    /// Hits that the player had avoided on their own screen.
    pub(crate) line_hits: u32,
    /// Hits that had landed on the player's screen, and that a correction took back.
    pub(crate) undone_hits: u32,
    /// The time played, of all these players together.
    pub(crate) played: Duration,
    /// From each key to the first frame that shows its tick.
    pub(crate) key_to_picture: Vec<Duration>,
    /// From each of a friend's keys to the first frame that has it.
    pub(crate) friend_keys: Vec<Duration>,
    /// The pixels by which each correction moved the player's own body, a friend's and an enemy's.
    pub(crate) own: Vec<f64>,
    pub(crate) friends: Vec<f64>,
    pub(crate) enemies: Vec<f64>,
}

impl TeamTally {
    pub(crate) fn on_tick_fraction(&self) -> f64 {
        f64::from(self.on_tick) / f64::from(self.inputs)
    }

    pub(crate) fn line_hits_fraction(&self) -> f64 {
        f64::from(self.line_hits) / f64::from(self.hits)
    }

    fn add(&mut self, other: &Self) {
        self.inputs += other.inputs;
        self.on_tick += other.on_tick;
        self.desyncs += other.desyncs;
        self.strikes += other.strikes;
        self.hits += other.hits;
        self.line_hits += other.line_hits;
        self.undone_hits += other.undone_hits;
        self.played += other.played;
        self.key_to_picture.extend(&other.key_to_picture);
        self.friend_keys.extend(&other.friend_keys);
        self.own.extend(&other.own);
        self.friends.extend(&other.friends);
        self.enemies.extend(&other.enemies);
    }
}

#[derive(Debug, Default)]
pub(crate) struct Runs {
    pub(crate) runs: u32,
    pub(crate) first: TeamTally,
    pub(crate) others: TeamTally,
    pub(crate) all: TeamTally,
}

impl Trial {
    /// Plays runs of a co-op game, none over the `longest`, until they hold so many `hits`.
    pub(crate) fn play_as_team(self, setup: &Setup, longest: Duration, hits: u32) -> Runs {
        let mut figures = Runs::default();
        while figures.all.hits < hits {
            let seed = self.seed.wrapping_shl(16) + u64::from(figures.runs);
            let mut world = World::new(seed, |config| {
                (config.limits.match_length, config.no_grace) = (longest, !self.grace);
            });
            let seated: Vec<_> = self.gather(&mut world, setup).iter().map(|it| it.who).collect();
            next_round(&mut world, &seated, &seated[..1], |it| it.call_lobby(LobbyCall::StartAll));
            let mut team: Vec<_> = seated.iter().map(|&who| Mate::new(who, &mut world)).collect();
            while seated.iter().any(|&who| world.play(who).result().is_none()) {
                let drawn = world.frame_before(Duration::MAX);
                team.iter_mut()
                    .filter(|it| drawn == Some(it.who))
                    .for_each(|it| it.look(&mut world));
            }
            let replay = world.replay(seated[0]).unwrap();
            for mate in &team {
                let tally = mate.review(&replay, &team);
                let is_first = mate.seat == SeatId::FIRST;
                if is_first { &mut figures.first } else { &mut figures.others }.add(&tally);
                figures.all.add(&tally);
            }
            figures.runs += 1;
        }
        figures
    }
}

struct Press {
    input: Input,
    at: Duration,
    /// The tick that showed it.
    tick: Tick,
}

/// A computer player who presses keys between two frames, and notes what the frames show.
struct Mate {
    who: Who,
    seat: SeatId,
    mind: Box<dyn Agent>,
    keys: Vec<Press>,
    /// The furthest tick that has shown, and the player in the last frame.
    shown: (Tick, Member),
    /// The ticks that had a strike on the player when they first showed.
    struck: Vec<Tick>,
    /// By tick: when the server's word of it came.
    confirmed: Vec<Duration>,
    /// What needs no replay.
    tally: TeamTally,
}

impl Mate {
    fn new(who: Who, world: &mut World) -> Self {
        let (seat, setup) = (world.play(who).seat_ids()[0], world.play(who).setup().clone());
        let (keys, shown, struck, confirmed, tally) = Default::default();
        Self {
            who,
            seat,
            mind: pilot(&setup, &mut world.dice),
            keys,
            shown,
            struck,
            confirmed,
            tally,
        }
    }

    /// Takes in a new frame, and answers each new tick in it.
    fn look(&mut self, world: &mut World) {
        let frame = world.client(self.who).frame;
        let (now, delay) = (world.now, up_to(&mut world.dice, frame));
        let play = world.play(self.who);
        for (body, (x, y)) in play.take_jumps() {
            let sizes = match body {
                Body::Player(seat) if seat == self.seat => &mut self.tally.own,
                Body::Player(_) => &mut self.tally.friends,
                Body::Enemy(_) | Body::Stalker(_) => &mut self.tally.enemies,
            };
            sizes.push(f64::from(x).hypot(y.into()) / 256.0);
        }
        self.tally.desyncs = play.desyncs();
        self.confirmed.resize(play.confirmed().0.0 as usize + 1, now);
        let ((tick, game), (last, before)) = (play.shown(), self.shown);
        let unseen = self.keys[self.tally.key_to_picture.len()..].iter();
        self.tally
            .key_to_picture
            .extend(unseen.take_while(|it| it.tick <= tick).map(|it| now - it.at));
        let own = |game: &Game| *game.team().unwrap().member(self.seat);
        let (member, new_ticks) = (own(game), tick.since(last));
        self.shown = (tick.max(last), member);
        self.tally.undone_hits += u32::from(member.deeds.hits < before.deeds.hits);
        // A strike that a correction puts into the past was not seen to happen.
        match new_ticks {
            1.. if member.damage > 0 => self.struck.push(tick),
            2.. if own(play.previous()).damage > 0 => self.struck.push(Tick(tick.0 - 1)),
            3.. if member.strikes > before.strikes => self.struck.push(last + 1),
            _ => {}
        }
        let games = [play.previous(), game].into_iter().skip(2 - new_ticks.min(2) as usize);
        let inputs: Vec<_> = games.flat_map(|game| self.mind.inputs(game, self.seat)).collect();
        for input in inputs {
            play.input(input);
            self.keys.push(Press { input, at: now + delay, tick: tick + 1 });
        }
    }

    fn review(&self, replay: &Replay, team: &[Self]) -> TeamTally {
        let (mut tally, mut game) = (self.tally.clone(), replay.start());
        let rate = u32::from(replay.spec().ticks_per_second);
        tally.played = secs(replay.ticks().0.into()) / rate;
        for key in self.keys.iter().filter(|key| key.tick <= replay.ticks()) {
            tally.inputs += 1;
            tally.on_tick += u32::from(replay.inputs(key.tick).contains(&key.input));
        }
        for key in team.iter().filter(|it| it.seat != self.seat).flat_map(|it| &it.keys) {
            let mut later = replay.inputs_after(Tick(key.tick.0 - 1)).iter();
            let applied = later.find(|it| it.input == key.input);
            let known = applied.map(|it| self.confirmed[it.tick.0 as usize]);
            tally.friend_keys.extend(known.map(|at| at.saturating_sub(key.at)));
        }
        for tick in (1..=replay.ticks().0).map(Tick) {
            game.advance(&replay.inputs(tick), replay.luck(tick), &mut |_| {});
            let member = game.team().unwrap().member(self.seat);
            // A hit lands a tick after its strike.
            let is_seen = |&seen: &Tick| seen < tick && tick.since(seen) <= 1 + rate / SEEN_WITHIN;
            let is_hit = u32::from(member.deeds.hits) > tally.hits;
            tally.line_hits += u32::from(is_hit && !self.struck.iter().any(is_seen));
            (tally.strikes, tally.hits) = (member.strikes.into(), member.deeds.hits.into());
        }
        tally
    }
}
