//! Explosions, ripples, floating points and the jolt of a hit. Each is a function of its age, and
//! all but the jolt stay where they happened in the galaxy.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use arcade_games::Dice;

use super::camera::Camera;
use super::sky::fraction;
use crate::draw::{Canvas, Color, EDGE, PANEL, Point, SCREEN, Style, TEXT};
use crate::ui::Scene;

/// In a crowd the oldest give way, which bounds the cost of a frame.
const MAX_EVENTS: usize = 20;
const SECONDS: f32 = 1.0;
const FIREBALL_SECONDS: f32 = 0.55;
const RIPPLE_SECONDS: f32 = 0.6;
const JOLT_SECONDS: f32 = 0.4;
const JOLT_PIXELS: f32 = 7.0;
const PUFFS: usize = 7;
const SHARDS: usize = 14;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// A hit on the ship, which jolts the picture.
    Ram,
    /// An explosion of this radius.
    Blast(f32),
    /// A shot that armour or a shield stops.
    Glance,
    Uncloak,
    Rescue,
}

struct Event {
    kind: Kind,
    place: Point,
    /// What it was worth.
    words: String,
    born: f32,
}

#[derive(Default)]
pub(super) struct Effects {
    events: VecDeque<Event>,
    jolted_at: Option<f32>,
}

impl Effects {
    pub(super) fn add(&mut self, kind: Kind, place: Point, words: &str, scene: &Scene) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(Event { kind, place, words: words.into(), born: scene.clock });
        // A jolt runs its course, so a swarm cannot make the screen strobe.
        if matches!(kind, Kind::Ram) && scene.fading(self.jolted_at, JOLT_SECONDS) == 0.0 {
            self.jolted_at = Some(scene.clock);
        }
    }

    /// The jolt's force from 0 to 1, and how far it shakes the picture.
    pub(super) fn jolt(&self, scene: &Scene) -> (f32, Point) {
        let is_quiet = scene.is_calm || scene.is_backdrop;
        let force = scene.fading(self.jolted_at.filter(|_| !is_quiet), JOLT_SECONDS);
        let shake = Point::new((scene.clock * 83.0).sin(), (scene.clock * 67.0).cos());
        (force, shake * (JOLT_PIXELS * force))
    }

    fn living(&self, clock: f32) -> impl Iterator<Item = (&Event, f32)> {
        let aged = self.events.iter().map(move |event| (event, clock - event.born));
        aged.filter(|(_, age)| (0.0..SECONDS).contains(age))
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, scene: &Scene, camera: Camera) {
        let (is_calm, (jolt, _)) = (scene.is_calm || scene.is_backdrop, self.jolt(scene));
        for (event, age) in self.living(scene.clock) {
            let (at, seed) = (camera.project(event.place), event.place.x.to_bits().into());
            match event.kind {
                Kind::Ram => Explosion { at, radius: 21.0, seed, is_calm }.draw(canvas, age),
                Kind::Blast(radius) => Explosion { at, radius, seed, is_calm }.draw(canvas, age),
                Kind::Glance => {
                    canvas.ring(at, 3.0 + 40.0 * age, 2.0, canvas.hues.cyan, 1.0 - 4.0 * age)
                }
                Kind::Uncloak => draw_ripple(canvas, at, canvas.hues.violet, age),
                Kind::Rescue => draw_ripple(canvas, at, canvas.hues.green, age),
            }
        }
        if jolt > 0.0 {
            canvas.wash(SCREEN, scene.hues.red, 0.25 * jolt * jolt);
        }
        if !scene.is_backdrop {
            self.draw_points(canvas, camera, scene.clock);
        }
    }

    /// Draws what each event was worth, rising from it.
    fn draw_points(&self, canvas: &mut Canvas, camera: Camera, clock: f32) {
        let hues = canvas.hues;
        for (event, age) in self.living(clock) {
            let (style, clearance) = match event.kind {
                Kind::Blast(_) => (Style::heading(hues.gold, 1), 20.0),
                Kind::Ram => (Style::heading(hues.red.lighter(), 2), 42.0),
                Kind::Rescue => (Style::small(hues.green), 26.0),
                Kind::Uncloak | Kind::Glance => (Style::small(hues.violet.lighter()), 26.0),
            };
            let (x, y) = camera.project(event.place).pixel();
            let rise = clearance + 16.0 * ease_out(age / SECONDS);
            canvas.text(x, y - rise as i32, &event.words, style.centred().shadowed().decoration());
        }
    }
}

/// From 0 to 1, quickly at first.
pub(super) fn ease_out(share: f32) -> f32 {
    1.0 - (1.0 - share.clamp(0.0, 1.0)).powi(3)
}

fn draw_ripple(canvas: &mut Canvas, at: Point, color: Color, seconds: f32) {
    let age = seconds / RIPPLE_SECONDS;
    if age < 1.0 {
        canvas.ring(at, 8.0 + 24.0 * ease_out(age), 2.0, color, 0.9 * (1.0 - age));
        canvas.ring(at, 4.0 + 18.0 * age, 1.0, color.lighter(), 0.7 * (1.0 - age));
    }
}

pub(super) struct Explosion {
    pub(super) at: Point,
    /// Of its fireball. The shock wave and the shards go further.
    pub(super) radius: f32,
    pub(super) seed: u64,
    pub(super) is_calm: bool,
}

impl Explosion {
    pub(super) fn draw(&self, canvas: &mut Canvas, seconds: f32) {
        let (age, hues) = (seconds / FIREBALL_SECONDS, canvas.hues);
        if !(0.0..1.0).contains(&age) {
            return;
        }
        let (spread, mut dice) = (self.radius * ease_out(age), Dice::new(self.seed));
        // It cools to smoke without turning red, which would pass for an invader.
        let heat = [TEXT, hues.gold, hues.orange, hues.orange.darker(), EDGE, PANEL];
        let cooled = |age: f32| heat[((age * 6.0) as usize).clamp(self.is_calm.into(), 5)];
        canvas.ring(self.at, 2.2 * spread, 1.5, hues.gold.lighter(), 0.7 - age);
        let puffs = [(); PUFFS].map(|()| {
            let [angle, distance, size] = [(); 3].map(|()| fraction(&mut dice));
            let offset = Point::towards(angle * TAU) * (spread * (0.2 + 0.8 * distance));
            (offset, self.radius * (0.3 + 0.35 * size) * (1.0 - age * age))
        });
        // Each layer goes over all of the last, so the puffs merge into one ball with a hot heart.
        for (size, coolness) in [(1.0, 0.35), (0.75 - 0.4 * age, 0.17), (0.55 - age, 0.0)] {
            for (offset, radius) in puffs {
                let at = self.at + offset * (0.5 + 0.5 * size);
                canvas.disc(at, radius * size, cooled(0.6 * age + coolness), 1.0);
            }
        }
        for _ in 0..SHARDS {
            let [angle, distance] = [(); 2].map(|()| fraction(&mut dice));
            let way = Point::towards(angle * TAU) * (spread * (1.2 + 1.8 * distance));
            let tail = self.at + way * (0.75 + 0.25 * age);
            canvas.line(self.at + way, tail, 1.0, cooled(age * 0.5), 2.0 * (1.0 - age));
        }
    }
}
