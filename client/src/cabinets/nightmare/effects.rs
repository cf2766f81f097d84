//! The brief effects of each cue: sparks, rising words, a flash, a jolt and a sound.

use std::collections::VecDeque;

use arcade_games::nightmare::{Breed, Cue, Game, Item, Kind, REMAINS_TICKS};
use arcade_games::{Cell, Direction, Outcome};

use super::camera::{Grid, ahead, point};
use super::figures::{enemy_color, item_look};
use super::sounds;
use crate::cabinets::common::shake_offset;
use crate::draw::{Canvas, Color, DIM, INK, Rect, Sparks, Style};
use crate::sound::Sound;
use crate::ui::{Crash, Scene};

const MAX_WORDS: usize = 8;
const WORD_SECONDS: f32 = 0.7;
const WORD_RISE: f32 = 14.0;
const PAIN_SECONDS: f32 = 0.35;
const WOUND_SECONDS: f32 = 0.2;
const LEAN_SECONDS: f32 = 0.14;
/// How far the player leans into a wall, or back from a shot, in cells.
const LEAN: f32 = 0.2;
const SHAKE_PIXELS: f32 = 4.0;
const ENDING_SECONDS: f32 = 0.8;
/// At this health or less, the field's edge glows red.
pub(super) const LOW_HEALTH: u16 = 2;
const GLOW_PIXELS: i32 = 10;

struct Word {
    text: String,
    color: Color,
    cell: Cell,
    born: f32,
}

impl Word {
    /// `left` is the share of its time that remains.
    fn draw(&self, canvas: &mut Canvas, grid: Grid, left: f32) {
        let (style, height) = match grid.scale {
            ..4 => (Style::small(self.color), 11),
            _ => (Style::medium(self.color), 18),
        };
        let width = canvas.text_width(&self.text, style) + 3;
        let (x, y) = grid.centre(ahead(point(self.cell), Direction::Up, 0.5));
        let x = (x - width / 2).min(grid.field.right() - width).max(grid.field.x);
        let y = (y - height - ((1.0 - left * left) * WORD_RISE) as i32).max(grid.field.y);
        canvas.wash(Rect::new(x, y, width, height), INK, 0.8);
        canvas.text(x + 2, y + 2, &self.text, style.decoration());
    }
}

#[derive(Default)]
pub(super) struct Effects {
    sparks: Sparks,
    words: VecDeque<Word>,
    hurt_at: Option<f32>,
    /// The enemy that was last wounded, and when.
    wounded: Option<(u8, f32)>,
    /// How far the player last leant forwards, and when.
    leant: Option<(f32, f32)>,
    has_ended: bool,
    /// Where the player was last drawn, and the enemy that was nearest while they lived.
    player_at: (i32, i32),
    nearest: Option<Breed>,
}

impl Effects {
    /// Starts what `cue` shows, and names its sound.
    pub(super) fn start(&mut self, cue: Cue, game: &Game, scene: &Scene) -> Option<Sound> {
        let (hues, clock) = (&scene.hues, scene.clock);
        let mut burst = |cell, color, reach| self.sparks.burst(point(cell), color, reach, clock);
        Some(match cue {
            Cue::Stepped(_) => sounds::STEP,
            Cue::Pushed(_) => sounds::PUSH,
            Cue::EnemyAimed(_) => sounds::AIM,
            Cue::Bumped(_) => {
                self.leant = Some((LEAN, clock));
                sounds::BUMP
            }
            Cue::PickedUp(item, cell) => {
                let (c, color) = item_look(item, hues);
                burst(cell, color, 16.0);
                self.say(format!("+{c}"), color, cell, clock);
                if item == Item::Score { sounds::COIN } else { sounds::PICKUP }
            }
            Cue::Fired(cell) => {
                let muzzle = ahead(point(cell), game.player.facing, 0.6);
                self.sparks.burst(muzzle, hues.cyan, 8.0, clock);
                self.leant = Some((-LEAN, clock));
                sounds::SHOT
            }
            Cue::Clicked(cell) => {
                self.say("no bullets".into(), hues.cyan, cell, clock);
                sounds::CLICK
            }
            Cue::Hit(cell) => {
                burst(cell, hues.pink, 14.0);
                let enemy = game.enemies.iter().min_by_key(|enemy| enemy.place.cell.distance(cell));
                self.wounded = enemy.map(|enemy| (enemy.id, clock));
                sounds::HIT
            }
            Cue::Killed(breed, cell) => {
                burst(cell, enemy_color(breed.strength, hues), 32.0);
                sounds::KILL
            }
            Cue::WallBroke(cell) => {
                burst(cell, hues.orange, 26.0);
                sounds::CRUMBLE
            }
            Cue::Spent(cell) => {
                burst(cell, DIM, 9.0);
                return None;
            }
            Cue::Hurt(damage, cell) => {
                burst(cell, hues.red, 30.0);
                self.say(format!("-{damage}"), hues.red.lighter(), cell, clock);
                self.hurt_at = Some(clock);
                sounds::HURT
            }
            Cue::Absorbed(cell) => {
                let color = item_look(Item::Shield, hues).1;
                burst(cell, color, 34.0);
                self.say("blocked".into(), color.lighter(), cell, clock);
                sounds::SHIELD
            }
            Cue::EnemyFired(cell) => {
                burst(cell, hues.red, 10.0);
                sounds::ENEMY_SHOT
            }
        })
    }

    /// What killed the player: an enemy that died on their cell, or else a shot.
    pub(super) fn death(&self, game: &Game) -> Option<Crash> {
        let here = game.player.place.cell;
        let was_touched =
            game.remains.iter().any(|it| it.cell == here && it.ticks_left == REMAINS_TICKS);
        let words = match self.nearest.filter(|_| was_touched).map(|breed| breed.kind) {
            Some(Kind::Clockwise) => "An R caught you on its round.",
            Some(Kind::Counterclockwise) => "An L caught you on its round.",
            Some(Kind::Random) => "A wandering ? found you.",
            Some(Kind::Ranged) => "You walked into a T.",
            None if was_touched => "An enemy caught you.",
            None => "A T shot you.",
        };
        let is_dead = game.outcome == Some(Outcome::Lost);
        is_dead.then(|| Crash { at: self.player_at, words: words.into() })
    }

    pub(super) fn burst(&mut self, cell: Cell, color: Color, reach: f32, scene: &Scene) {
        self.sparks.burst(point(cell), color, reach, scene.clock);
    }

    pub(super) fn say(&mut self, text: String, color: Color, cell: Cell, born: f32) {
        self.words.retain(|word| word.cell != cell);
        self.words.truncate(MAX_WORDS - 1);
        self.words.push_front(Word { text, color, cell, born });
    }

    /// How fresh the player's last wound is, from 0 to 1.
    pub(super) fn pain(&self, scene: &Scene) -> f32 {
        scene.fading(self.hurt_at.filter(|_| !scene.is_calm), PAIN_SECONDS)
    }

    /// How fresh an enemy's wound is, from 0 to 1.
    pub(super) fn wound(&self, enemy: u8, scene: &Scene) -> f32 {
        let wounded = self.wounded.filter(|&(id, _)| id == enemy && !scene.is_calm);
        scene.fading(wounded.map(|(_, at)| at), WOUND_SECONDS)
    }

    /// How far the player leans forwards, in cells.
    pub(super) fn lean(&self, scene: &Scene) -> f32 {
        self.leant.map_or(0.0, |(cells, at)| cells * scene.fading(Some(at), LEAN_SECONDS))
    }

    /// How far the maze is jolted, in pixels.
    pub(super) fn shake(&self, scene: &Scene) -> (i32, i32) {
        let force = if scene.is_backdrop { 0.0 } else { self.pain(scene) };
        shake_offset(SHAKE_PIXELS, force, scene.clock)
    }

    pub(super) fn draw(&mut self, canvas: &mut Canvas, scene: &Scene, game: &Game, grid: Grid) {
        let here = game.player.place.cell;
        self.player_at = grid.centre(point(here));
        if game.outcome.is_none() {
            let nearest = game.enemies.iter().min_by_key(|enemy| enemy.place.cell.distance(here));
            self.nearest = nearest.map(|enemy| enemy.breed);
        }
        if !scene.is_backdrop {
            self.draw_danger(canvas, scene, game, grid);
        }
        if let Some(age) = scene.ended {
            let is_lost = !matches!(game.outcome, Some(Outcome::Won(_)));
            if !std::mem::replace(&mut self.has_ended, true) {
                let color = if is_lost { scene.hues.red } else { scene.hues.gold };
                self.sparks.burst(point(game.player.place.cell), color, 90.0, scene.clock);
            }
            let (veil, opacity) = if is_lost { (INK, 0.35) } else { (scene.hues.violet, 0.25) };
            canvas.wash(grid.field, veil, opacity * (age / ENDING_SECONDS).min(1.0));
        }
        self.draw_sparks_and_words(canvas, scene, grid);
    }

    pub(super) fn draw_sparks_and_words(&self, canvas: &mut Canvas, scene: &Scene, grid: Grid) {
        self.sparks.draw(canvas, scene.clock, |at| grid.centre(at).into());
        for word in &self.words {
            let left = scene.fading(Some(word.born), WORD_SECONDS);
            if left > 0.0 {
                word.draw(canvas, grid, left);
            }
        }
    }

    fn draw_danger(&self, canvas: &mut Canvas, scene: &Scene, game: &Game, grid: Grid) {
        let (red, pain) = (scene.hues.red, self.pain(scene));
        if pain > 0.0 {
            canvas.wash(grid.field, red, 0.22 * pain);
        }
        if game.player.health <= LOW_HEALTH && game.outcome.is_none() {
            let beat = if scene.is_calm { 0.0 } else { (scene.clock * 5.0).sin() };
            for depth in 0..GLOW_PIXELS {
                let opacity = (0.4 + 0.12 * beat) * (1.0 - depth as f32 / GLOW_PIXELS as f32);
                for side in grid.field.inset(depth).edges() {
                    canvas.wash(side, red, opacity);
                }
            }
        }
    }
}
