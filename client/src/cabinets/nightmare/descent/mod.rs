//! DESCENT on the screen: a maze as NIGHTMARE draws it, in the dark, and what haunts it.

pub(super) mod hazards;
pub(super) mod hud;
pub(super) mod signs;

use arcade_games::descent::{self, Hazard};
use arcade_games::nightmare::{STEP_TICKS, TICKS_PER_SECOND};
use arcade_games::{Cell, Column, Cue, Game, SeatId};

pub(super) use self::signs::draw_help;
use super::board::{Board, Fog};
use super::camera::{Camera, slide};
use super::effects::Effects;
use super::sounds;
use super::view::FIELD_ABOVE_TIP;
use crate::cabinets::legend::BoardKey;
use crate::draw::{Canvas, Color, EDGE, Hues, INK, Rect, SCREEN, TEXT};
use crate::sound::{Sound, Tune};
use crate::ui::widgets::Cursor;
use crate::ui::{Crash, GHOST_OPACITY, Scene, Verdict, View};

/// The stalker's steps are heard within so many cells, and it dims the light.
const EARSHOT: u16 = 14;
const FADE_IN_TICKS: f32 = 20.0;

#[derive(Default)]
pub(super) struct DescentView {
    camera: Camera,
    effects: Effects,
    /// The floor that is shown. The camera and the effects start afresh on each.
    depth: u16,
    bitten_at: Option<f32>,
}

/// How near the stalker is, from 0 to 1.
fn closeness(game: &descent::Game) -> f32 {
    let far = game.stalker.map_or(EARSHOT, |it| it.place.cell.distance(game.floor.player()));
    1.0 - f32::from(far.min(EARSHOT)) / f32::from(EARSHOT)
}

/// A ghost shows while it is on the player's floor, even in the dark.
fn draw_ghost(canvas: &mut Canvas, board: &Board, depth: u16) {
    let Some([_, Game::Descent(game)]) = board.scene.ghost else { return };
    let player = game.floor.maze.player;
    let spot = board.grid.spot(slide(player.place, STEP_TICKS, board.scene.progress));
    if game.floor.depth == depth {
        let color = board.scene.hues.cyan.lighter();
        canvas.with_opacity(spot.rect().inset(-8), GHOST_OPACITY, |canvas| {
            spot.player(canvas, player.facing, color)
        });
    }
}

/// Starts what `cue` shows, and names its sound.
pub(super) fn start_effect(
    effects: &mut Effects,
    cue: descent::Cue,
    floor: &descent::Floor,
    scene: &Scene,
) -> Option<Sound> {
    let hues = scene.hues;
    let (cell, words, color, sound) = match cue {
        descent::Cue::Maze(cue) => return effects.start(cue, &floor.maze, scene),
        descent::Cue::Creaked(cell) => (cell, "creak", hues.orange, sounds::CREAK),
        descent::Cue::TookKey(cell) => (cell, "a key", hues.gold, sounds::KEY),
        descent::Cue::Unlocked(cell) => (cell, "unlocked", hues.gold, sounds::UNLOCK),
        descent::Cue::Stunned(cell) => (cell, "run", hues.red, sounds::SHRIEK),
        descent::Cue::StalkerCame => return Some(sounds::WAKING),
        descent::Cue::StalkerStepped(_) => return Some(sounds::TREAD),
        descent::Cue::OnTheStairs | descent::Cue::Descended => return Some(sounds::STAIRS),
        descent::Cue::Blessed => return Some(sounds::PICKUP),
        descent::Cue::Bitten => return Some(sounds::SHRIEK),
    };
    effects.burst(cell, color, 18.0, scene);
    effects.say(words.into(), color, cell, scene.clock);
    Some(sound)
}

/// What the walls of a floor are made of.
pub(super) fn stone(depth: u16, hues: &Hues) -> Color {
    let hue = [hues.blue, hues.green, hues.violet, hues.red][usize::from(depth / 3).min(3)];
    EDGE.mix(hue, 0.45).mix(TEXT, 0.14)
}

impl View for DescentView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (Cue::Descent(cue), Game::Descent(game)) = (cue, scene.game) else { return None };
        match *cue {
            descent::Cue::StalkerStepped(_) if closeness(game) == 0.0 => return None,
            descent::Cue::Bitten => self.bitten_at = Some(scene.clock),
            _ => {}
        }
        start_effect(&mut self.effects, *cue, &game.floor, scene)
    }

    fn crash(&self, scene: &Scene) -> Option<Crash> {
        let Game::Descent(game) = scene.game else { return None };
        let death = self.effects.death(&game.floor.maze)?;
        let words = match game.killer {
            Some(Hazard::Spikes) => "The spikes rose under you.".into(),
            Some(Hazard::Stalker) => "The stalker found you.".into(),
            None => death.words,
        };
        Some(Crash { words, ..death })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let Game::Descent(game) = scene.game else { return };
        let (floor, maze, hues) = (&*game.floor, &game.floor.maze, scene.hues);
        if std::mem::replace(&mut self.depth, floor.depth) != floor.depth {
            (self.camera, self.effects) = Default::default();
            self.camera.is_close = true;
        }
        let flicker = if scene.is_calm {
            0.0
        } else {
            (scene.clock * 11.0).sin() * (scene.clock * 4.3).sin()
        };
        let reach = f32::from(game.sight()) + 2.0 - 3.0 * closeness(game)
            + flicker * (0.25 + closeness(game));
        let in_view =
            Cell::all(maze.width, maze.height).map(|it| floor.sees(it, game.sight())).collect();

        let field = FIELD_ABOVE_TIP;
        canvas.fill(SCREEN, INK);
        let seconds = match floor.depth {
            1 if !game.is_on_the_stairs() => game.ticks as f32 / f32::from(TICKS_PER_SECOND),
            _ => f32::INFINITY,
        };
        let key = BoardKey::new(canvas, scene, seconds, field, || signs::held_by(floor));
        key.draw(canvas);
        self.camera.covered = key.height();
        canvas.within(Rect { h: field.h - key.height(), ..field }, |canvas| {
            let board = Board::new(scene, maze, &self.effects, &mut self.camera, field);
            let fog = Some(Fog { floor, in_view, lights: vec![(board.player, reach)] });
            let board = Board { stone: stone(floor.depth, &hues), fog, ..board };
            board.draw_ground(canvas);
            hazards::draw_fixtures(canvas, &board, floor);
            draw_ghost(canvas, &board, floor.depth);
            board.draw_contents(canvas);
            game.stalker
                .iter()
                .for_each(|stalker| hazards::draw_stalker(canvas, &board, 0, stalker));
            self.effects.draw(canvas, scene, maze, board.grid);
            if scene.ended.is_none() && !scene.is_backdrop {
                hud::draw_map(canvas, floor, field);
            }
            let dark = 1.0 - maze.ticks as f32 / FADE_IN_TICKS;
            if floor.depth > 1 && dark > 0.0 {
                canvas.wash(field, INK, dark);
            }
            self.bitten_at
                .iter()
                .for_each(|at| hazards::draw_jaws(canvas, scene, field, scene.clock - at));
        });
        if !scene.is_backdrop {
            hud::draw(canvas, scene, game);
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Descent(game) = game else { return Vec::new() };
        let player = game.floor.maze.player;
        vec![
            ("floor", game.floor.depth.to_string()),
            ("health", player.health.to_string()),
            ("bullets", player.bullets.to_string()),
            ("score", game.score.to_string()),
        ]
    }

    fn cursor(&self, game: &Game, _: SeatId) -> Option<Cursor> {
        let Game::Descent(game) = game else { return None };
        game.offer.as_ref().map(Cursor::of_offer)
    }

    fn tune(&self, game: &Game) -> Tune {
        let is_hunted = matches!(game, Game::Descent(game) if game.stalker.is_some());
        if is_hunted { sounds::HUNTED } else { sounds::DEPTHS }
    }

    fn verdict(&self, game: &Game, _: bool) -> Verdict {
        Verdict::of(
            "YOU SLEEP ON",
            &game.record(),
            &[Column::Score, Column::Extra("floor"), Column::Time],
        )
    }
}
