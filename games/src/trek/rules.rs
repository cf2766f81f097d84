//! The rules of Star Trek, version 1: the state of a game, and the order of a tick.

use serde::{Deserialize, Serialize};

use super::{Autopilot, Beam, Enemy, Helm, Laser, PIXEL, Pod, Ship, Style, Vector, rate};
use crate::{
    Agent, Board, Column, Dice, Input, Key, Luck, Medals, Placings, Record, SetupError, Simulation,
    Skill, Spec,
};

/// Steps in a second.
pub const TICKS_PER_SECOND: u16 = 60;

const KILL_POINTS: i32 = 10;
const KILL_POWER: u16 = 20;
const RAM_POINTS: i32 = 50;
const RESCUE_POWER: u16 = 25;
/// Between centres. A ram has to look like a hit, and a rescue may be a near miss.
const RAM_DISTANCE: i32 = 15 * PIXEL;
const RESCUE_DISTANCE: i32 = 24 * PIXEL;
const PODS: usize = 4;
const TICKS_TO_FIRST_ENEMY: u16 = 2 * TICKS_PER_SECOND;
/// Puts every run that reached level 2 above every count of kills.
const LEVEL_2_MERIT: i64 = 1 << 32;

const BOARD: Board = Board {
    id: "trek",
    title: "Star Trek",
    top: 10,
    columns: &[
        Column::Extra("level"),
        Column::Time,
        Column::Extra("kills"),
        Column::Extra("cadets"),
    ],
};

/// The set-up of a game of Star Trek, which offers no choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {}

/// A game of Star Trek.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// Ticks played.
    pub ticks: u32,
    /// 1 or 2.
    pub level: u8,
    /// Ticks played in this level.
    pub level_ticks: u32,
    /// The points. Below 0 the game is over, and nothing changes any more.
    pub score: i32,
    /// Enemies created in a minute.
    pub rate: u16,
    /// Gains the rate in every tick. An enemy is created for each 3600.
    pub muster: u16,
    /// The Enterprise.
    pub ship: Ship,
    /// The keys that fly it.
    pub helm: Helm,
    /// The shot in flight.
    pub beam: Option<Beam>,
    /// Every enemy in the galaxy, cloaked or not, oldest first.
    pub enemies: Vec<Enemy>,
    /// The cadets who wait for rescue.
    pub pods: [Pod; PODS],
    /// The id of the next enemy or pod.
    pub next_id: u32,
    /// What the player has done so far.
    pub tally: Tally,
}

/// Counts over a whole game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Enemies shot.
    pub kills: u16,
    /// Those of them that were off screen.
    pub off_screen_kills: u16,
    /// The most kills of one shot.
    pub best_shot: u8,
    /// Shots at full power.
    pub blasts: u16,
    /// Times rammed.
    pub rams: u16,
    /// Cadets rescued.
    pub cadets: u16,
}

/// Something worth a sound or an effect. A vector is a place in the galaxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// The standard laser fired.
    Fired,
    /// The full-power laser fired.
    Blasted,
    /// The full-power laser was asked for with too little power.
    Clicked,
    /// A beam killed the enemy here.
    Killed(Vector),
    /// The enemy here rammed the ship, and was destroyed.
    Rammed(Vector),
    /// An enemy began to uncloak here.
    Uncloaked(Vector),
    /// The cadet here was rescued.
    Rescued(Vector),
    /// Level 2 began.
    LevelUp,
    /// Power fell to [`Ship::LOW_POWER`].
    PowerLow,
    /// Power ran out.
    PowerOut,
    /// The player set this speed.
    SpeedChanged(u8),
    /// The player set this rate.
    RateChanged(u16),
}

impl Game {
    /// The score that wins level 1.
    pub const WINNING_SCORE: i32 = 100;
    /// No enemy is created while the galaxy holds this many.
    pub const MAX_ENEMIES: usize = 96;

    /// Where a place in the galaxy lies as seen from the ship, at the centre of the screen.
    pub(super) fn offset(&self, position: Vector) -> Vector {
        self.ship.position.offset_to(position)
    }

    /// The time played in this level, which is the time that a table shows.
    pub fn level_time_ms(&self) -> u32 {
        crate::board::ticks_to_ms(self.level_ticks, TICKS_PER_SECOND)
    }

    /// The offsets of the enemies that have uncloaked.
    pub(super) fn targets(&self) -> impl Iterator<Item = Vector> {
        self.enemies.iter().filter(|enemy| !enemy.cloaked).map(|enemy| self.offset(enemy.position))
    }

    fn level_seconds(&self) -> u32 {
        self.level_ticks / u32::from(TICKS_PER_SECOND)
    }

    fn take_id(&mut self) -> u32 {
        let id = self.next_id;
        self.next_id = id.wrapping_add(1);
        id
    }

    fn read_inputs(&mut self, inputs: &[Input], cue: &mut dyn FnMut(Cue)) {
        let (pressed, heading) = self.helm.read(inputs);
        self.ship.heading = heading.unwrap_or(self.ship.heading);
        for key in pressed {
            match key {
                Key::Fire => self.ship.queued = self.ship.queued.max(Some(Laser::Standard)),
                Key::Blast if self.ship.power < Laser::Blast.cost() => cue(Cue::Clicked),
                Key::Blast => self.ship.queued = Some(Laser::Blast),
                Key::Faster => self.ship.change_speed(1, cue),
                Key::Slower => self.ship.change_speed(-1, cue),
                Key::RateUp => self.choose_rate(rate::above(self.rate), cue),
                Key::RateDown => self.choose_rate(rate::below(self.rate), cue),
                _ => {}
            }
        }
    }

    fn choose_rate(&mut self, choice: Option<u16>, cue: &mut dyn FnMut(Cue)) {
        if let (1, Some(rate)) = (self.level, choice) {
            self.rate = rate;
            cue(Cue::RateChanged(rate));
        }
    }

    fn create_enemy(&mut self, dice: &mut Dice) {
        self.muster += self.rate;
        if self.muster < rate::TICKS_PER_MINUTE {
            return;
        }
        self.muster -= rate::TICKS_PER_MINUTE;
        if self.enemies.len() < Self::MAX_ENEMIES {
            let enemy = Enemy::new(self.take_id(), self.ship.position.somewhere_out_of_view(dice));
            self.enemies.push(enemy);
        }
    }

    fn fly_enemies(&mut self, dice: &mut Dice, cue: &mut dyn FnMut(Cue)) {
        let pace = match self.level {
            1 => rate::pace_in_level_1(self.tally.kills),
            _ => rate::pace_in_level_2(self.level_seconds()),
        };
        for enemy in &mut self.enemies {
            enemy.fly(&self.ship, pace, dice);
            if enemy.cloaked && self.ship.position.offset_to(enemy.position).is_on_screen() {
                enemy.cloaked = false;
                cue(Cue::Uncloaked(enemy.position));
            }
        }
    }

    fn fire(&mut self, cue: &mut dyn FnMut(Cue)) {
        self.beam = self.beam.and_then(Beam::aged);
        let Some(laser) = self.ship.shoot(self.helm.held.contains(&Key::Fire), cue) else {
            return;
        };
        self.beam = Some(Beam::aimed(laser, self.ship.heading, self.targets()));
        match laser {
            Laser::Standard => cue(Cue::Fired),
            Laser::Blast => {
                self.tally.blasts = self.tally.blasts.saturating_add(1);
                cue(Cue::Blasted);
            }
        }
    }

    fn shoot_enemies(&mut self, cue: &mut dyn FnMut(Cue)) {
        let Self { beam: Some(beam), ship, tally, score, enemies, .. } = self else { return };
        enemies.retain_mut(|enemy| {
            let offset = ship.position.offset_to(enemy.position);
            if !beam.hits(offset) {
                if beam.scares(offset) {
                    enemy.scare();
                }
                return true;
            }
            *score = score.saturating_add(KILL_POINTS);
            ship.recharge(KILL_POWER);
            beam.kills = beam.kills.saturating_add(1);
            tally.best_shot = tally.best_shot.max(beam.kills);
            tally.kills = tally.kills.saturating_add(1);
            if !offset.is_on_screen() {
                tally.off_screen_kills = tally.off_screen_kills.saturating_add(1);
            }
            cue(Cue::Killed(enemy.position));
            false
        });
    }

    fn resolve_rams(&mut self, cue: &mut dyn FnMut(Cue)) {
        self.enemies.retain(|enemy| {
            let rams = self.ship.position.offset_to(enemy.position).is_shorter_than(RAM_DISTANCE);
            if rams {
                self.score -= RAM_POINTS;
                self.tally.rams = self.tally.rams.saturating_add(1);
                cue(Cue::Rammed(enemy.position));
            }
            !rams
        });
    }

    fn rescue_cadets(&mut self, dice: &mut Dice, cue: &mut dyn FnMut(Cue)) {
        for index in 0..PODS {
            self.pods[index].drift();
            let position = self.pods[index].position;
            if self.offset(position).is_shorter_than(RESCUE_DISTANCE) {
                self.ship.recharge(RESCUE_POWER);
                self.tally.cadets = self.tally.cadets.saturating_add(1);
                self.pods[index] = Pod::new(self.take_id(), self.ship.position, dice);
                cue(Cue::Rescued(position));
            }
        }
    }

    fn advance_level(&mut self, cue: &mut dyn FnMut(Cue)) {
        if self.level == 1 && self.score >= Self::WINNING_SCORE {
            self.level = 2;
            self.level_ticks = 0;
            cue(Cue::LevelUp);
        }
        if self.level == 2 {
            self.rate = rate::in_level_2(self.level_seconds());
        }
    }
}

impl Simulation for Game {
    const NAME: &'static str = "trek";
    const VERSION: u16 = 1;
    const FEATS: &'static [crate::Feat<Self>] = super::feats::FEATS;
    const BOARDS: &'static [Board] = &[BOARD];

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        vec![(Self::NAME, Setup {})]
    }

    fn medals(contest: &str) -> Option<Medals> {
        let held_out = |minutes: i64| match minutes {
            0 => (LEVEL_2_MERIT, "Reach level 2".into()),
            _ => (
                LEVEL_2_MERIT + minutes * 60 * i64::from(TICKS_PER_SECOND),
                format!("{minutes} minutes in level 2"),
            ),
        };
        (contest == BOARD.id).then(|| [0, 2, 4].map(held_out))
    }

    fn spec(_: &Setup) -> Result<Spec, SetupError> {
        Ok(Spec::solo(TICKS_PER_SECOND, Some(&BOARD)))
    }

    fn start(_: &Setup, luck: Luck) -> Self {
        let (ship, mut dice) = (Ship::new(), luck.dice());
        Self {
            ticks: 0,
            level: 1,
            level_ticks: 0,
            score: 0,
            rate: rate::START,
            muster: rate::TICKS_PER_MINUTE - rate::START * TICKS_TO_FIRST_ENEMY,
            ship,
            helm: Helm::default(),
            beam: None,
            enemies: Vec::new(),
            pods: std::array::from_fn(|id| Pod::new(id as u32, ship.position, &mut dice)),
            next_id: PODS as u32,
            tally: Tally::default(),
        }
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        if self.placings().is_some() {
            return;
        }
        let mut dice = luck.dice();
        self.ticks = self.ticks.saturating_add(1);
        self.level_ticks = self.level_ticks.saturating_add(1);
        self.read_inputs(inputs, cue);
        self.ship.cruise(cue);
        self.create_enemy(&mut dice);
        self.fly_enemies(&mut dice, cue);
        // Beams come before rams, so a shot at the last moment saves the ship.
        self.fire(cue);
        self.shoot_enemies(cue);
        self.resolve_rams(cue);
        self.rescue_cadets(&mut dice, cue);
        self.advance_level(cue);
    }

    fn placings(&self) -> Option<Placings> {
        (self.score < 0).then(|| Placings::solo(false))
    }

    fn computer(_: &Setup, skill: Skill, _: u64) -> Box<dyn Agent> {
        Box::new(Autopilot::new(if skill == Skill::Easy { Style::Simple } else { Style::Best }))
    }

    fn record(&self) -> Record {
        let Tally { kills, cadets, .. } = self.tally;
        let extras = [("level", self.level.into()), ("kills", kills), ("cadets", cadets)];
        Record {
            merit: match self.level {
                1 => kills.into(),
                _ => LEVEL_2_MERIT + i64::from(self.level_ticks),
            },
            score: self.score,
            ..Record::scored(0, self.level_ticks, TICKS_PER_SECOND, &extras)
        }
    }

    fn is_sound(&self) -> bool {
        (1..=2).contains(&self.level)
            && (1..=rate::MAX).contains(&self.rate)
            && self.muster < rate::TICKS_PER_MINUTE
            && self.ship.is_sound()
            && self.helm.is_sound()
            && self.beam.iter().all(Beam::is_sound)
            && self.enemies.len() <= Self::MAX_ENEMIES
            && self.enemies.iter().all(Enemy::is_sound)
            && self.pods.iter().all(|pod| pod.position.is_in_galaxy())
    }
}
