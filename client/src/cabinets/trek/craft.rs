//! The Enterprise, the invaders and the pods, at any angle.

use std::f32::consts::TAU;
use std::sync::OnceLock;

use super::SPRITES;
use super::bitmap::{Bitmap, paint};
use crate::draw::{Canvas, Color, DIM, Look, Point, Rect, Style, TEXT};

/// The angles at which a sprite is kept: a multiple of the eight headings.
const ANGLES: usize = 48;
/// A turned pixel takes the commonest colour among this many samples each way.
const SAMPLES: i32 = 4;
/// From the middle of the ship to the end of a nacelle: astern, and to the side.
const NACELLE: (f32, f32) = (19.0, 9.5);
const INVADER_TAIL: f32 = 8.0;
/// How far an invader's rows sway as it begins to uncloak, in pixels.
const SHIMMER: [f32; 8] = [0.0, 5.0, 7.0, 5.0, 0.0, -5.0, -7.0, -5.0];
const SHIMMER_ROWS_PER_SECOND: f32 = 30.0;
const BEACON_SECONDS: f32 = 1.4;
/// How large all is in a view of the fleet's whole arena.
pub(super) const FAR: f32 = 2.0 / 3.0;

static SHIP: RotatedSprite = RotatedSprite::of("ship");
pub(super) static INVADER: RotatedSprite = RotatedSprite::of("invader");

/// A sprite at every angle, each worked out when it is first needed.
pub(super) struct RotatedSprite {
    sprite: &'static str,
    /// At its own size, and as it looks from [`FAR`].
    turned: [[OnceLock<Bitmap>; ANGLES]; 2],
}

impl RotatedSprite {
    pub(super) const fn of(sprite: &'static str) -> Self {
        Self { sprite, turned: [const { [const { OnceLock::new() }; ANGLES] }; 2] }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, pose: Pose, look: Look, glow: (Color, f32)) {
        self.draw_from(false, canvas, pose, look, glow);
    }

    pub(super) fn draw_from(
        &self,
        is_far: bool,
        canvas: &mut Canvas,
        pose: Pose,
        look: Look,
        glow: (Color, f32),
    ) {
        let hues = canvas.hues;
        for (span, letter) in self.at(pose.angle, is_far).spans(canvas, pose.at.pixel(), pose.scale)
        {
            let Some(color) = look.color(letter, &hues) else { continue };
            paint(canvas, span, color.mix(glow.0, glow.1), look.opacity);
        }
    }

    fn at(&self, angle: f32, is_far: bool) -> &Bitmap {
        let step = TAU / ANGLES as f32;
        let index = (angle.rem_euclid(TAU) / step).round() as usize % ANGLES;
        let size = if is_far { FAR } else { 1.0 };
        self.turned[usize::from(is_far)][index].get_or_init(|| self.turn(index as f32 * step, size))
    }

    /// Samples vote for a colour and are never blended, which keeps the edges hard. An outline of
    /// ink sets the result off from planets and beams.
    fn turn(&self, angle: f32, size: f32) -> Bitmap {
        let (sprite, (sin, cos)) = (SPRITES.get(self.sprite), angle.sin_cos());
        let ((width, height), sin, cos) = (sprite.size(), sin / size, cos / size);
        let sample = |x: f32, y: f32| {
            let column = x * cos + y * sin + width as f32 / 2.0;
            let row = y * cos - x * sin + height as f32 / 2.0;
            sprite.pixel(column.floor() as i32, row.floor() as i32)
        };
        let commonest = |x: i32, y: i32| {
            let within = |part: i32| (part as f32 + 0.5) / SAMPLES as f32 - 0.5;
            let mut votes: Vec<u8> = (0..SAMPLES * SAMPLES)
                .map(|i| sample(x as f32 + within(i % SAMPLES), y as f32 + within(i / SAMPLES)))
                .filter(|&letter| letter != b'.')
                .collect();
            votes.sort_unstable();
            let winner = votes.chunk_by(PartialEq::eq).max_by_key(|same| same.len())?[0];
            (2 * votes.len() as i32 >= SAMPLES * SAMPLES).then_some(winner)
        };
        let side = (width as f32).hypot(height as f32) as i32 + 4;
        let area = Rect::default().centred(side, side);
        let letters: Vec<_> =
            (0..side * side).map(|i| commonest(area.x + i % side, area.y + i / side)).collect();
        let letter = |x: i32, y: i32| {
            area.contains(x, y).then(|| letters[((y - area.y) * side + x - area.x) as usize])?
        };
        Bitmap::new(area, |x, y| {
            let beside = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
            letter(x, y).or(beside.iter().any(|&(x, y)| letter(x, y).is_some()).then_some(b'k'))
        })
    }
}

/// Where a craft is on the screen, and how it lies.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) at: Point,
    /// Radians clockwise from up.
    pub(super) angle: f32,
    pub(super) scale: i32,
}

impl Pose {
    pub(super) const fn new(at: Point, angle: f32) -> Self {
        Self { at, angle, scale: 1 }
    }

    /// The place that is so many of the sprite's pixels astern, and to its right.
    fn astern(self, back: f32, right: f32) -> Point {
        let ahead = Point::towards(self.angle) * self.scale as f32;
        self.at - ahead * back + ahead.turned_right() * right
    }
}

/// Draws the Enterprise. `thrust` runs from 0 to 1, and so does `glow`, the red of a fresh hit.
pub(super) fn draw_ship(canvas: &mut Canvas, pose: Pose, thrust: f32, glow: f32, clock: f32) {
    let (hues, size, (back, aside)) = (canvas.hues, pose.scale as f32, NACELLE);
    let length = (6.0 + 44.0 * thrust) * (1.0 + 0.07 * (clock * 31.0).sin());
    let light = (thrust * 6.0).min(1.0);
    for side in [-aside, aside] {
        let nozzle = pose.astern(back, side);
        canvas.disc(nozzle, (2.5 + 1.5 * thrust) * size, hues.blue, 0.3 * light);
        for (reach, width, color, opacity) in [
            (1.0, 2.0, hues.blue, 0.25),
            (0.8, 2.0, hues.blue, 0.35),
            (0.6, 4.0, hues.blue, 0.3),
            (0.45, 2.0, hues.cyan, 0.5),
            (0.3, 2.0, hues.cyan, 0.9),
            (0.1, 2.0, TEXT, 0.8),
        ] {
            let end = pose.astern(back + length * reach, side);
            canvas.line(nozzle, end, width * size, color, opacity * light);
        }
    }
    SHIP.draw(canvas, pose, Look::tinted(DIM.lighter()), (hues.red, glow));
}

/// Draws an invader. `solidity` runs from 0, when it begins to uncloak, to 1.
pub(super) fn draw_invader(
    canvas: &mut Canvas,
    pose: Pose,
    solidity: f32,
    is_fleeing: bool,
    clock: f32,
) {
    let (hues, haze) = (canvas.hues, 1.0 - solidity);
    let look = Look::tinted(if is_fleeing { hues.gold } else { hues.red });
    let flame = if is_fleeing { 18.0 } else { 4.0 } + (clock * 27.0).sin();
    let (tail, end) = (pose.astern(INVADER_TAIL, 0.0), pose.astern(INVADER_TAIL + flame, 0.0));
    canvas.line(tail, end, 2.0 * pose.scale as f32, hues.orange, 0.6 * solidity);
    let phase = (clock * SHIMMER_ROWS_PER_SECOND) as usize;
    for (span, letter) in INVADER.at(pose.angle, false).spans(canvas, pose.at.pixel(), pose.scale) {
        let Some(color) = look.color(letter, &hues) else { continue };
        if haze > 0.0 {
            let sway = SHIMMER[phase.wrapping_add(span.y as usize) % SHIMMER.len()] * haze;
            let span = Rect { x: span.x + sway as i32, ..span };
            paint(canvas, span, color.mix(hues.violet, haze), 0.4 + 0.6 * solidity);
        } else {
            paint(canvas, span, color, 1.0);
        }
    }
    if is_fleeing {
        let ((x, y), style) = (pose.at.pixel(), Style::small(hues.gold));
        canvas.text(x, y - 21, "!", style.centred().shadowed().decoration());
    }
}

/// Draws an escape pod, and the rings of its distress call.
pub(super) fn draw_pod(canvas: &mut Canvas, at: Point, scale: i32, clock: f32) {
    let (age, (x, y)) = ((clock / BEACON_SECONDS).rem_euclid(1.0), at.pixel());
    let size = scale as f32;
    canvas.ring(at, (9.0 + 15.0 * age) * size, size, canvas.hues.green, 0.8 * (1.0 - age));
    canvas.sprite(x, y, SPRITES.get("pod"), Look { scale, ..Look::tinted(DIM.lighter()) });
}
