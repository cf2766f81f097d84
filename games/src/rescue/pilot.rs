//! Scripted captains, which measure the game's balance. All are equally quick.

use std::collections::VecDeque;

use super::{Enemy, Game, Kind, Power, Upgrade};
use crate::trek::{Heading, PIXEL, Vector};
use crate::{Agent, Input, Key, SeatId};

/// A captain decides six times a second, and acts a sixth of a second later.
const REACTION_TICKS: usize = 10;
/// The rescuer turns on an enemy that is this near.
const DANGER: i32 = 150 * PIXEL;

/// How a [`Captain`] flies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Faces the nearest enemy, and fires.
    Facer,
    /// Fetches the pods, moves the power, outflanks armour and crews upgrades.
    Rescuer,
    /// Puts the power in the engines, and flees.
    Runner,
}

/// A computer player of RESCUE.
pub struct Captain {
    style: Style,
    /// Decisions that wait for its reaction time.
    delayed: VecDeque<Option<(Heading, Power)>>,
}

impl Captain {
    /// A captain that always flies the same game in the same way.
    pub fn new(style: Style) -> Self {
        Self { style, delayed: vec![None; REACTION_TICKS].into() }
    }

    fn decide(&self, game: &Game) -> Option<(Heading, Power)> {
        let seen = game.enemies.iter().filter(|enemy| !enemy.is_cloaked());
        let foe = (seen.map(|enemy| (game.offset(enemy.position), enemy)))
            .filter(|(offset, enemy)| enemy.kind != Kind::Mine || offset.is_shorter_than(DANGER))
            .min_by_key(|(offset, _)| offset.dot(*offset));
        let (way, power) = match self.style {
            Style::Facer => (foe?.0, Power::Guns),
            Style::Runner => (-foe?.0, Power::Engines),
            Style::Rescuer => rescue(game, foe),
        };
        Some((Heading::nearest(way), power))
    }
}

fn rescue(game: &Game, foe: Option<(Vector, &Enemy)>) -> (Vector, Power) {
    let pods = game.pods.iter().map(|pod| game.offset(pod.position));
    let ship = &game.ship;
    let lance = game.enemies.iter().find(|enemy| {
        let aside = (-game.offset(enemy.position)).along(enemy.ahead().turned_right());
        enemy.charging().is_some_and(|ticks| ticks < 45) && aside.abs() < 70 * PIXEL
    });
    let rest = if ship.shield < ship.max_shield() { Power::Shield } else { Power::Engines };
    match (lance, foe, pods.min_by_key(|offset| offset.dot(*offset))) {
        (Some(enemy), ..) => (flank(game.offset(enemy.position), enemy), Power::Engines),
        (_, Some((offset, enemy)), pod) if pod.is_none() || offset.is_shorter_than(DANGER) => {
            match offset.length() - enemy.kind.radius() {
                far if far > ship.reach() + 60 * PIXEL => (offset, rest),
                _ if enemy.deflects(-offset) => (flank(offset, enemy), Power::Engines),
                near if near < 55 * PIXEL && enemy.kind.is_boss() => (-offset, Power::Engines),
                _ => (offset, Power::Guns),
            }
        }
        (.., Some(pod)) => (pod, if ship.shield == 0 { Power::Shield } else { Power::Engines }),
        _ => (ship.heading.vector(), rest),
    }
}

/// The way round an enemy at `offset`, away from its nose.
fn flank(offset: Vector, enemy: &Enemy) -> Vector {
    let round = offset.turned_right();
    let round = if round.dot(enemy.facing) > 0 { -round } else { round };
    let is_close = offset.is_shorter_than(enemy.kind.radius() + 70 * PIXEL);
    round + offset.scaled(if is_close { -1 } else { 2 }, 3)
}

impl Agent for Captain {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Rescue(game) = game else { return Vec::new() };
        let decides = game.ticks.is_multiple_of(REACTION_TICKS as u32);
        if let Some(offer) = &game.offer {
            let worth = |choice: Option<Upgrade>| match (self.style, choice) {
                (Style::Rescuer, Some(Upgrade::Repairs)) => 8 - game.ship.hull,
                (Style::Rescuer, Some(Upgrade::Gunners | Upgrade::Deflectors)) => 4,
                (_, choice) => choice.is_none().into(),
            };
            let key = offer.key_towards(worth).filter(|_| decides);
            let press = |key| {
                [Input::release(seat, key), Input::press(seat, key), Input::release(seat, key)]
            };
            return key.into_iter().flat_map(press).collect();
        }
        self.delayed.push_back(decides.then(|| self.decide(game)).flatten());
        let mut keys = Vec::new();
        if let Some((heading, power)) = self.delayed.pop_front().flatten() {
            if heading != game.ship.heading {
                keys.extend(heading.keys());
            }
            keys.extend((power != game.ship.power).then_some(power.key()));
        }
        let opens_fire = self.style != Style::Runner && !game.helm.held.contains(&Key::Fire);
        let fire = opens_fire.then_some(Input::press(seat, Key::Fire));
        keys.into_iter().flat_map(|key| Input::tap(seat, key)).chain(fire).collect()
    }
}
