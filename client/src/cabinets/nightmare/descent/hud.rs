//! DESCENT's status, its map, the line that says what to do, and the boons.

use arcade_games::descent::{Boon, Floor, Game};
use arcade_games::nightmare::{Item, Tile};
use arcade_games::{Cell, Key};

use crate::cabinets::common::{draw_reading, record_reading};
use crate::cabinets::nightmare::figures::{Spot, item_look};
use crate::cabinets::nightmare::status::{BAR, TIP, draw_gauges};
use crate::draw::{Canvas, DIM, EDGE, Hues, INK, NIGHT, Rect, Role, SCREEN, Style, TEXT};
use crate::ui::Scene;
use crate::ui::widgets::{Card, draw_cards};

/// The bar that fills until the stalker wakes.
const DREAD: Rect = Rect::new(362, 13, 84, 6);
/// The side of a cell on the map.
const MAP_CELL: i32 = 2;
/// The advice is about things within this many cells of the player.
const NEAR: u16 = 3;

pub(super) fn draw(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let hues = canvas.hues;
    draw_status(canvas, scene, game);
    canvas.fill(TIP, NIGHT);
    let mut tell = |role, words: &str, color| {
        let style = Style::small(color).centred();
        canvas.block(role, |canvas| canvas.paragraph(TIP.below(4), words, style));
    };
    if let Some(offer) = &game.offer {
        let note =
            format!("Floor {} is behind you. Something lies on the steps.", game.floor.depth);
        draw_cards(canvas, scene, ("THE STAIRS", &note), offer, |boon| card(boon, &hues));
    } else if game.is_on_the_stairs() {
        canvas.wash(SCREEN.below(BAR.h), INK, 0.85);
        canvas.text(SCREEN.middle(), 170, "Further down…", Style::medium(DIM).centred());
    } else if scene.ended.is_none() && game.stalker.is_some() {
        let shot = match scene.label(Key::Fire) {
            "" => "A shot".into(),
            key => format!("A shot ({key})"),
        };
        tell(
            Role::Status,
            &format!("It is awake. Run for the stairs. {shot} only stuns it."),
            hues.red,
        );
    } else if scene.ended.is_none() {
        // It can change with each step, which is too often to be spoken.
        tell(Role::Text, advice(game), DIM.lighter());
    }
}

fn draw_status(canvas: &mut Canvas, scene: &Scene, game: &Game) {
    let (hues, floor, right) = (canvas.hues, &game.floor, BAR.right() - 7);
    draw_gauges(canvas, &floor.maze.player);
    let dread = DREAD.filled(game.dread.min(game.patience()), game.patience());
    let heat = hues.violet.mix(hues.red, dread.w as f32 / DREAD.w as f32);
    let (label, state) = match game.stalker {
        Some(_) => ("IT IS AWAKE", "awake".into()),
        None => ("IT SLEEPS", format!("{}% awake", 100 * dread.w / DREAD.w)),
    };
    canvas.text(DREAD.x, 3, label, Style::small(heat).decoration());
    canvas.fill(DREAD, EDGE.darker());
    canvas.fill(dread, heat);
    record_reading(canvas, "STALKER", &state);
    let status = format!("FLOOR {} · {} POINTS", floor.depth, game.score);
    canvas.text(right, 3, &status, Style::small(hues.gold).right().decoration());
    record_reading(canvas, "FLOOR", &floor.depth.to_string());
    record_reading(canvas, "SCORE", &game.score.to_string());
    if let Some(to_beat) = &scene.to_beat {
        draw_reading(canvas, "TO BEAT", (right, 14), to_beat, Style::small(DIM).right());
    }
    if game.keys > 0 {
        Spot { centre: (462, 11), scale: 2 }.key(canvas);
        record_reading(canvas, "KEYS", &game.keys.to_string());
    }
}

/// What matters most where the player stands.
fn advice(game: &Game) -> &'static str {
    let floor = &game.floor;
    let is_near =
        |cell: &Cell| cell.distance(floor.player()) <= NEAR && floor.sees(*cell, game.sight());
    let is_block = |cell: &Cell| floor.maze.tile(*cell) == Tile::MovableWall && is_near(cell);
    let is_new = floor.depth <= 2;
    match () {
        () if game.keys == 0 && floor.doors.iter().any(is_near) => {
            "The door is locked. Its key, a k, lies on this side."
        }
        () if game.dread > game.patience() / 5 * 4 => "Something stirs, back where you came in.",
        () if is_new && floor.spikes.iter().any(is_near) => {
            "Spikes rise and fall. Cross just after they have sunk."
        }
        () if is_new && Cell::all(floor.maze.width, floor.maze.height).any(|it| is_block(&it)) => {
            "Push the = aside to reach the treasure, or shoot them, which is loud."
        }
        () if is_new && floor.boards.iter().any(is_near) => {
            "A ~ creaks. Every noise brings it nearer to waking."
        }
        () if game.keys > 0 => "You have a key. Find its door, the D.",
        () if floor.doors.is_empty() => "Find the stairs, the *.",
        () => "Find the key, the k. Do not linger.",
    }
}

/// Draws what the player has seen of the floor, in a corner of `field`.
pub(super) fn draw_map(canvas: &mut Canvas, floor: &Floor, field: Rect) {
    let (maze, hues) = (&floor.maze, canvas.hues);
    let (w, h) = (MAP_CELL * i32::from(maze.width), MAP_CELL * i32::from(maze.height));
    let area = Rect::new(field.right() - w - 5, field.y + 5, w, h);
    let square = |cell: Cell| area.square(cell, MAP_CELL);
    canvas.wash(area.inset(-2), INK, 0.8);
    canvas.outline(area.inset(-2), EDGE.darker());
    let seen = || Cell::all(maze.width, maze.height).filter(|&cell| floor.has_seen(cell));
    let ground = EDGE.mix(DIM, 0.45);
    seen().filter(|&it| !maze.tile(it).is_wall()).for_each(|it| canvas.fill(square(it), ground));
    let locks = floor.keys.iter().chain(&floor.doors).map(|&cell| (cell, hues.gold));
    let stairs = floor.stairs().map(|cell| (cell, hues.violet));
    for (cell, color) in locks.chain(stairs).chain([(floor.player(), TEXT)]) {
        if floor.has_seen(cell) {
            canvas.fill(square(cell).inset(-1), color);
        }
    }
}

pub(in crate::cabinets::nightmare) fn card(boon: Boon, hues: &Hues) -> Card {
    let ((sign, color), title, words) = match boon {
        Boon::Milk => (item_look(Item::Health, hues), "WARM MILK", "Three more health."),
        Boon::Caps => (item_look(Item::Bullet, hues), "CAPS", "Five more bullets."),
        Boon::Blanket => {
            (item_look(Item::Shield, hues), "BLANKET", "Two more shields. Each takes a whole hit.")
        }
        Boon::Lantern => (('i', hues.gold), "LANTERN", "From now on you see further."),
        Boon::Slippers => (('~', hues.orange), "SLIPPERS", "From now on you make half the noise."),
        Boon::Lullaby => {
            (('z', hues.violet), "LULLABY", "From now on it sleeps 20 seconds longer.")
        }
        Boon::Map => (('#', TEXT), "MAP", "From now on you know where keys and stairs are."),
        Boon::Piggy => {
            (item_look(Item::Score, hues), "PIGGY BANK", "From now on a $ scores double.")
        }
    };
    Card { sign, title, words: words.into(), color }
}
