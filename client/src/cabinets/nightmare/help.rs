//! The legend and the notes in help.

use arcade_games::Direction;
use arcade_games::nightmare::{Breed, Item, Kind, MazeChoice, Setup, Strength};

use super::figures::{Spot, enemy_color, stone, strength_name};
use crate::draw::{Canvas, DIM, PANEL, Rect, Style, TEXT};

const ROW: i32 = 19;
const NOTE_GAP: i32 = 5;
const NOTES: [&str; 3] = [
    "Marks show an enemy's health, and the digit its attack. Its touch costs you that much, and \
     removes it. A bullet takes one health, and flies over items. Kills score nothing.",
    "Tap to step, and hold to walk. A wall is pushed only onto bare floor, and stops enemies and \
     shots. When the goal is out of view, a sign at the edge points to it.",
    "Wins rank by score, then time, and earn achievements, except in your own mazes. The game's \
     menu sets the maze, difficulty and music, and tells the story. Space turns its pages.",
];

pub(super) fn draw(canvas: &mut Canvas, area: Rect, setup: &Setup) {
    let maze = match setup.maze {
        MazeChoice::BuiltIn(maze) => Some(maze),
        MazeChoice::Custom(_) => None,
    };
    let hues = canvas.hues;
    let mut places = (0..).map(|index| (area.w / 2 * (index % 2), ROW * (index / 2)));
    let mut entry = |words: &str, figure: &dyn Fn(&mut Canvas, Spot)| {
        let (x, y) = places.next().unwrap_or_default();
        figure(canvas, Spot { centre: (area.x + x + 8, area.y + y + 4), scale: 2 });
        canvas.text(area.x + x + 22, area.y + y, words, Style::small(TEXT));
    };
    entry("You, pointing your gun", &|canvas, spot| spot.player(canvas, Direction::Right, TEXT));
    entry("The goal: reach it alive", &|canvas, spot| spot.goal(canvas, 0.0));
    entry("Fixed wall", &|canvas, spot| spot.fixed_wall(canvas, stone(maze, &hues), 1.0));
    entry("Movable wall: push or shoot", &|canvas, spot| spot.movable_wall(canvas));
    for (item, words) in [
        (Item::Health, "+1 health"),
        (Item::Bullet, "+1 bullet"),
        (Item::Score, "+1 score"),
        (Item::Shield, "Shield: takes one whole hit"),
    ] {
        entry(words, &|canvas, spot| spot.item(canvas, item, 0.0));
    }
    for (kind, words) in [
        (Kind::Clockwise, "Enemy that turns right"),
        (Kind::Counterclockwise, "Enemy that turns left"),
        (Kind::Random, "Enemy that wanders"),
        (Kind::Ranged, "Enemy that aims, then fires"),
    ] {
        let breed = Breed { kind, strength: Strength::Weak };
        entry(words, &|canvas, spot| spot.enemy(canvas, breed, enemy_color(breed.strength, &hues)));
    }

    let (y, column) = (area.y + 6 * ROW + 8, area.w / 4);
    let spot = |index: i32| Spot { centre: (area.x + column * index + 8, y + 4), scale: 2 };
    for (index, strength) in (0..).zip(Strength::ALL) {
        let breed = Breed { kind: Kind::Clockwise, strength };
        spot(index).enemy(canvas, breed, enemy_color(strength, &hues));
        spot(index).vitals(canvas, breed, breed.health(), setup.difficulty);
        canvas.text(area.x + column * index + 26, y, strength_name(strength), Style::small(TEXT));
    }
    spot(3).remains(canvas, PANEL, 1.0);
    canvas.text(area.x + column * 3 + 22, y, "Dead", Style::small(TEXT));
    let mut rest = area.below(y - area.y + 22);
    for note in NOTES {
        rest = rest.below(canvas.paragraph(rest, note, Style::small(DIM.lighter())) + NOTE_GAP);
    }
}
