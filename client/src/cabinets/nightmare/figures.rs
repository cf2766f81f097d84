//! The character, colour and shape of everything in a maze. The legend draws with these too.

use arcade_games::Direction;
use arcade_games::nightmare::{Breed, BuiltIn, Difficulty, Item, Kind, Object, Strength, Tile};

use super::camera::CELL;
use crate::draw::{Canvas, Color, DIM, EDGE, Hues, INK, Rect, TEXT};

const RIPPLES: u8 = 2;
const RIPPLE_SECONDS: f32 = 1.8;

pub(super) fn item_look(item: Item, hues: &Hues) -> (char, Color) {
    match item {
        Item::Health => ('H', hues.green),
        Item::Bullet => ('B', hues.cyan),
        Item::Score => ('$', hues.gold),
        Item::Shield => ('U', hues.blue.mix(TEXT, 0.25)),
    }
}

pub(super) fn enemy_color(strength: Strength, hues: &Hues) -> Color {
    match strength {
        Strength::Weak => hues.pink.mix(TEXT, 0.25),
        Strength::Strong => hues.pink,
        Strength::Deadly => hues.red,
    }
}

pub(super) fn strength_name(strength: Strength) -> &'static str {
    match strength {
        Strength::Weak => "Weak",
        Strength::Strong => "Strong",
        Strength::Deadly => "Deadly",
    }
}

/// What a maze's walls are made of.
pub(super) fn stone(maze: Option<BuiltIn>, hues: &Hues) -> Color {
    match maze {
        Some(BuiltIn::Nursery) => EDGE.mix(hues.blue, 0.7),
        Some(BuiltIn::Cellar) => EDGE.mix(hues.green, 0.42),
        Some(BuiltIn::Manor) => EDGE.mix(hues.violet, 0.55),
        None => EDGE.mix(DIM, 0.55),
    }
}

/// A cell's place on the screen, on which one figure can be drawn.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) centre: (i32, i32),
    /// The side of a pixel of the font.
    pub(super) scale: i32,
}

impl Spot {
    pub(super) fn rect(self) -> Rect {
        Rect::around(self.centre, CELL * self.scale, CELL * self.scale)
    }

    /// The width of a fine line.
    pub(super) fn line_width(self) -> i32 {
        (self.scale / 2).max(1)
    }

    pub(super) fn shifted(self, x: i32, y: i32) -> Self {
        Self { centre: (self.centre.0 + x, self.centre.1 + y), ..self }
    }

    pub(super) fn letter(self, canvas: &mut Canvas, c: char, color: Color) {
        canvas.glyph(self.centre, c, self.scale, color, 0);
    }

    /// `light` runs from 0 to 1.
    pub(super) fn fixed_wall(self, canvas: &mut Canvas, stone: Color, light: f32) {
        canvas.fill(self.rect(), INK.mix(stone, 0.1 + 0.22 * light));
        self.letter(canvas, '#', INK.mix(stone, 0.14 + 0.86 * light));
    }

    pub(super) fn movable_wall(self, canvas: &mut Canvas) {
        let orange = canvas.hues.orange;
        canvas.pill(self.rect(), INK.mix(orange, 0.6));
        canvas.fill(self.rect().inset(self.line_width()), INK.mix(orange, 0.25));
        self.letter(canvas, '=', orange);
    }

    /// `gleam` runs from 0 to 1.
    pub(super) fn item(self, canvas: &mut Canvas, item: Item, gleam: f32) {
        let (c, color) = item_look(item, &canvas.hues);
        self.letter(canvas, c, color.mix(TEXT, gleam));
    }

    pub(super) fn goal(self, canvas: &mut Canvas, clock: f32) {
        let violet = canvas.hues.violet;
        canvas.pill(self.rect(), violet.mix(INK, 0.3 + 0.15 * (clock * 3.5).sin()));
        self.letter(canvas, '*', TEXT);
    }

    /// The light that spreads from a goal.
    pub(super) fn ripples(self, canvas: &mut Canvas, clock: f32) {
        for ripple in 0..RIPPLES {
            let age = (clock / RIPPLE_SECONDS + f32::from(ripple) / f32::from(RIPPLES)).fract();
            let reach = (age * (CELL * self.scale) as f32) as i32;
            canvas.wash(self.rect().inset(-reach), canvas.hues.violet, 0.35 * (1.0 - age));
        }
    }

    pub(super) fn player(self, canvas: &mut Canvas, facing: Direction, color: Color) {
        let quarters = match facing {
            Direction::Right => 0,
            Direction::Down => 1,
            Direction::Left => 2,
            Direction::Up => 3,
        };
        canvas.pill(self.rect(), color);
        // Drawn twice, for a heavier stroke.
        let (dx, dy) = facing.offset();
        for along in [-self.line_width(), self.line_width()] {
            let centre = self.shifted(along * i32::from(dx), along * i32::from(dy)).centre;
            canvas.glyph(centre, '>', self.scale, INK, quarters);
        }
    }

    /// The letter tells the kind. A weak enemy is bare, a strong one boxed, and a deadly one solid.
    pub(super) fn enemy(self, canvas: &mut Canvas, breed: Breed, color: Color) {
        let c = match breed.kind {
            Kind::Clockwise => 'R',
            Kind::Counterclockwise => 'L',
            Kind::Random => '?',
            Kind::Ranged => 'T',
        };
        let (body, shade) = (self.rect(), INK.mix(color, 0.16));
        if breed.strength != Strength::Weak {
            canvas.pill(body.inset(-self.line_width()), color);
        }
        if breed.strength == Strength::Deadly {
            return self.letter(canvas, c, INK);
        }
        canvas.pill(body, shade);
        self.letter(canvas, c, color);
    }

    /// An enemy's health as marks above it, and its attack as a digit at its foot.
    pub(super) fn vitals(
        self,
        canvas: &mut Canvas,
        breed: Breed,
        health: u8,
        difficulty: Difficulty,
    ) {
        let (line_width, body, marks) = (self.line_width(), self.rect(), i32::from(breed.health()));
        let width = (5 * marks + 1) * line_width;
        let bar =
            Rect::new(self.centre.0 - width / 2, body.y - 4 * line_width, width, 4 * line_width);
        canvas.fill(bar, INK);
        for mark in 0..marks {
            let color = if mark < health.into() { canvas.hues.green } else { EDGE };
            let x = bar.x + (5 * mark + 1) * line_width;
            canvas.fill(Rect::new(x, bar.y + line_width, 4 * line_width, 2 * line_width), color);
        }
        let (x, y) = (body.right() + line_width, body.bottom() - 3 * line_width);
        canvas.pill(Rect::around((x, y), 7 * line_width, 9 * line_width), INK);
        let digit = char::from_digit(breed.attack(difficulty).into(), 10).unwrap_or('+');
        canvas.glyph((x, y), digit, line_width, TEXT, 0);
    }

    /// Draws whatever a maze can hold, as it is at the start.
    pub(super) fn object(self, canvas: &mut Canvas, object: Object) {
        let hues = canvas.hues;
        match object {
            Object::Tile(Tile::Empty) => {
                canvas.fill(self.rect().centred(self.scale, self.scale), EDGE)
            }
            Object::Tile(Tile::FixedWall) => self.fixed_wall(canvas, stone(None, &hues), 1.0),
            Object::Tile(Tile::MovableWall) => self.movable_wall(canvas),
            Object::Tile(Tile::Goal) => self.goal(canvas, 0.0),
            Object::Tile(Tile::Item(item)) => self.item(canvas, item, 0.0),
            Object::Player => self.player(canvas, Direction::Right, TEXT),
            Object::Enemy(breed) => self.enemy(canvas, breed, enemy_color(breed.strength, &hues)),
            Object::DeadEnemy => self.remains(canvas, INK, 1.0),
        }
    }

    /// A dead enemy, which fades into `floor` as `left` falls from 1 to 0.
    pub(super) fn remains(self, canvas: &mut Canvas, floor: Color, left: f32) {
        self.letter(canvas, '%', floor.mix(canvas.hues.pink.mix(DIM, 0.5), left));
    }
}
