//! A party on the screen.
//!
//! Crashes, points and the end of a round come from the confirmed game. The shown one guesses that
//! the others go straight on, and so sees them crash whenever they turn late.

mod arena;
mod hud;
mod options;
mod standings;

use arcade_games::party::{self, Cause, Item};
use arcade_games::{Cue, Game, SeatId};

pub(super) use self::options::{options, summary};
use super::board::Board;
use super::effects::Effects;
use super::school::{Scenery, decor};
use super::words::crash_words;
use super::{signs, sounds};
use crate::draw::{Canvas, TEXT};
use crate::sound::{Sound, Tune};
use crate::ui::{self, Crash, Scene, Verdict, View};

/// A crash that has been shown.
#[derive(Clone, Copy)]
struct Wreck {
    seat: SeatId,
    cause: Cause,
    at: (i32, i32),
    /// When it showed, by the scene's clock.
    since: f32,
}

#[derive(Default)]
pub(super) struct PartyView {
    scenery: Scenery,
    effects: Effects,
    /// The round that `wrecks` are of.
    round: u8,
    /// Oldest first.
    wrecks: Vec<Wreck>,
    is_bell_ringing: bool,
}

fn board_of(game: &party::Game, scene: &Scene) -> Board {
    Board::new(game.map.plan().width, game.map.plan().height, scene)
}

impl Wreck {
    fn words(self, scene: &Scene, game: &party::Game) -> String {
        // The seat now bears the name of the player who took it over.
        if self.cause == Cause::Left && game.playing().any(|seat| seat == self.seat) {
            let tag = scene.tag(self.seat);
            return format!("{} took over a seat.", if tag.is_you { "You" } else { &tag.name });
        }
        crash_words(scene, self.seat, self.cause, decor(game.map.arena).obstacle)
    }
}

impl View for PartyView {
    fn cue(&mut self, cue: &Cue, scene: &Scene) -> Option<Sound> {
        let (Cue::Party(cue), Game::Party(game)) = (cue, scene.game) else { return None };
        let (board, if_own) =
            (board_of(game, scene), |seat, sound| (!scene.is_opponent(seat)).then_some(sound));
        match *cue {
            party::Cue::Count => Some(ui::sounds::COUNT),
            party::Cue::Go => Some(ui::sounds::GO),
            party::Cue::LightsOut => Some(sounds::LIGHTS_OUT),
            party::Cue::Boosted(seat) => {
                self.effects.pop(scene, board, game.snake(seat)?.head(), "", TEXT);
                if_own(seat, sounds::BOOST)
            }
            party::Cue::Vented(seat, cell) => {
                self.effects.pop(scene, board, cell, "", ui::seat_color(seat, &scene.hues));
                if_own(seat, sounds::VENT)
            }
            party::Cue::Took(seat, party::Pickup { cell, item }) => {
                let (_, word, color) = arena::item_look(item, &scene.hues);
                self.effects.pop(scene, board, cell, word, color);
                if item == Item::Grade {
                    self.effects.swallow(scene, seat, cell);
                }
                if_own(seat, if item == Item::Grade { sounds::STEAL } else { sounds::POWER_UP })
            }
        }
    }

    fn follow(&mut self, scene: &Scene) -> Option<Sound> {
        let Game::Party(game) = scene.confirmed else { return None };
        if std::mem::replace(&mut self.round, game.round) != game.round {
            self.wrecks.clear();
        }
        let is_ringing = game.living().any(|(_, snake)| snake.bell > 0);
        let has_rung = !std::mem::replace(&mut self.is_bell_ringing, is_ringing) && is_ringing;
        let (board, mut sound) = (board_of(game, scene), has_rung.then_some(sounds::BELL));
        for (seat, snake) in game.snakes() {
            let is_new = self.wrecks.iter().all(|wreck| wreck.seat != seat);
            let Some(party::Crash { cause, .. }) = snake.crash.filter(|_| is_new) else { continue };
            let at = board.impact(snake.head(), snake.heading);
            self.wrecks.push(Wreck { seat, cause, at, since: scene.clock });
            self.effects.wreck(scene, board, seat, &snake.body);
            if (scene.is_own(seat) && cause != Cause::Left) || game.ended.is_some() {
                self.effects.shake(scene);
                sound = Some(ui::sounds::CRASH);
            }
            sound = sound.or(Some(sounds::RIVAL_CRASH));
        }
        sound
    }

    fn crash(&self, scene: &Scene) -> Option<Crash> {
        let (Game::Party(game), last) = (scene.confirmed, self.wrecks.last()?) else { return None };
        game.ended.map(|_| Crash { at: last.at, words: last.words(scene, game) })
    }

    fn draw(&mut self, canvas: &mut Canvas, scene: &Scene) {
        let (Game::Party(before), Game::Party(game), Game::Party(confirmed)) =
            (scene.previous, scene.game, scene.confirmed)
        else {
            return;
        };
        // The next round may show a moment before the server has begun it.
        let confirmed = if confirmed.round == game.round { confirmed } else { game };
        let wrecks = if self.round == game.round { &self.wrecks[..] } else { &[] };
        let (shake, board) = (self.effects.offset(scene), board_of(game, scene));
        self.scenery.draw(canvas, board, game.map.arena, Some(game.map.plan()), shake);
        let seconds = match confirmed.ended {
            None if game.round == 1 => {
                f32::from(game.steps) / f32::from(game.setup.speed.steps_per_second())
            }
            _ => f32::INFINITY,
        };
        // No torch appears before the lights go out.
        let key = signs::room_key(canvas, scene, seconds, (board, game.map.plan()), || {
            vec![signs::BOOST, signs::GHOST, signs::BELL]
        });
        key.draw(canvas);
        let before = if before.round == game.round { before } else { game };
        let arena = arena::Arena { scene, board: board.moved(shake), before, game, confirmed };
        arena.draw(canvas, &self.effects);
        if !scene.is_backdrop && game.round > 0 {
            hud::Hud { scene, board, game, confirmed, wrecks, key_height: key.height() }
                .draw(canvas);
        }
        key.record(canvas);
    }

    fn status(&self, game: &Game) -> Vec<(&'static str, String)> {
        let Game::Party(game) = game else { return Vec::new() };
        vec![("round", game.round.to_string()), ("alive", game.living().count().to_string())]
    }

    fn tune(&self, _: &Game) -> Tune {
        sounds::THEME
    }

    fn verdict(&self, game: &Game, _: bool) -> Verdict {
        Verdict::of("GAME OVER", &game.record(), &[])
    }
}
