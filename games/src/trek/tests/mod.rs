//! A test range for Star Trek's rules: a ship at rest, with enemies placed in pixels around it.

mod balance;
mod combat;
mod flying;
mod levels;
mod soundness;

use super::*;
use crate::{Dice, Input, Key, Placings, SeatId, Simulation};

const SECOND: u32 = TICKS_PER_SECOND as u32;

struct Range {
    game: Game,
    dice: Dice,
    cues: Vec<Cue>,
    /// Whether the game is kept from creating enemies and from meeting pods.
    quiet: bool,
}

fn pixels(x: i32, y: i32) -> Vector {
    Vector::new(x * PIXEL, y * PIXEL)
}

fn press(key: Key) -> Input {
    Input::press(SeatId::FIRST, key)
}

fn release(key: Key) -> Input {
    Input::release(SeatId::FIRST, key)
}

impl Range {
    /// A game as a player gets it.
    fn live(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        Self { game: Game::start(&Setup {}, dice.luck()), dice, cues: vec![], quiet: false }
    }

    /// A ship that rests and faces right, with no enemies but these.
    fn with(enemies: &[(i32, i32)]) -> Self {
        let mut range = Self { quiet: true, ..Self::live(0) };
        range.game.ship.speed = 0;
        range.game.ship.heading = Heading::Right;
        enemies.iter().for_each(|&(x, y)| range.add_enemy(x, y));
        range
    }

    fn add_enemy(&mut self, x: i32, y: i32) {
        let position = (self.game.ship.position + pixels(x, y)).wrapped();
        let cloaked = !pixels(x, y).is_on_screen();
        self.game.enemies.push(Enemy { cloaked, ..Enemy::new(self.game.next_id, position) });
        self.game.next_id += 1;
    }

    fn step(&mut self, keys: &[Input]) -> &mut Self {
        if self.quiet {
            self.game.muster = 0;
            let far = (self.game.ship.position + GALAXY.scaled(1, 2)).wrapped();
            self.game.pods.iter_mut().for_each(|pod| pod.position = far);
        }
        self.game.advance(keys, self.dice.luck(), &mut |cue| self.cues.push(cue));
        assert!(self.game.is_sound());
        self
    }

    /// Presses and releases a key within one tick.
    fn tap(&mut self, key: Key) -> &mut Self {
        self.step(&[press(key), release(key)])
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).fold(self, |range, _| range.step(&[]))
    }

    /// Taps a key and waits for the beam to fade.
    fn shoot(&mut self, key: Key) -> &mut Self {
        self.tap(key).wait(Beam::LIFE_TICKS.into())
    }

    fn count(&self, cue: Cue) -> usize {
        self.cues.iter().filter(|&&heard| heard == cue).count()
    }

    /// The first enemy's offset from the ship.
    fn enemy(&self) -> Vector {
        self.game.offset(self.game.enemies[0].position)
    }
}
