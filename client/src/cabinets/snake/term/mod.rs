//! TERM on the screen.

mod campaign;
mod hud;
mod room;

use arcade_games::term::{self, End, Prize};
use arcade_games::{Cue, Game, SeatId, Setup};

pub(super) use self::campaign::Campaign;
use super::board::Board;
use super::effects::Effects;
use super::school::{Scenery, decor};
use super::{signs, sounds};
use crate::cabinets::legend::Sign;
use crate::draw::{Canvas, Color, Hues, TEXT};
use crate::sound::{Sound, Tune};
use crate::ui::{Crash, Scene, Verdict, View};

#[derive(Default)]
pub(super) struct TermView {
    scenery: Scenery,
    effects: Effects,
    has_ended: bool,
}

/// See [`Cabinet::next`](crate::ui::Cabinet::next).
pub(super) fn next(setup: &Setup) -> Option<(&'static str, Setup)> {
    let later = term::Setup::campaign().map(Setup::Term).skip_while(|level| level != setup).nth(1);
    Some(("NEXT LEVEL", later?))
}

fn board_of(game: &term::Game, scene: &Scene) -> Board {
    Board::new(game.level().plan().width, game.level().plan().height, scene)
}

fn has_crashed(game: &term::Game) -> bool {
    !matches!(game.end, None | Some(End::Passed | End::Late))
}

/// A prize's sprite and glow.
fn look(prize: Prize, hues: &Hues) -> (&'static str, Color) {
    match prize {
        Prize::Exam => ("exam", hues.gold),
        Prize::Ghost => ("ghost", hues.violet),
        Prize::Bell => ("bell", hues.cyan),
        Prize::Torch => ("torch", hues.orange),
    }
}

/// What a level holds, but for its vents.
fn signs_of(game: &term::Game) -> Vec<Sign> {
    let prize = game.extra.map(|extra| match extra.prize {
        Prize::Exam => signs::EXAM,
        Prize::Ghost => signs::GHOST,
        Prize::Bell => signs::BELL,
        Prize::Torch => signs::TORCH,
    });
    let (door, teacher) =
        (game.level().door().map(|_| signs::DOOR), game.staff.first().map(|_| signs::TEACHER));
    let grade = Sign { brief: "steal these", ..signs::GRADE };
    [Some(grade), door, teacher, prize].into_iter().flatten().collect()
}

impl View for TermView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (Cue::Term(cue), Game::Term(game)) = (cue, scene.game) else { return None };
        let (board, hues) = (board_of(game, scene), scene.hues);
        let (cell, word, color, sound) = match *cue {
            term::Cue::Stole(cell, points) => {
                self.effects.swallow(scene, SeatId::FIRST, cell);
                (cell, format!("+{points}"), hues.gold, sounds::STEAL)
            }
            term::Cue::Took(Prize::Exam, cell, points) => {
                (cell, format!("+{points}"), hues.gold, sounds::EXAM)
            }
            term::Cue::Took(prize, cell, _) => {
                let (name, color) = look(prize, &hues);
                let sound = if prize == Prize::Bell { sounds::BELL } else { sounds::POWER_UP };
                (cell, name.to_uppercase() + "!", color, sound)
            }
            term::Cue::Dared(cell) => (cell, "DARING!".into(), hues.pink, sounds::DARE),
            term::Cue::Boosted => (game.snake.head(), String::new(), TEXT, sounds::BOOST),
            term::Cue::Vented(cell) => (cell, String::new(), hues.red, sounds::VENT),
            term::Cue::DoorOpened => {
                (game.level().door()?, "OPEN!".into(), hues.green, sounds::DOOR)
            }
            term::Cue::ComboLost => return Some(sounds::COMBO_LOST),
            term::Cue::Hurry => return Some(sounds::HURRY),
        };
        self.effects.pop(scene, board, cell, &word, color);
        Some(sound)
    }

    fn follow(&mut self, scene: &Scene) -> Option<Sound> {
        let Game::Term(game) = scene.game else { return None };
        let is_new = scene.ended.is_some() && !std::mem::replace(&mut self.has_ended, true);
        if is_new && has_crashed(game) {
            self.effects.wreck(scene, board_of(game, scene), SeatId::FIRST, &game.snake.body);
            self.effects.shake(scene);
        }
        None
    }

    fn crash(&self, scene: &Scene) -> Option<Crash> {
        let Game::Term(game) = scene.game else { return None };
        let (board, snake, level) = (board_of(game, scene), &game.snake, game.level());
        let (head, ahead) = (board.centre(snake.head()), board.impact(snake.head(), snake.heading));
        let (at, words) = match game.end? {
            End::Passed => return None,
            End::Late if game.open_door().is_some() => {
                (head, "The bell rang before you got out.".into())
            }
            End::Late => {
                let missing = level.quota.saturating_sub(game.tally.grades);
                (head, format!("The bell rang, {missing} A+ short."))
            }
            End::Wall => (ahead, "You hit the wall.".into()),
            End::Furniture => (ahead, format!("You hit {}.", decor(level.room).obstacle)),
            End::Tail => (ahead, "You bit your own tail.".into()),
            End::Caught => (head, "A teacher caught you.".into()),
        };
        Some(Crash { at, words })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Term(before), Game::Term(game)) = (scene.previous, scene.game) else { return };
        let (shake, board, level) =
            (self.effects.offset(scene), board_of(game, scene), game.level());
        self.scenery.draw(canvas, board, level.room, Some(level.plan()), shake);
        let seconds = match game.steps {
            // The dark would cover the key.
            1.. if level.is_dark => f32::INFINITY,
            steps => f32::from(steps) / f32::from(level.steps_per_second),
        };
        let key = signs::room_key(canvas, scene, seconds, (board, level.plan()), || signs_of(game));
        key.draw(canvas);
        room::Room { scene, board: board.moved(shake), before, game }.draw(canvas, &self.effects);
        if !scene.is_backdrop {
            hud::draw(canvas, scene, board, game);
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Term(game) = game else { return Vec::new() };
        let seconds = game.steps_left().div_ceil(game.level().steps_per_second);
        [("score", game.score), ("combo", game.combo.into()), ("time", seconds.into())]
            .map(|(name, value)| (name, value.to_string()))
            .into()
    }

    fn tune(&self, _: &Game) -> Tune {
        sounds::TERM
    }

    fn verdict(&self, game: &Game, has_won: bool) -> Verdict {
        let (record, is_attack) =
            (game.record(), matches!(game, Game::Term(it) if it.setup == term::Setup::Attack));
        let headline = match (has_won, is_attack) {
            (true, true) => "PENS DOWN!",
            (true, false) => "PASSED!",
            (false, _) => "DETENTION",
        };
        let extra = |name| record.extras.get(name).copied().unwrap_or(0);
        let figures = vec![
            ("score", record.score.to_string()),
            ("A+", extra("grades").to_string()),
            ("best combo", format!("x{}", extra("combo"))),
        ];
        Verdict { headline: headline.into(), figures, story: None }
    }
}
