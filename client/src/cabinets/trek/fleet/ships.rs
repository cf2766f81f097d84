//! The fleet's eight ships, which differ in their outlines, and the pods that are left of them.

use arcade_games::SeatId;
use arcade_games::fleet::{Game, Pilot};
use arcade_games::rescue::{Beam, Power};
use arcade_games::trek::{Laser, TICKS_PER_SECOND};

use crate::cabinets::team::draw_name;
use crate::cabinets::trek::camera::pixels;
use crate::cabinets::trek::craft::{FAR, Pose, RotatedSprite};
use crate::cabinets::trek::ship::draw_sight;
use crate::cabinets::trek::{SPRITES, beams};
use crate::draw::{Canvas, Color, EDGE, Look, Point, Rect, Style, TEXT};
use crate::ui::{Scene, seat_color};

pub(super) const NAMES: [&str; SeatId::MAX] =
    ["SAUCER", "ARROW", "TWIN", "MOTH", "TRIDENT", "HALO", "HAMMER", "STAR"];
const SPRITE_NAMES: [&str; SeatId::MAX] =
    ["saucer", "arrow", "twin", "moth", "trident", "halo", "hammer", "star"];
static HULLS: [RotatedSprite; SeatId::MAX] =
    [hull(0), hull(1), hull(2), hull(3), hull(4), hull(5), hull(6), hull(7)];
const SHIELD_RADIUS: f32 = 14.0;

const fn hull(seat: usize) -> RotatedSprite {
    RotatedSprite::of(SPRITE_NAMES[seat])
}

/// A ship that stands on a point.
pub(super) fn portrait(canvas: &mut Canvas, (x, y): (i32, i32), seat: SeatId, scale: i32) {
    let look = Look { scale, ..Look::tinted(seat_color(seat, &canvas.hues)) };
    canvas.sprite(x, y - 12 * scale, SPRITES.get(SPRITE_NAMES[seat.index()]), look);
}

/// A lost ship's pod, and its call for help.
pub(super) fn draw_pod(canvas: &mut Canvas, at: Point, color: Color, clock: f32) {
    let (age, (x, y)) = ((clock * 1.5).fract(), at.pixel());
    canvas.disc(at, 9.0, color, 0.9);
    canvas.ring(at, 10.0 + 14.0 * age, 2.0, color, 1.0 - age);
    canvas.sprite(x, y, SPRITES.get("pod"), Look::tinted(color));
}

/// The reach of a raised shield, which lies under all that flies.
pub(super) fn draw_cover(canvas: &mut Canvas, at: Point, radius: f32) {
    canvas.disc(at, radius, canvas.hues.cyan, 0.1);
    canvas.ring(at, radius, 1.0, canvas.hues.cyan, 0.7);
}

pub(super) fn draw(
    canvas: &mut Canvas,
    scene: &Scene,
    game: &Game,
    pilot: &Pilot,
    (pose, thrust): (Pose, f32),
) {
    let (Pilot { seat, ship, .. }, hues, (x, y)) = (pilot, scene.hues, pose.at.pixel());
    let (color, is_own) = (seat_color(*seat, &hues), scene.is_own(*seat));
    if pilot.is_pod() {
        draw_pod(canvas, pose.at, color, scene.clock);
        if scene.ended.is_none() && !scene.is_backdrop {
            let bar = Rect::around((x, y + 15), 24, 3);
            canvas.fill(bar, EDGE);
            canvas.fill(bar.filled(pilot.towed.min(Pilot::TOWING), Pilot::TOWING), hues.green);
            let call = format!("HELP {}", pilot.down.div_ceil(TICKS_PER_SECOND));
            let style = Style::small(hues.gold).centred().shadowed().decoration();
            canvas.text(x, y + 19, if pilot.is_fetched() { "" } else { &call }, style);
            draw_name(canvas, scene, *seat, (x, y - 12));
        }
        return;
    }
    // A glow tells a friend from an invader of the same colour.
    canvas.disc(pose.at, SHIELD_RADIUS, TEXT, if is_own { 0.3 } else { 0.12 });
    if is_own {
        draw_sight(canvas, pose, (ship.reach() as f32 * FAR) as i32);
    }
    if let Some(beam) = pilot.beam {
        let age = (f32::from(beam.age) + scene.progress) / f32::from(Beam::LIFE_TICKS);
        beams::draw(canvas, Laser::Standard, pose.at, pose.at + pixels(beam.tip) * FAR, age);
    }
    let (astern, flicker) = (Point::towards(pose.angle) * -1.0, (scene.clock * 31.0).sin());
    for (length, width, color) in [(22.0, 3.0, color), (12.0, 2.0, TEXT)] {
        let tail = pose.at + astern * (10.0 + (length + flicker) * thrust);
        canvas.line(pose.at + astern * 9.0, tail, width, color, 0.5);
    }
    let is_faint =
        game.team.is_away(*seat) || (ship.grace > 0 && (scene.is_calm || ship.grace / 8 % 2 == 0));
    let look = Look { opacity: if is_faint { 0.5 } else { 1.0 }, ..Look::tinted(color) };
    HULLS[seat.index()].draw(canvas, pose, look, (TEXT, 0.0));
    let light = if ship.power == Power::Shield { 0.9 } else { 0.45 };
    for layer in 0..ship.shield {
        canvas.ring(pose.at, SHIELD_RADIUS + 2.0 * f32::from(layer), 1.0, hues.cyan, light);
    }
    let hull = i32::from(ship.hull);
    for pip in (0..hull).filter(|_| !scene.is_backdrop) {
        let place = Rect::new(x + 5 * pip - 5 * hull / 2, y + 18, 4, 2);
        canvas.fill(place, if hull == 1 { hues.red } else { hues.green });
    }
    if is_own {
        canvas.text(x, y - 25, "↓", Style::small(TEXT).centred().shadowed().decoration());
    }
}
