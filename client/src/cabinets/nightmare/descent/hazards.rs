//! What DESCENT adds to a maze: doors, keys, floorboards, spikes and the stalker.

use arcade_games::Cell;
use arcade_games::descent::{Floor, Spikes, Stalker};
use arcade_games::team::Body;

use crate::cabinets::nightmare::board::Board;
use crate::cabinets::nightmare::camera::{point, slide};
use crate::cabinets::nightmare::figures::Spot;
use crate::draw::{Canvas, DIM, INK, Rect, TEXT};
use crate::ui::Scene;

const JAWS_SECONDS: f32 = 0.45;
const FACE: [&str; 5] =
    [r"\__     __/", r" (@)   (@) ", r"           ", r"VVVVVVVVVVV", r" AAAAAAAAA "];

impl Spot {
    pub(in crate::cabinets::nightmare) fn door(self, canvas: &mut Canvas) {
        let gold = canvas.hues.gold;
        canvas.pill(self.rect(), gold);
        canvas.fill(self.rect().inset(self.line_width()), INK.mix(gold, 0.3));
        self.letter(canvas, 'D', gold);
    }

    pub(in crate::cabinets::nightmare) fn key(self, canvas: &mut Canvas) {
        canvas.pill(self.rect(), INK.mix(canvas.hues.gold, 0.25));
        self.letter(canvas, 'k', canvas.hues.gold.lighter());
    }

    /// `light` runs from 0 to 1.
    pub(in crate::cabinets::nightmare) fn floorboard(self, canvas: &mut Canvas, light: f32) {
        canvas.wash(self.rect().inset(self.line_width()), canvas.hues.orange, 0.16 * light);
        self.letter(canvas, '~', INK.mix(canvas.hues.orange, 0.85 * light));
    }

    pub(in crate::cabinets::nightmare) fn spikes(self, canvas: &mut Canvas, spikes: Spikes) {
        let red = canvas.hues.red;
        canvas.outline(self.rect().inset(self.line_width()), INK.mix(red, 0.55));
        match spikes {
            Spikes::Down => self.letter(canvas, ':', INK.mix(red, 0.7)),
            Spikes::Stirring => self.letter(canvas, '^', red),
            Spikes::Up => {
                canvas.fill(self.rect().inset(self.line_width()), INK.mix(red, 0.75));
                self.letter(canvas, 'M', TEXT);
            }
        }
    }

    /// In the dark only its eyes show.
    pub(in crate::cabinets::nightmare) fn stalker(
        self,
        canvas: &mut Canvas,
        is_in_view: bool,
        is_awake: bool,
    ) {
        if is_in_view {
            canvas.pill(self.rect().inset(-self.scale), INK);
            let color = if is_awake { TEXT } else { DIM.darker() };
            Self { scale: self.scale + 1, ..self }.letter(canvas, '&', color);
        }
        for side in [-2, 2].into_iter().filter(|_| is_awake) {
            let eye = self.shifted(side * self.scale, -2 * self.scale).rect();
            canvas.wash(eye.centred(4 * self.scale, 3 * self.scale), canvas.hues.red, 0.3);
            canvas.fill(eye.centred(2 * self.scale, self.scale), canvas.hues.red);
        }
    }
}

pub(in crate::cabinets::nightmare) fn draw_fixtures(
    canvas: &mut Canvas,
    board: &Board,
    floor: &Floor,
) {
    let is_seen = |cell: &&Cell| floor.has_seen(**cell);
    let spot = |cell: Cell| board.grid.spot(point(cell));
    for &cell in floor.boards.iter().filter(is_seen) {
        spot(cell).floorboard(canvas, if board.is_in_view(cell) { 1.0 } else { 0.7 });
    }
    for &cell in floor.spikes.iter().filter(is_seen) {
        let spikes = if board.is_in_view(cell) { floor.spikes_at(cell, 0) } else { Spikes::Down };
        spot(cell).spikes(canvas, spikes);
    }
    floor.doors.iter().filter(is_seen).for_each(|&cell| spot(cell).door(canvas));
    floor.keys.iter().filter(is_seen).for_each(|&cell| spot(cell).key(canvas));
}

pub(in crate::cabinets::nightmare) fn draw_stalker(
    canvas: &mut Canvas,
    board: &Board,
    index: usize,
    stalker: &Stalker,
) {
    let twitch = |rate: f32| {
        if board.scene.is_calm { 0 } else { ((board.scene.clock * rate).sin() * 1.8) as i32 }
    };
    let spot = board.grid.spot(slide(stalker.place, stalker.pace(), board.since_tick));
    let (right, down) = board.scene.offset(Body::Stalker(index)).pixel();
    let spot = spot.shifted(right + twitch(47.0), down + twitch(61.0));
    spot.stalker(canvas, board.is_in_view(stalker.place.cell), stalker.stun == 0);
}

/// The stalker's face, which lunges at the player `seconds` after a bite.
pub(in crate::cabinets::nightmare) fn draw_jaws(
    canvas: &mut Canvas,
    scene: &Scene,
    field: Rect,
    seconds: f32,
) {
    let age = seconds / JAWS_SECONDS;
    if scene.is_calm || !(0.0..1.0).contains(&age) {
        return;
    }
    canvas.wash(field, INK, 0.9 * (1.0 - age * age));
    let (scale, middle) = (5 + (age * 4.0) as i32, field.centred(0, 0));
    for (row, line) in (-2..).zip(FACE) {
        for (column, c) in (-5..).zip(line.chars()) {
            let color = INK.mix(if row < 0 { scene.hues.red } else { TEXT }, 1.2 - age);
            let centre = (middle.x + 6 * scale * column, middle.y + 8 * scale * row);
            canvas.glyph(centre, c, scale, color, 0);
        }
    }
}
