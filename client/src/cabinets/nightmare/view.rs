//! NIGHTMARE on the screen: puts the maze, the effects and the status together.

use arcade_games::nightmare::{BuiltIn, TICKS_PER_SECOND};
use arcade_games::{Column, Cue, Game};

use super::board::Board;
use super::camera::Camera;
use super::effects::Effects;
use super::{signs, sounds, status, story};
use crate::cabinets::legend::BoardKey;
use crate::draw::{Canvas, INK, Rect, SCREEN};
use crate::sound::{Sound, Tune};
use crate::ui::{Crash, HINT_BAR_HEIGHT, Scene, Verdict, View};

/// The part of the screen that shows the maze.
const FIELD: Rect = Rect { h: SCREEN.h - HINT_BAR_HEIGHT, ..SCREEN }.below(status::BAR.h);
pub(super) const FIELD_ABOVE_TIP: Rect = Rect { h: FIELD.h - status::TIP.h, ..FIELD };

#[derive(Default)]
pub(super) struct NightmareView {
    camera: Camera,
    effects: Effects,
}

impl View for NightmareView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (Cue::Nightmare(cue), Game::Nightmare(game)) = (cue, scene.game) else { return None };
        self.effects.start(*cue, game, scene)
    }

    fn crash(&self, scene: &Scene) -> Option<Crash> {
        let Game::Nightmare(game) = scene.game else { return None };
        self.effects.death(game)
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let Game::Nightmare(game) = scene.game else { return };
        let has_tips = game.built_in == Some(BuiltIn::Nursery) && !scene.is_backdrop;
        let field = match (scene.is_backdrop, has_tips) {
            (true, _) => Rect { h: FIELD.bottom(), ..SCREEN },
            (_, true) => FIELD_ABOVE_TIP,
            _ => FIELD,
        };
        canvas.fill(SCREEN, INK);
        if !scene.is_backdrop {
            status::draw_bar(canvas, game);
        }
        let seconds = game.ticks as f32 / f32::from(TICKS_PER_SECOND);
        let key = BoardKey::new(canvas, scene, seconds, field, || {
            signs::held_by(game).map(|(_, sign)| sign).collect()
        });
        key.draw(canvas);
        self.camera.covered = key.height();
        canvas.within(Rect { h: field.h - key.height(), ..field }, |canvas| {
            let board = Board::new(scene, game, &self.effects, &mut self.camera, field);
            board.draw_ground(canvas);
            board.draw_contents(canvas);
            if !scene.is_backdrop {
                board.draw_goal_sign(canvas);
            }
            self.effects.draw(canvas, scene, game, board.grid);
        });
        if has_tips {
            status::draw_tip(canvas, status::tip(game.player.place.cell));
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Nightmare(game) = game else { return Vec::new() };
        vec![
            ("health", game.player.health.to_string()),
            ("bullets", game.player.bullets.to_string()),
            ("shields", game.player.shields.to_string()),
            ("score", game.player.score.to_string()),
            ("time", (game.ticks / u32::from(TICKS_PER_SECOND)).to_string()),
        ]
    }

    fn tune(&self, _: &Game) -> Tune {
        sounds::THEME
    }

    fn verdict(&self, game: &Game, has_won: bool) -> Verdict {
        let (headline, ending) = match has_won {
            true => ("YOU WAKE UP", story::WINNING),
            false => ("YOU SLEEP ON", story::LOSING),
        };
        let time = Column::Time.cell(&game.record());
        let figures = match game {
            Game::Nightmare(game) => vec![
                ("score", format!("{}/{}", game.player.score, game.tally.score_items)),
                ("time", time),
                match game.player.health {
                    0 => ("kills", game.tally.kills.to_string()),
                    health => ("health", health.to_string()),
                },
            ],
            _ => Vec::new(),
        };
        Verdict { headline: headline.into(), figures, story: Some(ending) }
    }
}
