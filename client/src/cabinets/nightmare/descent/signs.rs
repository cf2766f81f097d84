//! What a floor can hold, for help and for the key at the start.

use arcade_games::descent::{Floor, Spikes};
use arcade_games::nightmare::{Object, Tile};

use crate::cabinets::legend::{self, FIGURE, Sign};
use crate::cabinets::nightmare::signs::{self, spot};
use crate::draw::{Canvas, DIM, Rect, Style};

pub(in crate::cabinets::nightmare) const STAIRS: Sign = Sign {
    figure: |canvas, at| spot(at).goal(canvas, 0.0),
    brief: "the stairs",
    about: "The stairs: 100 points, and a boon. A $ is 10.",
};
pub(in crate::cabinets::nightmare) const KEY: Sign = Sign {
    figure: |canvas, at| spot(at).key(canvas),
    brief: "a key",
    about: "A key. It opens a door as you come near.",
};
const DOOR: Sign = Sign {
    figure: |canvas, at| spot(at).door(canvas),
    brief: "locked door",
    about: "A locked door.",
};
pub(in crate::cabinets::nightmare) const SPIKES: Sign = Sign {
    figure: |canvas, at| spot(at).spikes(canvas, Spikes::Up),
    brief: "spikes",
    about: "Spikes rise and fall, and take 2 health.",
};
pub(in crate::cabinets::nightmare) const FLOORBOARD: Sign = Sign {
    figure: |canvas, at| spot(at).floorboard(canvas, 1.0),
    brief: "it creaks",
    about: "A board that creaks. Shots and pushes are noise too.",
};
const BLOCK: Sign = Sign {
    figure: |canvas, at| spot(at).movable_wall(canvas),
    brief: "push or shoot",
    about: "Blocks guard treasure. Push them, or shoot them. One never moves so as to shut you in.",
};
pub(in crate::cabinets::nightmare) const STALKER: Sign = Sign {
    figure: |canvas, at| spot(at).stalker(canvas, true, true),
    brief: "sleeping stalker",
    about: "Time and noise wake the stalker where you came in. It gets ever faster, and its bite \
            takes 3 health. A bullet stuns it. It does not follow you down.",
};

pub(super) fn held_by(floor: &Floor) -> Vec<Sign> {
    // A floor has so many signs that one enemy stands for all.
    let mut has_enemy = false;
    let of_maze = signs::held_by(&floor.maze).filter_map(|(object, sign)| match object {
        Object::Tile(Tile::Goal) => Some(STAIRS),
        Object::Enemy(_) if std::mem::replace(&mut has_enemy, true) => None,
        Object::Enemy(_) => Some(Sign { brief: "enemies are pink", ..sign }),
        _ => Some(sign),
    });
    let fixtures = [
        (&floor.keys, KEY),
        (&floor.doors, DOOR),
        (&floor.spikes, SPIKES),
        (&floor.boards, FLOORBOARD),
    ];
    let fixtures = fixtures.into_iter().filter(|(cells, _)| !cells.is_empty()).map(|it| it.1);
    of_maze.chain(fixtures).chain([STALKER]).collect()
}

pub(in crate::cabinets::nightmare) fn draw_help(canvas: &mut Canvas, area: Rect) {
    let signs = [STAIRS, KEY, DOOR, SPIKES, FLOORBOARD, BLOCK, STALKER];
    let area = legend::draw(canvas, area, FIGURE, &signs);
    let more = "The rest is NIGHTMARE's. R and L patrol, ? wanders, and T fires along its red \
                line. Their touch costs you the digit at their foot. H is health, B a bullet, U a \
                shield.";
    canvas.paragraph(area.below(4), more, Style::small(DIM.lighter()));
}
