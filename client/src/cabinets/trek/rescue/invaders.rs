//! The invaders: each kind's name, its picture, and how to beat it.

use arcade_games::rescue::{Enemy, Kind};
use arcade_games::trek::PIXEL;

use crate::cabinets::legend;
use crate::cabinets::trek::camera::pixels;
use crate::cabinets::trek::craft::{INVADER, Pose, RotatedSprite};
use crate::cabinets::trek::help;
use crate::draw::{Canvas, Color, EDGE, Hues, Look, Point, Rect, Style, TEXT};

static SNATCHER: RotatedSprite = RotatedSprite::of("snatcher");
static GUNSHIP: RotatedSprite = RotatedSprite::of("gunship");
static MINE: RotatedSprite = RotatedSprite::of("mine");
static BULWARK: RotatedSprite = RotatedSprite::of("bulwark");
static LANCER: RotatedSprite = RotatedSprite::of("lancer");
static CARRIER: RotatedSprite = RotatedSprite::of("carrier");
static DREADNOUGHT: RotatedSprite = RotatedSprite::of("dreadnought");

/// The rays that draw an arc of armour, each side of the nose.
const ARMOUR_RAYS: i32 = 6;

pub(in crate::cabinets::trek) fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Rammer => "RAMMER",
        Kind::Snatcher => "SNATCHER",
        Kind::Gunship => "GUNSHIP",
        Kind::Mine => "MINE",
        Kind::Bulwark => "BULWARK",
        Kind::Lancer => "LANCER",
        Kind::Carrier => "CARRIER",
        Kind::Dreadnought => "DREADNOUGHT",
    }
}

pub(in crate::cabinets::trek) fn advice(kind: Kind) -> &'static str {
    match kind {
        Kind::Rammer => "Turn and shoot before it hits you.",
        Kind::Snatcher => "It tows a pod away. Hunt it down.",
        Kind::Gunship => "It keeps away. Powered guns reach it.",
        Kind::Mine => "Shoot it from afar, best among invaders.",
        Kind::Bulwark => "Its front is armoured. Get behind it.",
        Kind::Lancer => "Leave its line. Shoot while it is seen.",
        Kind::Carrier => "It launches rammers. Keep your distance.",
        Kind::Dreadnought => "Armour and a lance. Get behind it.",
    }
}

pub(in crate::cabinets::trek) fn picture(
    kind: Kind,
    hues: &Hues,
) -> (&'static RotatedSprite, Color) {
    match kind {
        Kind::Rammer => (&INVADER, hues.red),
        Kind::Snatcher => (&SNATCHER, hues.violet),
        Kind::Gunship => (&GUNSHIP, hues.orange),
        Kind::Mine => (&MINE, hues.gold),
        Kind::Bulwark => (&BULWARK, hues.blue),
        Kind::Lancer => (&LANCER, hues.pink),
        Kind::Carrier => (&CARRIER, hues.red),
        Kind::Dreadnought => (&DREADNOUGHT, hues.pink),
    }
}

/// `full` is the hull that it came with, and `glow` that of a fresh hit, from 0 to 1.
pub(super) fn draw_enemy(
    canvas: &mut Canvas,
    enemy: &Enemy,
    (at, zoom): (Point, f32),
    full: u16,
    glow: f32,
    clock: f32,
) {
    let (kind, hues, radius) =
        (enemy.kind, canvas.hues, (enemy.kind.radius() / PIXEL) as f32 * zoom);
    let ((sprite, tint), angle) = (picture(kind, &hues), pixels(enemy.facing).angle());
    if let Some(ticks) = enemy.charging() {
        let urgency = 1.0 - f32::from(ticks) / f32::from(Enemy::CHARGE);
        let end = at + Point::towards(angle) * ((Enemy::LANCE_REACH / PIXEL) as f32 * zoom);
        canvas.line(at, end, 1.0 + 4.0 * urgency, hues.pink, 0.3 + 0.4 * urgency);
    }
    if kind == Kind::Mine {
        canvas.ring(at, 20.0 + (clock * 5.0).sin(), 1.0, hues.red, 0.5);
    }
    let pose = Pose { at, angle, scale: 1 + i32::from(kind.is_boss()) };
    let look = Look { opacity: if enemy.is_cloaked() { 0.14 } else { 1.0 }, ..Look::tinted(tint) };
    sprite.draw_from(zoom < 1.0, canvas, pose, look, (TEXT, glow));
    if kind.is_armoured() {
        let ray = |index: i32| at + Point::towards(angle + index as f32 * 0.175) * (radius + 4.0);
        (-ARMOUR_RAYS..ARMOUR_RAYS)
            .for_each(|it| canvas.line(ray(it), ray(it + 1), 2.0, hues.cyan, 0.8));
    }
    let (x, y) = at.pixel();
    if enemy.hull < full && !enemy.is_cloaked() {
        let bar = Rect::around((x, y - radius as i32 - 8), 2 * radius as i32, 2);
        canvas.fill(bar, EDGE);
        canvas.fill(bar.filled(enemy.hull, full), hues.red.lighter());
    }
}

pub(in crate::cabinets::trek) fn draw_help(canvas: &mut Canvas, mut area: Rect) {
    const FIGURE: (i32, i32) = (30, 22);
    let cadets = "Fly over a pod before its countdown ends. Each cadet on the bridge adds 1 to the \
                  multiplier. After a wave, two can leave it to crew an upgrade.\n\
                  One system has the power. Guns fire faster, further and through a line. Engines \
                  double your speed. The shield recharges, and keeps its layers when the power moves.";
    area = legend::draw_entry(canvas, area, FIGURE, help::POD.figure, cadets);
    for kind in
        [Kind::Rammer, Kind::Snatcher, Kind::Gunship, Kind::Mine, Kind::Bulwark, Kind::Lancer]
    {
        let (sprite, tint) = picture(kind, &canvas.hues);
        let figure = |canvas: &mut Canvas, at: (i32, i32)| {
            sprite.draw(canvas, Pose::new(at.into(), 0.0), Look::tinted(tint), (TEXT, 0.0))
        };
        let words = format!("{}: {}", name(kind), advice(kind));
        area = legend::draw_entry(canvas, area, FIGURE, figure, &words);
    }
    let more = "Every fourth wave has a boss. A long wave gets ever faster.";
    canvas.paragraph(area.below(2), more, Style::small(TEXT));
}
