//! Star Trek on the screen: what is drawn in which order, and what each cue sets off.

use std::f32::consts::{PI, TAU};

use arcade_games::trek::{self, Beam, Laser, PIXEL, Ship, TICKS_PER_SECOND};
use arcade_games::{Column, Cue, Game};

use super::camera::{Camera, between, pixels};
use super::craft::{self, Pose};
use super::effects::{Effects, Explosion, Kind};
use super::sky::Sky;
use super::sounds;
use super::{beams, hud, radar};
use crate::draw::{Canvas, Point, SCREEN};
use crate::sound::Sound;
use crate::sound::Tune;
use crate::ui::{Scene, Verdict, View};

const CENTRE: Point = Point::new(SCREEN.w as f32 / 2.0, SCREEN.h as f32 / 2.0);
/// Clear of a menu on the left, and of its note at the bottom right.
const BACKDROP_CENTRE: Point = Point::new(476.0, 118.0);
/// The time in which the picture closes two thirds of its gap to the ship's heading, and speed.
const TURN_SECONDS: f32 = 0.045;
const SPOOL_SECONDS: f32 = 0.15;
const JOLT_SECONDS: f32 = 0.4;
const JOLT_PIXELS: f32 = 7.0;
const NEWS_SECONDS: f32 = 1.5;
/// How long the nebula takes to turn red in level 2.
const REDDENING_SECONDS: f32 = 3.0;
/// The ship's last explosions: their delays in seconds, offsets and radii.
const WRECK: [(f32, Point, f32); 4] = [
    (0.0, Point::new(0.0, 0.0), 26.0),
    (0.1, Point::new(-18.0, 12.0), 18.0),
    (0.2, Point::new(17.0, -10.0), 18.0),
    (0.32, Point::new(0.0, 0.0), 46.0),
];

#[derive(Default)]
pub(super) struct TrekView {
    effects: Effects,
    bearing: Option<Bearing>,
    rammed_at: Option<f32>,
    rate_changed_at: Option<f32>,
}

/// The ship as it is drawn, which eases after the ship of the rules.
#[derive(Clone, Copy)]
struct Bearing {
    angle: f32,
    /// Pixels in a tick.
    motion: Point,
    /// From 0 to 1.
    thrust: f32,
    clock: f32,
}

impl Bearing {
    fn of(ship: &Ship, scene: &Scene) -> Self {
        let running = if ship.power > 0 && scene.ended.is_none() { 1.0 } else { 0.0 };
        Self {
            angle: pixels(ship.heading.vector()).angle(),
            motion: pixels(ship.velocity()) * running,
            thrust: f32::from(ship.speed) / f32::from(Ship::MAX_SPEED) * running,
            clock: scene.clock,
        }
    }

    fn eased_to(self, goal: Self) -> Self {
        let closed = |seconds: f32| 1.0 - (-(goal.clock - self.clock).abs() / seconds).exp();
        let short_turn = (goal.angle - self.angle + PI).rem_euclid(TAU) - PI;
        Self {
            angle: (self.angle + short_turn * closed(TURN_SECONDS)).rem_euclid(TAU),
            motion: self.motion + (goal.motion - self.motion) * closed(SPOOL_SECONDS),
            thrust: self.thrust + (goal.thrust - self.thrust) * closed(SPOOL_SECONDS),
            clock: goal.clock,
        }
    }
}

/// From 1 at `since` down to 0 after `seconds`.
fn fading(since: Option<f32>, seconds: f32, clock: f32) -> f32 {
    since.map_or(0.0, |since| (1.0 - (clock - since).abs() / seconds).max(0.0))
}

impl View for TrekView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let Cue::Trek(cue) = cue else { return None };
        let mut show = |kind, place, sound| {
            self.effects.add(kind, pixels(place), scene.clock);
            sound
        };
        Some(match *cue {
            trek::Cue::Fired => sounds::LASER,
            trek::Cue::Blasted => sounds::BLAST,
            trek::Cue::Clicked => sounds::CLICK,
            trek::Cue::Killed(place) => show(Kind::Kill, place, sounds::EXPLOSION),
            trek::Cue::Uncloaked(place) => show(Kind::Uncloak, place, sounds::UNCLOAK),
            trek::Cue::Rescued(place) => show(Kind::Rescue, place, sounds::RESCUE),
            trek::Cue::Rammed(place) => {
                // A jolt runs its course, so a swarm cannot make the screen strobe.
                if fading(self.rammed_at, JOLT_SECONDS, scene.clock) == 0.0 {
                    self.rammed_at = Some(scene.clock);
                }
                show(Kind::Ram, place, sounds::RAM)
            }
            trek::Cue::LevelUp => sounds::LEVEL_UP,
            trek::Cue::PowerLow => sounds::POWER_LOW,
            trek::Cue::PowerOut => sounds::POWER_OUT,
            trek::Cue::SpeedChanged(_) => sounds::MENU_MOVE,
            trek::Cue::RateChanged(_) => {
                self.rate_changed_at = Some(scene.clock);
                sounds::MENU_MOVE
            }
        })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Trek(before), Game::Trek(game)) = (scene.previous, scene.game) else { return };
        let goal = Bearing::of(&game.ship, scene);
        let bearing = *self.bearing.insert(self.bearing.map_or(goal, |was| was.eased_to(goal)));
        let is_quiet = scene.is_calm || scene.is_backdrop;
        let jolt = if is_quiet { 0.0 } else { fading(self.rammed_at, JOLT_SECONDS, scene.clock) };
        let shake = Point::new((scene.clock * 83.0).sin(), (scene.clock * 67.0).cos());
        let centre = if scene.is_backdrop { BACKDROP_CENTRE } else { CENTRE };
        let camera = Camera {
            eye: between(before.ship.position, game.ship.position, scene.progress),
            centre: centre + shake * (JOLT_PIXELS * jolt),
        };

        let is_battle = game.level > 1 && !scene.is_backdrop;
        let redness = if is_battle { level_seconds(game) / REDDENING_SECONDS } else { 0.0 };
        let hue = scene.hues.violet.mix(scene.hues.red, redness);
        Sky { camera, motion: bearing.motion, hue, clock: scene.clock }.draw(canvas);
        draw_others(canvas, scene, camera, before, game);
        let pose = Pose::new(camera.centre, bearing.angle);
        match scene.ended.filter(|_| game.score < 0) {
            Some(age) => draw_wreck(canvas, pose, age, scene.is_calm),
            None => {
                draw_laser(canvas, scene, pose, game);
                craft::draw_ship(canvas, pose, bearing.thrust, 0.8 * jolt, scene.clock);
            }
        }
        self.effects.draw(canvas, camera, scene.clock, is_quiet);
        if jolt > 0.0 {
            canvas.wash(SCREEN, scene.hues.red, 0.25 * jolt * jolt);
        }
        if !scene.is_backdrop {
            self.effects.draw_points(canvas, camera, scene.clock);
            self.draw_instruments(canvas, scene, game);
        }
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Trek(game) = game else { return Vec::new() };
        vec![
            ("power", game.ship.power.to_string()),
            ("time", (game.level_time_ms() / 1000).to_string()),
            ("enemies", game.enemies.len().to_string()),
            ("score", game.score.to_string()),
            ("level", game.level.to_string()),
            ("speed", game.ship.speed.to_string()),
            ("rate", game.rate.to_string()),
            ("cadets", game.tally.cadets.to_string()),
        ]
    }

    fn tune(&self, game: &Game) -> Tune {
        if has_graduated(game) { sounds::BATTLE } else { sounds::THEME }
    }

    fn verdict(&self, game: &Game, _: bool) -> Verdict {
        let record = game.record();
        let extra = |name| (name, Column::Extra(name).cell(&record));
        let time = ("time", Column::Time.cell(&record));
        Verdict {
            headline: if has_graduated(game) { "A GALLANT STAND" } else { "SHIP LOST" }.into(),
            figures: vec![extra("level"), time, extra("kills"), extra("cadets")],
            story: None,
        }
    }
}

impl TrekView {
    fn draw_instruments(&self, canvas: &mut Canvas, scene: &Scene, game: &trek::Game) {
        let pulse = if scene.is_calm { 0.0 } else { 0.5 + 0.5 * (scene.clock * TAU).sin() };
        hud::draw_status(canvas, game, pulse);
        radar::draw(canvas, game);
        if scene.ended.is_some() || scene.is_counting_down {
            return;
        }
        hud::draw_power_warning(canvas, &game.ship, pulse);
        hud::draw_banner(canvas, game.level, level_seconds(game));
        if fading(self.rate_changed_at, NEWS_SECONDS, scene.clock) > 0.0 {
            hud::draw_rate_news(canvas, game.rate);
        }
    }
}

fn has_graduated(game: &Game) -> bool {
    matches!(game, Game::Trek(game) if game.level > 1)
}

fn level_seconds(game: &trek::Game) -> f32 {
    game.level_ticks as f32 / f32::from(TICKS_PER_SECOND)
}

/// Draws the pods and the invaders.
fn draw_others(
    canvas: &mut Canvas,
    scene: &Scene,
    camera: Camera,
    before: &trek::Game,
    game: &trek::Game,
) {
    let project = |was: Option<trek::Vector>, now| {
        camera.project(between(was.unwrap_or(now), now, scene.progress))
    };
    for (was, pod) in before.pods.iter().zip(&game.pods) {
        let at = project((was.id == pod.id).then_some(was.position), pod.position);
        craft::draw_pod(canvas, at, 1, scene.clock);
    }
    for enemy in game.enemies.iter().filter(|enemy| !enemy.cloaked) {
        let was = before.enemies.iter().find(|was| was.id == enemy.id);
        let at = project(was.map(|was| was.position), enemy.position);
        let pose = Pose::new(at, pixels(enemy.velocity).angle());
        let solid = f32::from(enemy.uncloaked_percent()) / 100.0;
        craft::draw_invader(canvas, pose, solid, enemy.is_fleeing(), scene.clock);
    }
}

/// Draws the beam, and the sight that marks the standard laser's reach.
fn draw_laser(canvas: &mut Canvas, scene: &Scene, pose: Pose, game: &trek::Game) {
    if !scene.is_backdrop {
        let ahead = Point::towards(pose.angle);
        let tip = pose.at + ahead * (Laser::Standard.reach() / PIXEL) as f32;
        for side in [-4.0, 4.0] {
            let end = tip - ahead * 4.0 + ahead.turned_right() * side;
            canvas.line(tip, end, 1.0, scene.hues.gold, 0.8);
        }
    }
    if let Some(beam) = game.beam {
        let end = pose.at + pixels(beam.direction) * (beam.length() / PIXEL) as f32;
        let age = (f32::from(beam.age) + scene.progress) / f32::from(Beam::LIFE_TICKS);
        beams::draw(canvas, beam.laser, pose.at, end, age);
    }
}

/// The ship breaks up, `age` seconds after the end.
fn draw_wreck(canvas: &mut Canvas, pose: Pose, age: f32, is_calm: bool) {
    let (last_delay, ..) = WRECK[WRECK.len() - 1];
    if age < last_delay {
        craft::draw_ship(canvas, pose, 0.0, age / last_delay, 0.0);
    }
    for (seed, (delay, offset, radius)) in (0..).zip(WRECK) {
        Explosion { at: pose.at + offset, radius, seed, is_calm }.draw(canvas, age - delay);
    }
}
