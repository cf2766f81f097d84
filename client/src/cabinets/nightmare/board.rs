//! Draws the maze and all who are in it.

use arcade_games::descent::Floor;
use arcade_games::nightmare::{
    Bullet, Enemy, Game, Item, Maze, REMAINS_TICKS, SIGHT, STEP_TICKS, Shooter, TICKS_PER_SECOND,
    Tile,
};
use arcade_games::team::Body;
use arcade_games::{Cell, Direction, Outcome};

use super::camera::{Camera, Grid, ahead, point, slide};
use super::effects::Effects;
use super::figures::{Spot, enemy_color, item_look, stone};
use crate::cabinets::common::record_reading;
use crate::draw::{Canvas, Color, DIM, INK, Point, Rect, Style, TEXT};
use crate::ui::Scene;

/// How far the player's light reaches, in cells.
const LIGHT_REACH: f32 = 8.0;
/// The light on a wall that is far from the player or only remembered, which still stands out
/// from the floor by 3 to 1, and on one that is buried among others.
const AMBIENT: f32 = 0.87;
const BURIED: f32 = 0.17;
const LAMP: Color = Color::hex(0xffcf8a);
/// A bullet's trail: its dots, and the cells between two of them.
const TRAIL_DOTS: u8 = 7;
const TRAIL_GAP: f32 = 0.25;
/// How far the camera looks to the left in a backdrop, so that no menu covers the player.
const MENU_CELLS: f32 = 9.0;
/// The size of the sign that points to the goal.
const SIGN: (i32, i32) = (43, 13);

/// One frame of the maze.
pub(super) struct Board<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) game: &'a Game,
    pub(super) effects: &'a Effects,
    pub(super) grid: Grid,
    /// Where the player is seen.
    pub(super) player: Point,
    /// The ticks since `game`, for sliding between cells.
    pub(super) since_tick: f32,
    /// What the walls are made of.
    pub(super) stone: Color,
    /// With none, the whole maze shows.
    pub(super) fog: Option<Fog<'a>>,
}

/// What a player with limited sight knows of a floor.
pub(super) struct Fog<'a> {
    pub(super) floor: &'a Floor,
    /// For each cell, whether it is in view.
    pub(super) in_view: Vec<bool>,
    /// Where each light is, and how far it is drawn, in cells.
    pub(super) lights: Vec<(Point, f32)>,
}

impl<'a> Board<'a> {
    /// The whole maze in `field`, with `camera` following the player.
    pub(super) fn new(
        scene: &'a Scene<'a>,
        game: &'a Game,
        effects: &'a Effects,
        camera: &mut Camera,
        field: Rect,
    ) -> Self {
        // No tick follows the last, but its steps must still slide to their ends.
        let since_tick = match scene.ended {
            Some(seconds) => 1.0 + seconds * f32::from(TICKS_PER_SECOND),
            None if game.outcome.is_some() => 1.0,
            None => scene.progress,
        };
        let player = slide(game.player.place, STEP_TICKS, since_tick);
        let target = player - Point::new(if scene.is_backdrop { MENU_CELLS } else { 0.0 }, 0.0);
        let grid = camera.follow((game.width, game.height), target, field, scene.clock);
        let grid = grid.shifted(effects.shake(scene));
        let stone = stone(game.built_in, &scene.hues);
        Self { scene, game, effects, grid, player, since_tick, stone, fog: None }
    }
    pub(super) fn is_in_view(&self, cell: Cell) -> bool {
        self.fog.as_ref().is_none_or(|fog| fog.in_view[cell.index(self.game.width)])
    }

    /// The cells on the screen that the player has seen.
    fn known(&self) -> impl Iterator<Item = Cell> {
        self.grid
            .visible()
            .filter(|&cell| self.fog.as_ref().is_none_or(|it| it.floor.has_seen(cell)))
    }

    /// Draws all that lies or moves on the ground.
    pub(super) fn draw_contents(&self, canvas: &mut Canvas) {
        self.draw_all_but_the_player(canvas);
        self.draw_player(canvas);
    }

    pub(super) fn draw_all_but_the_player(&self, canvas: &mut Canvas) {
        self.draw_things(canvas);
        for remains in self.game.remains.iter().filter(|it| self.is_in_view(it.cell)) {
            let left = (f32::from(remains.ticks_left) - self.since_tick) / f32::from(REMAINS_TICKS);
            if left > 0.0 {
                let floor = floor(self.light(remains.cell));
                self.grid.spot(point(remains.cell)).remains(canvas, floor, left);
            }
        }
        for enemy in self.game.enemies.iter().filter(|enemy| enemy.aiming) {
            self.draw_warning(canvas, enemy);
        }
        self.draw_enemies(canvas);
        self.game.bullets.iter().for_each(|bullet| self.draw_bullet(canvas, bullet));
    }

    /// The player's light on `cell`, from 0 to 1.
    fn light(&self, cell: Cell) -> f32 {
        let light = |&(from, reach): &(Point, f32)| {
            let Point { x: dx, y: dy } = point(cell) - from;
            (1.0 - (dx * dx + dy * dy).sqrt() / reach).max(0.0)
        };
        match &self.fog {
            None => light(&(self.player, LIGHT_REACH)).powi(2),
            Some(fog) if self.is_in_view(cell) => fog.lights.iter().map(light).fold(0.05, f32::max),
            Some(_) => 0.0,
        }
    }

    /// Whether there is nothing but fixed wall around `cell`.
    fn is_buried(&self, Cell { x, y }: Cell) -> bool {
        let around = |at: u8| at.saturating_sub(1)..=at.saturating_add(1);
        around(y).all(|y| around(x).all(|x| self.game.tile(Cell::new(x, y)) == Tile::FixedWall))
    }

    pub(super) fn draw_ground(&self, canvas: &mut Canvas) {
        let stone = self.stone;
        for cell in self.known() {
            let (spot, light) = (self.grid.spot(point(cell)), self.light(cell));
            match self.game.tile(cell) {
                Tile::FixedWall if self.is_buried(cell) => spot.fixed_wall(canvas, stone, BURIED),
                Tile::FixedWall => {
                    let lit = AMBIENT + (1.0 - AMBIENT) * light.sqrt();
                    spot.fixed_wall(canvas, stone.mix(LAMP, 0.75 * light), lit);
                }
                tile => {
                    if light > 0.0 {
                        canvas.fill(spot.rect(), floor(light));
                    }
                    if tile == Tile::Empty {
                        let dot = spot.rect().centred(spot.scale, spot.scale);
                        canvas.fill(dot, INK.mix(stone, 0.3).mix(LAMP, 0.5 * light));
                    }
                }
            }
        }
        // An open edge acts as a wall, so it must be seen.
        if self.fog.is_none() {
            canvas.outline(self.grid.area.inset(-1), INK.mix(stone, AMBIENT));
        }
    }

    fn draw_things(&self, canvas: &mut Canvas) {
        let (player, clock) = (self.game.player, self.scene.clock);
        let (from, to) = (point(player.place.from), point(player.place.cell));
        let step = to - from;
        let pushed = player.pushing.then_some(to + step);
        let mut has_rippled = false;
        for cell in self.known() {
            let at = point(cell);
            match self.game.tile(cell) {
                Tile::Empty | Tile::FixedWall => {}
                Tile::MovableWall if pushed == Some(at) => {
                    self.grid.spot(self.player + step).movable_wall(canvas)
                }
                Tile::MovableWall => self.grid.spot(at).movable_wall(canvas),
                Tile::Item(item) => {
                    // A glint sweeps across the maze.
                    let glint = ((clock * 1.6 - (at.x + at.y) * 0.12).sin() - 0.93) * 5.0;
                    self.grid.spot(at).item(canvas, item, glint);
                }
                Tile::Goal => {
                    // Ripples are slow to draw, and a custom maze may have thousands of goals.
                    if !std::mem::replace(&mut has_rippled, true) {
                        self.grid.spot(at).ripples(canvas, clock);
                    }
                    self.grid.spot(at).goal(canvas, clock);
                }
            }
        }
    }

    /// Marks the cells that a ranged enemy is about to fire across, more strongly as time runs out.
    fn draw_warning(&self, canvas: &mut Canvas, enemy: &Enemy) {
        let left = f32::from(enemy.wait) - self.since_tick;
        let urgency = (1.0 - left / f32::from(self.game.difficulty.aim_ticks())).clamp(0.0, 1.0);
        let red = self.scene.hues.red;
        for cell in self.game.line_of_sight(enemy.place.cell, enemy.heading).take(SIGHT.into()) {
            let spot = self.grid.spot(point(cell));
            canvas.wash(spot.rect(), red, 0.12 + 0.25 * urgency);
            if self.game.tile(cell) == Tile::Empty {
                dash(canvas, spot, enemy.heading, INK.mix(red, 0.6 + 0.4 * urgency));
            }
        }
    }

    fn draw_enemies(&self, canvas: &mut Canvas) {
        let shown =
            self.game.enemies.iter().filter(|it| it.aiming || self.is_in_view(it.place.cell));
        let spots = shown.filter_map(|enemy| {
            let spot = self.grid.spot(slide(enemy.place, STEP_TICKS, self.since_tick));
            let (right, down) = self.scene.offset(Body::Enemy(enemy.id.into())).pixel();
            let spot @ Spot { centre: (x, y), .. } = spot.shifted(right, down);
            self.grid.field.inset(-self.grid.side()).contains(x, y).then_some((enemy, spot))
        });
        for (enemy, spot) in spots.clone() {
            let color = enemy_color(enemy.breed.strength, &self.scene.hues);
            let glow = if enemy.aiming { 0.5 } else { self.effects.wound(enemy.id, self.scene) };
            spot.enemy(canvas, enemy.breed, color.mix(TEXT, glow));
        }
        for (enemy, spot) in spots {
            spot.vitals(canvas, enemy.breed, enemy.health, self.game.difficulty);
        }
    }

    fn draw_bullet(&self, canvas: &mut Canvas, bullet: &Bullet) {
        let (color, full_range) = match bullet.shooter {
            Shooter::Player => (self.scene.hues.cyan, Maze::MAX_WIDTH),
            Shooter::Enemy(_) => (self.scene.hues.red, SIGHT),
        };
        let at = slide(bullet.place, bullet.shooter.ticks_per_cell(), self.since_tick);
        let flown = f32::from(full_range.saturating_sub(bullet.range));
        for dot in 1..=TRAIL_DOTS {
            let behind = f32::from(dot) * TRAIL_GAP;
            if behind < flown - 0.5 {
                let spot = self.grid.spot(ahead(at, bullet.heading, -behind));
                let opacity = 1.0 - f32::from(dot) / f32::from(TRAIL_DOTS + 1);
                canvas.wash(spot.rect().centred(2 * spot.scale, 2 * spot.scale), color, opacity);
            }
        }
        let spot = self.grid.spot(at);
        canvas.pill(spot.rect().centred(4 * spot.scale, 4 * spot.scale), color);
        dash(canvas, spot, bullet.heading, TEXT);
    }

    fn draw_player(&self, canvas: &mut Canvas) {
        let (player, hues) = (self.game.player, &self.scene.hues);
        let spot = self.grid.spot(ahead(self.player, player.facing, self.effects.lean(self.scene)));
        if self.game.outcome == Some(Outcome::Lost) {
            canvas.pill(spot.rect(), DIM);
            return spot.letter(canvas, 'X', INK);
        }
        if player.shields > 0 {
            canvas.pill(spot.rect().inset(-3 * spot.line_width()), item_look(Item::Shield, hues).1);
            canvas.pill(spot.rect().inset(-spot.line_width()), INK);
        }
        spot.player(canvas, player.facing, TEXT.mix(hues.red, self.effects.pain(self.scene)));
        if self.scene.is_counting_down {
            let (area, style) = (spot.rect(), Style::small(INK).centred().decoration());
            let is_at_top = area.y - 16 < self.grid.field.y;
            let y = if is_at_top { area.bottom() + 4 } else { area.y - 15 };
            let tag = Rect { y, ..area.centred(25, 11) };
            canvas.pill(tag, hues.gold);
            canvas.text(tag.middle(), y + 2, "YOU", style);
        }
    }

    /// While no goal is in view, points to the nearest one from the edge of the field.
    pub(super) fn draw_goal_sign(&self, canvas: &mut Canvas) {
        let (game, field) = (self.game, self.grid.field);
        let is_goal = |&cell: &Cell| game.tile(cell) == Tile::Goal;
        if self.grid.visible().any(|cell| is_goal(&cell)) {
            return;
        }
        let goals = Cell::all(game.width, game.height).filter(is_goal);
        let Some(goal) = goals.min_by_key(|goal| goal.distance(game.player.place.cell)) else {
            return;
        };
        let (far_x, far_y) = self.grid.centre(point(goal));
        let inner = field.centred(field.w - SIGN.0, field.h - SIGN.1).inset(2);
        let (x, y) = (far_x.clamp(inner.x, inner.right()), far_y.clamp(inner.y, inner.bottom()));
        let arrow = match (far_x - x, far_y - y) {
            (dx, dy) if dx.abs() > dy.abs() && dx < 0 => '←',
            (dx, dy) if dx.abs() > dy.abs() => '→',
            (_, ..0) => '↑',
            _ => '↓',
        };
        // It is small and lets the maze show through, since an enemy may pass under it.
        let (sign, violet) = (Rect::around((x, y), SIGN.0, SIGN.1), self.scene.hues.violet);
        canvas.wash(sign, INK, 0.7);
        canvas.outline(sign, violet);
        let text = format!("GOAL {arrow}");
        canvas.text(x, y - 3, &text, Style::small(violet.lighter()).centred().decoration());
        record_reading(canvas, "GOAL", &arrow.to_string());
    }
}

fn floor(light: f32) -> Color {
    INK.mix(LAMP, 0.22 * light)
}

/// A `-` that lies along `way`.
fn dash(canvas: &mut Canvas, spot: Spot, way: Direction, color: Color) {
    let quarters = u8::from(matches!(way, Direction::Up | Direction::Down));
    canvas.glyph(spot.centre, '-', spot.scale, color, quarters);
}
