//! What COMPANY adds to a floor: numbered dreamers, their ghosts, and gates with their plates.

use arcade_games::company::{Dreamer, Fall, Game, Gate};
use arcade_games::nightmare::{Item, STEP_TICKS, TICKS_PER_SECOND};
use arcade_games::team::Body;
use arcade_games::{Direction, SeatId};

use crate::cabinets::nightmare::board::Board;
use crate::cabinets::nightmare::camera::{point, slide};
use crate::cabinets::nightmare::figures::{Spot, item_look};
use crate::draw::{Canvas, Color, EDGE, INK, Point, Rect, Style, TEXT};
use crate::ui::seat_color;

fn digit(seat: SeatId) -> char {
    char::from(b'1' + seat.index() as u8)
}

impl Spot {
    /// Its number tells it from the others, and its nose points where it will shoot.
    pub(super) fn dreamer(self, canvas: &mut Canvas, seat: SeatId, facing: Option<Direction>) {
        let color = seat_color(seat, &canvas.hues);
        canvas.rounded(self.rect(), color);
        if let Some((x, y)) = facing.map(Direction::offset) {
            let (x, y) = (i32::from(x), i32::from(y));
            for (out, width) in [(9, 8), (11, 4)] {
                let size = |along: i32| if along == 0 { width } else { 2 };
                canvas.fill(
                    Rect::around(self.shifted(out * x, out * y).centre, size(x), size(y)),
                    TEXT,
                );
            }
        }
        self.letter(canvas, digit(seat), INK);
    }

    pub(super) fn ghost(self, canvas: &mut Canvas, seat: SeatId) {
        let color = seat_color(seat, &canvas.hues).lighter();
        canvas.wash(self.rect(), color, 0.2);
        self.letter(canvas, digit(seat), color);
    }

    pub(super) fn sleeper(self, canvas: &mut Canvas, seat: SeatId) {
        let color = seat_color(seat, &canvas.hues);
        canvas.rounded(self.rect().inset(-1), color);
        canvas.rounded(self.rect(), INK);
        self.letter(canvas, 'Z', color);
    }

    pub(super) fn gate(self, canvas: &mut Canvas, is_vault: bool) {
        let hues = canvas.hues;
        canvas.pill(self.rect(), hues.cyan);
        canvas.fill(self.rect().inset(1), INK.mix(hues.cyan, 0.3));
        self.letter(
            canvas,
            if is_vault { '$' } else { 'G' },
            if is_vault { hues.gold } else { hues.cyan },
        );
    }

    pub(super) fn plate(self, canvas: &mut Canvas, is_pressed: bool) {
        let (cyan, at) = (canvas.hues.cyan, Point::from(self.centre));
        canvas.disc(
            at,
            if is_pressed { 13.0 } else { 7.0 },
            cyan,
            if is_pressed { 0.7 } else { 0.3 },
        );
        canvas.ring(at, 7.0, 2.0, cyan, 1.0);
    }
}

/// A dreamer in a nightcap, who stands on a point.
pub(super) fn portrait(canvas: &mut Canvas, (x, y): (i32, i32), seat: SeatId, scale: i32) {
    let (spot, color) =
        (Spot { centre: (x, y - 9 * scale), scale: 2 * scale }, seat_color(seat, &canvas.hues));
    spot.dreamer(canvas, seat, None);
    let top = spot.rect();
    for (row, (left, width)) in (1..).zip([(0, 16), (2, 12), (4, 10), (7, 8), (11, 5)]) {
        let stripe = Rect::new(top.x + left * scale, top.y - row * scale, width * scale, scale);
        canvas.fill(stripe, if row == 1 { TEXT } else { color.darker() });
    }
    canvas.pill(Rect::new(top.right() - scale, top.y - 7 * scale, 3 * scale, 3 * scale), TEXT);
}

fn draw_progress(canvas: &mut Canvas, spot: Spot, (done, needed): (u16, u16)) {
    if done > 0 {
        let bar = Rect::around(spot.shifted(0, 11).centre, 22, 4);
        canvas.fill(bar, EDGE);
        canvas.fill(bar.filled(done.min(needed), needed), canvas.hues.green);
    }
}

pub(super) fn draw_gates(canvas: &mut Canvas, board: &Board, game: &Game) {
    let spot = |cell| board.grid.spot(point(cell));
    for gate in &game.gates {
        // A door that has been unlocked opens as a gate does, and has no plates.
        let plates = gate.plates.into_iter().filter(|&it| it != gate.cell);
        let is_known = plates.clone().chain([gate.cell]).any(|it| game.floor.has_seen(it));
        for plate in plates.filter(|_| is_known) {
            let (is_pressed, cyan) = (game.is_stood_on(plate), board.scene.hues.cyan);
            canvas.line(
                spot(plate).centre.into(),
                spot(gate.cell).centre.into(),
                1.0,
                cyan,
                if is_pressed { 0.9 } else { 0.3 },
            );
            spot(plate).plate(canvas, is_pressed);
        }
        match gate.opening {
            Some(_) => canvas.pill(spot(gate.cell).rect(), TEXT),
            None if is_known => {
                spot(gate.cell).gate(canvas, gate.is_vault);
                draw_progress(canvas, spot(gate.cell), (gate.effort, Gate::FORCING));
            }
            None => {}
        }
    }
}

/// Where `dreamer` is shown, in cells.
pub(super) fn shown_at(board: &Board, dreamer: &Dreamer) -> Point {
    let offset = board.scene.offset(Body::Player(dreamer.seat)) * (1.0 / board.grid.side() as f32);
    slide(dreamer.place, STEP_TICKS, board.since_tick) + offset
}

/// Rings that spread from a place where the team must go.
pub(super) fn draw_beacon(canvas: &mut Canvas, board: &Board, spot: Spot, color: Color) {
    for lag in [0.0, 0.5] {
        let age = (board.scene.clock + lag).fract();
        canvas.ring(spot.centre.into(), 10.0 + 20.0 * age, 2.0, color, 1.0 - age);
    }
}

pub(super) fn draw_sleeper(canvas: &mut Canvas, board: &Board, seat: SeatId, fall: Fall) {
    let (spot, scene) = (board.grid.spot(point(fall.cell)), board.scene);
    spot.sleeper(canvas, seat);
    if !fall.is_woken() && scene.ended.is_none() {
        draw_beacon(canvas, board, spot, seat_color(seat, &scene.hues));
        let call = format!("HELP {}", fall.ticks_left.div_ceil(TICKS_PER_SECOND));
        let style = Style::small(INK).centred().decoration();
        let label =
            Rect::around(spot.shifted(0, -17).centre, canvas.text_width(&call, style) + 5, 11);
        canvas.pill(label, scene.hues.gold);
        canvas.text(label.middle(), label.y + 2, &call, style);
        draw_progress(canvas, spot, (fall.shaken.into(), Fall::WAKING.into()));
    }
}

pub(super) fn draw_dreamer(canvas: &mut Canvas, board: &Board, game: &Game, dreamer: &Dreamer) {
    let (scene, seat) = (board.scene, dreamer.seat);
    // Those who share a cell peep out from under each other.
    let is_over = |it: &&Dreamer| {
        it.place.cell == dreamer.place.cell
            && (scene.is_own(it.seat), it.seat) > (scene.is_own(seat), seat)
    };
    let under = game.dreamers.iter().filter(is_over).count().min(3) as i32;
    let spot = board.grid.spot(shown_at(board, dreamer)).shifted(-3 * under, -3 * under);
    if scene.is_own(seat) {
        canvas.ring(spot.centre.into(), 14.0, 1.0, TEXT, 0.8);
    }
    if dreamer.fall.is_some() {
        spot.ghost(canvas, seat);
    } else {
        if dreamer.shields > 0 {
            canvas.rounded(spot.rect().inset(-2), item_look(Item::Shield, &scene.hues).1);
        }
        // A key turns them and makes them lean in this very frame, though its step waits for the next tick.
        let pressed = scene.upcoming.iter().filter(|input| input.seat == seat && input.down);
        let facing = pressed.filter_map(|input| Direction::of_key(input.key)).next_back();
        let (right, down) = facing.map_or((0, 0), Direction::offset);
        let spot = spot.shifted(2 * i32::from(right), 2 * i32::from(down));
        spot.dreamer(canvas, seat, facing.or(Some(dreamer.facing)));
        if game.team.is_away(seat)
            || (dreamer.grace > 0 && (scene.is_calm || (dreamer.grace / 4).is_multiple_of(2)))
        {
            canvas.wash(spot.rect(), INK, 0.5);
        }
    }
    if game.stalkers.iter().any(|it| game.quarry(it.place.cell).is_some_and(|it| it.seat == seat)) {
        spot.shifted(0, -10).stalker(canvas, false, true);
    }
}
