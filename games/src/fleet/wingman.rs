//! FLEET's computer player, in each manner that the game's balance is measured with.

use std::collections::VecDeque;

use super::{Game, MIDDLE, Pilot, confined};
use crate::rescue::{Enemy, Upgrade};
use crate::team::{Manner, Phase};
use crate::trek::{Heading, PIXEL, Vector};
use crate::{Agent, Dice, Input, Key, SeatId};

/// It turns on an enemy that is this near.
const DANGER: i32 = 130 * PIXEL;

/// Where to fly, and the button to hold.
type Decision = (Vector, Option<Key>);

/// A computer player of FLEET.
pub struct Wingman {
    manner: Manner,
    dice: Dice,
    /// Decisions that wait for its reaction time, which is also the time between two.
    delayed: VecDeque<Option<Decision>>,
}

impl Wingman {
    /// Its slips follow from `seed`.
    pub fn new(manner: Manner, seed: u64) -> Self {
        let reaction = if manner == Manner::Newcomer { 20 } else { 10 };
        Self { manner, dice: Dice::new(seed), delayed: vec![None; reaction].into() }
    }

    fn decide(&mut self, game: &Game, own: &Pilot) -> Decision {
        let to = |place: Vector| place - own.ship.position;
        let nearest =
            |places: &mut dyn Iterator<Item = Vector>| places.map(to).min_by_key(|it| it.dot(*it));
        let helps = self.manner != Manner::Loner;
        let friends = || game.fighting().filter(|it| it.seat != own.seat && helps);
        let cadet = nearest(&mut game.pods.iter().map(|pod| pod.position));
        if own.is_pod() {
            let friend = nearest(&mut friends().map(|it| it.ship.position));
            return (friend.or(cadet).unwrap_or(to(MIDDLE)), None);
        }
        let seen = || game.enemies.iter().filter(|enemy| !enemy.is_cloaked());
        let distance = |enemy: &&Enemy| to(enemy.position).length() - enemy.kind.radius();
        let closest = seen().min_by_key(distance);
        if self.manner == Manner::Newcomer && self.dice.roll(3) > 0 {
            let way = closest.map(|it| to(it.position)).or(cadet).unwrap_or(to(MIDDLE));
            return (way, Some(Key::Fire));
        }
        let is_aimed_at = |enemy: &&Enemy| {
            let aside = (-to(enemy.position)).along(enemy.ahead().turned_right());
            enemy.charging().is_some_and(|ticks| ticks < 45) && aside.abs() < 50 * PIXEL
        };
        let is_armour_on = |enemy: &Enemy, seat| {
            enemy.kind.is_armoured() && game.quarry(enemy).is_some_and(|it| it.seat == seat)
        };
        let pods = game.pilots.iter().filter(|it| it.is_pod() && !it.is_fetched() && helps);
        let pod = nearest(&mut pods.map(|it| it.ship.position));
        if let Some(way) = pod.filter(|way| way.is_shorter_than(Pilot::COVER)) {
            return (way, Some(Pilot::SHIELD_KEY));
        }
        // A helper leaves the armour that hunts it to a friend, and goes for the friend's.
        let is_mine = |enemy: &&Enemy| friends().next().is_none() || !is_armour_on(enemy, own.seat);
        let is_favour = |enemy: &Enemy| friends().any(|it| is_armour_on(enemy, it.seat));
        let target = seen()
            .filter(is_mine)
            .min_by_key(|it| distance(it) / if is_favour(it) { 2 } else { 1 });
        let rest = (own.ship.shield < own.ship.max_shield()).then_some(Pilot::SHIELD_KEY);
        let threat = closest.filter(|it| {
            distance(it) < if is_mine(it) && pod.is_none() { DANGER } else { DANGER / 3 }
        });
        match (game.enemies.iter().find(is_aimed_at), threat, pod.or(cadet), target) {
            (Some(enemy), ..) => (flank(own, enemy), None),
            (_, Some(enemy), ..) | (.., None, Some(enemy)) => match distance(&enemy) {
                far if far > own.ship.reach() + 40 * PIXEL => (to(enemy.position), rest),
                _ if enemy.deflects(-to(enemy.position)) => (flank(own, enemy), None),
                near if near < 55 * PIXEL && enemy.kind.is_boss() => (-to(enemy.position), None),
                _ => (to(enemy.position), Some(Key::Fire)),
            },
            (_, _, Some(way), _) => (way, None),
            _ => (nearest(&mut friends().map(|it| it.ship.position)).unwrap_or(to(MIDDLE)), rest),
        }
    }
}

/// The way round `enemy`: away from its nose, unless an edge is there.
fn flank(own: &Pilot, enemy: &Enemy) -> Vector {
    let offset = enemy.position - own.ship.position;
    let is_close = offset.is_shorter_than(enemy.kind.radius() + 90 * PIXEL);
    let ways = [offset.turned_right(), -offset.turned_right()];
    let ways = ways.map(|round| round + offset.scaled(if is_close { -2 } else { 1 }, 3));
    let is_open = |way: &Vector| {
        let ahead = own.ship.position + way.resized(70 * PIXEL);
        confined(ahead, 16) == ahead
    };
    let is_onward = |way: &Vector| way.dot(own.ship.heading.vector()) > 0;
    ways.into_iter().max_by_key(|way| (is_open(way), is_onward(way))).unwrap_or(offset)
}

impl Agent for Wingman {
    fn inputs(&mut self, game: &crate::Game, seat: SeatId) -> Vec<Input> {
        let crate::Game::Fleet(game) = game else { return Vec::new() };
        let Some(own) = game.pilot(seat) else { return Vec::new() };
        let decides = (game.ticks as usize + seat.index()).is_multiple_of(self.delayed.len());
        if let Phase::Picking(picks) = &game.phase {
            let worth = |upgrade| match upgrade {
                _ if !own.ship.can_use(upgrade) => 0,
                Upgrade::Gunners | Upgrade::Deflectors => 4,
                _ => 2,
            };
            let key = picks.key_towards(seat, worth).filter(|_| decides);
            return key.into_iter().flat_map(|key| Input::tap(seat, key)).collect();
        }
        let decision = (decides && game.phase == Phase::Action).then(|| self.decide(game, own));
        self.delayed.push_back(decision);
        let Some((way, button)) = self.delayed.pop_front().flatten() else { return Vec::new() };
        let turn = Some(Heading::nearest(way)).filter(|&heading| heading != own.ship.heading);
        let taps = turn.into_iter().flat_map(Heading::keys).flat_map(|key| Input::tap(seat, key));
        let buttons = [Key::Fire, Pilot::SHIELD_KEY].map(|key| Input {
            seat,
            key,
            down: button == Some(key),
        });
        taps.chain(buttons.into_iter().filter(|it| it.down != own.helm.held.contains(&it.key)))
            .collect()
    }
}
