//! What a maze can hold, for help and for the key at the start.

use arcade_games::nightmare::{Breed, Game, Item, Kind, Object, Strength, Tile};

use super::figures::Spot;
use crate::cabinets::legend::Sign;

/// Where a legend draws a figure.
pub(super) const fn spot(centre: (i32, i32)) -> Spot {
    Spot { centre, scale: 2 }
}

const fn enemy(kind: Kind) -> Object {
    Object::Enemy(Breed { kind, strength: Strength::Weak })
}

macro_rules! signs {
    ($($object:expr, $brief:literal, $about:literal;)*) => {
        [$((
            $object,
            Sign {
                figure: |canvas, at| spot(at).object(canvas, $object),
                brief: $brief,
                about: $about,
            },
        )),*]
    };
}

pub(super) const ALL: [(Object, Sign); 12] = signs! {
    Object::Player, "you", "You, pointing your gun";
    Object::Tile(Tile::Goal), "the goal", "The goal: reach it alive";
    Object::Tile(Tile::FixedWall), "wall", "Fixed wall";
    Object::Tile(Tile::MovableWall), "push or shoot", "Movable wall: push, shoot";
    Object::Tile(Tile::Item(Item::Health)), "+1 health", "+1 health";
    Object::Tile(Tile::Item(Item::Bullet)), "+1 bullet", "+1 bullet";
    Object::Tile(Tile::Item(Item::Score)), "treasure", "Treasure: +1 score";
    Object::Tile(Tile::Item(Item::Shield)), "shield", "Shield: takes a whole hit";
    enemy(Kind::Clockwise), "enemy turns right", "Enemy that turns right";
    enemy(Kind::Counterclockwise), "enemy turns left", "Enemy that turns left";
    enemy(Kind::Random), "enemy wanders", "Enemy that wanders";
    enemy(Kind::Ranged), "enemy shoots", "Enemy that aims and fires";
};

/// The signs of what is in a maze now, but for its fixed walls, which need no words.
pub(super) fn held_by(game: &Game) -> impl Iterator<Item = (Object, Sign)> {
    ALL.into_iter().filter(|&(object, _)| match object {
        Object::Tile(tile) => tile != Tile::FixedWall && game.tiles.contains(&tile),
        Object::Enemy(breed) => game.enemies.iter().any(|it| it.breed.kind == breed.kind),
        Object::Player | Object::DeadEnemy => true,
    })
}
