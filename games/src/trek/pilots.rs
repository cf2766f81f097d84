//! Scripted pilots, which measure the game's balance and fly its demonstrations.

use std::collections::VecDeque;

use super::{Beam, Game, Heading, Laser, PIXEL, Ship, Vector};
use crate::{Agent, Dice, Input, Key, SeatId};

/// The simple pilot acts on what it saw 0.35 s ago...
const REACTION_TICKS: usize = 21;
/// ...decides four times a second...
const TICKS_PER_DECISION: u32 = 15;
/// ...and is one heading out in one of this many decisions.
const DECISIONS_PER_SLIP: u32 = 4;

/// The rate that the best pilot asks for in level 1.
const BEST_RATE: u16 = 30;
/// The best pilot runs from enemies that are this close.
const DANGER_DISTANCE: i32 = 150 * PIXEL;
/// It slows down when it has less power than this.
const POWER_RESERVE: u16 = 40;
const SEARCH_SPEED: u8 = 2;
/// What a kill is worth to it, and the most that the enemy's nearness adds.
const KILL_WORTH: i32 = 100;
const URGENCY_WORTH: i32 = 300;

/// How an [`Autopilot`] flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Touches no key.
    Idle,
    /// Turns to the nearest enemy and fires, late and not always straight. Seeks cadets otherwise.
    Simple,
    /// Sits still, spins and fires.
    Spinner,
    /// Reacts at once, weighs every shot, and runs between shots to draw the enemies into a line.
    Best,
}

/// A computer player of Star Trek. It only taps keys, so it can take over a game at any tick.
#[derive(Clone, Debug)]
pub struct Autopilot {
    style: Style,
    /// The simple pilot's decisions, which wait for its reaction time.
    delayed: VecDeque<Plan>,
    slips: Dice,
}

/// What a pilot wants of one tick. `None` leaves a thing as it is.
#[derive(Clone, Copy, Debug, Default)]
struct Plan {
    heading: Option<Heading>,
    laser: Option<Laser>,
    speed: Option<u8>,
    more_enemies: bool,
}

impl Autopilot {
    /// A pilot that always flies the same game in the same way.
    pub fn new(style: Style) -> Self {
        Self { style, delayed: vec![Plan::default(); REACTION_TICKS].into(), slips: Dice::new(0) }
    }

    fn react_late(&mut self, game: &Game) -> Plan {
        let decides = game.ticks.is_multiple_of(TICKS_PER_DECISION);
        let mut plan = if decides { face_nearest(game) } else { Plan::default() };
        if decides && self.slips.roll(DECISIONS_PER_SLIP) == 0 {
            let eighths = if self.slips.roll(2) == 0 { 1 } else { Heading::ALL.len() - 1 };
            plan.heading = plan.heading.map(|heading| heading.turned(eighths));
        }
        self.delayed.push_back(plan);
        self.delayed.pop_front().unwrap_or_default()
    }
}

impl Agent for Autopilot {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Trek(game) = game else { return Vec::new() };
        let plan = match self.style {
            Style::Idle => Plan::default(),
            Style::Simple => self.react_late(game),
            Style::Spinner => spin(&game.ship),
            Style::Best => fight(game),
        };
        plan.keys(&game.ship).flat_map(|key| Input::tap(seat, key)).collect()
    }
}

impl Plan {
    fn keys(self, ship: &Ship) -> impl Iterator<Item = Key> {
        let turn = self.heading.filter(|&heading| heading != ship.heading);
        let trigger = self.laser.map(|laser| match laser {
            Laser::Standard => Key::Fire,
            Laser::Blast => Key::Blast,
        });
        let throttle = (self.speed.filter(|&speed| speed != ship.speed))
            .map(|speed| if speed > ship.speed { Key::Faster } else { Key::Slower });
        let rate = self.more_enemies.then_some(Key::RateUp);
        turn.into_iter().flat_map(Heading::keys).chain(trigger).chain(throttle).chain(rate)
    }
}

fn nearest(offsets: impl Iterator<Item = Vector>) -> Option<Vector> {
    offsets.min_by_key(|offset| offset.dot(*offset))
}

fn towards_a_cadet(game: &Game) -> Option<Heading> {
    nearest(game.pods.iter().map(|pod| game.offset(pod.position))).map(Heading::nearest)
}

fn fires_next_tick(ship: &Ship) -> bool {
    ship.reload <= 1
}

fn face_nearest(game: &Game) -> Plan {
    let enemy = nearest(game.targets().filter(|offset| offset.is_on_screen()));
    let in_range = enemy.is_some_and(|offset| offset.is_shorter_than(Laser::Standard.reach()));
    Plan {
        heading: enemy.map(Heading::nearest).or_else(|| towards_a_cadet(game)),
        laser: in_range.then_some(Laser::Standard),
        ..Plan::default()
    }
}

fn spin(ship: &Ship) -> Plan {
    let fires = fires_next_tick(ship);
    Plan {
        heading: fires.then(|| ship.heading.turned(1)),
        laser: fires.then_some(Laser::Standard),
        speed: Some(0),
        more_enemies: false,
    }
}

fn fight(game: &Game) -> Plan {
    let shot = fires_next_tick(&game.ship).then(|| best_shot(game)).flatten();
    let escape = way_out(game);
    let speed = match (game.ship.power < POWER_RESERVE, escape) {
        (true, _) => 1,
        (false, Some(_)) => Ship::MAX_SPEED,
        (false, None) => SEARCH_SPEED,
    };
    // Turning only now and then keeps the ship from flickering between two headings.
    let search = || towards_a_cadet(game).filter(|_| game.ticks.is_multiple_of(TICKS_PER_DECISION));
    Plan {
        heading: shot.map(|(heading, _)| heading).or(escape).or_else(search),
        laser: shot.map(|(_, laser)| laser),
        speed: Some(speed),
        more_enemies: game.level == 1 && game.rate < BEST_RATE,
    }
}

/// The shot that is worth most for the reload that it costs, if any kills.
fn best_shot(game: &Game) -> Option<(Heading, Laser)> {
    let worth = |&(heading, laser): &(Heading, Laser)| {
        let beam =
            Beam { age: Beam::LIFE_TICKS - 1, ..Beam::aimed(laser, heading, game.targets()) };
        let urgency = |offset: Vector| {
            URGENCY_WORTH * (DANGER_DISTANCE - offset.length()).max(0) / DANGER_DISTANCE
        };
        let victims = game.targets().filter(|&offset| beam.hits(offset));
        victims.map(|offset| KILL_WORTH + urgency(offset)).sum::<i32>()
            / i32::from(laser.reload_ticks())
    };
    [Laser::Standard, Laser::Blast]
        .into_iter()
        .filter(|laser| laser.cost() <= game.ship.power)
        .flat_map(|laser| Heading::ALL.map(|heading| (heading, laser)))
        .max_by_key(worth)
        .filter(|shot| worth(shot) > 0)
}

/// The heading that leads away from the enemies that are close, the closest counting most.
fn way_out(game: &Game) -> Option<Heading> {
    let push = |offset: Vector| {
        let pixels = (offset.length() / PIXEL).max(1);
        -offset.resized(DANGER_DISTANCE * PIXEL / pixels.pow(2))
    };
    let close = game.targets().filter(|offset| offset.is_shorter_than(DANGER_DISTANCE));
    close.map(push).reduce(|a, b| a + b).map(Heading::nearest)
}
