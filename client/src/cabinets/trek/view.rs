//! Star Trek on the screen: what is drawn in which order, and what each cue sets off.

use std::f32::consts::TAU;

use arcade_games::trek::{self, Beam, Laser, PIXEL, Ship, TICKS_PER_SECOND};
use arcade_games::{Column, Cue, Game, Key};

use super::camera::{Camera, between, pixels};
use super::craft::{self, Pose};
use super::effects::{Effects, Kind};
use super::ship::{CENTRE, SmoothedShip, draw_sight, draw_wreck};
use super::sky::Sky;
use super::{beams, help, hud, radar, sounds};
use crate::cabinets::legend::{ABOVE_HINTS, BoardKey};
use crate::draw::{Canvas, Point, Rect};
use crate::sound::{Sound, Tune};
use crate::ui::{Crash, Scene, Verdict, View};

/// Clear of a menu on the left, and of its note at the bottom right.
const BACKDROP_CENTRE: Point = Point::new(476.0, 118.0);
/// Where the key lies, beside the radar.
const KEY_AREA: Rect = Rect { w: radar::AREA.x, h: ABOVE_HINTS.h - 3, ..ABOVE_HINTS };
const NEWS_SECONDS: f32 = 1.5;
/// How long the nebula takes to turn red in level 2.
const REDDENING_SECONDS: f32 = 3.0;
/// How long the sky of level 1 is empty before the player is told how to fill it.
const DULL_SECONDS: f32 = 3.0;

#[derive(Default)]
pub(super) struct TrekView {
    effects: Effects,
    shown: Option<SmoothedShip>,
    /// When an invader was last in view.
    threatened_at: f32,
    rate_changed_at: Option<f32>,
}

impl View for TrekView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let Cue::Trek(cue) = cue else { return None };
        let mut show = |kind, place, words: &str, sound| {
            self.effects.add(kind, pixels(place), words, scene);
            sound
        };
        Some(match *cue {
            trek::Cue::Fired => sounds::LASER,
            trek::Cue::Blasted => sounds::BLAST,
            trek::Cue::Clicked => sounds::CLICK,
            trek::Cue::Killed(place) => show(Kind::Blast(15.0), place, "+10", sounds::EXPLOSION),
            trek::Cue::Uncloaked(place) => show(Kind::Uncloak, place, "", sounds::UNCLOAK),
            trek::Cue::Rescued(place) => {
                show(Kind::Rescue, place, "CADET ABOARD +25 POWER", sounds::RESCUE)
            }
            trek::Cue::Rammed(place) => show(Kind::Ram, place, "-50", sounds::RAM),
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

    fn crash(&self, scene: &Scene) -> Option<Crash> {
        let Game::Trek(game) = scene.game else { return None };
        let words = "A ram cost you 50 points, and took you below 0.".into();
        (game.score < 0).then_some(Crash { at: CENTRE.pixel(), words })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Trek(before), Game::Trek(game)) = (scene.previous, scene.game) else { return };
        let Ship { heading, speed, power, .. } = game.ship;
        let thrust = if power > 0 { f32::from(speed) / f32::from(Ship::MAX_SPEED) } else { 0.0 };
        let shown =
            SmoothedShip::follow(&mut self.shown, scene, heading, game.ship.velocity(), thrust);
        let (jolt, shake) = self.effects.jolt(scene);
        let is_seen =
            |enemy: &trek::Enemy| game.ship.position.offset_to(enemy.position).is_on_screen();
        if game.enemies.iter().any(is_seen) {
            self.threatened_at = scene.clock;
        }
        let centre = if scene.is_backdrop { BACKDROP_CENTRE } else { CENTRE };
        let eye = between(before.ship.position, game.ship.position, scene.progress);
        let camera = Camera { eye, centre: centre + shake };

        let is_battle = game.level > 1 && !scene.is_backdrop;
        let redness = if is_battle { level_seconds(game) / REDDENING_SECONDS } else { 0.0 };
        let hue = scene.hues.violet.mix(scene.hues.red, redness);
        Sky { camera, motion: shown.motion, hue, clock: scene.clock }.draw(canvas);
        let seconds = if game.level == 1 { level_seconds(game) } else { f32::INFINITY };
        let key = BoardKey::new(canvas, scene, seconds, KEY_AREA, || help::KEY.into());
        key.draw(canvas);
        draw_others(canvas, scene, camera, before, game);
        let pose = Pose::new(camera.centre, shown.angle);
        match scene.ended.filter(|_| game.score < 0) {
            Some(age) => draw_wreck(canvas, pose, age, scene.is_calm),
            None => {
                draw_laser(canvas, scene, pose, game);
                craft::draw_ship(canvas, pose, shown.thrust, 0.8 * jolt, scene.clock);
            }
        }
        self.effects.draw(canvas, scene, camera);
        if !scene.is_backdrop {
            self.draw_instruments(canvas, scene, game);
        }
        key.record(canvas);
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
        if is_in_level_2(game) { sounds::BATTLE } else { sounds::THEME }
    }

    fn verdict(&self, game: &Game, _: bool) -> Verdict {
        let headline = if is_in_level_2(game) { "A GALLANT STAND" } else { "SHIP LOST" };
        let [level, kills, cadets] = ["level", "kills", "cadets"].map(Column::Extra);
        Verdict::of(headline, &game.record(), &[level, Column::Time, kills, cadets])
    }
}

impl TrekView {
    fn draw_instruments(&self, canvas: &mut Canvas, scene: &Scene, game: &trek::Game) {
        let pulse = if scene.is_calm { 0.0 } else { 0.5 + 0.5 * (scene.clock * TAU).sin() };
        hud::draw_status(canvas, game, pulse);
        let invaders = game.enemies.iter().filter(|enemy| !enemy.cloaked).map(|it| it.position);
        let pods = game.pods.iter().map(|pod| pod.position);
        radar::draw(canvas, game.ship.position, game.ship.heading, invaders, pods);
        if scene.ended.is_some() || scene.is_counting_down {
            return;
        }
        hud::draw_power_warning(canvas, &game.ship, pulse);
        hud::draw_banner(canvas, game.level, level_seconds(game));
        if scene.fading(self.rate_changed_at, NEWS_SECONDS) > 0.0 {
            hud::draw_rate_news(canvas, game.rate);
        }
        let is_dull = game.level == 1 && scene.clock - self.threatened_at > DULL_SECONDS;
        let key = scene.label(Key::RateUp);
        if is_dull && level_seconds(game) > hud::BANNER_SECONDS && !key.is_empty() {
            hud::draw_rate_tip(canvas, key);
        }
    }
}

fn is_in_level_2(game: &Game) -> bool {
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
        let solidity = f32::from(enemy.uncloaked_percent()) / 100.0;
        craft::draw_invader(canvas, pose, solidity, enemy.is_fleeing(), scene.clock);
    }
}

/// Draws the beam, and the sight that marks the standard laser's reach.
fn draw_laser(canvas: &mut Canvas, scene: &Scene, pose: Pose, game: &trek::Game) {
    if !scene.is_backdrop {
        draw_sight(canvas, pose, Laser::Standard.reach());
    }
    if let Some(beam) = game.beam {
        let end = pose.at + pixels(beam.direction) * (beam.length() / PIXEL) as f32;
        let age = (f32::from(beam.age) + scene.progress) / f32::from(Beam::LIFE_TICKS);
        beams::draw(canvas, beam.laser, pose.at, end, age);
    }
}
