//! RESCUE on the screen: what is drawn in which order, and what each cue sets off.

pub(super) mod battle;
pub(super) mod hud;
pub(super) mod invaders;

use arcade_games::rescue::{self, Beam, Power};
use arcade_games::trek::{Laser, TICKS_PER_SECOND, Vector};
use arcade_games::{Column, Cue, Game, SeatId};

use self::battle::{Battle, Others};
pub(super) use self::invaders::draw_help;
use super::camera::{Camera, between, pixels};
use super::craft::{self, Pose};
use super::ship::{CENTRE, SmoothedShip, draw_sight, draw_wreck};
use super::sky::Sky;
use super::{beams, help, radar, sounds};
use crate::cabinets::legend::{ABOVE_HINTS, BoardKey};
use crate::draw::{Canvas, Rect, SCREEN, TEXT};
use crate::sound::{Sound, Tune};
use crate::ui::widgets::Cursor;
use crate::ui::{Crash, GHOST_OPACITY, Scene, Verdict, View};

const SHIELD_RADIUS: f32 = 24.0;
/// Where the key lies, between the power switches and the radar.
const KEY_AREA: Rect = Rect { w: radar::AREA.x, h: ABOVE_HINTS.h - 3, ..ABOVE_HINTS }.indented(190);

pub(super) struct RescueView {
    battle: Battle,
    shown: Option<SmoothedShip>,
}

impl Default for RescueView {
    fn default() -> Self {
        Self { battle: Battle::new(1.0), shown: None }
    }
}

impl View for RescueView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (Cue::Rescue(cue), Game::Rescue(game)) = (cue, scene.game) else { return None };
        self.battle.cue(
            *cue,
            (game.ship.position, game.multiplier(), game.wave.boss().is_some()),
            scene,
        )
    }

    fn crash(&self, scene: &Scene) -> Option<Crash> {
        let Game::Rescue(game) = scene.game else { return None };
        let words = format!("A {} broke your hull.", invaders::name(game.killer?).to_lowercase());
        Some(Crash { at: CENTRE.pixel(), words })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Rescue(before), Game::Rescue(game)) = (scene.previous, scene.game) else {
            return;
        };
        let (ship, hues, (jolt, shake)) = (&game.ship, scene.hues, self.battle.effects.jolt(scene));
        let (velocity, thrust) = match ship.power {
            _ if game.offer.is_some() => (Vector::default(), 0.0),
            Power::Engines => (ship.velocity(), 1.0),
            _ => (ship.velocity(), 0.3),
        };
        let shown = SmoothedShip::follow(&mut self.shown, scene, ship.heading, velocity, thrust);
        let eye = between(before.ship.position, ship.position, scene.progress);
        let camera = Camera { eye, centre: CENTRE + shake };
        let hue = [hues.red, hues.blue, hues.green, hues.violet][usize::from(game.wave.number % 4)];
        Sky { camera, motion: shown.motion, hue, clock: scene.clock }.draw(canvas);
        let seconds = game.ticks as f32 / f32::from(TICKS_PER_SECOND);
        let key = BoardKey::new(canvas, scene, seconds, KEY_AREA, || help::KEY.into());
        key.draw(canvas);
        draw_ghost(canvas, scene, camera);
        let others = Others {
            enemies_before: &before.enemies,
            enemies: &game.enemies,
            torpedoes: &game.torpedoes,
            pods: &game.pods,
            full_hull: &|kind| kind.hull(game.wave.number),
        };
        self.battle.draw(canvas, scene, camera, &others);
        let pose = Pose::new(camera.centre, shown.angle);
        match scene.ended.filter(|_| game.killer.is_some()) {
            Some(age) => draw_wreck(canvas, pose, age, scene.is_calm),
            None => draw_ship(canvas, scene, pose, game, shown.thrust, jolt),
        }
        self.battle.effects.draw(canvas, scene, camera);
        if !scene.is_backdrop {
            hud::draw(canvas, scene, game);
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Rescue(game) = game else { return Vec::new() };
        vec![
            ("wave", game.wave.number.to_string()),
            ("hull", game.ship.hull.to_string()),
            ("power", hud::system(game.ship.power).to_lowercase()),
            ("cadets", game.cadets.to_string()),
            ("score", game.score.to_string()),
        ]
    }

    fn cursor(&self, game: &Game, _: SeatId) -> Option<Cursor> {
        let Game::Rescue(game) = game else { return None };
        game.offer.as_deref().map(Cursor::of_offer)
    }

    fn tune(&self, game: &Game) -> Tune {
        let has_boss = matches!(game, Game::Rescue(game) if game.wave.boss().is_some());
        if has_boss { sounds::BATTLE } else { sounds::SORTIE }
    }

    fn verdict(&self, game: &Game, _: bool) -> Verdict {
        let columns = [Column::Score, Column::Extra("wave"), Column::Extra("cadets")];
        Verdict::of("SHIP LOST", &game.record(), &columns)
    }
}

/// A ghost that is off the screen shows as a ring at the nearest edge.
fn draw_ghost(canvas: &mut Canvas, scene: &Scene, camera: Camera) {
    let Some([Game::Rescue(before), Game::Rescue(game)]) = scene.ghost else { return };
    let at = camera.project(between(before.ship.position, game.ship.position, scene.progress));
    let ((x, y), seen) = (at.pixel(), SCREEN.inset(24));
    if !seen.contains(x, y) {
        let edge = (x.clamp(seen.x, seen.right()), y.clamp(seen.y + 12, seen.bottom()));
        return canvas.ring(edge.into(), 5.0, 2.0, TEXT, GHOST_OPACITY);
    }
    let pose = Pose::new(at, pixels(game.ship.heading.vector()).angle());
    canvas.with_opacity(Rect::around((x, y), 80, 80), GHOST_OPACITY, |canvas| {
        craft::draw_ship(canvas, pose, 0.0, 0.0, scene.clock);
    });
}

fn draw_ship(
    canvas: &mut Canvas,
    scene: &Scene,
    pose: Pose,
    game: &rescue::Game,
    thrust: f32,
    jolt: f32,
) {
    let (ship, hues) = (&game.ship, scene.hues);
    draw_sight(canvas, pose, ship.reach());
    if let Some(beam) = game.beam {
        let age = (f32::from(beam.age) + scene.progress) / f32::from(Beam::LIFE_TICKS);
        let end = pose.at + pixels(beam.tip);
        if ship.power == Power::Guns {
            canvas.line(pose.at, end, 7.0, hues.red, 0.4 * (1.0 - age));
        }
        beams::draw(canvas, Laser::Standard, pose.at, end, age);
    }
    craft::draw_ship(canvas, pose, thrust, 0.8 * jolt, scene.clock);
    let light = if ship.power == Power::Shield { 0.8 } else { 0.3 };
    for layer in 0..ship.shield {
        canvas.ring(pose.at, SHIELD_RADIUS + 3.0 * f32::from(layer), 1.0, hues.cyan, light);
    }
}
