//! The rules of RESCUE, version 1: a run, from one wave to the next.

use serde::{Deserialize, Serialize};

use super::{Captain, Enemy, Kind, Pod, Power, Ship, Style, Torpedo, Upgrade, Wave};
use crate::trek::{Helm, SCREEN, TICKS_PER_SECOND, Vector};
use crate::{
    Agent, Board, Column, Course, Feat, Input, Key, Luck, Medals, Offer, Placings, Record,
    SetupError, Simulation, Skill, Spec, medal,
};

const BOARD: Board = Board {
    id: "trek-rescue",
    title: "Star Trek: RESCUE",
    top: 10,
    columns: &[Column::Score, Column::Extra("wave")],
};
const MAX_ENEMIES: usize = 120;
pub(crate) const MAX_TORPEDOES: usize = 120;
const MAX_PODS: usize = 8;
const CADET_POINTS: u32 = 50;

// In ticks.
/// The most that an empty sky waits for a squad.
const SHORT_LULL: u16 = 30;
/// A player has this long to read the orders.
const FIRST_SQUAD: u32 = 120;
const OFFER_WAIT: u16 = 75;

/// There is nothing to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {}

/// A run in progress. Two parts are boxed, since the largest game sets the size of every room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// The seeds of the waves to come.
    pub course: Box<Course>,
    /// Ticks played, in all waves.
    pub ticks: u32,
    /// The current one.
    pub wave: Wave,
    /// After a wave, the posts to crew. `None` among them keeps the cadets on the bridge.
    pub offer: Option<Box<Offer<Option<Upgrade>>>>,
    /// The Enterprise.
    pub ship: Ship,
    pub(super) helm: Helm,
    /// The last shot, while it shows.
    pub beam: Option<Beam>,
    /// Every invader in the galaxy, mines included.
    pub enemies: Vec<Enemy>,
    /// The id of the next enemy. It wraps.
    pub next_enemy: u16,
    /// The invaders' shots in flight.
    pub torpedoes: Vec<Torpedo>,
    /// The cadets of this wave who wait for rescue.
    pub pods: Vec<Pod>,
    /// The cadets on the bridge. Each adds one to the multiplier.
    pub cadets: u16,
    /// The points, with the multiplier applied.
    pub score: u32,
    /// The counts behind the achievements.
    pub tally: Tally,
    /// What destroyed the ship.
    pub killer: Option<Kind>,
}

/// What is to be seen of the last shot, which struck at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Beam {
    /// Its end, from the ship.
    pub tip: Vector,
    /// Ticks since the shot.
    pub age: u8,
}

impl Beam {
    /// How long a beam shows.
    pub const LIFE_TICKS: u8 = 8;
}

/// Counts over a whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Invaders destroyed, mines included.
    pub kills: u16,
    /// Those of them that were bosses.
    pub bosses: u16,
    /// Kills that a mine made.
    pub mined: u16,
    pub(super) rescued: u16,
    /// Pods that were taken from a snatcher.
    pub freed: u16,
    /// Hull lost.
    pub damage: u16,
}

/// Something worth a sound or an effect. A vector is a place in the galaxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// A wave after the first began.
    WaveBegan,
    /// The wave has no squad, foe or pod left.
    WaveCleared,
    /// The player chose from the offer.
    Crewed,
    /// The player moved the power to this system.
    Rerouted(Power),
    /// The shield gained a layer.
    Recharged,
    /// The ship's guns fired.
    Fired,
    /// A beam hurt the enemy with this id.
    Hit(u16),
    /// Armour stopped a beam here.
    Deflected(Vector),
    /// An enemy blew up here, for so many points.
    Killed(Kind, Vector, u32),
    /// A cadet came aboard here, for so many points.
    Rescued(Vector, u32),
    /// A snatcher took a pod in tow.
    Snatched,
    /// The pod here was towed away, or its beacon failed.
    PodLost(Vector),
    /// An invader fired torpedoes.
    Launched,
    /// An invader began to charge its lance.
    Charging,
    /// A lance struck from this place, along this vector of one pixel.
    Lanced(Vector, Vector),
    /// The shield took a hit.
    Absorbed,
    /// The hull took a hit.
    Hurt,
}

impl Game {
    /// The shortest way from the ship to `place`.
    pub fn offset(&self, place: Vector) -> Vector {
        self.ship.position.offset_to(place)
    }

    /// What all points are multiplied by.
    pub fn multiplier(&self) -> u32 {
        1 + u32::from(self.cadets)
    }

    /// The enemies that a wave must be rid of.
    pub fn foes(&self) -> impl Iterator<Item = &Enemy> {
        self.enemies.iter().filter(|enemy| enemy.kind != Kind::Mine)
    }

    pub(super) fn earn(&mut self, points: u32) -> u32 {
        let points = points * self.multiplier();
        self.score = self.score.saturating_add(points);
        points
    }

    pub(super) fn admit(&mut self, enemy: Enemy) {
        self.enemies.extend((self.enemies.len() < MAX_ENEMIES).then_some(enemy));
    }

    pub(super) fn summon(&mut self, kind: Kind, place: Vector, ahead: Vector) {
        self.admit(Enemy::new(self.next_enemy, kind, self.wave.number, place, ahead));
        self.next_enemy = self.next_enemy.wrapping_add(1);
    }

    fn begin_wave(&mut self, wave: Wave) {
        (self.wave, self.pods) = (wave, Vec::new());
        for (pod, mines) in wave.pods() {
            let position = (self.ship.position + pod).wrapped();
            self.pods.push(Pod { position, beacon: Pod::BEACON, captor: None });
            for mine in mines {
                self.summon(Kind::Mine, self.ship.position + mine, mine);
            }
        }
    }

    fn send_squads(&mut self) {
        self.wave.ticks = self.wave.ticks.saturating_add(1);
        let longest = if self.foes().next().is_none() { SHORT_LULL } else { u16::MAX };
        self.wave.lull = self.wave.lull.min(longest).saturating_sub(1);
        let is_due = self.wave.lull == 0 && self.ticks >= FIRST_SQUAD;
        if is_due && (self.wave.has_squads_left() || self.wave.is_overrun()) {
            let (kind, offsets) = self.wave.squad();
            for offset in offsets {
                self.summon(kind, self.ship.position + offset, -offset);
            }
            (self.wave.squads, self.wave.lull) =
                (self.wave.squads.saturating_add(1), self.wave.interval());
        }
    }

    fn tend_pods(&mut self, cue: &mut dyn FnMut(Cue)) {
        for mut pod in std::mem::take(&mut self.pods) {
            pod.beacon = pod.beacon.saturating_sub(1);
            if pod.captor.is_none() && self.offset(pod.position).is_shorter_than(self.ship.grasp())
            {
                self.cadets = self.cadets.saturating_add(1);
                self.tally.rescued = self.tally.rescued.saturating_add(1);
                cue(Cue::Rescued(pod.position, self.earn(CADET_POINTS)));
            } else if pod.beacon == 0 {
                cue(Cue::PodLost(pod.position));
            } else {
                self.pods.push(pod);
            }
        }
    }

    fn clear_wave(&mut self) {
        (self.enemies, self.torpedoes, self.beam) = Default::default();
        self.wave.is_cleared = true;
        self.course.ask(TICKS_PER_SECOND);
        let choices: Vec<_> = self.wave.upgrades(&self.ship).map(Some).chain([None]).collect();
        let can_crew = self.cadets >= Upgrade::CREW && choices.len() > 1;
        self.offer = can_crew.then(|| Offer::new(choices, OFFER_WAIT).into());
    }

    fn fly(&mut self, pressed: &[Key], cue: &mut dyn FnMut(Cue)) {
        for power in Power::ALL.into_iter().filter(|power| pressed.contains(&power.key())) {
            self.ship.power = power;
            cue(Cue::Rerouted(power));
        }
        if self.ship.cruise() {
            cue(Cue::Recharged);
        }
        let aged = self.beam.map(|beam| Beam { age: beam.age + 1, ..beam });
        self.beam = aged.filter(|beam| beam.age < Beam::LIFE_TICKS);
        if self.ship.reload == 0 && self.helm.held.iter().chain(pressed).any(|&it| it == Key::Fire)
        {
            self.beam = Some(self.ship.shoot(&mut self.enemies, cue));
        }
    }
}

impl Simulation for Game {
    const NAME: &'static str = "rescue";
    const VERSION: u16 = 1;
    const BOARDS: &'static [Board] = &[BOARD];
    const FEATS: &'static [Feat<Self>] = super::feats::FEATS;

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        vec![(Self::NAME, Setup {})]
    }

    fn medals(contest: &str) -> Option<Medals> {
        (contest == BOARD.id).then(|| [2_000, 15_000, 50_000].map(medal::points))
    }

    fn spec(_: &Setup) -> Result<Spec, SetupError> {
        Ok(Spec::course(TICKS_PER_SECOND, true, Some(&BOARD)))
    }

    fn start(_: &Setup, luck: Luck) -> Self {
        let mut game = Self {
            course: Course::new(luck, 0).into(),
            ticks: 0,
            wave: Wave::new(1, luck),
            offer: None,
            ship: Ship::new(),
            helm: Helm::default(),
            beam: None,
            enemies: Vec::new(),
            next_enemy: 0,
            torpedoes: Vec::new(),
            pods: Vec::new(),
            cadets: 0,
            score: 0,
            tally: Tally::default(),
            killer: None,
        };
        game.course.take();
        game.begin_wave(game.wave);
        game
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        if self.killer.is_some() {
            return;
        }
        self.course.receive(luck);
        self.ticks = self.ticks.saturating_add(1);
        let (pressed, heading) = self.helm.read(inputs);
        if let Some(offer) = &mut self.offer {
            let Some(choice) = offer.advance(inputs) else { return };
            self.offer = None;
            if let Some(upgrade) = choice {
                self.cadets = self.cadets.saturating_sub(Upgrade::CREW);
                self.ship.install(upgrade);
            }
            return cue(Cue::Crewed);
        }
        self.ship.heading = heading.unwrap_or(self.ship.heading);
        self.fly(&pressed, cue);
        if self.wave.is_cleared {
            let Some(seed) = self.course.take() else { return };
            self.begin_wave(Wave::new(self.wave.number.saturating_add(1), seed));
            cue(Cue::WaveBegan);
        }
        self.clear_wrecks(cue);
        self.send_squads();
        self.move_enemies(cue);
        self.move_torpedoes(cue);
        self.tend_pods(cue);
        let is_clear = self.foes().next().is_none() && self.pods.is_empty();
        if is_clear && !self.wave.has_squads_left() && self.killer.is_none() {
            self.clear_wave();
            cue(Cue::WaveCleared);
        }
    }

    fn placings(&self) -> Option<Placings> {
        self.killer.map(|_| Placings::solo(false))
    }

    fn computer(_: &Setup, _: Skill, _: u64) -> Box<dyn Agent> {
        Box::new(Captain::new(Style::Rescuer))
    }

    fn record(&self) -> Record {
        let extras = [("wave", self.wave.number), ("cadets", self.tally.rescued)];
        Record::scored(self.score, self.ticks, TICKS_PER_SECOND, &extras)
    }

    fn course(&self) -> Option<&Course> {
        Some(&self.course)
    }

    fn is_sound(&self) -> bool {
        self.course.is_sound()
            && self.offer.as_deref().is_none_or(Offer::is_sound)
            && self.ship.is_sound()
            && self.helm.is_sound()
            && self.beam.iter().all(|it| it.age < Beam::LIFE_TICKS && it.tip.is_within(SCREEN))
            && self.enemies.len() <= MAX_ENEMIES
            && self.enemies.iter().all(Enemy::is_sound)
            && self.torpedoes.len() <= MAX_TORPEDOES
            && self.torpedoes.iter().all(Torpedo::is_sound)
            && self.pods.len() <= MAX_PODS
            && self.pods.iter().all(|pod| pod.position.is_in_galaxy())
    }
}
