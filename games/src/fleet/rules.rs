//! The rules of FLEET, version 1: a run, from one wave to the next.

use serde::{Deserialize, Serialize};

use super::wave::anywhere;
use super::{MIDDLE, Pilot, Wave, Wingman};
use crate::rescue::{self, Enemy, Kind, MAX_TORPEDOES, Pod, Torpedo, Upgrade};
use crate::team::{Body, Manner, Phase, Picks, Position, Presence, Team};
use crate::trek::{Heading, PIXEL, TICKS_PER_SECOND, Vector};
use crate::{
    Agent, Dice, Feat, Input, Key, Luck, Placings, Record, SeatId, SetupError, Simulation, Skill,
    Spec,
};

const MAX_ENEMIES: usize = 96;
const MAX_PODS: usize = 8;
const CADET_POINTS: u32 = 50;
/// From one ship's start to the next.
const ABREAST: i32 = 90 * PIXEL;

// In ticks.
const FIRST_READY: u16 = 240;
const READY: u16 = 90;
const CLEARED: u16 = 90;
/// The most that an empty sky waits for a squad.
const SHORT_LULL: u16 = 45;
const BEACON: u16 = 14 * 60;

/// There is nothing to choose. Who plays is no part of it, since people come and go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {}

/// A run in progress.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Game {
    /// Ticks played, in all waves.
    pub ticks: u32,
    /// The players.
    pub team: Team,
    /// What the run is at.
    pub phase: Phase<Upgrade>,
    /// The current one.
    pub wave: Wave,
    /// Those who are in the arena, by seat.
    pub pilots: Vec<Pilot>,
    /// Invaders that warp in, and are harmless until their age is [`Self::ARRIVAL`].
    pub arrivals: Vec<Enemy>,
    /// The invaders. See [`Self::quarry`].
    pub enemies: Vec<Enemy>,
    /// Counts the invaders, for their ids. It wraps.
    pub next_enemy: u16,
    /// The invaders' shots in flight.
    pub torpedoes: Vec<Torpedo>,
    /// The cadets who wait for rescue.
    pub pods: Vec<Pod>,
    /// The cadets aboard the fleet. Each adds one to the multiplier.
    pub cadets: u16,
    /// The points, with the multiplier applied.
    pub score: u32,
}

/// Something worth a sound or an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// A cue of RESCUE, and the seat whose ship it is about.
    Battle(Option<SeatId>, rescue::Cue),
    /// The first seat's shield took a hit for the second.
    Covered(SeatId, SeatId),
    /// This seat's ship became a pod.
    Lost(SeatId),
    /// A friend fetched this seat's pod.
    Fetched(SeatId),
    /// The fleet lost a life.
    LifeLost,
}

impl Game {
    /// The ticks that an invader takes to warp in.
    pub const ARRIVAL: u32 = 50;

    /// The ship or the pod of `seat`.
    pub fn pilot(&self, seat: SeatId) -> Option<&Pilot> {
        self.pilots.iter().find(|pilot| pilot.seat == seat)
    }

    /// What all points are multiplied by.
    pub fn multiplier(&self) -> u32 {
        1 + u32::from(self.cadets)
    }

    /// The ships that are in the fight: neither lost nor away.
    pub fn fighting(&self) -> impl Iterator<Item = &Pilot> + Clone {
        self.pilots.iter().filter(|pilot| !pilot.is_pod() && !self.team.is_away(pilot.seat))
    }

    /// The ship that `enemy` hunts: that of the seat which is its id modulo 8, or else the next one.
    pub fn quarry(&self, enemy: &Enemy) -> Option<&Pilot> {
        let wanted = usize::from(enemy.id) % SeatId::MAX;
        self.fighting()
            .min_by_key(|pilot| (pilot.seat.index() + SeatId::MAX - wanted) % SeatId::MAX)
    }

    /// The endless squads of an overrun wave are worth nothing, or it would pay to drag one out.
    pub(super) fn earn(&mut self, points: u32) -> u32 {
        let points = if self.wave.is_overrun() { 0 } else { points * self.multiplier() };
        self.score = self.score.saturating_add(points);
        points
    }

    /// A new invader that hunts `seat`, unless the arena is full.
    pub(super) fn invader(
        &mut self,
        kind: Kind,
        seat: usize,
        place: Vector,
        ahead: Vector,
    ) -> Option<Enemy> {
        let id = self.next_enemy.wrapping_mul(SeatId::MAX as u16) + (seat % SeatId::MAX) as u16;
        self.next_enemy = self.next_enemy.wrapping_add(1);
        let enemy = Enemy { hull: self.wave.hull(kind), ..Enemy::new(id, kind, 0, place, ahead) };
        (self.enemies.len() + self.arrivals.len() < MAX_ENEMIES).then_some(enemy)
    }

    fn begin_wave(&mut self, cue: &mut dyn FnMut(Cue)) {
        for seat in self.team.admit() {
            self.pilots.push(Pilot::new(seat, self.pilots.first()));
        }
        self.pilots.sort_by_key(|pilot| pilot.seat);
        let (number, ships) = (self.wave.number.saturating_add(1), self.pilots.len() as i32);
        for (index, pilot) in (0..).zip(&mut self.pilots) {
            pilot.ship.position =
                MIDDLE + Vector::new((2 * index + 1 - ships) * ABREAST / 2, ABREAST);
            (pilot.ship.heading, pilot.ship.grace, pilot.beam) = (Heading::Up, 0, None);
        }
        self.wave = Wave { number, ships: ships as u8, ..Wave::default() };
        self.phase = Phase::Ready(if number == 1 { FIRST_READY } else { READY });
        cue(Cue::Battle(None, rescue::Cue::WaveBegan));
    }

    /// Whoever leaves or is away takes their share of the wave and of its boss along.
    fn shrink_wave(&mut self) {
        self.wave.ships = self.wave.ships.min(self.team.present().count() as u8);
        for boss in self.enemies.iter_mut().chain(&mut self.arrivals).filter(|it| it.kind.is_boss())
        {
            boss.hull = boss.hull.min(self.wave.hull(boss.kind));
        }
    }

    fn send_squads(&mut self, luck: Luck) {
        self.wave.ticks = self.wave.ticks.saturating_add(1);
        let is_empty = self.enemies.is_empty() && self.arrivals.is_empty();
        let longest = if is_empty { SHORT_LULL } else { u16::MAX };
        self.wave.lull = self.wave.lull.min(longest).saturating_sub(1);
        if self.wave.lull > 0 || !(self.wave.has_squads_left() || self.wave.is_overrun()) {
            return;
        }
        let dice = &mut luck.dice();
        if self.wave.brings_cadet() && self.pods.len() < MAX_PODS {
            self.pods.push(Pod { position: anywhere(dice), beacon: BEACON, captor: None });
        }
        let turn = usize::from(self.wave.squads) + usize::from(self.wave.number);
        let seat = self.team.present().nth(turn % self.team.present().count().max(1));
        let (kind, mut places) = self.wave.squad(dice);
        // The share of a ship that is lost stays out, or one mishap would bring on the next.
        let seat = seat.map_or(0, SeatId::index);
        if !kind.is_boss() && !self.fighting().any(|pilot| pilot.seat.index() == seat) {
            places.clear();
        }
        for place in places {
            let invader = self.invader(kind, seat, place, MIDDLE - place);
            self.arrivals.extend(invader);
        }
        (self.wave.squads, self.wave.lull) =
            (self.wave.squads.saturating_add(1), self.wave.interval());
    }

    /// Ships and their pods alike take cadets aboard.
    fn tend_cadets(&mut self, cue: &mut dyn FnMut(Cue)) {
        for mut pod in std::mem::take(&mut self.pods) {
            pod.beacon = pod.beacon.saturating_sub(1);
            pod.captor.take_if(|id| self.enemies.iter().all(|enemy| enemy.id != *id));
            let reaches = |it: &&Pilot| {
                (pod.position - it.ship.position).is_shorter_than(it.ship.grasp())
                    && !self.team.is_away(it.seat)
            };
            let finder = self.pilots.iter().find(reaches).filter(|_| pod.captor.is_none());
            if let Some(seat) = finder.map(|pilot| pilot.seat) {
                self.cadets = self.cadets.saturating_add(1);
                self.team.count(seat, |deeds| &mut deeds.finds);
                let points = self.earn(CADET_POINTS);
                cue(Cue::Battle(Some(seat), rescue::Cue::Rescued(pod.position, points)));
            } else if pod.beacon == 0 {
                cue(Cue::Battle(None, rescue::Cue::PodLost(pod.position)));
            } else {
                self.pods.push(pod);
            }
        }
    }

    fn fight(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        self.land_hits(inputs, cue);
        self.tend_lost_ships(cue);
        if self.team.lives == 0 {
            self.phase = Phase::Over;
            return;
        }
        self.fly_ships(inputs, cue);
        self.shrink_wave();
        self.send_squads(luck);
        self.move_enemies(cue);
        self.move_torpedoes();
        self.tend_cadets(cue);
        let is_clear = self.enemies.is_empty() && self.arrivals.is_empty() && self.pods.is_empty();
        let is_hit = self.team.members.iter().any(|member| member.damage > 0);
        let is_whole = !self.pilots.iter().any(Pilot::is_pod);
        if is_clear && is_whole && !is_hit && !self.wave.has_squads_left() {
            (self.torpedoes, self.phase) = (Vec::new(), Phase::Cleared(CLEARED));
            cue(Cue::Battle(None, rescue::Cue::WaveCleared));
        }
    }

    /// No repairs are among them: a ship is mended by being lost and fetched.
    fn offer_upgrades(&mut self, dice: &mut Dice) {
        let mut posts: Vec<_> =
            Upgrade::ALL.into_iter().filter(|&it| it != Upgrade::Repairs).collect();
        let choices = [(); 3].map(|()| dice.draw(&mut posts).unwrap_or(Upgrade::Repairs));
        self.phase = Phase::Picking(Picks::new(choices, &self.team, TICKS_PER_SECOND));
    }
}

impl Simulation for Game {
    const NAME: &'static str = "fleet";
    const VERSION: u16 = 1;
    const FEATS: &'static [Feat<Self>] = super::feats::FEATS;

    type Setup = Setup;
    type Cue = Cue;

    fn presets() -> Vec<(&'static str, Setup)> {
        Vec::new()
    }

    fn spec(_: &Setup) -> Result<Spec, SetupError> {
        Ok(Spec::team(TICKS_PER_SECOND))
    }

    fn start(_: &Setup, _: Luck) -> Self {
        Self {
            ticks: 0,
            team: Team::new(),
            phase: Phase::Ready(FIRST_READY),
            wave: Wave::default(),
            pilots: Vec::new(),
            arrivals: Vec::new(),
            enemies: Vec::new(),
            next_enemy: 0,
            torpedoes: Vec::new(),
            pods: Vec::new(),
            cadets: 0,
            score: 0,
        }
    }

    fn advance(&mut self, inputs: &[Input], luck: Luck, cue: &mut dyn FnMut(Cue)) {
        // A client cannot guess who joins, and must not end a run for want of them.
        let is_first = self.wave.number == 0;
        if self.phase == Phase::Over || (is_first && inputs.iter().all(|it| it.key != Key::Seat)) {
            return;
        }
        self.ticks = self.ticks.saturating_add(1);
        self.team.read(inputs, TICKS_PER_SECOND);
        self.pilots.retain(|pilot| self.team.member(pilot.seat).presence == Presence::Playing);
        if matches!(self.phase, Phase::Ready(_) | Phase::Picking(_)) {
            self.pilots.iter_mut().for_each(|pilot| _ = pilot.steer(inputs));
        }
        match &mut self.phase {
            _ if is_first => self.begin_wave(cue),
            // A latecomer does not inherit the run of a team that has left.
            _ if self.pilots.is_empty() => self.phase = Phase::Over,
            Phase::Ready(0) => self.phase = Phase::Action,
            Phase::Ready(ticks) => *ticks -= 1,
            Phase::Action => self.fight(inputs, luck, cue),
            Phase::Cleared(ticks) => {
                *ticks = ticks.saturating_sub(1);
                let is_done = *ticks == 0;
                self.fly_ships(inputs, cue);
                if is_done {
                    self.offer_upgrades(&mut luck.dice());
                }
            }
            Phase::Picking(picks) => {
                let Some(taken) = picks.advance(inputs, &self.team) else { return };
                for (seat, upgrade) in taken {
                    let own = self.pilots.iter_mut().filter(|pilot| pilot.seat == seat);
                    own.for_each(|pilot| pilot.upgrade(upgrade));
                }
                self.begin_wave(cue);
            }
            Phase::Over => {}
        }
    }

    fn placings(&self) -> Option<Placings> {
        (self.phase == Phase::Over).then(|| self.team.placings())
    }

    fn standings(&self) -> Option<Placings> {
        Some(self.team.placings())
    }

    fn computer(_: &Setup, _: Skill, seed: u64) -> Box<dyn Agent> {
        Box::new(Wingman::new(Manner::Helper, seed))
    }

    fn record(&self) -> Record {
        Record::scored(self.score, self.ticks, TICKS_PER_SECOND, &[("wave", self.wave.number)])
    }

    fn team(&self) -> Option<&Team> {
        Some(&self.team)
    }

    fn bodies(&self) -> Vec<(Body, Position)> {
        let ships = self.pilots.iter().map(|it| (Body::Player(it.seat), it.ship.position));
        let enemies = self.enemies.iter().map(|it| (Body::Enemy(it.id), it.position));
        ships.chain(enemies).map(|(body, at)| (body, (at.x * 2 / 3, at.y * 2 / 3))).collect()
    }

    fn is_sound(&self) -> bool {
        self.phase.is_sound()
            && self.pilots.is_sorted_by(|a, b| a.seat < b.seat)
            && self.pilots.iter().all(Pilot::is_sound)
            && self.enemies.len() + self.arrivals.len() <= MAX_ENEMIES
            && self.enemies.iter().chain(&self.arrivals).all(Enemy::is_sound)
            && self.torpedoes.len() <= MAX_TORPEDOES
            && self.torpedoes.iter().all(Torpedo::is_sound)
            && self.pods.len() <= MAX_PODS
            && self.pods.iter().all(|pod| pod.position.is_in_galaxy())
    }
}
